//! Special functions, with the same bits on the CPU and the GPU.
//!
//! ```
//! use argand_complex::{c32, c64, special};
//!
//! assert_eq!(special::gamma(5.0_f32), 24.0);
//! assert!((special::faddeeva(c64(1.0, 1.0)) - c64(0.3047442052569126, 0.2082189382028316)).abs() < 1e-15);
//! assert!((special::bessel_j(2.5, c32(10.0, 0.0)) - 0.19665848).abs() < 1e-7);
//! ```
//!
//! Each function f is within 8 ULP of |f| + min(1, |z|)·|f′|, a scale that does not vanish at the zeros of f. For the
//! functions that take an order, and for Airy's, the bound is 32 ULP. Every branch cut is the negative real axis, where
//! the sign of a zero picks the side. Symmetries under conjugation and negation are exact, and a real argument gives a
//! real value where the function is real.

mod any_order;
mod beside_axis;
mod bessel;
#[rustfmt::skip]
mod coefficients;
mod digamma;
mod erf;
mod faddeeva;
mod gamma;
mod modified_bessel;
mod real;
mod reflection;
mod steps;
mod zeros;

pub use any_order::MAX_ORDER;

use crate::complex_float::{lift, round};
use crate::named::{Named, is};
use crate::precise::{Format, Fp, Parts};
use crate::{FullFloating, FullPrecision};
use any_order::{Family, Form};

/// Calls a macro with any further tokens, followed by the rows. A row reads
/// `Operation name(z: Bound) { algorithm } [{ real algorithm }] => derivative;`, and has a real algorithm if its bound
/// is `FullFloating`. Macros derive from it the function, its operation, its C function, its method of `Var`, and their
/// tests.
#[doc(hidden)]
#[macro_export]
macro_rules! __special_functions {
    ([$($next:tt)+] $($first:tt)*) => { $($next)+! { $($first)*

    /// w(z) = exp(−z²)·erfc(−iz). In the upper half plane each part is also within 32 ULP of its own size.
    Faddeeva faddeeva(z: FullPrecision) { erf::faddeeva(z) } => of_faddeeva(z);
    /// The error function.
    Erf erf(z: FullFloating) { erf::erf(z) } { real::erf::erf(z) }
        => FRAC_2_SQRT_PI * gaussian(z);
    /// 1 − erf z.
    Erfc erfc(z: FullFloating) { erf::erfc(z) } { real::erf::erfc(z) }
        => -FRAC_2_SQRT_PI * gaussian(z);
    /// exp(z²)·erfc z.
    Erfcx erfcx(z: FullPrecision) { erf::erfcx(z) } => of_faddeeva(z.mul_i()).mul_i();
    /// −i·erf(iz).
    Erfi erfi(z: FullPrecision) { erf::erfi(z) } => FRAC_2_SQRT_PI * gaussian(z.mul_i());
    /// Dawson's integral, √π/2 · exp(−z²)·erfi z.
    Dawson dawson(z: FullPrecision) { erf::dawson(z) } => of_dawson(z);

    /// Γ(z). It is NaN at a pole, except that a real ±0 gives ±∞. It is exact at each factorial that the type can hold.
    Gamma gamma(z: FullFloating) { gamma::gamma(z) } { real::gamma::gamma(z) }
        => z.gamma() * as_complex(z, Symbol::digamma);
    /// ln Γ(z), continuous off the negative real axis and NaN at a pole. For a real type it is ln|Γ|, and ∞ at a pole.
    LnGamma ln_gamma(z: FullFloating) { gamma::ln_gamma(z) } { real::gamma::ln_gamma(z) }
        => as_complex(z, Symbol::digamma);
    /// Γ′(z) / Γ(z), which is NaN at a pole.
    Digamma digamma(z: FullPrecision) { digamma::digamma(z) } => trigamma(z);

    /// Bessel's function of the first kind, J₀.
    BesselJ0 bessel_j0(z: FullFloating) { bessel::j::<_, 0>(z) } { real::bessel::j::<_, 0>(z) }
        => -z.bessel_j1();
    /// Bessel's function of the first kind, J₁.
    BesselJ1 bessel_j1(z: FullFloating) { bessel::j::<_, 1>(z) } { real::bessel::j::<_, 1>(z) }
        => z.bessel_j0() - over_z(z.bessel_j1(), z, -1.0);
    /// Bessel's function of the second kind, Y₀, with a branch cut.
    BesselY0 bessel_y0(z: FullFloating) { bessel::y::<_, 0>(z) } { real::bessel::y::<_, 0>(z) }
        => -z.bessel_y1();
    /// Bessel's function of the second kind, Y₁, with a branch cut.
    BesselY1 bessel_y1(z: FullFloating) { bessel::y::<_, 1>(z) } { real::bessel::y::<_, 1>(z) }
        => z.bessel_y0() - z.bessel_y1() / z;
    /// The modified Bessel function I₀.
    BesselI0 bessel_i0(z: FullFloating) { bessel::i::<_, 0>(z) } { real::modified_bessel::i::<_, 0>(z) }
        => z.bessel_i1();
    /// The modified Bessel function I₁.
    BesselI1 bessel_i1(z: FullFloating) { bessel::i::<_, 1>(z) } { real::modified_bessel::i::<_, 1>(z) }
        => z.bessel_i0() - over_z(z.bessel_i1(), z, 1.0);
    /// The modified Bessel function K₀, with a branch cut.
    BesselK0 bessel_k0(z: FullFloating) { bessel::k::<_, 0>(z) } { real::modified_bessel::k::<_, 0>(z) }
        => -z.bessel_k1();
    /// The modified Bessel function K₁, with a branch cut.
    BesselK1 bessel_k1(z: FullFloating) { bessel::k::<_, 1>(z) } { real::modified_bessel::k::<_, 1>(z) }
        => -z.bessel_k0() - z.bessel_k1() / z;
    /// Hankel's function J₀ + i·Y₀, with a branch cut.
    Hankel1_0 hankel1_0(z: FullPrecision) { bessel::hankel1::<_, 0>(z) } => -z.hankel1_1();
    /// Hankel's function J₁ + i·Y₁, with a branch cut.
    Hankel1_1 hankel1_1(z: FullPrecision) { bessel::hankel1::<_, 1>(z) } => z.hankel1_0() - z.hankel1_1() / z;
    /// Hankel's function J₀ − i·Y₀, with a branch cut.
    Hankel2_0 hankel2_0(z: FullPrecision) { bessel::hankel2::<_, 0>(z) } => -z.hankel2_1();
    /// Hankel's function J₁ − i·Y₁, with a branch cut.
    Hankel2_1 hankel2_1(z: FullPrecision) { bessel::hankel2::<_, 1>(z) } => z.hankel2_0() - z.hankel2_1() / z;

    /// Airy's function Ai. All four Airy functions are NaN once a part of z reaches 2^precision, unless the result is surely 0, or real and infinite.
    AiryAi airy_ai(z: FullPrecision) { any_order::airy(Family::Ai, Form::Plain, z) } => z.airy_ai_prime();
    /// The derivative of Ai.
    AiryAiPrime airy_ai_prime(z: FullPrecision) { any_order::airy(Family::Ai, Form::Derivative, z) } => z * z.airy_ai();
    /// Airy's function Bi.
    AiryBi airy_bi(z: FullPrecision) { any_order::airy(Family::Bi, Form::Plain, z) } => z.airy_bi_prime();
    /// The derivative of Bi.
    AiryBiPrime airy_bi_prime(z: FullPrecision) { any_order::airy(Family::Bi, Form::Derivative, z) } => z * z.airy_bi();

    }};
}

/// Like `__special_functions`, for the functions that take a real order. A row reads
/// `Operation name(order, z) { algorithm } => rule(Family);`, where `rule` names the function in
/// `host/formula/derive/bessel.rs` that gives the derivative in z.
#[doc(hidden)]
#[macro_export]
macro_rules! __bessel_functions {
    ([$($next:tt)+] $($first:tt)*) => { $($next)+! { $($first)*

    /// Bessel's function of the first kind, J.
    BesselJ bessel_j(order, z) { any_order::bessel(Family::J, Form::Plain, order, z) } => plain(J);
    /// Bessel's function of the second kind, Y.
    BesselY bessel_y(order, z) { any_order::bessel(Family::Y, Form::Plain, order, z) } => plain(Y);
    /// The modified Bessel function I.
    BesselI bessel_i(order, z) { any_order::bessel(Family::I, Form::Plain, order, z) } => plain(I);
    /// The modified Bessel function K.
    BesselK bessel_k(order, z) { any_order::bessel(Family::K, Form::Plain, order, z) } => plain(K);
    /// Hankel's function J + i·Y.
    Hankel1 hankel1(order, z) { any_order::hankel1(Form::Plain, order, z) } => plain(Hankel1);
    /// Hankel's function J − i·Y.
    Hankel2 hankel2(order, z) { any_order::hankel2(Form::Plain, order, z) } => plain(Hankel2);

    /// J·exp(−|Im z|).
    BesselJScaled bessel_j_scaled(order, z) { any_order::bessel(Family::J, Form::Scaled, order, z) } => scaled(J);
    /// Y·exp(−|Im z|).
    BesselYScaled bessel_y_scaled(order, z) { any_order::bessel(Family::Y, Form::Scaled, order, z) } => scaled(Y);
    /// I·exp(−|Re z|).
    BesselIScaled bessel_i_scaled(order, z) { any_order::bessel(Family::I, Form::Scaled, order, z) } => scaled(I);
    /// K·exp(z).
    BesselKScaled bessel_k_scaled(order, z) { any_order::bessel(Family::K, Form::Scaled, order, z) } => scaled(K);
    /// (J + i·Y)·exp(−iz).
    Hankel1Scaled hankel1_scaled(order, z) { any_order::hankel1(Form::Scaled, order, z) } => scaled(Hankel1);
    /// (J − i·Y)·exp(iz).
    Hankel2Scaled hankel2_scaled(order, z) { any_order::hankel2(Form::Scaled, order, z) } => scaled(Hankel2);

    /// √(π/2z)·J of the order + ½. It is NaN unless the order is whole.
    SphericalJ spherical_j(order, z) { any_order::bessel(Family::J, Form::Spherical, order, z) } => spherical(J);
    /// √(π/2z)·Y of the order + ½. It is NaN unless the order is whole.
    SphericalY spherical_y(order, z) { any_order::bessel(Family::Y, Form::Spherical, order, z) } => spherical(Y);
    /// √(π/2z)·I of the order + ½. It is NaN unless the order is whole.
    SphericalI spherical_i(order, z) { any_order::bessel(Family::I, Form::Spherical, order, z) } => spherical(I);
    /// √(π/2z)·K of the order + ½. It is NaN unless the order is whole.
    SphericalK spherical_k(order, z) { any_order::bessel(Family::K, Form::Spherical, order, z) } => spherical(K);
    /// √(π/2z)·(J + i·Y) of the order + ½. It is NaN unless the order is whole.
    SphericalHankel1 spherical_hankel1(order, z) { any_order::hankel1(Form::Spherical, order, z) } => spherical(Hankel1);
    /// √(π/2z)·(J − i·Y) of the order + ½. It is NaN unless the order is whole.
    SphericalHankel2 spherical_hankel2(order, z) { any_order::hankel2(Form::Spherical, order, z) } => spherical(Hankel2);

    }};
}

macro_rules! functions {
    ($(#[$doc:meta] $Operation:ident $name:ident($z:ident: $Bound:ident) $algorithm:block $($real:block)? => $derivative:expr;)+) => {
        $(#[$doc]
        #[inline(always)]
        pub fn $name<Z: $Bound>($z: Z) -> Z {
            let $z = lift($z.complex_twin());
            $(if const { !Z::KIND.is_complex() } {
                let $z = $z.0;
                return Z::from_complex_twin(round(($real, $z)));
            })?
            Z::from_complex_twin(round($algorithm))
        })+

        /// Whether [`crate::lanes`] can vectorize this function. It can for every real function, and for the complex
        /// error functions. The others branch too much.
        pub(crate) const fn has_lanes<F: Named>() -> bool {
            is::<F>("faddeeva", true) || is::<F>("erf", true) || is::<F>("erfc", true) || is::<F>("erfcx", true)
                || is::<F>("erfi", true) || is::<F>("dawson", true) $(|| is::<F>(stringify!($name), false))+
        }

        #[inline(always)]
        pub(crate) fn on_lanes<F: Named, T: Format>((x, y): Parts<T>) -> Parts<T> {
            $(if const { is::<F>(stringify!($name), true) } {
                let $z = (x, y);
                return $algorithm;
            }
            $(if const { is::<F>(stringify!($name), false) } {
                let $z = x;
                let value = $real;
                return (value, value);
            })?)+
            (Fp::new(f64::NAN), Fp::new(f64::NAN))
        }
    };
}

__special_functions!([functions]);

macro_rules! functions_of_an_order {
    ($(#[$doc:meta] $Operation:ident $name:ident($order:ident, $z:ident) $algorithm:block => $derivative:expr;)+) => {$(
        #[$doc]
        ///
        /// The order may be negative. Beyond ±[`MAX_ORDER`] the result is NaN.
        #[inline(always)]
        pub fn $name<Z: FullPrecision>($order: Z::Real, $z: Z) -> Z {
            let ($order, $z) = (Fp($order), lift($z));
            round($algorithm)
        }
    )+};
}

__bessel_functions!([functions_of_an_order]);
