//! Argument reduction for the gamma functions: moves a point of the upper half plane to where their series hold.
//!
//! A point with x < −½ is reflected to 1 − z̄ (DLMF 5.5.3 and 5.5.4). A point near the origin is then shifted to the
//! right by the recurrence (5.5.1 and 5.5.2).

use super::coefficients::PI;
use super::steps::{Sums, norm_sqr};
use crate::cores::exp::Reduced;
use crate::cores::sincos::Angle;
use crate::precise::{Dw, Format, Fp, Parts, Unbounded, select};
use crate::real::exact::round_ties_even;

/// For y above this, |sin πz| rounds to exp(πy) / 2 in either precision.
const HIGH: f64 = 8.0;

#[derive(Clone, Copy)]
pub struct Point<T> {
    pub is_reflected: bool,
    /// The point after any reflection.
    pub x: Dw<T>,
    pub y: Fp<T>,
    /// Whether that point is too near the origin, so that it needs the shift.
    pub is_shifted: bool,
    /// The nearest pole.
    pub pole: Fp<T>,
    /// z minus that pole, times 2^`lift`. The scaling keeps the square of a tiny offset from underflowing.
    pub offset: Parts<T>,
    pub lift: i32,
}

impl<T: Format> Point<T> {
    /// The size of the shift, which is also the smallest modulus for which the series are accurate.
    pub const SHIFT: f64 = if T::PRECISION == 24 { 4.0 } else { 8.0 };

    /// Reduces a finite z with y ≥ 0.
    #[inline(always)]
    pub fn of((x, y): Parts<T>) -> Self {
        let is_reflected = x < -0.5;
        let pole = select(is_reflected, round_ties_even(x), Fp::new(0.0));
        let (mut offset, mut lift, least) = ((x - pole, y), 0, -T::PRECISION - 8);
        if offset.0.is_below(least) & y.is_below(least) {
            lift = least
                - Unbounded::from(offset.0.sorted_sizes(y).0).exponent.max(-2 * T::MAX_EXPONENT);
            offset = (offset.0.times_pow2(lift), y.times_pow2(lift));
        }
        let x = select(is_reflected, Dw::sum(Fp::new(1.0), -x), x.into());
        let is_shifted = norm_sqr((x.hi, y)) < const { Self::SHIFT * Self::SHIFT };
        Self { is_reflected, x, y, is_shifted, pole, offset, lift }
    }

    #[inline(always)]
    pub fn is_pole(self) -> bool {
        self.offset.0.is_zero() & self.y.is_zero()
    }

    /// The real part of the point at which the series is evaluated.
    #[inline(always)]
    pub fn shifted(self) -> Dw<T> {
        (self.x + select(self.is_shifted, Fp::new(Self::SHIFT), Fp::new(0.0))).normalized()
    }

    /// The sine and the cosine of π times the offset, each divided by exp([`growth`](Self::growth)) to avoid overflow.
    #[inline(always)]
    pub fn sin_cos(self) -> (Parts<T>, Parts<T>) {
        let (x, y) = (self.offset.0, select(self.y < HIGH, self.offset.1, Fp::new(HIGH)));
        let (sin, cos) = Angle::of_any_sum(PI.double_word() * x).sin_cos();
        let height = Reduced::of_sum_within_limit(PI.double_word() * y);
        let ((sinh, cosh), scale): (Sums<T>, _) = (height.sinh_cosh(), Fp::pow2(height.k - 1));
        let sine = (sin.times(cosh) * scale, cos.times(sinh).abs() * scale);
        (sine, (cos.times(cosh) * scale, -sin.times(sinh) * scale))
    }

    #[inline(always)]
    pub fn growth(self) -> Dw<T> {
        PI.double_word() * select(self.y < HIGH, Fp::new(0.0), self.y - HIGH)
    }
}
