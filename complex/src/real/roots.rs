//! The cube root and the hypotenuse: an estimate, and a step of Newton's method on an exact residual.

use crate::arithmetic::abs;
use crate::cores::root::real_root;
use crate::precise::{Dw, Format, Fp, select, usually};

#[inline(always)]
pub fn cbrt<T: Format>(x: Fp<T>) -> Fp<T> {
    // A small number's residual would underflow.
    const LIFT: i32 = 30;
    let is_small = x.is_below(-2 * LIFT);
    let size = x.abs() * select(is_small, Fp::pow2(3 * LIFT), Fp::new(1.0));

    // A float's bits approximate its logarithm. So subtracting a third of them gives x^(−1/3), to within 3.5%.
    let centre = const {
        ((T::MAX_EXPONENT as f64 - 0.05) / 0.75 * (1 << T::TOP_FRACTION_BITS) as f64) as u32
    };
    let guess = Fp::of_top_word(centre.wrapping_sub(size.top_word() / 3));
    let inverse = refine_inverse_cbrt(size, refine_inverse_cbrt(size, guess));

    let inverse_square = inverse * inverse;
    let root = size * inverse_square;
    let square = Dw::product(root, root);
    let residual = (-square.lo).fma(root, (-square.hi).fma(root, size));
    let root = residual.fma(inverse_square * (1.0 / 3.0), root);
    let root = root * select(is_small, Fp::pow2(-LIFT), Fp::new(1.0)).copysign(x);
    select(x.is_finite() & !x.is_zero(), root, x)
}

/// Triples the number of correct bits in an estimate of x^(−1/3).
#[inline(always)]
fn refine_inverse_cbrt<T: Format>(x: Fp<T>, guess: Fp<T>) -> Fp<T> {
    let shortfall = (-(x * guess)).fma(guess * guess, 1.0);
    (guess * shortfall).fma(shortfall.fma(2.0 / 9.0, 1.0 / 3.0), guess)
}

#[inline(always)]
pub fn hypot<T: Format>(x: Fp<T>, y: Fp<T>) -> Fp<T> {
    let square = Dw::product(x, x).plus_product(y, y);
    let least = 2 * T::PRECISION - T::MAX_EXPONENT;
    usually!(
        square.hi.is_within(least, T::MAX_EXPONENT) | (x.is_zero() & y.is_zero()),
        real_root(square).rounded(),
        abs::careful((x, y))
    )
}
