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
        ("3−4i", "expected the end at byte 1, but found '−'".to_owned()),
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
        " ", "é", "\0",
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
