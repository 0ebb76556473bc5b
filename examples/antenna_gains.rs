//! Calibrating a radio interferometer: each antenna's complex gain, by descent on the misfit of the visibilities.

mod support;

use argand::{Backend, Complex32, Result, Var};
use std::f32::consts::TAU;

const ANTENNAS: usize = 32;
const CHANNELS: usize = 64;
const DIM: [usize; 3] = [ANTENNAS, ANTENNAS, CHANNELS];
const STEPS: usize = 200;

/// The step size. The loss's curvature in a gain is about 8 for each term that the gain appears in.
const RATE: f32 = 0.1 / (ANTENNAS * CHANNELS) as f32;

/// What the pair (p, q) sees of a sky is g\[p\]·sky·conj(g\[q\]).
fn seen_through(gains: Var<Complex32>, sky: Var<Complex32>) -> Var<Complex32> {
    gains.shaped([ANTENNAS, 1, 1]) * sky * gains.shaped([ANTENNAS, 1]).conj()
}

fn main() -> Result<()> {
    support::on_the_best_backend!(calibrate)
}

fn calibrate<B: Backend>(b: &B) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let truth = Vec::from_iter(
        (0..ANTENNAS).map(|_| Complex32::from_polar(0.8 + 0.4 * rng.f32(), 2.0 * rng.f32() - 1.0)),
    );
    let sky = Vec::from_iter((0..DIM.iter().product()).map(|_| Complex32::cis(TAU * rng.f32())));
    let (truth, sky, mut seen) =
        (b.upload(&truth)?, b.upload(&sky)?, b.zeros::<Complex32>(sky.len())?);
    let sky = sky.view().shaped(DIM)?;
    b.fuse((&truth, &sky, seen.view_mut().shaped(DIM)?), |(truth, sky, seen)| {
        *seen = seen_through(truth, sky)
    })?;

    let mut gains = b.upload(&[Complex32::ONE; ANTENNAS])?;
    for _ in 0..STEPS {
        b.fuse((&sky, seen.view().shaped(DIM)?, &mut gains), |(sky, seen, gains)| {
            let misfit = (seen_through(*gains, sky) - seen).norm_sqr().sum();
            *gains -= misfit.grad(*gains) * RATE;
        })?;
    }

    // A phase that all antennas share cancels in every visibility, so it cannot be recovered.
    let error = b.fuse((&truth, &gains), |(truth, gains)| {
        (gains * gains.mul_conj(truth).sum().signum() - truth).abs().max_all()
    })?;
    println!("After {STEPS} steps, the gains are at most {error:.1e} from the true ones");
    assert!(error < 1e-5);
    Ok(())
}
