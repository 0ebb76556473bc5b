//! Ordinary calls from Python, with and without `argand.fuse`.

use crate::Bench;
use crate::python::{answer, tabulate};
use crate::report::Report;
use anyhow::Result;
use std::path::Path;

pub(crate) fn beside_pytorch(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let rows = answer(&bench.peers.join("sweep.py"), &["gpu"])?;
    let columns =
        ["call", "PyTorch's µs", "our time over that", "its µs in a graph", "ours over that"];
    tabulate(report, "Ordinary calls, fused, beside PyTorch", &columns, &rows);
    Ok(())
}

pub(crate) fn beside_numpy(peers: &Path, report: &mut Report) -> Result<()> {
    let rows = answer(&peers.join("sweep.py"), &["cpu"])?;
    let columns = ["call", "NumPy's µs", "our time over that"];
    tabulate(report, "Ordinary calls, fused, beside NumPy on one core", &columns, &rows);
    Ok(())
}
