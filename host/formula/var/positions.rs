//! Where elements are, and taking them from elsewhere.

use super::{IntoVar, Step, Var, convert, record};
use crate::{Element, ElementOrBool};
use std::ops::BitAnd;

impl<T: ElementOrBool> Var<T> {
    /// Each element's index along an axis. It reads nothing, so an output may be asked too.
    pub fn index(self, axis: usize) -> Var<u64> {
        Var::after(Step::Index(axis), &[self.handle])
    }

    /// A new axis of length 1, which then has this number: for a total along an axis to broadcast back.
    pub fn insert_axis(self, axis: usize) -> Self {
        Self::after(Step::InsertAxis(axis), &[self.handle])
    }

    /// Moves the elements `shift` places on along an axis, and those that pass the end back to the
    /// start, as NumPy's `roll` does. A new shift compiles nothing.
    pub fn roll(self, axis: usize, shift: isize) -> Self {
        Self::of(record(&[self.handle], &mut |call, arguments| {
            let shift = call.keep(&(shift as i64).to_ne_bytes());
            call.push(Step::Roll { axis, shift }, size_of::<T>(), arguments)
        }))
    }

    /// The elements at these places along an axis, which the axes of `indices` replace, as in
    /// NumPy's `take`. An index that is negative or past the end gives zero.
    pub fn take<N: Element + BitAnd<Output = N>>(
        self,
        axis: usize,
        indices: impl IntoVar<N>,
    ) -> Self {
        Self::after(Step::Take(axis), &[self.handle, convert::<N, i64>(indices.into_var().handle)])
    }
}
