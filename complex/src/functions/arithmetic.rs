//! The methods that need no series: products, quotients, norms and classification.

/// Prepends these method definitions to those that it is given, and passes them all to the next macro.
macro_rules! with_arithmetic {
    ($next:ident $($later:ident)*; $($rows:tt)*) => { $next! { $($later)*;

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
    /// Like `*`, it uses four products and no FMA, and is within √5·u of the result's modulus.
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
    /// `fma(b, c, fma(a, d, f))`. For a real factor, use `scale_add`.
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

    /// self·factor + addend for a real factor, in an FMA for each part.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(1.0, 2.0).scale_add(3.0, Complex32::ONE), c32(4.0, 6.0));
    /// ```
    fn scale_add(self: Self, factor: PartOf<Self>, addend: Self) -> Self {
        round(plain::mul_real_add(lift(self), lift_real(factor), lift(addend)))
    }

    /// The product with each part within 1 ULP, and Annex G's infinities.
    ///
    /// `*` bounds the error only relative to the modulus, so there a part that cancels can lose every digit.
    /// ```
    /// # use argand_complex::*;
    /// let z = c32(4097.0, 4096.0);
    /// assert_eq!(((z * z).re, z.mul_accurate(z).re), (8192.0, 8193.0));
    /// ```
    fn mul_accurate(self: Self, other: Self) -> Self {
        round(mul_accurate::mul_accurate(lift(self), lift(other)))
    }

    /// 1 / self, each part within 1 ULP.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c64(1e300, 1e300).inv(), c64(5e-301, -5e-301));
    /// ```
    fn inv(self: &Self) -> Self { round(div::inv(lift(*self), div::Digits::of::<Self>())) }

    /// Another name for `inv`.
    fn recip(self: Self) -> Self { self.inv() }

    /// Another name for `inv`, as in num-complex. Here `inv` already avoids needless overflow.
    fn finv(self: Self) -> Self { self.inv() }

    /// Another name for `/`, as in num-complex. Here `/` already avoids needless overflow.
    fn fdiv(self: Self, divisor: Self) -> Self { self / divisor }

    /// The modulus, within 2 ULP. It is infinite if either part is, even if the other is a NaN.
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

    /// self / |self|, each part within 3 ULP. A zero is returned unchanged, and an infinity gives its direction.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(3.0, -4.0).signum(), c32(0.6, -0.8));
    /// ```
    fn signum(self: Self) -> Self { round(signum::signum(lift(self))) }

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

    $($rows)*
    }};
}
pub(super) use with_arithmetic;
