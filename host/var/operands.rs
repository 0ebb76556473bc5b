//! The operands of [`Backend::fuse`](crate::Backend::fuse), and what its closure may return.
//!
//! These traits are sealed by their methods, which name types that users cannot.

use super::{Operands, Var};
use crate::engine::{Engine, Sealed, Totals};
use crate::error::{operand_name, renaming};
use crate::formula::{Call, Value};
use crate::region::overlapping_pairs;
use crate::{AsView, AsViewMut, Element, ElementOrBool, Error, Result, View, ViewMut};
use arrayvec::ArrayVec;
use std::marker::PhantomData;

/// An operand of a formula. A view or a reference arrives as a `Var<T>`, and a mutable one as a
/// `&mut Var<T>`, which the formula must assign. A `Vec` or an array of operands arrives as a `Vec` or an array.
///
/// ```
/// use argand::{Backend, Cpu};
///
/// let b = Cpu::new();
/// let frames = (0..100).map(|k| b.upload(&[k, 1])).collect::<Result<Vec<_>, _>>()?;
/// let mut stacked = b.zeros::<i32>(2)?;
/// b.fuse((Vec::from_iter(&frames), &mut stacked), |(frames, stacked)| *stacked = frames.iter().sum())?;
/// assert_eq!(b.download(&stacked)?, [4950, 100]);
/// # Ok::<(), argand::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an operand of a formula on `{B}`",
    note = "lend an array with `&`, or with `&mut` to assign it; a plain number needs no lending, so just use it in the closure",
    note = "truth values are stored as `u8`, and indices as `u32`, `u64`, `i32` or `i64`"
)]
pub trait FormulaOperand<B, T: Element> {
    /// What the closure gets.
    type Var<'v>;

    #[doc(hidden)]
    fn lend(&mut self, lent: &mut Lent);
    #[doc(hidden)]
    fn var<'v>(&self, vars: &mut Vars<'v>) -> Self::Var<'v>;
}

/// Collects the memory of each operand before the closure runs.
pub struct Lent<'a>(pub(crate) &'a mut Operands);

/// A cursor over the operands' `Var`s, in the order that the operands were lent.
pub struct Vars<'v>(*mut Value, PhantomData<&'v mut Value>);

impl<'v> Vars<'v> {
    /// # Safety
    /// Another operand was lent, and it holds `T`s.
    #[inline]
    pub(crate) unsafe fn next<T>(&mut self) -> &'v mut Var<T> {
        let own = self.0;
        self.0 = own.wrapping_add(1);
        // SAFETY: the caller's conditions. A `Var` is only its value, and each is handed out once.
        unsafe { &mut *own.cast() }
    }
}

macro_rules! operands {
    ($([$($generics:tt)*] $B:ty, $Operand:ty, $this:ident => $view:expr, $role:ident;)+) => {$(
        impl<T: Element, $($generics)*> FormulaOperand<$B, T> for $Operand {
            operands!(@$role);

            fn lend(&mut self, lent: &mut Lent) {
                let $this = self;
                lent.0.push(&$view.region, operands!(@is_output $role));
            }
        }
    )+};
    (@is_output input) => { false };
    (@is_output output) => { true };
    (@input) => {
        type Var<'v> = Var<T>;

        fn var(&self, vars: &mut Vars) -> Var<T> {
            // SAFETY: `lend` lent one operand of this type.
            unsafe { *vars.next() }
        }
    };
    (@output) => {
        type Var<'v> = &'v mut Var<T>;

        fn var<'v>(&self, vars: &mut Vars<'v>) -> &'v mut Var<T> {
            // SAFETY: `lend` lent one operand of this type.
            unsafe { vars.next() }
        }
    };
}
pub(crate) use operands;

operands! {
    [B: Sealed, V: AsView<B, T> + ?Sized] B, &V, operand => V::as_view(operand), input;
    [B: Sealed, V: AsViewMut<B, T> + ?Sized] B, &mut V, operand => V::as_view_mut(operand), output;
    [B: Sealed] B, View<'_, B, T>, view => view, input;
    [B: Sealed] B, ViewMut<'_, B, T>, view => view, output;
}

impl<B, T: Element, V: FormulaOperand<B, T>> FormulaOperand<B, T> for Vec<V> {
    type Var<'v> = Vec<V::Var<'v>>;

    fn lend(&mut self, lent: &mut Lent) {
        self.iter_mut().for_each(|operand| operand.lend(lent));
    }

    fn var<'v>(&self, vars: &mut Vars<'v>) -> Self::Var<'v> {
        self.iter().map(|operand| operand.var(vars)).collect()
    }
}

impl<B, T: Element, V: FormulaOperand<B, T>, const N: usize> FormulaOperand<B, T> for [V; N] {
    type Var<'v> = [V::Var<'v>; N];

    fn lend(&mut self, lent: &mut Lent) {
        self.iter_mut().for_each(|operand| operand.lend(lent));
    }

    fn var<'v>(&self, vars: &mut Vars<'v>) -> Self::Var<'v> {
        self.each_ref().map(|operand| operand.var(vars))
    }
}

/// A tuple of up to 16 [`FormulaOperand`]s, whose element types are those in `Types`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of a formula's operands",
    note = "a single operand needs a comma: `fuse((&x,), |(x,)| ...)`"
)]
pub trait FormulaOperands<B, Types> {
    /// What the closure gets.
    type Vars<'v>;

    #[doc(hidden)]
    fn lend(&mut self, lent: &mut Lent);
    #[doc(hidden)]
    fn vars<'v>(&self, vars: &mut Vars<'v>) -> Self::Vars<'v>;
}

/// Runs a closure on its operands' `Var`s, and hands what that recorded to `then`.
pub fn record<B, Types, O: FormulaOperands<B, Types>, R: FormulaResult, Out>(
    operands: &mut O,
    formula: impl for<'v> FnOnce(O::Vars<'v>) -> R,
    then: impl FnOnce(&Call, &Operands) -> Result<Out>,
) -> Result<Out> {
    Operands::with(|lent| {
        operands.lend(&mut Lent(lent));
        let mut formula = Some(formula);
        let call = lent.record(&mut |first| {
            let vars = operands.vars(&mut Vars(first, PhantomData));
            formula.take().expect("it runs once")(vars).returned().0
        })?;
        then(&call, lent)
    })
}

pub fn fuse<B: Engine, Types, O: FormulaOperands<B, Types>, R: FormulaResult>(
    b: &B,
    mut operands: O,
    formula: impl for<'v> FnOnce(O::Vars<'v>) -> R,
) -> Result<R::Value> {
    // SAFETY: `operands` still holds the borrows.
    let totals = record(&mut operands, formula, |call, lent| unsafe { run(b, call, lent) })?;
    Ok(R::value(&mut Values(totals.iter())))
}

/// # Safety
/// The call was recorded on these operands, which are borrowed as their roles need.
unsafe fn run(
    engine: &dyn Engine,
    call: &Call,
    Operands { regions, are_outputs, .. }: &Operands,
) -> Result<Totals> {
    overlapping_pairs(
        regions,
        |k| are_outputs[k],
        |output, other| {
            Err(Error::Overlap { output: operand_name(output), other: operand_name(other) })
        },
    )?;
    for (k, region) in regions.iter().enumerate() {
        engine.admit("", region).map_err(|error| renaming(&[("", operand_name(k))])(error))?;
    }
    // SAFETY: the caller's conditions, and the operands have passed the checks.
    unsafe { engine.run_formula(call) }
}

/// What a formula's closure may return: nothing, a [`Var`] of one element, or a tuple of up to 8.
pub trait FormulaResult {
    /// What [`Backend::fuse`](crate::Backend::fuse) then returns.
    type Value;

    #[doc(hidden)]
    fn returned(self) -> Returned;
    #[doc(hidden)]
    fn value(values: &mut Values) -> Self::Value;
}

/// The nodes that a closure returned.
pub struct Returned(ArrayVec<Value, 8>);

/// The computed values of the nodes that a closure returned, in order.
pub struct Values<'a>(std::slice::Iter<'a, crate::Complex64>);

impl<T: ElementOrBool> FormulaResult for Var<T> {
    type Value = T;

    fn returned(self) -> Returned {
        Returned([self.value].into_iter().collect())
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

            fn returned(self) -> Returned {
                Returned([$(self.$k.value),*].into_iter().collect::<ArrayVec<Value, 8>>())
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

/// Implements `FormulaOperands` for every prefix of the list.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($k:tt $T:ident $V:ident)*] $next:tt $U:ident $W:ident $($rest:tt)*) => {
        tuples!(@one $($k $T $V)* $next $U $W);
        tuples!([$($k $T $V)* $next $U $W] $($rest)*);
    };
    (@one $($k:tt $T:ident $V:ident)+) => {
        impl<B, $($T: Element, $V: FormulaOperand<B, $T>),+> FormulaOperands<B, ($($T,)+)> for ($($V,)+) {
            type Vars<'v> = ($($V::Var<'v>,)+);

            fn lend(&mut self, lent: &mut Lent) {
                $(self.$k.lend(lent);)+
            }

            fn vars<'v>(&self, vars: &mut Vars<'v>) -> Self::Vars<'v> {
                ($(self.$k.var(vars),)+)
            }
        }
    };
}

tuples! { []
    0 T0 V0 1 T1 V1 2 T2 V2 3 T3 V3 4 T4 V4 5 T5 V5 6 T6 V6 7 T7 V7
    8 T8 V8 9 T9 V9 10 T10 V10 11 T11 V11 12 T12 V12 13 T13 V13 14 T14 V14 15 T15 V15
}
