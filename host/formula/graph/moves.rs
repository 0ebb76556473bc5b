//! The moves: steps that only say where each element comes from.

use super::IndexMap;
use crate::formula::types::{Dim, Type};
use std::ops::Bound;

/// A step that computes nothing. It takes one argument, unless its comment says otherwise.
///
/// The shape stage leaves only the first four kinds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the fields are the arguments of `Var`'s methods")]
pub enum Move {
    /// Any mix of slicing, permuting and broadcasting.
    Map(IndexMap),
    /// The same elements in the same row-major order.
    Reshape(Dim),
    /// A periodic shift along an axis.
    Roll {
        axis: usize,
        shift: Shift,
    },
    /// The first argument, with the part that the map picks replaced by the second.
    Overlay(IndexMap),

    Slice {
        axis: usize,
        range: (Bound<usize>, Bound<usize>),
    },
    Stride {
        axis: usize,
        len: usize,
        stride: isize,
    },
    Invert {
        axis: usize,
    },
    /// The elements at one index along an axis, without that axis.
    Pick {
        axis: usize,
        index: usize,
    },
    InsertAxis {
        axis: usize,
    },
    Permute(Vec<usize>),
    SwapAxes(usize, usize),
    Broadcast(Dim),
    Pad {
        axis: usize,
        before: usize,
        after: usize,
    },
    /// Joins two arguments along an axis.
    Concatenate {
        axis: usize,
    },
    /// Its arguments are a whole, a part that moves have selected from it, and a value. It gives the whole with that
    /// part replaced by the value.
    AssignPart,
    /// The first argument, broadcast to the shape of the second as an assignment would.
    BroadcastLike,
    /// The first argument, marked as having been assigned to the output that is the second. See `shape::assigned`.
    HeldByOutput,
    /// The argument, about to be used by a step that depends on its shape. See `shape::assigned`.
    Settle(Usage),
}

/// How far a roll moves the elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shift {
    /// By the captured `i64` with this index.
    Captured(usize),
    /// By a constant number of elements.
    Constant(usize),
    /// By half the axis, rounded down, as in `fftshift`.
    Half,
    /// The inverse of `Half`, as in `ifftshift`.
    HalfBack,
}

/// What a step needs of its argument's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    /// Only the elements in their order, as for a sum of all of them.
    Elements,
    /// Particular axes, which must exist, as for a slice.
    Axes,
    /// The shape, whatever it is, as for a new axis.
    Shape,
}

impl Move {
    pub(crate) fn arity(&self) -> usize {
        match self {
            Self::AssignPart => 3,
            Self::Overlay(_)
            | Self::Concatenate { .. }
            | Self::BroadcastLike
            | Self::HeldByOutput => 2,
            _ => 1,
        }
    }

    /// Whether the argument types are valid: all that supply elements must have the same type, which is not a pair.
    pub(super) fn takes(&self, mut types: impl Iterator<Item = Type>) -> bool {
        let first = types.next();
        matches!(first, Some(Type::Element(_)))
            && (*self == Self::BroadcastLike || types.all(|ty| Some(ty) == first))
    }

    pub(crate) fn is_explicit(&self) -> bool {
        matches!(self, Self::Map(_) | Self::Reshape(_) | Self::Roll { .. } | Self::Overlay(_))
    }

    pub(super) fn shift_number(&self) -> Option<usize> {
        if let Self::Roll { shift: Shift::Captured(k), .. } = *self { Some(k) } else { None }
    }
}
