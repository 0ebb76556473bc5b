//! The elementary functions: Annex G's special values, the symmetries, and the worst inputs known.

use crate::{assert_same, grid};
use argand_complex::*;
use argand_testing::bounds::{self, Measure, Truth};
use argand_testing::functions::{Function, by_name};
use argand_testing::inputs::{Kind, vector};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

fn in_each_precision(name: &str) -> [(ElementKind, Function); 2] {
    [(ElementKind::F32, by_name::<Complex32>(name)), (ElementKind::F64, by_name::<Complex64>(name))]
}

/// C17 G.6, for the upper half plane. Each row is `x y -> re im`, where `f` is a positive finite
/// number, `?` a sign that is not specified, and `cis` multiplies by the signs of cis(y).
const ANNEX_G: [(&str, &str); 12] = [
    ("acos", "0 0 π/2 -0; -0 0 π/2 -0; 0 nan π/2 nan; -0 nan π/2 nan; f inf π/2 -inf; -f inf π/2 -inf; f nan nan nan;
        -inf f π -inf; inf f 0 -inf; -inf inf 3π/4 -inf; inf inf π/4 -inf; inf nan nan ?inf; -inf nan nan ?inf;
        nan f nan nan; nan inf nan -inf; nan nan nan nan"),
    ("acosh", "0 0 0 π/2; -0 0 0 π/2; f inf inf π/2; -f inf inf π/2; 0 nan nan ?π/2; f nan nan nan; -inf f inf π;
        inf f inf 0; -inf inf inf 3π/4; inf inf inf π/4; inf nan inf nan; -inf nan inf nan; nan f nan nan;
        nan inf inf nan; nan nan nan nan"),
    ("asinh", "0 0 0 0; f inf inf π/2; f nan nan nan; inf f inf 0; inf inf inf π/4; inf nan inf nan; nan 0 nan 0;
        nan f nan nan; nan inf ?inf nan; nan nan nan nan"),
    ("atanh", "0 0 0 0; 0 nan 0 nan; 1 0 inf 0; f inf 0 π/2; f nan nan nan; inf f 0 π/2; inf inf 0 π/2; inf nan 0 nan;
        nan f nan nan; nan inf ?0 π/2; nan nan nan nan"),
    ("cosh", "0 0 1 0; 0 inf nan ?0; 0 nan nan ?0; f inf nan nan; f nan nan nan; inf 0 inf 0; inf f inf inf cis;
        inf inf ?inf nan; inf nan inf nan; nan 0 nan ?0; nan f nan nan; nan nan nan nan"),
    ("sinh", "0 0 0 0; 0 inf ?0 nan; 0 nan ?0 nan; f inf nan nan; f nan nan nan; inf 0 inf 0; inf f inf inf cis;
        inf inf ?inf nan; inf nan ?inf nan; nan 0 nan 0; nan f nan nan; nan nan nan nan"),
    ("tanh", "0 0 0 0; 0 inf 0 nan; f inf nan nan; 0 nan 0 nan; f nan nan nan; inf 1 1 0; inf 2 1 -0; inf inf 1 ?0;
        inf nan 1 ?0; nan 0 nan 0; nan f nan nan; nan nan nan nan"),
    ("exp", "0 0 1 0; -0 0 1 0; f inf nan nan; f nan nan nan; inf 0 inf 0; -inf f 0 0 cis; inf f inf inf cis;
        -inf inf ?0 ?0; inf inf ?inf nan; -inf nan ?0 ?0; inf nan ?inf nan; nan 0 nan 0; nan f nan nan; nan nan nan nan"),
    ("ln", "-0 0 -inf π; 0 0 -inf 0; f inf inf π/2; -f inf inf π/2; f nan nan nan; -inf f inf π; inf f inf 0;
        -inf inf inf 3π/4; inf inf inf π/4; inf nan inf nan; -inf nan inf nan; nan f nan nan; nan inf inf nan;
        nan nan nan nan"),
    ("sqrt", "0 0 0 0; -0 0 0 0; f inf inf inf; -inf inf inf inf; nan inf inf inf; f nan nan nan; -inf f 0 inf;
        inf f inf 0; -inf nan nan ?inf; inf nan inf nan; nan f nan nan; nan nan nan nan"),
    // Annex G lacks these two. They are the limits.
    ("rsqrt", "0 0 inf -0; -0 0 inf -0; inf f 0 -0; -inf f 0 -0; f inf 0 -0; nan inf 0 -0; f nan nan nan"),
    ("cbrt", "0 0 0 0; -0 0 0 0; inf f inf 0; -inf f inf inf; f inf inf inf; nan inf inf nan; f nan nan nan"),
];

fn value(word: &str, finite: f64) -> f64 {
    let size = match word.trim_start_matches(['-', '?']) {
        "f" => finite,
        "π" => PI,
        "π/2" => FRAC_PI_2,
        "π/4" => FRAC_PI_4,
        "3π/4" => 3.0 * FRAC_PI_4,
        number => number.parse().unwrap(),
    };
    if word.starts_with('-') { -size } else { size }
}

#[test]
fn annex_g() {
    for (name, rows) in ANNEX_G {
        for ((part, function), row) in in_each_precision(name)
            .into_iter()
            .flat_map(|f| rows.split(';').map(move |row| (f, row)))
        {
            let words: Vec<_> = row.split_whitespace().collect();
            for finite in [2.0_f64.powi(-140), 0.5, 2.0, 4.0, 5.0, 2.0_f64.powi(100)] {
                let [x, y, re, im] = [0, 1, 2, 3].map(|k| value(words[k], finite));
                let signs =
                    if words.len() == 5 { [y.cos().signum(), y.sin().signum()] } else { [1.0; 2] };
                let right =
                    argand_testing::functions::rounded(part, c64(re * signs[0], im * signs[1]));
                let found = function([c64(x, y), Complex64::ZERO]);
                for (found, right, word) in
                    [(found.re, right.re, words[2]), (found.im, right.im, words[3])]
                {
                    let found = if word.starts_with('?') { found.abs() } else { found };
                    assert!(
                        found.to_bits() == right.to_bits() || found.is_nan() && right.is_nan(),
                        "{name} {part:?}: {row}: {found}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_other_functions_take_their_special_values_from_those() {
    for z in grid::<Complex64>() {
        let turned = z.mul_i();
        for (circular, twin) in [
            (z.sin(), turned.sinh()),
            (z.tan(), turned.tanh()),
            (z.asin(), turned.asinh()),
            (z.atan(), turned.atanh()),
        ] {
            assert_same_but_for_unspecified_signs(z, circular, twin.mul_neg_i());
        }
        assert_same(z.cos(), turned.cosh());
        assert_same(z.arg(), z.ln().im);
        if !z.is_finite() || z == Complex64::ZERO {
            assert_same(z.exp2(), z.scale(std::f64::consts::LN_2).exp());
            assert_same_but_for_unspecified_signs(z, z.exp_m1() + 1.0, z.exp());
            assert_same((z - 1.0).ln_1p(), (z - 1.0 + 1.0).ln());
            assert_same(c64(z.log2().re, z.log10().re), c64(z.ln().re, z.ln().re));
        }
    }
    assert_same(c32(2.0, 0.0).sin().im, -0.0);
    assert_same(Complex32::cis(f32::INFINITY), c32(f32::NAN, f32::NAN));
    assert_same(Complex32::from_polar(f32::NEG_INFINITY, 0.0), c32(f32::NEG_INFINITY, -0.0));
}

#[track_caller]
fn assert_same_but_for_unspecified_signs(z: Complex64, found: Complex64, expected: Complex64) {
    let [found, expected] =
        [found, expected].map(|w| if z.is_finite() { w } else { c64(w.re.abs(), w.im.abs()) });
    assert_same(found, expected);
}

/// Beside the real axis, the imaginary part of zⁿ is n·xⁿ⁻¹·y.
#[test]
fn whole_powers_stay_on_their_side_of_the_real_axis() {
    for (_, function) in ["powi", "powf"].into_iter().flat_map(in_each_precision) {
        for (x, y) in [(2.0_f64, 0.0), (2.0, -0.0), (-0.5, 0.0), (-0.5, -0.0)] {
            for n in (-9..=9).filter(|&n| n != 0) {
                let right = c64(x.powi(n), f64::from(n) * x.powi(n - 1) * y);
                assert_same(function([c64(x, y), c64(n, 0)]), right);
            }
        }
    }
}

/// These signs are MPC's.
#[test]
fn a_complex_exponents_zero_counts_in_the_sign_of_a_zero() {
    for (_, powc) in in_each_precision("powc") {
        for (z, n, right) in [
            (c64(2.0, -0.0), 3, c64(8.0, 0.0)),
            (c64(2.0, 0.0), -1, c64(0.5, 0.0)),
            (c64(0.5, -0.0), 3, c64(0.125, -0.0)),
            (c64(0.5, 0.0), -2, c64(4.0, -0.0)),
        ] {
            assert_same(powc([z, c64(n, 0)]), right);
        }
    }
}

#[test]
fn symmetries_hold_to_the_bit() {
    let odd = ["sin", "tan", "sinh", "tanh", "asin", "atan", "asinh", "atanh", "inv", "signum"];
    let even = ["cos", "cosh"];
    let only_conjugate = [
        "sqrt", "rsqrt", "cbrt", "exp", "exp2", "exp_m1", "ln", "ln_1p", "log2", "log10", "acos",
        "acosh",
    ];
    let mut rng = fastrand::Rng::with_seed(5);
    for name in odd.into_iter().chain(even).chain(only_conjugate) {
        for ((part, function), kind) in
            in_each_precision(name).into_iter().flat_map(|f| Kind::FINITE.map(|kind| (f, kind)))
        {
            let f = |z: Complex64| function([z, Complex64::ZERO]);
            for z in (0..1000).map(|_| Complex64::from(kind.draw(part, &mut rng))) {
                assert_same(f(z.conj()), f(z).conj());
                if !only_conjugate.contains(&name) {
                    assert_same(f(-z), if even.contains(&name) { f(z) } else { -f(z) });
                }
            }
        }
    }
}

/// A NaN's sign differs between CPUs and GPUs, so no other bit may depend on it.
#[test]
fn the_sign_of_a_nan_changes_nothing() {
    let flipped = |z: Complex64| {
        Complex64::from(<[f64; 2]>::from(z).map(|x| if x.is_nan() { -x } else { x }))
    };
    for (name, _) in bounds::all().filter(|(name, _)| !name.starts_with("fast_")) {
        for (z, w) in grid().flat_map(|z| grid().map(move |w| (z, w))) {
            let function = by_name::<Complex64>(name);
            let [plain, other] =
                [[z, w], [flipped(z), flipped(w)]].map(function).map(|z| format!("{z}"));
            assert_eq!(plain, other, "{name}({z}, {w})");
        }
    }
}

#[test]
fn the_worst_inputs_found_keep_their_bounds() {
    let rows: Vec<Vec<_>> = include_str!("worst_inputs.tsv")
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect())
        .collect();
    for (name, bound) in bounds::all() {
        for (part, function) in in_each_precision(name) {
            let row = rows.iter().find(|row| row[..2] == [name, part.name()]).expect(name);
            let right = [4, 6]
                .map(|k| Truth { hi: row[k].parse().unwrap(), ulps: row[k + 1].parse().unwrap() });
            let error = bound.measure.error(
                part,
                function([2, 3].map(|k| row[k].parse().unwrap())).into(),
                right,
            );
            assert!(error <= bound.ulp, "{row:?} is {error} ULP out");
        }
    }
}

#[test]
fn the_measure_sees_what_it_should() {
    let error = |found: f64, right: f64| {
        Measure::EachPart.error(ElementKind::F32, [found, 0.0], [right, 0.0].map(Truth::from))
    };
    assert_eq!(
        [error(1.0 + 3.0 * f64::from(f32::EPSILON), 1.0), error(2.0_f64.powi(-149), 0.0)],
        [3.0, 1.0]
    );
    assert_eq!([error(f64::INFINITY, 1e300), error(f64::INFINITY, f32::MAX.into())], [0.0, 1.0]);
    assert_eq!([error(f64::NAN, 1.0), error(-0.0, 0.0)], [f64::INFINITY; 2]);
}

#[test]
fn half_types_round_the_f32_result() {
    for z in vector::<ComplexF16>(5000, None, &mut fastrand::Rng::with_seed(6)) {
        let (wide, brain) = (Complex32::from(z), z.cast::<ComplexBf16>());
        assert_same(z.tanh(), wide.tanh().cast());
        assert_same(z.arg(), f16::from_f32(wide.arg()));
        assert_same(brain.powc(brain), Complex32::from(brain).powc(brain.into()).cast());
    }
}
