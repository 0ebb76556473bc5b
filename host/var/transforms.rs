//! Fourier transforms, with NumPy's signs and scaling.

use super::Var;
use crate::formula::{Scaling, TransformKind, Usage};
use crate::region::MAX_AXES;
use crate::{ComplexFloat, ComplexOf, Part, Wide};

/// # Fourier transforms
///
/// FFTs of any length, with NumPy's signs and scaling: the forward transform is unscaled, and the inverse divides by
/// the length.
///
/// ```
/// # use argand::{Backend, Cpu, c32};
/// let mut z = [c32(3.0, 0.0), c32(1.0, 1.0)];
/// Cpu::new().fuse((&mut z,), |(z,)| *z = z.fft(0))?;
/// assert_eq!(z, [c32(4.0, 1.0), c32(2.0, -1.0)]);
/// # Ok::<(), argand::Error>(())
/// ```
impl<Z: ComplexFloat> Var<Z> {
    /// The Fourier transform along an axis of any length n from 1 to 2³⁰: X\[k\] = Σ x\[j\]·exp(−2πi·jk/n).
    ///
    /// ```
    /// # use argand::{Backend, Complex32, Cpu, c32};
    /// // A circular convolution, in one pass.
    /// let (x, delay) = ([c32(1.0, 0.0), c32(2.0, 0.0)], [c32(1.0, 0.0), c32(-1.0, 0.0)]);
    /// let mut y = [Complex32::ZERO; 2];
    /// Cpu::new().fuse((&x, &delay, &mut y), |(x, delay, y)| *y = (x.fft(0) * delay).ifft(0))?;
    /// assert_eq!(y, [x[1], x[0]]);
    /// # Ok::<(), argand::Error>(())
    /// ```
    pub fn fft(&self, axis: usize) -> Self {
        self.fftn([axis])
    }

    /// The inverse of [`fft`](Self::fft), which divides by n.
    pub fn ifft(&self, axis: usize) -> Self {
        self.ifftn([axis])
    }

    /// The Fourier transform along several axes. They are transformed from the last to the first, in whatever order
    /// they are listed.
    pub fn fftn(&self, axes: impl AsRef<[usize]>) -> Self {
        self.transformed(axes.as_ref(), TransformKind::Forward, Scaling::Nothing)
    }

    /// The inverse of [`fftn`](Self::fftn). It transforms the axes from the first to the last.
    pub fn ifftn(&self, axes: impl AsRef<[usize]>) -> Self {
        self.transformed(axes.as_ref(), TransformKind::Inverse, Scaling::Length)
    }

    /// The inverse of [`rfft`](Var::rfft), which gives `len` real numbers. The axis is first cut, or padded with zeros,
    /// to `len` / 2 + 1. The imaginary parts at frequency zero and at the Nyquist frequency are ignored.
    pub fn irfft(&self, axis: usize, len: usize) -> Var<Z::Real> {
        Var::of(self.by_shape(Usage::Axes, |builder, x| {
            let x = builder.widened::<Z>(x);
            let made = builder.real_inverse::<Z::Scalar>(x, axis, len, Scaling::Length);
            builder.rounded::<Z>(made)
        }))
    }

    fn transformed(&self, axes: &[usize], kind: TransformKind, scaling: Scaling) -> Self {
        Self::of(self.by_shape(Usage::Axes, |builder, x| {
            let axes = builder.axes_of(x, axes);
            let mut order = Vec::from_iter((0..MAX_AXES).filter(|&axis| axes.has(axis)));
            if kind == TransformKind::Forward {
                order.reverse();
            }
            let wide = builder.convert::<Z, Wide<Z>>(x);
            let made = order
                .into_iter()
                .fold(wide, |x, axis| builder.transform::<Z::Scalar>(x, axis, kind, scaling));
            builder.convert::<Wide<Z>, Z>(made)
        }))
    }
}

/// # Real Fourier transforms
///
/// The spectrum of a real signal is symmetric, so only half of it is computed. [`irfft`](Var::irfft) is the inverse.
///
/// ```
/// # use argand::{Backend, Complex32, Cpu, c32};
/// let (x, mut y) = ([1.0_f32, 2.0, 3.0, 4.0], [Complex32::ZERO; 3]);
/// Cpu::new().fuse((&x, &mut y), |(x, y)| *y = x.rfft(0))?;
/// assert_eq!(y, [c32(10.0, 0.0), c32(-2.0, 2.0), c32(-2.0, 0.0)]);
/// # Ok::<(), argand::Error>(())
/// ```
impl<R: Part> Var<R> {
    /// The first n/2 + 1 results of the Fourier transform of n real numbers. The rest are their conjugates.
    pub fn rfft(&self, axis: usize) -> Var<ComplexOf<R>> {
        Var::of(self.by_shape(Usage::Axes, |builder, x| {
            let x = builder.widened::<R>(x);
            let made =
                builder.transform::<R::Scalar>(x, axis, TransformKind::FromReal, Scaling::Nothing);
            builder.rounded::<R>(made)
        }))
    }
}
