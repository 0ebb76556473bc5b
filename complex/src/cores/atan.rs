//! The angle of a point in the upper half plane: a multiple of π/4, and one short series.

use super::coefficients::QUARTER_PI;
use super::series::{Accuracy, atan};
use crate::precise::{Dw, Format, Fp, Parts, select};

/// The angle of (x, |y|), whose size must be moderate. Unless it is regular, a tiny angle may underflow.
#[inline(always)]
pub fn angle<T: Format>(z: Parts<T>, accuracy: Accuracy) -> Dw<T> {
    let (eighths, rest) = eighths_and_rest(z, accuracy);
    QUARTER_PI.double_word().times_plus(eighths, rest)
}

/// The same angle, as 0 to 4 eighths of a turn and what is left.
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

/// The angle of (x, y), for y ≥ 0.
#[inline(always)]
pub fn angle_of_sums<T: Format>(x: Dw<T>, y: Dw<T>) -> Fp<T> {
    let turn = Turn::towards((x.hi, y.hi));
    let (high, low) = (turn.undo((x.hi, y.hi)), turn.undo((x.lo, y.lo)));
    turn.plus_angle_of(Dw { hi: high.1, lo: low.1 } / Dw { hi: high.0, lo: low.0 })
}

/// A turn by a multiple of π/4, scaled so that its cosine and sine are 0 or ±1.
#[derive(Clone, Copy)]
pub struct Turn<T> {
    cos: Fp<T>,
    sin: Fp<T>,
}

impl<T: Format> Turn<T> {
    /// The turn that leaves a slope of at most ½.
    #[inline(always)]
    pub fn towards((x, y): Parts<T>) -> Self {
        let counts =
            |part: Fp<T>, other: Fp<T>| select(part + part > other, Fp::new(1.0), Fp::new(0.0));
        Self { cos: counts(x.abs(), y).copysign(x), sin: counts(y, x.abs()) }
    }

    /// The point, turned back. Its rise is exact, since a diagonal turn subtracts numbers within a
    /// factor of 2. Its run is then rounded, which costs the angle up to 0.65u.
    #[inline(always)]
    pub fn undo(self, (x, y): Parts<T>) -> Parts<T> {
        (self.sin.fma(y, self.cos * x), self.cos.fma(y, -(self.sin * x)))
    }

    /// That run, before it is rounded: the longer side, and on a diagonal the shorter too.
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
