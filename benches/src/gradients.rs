//! Losses with their gradients, from Python, where their peers are.

use crate::Bench;
use crate::python::{answer, tabulate};
use crate::report::Report;
use anyhow::Result;

pub(crate) fn beside_peers(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let rows = answer(&bench.peers.join("losses.py"), &[])?;
    let columns = [
        "loss",
        "ms",
        "jax.jit",
        "PyTorch",
        "torch.compile",
        "of the best",
        "of jax.jit",
        "memory, of PyTorch's",
    ];
    tabulate(report, "Losses with their gradients", &columns, &rows);
    Ok(())
}
