//! Airy's functions, for z in the upper half plane. They are √z times Bessel functions of order ⅓ at
//! ζ = ⅔·z^(3/2), and their derivatives z times those of order ⅔ (DLMF 9.6).

use super::coefficients::{AIRY_EVEN, AIRY_EVEN_SLOPE, AIRY_ODD, AIRY_ODD_SLOPE, INVERSE_ROOT_3};
use super::mixture::{Mixture, Weight};
use super::{Family, Form};
use crate::arithmetic::plain::{mul_real, mul_real_add, neg};
use crate::cores::coefficients::THIRD;
use crate::cores::root::{close_rsqrt, root};
use crate::precise::{Dw, Format, Fp, Parts, select};
use crate::special::steps::{norm_sqr, parts, product, product_of_sums, rounded, sums, undefined};

const ROOT_3: f64 = 1.732_050_807_568_877_2;

/// The value where no Bessel function is used: near the origin, or so far from it that a double word cannot hold the
/// phase. Elsewhere it is `None`.
#[inline(always)]
pub fn elementary<T: Format>(family: Family, form: Form, z @ (x, y): Parts<T>) -> Option<Parts<T>> {
    if !(x.is_below(T::PRECISION) & y.is_below(T::PRECISION)) {
        // Ai tends to 0 within 60° of the positive real axis. Along the negative real axis, both Ai and Bi do.
        let vanishes = (family == Family::Ai) & (x * 1.7 > y);
        let fades = (form == Form::Plain) & (x == f64::NEG_INFINITY) & y.is_zero();
        let otherwise = select((x > 0.0) & y.is_zero(), parts(f64::INFINITY, 0.0), undefined());
        return Some(select(vanishes | fades, parts(0.0, 0.0), otherwise));
    }
    if norm_sqr(z) > 0.75 {
        return None;
    }
    // DLMF 9.4.
    let square = product(z, z);
    let cube = product(square, z);
    let (even, odd) = match form {
        Form::Derivative => {
            (product(square, AIRY_EVEN_SLOPE.at_complex(cube)), AIRY_ODD_SLOPE.at_complex(cube))
        }
        _ => (AIRY_EVEN.at_complex(cube), product(z, AIRY_ODD.at_complex(cube))),
    };
    let (sign, scale) = select(family == Family::Ai, parts(-1.0, 1.0), parts(1.0, ROOT_3));
    Some(mul_real(mul_real_add(odd, sign, even), scale))
}

/// The combination of Bessel functions at ζ, and the factor that turns it into the Airy function.
#[inline(always)]
pub fn mixture<T: Format>(
    family: Family,
    form: Form,
    z @ (x, y): Parts<T>,
) -> (Mixture<T>, Parts<T>) {
    let root = root(x.into(), (y * 0.5).into(), close_rsqrt);
    let (power, two_thirds) = (product_of_sums(sums(z), root), THIRD.double_word().scaled(2.0));
    let (re, im) = ((power.0 * two_thirds).normalized(), (power.1 * two_thirds).normalized());
    // Where arg ζ exceeds π/2, the functions at ζ come from those at −ζ (DLMF 10.34).
    let is_turned = (re.hi < 0.0) | (im.hi < 0.0);
    let (re, im) = select(is_turned, (-re, -im), (re, im));

    let (is_ai, is_derivative) = (family == Family::Ai, form == Form::Derivative);
    let (third, weight) = (INVERSE_ROOT_3.double_word(), Weight::new);
    let growing = match (is_ai, is_turned) {
        (true, false) => weight(Dw::zero(), 0, 0),
        (true, true) => weight(third, 0, -1),
        (false, false) => weight(third.scaled(2.0), 0, 0),
        (false, true) => weight(third, 0, select(is_derivative, 2, 0)),
    };
    let mixture = Mixture {
        order: select(is_derivative, two_thirds.hi, THIRD.word(0)),
        point: (re.hi, im.hi),
        rest: (re.lo, im.lo),
        growing,
        decaying: weight(select(is_ai, third, Fp::new(1.0).into()), select(is_turned, -2, 0), 0),
        scaling: (0, 0),
    };
    (mixture, select(is_derivative, select(is_ai, neg(z), z), rounded(root)))
}
