//! A float format for which the algorithms return a NaN where they would take their slow paths.
//!
//! The code that remains has no branch, so that a CPU's compiler can vectorize it.

use super::{Format, Fp, Parts, select};
use crate::arch::Instructions;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Hurried<T>(pub T);

macro_rules! forward {
    ($($name:ident($($x:ident),+))+) => {$(
        #[inline(always)]
        fn $name($($x: Self),+) -> Self {
            Self(T::$name($($x.0),+))
        }
    )+};
    ($($name:ident: $Number:ty),+) => {$(
        #[inline(always)]
        fn $name(number: $Number) -> Self {
            Self(T::$name(number))
        }
    )+};
}

impl<T: Format> Instructions for Hurried<T> {
    forward! {
        add_rn(a, b) sub_rn(a, b) mul_rn(a, b) div_rn(a, b) fma_rn(a, b, c) sqrt_rn(a) rcp_rn(a) negate(a) magnitude(a)
        truncate(a) round_down(a) round_up(a) round_to_nearest(a) with_sign(sign, a) smaller(a, b) larger(a, b)
    }

    #[inline(always)]
    fn fma_rn_if(is_wanted: bool, a: Self, b: Self, c: Self) -> Self {
        Self(T::fma_rn_if(is_wanted, a.0, b.0, c.0))
    }
}

impl<T: Format> Format for Hurried<T> {
    const PRECISION: i32 = T::PRECISION;
    const MAX_EXPONENT: i32 = T::MAX_EXPONENT;
    const TOP_FRACTION_BITS: u32 = T::TOP_FRACTION_BITS;
    const IS_HURRIED: bool = true;

    forward! { constant: f64, of_i32: i32, of_i64: i64, of_f32: f32, of_f64: f64 }

    #[inline(always)]
    fn bits(x: Self) -> u64 {
        T::bits(x.0)
    }
    #[inline(always)]
    fn top_word(x: Self) -> u32 {
        T::top_word(x.0)
    }
    #[inline(always)]
    fn with_top_word(x: Self, top: u32) -> Self {
        Self(T::with_top_word(x.0, top))
    }
    #[inline(always)]
    fn convert<U: Format>(x: Self) -> U {
        T::convert(x.0)
    }
}

/// A real or complex result.
pub trait Outcome {
    fn or_nan(self, is_good: bool) -> Self;
}

impl<T: Format> Outcome for Fp<T> {
    #[inline(always)]
    fn or_nan(self, is_good: bool) -> Self {
        select(is_good, self, Self::new(f64::NAN))
    }
}

impl<T: Format> Outcome for Parts<T> {
    #[inline(always)]
    fn or_nan(self, is_good: bool) -> Self {
        (self.0.or_nan(is_good), self.1.or_nan(is_good))
    }
}

/// Evaluates `$formula` if `$is_good`, and otherwise the slow path, `$careful`. At the format `Hurried` a NaN replaces
/// the slow path. The calling function's format must be named `T`.
macro_rules! usually {
    ($is_good:expr, $formula:expr, $careful:expr) => {
        if const { T::IS_HURRIED } {
            $crate::precise::Outcome::or_nan($formula, $is_good)
        } else if $is_good {
            $formula
        } else {
            $careful
        }
    };
}
pub(crate) use usually;
