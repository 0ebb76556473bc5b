//! An operation of one's own, checked against the chain of calls that it replaces.

use argand::{Backend, Complex32, Cpu, Gpu, Result, Var, c32, op};
use kernels::rotate::Rotate;

const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx"));
const N: usize = 1 << 20;

fn rotated<B: Backend>(b: &B) -> Result<Vec<Complex32>> {
    // SAFETY: build.rs made this PTX from the crate that declares `Rotate`.
    unsafe { b.load(Rotate, PTX)? };
    let x = b.upload(&(0..N).map(|k| c32((k % 97) as f32, 1.5)).collect::<Vec<_>>())?;
    let h = b.upload(&(0..N).map(|k| c32(0.3, (k % 89) as f32)).collect::<Vec<_>>())?;
    let phi = b.upload(&(0..N).map(|k| k as f32 * 1e-3).collect::<Vec<_>>())?;
    let (a, mut fused) = (c32(0.5, -2.0), b.zeros(N)?);
    b.apply(Rotate, (a,), (&x, &h, &phi), (&mut fused,))?;

    let (mut chained, mut turn) = (b.zeros(N)?, b.zeros::<Complex32>(N)?);
    b.conj(&h, &mut turn)?;
    b.mult(a, &x, &turn, &mut chained)?;
    b.map(op::Cis, &phi, &mut turn)?;
    b.zip_in_place(op::Mul, &mut chained, &turn)?;
    assert!(b.download(&fused)? == b.download(&chained)?);

    // The same operation is a step of a formula.
    b.fuse((&x, &h, &phi, &mut chained), |(x, h, phi, out)| {
        *out = Var::apply(Rotate, (a,), (x, h, phi))
    })?;
    assert!(b.download(&fused)? == b.download(&chained)?);
    b.download(&fused)
}

fn main() -> Result<()> {
    assert!(rotated(&Gpu::new(0)?)? == rotated(&Cpu::new())?);
    println!("One pass equals the chain of four calls, on the GPU and on the CPU");
    Ok(())
}
