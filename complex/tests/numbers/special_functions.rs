//! The functions of `special`: their worst known inputs, their symmetries, and their limits.

use crate::{assert_same, grid};
use argand_complex::special::*;
use argand_complex::{Complex32, Complex64, FullPrecision, Part, c64};
use argand_testing::inputs::vector;

const INFINITY: f64 = f64::INFINITY;

type Function<Z> = fn(Z) -> Z;

fn all<Z: FullPrecision>() -> Vec<(&'static str, Function<Z>)> {
    macro_rules! listed {
        ($(#[$doc:meta] $Name:ident $name:ident $z:tt $algorithm:block => $derivative:expr;)+) => { vec![$((stringify!($name), $name)),+] };
    }
    argand_complex::__special_functions!([listed])
}

fn evaluate<Z: FullPrecision>(name: &str, z: Complex64) -> Complex64 {
    all::<Z>().iter().find(|function| function.0 == name).expect(name).1(z.cast()).cast()
}

fn points<Z: FullPrecision>() -> Vec<Z> {
    let mut rng = fastrand::Rng::with_seed(1);
    vector::<Z>(3000, None, &mut rng).into_iter().chain(grid()).collect()
}

#[test]
fn each_worst_input_is_within_its_bound() {
    let lines =
        include_str!("worst_special_inputs.tsv").lines().filter(|line| !line.starts_with('#'));
    assert_eq!(lines.clone().count(), 2 * (all::<Complex32>().len() + 1));
    for line in lines {
        let fields: Vec<_> = line.split('\t').collect();
        let number = |k: usize| fields[k].parse::<f64>().unwrap();
        let [z, high, low] = [2, 4, 6].map(|k| c64(number(k), number(k + 1)));
        let name = fields[0].trim_end_matches(" parts");
        let (found, epsilon, least) = match fields[1] {
            "f32" => {
                (evaluate::<Complex32>(name, z), f32::EPSILON.into(), f32::MIN_POSITIVE.into())
            }
            _ => (evaluate::<Complex64>(name, z), f64::EPSILON, f64::MIN_POSITIVE),
        };
        let ulp = |size: f64| {
            f64::from_bits(size.abs().clamp(least, f64::MAX).to_bits() >> 52 << 52) * epsilon
        };
        let error = found - high - low;
        assert!(error.abs() <= 8.0 * ulp(number(8)), "{line}");
        if name != fields[0] {
            assert!(
                error.re.abs() <= 32.0 * ulp(high.re) && error.im.abs() <= 32.0 * ulp(high.im),
                "{line}"
            );
        }
    }
}

/// The right value is mpmath's.
#[test]
fn faddeevas_imaginary_part_does_not_underflow_on_the_way() {
    let found = evaluate::<Complex32>("faddeeva", c64(2.0_f64.powi(-123), 2.375)).im;
    assert!((found * 2.0_f64.powi(123) / 0.080977129 - 1.0).abs() < 2e-6, "{found:e}");
}

#[test]
fn symmetries_are_exact() {
    fn of<Z: FullPrecision>() {
        for z in points::<Z>() {
            for (name, function) in all::<Z>() {
                let value = function(z);
                match name {
                    "faddeeva" => assert_same(function(-z.conj()), value.conj()),
                    _ if name.starts_with("hankel") => {}
                    _ => assert_same(function(z.conj()), value.conj()),
                }
                match name {
                    "erf" | "erfi" | "dawson" | "bessel_j1" | "bessel_i1" => {
                        assert_same(function(-z), -value)
                    }
                    "bessel_j0" | "bessel_i0" => assert_same(function(-z), value),
                    _ => {}
                }
            }
            assert_same(
                [hankel2_0(z.conj()), hankel2_1(z.conj())],
                [hankel1_0(z).conj(), hankel1_1(z).conj()],
            );
        }
    }
    of::<Complex32>();
    of::<Complex64>();
}

#[test]
fn a_real_argument_gives_a_real_value() {
    fn of<Z: FullPrecision>() {
        for x in points::<Z>().into_iter().map(|z| z.re().cast::<f64>()).filter(|x| x.is_finite()) {
            for (name, function) in all::<Z>() {
                let has_cut =
                    ["ln_gamma", "bessel_y", "bessel_k"].iter().any(|stem| name.starts_with(stem));
                let is_pole = name.ends_with("gamma") && x <= 0.0 && x == x.trunc();
                let is_real =
                    !(name == "faddeeva" || name.starts_with("hankel") || has_cut && x < 0.0);
                let value: Complex64 = function(c64(x, 0.0).cast()).cast();
                assert_eq!(value.is_nan(), is_pole, "{name}({x:e}) is {value}");
                assert!(is_pole || !is_real || value.im == 0.0, "{name}({x:e}) is {value}");
            }
        }
    }
    of::<Complex32>();
    of::<Complex64>();
}

#[test]
fn a_nan_comes_of_a_nan_and_not_of_a_finite_point_off_the_axis() {
    fn of<Z: FullPrecision>() {
        for (name, function) in all::<Z>() {
            for z in points::<Z>() {
                if z.is_nan() || z.is_finite() && z.im().cast::<f64>() != 0.0 {
                    assert_eq!(function(z).is_nan(), z.is_nan(), "{name}({z:?})");
                }
            }
        }
    }
    of::<Complex32>();
    of::<Complex64>();
}

/// From DLMF 5.4, 7.2, 10.7 and 10.30.
#[test]
fn exact_values_and_limits() {
    let cases = [
        ("faddeeva", (0.0, 0.0), (1.0, 0.0)),
        ("faddeeva", (INFINITY, -1.0), (0.0, 0.0)),
        ("faddeeva", (1.0, INFINITY), (0.0, 0.0)),
        ("faddeeva", (0.0, -INFINITY), (INFINITY, 0.0)),
        ("erf", (0.0, 0.0), (0.0, 0.0)),
        ("erf", (-INFINITY, 2.0), (-1.0, 0.0)),
        ("erf", (0.0, INFINITY), (0.0, INFINITY)),
        ("erfc", (0.0, 0.0), (1.0, 0.0)),
        ("erfc", (-INFINITY, 0.0), (2.0, 0.0)),
        ("erfcx", (-INFINITY, 0.0), (INFINITY, 0.0)),
        ("erfi", (INFINITY, 0.0), (INFINITY, 0.0)),
        ("dawson", (INFINITY, 0.0), (0.0, 0.0)),
        ("gamma", (1.0, 0.0), (1.0, 0.0)),
        ("gamma", (200.0, 0.0), (INFINITY, 0.0)),
        ("gamma", (INFINITY, 0.0), (INFINITY, 0.0)),
        ("ln_gamma", (1.0, 0.0), (0.0, 0.0)),
        ("ln_gamma", (2.0, 0.0), (0.0, 0.0)),
        ("digamma", (INFINITY, 0.0), (INFINITY, 0.0)),
        ("bessel_j0", (0.0, 0.0), (1.0, 0.0)),
        ("bessel_j1", (INFINITY, 1.0), (0.0, 0.0)),
        ("bessel_y0", (0.0, 0.0), (-INFINITY, 0.0)),
        ("bessel_y1", (0.0, 0.0), (-INFINITY, 0.0)),
        ("bessel_i1", (-INFINITY, 0.0), (-INFINITY, 0.0)),
        ("bessel_k0", (0.0, 0.0), (INFINITY, 0.0)),
        ("bessel_k1", (INFINITY, 0.0), (0.0, 0.0)),
        ("hankel1_0", (0.0, 0.0), (1.0, -INFINITY)),
        ("hankel2_1", (0.0, 0.0), (0.0, INFINITY)),
    ];
    for (name, z, expected) in cases {
        for evaluate in [evaluate::<Complex32>, evaluate::<Complex64>] {
            assert_eq!(evaluate(name, z.into()), Complex64::from(expected), "{name}{z:?}");
        }
    }
}
