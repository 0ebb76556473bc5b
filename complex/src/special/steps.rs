//! The complex arithmetic that the special functions share.

use crate::arithmetic::plain::{mul_add, mul_real, neg};
use crate::cores::table::Table;
use crate::precise::{Dw, Format, Fp, Parts, select};

/// A complex number with double-word parts.
pub type Sums<T> = (Dw<T>, Dw<T>);

#[inline(always)]
pub fn parts<T: Format>(re: f64, im: f64) -> Parts<T> {
    (Fp::new(re), Fp::new(im))
}

#[inline(always)]
pub fn undefined<T: Format>() -> Parts<T> {
    parts(f64::NAN, f64::NAN)
}

#[inline(always)]
pub fn sizes<T: Format>((x, y): Parts<T>) -> Parts<T> {
    (x.abs(), y.abs())
}

/// The value, or its conjugate where `sign` is negative.
#[inline(always)]
pub fn mirrored<T: Format>((re, im): Parts<T>, sign: Fp<T>) -> Parts<T> {
    (re, im.times_sign_of(sign))
}

/// An odd function at z, from its value in the first quadrant.
#[inline(always)]
pub fn odd<T: Format>((re, im): Parts<T>, (x, y): Parts<T>) -> Parts<T> {
    (re.times_sign_of(x), im.times_sign_of(y))
}

#[inline(always)]
pub fn zero_if<T: Format>(vanishes: bool, part: Fp<T>) -> Fp<T> {
    select(vanishes, Fp::new(0.0), part)
}

#[inline(always)]
pub fn norm_sqr<T: Format>((x, y): Parts<T>) -> Fp<T> {
    x.fma(x, y * y)
}

#[inline(always)]
pub fn product<T: Format>((a, b): Parts<T>, (c, d): Parts<T>) -> Parts<T> {
    (a.fma(c, -(b * d)), a.fma(d, b * c))
}

/// 1 / z, for a z whose squared modulus is a normal number.
#[inline(always)]
pub fn reciprocal<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    mul_real((x, -y), norm_sqr(z).close_reciprocal())
}

#[inline(always)]
pub fn product_of_sums<T: Format>((a, b): Sums<T>, (c, d): Sums<T>) -> Sums<T> {
    ((a * c - b * d).normalized(), (a * d + b * c).normalized())
}

/// A complex multiply-add in double-word arithmetic. The high words of the result do not depend on any low word, which
/// shortens the dependency chain of a recurrence.
#[inline(always)]
pub fn mul_add_of_sums<T: Format>((a, b): Sums<T>, (c, d): Sums<T>, (e, f): Sums<T>) -> Sums<T> {
    let high = |x: Sums<T>| (x.0.hi, x.1.hi);
    let low =
        mul_add(high((a, b)), (c.lo, d.lo), mul_add((a.lo, b.lo), high((c, d)), (e.lo, f.lo)));
    (
        Dw { lo: low.0, ..e }.plus_product(a.hi, c.hi).plus_product(-b.hi, d.hi),
        Dw { lo: low.1, ..f }.plus_product(a.hi, d.hi).plus_product(b.hi, c.hi),
    )
}

/// A complex quotient in double-word arithmetic, for a divisor in the range of [`reciprocal`].
#[inline(always)]
pub fn quotient_of_sums<T: Format>(dividend: Sums<T>, divisor: Sums<T>) -> Sums<T> {
    let inverse = reciprocal(rounded(divisor));
    let high = product(rounded(dividend), inverse);
    let low = product(rounded(mul_add_of_sums(sums(neg(high)), divisor, dividend)), inverse);
    (Dw { hi: high.0, lo: low.0 }, Dw { hi: high.1, lo: low.1 })
}

#[inline(always)]
pub fn sums<T: Format>((x, y): Parts<T>) -> Sums<T> {
    (x.into(), y.into())
}

#[inline(always)]
pub fn rounded<T: Format>((x, y): Sums<T>) -> Parts<T> {
    (x.rounded(), y.rounded())
}

/// The number `digits`·2^`exponent`, which may lie far outside the range of a float.
#[derive(Clone, Copy)]
pub struct Scaled<T> {
    pub digits: Parts<T>,
    pub exponent: i32,
}

impl<T: Format> Scaled<T> {
    #[inline(always)]
    pub fn times(self, factor: Parts<T>) -> Parts<T> {
        let (mut digits, mut exponent) = (product(self.digits, factor), self.exponent);
        if exponent.abs() >= T::MAX_EXPONENT {
            // Three multiplications are enough to take a subnormal number to infinity. The smaller steps come first, so
            // that a result not far below the normal range is rounded only once.
            let last = (T::MAX_EXPONENT - 1) * exponent.signum();
            digits = (digits.0.times_pow2(exponent - last), digits.1.times_pow2(exponent - last));
            exponent = last;
        }
        mul_real(digits, Fp::pow2(exponent))
    }
}

/// Runs `$step` for each k below `count`, in descending order. The loop is unrolled, so that what a step reads from a
/// [`Table`] becomes an immediate.
macro_rules! downwards {
    ($k:ident in ..$count:expr => $step:expr) => {
        downwards!($k, $count, $step, 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0)
    };
    ($k:ident, $count:expr, $step:expr, $($index:literal)+) => {
        let count: usize = $count;
        debug_assert!(count <= [$($index),+].len());
        $(if count > $index {
            let $k: usize = $index;
            $step;
        })+
    };
}
pub(super) use downwards;

impl<const S: usize, const D: usize> Table<S, D> {
    #[inline(always)]
    pub(super) fn at_complex<T: Format>(&self, z: Parts<T>) -> Parts<T> {
        let top = self.len::<T>() - 1;
        let mut sum = (z.0.fma(self.word(top), self.word(top - 1)), z.1 * self.word(top));
        downwards!(k in ..top - 1 => sum = mul_add(sum, z, (self.word(k), Fp::new(-0.0))));
        sum
    }
}
