//! Special functions of a complex argument, with the same bits on the CPU and the GPU.
//!
//! ```
//! use argand_complex::{c32, c64, special};
//!
//! assert!((special::gamma(c32(5.0, 0.0)) - 24.0).abs() < 1e-5);
//! assert!((special::faddeeva(c64(1.0, 1.0)) - c64(0.3047442052569126, 0.2082189382028316)).abs() < 1e-15);
//! ```
//!
//! Each is within 8 ULP of |f| + min(1, |z|)·|f′|, a size that does not vanish at its zeros.
//! The exception is Γ on a thin ridge beyond |z| = 2²¹ in f32, or 2⁵⁰ in f64. A cut is
//! the negative real axis, where the sign of a zero picks the side. Symmetries under conjugation and
//! negation are exact, and a real argument gives a real value where the function is real.

mod bessel;
#[rustfmt::skip]
mod coefficients;
mod digamma;
mod erf;
mod faddeeva;
mod gamma;
mod modified_bessel;
mod reflection;
mod steps;

use crate::FullPrecision;
use crate::complex_float::{lift, round};

/// Hands the rows to a macro, after any further tokens. A row reads `Operation name(z) { algorithm };`.
/// From it come the function, its operation, its C function, its method of `Var`, and their tests.
#[doc(hidden)]
#[macro_export]
macro_rules! __special_functions {
    ([$($next:tt)+] $($first:tt)*) => { $($next)+! { $($first)*

    /// w(z) = exp(−z²)·erfc(−iz). In the upper half plane each part is also within 32 ULP of its own size.
    Faddeeva faddeeva(z) { erf::faddeeva(z) } => of_faddeeva(z);
    /// The error function.
    Erf erf(z) { erf::erf(z) } => FRAC_2_SQRT_PI * gaussian(z);
    /// 1 − erf z.
    Erfc erfc(z) { erf::erfc(z) } => -FRAC_2_SQRT_PI * gaussian(z);
    /// exp(z²)·erfc z.
    Erfcx erfcx(z) { erf::erfcx(z) } => of_faddeeva(z.mul_i()).mul_i();
    /// −i·erf(iz).
    Erfi erfi(z) { erf::erfi(z) } => FRAC_2_SQRT_PI * gaussian(z.mul_i());
    /// Dawson's integral, √π/2 · exp(−z²)·erfi z.
    Dawson dawson(z) { erf::dawson(z) } => of_dawson(z);

    /// Γ(z), which is NaN at a pole.
    Gamma gamma(z) { gamma::gamma(z) } => z.gamma() * z.digamma();
    /// The logarithm of Γ(z) that is continuous off the negative axis. It is NaN at a pole.
    LnGamma ln_gamma(z) { gamma::ln_gamma(z) } => z.digamma();
    /// Γ′(z) / Γ(z), which is NaN at a pole.
    Digamma digamma(z) { digamma::digamma(z) } => trigamma(z);

    /// Bessel's function of the first kind, J₀.
    BesselJ0 bessel_j0(z) { bessel::j::<_, 0>(z) } => -z.bessel_j1();
    /// Bessel's function of the first kind, J₁.
    BesselJ1 bessel_j1(z) { bessel::j::<_, 1>(z) } => z.bessel_j0() - over_z(z.bessel_j1(), z, -1.0);
    /// Bessel's function of the second kind, Y₀, with a cut.
    BesselY0 bessel_y0(z) { bessel::y::<_, 0>(z) } => -z.bessel_y1();
    /// Bessel's function of the second kind, Y₁, with a cut.
    BesselY1 bessel_y1(z) { bessel::y::<_, 1>(z) } => z.bessel_y0() - z.bessel_y1() / z;
    /// The modified Bessel function I₀.
    BesselI0 bessel_i0(z) { bessel::i::<_, 0>(z) } => z.bessel_i1();
    /// The modified Bessel function I₁.
    BesselI1 bessel_i1(z) { bessel::i::<_, 1>(z) } => z.bessel_i0() - over_z(z.bessel_i1(), z, 1.0);
    /// The modified Bessel function K₀, with a cut.
    BesselK0 bessel_k0(z) { bessel::k::<_, 0>(z) } => -z.bessel_k1();
    /// The modified Bessel function K₁, with a cut.
    BesselK1 bessel_k1(z) { bessel::k::<_, 1>(z) } => -z.bessel_k0() - z.bessel_k1() / z;
    /// Hankel's function J₀ + i·Y₀, with a cut.
    Hankel1_0 hankel1_0(z) { bessel::hankel1::<_, 0>(z) } => -z.hankel1_1();
    /// Hankel's function J₁ + i·Y₁, with a cut.
    Hankel1_1 hankel1_1(z) { bessel::hankel1::<_, 1>(z) } => z.hankel1_0() - z.hankel1_1() / z;
    /// Hankel's function J₀ − i·Y₀, with a cut.
    Hankel2_0 hankel2_0(z) { bessel::hankel2::<_, 0>(z) } => -z.hankel2_1();
    /// Hankel's function J₁ − i·Y₁, with a cut.
    Hankel2_1 hankel2_1(z) { bessel::hankel2::<_, 1>(z) } => z.hankel2_0() - z.hankel2_1() / z;

    }};
}

macro_rules! functions {
    ($(#[$doc:meta] $Operation:ident $name:ident($z:ident) $algorithm:block => $derivative:expr;)+) => {$(
        #[$doc]
        #[inline(always)]
        pub fn $name<Z: FullPrecision>($z: Z) -> Z {
            let $z = lift($z);
            round($algorithm)
        }
    )+};
}

__special_functions!([functions]);
