//! The model test: random shapes, offsets, strides and layouts, against a plain loop over an oracle.

use crate::cut::{Cut, Form};
use crate::erased::Operands;
use crate::inputs::{Kind, fill};
use crate::numbers::{
    bytes_of, bytes_of_mut, first_difference, float_part, read_part, show, storage,
};
use crate::oracle::{Oracle, Value};
use argand::registry::Description;
use argand::{Backend, Buffer, Complex64, ElementKind, Layout};
use argand_kernels::{Group, Signature};
use fastrand::Rng;

/// How many guard elements follow each operand. No call may change them, or the gaps before and within the operand.
const GUARD: usize = 40;

/// Row counts near the size of a pack, a warp, a block and a tile.
const ROWS: [usize; 10] = [0, 2, 4, 32, 64, 256, 512, 1024, 2048, 9000];
const COLUMNS: [usize; 10] = [0, 1, 2, 3, 4, 8, 17, 33, 257, 300];

#[derive(Clone)]
struct Stored {
    kind: ElementKind,
    cut: Cut,
    memory: Vec<Complex64>,
}

impl Stored {
    /// A coefficient or a result has a row for each column, or one for all.
    fn bytes(&mut self, row: usize, column: usize) -> &mut [u8] {
        let start = self.cut.index(row % self.cut.rows, column) * self.kind.size();
        &mut bytes_of_mut(&mut self.memory)[start..][..self.kind.size()]
    }

    fn get(&mut self, row: usize, column: usize) -> Value {
        Value::read(self.kind, self.bytes(row, column))
    }

    fn set(&mut self, row: usize, column: usize, value: Value) {
        value.write(self.kind, self.bytes(row, column));
    }
}

/// One call, with all its memory.
#[derive(Clone)]
pub struct Case {
    signature: &'static Signature,
    shape: (usize, usize),
    by_value: bool,
    /// Coefficients, inputs, outputs and results.
    roles: [Vec<Stored>; 4],
}

impl Case {
    pub fn random(signature: &'static Signature, rng: &mut Rng) -> Self {
        let columns = if rng.bool() { 1 } else { COLUMNS[rng.usize(..COLUMNS.len())] };
        let rows = (ROWS[rng.usize(..ROWS.len())] + rng.usize(..3))
            .saturating_sub(1)
            .min(20_000 / columns.max(1));
        // Half the cases are regular enough for the contiguous kernels.
        let (regular, common_offset) = (rng.bool(), rng.bool().then(|| rng.usize(..40)));
        let layouts = [Layout::ColumnMajor, Layout::RowMajor];
        let common_layout = layouts[rng.usize(..2)];
        let mut cut_rng = rng.fork();
        let cut = |may_repeat: bool| {
            let offset = common_offset.unwrap_or_else(|| cut_rng.usize(..40));
            let stride = [1, 1, 2, 3, -1, -2, 0][cut_rng.usize(..6 + usize::from(may_repeat))];
            let (stride, padding) = if regular { (1, 0) } else { (stride, cut_rng.usize(..3)) };
            let layout =
                if regular || cut_rng.bool() { common_layout } else { layouts[cut_rng.usize(..2)] };
            if (columns == 1 && cut_rng.u8(..8) > 0) || (may_repeat && cut_rng.u8(..6) == 0) {
                Cut { columns, ..Cut::vector(offset, rows, stride) }
            } else {
                Cut { offset, ..Cut::block(rows, columns, padding, layout) }
            }
        };
        let by_value = rng.bool();
        let per_column =
            [!by_value && rng.bool(), rng.bool()].map(|each| if each { columns } else { 1 });
        // Sums of wild values would overflow the oracle, and `tests/suite/overflow.rs` has those.
        let kind = (signature.reduces() || rng.bool()).then_some(Kind::Uniform);
        Self { by_value, ..Self::new(signature, (rows, columns), per_column, cut, kind, rng) }
    }

    /// Contiguous vectors, and coefficients by value. `None` mixes every kind of input.
    pub fn vectors(
        signature: &'static Signature,
        len: usize,
        kind: Option<Kind>,
        rng: &mut Rng,
    ) -> Self {
        Self::new(signature, (len, 1), [1, 1], |_| Cut::vector(0, len, 1), kind, rng)
    }

    /// Blocks with a result for each column.
    pub fn blocks(signature: &'static Signature, cut: Cut, rng: &mut Rng) -> Self {
        Self::new(
            signature,
            (cut.rows, cut.columns),
            [1, cut.columns],
            |_| cut,
            Some(Kind::Spread),
            rng,
        )
    }

    fn new(
        signature: &'static Signature,
        shape: (usize, usize),
        [coefficients, results]: [usize; 2],
        mut cut: impl FnMut(bool) -> Cut,
        kind: Option<Kind>,
        rng: &mut Rng,
    ) -> Self {
        let mut role = |group: Group, kind: Option<Kind>, cut: &mut dyn FnMut() -> Cut| {
            let stored = |&element: &ElementKind| {
                let cut = cut();
                let mut memory = storage(element, cut.end() + GUARD);
                fill(element, bytes_of_mut(&mut memory), kind, rng);
                Stored { kind: element, cut, memory }
            };
            group.kinds.iter().map(stored).collect()
        };
        let roles = [
            role(signature.coefficients, Some(Kind::Uniform), &mut || {
                Cut::vector(0, coefficients, 2)
            }),
            role(signature.inputs, kind, &mut || cut(true)),
            role(signature.outputs, Some(Kind::Real), &mut || cut(false)),
            role(signature.results, Some(Kind::Uniform), &mut || Cut::vector(3, results, -2)),
        ];
        Self { signature, shape, by_value: true, roles }
    }

    /// The case as a backend leaves it.
    pub fn after<B: Backend>(&self, b: &B, operation: &'static Description) -> Self {
        let upload = |role: &Vec<Stored>| -> Vec<(Buffer<B, Complex64>, Cut)> {
            role.iter().map(|stored| (b.upload(&stored.memory).unwrap(), stored.cut)).collect()
        };
        let mut buffers = self.roles.each_ref().map(upload);
        let [coefficients, inputs, outputs, results] = &mut buffers;
        let mut operands = Operands {
            values: self.roles[0].iter().map(|stored| stored.memory[0]).collect(),
            coefficients: coefficients
                .iter()
                .filter(|_| !self.by_value)
                .map(|(x, cut)| (x.view(), *cut))
                .collect(),
            inputs: inputs.iter().map(|(x, cut)| (x.view(), *cut)).collect(),
            outputs: outputs.iter_mut().map(|(x, cut)| (x.view_mut(), *cut)).collect(),
            results: results.iter_mut().map(|(x, cut)| (x.view_mut(), *cut)).collect(),
        };
        operands.run(b, operation).unwrap_or_else(|error| panic!("{}: {error}", self.describe()));
        let mut after = self.clone();
        for (stored, (buffer, _)) in after.roles.iter_mut().flatten().zip(buffers.iter().flatten())
        {
            b.read(buffer, &mut stored.memory).unwrap();
        }
        after
    }

    /// The case as a plain loop leaves it.
    pub fn after_plain(&self, oracle: &Oracle) -> Self {
        let mut after = self.clone();
        let (rows, columns) = self.shape;
        let [coefficients, inputs, outputs, results] = &mut after.roles;
        let layouts = outputs.iter().chain(&*inputs).filter_map(|stored| match stored.cut.form {
            Form::Block { layout, .. } => Some(layout),
            Form::Vector { .. } => None,
        });
        let row_major = { layouts }.next() == Some(Layout::RowMajor);
        let each_column = results.first().is_some_and(|result| result.cut.rows != 1);
        for result in 0..if each_column { columns } else { 1 } {
            let covered = if each_column { result..result + 1 } else { 0..columns };
            let mut terms = Vec::new();
            for (row, column) in covered.flat_map(|column| (0..rows).map(move |row| (row, column)))
            {
                let given = (coefficients.iter_mut().map(|stored| stored.get(column, 0)))
                    .chain(inputs.iter_mut().map(|stored| stored.get(row, column)));
                let mut values = (oracle.body)(&given.collect::<Vec<_>>(), row as u64);
                for (stored, value) in outputs.iter_mut().zip(&values) {
                    stored.set(row, column, *value);
                }
                let number = match (each_column, row_major) {
                    (true, _) => row,
                    (false, true) => row * columns + column,
                    (false, false) => column * rows + row,
                };
                terms.push((number as u64, values.split_off(outputs.len())));
            }
            let totals = oracle.total.map_or_else(Vec::new, |total| total.of(&terms));
            for (k, stored) in results.iter_mut().enumerate() {
                stored.set(result, 0, totals[k]);
            }
        }
        after
    }

    /// Every byte of every buffer is the same.
    pub fn assert_same(&self, expected: &Self) {
        self.assert_close(expected, [0.0; 4]);
    }

    /// Like `assert_same`, but totals may differ in their last bit, as double rounding can make them.
    pub fn assert_matches(&self, expected: &Self) {
        let is_f64 = self
            .signature
            .results
            .kinds
            .iter()
            .any(|&kind| float_part(kind) == Some(ElementKind::F64));
        self.assert_close(
            expected,
            [0.0, 0.0, 0.0, if is_f64 { f64::EPSILON } else { f32::EPSILON.into() }],
        );
    }

    fn assert_close(&self, expected: &Self, tolerances: [f64; 4]) {
        for ((found, expected), tolerance) in self.roles.iter().zip(&expected.roles).zip(tolerances)
        {
            for (Stored { kind, memory: found, .. }, expected) in found.iter().zip(expected) {
                let (found, expected) = (bytes_of(found), bytes_of(&expected.memory));
                let Some(k) = first_difference(*kind, found, expected) else { continue };
                let is_close = float_part(*kind).filter(|_| tolerance > 0.0).is_some_and(|part| {
                    let parts = found.chunks(part.size()).zip(expected.chunks(part.size()));
                    parts
                        .map(|(a, b)| (read_part(part, a), read_part(part, b)))
                        .all(|(a, b)| (a - b).abs() <= tolerance * b.abs())
                });
                let inputs = self.roles[1].iter().filter(|input| k < input.cut.end());
                let inputs: Vec<_> =
                    inputs.map(|input| show(input.kind, bytes_of(&input.memory), k)).collect();
                assert!(
                    is_close,
                    "{}\nbuffer element {k} is {}, not {}; the inputs' buffers hold {inputs:?} there",
                    self.describe(),
                    show(*kind, found, k),
                    show(*kind, expected, k),
                );
            }
        }
    }

    fn describe(&self) -> String {
        let cuts = self
            .roles
            .each_ref()
            .map(|role| role.iter().map(|stored| stored.cut).collect::<Vec<_>>());
        format!("{} on {cuts:?}, by value: {}", self.signature, self.by_value)
    }
}
