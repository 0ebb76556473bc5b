//! Formats numbers as `3+4i`. The precision applies to each part, a `+` flag to the real part, and the width to the
//! whole.

use crate::{Complex32, Complex64, ComplexBf16, ComplexF16, Part};
use core::fmt::{self, Alignment, Display, Formatter, LowerExp, UpperExp, Write};

macro_rules! formats {
    ($($Z:ty),+) => {$(
        formats!($Z: Display "", LowerExp "e", UpperExp "E");
    )+};
    ($Z:ty: $($Trait:ident $style:literal),+) => {$(
        impl $Trait for $Z {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                let (precision, plus) = (f.precision(), f.sign_plus());
                padded(f, &|out| {
                    for (part, signed) in [(self.re.to_scalar(), plus), (self.im.to_scalar(), true)] {
                        // A float prints its own minus, but a NaN prints no sign at all.
                        if signed && (part.is_nan() || part.is_sign_positive()) {
                            out.write_char('+')?;
                        }
                        match precision {
                            Some(digits) => write!(out, concat!("{:.*", $style, "}"), digits, part)?,
                            None => write!(out, concat!("{:", $style, "}"), part)?,
                        }
                    }
                    out.write_char('i')
                })
            }
        }
    )+};
}

formats!(Complex32, Complex64, ComplexF16, ComplexBf16);

/// Pads the output to the formatter's width. `write` runs twice, first to measure the length, so nothing is allocated.
fn padded(f: &mut Formatter<'_>, write: &dyn Fn(&mut dyn Write) -> fmt::Result) -> fmt::Result {
    struct Length(usize);
    impl Write for Length {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text.len();
            Ok(())
        }
    }

    let Some(width) = f.width() else { return write(f) };
    let mut length = Length(0);
    write(&mut length)?;
    let (padding, fill) = (width.saturating_sub(length.0), f.fill());
    let before = match f.align() {
        Some(Alignment::Left) => 0,
        Some(Alignment::Center) => padding / 2,
        Some(Alignment::Right) | None => padding,
    };
    (0..before).try_for_each(|_| f.write_char(fill))?;
    write(f)?;
    (before..padding).try_for_each(|_| f.write_char(fill))
}
