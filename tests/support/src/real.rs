//! Each function of `real` as a value, the standard library's twin of it, and inputs for it.

use crate::bounds::{Measure, Truth};
use crate::inputs::Kind;
use argand::{ElementKind, Part, Real, real};
use fastrand::Rng;
use std::ops::Rem;

/// Up to three arguments, each exact in the type under test. `powi`'s exponent is an `i32`.
pub type Arguments = [f64; 3];

pub type Body = fn(Arguments) -> f64;

pub struct Function {
    pub name: &'static str,
    pub arity: usize,
    /// The error bound in ULP, which is ½ for a correctly rounded function.
    pub bound: f64,
    in_f32: Body,
    in_f64: Body,
    /// The standard library's function, in f64.
    pub standard: Body,
}

macro_rules! functions {
    (Exact) => { 0.5 };
    (Close) => { 1.0 };
    ($(#[$doc:meta] $name:ident($x:ident $(, $y:ident)* $(; $n:ident)?) $algorithm:block $bound:ident $(=> $derivative:tt)?;)+) => {
        [$({
            fn body<T: Real>([$x, $($y,)* $($n,)? ..]: Arguments) -> f64 {
                real::$name($x.cast::<T>() $(, $y.cast())* $(, $n as i32)?).cast()
            }
            Function {
                name: stringify!($name),
                arity: [stringify!($x) $(, stringify!($y))* $(, stringify!($n))?].len(),
                bound: functions!($bound),
                in_f32: body::<f32>,
                in_f64: body::<f64>,
                standard: |[$x, $($y,)* $($n,)? ..]| $x.$name($($y),* $($n as i32)?),
            }
        }),+]
    };
}

pub fn all() -> &'static [Function] {
    &const { argand::__real_functions!([functions]) }
}

pub fn by_name(name: &str) -> &'static Function {
    all().iter().find(|function| function.name == name).expect(name)
}

impl Function {
    pub fn body(&self, part: ElementKind) -> Body {
        if part == ElementKind::F64 { self.in_f64 } else { self.in_f32 }
    }

    /// Arguments of any kind, special values included, and half of the time where this function is hardest.
    pub fn draw(&self, part: ElementKind, rng: &mut Rng) -> Arguments {
        let kind = Kind::any(rng);
        let ((x, y), (z, _)) = (kind.draw(part, rng), kind.draw(part, rng));
        let (x, y, share) = (rounded(part, x), rounded(part, y), 2.0 * rng.f64() - 1.0);
        let range = if part == ElementKind::F64 { 750.0 } else { 105.0 };
        let [x, y, z] = match (self.name, rng.u8(..4)) {
            ("powi", 0) => [x, rng.i8(-9..=9).into(), 0.0],
            ("powi", _) => [x, (share * range / x.abs().ln()) as i32 as f64, 0.0],
            ("powf", 0) => [x, (share * range / x.abs().ln()).round(), 0.0],
            ("powf", 1) => [x.abs(), share * range / x.abs().ln(), 0.0],
            ("powf", 2) => {
                let x = 0.7 + 0.72 * rng.f64();
                [x, share * range / x.ln(), 0.0]
            }
            ("mul_add", 0 | 1) => [x, y, -x * y],
            ("rem" | "rem_euclid", 0) => [y * (share * 1e3).round(), y, 0.0],
            ("round" | "round_ties_even", 0) => [x.trunc() + 0.5, 0.0, 0.0],
            (_, 0) => [share, y, z],
            _ => [x, y, z],
        };
        let y = if self.name == "powi" { y } else { rounded(part, y) };
        let mut arguments = [rounded(part, x), y, rounded(part, z)];
        arguments[self.arity..].fill(0.0);
        arguments
    }
}

pub fn rounded(part: ElementKind, x: f64) -> f64 {
    if part == ElementKind::F64 { x } else { (x as f32).into() }
}

/// The error in ULP. A NaN is right only where the true value is a NaN.
pub fn error(part: ElementKind, found: f64, right: Truth) -> f64 {
    if found.is_nan() && right.hi.is_nan() {
        return 0.0;
    }
    Measure::EachPart.error(part, [found, 0.0], [right, 0.0.into()])
}
