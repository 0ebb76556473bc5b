//! Short FFTs that one thread computes in its registers.
//!
//! ```
//! use argand_complex::{c32, fft};
//!
//! let x = [c32(1.0, 0.0), c32(2.0, 0.0), c32(3.0, 0.0), c32(4.0, 0.0)];
//! let spectrum = fft::forward(x);
//! assert_eq!(spectrum, [c32(10.0, 0.0), c32(-2.0, 2.0), c32(-2.0, 0.0), c32(-2.0, -2.0)]);
//! assert_eq!(fft::inverse(spectrum), x);
//! ```
//!
//! The length may be from 1 to 64, and the signs and scaling are NumPy's. A prime factor p costs about p
//! instructions per element. Half types compute in f32.

#[doc(hidden)] // For the block-wide transform, and for formulas.
pub mod butterflies;
#[doc(hidden)] // For the tables of formulas.
pub mod roots;

use crate::ComplexFloat;
use crate::complex_float::{lift, round};
use crate::precise::Fp;
use crate::unrolled::mapped;
use butterflies::butterfly;

/// X\[k\] = Σ x\[j\]·exp(−2πi·jk/N).
#[inline(always)]
pub fn forward<Z: ComplexFloat, const N: usize>(x: [Z; N]) -> [Z; N] {
    mapped(butterfly(mapped(x, lift)), round)
}

/// x\[j\] = Σ X\[k\]·exp(2πi·jk/N) / N.
#[inline(always)]
pub fn inverse<Z: ComplexFloat, const N: usize>(x: [Z; N]) -> [Z; N] {
    // Exchanging the parts before and after a forward transform gives the inverse transform.
    let turned = butterfly(mapped(mapped(x, lift), |(re, im)| (im, re)));
    let scale = Fp::new(const { 1.0 / N as f64 });
    mapped(turned, |(im, re)| round((re * scale, im * scale)))
}
