//! Level-1 BLAS, called as users call it, beside cuBLAS. Both leave their totals on the device.

use crate::arena::GIB;
use crate::report::Report;
use crate::timing::{Measured, time};
use crate::{Bench, cells};
use anyhow::Result;
use argand::Operation;
use argand::{Backend, Complex32, Complex64, FullPrecision, Gpu, Part, ViewMut, c64, op};
use argand_testing::cublas::Cublas;
use argand_testing::inputs::Kind;

/// Each call, and how many vectors it reads and writes.
const CALLS: [(&str, usize); 10] = [
    ("axpy", 3),
    ("scale", 2),
    ("copy", 2),
    ("swap", 4),
    ("rot", 4),
    ("dotc", 2),
    ("dotu", 2),
    ("nrm2", 1),
    ("asum", 1),
    ("iamax", 1),
];

pub(crate) fn beside_cublas(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let columns =
        ["call", "type", "GB/s", "cuBLAS GB/s", "of cuBLAS", "µs at 2^10", "cuBLAS µs at 2^10"];
    report.table("BLAS at 1 GiB, and at 2^10 elements", &columns, 2 * CALLS.len());
    rows::<Complex32>(bench, report)?;
    rows::<Complex64>(bench, report)
}

fn rows<Z: FullPrecision>(bench: &mut Bench, report: &mut Report) -> Result<()> {
    const SMALL_CALLS: usize = 30;
    const SMALL_TURNS: usize = 21;
    let b = &bench.gpu;
    // SAFETY: `main` keeps the context current.
    let cublas = unsafe { Cublas::<Z>::new(b.stream()) };
    // α has modulus 1, and c and s make a rotation, so that repeated calls keep the data's magnitude.
    let (alpha, c, s) =
        (c64(0.6, 0.8).cast::<Z>(), Z::Scalar::literal(0.6), c64(0.0, 0.8).cast::<Z>());
    let scalars = b.upload(&[alpha, s, Z::new(c, c)])?;
    let (their_alpha, their_s, their_c) =
        (scalars.as_ptr(), scalars.slice(1..)?.as_ptr(), scalars.slice(2..)?.as_ptr());

    for (name, vectors) in CALLS {
        bench.arena.prepare(&<op::Mul as Operation<(Z, Z), (Z,)>>::SIGNATURE, Kind::Uniform)?;
        let ([x, y, ..], [result, _]) = (&mut bench.arena.buffers, &mut bench.arena.results);
        let mut seconds = |n: usize, calls: usize| -> Result<_> {
            let (mut x, mut y) =
                (x.view_as_mut::<Z>()?.slice(..n)?, y.view_as_mut::<Z>()?.slice(..n)?);
            let mut one = |result: ViewMut<Gpu, Complex64>| match name {
                "axpy" => b.axpy(alpha, &x, &mut y),
                "scale" => b.scale(alpha, &mut y),
                "copy" => b.copy(&x, &mut y),
                "swap" => b.swap(&mut x, &mut y),
                "rot" => b.rot(&mut x, &mut y, c, s),
                "dotc" => b.dotc_into(&x, &y, &mut result.view_as()?.slice(..1)?),
                "dotu" => b.dotu_into(&x, &y, &mut result.view_as()?.slice(..1)?),
                "nrm2" => b.nrm2_into(&x, &mut result.view_as()?.slice(..1)?),
                "asum" => b.asum_into(&x, &mut result.view_as()?.slice(..1)?),
                _ => b.iamax_into(&x, &mut result.view_as()?.slice(..1)?),
            };
            let ours = time(b, || (0..calls).try_for_each(|_| one(result.view_mut())))?;

            let (n, x, y, result) =
                (n as i32, (x.as_ptr(), 1), (y.as_ptr(), 1), result.as_mut_ptr());
            // SAFETY: the vectors hold n elements, and the scalars are on the device.
            let one = |cublas: &Cublas<Z>| unsafe {
                match name {
                    "axpy" => cublas.axpy(n, their_alpha, x, y),
                    "scale" => cublas.scal(n, their_alpha, y),
                    "copy" | "swap" => cublas.exchange(name, n, x, y),
                    "rot" => cublas.rot(n, x, y, their_c.cast(), their_s),
                    "dotc" | "dotu" => cublas.dot(name, n, x, y, result.cast()),
                    "nrm2" | "asum" => cublas.norm(name, n, x, result.cast()),
                    _ => cublas.iamax(n, x, result.cast()),
                }
            };
            let theirs = cublas.as_ref().map(|cublas| {
                time(b, || {
                    (0..calls).for_each(|_| one(cublas));
                    Ok(())
                })
            });
            Ok((ours, theirs.transpose()?))
        };
        let (ours, theirs) = seconds(GIB / size_of::<Z>(), 1)?;
        // The host's speed drifts by more than argand and cuBLAS differ, so their runs alternate.
        let turns =
            (0..SMALL_TURNS).map(|_| seconds(1 << 10, SMALL_CALLS)).collect::<Result<Vec<_>>>()?;
        let small = (
            Measured::of(turns.iter().map(|turn| turn.0.median).collect()),
            turns.iter().map(|turn| Some(turn.1?.median)).collect::<Option<_>>().map(Measured::of),
        );
        let each = |all: Measured| all.scaled(1e6 / SMALL_CALLS as f64);
        report.row(cells![
            name,
            Z::KIND.name(),
            ours.rate(vectors * GIB),
            theirs.map(|theirs| theirs.rate(vectors * GIB)),
            theirs.map(|theirs| theirs.median / ours.median),
            each(small.0),
            small.1.map(each),
        ]);
    }
    Ok(())
}
