//! Powers on the axes, and small parts beside large ones.

use crate::assert_same;
use argand_complex::*;
use argand_testing::bounds::{EACH_PART_NEAR_AXES, Measure};

const INFINITY: f64 = f64::INFINITY;

/// i^quarters times a size, by exact rotation.
fn on_axis<Z: ComplexFloat>(size: f64, quarters: i64) -> Z {
    (0..quarters.rem_euclid(4)).fold(c64(size, 0.0), |z, _| z.mul_i()).cast()
}

fn powers_stay_on_the_axes<Z: ComplexFloat>() {
    let real = |a: f64| a.cast::<Z::Real>();
    for size in [0.0, 0.25, 1.0, 4.0, INFINITY] {
        let bases =
            [(0, size, 0.0), (1, 0.0, size), (2, -size, 0.0), (-2, -size, -0.0), (-1, 0.0, -size)];
        // Zero's direction is that of its real part's sign.
        for (quarters, re, im) in bases.into_iter().filter(|base| size != 0.0 || base.0 % 2 == 0) {
            let z = c64(re, im).cast::<Z>();
            for halves in (-9..=9).filter(|halves| halves * quarters % 2 == 0 && *halves != 0) {
                let a = halves as f64 / 2.0;
                let right = on_axis::<Z>(size.sqrt().powi(halves as i32), halves * quarters / 2);
                let mut found = vec![z.powf(real(a)), z.powc(c64(a, 0.0).cast())];
                found.extend((halves % 2 == 0).then(|| z.powi(a as i32)));
                assert!(found.iter().all(|&power| power == right), "{z:?}^{a}: {found:?}");
            }
        }
    }
}

#[test]
fn powers_stay_on_the_axes_in_every_type() {
    powers_stay_on_the_axes::<Complex32>();
    powers_stay_on_the_axes::<Complex64>();
    powers_stay_on_the_axes::<ComplexF16>();
    powers_stay_on_the_axes::<ComplexBf16>();
}

#[test]
fn huge_exponents_turn_exactly() {
    assert_eq!([Complex64::I.powf(1e100), Complex64::I.powf(-f64::MAX)], [Complex64::ONE; 2]);
    assert_eq!([c32(-1.0, 0.0).powf(1e20), c32(0.0, -1.0).powf(f32::MAX)], [Complex32::ONE; 2]);
    assert_eq!(Complex32::I.powf(16_777_215.0), -Complex32::I);
    assert_eq!(c64(-1.0, 0.0).powc(c64(1e15 + 0.5, 0.0)), Complex64::I);
    assert_eq!(c64(-2.0, 0.0).powf(1e308), c64(INFINITY, 0.0));
    assert_eq!(c64(1.0, 1.0).powf(2002.0), c64(0.0, 2.0_f64.powi(1001)));
    for z in [c64(-0.5, 0.0), c64(0.0, 0.01), c64(-0.3, 0.4), c64(1e-300, -1e-300)] {
        assert_eq!([z.powf(1e308), z.inv().powf(-1e308)], [Complex64::ZERO; 2], "{z}");
    }
    assert_eq!(c64(1e-300, 0.0).powc(c64(5.0, 1e308)), Complex64::ZERO);
}

#[test]
fn limits_agree_with_products_and_roots() {
    for z in [c64(-INFINITY, 0.0), c64(-INFINITY, -0.0), c64(-0.0, 0.0), c64(-4.0, -0.0)] {
        assert_same(z.powf(0.5), z.sqrt());
        assert_same(z.powf(-0.5).conj(), z.conj().powf(-0.5));
    }
    assert_same(c64(-INFINITY, 0.0).powi(2), c64(INFINITY, -0.0));
    assert_same(c64(-0.0, 0.0).powi(-1), c64(-INFINITY, -0.0));
    for z in [c64(INFINITY, 1.0), c64(-3.0, INFINITY), c64(-INFINITY, -1e-300)] {
        assert_same(z.powi(2), z * z);
    }
    assert_eq!(c64(INFINITY, INFINITY).powi(2), c64(0.0, INFINITY));
}

#[track_caller]
fn assert_each_part<Z: FullPrecision>(found: Z, right: Complex64) {
    let right = [right.re.into(), right.im.into()];
    let error = Measure::EachPart.error(Z::Scalar::KIND, crate::parts(found), right);
    assert!(error <= EACH_PART_NEAR_AXES.0, "{found:?} is {error} ULP from {right:?}");
}

/// f(x + ih) is f(x) + ih·f′(x) to far beyond f32, so f64's real functions are the reference.
#[test]
fn complex_steps_give_derivatives() {
    for (x, h) in [(1e15, 1e-35), (1e30, 1e-16), (1e12, 1e-44), (0.7, 1e-20), (3.0, -1e-9)] {
        let (z, (x, h)) = (c32(x, h), (f64::from(x), f64::from(h)));
        let step = |a: f64| c64(x.powf(a), a * x.powf(a - 1.0) * h);
        assert_each_part(z.cbrt(), step(1.0 / 3.0));
        for n in [2, 3, -2] {
            let right = step(n.into());
            assert_each_part(z.powi(n), right);
            assert_each_part(z.mul_i().powi(n), (0..n & 3).fold(right, |z, _| z.mul_i()));
        }
        for a in [1.25, 2.5, -0.5] {
            assert_each_part(z.powf(a), step(a.into()));
            assert_each_part(z.powc(c32(a, 0.0)), step(a.into()));
        }
        // Just below the cut or just above it, the root is near the imaginary axis.
        let root = step(0.5).conj().mul_i() * h.signum();
        assert_each_part(c32(-z.re, z.im).powf(0.5), root);
    }
    let (z, h) = (c32(200.0, 1e-40), f64::from(1e-40_f32));
    let right = c64(1.0, h * std::f64::consts::LN_2) * 2.0_f64.powi(200);
    assert_each_part(z.exp2(), right);
    assert_each_part(z.expf(2.0), right);
    assert_each_part(c64(1e150, 1e-300).powi(2), c64(1e300, 2e-150));
    assert_each_part(c64(1e300, 1e-100).cbrt(), c64(1e100, 1e-300 / 3.0));
}

#[test]
fn a_small_angle_shows_in_the_real_part_of_exp_m1() {
    for y in [1e-16_f32, -1e-20, 1e-10] {
        let wide = f64::from(y);
        assert_each_part(c32(0.0, y).exp_m1(), c64(-wide * wide / 2.0, wide));
    }
    assert_each_part(c64(-1e-200, 1e-100).exp_m1(), c64(-1.5e-200, 1e-100));
}

#[test]
fn a_small_phase_keeps_its_digits_on_either_side_of_an_axis() {
    let angle = 3.0 * std::f64::consts::TAU / 2.0_f64.powi(64);
    assert_each_part(Complex32::cis_turns(3_u64.wrapping_neg()), c64(1.0, -angle));
    assert_each_part(Complex32::cis_turns((1 << 62) - 3), c64(angle, 1.0));
}

#[test]
fn squares_do_not_cancel() {
    let z = c32(4097.0, 4096.0);
    assert_eq!(
        [z.powi(2), z.powu(2), z.powf(2.0), z.powc(c32(2.0, 0.0))].map(|z| z.re),
        [8193.0; 4]
    );
    assert_eq!(c64(134_217_729, 134_217_728).powi(2).re, 268_435_457.0);
}
