//! Kernels launched by the manifest's grid, beside `Gpu`'s calls, which also fit them to the card, and beside libcu++.

use crate::arena::{Cuts, full_length};
use crate::libcudacxx::Peer;
use crate::report::{Cell, Report};
use crate::timing::time;
use crate::{Bench, cells};
use anyhow::{Context, Result};
use argand::registry::Description;
use argand::{Launch, ptx};
use argand_testing::cut::Cut;
use argand_testing::inputs::Kind;

pub(crate) fn beside_gpu(bench: &mut Bench, report: &mut Report) -> Result<()> {
    const BITS: [u32; 6] = [12, 16, 20, 22, 24, 27];
    let operations = bench.operations(&["conj", "abs", "inv", "exp", "ln", "tanh"]);
    report.table(
        "The manifest's grid, as a share of `Gpu`'s speed",
        &["kernel", "2^12", "2^16", "2^20", "2^22", "2^24", "up to 2^27"],
        operations.len(),
    );
    for operation in operations {
        let (signature, b) = (operation.signature, &bench.gpu);
        let kernel = ptx::find(signature.name, signature.types).context("it is in the table")?;
        let function = b.load_module(kernel.ptx())?.function(kernel.name())?;
        bench.arena.prepare(signature, Kind::Uniform)?;
        let mut row = cells![&*signature.to_string()];
        for n in BITS.map(|bits| full_length(signature).min(1 << bits)) {
            let own = bench.arena.time(operation, Cuts::all(Cut::vector(0, n, 1)))?;
            let (launch, [x, .., out]) =
                (Launch::new(kernel.grid(n, 1), kernel.block()), &bench.arena.buffers);
            // SAFETY: each of these kernels takes a length, an input and an output, which fit.
            let embedded = time(b, || unsafe { b.launch(&function, launch, &[&n, x, out]) })?;
            row.push(Cell::from(own.median / embedded.median));
        }
        report.row(row);
    }
    beside_libcudacxx(bench, report)
}

/// Short vectors are replayed from a graph, since otherwise the host would set the pace.
fn beside_libcudacxx(bench: &mut Bench, report: &mut Report) -> Result<()> {
    const BITS: [u32; 8] = [12, 14, 16, 18, 20, 22, 24, 27];
    let operations = bench.operations(&["sqrt", "exp", "ln", "sin", "tanh"]);
    report.table(
        "The manifest's grid, as a share of libcu++'s speed",
        &["kernel", "2^12", "2^14", "2^16", "2^18", "2^20", "2^22", "2^24", "up to 2^27"],
        operations.len(),
    );
    for &Description { signature, .. } in operations {
        let (b, size) = (bench.gpu.clone(), signature.widest());
        let kernel = ptx::find(signature.name, signature.types).context("it is in the table")?;
        let function = b.load_module(kernel.ptx())?.function(kernel.name())?;
        bench.arena.prepare(signature, Kind::Uniform)?;
        let [x, .., out] = bench.arena.buffers.each_ref().map(|buffer| buffer.as_ptr().addr());
        let (peers, mut row) = (Peer::shapes(bench, signature), cells![&*signature.to_string()]);
        for n in BITS.map(|bits| full_length(signature).min(1 << bits)) {
            // Each call takes the next n elements.
            let replayed = |call: &dyn Fn(usize) -> argand::Result<()>| {
                // SAFETY: the arena outlives the graph.
                let mut graph = unsafe {
                    b.capture(|_| {
                        (0..full_length(signature)).step_by(n).take(64).try_for_each(call)
                    })?
                };
                time(&b, || graph.launch()).map(|time| time.median)
            };
            let launch = Launch::new(kernel.grid(n, 1), kernel.block());
            // SAFETY: each of these kernels takes a length, an input and an output, which fit.
            let ours = replayed(&|start| unsafe {
                b.launch(&function, launch, &[&n, &(x + start * size), &(out + start * size)])
            })?;
            let theirs = peers
                .iter()
                .map(|peer| replayed(&|start| peer.launch(start, n)))
                .collect::<Result<Vec<_>>>()?;
            row.push(Cell::from(theirs.into_iter().reduce(f64::min).map(|theirs| theirs / ours)));
        }
        report.row(row);
    }
    Ok(())
}
