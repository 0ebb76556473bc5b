//! Filters, scans and scatters.

use super::{IntoVar, Var};
use crate::formula::{Builder, Move, Usage};
use crate::{Arithmetic, Element, Floating};
use std::ops::{BitAnd, Mul};

/// # Filters
///
/// FIR filters along one or two axes, and a first-order IIR filter.
///
/// ```
/// # use argand::{Backend, Cpu};
/// let (x, taps, mut differences) = ([1.0_f32, 4.0, 9.0, 16.0], [-1.0_f32, 1.0], [0.0; 3]);
/// Cpu::new().fuse((&x, &taps, &mut differences), |(x, taps, out)| *out = x.correlate(0, taps))?;
/// assert_eq!(differences, [3.0, 5.0, 7.0]);
/// # Ok::<(), argand::Error>(())
/// ```
impl<T: Floating> Var<T> {
    /// The filter y\[k\] = Σ x\[k + j\]·taps\[j\] along an axis, wherever the window fits. Nothing is conjugated.
    ///
    /// The taps have one axis, or as many axes as x. In the second case the two broadcast along the other axes, so each
    /// line may have its own taps. Either may be real while the other is complex.
    ///
    /// ```
    /// # use argand::{Backend, Cpu};
    /// let (x, taps, mut y) = ([1.0_f32, 2.0, 4.0, 8.0], [1.0_f32, 10.0], [0.0; 4]);
    /// // A causal convolution: pad before the start, and reverse the taps.
    /// Cpu::new().fuse((&x, &taps, &mut y), |(x, taps, y)| {
    ///     *y = x.pad(0, 1, 0).correlate(0, taps.invert_axis(0))
    /// })?;
    /// assert_eq!(y, [1.0, 12.0, 24.0, 48.0]);
    /// # Ok::<(), argand::Error>(())
    /// ```
    pub fn correlate<W: Floating, Y: Floating>(&self, axis: usize, taps: Var<W>) -> Var<Y>
    where
        T: Mul<W, Output = Y>,
    {
        self.correlate_with_stride(axis, taps, 1)
    }

    /// [`correlate`](Self::correlate) with decimation: y\[k\] = Σ x\[k·stride + j\]·taps\[j\]. Only the results that
    /// are kept are computed.
    pub fn correlate_with_stride<W: Floating, Y: Floating>(
        &self,
        axis: usize,
        taps: Var<W>,
        stride: usize,
    ) -> Var<Y>
    where
        T: Mul<W, Output = Y>,
    {
        let taps = taps.by_shape(Usage::Axes, |_, taps| taps);
        Var::of(self.by_shape(Usage::Axes, |builder, x| {
            builder.correlate::<T, W, Y>(x, &[axis], taps, stride)
        }))
    }

    /// [`correlate`](Self::correlate) along two axes. The taps have those two axes, in the order given, or as many axes
    /// as x.
    pub fn correlate_axes<W: Floating, Y: Floating>(
        &self,
        mut axes: [usize; 2],
        taps: Var<W>,
    ) -> Var<Y>
    where
        T: Mul<W, Output = Y>,
    {
        let taps = taps.by_shape(Usage::Axes, |builder, taps| {
            let is_turned =
                axes[0] > axes[1] && builder.dim_of(taps).is_some_and(|dim| dim.len() == 2);
            if is_turned { builder.moved(Move::SwapAxes(0, 1), &[taps]) } else { taps }
        });
        axes.sort_unstable();
        Var::of(
            self.by_shape(Usage::Axes, |builder, x| {
                builder.correlate::<T, W, Y>(x, &axes, taps, 1)
            }),
        )
    }

    /// y\[k\] = a\[k\]·y\[k − 1\] + self\[k\] along an axis, from zero: a first-order IIR filter, or a state-space
    /// model whose matrix is diagonal. `a` must broadcast to the shape of `self`, and may be real while `self` is
    /// complex.
    ///
    /// ```
    /// # use argand::{Backend, Cpu};
    /// let (x, mut y) = ([8.0_f32, 0.0, 0.0, 2.0], [0.0; 4]);
    /// Cpu::new().fuse((&x, &mut y), |(x, y)| *y = x.recurrence(0, 0.5))?;
    /// assert_eq!(y, [8.0, 4.0, 2.0, 3.0]);
    /// # Ok::<(), argand::Error>(())
    /// ```
    pub fn recurrence<A: Floating>(&self, axis: usize, a: impl IntoVar<A>) -> Self
    where
        T: Mul<A, Output = T>,
    {
        let a = a.into_var().by_shape(Usage::Shape, |_, a| a);
        Self::of(self.by_shape(Usage::Axes, |builder, b| builder.recurrence::<T, A>(b, axis, a)))
    }
}

/// # Scans and scatters
///
/// Inclusive prefix sums and products along an axis, and sums into bins that are chosen by an index.
///
/// ```
/// # use argand::{Backend, Cpu};
/// let mut x = [1, 2, 3, 4];
/// Cpu::new().fuse((&mut x,), |(x,)| *x = x.cumsum(0))?;
/// assert_eq!(x, [1, 3, 6, 10]);
/// # Ok::<(), argand::Error>(())
/// ```
impl<T: Element + Arithmetic> Var<T> {
    /// The running sums along an axis. They are compensated, so their error does not grow with the length.
    pub fn cumsum(&self, axis: usize) -> Self {
        Self::of(self.by_shape(Usage::Axes, |builder, x| builder.cumsum::<T>(x, axis)))
    }

    /// The running products along an axis.
    pub fn cumprod(&self, axis: usize) -> Self {
        Self::of(self.by_shape(Usage::Axes, |builder, x| builder.cumprod::<T>(x, axis)))
    }

    /// The transpose of [`take`](Self::take): adds each element to the bin that its index names, along a new axis of
    /// `len` zeros. That axis replaces the axes of `indices`, which `self` must have from `axis` on, or broadcast to.
    /// An index that is negative or past the end adds nothing.
    ///
    /// A sum does not depend on the order of its terms, and is rounded once.
    ///
    /// ```
    /// # use argand::{Backend, Cpu, Var};
    /// let (bins, mut counts) = ([2, 0, 2, 7], [0_u32; 3]);
    /// Cpu::new().fuse((&bins, &mut counts), |(bins, counts)| *counts = Var::from(1_u32).scatter_add(0, bins, 3))?;
    /// assert_eq!(counts, [1, 0, 2]);
    /// # Ok::<(), argand::Error>(())
    /// ```
    pub fn scatter_add<N: Element + BitAnd<Output = N>>(
        &self,
        axis: usize,
        indices: impl IntoVar<N>,
        len: usize,
    ) -> Self {
        let indices = indices.into_var().by_shape(Usage::Shape, Builder::convert::<N, i64>);
        Self::of(
            self.by_shape(Usage::Shape, |builder, x| {
                builder.scatter_add::<T>(x, axis, indices, len)
            }),
        )
    }
}
