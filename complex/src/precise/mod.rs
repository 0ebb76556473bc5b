//! The real arithmetic that algorithms are written in: floats that are never fused (`Fp`), double-words (`Dw`), and
//! double-words with an unbounded exponent (`Unbounded`).

mod double_word;
mod format;
mod fp;
mod halves;
mod hurried;
mod reciprocal;
mod unbounded;

pub use crate::arch::{leading_zeros, with_fma};
pub use double_word::Dw;
pub(crate) use format::Format;
pub use fp::{Fp, select};
pub(crate) use hurried::{Hurried, Outcome, usually};
pub use unbounded::Unbounded;

/// The real and imaginary parts. Unlike a struct, a pair is passed to and from functions in registers.
pub(crate) type Parts<T> = (Fp<T>, Fp<T>);
