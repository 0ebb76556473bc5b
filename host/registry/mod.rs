//! Every ready operation as a value, for callers that choose one at run time.
//!
//! ```
//! use argand::registry::{self, AnyCoefficient, Operands};
//! use argand::{AsView, AsViewMut, Cpu, ElementKind, c32};
//!
//! let scale = registry::find("scale_real", &[ElementKind::Complex32]).unwrap();
//! let (x, mut y) = ([c32(1.0, 2.0)], [c32(0.0, 0.0)]);
//! scale.call(&Cpu::new(), &mut Operands {
//!     coefficients: vec![AnyCoefficient::value(3.0_f32)],
//!     inputs: vec![x.as_view().into()],
//!     outputs: vec![y.as_view_mut().into()],
//!     results: vec![],
//! })?;
//! assert_eq!(y, [c32(3.0, 6.0)]);
//! # Ok::<(), argand::Error>(())
//! ```

mod unbound;

pub use crate::description::Description;
// These serve the Python package, and change with it.
#[doc(hidden)]
pub use crate::formula::{
    Axes, Bits, Builder, Dim, Extreme, FindRow, Mode, Move, ProductKind, Scaling, Shift,
    TransformKind, Type, Value,
};
#[doc(hidden)]
pub use unbound::{AnyArray, Bound, Unbound};

use crate::region::Region;
use crate::request::{Arguments, Source};
use crate::{
    Access, Backend, Element, ElementKind, ElementType, Elements, Error, Operation, Result, ViewOf,
    cpu, engine, ptx,
};
use argand_kernels::{Role, Visitor, visit_table};
use std::marker::PhantomData;
use std::sync::OnceLock;

/// The ready operations, in the order of the table.
#[inline] // So that only a crate that calls it compiles the CPU's loop for each.
pub fn all() -> &'static [Description] {
    struct Descriptions(Vec<Description>);

    impl Visitor for Descriptions {
        fn visit<Op: Operation<I, O>, I: Elements, O: Elements>(&mut self) {
            self.0.push(*Description::of::<Op, I, O>());
        }
    }

    static ALL: OnceLock<Vec<Description>> = OnceLock::new();
    ALL.get_or_init(|| {
        let mut all = Descriptions(Vec::new());
        visit_table(&mut all);
        all.0
    })
}

/// A row of the table, or of those that only formulas have, for [`Builder::row`].
pub fn step<Op: Operation<I, O>, I: Elements, O: Elements>() -> &'static Description {
    const { assert!(Op::SIGNATURE.is_ready) };
    Description::of_step::<Op, I, O>()
}

/// A ready operation, by the name and the types of its kernels.
#[inline]
pub fn find(name: &str, types: &[ElementKind]) -> Option<&'static Description> {
    all().iter().find(|found| (found.signature.name, found.signature.types) == (name, types))
}

/// A view whose element type is known only at run time. `A` is `&()` or `&mut ()`.
pub struct AnyView<B, A> {
    region: Region,
    borrow: PhantomData<(fn() -> B, A)>,
}

impl<B: Backend, T: Element, A: Access> From<ViewOf<B, T, A>> for AnyView<B, A::Untyped> {
    fn from(view: ViewOf<B, T, A>) -> Self {
        Self { region: view.region, borrow: PhantomData }
    }
}

/// A coefficient whose type is known only at run time.
pub struct AnyCoefficient<'a, B>(Held<'a, B>);

enum Held<'a, B> {
    Value(ElementType, Box<dyn Send + Sync>),
    InMemory(AnyView<B, &'a ()>),
}

impl<'a, B> AnyCoefficient<'a, B> {
    /// One value for all columns.
    pub fn value<T: Element>(value: T) -> Self {
        Self(Held::Value(ElementType::of::<T>(), Box::new(value)))
    }

    /// A vector with one element, or one for each column.
    pub fn in_memory(view: AnyView<B, &'a ()>) -> Self {
        Self(Held::InMemory(view))
    }
}

/// The arguments of [`Backend::apply_into`], as lists.
#[allow(missing_docs)]
pub struct Operands<'a, B> {
    pub coefficients: Vec<AnyCoefficient<'a, B>>,
    pub inputs: Vec<AnyView<B, &'a ()>>,
    pub outputs: Vec<AnyView<B, &'a mut ()>>,
    pub results: Vec<AnyView<B, &'a mut ()>>,
}

impl Description {
    /// The description of any operation, including a user's own.
    pub fn of<Op: Operation<I, O>, I: Elements, O: Elements>() -> &'static Self {
        &const { cpu::with_loops::<Op, I, O>().with_module(ptx::module_of(&Op::SIGNATURE)) }
    }

    /// [`Backend::apply_into`], with the types checked at run time.
    pub fn call<B: Backend>(&'static self, b: &B, operands: &mut Operands<B>) -> Result<()> {
        let Operands { coefficients, inputs, outputs, results } = operands;
        let in_memory = |region: Region| (region.ty, Source::Memory(region));
        let coefficients = coefficients.iter().map(|coefficient| match &coefficient.0 {
            Held::Value(kind, value) => (*kind, Source::Value((&raw const **value).cast())),
            Held::InMemory(view) => in_memory(view.region),
        });
        let mut arguments = Arguments::default();
        self.take(Role::Coefficient, coefficients, &mut arguments)?;
        self.take(Role::Input, inputs.iter().map(|view| in_memory(view.region)), &mut arguments)?;
        for (role, views) in [(Role::Output, outputs), (Role::Result, results)] {
            self.take(role, views.iter().map(|view| in_memory(view.region)), &mut arguments)?;
        }
        // SAFETY: each argument has its operand's type, and `operands` holds the borrows.
        unsafe { engine::call(b, self, &arguments) }
    }

    fn take(
        &self,
        role: Role,
        given: impl ExactSizeIterator<Item = (ElementType, Source)>,
        arguments: &mut Arguments,
    ) -> Result<()> {
        let group = self.signature.group(role);
        if given.len() != group.kinds.len() {
            let kernel = format!("{}'s list of {role:?}s", self.signature).to_lowercase();
            return Err(Error::ArgumentCount {
                kernel,
                expected: group.kinds.len(),
                found: given.len(),
            });
        }
        for ((found, source), (&operand, &expected)) in
            given.zip(group.names.iter().zip(group.types))
        {
            if found != expected {
                return Err(Error::TypeMismatch {
                    operand,
                    expected: expected.kind,
                    found: found.kind,
                });
            }
            arguments.push(role, source);
        }
        Ok(())
    }
}
