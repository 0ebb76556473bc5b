//! Functions of `f32` and `f64`, with the same bits on the CPU and the GPU.
//!
//! ```
//! use argand_complex::real;
//!
//! assert_eq!(real::hypot(3.0_f32, 4.0), 5.0);
//! assert_eq!(real::sin(1e22_f64), -0.8522008497671888);
//! assert_eq!(real::rem(31.415926_f32, core::f32::consts::TAU), 6.283184);
//! ```
//!
//! Names and meanings are the standard library's. They are free functions because on the host an
//! inherent `x.sin()` would win over a trait's, and give other bits. Each is exact, which means
//! correctly rounded, or is within 1 ULP, for every input. Zeros, infinities and NaNs follow C17 Annex F.

mod circular;
pub(crate) mod exact;
mod exp;
mod hyperbolic;
mod inverse_circular;
pub(crate) mod ln;
mod pow;
mod roots;

use crate::Real;
use crate::named::{Named, is};
use crate::precise::{Format, Fp};

/// Hands the rows to a macro, after any further tokens. A row reads
/// `name(real arguments [; whole argument]) { algorithm } Exact|Close;`. From it come the function,
/// its C function, and the tests of both.
#[doc(hidden)]
#[macro_export]
macro_rules! __real_functions {
    ([$($next:tt)+] $($first:tt)*) => { $($next)+! { $($first)*

    /// √x.
    sqrt(x) { x.sqrt() } Exact;
    /// x·a + b, rounded once.
    mul_add(x, a, b) { x.fma(a, b) } Exact;
    /// The largest whole number that is not above x.
    floor(x) { exact::floor(x) } Exact => [0];
    /// The smallest whole number that is not below x.
    ceil(x) { exact::ceil(x) } Exact => [0];
    /// The nearest whole number, and of two the further from zero.
    round(x) { exact::round(x) } Exact => [0];
    /// The nearest whole number, and of two the even one.
    round_ties_even(x) { exact::round_ties_even(x) } Exact => [0];
    /// x without its fraction.
    trunc(x) { x.trunc() } Exact => [0];
    /// x − y·trunc(x / y): what `%` gives on the CPU, though not on the GPU.
    rem(x, y) { exact::rem(x, y) } Exact => [1, of_remainder(x, y, x.rem(y))];
    /// x − |y|·floor(x / |y|), which is not negative, and can round up to |y|.
    rem_euclid(x, y) { exact::rem_euclid(x, y) } Exact => [1, of_remainder(x, y, x.rem_euclid(y))];

    /// The cube root.
    cbrt(x) { roots::cbrt(x) } Close;
    /// √(x² + y²), with no overflow or underflow on the way.
    hypot(x, y) { roots::hypot(x, y) } Close => [x.joined(y).signum().re(), x.joined(y).signum().im()];
    /// eˣ.
    exp(x) { exp::exp(x) } Close;
    /// 2ˣ.
    exp2(x) { exp::exp2(x) } Close;
    /// eˣ − 1, with no loss near zero.
    exp_m1(x) { exp::exp_m1(x) } Close;
    /// The natural logarithm.
    ln(x) { ln::ln(x) } Close;
    /// ln(1 + x), with no loss near zero.
    ln_1p(x) { ln::ln_1p(x) } Close;
    /// The logarithm to base 2.
    log2(x) { ln::log2(x) } Close;
    /// The logarithm to base 10.
    log10(x) { ln::log10(x) } Close;
    /// xⁿ.
    powi(x; n) { pow::powi(x, n) } Close;
    /// xʸ.
    powf(x, y) { pow::powf(x, y) } Close;
    /// The sine.
    sin(x) { circular::sin_cos(x).0 } Close;
    /// The cosine.
    cos(x) { circular::sin_cos(x).1 } Close;
    /// The tangent.
    tan(x) { circular::tan(x) } Close;
    /// The inverse sine, in [−π/2, π/2].
    asin(x) { inverse_circular::asin(x) } Close;
    /// The inverse cosine, in [0, π].
    acos(x) { inverse_circular::acos(x) } Close;
    /// The inverse tangent, in [−π/2, π/2].
    atan(x) { inverse_circular::atan(x) } Close;
    /// The angle of the point (x, y), in [−π, π].
    atan2(y, x) { inverse_circular::atan2(y, x) } Close => [x.joined(y).inv_or_zero().re(), x.joined(y).inv_or_zero().im()];
    /// The hyperbolic sine.
    sinh(x) { hyperbolic::sinh(x) } Close;
    /// The hyperbolic cosine.
    cosh(x) { hyperbolic::cosh(x) } Close;
    /// The hyperbolic tangent.
    tanh(x) { hyperbolic::tanh(x) } Close;
    /// The inverse hyperbolic sine.
    asinh(x) { hyperbolic::asinh(x) } Close;
    /// The inverse hyperbolic cosine.
    acosh(x) { hyperbolic::acosh(x) } Close;
    /// The inverse hyperbolic tangent.
    atanh(x) { hyperbolic::atanh(x) } Close;

    }};
}

macro_rules! functions {
    (Exact) => { " Exact." };
    (Close) => { " Within 1 ULP." };
    ($(#[doc = $summary:literal] $name:ident($($x:ident),+ $(; $n:ident)?) $algorithm:block $bound:ident $(=> $derivative:tt)?;)+) => {$(
        #[doc = concat!($summary, functions!($bound))]
        #[inline(always)]
        pub fn $name<T: Real>($($x: T),+ $(, $n: i32)?) -> T {
            $(let $x = Fp($x);)+
            let Fp(result) = $algorithm;
            result
        }
    )+};
}

__real_functions!([functions]);

/// The functions for [`crate::lanes`]. The exact functions are left out, since they are single instructions or loops.
macro_rules! lanes {
    (@has $name:ident Close) => { is::<F>(stringify!($name), false) };
    (@has $($other:tt)+) => { false };
    ($(#[$doc:meta] $name:ident($($x:ident),+ $(; $n:ident)?) $algorithm:block $bound:ident $(=> $derivative:tt)?;)+) => {
        pub(crate) const fn has_lanes<F: Named>() -> bool {
            $(lanes!(@has $name $bound $($n)?))||+
        }

        #[inline(always)]
        pub(crate) fn on_lanes<F: Named, T: Format>(arguments: [Fp<T>; 4]) -> Fp<T> {
            $(if const { lanes!(@has $name $bound $($n)?) } {
                let [$($x,)+ ..] = arguments;
                $(let $n = 0;)?
                return $algorithm;
            })+
            Fp::new(f64::NAN)
        }
    };
}

__real_functions!([lanes]);

/// [`sin`] and [`cos`], for little more than the cost of one.
#[inline(always)]
pub fn sin_cos<T: Real>(x: T) -> (T, T) {
    let (sin, cos) = circular::sin_cos(Fp(x));
    (sin.0, cos.0)
}
