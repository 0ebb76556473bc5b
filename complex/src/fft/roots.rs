//! Roots of unity, computed in integer arithmetic. So roots of a constant order are compile-time constants, and every
//! host computes the same tables.

use crate::Complex64;

/// The number of fraction bits in each fixed-point part of a root.
pub const FRACTION_BITS: u32 = 62;

const ONE: u64 = 1 << FRACTION_BITS;

/// π/4, with 64 fraction bits.
const EIGHTH_TURN: u128 = 0xC90F_DAA2_2168_C235;

/// exp(−2πi·k/n) in fixed point, each part within 2⁻⁶⁰. It has the symmetries of the circle exactly.
pub const fn fixed_root(k: u64, n: u64) -> (i64, i64) {
    let eighths = 8 * (k % n) as u128;
    let (octant, rest) = (eighths / n as u128, eighths % n as u128);
    let from_an_axis = if octant % 2 == 0 { rest } else { n as u128 - rest };
    let angle = ((from_an_axis * EIGHTH_TURN / n as u128) >> (64 - FRACTION_BITS)) as u64;

    // Taylor's series, by Horner's rule. The first term that is left out is below 2⁻⁶⁸.
    let (square, mut cos, mut sinc, mut term) = (product(angle, angle), ONE, ONE, 9);
    while term > 0 {
        cos = ONE - product(square, cos) / ((2 * term - 1) * (2 * term));
        sinc = ONE - product(square, sinc) / ((2 * term) * (2 * term + 1));
        term -= 1;
    }
    let (cos, sin) = (cos as i64, product(angle, sinc) as i64);
    let sin = if from_an_axis == n as u128 { cos } else { sin };
    match octant {
        0 => (cos, -sin),
        1 => (sin, -cos),
        2 => (-sin, -cos),
        3 => (-cos, -sin),
        4 => (-cos, sin),
        5 => (-sin, cos),
        6 => (sin, cos),
        _ => (cos, sin),
    }
}

const fn product(a: u64, b: u64) -> u64 {
    ((a as u128 * b as u128 + ONE as u128 / 2) >> FRACTION_BITS) as u64
}

/// The nearest f64 to a fixed-point number.
pub const fn to_float(fixed: i64) -> f64 {
    fixed as f64 / ONE as f64
}

/// exp(−2πi·k/N) for each k.
pub const fn all_roots<const N: usize>() -> [Complex64; N] {
    let (mut roots, mut k) = ([Complex64::ZERO; N], 0);
    while k < N {
        let (re, im) = fixed_root(k as u64, N as u64);
        roots[k] = Complex64::new(to_float(re), to_float(im));
        k += 1;
    }
    roots
}
