//! The exact value of a number of any real type, so that one generic row can convert or compare all types.
//!
//! After inlining, every `match` here is on a constant, so only the instructions for the type at hand remain.

use crate::precise::{Fp, select};
use crate::{Element, ElementKind, Part, Real, arch, bf16, f16, real};
use core::cmp::Ordering;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Exact {
    Signed(i64),
    Unsigned(u64),
    Single(f32),
    Double(f64),
}

/// The value of a real number, or of a real part.
#[inline(always)]
pub fn exact<T: Element>(x: T) -> Exact {
    part(x, 0)
}

/// `x` as a `U`, part by part. A real number gains an imaginary part of 0.
#[inline(always)]
pub fn convert<T: Element, U: Element>(x: T) -> U {
    let mut result = U::default();
    part(x, 0).put(&mut result, 0);
    if const { T::KIND.is_complex() && U::KIND.is_complex() } {
        part(x, 1).put(&mut result, 1);
    }
    result
}

#[inline(always)]
fn part<T: Element>(x: T, k: usize) -> Exact {
    #[inline(always)]
    fn read<T, P>(x: &T, k: usize) -> P {
        // SAFETY: `x` has more than `k` parts, of this type.
        unsafe { (&raw const *x).cast::<P>().add(k).read() }
    }
    match const { T::KIND.part() } {
        ElementKind::F32 => Exact::Single(read(&x, k)),
        ElementKind::F64 => Exact::Double(read(&x, k)),
        ElementKind::F16 => Exact::Single(read::<T, f16>(&x, k).to_scalar()),
        ElementKind::Bf16 => Exact::Single(read::<T, bf16>(&x, k).to_scalar()),
        ElementKind::I8 => Exact::Signed(read::<T, i8>(&x, k).into()),
        ElementKind::I16 => Exact::Signed(read::<T, i16>(&x, k).into()),
        ElementKind::I32 => Exact::Signed(read::<T, i32>(&x, k).into()),
        ElementKind::I64 => Exact::Signed(read(&x, k)),
        ElementKind::U8 => Exact::Unsigned(read::<T, u8>(&x, k).into()),
        ElementKind::U16 => Exact::Unsigned(read::<T, u16>(&x, k).into()),
        ElementKind::U32 => Exact::Unsigned(read::<T, u32>(&x, k).into()),
        _ => Exact::Unsigned(read(&x, k)),
    }
}

/// Converts to the integer type `$N`, rounding ties to even and saturating. A NaN gives 0.
macro_rules! whole {
    ($value:expr, $N:ty) => {{
        macro_rules! of_float {
            ($x:expr, $R:ty) => {
                // Only a value in range is cast, because Rust-CUDA's `as` does not saturate.
                match real::round_ties_even($x) {
                    x if x >= <$N>::MAX as $R => <$N>::MAX,
                    x if x > <$N>::MIN as $R => x as $N,
                    x => select(x.is_nan(), 0, <$N>::MIN),
                }
            };
        }
        match $value {
            Exact::Signed(n) => <$N>::try_from(n).unwrap_or(select(n < 0, <$N>::MIN, <$N>::MAX)),
            Exact::Unsigned(n) => <$N>::try_from(n).unwrap_or(<$N>::MAX),
            Exact::Single(x) => of_float!(x, f32),
            Exact::Double(x) => of_float!(x, f64),
        }
    }};
}

impl Exact {
    #[inline(always)]
    pub fn is_nan(self) -> bool {
        self.partial_cmp(&self).is_none()
    }

    /// Rounds to the nearest value of the real type `T`.
    #[inline(always)]
    pub fn into_element<T: Element>(self) -> T {
        let mut result = T::default();
        self.put(&mut result, 0);
        result
    }

    #[inline(always)]
    #[allow(
        clippy::useless_conversion,
        clippy::unnecessary_fallible_conversions,
        reason = "one macro serves each type"
    )]
    fn put<T: Element>(self, x: &mut T, k: usize) {
        #[inline(always)]
        fn write<T, P>(x: &mut T, k: usize, part: P) {
            // SAFETY: `x` has more than `k` parts, of this type.
            unsafe { (&raw mut *x).cast::<P>().add(k).write(part) }
        }
        match const { T::KIND.part() } {
            ElementKind::F32 => write(x, k, self.nearest(|n| n as f32, |n| n as f32)),
            ElementKind::F64 => write(x, k, self.nearest(|n| n as f64, |n| n as f64)),
            ElementKind::F16 => write(x, k, self.nearest_half::<f16>()),
            ElementKind::Bf16 => write(x, k, self.nearest_half::<bf16>()),
            ElementKind::I8 => write(x, k, whole!(self, i8)),
            ElementKind::I16 => write(x, k, whole!(self, i16)),
            ElementKind::I32 => write(x, k, whole!(self, i32)),
            ElementKind::I64 => write(x, k, whole!(self, i64)),
            ElementKind::U8 => write(x, k, whole!(self, u8)),
            ElementKind::U16 => write(x, k, whole!(self, u16)),
            ElementKind::U32 => write(x, k, whole!(self, u32)),
            _ => write(x, k, whole!(self, u64)),
        }
    }

    #[inline(always)]
    fn nearest<R: Real>(self, of_signed: impl Fn(i64) -> R, of_unsigned: impl Fn(u64) -> R) -> R {
        match self {
            Self::Signed(n) => of_signed(n),
            Self::Unsigned(n) => of_unsigned(n),
            Self::Single(x) => x.cast(),
            Self::Double(x) => x.cast(),
        }
    }

    #[inline(always)]
    #[allow(clippy::useless_conversion, reason = "one macro serves each type")]
    fn nearest_half<H: Part<Scalar = f32>>(self) -> H {
        let (is_negative, size) = match self {
            Self::Signed(n) => (n < 0, n.unsigned_abs()),
            Self::Unsigned(n) => (false, n),
            Self::Single(x) => return x.cast(),
            Self::Double(x) => return x.cast(),
        };
        // Rounding to odd in f32 first avoids the error of double rounding.
        let bits = (size as f32).to_bits();
        let odd = match whole!(Self::Single(size as f32), u64).cmp(&size) {
            Ordering::Equal => bits,
            Ordering::Less => bits | 1,
            Ordering::Greater => (bits - 1) | 1,
        };
        H::from_scalar(select(is_negative, -Fp(f32::from_bits(odd)), Fp(f32::from_bits(odd))).0)
    }

    /// An integer's bits, sign-extended to 64.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        match self {
            Self::Signed(n) => n as u64,
            Self::Unsigned(n) => n,
            Self::Single(_) | Self::Double(_) => 0,
        }
    }
}

/// Applies `step` to two integers in 64 bits, and truncates the result to their type.
#[inline(always)]
pub fn wrapping<T: Element>(x: T, y: T, step: impl FnOnce(u64, u64) -> u64) -> T {
    let bytes = step(exact(x).bits(), exact(y).bits()).to_le_bytes();
    // SAFETY: any bits are an element, and a whole number has no more than these.
    unsafe { core::mem::transmute_copy(&bytes) }
}

/// The quotient and the remainder of whole numbers. A divisor of 0 gives zeros.
#[inline(always)]
pub fn divided<T: Element>(x: T, y: T) -> (T, T) {
    let quotient = match (exact(x), exact(y)) {
        (Exact::Signed(x), Exact::Signed(y)) if y != 0 => x.wrapping_div(y) as u64,
        (Exact::Unsigned(x), Exact::Unsigned(y)) if y != 0 => x / y,
        _ => return Default::default(),
    };
    (
        wrapping(x, y, |_, _| quotient),
        wrapping(x, y, |x, y| x.wrapping_sub(quotient.wrapping_mul(y))),
    )
}

/// Like [`divided`], but the quotient is rounded down, as Python's is. So the remainder has the sign of the divisor.
#[inline(always)]
pub fn floor_divided<T: Element>(x: T, y: T) -> (T, T) {
    macro_rules! rounded_down {
        ($N:ty, |$dividend:ident, $divisor:ident| $near_quotient:expr) => {{
            let ($dividend, $divisor) = (exact(x).bits() as $N, exact(y).bits() as $N);
            let quotient = select($divisor == 0, 0, $near_quotient);
            let remainder =
                select($divisor == 0, 0, $dividend.wrapping_sub(quotient.wrapping_mul($divisor)));
            let is_above = (remainder != 0) & (remainder ^ $divisor < 0);
            (
                wrapping(x, y, |_, _| quotient.wrapping_sub(is_above.into()) as u64),
                wrapping(x, y, |_, _| remainder.wrapping_add(select(is_above, $divisor, 0)) as u64),
            )
        }};
    }
    match const { T::KIND } {
        ElementKind::U32 | ElementKind::U64 => divided(x, y),
        ElementKind::I64 => rounded_down!(i64, |a, b| a.checked_div(b).unwrap_or(a)),
        _ => rounded_down!(i32, |a, b| arch::near_quotient(a, b)),
    }
}
