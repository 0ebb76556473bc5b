//! Fourier transforms by their definition, with exact sums.

use crate::exact::ExactSum;
use argand::{Complex64, ComplexFloat, Part, c64};
use std::f64::consts::FRAC_PI_2;

/// exp(−2πi·k/n) from the C library, with an angle so small that each part is within about an ULP.
pub fn root(k: usize, n: usize) -> Complex64 {
    let quarters = (4 * (k % n) + n / 2) / n;
    let rest = (4 * (k % n)) as f64 - (quarters * n) as f64;
    let (sin, cos) = (FRAC_PI_2 * (rest / n as f64)).sin_cos();
    (0..quarters).fold(c64(cos, -sin), |z, _| c64(z.im, -z.re))
}

/// Result k of the forward transform.
pub fn bin<Z: ComplexFloat>(x: &[Z], k: usize) -> Complex64 {
    ExactSum::dot(x.iter().enumerate().map(|(j, z)| (z.cast(), root(j * k, x.len()))))
}

/// Every result of the forward transform.
pub fn transform<Z: ComplexFloat>(x: &[Z]) -> Vec<Complex64> {
    (0..x.len()).map(|k| bin(x, k)).collect()
}

/// The root mean square of the moduli.
pub fn size<Z: ComplexFloat>(x: impl ExactSizeIterator<Item = Z>) -> f64 {
    let count = x.len() as f64;
    (x.map(|z| z.re().cast::<f64>().powi(2) + z.im().cast::<f64>().powi(2)).sum::<f64>() / count)
        .sqrt()
}

/// The root mean square error relative to `scale`, in units of `Z`'s unit roundoff.
pub fn error<Z: ComplexFloat>(found: &[Z], expected: &[Complex64], scale: f64) -> f64 {
    assert_eq!(found.len(), expected.len());
    let precision = match Z::KIND.part().name() {
        "f64" => 53,
        "f32" => 24,
        "f16" => 11,
        _ => 8,
    };
    let differences = found.iter().zip(expected).map(|(z, &right)| z.cast::<Complex64>() - right);
    size(differences) / scale * 2_f64.powi(precision)
}

/// Fails unless the [`error`], relative to the size of `expected`, is at most `units`.
#[track_caller]
pub fn assert_near<Z: ComplexFloat>(found: &[Z], expected: &[Complex64], units: f64) {
    let error = error(found, expected, size(expected.iter().copied()));
    assert!(error <= units, "{} {}s are out by {error} units", found.len(), Z::KIND.name());
}
