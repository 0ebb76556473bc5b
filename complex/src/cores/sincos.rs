//! The sine and cosine of any angle, each to a small *relative* error.

use super::coefficients::{COS, HALF_PI, QUADRANT, SIN};
use super::huge_angle;
use super::range::{is_tiny, lifted, padding, tiny_exponent};
use crate::precise::{Dw, Format, Fp, select};
use core::f64::consts::FRAC_2_PI;

/// The angle quadrant·π/2 + r, with |r| ≤ 0.83. A zero keeps its sign in `r.hi`.
#[derive(Clone, Copy)]
pub struct Angle<T> {
    r: Dw<T>,
    quadrant: u32,
    /// A tiny angle is held as 2^lift times itself, and so is its sine.
    pub lift: i32,
}

/// A sine or cosine: `value`, negated if `sign` is negative. One word is cheaper to negate than
/// two, so that is left until last.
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
    /// Up to 2 to this power, the quadrant that one multiplication finds leaves |r| ≤ 0.83.
    const REACH: i32 = if T::PRECISION == 24 { 20 } else { 40 };

    /// Likewise for an angle in two words.
    const SUM_REACH: i32 = Self::REACH - 2;

    /// Subtracts a multiple of π/2 in three words, and says whether that was good enough: not for
    /// a huge, tiny or non-finite angle, nor for the rare one that is too close to a multiple.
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

    /// To an absolute error of about |angle|·u, for `fast`.
    #[inline(always)]
    pub fn roughly(angle: Fp<T>) -> Self {
        let (multiple, quadrant) = angle.nearest_whole(Fp::new(FRAC_2_PI));
        Self { r: multiple.fma(-HALF_PI.word(0), angle).into(), quadrant: quadrant as u32, lift: 0 }
    }

    /// Any finite angle.
    #[inline(always)]
    pub fn carefully(angle: Fp<T>) -> Self {
        let (size, lift) = select(is_tiny(angle), lifted(angle.abs(), 0), (angle.abs(), 0));
        let (r, quadrant) = if size < 0.75 { (size.into(), 0) } else { huge_angle::reduce(size) };
        let quadrant = select(angle < 0.0, quadrant.wrapping_neg(), quadrant);
        Self { r: r.times_sign_of(angle), quadrant, lift }
    }

    /// The least angle that is trusted. A zero may have underflowed, unless `is_exact`.
    #[inline(always)]
    pub fn floor(is_exact: bool) -> Fp<T> {
        select(is_exact, Fp::new(0.0), Fp::pow2(tiny_exponent::<T>()))
    }

    /// An angle that was itself computed, to an absolute error of about |angle|·u², and whether that
    /// leaves both its sine and its cosine accurate, and above `floor`.
    #[inline(always)]
    pub fn of_sum(angle: Dw<T>, floor: Fp<T>) -> (Self, bool) {
        // The loop changes no good angle. But without one here, `ptxas` for sm_120 hoists an f64
        // power's constants out of the kernel's loop, into more registers than a block of 1024 has.
        let has_loop = const { T::PRECISION > 24 && !T::IS_HURRIED };
        let reduced = if has_loop { Self::of_any_sum(angle) } else { Self::of_near_sum(angle) };
        let least = angle.hi.abs().fma(Fp::pow2(6 - T::PRECISION), floor);
        (reduced, angle.hi.is_below(Self::SUM_REACH) & (reduced.r.hi.abs() >= least))
    }

    /// The same for any size, to the same absolute error. In a hurry, a large one becomes a NaN.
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

    /// Likewise with no loop, below 2¹⁸ in f32 and 2³⁸ in f64.
    #[inline(always)]
    pub fn of_near_sum(angle: Dw<T>) -> Self {
        let (multiple, quadrant) = angle.hi.nearest_whole(Fp::new(FRAC_2_PI));
        let first = multiple.fma(-QUADRANT.word(0), angle.hi);
        let r = Dw::ordered_sum(first, -multiple.fma(QUADRANT.word(1), -angle.lo));
        Self { r, quadrant: quadrant as u32, lift: 0 }
    }

    /// Any finite angle, to an absolute error of about u².
    #[inline(always)]
    pub fn of_any(angle: Fp<T>) -> Self {
        if angle.is_below(Self::REACH) { Self::quickly(angle).0 } else { Self::carefully(angle) }
    }

    /// So many right angles, below 2^(precision − 2). At a whole number the sine and cosine are exact.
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

    /// The product of the two waves' `sign`s.
    #[inline(always)]
    pub fn product_sign(self) -> Fp<T> {
        Fp::of_top_word(self.quadrant << 31)
    }

    #[inline(always)]
    pub fn sin_cos(self) -> (Wave<T>, Wave<T>) {
        self.waves(false)
    }

    /// In their quotient the errors of both add up, so this also counts the low word of r² in the sine.
    #[inline(always)]
    pub fn sin_cos_to_divide(self) -> (Wave<T>, Wave<T>) {
        self.waves(true)
    }

    #[inline(always)]
    fn waves(self, is_fine: bool) -> (Wave<T>, Wave<T>) {
        let Dw { hi: r, lo: r_lo } = self.r;
        let square = Dw::product(r, r);
        // The padding, even as +0, and summing the low words negated, keep the sign of sin(−0).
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
