//! What release 0.1.0 wrote must read whole. The files are its output, and never change.
//!
//! Each holds the numbers of [`numbers`] as `Complex32`, `Complex64`, `ComplexF16` and `ComplexBf16`.

use argand_complex::*;
use argand_testing::numbers::{assert_same, bytes_of_mut};
use std::fmt::Debug;
use std::str::FromStr;

/// The finite ones come first, because JSON has no others.
#[cfg(feature = "serde")]
const FINITE: usize = 6;

fn numbers<Z: ComplexFloat>() -> Vec<Z> {
    let parts = [
        (3.0, -4.25),
        (0.1, -0.0),
        (-1.0 / 3.0, 6e-8),
        (65504.0, 1e-40),
        (5e-324, -1e-45),
        (-0.0, 12345.678),
        (3.4e38, -f64::MAX),
        (f64::INFINITY, f64::NAN),
    ];
    parts.map(|(re, im)| c64(re, im).cast()).into()
}

#[test]
fn text() {
    /// A line has `Display`, `LowerExp` and `UpperExp`.
    fn check<Z: ComplexFloat + FromStr<Err: Debug>>(lines: &mut std::str::Lines) {
        for z in numbers::<Z>() {
            let forms = lines.next().unwrap().split(' ').map(|form| form.parse().unwrap());
            assert_same(&forms.collect::<Vec<Z>>(), &[z; 3]);
        }
    }
    let mut lines = include_str!("stored/0.1.0.txt").lines();
    check::<Complex32>(&mut lines);
    check::<Complex64>(&mut lines);
    check::<ComplexF16>(&mut lines);
    check::<ComplexBf16>(&mut lines);
    assert_eq!(lines.next(), None);
}

/// The integer pairs follow the others.
#[test]
#[cfg(target_endian = "little")]
fn raw() {
    fn check<T: Element>(bytes: &mut &[u8], right: &[T]) {
        let mut found = vec![T::default(); right.len()];
        std::io::Read::read_exact(bytes, bytes_of_mut(&mut found)).unwrap();
        assert_same(&found, right);
    }
    let mut bytes = &include_bytes!("stored/0.1.0.raw")[..];
    check::<Complex32>(&mut bytes, &numbers());
    check::<Complex64>(&mut bytes, &numbers());
    check::<ComplexF16>(&mut bytes, &numbers());
    check::<ComplexBf16>(&mut bytes, &numbers());
    check(&mut bytes, &[ComplexI16::new(-32768, 258)]);
    check(&mut bytes, &[ComplexI8::new(-128, 1)]);
    check(&mut bytes, &[ComplexU8::new(255, 2)]);
    assert!(bytes.is_empty());
}

/// JSON describes itself. postcard does not, so it also shows the types that are asked for.
#[test]
#[cfg(feature = "serde")]
fn serde() {
    type All = (Vec<Complex32>, Vec<Complex64>, Vec<ComplexF16>, Vec<ComplexBf16>);
    let json: All = serde_json::from_str(include_str!("stored/0.1.0.json")).unwrap();
    let binary: All = postcard::from_bytes(include_bytes!("stored/0.1.0.postcard")).unwrap();
    for (all, len) in [(json, FINITE), (binary, numbers::<Complex32>().len())] {
        assert_same(&all.0, &numbers()[..len]);
        assert_same(&all.1, &numbers()[..len]);
        assert_same(&all.2, &numbers()[..len]);
        assert_same(&all.3, &numbers()[..len]);
    }
}
