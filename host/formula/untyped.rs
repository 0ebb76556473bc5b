//! A formula whose steps and types are chosen at run time, recorded once and run many times.

use super::graph::{
    Call, Dim, Id, MAX_NODES, MAX_OPERANDS, NAMES, Over, Step, joined, require_at_most,
};
use super::product::{Form, Product};
use super::shapes::Shapes;
use crate::description::{Description, TotalDescription};
use crate::view::{Home, Region, overlap};
use crate::{Backend, Complex64, ElementKind, ElementType, Error, Result};
use argand_kernels::formula::{Largest, WrappingSum};
use arrayvec::ArrayVec;

/// Memory from another program: numbers of some size, at any address.
#[derive(Clone, Copy, Debug)]
pub struct AnyArray(Region);

impl AnyArray {
    /// The strides count elements, and default to row-major ones.
    pub fn new(
        kind: ElementKind,
        address: *mut u8,
        dim: &[usize],
        strides: Option<&[isize]>,
    ) -> Result<Self> {
        // As bytes, because a formula's loads need no alignment.
        let ty = ElementType { kind: ElementKind::U8, numbers: kind.size() as u8 };
        let whole = Region::of_type(ty, address, crate::view::count(dim)?, Home::Unknown);
        strides
            .map_or_else(|| whole.shaped(dim), |strides| whole.foreign(dim, strides, false))
            .map(Self)
    }

    /// The length of each axis.
    pub fn dim(&self) -> &[usize] {
        self.0.dim()
    }
}

/// A value of an [`AnyFormula`]: so many bytes for each element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnyVar {
    /// Those below `MAX_OPERANDS` are operands.
    id: Id,
    bytes: usize,
}

/// Its methods panic if an argument has the wrong size.
#[derive(Default)]
pub struct AnyFormula {
    operands: ArrayVec<Operand, MAX_OPERANDS>,
    nodes: Vec<(Step, usize, Vec<Id>)>,
    numbers: usize,
    results: Vec<AnyVar>,
    /// The operands of each product, which gains if a call gives the same array for both.
    twins: Vec<[Id; 2]>,
}

#[derive(Clone, Copy, Default)]
struct Operand {
    bytes: usize,
    assigned: Option<Id>,
    /// A bit for each operand that had been assigned when this one was last read.
    follows: u32,
}

impl AnyFormula {
    /// The next of the arrays that a call gives.
    pub fn operand(&mut self, kind: ElementKind) -> Result<AnyVar> {
        self.require_room()?;
        self.operands.push(Operand { bytes: kind.size(), ..Operand::default() });
        Ok(AnyVar { id: self.operands.len() - 1, bytes: kind.size() })
    }

    /// The next of the numbers that a call gives.
    pub fn number(&mut self, kind: ElementKind) -> Result<AnyVar> {
        self.numbers += 1;
        self.push(Step::Captured(self.numbers - 1, kind), kind.size(), &[])
    }

    /// Has a call write this value over an operand.
    pub fn assign(&mut self, operand: AnyVar, value: AnyVar) {
        assert_eq!(operand.bytes, value.bytes);
        self.operands[operand.id].assigned = Some(value.id);
    }

    /// Says that an operand is read here. A call reads it as it was before, and so is refused if it
    /// overlaps one that has been assigned by now.
    pub fn read(&mut self, operand: AnyVar) {
        let assigned = self.operands.iter().rev().map(|operand| operand.assigned.is_some());
        self.operands[operand.id].follows = assigned.fold(0, |bits, is| bits << 1 | u32::from(is));
    }

    /// Has a call write this value to the next of the arrays that follow the operands.
    pub fn give(&mut self, value: AnyVar) -> Result<()> {
        self.require_room().map(|()| self.results.push(value))
    }

    /// The outputs of a [`step`](crate::registry::step), or its totals over the axes that have
    /// a bit. The arguments are its coefficients, its inputs and perhaps the row.
    pub fn apply(
        &mut self,
        operation: &'static Description,
        arguments: &[AnyVar],
        axes: u8,
    ) -> Result<Vec<AnyVar>> {
        let signature = operation.signature;
        let taken = signature.coefficients.types.iter().chain(signature.inputs.types);
        let sizes = taken.map(|ty| ty.size()).chain(signature.indexed.then_some(size_of::<u64>()));
        assert!(sizes.eq(arguments.iter().map(|argument| argument.bytes)), "{signature}");
        if signature.reduces() {
            let terms = self.push(Step::Apply(operation), signature.term_bytes, arguments)?;
            return self.total(operation.total, terms, axes);
        }
        self.members(Step::Apply(operation), signature.outputs.types, arguments)
    }

    /// The place of the first largest element, and that element. `None` for a kind that is not searched as it is.
    pub fn largest(
        &mut self,
        x: AnyVar,
        kind: ElementKind,
        axes: u8,
    ) -> Option<Result<Vec<AnyVar>>> {
        assert_eq!(x.bytes, kind.size());
        let total = match kind {
            ElementKind::F32 => TotalDescription::of::<Largest<f32>>(),
            ElementKind::F64 => TotalDescription::of::<Largest<f64>>(),
            ElementKind::I64 => TotalDescription::of::<Largest<i64>>(),
            ElementKind::U64 => TotalDescription::of::<Largest<u64>>(),
            _ => return None,
        };
        Some(self.total(total, x, axes))
    }

    /// The sum of 64-bit whole numbers.
    pub fn wrapping_sum(&mut self, x: AnyVar, axes: u8) -> Result<AnyVar> {
        assert_eq!(x.bytes, size_of::<u64>());
        Ok(self.total(TotalDescription::of::<WrappingSum<u64>>(), x, axes)?[0])
    }

    /// A product of two blocks of `Complex32` or `Complex64`.
    pub fn product(
        &mut self,
        form: Form,
        kind: ElementKind,
        factors: [AnyVar; 2],
    ) -> Result<AnyVar> {
        assert!(matches!(kind, ElementKind::Complex32 | ElementKind::Complex64));
        assert_eq!(factors.map(|factor| factor.bytes), [kind.size(); 2]);
        let product = Product { form, kind };
        let made = self.push(Step::Product(product), kind.size(), &factors)?;
        self.twins.extend(
            Some(factors.map(|factor| factor.id))
                .filter(|ids| ids.iter().all(|&id| id < MAX_OPERANDS)),
        );
        product.total().map_or(Ok(made), |total| self.push(total, kind.size(), &[made]))
    }

    /// The number of terms in a total over these axes, as a `u64`.
    pub fn count(&mut self, x: AnyVar, axes: u8) -> Result<AnyVar> {
        self.push(Step::Len(Over::Axes(axes)), size_of::<u64>(), &[x])
    }

    /// Some of each element's bytes.
    pub fn part(&mut self, x: AnyVar, offset: usize, bytes: usize) -> Result<AnyVar> {
        assert!(offset + bytes <= x.bytes);
        self.push(Step::Part(offset), bytes, &[x])
    }

    /// As [`Var::select`](crate::Var::select).
    pub fn select(&mut self, holds: AnyVar, yes: AnyVar, no: AnyVar) -> Result<AnyVar> {
        assert_eq!((holds.bytes, yes.bytes), (1, no.bytes));
        self.push(Step::Select, yes.bytes, &[holds, yes, no])
    }

    /// As [`Var::index`](crate::Var::index).
    pub fn index(&mut self, x: AnyVar, axis: usize) -> Result<AnyVar> {
        self.push(Step::Index(axis), size_of::<u64>(), &[x])
    }

    /// As [`Var::insert_axis`](crate::Var::insert_axis).
    pub fn insert_axis(&mut self, x: AnyVar, axis: usize) -> Result<AnyVar> {
        self.push(Step::InsertAxis(axis), x.bytes, &[x])
    }

    /// As [`Var::roll`](crate::Var::roll), by the next of a call's numbers, which is an `i64`.
    pub fn roll(&mut self, x: AnyVar, axis: usize) -> Result<AnyVar> {
        self.numbers += 1;
        self.push(Step::Roll { axis, shift: self.numbers - 1 }, x.bytes, &[x])
    }

    /// As [`Var::take`](crate::Var::take), with `i64` indices.
    pub fn take(&mut self, x: AnyVar, axis: usize, indices: AnyVar) -> Result<AnyVar> {
        assert_eq!(indices.bytes, size_of::<i64>());
        self.push(Step::Take(axis), x.bytes, &[x, indices])
    }

    /// The shape of each value that was given, for operands of these shapes.
    pub fn shapes(&self, operands: &[AnyArray]) -> Result<Vec<Dim>> {
        assert_eq!(operands.len(), self.operands.len());
        let call = self.call(operands, &|k| k);
        let shapes = Shapes::of(&call.graph)?;
        let dim = |result: &AnyVar| shapes.dim_of(renumbered(result.id, operands.len(), &|k| k));
        Ok(self.results.iter().map(dim).collect())
    }

    /// Queues it. Each number stands at the start of its place.
    ///
    /// # Safety
    /// The arrays are memory of this backend, which nothing else writes until its stream has passed
    /// this point. Those that are assigned or given to may be written, and nothing else reads them.
    pub unsafe fn run(
        &self,
        b: &impl Backend,
        arrays: &[AnyArray],
        numbers: &[Complex64],
    ) -> Result<()> {
        assert_eq!(
            (arrays.len(), numbers.len()),
            (self.operands.len() + self.results.len(), self.numbers)
        );
        let (mut aliases, mut copied): ([usize; MAX_OPERANDS], u32) =
            (std::array::from_fn(|k| k), 0);
        let is_written = |k: usize| self.operands[k].assigned.is_some();
        for k in (0..self.operands.len()).filter(|&k| is_written(k)) {
            let output = &arrays[k].0;
            output.foreign(output.dim(), &output.strides[..output.ndim], true)?;
            for other in (0..self.operands.len())
                .filter(|&other| other != k && overlap(output, &arrays[other].0))
            {
                if is_written(other) || self.operands[other].follows >> k & 1 == 1 {
                    return Err(Error::Overlap { output: NAMES[k], other: NAMES[other] });
                }
                if output.is_same(&arrays[other].0) {
                    aliases[other] = k
                } else {
                    copied |= 1 << other
                }
            }
        }
        for &[one, other] in
            self.twins.iter().filter(|&&[one, other]| arrays[one].0.is_same(&arrays[other].0))
        {
            aliases[other] = aliases[one];
        }
        let mut call = self.call(arrays, &|k| aliases[k]);
        call.graph.copied = copied;
        call.captured.extend_from_slice(numbers);
        // SAFETY: the caller's conditions, and an input that an output overlaps is that output or a copy.
        unsafe { b.run_formula(&call) }.map(drop)
    }

    /// The arrays are the operands, and perhaps then those for the results.
    fn call(&self, arrays: &[AnyArray], alias: &impl Fn(usize) -> usize) -> Call {
        let operands = self.operands.iter().map(|operand| (operand.bytes, operand.assigned));
        let roles =
            operands.chain(self.results.iter().map(|result| (result.bytes, Some(result.id))));
        let mut call = Call::new(arrays.iter().map(|array| &array.0));
        let id = |id| renumbered(id, arrays.len(), alias);
        for (operand, (bytes, assigned)) in call.graph.operands.iter_mut().zip(roles) {
            assert_eq!(operand.ty.size(), bytes);
            operand.assigned = assigned.map(id);
        }
        for (step, bytes, arguments) in &self.nodes {
            call.push(
                *step,
                *bytes,
                &arguments.iter().copied().map(id).collect::<ArrayVec<_, 8>>(),
            );
        }
        call
    }

    fn total(
        &mut self,
        total: &'static TotalDescription,
        terms: AnyVar,
        axes: u8,
    ) -> Result<Vec<AnyVar>> {
        self.members(Step::Total(total, Over::Axes(axes)), total.results, &[terms])
    }

    fn members(
        &mut self,
        step: Step,
        types: &[ElementType],
        arguments: &[AnyVar],
    ) -> Result<Vec<AnyVar>> {
        let whole = self.push(step, joined(types), arguments)?;
        if types.len() == 1 {
            return Ok(vec![whole]);
        }
        types
            .iter()
            .enumerate()
            .map(|(k, ty)| self.part(whole, k * types[0].size(), ty.size()))
            .collect()
    }

    fn push(&mut self, step: Step, bytes: usize, arguments: &[AnyVar]) -> Result<AnyVar> {
        let id = MAX_OPERANDS + self.nodes.len();
        require_at_most("steps", id + 1, MAX_NODES)?;
        self.nodes.push((step, bytes, arguments.iter().map(|argument| argument.id).collect()));
        Ok(AnyVar { id, bytes })
    }

    fn require_room(&self) -> Result<()> {
        require_at_most("arrays", self.operands.len() + self.results.len() + 1, MAX_OPERANDS)
    }
}

/// A node's place in the graph of a call with so many arrays.
fn renumbered(id: Id, arrays: usize, alias: &impl Fn(usize) -> usize) -> Id {
    id.checked_sub(MAX_OPERANDS).map_or_else(|| alias(id), |node| arrays + node)
}
