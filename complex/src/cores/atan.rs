//! The angle of a point in the upper half plane. Argument reduction rotates the point back by a multiple of π/4, and a
//! short series for atan gives the angle that remains.

use super::coefficients::QUARTER_PI;
use super::series::{Accuracy, atan};
use crate::precise::{Dw, Format, Fp, Parts, select};

/// The angle of (x, |y|). The point must have a moderate size. A tiny angle may underflow, unless the point also passes
/// `is_regular`.
#[inline(always)]
pub fn angle<T: Format>(z: Parts<T>, accuracy: Accuracy) -> Dw<T> {
    let (eighths, rest) = eighths_and_rest(z, accuracy);
    QUARTER_PI.double_word().times_plus(eighths, rest)
}

/// The angle of (x, |y|), as a multiple of π/4 (from 0 to 4) and a remainder.
#[inline(always)]
pub fn eighths_and_rest<T: Format>((x, y): Parts<T>, accuracy: Accuracy) -> (Fp<T>, Dw<T>) {
    let point = (x, y.abs());
    let turn = Turn::towards(point);
    let (run, rise) = turn.undo(point);
    let slope = match accuracy {
        Accuracy::ForRounding => Dw::quotient(rise, run),
        _ => rise / turn.exact_run(point),
    };
    (turn.eighths(), atan(slope, accuracy))
}

/// The angle of a point whose coordinates are double-words, for y ≥ 0.
#[inline(always)]
pub fn angle_of_sums<T: Format>(x: Dw<T>, y: Dw<T>) -> Fp<T> {
    let turn = Turn::towards((x.hi, y.hi));
    let (high, low) = (turn.undo((x.hi, y.hi)), turn.undo((x.lo, y.lo)));
    turn.plus_angle_of(Dw { hi: high.1, lo: low.1 } / Dw { hi: high.0, lo: low.0 })
}

/// A rotation by a multiple of π/4, scaled so that its cosine and sine are 0 or ±1.
#[derive(Clone, Copy)]
pub struct Turn<T> {
    cos: Fp<T>,
    sin: Fp<T>,
}

impl<T: Format> Turn<T> {
    /// The rotation which, when undone, leaves the point with a slope of at most ½.
    #[inline(always)]
    pub fn towards((x, y): Parts<T>) -> Self {
        let counts =
            |part: Fp<T>, other: Fp<T>| select(part + part > other, Fp::new(1.0), Fp::new(0.0));
        Self { cos: counts(x.abs(), y).copysign(x), sin: counts(y, x.abs()) }
    }

    /// Rotates the point back, and returns its new coordinates (run, rise). The rise is exact, since a diagonal
    /// rotation subtracts numbers within a factor of 2 of each other. The run is rounded, which adds up to 0.65u to the
    /// angle's error.
    #[inline(always)]
    pub fn undo(self, (x, y): Parts<T>) -> Parts<T> {
        (self.sin.fma(y, self.cos * x), self.cos.fma(y, -(self.sin * x)))
    }

    /// The run of [`undo`](Self::undo) with no rounding. It is the larger of |x| and |y|, or their sum for a diagonal
    /// rotation.
    #[inline(always)]
    pub fn exact_run(self, (x, y): Parts<T>) -> Dw<T> {
        let ((longer, shorter), diagonal) = (x.sorted_sizes(y), self.cos.abs() * self.sin);
        let hi = diagonal.fma(shorter, longer);
        Dw { hi, lo: diagonal.fma(shorter, longer - hi) }
    }

    #[inline(always)]
    pub fn plus_angle_of(self, slope: Dw<T>) -> Fp<T> {
        let rest = atan(slope, Accuracy::ForRounding);
        QUARTER_PI.double_word().times_plus(self.eighths(), rest).rounded()
    }

    #[inline(always)]
    fn eighths(self) -> Fp<T> {
        self.cos.fma(self.sin - 2.0, 2.0)
    }
}
