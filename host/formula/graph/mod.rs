//! A formula as a graph of typed nodes. Every stage before the scheduler turns a graph into another graph.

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
use super::types::{Axes, Bits, Dim, Type};
use crate::custom::CustomStep;
use crate::description::Description;
use crate::region::{MAX_AXES, Region};
use crate::{ElementKind, ElementType};
use arrayvec::ArrayVec;
use std::hash::{Hash, Hasher};

/// A node's index in its graph. A node's arguments always have lower indices.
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
    /// Each element's index along an axis of the argument, whose values are not read. The shape stage turns it into a
    /// `Range`.
    Index(usize),
    /// The number of terms that a reduction of the argument over these axes would have. The shape stage turns it into a
    /// `Constant`.
    Count(Axes),
    /// An elementwise function of its arguments.
    Function(Function),
    /// A rearrangement of elements. The number is an index into [`Graph::moves`].
    Move(usize),
    /// A gather along this axis. Its arguments are the values and their `i64` indices. An index out of range gives
    /// zero.
    Gather(usize),
    /// A step whose every result needs many elements, such as a reduction or an FFT. It is run by a core.
    Collective(Collective),
    /// A derivative. The `derive` stage replaces it by ordinary steps.
    Derivative(Derivative),
    /// A `vmap`. Its arguments are a value, and then pairs of an *example* and the batch that it stands for. It gives
    /// the value for each example, along a new first axis. The `derive` stage replaces it by ordinary steps.
    Batch,
}

/// An elementwise function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Function {
    /// A row of the table, applied to its coefficients, its inputs, and the position if it takes one. It gives the
    /// row's outputs, or for a reduction the element's term.
    Row(&'static Description),
    /// A user's operation, applied to its coefficients and inputs. Its value packs all the outputs.
    Custom(&'static CustomStep),
    /// Extracts one output from the value of a `Custom` step.
    Output(&'static CustomStep, u8),
    /// The real (0) or imaginary (1) part of a complex number.
    Part(usize),
    /// A complex number, from its parts.
    Complex,
    /// Extracts `numbers` consecutive numbers from an array element, starting at number `first`.
    Members { first: u16, numbers: u16 },
    /// An array, from its members.
    Array,
    /// The first (0) or second (1) of a pair.
    OfPair(usize),
    /// The low bits of a whole number, as a kind that is no wider.
    Truncate(ElementKind),
    /// The bits of a real number, as another real kind of the same size.
    Reinterpret(ElementKind),
    /// Its arguments are a condition, the value where that is true, and the value where it is false.
    Select,
    /// Its argument, whose real part is known to be zero.
    KnownImaginary,
    /// Its argument unchanged, but as a separate node, which the scheduler can store in a temporary.
    Copy,
    /// Its first argument, but with the derivatives of its second, or with none if it has no second.
    /// The `simplify` stage leaves none.
    Detached,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Node {
    pub step: Step,
    pub ty: Type,
    /// Where this node's arguments end in the graph's list. They start where the previous node's end.
    end: u32,
}

/// Everything about an operand that a plan may depend on.
#[derive(Clone, PartialEq, Eq)]
pub struct Array {
    pub ty: ElementType,
    pub dim: Dim,
    /// In elements.
    pub strides: ArrayVec<isize, MAX_AXES>,
    /// The largest power of two up to 16 that divides its address.
    pub alignment: usize,
    /// For an output, the node whose value it holds after the call.
    pub assigned: Option<Id>,
    /// Another array with exactly the same elements, which is read instead of this one.
    pub same_as: Option<usize>,
}

/// A formula. With its arrays' shapes and strides filled in, it is the key of its plan.
#[derive(Clone, Default, Eq)]
pub struct Graph {
    pub(crate) arrays: Vec<Array>,
    pub(crate) nodes: Vec<Node>,
    arguments: Vec<Id>,
    /// The moves are stored outside their nodes, so that a node stays small.
    pub(crate) moves: Vec<Move>,
    /// Single elements that go back to the caller.
    pub(crate) returned: Vec<Id>,
    /// The (output, input) pairs that share memory, other than those that `same_as` records.
    pub(crate) overlaps: Vec<(usize, usize)>,
    /// How many numbers a call gives.
    pub(crate) captured: usize,
}

/// Every call compares its graph with a cached one. The derived comparison would call `memcmp`, which is slow on an
/// empty list: its masked load from the dangling address takes the processor's slow path for faults.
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
    /// An array whose shape is not known yet.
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

    /// Stores a move in the graph, and gives the step that refers to it.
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

    /// For each collective whose two arguments are both inputs, the indices of those two arrays.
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

    /// Copies another graph into this one, reusing this one's allocations.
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
