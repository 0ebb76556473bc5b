//! An affine map from the indices of a result to those of its argument.

use crate::formula::types::{Dim, elements, squeezed};
use crate::region::MAX_AXES;
use arrayvec::ArrayVec;
use std::fmt;

/// Says which element of the argument becomes element (i₀, i₁, …) of the result. The index along each of the argument's
/// axes is an affine function of at most one iₖ. Maps compose, so any chain of slices, flips, transposes and broadcasts
/// is a single map.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct IndexMap {
    /// The shape of the result.
    pub(crate) dim: Dim,
    /// One for each axis of the argument.
    pub(crate) sources: ArrayVec<Source, MAX_AXES>,
}

/// The index along one axis of the argument.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Source {
    pub start: usize,
    /// The result's axis that drives this index, and the step for each step along that axis. It is always `None` for an
    /// index that cannot change, so that equal maps compare equal.
    pub follows: Option<(usize, isize)>,
}

impl Source {
    pub fn fixed(start: usize) -> Self {
        Self { start, follows: None }
    }

    pub fn following(axis: usize) -> Self {
        Self { start: 0, follows: Some((axis, 1)) }
    }
}

impl IndexMap {
    pub(crate) fn new(dim: Dim, sources: impl IntoIterator<Item = Source>) -> Self {
        let tidy = |source: Source| Source {
            follows: source.follows.filter(|&(axis, step)| dim[axis] != 1 && step != 0),
            ..source
        };
        Self { sources: sources.into_iter().map(tidy).collect(), dim }
    }

    pub(crate) fn identity(dim: &Dim) -> Self {
        Self::new(dim.clone(), (0..dim.len()).map(Source::following))
    }

    /// Takes `len` indices along one axis of an argument of shape `dim`, `step` apart, starting at `start`.
    pub(crate) fn along(dim: &Dim, axis: usize, start: usize, step: isize, len: usize) -> Self {
        let mut own = dim.clone();
        own[axis] = len;
        let source = |k| {
            if k == axis {
                Source { start, follows: Some((k, step)) }
            } else {
                Source::following(k)
            }
        };
        Self::new(own, (0..dim.len()).map(source))
    }

    /// Broadcasts by NumPy's rule, which the shapes must satisfy. `from` may have extra leading axes of length 1.
    pub(crate) fn broadcast(from: &[usize], to: &Dim) -> Self {
        let source = |axis: usize| match from[axis] {
            1 => Source::fixed(0),
            _ => Source::following(axis + to.len() - from.len()),
        };
        Self::new(to.clone(), (0..from.len()).map(source))
    }

    /// The reshape between two shapes that differ only in their axes of length 1.
    pub(crate) fn regrouping(from: &[usize], to: &Dim) -> Self {
        let mut moving = (0..to.len()).filter(|&axis| to[axis] != 1);
        let source = |&len: &usize| match len {
            1 => Source::fixed(0),
            _ => Source::following(moving.next().expect("the shapes have the same long axes")),
        };
        Self::new(to.clone(), from.iter().map(source))
    }

    /// The composition: the single map that applies `inner` and then `self`.
    pub(crate) fn after(&self, inner: &Self) -> Self {
        let source = |own: &Source| match own.follows {
            None => *own,
            Some((axis, step)) => {
                let outer = self.sources[axis];
                Source {
                    start: own.start.wrapping_add_signed(step.wrapping_mul(outer.start as isize)),
                    follows: outer.follows.map(|(axis, outer)| (axis, step.wrapping_mul(outer))),
                }
            }
        };
        Self::new(self.dim.clone(), inner.sources.iter().map(source))
    }

    /// Whether it gives all the elements of an argument of this shape, in their row-major order.
    pub(crate) fn keeps_order(&self, from: &[usize]) -> bool {
        squeezed(from) == squeezed(&self.dim) && *self == Self::regrouping(from, &self.dim)
    }

    /// The inverse map, if this one takes each element of an argument of shape `from` exactly once.
    pub(crate) fn inverse(&self, from: &Dim) -> Option<Self> {
        let mut sources = vec![Source::fixed(0); self.dim.len()];
        for (axis, source) in self.sources.iter().enumerate().filter(|&(axis, _)| from[axis] != 1) {
            let (own, step) = source.follows.filter(|&(own, _)| self.dim[own] == from[axis])?;
            // The whole axis is covered, so the step is 1, or else −1 from the far end.
            sources[own] = Source { start: source.start, follows: Some((axis, step)) };
        }
        (elements(from) == elements(&self.dim)).then(|| Self::new(from.clone(), sources))
    }

    /// Whether two maps of one argument surely share no element.
    pub(crate) fn is_apart_from(&self, other: &Self) -> bool {
        let apart_along = |axis: usize| {
            let [(low, high, step), (other_low, other_high, other_step)] =
                [self, other].map(|map| map.reach(axis));
            let interleave = step > 1 && other_step % step == 0 && (low - other_low) % step != 0;
            high < other_low || other_high < low || interleave
        };
        (0..self.sources.len()).any(apart_along)
    }

    /// The lowest and highest index along an axis of the argument, and the distance between neighbours.
    pub(crate) fn reach(&self, axis: usize) -> (i128, i128, i128) {
        let Source { start, follows } = self.sources[axis];
        let (len, step) =
            follows.map_or((1, 0), |(own, step)| (self.dim[own] as i128, step as i128));
        let (first, last) = (start as i128, start as i128 + (len - 1) * step);
        (first.min(last), first.max(last), step.abs())
    }
}

/// The argument's index in terms of the result's, as in `[i1, 7 - 2·i0]`.
impl fmt::Debug for IndexMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let index = |&Source { start, follows }: &Source| {
            let Some((axis, step)) = follows else { return start.to_string() };
            let term = match step.unsigned_abs() {
                1 => format!("i{axis}"),
                size => format!("{size}·i{axis}"),
            };
            match (start, step < 0) {
                (0, false) => term,
                (_, false) => format!("{start} + {term}"),
                (_, true) => format!("{start} - {term}"),
            }
        };
        write!(f, "[{}]", Vec::from_iter(self.sources.iter().map(index)).join(", "))
    }
}
