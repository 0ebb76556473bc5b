//! Floats as fixed-point numbers, so that a scatter can add them in any order.
//!
//! A bin's *scale* is the exponent of its largest term. Each term is cut into signed *limbs* of [`LIMB_BITS`] bits,
//! counted down from that scale, and each limb is summed in its own 64-bit integer. Bits below the last limb are
//! dropped.

use super::exact::{Exact, convert, exact};
use crate::Real;
use argand_complex::precise::{Fp, leading_zeros, select};

/// The bits in a limb. The rest of its 64-bit sum is headroom for [`MOST_SCATTERED`] terms.
const LIMB_BITS: i32 = 30;
const LIMB_MASK: u64 = (1 << LIMB_BITS) - 1;

/// The most floats that can go to one bin.
pub const MOST_SCATTERED: u64 = 1 << (63 - LIMB_BITS);

/// The number of limbs, chosen so that all the dropped bits together stay under a quarter of an ULP of the largest
/// term.
pub const fn limbs_for(part_bytes: usize) -> usize {
    if part_bytes == 4 { 2 } else { 3 }
}

#[inline(always)]
const fn infinite_scale<R: Real>() -> u32 {
    2 * Fp::<R>::MAX_EXPONENT as u32 + 1
}

/// The biased exponent, plus 1 for a NaN. So a bin's maximum also says whether it has an infinity or a NaN.
#[inline(always)]
pub fn scale_of<R: Real>(x: R) -> u32 {
    (Fp(x).exponent() + Fp::<R>::MAX_EXPONENT) as u32 + u32::from(Fp(x).is_nan())
}

/// Limb k of a term. In a bin that has an infinity, limbs 0 and 1 instead count the +∞ and the −∞ terms.
#[inline(always)]
pub fn limb<R: Real>(x: R, scale: u32, k: u32) -> i64 {
    let unit = scale.max(1) as i32 - Fp::<R>::MAX_EXPONENT + 1 - (k as i32 + 1) * LIMB_BITS;
    let (units, is_special) = (Fp(x).times_near_pow2(-unit), scale >= infinite_scale::<R>());
    // Every step is exact, except for bits that underflow, and those lie far below the last limb.
    let earlier = (units * Fp::pow2(-LIMB_BITS)).trunc();
    let own = select(is_special, Fp::new(0.0), (-earlier).fma(Fp::pow2(LIMB_BITS), units));
    let counted = Fp(x).is_infinite() & (k == u32::from(Fp(x).is_sign_negative()));
    i64::from(truncated(own.0) + i32::from(counted))
}

/// Truncates to an integer. The value must fit in an `i32`.
#[inline(always)]
fn truncated<R: Real>(x: R) -> i32 {
    match exact(x) {
        Exact::Single(x) => x as i32,
        Exact::Double(x) => x as i32,
        Exact::Signed(_) | Exact::Unsigned(_) => 0,
    }
}

/// The float nearest to the sums of the limbs.
#[inline(always)]
pub fn from_limbs<R: Real>([high, middle, low]: [i64; 3], scale: u32) -> R {
    const FRACTION_BITS: u32 = 2 * LIMB_BITS as u32;

    let carried = middle.wrapping_add(low >> LIMB_BITS);
    let whole = high.wrapping_add(carried >> LIMB_BITS);
    let fraction = (carried as u64 & LIMB_MASK) << LIMB_BITS | low as u64 & LIMB_MASK;
    let is_negative = whole < 0;
    let whole =
        select(is_negative, (!whole as u64).wrapping_add((fraction == 0).into()), whole as u64);
    let fraction =
        select(is_negative, fraction.wrapping_neg() & ((1 << FRACTION_BITS) - 1), fraction);

    // Keep the top 64 bits, with a sticky last bit for the rest, so that the conversion rounds correctly.
    let shift = leading_zeros(whole).min(FRACTION_BITS);
    let kept = fraction >> (FRACTION_BITS - shift);
    let top = whole << shift | kept | u64::from(kept << (FRACTION_BITS - shift) != fraction);
    let exponent = scale.max(1) as i32 - Fp::<R>::MAX_EXPONENT + 1 - LIMB_BITS - shift as i32;
    let size = Fp(convert::<u64, R>(top)).times_pow2(exponent);

    let is_nan = (scale > infinite_scale::<R>()) | (high != 0) & (middle != 0);
    let infinite = select(high != 0, Fp::new(f64::INFINITY), Fp::new(f64::NEG_INFINITY));
    let special = select(is_nan, Fp::new(f64::NAN), infinite);
    select(scale >= infinite_scale::<R>(), special, select(is_negative, -size, size)).0
}
