//! The functions of any order: their symmetries, their limits, and the orders that they take.

use crate::{assert_same, grid};
use argand_complex::special::*;
use argand_complex::{Complex32, Complex64, FullPrecision, Part, ScalarOf, c64};
use argand_testing::inputs::{aim_at_every_method, vector};

const INFINITY: f64 = f64::INFINITY;

type Function<Z> = fn(ScalarOf<Z>, Z) -> Z;

pub fn all<Z: FullPrecision>() -> Vec<(&'static str, Function<Z>)> {
    macro_rules! listed {
        ($(#[$doc:meta] $Name:ident $name:ident $arguments:tt $algorithm:block => $derivative:expr;)+) => {
            vec![$((stringify!($name), $name)),+]
        };
    }
    argand_complex::__bessel_functions!([listed])
}

pub fn evaluate<Z: FullPrecision>(name: &str, order: f64, z: Complex64) -> Complex64 {
    all::<Z>().iter().find(|function| function.0 == name).expect(name).1(order.cast(), z.cast())
        .cast()
}

/// Each function, with orders that it takes and finite points.
fn for_each_case(check: impl Fn(&str, f64, Complex64, &dyn Fn(&str, f64, Complex64) -> Complex64)) {
    fn cases<Z: FullPrecision>() -> Vec<(f64, Complex64)> {
        let mut rng = fastrand::Rng::with_seed(1);
        let [mut zs, mut orders] = [(); 2].map(|()| vector::<Z>(600, None, &mut rng));
        aim_at_every_method(&mut zs, &mut orders, &mut rng);
        let aimed = orders.iter().map(|order| order.re().cast::<f64>()).zip(zs);
        let all = aimed.chain([0.0, -3.0, 0.25, 40.5].into_iter().cycle().zip(grid::<Z>()));
        Vec::from_iter(
            all.filter(|(order, z)| order.abs() <= 1e4 && z.is_finite())
                .map(|(order, z)| (order, z.cast())),
        )
    }
    let evaluators: [fn(&str, f64, Complex64) -> Complex64; 2] =
        [evaluate::<Complex32>, evaluate::<Complex64>];
    for (cases, evaluate) in
        [cases::<Complex32>(), cases::<Complex64>()].into_iter().zip(evaluators)
    {
        for (name, _) in all::<Complex32>() {
            for &(order, z) in &cases {
                check(
                    name,
                    if name.starts_with("spherical") { order.round() } else { order },
                    z,
                    &evaluate,
                );
            }
        }
    }
}

#[test]
fn a_finite_point_gives_no_nan() {
    for_each_case(|name, order, z, evaluate| {
        assert!(!evaluate(name, order, z).is_nan(), "{name}({order}, {z:?})")
    });
}

#[test]
fn symmetries_are_exact() {
    for_each_case(|name, order, z, evaluate| {
        let (value, case) = (evaluate(name, order, z), format!("{name}({order}, {z:?})"));
        let twin = name.replace("l1", "l0").replace("l2", "l1").replace("l0", "l2");
        assert_same(evaluate(&twin, order, z.conj()), value.conj());
        if name.starts_with("bessel_k") {
            assert_eq!(evaluate(name, -order, z), value, "{case}");
        }
        let parity = if order % 2.0 == 0.0 { value } else { -value };
        if order == order.round() && (name.starts_with("bessel_j") || name.starts_with("bessel_i"))
        {
            assert_eq!(evaluate(name, order, -z), parity, "{case}");
            assert_eq!(
                evaluate(name, -order, z),
                if name.contains('j') { parity } else { value },
                "{case}"
            );
        }
    });
}

#[test]
fn a_positive_argument_gives_a_real_value() {
    for_each_case(|name, order, z, evaluate| {
        let value = evaluate(name, order, z.re.abs().into());
        assert!(
            name.contains("hankel") || value.im == 0.0,
            "{name}({order}, {:e}) is {value}",
            z.re
        );
    });
}

/// The right value is mpmath's.
#[test]
fn hankels_real_part_shows_beside_a_huge_imaginary_one() {
    assert!((hankel1(30.0, c64(1.0, 0.0)).re / 3.482869794251483e-42 - 1.0).abs() < 1e-14);
    assert_eq!(hankel2(300.0, c64(1.0, 0.0)), c64(0.0, INFINITY));
}

/// The right values are mpmath's.
#[test]
fn a_tiny_order_at_a_tiny_point() {
    assert!((evaluate::<Complex32>("bessel_i_scaled", 0.0, c64(1e-25, 0.0)) - 1.0).abs() < 3e-7);
    assert!((bessel_j(1e-250, c64(1e-200, 0.0)) - 1.0).abs() < 5e-16);
    assert!((bessel_k_scaled(0.0, c64(1e-200, 0.0)) - 460.6329501144676).abs() < 5e-13);
}

#[test]
fn an_order_that_is_not_taken_gives_nan() {
    let largest = f64::from(MAX_ORDER);
    for (name, _) in all::<Complex32>() {
        for evaluate in [evaluate::<Complex32>, evaluate::<Complex64>] {
            let at = |order| evaluate(name, order, c64(largest, 1.0));
            assert!(!at(largest).is_nan() && !at(-largest).is_nan(), "{name}");
            assert!(
                [largest + 1.0, -largest - 1.0, INFINITY, f64::NAN]
                    .into_iter()
                    .all(|order| at(order).is_nan()),
                "{name}"
            );
            assert_eq!(at(2.5).is_nan(), name.starts_with("spherical"), "{name}");
        }
    }
}

/// From DLMF 10.7, 10.30 and 10.52.
#[test]
fn exact_values_and_limits() {
    let (origin, far) = ((0.0, 0.0), (INFINITY, 0.0));
    for (name, order, z, expected) in [
        ("bessel_j", 0.0, origin, (1.0, 0.0)),
        ("bessel_j", 0.5, origin, (0.0, 0.0)),
        ("bessel_j", -2.0, origin, (0.0, 0.0)),
        ("bessel_j", -0.5, origin, (INFINITY, 0.0)),
        ("bessel_i", -1.5, origin, (-INFINITY, 0.0)),
        ("bessel_y", 3.0, origin, (-INFINITY, 0.0)),
        ("bessel_y", -3.0, origin, (INFINITY, 0.0)),
        ("bessel_y", -0.5, origin, (0.0, 0.0)),
        ("bessel_k", -7.25, origin, (INFINITY, 0.0)),
        ("hankel1", 0.0, origin, (1.0, -INFINITY)),
        ("hankel2_scaled", 2.0, origin, (0.0, INFINITY)),
        ("spherical_j", 0.0, origin, (1.0, 0.0)),
        ("spherical_i", 4.0, origin, (0.0, 0.0)),
        ("spherical_y", 0.0, origin, (-INFINITY, 0.0)),
        ("spherical_y", 1.0, origin, (-INFINITY, 0.0)),
        ("bessel_j", 2.5, far, (0.0, 0.0)),
        ("bessel_y", 2.5, (-INFINITY, 1000.0), (0.0, 0.0)),
        ("bessel_i", 2.5, far, (INFINITY, 0.0)),
        ("bessel_i", 3.0, (-INFINITY, 0.0), (-INFINITY, 0.0)),
        ("bessel_i_scaled", 2.5, far, (0.0, 0.0)),
        ("bessel_k", 2.5, far, (0.0, 0.0)),
        ("hankel1", 2.5, (1.0, INFINITY), (0.0, 0.0)),
        ("spherical_i", 2.0, far, (INFINITY, 0.0)),
    ] {
        for evaluate in [evaluate::<Complex32>, evaluate::<Complex64>] {
            assert_eq!(
                evaluate(name, order, z.into()),
                Complex64::from(expected),
                "{name}({order}, {z:?})"
            );
        }
    }
}
