//! Formulas that test the scheduler, beside PyTorch. `peers/programs.py` has the same ones for it.

use crate::jobs::normal;
use crate::report::Report;
use crate::timing::time;
use crate::{Bench, cells};
use anyhow::Result;
use argand::*;
use std::time::Instant;

/// A name, a shape, and a formula of a block of positive numbers with that shape and of its first row.
struct Program(&'static str, &'static [usize], fn(Var<f32>, Var<f32>) -> Var<f32>);

const PROGRAMS: [Program; 15] = [
    Program("5 Sinkhorn rounds", &[2048, 2048], |x, _| sinkhorn(x, 5)),
    Program("30 Sinkhorn rounds", &[2048, 2048], |x, _| sinkhorn(x, 30)),
    Program("50 Sinkhorn rounds", &[2048, 2048], |x, _| sinkhorn(x, 50)),
    Program("300 Sinkhorn rounds", &[2048, 2048], |x, _| sinkhorn(x, 300)),
    Program("x * tanh(log(row))", &[16_384, 16_384], |x, row| x * row.ln().tanh()),
    Program("tanh(log(row))[indices]", &[16_384, 16_384], |x, row| {
        row.ln().tanh().take(0, (x * 1000.0).cast::<i32>())
    }),
    Program("rows of 256, normalised", &[1 << 20, 256], |x, _| normalised(x)),
    Program("rows of 4096, normalised", &[1 << 16, 4096], |x, _| normalised(x)),
    Program("rows of 16384, normalised", &[1 << 14, 16_384], |x, _| normalised(x)),
    Program("softmax of rows of 4096", &[1 << 16, 4096], |x, _| {
        let weights = (x - x.max_axis(1).insert_axis(1)).exp();
        weights / weights.sum_axis(1).insert_axis(1)
    }),
    Program("6 steps of a 3-point stencil", &[1 << 28], |x, _| diffused(x, 6)),
    Program("4 steps of a 7-point stencil", &[512, 512, 512], |x, _| diffused(x, 4)),
    Program("a 16-tap filter by slices", &[1 << 28], |x, _| {
        let len = x.len_of(0) - 15;
        let terms = (0..16).map(|k| x.slice_axis(0, k..k + len) * (1.0 / (1 + k) as f32));
        terms.sum::<Var<f32>>().pad(0, 0, 15)
    }),
    Program("halves swapped, and one flipped", &[16_384, 16_384], |x, _| {
        Var::concatenate(1, &[x.slice_axis(1, 8192..).invert_axis(0), x.slice_axis(1, ..8192)])
    }),
    Program("sums of 8×8 tiles, subtracted", &[2048, 8, 2048, 8], |x, _| {
        x - x.sum_axes([1, 3]).insert_axis(1).insert_axis(3)
    }),
];

fn sinkhorn(x: Var<f32>, rounds: usize) -> Var<f32> {
    (0..rounds).fold(x, |x, _| {
        let x = x / x.sum_axis(1).insert_axis(1);
        x / x.sum_axis(0)
    })
}

fn normalised(x: Var<f32>) -> Var<f32> {
    x * (1.0 / (x * x).sum_axis(1).sqrt()).insert_axis(1)
}

fn diffused(x: Var<f32>, steps: usize) -> Var<f32> {
    (0..steps).fold(x, |u, _| {
        let neighbours = (0..u.ndim()).map(|axis| u.roll(axis, 1) + u.roll(axis, -1));
        u * 0.25 + neighbours.sum::<Var<f32>>() * 0.125
    })
}

pub(crate) fn beside_pytorch(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let python = crate::python::answer(&bench.peers.join("programs.py"), &[]).unwrap_or_default();
    let columns = ["program", "ms", "PyTorch", "times its speed", "passes", "first call, ms"];
    report.table("Longer programs in f32", &columns, PROGRAMS.len());
    for Program(name, dim, formula) in PROGRAMS {
        // A new `Gpu`, which has compiled nothing yet.
        let (b, n) = (&Gpu::new(0)?, dim.iter().product());
        let (mut x, mut out) = (normal::<Gpu, f32>(b, n, 1)?, b.zeros::<f32>(n)?);
        b.fuse((&mut x,), |(x,)| *x = x.abs() + 0.5)?;
        let (x, row) = (x.view().shaped(dim)?, x.slice(..dim[dim.len() - 1])?);
        let operands = (x, row, out.view_mut().shaped(dim)?);
        let passes = b.explain(operands, |(x, row, out)| *out = formula(x, row))?.passes.len();
        let mut call = || {
            b.fuse((x, row, out.view_mut().shaped(dim)?), |(x, row, out)| *out = formula(x, row))
        };
        b.synchronize()?;
        let start = Instant::now();
        call()?;
        let first = start.elapsed().as_secs_f64() * 1e3;
        let (ours, theirs) = (time(b, call)?.scaled(1e3).median, python[name].as_f64());
        report.row(cells![
            name,
            ours,
            theirs,
            theirs.map(|ms| ms / ours),
            &*passes.to_string(),
            first
        ]);
    }
    Ok(())
}
