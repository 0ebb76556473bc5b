//! The angle of a point in the upper half plane: a multiple of π/4, and one short series.

use super::coefficients::QUARTER_PI;
use super::series::{Accuracy, atan};
use crate::precise::{Dw, Format, Fp, Parts, select};

/// The angle of (x, |y|), which must be moderate and not zero.
#[inline(always)]
pub fn angle<T: Format>((x, y): Parts<T>, accuracy: Accuracy) -> Dw<T> {
    Octant::of(x.abs(), y.abs(), x.is_sign_negative()).angle(accuracy)
}

/// The angle of (x, y), or of (−x, y) if `is_left`. Neither may be negative.
#[inline(always)]
pub fn angle_of_sums<T: Format>(x: Dw<T>, y: Dw<T>, is_left: bool) -> Fp<T> {
    let mut octant = Octant::of(x.hi, y.hi, is_left);
    let (large, small) = select(x.hi < y.hi, (y.lo, x.lo), (x.lo, y.lo));
    octant.rise.lo = (-octant.turned).fma(large, small) * octant.direction;
    octant.run.lo = octant.run.lo + octant.turned.fma(small, large);
    octant.angle(Accuracy::ForRounding).rounded()
}

/// The angle is eighths·π/4 + atan(rise / run).
struct Octant<T> {
    eighths: Fp<T>,
    rise: Dw<T>,
    run: Dw<T>,
    /// 1 if the point was turned by π/4, otherwise 0.
    turned: Fp<T>,
    /// −1 if it was mirrored an odd number of times, otherwise 1.
    direction: Fp<T>,
}

impl<T: Format> Octant<T> {
    #[inline(always)]
    fn of(x: Fp<T>, y: Fp<T>, is_left: bool) -> Self {
        let (is_steep, (large, small)) = (x < y, x.sorted(y));
        // From a slope of ½ on, the difference of the two is exact.
        let turned = select(small + small > large, Fp::new(1.0), Fp::new(0.0));
        let direction = select(is_steep == is_left, Fp::new(1.0), Fp::new(-1.0));
        let axis = select(is_steep, Fp::new(2.0), select(is_left, Fp::new(4.0), Fp::new(0.0)));
        let run = turned.fma(small, large);
        Self {
            eighths: turned.fma(direction, axis),
            rise: ((-turned).fma(large, small) * direction).into(),
            run: Dw { hi: run, lo: turned.fma(small, large - run) },
            turned,
            direction,
        }
    }

    #[inline(always)]
    fn angle(self, accuracy: Accuracy) -> Dw<T> {
        QUARTER_PI.times_plus(self.eighths, atan(self.rise / self.run, accuracy))
    }
}
