//! Γ and ln|Γ|. Up to 3, ln Γ is a polynomial with its zeros at 1 and 2 factored out. Larger arguments use Stirling's
//! formula, and negative ones the reflection formula.

use super::coefficients::{LN_GAMMA, STIRLING_TAIL};
use crate::cores::exp::{Reach, Reduced};
use crate::cores::series::Accuracy;
use crate::cores::sincos::{Angle, Wave};
use crate::precise::{Dw, Format, Fp, select, usually};
use crate::real::exact::round_ties_even;
use crate::real::ln::{Decomposed, ln};
use crate::special::coefficients::{LN_PI, PI, STIRLING_CONSTANT};

#[inline(always)]
pub fn gamma<T: Format>(x: Fp<T>) -> Fp<T> {
    let is_exact = (x == x.trunc()) & (x <= last_exact::<T>());
    usually!(x.is_within(-T::PRECISION - 2, 8) & !is_exact, formula(x), careful(x))
}

#[inline(always)]
fn formula<T: Format>(x: Fp<T>) -> Fp<T> {
    let size = x.abs();
    let log = Decomposed::normal(size).half_ln(Accuracy::ForPowers).scaled(2.0);
    let growth = if size < 3.0 {
        select(size < 1.0, -log, Dw::zero()) + between_zeros(size)
    } else {
        (log + Fp::new(-1.0)) * Dw::sum(size, Fp::new(-0.5))
            + STIRLING_CONSTANT.double_word()
            + tail(size)
    };
    let growth = Reduced::of_sum(growth.normalized().times_sign_of(x), Reach::Near);
    let mut digits = growth.exp().rounded();
    if x < 0.0 {
        digits = growth.exp().rounded_product(PI.double_word() / (sin_pi(x).signed() * size));
    }
    digits.times_near_pow2(growth.k)
}

/// The largest n for which the format holds Γ(n) = (n − 1)! exactly.
#[inline(always)]
pub fn last_exact<T: Format>() -> f64 {
    select(T::PRECISION == 24, 14.0, 23.0)
}

/// The slow path: small whole numbers, poles, and arguments where the result is 1/x, zero or infinite.
#[cold]
#[inline(never)]
pub fn careful<T: Format>(x: Fp<T>) -> Fp<T> {
    if x.is_below(-1) {
        return 1.0 / x;
    }
    if x < 0.0 {
        return select(x == x.trunc(), Fp::new(f64::NAN), sin_pi(x).rounded() * 0.0);
    }
    if x <= last_exact::<T>() {
        let (mut factorial, mut factor) = (Fp::new(1.0), x - 1.0);
        while factor > 1.0 {
            (factorial, factor) = (factorial * factor, factor - 1.0);
        }
        return factorial;
    }
    x * f64::INFINITY
}

#[inline(always)]
pub fn ln_gamma<T: Format>(x: Fp<T>) -> Fp<T> {
    let size = x.abs();
    let log = ln(size);
    let mut value = if size < 3.0 {
        between_zeros(size) - select(size < 1.0, log, Fp::new(0.0))
    } else {
        (size - 0.5).fma(log - 1.0, STIRLING_CONSTANT.word(0) + tail(size))
    };
    // Closer to 0, ln|Γ| is −ln|x| for either sign, and the product below would underflow.
    if x < -Fp::pow2(-T::PRECISION - 2) {
        let reflected = LN_PI.word(0) - ln(sin_pi(x).rounded().abs() * size) - value;
        value = select(x == x.trunc(), Fp::new(f64::INFINITY), reflected);
    }
    value
}

/// ln Γ(x) from 1 to 3, and ln Γ(1 + x) below 1.
#[inline(always)]
fn between_zeros<T: Format>(x: Fp<T>) -> Fp<T> {
    let above_one = select(x < 1.0, x, x - 1.0);
    let above_two = above_one - 1.0;
    // Adding 0 makes both zeros positive.
    (above_one * above_two).fma(LN_GAMMA.at(above_two), 0.0)
}

/// The tail of Stirling's series: ln Γ(x) minus (x − ½)·(ln x − 1) and the constant term.
#[inline(always)]
fn tail<T: Format>(x: Fp<T>) -> Fp<T> {
    let inverse = x.size_up_to(1e15).close_reciprocal();
    inverse * STIRLING_TAIL.at(inverse * inverse)
}

#[inline(always)]
fn sin_pi<T: Format>(x: Fp<T>) -> Wave<T> {
    Angle::of_quadrants(round_ties_even(x * 0.5).fma(-4.0, x + x)).sin_cos().0
}
