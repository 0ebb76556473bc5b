//! A call that has passed every check. Both backends start from one, so they refuse the same calls
//! and add in the same order.

use crate::region::{Region, overlap};
use crate::{Complex64, Error, Layout, Result};
use argand_kernels::skeleton::{Extent, MAX_OPERANDS, Operand, Scope, unrolled};
use argand_kernels::{Role, Signature};
use arrayvec::ArrayVec;

/// A list with an entry for each operand of one role. It stays on the stack, because a call must not allocate.
type List<T> = ArrayVec<T, MAX_OPERANDS>;

/// What a caller gives for an operand.
#[derive(Clone, Copy)]
pub enum Source {
    Memory(Region),
    /// The address of a coefficient's value, on the host.
    Value(*const u8),
    /// An input that is the output with this number.
    Output(usize),
}

/// A call's operands by role. There are no results if the total goes back to the caller.
#[derive(Default)]
pub struct Arguments([List<Source>; 4]);

impl Arguments {
    #[inline]
    pub(crate) fn push(&mut self, role: Role, source: Source) {
        self.0[role as usize].push(source);
    }

    pub(crate) fn of(&self, role: Role) -> &[Source] {
        &self.0[role as usize]
    }
}

/// What a backend needs to run a call.
pub struct Request {
    pub extent: Extent,
    pub route: Route,
    /// Where the host holds each coefficient's value, or zeros for one that is in memory.
    pub values: List<Operand>,
    operands: [List<Operand>; 4],
}

/// Whether a call runs as the operation's own kernels or loops, or as a formula. It follows from
/// shapes and strides alone, since a total's bits depend on it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Own,
    /// A formula on a GPU, and the operation's own loop on the CPU, where that is as fast. Both give the same bits.
    FormulaOnGpu,
    Formula,
}

// SAFETY: it only describes memory. The call that made it holds the borrows.
unsafe impl Sync for Request {}

static NO_VALUE: [Complex64; 32] = [Complex64::ZERO; 32];

/// An operand and its name.
type Named<'a> = (&'static str, &'a Region);

impl Request {
    /// Checks a call, and lends `work` its request, which is too large to return. `admit` is the
    /// backend's own check of each operand.
    pub fn with<R>(
        signature: &Signature,
        Arguments(sources): &Arguments,
        admit: impl Fn(&'static str, &Region) -> Result<()>,
        work: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        let (mut list, mut roles) =
            (ArrayVec::<Named, { 4 * MAX_OPERANDS }>::new(), [const { 0..0 }; 4]);
        for role in Role::ALL {
            let start = list.len();
            for (&name, source) in signature.group(role).names.iter().zip(&sources[role as usize]) {
                if let Source::Memory(region) = source {
                    list.push((name, region));
                }
            }
            roles[role as usize] = start..list.len();
        }
        let (elementwise, written) =
            (&list[roles[1].start..roles[2].end], roles[2].start..list.len());
        let [coefficients, inputs, outputs, results] = unrolled(|role| &list[roles[role].clone()]);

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
        for (name, region) in &list {
            admit(name, region)?;
        }

        // The first block that is not a broadcast vector decides the layout, since a broadcast vector suits either one.
        let mut blocks = outputs.iter().chain(inputs).filter(|_| columns > 1);
        let layout = (blocks.clone().find(|(_, region)| region.strides[1] != 0))
            .or(blocks.next())
            .map_or(Layout::ColumnMajor, |(_, region)| region.layout);
        let row_major = layout == Layout::RowMajor;
        let scope = match (!results.is_empty() && results_len != 1, row_major) {
            (true, _) => Scope::EachColumn,
            (false, false) => Scope::AllByColumns,
            (false, true) => Scope::AllByRows,
        };
        let contiguous = scope != Scope::EachColumn
            && (columns == 1 || !signature.indexed)
            && coefficients.is_empty()
            && elementwise.iter().all(|(_, region)| region.is_contiguous_as(layout));
        // An empty block may have any number of columns, which must not be walked.
        let contiguous = contiguous || (rows == 0 && scope != Scope::EachColumn);

        let extent = match contiguous {
            true => Extent::contiguous(rows * columns),
            false => Extent { rows, columns, row_major, contiguous, scope },
        };
        let route = route(signature, &extent, elementwise)?;
        let mut request = Self { extent, route, values: List::new(), operands: Default::default() };
        for role in Role::ALL {
            for source in &sources[role as usize] {
                let region = match source {
                    Source::Memory(region) => Some(region),
                    Source::Output(k) => Some(outputs[*k].1),
                    Source::Value(_) => None,
                };
                request.operands[role as usize].push(match (region, role) {
                    (None, _) => Operand::ABSENT,
                    (Some(region), Role::Coefficient | Role::Result) => along_columns(region),
                    (Some(region), _) if contiguous => Operand::contiguous(region.address),
                    (Some(region), _) => region.operand(),
                });
            }
        }
        request.values.extend(sources[Role::Coefficient as usize].iter().map(
            |source| match *source {
                Source::Value(address) => Operand::contiguous(address),
                _ => Operand::contiguous(&NO_VALUE),
            },
        ));
        work(&mut request)
    }

    #[inline(always)]
    pub fn operands(&self, role: Role) -> &[Operand] {
        &self.operands[role as usize]
    }

    /// Makes the call write result k to `places[k]`.
    pub fn send_results_to(&mut self, places: *mut Complex64, signature: &Signature) {
        let each =
            (0..signature.results.kinds.len()).map(|k| Operand::contiguous(places.wrapping_add(k)));
        self.operands[Role::Result as usize].extend(each);
    }

    /// Whether the call would write nothing. A total of no terms is still written.
    pub fn is_idle(&self, signature: &Signature) -> bool {
        let Extent { rows, columns, scope, .. } = self.extent;
        match signature.reduces() {
            true => columns == 0 && scope == Scope::EachColumn,
            false => rows == 0 || columns == 0,
        }
    }
}

fn route(signature: &Signature, extent: &Extent, operands: &[Named]) -> Result<Route> {
    let Extent { rows, columns, row_major, contiguous, .. } = *extent;
    if contiguous && signature.has_kernels {
        return Ok(Route::Own);
    }
    let ndim = operands.iter().map(|(_, region)| region.ndim).max().unwrap_or(1);
    if ndim > 2 && !contiguous {
        return if signature.is_ready {
            Ok(Route::Formula)
        } else {
            Err(Error::TooManyAxes { found: ndim, most: 2 })
        };
    }
    // The strided kernels are slow unless the columns are long and every operand's fastest axis matches the layout.
    let runs_across = |(_, region): &Named| {
        let [down, across] = [0, 1].map(|axis| region.strides[axis].unsigned_abs());
        down != 0 && across != 0 && (across < down) != row_major
    };
    let is_short = rows < if signature.reduces() { 1 << 14 } else { 1 << 9 };
    let is_slow =
        columns > 1 && rows * columns >= 1 << 16 && (is_short || operands.iter().any(runs_across));
    Ok(match (!signature.has_kernels || signature.is_ready && is_slow, signature.reduces()) {
        (false, _) => Route::Own,
        (true, false) => Route::FormulaOnGpu,
        (true, true) => Route::Formula,
    })
}

/// A vector whose element k belongs to column k, or whose only element belongs to all.
fn along_columns(region: &Region) -> Operand {
    let stride = if region.rows() == 1 { 0 } else { region.strides[0] };
    Operand::new(region.address, 0, stride)
}

/// The shape that all the operands must share. The first `read_only` of them are inputs.
fn common_shape(operands: &[Named], read_only: usize) -> Result<(usize, usize)> {
    let Some(&(other, first)) = operands.first() else { return Ok((0, 1)) };
    let differs = |(_, (_, region)): &(usize, Named)| region.lens != first.lens;
    match operands.iter().copied().enumerate().skip(1).find(differs) {
        None => Ok(first.shape()),
        Some((_, (operand, region))) if first.ndim.max(region.ndim) > 2 => Err(Error::Broadcast {
            operand: operand.into(),
            found: region.dim().into(),
            other: other.into(),
            expected: first.dim().into(),
        }),
        Some((odd, named)) => Err(mismatch([operands[0], named], [0 < read_only, odd < read_only])),
    }
}

/// The error for two shapes that differ, which usually blames the later operand. For a vector and a block of the same
/// height, it blames the vector if that is an input, which a broadcast would fix, and otherwise the block.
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
    match region.rows() {
        found if found == 1 || found == columns => Ok(()),
        found => Err(Error::NotOnePerColumn { operand, columns, found }),
    }
}
