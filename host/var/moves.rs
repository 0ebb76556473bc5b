//! Shapes, indices, moves and gathers. A move, such as a slice or a transpose, costs no pass over memory: it only
//! changes the addresses that a later step loads from.

use super::{IntoVar, Var, elementwise, recorded};
use crate::formula::{Bits, Builder, Dim, Move, Shift, Usage, Value};
use crate::region::require_axes;
use crate::{Element, ElementKind, ElementOrBool};
use std::ops::{BitAnd, RangeBounds};

/// # Shapes and indices
///
/// Shapes are known while the closure runs, so lengths are plain numbers. The index of each element is a `Var`.
///
/// ```
/// # use argand::{Backend, Cpu};
/// let mut ramp = [0.0_f32; 4];
/// Cpu::new().fuse((&mut ramp,), |(ramp,)| *ramp = ramp.index(0).cast::<f32>() / ramp.len_of(0) as f32)?;
/// assert_eq!(ramp, [0.0, 0.25, 0.5, 0.75]);
/// # Ok::<(), argand::Error>(())
/// ```
impl<T: ElementOrBool> Var<T> {
    /// The length of each axis. It is empty if this value comes from a step with an error, which the call will report.
    ///
    /// ```
    /// # use argand::{Backend, Cpu};
    /// let x = [1.0, 3.0, 6.0];
    /// let last = Cpu::new().fuse((&x,), |(x,)| x.index_axis(0, x.dim()[0] - 1))?;
    /// assert_eq!(last, 6.0);
    /// # Ok::<(), argand::Error>(())
    /// ```
    pub fn dim(&self) -> Vec<usize> {
        self.by_shape(Usage::Shape, |builder, x| builder.dim_of(x).unwrap_or_default().to_vec())
    }

    /// The number of axes.
    pub fn ndim(&self) -> usize {
        self.dim().len()
    }

    /// The length of one axis. For an axis out of range it gives 0, and the call will fail.
    pub fn len_of(&self, axis: usize) -> usize {
        self.by_shape(Usage::Axes, |builder, x| {
            let indices = builder.index(x, axis);
            builder.dim_of(indices).map_or(0, |dim| dim[axis])
        })
    }

    /// Each element's index along an axis. It needs only the shape, so it also works on an output that is not yet
    /// assigned.
    pub fn index(&self, axis: usize) -> Var<u64> {
        Var::of(self.by_shape(Usage::Axes, |builder, x| builder.index(x, axis)))
    }

    /// [`index`](Self::index) as an `i64`, for differences that may be negative.
    ///
    /// ```
    /// # use argand::{Backend, Cpu};
    /// let mut offsets = [0.0_f32; 3];
    /// Cpu::new().fuse((&mut offsets,), |(out,)| *out = (out.signed_index(0) - 1).cast())?;
    /// assert_eq!(offsets, [-1.0, 0.0, 1.0]);
    /// # Ok::<(), argand::Error>(())
    /// ```
    pub fn signed_index(&self, axis: usize) -> Var<i64> {
        elementwise([self.index(axis).value], |builder, [index]| {
            builder.truncate(index, ElementKind::I64)
        })
    }
}

/// # Reshaping and slicing
///
/// These take the arguments that a [view](crate::ViewOf) takes, but work on computed values too. They cost no pass over
/// memory, because they only change the addresses that later steps load from.
///
/// ```
/// # use argand::{Backend, Cpu};
/// let (x, mut column) = ([1, 2, 3, 4, 5, 6], [0; 3]);
/// Cpu::new().fuse((&x, &mut column), |(x, column)| *column = x.shaped([3, 2]).index_axis(1, 0).invert_axis(0))?;
/// assert_eq!(column, [5, 3, 1]);
/// # Ok::<(), argand::Error>(())
/// ```
impl<T: ElementOrBool> Var<T> {
    /// The same elements in another shape. Both are read row-major, with the last axis fastest.
    ///
    /// ```
    /// # use argand::{Backend, Cpu};
    /// let (x, mut out) = ([1, 2, 3, 4, 5, 6], [0; 6]);
    /// Cpu::new().fuse((&x, &mut out), |(x, out)| *out = (x * 10).shaped([2, 3]).swap_axes(0, 1).shaped([6]))?;
    /// assert_eq!(out, [10, 40, 20, 50, 30, 60]);
    /// # Ok::<(), argand::Error>(())
    /// ```
    pub fn shaped(&self, dim: impl AsRef<[usize]>) -> Self {
        Self::of(
            self.by_shape(Usage::Shape, |builder, x| {
                with_dim(builder, dim.as_ref(), Move::Reshape, x)
            }),
        )
    }

    /// The elements repeated to fill a shape, by NumPy's rule.
    pub fn broadcast_to(&self, dim: impl AsRef<[usize]>) -> Self {
        let dim = dim.as_ref();
        // It does not matter whether `self` means an output or the smaller value assigned to it: either way the result
        // has the shape `dim`. So there is no call to `settled`.
        Self::of(recorded(|recorder| {
            let x = recorder.by_reference(&self.value);
            with_dim(recorder.builder(), dim, Move::Broadcast, x)
        }))
    }

    /// A range of one axis.
    ///
    /// ```
    /// # use argand::{Backend, Cpu};
    /// let (x, mut steps) = ([1.0, 3.0, 6.0], [0.0; 2]);
    /// Cpu::new().fuse((&x, &mut steps), |(x, steps)| *steps = x.slice_axis(0, 1..) - x.slice_axis(0, ..2))?;
    /// assert_eq!(steps, [2.0, 3.0]);
    /// # Ok::<(), argand::Error>(())
    /// ```
    pub fn slice_axis(&self, axis: usize, range: impl RangeBounds<usize>) -> Self {
        self.moved(slice(axis, range))
    }

    /// `len` elements along an axis, `stride` apart. A negative stride takes the same elements in reverse.
    pub fn strided_axis(&self, axis: usize, len: usize, stride: isize) -> Self {
        self.moved(Move::Stride { axis, len, stride })
    }

    /// Reverses the elements along an axis.
    pub fn invert_axis(&self, axis: usize) -> Self {
        self.moved(Move::Invert { axis })
    }

    /// The elements at one index along an axis, without that axis.
    pub fn index_axis(&self, axis: usize, index: usize) -> Self {
        self.moved(Move::Pick { axis, index })
    }

    /// Inserts an axis of length 1 at position `axis`. Use it to broadcast a reduction's result against its input.
    pub fn insert_axis(&self, axis: usize) -> Self {
        Self::of(
            self.by_shape(Usage::Shape, |builder, x| {
                builder.moved(Move::InsertAxis { axis }, &[x])
            }),
        )
    }

    /// The axes in another order: axis k is the old `axes[k]`.
    pub fn permuted_axes(&self, axes: impl AsRef<[usize]>) -> Self {
        self.moved(Move::Permute(axes.as_ref().into()))
    }

    /// Swaps two axes, which for a matrix is the transpose.
    pub fn swap_axes(&self, a: usize, b: usize) -> Self {
        self.moved(Move::SwapAxes(a, b))
    }
}

/// # Padding, joining and gathering
///
/// These rearrange elements in ways that a view's strides cannot express.
///
/// ```
/// # use argand::{Backend, Cpu};
/// let (x, mut out) = ([1, 2, 3], [0; 4]);
/// Cpu::new().fuse((&x, &mut out), |(x, out)| *out = x.roll(0, 1).pad(0, 0, 1))?;
/// assert_eq!(out, [3, 1, 2, 0]);
/// # Ok::<(), argand::Error>(())
/// ```
impl<T: ElementOrBool> Var<T> {
    /// Pads an axis with `before` zeros at its start, and `after` zeros at its end.
    pub fn pad(&self, axis: usize, before: usize, after: usize) -> Self {
        self.moved(Move::Pad { axis, before, after })
    }

    /// The values one after another along an axis. They must agree in all their other axes.
    ///
    /// ```
    /// # use argand::{Backend, Cpu, Var};
    /// let (x, mut out) = ([1, 2], [0; 5]);
    /// Cpu::new().fuse((&x, &mut out), |(x, out)| *out = Var::concatenate(0, &[x, -x]).pad(0, 1, 0))?;
    /// assert_eq!(out, [0, 1, 2, -1, -2]);
    /// # Ok::<(), argand::Error>(())
    /// ```
    pub fn concatenate(axis: usize, values: &[Self]) -> Self {
        let values: Vec<_> = values.iter().map(|own| own.by_shape(Usage::Axes, |_, x| x)).collect();
        Self::of(recorded(|recorder| recorder.builder().concatenate(axis, &values)))
    }

    /// Joins values of one shape along a new axis, inserted at position `axis`.
    pub fn stack(axis: usize, values: &[Self]) -> Self {
        Self::concatenate(axis, &Vec::from_iter(values.iter().map(|own| own.insert_axis(axis))))
    }

    /// Moves the elements `shift` places on along an axis, and those that pass the end back to the
    /// start, as NumPy's `roll` does. A new shift compiles nothing.
    pub fn roll(&self, axis: usize, shift: isize) -> Self {
        Self::of(self.by_shape(Usage::Axes, |builder, x| {
            let shift = Shift::Captured(builder.keep(Bits::of(shift as i64)));
            builder.moved(Move::Roll { axis, shift }, &[x])
        }))
    }

    /// Rolls an axis by half its length, which brings a spectrum's zero frequency to the middle.
    pub fn fftshift(&self, axis: usize) -> Self {
        self.moved(Move::Roll { axis, shift: Shift::Half })
    }

    /// The inverse of [`fftshift`](Self::fftshift). The two differ only for an odd length.
    pub fn ifftshift(&self, axis: usize) -> Self {
        self.moved(Move::Roll { axis, shift: Shift::HalfBack })
    }

    /// Gathers the elements at these indices along an axis, as NumPy's `take` does. The axes of `indices` replace that
    /// axis. An index that is negative or past the end gives zero.
    pub fn take<N: Element + BitAnd<Output = N>>(
        &self,
        axis: usize,
        indices: impl IntoVar<N>,
    ) -> Self {
        let indices = indices.into_var().by_shape(Usage::Shape, Builder::convert::<N, i64>);
        Self::of(self.by_shape(Usage::Axes, |builder, x| builder.gather(x, axis, indices)))
    }

    fn moved(&self, step: Move) -> Self {
        Self::of(self.by_shape(Usage::Axes, |builder, x| builder.moved(step, &[x])))
    }
}

pub(super) fn slice(axis: usize, range: impl RangeBounds<usize>) -> Move {
    Move::Slice { axis, range: (range.start_bound().cloned(), range.end_bound().cloned()) }
}

fn with_dim(builder: &mut Builder, dim: &[usize], step: fn(Dim) -> Move, x: Value) -> Value {
    match require_axes(dim.len()) {
        Ok(()) => builder.moved(step(dim.iter().copied().collect()), &[x]),
        Err(error) => builder.fail(error),
    }
}
