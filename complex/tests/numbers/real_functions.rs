//! The functions of `real`: their worst known inputs, and the standard library's meanings.

use crate::assert_same;
use argand_complex::ElementKind::{F32, F64};
use argand_complex::real;
use argand_testing::bounds::Truth;
use argand_testing::real::{all, by_name, error, rounded};

#[test]
fn each_worst_input_is_within_its_bound() {
    let lines = include_str!("worst_real_inputs.tsv").lines().filter(|line| !line.starts_with('#'));
    assert_eq!(lines.clone().count(), 2 * all().len());
    for line in lines {
        let fields: Vec<_> = line.split('\t').collect();
        let (function, part) = (by_name(fields[0]), if fields[1] == "f32" { F32 } else { F64 });
        let [x, y, z, hi, ulps] = [2, 3, 4, 5, 6].map(|k| fields[k].parse().unwrap());
        assert!(
            error(part, function.body(part)([x, y, z]), Truth { hi, ulps })
                <= function.bound + 1e-4,
            "{line}"
        );
    }
}

/// There the errors of the sine and the cosine weigh most. The right value is mpmath's.
#[test]
fn a_tangent_just_below_1_is_within_an_ulp() {
    let found = f64::from(real::tan(3.411647e10_f32));
    assert!((found - 0.985_402_522_298_993).abs() < f64::from(f32::EPSILON) / 2.0, "{found}");
}

#[test]
fn zeros_infinities_and_nans_are_the_standard_librarys() {
    let special =
        [0.0, 0.5, 1.0, 2.0, 3.0, f64::INFINITY, f64::NAN].into_iter().flat_map(|x| [x, -x]);
    for (function, part) in all().iter().flat_map(|function| [(function, F32), (function, F64)]) {
        for (x, y) in special.clone().flat_map(|x| special.clone().map(move |y| (x, y))) {
            let (found, expected) = (
                function.body(part)([x, y, -0.0]),
                rounded(part, (function.standard)([x, y, -0.0])),
            );
            let is_plain = expected.is_finite() && expected != 0.0;
            let agrees = if is_plain {
                (found / expected - 1.0).abs() < 2e-7
            } else {
                found.to_bits() == expected.to_bits()
            };
            assert!(
                agrees || found.is_nan() && expected.is_nan(),
                "{}({x}, {y}) is {found}, not {expected}",
                function.name
            );
        }
    }
}

#[test]
fn the_exact_ones_give_the_standard_librarys_bits() {
    let mut rng = fastrand::Rng::with_seed(1);
    for function in all().iter().filter(|function| function.bound == 0.5) {
        for arguments in (0..20_000).map(|_| function.draw(F64, &mut rng)) {
            assert_same(function.body(F64)(arguments), (function.standard)(arguments));
        }
    }
    for [x, y, _] in (0..20_000).map(|_| by_name("rem").draw(F32, &mut rng).map(|x| x as f32)) {
        assert_same(
            [real::rem(x, y), real::rem_euclid(x, y), real::round(x)],
            [x % y, x.rem_euclid(y), x.round()],
        );
        assert_same::<[f32; 2]>(real::sin_cos(x).into(), [real::sin(x), real::cos(x)]);
    }
}
