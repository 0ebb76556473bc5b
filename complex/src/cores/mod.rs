//! The real functions that all others are made of. Most return a high and a low word.
//!
//! A part is within 2 ULP if its relative error before the last rounding is under 1.5u, where u is
//! 2^-precision. Each core spends under 0.5u of that, but for an angle, whose run is rounded.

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
