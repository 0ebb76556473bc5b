//! Calls any operation on views that are cut from untyped memory.

use crate::cut::Cut;
use crate::numbers::{bytes_of, bytes_of_mut};
use argand::registry::{self, AnyCoefficient, AnyView, Description};
use argand::{Backend, Complex64, Element, ElementKind, Result, View, ViewMut};

/// Untyped memory, and the view to cut from it.
pub type In<'a, B> = (View<'a, B, Complex64>, Cut);
pub type Out<'a, B> = (ViewMut<'a, B, Complex64>, Cut);

/// The operands of a call. Each list may be longer than the operation needs.
pub struct Operands<'a, B> {
    /// Each coefficient's bytes, unless `coefficients` has them in memory.
    pub values: Vec<Complex64>,
    pub coefficients: Vec<In<'a, B>>,
    pub inputs: Vec<In<'a, B>>,
    pub outputs: Vec<Out<'a, B>>,
    pub results: Vec<Out<'a, B>>,
}

/// The registry, compiled here once for all tests.
#[inline(never)]
pub fn every_operation() -> &'static [Description] {
    registry::all()
}

/// The operations that have kernels. They come first in the registry.
pub fn operations() -> &'static [Description] {
    let all = every_operation();
    &all[..all.partition_point(|operation| operation.signature.has_kernels)]
}

/// Evaluates an expression with `$T` as the type of a kind.
macro_rules! with_type {
    ({$kind:expr, $T:ident, $value:expr} $($Type:ident)+) => {
        match $kind {
            $(<argand_kernels::__types::$Type>::KIND => {
                type $T = argand_kernels::__types::$Type;
                $value
            })+
            kind => unreachable!("{kind:?}"),
        }
    };
    ($kind:expr, $T:ident => $value:expr) => {
        argand::__element_types!(self::with_type, { $kind, $T, $value })
    };
}
use with_type;

impl<B: Backend> Operands<'_, B> {
    pub fn run(&mut self, b: &B, operation: &'static Description) -> Result<()> {
        operation.call(b, &mut self.cut_for(operation))
    }

    pub fn cut_for(&mut self, operation: &Description) -> registry::Operands<'_, B> {
        let signature = operation.signature;
        let kinds = signature.coefficients.kinds;
        let coefficients = match &self.coefficients[..] {
            [] => kinds.iter().zip(&self.values).map(by_value).collect(),
            views => kinds.iter().zip(views).map(input).map(AnyCoefficient::in_memory).collect(),
        };
        registry::Operands {
            coefficients,
            inputs: signature.inputs.kinds.iter().zip(&self.inputs).map(input).collect(),
            outputs: signature.outputs.kinds.iter().zip(&mut self.outputs).map(output).collect(),
            results: signature.results.kinds.iter().zip(&mut self.results).map(output).collect(),
        }
    }
}

fn by_value<'a, B>((kind, bytes): (&ElementKind, &Complex64)) -> AnyCoefficient<'a, B> {
    with_type!(*kind, T => {
        let mut value = [T::default()];
        bytes_of_mut(&mut value).copy_from_slice(&bytes_of(&[*bytes])[..kind.size()]);
        AnyCoefficient::value(value[0])
    })
}

fn input<'a, B: Backend>((kind, (whole, cut)): (&ElementKind, &In<'a, B>)) -> AnyView<B, &'a ()> {
    with_type!(*kind, T => cut.of_input(whole.view_as::<T>().unwrap()).into())
}

fn output<'a, B: Backend>(
    (kind, (whole, cut)): (&ElementKind, &'a mut Out<B>),
) -> AnyView<B, &'a mut ()> {
    with_type!(*kind, T => cut.of(whole.view_mut().view_as::<T>().unwrap()).into())
}
