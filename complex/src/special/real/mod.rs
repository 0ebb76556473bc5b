//! The special functions of a real argument, which need a fraction of the complex ones' work.

pub mod bessel;
#[rustfmt::skip]
mod coefficients;
pub mod erf;
pub mod gamma;
pub mod modified_bessel;
