//! Operations and totals as run-time values. An engine has no type parameters, and sees only these.

use crate::loops::running::TotalLoops;
use crate::loops::steps::{ChunkLoop, chunk_loop, loop_for_one_divisor};
use crate::request::Request;
use crate::total::Total;
use crate::{ElementKind, ElementType, Elements, Operation};
use argand_kernels::Signature;
use argand_kernels::skeleton::{ALL, Operand, Wanted};
use std::any::TypeId;
use std::fmt;

/// An operation at one choice of its types: what it takes, what it costs, and its bodies.
#[derive(Clone, Copy)]
pub struct Description {
    /// Its name, operands, total, cost and kernel parameters.
    pub signature: &'static Signature,
    /// The key of its kernels. The signature would not do, since two user-defined operations may have the same one.
    pub(crate) identity: fn() -> TypeId,
    /// Identifies the operation, whatever its element types.
    operation: fn() -> TypeId,
    /// The inputs that must be read, for the coefficients at these addresses.
    pub(crate) inputs_wanted: unsafe fn(&[Operand]) -> Wanted,
    pub(crate) total: &'static TotalDescription,
    /// The PTX module of its ready kernels. `Cpu` leaves it out, so that a program links only the modules that it uses.
    #[cfg_attr(not(feature = "gpu"), allow(dead_code))]
    pub(crate) module: Option<&'static &'static str>,
    /// The CPU's loop for a call. `Gpu` leaves the loops out, or every program would have to compile them.
    pub(crate) host_loop: Option<unsafe fn(&Request)>,
    /// The CPU's loop for a step of a formula.
    pub(crate) chunk_loop: Option<ChunkLoop>,
    /// A quicker loop, for a division whose second argument is the same everywhere.
    pub(crate) loop_for_one_divisor: Option<ChunkLoop>,
}

impl Description {
    pub(crate) const fn without_loops<Op: Operation<I, O>, I: Elements, O: Elements>() -> Self {
        Self {
            signature: const { &Op::SIGNATURE },
            identity: TypeId::of::<(Op, I, O)>,
            operation: TypeId::of::<Op>,
            inputs_wanted: |values| {
                // SAFETY: the caller gives the address of each coefficient's value.
                Op::inputs_wanted(unsafe { Elements::load::<1>(values, ALL, 0, 0)[0] })
            },
            total: const { &TotalDescription::without_loops::<Op::Total>() },
            module: None,
            host_loop: None,
            chunk_loop: None,
            loop_for_one_divisor: None,
        }
    }

    pub(crate) const fn with_module(self, module: Option<&'static &'static str>) -> Self {
        Self { module, ..self }
    }

    /// Whether this describes an instance of `Op`, at any types.
    pub(crate) fn is<Op: 'static>(&self, _: Op) -> bool {
        (self.operation)() == TypeId::of::<Op>()
    }

    /// The description of a formula's step, which either backend may run.
    pub(crate) const fn of_step<Op: Operation<I, O>, I: Elements, O: Elements>() -> &'static Self {
        &const {
            Self {
                chunk_loop: Some(chunk_loop::<Op, I, O>),
                loop_for_one_divisor: loop_for_one_divisor::<Op, I, O>(),
                total: TotalDescription::of::<Op::Total>(),
                ..Self::without_loops::<Op, I, O>()
            }
        }
    }

    /// Like `of_step`, but infers the operation's type from a value.
    #[inline]
    pub(crate) fn step<I: Elements, O: Elements>(op: impl Operation<I, O>) -> &'static Self {
        fn of<Op: Operation<I, O>, I: Elements, O: Elements>(_: Op) -> &'static Description {
            Description::of_step::<Op, I, O>()
        }
        of(op)
    }
}

/// A kind of total, at one type of number.
#[derive(Clone, Copy)]
pub(crate) struct TotalDescription {
    pub name: (&'static str, ElementKind),
    /// The size of a running total.
    pub bytes: usize,
    /// The size of a term, which is one number or a pair.
    pub term_bytes: usize,
    pub results: &'static [ElementType],
    /// Whether it needs the number of each term.
    pub is_numbered: bool,
    /// Whether the order of the terms can change its bits.
    pub depends_on_order: bool,
    /// Whether it can add terms without the checks for overflow, and tell afterwards if it needed them.
    pub has_shortcut: bool,
    pub loops: Option<TotalLoops>,
}

impl TotalDescription {
    const fn without_loops<T: Total>() -> Self {
        Self {
            name: T::NAME,
            bytes: T::USED_BYTES,
            term_bytes: size_of::<T::Term>(),
            results: T::Results::TYPES,
            is_numbered: T::IS_NUMBERED,
            depends_on_order: T::DEPENDS_ON_ORDER,
            has_shortcut: T::HAS_SHORTCUT,
            loops: None,
        }
    }

    pub const fn of<T: Total>() -> &'static Self {
        &const { Self { loops: Some(TotalLoops::of::<T>()), ..Self::without_loops::<T>() } }
    }
}

/// Implements `PartialEq`, `Eq` and `Hash` for each type by its key alone.
macro_rules! known_by {
    ($($Type:ty: $this:ident => $key:expr;)+) => {$(
        impl PartialEq for $Type {
            fn eq(&self, other: &Self) -> bool {
                let key = |$this: &Self| $key;
                std::ptr::eq(self, other) || key(self) == key(other)
            }
        }

        impl Eq for $Type {}

        impl std::hash::Hash for $Type {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                let $this = self;
                std::hash::Hash::hash(&$key, state);
            }
        }
    )+};
}

pub(crate) use known_by;

known_by! {
    Description: operation => (operation.identity)();
    TotalDescription: total => total.name;
}

impl fmt::Debug for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.signature)
    }
}
