//! The operands of [`Backend::fuse`], and what its closure may return.
//!
//! These traits are sealed by their methods, which name types that users cannot.

use super::graph::{Call, MAX_OPERANDS, NAMES, require_apart};
use super::recording::{Handle, Recorder};
use super::var::Var;
use crate::engine::{Engine, Totals};
use crate::view::Region;
use crate::{AsView, AsViewMut, Backend, Element, ElementOrBool, Result, View, ViewMut};
use arrayvec::ArrayVec;

/// An operand of a formula. A view or a reference arrives as a `Var<T>`, and a mutable one as a
/// `&mut Var<T>`, which the formula must assign.
pub trait FormulaOperand<B, T: Element> {
    /// What the closure gets.
    type Var<'v>;

    #[doc(hidden)]
    const IS_OUTPUT: bool;
    #[doc(hidden)]
    fn region(&mut self) -> Lent;
    #[doc(hidden)]
    fn var(var: &mut Var<T>) -> Self::Var<'_>;
}

/// An operand's memory.
pub struct Lent(pub(super) Region);

macro_rules! operands {
    ($([$($generics:tt)*] $Operand:ty, $this:ident => $view:expr, $role:ident;)+) => {$(
        impl<B: Backend, T: Element, $($generics)*> FormulaOperand<B, T> for $Operand {
            operands!(@$role);

            fn region(&mut self) -> Lent {
                let $this = self;
                Lent($view.region)
            }
        }
    )+};
    (@input) => {
        type Var<'v> = Var<T>;
        const IS_OUTPUT: bool = false;

        fn var(var: &mut Var<T>) -> Var<T> {
            *var
        }
    };
    (@output) => {
        type Var<'v> = &'v mut Var<T>;
        const IS_OUTPUT: bool = true;

        fn var(var: &mut Var<T>) -> &mut Var<T> {
            var
        }
    };
}
pub(super) use operands;

operands! {
    [V: AsView<B, T> + ?Sized] &V, operand => V::as_view(operand), input;
    [V: AsViewMut<B, T> + ?Sized] &mut V, operand => V::as_view_mut(operand), output;
    [] View<'_, B, T>, view => view, input;
    [] ViewMut<'_, B, T>, view => view, output;
}

/// A tuple of up to 16 [`FormulaOperand`]s, whose element types are those in `Types`.
pub trait FormulaOperands<B, Types> {
    /// What the closure gets.
    type Vars<'v>;

    #[doc(hidden)]
    fn record<R: FormulaResult>(
        &mut self,
        formula: impl for<'v> FnOnce(Self::Vars<'v>) -> R,
        then: Then,
    ) -> Result<()>;
}

/// A formula that has been run on its operands' `Var`s.
pub struct Recorded<'a> {
    pub(super) call: &'a Call,
    regions: &'a [Region],
}

/// What to do with it. It is lent, because it is too large to move at every call.
type Then<'a> = &'a mut dyn FnMut(Recorded) -> Result<()>;

/// The outputs' last values, and the returned ones.
type Ends = (ArrayVec<Option<Handle>, MAX_OPERANDS>, Handles);

impl Recorded<'_> {
    /// The one generic part of recording is `run`.
    fn lend(regions: &[Region], run: &mut dyn FnMut(&Recorder) -> Ends, then: Then) -> Result<()> {
        let recorder = Recorder::start(Call::new(regions));
        let (outputs, returned) = run(&recorder);
        then(Recorded { call: &recorder.finish(&outputs, &returned.0)?, regions })
    }

    fn run(&self, engine: &dyn Engine) -> Result<Totals> {
        let outputs = self.call.graph.operands.iter().rev();
        require_apart(
            self.regions,
            outputs.fold(0, |bits, operand| bits << 1 | u32::from(operand.assigned.is_some())),
        )?;
        for (name, region) in NAMES.into_iter().zip(self.regions) {
            engine.admit(name, region)?;
        }
        // SAFETY: the regions are still borrowed as their roles need, and have passed the checks.
        unsafe { engine.run_formula(self.call) }
    }
}

pub fn fuse<B: Backend, Types, O: FormulaOperands<B, Types>, R: FormulaResult>(
    b: &B,
    mut operands: O,
    formula: impl for<'v> FnOnce(O::Vars<'v>) -> R,
) -> Result<R::Value> {
    let mut totals = Totals::default();
    operands.record(formula, &mut |recorded| recorded.run(b).map(|found| totals = found))?;
    Ok(R::value(&mut Values(totals.iter())))
}

/// What a formula's closure may return: nothing, a [`Var`] of one element, or a tuple of up to 8.
pub trait FormulaResult {
    /// What [`Backend::fuse`] then returns.
    type Value;

    #[doc(hidden)]
    fn handles(self) -> Handles;
    #[doc(hidden)]
    fn value(values: &mut Values) -> Self::Value;
}

/// The nodes that a closure returned.
pub struct Handles(ArrayVec<Handle, 8>);

/// Their values, in order.
pub struct Values<'a>(std::slice::Iter<'a, crate::Complex64>);

impl<T: ElementOrBool> FormulaResult for Var<T> {
    type Value = T;

    fn handles(self) -> Handles {
        Handles([self.handle].into_iter().collect())
    }

    fn value(values: &mut Values) -> T {
        const {
            assert!(
                size_of::<T>() <= 16,
                "a formula returns no large array: assign it, or return its members"
            )
        };
        let place = values.0.next().expect("there is one for each");
        // SAFETY: the place fits the element, and any bits are one.
        T::from_stored(unsafe { std::mem::transmute_copy(place) })
    }
}

macro_rules! results {
    ($(($($k:tt $T:ident),*))+) => {$(
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        impl<$($T: ElementOrBool),*> FormulaResult for ($(Var<$T>,)*) {
            type Value = ($($T,)*);

            fn handles(self) -> Handles {
                Handles([$(self.$k.handle),*].into_iter().collect::<ArrayVec<Handle, 8>>())
            }

            fn value(values: &mut Values) -> Self::Value {
                ($(Var::<$T>::value(values),)*)
            }
        }
    )+};
}

results! {
    ()
    (0 A)
    (0 A, 1 B)
    (0 A, 1 B, 2 C)
    (0 A, 1 B, 2 C, 3 D)
    (0 A, 1 B, 2 C, 3 D, 4 E)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H)
}

/// Implements it for each tuple that starts the list.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($k:tt $T:ident $V:ident)*] $next:tt $U:ident $W:ident $($rest:tt)*) => {
        tuples!(@one $($k $T $V)* $next $U $W);
        tuples!([$($k $T $V)* $next $U $W] $($rest)*);
    };
    (@one $($k:tt $T:ident $V:ident)+) => {
        impl<B, $($T: Element, $V: FormulaOperand<B, $T>),+> FormulaOperands<B, ($($T,)+)> for ($($V,)+) {
            type Vars<'v> = ($($V::Var<'v>,)+);

            fn record<R: FormulaResult>(&mut self, formula: impl for<'v> FnOnce(Self::Vars<'v>) -> R, then: Then) -> Result<()> {
                let mut formula = Some(formula);
                Recorded::lend(&[$(self.$k.region().0),+], &mut |recorder| {
                    let mut vars = ($(Var::<$T>::of(recorder.operand($k)),)+);
                    let returned = formula.take().expect("it runs once")(($($V::var(&mut vars.$k),)+));
                    ([$($V::IS_OUTPUT.then_some(vars.$k.handle)),+].into_iter().collect(), returned.handles())
                }, then)
            }
        }
    };
}

tuples! { []
    0 T0 V0 1 T1 V1 2 T2 V2 3 T3 V3 4 T4 V4 5 T5 V5 6 T6 V6 7 T7 V7
    8 T8 V8 9 T9 V9 10 T10 V10 11 T11 V11 12 T12 V12 13 T13 V13 14 T14 V14 15 T15 V15
}
