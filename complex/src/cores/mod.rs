//! The real functions that all others are built from. Most return a double-word result.
//!
//! A part is within 2 ULP if its relative error before the last rounding is under 1.5u, where u is 2^-precision. Each
//! function here uses under 0.5u of that budget. The exception is the angle, whose argument reduction rounds one
//! coordinate.

pub mod atan;
#[rustfmt::skip]
pub mod coefficients;
pub mod exp;
mod huge_angle;
pub mod log;
pub mod range;
pub mod root;
pub mod series;
pub mod sincos;
pub mod table;
