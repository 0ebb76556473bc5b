//! Products with FMAs, whose first factor may be real where the second is complex.

use crate::ghost::Number;
use argand_complex::precise::Fp;

#[inline(always)]
pub fn parts<N: Number>(number: N) -> [Fp<N::Real>; 2] {
    let (re, im) = number.into_parts();
    [Fp(re), Fp(im)]
}

/// A real factor multiplies each part.
#[inline(always)]
pub fn product<A: Number, Y: Number<Real = A::Real>>(factor: A, y: Y) -> Y {
    let ([a, b], [c, d]) = (parts(factor), parts(y));
    match A::IS_COMPLEX {
        true => Y::from_parts((-b).fma(d, a * c).0, b.fma(c, a * d).0),
        false => Y::from_parts((a * c).0, (a * d).0),
    }
}

/// factor·y + addend. Where all are complex, it has the bits of `mul_add`.
#[inline(always)]
pub fn mul_add<A: Number, Y: Number<Real = A::Real>>(factor: A, y: Y, addend: Y) -> Y {
    let ([a, b], [c, d], [e, f]) = (parts(factor), parts(y), parts(addend));
    let (re, im) = (a.fma(c, e), a.fma(d, f));
    match A::IS_COMPLEX {
        true => Y::from_parts((-b).fma(d, re).0, b.fma(c, im).0),
        false => Y::from_parts(re.0, im.0),
    }
}
