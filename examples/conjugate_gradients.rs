//! Conjugate gradients on a Hermitian system with several right-hand sides.
//!
//! Each column has its own α and β, which stay in the backend's memory: the loop never waits.

mod support;

use argand::{Backend, Complex64, Layout, Result, View, ViewMut, c64, op};

const N: usize = 10_000;
const SIDES: usize = 4;
const DIAGONAL: f64 = 3.0;
const HOP: Complex64 = Complex64::new(0.6, 0.8);

/// out = A·x, where A has `DIAGONAL` on its diagonal, `HOP` above it and conj(`HOP`) below.
fn multiply<B: Backend>(
    b: &B,
    x: View<B, Complex64>,
    out: &mut ViewMut<B, Complex64>,
) -> Result<()> {
    b.axpby(c64(DIAGONAL, 0.0), &x, Complex64::ZERO, out)?;
    b.axpy(HOP, &x.slice(1..)?, &mut out.view_mut().slice(..N - 1)?)?;
    b.axpy(HOP.conj(), &x.slice(..N - 1)?, &mut out.view_mut().slice(1..)?)
}

fn main() -> Result<()> {
    support::on_the_best_backend!(solve)
}

fn solve<B: Backend>(b: &B) -> Result<()> {
    // The last right-hand side is zero, so it has converged from the start and divides 0 by 0.
    let answer = |k: usize| {
        if k % SIDES == SIDES - 1 { Complex64::ZERO } else { c64((k % 7) as f64, (k % 5) as f64) }
    };
    let answer: Vec<_> = (0..N * SIDES).map(answer).collect();

    let mut buffers =
        [b.upload(&answer)?, b.zeros(N * SIDES)?, b.zeros(N * SIDES)?, b.zeros(N * SIDES)?];
    let [p, q, r, x] =
        buffers.each_mut().map(|buffer| buffer.view_mut().block(N, SIDES, SIDES, Layout::RowMajor));
    let (mut p, mut q, mut r, mut x) = (p?, q?, r?, x?);
    multiply(b, p.view(), &mut r)?;
    b.copy(&r, &mut p)?;

    let (mut rho, mut old_rho) = (b.zeros::<Complex64>(SIDES)?, b.zeros(SIDES)?);
    let (mut curvature, mut step) = (b.zeros::<Complex64>(SIDES)?, b.zeros::<Complex64>(SIDES)?);
    b.dotc_into(&r, &r, &mut rho)?;
    for _ in 0..40 {
        multiply(b, p.view(), &mut q)?;
        b.dotc_into(&p, &q, &mut curvature)?;
        b.zip(op::DivOrZero, &rho, &curvature, &mut step)?;
        b.axpy(&step, &p, &mut x)?;
        b.map_in_place(op::Neg, &mut step)?;
        b.axpy(&step, &q, &mut r)?;

        std::mem::swap(&mut rho, &mut old_rho);
        b.dotc_into(&r, &r, &mut rho)?;
        b.zip(op::DivOrZero, &rho, &old_rho, &mut step)?;
        b.axpby(Complex64::ONE, &r, &step, &mut p)?;
    }

    let errors =
        b.download(&x)?.into_iter().zip(answer).map(|(found, right)| (found - right).abs());
    let worst = errors.max_by(f64::total_cmp).unwrap_or_default();
    println!("{SIDES} systems of {N} unknowns, solved to {worst:.1e}");
    assert!(worst < 1e-12);
    Ok(())
}
