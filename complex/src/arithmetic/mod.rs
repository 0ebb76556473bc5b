//! Products, quotients and the modulus.
//!
//! Each accurate function has a straight-line path for operands of ordinary size. One test sends all other operands to
//! a slow path, named `careful`, which is kept out of line so that it costs the caller no registers.

pub mod abs;
pub mod direction;
pub mod div;
pub mod mul_accurate;
pub mod plain;
pub mod signum;
