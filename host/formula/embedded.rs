//! A formula's PTX for other runtimes, made with no GPU and no data.

use super::graph::Graph;
use super::kernel::{Argument, Geometry, Kernel, NAME};
use super::operands::{Lent, operands};
use super::{Base, FormulaOperand, FormulaOperands, FormulaResult, Plan, Uniform, Var};
use crate::view::{Home, Region};
use crate::{Element, ElementKind, Result};
use argand_kernels::skeleton::SCRATCH_BYTES;
use std::marker::PhantomData;

/// An operand that is only a type and a shape, for [`formula`]. The memory that takes its place
/// must be aligned to 16 bytes.
#[derive(Clone, Copy, Debug)]
pub struct Placeholder<T> {
    region: Region,
    holds: PhantomData<T>,
}

impl<T: Element> Placeholder<T> {
    /// Contiguous elements, with the last axis fastest.
    pub fn new(dim: impl AsRef<[usize]>) -> Result<Self> {
        let len = crate::view::count(dim.as_ref())?;
        let vector = Region::checked_vector::<T>(std::ptr::null(), len, Home::Unknown)?;
        Ok(Self { region: vector.shaped(dim.as_ref())?, holds: PhantomData })
    }

    /// Any strides, in elements. As an output it must name no element twice.
    pub fn with_strides(dim: impl AsRef<[usize]>, strides: impl AsRef<[isize]>) -> Result<Self> {
        let middle = Region::vector::<T>(
            std::ptr::without_provenance(1 << (usize::BITS - 1)),
            0,
            Home::Unknown,
        );
        Ok(Self {
            region: middle.foreign(dim.as_ref(), strides.as_ref(), false)?,
            holds: PhantomData,
        })
    }
}

/// Stands where a backend would.
pub enum Nowhere {}

macro_rules! placeholders {
    ($($Operand:ty, $role:ident;)+) => {$(
        impl<T: Element> FormulaOperand<Nowhere, T> for $Operand {
            operands!(@$role);

            fn region(&mut self) -> Lent {
                Lent(self.region)
            }
        }
    )+};
}

placeholders! {
    &Placeholder<T>, input;
    &mut Placeholder<T>, output;
}

/// The kernels of a formula, to launch in order on one stream.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FormulaPtx {
    /// Usually one.
    pub kernels: Vec<FormulaKernel>,
    /// The bytes of each temporary, which one kernel leaves for later ones.
    pub temporaries: Vec<u128>,
}

/// A kernel, and how to launch it for the placeholders' shapes.
#[derive(Clone, Debug)]
pub struct FormulaKernel {
    ptx: String,
    parameters: Vec<FormulaParameter>,
    launch: Geometry,
}

/// A parameter of a formula's kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FormulaParameter {
    /// Its name in the manifest.
    pub name: String,
    /// What to give for it.
    pub passed: Passed,
}

/// What a launch gives for a parameter. Each address is aligned to 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Passed {
    /// This `u64`, which follows from the shapes.
    Known(u64),
    /// The number that the closure captured so many after its first, which has this type.
    Captured(usize, ElementKind),
    /// Likewise the shift of a `roll`, as a `u64` below this length.
    Shift(usize, usize),
    /// The address of an operand that this kernel only reads, and the type of its numbers.
    Input(usize, ElementKind),
    /// Likewise of one that it writes.
    Output(usize, ElementKind),
    /// The address of a temporary.
    Temporary(usize),
    /// The address for one of the values that the closure returned.
    Returned(usize),
    /// The address of [`FormulaKernel::scratch_bytes`] bytes.
    Scratch,
}

/// The PTX that [`Backend::fuse`](crate::Backend::fuse) makes for operands of these shapes, before it is
/// fitted to a card.
///
/// ```
/// use argand::ptx::{self, Placeholder};
/// use argand::{Complex32, c32};
///
/// let (x, mut y) = (Placeholder::<Complex32>::new([1000])?, Placeholder::<f32>::new([1000])?);
/// let made = ptx::formula((&x, &mut y), |(x, y)| *y = (c32(0.0, 2.0) * x).abs())?;
/// let names: Vec<_> = made.kernels[0].parameters().iter().map(|parameter| &parameter.name).collect();
/// assert_eq!(names, ["n", "captured0", "operand0", "operand1"]);
/// # Ok::<(), argand::Error>(())
/// ```
pub fn formula<Types, O: FormulaOperands<Nowhere, Types>, R: FormulaResult>(
    mut operands: O,
    formula: impl for<'v> FnOnce(O::Vars<'v>) -> R,
) -> Result<FormulaPtx> {
    let mut graph = Graph::default();
    operands.record(formula, &mut |recorded| {
        graph.clone_from(&recorded.call.graph);
        Ok(())
    })?;
    FormulaPtx::of(&graph)
}

impl FormulaPtx {
    fn of(graph: &Graph) -> Result<Self> {
        let Plan { passes, temporaries } = Plan::of(graph)?;
        let kernel = |pass| {
            let Kernel { text, parameters, launch } = Kernel::of(pass);
            let stores = pass.each.stores.iter().chain(&pass.last.stores);
            let written: Vec<_> =
                stores.filter_map(|&(cursor, _)| pass.cursors[cursor].base).collect();
            let passed = |argument| match argument {
                Argument::Uniform(Uniform::Known(value)) => Passed::Known(value),
                Argument::Uniform(Uniform::Captured(k, kind)) => Passed::Captured(k, kind),
                Argument::Uniform(Uniform::Shift(k, len)) => Passed::Shift(k, len),
                Argument::Address(base @ Base::Operand(k)) if written.contains(&base) => {
                    Passed::Output(k, graph.operands[k].ty.kind)
                }
                Argument::Address(Base::Operand(k)) => Passed::Input(k, graph.operands[k].ty.kind),
                Argument::Address(Base::Temporary(k)) => Passed::Temporary(k),
                Argument::Address(Base::Returned(k)) => Passed::Returned(k),
                Argument::Scratch => Passed::Scratch,
            };
            let parameters = parameters
                .into_iter()
                .map(|(name, argument)| FormulaParameter { name, passed: passed(argument) });
            FormulaKernel { ptx: text, parameters: parameters.collect(), launch }
        };
        Ok(Self { kernels: passes.iter().map(kernel).collect(), temporaries })
    }
}

impl FormulaKernel {
    /// The name of its entry point.
    pub fn name(&self) -> &str {
        NAME
    }

    /// A whole module that holds it.
    pub fn ptx(&self) -> &str {
        &self.ptx
    }

    /// Its parameters, in order.
    pub fn parameters(&self) -> &[FormulaParameter] {
        &self.parameters
    }

    /// The grid to launch it with.
    pub fn grid(&self) -> [u32; 3] {
        self.launch.grid
    }

    /// The block, which must be exactly this one.
    pub fn block(&self) -> [u32; 3] {
        self.launch.block
    }

    /// As for a ready [`Kernel`](crate::ptx::Kernel), with which it may share that memory.
    pub fn scratch_bytes(&self) -> usize {
        if self.parameters.iter().any(|parameter| parameter.passed == Passed::Scratch) {
            SCRATCH_BYTES
        } else {
            0
        }
    }

    /// The same as JSON, in the form of an entry of `ptx/manifest.json`. docs/embedding.md has its fields.
    pub fn manifest_entry(&self) -> String {
        let parameter = |FormulaParameter { name, passed }: &FormulaParameter| {
            let (role, kind, more) = match *passed {
                Passed::Known(value) => ("value", ElementKind::U64, format!(r#","value":{value}"#)),
                Passed::Captured(_, kind) => ("value", kind, String::new()),
                Passed::Shift(_, len) => ("value", ElementKind::U64, format!(r#","below":{len}"#)),
                Passed::Input(_, kind) => ("input", kind, String::new()),
                Passed::Output(_, kind) => ("output", kind, String::new()),
                Passed::Temporary(_) | Passed::Returned(_) => {
                    ("output", ElementKind::U8, String::new())
                }
                Passed::Scratch => ("scratch", ElementKind::U8, String::new()),
            };
            format!(r#"{{"name":"{name}","as":"{role}","type":"{}"{more}}}"#, kind.name())
        };
        let Geometry { grid, block, published } = self.launch;
        let rule = published
            .map(|(rows, most)| format!(r#","rows_per_block":{rows},"max_blocks":{most}"#));
        format!(
            r#"{{"name":"{NAME}","operation":"formula","parameters":[{}],"grid":{grid:?},"block":{block:?},"block_is_fixed":true{},"scratch_bytes":{}}}"#,
            self.parameters.iter().map(parameter).collect::<Vec<_>>().join(","),
            rule.unwrap_or_default(),
            self.scratch_bytes(),
        )
    }
}
