//! The nonlinear Schrödinger equation i·ψₜ = −½·ψₓₓ − |ψ|²·ψ, by Strang's splitting, on a moving soliton.
//!
//! The nonlinear step turns each value's phase, and the linear step each frequency's. A whole step, with both
//! its transforms, is one kernel.

mod support;

use argand::{Backend, Complex64, Result, Var};
use std::f64::consts::TAU;

const N: usize = 1024;
const WIDTH: f64 = 50.0;
const SPEED: f64 = 1.5;
const DT: f64 = 0.01;
const STEPS: usize = 300;

/// The exact solution at a time, on the grid of `like`.
fn soliton(like: Var<Complex64>, time: f64) -> Var<Complex64> {
    let x = like.index(0).cast::<f64>() * (WIDTH / N as f64) - WIDTH / 2.0;
    (SPEED * x + 0.5 * (1.0 - SPEED * SPEED) * time).cis() / (x - SPEED * time).cosh()
}

fn turned(psi: Var<Complex64>, time: f64) -> Var<Complex64> {
    psi * (psi.norm_sqr() * time).cis()
}

fn main() -> Result<()> {
    support::on_the_best_backend!(solve)
}

fn solve<B: Backend>(b: &B) -> Result<()> {
    let mut psi = b.zeros::<Complex64>(N)?;
    b.fuse((&mut psi,), |(psi,)| *psi = soliton(*psi, 0.0))?;
    let before = b.fuse((&psi,), |(psi,)| psi.norm_sqr().sum())?;

    for _ in 0..STEPS {
        b.fuse((&mut psi,), |(psi,)| {
            let index = psi.index(0);
            let k = index.min(N as u64 - index).cast::<f64>() * (TAU / WIDTH);
            let spectrum = turned(*psi, DT / 2.0).fft(0) * (k * k * (-DT / 2.0)).cis();
            *psi = turned(spectrum.ifft(0), DT / 2.0);
        })?;
    }

    let (after, error, peak) = b.fuse((&psi,), |(psi,)| {
        (
            psi.norm_sqr().sum(),
            (psi - soliton(psi, DT * STEPS as f64)).abs().max_all(),
            psi.abs().argmax(),
        )
    })?;
    println!(
        "The soliton is at point {peak}, {error:.1e} from the exact one; its norm moved by {:.1e}",
        after / before - 1.0
    );
    assert!(error < 2e-4 && (after / before - 1.0).abs() < 1e-11);
    Ok(())
}
