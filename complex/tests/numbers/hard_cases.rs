//! Inputs that other libraries get wrong. The right values are MPC's, rounded to nearest.

use crate::assert_same;
use argand_complex::*;

fn power(n: i32) -> f64 {
    2.0_f64.powi(n / 2) * 2.0_f64.powi(n - n / 2)
}

/// Baudin and Smith, "A Robust Complex Division in Scilab" (2012). Each input is a power of two.
#[test]
fn baudin_and_smiths_quotients() {
    let cases = [
        ([0, 0, 0, 1023], 1.1125369292536007e-308, -1.1125369292536007e-308),
        ([0, 0, -1023, -1023], 8.98846567431158e307, 0.0),
        ([1023, -1023, 677, -677], 1.4334366349937947e104, -3.645561009778199e-304),
        ([1023, 1023, 0, 0], 8.98846567431158e307, 0.0),
        ([1020, -844, 656, -780], 3.757668132438133e109, -2e-323),
        ([-71, 1021, 1001, -323], 2e-323, 1048576.0),
        ([-347, -54, -1037, -1058], 3.8981256045591133e289, 8.174961907852354e295),
        ([-1074, -1074, -1073, -1074], 0.6, 0.2),
        ([1015, -989, 1023, 1023], 0.001953125, -0.001953125),
        ([-622, -1071, -343, -798], 1.0295115178936058e-84, 6.971459875150762e-220),
    ];
    for (exponents, re, im) in cases {
        let [a, b, c, d] = exponents.map(power);
        assert_same(c64(a, b) / c64(c, d), c64(re, im));
    }
}

#[test]
fn squares_that_overflow_or_underflow() {
    assert_same(c64(1.0, 0.0) / c64(1e300, 1e300), c64(5e-301, -5e-301));
    assert_same(c32(0.0, 0.0) / c32(1e-36, 0.0), c32(0.0, 0.0));
    assert_same(c64(1.0, f64::MAX).abs(), f64::MAX);
}

#[test]
fn a_number_times_its_conjugate_is_real() {
    assert_same(c32(1e-4, 2e-4) * c32(1e-4, -2e-4), c32(4.9999997e-8, 0.0));
}

#[test]
fn schoolbook_arithmetic_is_exact() {
    assert_eq!((c32(3.0, 4.0).abs(), c64(3, 4).abs()), (5.0, 5.0));
    let whole = (-9..=9).flat_map(|re| (-9..=9).map(move |im| c64(re, im)));
    for (z, w) in whole
        .clone()
        .flat_map(|z| whole.clone().map(move |w| (z, w)))
        .filter(|(_, w)| *w != Complex64::ZERO)
    {
        assert_eq!((z * w / w, (z * w).cast::<Complex32>() / w.cast::<Complex32>()), (z, z.cast()));
    }
}

#[test]
fn elementary_functions() {
    use argand_testing::{bounds, functions::by_name};
    const INFINITY: f64 = f64::INFINITY;
    let (single, double) = (ElementKind::F32, ElementKind::F64);
    let cases = [
        (double, "sqrt", [0.0, 5e-324], [1.5717277847026288e-162, 1.5717277847026288e-162]),
        (single, "exp", [89.0, 0.8], [3.1279433e38, 3.2206511e38]),
        (double, "tanh", [616.4729222753588, 53.81455895817904], [1.0, 0.0]),
        (single, "ln", [0.6, 0.8], [2.3841858e-8, 0.9272952]),
        (double, "ln", [-3.0, 1.0], [1.151292546497023, 2.819842099193151]),
        (double, "acos", [0.0, -1e20], [std::f64::consts::FRAC_PI_2, 46.74484904044086]),
        (double, "exp_m1", [-0.0, -5.39687417731e-312], [-0.0, -5.39687417731e-312]),
        (double, "sin", [0.0, INFINITY], [0.0, INFINITY]),
    ];
    for (part, name, z, right) in cases {
        let function =
            if part == double { by_name::<Complex64>(name) } else { by_name::<Complex32>(name) };
        let (found, bound) = (function([z.into(), Complex64::ZERO]), bounds::of(name));
        assert!(
            bound.measure.error(part, found.into(), right.map(Into::into)) <= bound.ulp,
            "{name}({z:?}) = {found}"
        );
    }
}

fn schoolbook<Z: FullPrecision>() {
    let z = |re: f64, im: f64| c64(re, im).cast::<Z>();
    assert_same(z(-1.0, 0.0).sqrt(), z(0.0, 1.0));
    assert_same(z(-1.0, -0.0).sqrt(), z(0.0, -1.0));
    assert_same(Z::ZERO.powc(Z::ZERO), Z::ONE);
    assert_same(z(-1.0, 0.0).powc(z(2.0, 0.0)), Z::ONE);
    assert_eq!(
        [z(0.0, 2.0).sqrt(), z(1.0, 1.0).powf(Part::literal(2.0)), Z::I.powi(1_000_003)],
        [z(1.0, 1.0), z(0.0, 2.0), -Z::I]
    );
    assert_eq!(
        [Z::ZERO.powf(Part::literal(0.5)), Z::ZERO.powc(z(1.0, 1.0)), Z::ZERO.powi(3)],
        [Z::ZERO; 3]
    );
    assert!(Z::ZERO.powi(-1).is_infinite() && z(2.0, 0.0).powi(i32::MAX).is_infinite());
    assert_eq!([z(2.0, 0.0).powi(i32::MIN), Z::ONE.powc(z(f64::NAN, 0.0))], [Z::ZERO, Z::ONE]);
    for root in (1..=20).flat_map(|re| (-20..=20).map(move |im| z(re.into(), im.into()))) {
        assert_eq!(
            [(root * root).sqrt(), root.powi(3), root.powc(z(4.0, 0.0))],
            [root, root * root * root, root * root * root * root]
        );
    }
    for n in 0..10 {
        let (exponent, real) = (z(n.into(), 0.0), |x: f64| z(x, 0.0));
        assert_eq!(
            [
                real(2.0_f64.powi(n)).log2(),
                real(10.0_f64.powi(n)).log10(),
                real(f64::from(n * n * n)).cbrt()
            ],
            [exponent; 3]
        );
        assert_eq!(exponent.exp2(), real(2.0_f64.powi(n)));
    }
}

#[test]
fn schoolbook_functions_are_exact() {
    schoolbook::<Complex32>();
    schoolbook::<Complex64>();
    assert_same(c32(-1001.2, -1001.2).powc(c32(2.0, 0.0)), c32(0.0, 2.0048029e6));
}

/// Found by the search against MPC.
#[test]
fn the_ends_of_the_range_meet() {
    assert_same(c32(-5.6e-45, -1.0541921e-22).ln_1p().re, -0.0);
    assert!(
        (c32(1.0, -6.650793e-35).powf(1.5960206e36) - c32(0.7862246, 0.6179408)).abs() < 2.4e-7
    );
    let power = c32(1.0, 1.1858957e-35).powc(c32(-6.5461705e36, -3.3767683e36));
    assert!((power - c32(-1.5129144e17, -1.9423959e17)).abs() < 6.8e10);
}
