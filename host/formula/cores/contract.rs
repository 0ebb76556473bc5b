//! The interface between a core and the other stages.

use crate::formula::interpreter::Context;
use crate::formula::kernel::{Geometry, Writer};
use crate::formula::program::Program;
use crate::formula::tables::Table;
use crate::formula::types::{Dim, Type};
use crate::region::MAX_AXES;

/// About the most instructions that all the unrolled copies of a program may have, to keep the compile short.
pub const MOST_UNROLLED: usize = 800;

/// The most words that those unrolled copies may load at once, since each takes a register.
pub const MOST_LOADED_WORDS: usize = 96;

/// What a plan will run on.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// The shared memory that a block may have.
    pub shared_bytes: usize,
    /// A GPU's blocks cannot all wait for one another, so some cores need a small extra kernel there.
    pub is_gpu: bool,
}

/// What a core may ask for while it arranges its pass.
pub struct Site<'a> {
    pub target: Target,
    /// The bytes of each of the plan's temporaries.
    pub temporaries: &'a mut Vec<u128>,
}

impl Site<'_> {
    pub fn new_temporary(&mut self, bytes: u128) -> usize {
        self.temporaries.push(bytes);
        self.temporaries.len() - 1
    }
}

/// Why a collective does not take its arguments' shapes. The shape stage adds their names.
pub enum Misfit {
    NoSuchAxis(usize),
    NoElements,
    /// The argument with this index does not have two axes.
    NotABlock(usize),
    /// The second argument's shape does not fit the first's.
    Shapes,
    /// An FFT cannot have the length of this axis.
    Length {
        axis: usize,
    },
    /// A filter of so many taps does not fit along this axis.
    Window {
        axis: usize,
        taps: usize,
    },
    /// The core or the result would need more than the maximum number of axes.
    TooManyAxes,
    /// The second argument has more elements than `most`.
    TooManyTerms {
        most: usize,
    },
}

/// An argument of a collective.
pub struct CoreInput<'a> {
    /// The argument's node. Two arguments are the same value if their ids are equal.
    pub id: usize,
    pub ty: Type,
    pub dim: &'a Dim,
    pub lead: &'a Lead,
}

/// The memory layout of the operands that a value is computed from. It depends only on that value's own part of the
/// graph, and never on what the scheduler stores, so an order of additions may depend on it.
#[derive(Clone, Copy, Default)]
pub struct Lead {
    /// The strides of the largest such operand, in elements, along the value's axes.
    pub strides: [isize; MAX_AXES],
    /// The bytes of that operand which the value reads.
    pub footprint: f32,
    /// For each axis, the size of the widest element among the operands that vary along it.
    pub widest: [u16; MAX_AXES],
}

/// How a core reads an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intake {
    /// It reads each element exactly once, so the program that computes the argument may also compute and store other
    /// values.
    Once,
    /// It may read each element several times.
    Repeatedly,
    /// It may read an element several times, but always before it makes the result at the same index. So that result
    /// may overwrite the element.
    BeforeItsResult,
    /// It usually does not read the argument at all.
    Rarely,
}

/// A pass with its elements dealt out to threads. It is one kernel on a GPU.
pub trait Loop: Send + Sync {
    /// What it does, in a few words.
    fn summary(&self) -> String;

    /// The programs that it usually runs.
    fn programs(&self) -> Vec<&Program>;

    /// The programs that it runs only in rare cases.
    fn rare_programs(&self) -> Vec<&Program> {
        Vec::new()
    }

    /// The temporaries that it uses apart from its programs.
    fn workspace(&self) -> Vec<usize> {
        Vec::new()
    }

    /// The tables that it reads apart from its programs.
    fn tables(&self) -> Vec<Table> {
        Vec::new()
    }

    /// Whether it fits a block's resources. If not, the scheduler is asked for smaller passes.
    fn fits(&self) -> bool {
        true
    }

    /// About how many instructions the core itself takes, beyond its programs.
    fn own_work(&self) -> f64 {
        0.0
    }

    /// Writes its kernel's code.
    fn write(&self, writer: &mut Writer) -> Geometry;

    /// Runs it on the CPU, with the bits that the kernel gives.
    ///
    /// # Safety
    /// The plan was made for the arrays that the context binds.
    unsafe fn interpret(&self, context: &Context);
}
