//! Totals, of everything or along an axis. They are `Var`s like any other.

use super::{Handle, Step, Var, apply, as_one_of, convert, node, step};
use crate::description::TotalDescription;
use crate::formula::graph::{Over, joined};
use crate::total::{Sum, Total};
use crate::{
    Arithmetic, Complex32, Complex64, Element, ElementKind, Elements, Floating, Widened, op,
};
use argand_kernels::formula::{Largest, WrappingSum};

fn total<T: Total>(terms: Handle, over: Over) -> Handle {
    node(Step::Total(TotalDescription::of::<T>(), over), joined(T::Results::TYPES), &[terms])
}

/// The kind that totals of this one are kept in.
const fn kept_as(kind: ElementKind) -> ElementKind {
    use ElementKind::*;
    match kind {
        F16 | Bf16 => F32,
        ComplexF16 | ComplexBf16 => Complex32,
        I8 | U8 | I16 | I32 | U32 => I64,
        full => full,
    }
}

impl<T: Element + Arithmetic> Var<T> {
    /// The sum of all elements, as accurate as [`Backend::sum`](crate::Backend::sum).
    pub fn sum(self) -> Self {
        self.sum_over(Over::ALL)
    }

    /// The sums along an axis, without that axis.
    pub fn sum_axis(self, axis: usize) -> Self {
        self.sum_over(Over::Axis(axis))
    }

    fn sum_over(self, over: Over) -> Self {
        if const { T::KIND.is_floating() } {
            return Self::of(
                as_one_of!(W of kept_as(T::KIND), [Complex32, Complex64, f32, f64] => {
                    convert::<W, T>(total::<Sum<W>>(convert::<T, W>(self.handle), over))
                }),
            );
        }
        let terms = as_one_of!(W of kept_as(T::KIND), [i64, u64] => convert::<T, W>(self.handle));
        Self::member(total::<WrappingSum<u64>>(terms, over), 0)
    }
}

impl<T: Floating> Var<T> {
    /// The sum, divided by the count before it is rounded to a half type. Of nothing it is a NaN.
    pub fn mean(self) -> Self {
        self.mean_over(Over::ALL)
    }

    /// The means along an axis, without that axis.
    pub fn mean_axis(self, axis: usize) -> Self {
        self.mean_over(Over::Axis(axis))
    }

    fn mean_over(self, over: Over) -> Self {
        let count = Var::<u64>::after(Step::Len(over), &[self.handle]);
        let sum = self.cast::<Widened<T>>().sum_over(over).handle;
        let arguments = [sum, count.cast::<T::Scalar>().handle];
        Self::of(convert::<Widened<T>, T>(if const { T::KIND.is_complex() } {
            apply::<(crate::Wide<T>, T::Scalar), (crate::Wide<T>,), _>(step::DivReal, &arguments)
        } else {
            apply::<(T::Scalar, T::Scalar), (T::Scalar,), _>(op::Div, &arguments)
        }))
    }
}

macro_rules! extremes {
    ($($word:literal, $is_smallest:literal: $all:ident $along:ident $place:ident $place_along:ident;)+) => {$(
        #[doc = concat!("The ", $word, " element. A NaN wins, and no elements are an error.")]
        pub fn $all(self) -> Self {
            self.extreme($is_smallest, Over::ALL).1
        }

        #[doc = concat!("The ", $word, " along an axis, without that axis.")]
        pub fn $along(self, axis: usize) -> Self {
            self.extreme($is_smallest, Over::Axis(axis)).1
        }

        #[doc = concat!("The place of the first ", $word, " element, counted row-major.")]
        pub fn $place(self) -> Var<u64> {
            self.extreme($is_smallest, Over::ALL).0
        }

        #[doc = concat!("The index of the first ", $word, " along an axis, without that axis.")]
        pub fn $place_along(self, axis: usize) -> Var<u64> {
            self.extreme($is_smallest, Over::Axis(axis)).0
        }
    )+};
}

impl<T: Element + PartialOrd + Arithmetic> Var<T> {
    extremes! {
        "largest", false: max_all max_axis argmax argmax_axis;
        "smallest", true: min_all min_axis argmin argmin_axis;
    }

    /// The smallest is the largest once the order is turned round.
    fn extreme(self, is_smallest: bool, over: Over) -> (Var<u64>, Self) {
        let turned = |x: Handle| match is_smallest {
            false => x,
            true if const { T::KIND.is_floating() } => {
                as_one_of!(R of kept_as(T::KIND), [f32, f64] => apply::<(R,), (R,), _>(op::Neg, &[x]))
            }
            true => apply::<(u64,), (u64,), _>(step::Not, &[x]),
        };
        as_one_of!(W of kept_as(T::KIND), [f32, f64, i64, u64] => {
            let found = total::<Largest<W>>(turned(convert::<T, W>(self.handle)), over);
            let value = Var::<W>::after(Step::Part(size_of::<u64>()), &[found]).handle;
            (Var::member(found, 0), Self::of(convert::<W, T>(turned(value))))
        })
    }
}
