//! eˣ = 2ᵏ·eʳ, with |r| ≤ ln 2 / 2.

use crate::cores::coefficients::{LN_2, LOG2_E, SHORT_EXP};
use crate::cores::exp::{Reach, Reduced};
use crate::precise::{Dw, Format, Fp, select, usually};
use core::f64::consts;

/// 2ˣ is a normal number wherever |x| is below this.
#[inline(always)]
pub const fn normal_reach<T: Format>() -> f64 {
    (T::MAX_EXPONENT - 2) as f64
}

#[inline(always)]
pub fn exp<T: Format>(x: Fp<T>) -> Fp<T> {
    usually!(
        x.abs() < const { normal_reach::<T>() * consts::LN_2 },
        {
            let (multiple, k) = x.nearest_whole(LOG2_E.word(0));
            near_zero(multiple.fma(-LN_2.word(1), multiple.fma(-LN_2.word(0), x)))
                .with_exponent_moved(k)
        },
        careful(x.into())
    )
}

#[inline(always)]
pub fn exp2<T: Format>(x: Fp<T>) -> Fp<T> {
    usually!(
        x.abs() < const { normal_reach::<T>() },
        {
            let (whole, k) = x.nearest_whole(Fp::new(1.0));
            near_zero(LN_2.double_word().rounded_times(x - whole)).with_exponent_moved(k)
        },
        careful(LN_2.double_word() * x)
    )
}

#[inline(always)]
fn near_zero<T: Format>(r: Fp<T>) -> Fp<T> {
    SHORT_EXP.at(r).fma(r, 1.0).fma(r, 1.0)
}

#[cold]
#[inline(never)]
pub fn careful<T: Format>(x: Dw<T>) -> Fp<T> {
    let reduced = Reduced::of_sum(x, Reach::Near);
    select(x.hi.is_nan(), x.hi, reduced.exp().rounded().times_near_pow2(reduced.k))
}

#[inline(always)]
pub fn exp_m1<T: Format>(x: Fp<T>) -> Fp<T> {
    // Below this x, eˣ is negligible beside 1.
    let least = Fp::new(const { -(T::PRECISION + 2) as f64 * consts::LN_2 });
    let reduced = Reduced::of(select(x < least, least, x), Reach::Near);
    let digits = (reduced.exp() + -one_beside(reduced)).rounded();
    select(x.is_nan(), x, digits.times_near_pow2(reduced.k).copysign(x))
}

/// 1, at the scale of `reduced.exp()`.
#[inline(always)]
pub fn one_beside<T: Format>(reduced: Reduced<T>) -> Fp<T> {
    Fp::pow2((-reduced.k).max(-T::MAX_EXPONENT))
}
