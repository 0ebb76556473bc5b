//! Formulas on the GPU: whole jobs beside the peers, and awkward shapes beside a copy.

use crate::arena::GIB;
use crate::jobs::{self, Operands, normal};
use crate::report::{Cell, Report};
use crate::timing::{Measured, time};
use crate::{Bench, cells};
use anyhow::Result;
use argand::*;
use argand_testing::inputs::Kind;
use serde_json::Value;
use std::time::Instant;

const PEERS: [&str; 4] = ["CuPy", "cupy.fuse", "jax.jit", "PyTorch"];

/// GB/s of a device-to-device copy of random data.
pub(crate) fn copy_rate(bench: &mut Bench) -> Result<f64> {
    bench
        .arena
        .prepare(&<op::Conj as Operation<(Complex32,), (Complex32,)>>::SIGNATURE, Kind::Uniform)?;
    Ok(bench.arena.copy_rate()?.median)
}

pub(crate) fn beside_peers(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let python = crate::python::answer(&bench.peers.join("jobs.py"), &[]).unwrap_or_default();
    let copy = copy_rate(bench)?;
    let summaries = [
        jobs_of::<Complex32>(&python, copy, report)?,
        jobs_of::<Complex64>(&python, copy, report)?,
    ];
    report.table(
        "The jobs together",
        &["type", "times PyTorch's speed, geometric mean", "first call, median ms", "peers"],
        2,
    );
    summaries.into_iter().for_each(|summary| report.row(summary));
    Ok(())
}

fn jobs_of<Z: FullPrecision>(python: &Value, copy: f64, report: &mut Report) -> Result<Vec<Cell>> {
    let (b, n) = (&Gpu::new(0)?, GIB / size_of::<Z>());
    let (mut operands, mut first_calls, mut of_torch) =
        (Operands::<Gpu, Z>::new(b, n)?, Vec::new(), Vec::new());
    let columns =
        [&["job", "ms"], &PEERS[..], &["of the best", "of a copy", "first call, ms"]].concat();
    report.table(&format!("Whole jobs in {}", Z::KIND.name()), &columns, 12);
    for job in jobs::all() {
        b.synchronize()?;
        let start = Instant::now();
        (job.run)(b, &mut operands)?;
        first_calls.push(start.elapsed().as_secs_f64() * 1e3);
        let ours = time(b, || (job.run)(b, &mut operands))?.scaled(1e3).median;
        let theirs = PEERS.map(|peer| python[Z::KIND.name()][job.name][peer].as_f64());
        of_torch.extend(theirs[3].map(|torch| (torch / ours).ln()));

        let (best, floor) =
            (theirs.into_iter().flatten().reduce(f64::min), job.moved * GIB as f64 / copy / 1e6);
        let mut row = cells![job.name, ours];
        row.extend(theirs.map(Cell::from));
        row.extend(cells![
            best.map(|best| best / ours),
            (floor > 0.0).then_some(floor / ours),
            first_calls.last().copied()
        ]);
        report.row(row);
    }
    let mean = (!of_torch.is_empty())
        .then(|| (of_torch.iter().sum::<f64>() / of_torch.len() as f64).exp());
    Ok(cells![Z::KIND.name(), mean, Measured::of(first_calls).median, python["versions"].as_str()])
}

const EXTENTS: [usize; 12] = [1, 2, 3, 4, 8, 13, 32, 100, 1000, 8192, 100_003, 1 << 22];

type Shaped<'a, T> = View<'a, Gpu, T>;

/// A call on a row-major block of k × m, and the elements that it writes.
type Shape<T> = fn(&Gpu, Shaped<T>, ViewMut<Gpu, T>, (usize, usize)) -> argand::Result<usize>;

pub(crate) fn shapes(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let (copy, headings) = (copy_rate(bench)?, EXTENTS.map(|k| k.to_string()));
    let columns: Vec<_> =
        ["call", "type"].into_iter().chain(headings.iter().map(String::as_str)).collect();
    report.table("Blocks of 1 GiB with an axis of so many, as a share of a copy", &columns, 21);
    shapes_of::<Complex32>(&bench.gpu, copy, report)?;
    shapes_of::<Complex64>(&bench.gpu, copy, report)?;
    shapes_of::<f32>(&bench.gpu, copy, report)
}

fn shapes_of<T: FullFloating>(b: &Gpu, copy: f64, report: &mut Report) -> Result<()> {
    type Wide<T, A> = ViewOf<Gpu, Widened<T>, <A as Access>::Of<Widened<T>>>;
    fn wide<T: Floating, A: Access>(view: ViewOf<Gpu, T, A>) -> argand::Result<Wide<T, A>> {
        view.view_as()
    }
    let calls: [(&str, Shape<T>); 7] = [
        ("`sum_axis(0)` of k × m", |b, x, out, (k, m)| {
            b.fuse((x.shaped([k, m])?, out.slice(..m)?), |(x, out)| *out = x.sum_axis(0))
                .map(|()| m)
        }),
        ("`sum_axis(1)` of m × k", |b, x, out, (k, m)| {
            b.fuse((x.shaped([m, k])?, out.slice(..m)?), |(x, out)| *out = x.sum_axis(1))
                .map(|()| m)
        }),
        ("`sum_axis(0)` of m × k", |b, x, out, (k, m)| {
            b.fuse((x.shaped([m, k])?, out.slice(..k)?), |(x, out)| *out = x.sum_axis(0))
                .map(|()| k)
        }),
        ("`sum_into`, columns of k", |b, x, out, (k, m)| {
            b.sum_into(&x.block(k, m, k, Layout::ColumnMajor)?, &mut wide(out)?.slice(..m)?)
                .map(|()| m)
        }),
        ("`scale` for each column of k", |b, x, out, (k, m)| {
            let [x, factors] = [x, x.slice(..m)?];
            let (x, out) = (
                x.block(k, m, k, Layout::ColumnMajor)?,
                out.slice(..k * m)?.block(k, m, k, Layout::ColumnMajor)?,
            );
            // The factors are the first of the elements, so the memory gives them again.
            b.apply(op::Scale, (wide(factors)?,), (x,), (out,))
                .map(|()| k * m + if k > 1 { m } else { 0 })
        }),
        ("`exp` of k × m, transposed", |b, x, out, (k, m)| {
            b.map(
                op::Exp,
                &x.shaped([k, m])?.transposed(),
                &mut out.slice(..k * m)?.shaped([m, k])?,
            )
            .map(|()| k * m)
        }),
        ("`2·x` of m × k, transposed", |b, x, out, (k, m)| {
            b.fuse(
                (x.shaped([m, k])?.transposed(), out.slice(..k * m)?.shaped([k, m])?),
                |(x, out)| *out = x + x,
            )
            .map(|()| k * m)
        }),
    ];
    let n = GIB / size_of::<T>();
    let (x, mut out) = (normal::<Gpu, T>(b, n, 1)?, b.zeros::<T>(n)?);
    for (name, call) in calls {
        let mut row = cells![name, T::KIND.name()];
        for (k, m) in EXTENTS.map(|k| (k, n / k)) {
            let mut written = 0;
            let seconds = time(b, || {
                call(b, x.slice(..k * m)?, out.view_mut(), (k, m)).map(|count| written = count)
            })?;
            row.push(
                format!("{:.2}", seconds.rate((k * m + written) * size_of::<T>()).median / copy)
                    .as_str()
                    .into(),
            );
        }
        report.row(row);
    }
    Ok(())
}
