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
