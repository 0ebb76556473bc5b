//! Parses complex numbers as this crate prints them, and as Python, C++, Fortran, Julia, MATLAB and Mathematica do.
//!
//! ```text
//! number = sum | "(" sum ")" | "(" real "," real ")"
//! sum    = [sign] term [sign [sign] term]          at most one term of each kind
//! term   = float [["*"] unit] | unit [["*"] float]
//! float  = mantissa ["`" precision] [mark [sign] digits] | infinity | nan
//! ```

use super::decimal::Decimal;
use crate::{Complex32, Complex64, ComplexBf16, ComplexF16, ComplexFloat, Part};
use core::fmt;
use core::str::FromStr;

const UNITS: [&str; 7] = ["im", "i", "j", "I", "J", "ⅈ", "ⅉ"];

/// The hyphen, Unicode's minus sign, and the en dash that word processors substitute.
const MINUSES: [char; 3] = ['-', '−', '–'];

/// Fortran's D and Q, Julia's f for `Float32`, and Mathematica's `*^`.
const EXPONENT_MARKS: [&str; 8] = ["e", "E", "d", "D", "q", "Q", "f", "*^"];

/// These match in upper or lower case. The spellings with digits are Julia's.
const WORDS: [(&[&str], f64); 2] = [
    (&["infinity", "inf32", "inf16", "inf", "∞"], f64::INFINITY),
    (&["nan32", "nan16", "nan"], f64::NAN),
];

/// Why a text is not a complex number. Positions count bytes from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say it")]
pub enum ParseComplexError {
    /// There is nothing but white space.
    Empty,
    /// The text has something other than `expected` at this position. `found` is `None` at the end of the text.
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

            /// Reads `3+4i`, `3+4j`, `(3+4j)`, `(3,4)`, `3.0 + 4.0im`, `4i+3`, `3+j4`, `-i`, `7`,
            /// `(3.0D+00,4d0)`, `3.0f0 + 4.0f0im`, `3.*^0 + 4.*I` and the like, and everything that num-complex reads.
            /// Each part is correctly rounded. What `Display` prints parses back to the same bits, except for a NaN's
            /// sign and payload.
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
        let (size, imaginary) = if let Some(size) = self.float() {
            let (must_have_unit, imaginary) = (self.take("*"), self.unit());
            if must_have_unit && !imaginary {
                return Err(self.unexpected("`i`"));
            }
            (Some(size), imaginary)
        } else if self.unit() {
            let must_have_size = self.take("*");
            (self.float().or((!must_have_size).then_some(P::literal(1.0))), true)
        } else {
            (None, false)
        };
        let size = size.ok_or_else(|| self.unexpected("a number"))?;
        Ok((if negative { -size } else { size }, imaginary))
    }

    fn unit(&mut self) -> bool {
        UNITS.iter().any(|unit| self.take(unit))
    }

    /// Whether the sign is a minus, if one stands here.
    fn sign(&mut self) -> Option<bool> {
        let (negative, rest) = after_sign(self.rest)?;
        self.rest = rest.trim_start();
        Some(negative)
    }

    /// An unsigned float, if one stands here.
    fn float<P: Part<Scalar: FromStr>>(&mut self) -> Option<P> {
        let (value, rest) = match after_word(self.rest) {
            Some((value, rest)) => (value.cast(), rest),
            None => {
                after_decimal(self.rest).and_then(|(value, rest)| Some((value.rounded()?, rest)))?
            }
        };
        self.rest = rest.trim_start();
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

// Each function below parses one item from the start of a text, and returns it with the remaining text.

fn after_sign(text: &str) -> Option<(bool, &str)> {
    text.strip_prefix('+').map(|rest| (false, rest)).or(Some(true).zip(text.strip_prefix(MINUSES)))
}

fn after_word(text: &str) -> Option<(f64, &str)> {
    let after = |word: &&str| {
        text.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word))
    };
    WORDS.iter().find_map(|&(words, value)| Some((value, words.iter().find_map(after)?.1)))
}

fn after_decimal(text: &str) -> Option<(Decimal<'_>, &str)> {
    let is_in_mantissa = |letter: char| letter.is_ascii_digit() || letter == '.';
    let (mantissa, rest) = after_run(text, is_in_mantissa);
    if matches!(mantissa, "" | ".") || mantissa.matches('.').count() > 1 {
        return None;
    }
    // Mathematica's precision mark does not affect the value, so skip it.
    let rest = rest.strip_prefix('`').map_or(rest, |note| after_run(note, is_in_mantissa).1);
    let (exponent, rest) = after_exponent(rest).unwrap_or((0, rest));
    Some((Decimal { mantissa, exponent }, rest))
}

fn after_exponent(text: &str) -> Option<(i64, &str)> {
    let signed = EXPONENT_MARKS.iter().find_map(|mark| text.strip_prefix(mark))?;
    let (negative, unsigned) = after_sign(signed).unwrap_or((false, signed));
    let (digits, rest) = after_run(unsigned, |letter| letter.is_ascii_digit());
    // In C's `1.0f-2i` the f is a suffix, not Julia's exponent mark. Julia never writes `f+`, or any unit except `im`.
    let after_number =
        rest.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '*');
    let has_other_unit = UNITS
        .iter()
        .find(|unit| after_number.starts_with(**unit))
        .is_some_and(|&unit| unit != "im");
    if digits.is_empty() || text.starts_with('f') && (signed.starts_with('+') || has_other_unit) {
        return None;
    }
    let size = digits.parse().unwrap_or(i64::MAX);
    Some((if negative { -size } else { size }, rest))
}

fn after_run(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|letter| !belongs(letter)).unwrap_or(text.len()))
}
