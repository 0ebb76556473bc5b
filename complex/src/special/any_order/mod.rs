//! Bessel functions of any real order, and the spherical Bessel and Airy functions that are made from them.
//!
//! Each is written as a·I + b·K/π, with an order ν ≥ 0 and a point in the right half plane ([`mixture`]). There I is
//! the solution that grows with z, and K the one that decays, so their sum cancels only near its own zeros. [`methods`]
//! chooses how to compute I and K.

mod airy;
#[rustfmt::skip]
mod coefficients;
mod debye;
mod methods;
mod miller;
mod mixture;
mod recurrence;
mod series;
mod term;

use super::steps::{mirrored, parts, undefined, zero_if};
use crate::arithmetic::direction::{is_finite, is_zero};
use crate::arithmetic::plain::{conj, mul_real, neg};
use crate::cores::sincos::Angle;
use crate::elementary::sqrt::rsqrt;
use crate::precise::{Format, Fp, Parts, select};
use core::f64::consts::{FRAC_2_SQRT_PI, SQRT_2};
use mixture::Mixture;

/// The largest magnitude of an order. Beyond it, the functions of any order give NaN.
///
/// It leaves room for derivatives at an order of 10,000, which are computed from the neighbouring orders.
pub const MAX_ORDER: u32 = 10_016;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Family {
    J,
    Y,
    I,
    K,
    Hankel1,
    Hankel2,
    Ai,
    Bi,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Form {
    Plain,
    /// With the exponential factor in z removed.
    Scaled,
    /// √(π/2z) times the function of an order that is larger by ½.
    Spherical,
    /// The derivative. Only the Airy functions have this form.
    Derivative,
}

/// The code is long, so all the functions share this one copy. It is not inlined, and so must enable the CPU's FMA
/// itself.
#[inline(never)]
pub fn bessel<T: Format>(family: Family, form: Form, order: Fp<T>, z: Parts<T>) -> Parts<T> {
    crate::arch::with_fma(
        #[inline(always)]
        || anywhere(family, form, order, z),
    )
}

#[inline(always)]
pub fn hankel1<T: Format>(form: Form, order: Fp<T>, z @ (x, y): Parts<T>) -> Parts<T> {
    // On the real axis before the turning point, J is so much smaller than Y that it must be computed separately.
    if (form != Form::Scaled) & y.is_zero() & (x >= 0.0) & (x <= order.abs()) {
        let z = (x.abs(), y);
        return (bessel(Family::J, form, order, z).0, bessel(Family::Y, form, order, z).0);
    }
    bessel(Family::Hankel1, form, order, z)
}

#[inline(always)]
pub fn hankel2<T: Format>(form: Form, order: Fp<T>, z: Parts<T>) -> Parts<T> {
    conj(hankel1(form, order, conj(z)))
}

#[inline(always)]
pub fn airy<T: Format>(family: Family, form: Form, z: Parts<T>) -> Parts<T> {
    bessel(family, form, Fp::new(0.0), z)
}

#[inline(always)]
fn anywhere<T: Format>(family: Family, form: Form, order: Fp<T>, z @ (x, y): Parts<T>) -> Parts<T> {
    let (is_airy, is_spherical) =
        (matches!(family, Family::Ai | Family::Bi), form == Form::Spherical);
    let is_known =
        (order.abs() <= f64::from(MAX_ORDER)) & (!is_spherical | (order == order.trunc()));
    if !is_known | x.is_nan() | y.is_nan() {
        return undefined();
    }
    // The spherical y is computed from j (DLMF 10.47.4), so that it has exact parity, and is real on the whole real
    // axis.
    let is_of_j = is_spherical & (family == Family::Y);
    let (family, order) = select(is_of_j, (Family::J, -1.0 - order), (family, order));
    let finished = |value: Parts<T>, side: Fp<T>| {
        mirrored(select(is_of_j & is_odd(order), neg(value), value), side)
    };
    let cylinder_order = select(is_spherical, order + 0.5, order);
    // Below the real axis f(z) = conj(f(conj z)), except that H⁽¹⁾ reflects to H⁽²⁾. On the positive real axis, the
    // sign of a zero must not cause that switch.
    let side = select((family == Family::Hankel1) & y.is_zero() & (x >= 0.0), Fp::new(1.0), y);
    let family =
        select((family == Family::Hankel1) & side.is_sign_negative(), Family::Hankel2, family);
    // An infinite part is replaced by a huge one, which shows whether the function tends to 0 there.
    let huge = Fp::pow2(T::MAX_EXPONENT);
    let finite = |part: Fp<T>| select(part.is_finite(), part, huge.copysign(part));
    let upper = (finite(x), finite(y).abs());

    let (mixture, factor) = if is_airy {
        match airy::elementary(family, form, (x, y.abs())) {
            Some(value) => return mirrored(value, y),
            None => airy::mixture(family, form, upper),
        }
    } else if is_zero(z) {
        return finished(at_the_origin(family, order, cylinder_order), side);
    } else {
        let mut factor = parts(1.0, 0.0);
        if is_spherical {
            factor = mul_real(rsqrt(upper), Fp::new(SQRT_2 / FRAC_2_SQRT_PI));
        }
        (Mixture::of(family, form == Form::Scaled, cylinder_order, upper), factor)
    };
    let mut value = mixture.value().times(factor);

    if !is_finite(z) {
        let keeps_turning = mixture.point.1.abs() == huge;
        let grows = (mixture.point.0 == huge) & !is_finite(value);
        value = select(grows, select(keeps_turning, undefined(), value), parts(0.0, 0.0));
    }
    finished(with_exact_zeros(family, order, upper, value), side)
}

/// On the real or the imaginary axis, a function may be purely real or imaginary. This makes its other part exactly 0.
#[inline(always)]
fn with_exact_zeros<T: Format>(
    family: Family,
    order: Fp<T>,
    (x, y): Parts<T>,
    (re, im): Parts<T>,
) -> Parts<T> {
    // J and I are z^order times an even function that is real on both axes.
    let quadrants = order * select(x < 0.0, Fp::new(2.0), Fp::new(1.0));
    let has_direction = matches!(family, Family::J | Family::I)
        & (x.is_zero() | y.is_zero() & (x < 0.0))
        & (quadrants == quadrants.trunc());
    let is_real = match family {
        Family::Hankel1 | Family::Hankel2 => false,
        Family::Ai | Family::Bi => y.is_zero(),
        _ => y.is_zero() & (x > 0.0) | has_direction & !is_odd(quadrants),
    };
    (zero_if(has_direction & is_odd(quadrants), re), zero_if(is_real, im))
}

/// The limit at z = 0 along the positive real axis (DLMF 10.7.3 to 10.7.6).
#[inline(always)]
fn at_the_origin<T: Format>(family: Family, order: Fp<T>, cylinder_order: Fp<T>) -> Parts<T> {
    let (sin, cos) = Angle::of_quadrants(-2.0 * cylinder_order).sin_cos();
    let pole = |weight: Fp<T>| zero_if(weight == 0.0, Fp::new(f64::INFINITY).copysign(weight));
    let regular = select(order < 0.0, pole(sin.rounded()), zero_if(order != 0.0, Fp::new(1.0)));
    let singular = pole(select(order < 0.0, -cos.rounded(), Fp::new(-1.0)));
    match family {
        Family::K => parts(f64::INFINITY, 0.0),
        Family::Y => (singular, Fp::new(0.0)),
        Family::Hankel1 => (regular, singular),
        _ => (regular, Fp::new(0.0)),
    }
}

/// `n` must be an integer.
#[inline(always)]
fn is_odd<T: Format>(n: Fp<T>) -> bool {
    n.nearest_whole(Fp::new(1.0)).1 & 1 == 1
}
