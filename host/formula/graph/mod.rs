//! A formula as a graph of typed nodes. Every stage before the scheduler takes one and gives one.

mod derivative;
mod index_map;
mod moves;
mod text;
mod typing;

pub use derivative::{Derivative, Mode};
pub use index_map::{IndexMap, Source};
pub use moves::{Move, Shift, Usage};

use super::cores::Collective;
use super::tables::Table;
use super::toolkit::ToolkitMaker;
use super::types::{Axes, Bits, Dim, Type};
use crate::custom::CustomStep;
use crate::description::Description;
use crate::region::{MAX_AXES, Region};
use crate::{ElementKind, ElementType};
use arrayvec::ArrayVec;
use std::hash::{Hash, Hasher};

/// A node's place in its graph. Its arguments have lower ones.
pub type Id = usize;

/// What a node does.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    /// One of the call's arrays, as it was before the call.
    Input(usize),
    /// One of the call's numbers. It has no axes.
    Captured(usize, ElementKind),
    /// A number that is part of the formula. It has no axes.
    Constant(Bits, ElementKind),
    /// A constant array. Only the `expand` stage makes one.
    Table(Table),
    /// The `u64`s from 0 up to this length, along one axis.
    Range(usize),
    /// Each element's place along an axis of the argument, whose values are not read. The shape stage
    /// makes it a `Range`.
    Index(usize),
    /// Likewise the number of terms that a reduction of the argument would have. It becomes a `Constant`.
    Count(Axes),
    /// Each element follows from the element at the same place of each argument.
    Function(Function),
    /// Each element is one of an argument's. This is its place in [`Graph::moves`].
    Move(usize),
    /// Of the values, and of `i64` places along this axis. A place out of range gives zero.
    Gather(usize),
    /// Each element follows from many, so it needs a core.
    Collective(Collective),
    /// Of a value, an earlier one that it is differentiated by, and perhaps seeds. The `derive` stage leaves none.
    Derivative(Derivative),
    /// Of a value, and then pairs: an *example*, and the whole along whose first axis it runs. It gives the value for
    /// each example, along a new first axis. The `derive` stage leaves none.
    Batch(ToolkitMaker),
}

/// A function of elements.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Function {
    /// A row of the table, of its coefficients, its inputs and perhaps a position. It gives its
    /// outputs, or else the term for its total.
    Row(&'static Description),
    /// A user's operation, of its coefficients and its inputs.
    Custom(&'static CustomStep),
    /// One of its outputs, from its value.
    Output(&'static CustomStep, u8),
    /// The real (0) or imaginary (1) part of a complex number.
    Part(usize),
    /// A complex number, from its parts.
    Complex,
    /// So many `numbers` of an array, from its `first`.
    Members { first: u16, numbers: u16 },
    /// An array, from its members.
    Array,
    /// The first (0) or second (1) of a pair.
    OfPair(usize),
    /// The low bits of a whole number, as a kind that is no wider.
    Truncate(ElementKind),
    /// The bits of a real number, as another real kind of the same size.
    Reinterpret(ElementKind),
    /// Of a truth value, and what to give if it holds and if not.
    Select,
    /// Its argument, whose real part is known to be zero.
    KnownImaginary,
    /// Its argument, as a value that can be stored apart from it.
    Copy,
    /// Its first argument, but with the derivatives of its second, or with none if it has no second.
    /// The `simplify` stage leaves none.
    Detached,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Node {
    pub step: Step,
    pub ty: Type,
    /// Where the graph's list of arguments has this node's. They start where the last node's end.
    end: u32,
}

/// All of an operand that a plan may depend on.
#[derive(Clone, PartialEq, Eq)]
pub struct Array {
    pub ty: ElementType,
    pub dim: Dim,
    /// In elements.
    pub strides: ArrayVec<isize, MAX_AXES>,
    /// The largest power of two up to 16 that divides its address.
    pub alignment: usize,
    /// What it is to hold after the call, if it is an output.
    pub assigned: Option<Id>,
    /// Another array that is these very elements, and is read in its place.
    pub same_as: Option<usize>,
}

/// A formula. With its arrays' shapes and strides filled in, it is the key of its plan.
#[derive(Clone, Default, Eq)]
pub struct Graph {
    pub(crate) arrays: Vec<Array>,
    pub(crate) nodes: Vec<Node>,
    arguments: Vec<Id>,
    /// They are kept apart, so that a node stays small.
    pub(crate) moves: Vec<Move>,
    /// Single elements that go back to the caller.
    pub(crate) returned: Vec<Id>,
    /// Each output and input that share memory in some other way than `same_as`.
    pub(crate) overlaps: Vec<(usize, usize)>,
    /// How many numbers a call gives.
    pub(crate) captured: usize,
}

/// Every call compares its graph. This is the derived comparison without its calls of `memcmp`, which is
/// slow on an empty list: its masked load of the dangling address takes a fault's way through the processor.
impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        let Self { arrays, nodes, arguments, moves, returned, overlaps, captured } = self;
        (arrays, nodes, moves, captured)
            == (&other.arrays, &other.nodes, &other.moves, &other.captured)
            && arguments.iter().eq(&other.arguments)
            && returned.iter().eq(&other.returned)
            && overlaps.iter().eq(&other.overlaps)
    }
}

/// Every call hashes its graph, so this takes only what usually tells graphs apart.
impl Hash for Graph {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for Array { dim, strides, alignment, .. } in &self.arrays {
            let axes = dim.iter().zip(strides);
            let mixed = axes.fold(*alignment, |mixed, (&len, &stride)| {
                mixed.rotate_left(23) ^ len ^ (stride as usize).rotate_left(11)
            });
            state.write_usize(mixed);
        }
        self.nodes.iter().for_each(|node| node.step.hash(state));
        self.moves.iter().for_each(|own| own.hash(state));
        self.returned.iter().for_each(|id| id.hash(state));
    }
}

impl Array {
    /// One whose shape is not known yet.
    pub fn of_type(ty: ElementType) -> Self {
        let (dim, strides) = Default::default();
        Self { ty, dim, strides, alignment: 1, assigned: None, same_as: None }
    }

    /// Whether its elements follow its first with no gaps, in any order of the axes.
    pub fn is_dense(&self) -> bool {
        let mut axes =
            Vec::from_iter(self.strides.iter().zip(&self.dim).filter(|axis| *axis.1 != 1));
        axes.sort_unstable();
        axes.iter()
            .try_fold(1, |span, &(&stride, &len)| (stride == span).then(|| span * len as isize))
            .is_some()
    }

    #[inline]
    pub fn lay_out(&mut self, region: &Region) {
        self.dim.clear();
        self.strides.clear();
        for (len, stride) in region.axes() {
            self.dim.push(len);
            self.strides.push(stride);
        }
        self.alignment = 1 << (region.address.addr() | 16).trailing_zeros();
    }
}

impl Graph {
    #[cfg(feature = "gpu")]
    pub fn has_custom_steps(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node.step, Step::Function(Function::Custom(_))))
    }

    #[inline]
    pub(crate) fn arguments(&self, id: Id) -> &[Id] {
        let start = id.checked_sub(1).map_or(0, |before| self.nodes[before].end);
        &self.arguments[start as usize..self.nodes[id].end as usize]
    }

    /// The move that a node makes, if it makes one.
    pub(crate) fn move_of(&self, id: Id) -> Option<&Move> {
        if let Step::Move(k) = self.nodes[id].step { Some(&self.moves[k]) } else { None }
    }

    /// Adds a node, unless its step does not take arguments of these types.
    #[inline]
    pub(crate) fn push(&mut self, step: Step, arguments: &[Id]) -> Option<Id> {
        self.push_each(step, arguments.iter().copied())
    }

    #[inline]
    pub(crate) fn push_each(
        &mut self,
        step: Step,
        arguments: impl Iterator<Item = Id>,
    ) -> Option<Id> {
        let start = self.arguments.len();
        self.arguments.extend(arguments);
        let Some(ty) = self.type_of(step, &self.arguments[start..]) else {
            self.arguments.truncate(start);
            return None;
        };
        self.nodes.push(Node { step, ty, end: self.arguments.len() as u32 });
        Some(self.nodes.len() - 1)
    }

    /// The step for a move.
    pub(crate) fn step_of(&mut self, new: Move) -> Step {
        self.moves.push(new);
        Step::Move(self.moves.len() - 1)
    }

    /// The same arrays and numbers with no nodes, for a stage to fill.
    pub(crate) fn without_nodes(&self) -> Self {
        let (arrays, overlaps) = (self.arrays.clone(), self.overlaps.clone());
        Self { arrays, overlaps, captured: self.captured, ..Self::default() }
    }

    pub(crate) fn returned_type(&self, k: usize) -> ElementType {
        let Type::Element(ty) = self.nodes[self.returned[k]].ty else {
            unreachable!("a `Var` is no pair")
        };
        ty
    }

    /// The arrays of each collective whose two arguments are both inputs.
    pub(crate) fn inputs_of_collectives(&self) -> impl Iterator<Item = [usize; 2]> {
        let input = |id: Id| if let Step::Input(k) = self.nodes[id].step { Some(k) } else { None };
        (0..self.nodes.len()).filter_map(move |id| {
            match (self.nodes[id].step, self.arguments(id)) {
                (Step::Collective(_), &[one, other]) => Some([input(one)?, input(other)?]),
                _ => None,
            }
        })
    }

    /// The values that leave the formula: those of the outputs, and then the returned ones.
    pub(crate) fn roots(&self) -> impl Iterator<Item = Id> {
        self.arrays.iter().filter_map(|array| array.assigned).chain(self.returned.iter().copied())
    }

    /// Takes the outputs and returned values of the graph that this one was made from.
    pub(crate) fn take_roots(&mut self, old: &Self, new_id: impl Fn(Id) -> Id) {
        for (array, old) in self.arrays.iter_mut().zip(&old.arrays) {
            array.assigned = old.assigned.map(&new_id);
        }
        self.returned = old.returned.iter().copied().map(new_id).collect();
    }

    /// Empties it, and keeps its memory.
    pub(crate) fn clear(&mut self) {
        let Self { arrays, nodes, arguments, moves, returned, overlaps, captured } = self;
        arrays.clear();
        nodes.clear();
        arguments.clear();
        moves.clear();
        returned.clear();
        overlaps.clear();
        *captured = 0;
    }

    /// Becomes a copy of another, in the memory that it has.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        let Self { arrays, nodes, arguments, moves, returned, overlaps, captured } = self;
        arrays.clone_from(&other.arrays);
        nodes.clone_from(&other.nodes);
        arguments.clone_from(&other.arguments);
        moves.clone_from(&other.moves);
        returned.clone_from(&other.returned);
        overlaps.clone_from(&other.overlaps);
        *captured = other.captured;
    }
}
