//! What a core and the other stages tell one another.

use crate::formula::interpreter::Context;
use crate::formula::kernel::{Geometry, Writer};
use crate::formula::program::Program;
use crate::formula::tables::Table;
use crate::formula::types::{Dim, Type};
use crate::region::MAX_AXES;

/// About the most instructions that the copies of a program in a kernel may come to, for a short compile.
pub const MOST_UNROLLED: usize = 800;

/// Likewise the most words that they may load at once, which all take registers.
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
    /// This argument does not have two axes.
    NotABlock(usize),
    /// The second does not fit the first.
    Shapes,
    /// A transform cannot have the length of this axis.
    Length {
        axis: usize,
    },
    /// A filter of so many taps does not fit along this axis.
    Window {
        axis: usize,
        taps: usize,
    },
    /// The core or the result would need one more than there can be.
    TooManyAxes,
    /// The second has more elements than this.
    TooManyTerms {
        most: usize,
    },
}

/// An argument of a collective.
pub struct CoreInput<'a> {
    /// Equal for equal values.
    pub id: usize,
    pub ty: Type,
    pub dim: &'a Dim,
    pub lead: &'a Lead,
}

/// How the operands that a value is computed from lie in memory. It follows from that value's own part
/// of the graph, and never from what the scheduler stores, so an order of additions may depend on it.
#[derive(Clone, Copy, Default)]
pub struct Lead {
    /// The strides of the largest of them, in elements, along the value's axes.
    pub strides: [isize; MAX_AXES],
    /// The bytes of that operand which the value reads.
    pub footprint: f32,
    /// For each axis, the size of the widest element of any operand that moves along it.
    pub widest: [u16; MAX_AXES],
}

/// How a core takes in an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intake {
    /// Each element exactly once, so the program that makes it may also do and store other work.
    Once,
    /// Each element perhaps several times.
    Repeatedly,
    /// Likewise, but always before the result at the same place is made. So that may overwrite it.
    BeforeItsResult,
    /// Usually not at all.
    Rarely,
}

/// A pass with its elements dealt out to threads. It is one kernel on a GPU.
pub trait Loop: Send + Sync {
    /// What it does, in a few words.
    fn summary(&self) -> String;

    /// The programs that it usually runs.
    fn programs(&self) -> Vec<&Program>;

    /// Those that it rarely runs.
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

    /// Whether a block can have it. If not, the scheduler is asked for smaller passes.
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
