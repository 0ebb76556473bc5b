//! The list of functions: what each promises, and which algorithm keeps the promise.

#![allow(clippy::needless_arbitrary_self_type, reason = "the macro takes `self` as any argument")]

use crate::PartOf;
use crate::arithmetic::{abs, direction, div, mul_accurate, plain};
use crate::complex_float::{complex_float, lift, round};
use crate::elementary::{asin, atanh, exp, ln, ln_1p, polar, pow, powi, rotated, sinh, sqrt, tanh};
use crate::precise::{Format, Fp};
use crate::real::{lift_real, on_the_way_to, round_real};

complex_float! {
    /// The imaginary unit.
    fn i() -> Self { Self::I }

    /// The nearest number of another precision.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c64(0.1, 2.0).cast::<Complex32>(), c32(0.1, 2.0));
    /// ```
    fn cast<W: ComplexFloat>(self: Self) -> W {
        let (re, im) = lift(self);
        round((on_the_way_to::<W::Real, _>(re), on_the_way_to::<W::Real, _>(im)))
    }

    /// The conjugate, re - im·i.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(3.0, 4.0).conj(), c32(3.0, -4.0));
    /// ```
    fn conj(self: &Self) -> Self { round(plain::conj(lift(*self))) }

    /// i·self, exactly: the parts change places.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(3.0, 4.0).mul_i(), c32(-4.0, 3.0));
    /// ```
    fn mul_i(self: Self) -> Self { round(plain::mul_i(lift(self))) }

    /// -i·self, exactly.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(3.0, 4.0).mul_neg_i(), c32(4.0, -3.0));
    /// ```
    fn mul_neg_i(self: Self) -> Self { round(plain::mul_neg_i(lift(self))) }

    /// Multiplies each part by a real.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(3.0, 4.0).scale(2.0), c32(6.0, 8.0));
    /// ```
    fn scale(self: &Self, factor: PartOf<Self>) -> Self { *self * factor }

    /// Divides each part by a real.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(3.0, 4.0).unscale(2.0), c32(1.5, 2.0));
    /// ```
    fn unscale(self: &Self, divisor: PartOf<Self>) -> Self { *self / divisor }

    /// conj(self)·other: it is the *first* factor that is conjugated.
    ///
    /// Four products and no FMA, like `*`: within √5·u of the result's modulus.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(0.0, 1.0).mul_conj(c32(2.0, 0.0)), c32(0.0, -2.0));
    /// ```
    fn mul_conj(self: Self, other: Self) -> Self {
        round(plain::mul(plain::conj(lift(self)), lift(other)))
    }

    /// self·factor + addend, in four FMAs.
    ///
    /// For (a + bi)(c + di) + (e + fi) they are `fma(-b, d, fma(a, c, e))` and
    /// `fma(b, c, fma(a, d, f))`.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(1.0, 2.0).mul_add(c32(3.0, 4.0), Complex32::ONE), c32(-4.0, 10.0));
    /// ```
    fn mul_add(self: Self, factor: Self, addend: Self) -> Self {
        round(plain::mul_add(lift(self), lift(factor), lift(addend)))
    }

    /// conj(self)·factor + addend, in the four FMAs of `mul_add`.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(1.0, 2.0).mul_conj_add(c32(3.0, 4.0), Complex32::ONE), c32(12.0, -2.0));
    /// ```
    fn mul_conj_add(self: Self, factor: Self, addend: Self) -> Self {
        round(plain::mul_add(plain::conj(lift(self)), lift(factor), lift(addend)))
    }

    /// The product with each part within 2 ULP, and Annex G's infinities.
    ///
    /// `*` bounds only the error in the modulus: a part that cancels can lose every digit.
    /// ```
    /// # use argand_complex::*;
    /// let z = c32(4097.0, 4096.0);
    /// assert_eq!(((z * z).re, z.mul_accurate(z).re), (8192.0, 8193.0));
    /// ```
    fn mul_accurate(self: Self, other: Self) -> Self {
        round(mul_accurate::mul_accurate(lift(self), lift(other)))
    }

    /// 1 / self, each part within 2 ULP.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c64(1e300, 1e300).inv(), c64(5e-301, -5e-301));
    /// ```
    fn inv(self: &Self) -> Self { round(div::inv(lift(*self), div::Digits::of::<Self>())) }

    /// Another name for `inv`.
    fn recip(self: Self) -> Self { self.inv() }

    /// Another name for `inv`, which needs no slower twin to avoid overflow.
    fn finv(self: Self) -> Self { self.inv() }

    /// Another name for `/`, which needs no slower twin to avoid overflow.
    fn fdiv(self: Self, divisor: Self) -> Self { self / divisor }

    /// The modulus, within 2 ULP. It is infinite if either part is, even beside a NaN.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(3.0, 4.0).abs(), 5.0);
    /// ```
    fn abs(self: Self) -> PartOf<Self> { round_real(abs::abs(lift(self))) }

    /// Another name for `abs`, as in num-complex. C++'s `norm` is `norm_sqr`.
    fn norm(self: Self) -> PartOf<Self> { self.abs() }

    /// re² + im², by that formula and with no FMA.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(3.0, 4.0).norm_sqr(), 25.0);
    /// ```
    fn norm_sqr(self: &Self) -> PartOf<Self> { round_real(plain::norm_sqr(lift(*self))) }

    /// |re| + |im|.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(3.0, -4.0).l1_norm(), 7.0);
    /// ```
    fn l1_norm(self: &Self) -> PartOf<Self> { round_real(plain::l1_norm(lift(*self))) }

    /// self / |self|, each part within 3 ULP. A zero stays, and an infinity gives its direction.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(3.0, -4.0).signum(), c32(0.6, -0.8));
    /// ```
    fn signum(self: Self) -> Self { round(direction::signum(lift(self))) }

    /// The projection onto the Riemann sphere: every infinity becomes ∞ ± 0i.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(1.0, f32::NEG_INFINITY).proj(), c32(f32::INFINITY, -0.0));
    /// ```
    fn proj(self: Self) -> Self { round(direction::proj(lift(self))) }

    /// Whether either part is a NaN.
    fn is_nan(self: Self) -> bool { lift_real(self.re()).is_nan() | lift_real(self.im()).is_nan() }

    /// Whether a part is infinite and neither is a NaN.
    fn is_infinite(self: Self) -> bool { direction::is_infinity(lift(self)) & !self.is_nan() }

    /// Whether both parts are finite.
    fn is_finite(self: Self) -> bool { direction::is_finite(lift(self)) }

    /// Whether both parts are normal: not zero, subnormal, infinite or a NaN.
    fn is_normal(self: Self) -> bool {
        let is_f16 = matches!(Self::KIND, crate::ElementKind::ComplexF16);
        let least = Fp::pow2(if is_f16 { -14 } else { 1 - Self::Scalar::MAX_EXPONENT });
        let (re, im) = lift(self);
        self.is_finite() & (re.abs() >= least) & (im.abs() >= least)
    }

    /// The angle in [-π, π], within 2 ULP.
    ///
    /// The cut is the negative real axis, where the sign of a zero picks the side.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(-1.0, -0.0).arg(), -core::f32::consts::PI);
    /// ```
    fn arg(self: Self) -> PartOf<Self> { round_real(ln::arg(lift(self))) }

    /// `abs` and `arg`.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(0.0, 2.0).to_polar(), (2.0, core::f32::consts::FRAC_PI_2));
    /// ```
    fn to_polar(self: Self) -> (PartOf<Self>, PartOf<Self>) { (self.abs(), self.arg()) }

    /// r·(cos θ + i·sin θ), each part within 2 ULP, for any angle.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(Complex32::from_polar(2.0, 0.0), c32(2.0, 0.0));
    /// ```
    fn from_polar(r: PartOf<Self>, theta: PartOf<Self>) -> Self {
        round(polar::from_polar(lift_real(r), lift_real(theta)))
    }

    /// cos θ + i·sin θ, each part within 2 ULP, for any angle.
    /// ```
    /// # use argand_complex::*;
    /// assert!((Complex64::cis(1e22).im + 0.8522008497671888).abs() < 2e-16);
    /// ```
    fn cis(theta: PartOf<Self>) -> Self { round(polar::cis(lift_real(theta))) }

    /// `cis` of `turns` / 2⁶⁴ of a whole turn, within 2 ULP of the modulus.
    ///
    /// A phase kept this way wraps exactly, so it never drifts.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(Complex32::cis_turns(1 << 62), Complex32::I);
    /// ```
    fn cis_turns(turns: u64) -> Self { round(polar::cis_turns(turns)) }

    /// The square root with re ≥ 0, each part within 2 ULP.
    ///
    /// The cut is the negative real axis, where the sign of a zero picks the side.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(-4.0, -0.0).sqrt(), c32(0.0, -2.0));
    /// ```
    fn sqrt(self: Self) -> Self { round(sqrt::sqrt(lift(self))) }

    /// 1 / `sqrt`, each part within 2 ULP.
    ///
    /// The cut is the negative real axis, where the sign of a zero picks the side.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(0.0, 2.0).rsqrt(), c32(0.5, -0.5));
    /// ```
    fn rsqrt(self: Self) -> Self { round(sqrt::rsqrt(lift(self))) }

    /// The cube root with its angle in [-π/3, π/3], within 4 ULP of the modulus, and near the axes of
    /// each part.
    ///
    /// The cut is the negative real axis, where the sign of a zero picks the side.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(8.0, 0.0).cbrt(), c32(2.0, 0.0));
    /// ```
    fn cbrt(self: Self) -> Self { round(pow::cbrt(lift(self))) }

    /// eᶻ, each part within 2 ULP.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(89.0, 0.8).exp(), c32(3.1279433e38, 3.2206511e38));
    /// ```
    fn exp(self: Self) -> Self { round(exp::exp(lift(self))) }

    /// 2ᶻ, within 4 ULP of the modulus while |z·ln 2| ≤ 128, and near the axes of each part.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(10.0, 0.0).exp2(), c32(1024.0, 0.0));
    /// ```
    fn exp2(self: Self) -> Self { round(exp::exp2(lift(self))) }

    /// eᶻ − 1, within 4 ULP of the modulus, near zero too, and near the axes of each part.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(1e-20, 2e-20).exp_m1(), c32(1e-20, 2e-20));
    /// ```
    fn exp_m1(self: Self) -> Self { round(exp::exp_m1(lift(self))) }

    /// baseᶻ, as `powc` gives it.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(3.0, 0.0).expf(10.0), c32(1000.0, 0.0));
    /// ```
    fn expf(self: Self, base: PartOf<Self>) -> Self {
        round(pow::powc((lift_real(base), Fp::new(0.0)), lift(self)))
    }

    /// The logarithm with im in [-π, π], each part within 2 ULP.
    ///
    /// The cut is the negative real axis, where the sign of a zero picks the side.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(0.6, 0.8).ln(), c32(2.3841858e-8, 0.9272952));
    /// ```
    fn ln(self: Self) -> Self { round(ln::log::<_, { ln::E }>(lift(self))) }

    /// ln(1 + z), each part within 2 ULP.
    ///
    /// The cut is the real axis below -1.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(1e-20, 2e-20).ln_1p(), c32(1e-20, 2e-20));
    /// ```
    fn ln_1p(self: Self) -> Self { round(ln_1p::ln_1p(lift(self))) }

    /// `ln` / ln 2, each part within 2 ULP.
    ///
    /// The cut is the negative real axis, where the sign of a zero picks the side.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(8.0, 0.0).log2(), c32(3.0, 0.0));
    /// ```
    fn log2(self: Self) -> Self { round(ln::log::<_, 2>(lift(self))) }

    /// `ln` / ln 10, each part within 2 ULP.
    ///
    /// The cut is the negative real axis, where the sign of a zero picks the side.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(1000.0, 0.0).log10(), c32(3.0, 0.0));
    /// ```
    fn log10(self: Self) -> Self { round(ln::log::<_, 10>(lift(self))) }

    /// `ln` / ln base, within 4 ULP of the modulus. A negative base gives NaNs.
    ///
    /// The cut is the negative real axis, where the sign of a zero picks the side.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(16.0, 0.0).log(4.0), c32(2.0, 0.0));
    /// ```
    fn log(self: Self, base: PartOf<Self>) -> Self {
        round(ln::in_base(lift(self), lift_real(base)))
    }

    /// zⁿ, within 4 ULP of the modulus while |n·ln z| ≤ 128. Any z⁰ is 1.
    ///
    /// For a square, and near the axes, that bound holds for each part.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(1.0, 1.0).powi(-2), c32(0.0, -0.5));
    /// ```
    fn powi(self: &Self, n: i32) -> Self { round(powi::powi(lift(*self), n.into())) }

    /// Like `powi`, for an unsigned exponent.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(1.0, 2.0).powu(3), c32(-11.0, -2.0));
    /// ```
    fn powu(self: &Self, n: u32) -> Self { round(powi::powi(lift(*self), n.into())) }

    /// zᵃ for a real a, within 4 ULP of the modulus while |a·ln z| ≤ 128, and near the axes of
    /// each part.
    ///
    /// The cut is the negative real axis, where the sign of a zero picks the side.
    /// A whole exponent up to 1024 multiplies, so small cases are exact.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(-1.0, 0.0).powf(2.0), Complex32::ONE);
    /// ```
    fn powf(self: Self, a: PartOf<Self>) -> Self { round(pow::powf(lift(self), lift_real(a))) }

    /// zʷ = exp(w·ln z), within 4 ULP of the modulus while |w·ln z| ≤ 128, and near the axes of
    /// each part.
    ///
    /// The cut is the negative real axis, where the sign of a zero picks the side.
    /// A whole exponent up to 1024 multiplies, so small cases are exact, and 0⁰ is 1.
    /// ```
    /// # use argand_complex::*;
    /// assert!((Complex32::I.powc(Complex32::I) - 0.20787957).abs() < 1e-7);
    /// ```
    fn powc(self: Self, w: Self) -> Self { round(pow::powc(lift(self), lift(w))) }

    /// The sine, each part within 2 ULP.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).sin() - c32(3.165779, 1.959601)).abs() < 2e-6);
    /// ```
    fn sin(self: Self) -> Self { round(rotated(sinh::sinh, lift(self))) }

    /// The cosine, each part within 2 ULP.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).cos() - c32(2.032723, -3.051898)).abs() < 2e-6);
    /// ```
    fn cos(self: Self) -> Self { round(sinh::cosh(plain::mul_i(lift(self)))) }

    /// The tangent, each part within 2 ULP.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).tan() - c32(0.033813, 1.014794)).abs() < 2e-6);
    /// ```
    fn tan(self: Self) -> Self { round(rotated(tanh::tanh, lift(self))) }

    /// The hyperbolic sine, each part within 2 ULP.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).sinh() - c32(-0.489056, 1.403119)).abs() < 2e-6);
    /// ```
    fn sinh(self: Self) -> Self { round(sinh::sinh(lift(self))) }

    /// The hyperbolic cosine, each part within 2 ULP.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).cosh() - c32(-0.642148, 1.068607)).abs() < 2e-6);
    /// ```
    fn cosh(self: Self) -> Self { round(sinh::cosh(lift(self))) }

    /// The hyperbolic tangent, each part within 2 ULP.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).tanh() - c32(1.166736, -0.243458)).abs() < 2e-6);
    /// ```
    fn tanh(self: Self) -> Self { round(tanh::tanh(lift(self))) }

    /// The inverse sine, with re in [-π/2, π/2], each part within 2 ULP.
    ///
    /// The cuts are the real axis below -1 and above 1.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).asin() - c32(0.427079, 1.528571)).abs() < 2e-6);
    /// ```
    fn asin(self: Self) -> Self { round(asin::asin(lift(self))) }

    /// The inverse cosine, with re in [0, π], each part within 2 ULP.
    ///
    /// The cuts are the real axis below -1 and above 1.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).acos() - c32(1.143718, -1.528571)).abs() < 2e-6);
    /// ```
    fn acos(self: Self) -> Self { round(asin::acos(lift(self))) }

    /// The inverse tangent, with re in [-π/2, π/2], each part within 2 ULP.
    ///
    /// The cuts are the imaginary axis below -i and above i.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).atan() - c32(1.338973, 0.402359)).abs() < 2e-6);
    /// ```
    fn atan(self: Self) -> Self { round(rotated(atanh::atanh, lift(self))) }

    /// The inverse hyperbolic sine, with im in [-π/2, π/2], each part within 2 ULP.
    ///
    /// The cuts are the imaginary axis below -i and above i.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).asinh() - c32(1.469352, 1.063440)).abs() < 2e-6);
    /// ```
    fn asinh(self: Self) -> Self { round(rotated(asin::asin, lift(self))) }

    /// The inverse hyperbolic cosine, with re ≥ 0, each part within 2 ULP.
    ///
    /// The cut is the real axis below 1.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).acosh() - c32(1.528571, 1.143718)).abs() < 2e-6);
    /// ```
    fn acosh(self: Self) -> Self { round(asin::acosh(lift(self))) }

    /// The inverse hyperbolic tangent, with im in [-π/2, π/2], each part within 2 ULP.
    ///
    /// The cuts are the real axis below -1 and above 1.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).atanh() - c32(0.173287, 1.178097)).abs() < 2e-6);
    /// ```
    fn atanh(self: Self) -> Self { round(atanh::atanh(lift(self))) }
}
