//! A formula as it was written, and a call of it.

use super::product::Product;
use crate::description::{Description, TotalDescription};
use crate::view::{MAX_AXES, Region, overlap};
use crate::{Complex64, ElementKind, ElementType, Error, Result};
use arrayvec::ArrayVec;
use std::cell::Cell;
use std::mem::take;
use std::ops::Range;

pub const MAX_OPERANDS: usize = 16;
pub const MAX_NODES: usize = 2048;

/// What errors call the operands.
pub const NAMES: [&str; MAX_OPERANDS] = [
    "operand 0",
    "operand 1",
    "operand 2",
    "operand 3",
    "operand 4",
    "operand 5",
    "operand 6",
    "operand 7",
    "operand 8",
    "operand 9",
    "operand 10",
    "operand 11",
    "operand 12",
    "operand 13",
    "operand 14",
    "operand 15",
];

/// A node's place in its graph. Its arguments have lower ones.
pub type Id = usize;

pub type Dim = ArrayVec<usize, MAX_AXES>;

/// The axes that a total is taken over.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Over {
    /// One, which must exist.
    Axis(usize),
    /// Each that has its bit set.
    Axes(u8),
}

impl Over {
    pub const ALL: Self = Self::Axes(u8::MAX);

    pub fn has(self, axis: usize) -> bool {
        match self {
            Self::Axis(own) => own == axis,
            Self::Axes(bits) => bits >> axis & 1 == 1,
        }
    }

    /// The count of the terms in each total, and the shape of the totals.
    pub fn split(self, dim: &[usize]) -> (usize, Dim) {
        let lens = |is_over| {
            (0..dim.len()).filter(move |&axis| self.has(axis) == is_over).map(|axis| dim[axis])
        };
        (lens(true).product(), lens(false).collect())
    }
}

/// What a node does. Its value is so many bytes for each element: only bodies know types.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    /// An operand, as it was before the call.
    Operand(usize),
    Captured(usize, ElementKind),
    Zero,
    /// Of its coefficients, its inputs and perhaps the row. Gives its outputs [`joined`], or its term.
    Apply(&'static Description),
    /// The bytes from this one on.
    Part(usize),
    /// The bytes of each argument in turn.
    Join,
    /// Of a truth value, and what to give if it holds and if not.
    Select,
    /// Each element's place along an axis, as a `u64`. Only the shape of the argument counts.
    Index(usize),
    /// Likewise the count of the terms that a total would have.
    Len(Over),
    InsertAxis(usize),
    /// By the `i64` that was captured with this number.
    Roll {
        axis: usize,
        shift: usize,
    },
    /// Of the values, and of `i64` places along this axis.
    Take(usize),
    /// Gives its results [`joined`].
    Total(&'static TotalDescription, Over),
    /// Of two blocks.
    Product(Product),
    /// Its argument, from the memory where an earlier pass left it. Only planning makes these.
    Stored,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Node {
    pub step: Step,
    pub bytes: usize,
    /// Where the graph lists its arguments.
    arguments: Range<usize>,
}

/// All of an operand that a plan may depend on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Operand {
    pub ty: ElementType,
    /// The length of each axis, and its stride in elements.
    pub axes: ArrayVec<(usize, isize), MAX_AXES>,
    /// The largest power of two up to 16 that divides its address.
    pub alignment: usize,
    pub assigned: Option<Id>,
}

/// It is the key of its plan.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Graph {
    pub operands: Vec<Operand>,
    pub nodes: Vec<Node>,
    arguments: Vec<Id>,
    /// Single elements that go back to the caller.
    pub returned: Vec<Id>,
    /// A bit for each input that must be read from a copy, because an output overlaps it.
    pub copied: u32,
}

impl Graph {
    pub fn arguments(&self, node: &Node) -> &[Id] {
        &self.arguments[node.arguments.clone()]
    }
}

/// A graph, and what this call has for its operands and captured numbers.
pub struct Call {
    pub graph: Graph,
    pub addresses: ArrayVec<*mut u8, MAX_OPERANDS>,
    /// Each at the start of a place that fits any number.
    pub captured: Vec<Complex64>,
    /// The nodes that it would have had, beyond the limit.
    excess: usize,
}

// SAFETY: it only describes memory. The call that made it holds the borrows.
unsafe impl Sync for Call {}

thread_local! {
    /// The lists of this thread's last call, so that the next allocates nothing.
    static SPARE: Cell<(Graph, Vec<Complex64>)> = Cell::default();
}

impl Drop for Call {
    fn drop(&mut self) {
        let Graph { operands, nodes, arguments, returned, copied } = &mut self.graph;
        *copied = 0;
        operands.clear();
        nodes.clear();
        arguments.clear();
        returned.clear();
        self.captured.clear();
        let _ =
            SPARE.try_with(|spare| spare.set((take(&mut self.graph), take(&mut self.captured))));
    }
}

impl Call {
    /// Node k is operand k.
    pub fn new<'a>(operands: impl IntoIterator<Item = &'a Region>) -> Self {
        let (graph, captured) = SPARE.try_with(Cell::take).unwrap_or_default();
        let mut call = Self { graph, addresses: ArrayVec::new(), captured, excess: 0 };
        for (k, region) in operands.into_iter().enumerate() {
            call.graph.operands.push(Operand {
                ty: region.ty,
                axes: region.axes().collect(),
                alignment: 1 << (region.address.addr() | 16).trailing_zeros(),
                assigned: None,
            });
            call.addresses.push(region.address);
            call.push(Step::Operand(k), region.ty.size(), &[]);
        }
        call
    }

    pub fn push(&mut self, step: Step, bytes: usize, arguments: &[Id]) -> Id {
        let Graph { nodes, arguments: listed, .. } = &mut self.graph;
        if nodes.len() == MAX_NODES {
            self.excess += 1;
            return MAX_NODES - 1;
        }
        nodes.push(Node { step, bytes, arguments: listed.len()..listed.len() + arguments.len() });
        listed.extend_from_slice(arguments);
        nodes.len() - 1
    }

    /// Keeps a number's bytes, and gives its place among the captured ones.
    pub fn keep(&mut self, number: &[u8]) -> usize {
        let mut place = Complex64::ZERO;
        // SAFETY: any number fits the place, and any bytes are a `Complex64`.
        unsafe { (&raw mut place).cast::<u8>().copy_from(number.as_ptr(), number.len().min(16)) };
        if self.excess == 0 {
            self.captured.push(place);
        }
        self.captured.len().saturating_sub(1)
    }

    /// A node for a value of this type, which may be an array.
    ///
    /// # Safety
    /// `value` points at one.
    pub unsafe fn capture(&mut self, ty: ElementType, value: *const u8) -> Id {
        // SAFETY: the caller's conditions.
        let bytes = unsafe { std::slice::from_raw_parts(value, ty.size()) };
        let number = |number: &[u8]| {
            let place = self.keep(number);
            self.push(Step::Captured(place, ty.kind), number.len(), &[])
        };
        match bytes.chunks(ty.kind.size()).map(number).collect::<ArrayVec<_, 32>>().as_slice() {
            &[only] => only,
            numbers => self.push(Step::Join, ty.size(), numbers),
        }
    }

    pub fn require_size(&self) -> Result<()> {
        require_at_most("steps", self.graph.nodes.len() + self.excess, MAX_NODES)
    }
}

pub fn require_at_most(what: &'static str, found: usize, most: usize) -> Result<()> {
    if found <= most { Ok(()) } else { Err(Error::FormulaTooLarge { what, found, most }) }
}

/// Bit k of `written` says whether operand k is an output.
pub fn require_apart(operands: &[Region], written: u32) -> Result<()> {
    let is_written = |k: usize| written >> k & 1 == 1;
    for (k, region) in operands.iter().enumerate().filter(|&(k, _)| is_written(k)) {
        let meets =
            |&other: &usize| (other < k || !is_written(other)) && overlap(region, &operands[other]);
        if let Some(other) = (0..operands.len()).find(meets) {
            return Err(Error::Overlap { output: NAMES[k], other: NAMES[other] });
        }
    }
    Ok(())
}

/// The size of several results as one value, in which each follows the last. None is larger than the first.
pub const fn joined(types: &[ElementType]) -> usize {
    match types {
        [] => 0,
        [first, ..] => first.size() * types.len(),
    }
}
