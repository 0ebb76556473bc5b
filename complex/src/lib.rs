//! Complex numbers for CUDA device code and for the host, with the same bits on both.
//!
//! ```
//! use argand_complex::Complex32;
//!
//! let z = Complex32::new(3.0, 4.0);
//! assert_eq!(z / Complex32::new(1.0, -2.0), Complex32::new(-1.0, 2.0));
//! assert_eq!((2.0 * z).abs(), 10.0);
//! ```
//!
//! The crate builds unchanged for the CPU, for rustc's `nvptx64-nvidia-cuda` target and under
//! Rust-CUDA. Without the default feature `std` it builds for bare metal too. [`ComplexFloat`] lists
//! every function with its error bound, and [`real`] has those of real numbers.
//!
//! `*` takes four products and no FMA, so it commutes and is within √5·u of the result's modulus.
//! `/` keeps each part within 1 ULP for every input, and treats infinities as C17 Annex G does.
//! A real operand is applied to the parts directly, without first being converted to a complex number.

#![no_std]
#![allow(private_bounds, reason = "a bound on `Real` must not bring `Format`'s items into view")]
#![cfg_attr(target_arch = "nvptx64", feature(asm_experimental_arch))]

#[cfg(all(feature = "std", not(target_arch = "nvptx64")))]
extern crate std;

mod arch;
mod arithmetic;
mod complex_float;
mod convert;
mod cores;
mod element;
mod elementary;
pub mod fast;
pub mod fft;
mod floating;
mod functions;
pub mod generic;
pub mod ghost;
mod interop;
#[doc(hidden)] // For argand's `Cpu`.
pub mod lanes;
pub mod matrix;
mod named;
mod odd;
mod operators;
mod part;
#[cfg(not(target_arch = "nvptx64"))]
mod portable;
#[doc(hidden)] // For argand-kernels, whose sums are built on it.
pub mod precise;
pub mod random;
pub mod real;
pub mod special;
mod text;
mod types;
pub mod unrolled;

mod sealed {
    pub trait Sealed {}
}

pub use complex_float::{FullPrecision, Wide};
pub use convert::{SliceCastError, as_parts, as_parts_mut, from_parts, from_parts_mut};
pub use element::{Element, ElementKind, ElementOrBool, ElementType, Plain};
pub use floating::{Floating, FullFloating, MagnitudeOf, Widened};
pub use functions::ComplexFloat;
pub use half::{bf16, f16};
#[cfg(feature = "num-complex")]
pub use interop::{as_num_complex, as_num_complex_mut, from_num_complex, from_num_complex_mut};
pub use part::{Arithmetic, ComplexOf, Factor, Part, PartOf, Real, ScalarOf};
pub use text::ParseComplexError;
pub use types::{
    Complex32, Complex64, ComplexBf16, ComplexF16, ComplexI8, ComplexI16, ComplexU8, c32, c64,
};
