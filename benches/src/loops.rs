//! What a function costs inside a kernel that is bound by arithmetic, beside libcu++'s.

use crate::report::Report;
use crate::timing::{Measured, time};
use crate::{Bench, PTX, cells};
use anyhow::Result;
use argand::{Complex32, Complex64, Floating, Launch, Module, Operation, op};
use argand_bench_kernels::{LOOPS, REAL_LOOPS};
use argand_testing::inputs::Kind;

const THREADS: usize = 1 << 21;
const STEPS: u32 = 64;

pub(crate) fn beside_libcudacxx(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let ours = bench.gpu.load_module(PTX)?;
    let columns =
        ["function", "cf32 steps a ns", "of libcu++", "cf64 steps a ns", "cf64 of libcu++"];
    report.table("Compute-bound loops", &columns, LOOPS.len());
    for name in LOOPS {
        let (single, double) =
            (rates::<Complex32>(bench, &ours, name)?, rates::<Complex64>(bench, &ours, name)?);
        report.row(cells![*name, single.0, single.1, double.0, double.1]);
    }
    Ok(())
}

pub(crate) fn beside_cuda(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let (ours, mut products) = (bench.gpu.load_module(PTX)?, [Some(1.0); 2]);
    let columns = ["function", "f32 steps a ns", "of CUDA's", "f64 steps a ns", "f64 of CUDA's"];
    report.table("Real functions in compute-bound loops", &columns, REAL_LOOPS.len() + 1);
    for name in REAL_LOOPS {
        let (single, double) =
            (rates::<f32>(bench, &ours, name)?, rates::<f64>(bench, &ours, name)?);
        products = [(products[0], single.1), (products[1], double.1)]
            .map(|(product, share)| Some(product? * share?));
        report.row(cells![*name, single.0, single.1, double.0, double.1]);
    }
    let [single, double] =
        products.map(|product| product.map(|product| product.powf(1.0 / REAL_LOOPS.len() as f64)));
    report.row(cells!["geometric mean", "", single, "", double]);
    Ok(())
}

/// argand's rate, and its ratio to libcu++'s.
fn rates<Z: Floating>(
    bench: &mut Bench,
    ours: &Module,
    name: &str,
) -> Result<(Measured, Option<f64>)> {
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
    Ok((ours, theirs.map(|theirs| ours.median / theirs.median)))
}
