//! Printing and reading.

use crate::assert_same;
use argand_complex::*;
use argand_testing::inputs::vector;
use std::fmt::{Debug, Display, LowerExp, UpperExp};
use std::str::FromStr;

#[test]
fn formats() {
    let z = c64(3.0, -4.25);
    assert_eq!(
        format!("{} {z} {z:+} {z:.1} {z:e} {z:.2E}", c32(3.0, 4.0)),
        "3+4i 3-4.25i +3-4.25i 3.0-4.2i 3e0-4.25e0i 3.00E0-4.25E0i"
    );
    assert_eq!(
        format!("[{z:9}] [{z:<9}] [{z:*^10}] [{z:>+10.0}] [{z:2}]"),
        "[  3-4.25i] [3-4.25i  ] [*3-4.25i**] [     +3-4i] [3-4.25i]"
    );
    assert_eq!(
        format!("{} {}", c32(-0.0, -0.0), c32(f32::NEG_INFINITY, -f32::NAN)),
        "-0-0i -inf+NaNi"
    );
    assert_eq!(format!("{:.1}", z.cast::<ComplexBf16>()), "3.0-4.2i");
}

fn round_trips<Z: ComplexFloat + Display + LowerExp + UpperExp + FromStr<Err: Debug>>() {
    for z in vector::<Z>(20_000, None, &mut fastrand::Rng::with_seed(3)) {
        for text in [format!("{z}"), format!("{z:+e}"), format!("{z:^60E}")] {
            assert_same(text.parse().expect(&text), z);
        }
    }
}

#[test]
fn what_is_printed_comes_back() {
    round_trips::<Complex32>();
    round_trips::<Complex64>();
    round_trips::<ComplexF16>();
    round_trips::<ComplexBf16>();
}

#[test]
fn what_people_paste() {
    let three_four = [
        "3+4j",
        "(3+4j)",
        "(3,4)",
        "( 3 , 4 )",
        "3.0 + 4.0im",
        "3+4I",
        "3 + 4 I",
        "3+4*I",
        "4i+3",
        " +3.+.4e1J\r\n",
        "3\u{a0}+\u{a0}4i",
        "(3.0D+00,4.0d0)",
        " (  0.300000000000000Q+01,  4.00000000000000     )",
        "3.0f0 + 4.0f0im",
        "30.0f-1 + 40.0f-1im",
        "30.*^-1 + 4.*I",
        "3.` + 0.4`20.*^1 I",
        "3+j4",
        "3 + I*4",
        "i4+3",
        "3+4ⅈ",
    ];
    let (infinity, nan) = (f64::INFINITY, f64::NAN);
    let others = [
        ("-i", 0.0, -1.0),
        ("j", 0.0, 1.0),
        ("2-im", 2.0, -1.0),
        ("1e-3-2.5E+4i", 1e-3, -2.5e4),
        ("3 + -4i", 3.0, -4.0),
        ("3 - -4i", 3.0, 4.0),
        ("3++4i", 3.0, 4.0),
        ("4i-+3", -3.0, 4.0),
        ("1-0i", 1.0, -0.0),
        ("1 + -0i", 1.0, -0.0),
        ("7", 7.0, 0.0),
        ("(7)", 7.0, 0.0),
        ("(-1,-2)", -1.0, -2.0),
        ("-0j", 0.0, -0.0),
        ("(nan+infj)", nan, infinity),
        ("-Inf + NaN*im", -infinity, nan),
        ("infinityi", 0.0, infinity),
        ("i-inf", -infinity, 1.0),
        ("1.5*^-7 + 2.*I", 1.5e-7, 2.0),
        ("−3−4e−2i", -3.0, -0.04),
        ("3 – j4", 3.0, -4.0),
        ("Inf32 + NaN32*im", infinity, nan),
        ("-∞+jinf", -infinity, infinity),
        ("1e99999999999999999999-1D-99999999999999999999i", infinity, -0.0),
    ];
    for (text, re, im) in three_four.map(|text| (text, 3.0, 4.0)).into_iter().chain(others) {
        assert_same(text.parse().expect(text), c64(re, im));
    }
}

#[test]
fn anything_else_names_its_cause() {
    let comma =
        |at| format!("a comma at byte {at}: the decimal mark is a point, and a pair is (re,im)");
    let cases = [
        ("", "the text is empty".into()),
        (" \t", "the text is empty".into()),
        ("3,5+4i", comma(1)),
        ("3,4", comma(1)),
        ("(3,5i)", comma(2)),
        ("(1,2,3)", comma(4)),
        ("(3,5+4i)", "expected `)` at byte 4, but found '+'".into()),
        ("3+4", "a second real part at byte 1".into()),
        ("i-2j", "a second imaginary part at byte 1".into()),
        ("3+", "expected a number, but the text ends".into()),
        ("3+--4i", "expected a number at byte 3, but found '-'".into()),
        ("3 4i", "expected the end at byte 2, but found '4'".into()),
        ("(3+4i", "expected `)`, but the text ends".into()),
        ("3*", "expected `i`, but the text ends".into()),
        ("1e+i", "expected the end at byte 1, but found 'e'".into()),
        ("1.2.3", "expected a number at byte 0, but found '1'".into()),
        ("j*", "expected a number, but the text ends".into()),
        ("j4i", "expected the end at byte 2, but found 'i'".into()),
        // C's suffix, which must not pass for Julia's exponent.
        ("1.0f-2i", "expected the end at byte 3, but found 'f'".into()),
        ("1.0f+2*I", "expected the end at byte 3, but found 'f'".to_owned()),
    ];
    for (text, cause) in cases {
        assert_eq!(text.parse::<Complex32>().expect_err(text).to_string(), cause, "{text}");
    }
}

#[test]
fn what_num_complex_reads_has_the_same_value() {
    let pieces = ["1", "25", ".", "e", "+", "-", "i", "j", "inf", " "];
    let (mut rng, mut read) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..200_000 {
        let text: String = (0..rng.usize(..8)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        if let Ok(theirs) = text.parse::<num_complex::Complex64>() {
            assert_eq!(text.parse(), Ok(c64(theirs.re, theirs.im)), "{text:?}");
            read += 1;
        }
    }
    assert!(read > 10_000);
}

#[test]
fn random_text_never_panics_and_what_is_read_prints_back() {
    let pieces = [
        "1", "0", "9", ".", "e", "E", "+", "-", "i", "j", "im", "inf", "nan", "(", ")", ",", "*",
        " ", "é", "\0", "D", "f", "^", "`", "−",
    ];
    let (mut rng, mut read) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..500_000 {
        let text: String = (0..rng.usize(..9)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        if let Ok(z) = text.parse::<Complex64>() {
            assert_same(z.to_string().parse().unwrap(), z);
            read += 1;
        }
    }
    assert!(read > 10_000);
    let long = format!("{0}1.{0}+{1}2i{1}", "0".repeat(1 << 20), " ".repeat(1 << 20));
    assert_eq!(long.parse(), Ok(c64(1, 2)));
}

#[test]
fn a_digit_however_far_out_breaks_a_tie() {
    // 2⁵³ + 1 and 2²⁴ + 1 lie half way between two floats.
    let zeros = "0".repeat(5000);
    for (tail, up) in [("", 0.0_f64), ("1", 2.0)] {
        let double = format!("9007199254740993.{zeros}{tail}D0").parse::<Complex64>();
        let single = format!("0.{zeros}16777217{zeros}{tail}f5008").parse::<Complex32>();
        assert_eq!(double.unwrap().re, 2.0_f64.powi(53) + up);
        assert_eq!(single.unwrap().re, 16_777_216.0 + up as f32);
    }
}
