//! A decimal number, in any notation that the parser accepts, correctly rounded to any part type.
//!
//! `core`'s parser does the arithmetic, on a copy of the number in the notation that it accepts.

use crate::Part;
use crate::odd::rounded_to_odd;
use crate::part::is_half;
use core::cmp::Ordering;
use core::fmt::{self, Write};
use core::iter;
use core::str::FromStr;

/// No midpoint between two `f64`s has more digits than this. For later digits, it matters only whether all are 0.
const DECISIVE_DIGITS: usize = 768;

/// The corresponding bound for the half types.
const DECISIVE_HALF_DIGITS: usize = 100;

/// `mantissa`·10^`exponent`. The mantissa is ASCII digits, with at most one point.
#[derive(Clone, Copy)]
pub struct Decimal<'a> {
    pub mantissa: &'a str,
    pub exponent: i64,
}

impl Decimal<'_> {
    pub fn rounded<P: Part<Scalar: FromStr>>(self) -> Option<P> {
        if !is_half::<P>() {
            return self.nearest().map(P::from_scalar);
        }
        let nearest = self.nearest()?;
        Some(rounded_to_odd(nearest, self.compare(nearest).unwrap_or(Ordering::Equal)).cast())
    }

    /// The digits from the first that is not 0.
    fn digits(self) -> impl Iterator<Item = char> {
        self.mantissa.chars().filter(char::is_ascii_digit).skip_while(|&digit| digit == '0')
    }

    /// The power of ten by which 0.`digits` is this number.
    fn scale(self) -> i64 {
        let decimals = self.mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        self.exponent.saturating_add(self.digits().count() as i64 - decimals as i64)
    }

    fn nearest<R: FromStr>(self) -> Option<R> {
        let (mut text, mut digits) = (Text::new(), self.digits());
        text.write_str("0.").ok()?;
        digits.by_ref().take(DECISIVE_DIGITS).try_for_each(|digit| text.write_char(digit)).ok()?;
        write!(text, "{}e{}", u8::from(digits.any(|digit| digit != '0')), self.scale()).ok()?;
        text.as_str()?.parse().ok()
    }

    /// Compares this number with `x`. Returns `None` if `x` is zero or infinite, since neither can be a rounding tie.
    fn compare(self, x: f64) -> Option<Ordering> {
        let mut text = Text::new();
        write!(text, "{x:.DECISIVE_HALF_DIGITS$e}").ok()?;
        let (mantissa, exponent) = text.as_str()?.split_once('e').filter(|_| x != 0.0)?;
        let other = Decimal { mantissa, exponent: exponent.parse().ok()? };
        let len = self.mantissa.len().max(mantissa.len());
        let [ours, theirs] = [self, other].map(|x| x.digits().chain(iter::repeat('0')).take(len));
        Some(self.scale().cmp(&other.scale()).then_with(|| ours.cmp(theirs)))
    }
}

/// Room on the stack for the decisive digits and an exponent.
struct Text {
    bytes: [u8; DECISIVE_DIGITS + 32],
    len: usize,
}

impl Text {
    fn new() -> Self {
        Self { bytes: [0; DECISIVE_DIGITS + 32], len: 0 }
    }

    fn as_str(&self) -> Option<&str> {
        str::from_utf8(&self.bytes[..self.len]).ok()
    }
}

impl Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = self.bytes.get_mut(self.len..self.len + text.len()).ok_or(fmt::Error)?;
        room.copy_from_slice(text.as_bytes());
        self.len += text.len();
        Ok(())
    }
}
