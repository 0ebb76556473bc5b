//! The Python package: beside the same jobs from Rust, and beside its peers.

use crate::arena::GIB;
use crate::jobs::{self, Operands};
use crate::report::{Cell, Report};
use crate::timing::time;
use crate::{Bench, cells};
use anyhow::{Result, ensure};
use argand::{Complex32, Complex64, FullPrecision, Gpu};
use serde_json::Value;
use std::path::Path;
use std::process::{Command, Stdio};

/// What a script in the peers' folder prints.
pub(crate) fn answer(script: &Path, arguments: &[&str]) -> Result<Value> {
    let output =
        Command::new("python3").arg(script).args(arguments).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{} ended with {}", script.display(), output.status);
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn tabulate(report: &mut Report, title: &str, columns: &[&str], rows: &Value) {
    report.table(title, columns, list(rows).len());
    let cell = |value: &Value| value.as_str().map_or_else(|| value.as_f64().into(), Cell::from);
    list(rows).iter().for_each(|row| report.row(list(row).iter().map(cell).collect()));
}

pub(crate) fn on_the_gpu(bench: &mut Bench, report: &mut Report) -> Result<()> {
    fn from_rust<Z: FullPrecision>(b: &Gpu) -> Result<Vec<f64>> {
        let mut operands = Operands::<Gpu, Z>::new(b, GIB / size_of::<Z>())?;
        jobs::all()
            .iter()
            .map(|job| Ok(time(b, || (job.run)(b, &mut operands))?.median * 1e3))
            .collect()
    }
    let python = answer(&bench.peers.join("package.py"), &["gpu"])?;
    let rust = [from_rust::<Complex32>(&bench.gpu)?, from_rust::<Complex64>(&bench.gpu)?].concat();
    let columns =
        ["job", "type", "ms from Rust", "on CuPy's arrays", "PyTorch's", "JAX's, under jit"];
    report.table(
        "The jobs from Python, as multiples of their time from Rust",
        &columns,
        rust.len(),
    );
    for (row, rust) in list(&python["jobs"]).iter().zip(rust) {
        let mut cells = cells![row[0].as_str(), row[1].as_str(), rust];
        cells.extend(list(row)[2..].iter().map(|ms| ms.as_f64().map(|ms| ms / rust).into()));
        report.row(cells);
    }
    let columns = ["call", "argand on CuPy's", "CuPy", "argand on PyTorch's", "PyTorch"];
    tabulate(
        report,
        "The host's µs for a call from Python on 2^10 elements",
        &columns,
        &python["calls"],
    );
    Ok(())
}

pub(crate) fn on_the_cpu(peers: &Path, report: &mut Report) -> Result<()> {
    let python = answer(&peers.join("package.py"), &["cpu"])?;
    let columns = ["job", "type", "ms", "times NumPy's speed", "times numexpr's"];
    tabulate(
        report,
        "The jobs on NumPy's arrays of 2^22 elements, on all cores",
        &columns,
        &python["jobs"],
    );
    tabulate(report, "`import argand`, beyond NumPy", &["ms", "peers"], &python["import"]);
    Ok(())
}

pub(crate) fn special_on_the_gpu(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let columns = ["function", "type", "GB/s", "CuPy", "jax.jit", "PyTorch", "of the best"];
    let rows = answer(&bench.peers.join("special.py"), &["gpu"])?;
    tabulate(report, "Special functions at 1 GiB", &columns, &rows);
    Ok(())
}

pub(crate) fn real_special_on_the_gpu(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let columns = ["function", "type", "GB/s", "PyTorch", "of PyTorch"];
    let rows = answer(&bench.peers.join("special.py"), &["real"])?;
    tabulate(report, "Real special functions at 1 GiB", &columns, &rows);
    Ok(())
}

pub(crate) fn any_order_on_the_gpu(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let columns = ["function", "cf32, ns", "cf32, of SciPy", "cf64, ns", "cf64, of SciPy"];
    let rows = answer(&bench.peers.join("special.py"), &["orders"])?;
    tabulate(report, "Functions of any order, beside SciPy on one core", &columns, &rows);
    Ok(())
}

pub(crate) fn special_on_the_cpu(peers: &Path, report: &mut Report) -> Result<()> {
    let columns = ["function", "cf32, ns", "cf32, of SciPy", "cf64, ns", "cf64, of SciPy"];
    let rows = answer(&peers.join("special.py"), &["cpu"])?;
    tabulate(report, "Special functions on one thread", &columns, &rows);
    Ok(())
}

pub(crate) fn functions_on_the_cpu(peers: &Path, report: &mut Report) -> Result<()> {
    let columns = [
        "function",
        "type",
        "ns an element",
        "NumPy",
        "oneMKL",
        "of the best",
        "at 2^14",
        "of size 1e-12, of uniform",
    ];
    tabulate(
        report,
        "Functions on one thread",
        &columns,
        &answer(&peers.join("functions.py"), &[])?,
    );
    Ok(())
}
