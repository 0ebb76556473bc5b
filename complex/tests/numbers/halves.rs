//! Every way into a half type rounds once. The right values follow from each tie's two neighbours.

use crate::assert_same;
use argand_complex::*;
use std::fmt::Debug;
use std::str::FromStr;

fn every_tie<P: Part<Complex: FromStr<Err: Debug>>>(from_bits: fn(u16) -> P, beyond: f64) {
    let value = |bits| from_bits(bits).cast::<f64>().min(beyond);
    for bits in (0..).take_while(|&bits| value(bits) < beyond) {
        let tie = (value(bits) + value(bits + 1)) / 2.0;
        let [below, even, above] = [bits, bits + bits % 2, bits + 1].map(from_bits);
        for (x, right) in [(tie.next_down(), below), (tie, even), (tie.next_up(), above)] {
            assert_same(c64(x, -x).cast(), P::Complex::new(right, -right));
            assert_eq!([x.cast::<P>(), P::literal(x)], [right; 2]);
        }
        // These differ from the tie by far less than an f64 can.
        let (digits, exponent) = format!("{tie:.120e}")
            .split_once('e')
            .map(|(a, b)| (a.to_owned(), b.to_owned()))
            .unwrap();
        let last = digits.rfind(|digit| !"0.".contains(digit)).unwrap();
        let lower = digits.as_bytes()[last] - 1;
        let less =
            format!("{}{}{}", &digits[..last], lower as char, digits[last + 1..].replace('0', "9"));
        for (digits, right) in [(less, below), (digits.clone(), even), (digits + "1", above)] {
            assert_same(format!("{digits}e{exponent}").parse::<P::Complex>().unwrap().re(), right);
        }
    }
}

#[test]
fn f64_and_text_round_once_at_every_tie() {
    every_tie(f16::from_bits, 65536.0);
    every_tie(bf16::from_bits, 2.0_f64.powi(128));
    assert_same("65519.999".parse::<ComplexF16>().unwrap().re, f16::MAX);
    assert_eq!("16842753".parse::<ComplexBf16>().unwrap().re.to_f64(), 16_908_288.0);
    assert!(f64::from_bits(0x7ff0_0000_0000_0001).cast::<f16>().is_nan());
    assert_eq!([f64::MAX, 5e-324].map(Part::cast::<bf16>), [bf16::INFINITY, bf16::ZERO]);
}

/// Just above a tie of bf16, by less than an f64 can tell, and the number that it rounds to.
#[allow(dead_code, reason = "only the features use it")]
const WHOLE: (u64, f64) = ((1 << 60) + (1 << 52) + 1, ((1_u64 << 60) + (1 << 53)) as f64);

#[test]
#[cfg(feature = "num-traits")]
fn num_traits_rounds_once() {
    use num_traits::FromPrimitive;
    assert_eq!(ComplexF16::from_f64(65519.999).unwrap().re, f16::MAX);
    assert_eq!(ComplexBf16::from_i32(16_842_753).unwrap().re.to_f64(), 16_908_288.0);
    assert_eq!(ComplexBf16::from_u64(WHOLE.0).unwrap().re.to_f64(), WHOLE.1);
}

#[test]
#[cfg(feature = "serde")]
fn serde_rounds_once() {
    let z: ComplexF16 = serde_json::from_str("[65519.999, -65519.999]").unwrap();
    assert_eq!([z.re, z.im], [f16::MAX, f16::MIN]);
    let z: ComplexBf16 = serde_json::from_str(&format!("[{}, -16842753]", WHOLE.0)).unwrap();
    assert_eq!(Complex64::from(z), c64(WHOLE.1, -16_908_288.0));
}
