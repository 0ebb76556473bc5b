//! Elements of any kind, as bytes.

use crate::bounds::{times_pow2, ulp_exponent};
use argand::{Complex64, Element, ElementKind, bf16, f16};
use std::slice;

pub fn bytes_of<T: Element>(elements: &[T]) -> &[u8] {
    // SAFETY: an element has no padding.
    unsafe { slice::from_raw_parts(elements.as_ptr().cast(), size_of_val(elements)) }
}

pub fn bytes_of_mut<T: Element>(elements: &mut [T]) -> &mut [u8] {
    // SAFETY: an element has no padding, and any bits are one.
    unsafe { slice::from_raw_parts_mut(elements.as_mut_ptr().cast(), size_of_val(elements)) }
}

/// Room for `len` elements of any kind, suitably aligned.
pub fn storage(kind: ElementKind, len: usize) -> Vec<Complex64> {
    vec![Complex64::ZERO; (len * kind.size()).div_ceil(size_of::<Complex64>())]
}

/// The floating-point type of a kind's parts, if they have one.
pub fn float_part(kind: ElementKind) -> Option<ElementKind> {
    use ElementKind::*;
    match kind {
        Complex32 | F32 => Some(F32),
        Complex64 | F64 => Some(F64),
        ComplexF16 | F16 => Some(F16),
        ComplexBf16 | Bf16 => Some(Bf16),
        _ => None,
    }
}

pub fn read_part(part: ElementKind, bytes: &[u8]) -> f64 {
    match part {
        ElementKind::F64 => f64::from_ne_bytes(bytes.try_into().unwrap()),
        ElementKind::F32 => f32::from_ne_bytes(bytes.try_into().unwrap()).into(),
        ElementKind::F16 => f16::from_ne_bytes(bytes.try_into().unwrap()).into(),
        _ => bf16::from_ne_bytes(bytes.try_into().unwrap()).into(),
    }
}

pub fn write_part(part: ElementKind, value: f64, bytes: &mut [u8]) {
    match part {
        ElementKind::F64 => bytes.copy_from_slice(&value.to_ne_bytes()),
        ElementKind::F32 => bytes.copy_from_slice(&(value as f32).to_ne_bytes()),
        ElementKind::F16 => {
            bytes.copy_from_slice(&f16::from_f64(nearest(value, 11, -24)).to_ne_bytes())
        }
        _ => bytes.copy_from_slice(&bf16::from_f64(nearest(value, 8, -133)).to_ne_bytes()),
    }
}

/// Rounds to `precision` bits, and to a multiple of 2^`least`. The crate `half` would round twice.
fn nearest(value: f64, precision: i32, least: i32) -> f64 {
    let unit = (ulp_exponent(ElementKind::F64, value) + 53 - precision).max(least);
    times_pow2(times_pow2(value, -unit).round_ties_even(), unit)
}

/// The index of the first element whose bits differ. Any NaN equals any NaN.
pub fn first_difference(kind: ElementKind, a: &[u8], b: &[u8]) -> Option<usize> {
    assert_eq!(a.len(), b.len());
    let part = float_part(kind);
    let size = part.unwrap_or(kind).size();
    let is_nan = |bytes| part.is_some_and(|part| read_part(part, bytes).is_nan());
    // valgrind's emulation of a negated FMA gives a zero the wrong sign.
    let is_excused = |bytes| {
        part.is_some_and(|part| read_part(part, bytes) == 0.0)
            && std::env::var_os("ARGAND_TEST_VALGRIND").is_some()
    };
    let differs = |(a, b)| a != b && !(is_nan(a) && is_nan(b)) && !(is_excused(a) && is_excused(b));
    let position = a.chunks_exact(size).zip(b.chunks_exact(size)).position(differs)?;
    Some(position * size / kind.size())
}

/// One element, for a message.
pub fn show(kind: ElementKind, bytes: &[u8], index: usize) -> String {
    let element = &bytes[index * kind.size()..][..kind.size()];
    match float_part(kind) {
        Some(part) => format!(
            "{:?}",
            element.chunks(part.size()).map(|x| read_part(part, x)).collect::<Vec<_>>()
        ),
        None => format!("{element:?}"),
    }
}

#[track_caller]
pub fn assert_same<T: Element>(found: &[T], expected: &[T]) {
    assert_eq!(found.len(), expected.len());
    if let Some(k) = first_difference(T::KIND, bytes_of(found), bytes_of(expected)) {
        panic!("element {k} of {} is {:?}, not {:?}", found.len(), found[k], expected[k]);
    }
}
