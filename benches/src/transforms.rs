//! Fourier transforms, from Python, where their peers are.

use crate::Bench;
use crate::python::{answer, tabulate};
use crate::report::Report;
use crate::timing::time;
use anyhow::Result;
use argand::Cpu;
use num_complex::Complex;
use rayon::prelude::*;
use rustfft::{FftNum, FftPlanner};
use serde_json::Value;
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
    let columns = ["transform", "type", "lengths", "ms", "SciPy", "oneMKL", "of SciPy", "RustFFT"];
    let mut rows = answer(&peers.join("spectral.py"), &["cpu"])?;
    for row in rows.as_array_mut().into_iter().flatten().filter_map(Value::as_array_mut) {
        // RustFFT has only complex transforms, along one axis.
        let len = row[2].as_str().and_then(|len| len.parse().ok()).filter(|_| row[0] == "fft");
        let time = if row[1] == "cf32" { in_rustfft::<f32> } else { in_rustfft::<f64> };
        row.push(len.map(time).transpose()?.into());
    }
    tabulate(report, "Fourier transforms of 32 MiB, on all cores", &columns, &rows);
    Ok(())
}

/// RustFFT's time in milliseconds. Unlike the other peers it is given its output buffer, so it pays for no page faults.
fn in_rustfft<T: FftNum>(len: usize) -> Result<f64> {
    let (fft, one) = (FftPlanner::<T>::new().plan_fft_forward(len), Complex::from(T::one()));
    let x = vec![one; (32 << 20) / size_of_val(&one) / len * len];
    let (mut out, scratch) = (x.clone(), || vec![one; fft.get_immutable_scratch_len()]);
    let measured = time(&Cpu::new(), || {
        x.par_chunks(len)
            .zip(out.par_chunks_mut(len))
            .for_each_init(scratch, |scratch, (x, out)| {
                fft.process_immutable_with_scratch(x, out, scratch)
            });
        Ok(())
    })?;
    Ok(measured.median * 1e3)
}
