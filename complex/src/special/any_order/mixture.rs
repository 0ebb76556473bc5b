//! Each function as a·I + b·K/π in the right half plane.

use super::term::{Solution, Total};
use super::{Family, debye, methods};
use crate::arithmetic::plain::{mul_neg_i, neg};
use crate::cores::coefficients::HALF_PI;
use crate::cores::sincos::Angle;
use crate::precise::{Dw, Format, Fp, Parts, select};
use crate::special::coefficients::PI;
use crate::special::steps::{Scaled, parts};

/// `size`·i^(`per_order`·ν + `quadrants`). Whole quadrants are kept apart, so that symmetries are exact.
#[derive(Clone, Copy)]
pub struct Weight<T> {
    pub size: Dw<T>,
    pub per_order: i32,
    pub quadrants: i32,
}

impl<T: Format> Weight<T> {
    #[inline(always)]
    pub fn new(size: Dw<T>, per_order: i32, quadrants: i32) -> Self {
        Self { size, per_order, quadrants }
    }

    #[inline(always)]
    fn conjugated_if(self, is_wanted: bool) -> Self {
        select(is_wanted, Self::new(self.size, -self.per_order, -self.quadrants), self)
    }
}

/// (`growing`·I + `decaying`·K/π) at x + iy, times exp(m·x + i·n·y), where `scaling` is (m, n).
pub struct Mixture<T> {
    pub order: Fp<T>,
    pub point: Parts<T>,
    /// The low words of `point`. They are nonzero only for the Airy functions, whose point ζ is computed.
    pub rest: Parts<T>,
    pub growing: Weight<T>,
    pub decaying: Weight<T>,
    pub scaling: (i32, i32),
}

impl<T: Format> Mixture<T> {
    /// For a z in the upper half plane (DLMF 10.4, 10.27 and 10.34).
    #[inline(always)]
    pub fn of(family: Family, is_scaled: bool, order: Fp<T>, z: Parts<T>) -> Self {
        let [zero, one, two] = [Dw::zero(), Fp::new(1.0).into(), Fp::new(2.0).into()];
        let (mut sign, mut sin, mut cos) = (1, zero, one);
        if order < 0.0 {
            let waves = Angle::of_quadrants(-2.0 * order).sin_cos();
            (sign, sin, cos) = (-1, waves.0.signed(), waves.1.signed());
        }
        let (weight, pi, is_left) = (Weight::new, PI.double_word(), z.0 < 0.0);
        let (none, twice_sin) = (weight(zero, 0, 0), sin.scaled(2.0));
        let (growing, decaying, scaling) = match family {
            Family::I => {
                let turn = select(is_left, 2 * sign, 0);
                (weight(one, turn, 0), weight(twice_sin, turn, 0), (-1, 0))
            }
            Family::K if is_left => (weight(pi, 0, -1), weight(pi, -2, 0), (-1, -1)),
            Family::K => (none, weight(pi, 0, 0), (1, 1)),
            Family::J => (weight(one, sign, 0), weight(twice_sin, sign, 0), (-1, 0)),
            Family::Y => (weight(one, sign, 1), weight(cos.scaled(2.0), -1, 2), (-1, 0)),
            Family::Hankel1 => (none, weight(two, -sign, -1), (1, 1)),
            _ => (weight(two, sign, 0), weight(two, sign - 2, 1), (-1, -1)),
        };
        let is_modified = matches!(family, Family::I | Family::K);
        Self {
            order: order.abs(),
            point: select(is_modified, select(is_left, neg(z), z), mul_neg_i(z)),
            rest: parts(0.0, 0.0),
            growing,
            decaying,
            scaling: select(is_scaled, scaling, (0, 0)),
        }
    }

    #[inline(always)]
    pub fn value(&self) -> Scaled<T> {
        // The fourth quadrant mirrors the first.
        let (order, side) = (self.order, self.point.1);
        let z @ (x, y) = (self.point.0.abs(), side.abs());
        let rest = (self.rest.0, self.rest.1.times_sign_of(side));
        let growing = self.growing.conjugated_if(side.is_sign_negative());
        let decaying = self.decaying.conjugated_if(side.is_sign_negative());

        let is_far = debye::holds(order, z);
        let wanted = (growing.size.hi != 0.0, decaying.size.hi != 0.0);
        let terms = methods::terms(order, z, rest, is_far, wanted);
        // Past the Stokes line, Debye's expansion of I lacks the term i^(2ν + 1)·K/π (DLMF 10.40.5).
        let lacks = is_far & debye::is_past_stokes_line(order, z);
        let lacking = Weight::new(
            select(lacks, growing.size, Dw::zero()),
            growing.per_order + 2,
            growing.quadrants + 1,
        );

        let (whole, count) = order.nearest_whole(Fp::new(1.0));
        let (fraction, turn) = (HALF_PI.double_word() * (order - whole), Angle::of_any(y));
        // A larger x gives the same 0 or infinity, and might overflow when it is doubled below.
        let x = x.size_up_to(const { (1_u64 << 62) as f64 });

        let mut total = Total::zero();
        for part in 0..crate::arch::opaque(3) {
            let weight = select(part == 0, growing, select(part == 1, lacking, decaying));
            if weight.size.hi == 0.0 {
                continue;
            }
            let (solution, term) =
                select(part == 0, (Solution::Growing, terms.0), (Solution::Decaying, terms.1));
            let multiples = (solution as i32 + self.scaling.0, solution as i32 + self.scaling.1);
            let times = |n: i32| Fp(T::of_i32(n));
            let growth = term.exponent.0 + Dw { hi: x, lo: rest.0 }.scaled(times(multiples.0));
            let angle =
                term.exponent.1 + fraction * times(weight.per_order) + rest.1 * times(multiples.1);
            let angle = turn
                .times_plus(multiples.1, angle)
                .plus_quadrants(weight.per_order * count + weight.quadrants);
            total = total.plus(weight.size, term.digits, growth.normalized(), angle);
        }
        let Scaled { digits: (re, im), exponent } = total.rounded();
        Scaled { digits: (re, im.times_sign_of(side)), exponent }
    }
}
