//! Launches back to back for seconds, so that the card meets its power limit.

use crate::arena::{Cuts, bytes_moved, full_length};
use crate::libcudacxx::Peer;
use crate::report::Report;
use crate::timing::{Measured, time};
use crate::{Bench, cells};
use anyhow::Result;
use argand::Gpu;
use argand_testing::cut::Cut;
use argand_testing::inputs::Kind;

/// One of each family.
const FUNCTIONS: &[&str] = &["div", "sqrt", "exp", "ln", "sin", "tanh", "asin", "atanh", "powc"];
const SECONDS: f64 = 2.0;

pub(crate) fn beside_libcudacxx(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let mut operations = bench.operations(FUNCTIONS);
    operations.retain(|operation| operation.signature.types[0].size() >= 8);
    let columns = ["kernel", "GB/s", "libcu++", "of libcu++"];
    report.table("Functions at 1 GiB, launched back to back for 2 s", &columns, operations.len());
    for operation in operations {
        let (gpu, signature) = (bench.gpu.clone(), operation.signature);
        let n = full_length(signature);
        bench.arena.prepare(signature, Kind::Uniform)?;
        let shapes = (Peer::shapes(bench, signature).into_iter())
            .map(|peer| Ok((time(&gpu, || peer.launch(0, n))?.median, peer)))
            .collect::<Result<Vec<_>>>()?;
        let theirs = (shapes.iter().min_by(|a, b| a.0.total_cmp(&b.0)))
            .map(|(_, peer)| without_rest(&gpu, || peer.launch(0, n)))
            .transpose()?;
        let mut operands = bench.arena.operands(signature, Cuts::all(Cut::vector(0, n, 1)));
        let ours = without_rest(&gpu, || operands.run(&gpu, operation))?;
        let bytes = n * bytes_moved(signature);
        report.row(cells![
            &*signature.to_string(),
            ours.rate(bytes),
            theirs.map(|theirs| theirs.rate(bytes)),
            theirs.map(|theirs| theirs.median / ours.median)
        ]);
    }
    Ok(())
}

/// Seconds for a call, over the last half of the time.
fn without_rest(gpu: &Gpu, mut call: impl FnMut() -> argand::Result<()>) -> Result<Measured> {
    let calls = (SECONDS / time(gpu, &mut call)?.median) as usize;
    (0..calls / 2).try_for_each(|_| call())?;
    let batch = (calls / 2).div_ceil(crate::timing::CALLS);
    Ok(time(gpu, || (0..batch).try_for_each(|_| call()))?.scaled(1.0 / batch as f64))
}
