//! Fourier transforms, from Python, where their peers are.

use crate::Bench;
use crate::python::{answer, tabulate};
use crate::report::Report;
use anyhow::Result;
use std::path::Path;

pub(crate) fn jobs(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let columns =
        ["job", "ms", "CuPy", "jax.jit", "PyTorch", "of the best", "passes", "first call, s"];
    let rows = answer(&bench.peers.join("spectral.py"), &["jobs"])?;
    tabulate(report, "Jobs around Fourier transforms", &columns, &rows);
    Ok(())
}

pub(crate) fn beside_cufft(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let columns = ["transform", "type", "lengths", "ms", "cuFFT", "of cuFFT"];
    let rows = answer(&bench.peers.join("spectral.py"), &["plain"])?;
    tabulate(report, "Plain Fourier transforms of 512 MiB", &columns, &rows);
    Ok(())
}

pub(crate) fn on_the_cpu(peers: &Path, report: &mut Report) -> Result<()> {
    let columns = ["transform", "type", "lengths", "ms", "SciPy", "of SciPy"];
    let rows = answer(&peers.join("spectral.py"), &["cpu"])?;
    tabulate(report, "Fourier transforms of 32 MiB, on all cores", &columns, &rows);
    Ok(())
}
