//! The one way to make a graph. `Var`, the ready calls and Python all record through it.
//!
//! The builder checks that each value came from this builder, and that each step accepts its arguments' types. It keeps
//! the first error and ignores later steps, so its methods return plain values and only [`Builder::finish`] can fail.
//!
//! A method that picks rows of the table is generic over the types, so that a program compiles only the
//! CPU loops that it uses. A caller that learns its types at run time matches on them.

mod arithmetic;
mod assignments;
mod collectives;
mod derivatives;
mod lines;
mod moves;

pub(crate) use arithmetic::as_one_of;
pub use collectives::Extreme;

use super::call::Call;
use super::graph::{Array, Function, Id, Step};
use super::shape::Dims;
use super::types::{Bits, Dim, Type};
use crate::custom::CustomStep;
use crate::description::Description;
use crate::region::Region;
use crate::{ElementKind, ElementType, Elements, Error, Operation, Result};
use arrayvec::ArrayVec;
use std::sync::atomic::{AtomicU64, Ordering};

/// The most nodes that a formula may have. Planning so many takes a few seconds.
const MAX_NODES: usize = 1_000_000;

/// A node of one builder's graph. The default value belongs to no builder, so every builder refuses it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value {
    builder: u64,
    pub(crate) id: Id,
}

/// A formula that is being recorded.
pub struct Builder {
    /// Identifies this builder's values. It is unique, and never 0.
    serial: u64,
    call: Call,
    /// The shapes that have been asked for so far. This and the error are boxed to keep a builder quick to move.
    dims: Option<Box<Dims>>,
    error: Option<Box<Error>>,
}

impl Default for Builder {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let serial = NEXT.fetch_add(1, Ordering::Relaxed);
        Self { serial, call: Call::new(), dims: None, error: None }
    }
}

impl Builder {
    /// Adds an array to the call. Its shape and address are given later.
    pub fn input(&mut self, ty: ElementType) -> Value {
        self.call.graph.arrays.push(Array::of_type(ty));
        self.push(Step::Input(self.call.graph.arrays.len() - 1), &[])
    }

    /// Adds an array whose shape and address are already known.
    pub(crate) fn operand(&mut self, region: &Region) -> Value {
        let value = self.input(region.ty);
        self.call.graph.arrays.last_mut().expect("it was just added").lay_out(region);
        self.call.addresses.push(region.address);
        value
    }

    /// Adds a captured number. Its value is not part of the graph, so changing it needs no new plan.
    pub fn captured(&mut self, kind: ElementKind, bits: Bits) -> Value {
        let k = self.keep(bits);
        self.push(Step::Captured(k, kind), &[])
    }

    /// Adds a captured element from its bytes. An array element becomes a captured number for each member.
    #[inline]
    pub(crate) fn captured_element(&mut self, ty: ElementType, bytes: &[u8]) -> Value {
        if ty.numbers == 1 {
            return self.captured(ty.kind, Bits::from_bytes(bytes));
        }
        let number = |bytes| self.captured(ty.kind, Bits::from_bytes(bytes));
        let numbers: ArrayVec<_, 32> = bytes.chunks(ty.kind.size()).map(number).collect();
        self.array(&numbers)
    }

    /// Adds a captured number to the call without making a node, and gives its index.
    pub fn keep(&mut self, bits: Bits) -> usize {
        if self.error.is_none() {
            self.call.numbers.push(bits);
            self.call.graph.captured += 1;
        }
        self.call.graph.captured.saturating_sub(1)
    }

    /// A number that is the same at every call.
    pub fn constant(&mut self, kind: ElementKind, bits: Bits) -> Value {
        self.push(Step::Constant(bits, kind), &[])
    }

    pub(crate) fn zero(&mut self, kind: ElementKind) -> Value {
        self.constant(kind, Bits::default())
    }

    /// Applies a row of the table. The arguments are its coefficients, its inputs, and the position if it takes one.
    pub fn row(&mut self, row: &'static Description, arguments: &[Value]) -> Value {
        self.function(Function::Row(row), arguments)
    }

    /// Applies the row for an operation whose inputs and outputs have the types `I` and `O`.
    #[inline]
    pub(crate) fn apply<I: Elements, O: Elements>(
        &mut self,
        op: impl Operation<I, O>,
        arguments: &[Value],
    ) -> Value {
        self.row(Description::step(op), arguments)
    }

    /// Applies a ready or a user's operation that has no total or position, and gives a value for each output.
    #[inline]
    pub(crate) fn outputs_of<Op: Operation<I, O>, I: Elements, O: Elements>(
        &mut self,
        arguments: &[Value],
    ) -> ArrayVec<Value, 8> {
        if const { Op::SIGNATURE.is_ready } {
            let whole = self.row(Description::of_step::<Op, I, O>(), arguments);
            self.results(whole).into_iter().collect()
        } else {
            let step = CustomStep::of::<Op, I, O>();
            let whole = self.function(Function::Custom(step), arguments);
            (0..O::TYPES.len() as u8)
                .map(|k| self.function(Function::Output(step, k), &[whole]))
                .collect()
        }
    }

    /// The real (0) or imaginary (1) part.
    pub fn part(&mut self, z: Value, k: usize) -> Value {
        self.function(Function::Part(k), &[z])
    }

    /// The complex number that has these parts.
    pub fn complex(&mut self, re: Value, im: Value) -> Value {
        self.function(Function::Complex, &[re, im])
    }

    /// Extracts `numbers` consecutive numbers from an array element, starting at number `first`.
    pub(crate) fn members(&mut self, array: Value, first: usize, numbers: usize) -> Value {
        self.function(Function::Members { first: first as u16, numbers: numbers as u16 }, &[array])
    }

    pub(crate) fn array(&mut self, members: &[Value]) -> Value {
        self.function(Function::Array, members)
    }

    /// Each result of a step: both of a pair, or else the value itself.
    pub fn results(&mut self, x: Value) -> ArrayVec<Value, 2> {
        match self.type_of(x) {
            Some(Type::Element(_)) => ArrayVec::from_iter([x]),
            _ => [0, 1].map(|k| self.function(Function::OfPair(k), &[x])).into(),
        }
    }

    /// The low bits of a whole number.
    pub fn truncate(&mut self, x: Value, to: ElementKind) -> Value {
        self.function(Function::Truncate(to), &[x])
    }

    /// The bits of a real number, as another real kind of the same size.
    pub fn reinterpret(&mut self, x: Value, to: ElementKind) -> Value {
        self.function(Function::Reinterpret(to), &[x])
    }

    /// `yes` where a truth value holds, and `no` elsewhere.
    pub fn select(&mut self, holds: Value, yes: Value, no: Value) -> Value {
        self.function(Function::Select, &[holds, yes, no])
    }

    /// Marks a complex value whose real part the caller knows to be zero.
    pub fn known_imaginary(&mut self, z: Value) -> Value {
        self.function(Function::KnownImaginary, &[z])
    }

    /// Makes the call write `value` to one of its arrays. `output` is that array's input node.
    pub fn assign(&mut self, output: Value, value: Value) {
        let (Some(output), Some(value)) = (self.id_of(output), self.id_of(value)) else { return };
        let [output, found] = [output, value].map(|id| self.call.graph.nodes[id]);
        match output.step {
            Step::Input(k) if output.ty == found.ty => {
                self.call.graph.arrays[k].assigned = Some(value)
            }
            _ => drop(self.fail(Error::WrongTypes {
                step: "assign".into(),
                found: format!("{}, {}", output.ty, found.ty),
            })),
        }
    }

    /// Makes the call return a value, which must have one element.
    pub(crate) fn give_back(&mut self, value: Value) {
        let id = self.id_of(value);
        self.call.graph.returned.extend(id);
    }

    /// The type of a value, or `None` once the builder has failed.
    pub fn type_of(&mut self, x: Value) -> Option<Type> {
        self.id_of(x).map(|id| self.call.graph.nodes[id].ty)
    }

    /// The shape of a value. The shapes of all the arrays must already be known.
    pub(crate) fn dim_of(&mut self, x: Value) -> Option<Dim> {
        let id = self.id_of(x)?;
        let dims = self.dims.get_or_insert_default();
        let found = dims.catch_up(&self.call.graph).map(|()| dims[id].clone());
        found.map_err(|error| self.fail(error)).ok()
    }

    /// The first failure so far.
    pub fn check(&self) -> Result<()> {
        self.error.as_deref().cloned().map_or(Ok(()), Err)
    }

    /// The formula, or the first failure.
    pub fn finish(self) -> Result<Call> {
        self.error.map_or(Ok(self.call), |error| Err(*error))
    }

    #[cold]
    pub(crate) fn fail(&mut self, error: Error) -> Value {
        self.error.get_or_insert(error.into());
        Value::default()
    }

    fn function(&mut self, function: Function, arguments: &[Value]) -> Value {
        self.push(Step::Function(function), arguments)
    }

    #[inline]
    fn id_of(&mut self, x: Value) -> Option<Id> {
        if x.builder != self.serial {
            self.fail(Error::StrayVar);
        }
        self.error.is_none().then_some(x.id)
    }

    fn push(&mut self, step: Step, arguments: &[Value]) -> Value {
        if self.error.is_some() {
            return Value::default();
        }
        if arguments.iter().any(|argument| argument.builder != self.serial) {
            return self.fail(Error::StrayVar);
        }
        let graph = &mut self.call.graph;
        if graph.nodes.len() == MAX_NODES {
            return self.fail(Error::FormulaTooLarge {
                what: "steps or more",
                found: MAX_NODES + 1,
                most: MAX_NODES,
            });
        }
        match graph.push_each(step, arguments.iter().map(|argument| argument.id)) {
            Some(id) => Value { builder: self.serial, id },
            None => self.refuse_types(step, arguments),
        }
    }

    #[cold]
    fn refuse_types(&mut self, step: Step, arguments: &[Value]) -> Value {
        let graph = &self.call.graph;
        let types: Vec<_> = arguments.iter().map(|x| graph.nodes[x.id].ty.to_string()).collect();
        self.fail(Error::WrongTypes { step: graph.name_of(step), found: types.join(", ") })
    }
}
