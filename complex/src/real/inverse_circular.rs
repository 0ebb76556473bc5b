//! The inverse trigonometric functions. Each is the angle of a point, which is first rotated towards the real axis.
//! Unlike `arg`, they keep the rotated point's x exact, which removes 0.65u of error.

use crate::arithmetic::direction::{is_finite, is_regular, is_zero, of_infinity};
use crate::arithmetic::plain;
use crate::cores::atan::Turn;
use crate::cores::range::{common_exponent, linear_near_zero};
use crate::cores::root::real_root;
use crate::precise::{Dw, Format, Fp, Parts, select, usually};

#[inline(always)]
pub fn atan2<T: Format>(y: Fp<T>, x: Fp<T>) -> Fp<T> {
    let point = (x, y.abs());
    usually!(is_regular(point), angle(point), careful(point)).copysign(y)
}

#[inline(always)]
pub fn atan<T: Format>(x: Fp<T>) -> Fp<T> {
    let rise = x.size_up_to(const { (1_u64 << (T::PRECISION + 8)) as f64 });
    linear_near_zero(x, angle((Fp::new(1.0), rise)).copysign(x))
}

#[inline(always)]
pub fn asin<T: Format>(x: Fp<T>) -> Fp<T> {
    linear_near_zero(x, within_one(x, angle_of_sums(other_side(x), x.abs().into()).copysign(x)))
}

#[inline(always)]
pub fn acos<T: Format>(x: Fp<T>) -> Fp<T> {
    within_one(x, angle_of_sums(x.into(), other_side(x)))
}

#[inline(always)]
fn within_one<T: Format>(x: Fp<T>, value: Fp<T>) -> Fp<T> {
    select(x.abs() <= 1.0, value, Fp::new(f64::NAN))
}

/// √(1 − x²).
#[inline(always)]
fn other_side<T: Format>(x: Fp<T>) -> Dw<T> {
    let square = Dw::product(x, x);
    let Dw { hi, lo } = Dw::ordered_sum(Fp::new(1.0), -square.hi);
    real_root(Dw::ordered_sum(hi, lo - square.lo))
}

/// The angle of a point (x, y) with y ≥ 0.
#[inline(always)]
fn angle<T: Format>(point: Parts<T>) -> Fp<T> {
    let turn = Turn::towards(point);
    turn.plus_angle_of(turn.undo(point).1 / turn.exact_run(point))
}

#[inline(always)]
fn angle_of_sums<T: Format>(x: Dw<T>, y: Dw<T>) -> Fp<T> {
    let high = (x.hi, y.hi);
    let turn = Turn::towards(high);
    let (run, (run_lo, rise_lo)) = (turn.exact_run(high), turn.undo((x.lo, y.lo)));
    turn.plus_angle_of(
        Dw { hi: turn.undo(high).1, lo: rise_lo } / Dw { lo: run.lo + run_lo, ..run },
    )
}

#[cold]
#[inline(never)]
fn careful<T: Format>(z @ (x, y): Parts<T>) -> Fp<T> {
    if x.is_nan() | y.is_nan() {
        return Fp::new(f64::NAN);
    }
    // A zero or infinite point is replaced by a finite point in the same direction.
    let point @ (x, y) =
        select(is_finite(z), select(is_zero(z), (Fp::new(1.0).copysign(x), y), z), of_infinity(z));
    let slope = y / x;
    if (x > 0.0) & slope.is_below(-T::PRECISION) {
        return slope;
    }
    angle(plain::mul_real(point, Fp::pow2(-common_exponent(point))))
}
