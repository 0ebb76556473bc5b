//! The error function and its complement, each by one polynomial for all arguments.

use super::coefficients::{ERF, ERFC};
use crate::cores::coefficients::{EXP, LN_2, LOG2_E};
use crate::cores::exp::Reduced;
use crate::precise::{Dw, Format, Fp, select};

/// erf |x| = 1 − exp(−t), where a polynomial gives t = −ln erfc |x|.
#[inline(always)]
pub fn erf<T: Format>(x: Fp<T>) -> Fp<T> {
    // Beyond this bound erf rounds to 1.
    let size = x.size_up_to(select(T::PRECISION == 24, 4.125, 6.125));
    let t = ERF.at(size).fma(size, size);
    let (multiple, k) = t.nearest_whole(LOG2_E.word(0));
    let (r, scale) = (multiple.fma(LN_2.word(0), -t), Fp::pow2(-k));
    let value = (r * r).fma(EXP.at(r), r).fma(-scale, 1.0 - scale);
    select(x.is_nan(), x, value.copysign(x))
}

#[inline(always)]
pub fn erfc<T: Format>(x: Fp<T>) -> Fp<T> {
    // Beyond this bound erfc rounds to 0.
    let size = x.size_up_to(select(T::PRECISION == 24, 10.125, 27.375));
    // 1 / (x + 3) as a double-word. The residual uses x itself, since rounding x + 3 would move x by several ULP of 1.
    let hi = (size + 3.0).rough_reciprocal();
    let lo = hi * (-size).fma(hi, hi.fma(-3.0, 1.0));
    let scaled = Dw { hi, lo }.rounded_times(ERFC.at(lo.fma(-6.0, hi.fma(-6.0, 1.0))));
    let decay = Reduced::of_sum_within_limit(Dw::product(-size, size));
    let digits = decay.exp().rounded_times(scaled);
    let value =
        select(size.is_below(-T::PRECISION - 1), Fp::new(1.0), digits.times_near_pow2(decay.k));
    select(x.is_nan(), x, select(x < 0.0, 2.0 - value, value))
}
