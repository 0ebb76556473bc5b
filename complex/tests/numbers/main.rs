//! Tests of single numbers, which need nothing but Rust.

mod annex_g_arithmetic;
mod axes;
mod bessel_functions;
mod bounds;
mod elementary;
mod ghost;
mod halves;
mod hard_cases;
mod interop;
mod layout;
mod matrices;
mod operators;
mod porting;
mod random_numbers;
mod real_functions;
mod special_functions;
mod stored;
mod text;

use argand_complex::{Complex64, ComplexFloat, Element, Part};

/// The same bits, where any NaN equals any NaN.
#[track_caller]
fn assert_same<T: Element>(found: T, expected: T) {
    argand_testing::numbers::assert_same(&[found], &[expected]);
}

fn parts<Z: ComplexFloat>(z: Z) -> [f64; 2] {
    [z.re().cast(), z.im().cast()]
}

/// Zeros, ordinary numbers, infinities and NaNs, with each sign, in every pairing.
fn grid<Z: ComplexFloat>() -> impl Iterator<Item = Z> + Clone {
    let values = [0.0, 0.5, 2.0, f64::INFINITY, f64::NAN].into_iter().flat_map(|x| [x, -x]);
    values.clone().flat_map(move |re| values.clone().map(move |im| Complex64::new(re, im).cast()))
}
