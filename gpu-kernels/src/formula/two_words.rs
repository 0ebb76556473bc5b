//! Complex sums in double-word arithmetic, for the products of tall blocks.

use crate::FullPrecision;
use crate::precise::{Dw, Fp, select};

/// x + y, and its rounding error. The error of a non-finite sum is 0, so that an infinity does not become a NaN.
#[inline(always)]
pub fn carry<Z: FullPrecision>(x: Z, y: Z) -> (Z, Z) {
    let part = |x, y| {
        let Dw { hi, lo } = Dw::sum(Fp(x), Fp(y));
        (hi.0, select(lo.is_finite(), lo, Fp::new(0.0)).0)
    };
    let (re, im) = (part(x.re(), y.re()), part(x.im(), y.im()));
    (Z::new(re.0, im.0), Z::new(re.1, im.1))
}

/// Adds two double-word sums, each given as (high, low).
#[inline(always)]
pub fn merge_words<Z: FullPrecision>(ours: (Z, Z), theirs: (Z, Z)) -> (Z, Z) {
    let (high, error) = carry(ours.0, theirs.0);
    (high, error + (ours.1 + theirs.1))
}
