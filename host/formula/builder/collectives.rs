//! Reductions, products of tall blocks, and transforms.

use super::arithmetic::as_one_of;
use super::{Builder, Value};
use crate::description::{Description, TotalDescription};
use crate::formula::cores::{
    Collective, LONGEST, Precision, Product, ProductKind, Reduction, Scaling, Transform,
    TransformKind,
};
use crate::formula::graph::{Move, Step};
use crate::formula::types::Axes;
use crate::total::{Sum, Total};
use crate::{
    Complex32, Complex64, ComplexOf, Element, ElementKind, Error, Floating, FullPrecision, Real,
    Widened, op,
};
use argand_kernels::formula::{Largest, Maximum, WrappingSum, op as step};

/// What a search looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Extreme {
    Largest,
    Smallest,
}

/// The type in which sums of this type are accumulated.
const fn kept_as(kind: ElementKind) -> ElementKind {
    use ElementKind::*;
    match kind {
        F16 | Bf16 => F32,
        ComplexF16 | ComplexBf16 => Complex32,
        I8 | U8 | I16 | U16 | I32 | U32 => I64,
        full => full,
    }
}

/// The type in which searches compare values of this type.
const fn searched_as(kind: ElementKind) -> ElementKind {
    use ElementKind::*;
    match kind {
        U8 => U8,
        I8 | I16 | U16 | I32 => I32,
        other => kept_as(other),
    }
}

impl Builder {
    /// Reduces along `axes` by a row of the table that has a total, such as `dotc`.
    pub fn row_total(
        &mut self,
        row: &'static Description,
        arguments: &[Value],
        axes: Axes,
    ) -> Value {
        let terms = self.row(row, arguments);
        self.reduce(Reduction::new(row.total, axes), &[terms])
    }

    /// The sums of `T`s. A half type is summed in f32, and whole numbers wrap.
    pub fn sum<T: Element>(&mut self, x: Value, axes: Axes) -> Value {
        if const { T::KIND.is_floating() } {
            return as_one_of!(W of kept_as(T::KIND), [Complex32, Complex64, f32, f64] => {
                let terms = self.convert::<T, W>(x);
                let sum = self.total::<Sum<W>>(terms, axes);
                self.convert::<W, T>(sum)
            });
        }
        let wide = as_one_of!(W of kept_as(T::KIND), [i64, u64] => self.convert::<T, W>(x));
        let terms = self.truncate(wide, ElementKind::U64);
        let sum = self.total::<WrappingSum<u64>>(terms, axes);
        self.truncate(sum, T::KIND)
    }

    /// The means of `T`s. The sum is divided before it is rounded to a half type.
    pub fn mean<T: Floating>(&mut self, x: Value, axes: Axes) -> Value {
        let (count, terms) = (self.count(x, axes), self.convert::<T, Widened<T>>(x));
        let (sum, count) =
            (self.sum::<Widened<T>>(terms, axes), self.convert::<u64, T::Scalar>(count));
        let mean = self.div::<Widened<T>, T::Scalar, Widened<T>>(sum, count);
        self.convert::<Widened<T>, T>(mean)
    }

    /// The index, as a `u64`, and the value of the first largest or smallest real `T`. A NaN wins.
    pub fn search<T: Element>(&mut self, x: Value, extreme: Extreme, axes: Axes) -> [Value; 2] {
        as_one_of!(W of searched_as(T::KIND), [f32, f64, u8, i32, i64, u64] => {
            let found = self.largest::<T, W, Largest<W>>(x, extreme, axes);
            let found = self.results(found);
            let value = self.reversed::<W>(found[1], extreme);
            [found[0], self.convert::<W, T>(value)]
        })
    }

    /// The largest or smallest real `T`, which is quicker to find than its index. A NaN wins, and −0 is below +0.
    pub fn extreme<T: Element>(&mut self, x: Value, extreme: Extreme, axes: Axes) -> Value {
        as_one_of!(W of searched_as(T::KIND), [f32, f64, u8, i32, i64, u64] => {
            let found = self.largest::<T, W, Maximum<W>>(x, extreme, axes);
            let value = self.reversed::<W>(found, extreme);
            self.convert::<W, T>(value)
        })
    }

    /// Whether any truth value along `axes` is true. An empty reduction gives false.
    pub fn any(&mut self, truths: Value, axes: Axes) -> Value {
        self.total::<Maximum<u8>>(truths, axes)
    }

    /// Converts `T`s to `W`s and reduces them by the search `S`. To find the smallest, it first reverses their order.
    fn largest<T: Element, W: Element, S: Total>(
        &mut self,
        x: Value,
        extreme: Extreme,
        axes: Axes,
    ) -> Value {
        let wide = self.convert::<T, W>(x);
        let terms = self.reversed::<W>(wide, extreme);
        let reduction = Reduction::new(TotalDescription::of::<S>(), axes);
        self.reduce(Reduction { needs_a_term: true, ..reduction }, &[terms])
    }

    /// For `Extreme::Smallest`, applies a map that reverses the order of all `T`s and is its own inverse.
    fn reversed<T: Element>(&mut self, x: Value, extreme: Extreme) -> Value {
        match extreme {
            Extreme::Largest => x,
            Extreme::Smallest if const { T::KIND.is_floating() } => self.neg::<T>(x),
            Extreme::Smallest => self.apply::<(T,), (T,)>(step::Not, &[x]),
        }
    }

    /// A product of two blocks of `Z`s.
    pub fn product<Z: FullPrecision>(&mut self, kind: ProductKind, x: Value, y: Value) -> Value {
        let made = self.push(
            Step::Collective(Collective::Product(Product { kind, element: Z::KIND })),
            &[x, y],
        );
        match kind {
            ProductKind::Times => made,
            ProductKind::Dot { conjugates } => {
                // The core gives partial sums.
                let quick = self.sum::<Z>(made, Axes::Mask(1));
                let redone = self.redone_if_not_finite::<Z>(quick, conjugates, x, y);
                self.detached(redone, Some(quick))
            }
        }
    }

    /// The core of XᴴY rounds each product, and so may overflow where the true value does not. Any part
    /// that came out infinite or NaN is taken from the total of `dotc` instead, which cannot overflow on
    /// the way. That reduction is gated, so it reads nothing while all is finite.
    fn redone_if_not_finite<Z: FullPrecision>(
        &mut self,
        quick: Value,
        conjugates: bool,
        x: Value,
        y: Value,
    ) -> Value {
        // Below the diagonal the factors change places, so that XᴴX stays exactly Hermitian.
        let (row, column) = (self.index(quick, 0), self.index(quick, 1));
        let is_below = self.apply::<(u64, u64), (u8,)>(step::Less, &[column, row]);
        let (x, y) = (
            self.moved(Move::InsertAxis { axis: 2 }, &[x]),
            self.moved(Move::InsertAxis { axis: 1 }, &[y]),
        );
        let mut factors = [self.select(is_below, y, x), self.select(is_below, x, y)];
        if conjugates {
            factors[0] = self.apply::<(Z,), (Z,)>(op::Conj, &factors[..1]);
        }
        let dotu = Description::of_step::<op::Dotu, (Z, Z), ()>();
        let (terms, is_finite) =
            (self.row(dotu, &factors), self.apply::<(Z,), (u8,)>(step::IsFinite, &[quick]));
        let mut careful =
            self.reduce(Reduction::new(dotu.total, Axes::Mask(1)), &[terms, is_finite]);
        if conjugates {
            let mirrored = self.apply::<(Z,), (Z,)>(op::Conj, &[careful]);
            careful = self.select(is_below, mirrored, careful);
        }
        let [re, im] = [0, 1].map(|k| {
            let (quick, careful) = (self.part(quick, k), self.part(careful, k));
            let is_finite = self.apply::<(Z::Scalar,), (u8,)>(step::IsFinite, &[quick]);
            self.select(is_finite, quick, careful)
        });
        self.complex(re, im)
    }

    fn total<T: Total>(&mut self, terms: Value, axes: Axes) -> Value {
        self.reduce(Reduction::new(TotalDescription::of::<T>(), axes), &[terms])
    }

    fn reduce(&mut self, reduction: Reduction, arguments: &[Value]) -> Value {
        self.push(Step::Collective(Collective::Reduction(reduction)), arguments)
    }

    /// A Fourier transform along an axis, of numbers whose parts are `T`s.
    pub fn transform<T: Real>(
        &mut self,
        x: Value,
        axis: usize,
        kind: TransformKind,
        scaling: Scaling,
    ) -> Value {
        self.axes_of(x, &[axis]);
        let precision =
            as_one_of!(Z = ComplexOf<T>, [Complex32, Complex64] => Precision::of::<Z>());
        let transform = Transform { precision, axis: axis as u8, kind, scaling };
        self.push(Step::Collective(Collective::Transform(transform)), &[x])
    }

    /// The inverse of a real Fourier transform, which gives `len` real numbers along the axis.
    pub fn real_inverse<T: Real>(
        &mut self,
        x: Value,
        axis: usize,
        len: usize,
        scaling: Scaling,
    ) -> Value {
        if !(1..=LONGEST).contains(&len) {
            return self.fail(Error::TransformLength {
                operand: "irfft's result".into(),
                axis,
                len,
            });
        }
        self.transform::<T>(x, axis, TransformKind::ToReal(len as u32), scaling)
    }
}
