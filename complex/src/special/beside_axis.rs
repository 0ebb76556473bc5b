//! J and Y of orders 0 and 1 close to the positive real axis, by their Taylor series about a point on it. There the
//! imaginary part is far smaller than the exponentials that the general method combines, and would be lost to
//! cancellation.

use super::real::bessel::{j, y};
use crate::precise::{Format, Fp, Parts, select, with_fma};

/// Whether x + iy is close enough to the positive real axis for this series: |y| < min(x, 1) / 12.
#[inline(always)]
pub fn is_close<T: Format>((x, y): Parts<T>) -> bool {
    y.abs() * 12.0 < x.sorted(Fp::new(1.0)).1
}

/// Y if `IS_Y`, and otherwise J.
#[cold]
#[inline(never)]
pub fn bessel<T: Format, const IS_Y: bool, const ORDER: u32>(z: Parts<T>) -> Parts<T> {
    // Real data takes this path for every element, so it needs the FMA instruction even though it is out of line.
    with_fma(
        #[inline(always)]
        || series::<T, IS_Y, ORDER>(z),
    )
}

#[inline(always)]
fn series<T: Format, const IS_Y: bool, const ORDER: u32>((x, height): Parts<T>) -> Parts<T> {
    let (zeroth, first) =
        if IS_Y { (y::<T, 0>(x), y::<T, 1>(x)) } else { (j::<T, 0>(x), j::<T, 1>(x)) };
    if height.is_zero() {
        return (select(ORDER == 0, zeroth, first), height);
    }
    let (ratio, square) = (height / x, height * height);
    // a, b, c and d are the last four terms, the latest first, each without its power of i. The first
    // derivatives are DLMF 10.6.2 and 10.6.3.
    let (mut a, mut b) =
        select(ORDER == 0, (-height * first, zeroth), (height.fma(zeroth, -ratio * first), first));
    let (mut c, mut d) = (Fp::new(0.0), Fp::new(0.0));
    let (value, slope) = (b, a);
    let (mut re, mut im, mut k, mut sign) =
        (Fp::new(0.0), Fp::new(0.0), Fp::new(0.0), Fp::new(-1.0));
    // Each term is under a twelfth of the one before.
    for _ in 0..(T::PRECISION + 10) / 8 {
        for _ in 0..2 {
            // The recurrence comes from equating powers in Bessel's equation.
            let near = (k + 1.0) * k.fma(2.0, 1.0) * ratio * a
                + k.fma(k, -f64::from(ORDER)) * ratio * ratio * b;
            let far = square * ratio.fma(ratio.fma(d, c + c), b);
            (a, b, c, d) = (-(near + far) * ((k + 1.0) * (k + 2.0)).close_reciprocal(), a, b, c);
            k = k + 1.0;
        }
        (re, im, sign) = (b.fma(sign, re), a.fma(sign, im), -sign);
    }
    (value + re, slope + im)
}
