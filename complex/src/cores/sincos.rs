//! The sine and cosine of any angle, each to a small *relative* error.

use super::coefficients::{COS, HALF_PI, SIN};
use super::huge_angle;
use super::range::{is_tiny, lifted, tiny_exponent};
use crate::precise::{Dw, Format, Fp, select};

/// The angle sign·(quadrant·π/2 + r), with |r| ≤ 0.83.
#[derive(Clone, Copy)]
pub struct Angle<T> {
    r: Dw<T>,
    quadrant: u32,
    sign: Fp<T>,
    /// A tiny angle is held as 2^lift times itself, and so is its sine.
    pub lift: i32,
}

/// A sine or cosine. `size` may have either sign: the true one is put on last, which keeps zeros'.
#[derive(Clone, Copy)]
pub struct Wave<T> {
    pub size: Dw<T>,
    pub sign: Fp<T>,
}

impl<T: Format> Wave<T> {
    #[inline(always)]
    pub fn rounded(self) -> Fp<T> {
        self.size.rounded().copysign(self.sign)
    }

    /// The product with a factor that is not negative.
    #[inline(always)]
    pub fn times(self, factor: Dw<T>) -> Fp<T> {
        self.size.rounded_product(factor).copysign(self.sign)
    }
}

impl<T: Format> Angle<T> {
    /// Up to 2 to this power, the quadrant that one multiplication finds leaves |r| ≤ 0.83.
    const REACH: i32 = if T::PRECISION == 24 { 20 } else { 40 };

    /// Subtracts a multiple of π/2 in three words, and says whether that was good enough: not for
    /// a huge, tiny or non-finite angle, nor for the rare one that is too close to a multiple.
    #[inline(always)]
    pub fn quickly(angle: Fp<T>) -> (Self, bool) {
        let size = angle.abs();
        let (multiple, quadrant) = size.nearest_whole(Fp::new(core::f64::consts::FRAC_2_PI));
        let second = Dw::product(multiple, -HALF_PI.word(1));
        let Dw { hi, lo } = Dw::ordered_sum(multiple.fma(-HALF_PI.word(0), size), second.hi);
        let r = Dw { hi, lo: multiple.fma(-HALF_PI.word(2), lo + second.lo) };

        let least = multiple.fma(Fp::pow2(-T::PRECISION - 10), Fp::pow2(tiny_exponent::<T>()));
        let is_good = (size < Fp::pow2(Self::REACH)) & ((hi.abs() >= least) | (size == 0.0));
        (Self { r, quadrant: quadrant as u32, sign: angle, lift: 0 }, is_good)
    }

    /// To an absolute error of about |angle|·u, for `fast`.
    #[inline(always)]
    pub fn roughly(angle: Fp<T>) -> Self {
        let (multiple, quadrant) = angle.nearest_whole(Fp::new(core::f64::consts::FRAC_2_PI));
        let r = multiple.fma(-HALF_PI.word(0), angle).into();
        Self { r, quadrant: quadrant as u32, sign: Fp::new(1.0), lift: 0 }
    }

    /// Any finite angle.
    #[inline(always)]
    pub fn carefully(angle: Fp<T>) -> Self {
        let (size, lift) = select(is_tiny(angle), lifted(angle.abs(), 0), (angle.abs(), 0));
        let (r, quadrant) = if size < 0.75 { (size.into(), 0) } else { huge_angle::reduce(size) };
        Self { r, quadrant, sign: angle, lift }
    }

    /// `turns` / 2⁶⁴ of a whole turn.
    #[inline(always)]
    pub fn of_turns(turns: u64) -> Self {
        let (quadrant, rest) = huge_angle::nearest_quadrant(turns);
        Self { r: huge_angle::radians(rest, 0), quadrant, sign: Fp::new(1.0), lift: 0 }
    }

    /// Adds the angle's low word, unless the angle is too large or small for one to mean anything.
    #[inline(always)]
    pub fn plus(self, lo: Fp<T>) -> Self {
        let lo = select(self.sign.is_within(tiny_exponent::<T>(), Self::REACH), lo, Fp::new(0.0));
        Self { r: Dw::sum(self.r.hi, self.r.lo + lo.times_sign_of(self.sign)), ..self }
    }

    #[inline(always)]
    pub fn sin_cos(self) -> (Wave<T>, Wave<T>) {
        let Dw { hi: r, lo: r_lo } = self.r;
        let square = Dw::product(r, r);
        let (odd, even) = (square.hi * SIN.at(square.hi), COS.at(square.hi));
        let (sin, cos) = (r.fma(odd, r), square.hi.fma(even, 1.0));
        let sin_lo = r_lo.fma(cos, r.fma(odd, r - sin));
        let cos_lo = r_lo.fma(-sin, square.lo.fma(even, square.hi.fma(even, 1.0 - cos)));
        let (sin, cos) = (Dw { hi: sin, lo: sin_lo }, Dw { hi: cos, lo: cos_lo });

        // The angle in 32-bit turns, near enough that the top bit is the sine's sign.
        let turns = (self.quadrant << 30).wrapping_sub(u32::from(r.is_sign_negative()));
        let sign = |turns: u32| Fp(T::with_top_word(T::constant(0.0), turns));
        let swap = self.quadrant & 1 == 1;
        (
            Wave { size: select(swap, cos, sin), sign: sign(turns).times_sign_of(self.sign) },
            Wave { size: select(swap, sin, cos), sign: sign(turns.wrapping_add(1 << 30)) },
        )
    }
}
