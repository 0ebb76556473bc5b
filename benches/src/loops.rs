//! What a function costs inside a kernel that is bound by arithmetic, beside libcu++'s.

use crate::report::Report;
use crate::timing::time;
use crate::{Bench, PTX, cells};
use anyhow::Result;
use argand::{Complex32, Complex64, FullPrecision, Launch, Module, Operation, op};
use argand_bench_kernels::LOOPS;
use argand_testing::inputs::Kind;

const THREADS: usize = 1 << 21;
const STEPS: u32 = 64;

pub(crate) fn beside_libcudacxx(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let ours = bench.gpu.load_module(PTX)?;
    let columns =
        ["function", "cf32 steps a ns", "of libcu++", "cf64 steps a ns", "cf64 of libcu++"];
    report.table("Compute-bound loops", &columns, LOOPS.len());
    for name in LOOPS {
        let mut row = cells![*name];
        row.extend(rates::<Complex32>(bench, &ours, name)?);
        row.extend(rates::<Complex64>(bench, &ours, name)?);
        report.row(row);
    }
    Ok(())
}

fn rates<Z: FullPrecision>(
    bench: &mut Bench,
    ours: &Module,
    name: &str,
) -> Result<Vec<crate::report::Cell>> {
    bench.arena.prepare(&<op::Mul as Operation<(Z, Z), (Z,)>>::SIGNATURE, Kind::Uniform)?;
    let (b, [x, y, _, out]) = (&bench.gpu, &bench.arena.buffers);
    let rate = |module: &Module, name: &str| -> Result<_> {
        let function = module.function(&format!("loop_{name}_{}", Z::KIND.name()))?;
        // SAFETY: each buffer has an element for each thread.
        let launch =
            || unsafe { b.launch(&function, Launch::for_elements(THREADS), &[&STEPS, x, y, out]) };
        Ok(time(b, launch)?.rate(THREADS * STEPS as usize))
    };
    let ours = rate(ours, name)?;
    let theirs = bench
        .libcudacxx()
        .map(|module| rate(module, name.trim_start_matches("fast_")))
        .transpose()?;
    Ok(cells![ours, theirs.map(|theirs| ours.median / theirs.median)])
}
