//! Filters, scans and scatters.

use super::arithmetic::as_one_of;
use super::{Builder, Value};
use crate::formula::cores::{
    Collective, Filter, FilterKind, FixedPoint, Scan, ScanKind, Scatter, ScatterKind,
};
use crate::formula::graph::{Move, Step};
use crate::region::MAX_AXES;
use crate::{Complex32, Complex64, ComplexOf, Element, ElementKind, Error, Floating};
use argand_kernels::formula::scans::{
    Recurrence, RunningProduct, RunningSum, WrappingProduct, WrappingRunningSum,
};

/// The type in which filters, scans and scatters compute for elements of this kind.
const fn worked_in(kind: ElementKind) -> ElementKind {
    use ElementKind::*;
    match kind {
        F16 | Bf16 => F32,
        ComplexF16 | ComplexBf16 => Complex32,
        I8 | U8 | I16 | U16 | I32 => U32,
        I64 => U64,
        full => full,
    }
}

/// Converts `$x` to the working type `$W` of `$T`, evaluates one of two expressions, and converts the result back. The
/// first expression is for floats, and the second for integers, which wrap.
macro_rules! in_working_type {
    ($builder:ident, $x:ident: $T:ident as $W:ident => $floating:expr, $whole:expr) => {
        if const { $T::KIND.is_floating() } {
            as_one_of!($W of worked_in($T::KIND), [Complex32, Complex64, f32, f64] => {
                let $x = $builder.convert::<$T, $W>($x);
                let made = $floating;
                $builder.convert::<$W, $T>(made)
            })
        } else {
            let wide = if const { size_of::<$T>() < 4 } { $builder.convert::<$T, i32>($x) } else { $x };
            let $x = $builder.truncate(wide, worked_in($T::KIND));
            let made = as_one_of!($W of worked_in($T::KIND), [u32, u64] => $whole);
            $builder.truncate(made, $T::KIND)
        }
    };
}

impl Builder {
    /// Filters `X`s by taps of type `W`, giving `Y`s. `axes` has one axis, or two in ascending order.
    pub fn correlate<X: Floating, W: Floating, Y: Floating>(
        &mut self,
        x: Value,
        axes: &[usize],
        taps: Value,
        stride: usize,
    ) -> Value {
        self.axes_of(x, axes);
        if stride == 0 {
            return self.fail(Error::FilterStride);
        }
        let arguments = [self.at_precision_of::<X, Y>(x), self.at_precision_of::<W, Y>(taps)];
        let kind = as_one_of!(R = Y::Scalar, [f32, f64] => match const { (X::KIND.is_complex(), W::KIND.is_complex()) } {
            (false, false) => FilterKind::of::<R, R, false>(),
            (false, true) => FilterKind::of::<R, ComplexOf<R>, false>(),
            (true, false) => FilterKind::of::<R, ComplexOf<R>, true>(),
            (true, true) => FilterKind::of::<ComplexOf<R>, ComplexOf<R>, false>(),
        });
        let (axis, earlier_axis) = (axes[axes.len() - 1] as u8, axes.get(1).map(|_| axes[0] as u8));
        let made = self.push(
            Step::Collective(Collective::Filter(Filter { kind, axis, earlier_axis, stride })),
            &arguments,
        );
        self.rounded::<Y>(made)
    }

    /// The running sums of `T`s along an axis.
    pub fn cumsum<T: Element>(&mut self, x: Value, axis: usize) -> Value {
        in_working_type!(self, x: T as W =>
            self.scan(ScanKind::of::<RunningSum<W>>(), axis, &[x]),
            self.scan(ScanKind::of::<WrappingRunningSum<W>>(), axis, &[x]))
    }

    /// The running products of `T`s along an axis.
    pub fn cumprod<T: Element>(&mut self, x: Value, axis: usize) -> Value {
        in_working_type!(self, x: T as W =>
            self.scan(ScanKind::of::<RunningProduct<W>>(), axis, &[x]),
            self.scan(ScanKind::of::<WrappingProduct<W>>(), axis, &[x]))
    }

    /// y\[k\] = a\[k\]·y\[k − 1\] + b\[k\], for `Y`s. The `A`s are broadcast to b's shape, and are real if b is.
    pub fn recurrence<Y: Floating, A: Floating>(
        &mut self,
        b: Value,
        axis: usize,
        a: Value,
    ) -> Value {
        let (b, a) = (self.at_precision_of::<Y, Y>(b), self.at_precision_of::<A, Y>(a));
        let kind = as_one_of!(R = Y::Scalar, [f32, f64] => match const { (Y::KIND.is_complex(), A::KIND.is_complex()) } {
            (false, _) => ScanKind::of::<Recurrence<R, R>>(),
            (true, false) => ScanKind::of::<Recurrence<ComplexOf<R>, R>>(),
            (true, true) => ScanKind::of::<Recurrence<ComplexOf<R>, ComplexOf<R>>>(),
        });
        let a = self.moved(Move::BroadcastLike, &[a, b]);
        let made = self.scan(kind, axis, &[b, a]);
        self.rounded::<Y>(made)
    }

    /// Adds each `T` to the one of `len` bins that its `i64` index in `places` names. The axis of bins replaces the
    /// axes of x that `places` covers.
    pub fn scatter_add<T: Element>(
        &mut self,
        x: Value,
        axis: usize,
        places: Value,
        len: usize,
    ) -> Value {
        if axis >= MAX_AXES {
            self.axes_of(x, &[axis]);
        }
        let scatter = |rows| Scatter { kind: ScatterKind::Asked(rows), axis: axis as u8, len };
        in_working_type!(self, x: T as _W =>
            self.scatter(scatter(Some(FixedPoint::of::<<_W as Element>::Scalar>())), x, places),
            self.scatter(scatter(None), x, places))
    }

    fn scatter(&mut self, scatter: Scatter, x: Value, places: Value) -> Value {
        self.push(Step::Collective(Collective::Scatter(scatter)), &[x, places])
    }

    fn scan(&mut self, kind: &'static ScanKind, axis: usize, arguments: &[Value]) -> Value {
        self.push(Step::Collective(Collective::Scan(Scan { kind, axis })), arguments)
    }

    /// A `T` in the precision that `Y` computes in. A real one stays real.
    fn at_precision_of<T: Floating, Y: Floating>(&mut self, x: Value) -> Value {
        if const { T::KIND.is_complex() } {
            self.convert::<T, ComplexOf<Y::Scalar>>(x)
        } else {
            self.convert::<T, Y::Scalar>(x)
        }
    }
}
