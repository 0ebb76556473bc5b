//! Integer powers, by repeated squaring in double-word arithmetic, with a separate exponent to avoid overflow.

use super::pow_ln::{self, has_logarithm};
use crate::arch::leading_zeros;
use crate::arithmetic::direction::is_moderate;
use crate::arithmetic::plain;
use crate::cores::range::{common_exponent, lifted, tiny_exponent};
use crate::precise::{Dw, Format, Fp, Parts, select};

#[inline(always)]
pub fn powi<T: Format>(z @ (x, y): Parts<T>, n: i64) -> Parts<T> {
    // The error of repeated squaring grows as n·u². Where the error bound applies, that matters only for f32, and only
    // for a z so close to 1 that n·ln z stays small for a huge n.
    let needs_logarithm =
        T::PRECISION == 24 && n.unsigned_abs() > 1 << 18 && plain::l1_norm((x - 1.0, y)) < 1e-3;
    if n == 2 && is_moderate(z) {
        square(z)
    } else if needs_logarithm {
        by_logarithm(z, n)
    } else {
        by_squaring(z, n)
    }
}

/// With y² taken exactly, the real part is accurate however much cancels (Kahan).
#[inline(always)]
fn square<T: Format>((x, y): Parts<T>) -> Parts<T> {
    let y_squared = Dw::product(y, y);
    (x.fma(x, -y_squared.hi) - y_squared.lo, (x + x) * y)
}

#[inline(always)]
fn by_logarithm<T: Format>(z: Parts<T>, n: i64) -> Parts<T> {
    let exactly = Dw::ordered_sum(Fp(T::of_i64(n & !0xffff)), Fp(T::of_i64(n & 0xffff)));
    pow_ln::careful(z, exactly, Fp::new(0.0))
}

#[inline(never)]
pub fn by_squaring<T: Format>(z @ (x, y): Parts<T>, n: i64) -> Parts<T> {
    match n {
        0 => return (Fp::new(1.0), Fp::new(0.0)),
        1 => return z,
        _ if !has_logarithm(z) => return by_logarithm(z, n),
        _ => {}
    }
    let mut base = Scaled { re: x.into(), im: y.into(), exponent: 0 }.rescaled();
    let mut lifts = (0, 0);
    if base.re.hi.is_below(tiny_exponent::<T>()) | base.im.hi.is_below(tiny_exponent::<T>()) {
        // The result's small part is proportional to z's tiny part. It is the real part only if x is tiny and n is odd.
        let ((re, re_lift), (im, im_lift)) = (lifted(x, base.exponent), lifted(y, base.exponent));
        (base.re, base.im) = (re.into(), im.into());
        lifts = select(n & 1 == 1, (re_lift, im_lift), (0, re_lift + im_lift));
    }
    if n < 0 {
        let norm_sqr = base.re * base.re + base.im * base.im;
        base = Scaled { re: base.re / norm_sqr, im: -base.im / norm_sqr, exponent: -base.exponent };
    }
    let count = n.unsigned_abs();
    let (mut power, mut bit) = (base, 1_u64 << (63 - leading_zeros(count | 1)) >> 1);
    while bit != 0 {
        power = power.times(power);
        if count & bit != 0 {
            power = power.times(base);
        }
        bit >>= 1;
    }
    let part =
        |part: Dw<T>, lift: i32| part.rounded().copysign(part.hi).times_pow2(power.exponent - lift);
    (part(power.re, lifts.0), part(power.im, lifts.1))
}

/// (re + im·i)·2^exponent.
#[derive(Clone, Copy)]
struct Scaled<T> {
    re: Dw<T>,
    im: Dw<T>,
    exponent: i32,
}

impl<T: Format> Scaled<T> {
    /// A power whose exponent reaches this never comes back into range, so the exponent can saturate here.
    const FAR: i32 = 1 << 20;

    #[inline(always)]
    fn rescaled(self) -> Self {
        let e = common_exponent((self.re.hi, self.im.hi));
        let exponent = (self.exponent + e).clamp(-Self::FAR, Self::FAR);
        Self { re: self.re.scaled(Fp::pow2(-e)), im: self.im.scaled(Fp::pow2(-e)), exponent }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        let re = (self.re * other.re - self.im * other.im).normalized_with_sign();
        let im = (self.re * other.im + self.im * other.re).normalized_with_sign();
        Self { re, im, exponent: self.exponent + other.exponent }.rescaled()
    }
}
