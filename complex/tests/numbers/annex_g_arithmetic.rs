//! Infinities, NaNs and signed zeros in products, quotients and moduli (C17 G.5.1, F.10.4.3).

use crate::{assert_same, grid, parts};
use argand_complex::*;

fn is_infinity<Z: ComplexFloat>(z: Z) -> bool {
    parts(z).iter().any(|part| part.is_infinite())
}

fn rules<Z: ComplexFloat>() {
    for z in grid::<Z>().chain([6e-8, 4e4].map(|x| c64(x, -x).cast())) {
        assert_eq!(z.abs().cast::<f64>() == f64::INFINITY, is_infinity(z));
        for w in grid::<Z>() {
            let (product, quotient, context) = (z.mul_accurate(w), z / w, (z, w));
            let is_number = |z: Z| is_infinity(z) || z.is_finite() && z != Z::ZERO;
            if is_infinity(z) && is_number(w) || is_infinity(w) && is_number(z) {
                assert!(is_infinity(product), "{context:?}");
            } else if !z.is_finite() && w.is_finite() || z.is_finite() && !w.is_finite() {
                assert!(product.is_nan(), "{context:?}");
            }
            if is_infinity(z) && w.is_finite() || is_number(z) && w == Z::ZERO {
                assert!(is_infinity(quotient), "{context:?}");
            } else if z.is_finite() && is_infinity(w) {
                assert_eq!(quotient, Z::ZERO, "{context:?}");
            } else if !z.is_finite() || !w.is_finite() || w == Z::ZERO {
                assert!(quotient.is_nan(), "{context:?}");
            }
        }
    }
}

#[test]
fn infinities_are_kept() {
    rules::<Complex32>();
    rules::<Complex64>();
    rules::<ComplexF16>();
    rules::<ComplexBf16>();
    assert_same(c32(f32::MAX, f32::MAX) / c32(f32::INFINITY, f32::INFINITY), c32(0.0, 0.0));
}

#[test]
fn zeros_have_the_signs_of_the_plain_formulas() {
    let finite = grid::<Complex64>().filter(|z| z.is_finite());
    // The larger scale takes the careful paths.
    for scale in [1.0, 2.0_f64.powi(400)] {
        for (z, w) in
            finite.clone().flat_map(|z| finite.clone().map(move |w| (z * scale, w * scale)))
        {
            assert_same(z.mul_accurate(w), z * w);
            if w != Complex64::ZERO {
                assert_same(z / w, z * w.conj() / w.norm_sqr());
                assert_same(z.re / w, z.re * w.conj() / w.norm_sqr());
            }
        }
    }
}

#[test]
fn directions() {
    let (infinity, nan) = (f32::INFINITY, f32::NAN);
    assert_same(c32(-infinity, -2.0).inv(), c32(-0.0, 0.0));
    assert!(is_infinity(Complex32::ZERO.inv()));
    assert_same(c32(nan, -infinity).proj(), c32(infinity, -0.0));
    assert_same(c32(nan, 1.0).proj(), c32(nan, 1.0));
    assert_same(c32(-0.0, 0.0).signum(), c32(-0.0, 0.0));
    assert_same(c32(-infinity, 7.0).signum(), c32(-1.0, 0.0));
    assert_same(c32(nan, 7.0).signum(), c32(nan, nan));
    assert!(c32(nan, 1.0).abs().is_nan());
    let classes = |z: Complex32| [z.is_nan(), z.is_infinite(), z.is_finite(), z.is_normal()];
    assert_eq!(classes(c32(infinity, nan)), [true, false, false, false]);
    assert_eq!(classes(c32(1.0, -infinity)), [false, true, false, false]);
    assert_eq!(classes(c32(1.0, 1e-40)), [false, false, true, false]);
    assert_eq!(classes(c32(1.0, f32::MIN_POSITIVE)), [false, false, true, true]);
    assert!(!c32(1.0, 1e-5).cast::<ComplexF16>().is_normal());
}
