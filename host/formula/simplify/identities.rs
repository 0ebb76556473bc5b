//! Identities that save work but may change a rounding. They are for Python, whose libraries have no
//! `norm_sqr` or `cis`. A `Var` promises the bits of the formula as it was written, so it gets none.
//!
//! - |z|·|z| is `norm_sqr(z)`, which takes no root.
//! - exp(i·y) is `cis(y)`, which takes no real exponential.

use super::exact::row_of;
use crate::description::Description;
use crate::formula::graph::{Function, Graph, Id, Move, Step};
use crate::formula::types::Bits;
use crate::{ElementKind, op};
use argand_kernels::formula::op as step;
use rustc_hash::FxHashMap;

/// Finds a row of the table by its name and types. The caller supplies it, so that a program which never asks for these
/// identities compiles none of their rows' loops.
pub type FindRow<'a> = &'a dyn Fn(&str, &[ElementKind]) -> Option<&'static Description>;

/// The graph with those identities applied.
pub fn with_identities(old: &Graph, find: FindRow) -> Graph {
    let mut this = Rewriter { new: old.without_nodes(), find, imaginary: FxHashMap::default() };
    this.new.moves.clone_from(&old.moves);
    let mut ids = Vec::with_capacity(old.nodes.len());
    for (id, node) in old.nodes.iter().enumerate() {
        let arguments: Vec<_> = old.arguments(id).iter().map(|&argument| ids[argument]).collect();
        let shorter = this.shorter(node.step, &arguments);
        let new = shorter
            .or_else(|| this.new.push(node.step, &arguments))
            .expect("the types are as before");
        if let Some(y) = this.imaginary_part(node.step, &arguments, new) {
            this.imaginary.insert(new, y);
        }
        ids.push(new);
    }
    this.new.take_roots(old, |id| ids[id]);
    this.new
}

struct Rewriter<'a> {
    new: Graph,
    find: FindRow<'a>,
    /// For each value that is known to be i·y, a node that computes the real y.
    imaginary: FxHashMap<Id, Id>,
}

impl Rewriter<'_> {
    fn shorter(&mut self, step: Step, arguments: &[Id]) -> Option<Id> {
        match (row_of(step)?, arguments) {
            (row, &[size, other]) if row.is(op::Mul) && size == other => {
                row_of(self.new.nodes[size].step).filter(|row| row.is(op::Abs))?;
                let z = self.new.arguments(size)[0];
                self.squared_modulus(z)
            }
            (row, &[z]) if row.is(op::Exp) => {
                self.apply("cis", self.kind(z)?, &[*self.imaginary.get(&z)?])
            }
            _ => None,
        }
    }

    /// |z|², which like |z| must be infinite if either part is, even if the other is a NaN.
    fn squared_modulus(&mut self, z: Id) -> Option<Id> {
        let kind = self.kind(z)?;
        let infinity = match kind {
            ElementKind::Complex32 => Bits::of(f32::INFINITY),
            ElementKind::Complex64 => Bits::of(f64::INFINITY),
            _ => return None,
        };
        let [re, im] = [0, 1].map(|k| {
            let part = self.new.push(Step::Function(Function::Part(k)), &[z])?;
            self.apply("is_infinite", kind.part(), &[part])
        });
        let arguments = [
            self.apply("or", ElementKind::U8, &[re?, im?])?,
            self.new.push(Step::Constant(infinity, kind.part()), &[])?,
            self.apply("norm_sqr", kind, &[z])?,
        ];
        self.new.push(Step::Function(Function::Select), &arguments)
    }

    /// If the new node is known to be i·y for a real y, a node that computes y.
    fn imaginary_part(&mut self, step: Step, arguments: &[Id], new: Id) -> Option<Id> {
        if step == Step::Function(Function::KnownImaginary) {
            return self.new.push(Step::Function(Function::Part(1)), &[new]);
        }
        let (y, part) = (*self.imaginary.get(arguments.first()?)?, self.kind(new)?.part());
        if let Some(Move::InsertAxis { .. }) = self.new.move_of(new) {
            return self.new.push(step, &[y]);
        }
        let (row, second) = (row_of(step)?, arguments.get(1).copied());
        if row.is(op::Neg) || row.is(op::Conj) {
            self.apply("neg", part, &[y])
        } else if row.is(op::MulReal) || row.is(step::DivReal) {
            self.apply(if row.is(op::MulReal) { "mul" } else { "div" }, part, &[y, second?])
        } else if row.is(op::Add) || row.is(op::Sub) {
            self.apply(row.signature.name, part, &[y, *self.imaginary.get(&second?)?])
        } else if row.is(step::Convert) {
            let convert = (self.find)("convert", &[self.kind(y)?, part])?;
            self.new.push(Step::Function(Function::Row(convert)), &[y])
        } else {
            None
        }
    }

    fn apply(&mut self, name: &str, kind: ElementKind, arguments: &[Id]) -> Option<Id> {
        self.new.push(Step::Function(Function::Row((self.find)(name, &[kind])?)), arguments)
    }

    fn kind(&self, id: Id) -> Option<ElementKind> {
        self.new.nodes[id].ty.kind()
    }
}
