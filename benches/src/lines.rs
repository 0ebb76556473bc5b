//! Filters, scans and scatters, from Python, where their peers are.

use crate::Bench;
use crate::python::{answer, tabulate};
use crate::report::Report;
use anyhow::Result;

pub(crate) fn beside_peers(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let rows = answer(&bench.peers.join("lines.py"), &[])?;
    let columns = ["job", "µs", "of a copy", "the peers' µs"];
    tabulate(report, "Filters, scans and scatters of 2^25 elements", &columns, &rows);
    Ok(())
}
