//! An absorption band of Voigt lines, summed as one formula, and drawn.
//!
//! A line's shape is the real part of Faddeeva's function: Doppler's Gaussian, blurred by collisions.

mod support;

use argand::{Backend, Complex64, Result, Var};
use std::f64::consts::PI;

const POINTS: usize = 72 * 1024;
const SPAN: f64 = 72.0;
const DOPPLER_WIDTH: f64 = 0.2;
const COLLISION_WIDTH: f64 = 0.1;

fn main() -> Result<()> {
    support::on_the_best_backend!(absorb)
}

fn absorb<B: Backend>(b: &B) -> Result<()> {
    // The two branches of a diatomic molecule, whose rotational states have thermal populations.
    let numbers = (-9..=9).filter(|&m| m != 0).map(f64::from);
    let centres: Vec<_> = numbers.clone().map(|m| SPAN / 2.0 + 3.6 * m - 0.03 * m * m).collect();
    let strengths: Vec<_> = numbers.map(|m| m.abs() * (-m * (m - 1.0) / 30.0).exp()).collect();

    let mut spectrum = b.zeros::<f64>(POINTS)?;
    let operands = (&b.upload(&centres)?, &b.upload(&strengths)?, &mut spectrum);
    b.fuse(operands, |(centre, strength, spectrum)| {
        let frequency = (spectrum.index(0).cast::<f64>() + 0.5) * (SPAN / POINTS as f64);
        let z = Var::<Complex64>::new(frequency - centre.insert_axis(1), COLLISION_WIDTH)
            / DOPPLER_WIDTH;
        *spectrum =
            (strength.insert_axis(1) * z.faddeeva().re()).sum_axis(0) / (DOPPLER_WIDTH * PI.sqrt());
    })?;
    support::draw_curve(&b.download(&spectrum)?);

    // A line's area is its strength, less the wings outside the span, which are nearly Lorentz's.
    let inside = |centre: f64| {
        ((centre / COLLISION_WIDTH).atan() + ((SPAN - centre) / COLLISION_WIDTH).atan()) / PI
    };
    let expected: f64 =
        centres.iter().zip(&strengths).map(|(&centre, strength)| strength * inside(centre)).sum();
    let area = b.sum(&spectrum)? * SPAN / POINTS as f64;
    println!("The band's area is {area:.5}, and its lines' {expected:.5}");
    assert!((area / expected - 1.0).abs() < 1e-5);
    Ok(())
}
