//! Every row of the table, beside a device-to-device copy.

use crate::arena::{Cuts, GIB, PERIOD, bytes_moved, full_length};
use crate::report::Report;
use crate::timing::time;
use crate::{Bench, cells};
use anyhow::Result;
use argand::registry::Description;
use argand::{Backend, Complex32, Layout};
use argand_testing::cut::Cut;
use argand_testing::erased::operations;
use argand_testing::inputs::{Kind, vector};

pub const BASIC: [&str; 5] = ["mul", "conj", "mul_conj", "axpy", "scale"];

impl Bench {
    /// The operations on complex types that have one of these names, or all if there are none.
    pub fn operations(&self, names: &[&str]) -> Vec<&'static Description> {
        let mut table: Vec<_> = operations().iter().collect();
        table.retain(|Description { signature, .. }| {
            signature.types.iter().any(|kind| kind.is_complex() && kind.size() >= 4)
                && (names.is_empty() || names.contains(&signature.name))
                && (self.only.is_empty() || self.only.iter().any(|name| name == signature.name))
        });
        table
    }
}

pub(crate) fn every_operation(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let operations = bench.operations(&[]);
    report.table(
        "Every operation at 1 GiB",
        &["kernel", "GB/s", "copy GB/s", "of the copy"],
        operations.len(),
    );
    for operation in operations {
        bench.arena.prepare(operation.signature, Kind::Uniform)?;
        let (ours, copy) = (bench.arena.rate(operation)?, bench.arena.copy_rate()?);
        report.row(cells![
            &*operation.signature.to_string(),
            ours,
            copy,
            ours.median / copy.median
        ]);
    }
    Ok(())
}

pub(crate) fn offsets(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let mut operations = bench.operations(&BASIC);
    operations.retain(|operation| operation.signature.types[0].size() < 16);
    let columns = ["kernel", "aligned GB/s", "all operands", "the inputs", "the output"];
    report.table(
        "Slices that start one element in, as a share of the aligned rate",
        &columns,
        operations.len(),
    );
    for operation in operations {
        let signature = operation.signature;
        bench.arena.prepare(signature, Kind::Uniform)?;
        let (n, aligned) = (full_length(signature), bench.arena.rate(operation)?);
        let mut share = |inputs: usize, output: usize| -> Result<f64> {
            let cuts =
                Cuts { output: Cut::vector(output, n, 1), ..Cuts::all(Cut::vector(inputs, n, 1)) };
            Ok(bench.arena.time(operation, cuts)?.rate(n * bytes_moved(signature)).median
                / aligned.median)
        };
        report.row(cells![
            &*signature.to_string(),
            aligned,
            share(1, 1)?,
            share(1, 0)?,
            share(0, 1)?
        ]);
    }
    Ok(())
}

pub(crate) fn lengths(bench: &mut Bench, report: &mut Report) -> Result<()> {
    const GIBS: [usize; 4] = [1, 2, 5, 10];
    let (b, per_gib) = (&bench.gpu, GIB / size_of::<Complex32>());
    report.table("Longer vectors", &["GiB", "scale GB/s", "nrm2 GB/s"], GIBS.len());
    let mut norm = b.zeros(1)?;
    for gibs in GIBS {
        // A smaller card's table just ends sooner.
        let Ok(mut x) = b.zeros::<Complex32>(gibs * per_gib) else { break };
        b.write(
            &vector::<Complex32>(PERIOD, Kind::Uniform, &mut fastrand::Rng::with_seed(1)),
            &mut x.slice_mut(..PERIOD)?,
        )?;
        let (first, rest) = x.view_mut().split_at(PERIOD)?;
        let columns = rest.len() / PERIOD;
        b.copy(
            &first.view().broadcast(columns)?,
            &mut rest.block(PERIOD, columns, PERIOD, Layout::ColumnMajor)?,
        )?;
        let (scale, nrm2) =
            (time(b, || b.scale(Complex32::I, &mut x))?, time(b, || b.nrm2_into(&x, &mut norm))?);
        report.row(cells![&*gibs.to_string(), scale.rate(2 * gibs * GIB), nrm2.rate(gibs * GIB)]);
    }
    Ok(())
}
