//! Any operation, called through one type, so that tests and benchmarks can loop over the table.

use crate::cut::Cut;
use crate::numbers::bytes_of_mut;
use argand::total::Total;
use argand::{
    Backend, Coefficients, Complex64, Element, Elements, Inputs, Operation, Outputs, Result, View,
    ViewMut,
};
use argand_kernels::Signature;
use argand_kernels::skeleton::{ALL, Operand};

/// Untyped memory, and the view to cut from it.
pub type In<'a, B> = (View<'a, B, Complex64>, Cut);
pub type Out<'a, B> = (ViewMut<'a, B, Complex64>, Cut);

pub struct Operands<'a, B> {
    /// Each coefficient's bytes, unless `coefficients` has them in memory.
    pub values: Vec<Complex64>,
    pub coefficients: Vec<In<'a, B>>,
    pub inputs: Vec<In<'a, B>>,
    pub outputs: Vec<Out<'a, B>>,
    pub results: Vec<Out<'a, B>>,
}

pub struct AnyOperation<B> {
    pub signature: Signature,
    pub run: fn(&B, &mut Operands<B>) -> Result<()>,
}

/// Such as `cast_cf32_to_cf64`.
pub fn name(signature: &Signature) -> String {
    let types: Vec<_> = signature.types.iter().map(|kind| kind.name()).collect();
    format!("{}_{}", signature.name, types.join("_to_")).trim_end_matches('_').into()
}

pub fn erase<Op, I: Tuple, O: Tuple, B: Backend>() -> AnyOperation<B>
where
    Op: Operation<I, O, Coefficients: Tuple, Total: Total<Results: Tuple>> + Default,
{
    let run = |b: &B, operands: &mut Operands<B>| {
        let (inputs, outputs) =
            (I::inputs::<B, O>(&operands.inputs), O::outputs(&mut operands.outputs));
        let results = <Op::Total as Total>::Results::outputs(&mut operands.results);
        if const { Op::SIGNATURE.coefficients.kinds.is_empty() } || operands.coefficients.is_empty()
        {
            b.apply_into(
                Op::default(),
                Op::Coefficients::values(&operands.values),
                inputs,
                outputs,
                results,
            )
        } else {
            b.apply_into(
                Op::default(),
                Op::Coefficients::in_memory(&operands.coefficients),
                inputs,
                outputs,
                results,
            )
        }
    };
    AnyOperation { signature: Op::SIGNATURE, run }
}

/// The addresses of one element's coefficients, inputs and outputs, and its row and number.
pub type Position = ([Vec<Operand>; 3], u64, u64);

/// A plain loop over an operation's body, which adds its terms in order and stores the total.
pub type PlainLoop = unsafe fn(&mut dyn Iterator<Item = Position>, &[Operand]);

pub fn plain_loop<Op: Operation<I, O>, I: Elements, O: Elements>() -> PlainLoop {
    |positions, results| {
        let mut total = Op::Total::empty();
        for ([coefficients, inputs, outputs], row, number) in positions {
            // SAFETY: the caller gives valid addresses.
            unsafe {
                let ([coefficients], [inputs]) =
                    (Elements::load(&coefficients, ALL, 0, 0), I::load(&inputs, ALL, 0, 0));
                let (values, term) = Op::apply(coefficients, inputs, row);
                O::store([values], &outputs, 0, 0);
                total.add(term, number);
                total.settle();
            }
        }
        // SAFETY: the caller gives valid addresses.
        unsafe { Elements::store([total.finish()], results, 0, 0) }
    }
}

pub trait Tuple: Elements {
    fn values<B: Backend>(values: &[Complex64]) -> impl Coefficients<B, Self>;
    fn in_memory<B: Backend>(operands: &[In<B>]) -> impl Coefficients<B, Self>;
    fn inputs<B: Backend, O>(operands: &[In<B>]) -> impl Inputs<B, Self, O>;
    fn outputs<B: Backend>(operands: &mut [Out<B>]) -> impl Outputs<B, Self>;
}

fn value<T: Element>(mut bytes: Complex64) -> T {
    let mut value = [T::default()];
    bytes_of_mut(&mut value)
        .copy_from_slice(&bytes_of_mut(std::slice::from_mut(&mut bytes))[..size_of::<T>()]);
    value[0]
}

#[inline(never)]
fn input<'a, B: Backend, T: Element>((whole, cut): &In<'a, B>) -> View<'a, B, T> {
    cut.of_input(whole.view_as().unwrap())
}

#[inline(never)]
fn output<'a, B: Backend, T: Element>((whole, cut): &'a mut Out<B>) -> ViewMut<'a, B, T> {
    cut.of(whole.view_mut().view_as().unwrap())
}

macro_rules! tuples {
    ($(($($k:tt $T:ident),*))+) => {$(
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        impl<$($T: Element),*> Tuple for ($($T,)*) {
            fn values<B: Backend>(values: &[Complex64]) -> impl Coefficients<B, Self> {
                ($(value::<$T>(values[$k]),)*)
            }
            fn in_memory<B: Backend>(operands: &[In<B>]) -> impl Coefficients<B, Self> {
                ($(input::<B, $T>(&operands[$k]),)*)
            }
            fn inputs<B: Backend, O>(operands: &[In<B>]) -> impl Inputs<B, Self, O> {
                ($(input::<B, $T>(&operands[$k]),)*)
            }
            fn outputs<B: Backend>(operands: &mut [Out<B>]) -> impl Outputs<B, Self> {
                let mut operands = operands.iter_mut();
                ($(output::<B, $T>(operands.next().unwrap()),)*)
            }
        }
    )+};
}

tuples!(() (0 P) (0 P, 1 Q) (0 P, 1 Q, 2 R) (0 P, 1 Q, 2 R, 3 S));
