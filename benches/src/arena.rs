//! Device memory for any operation's operands, filled with random data.

use crate::timing::{Measured, time};
use anyhow::Result;
use argand::registry::Description;
use argand::{Backend, Buffer, Complex64, ElementKind, Gpu};
use argand_kernels::Signature;
use argand_testing::cut::Cut;
use argand_testing::erased::Operands;
use argand_testing::inputs::{Kind, fill};
use argand_testing::numbers::{bytes_of_mut, storage};

pub const GIB: usize = 1 << 30;

/// Random data repeats after this many elements, so that making it takes no time.
pub const PERIOD: usize = 1 << 18;
const SLACK: usize = 1 << 16;

argand_testing::driver_functions! {
    fn cuMemcpyDtoDAsync_v2(
        to: usize,
        from: usize,
        bytes: usize,
        stream: *mut std::ffi::c_void,
    );
}

pub struct Arena {
    gpu: Gpu,
    /// Inputs use these buffers from the first on, and outputs from the last back.
    pub buffers: [Buffer<Gpu, Complex64>; 4],
    coefficients: [Buffer<Gpu, Complex64>; 3],
    pub results: [Buffer<Gpu, Complex64>; 2],
    values: Vec<Complex64>,
}

/// How each role's operands are cut.
#[derive(Clone, Copy)]
pub struct Cuts {
    pub inputs: [Cut; 4],
    pub output: Cut,
    /// Whether coefficients are in memory and results are too, one for each column.
    pub per_column: bool,
}

impl Cuts {
    pub fn all(cut: Cut) -> Self {
        Self { inputs: [cut; 4], output: cut, per_column: cut.columns > 1 }
    }
}

fn operand_sizes(signature: &Signature) -> impl Iterator<Item = usize> {
    signature.inputs.kinds.iter().chain(signature.outputs.kinds).map(|kind| kind.size())
}

/// The length at which the widest operand is 1 GiB.
pub fn full_length(signature: &Signature) -> usize {
    GIB / operand_sizes(signature).max().unwrap_or(1)
}

/// The bytes that are read and written for each element.
pub fn bytes_moved(signature: &Signature) -> usize {
    operand_sizes(signature).sum()
}

/// One period of an input. `seed` tells the inputs of an operation apart.
pub fn period(element: ElementKind, kind: Kind, seed: usize) -> Vec<Complex64> {
    let mut values = storage(element, PERIOD);
    fill(
        element,
        bytes_of_mut(&mut values),
        Some(kind),
        &mut fastrand::Rng::with_seed(seed as u64),
    );
    values
}

impl Arena {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (large, small) = (|| gpu.zeros(GIB / 16 + SLACK), || gpu.zeros(PERIOD));
        Ok(Self {
            gpu: gpu.clone(),
            buffers: [large()?, large()?, large()?, large()?],
            coefficients: [small()?, small()?, small()?],
            results: [small()?, small()?],
            values: Vec::new(),
        })
    }

    /// Fills an operation's inputs and coefficients.
    pub fn prepare(&mut self, signature: &Signature, kind: Kind) -> Result<()> {
        for (seed, (buffer, &element)) in
            self.buffers.iter_mut().zip(signature.inputs.kinds).enumerate()
        {
            let values = self.gpu.upload(&period(element, kind, seed))?;
            let (rows, columns) = (values.len(), buffer.len() / values.len());
            let mut periods =
                buffer.view_mut().block(rows, columns, rows, argand::Layout::ColumnMajor)?;
            self.gpu.copy(&values.view().broadcast(columns)?, &mut periods)?;
        }
        self.values.clear();
        for (buffer, &element) in self.coefficients.iter_mut().zip(signature.coefficients.kinds) {
            let mut values = period(element, Kind::Uniform, 9);
            if element == ElementKind::I32 {
                // An exponent that someone would use, where random bits would be near 2³¹.
                bytes_of_mut(&mut values)[..4].copy_from_slice(&5_i32.to_ne_bytes());
            }
            self.gpu.write(&values, &mut buffer.slice_mut(..values.len())?)?;
            self.values.push(values[0]);
        }
        Ok(())
    }

    pub fn operands(&mut self, signature: &Signature, cuts: Cuts) -> Operands<'_, Gpu> {
        let (inputs, outputs) = self.buffers.split_at_mut(signature.inputs.kinds.len());
        let per_column = Cut::vector(0, if cuts.per_column { cuts.output.columns } else { 1 }, 1);
        Operands {
            values: self.values.clone(),
            coefficients: self
                .coefficients
                .iter()
                .filter(|_| cuts.per_column)
                .map(|x| (x.view(), per_column))
                .collect(),
            inputs: inputs.iter().map(Buffer::view).zip(cuts.inputs).collect(),
            outputs: outputs.iter_mut().rev().map(|x| (x.view_mut(), cuts.output)).collect(),
            results: self.results.iter_mut().map(|x| (x.view_mut(), per_column)).collect(),
        }
    }

    /// Operands for `count` calls on consecutive vectors of `n` elements. The operation must have only inputs and one
    /// output.
    pub fn pieces(
        &mut self,
        signature: &Signature,
        n: usize,
        count: usize,
    ) -> Result<Vec<Operands<'_, Gpu>>> {
        let [x, y, _, out] = &mut self.buffers;
        let (mut rest, mut pieces) = (out.view_mut(), Vec::new());
        for k in 0..count {
            let piece;
            (piece, rest) = rest.split_at(n * signature.outputs.widest / size_of::<Complex64>())?;
            pieces.push(Operands {
                inputs: [&*x, &*y].map(|input| (input.view(), Cut::vector(k * n, n, 1))).into(),
                outputs: vec![(piece, Cut::vector(0, n, 1))],
                values: Vec::new(),
                coefficients: Vec::new(),
                results: Vec::new(),
            });
        }
        Ok(pieces)
    }

    /// Seconds for a call on the prepared inputs.
    pub fn time(&mut self, operation: &'static Description, cuts: Cuts) -> Result<Measured> {
        let gpu = self.gpu.clone();
        let mut operands = self.operands(operation.signature, cuts);
        time(&gpu, || operands.run(&gpu, operation))
    }

    /// GB/s on contiguous vectors of 1 GiB.
    pub fn rate(&mut self, operation: &'static Description) -> Result<Measured> {
        let n = full_length(operation.signature);
        Ok(self
            .time(operation, Cuts::all(Cut::vector(0, n, 1)))?
            .rate(n * bytes_moved(operation.signature)))
    }

    /// GB/s of the driver's own copy of 1 GiB of the prepared input, counting both directions.
    pub fn copy_rate(&mut self) -> Result<Measured> {
        let (from, to) = (self.buffers[0].as_ptr().addr(), self.buffers[3].as_mut_ptr().addr());
        let copy = || {
            // SAFETY: both buffers hold 1 GiB.
            assert_eq!(unsafe { cuMemcpyDtoDAsync_v2(to, from, GIB, self.gpu.stream()) }, 0);
            Ok(())
        };
        Ok(time(&self.gpu, copy)?.rate(2 * GIB))
    }
}
