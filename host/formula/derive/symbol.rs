//! Symbols, in which the rules for derivatives are written. A symbol is a node of the graph that has the operators and
//! functions of a number. Each of those adds nodes to the graph.

use crate::ElementKind;
use crate::formula::graph::{Function, Id, Move, Step};
use crate::formula::shape::Shaped;
use crate::formula::toolkit::{Toolkit, rows_of_rules};
use crate::formula::types::{Bits, Dim, Type};
use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Sub};

pub(super) struct Algebra {
    pub shaped: RefCell<Shaped>,
    pub toolkit: Toolkit,
}

/// The operands of a step must have the same precision, and either the same shape or no axes. Real and complex operands
/// may be mixed.
#[derive(Clone, Copy)]
pub(super) struct Symbol<'a> {
    pub id: Id,
    pub algebra: &'a Algebra,
}

/// The type in which arithmetic on this type is done.
pub fn widened(kind: ElementKind) -> ElementKind {
    match kind {
        ElementKind::F16 | ElementKind::Bf16 => ElementKind::F32,
        ElementKind::ComplexF16 | ElementKind::ComplexBf16 => ElementKind::Complex32,
        other => other,
    }
}

impl Algebra {
    pub fn symbol(&self, id: Id) -> Symbol<'_> {
        Symbol { id, algebra: self }
    }

    pub fn push(&self, step: Step, arguments: &[Symbol]) -> Symbol<'_> {
        self.try_push(step, arguments).expect("a rule keeps to the shapes that were checked")
    }

    pub fn try_push(&self, step: Step, arguments: &[Symbol]) -> crate::Result<Symbol<'_>> {
        let arguments = Vec::from_iter(arguments.iter().map(|argument| argument.id));
        self.shaped.borrow_mut().try_push(step, &arguments).map(|id| self.symbol(id))
    }

    pub fn zero(&self, kind: ElementKind) -> Symbol<'_> {
        self.push(Step::Constant(Bits::default(), kind), &[])
    }
}

/// Makes a method of each row that takes one or two numbers. Rules call the others by name.
macro_rules! methods {
    (unary: $($unary:ident)+; binary: $($binary:ident)+; others: $($other:ident)+) => {
        impl Symbol<'_> {
            $(pub fn $unary(self) -> Self {
                Self::row(stringify!($unary), &[self])
            })+
            $(pub fn $binary(self, other: Self) -> Self {
                Self::row(stringify!($binary), &[self, other])
            })+
        }
    };
}

rows_of_rules!(methods);

impl<'a> Symbol<'a> {
    pub fn step(self) -> Step {
        self.algebra.shaped.borrow().step(self.id)
    }

    pub fn own_move(self) -> Option<Move> {
        self.algebra.shaped.borrow().graph.move_of(self.id).cloned()
    }

    pub fn arguments(self) -> Vec<Self> {
        self.algebra
            .shaped
            .borrow()
            .graph
            .arguments(self.id)
            .iter()
            .map(|&id| Self { id, ..self })
            .collect()
    }

    pub fn dim(self) -> Dim {
        self.algebra.shaped.borrow().dims[self.id].clone()
    }

    fn ty(self) -> Type {
        self.algebra.shaped.borrow().graph.nodes[self.id].ty
    }

    /// How many numbers an element has.
    pub fn slots(self) -> usize {
        if let Type::Element(ty) = self.ty() { ty.numbers.into() } else { 2 }
    }

    pub fn kind_of(self, slot: usize) -> ElementKind {
        match self.ty() {
            Type::Element(ty) => ty.kind,
            Type::Pair(first, second) => [first, second][slot],
        }
    }

    pub fn kind(self) -> ElementKind {
        self.kind_of(0)
    }

    pub fn is_complex(self) -> bool {
        self.kind().is_complex()
    }

    pub fn is_double(self) -> bool {
        self.kind().part() == ElementKind::F64
    }

    /// Number `slot` of the element, widened to the type in which its arithmetic is done.
    pub fn part_of(self, slot: usize) -> Self {
        let number = match self.ty() {
            Type::Pair(..) => Self::function(Function::OfPair(slot), &[self]),
            _ if self.slots() == 1 => self,
            _ => Self::function(Function::Members { first: slot as u16, numbers: 1 }, &[self]),
        };
        number.to(widened(number.kind()))
    }

    pub fn moved(step: Move, arguments: &[Self]) -> Self {
        let algebra = arguments[0].algebra;
        let step = algebra.shaped.borrow_mut().graph.step_of(step);
        algebra.push(step, arguments)
    }

    pub fn broadcast(self, to: &Dim) -> Self {
        self.algebra.symbol(self.algebra.shaped.borrow_mut().broadcast(self.id, to))
    }

    pub fn function(function: Function, arguments: &[Self]) -> Self {
        let dim = arguments
            .iter()
            .map(|argument| argument.dim())
            .find(|dim| !dim.is_empty())
            .unwrap_or_default();
        let arguments = Vec::from_iter(arguments.iter().map(|argument| argument.broadcast(&dim)));
        arguments[0].algebra.push(Step::Function(function), &arguments)
    }

    /// Applies the row `name`, at the instance that fits the arguments' types.
    pub fn row(name: &str, arguments: &[Self]) -> Self {
        Self::instance(name, arguments, None)
    }

    fn instance(name: &str, arguments: &[Self], gives: Option<ElementKind>) -> Self {
        let (algebra, ids) =
            (arguments[0].algebra, Vec::from_iter(arguments.iter().map(|argument| argument.id)));
        let fits = |&function: &Function| {
            let ty = algebra.shaped.borrow().graph.type_of(Step::Function(function), &ids);
            ty.is_some_and(|ty| gives.is_none() || ty.kind() == gives)
        };
        let found = algebra.toolkit.rows[name].iter().map(|&row| Function::Row(row)).find(fits);
        Self::function(
            found.unwrap_or_else(|| panic!("a rule gives `{name}` the wrong types")),
            arguments,
        )
    }

    /// Converts to another type. Converting a complex number to a real type takes its real part.
    pub fn to(self, kind: ElementKind) -> Self {
        match (self.is_complex(), kind.is_complex()) {
            _ if self.kind() == kind => self,
            (true, false) => self.re().to(kind),
            (false, true) => self.to(kind.part()).joined(self.algebra.zero(kind.part())),
            _ => Self::instance("convert", &[self], Some(kind)),
        }
    }

    /// A real constant with the precision of `self`.
    pub fn constant(self, value: f64) -> Self {
        let bits = if self.is_double() { Bits::of(value) } else { Bits::of(value as f32) };
        self.algebra.push(Step::Constant(bits, self.kind().part()), &[])
    }

    /// An integer constant with the type of `self`.
    pub fn whole(self, value: usize) -> Self {
        self.algebra.push(Step::Constant(Bits::of(value as u64), self.kind()), &[])
    }

    pub fn zero(self) -> Self {
        self.algebra.zero(self.kind())
    }

    pub fn one(self) -> Self {
        self.constant(1.0).to(self.kind())
    }

    pub fn re(self) -> Self {
        Self::function(Function::Part(0), &[self])
    }

    pub fn im(self) -> Self {
        Self::function(Function::Part(1), &[self])
    }

    /// self + i·im.
    pub fn joined(self, im: Self) -> Self {
        Self::function(Function::Complex, &[self, im])
    }

    pub fn select(self, yes: Self, no: Self) -> Self {
        Self::function(Function::Select, &[self, yes, no])
    }

    pub fn detached(self) -> Self {
        Self::function(Function::Detached, &[self])
    }

    pub fn with_derivatives_of(self, like: Self) -> Self {
        Self::function(Function::Detached, &[self, like])
    }

    pub fn conj(self) -> Self {
        if self.is_complex() { Self::row("conj", &[self]) } else { self }
    }

    /// conj(self)·other.
    pub fn mul_conj(self, other: Self) -> Self {
        if self.is_complex() && other.is_complex() {
            Self::row("mul_conj", &[self, other])
        } else {
            self.conj() * other
        }
    }

    pub fn squared(self) -> Self {
        self * self
    }

    pub fn powf(self, power: Self) -> Self {
        Self::row("powf", &[power, self])
    }

    /// |re| + |im|.
    pub fn size(self) -> Self {
        if self.is_complex() { self.l1_norm() } else { self * self.signum() }
    }

    pub fn is_zero(self) -> Self {
        let real = if self.is_complex() { self.l1_norm() } else { self };
        real.equal(real.zero())
    }

    /// The signum, but 0 at 0.
    pub fn sign(self) -> Self {
        if self.is_complex() {
            self.signum()
        } else {
            self.is_zero().select(self.zero(), self.signum())
        }
    }

    pub fn signs_of_parts(self) -> Self {
        if self.is_complex() { self.re().sign().joined(self.im().sign()) } else { self.sign() }
    }

    pub fn inv_or_zero(self) -> Self {
        self.is_zero().select(self.zero(), self.inv())
    }
}

/// Each operator has three rows: for operands that are both real or both complex, for a real number on the right, and
/// for a real number on the left.
macro_rules! operators {
    ($($Trait:ident $method:ident($x:ident, $y:ident): $real_right:literal, $real_left:literal $turned:expr;)+) => {$(
        impl $Trait for Symbol<'_> {
            type Output = Self;

            fn $method(self, $y: Self) -> Self {
                let $x = self;
                match ($x.is_complex(), $y.is_complex()) {
                    (true, false) => Self::row($real_right, &[$x, $y]),
                    (false, true) => Self::row($real_left, &$turned),
                    _ => Self::row(stringify!($method), &[$x, $y]),
                }
            }
        }

        impl $Trait<f64> for Symbol<'_> {
            type Output = Self;

            fn $method(self, other: f64) -> Self {
                self.$method(self.constant(other))
            }
        }

        impl<'a> $Trait<Symbol<'a>> for f64 {
            type Output = Symbol<'a>;

            fn $method(self, other: Symbol<'a>) -> Symbol<'a> {
                other.constant(self).$method(other)
            }
        }
    )+};
}

operators! {
    Add add(x, y): "add_real", "add_real" [y, x];
    Sub sub(x, y): "sub_real", "real_sub" [x, y];
    Mul mul(x, y): "mul_real", "mul_real" [y, x];
    Div div(x, y): "div_real", "real_div" [x, y];
}

impl Neg for Symbol<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::row("neg", &[self])
    }
}
