//! Power series for I and K. They serve a small z with an order that is too small for Debye's expansion, and so below
//! 32.
//!
//! The order is n + μ, with |μ| ≤ ½. Powers of z/2 go in the exponent.

use super::coefficients::{EVEN_PART, ODD_PART};
use super::term::{Solution, Term};
use crate::arithmetic::plain::{add, div_real, mul_add, mul_real, mul_real_add, neg, sub};
use crate::cores::coefficients::LN_2;
use crate::cores::exp::Reduced;
use crate::cores::series::Accuracy;
use crate::cores::sincos::Angle;
use crate::elementary::ln::ln_as_sums;
use crate::precise::{Format, Fp, Parts, select};
use crate::special::steps::{Sums, norm_sqr, parts, product, sums};
use core::f64::consts::FRAC_1_PI;

/// Whether the series is accurate here. Elsewhere its terms cancel: those of K on the real axis, and those of I away
/// from it, by a factor of about exp(y² / 2m), where m is the larger of x and the order.
#[inline(always)]
pub fn holds<T: Format>(solution: Solution, order: Fp<T>, z @ (x, y): Parts<T>) -> bool {
    let size = norm_sqr(z).sqrt();
    let ascends = (size < 8.0) & (y * y < x.sorted(order).0.fma(2.0, 2.25));
    select(solution == Solution::Growing, ascends, size + x < 3.0)
}

#[inline(always)]
pub fn term<T: Format>(solution: Solution, order: Fp<T>, z: Parts<T>) -> Term<T> {
    let (length, angle) = ln_as_sums(z, Accuracy::ForPowers);
    let (log, whole) = ((length - LN_2.double_word(), angle), order.nearest_whole(Fp::new(1.0)).0);
    let (fraction, quarter_square) = (order - whole, mul_real(product(z, z), Fp::new(0.25)));
    let (digits, power) = match solution {
        Solution::Growing => (ascending(order, fraction, quarter_square), order),
        Solution::Decaying => (temme(order, fraction, quarter_square, log), -whole),
    };
    let less_z = mul_real(z, -solution.sign());
    Term { digits: sums(digits), exponent: (log.0 * power + less_z.0, log.1 * power + less_z.1) }
}

/// I over (z/2)^ν (DLMF 10.25.2).
#[inline(always)]
fn ascending<T: Format>(order: Fp<T>, fraction: Fp<T>, quarter_square: Parts<T>) -> Parts<T> {
    let (least, rate) = select(T::PRECISION == 24, (4.75, 2.75), (8.0, 4.25));
    let mut k = norm_sqr(quarter_square).sqrt().sqrt().fma(rate, least).trunc();
    // Horner's rule, with all the terms over one denominator.
    let (mut sum, mut denominator) = (parts(1.0, 0.0), Fp::new(1.0));
    while k > 0.0 {
        denominator = denominator * k.fma(order, k * k);
        (sum, k) = (mul_add(sum, quarter_square, (denominator, Fp::new(0.0))), k - 1.0);
    }
    let sum = div_real(sum, denominator);
    let (mut factorial, mut factor) = (Fp::new(1.0), order);
    while factor > fraction {
        (factorial, factor) = (factorial * factor, factor - 1.0);
    }
    let square = fraction * fraction;
    mul_real(sum, ODD_PART.at(square).fma(fraction, EVEN_PART.at(square)) / factorial)
}

/// (z/2)ⁿ·K/π. Temme's series (J. Comput. Phys. 19, 1975) gives the orders μ and μ + 1, with no loss as μ nears 0.
#[inline(always)]
fn temme<T: Format>(
    order: Fp<T>,
    fraction: Fp<T>,
    quarter_square: Parts<T>,
    log: Sums<T>,
) -> Parts<T> {
    // Raising a tiny μ to this changes no result, and makes it safe to divide by μ.
    let least = Fp::pow2(-T::PRECISION - 12);
    let mu = select(fraction.abs() < least, least, fraction);

    // The exponential and the sinh of −μ·ln(z/2).
    let (growth, (sin, cos)) =
        ((log.0 * -mu).normalized(), Angle::of_near_sum(log.1 * -mu).sin_cos());
    let (whole, size) =
        (Reduced::of_sum_within_limit(growth), Reduced::of_sum_within_limit(growth.abs()));
    let power = mul_real((cos.times(whole.exp()), sin.times(whole.exp())), Fp::pow2(whole.k));
    let (sinh, cosh) = size.sinh_cosh();
    let sinh =
        mul_real((cos.times(sinh).times_sign_of(growth.hi), sin.times(cosh)), Fp::pow2(size.k - 1));
    let cosh = sub(power, sinh);

    let (even, odd) = (EVEN_PART.at(mu * mu), ODD_PART.at(mu * mu));
    let (of_plus, of_minus) = (odd.fma(mu, even), (-odd).fma(mu, even));
    let scale = FRAC_1_PI / (of_plus * of_minus);
    let mut f = mul_real(mul_real_add(sinh, even / mu, mul_real(cosh, -odd)), scale);
    let mut p = mul_real(power, of_minus * scale * 0.5);
    let mut q = mul_real(sub(cosh, sinh), of_plus * scale * 0.5);

    // Each of f, p and q includes the factor 1/k! of Temme's series.
    let (mut lower, mut upper, mut k, mut power) = (f, p, Fp::new(1.0), quarter_square);
    while k <= select(T::PRECISION == 24, 9.0, 14.0) {
        let inverse = (k * (-mu).fma(mu, k * k)).close_reciprocal();
        f = mul_real(mul_real_add(f, k, add(p, q)), inverse);
        (p, q) = (mul_real(p, (k + mu) * inverse), mul_real(q, (k - mu) * inverse));
        (lower, upper) =
            (mul_add(power, f, lower), mul_add(power, mul_real_add(neg(f), k, p), upper));
        (power, k) = (product(power, quarter_square), k + 1.0);
    }

    let mut own = fraction;
    while own < order {
        own = own + 1.0;
        (lower, upper) = (upper, mul_add(quarter_square, lower, mul_real(upper, own)));
    }
    lower
}
