//! The sine and cosine of any angle, each to a small *relative* error.

use super::coefficients::{COS, HALF_PI, QUADRANT, SIN};
use super::huge_angle;
use super::range::{is_tiny, lifted, padding, tiny_exponent};
use crate::precise::{Dw, Format, Fp, select};
use core::f64::consts::FRAC_2_PI;

/// An angle after argument reduction: quadrant·π/2 + r, with |r| ≤ 0.83. A zero keeps its sign in `r.hi`.
#[derive(Clone, Copy)]
pub struct Angle<T> {
    r: Dw<T>,
    quadrant: u32,
    /// A tiny angle is stored multiplied by 2^lift, to avoid underflow. Its sine comes out scaled by the same factor.
    pub lift: i32,
}

/// A sine or cosine: `value`, negated if `sign` is negative. The sign is applied after rounding, because one word is
/// cheaper to negate than two.
#[derive(Clone, Copy)]
pub struct Wave<T> {
    pub value: Dw<T>,
    pub sign: Fp<T>,
}

impl<T: Format> Wave<T> {
    #[inline(always)]
    pub fn rounded(self) -> Fp<T> {
        self.value.rounded().times_sign_of(self.sign)
    }

    #[inline(always)]
    pub fn signed(self) -> Dw<T> {
        self.value.times_sign_of(self.sign)
    }

    #[inline(always)]
    pub fn times(self, factor: Dw<T>) -> Fp<T> {
        self.value.rounded_product(factor).times_sign_of(self.sign)
    }
}

impl<T: Format> Angle<T> {
    /// For angles below 2 to this power, one multiplication by 2/π finds a quadrant that leaves |r| ≤ 0.83.
    const REACH: i32 = if T::PRECISION == 24 { 20 } else { 40 };

    /// The corresponding limit for a double-word angle.
    const SUM_REACH: i32 = Self::REACH - 2;

    /// Cody and Waite's argument reduction, with π/2 in three words. The flag says whether the result is accurate. It
    /// is false for a huge, tiny or non-finite angle, and for the rare angle that is too close to a multiple of π/2.
    #[inline(always)]
    pub fn quickly(angle: Fp<T>) -> (Self, bool) {
        let (multiple, quadrant) = angle.nearest_whole(Fp::new(FRAC_2_PI));
        let first = multiple.fma(-QUADRANT.word(0), angle);
        let hi = first - multiple * QUADRANT.word(1);
        let lo = multiple.fma(-QUADRANT.word(2), multiple.fma(-QUADRANT.word(1), first - hi));

        let size = angle.abs();
        let least = size.fma(Fp::pow2(-T::PRECISION - 10), Fp::pow2(tiny_exponent::<T>()));
        let is_good = angle.is_below(Self::REACH) & ((hi.abs() >= least) | angle.is_zero());
        (Self { r: Dw { hi, lo }, quadrant: quadrant as u32, lift: 0 }, is_good)
    }

    /// Reduces with π/2 in one word, for `fast`. The absolute error is about |angle|·u.
    #[inline(always)]
    pub fn roughly(angle: Fp<T>) -> Self {
        let (multiple, quadrant) = angle.nearest_whole(Fp::new(FRAC_2_PI));
        Self { r: multiple.fma(-HALF_PI.word(0), angle).into(), quadrant: quadrant as u32, lift: 0 }
    }

    /// Reduces any finite angle to a small relative error. This is the slow path.
    #[inline(always)]
    pub fn carefully(angle: Fp<T>) -> Self {
        let (size, lift) = select(is_tiny(angle), lifted(angle.abs(), 0), (angle.abs(), 0));
        let (r, quadrant) = if size < 0.75 { (size.into(), 0) } else { huge_angle::reduce(size) };
        let quadrant = select(angle < 0.0, quadrant.wrapping_neg(), quadrant);
        Self { r: r.times_sign_of(angle), quadrant, lift }
    }

    /// The smallest reduced angle that [`of_sum`](Self::of_sum) should accept. A tiny or zero angle may have
    /// underflowed, so it is rejected unless the caller knows that it is exact.
    #[inline(always)]
    pub fn floor(is_exact: bool) -> Fp<T> {
        select(is_exact, Fp::new(0.0), Fp::pow2(tiny_exponent::<T>()))
    }

    /// Reduces a double-word angle that was computed with an absolute error of about |angle|·u². The flag says whether
    /// both its sine and its cosine are still accurate, and the reduced angle is at least `floor`.
    #[inline(always)]
    pub fn of_sum(angle: Dw<T>, floor: Fp<T>) -> (Self, bool) {
        // The loop in `of_any_sum` changes no angle that is accepted here. But without a loop, `ptxas` for sm_120
        // hoists an f64 power's constants out of the kernel's loop, and needs too many registers for a block of 1024.
        let has_loop = const { T::PRECISION > 24 && !T::IS_HURRIED };
        let reduced = if has_loop { Self::of_any_sum(angle) } else { Self::of_near_sum(angle) };
        let least = angle.hi.abs().fma(Fp::pow2(6 - T::PRECISION), floor);
        (reduced, angle.hi.is_below(Self::SUM_REACH) & (reduced.r.hi.abs() >= least))
    }

    /// Reduces a double-word angle of any size, to an absolute error of about |angle|·u². At the format `Hurried`,
    /// which must not loop, a large angle becomes a NaN.
    #[inline(always)]
    pub fn of_any_sum(mut angle: Dw<T>) -> Self {
        if const { T::IS_HURRIED } {
            let lo = select(angle.hi.is_below(Self::SUM_REACH), angle.lo, Fp::new(f64::NAN));
            return Self::of_near_sum(Dw { lo, ..angle });
        }
        while angle.hi.is_within(Self::SUM_REACH, T::MAX_EXPONENT + 1) {
            let quadrants = (angle.hi * (FRAC_2_PI / 4.0)).trunc() * 4.0;
            let [first, second] = [QUADRANT.word(0), QUADRANT.word(1)];
            angle = Dw::sum(quadrants.fma(-first, angle.hi), quadrants.fma(-second, angle.lo));
        }
        Self::of_near_sum(angle)
    }

    /// Like [`of_any_sum`](Self::of_any_sum) but with no loop, for angles below 2¹⁸ in f32 and 2³⁸ in f64.
    #[inline(always)]
    pub fn of_near_sum(angle: Dw<T>) -> Self {
        let (multiple, quadrant) = angle.hi.nearest_whole(Fp::new(FRAC_2_PI));
        let first = multiple.fma(-QUADRANT.word(0), angle.hi);
        let r = Dw::ordered_sum(first, -multiple.fma(QUADRANT.word(1), -angle.lo));
        Self { r, quadrant: quadrant as u32, lift: 0 }
    }

    /// Reduces any finite angle, to an absolute error of about u².
    #[inline(always)]
    pub fn of_any(angle: Fp<T>) -> Self {
        if angle.is_below(Self::REACH) { Self::quickly(angle).0 } else { Self::carefully(angle) }
    }

    /// The angle `count`·π/2, for |count| < 2^(precision − 2). A whole `count` gives an exact sine and cosine.
    #[inline(always)]
    pub fn of_quadrants(count: Fp<T>) -> Self {
        let (whole, quadrant) = count.nearest_whole(Fp::new(1.0));
        Self { r: HALF_PI.double_word() * (count - whole), quadrant: quadrant as u32, lift: 0 }
    }

    /// `multiple`·self + `more`, for a multiple from −2 to 2, and a `more` that [`of_near_sum`](Self::of_near_sum) takes.
    #[inline(always)]
    pub fn times_plus(self, multiple: i32, more: Dw<T>) -> Self {
        let sum = (more + self.r.scaled(Fp(T::of_i32(multiple)))).normalized();
        Self::of_near_sum(sum).plus_quadrants(multiple.wrapping_mul(self.quadrant as i32))
    }

    #[inline(always)]
    pub fn plus_quadrants(self, count: i32) -> Self {
        Self { quadrant: self.quadrant.wrapping_add(count as u32), ..self }
    }

    /// `turns` / 2⁶⁴ of a whole turn.
    #[inline(always)]
    pub fn of_turns(turns: u64) -> Self {
        let (quadrant, rest) = huge_angle::nearest_quadrant(turns);
        Self { r: huge_angle::radians(rest, 0), quadrant, lift: 0 }
    }

    /// A signed zero whose sign is the product of the sine's and the cosine's [`Wave::sign`].
    #[inline(always)]
    pub fn product_sign(self) -> Fp<T> {
        Fp::of_top_word(self.quadrant << 31)
    }

    #[inline(always)]
    pub fn sin_cos(self) -> (Wave<T>, Wave<T>) {
        self.waves(false)
    }

    /// A more accurate sine and cosine, for a caller that divides them and so adds their errors. The sine also includes
    /// the low word of r².
    #[inline(always)]
    pub fn sin_cos_to_divide(self) -> (Wave<T>, Wave<T>) {
        self.waves(true)
    }

    #[inline(always)]
    fn waves(self, is_fine: bool) -> (Wave<T>, Wave<T>) {
        let Dw { hi: r, lo: r_lo } = self.r;
        let square = Dw::product(r, r);
        // Two things keep the sign of sin(−0): adding the padding, even where it is +0, and summing the low words
        // negated.
        let (odd, even) = (square.hi.fma(SIN.at(square.hi), padding()), COS.at(square.hi));
        let (sin, cos) = (r.fma(odd, r), square.hi.fma(even, 1.0));
        let mut sin_excess = r_lo.fma(-cos, r.fma(-odd, sin - r));
        if is_fine {
            sin_excess = (r * square.lo).fma(Fp::new(1.0 / 6.0), sin_excess);
        }
        let cos_excess = r_lo.fma(sin, square.lo.fma(-even, square.hi.fma(-even, cos - 1.0)));

        let is_odd = self.quadrant & 1 == 1;
        let wave = |is_cos: bool, quadrant: u32| Wave {
            value: Dw { hi: select(is_cos, cos, sin), lo: -select(is_cos, cos_excess, sin_excess) },
            sign: Fp::of_top_word(quadrant << 30),
        };
        (wave(is_odd, self.quadrant), wave(!is_odd, self.quadrant.wrapping_add(1)))
    }
}
