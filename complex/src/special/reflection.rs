//! How the gamma functions bring a point of the upper half plane to where their series hold.
//!
//! On the left they reflect it to 1 − z̄ (DLMF 5.5.3 and 5.5.4). Near the origin they then shift it to
//! the right (5.5.1 and 5.5.2).

use super::coefficients::PI;
use super::steps::{Sums, norm_sqr};
use crate::cores::exp::Reduced;
use crate::cores::sincos::Angle;
use crate::precise::{Dw, Format, Fp, Parts, Unbounded, select};
use crate::real::exact::round_ties_even;

/// Above this height, |sin πz| is exp(πy) / 2 in either precision.
const HIGH: f64 = 8.0;

#[derive(Clone, Copy)]
pub struct Point<T> {
    pub is_reflected: bool,
    /// The point after any reflection.
    pub x: Dw<T>,
    pub y: Fp<T>,
    /// Whether it is then still too near the origin.
    pub is_shifted: bool,
    /// The nearest pole.
    pub pole: Fp<T>,
    /// How far z is from that, times 2^`lift`, which keeps its square from underflowing.
    pub offset: Parts<T>,
    pub lift: i32,
}

impl<T: Format> Point<T> {
    /// The shift, and the modulus from which the series hold.
    pub const SHIFT: f64 = if T::PRECISION == 24 { 4.0 } else { 8.0 };

    /// For a finite z with y ≥ 0.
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

    /// The real part of where the series is taken.
    #[inline(always)]
    pub fn shifted(self) -> Dw<T> {
        (self.x + select(self.is_shifted, Fp::new(Self::SHIFT), Fp::new(0.0))).normalized()
    }

    /// The sine of π times the offset, less a factor exp([`growth`](Self::growth)), and the cosine.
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
