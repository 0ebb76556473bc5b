//! K of an order μ within ½ of 0, for a moderate z, by Miller's algorithm (Temme, J. Comput. Phys. 19, 1975).
//!
//! uₙ = U(μ + ½ + n, 2μ + 1, 2z) is the minimal solution of uₙ₋₁ = 2(n + z)·uₙ − aₙ₊₁·uₙ₊₁, where aₙ = (n − ½)² − μ².
//! Then √(2z/π)·eᶻ·K is u₀ divided by Σ uₙ·a₁⋯aₙ / n!, however the uₙ are scaled.

use super::coefficients::HALF_LN_TAU;
use super::term::Term;
use crate::arithmetic::plain::{add, mul_add, mul_real, neg, real_sub};
use crate::cores::series::Accuracy;
use crate::elementary::ln::ln_as_sums;
use crate::precise::{Dw, Format, Fp, Parts, select};
use crate::special::steps::{Sums, norm_sqr, parts, product, product_of_sums, reciprocal};

/// K/π, and z times its digits at the order μ − 1. z must be outside the region of the power series, which limits the
/// steps to 100.
#[inline(always)]
pub fn term<T: Format>(order: Fp<T>, z @ (x, y): Parts<T>) -> (Term<T>, Sums<T>) {
    // The terms fall as exp(−2·√(n·(|z| + x))), and faster at first.
    let (rate, least) = select(T::PRECISION == 24, (52.0, 4.0), (272.0, 9.0));
    let steps = (norm_sqr(z).sqrt() + x).close_reciprocal().fma(rate, least).trunc();
    let first = (0.5 - order) * (0.5 + order);
    // For a half-integer the sum is its first term.
    let mut n = select(first == 0.0, Fp::new(1.0), steps);

    // u grows like n!, so it starts tiny to avoid overflow.
    let start = Fp::pow2(-T::MAX_EXPONENT / 4 * 3);
    let (mut u, mut above, mut tail) = ((start, Fp::new(0.0)), parts(0.0, 0.0), parts(0.0, 0.0));
    while n > 0.0 {
        let a = n.fma(n - 1.0, first);
        tail = mul_real(add(u, tail), a * n.close_reciprocal());
        (u, above) = (mul_add(((n + x) * 2.0, y * 2.0), u, neg(above)), mul_real(u, a));
        n = n - 1.0;
    }
    let unit = Fp::pow2(-(u.0.abs() + u.1.abs()).exponent());
    let (u, above, tail) = (mul_real(u, unit), mul_real(above, unit), mul_real(tail, unit));

    let lack = product(tail, reciprocal(add(u, tail)));
    let digits = (Dw::sum(Fp::new(1.0), -lack.0), (-lack.1).into());
    let more = real_sub(0.5 - order, product(above, reciprocal(u)));
    let (length, angle) = ln_as_sums(z, Accuracy::ForRounding);
    let exponent = (length.scaled(-0.5) - HALF_LN_TAU.double_word(), angle.scaled(-0.5));
    (Term { digits, exponent }, product_of_sums(digits, (Dw::sum(x, more.0), Dw::sum(y, more.1))))
}
