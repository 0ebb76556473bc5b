//! Counter-based random numbers: each depends only on a seed and an index, and has the same bits everywhere.
//!
//! ```
//! use argand_complex::{Complex32, random};
//!
//! let seed = 2024;
//! let power: f32 = (0..10_000).map(|k| random::normal::<Complex32>(seed, k).norm_sqr()).sum();
//! assert!((power / 10_000.0 - 1.0).abs() < 0.05);
//! ```
//!
//! There is no state, so any thread can draw any index. Different seeds, different indices and the two
//! distributions give independent numbers. Different types do not. A real number is the real part of the complex one
//! (times √2 for [`normal`]), and an `f32` is close to the `f64`.
//!
//! Both functions take [`Numeric`] types, so they serve in formulas too. They are not for cryptography.

use crate::generic::Numeric;
use crate::ghost::Number;
use crate::precise::{Format, Fp};
use crate::unrolled::each;
use crate::{ComplexFloat, ComplexOf, real};

/// A number whose parts are each uniform in [0, 1), as multiples of 2⁻²⁴ in `f32` and of 2⁻⁵³ in `f64`.
#[inline(always)]
pub fn uniform<N: Numeric>(seed: u64, index: N::Index) -> N {
    N::uniform(seed, index)
}

/// A normally distributed number with mean 0, for which |z|² has mean 1. So each part of a complex number has variance
/// ½.
#[inline(always)]
pub fn normal<N: Numeric>(seed: u64, index: N::Index) -> N {
    N::normal(seed, index)
}

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): 128 random bits for each counter and key.
///
/// The two distributions take the seed as the key, and the index as the counter's first two words, low word first.
/// The third word is 0 for [`uniform`] and 1 for [`normal`], and the last is 0.
#[inline(always)]
pub fn philox(mut counter: [u32; 4], mut key: [u32; 2]) -> [u32; 4] {
    each::<10>(
        #[inline(always)]
        |_| {
            let [first_low, first_high] = split(0xd251_1f53 * u64::from(counter[0]));
            let [third_low, third_high] = split(0xcd9e_8d57 * u64::from(counter[2]));
            counter = [
                third_high ^ counter[1] ^ key[0],
                third_low,
                first_high ^ counter[3] ^ key[1],
                first_low,
            ];
            key = [key[0].wrapping_add(0x9e37_79b9), key[1].wrapping_add(0xbb67_ae85)];
        },
    );
    counter
}

#[inline(always)]
fn split(long: u64) -> [u32; 2] {
    [long as u32, (long >> 32) as u32]
}

#[inline(always)]
fn bits(seed: u64, index: u64, distribution: u32) -> [u64; 2] {
    let [low, high] = split(index);
    let [a, b, c, d] = philox([low, high, distribution, 0], split(seed));
    [u64::from(b) << 32 | u64::from(a), u64::from(d) << 32 | u64::from(c)]
}

#[doc(hidden)] // For the steps of formulas.
#[inline(always)]
pub fn uniform_number<N: Number>(seed: u64, index: u64) -> N {
    #[inline(always)]
    fn fraction<T: Format>(bits: u64) -> T {
        (Fp(T::of_i64((bits >> (64 - T::PRECISION)) as i64)) * Fp::pow2(-T::PRECISION)).0
    }
    let [re, im] = bits(seed, index, 0);
    N::from_parts(fraction(re), fraction(im))
}

/// The Box–Muller transform. The radius comes from 63 random bits in either precision, so the tails reach 9σ.
#[doc(hidden)] // For the steps of formulas.
#[inline(always)]
pub fn normal_number<N: Number>(seed: u64, index: u64) -> N {
    let [size, turns] = bits(seed, index, 1);
    // Setting the last bit keeps the logarithm's argument from being 0.
    let uniform = Fp(<N::Real>::of_i64((size >> 1 | 1) as i64)) * Fp::pow2(-63);
    let radius = (Fp(real::ln(uniform.0)) * if N::IS_COMPLEX { -1.0 } else { -2.0 }).sqrt();
    let z = ComplexOf::<N::Real>::cis_turns(turns).scale(radius.0);
    N::from_parts(z.re(), z.im())
}
