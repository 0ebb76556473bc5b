//! A user's own operations, beside a copy and beside the chains of calls that they replace.

use crate::arena::{Cuts, GIB};
use crate::report::Report;
use crate::timing::{Measured, time};
use crate::{Bench, PTX, cells};
use anyhow::Result;
use argand::registry::Description;
use argand::{Backend, Complex32, Complex64, Element, Gpu, View, ViewMut, c32, matrix, op};
use argand_bench_kernels::{Inverse, Jones, Links, Matrix, Rotate, ThreeInputs};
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
    let of_copy = arena.rate(three)?.median / arena.copy_rate()?.median;
    arena.prepare(rotate.signature, Kind::Uniform)?;
    let fused = arena.time(rotate, Cuts::all(Cut::vector(0, n, 1)))?;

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

pub(crate) fn arrays(bench: &mut Bench, report: &mut Report) -> Result<()> {
    type Call<T> = fn(&Gpu, View<Gpu, T>, View<Gpu, T>, &mut ViewMut<Gpu, T>) -> argand::Result<()>;

    fn row<T: Element>(
        bench: &mut Bench,
        report: &mut Report,
        name: &str,
        inputs: usize,
        calls: [Call<T>; 3],
    ) -> Result<()> {
        let (copy, n) = (crate::formulas::copy_rate(bench)?, GIB / size_of::<T>());
        let ([x, y, _, out], len) = (&mut bench.arena.buffers, n * size_of::<T>());
        bench.gpu.copy(&*x, y)?;
        let [x, y] = [&*x, &*y].map(|input| input.view_as::<u8>()?.slice(..len)?.view_as());
        let (x, y, mut out) = (x?, y?, out.view_as_mut::<u8>()?.slice(..len)?.view_as()?);
        let mut cells = cells![name];
        for call in calls {
            let rate =
                time(&bench.gpu, || call(&bench.gpu, x, y, &mut out))?.rate((inputs + 1) * len);
            cells.push((rate.median / copy).into());
        }
        report.row(cells);
        Ok(())
    }

    /// An operation, a formula of it, and the formula that it stands for.
    macro_rules! calls {
        ($Op:ident, $method:ident($($y:ident)?), $x:ident => $formula:expr) => {
            [
                |b, $x, _y, out| b.$method($Op, &$x, $(calls!(@or $y &_y),)? out),
                |b, $x, y, out| b.fuse(($x, y, out), |($x, _y, out)| *out = $x.$method($Op $(, calls!(@or $y _y))?)),
                |b, $x, y, out| b.fuse(($x, y, out), |($x, _y, out)| { $(let $y = _y;)? *out = $formula }),
            ]
        };
        (@or $_name:ident $value:expr) => { $value };
    }

    // SAFETY: build.rs made this PTX from the crate that declares them.
    unsafe { bench.gpu.load_all(PTX)? };
    let columns = ["function", "as an operation", "that in a formula", "as a formula"];
    report.table("Small matrices at 1 GiB, as a share of a copy", &columns, 5);
    row(
        bench,
        report,
        "product of `[Complex32; 4]`",
        2,
        calls!(Jones, zip(v), u => matrix::product(u, v)),
    )?;
    row::<Matrix<Complex32>>(
        bench,
        report,
        "U·Vᴴ of 3 × 3, cf32",
        2,
        calls!(Links, zip(v), u => matrix::product(u, matrix::adjoint(v))),
    )?;
    row::<Matrix<Complex64>>(
        bench,
        report,
        "U·Vᴴ of 3 × 3, cf64",
        2,
        calls!(Links, zip(v), u => matrix::product(u, matrix::adjoint(v))),
    )?;
    row::<Matrix<Complex32>>(
        bench,
        report,
        "inverse of 3 × 3, cf32",
        1,
        calls!(Inverse, map(), m => matrix::inverse(m)),
    )?;
    row::<Matrix<Complex64>>(
        bench,
        report,
        "inverse of 3 × 3, cf64",
        1,
        calls!(Inverse, map(), m => matrix::inverse(m)),
    )
}
