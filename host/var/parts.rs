//! Assigning a value, or a part of one.

use super::moves::slice;
use super::{IntoVar, Var, recorded};
use crate::ElementOrBool;
use crate::formula::{Move, Usage, Value};
use std::ops::RangeBounds;

/// A part of a [`Var`] that can be assigned. If the `Var` is an output, only this part of its memory is written.
///
/// ```
/// use argand::{Backend, Cpu};
///
/// let mut u = [1.0, 2.0, 4.0, 8.0];
/// Cpu::new().fuse((&mut u,), |(u,)| {
///     let neighbours = u.slice_axis(0, ..2) + u.slice_axis(0, 2..);
///     u.slice_axis_mut(0, 1..3).assign(neighbours / 2.0);
///     u.index_axis_mut(0, 3).mapv_inplace(|last| -last);
/// })?;
/// assert_eq!(u, [1.0, 2.5, 5.0, -8.0]);
/// # Ok::<(), argand::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "it changes nothing until it is assigned"]
pub struct VarMut<'a, T> {
    var: &'a mut Var<T>,
    /// `whole` is the `Var`'s value, and `part` is the chain of slices of it that selects this part.
    whole: Value,
    part: Value,
}

/// # Assignment
///
/// Besides `*out = value`, a formula can assign a plain number, or only a part of an array (see [`VarMut`]).
///
/// ```
/// # use argand::{Backend, Cpu};
/// let mut x = [1, 2, 3, 4];
/// Cpu::new().fuse((&mut x,), |(x,)| x.slice_axis_mut(0, 1..3).assign(0))?;
/// assert_eq!(x, [1, 0, 0, 4]);
/// # Ok::<(), argand::Error>(())
/// ```
impl<T: ElementOrBool> Var<T> {
    /// Replaces every element, and keeps the shape. The value may be a plain number.
    ///
    /// `*y = x` does the same for an output, but Rust makes that a plain copy of `x`. A formula then cannot tell
    /// whether a later use means `x` or `*y`. It is refused where that matters: in a reduction or a move if x has a
    /// smaller shape, and in a derivative by either.
    pub fn assign(&mut self, value: impl IntoVar<T>) {
        let value = value.into_var().value;
        let new = self.by_shape(Usage::Shape, |builder, old| {
            builder.moved(Move::BroadcastLike, &[value, old])
        });
        self.replace(new);
    }

    fn replace(&mut self, new: Value) {
        recorded(|recorder| recorder.note_assignment(&self.value, new));
        self.value = new;
    }

    /// Like [`slice_axis`](Self::slice_axis), but gives a part that can be assigned.
    pub fn slice_axis_mut(&mut self, axis: usize, range: impl RangeBounds<usize>) -> VarMut<'_, T> {
        self.view_mut().slice_axis(axis, range)
    }

    /// Like [`strided_axis`](Self::strided_axis), but gives a part that can be assigned.
    pub fn strided_axis_mut(&mut self, axis: usize, len: usize, stride: isize) -> VarMut<'_, T> {
        self.view_mut().strided_axis(axis, len, stride)
    }

    /// Like [`index_axis`](Self::index_axis), but gives a part that can be assigned.
    pub fn index_axis_mut(&mut self, axis: usize, index: usize) -> VarMut<'_, T> {
        self.view_mut().index_axis(axis, index)
    }

    fn view_mut(&mut self) -> VarMut<'_, T> {
        let whole = self.by_shape(Usage::Axes, |_, whole| whole);
        VarMut { var: self, whole, part: whole }
    }
}

impl<T: ElementOrBool> VarMut<'_, T> {
    /// [`Var::slice_axis`], of this part.
    pub fn slice_axis(self, axis: usize, range: impl RangeBounds<usize>) -> Self {
        self.moved(slice(axis, range))
    }

    /// [`Var::strided_axis`], of this part. It must name no element twice.
    pub fn strided_axis(self, axis: usize, len: usize, stride: isize) -> Self {
        self.moved(Move::Stride { axis, len, stride })
    }

    /// [`Var::index_axis`], of this part.
    pub fn index_axis(self, axis: usize, index: usize) -> Self {
        self.moved(Move::Pick { axis, index })
    }

    /// Replaces the part's elements by a value that broadcasts to its shape.
    pub fn assign(self, value: impl IntoVar<T>) {
        let arguments = [self.whole, self.part, value.into_var().value];
        self.var
            .replace(recorded(|recorder| recorder.builder().moved(Move::AssignPart, &arguments)));
    }

    /// Replaces the part's elements by a function of their current values.
    pub fn mapv_inplace(self, function: impl FnOnce(Var<T>) -> Var<T>) {
        let value = function(Var::of(self.part));
        self.assign(value);
    }

    fn moved(self, step: Move) -> Self {
        Self { part: recorded(|recorder| recorder.builder().moved(step, &[self.part])), ..self }
    }
}
