//! Reads what we print, and what Python, C++, Julia, MATLAB and Mathematica do.
//!
//! ```text
//! number = sum | "(" sum ")" | "(" real "," real ")"
//! sum    = [sign] term [sign [sign] term]     at most one term of each kind
//! term   = float | [float ["*"]] unit         unit = i | j | I | J | im
//! ```

use crate::{Complex32, Complex64, ComplexBf16, ComplexF16, ComplexFloat, Part};
use core::fmt;
use core::str::FromStr;

/// Why a text is not a complex number. Positions count bytes from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say it")]
pub enum ParseComplexError {
    /// There is nothing but white space.
    Empty,
    /// Something else should stand here. `found` is `None` at the end of the text.
    Unexpected { position: usize, found: Option<char>, expected: &'static str },
    /// A comma stands outside `(re,im)`. It may be meant as a decimal mark.
    Comma { position: usize },
    /// Both terms are real, or both imaginary.
    RepeatedPart { position: usize, imaginary: bool },
    /// `num_traits::Num::from_str_radix` was given a radix other than 10.
    Radix { radix: u32 },
}

impl fmt::Display for ParseComplexError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Empty => f.write_str("the text is empty"),
            Self::Unexpected { position, found: Some(found), expected } => {
                write!(f, "expected {expected} at byte {position}, but found {found:?}")
            }
            Self::Unexpected { expected, .. } => {
                write!(f, "expected {expected}, but the text ends")
            }
            Self::Comma { position } => {
                write!(
                    f,
                    "a comma at byte {position}: the decimal mark is a point, and a pair is (re,im)"
                )
            }
            Self::RepeatedPart { position, imaginary } => {
                let part = if imaginary { "imaginary" } else { "real" };
                write!(f, "a second {part} part at byte {position}")
            }
            Self::Radix { radix } => write!(f, "only radix 10 is read, not {radix}"),
        }
    }
}

impl core::error::Error for ParseComplexError {}

macro_rules! from_str {
    ($($Z:ty),+) => {$(
        impl FromStr for $Z {
            type Err = ParseComplexError;

            /// Reads `3+4i`, `3+4j`, `(3+4j)`, `(3,4)`, `3.0 + 4.0im`, `4i+3`, `-i`, `7` and the
            /// like, and all that num-complex reads. What `Display` prints comes back bit for bit,
            /// but for a NaN's sign and payload.
            fn from_str(text: &str) -> Result<Self, ParseComplexError> {
                Reader { text, rest: text.trim_start() }.number()
            }
        }
    )+};
}

from_str!(Complex32, Complex64, ComplexF16, ComplexBf16);

/// `rest` never starts with white space.
struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
}

type Parsed<T> = Result<T, ParseComplexError>;

impl Reader<'_> {
    fn number<Z: ComplexFloat<Scalar: FromStr>>(&mut self) -> Parsed<Z> {
        if self.rest.is_empty() {
            return Err(ParseComplexError::Empty);
        }
        let in_parentheses = self.take("(");
        let (mut parts, (first, first_is_imaginary)) = ([Z::Real::default(); 2], self.term()?);
        parts[usize::from(first_is_imaginary)] = first;

        let position = self.position();
        if in_parentheses && !first_is_imaginary && self.take(",") {
            parts[1] = match self.term()? {
                (im, false) => im,
                (_, true) => return Err(ParseComplexError::Comma { position }),
            };
        } else if let Some(subtract) = self.sign() {
            let (second, imaginary) = self.term::<Z::Real>()?;
            if imaginary == first_is_imaginary {
                return Err(ParseComplexError::RepeatedPart { position, imaginary });
            }
            parts[usize::from(imaginary)] = if subtract { -second } else { second };
        }

        if in_parentheses && !self.take(")") {
            return Err(self.unexpected("`)`"));
        }
        if self.rest.is_empty() {
            Ok(Z::new(parts[0], parts[1]))
        } else {
            Err(self.unexpected("the end"))
        }
    }

    /// A signed term, and whether it is imaginary.
    fn term<P: Part<Scalar: FromStr>>(&mut self) -> Parsed<(P, bool)> {
        let negative = self.sign() == Some(true);
        let size = self.float().map(P::from_scalar);
        let must_have_unit = size.is_none() || self.take("*");
        let imaginary = ["im", "i", "j", "I", "J"].iter().any(|unit| self.take(unit));
        if must_have_unit && !imaginary {
            return Err(self.unexpected(if size.is_none() { "a number" } else { "`i`" }));
        }
        let size = size.unwrap_or(P::literal(1.0));
        Ok((if negative { -size } else { size }, imaginary))
    }

    /// Whether the sign is a minus, if one stands here.
    fn sign(&mut self) -> Option<bool> {
        if self.take("+") { Some(false) } else { self.take("-").then_some(true) }
    }

    /// An unsigned float, if one stands here.
    fn float<R: FromStr>(&mut self) -> Option<R> {
        let bytes = self.rest.as_bytes();
        let run = |from: usize, also: u8| {
            from + bytes[from..].iter().take_while(|&&b| b.is_ascii_digit() || b == also).count()
        };
        let is_next = |word: &&str| {
            bytes.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
        };
        let end = match (["infinity", "inf", "nan"].into_iter().find(is_next), run(0, b'.')) {
            (Some(word), _) => word.len(),
            (None, end) => match bytes[end..] {
                [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
                    run(end + 2, b'0')
                }
                _ => end,
            },
        };
        let value = self.rest[..end].parse().ok()?;
        self.rest = self.rest[end..].trim_start();
        Some(value)
    }

    fn take(&mut self, word: &str) -> bool {
        self.rest.strip_prefix(word).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn position(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn unexpected(&self, expected: &'static str) -> ParseComplexError {
        match (self.position(), self.rest.chars().next()) {
            (position, Some(',')) => ParseComplexError::Comma { position },
            (position, found) => ParseComplexError::Unexpected { position, found, expected },
        }
    }
}
