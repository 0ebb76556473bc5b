//! The methods that take or give an angle, a base or an exponent.

/// Prepends these method definitions to those that it is given, and passes them all to the next macro.
macro_rules! with_angles_and_powers {
    ($next:ident $($later:ident)*; $($rows:tt)*) => { $next! { $($later)*;

    /// The angle in [-π, π], within 2 ULP.
    ///
    /// The branch cut is the negative real axis, where the sign of a zero picks the side.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(-1.0, -0.0).arg(), -core::f32::consts::PI);
    /// ```
    fn arg(self: Self) -> PartOf<Self> { round_real(ln::arg(lift(self))) }

    /// The modulus and the angle, as `abs` and `arg` give them.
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

    /// cos θ + i·sin θ, each part within 1 ULP, for any angle.
    /// ```
    /// # use argand_complex::*;
    /// assert!((Complex64::cis(1e22).im + 0.8522008497671888).abs() < 2e-16);
    /// ```
    fn cis(theta: PartOf<Self>) -> Self { round(polar::cis(lift_real(theta))) }

    /// `cis` of `turns` / 2⁶⁴ of a whole turn, within 2 ULP of the modulus.
    ///
    /// A phase stored as such an integer wraps around exactly, so accumulating it adds no rounding error.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(Complex32::cis_turns(1 << 62), Complex32::I);
    /// ```
    fn cis_turns(turns: u64) -> Self { round(polar::cis_turns(turns)) }

    /// baseᶻ, as `powc` gives it.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(3.0, 0.0).expf(10.0), c32(1000.0, 0.0));
    /// ```
    fn expf(self: Self, base: PartOf<Self>) -> Self {
        round(pow::powc((lift_real(base), Fp::new(0.0)), lift(self)))
    }

    /// The logarithm in a real base, within 4 ULP of the modulus. A negative base gives NaNs.
    ///
    /// The branch cut is the negative real axis, where the sign of a zero picks the side.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(16.0, 0.0).log(4.0), c32(2.0, 0.0));
    /// ```
    fn log(self: Self, base: PartOf<Self>) -> Self {
        round(ln::in_base(lift(self), lift_real(base)))
    }

    /// zⁿ, within 4 ULP of the modulus while |n·ln z| ≤ 128. Any z⁰ is 1.
    ///
    /// For n = 2, and near the axes, that bound holds for each part.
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

    /// zᵃ for a real a, within 4 ULP of the modulus while |a·ln z| ≤ 128.
    ///
    /// Near the axes, that bound holds for each part. The branch cut is the negative real axis, where the sign of a
    /// zero picks the side. A whole exponent up to 1024 uses repeated multiplication, so small cases are exact.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(-1.0, 0.0).powf(2.0), Complex32::ONE);
    /// ```
    fn powf(self: Self, a: PartOf<Self>) -> Self { round(pow::powf(lift(self), lift_real(a))) }

    /// zʷ = exp(w·ln z), within 4 ULP of the modulus while |w·ln z| ≤ 128.
    ///
    /// Near the axes, that bound holds for each part. The branch cut is the negative real axis, where the sign of a
    /// zero picks the side. A whole exponent up to 1024 uses repeated multiplication, so small cases are exact. 0⁰
    /// is 1.
    /// ```
    /// # use argand_complex::*;
    /// assert!((Complex32::I.powc(Complex32::I) - 0.20787957).abs() < 1e-7);
    /// ```
    fn powc(self: Self, w: Self) -> Self { round(pow::powc(lift(self), lift(w))) }

    $($rows)*
    }};
}
pub(super) use with_angles_and_powers;
