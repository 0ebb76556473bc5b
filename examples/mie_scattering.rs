//! How strongly spheres of many sizes dim a beam of light, by Mie's series as one formula, and drawn.
//!
//! The sizes are one axis and the series' terms the other. Each term is a few spherical Bessel functions.

mod support;

use argand::{Backend, Complex64, Result, Var, c64};
use std::f64::consts::TAU;

const SIZES: usize = 4800;
const LARGEST: f64 = 48.0;

fn main() -> Result<()> {
    support::on_the_best_backend!(scatter)
}

/// The efficiency of extinction: the light that each sphere removes, over that which falls on its outline.
/// A size is a circumference in wavelengths, and an index absorbs if its imaginary part is positive.
fn extinction<B: Backend>(b: &B, sizes: &[f64], index: Complex64) -> Result<Vec<f64>> {
    // Wiscombe's count of the terms that matter.
    let terms = |size: f64| size + 4.05 * size.cbrt() + 2.0;
    let most = terms(sizes.iter().copied().fold(0.0, f64::max)) as u32;
    let orders = b.upload(&Vec::from_iter((1..=most).map(f64::from)))?;

    let mut efficiency = b.zeros::<f64>(sizes.len())?;
    b.fuse((&b.upload(sizes)?, &orders, &mut efficiency), |(size, n, efficiency)| {
        let x = size.insert_axis(1);
        let outside = Var::<Complex64>::new(x, 0.0);
        let inside = outside * index;
        // The logarithmic derivative of z·jₙ(z) inside the sphere. The scaling cancels, and keeps a large sphere in range.
        let slope = inside.bessel_j_scaled(n - 0.5) / inside.bessel_j_scaled(n + 0.5) - n / inside;
        let (wave, lower_wave) = (outside.spherical_hankel1(n), outside.spherical_hankel1(n - 1.0));
        let coefficient = |ratio: Var<Complex64>| {
            let factor = ratio + n / x;
            (factor * wave.re() - lower_wave.re()) / (factor * wave - lower_wave)
        };
        let term = (2.0 * n + 1.0) * (coefficient(slope / index) + coefficient(slope * index)).re();
        let counts = n.le(x + 4.05 * x.cbrt() + 2.0);
        *efficiency = 2.0 * counts.select(term, 0.0).sum_axis(1) / (size * size);
    })?;
    b.download(&efficiency)
}

fn scatter<B: Backend>(b: &B) -> Result<()> {
    let sizes = Vec::from_iter((1..=SIZES).map(|k| LARGEST * k as f64 / SIZES as f64));
    println!("Extinction by drops of water, up to {LARGEST} wavelengths round:");
    support::draw_curve(&extinction(b, &sizes, c64(1.33, 1e-8))?);

    // From Bohren and Huffman's book (1983), appendix A, and Wiscombe's report NCAR/TN-140+STR (1979).
    for (size, index, published) in [
        (TAU * 0.525 / 0.6328, c64(1.55, 0.0), 3.10543),
        (100.0, c64(1.5, 1.0), 2.097502),
        (1000.0, c64(0.75, 0.0), 1.997908),
    ] {
        let found = extinction(b, &[size], index)?[0];
        println!("Size {size:.3}, index {index}: {found:.6}, and published {published}");
        assert!((found - published).abs() < 6e-6);
    }
    Ok(())
}
