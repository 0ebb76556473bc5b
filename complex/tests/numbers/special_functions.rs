//! The functions of `special`: their worst known inputs, their symmetries, and their limits.

use crate::{assert_same, grid};
use argand_complex::special::*;
use argand_complex::{Complex32, Complex64, FullFloating, FullPrecision, Part, c32, c64};
use argand_testing::inputs::vector;

const INFINITY: f64 = f64::INFINITY;

type Function<Z> = fn(Z) -> Z;

fn all<Z: FullPrecision>() -> Vec<(&'static str, Function<Z>)> {
    macro_rules! listed {
        ($(#[$doc:meta] $Name:ident $name:ident $z:tt $($algorithm:block)+ => $derivative:expr;)+) => { vec![$((stringify!($name), $name)),+] };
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

fn of_real<R: FullFloating>(name: &str) -> Option<Function<R>> {
    macro_rules! chosen {
        ($($name:ident)+) => { match name { $(stringify!($name) => Some($name),)+ _ => None } };
    }
    chosen!(erf erfc gamma ln_gamma bessel_j0 bessel_j1 bessel_y0 bessel_y1 bessel_i0 bessel_i1 bessel_k0 bessel_k1)
}

#[test]
fn each_worst_input_is_within_its_bound() {
    fn found<Z: FullPrecision<Scalar: FullFloating>>(
        kind: &str,
        name: &str,
        order: f64,
        z: Complex64,
    ) -> Complex64 {
        match kind {
            "real" => of_real::<Z::Scalar>(name).expect(name)(z.re.cast()).cast::<f64>().into(),
            "order" => crate::bessel_functions::evaluate::<Z>(name, order, z),
            _ => evaluate::<Z>(name, z),
        }
    }
    let lines =
        include_str!("worst_special_inputs.tsv").lines().filter(|line| !line.starts_with('#'));
    let names = all::<Complex32>().into_iter().map(|function| function.0);
    for name in names
        .chain(crate::bessel_functions::all::<Complex32>().into_iter().map(|function| function.0))
    {
        assert!(
            lines.clone().any(|line| line.contains(&format!("\t{name}\t"))),
            "{name} has not been measured"
        );
    }
    for line in lines {
        let fields: Vec<_> = line.split('\t').collect();
        let numbers = Vec::from_iter(fields[3..].iter().map(|field| field.parse::<f64>().unwrap()));
        let (bound, order, [z, high, low]) =
            (numbers[0], numbers[1], [2, 4, 6].map(|k| c64(numbers[k], numbers[k + 1])));
        let (found, epsilon, least) = match fields[2] {
            "f32" => (
                found::<Complex32>(fields[0], fields[1], order, z),
                f32::EPSILON.into(),
                f32::MIN_POSITIVE.into(),
            ),
            _ => (
                found::<Complex64>(fields[0], fields[1], order, z),
                f64::EPSILON,
                f64::MIN_POSITIVE,
            ),
        };
        let ulp =
            |size: f64| f64::from_bits(size.clamp(least, f64::MAX).to_bits() >> 52 << 52) * epsilon;
        let error = found - high - low;
        let errors = if numbers.len() == 9 { vec![error.abs()] } else { vec![error.re, error.im] };
        assert!(
            errors.iter().zip(&numbers[8..]).all(|(error, &size)| error.abs() <= bound * ulp(size)),
            "{line}"
        );
    }
}

#[test]
fn a_factorial_that_the_type_can_hold_is_exact() {
    fn of<Z: FullPrecision<Scalar: FullFloating>>(last: u32) {
        for n in 0..=last {
            let (x, factorial) = (f64::from(n + 1), (1..=u128::from(n)).product::<u128>());
            assert_eq!(gamma(x.cast::<Z::Scalar>()).cast::<f64>() as u128, factorial);
            assert_eq!(evaluate::<Z>("gamma", x.into()), c64(factorial as f64, 0.0));
        }
    }
    of::<Complex32>(13);
    of::<Complex64>(22);
}

/// The right values are mpmath's.
#[test]
fn digits_are_kept_beside_zeros_and_axes() {
    let beside_a_zero = 36.917175397041404;
    for (found, right, tolerance) in [
        (ln_gamma(c64(1.000001, 0.0)).re, -5.772148423874147e-7, 1e-15),
        (ln_gamma(1.000001), -5.772148423874147e-7, 1e-15),
        (digamma(c64(-0.5040830082644554, 0.0)).re, 7.289763902976895e-17, 1e-15),
        (bessel_j0(c64(beside_a_zero, 0.0)).re, 1.0117682201713165e-05, 1e-15),
        (bessel_j0(beside_a_zero), 1.0117682201713165e-05, 1e-15),
        (erfi(c64(1.0, 1e-20)).im, 3.067252585527484e-20, 1e-15),
        (erf(c64(1e-20, 2.5)).re, 5.845148796440575e-18, 1e-15),
        (bessel_y0(c64(3.0, 1e-20)).im, -3.2467442479179995e-21, 1e-15),
        (bessel_j1(c64(50.0, 1e-20)).im, 5.776256423175532e-22, 1e-15),
    ] {
        assert!((found / right - 1.0).abs() < tolerance, "{found:e} for {right:e}");
    }
}

#[test]
fn gamma_is_nan_on_the_ridge_where_its_phase_is_lost() {
    // By mpmath, the first is in range, and the others are far from it on each side.
    assert!(gamma(c32(826442.75, 8388608.0)).is_nan());
    assert_eq!(gamma(c32(1e5, 1e7)), Complex32::ZERO);
    assert!(gamma(c32(1e7, 1e7)).is_infinite());
}

#[test]
fn a_real_function_has_its_limits() {
    let nan = f64::NAN;
    for (name, at_zero, on_the_right, on_the_left) in [
        ("erf", 0.0, 1.0, -1.0),
        ("erfc", 1.0, 0.0, 2.0),
        ("gamma", INFINITY, INFINITY, nan),
        ("ln_gamma", INFINITY, INFINITY, INFINITY),
        ("bessel_j0", 1.0, 0.0, 0.0),
        ("bessel_j1", 0.0, 0.0, -0.0),
        ("bessel_y0", -INFINITY, 0.0, nan),
        ("bessel_y1", -INFINITY, 0.0, nan),
        ("bessel_i0", 1.0, INFINITY, INFINITY),
        ("bessel_i1", 0.0, INFINITY, -INFINITY),
        ("bessel_k0", INFINITY, 0.0, nan),
        ("bessel_k1", INFINITY, 0.0, nan),
    ] {
        let (xs, right) =
            ([0.0, INFINITY, -INFINITY, nan], [at_zero, on_the_right, on_the_left, nan]);
        assert_same(xs.map(of_real::<f64>(name).unwrap()), right);
        assert_same(xs.map(|x| of_real::<f32>(name).unwrap()(x as f32)), right.map(|x| x as f32));
    }
    assert_same(
        [gamma(-0.0), gamma(-3.0), ln_gamma(-3.0), ln_gamma(1.0), ln_gamma(2.0)],
        [-INFINITY, nan, INFINITY, 0.0, 0.0],
    );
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
                if name.starts_with("airy") && x < -1e7 {
                    continue;
                }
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
                let is_beyond_airy = name.starts_with("airy") && z.abs().cast::<f64>() > 1e7;
                if z.is_nan() || z.is_finite() && z.im().cast::<f64>() != 0.0 && !is_beyond_airy {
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
        ("airy_ai", (INFINITY, 0.0), (0.0, 0.0)),
        ("airy_ai", (1e17, 1.2e17), (0.0, 0.0)),
        ("airy_bi", (-INFINITY, 0.0), (0.0, 0.0)),
        ("airy_bi", (INFINITY, 0.0), (INFINITY, 0.0)),
        ("hankel1_0", (0.0, 0.0), (1.0, -INFINITY)),
        ("hankel2_1", (0.0, 0.0), (0.0, INFINITY)),
    ];
    for (name, z, expected) in cases {
        for evaluate in [evaluate::<Complex32>, evaluate::<Complex64>] {
            assert_eq!(evaluate(name, z.into()), Complex64::from(expected), "{name}{z:?}");
        }
    }
}
