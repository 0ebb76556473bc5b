//! xʸ = exp(y·ln x). The exponential magnifies the logarithm's relative error by up to 709, so that error is kept to
//! 0.0004u.

use super::exp::{self, normal_reach};
use super::ln::Decomposed;
use crate::cores::coefficients::{ATANH_FOR_POWERS, HALF_LN_2};
use crate::cores::exp::Reduced;
use crate::cores::series::long_atanh;
use crate::precise::{Dw, Format, Fp, select, usually};
use core::f64::consts::LN_2;

#[inline(always)]
pub fn powf<T: Format>(x: Fp<T>, y: Fp<T>) -> Fp<T> {
    let exponent = half_ln(Decomposed::normal(x)) * (y + y);
    usually!(
        Decomposed::takes(x) & (exponent.hi.abs() < const { normal_reach::<T>() * LN_2 }),
        {
            let reduced = Reduced::of_sum_within_limit(exponent);
            reduced.exp().rounded().with_exponent_moved(reduced.k)
        },
        careful(x, y, Fp::new(0.0))
    )
}

/// Uses repeated squaring where the result is safely in range. An `n` that is known at compile time leaves no loop.
#[inline(always)]
pub fn powi<T: Format>(x: Fp<T>, n: i32) -> Fp<T> {
    let count = n.unsigned_abs();
    let binades = (x.exponent().unsigned_abs() + 1).saturating_mul(count);
    match n {
        0 => Fp::new(1.0),
        1 => x,
        2 => x * x,
        -1 => x.recip(),
        _ if binades < (T::MAX_EXPONENT - 2 * T::PRECISION) as u32 => {
            let (mut power, mut bit) = (Dw::from(x), 1 << count.ilog2() >> 1);
            while bit != 0 {
                power = power.square();
                if count & bit != 0 {
                    power = power * x;
                }
                bit >>= 1;
            }
            select(n < 0, Dw::from(Fp::new(1.0)) / power, power).rounded()
        }
        _ => {
            let y = Dw::ordered_sum(Fp(T::of_i32(n & !0xffff)), Fp(T::of_i32(n & 0xffff)));
            careful(x, y.hi, y.lo)
        }
    }
}

/// Half of the logarithm: k·ln 2 / 2 + atanh s, with s = f / (2 + f).
#[inline(always)]
fn half_ln<T: Format>(Decomposed { k, f }: Decomposed<T>) -> Dw<T> {
    let reciprocal = (f + 2.0).close_reciprocal();
    let s = f * reciprocal;
    let s_lo = (-s).fma(f, s.fma(-2.0, f)) * reciprocal;
    let rest = long_atanh(Dw { hi: s, lo: s_lo }, ATANH_FOR_POWERS.at(s * s));
    HALF_LN_2.double_word().times_plus(Fp(T::of_i32(k)), rest).normalized()
}

/// x to the power y + `y_lo`. Only an integer exponent, from `powi`, has a nonzero low word.
#[cold]
#[inline(never)]
fn careful<T: Format>(x: Fp<T>, y: Fp<T>, y_lo: Fp<T>) -> Fp<T> {
    let (size, one) = (x.abs(), Fp::new(1.0));
    let is_odd = |n: Fp<T>| (n * 0.5).trunc() * 2.0 != n;
    let is_whole = y.trunc() == y;
    let power = if y.is_zero() | (x == 1.0) {
        return one;
    } else if x.is_nan() | y.is_nan() | ((x < 0.0) & x.is_finite() & !is_whole) {
        return Fp::new(f64::NAN);
    } else if size == 1.0 {
        one
    } else if size.is_zero() | size.is_infinite() | !y.is_below(T::MAX_EXPONENT / 2) {
        select((size > 1.0) == (y > 0.0), Fp::new(f64::INFINITY), Fp::new(0.0))
    } else {
        exp::careful(half_ln(Decomposed::carefully(size)) * Dw { hi: y, lo: y_lo }.scaled(2.0))
    };
    select(is_whole & (is_odd(y) != is_odd(y_lo)), power.copysign(x), power)
}
