//! A call that has passed every check. Both backends start from one, so they refuse the same calls
//! and add in the same order.

use crate::operands::{MAX_OPERANDS, Regions, Source};
use crate::view::{Region, overlap};
use crate::{Error, Layout, Result};
use argand_kernels::skeleton::{Call, Extent, Operand, Scope, unrolled};
use argand_kernels::{Group, Signature};

type Operands = [Operand; MAX_OPERANDS];

/// A call's operands as the user gave them.
pub struct Arguments {
    pub coefficients: Regions,
    pub inputs: [Option<Source>; MAX_OPERANDS],
    pub outputs: Regions,
    /// None, if the total goes back to the caller.
    pub results: Regions,
}

/// What a backend needs to run a call.
#[derive(Clone, Copy)]
pub struct Request {
    pub extent: Extent,
    pub coefficients: Operands,
    pub inputs: Operands,
    pub outputs: Operands,
    pub results: Operands,
}

// SAFETY: it only describes memory. The call that made it holds the borrows.
unsafe impl Sync for Request {}

/// An operand and its name.
type Named<'a> = (&'static str, &'a Region);

impl Request {
    /// `admit` is the backend's own check of each operand.
    pub fn new<'a>(
        signature: &Signature,
        arguments: &'a Arguments,
        admit: &dyn Fn(&'static str, &Region) -> Result<()>,
    ) -> Result<Self> {
        // The roles lie in one flat list, because this runs at every call.
        let mut list = [("", &Region::NONE); 4 * MAX_OPERANDS];
        let mut len = 0;
        let mut add = |group: Group, region: &dyn Fn(usize) -> Option<&'a Region>| {
            let start = len;
            for (k, &name) in group.names.iter().enumerate() {
                if let Some(region) = region(k) {
                    list[len] = (name, region);
                    len += 1;
                }
            }
            start..len
        };
        let roles = [
            add(signature.coefficients, &|k| arguments.coefficients.0[k].as_ref()),
            add(signature.inputs, &|k| match &arguments.inputs[k] {
                Some(Source::Own(region)) => Some(region),
                _ => None,
            }),
            add(signature.outputs, &|k| arguments.outputs.0[k].as_ref()),
            add(signature.results, &|k| arguments.results.0[k].as_ref()),
        ];
        let (elementwise, written) = (&list[roles[1].start..roles[2].end], roles[2].start..len);
        let [coefficients, inputs, outputs, results] = roles.map(|role| &list[role]);

        let (rows, columns) = common_shape(elementwise, inputs.len())?;
        for (name, region) in coefficients.iter().chain(results) {
            require_one_per_column(name, region, columns)?;
        }
        let results_len = common_shape(results, 0)?.0;
        for k in written {
            let (output, region) = list[k];
            if let Some(&(other, _)) = list[..k].iter().find(|(_, other)| overlap(region, other)) {
                return Err(Error::Overlap { output, other });
            }
        }
        for (name, region) in &list[..len] {
            admit(name, region)?;
        }

        // A broadcast vector suits either layout, so it chooses only if all are like it.
        let mut blocks = outputs.iter().chain(inputs).filter(|_| columns > 1);
        let layout = (blocks.clone().find(|(_, region)| region.operand.column_stride != 0))
            .or(blocks.next())
            .map_or(Layout::ColumnMajor, |(_, region)| region.layout);
        let row_major = layout == Layout::RowMajor;
        let scope = match (!results.is_empty() && results_len != 1, row_major) {
            (true, _) => Scope::EachColumn,
            (false, false) => Scope::AllByColumns,
            (false, true) => Scope::AllByRows,
        };
        let packed = scope != Scope::EachColumn
            && (columns == 1 || !signature.indexed)
            && coefficients.is_empty()
            && elementwise.iter().all(|(_, region)| region.is_packed_as(layout));
        // An empty block may have any number of columns, which must not be walked.
        let packed = packed || (rows == 0 && scope != Scope::EachColumn);

        let elements = |region: &Region| {
            if packed { Operand::packed(region.operand.address) } else { region.operand }
        };
        let outputs = operands(&arguments.outputs, elements);
        Ok(Self {
            extent: match packed {
                true => Extent::packed(rows * columns),
                false => Extent { rows, columns, row_major, packed, scope },
            },
            coefficients: operands(&arguments.coefficients, along_columns),
            inputs: unrolled(
                #[inline(always)]
                |k| match &arguments.inputs[k] {
                    Some(Source::Own(region)) => elements(region),
                    Some(Source::Output(k)) => outputs[*k],
                    None => Operand::ABSENT,
                },
            ),
            outputs,
            results: operands(&arguments.results, along_columns),
        })
    }

    /// Whether the call would write nothing. A total of no terms is still written.
    pub fn is_idle(&self, signature: &Signature) -> bool {
        let Extent { rows, columns, scope, .. } = self.extent;
        match signature.reduces() {
            true => columns == 0 && scope == Scope::EachColumn,
            false => rows == 0 || columns == 0,
        }
    }

    #[inline(always)]
    pub fn call<C>(&self, values: C) -> Call<'_, C> {
        let Self { extent: Extent { rows, columns, .. }, coefficients, inputs, outputs, results } =
            self;
        Call { rows: *rows, columns: *columns, values, coefficients, inputs, outputs, results }
    }
}

#[inline(always)]
fn operands(regions: &Regions, operand: impl Fn(&Region) -> Operand) -> Operands {
    unrolled(
        #[inline(always)]
        |k| regions.0[k].as_ref().map_or(Operand::ABSENT, &operand),
    )
}

/// A vector whose element k belongs to column k, or whose only element belongs to all.
fn along_columns(region: &Region) -> Operand {
    let stride = if region.rows == 1 { 0 } else { region.operand.row_stride };
    Operand::new(region.operand.address, 0, stride)
}

/// The first `read_only` operands are inputs.
fn common_shape(operands: &[Named], read_only: usize) -> Result<(usize, usize)> {
    let first = operands.first().map_or((0, 1), |(_, region)| region.shape());
    match operands.iter().position(|(_, region)| region.shape() != first) {
        None => Ok(first),
        Some(odd) => Err(mismatch([operands[0], operands[odd]], [0 < read_only, odd < read_only])),
    }
}

/// It blames the later operand. But of a vector and a block as tall, it blames the vector if that
/// is an input, which a broadcast would mend, and otherwise the block.
#[cold]
fn mismatch(pair: [Named; 2], are_inputs: [bool; 2]) -> Error {
    let shapes = pair.map(|(_, region)| region.shape());
    let vector = shapes.iter().position(|&(_, columns)| columns == 1);
    let blamed = match vector.filter(|_| shapes[0].0 == shapes[1].0) {
        Some(k) if are_inputs[k] => k,
        Some(k) => 1 - k,
        None => 1,
    };
    match (pair[blamed].0, shapes[1 - blamed], shapes[blamed]) {
        (operand, (expected, 1), (found, 1)) => Error::LengthMismatch { operand, expected, found },
        (operand, expected, found) => Error::ShapeMismatch { operand, expected, found },
    }
}

fn require_one_per_column(operand: &'static str, region: &Region, columns: usize) -> Result<()> {
    region.require_vector()?;
    match region.rows {
        found if found == 1 || found == columns => Ok(()),
        found => Err(Error::NotOnePerColumn { operand, columns, found }),
    }
}
