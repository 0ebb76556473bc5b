//! A user's own operations, beside a copy and beside the chains of calls that they replace.

use crate::arena::{Cuts, GIB};
use crate::report::Report;
use crate::timing::{Measured, time};
use crate::{Bench, PTX, cells};
use anyhow::Result;
use argand::registry::Description;
use argand::{Backend, Complex32, c32, op};
use argand_bench_kernels::{Rotate, ThreeInputs};
use argand_testing::cut::Cut;
use argand_testing::inputs::Kind;

pub(crate) fn beside_chains(
    bench: &mut Bench,
    report: &mut Report,
    torch: Option<Measured>,
) -> Result<()> {
    let (b, arena, n) = (&bench.gpu, &mut bench.arena, GIB / size_of::<Complex32>());
    // SAFETY: build.rs made this PTX from the crate that declares them.
    unsafe { b.load(Rotate, PTX).and(b.load(ThreeInputs, PTX))? };
    let (three, rotate) =
        (Description::of::<ThreeInputs, _, _>(), Description::of::<Rotate, _, _>());
    arena.prepare(three.signature, Kind::Uniform)?;
    let of_copy = arena.rate(&three)?.median / arena.copy_rate()?.median;
    arena.prepare(rotate.signature, Kind::Uniform)?;
    let fused = arena.time(&rotate, Cuts::all(Cut::vector(0, n, 1)))?;

    // The shortest chain of our calls: the factor a goes with the last product.
    let ([x, h, phi, product], mut turn, mut out) =
        (&mut arena.buffers, b.zeros::<Complex32>(n)?, b.zeros(n)?);
    let (x, h, phi) = (
        x.view_as::<Complex32>()?.slice(..n)?,
        h.view_as()?.slice(..n)?,
        phi.view_as::<f32>()?.slice(..n)?,
    );
    let mut product = product.view_as_mut()?.slice(..n)?;
    let chain = time(b, || {
        b.mul_conj(&h, &x, &mut product)?;
        b.map(op::Cis, &phi, &mut turn)?;
        b.mult(c32(0.5, -2.0), &product, &turn, &mut out)
    })?;

    let columns = [
        "x·y + z, of a copy",
        "a·x·conj(h)·cis(φ), ms",
        "times our chain's speed",
        "times PyTorch's",
    ];
    report.table("A user's operations at 1 GiB", &columns, 1);
    report.row(cells![
        of_copy,
        fused.scaled(1e3),
        chain.median / fused.median,
        torch.map(|torch| torch.median / fused.median)
    ]);
    Ok(())
}
