//! I and K of orders 0 and 1: a series near 0, and beyond it a polynomial times e^±x / √x.

use super::coefficients::*;
use crate::cores::exp::{Reach, Reduced};
use crate::cores::root::close_rsqrt;
use crate::precise::{Format, Fp, select};
use crate::real::ln::ln;
use crate::special::coefficients::{I0_SERIES, I1_SERIES, K0_SERIES, K1_SERIES};

#[inline(always)]
pub fn i<T: Format, const ORDER: u32>(x: Fp<T>) -> Fp<T> {
    if x.abs() > 8.0 {
        let size = x.size_up_to(Reach::Near.limit::<T>());
        let root = close_rsqrt(size);
        let value = times_exp(root * select(ORDER == 0, &FAR_I0, &FAR_I1).at(root * root), size);
        return select(ORDER == 0, value, value.copysign(x));
    }
    select(ORDER == 0, NEAR_I0.at(x * x), x * NEAR_I1.at(x * x))
}

#[inline(always)]
pub fn k<T: Format, const ORDER: u32>(x: Fp<T>) -> Fp<T> {
    if x > 1.0 {
        let x = x.size_up_to(Reach::Near.limit::<T>());
        let folded = (x + 1.0).close_reciprocal().fma(-2.0, 1.0);
        return times_exp(close_rsqrt(x) * select(ORDER == 0, &FAR_K0, &FAR_K1).at(folded), -x);
    }
    // DLMF 10.31.1.
    let (logarithmic, rest) =
        select(ORDER == 0, (&I0_SERIES, &K0_SERIES), (&I1_SERIES, &K1_SERIES));
    let sum = (-ln(x)).fma(logarithmic.at(x * x), rest.at(x * x));
    if ORDER == 0 {
        sum
    } else {
        select(x == 0.0, Fp::new(f64::INFINITY), (x * -0.5).fma(sum, 1.0 / x))
    }
}

#[inline(always)]
fn times_exp<T: Format>(factor: Fp<T>, x: Fp<T>) -> Fp<T> {
    let growth = Reduced::within_limit(x);
    growth.exp().rounded_times(factor).times_near_pow2(growth.k)
}
