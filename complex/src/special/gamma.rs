//! Γ and its logarithm, by Stirling's series (DLMF 5.11.1) in double-word arithmetic.
//!
//! Γ(z) is exp(A) / R, or the conjugate of R / exp(A) where the reflection formula is used. A is the series. R is the
//! product of the factors from the recurrence that shifts z into the series' range, and from the reflection. Each
//! factor lies in the upper half plane, so the logarithm's branch follows from how often their running product leaves
//! it (Hare, J. Algorithms 25, 1997).

use super::coefficients::{LN_PI, PI, STIRLING, STIRLING_CONSTANT};
use super::reflection::Point;
use super::steps::{
    Scaled, Sums, mirrored, parts, product, product_of_sums, reciprocal, undefined, zero_if,
};
use super::{real, zeros};
use crate::arithmetic::direction::is_finite;
use crate::arithmetic::plain::{conj, mul_real};
use crate::cores::coefficients::LN_2;
use crate::cores::exp::{Reach, Reduced};
use crate::cores::range::common_exponent;
use crate::cores::series::Accuracy;
use crate::cores::sincos::Angle;
use crate::elementary::exp::exp;
use crate::elementary::ln::ln_as_sums;
use crate::precise::{Dw, Format, Fp, Parts, select};

/// Once a part reaches 2 to this power, Γ's phase needs the logarithm to full double-word accuracy.
const LONG_PHASE: i32 = 10;

#[inline(always)]
pub fn gamma<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    if !is_within_reach(z) {
        return far_gamma(z);
    }
    if y.is_zero() & (x == x.trunc()) & (x > 0.0) & (x <= real::gamma::last_exact::<T>()) {
        return (real::gamma::careful(x), y);
    }
    let point = Point::of((x, y.abs()));
    let w = (point.shifted().hi, point.y);
    let log = match w.0.is_below(LONG_PHASE) & w.1.is_below(LONG_PHASE) {
        true => ln_as_sums(w, Accuracy::ForPowers),
        false => (full_ln::<T, false>(w), full_ln::<T, true>(w)),
    };
    let ((re, im), ((r_re, r_im), _)) = (stirling(point, log), factors(point, T::PRECISION > 24));

    let growth = Reduced::of_sum(select(point.is_reflected, -re, re), Reach::Farthest);
    let (size, (sin, cos)) = (growth.exp(), Angle::of_any_sum(im).sin_cos());
    let power =
        Scaled { digits: (cos.times(size), sin.times(size)), exponent: growth.k + point.lift };

    let sign = select(
        (point.pole * 0.5).trunc().fma(-2.0, point.pole) == 0.0,
        Fp::new(1.0),
        Fp::new(-1.0),
    );
    let inverse = r_re.mul_add(r_re, r_im.square()).inverse();
    let inverse = (r_re.rounded_product(inverse), -r_im.rounded_product(inverse));
    let (re, im) =
        power.times(select(point.is_reflected, mul_real((r_re.hi, -r_im.hi), sign), inverse));
    // For large |y|, Γ is finite and nonzero only along a thin ridge. There a double-word cannot resolve its phase.
    let is_in_range = power.exponent.abs() < T::MAX_EXPONENT + 2 * T::PRECISION;
    let is_lost = is_in_range & !y.is_below(T::PRECISION - 3);
    select(point.is_pole() | is_lost, undefined(), mirrored((re, zero_if(y.is_zero(), im)), y))
}

#[inline(always)]
pub fn ln_gamma<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    if !is_within_reach(z) {
        return far_ln_gamma(z);
    }
    if let Some(value) = zeros::ln_gamma(z) {
        return value;
    }
    let point = Point::of((x, y.abs()));
    let (re, im) = stirling(point, ln_as_sums((point.shifted().hi, point.y), Accuracy::ForPowers));

    let ((r_re, r_im), turns) = factors(point, true);
    let high = (r_re.hi, r_im.hi + 0.0);
    let ((length, angle), rest) =
        (ln_as_sums(high, Accuracy::ForPowers), product((r_re.lo, r_im.lo), reciprocal(high)));
    let re = re - length + -rest.0;
    let re = select(point.is_reflected, -re, re) + LN_2.double_word() * Fp(T::of_i32(point.lift));
    let im = im - angle + -rest.1 + PI.double_word() * turns.fma(-2.0, point.pole);

    let value = (re.rounded(), zero_if(y.is_zero() & (x > 0.0), im.rounded()));
    select(point.is_pole(), undefined(), mirrored(value, y))
}

/// Whether z is small enough for the full series. Beyond this, ln Γ(z) is just z·(ln z − 1). This is false for a NaN.
#[inline(always)]
fn is_within_reach<T: Format>((x, y): Parts<T>) -> bool {
    x.is_below(T::PRECISION + 8) & y.is_below(T::PRECISION + 8)
}

/// The series A, given the logarithm of the shifted point's high words.
#[inline(always)]
fn stirling<T: Format>(point: Point<T>, (length, angle): Sums<T>) -> Sums<T> {
    let (Dw { hi: x, lo: x_rest }, y) = (point.shifted(), point.y);
    let inverse = reciprocal((x, y));
    let tail = product(inverse, STIRLING.at_complex(product(inverse, inverse)));
    // Correct for the low word to first order, by the derivative ln w − 1/2w.
    let tail = (
        x_rest.fma(inverse.0.fma(-0.5, length.hi), tail.0),
        x_rest.fma(inverse.1.fma(-0.5, angle.hi), tail.1),
    );

    // The leading term is (w − ½)·(ln w − 1).
    let (re, im) =
        product_of_sums((Dw::sum(x, Fp::new(-0.5)), y.into()), (length + Fp::new(-1.0), angle));
    let reflection = point.growth() - LN_PI.double_word();
    let re =
        re + STIRLING_CONSTANT.double_word() + select(point.is_reflected, reflection, Dw::zero());
    ((re + tail.0).normalized(), (im + tail.1).normalized())
}

/// R, and the number of whole turns to add to its principal angle. The factor that vanishes at the pole is scaled up by
/// 2^lift. `is_fine` selects double-word products. f32 has few factors, so it needs those only where ln R may cancel
/// against A.
#[inline(always)]
fn factors<T: Format>(point: Point<T>, is_fine: bool) -> (Sums<T>, Fp<T>) {
    let multiplied = |a: Sums<T>, b: Sums<T>| {
        let (re, im) = product((a.0.hi, a.1.hi), (b.0.hi, b.1.hi));
        select(is_fine, product_of_sums(a, b), (re.into(), im.into()))
    };
    let (mut total, mut turns) = ((Fp::new(1.0).into(), Dw::zero()), Fp::new(0.0));
    let mut times = |total: Sums<T>, factor: Sums<T>| {
        let next = multiplied(total, factor);
        turns = turns + select((next.1.hi < 0.0) & (total.1.hi >= 0.0), Fp::new(1.0), Fp::new(0.0));
        next
    };
    if point.is_shifted {
        // Pair the factors z + k from both ends. The product of each pair is that of the first pair plus a constant.
        let (x, y) = (point.x, point.y);
        let lifted = select(
            point.is_reflected,
            (x, y.into()),
            (point.offset.0.into(), point.offset.1.into()),
        );
        total = multiplied(lifted, ((x + Fp::new(Point::<T>::SHIFT - 1.0)).normalized(), y.into()));
        let fall = Fp::pow2(select(point.is_reflected, 0, -point.lift));
        let (re, im) = (total.0.scaled(fall), total.1.scaled(fall));
        let pair = |k: f64| (re + Fp::new(k * (Point::<T>::SHIFT - 1.0 - k)), im);
        total = times(total, pair(1.0));
        if T::PRECISION > 24 {
            total = times(total, pair(2.0));
            total = times(total, pair(3.0));
        }
    }
    if point.is_reflected {
        let (re, im) = conj(reciprocal(point.sin_cos().0));
        total = times(total, (re.into(), im.into()));
    }
    (total, turns)
}

#[cold]
#[inline(never)]
fn full_ln<T: Format, const ANGLE: bool>(w: Parts<T>) -> Dw<T> {
    let (length, angle) = ln_as_sums(w, Accuracy::Full);
    select(ANGLE, angle, length)
}

/// z·(ln z − 1).
#[cold]
#[inline(never)]
fn far_ln_gamma<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    if !is_finite(z) | (x < 0.0) & (y == 0.0) {
        return select((x == f64::INFINITY) & (y == 0.0), z, undefined());
    }
    let ((length, angle), e) = (ln_as_sums(z, Accuracy::ForRounding), common_exponent(z));
    let (x, y) = mul_real(z, Fp::pow2(-e));
    let (re, im) = product_of_sums((x.into(), y.into()), (length + Fp::new(-1.0), angle));
    (re.hi.times_pow2(e), im.hi.times_pow2(e).copysign(select(im.hi == 0.0, y, im.hi)))
}

#[cold]
#[inline(never)]
fn far_gamma<T: Format>((x, y): Parts<T>) -> Parts<T> {
    let (re, im) = far_ln_gamma((x, y.abs()));
    // The phase is meaningless at this size anyway, so one that overflowed is replaced by a finite one.
    let value = exp((re, select(im.is_infinite(), Fp::new(1.0), im)));
    // On the ridge, the error of Re ln Γ is too large to tell even whether Γ underflows or overflows.
    let is_lost = re.is_nan() | re.is_finite() & (re.abs() < y.abs() * Fp::pow2(2 - T::PRECISION));
    select(is_lost, undefined(), mirrored(select(value.0 == 0.0, parts(0.0, 0.0), value), y))
}
