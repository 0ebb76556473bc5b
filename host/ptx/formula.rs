//! A formula's PTX for other runtimes, made with no GPU and no data.

use super::manifest::{self, Address};
use crate::formula::{
    Base, Call, Costs, CustomBodies, Geometry, Given, Kernel, NAME, Plan, Uniform,
};
use crate::region::{Home, Region};
use crate::var::{Lent, Vars, operands, record};
use crate::{
    Element, ElementKind, Error, FormulaOperand, FormulaOperands, FormulaResult, Result, Var,
};
use argand_kernels::skeleton::SCRATCH_BYTES;
use std::collections::HashSet;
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
        let len = crate::region::count(dim.as_ref())?;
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

/// The backend type of a [`Placeholder`], which has no memory anywhere.
pub enum Nowhere {}

operands! {
    [] Nowhere, &Placeholder<T>, placeholder => placeholder, input;
    [] Nowhere, &mut Placeholder<T>, placeholder => placeholder, output;
}

/// The kernels of a formula, to launch in order on one stream.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FormulaPtx {
    /// The kernels, in the order of their launches. Most formulas have only one.
    pub kernels: Vec<FormulaKernel>,
    /// The bytes of each temporary, in which kernels leave values for later ones.
    pub temporaries: Vec<u128>,
    /// The contents of each table that the formula's FFTs read. Copy them to the device once.
    pub tables: Vec<Vec<u8>>,
}

/// A kernel, and how to launch it for the placeholders' shapes.
#[derive(Clone, Debug)]
pub struct FormulaKernel {
    name: String,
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
    /// For a number, the bytes to give for these shapes, and for what the closure captured this time.
    pub value: Option<Vec<u8>>,
    /// The rest of its entry in the manifest.
    fields: String,
}

/// What a launch gives for a parameter. Each address is aligned to 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Passed {
    /// This `u64`, which follows from the shapes.
    Known(u64),
    /// A number that the closure captured: its index among those numbers, and its type. They are numbered in the order
    /// of evaluation, which is not the order of reading: in `1.0 + 0.25 * x`, 0.25 comes first.
    Captured(usize, ElementKind),
    /// The shift of a `roll`: its index among the captured numbers, and the axis's length. Pass it as a `u64`, modulo
    /// that length.
    Shift(usize, usize),
    /// The address of an operand that this kernel only reads: its index, and the type of its numbers.
    Input(usize, ElementKind),
    /// The address of an operand that this kernel writes: its index, and the type of its numbers.
    Output(usize, ElementKind),
    /// The address of a temporary.
    Temporary(usize),
    /// The address for one of the values that the closure returned.
    Returned(usize),
    /// The address of [`FormulaKernel::scratch_bytes`] bytes.
    Scratch,
    /// The address of a copy of one of [`FormulaPtx::tables`].
    Table(usize),
    /// A number of this type that follows from the shapes, such as an inverse transform's scale.
    Constant(ElementKind),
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
    operands: O,
    formula: impl for<'v> FnOnce(O::Vars<'v>) -> R,
) -> Result<FormulaPtx> {
    formula_with(&[], operands, formula)
}

/// Like [`formula`], for a formula that uses operations of your own. `modules` is the PTX that `argand-build` made of
/// those operations.
pub fn formula_with<Types, O: FormulaOperands<Nowhere, Types>, R: FormulaResult>(
    modules: &[&str],
    mut operands: O,
    formula: impl for<'v> FnOnce(O::Vars<'v>) -> R,
) -> Result<FormulaPtx> {
    let mut custom_bodies = CustomBodies::default();
    for ptx in modules {
        custom_bodies.offer(ptx);
    }
    record(&mut operands, formula, |call, _| {
        let plan = Plan::of(call, Costs::GPU)?;
        let tables =
            Vec::from_iter(plan.tables.iter().map(|table| table.computed().as_bytes().to_vec()));
        let kernel = |(kernel, pass): (Kernel, usize)| {
            let (written, mut names) = (plan.written_by(pass), HashSet::new());
            let parameter = |(name, argument)| {
                let mut own = FormulaParameter::of(call, &plan, &tables, &written, name, argument);
                // A length or a shift may be passed several times, with different values.
                // A table keeps its name, which says that it is the same memory.
                if let Passed::Table(_) = own.passed {
                    return own;
                }
                let stem = own.name.clone();
                let repeats = (2..).map(|k| format!("{stem}_{k}"));
                own.name = [stem.clone()]
                    .into_iter()
                    .chain(repeats)
                    .find(|name| names.insert(name.clone()))
                    .unwrap_or_default();
                own
            };
            let parameters = kernel.parameters.into_iter().map(parameter).collect();
            FormulaKernel { name: NAME.into(), ptx: kernel.text, parameters, launch: kernel.launch }
        };
        let kernels = plan.kernels(&custom_bodies).collect::<Result<Vec<_>>>()?;
        Ok(FormulaPtx {
            kernels: kernels.into_iter().zip(0..).map(kernel).collect(),
            temporaries: plan.temporaries.slots,
            tables,
        })
    })
}

impl FormulaPtx {
    /// Renames the kernels, which are otherwise all `argand_formula`. A single kernel gets this name. Several get it
    /// with the suffixes `_0`, `_1` and so on.
    ///
    /// ```
    /// use argand::ptx::{self, Placeholder};
    ///
    /// let mut x = Placeholder::<f32>::new([1000])?;
    /// let made = ptx::formula((&mut x,), |(x,)| *x *= 2.0)?.named("double_it")?;
    /// assert!(made.kernels[0].ptx().contains(".entry double_it("));
    /// # Ok::<(), argand::Error>(())
    /// ```
    pub fn named(mut self, name: &str) -> Result<Self> {
        let is_identifier = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        // PTX defines this one itself.
        if !is_identifier || name == "WARP_SZ" {
            return Err(Error::NotAKernelName { name: name.into() });
        }
        let is_lone = self.kernels.len() == 1;
        for (k, kernel) in self.kernels.iter_mut().enumerate() {
            let name = if is_lone { name.into() } else { format!("{name}_{k}") };
            kernel.ptx = kernel.ptx.replacen(
                &format!(".entry {}(", kernel.name),
                &format!(".entry {name}("),
                1,
            );
            kernel.name = name;
        }
        Ok(self)
    }
}

impl FormulaParameter {
    /// `name` is the name that the loop gave to a length or a stride. Other parameters are named after their argument.
    fn of(
        call: &Call,
        plan: &Plan,
        tables: &[Vec<u8>],
        written: &[Base],
        name: String,
        argument: Given,
    ) -> Self {
        let memory = |name, passed, memory: Address| Self {
            name,
            passed,
            value: None,
            fields: memory.fields(),
        };
        let uniform = match argument {
            Given::Uniform(uniform) => uniform,
            Given::Scratch => {
                return memory("scratch".into(), Passed::Scratch, Address::Scratch);
            }
            Given::Address(base @ Base::Operand(k)) => {
                let (array, is_written) = (&call.graph.arrays[k], written.contains(&base));
                let passed = if is_written { Passed::Output } else { Passed::Input };
                return memory(
                    format!("operand{k}"),
                    passed(k, array.ty.kind),
                    Address::Operand { array, is_written },
                );
            }
            Given::Address(Base::Temporary(k)) => {
                let slot = plan.temporaries.slot_of[k];
                return memory(
                    format!("temporary{slot}"),
                    Passed::Temporary(slot),
                    Address::Temporary(plan.temporaries.slots[slot]),
                );
            }
            Given::Address(Base::Table(table)) => {
                let k = plan
                    .tables
                    .iter()
                    .position(|own| *own == table)
                    .expect("the plan lists them all");
                return memory(format!("table{k}"), Passed::Table(k), Address::Table(&tables[k]));
            }
            Given::Address(Base::Returned(k)) => {
                return memory(
                    format!("returned{k}"),
                    Passed::Returned(k),
                    Address::Returned(call.graph.returned_type(k)),
                );
            }
        };
        let (kind, bits) = (uniform.kind(), uniform.value(&call.numbers));
        let (name, passed, below) = match uniform {
            Uniform::Captured(k, _) => (format!("captured{k}"), Passed::Captured(k, kind), None),
            Uniform::Shift(k, len) => {
                (format!("captured{k}_shift"), Passed::Shift(k, len), Some(len))
            }
            Uniform::Constant(_, kind) if kind.is_floating() => {
                ("constant".into(), Passed::Constant(kind), None)
            }
            Uniform::Constant(..) => (
                if name.is_empty() { "known".into() } else { name },
                Passed::Known(bits.get()),
                None,
            ),
        };
        let fields =
            manifest::number_fields(kind, bits, !matches!(passed, Passed::Known(_)), below);
        Self { name, passed, value: Some(bits.0[..kind.size()].into()), fields }
    }
}

impl FormulaKernel {
    /// The name of its entry point.
    pub fn name(&self) -> &str {
        &self.name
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

    /// The bytes of scratch memory that it needs. The rules are those of a ready [`Kernel`](crate::ptx::Kernel), with
    /// which it may share that memory.
    pub fn scratch_bytes(&self) -> usize {
        if self.parameters.iter().any(|parameter| parameter.passed == Passed::Scratch) {
            SCRATCH_BYTES
        } else {
            0
        }
    }

    /// The kernel's name, parameters and launch as JSON, in the form of an entry of `ptx/manifest.json`.
    /// docs/embedding.md describes the fields.
    pub fn manifest_entry(&self) -> String {
        let parameter = |FormulaParameter { name, fields, .. }: &FormulaParameter| {
            format!(r#"{{"name":"{name}",{fields}}}"#)
        };
        let Geometry { grid, block, published, .. } = self.launch;
        let rule = published
            .map(|(rows, most)| format!(r#","rows_per_block":{rows},"max_blocks":{most}"#));
        format!(
            r#"{{"name":"{}","operation":"formula","parameters":[{}],"grid":{grid:?},"block":{block:?},"block_is_fixed":true{},"scratch_bytes":{}}}"#,
            self.name,
            self.parameters.iter().map(parameter).collect::<Vec<_>>().join(","),
            rule.unwrap_or_default(),
            self.scratch_bytes(),
        )
    }
}
