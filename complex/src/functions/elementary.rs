//! The functions from one complex number to another.
//!
//! Each row of this table is the only declaration of its function. Macros derive from it the method, the operation with
//! its kernels and C function, their tests and benchmarks, the gradients, and the error bound that is tested against
//! MPC.

/// Calls a macro with any further tokens, followed by the rows. A row reads
/// `Operation method(z) { algorithm } Cost (within ULP of Measure [up to |z|]) => derivative;`.
#[doc(hidden)]
#[macro_export]
macro_rules! __elementary {
    ([$($next:tt)+] $($first:tt)*) => { $($next)+! { $($first)*

    /// The square root with re ≥ 0.
    ///
    /// The branch cut is the negative real axis, where the sign of a zero picks the side.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(-4.0, -0.0).sqrt(), c32(0.0, -2.0));
    /// ```
    Sqrt sqrt(z) { sqrt::sqrt(z) } High (within 1 of EachPart)
        => 0.5 / z.sqrt();

    /// 1 / `sqrt`.
    ///
    /// The branch cut is the negative real axis, where the sign of a zero picks the side.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(0.0, 2.0).rsqrt(), c32(0.5, -0.5));
    /// ```
    Rsqrt rsqrt(z) { sqrt::rsqrt(z) } High (within 1 of EachPart)
        => -0.5 * z.rsqrt() / z;

    /// eᶻ.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(89.0, 0.8).exp(), c32(3.1279433e38, 3.2206511e38));
    /// ```
    Exp exp(z) { exp::exp(z) } High (within 1 of EachPart)
        => z.exp();

    /// 2ᶻ.
    ///
    /// Near the real axis, the bound holds for each part.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(10.0, 0.0).exp2(), c32(1024.0, 0.0));
    /// ```
    Exp2 exp2(z) { exp::exp2(z) } High (within 4 of Modulus up to 184.7)
        => LN_2 * z.exp2();

    /// 10ᶻ.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(3.0, 0.0).exp10(), c32(1000.0, 0.0));
    /// ```
    Exp10 exp10(z) { exp10::exp10(z) } High (within 4 of Modulus up to 55.6)
        => LN_10 * z.exp10();

    /// eᶻ − 1, with no loss near zero.
    ///
    /// Near the axes, the bound holds for each part, except for the real part near x = y²/2.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(1e-20, 2e-20).exp_m1(), c32(1e-20, 2e-20));
    /// ```
    ExpM1 exp_m1(z) { exp::exp_m1(z) } High (within 4 of Modulus)
        => z.exp();

    /// The cube root with its angle in [-π/3, π/3].
    ///
    /// Near the axes, the bound holds for each part.
    ///
    /// The branch cut is the negative real axis, where the sign of a zero picks the side.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(8.0, 0.0).cbrt(), c32(2.0, 0.0));
    /// ```
    Cbrt cbrt(z) { pow::cbrt(z) } Highest (within 4 of Modulus)
        => (1.0 / 3.0) / z.cbrt().squared();

    /// The logarithm with im in [-π, π].
    ///
    /// The branch cut is the negative real axis, where the sign of a zero picks the side.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(0.6, 0.8).ln(), c32(2.3841858e-8, 0.9272952));
    /// ```
    Ln ln(z) { ln::log::<_, { ln::E }>(z) } Higher (within 2 of EachPart)
        => z.inv();

    /// ln(1 + z).
    ///
    /// The branch cut is the real axis below -1.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(1e-20, 2e-20).ln_1p(), c32(1e-20, 2e-20));
    /// ```
    Ln1p ln_1p(z) { ln_1p::ln_1p(z) } Higher (within 2 of EachPart)
        => (1.0 + z).inv();

    /// `ln` / ln 2.
    ///
    /// The branch cut is the negative real axis, where the sign of a zero picks the side.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(8.0, 0.0).log2(), c32(3.0, 0.0));
    /// ```
    Log2 log2(z) { ln::log::<_, 2>(z) } Higher (within 2 of EachPart)
        => LOG2_E / z;

    /// `ln` / ln 10.
    ///
    /// The branch cut is the negative real axis, where the sign of a zero picks the side.
    /// ```
    /// # use argand_complex::*;
    /// assert_eq!(c32(1000.0, 0.0).log10(), c32(3.0, 0.0));
    /// ```
    Log10 log10(z) { ln::log::<_, 10>(z) } Higher (within 2 of EachPart)
        => LOG10_E / z;

    /// The sine.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).sin() - c32(3.165779, 1.959601)).abs() < 2e-6);
    /// ```
    Sin sin(z) { rotated(sinh::sinh, z) } Higher (within 2 of EachPart)
        => z.cos();

    /// The cosine.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).cos() - c32(2.032723, -3.051898)).abs() < 2e-6);
    /// ```
    Cos cos(z) { sinh::cosh(plain::mul_i(z)) } Higher (within 2 of EachPart)
        => -z.sin();

    /// The tangent.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).tan() - c32(0.033813, 1.014794)).abs() < 2e-6);
    /// ```
    Tan tan(z) { rotated(tanh::tanh, z) } Higher (within 2 of EachPart)
        => sec_squared(z);

    /// The hyperbolic sine.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).sinh() - c32(-0.489056, 1.403119)).abs() < 2e-6);
    /// ```
    Sinh sinh(z) { sinh::sinh(z) } Higher (within 2 of EachPart)
        => z.cosh();

    /// The hyperbolic cosine.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).cosh() - c32(-0.642148, 1.068607)).abs() < 2e-6);
    /// ```
    Cosh cosh(z) { sinh::cosh(z) } Higher (within 2 of EachPart)
        => z.sinh();

    /// The hyperbolic tangent.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).tanh() - c32(1.166736, -0.243458)).abs() < 2e-6);
    /// ```
    Tanh tanh(z) { tanh::tanh(z) } Higher (within 2 of EachPart)
        => sech_squared(z);

    /// The inverse sine, with re in [-π/2, π/2].
    ///
    /// The branch cuts are the real axis below -1 and above 1.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).asin() - c32(0.427079, 1.528571)).abs() < 2e-6);
    /// ```
    Asin asin(z) { asin::asin(z) } Highest (within 2 of EachPart)
        => cos_of_asin(z).inv();

    /// The inverse cosine, with re in [0, π].
    ///
    /// The branch cuts are the real axis below -1 and above 1.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).acos() - c32(1.143718, -1.528571)).abs() < 2e-6);
    /// ```
    Acos acos(z) { asin::acos(z) } Highest (within 2 of EachPart)
        => -cos_of_asin(z).inv();

    /// The inverse tangent, with re in [-π/2, π/2].
    ///
    /// The branch cuts are the imaginary axis below -i and above i.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).atan() - c32(1.338973, 0.402359)).abs() < 2e-6);
    /// ```
    Atan atan(z) { rotated(atanh::atanh, z) } Higher (within 2 of EachPart)
        => of_atan(z);

    /// The inverse hyperbolic sine, with im in [-π/2, π/2].
    ///
    /// The branch cuts are the imaginary axis below -i and above i.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).asinh() - c32(1.469352, 1.063440)).abs() < 2e-6);
    /// ```
    Asinh asinh(z) { rotated(asin::asin, z) } Highest (within 2 of EachPart)
        => cosh_of_asinh(z).inv();

    /// The inverse hyperbolic cosine, with re ≥ 0.
    ///
    /// The branch cut is the real axis below 1.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).acosh() - c32(1.528571, 1.143718)).abs() < 2e-6);
    /// ```
    Acosh acosh(z) { asin::acosh(z) } Highest (within 2 of EachPart)
        => ((z - 1.0).sqrt() * (z + 1.0).sqrt()).inv();

    /// The inverse hyperbolic tangent, with im in [-π/2, π/2].
    ///
    /// The branch cuts are the real axis below -1 and above 1.
    /// ```
    /// # use argand_complex::*;
    /// assert!((c32(1.0, 2.0).atanh() - c32(0.173287, 1.178097)).abs() < 2e-6);
    /// ```
    Atanh atanh(z) { atanh::atanh(z) } Higher (within 2 of EachPart)
        => (1.0 - z).inv() * (1.0 + z).inv();

    }};
}
