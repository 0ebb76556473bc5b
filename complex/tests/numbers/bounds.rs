//! Seeded tests of the arithmetic's bounds, against exact rational arithmetic.

use crate::parts;
use argand_complex::*;
use argand_testing::bounds::{self, ulp_exponent};
use argand_testing::inputs::{Kind, vector};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

/// A float times 2¹⁰⁷⁴, which is whole.
fn exact(x: f64) -> BigInt {
    let (digits, exponent, sign) = num_traits::Float::integer_decode(x);
    ((BigInt::from(digits) * sign) << (exponent + 1075)) >> 1
}

fn one() -> BigInt {
    exact(1.0)
}

fn ratio(numerator: BigInt, denominator: &BigInt) -> f64 {
    BigRational::new_raw(numerator, denominator.clone()).to_f64().unwrap()
}

/// The error of `found` from numerator / denominator, in ULP of the true value. Infinity stands for
/// all that lies beyond the largest float.
fn error<Z: FullPrecision>(found: f64, numerator: BigInt, denominator: &BigInt) -> f64 {
    let right = ratio(numerator.clone(), denominator);
    if found.is_infinite() || right.is_infinite() {
        return if right.cast::<Z::Scalar>().cast::<f64>() == found { 0.0 } else { f64::INFINITY };
    }
    let ulp = BigInt::from(1) << (ulp_exponent(Z::Scalar::KIND, right) + 1074);
    ratio((exact(found) * denominator - numerator * one()).abs(), &(denominator * ulp))
}

/// Pairs of every kind, a third of them made to cancel in a product, and a third in a quotient.
fn pairs<Z: FullPrecision>() -> impl Iterator<Item = (Z, Z)> {
    let mut rng = fastrand::Rng::with_seed(1);
    Kind::FINITE
        .into_iter()
        .flat_map(move |kind| {
            let [z, w, factor] =
                [kind, kind, Kind::Spread].map(|kind| vector::<Z>(1500, kind, &mut rng));
            (0..z.len()).map(move |k| {
                (z[k], [w[k], z[k].conj().mul_i() * factor[k].re(), z[k] * factor[k].re()][k % 3])
            })
        })
        .filter(|(z, w)| z.is_finite() && w.is_finite() && *w != Z::ZERO)
}

fn each_part<Z: FullPrecision>(
    name: &str,
    function: fn(Z, Z) -> Z,
    right: fn([BigInt; 4]) -> [BigInt; 3],
) {
    for (z, w) in pairs::<Z>() {
        let ([a, b], [c, d]) = (parts(z), parts(w));
        let [re, im, denominator] = right([a, b, c, d].map(exact));
        for (found, numerator) in parts(function(z, w)).into_iter().zip([re, im]) {
            let error = error::<Z>(found, numerator, &denominator);
            assert!(error <= bounds::of(name).ulp, "{name}({z:?}, {w:?}) is {error} ULP out");
        }
    }
}

fn accurate_functions<Z: FullPrecision>() {
    each_part::<Z>(
        "div",
        |z, w| z / w,
        |[a, b, c, d]| [&a * &c + &b * &d, b * &c - a * &d, &c * &c + &d * &d],
    );
    each_part::<Z>(
        "inv",
        |_, w| w.inv(),
        |[_, _, c, d]| [one() * &c, -one() * &d, &c * &c + &d * &d],
    );
    each_part::<Z>("mul_accurate", Z::mul_accurate, |[a, b, c, d]| {
        [&a * &c - &b * &d, a * d + b * c, one() * one()]
    });
    let modulus = |z: Z, _| Z::new(z.abs(), Z::ZERO.im());
    each_part::<Z>("abs", modulus, |[a, b, ..]| {
        [((&a * &a + &b * &b) << 128_u32).sqrt(), 0.into(), one() << 64]
    });
    each_part::<Z>(
        "signum",
        |_, w| w.signum(),
        |[_, _, c, d]| [&c << 64, &d << 64, ((&c * &c + &d * &d) << 128_u32).sqrt()],
    );
}

#[test]
fn f32_parts_keep_their_bounds() {
    accurate_functions::<Complex32>();
}

#[test]
fn f64_parts_keep_their_bounds() {
    accurate_functions::<Complex64>();
}

#[test]
fn a_real_dividend_keeps_the_bound() {
    let right = |[a, _, c, d]: [BigInt; 4]| [&a * &c, -a * &d, &c * &c + &d * &d];
    each_part::<Complex32>("div", |z, w| z.re / w, right);
    each_part::<Complex64>("div", |z, w| z.re / w, right);
}

#[test]
fn the_plain_product_keeps_its_promises() {
    let mut rng = fastrand::Rng::with_seed(2);
    let [zs, ws] = [(); 2].map(|()| vector::<Complex32>(100_000, Kind::Spread, &mut rng));
    let theirs = |z: Complex32| num_complex::Complex32::new(z.re, z.im);
    for (z, w) in zs.into_iter().zip(ws) {
        assert_eq!((z * w, (z * z.conj()).im), (w * z, 0.0));
        assert_eq!(
            (theirs(z * w), theirs(z.mul_conj(w))),
            (theirs(z) * theirs(w), theirs(z).conj() * theirs(w))
        );
        assert_eq!(z.norm_sqr(), theirs(z).norm_sqr());
        let ([a, b], [c, d], [re, im]) = (parts(z), parts(w), parts(z * w));
        let (right_re, right_im) = (a * c - b * d, a * d + b * c);
        assert!(
            (re - right_re).hypot(im - right_im)
                <= 5.0_f64.sqrt() / 16_777_216.0 * right_re.hypot(right_im)
        );

        let fused = c32(
            (-z.im).mul_add(w.im, z.re.mul_add(w.re, w.im)),
            z.im.mul_add(w.re, z.re.mul_add(w.im, z.re)),
        );
        assert_eq!(z.mul_add(w, c32(w.im, z.re)), fused);
        assert_eq!(z.conj().mul_conj_add(w, c32(w.im, z.re)), fused);
    }
}
