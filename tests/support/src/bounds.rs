//! The one table of error bounds. The tests enforce it, and docs/accuracy.md is written from it.

use argand::ElementKind;

/// What an error is measured against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Each part, in ULP of its own true value.
    EachPart,
    /// The distance from the true value, in ULP of its modulus.
    Modulus,
}

#[derive(Clone, Copy, Debug)]
pub struct Bound {
    pub ulp: f64,
    pub measure: Measure,
}

pub const BOUNDS: &[(Bound, &[&str])] = &[
    (Bound { ulp: 2.0, measure: Measure::EachPart }, &["div", "inv", "mul_accurate", "abs"]),
    (Bound { ulp: 3.0, measure: Measure::EachPart }, &["signum"]),
];

pub fn of(function: &str) -> Bound {
    BOUNDS.iter().find(|(_, functions)| functions.contains(&function)).expect(function).0
}

/// log₂ of the spacing of `part`'s numbers at `value`.
pub fn ulp_exponent(part: ElementKind, value: f64) -> i32 {
    let (precision, least) = if part == ElementKind::F64 { (53, -1074) } else { (24, -149) };
    let exponent = (value.to_bits() >> 52 & 0x7ff) as i32 - 1023;
    (exponent + 1 - precision).max(least)
}
