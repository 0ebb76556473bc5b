//! Block vectors, with a coefficient or result for each column, beside plain vectors.

use crate::arena::{Cuts, bytes_moved, full_length};
use crate::report::Report;
use crate::{Bench, cells};
use anyhow::Result;
use argand::Layout;
use argand_testing::cut::Cut;
use argand_testing::inputs::Kind;

const COLUMNS: [usize; 6] = [2, 3, 4, 8, 32, 1024];

pub(crate) fn beside_vectors(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let operations = bench.operations(&["scale", "axpy", "axpby", "axpbypcz", "dotc", "mul_conj"]);
    let headings = ["kernel", "layout", "vector GB/s", "2", "3", "4", "8", "32", "1024"];
    let title = "Blocks of so many columns, as a share of a vector's rate (mul_conj broadcasts its first input)";
    report.table(title, &headings, 2 * operations.len());
    for operation in operations {
        let signature = operation.signature;
        bench.arena.prepare(signature, Kind::Uniform)?;
        let vector = bench.arena.rate(operation)?;
        for (layout, label) in [(Layout::ColumnMajor, "columns"), (Layout::RowMajor, "rows")] {
            let mut row = cells![&*signature.to_string(), label, vector];
            for columns in COLUMNS {
                let rows = full_length(signature) / columns;
                let (mut cuts, mut bytes) = (
                    Cuts::all(Cut::block(rows, columns, 0, layout)),
                    rows * columns * bytes_moved(signature),
                );
                if signature.name == "mul_conj" {
                    cuts.inputs[0] = Cut { columns, ..Cut::vector(0, rows, 1) };
                    bytes -= rows * (columns - 1) * signature.types[0].size();
                }
                row.push(
                    (bench.arena.time(operation, cuts)?.rate(bytes).median / vector.median).into(),
                );
            }
            report.row(row);
        }
    }
    Ok(())
}
