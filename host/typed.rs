//! From typed arguments to the engine's. It is the only code that each call instantiates.

use crate::engine::{self, Direction, Sealed, Transfer};
use crate::formula::as_one_of;
use crate::region::Region;
use crate::request::Arguments;
use crate::total::Total;
use crate::{
    Coefficient, Coefficients, Complex32, Complex64, ComplexBf16, ComplexF16, ComplexI8,
    ComplexI16, ComplexU8, Elements, Factor, Floating, InPlace, Inputs, Operation, Outputs, Plain,
    Result, ViewMut, bf16, f16, op,
};
use argand_kernels::Role;
use argand_kernels::skeleton::{ALL, Operand};

pub type Results<Op, I, O> = <<Op as Operation<I, O>>::Total as Total>::Results;

pub fn apply<B: Sealed, Op: Operation<I, O>, I: Elements, O: Elements>(
    b: &B,
    coefficients: impl Coefficients<B, Op::Coefficients>,
    inputs: impl Inputs<B, I, O>,
    mut outputs: impl Outputs<B, O>,
) -> Result<Results<Op, I, O>> {
    let (operation, mut arguments) = (B::describe::<Op, I, O>(), Arguments::default());
    coefficients.lend(&mut arguments);
    inputs.lend(&mut arguments);
    outputs.lend(Role::Output, &mut arguments);
    // SAFETY: the bounds give each argument its operand's type, and the tuples hold the borrows.
    unsafe {
        if const { !Op::SIGNATURE.reduces() } {
            return engine::call(b, operation, &arguments).map(|()| Default::default());
        }
        let totals = engine::call_for_total(b, operation, &arguments)?;
        Ok(Elements::load::<1>(
            &totals.each_ref().map(|total| Operand::contiguous(total)),
            ALL,
            0,
            0,
        )[0])
    }
}

pub fn apply_into<B: Sealed, Op: Operation<I, O>, I: Elements, O: Elements>(
    b: &B,
    coefficients: impl Coefficients<B, Op::Coefficients>,
    inputs: impl Inputs<B, I, O>,
    mut outputs: impl Outputs<B, O>,
    mut results: impl Outputs<B, Results<Op, I, O>>,
) -> Result<()> {
    let mut arguments = Arguments::default();
    coefficients.lend(&mut arguments);
    inputs.lend(&mut arguments);
    outputs.lend(Role::Output, &mut arguments);
    results.lend(Role::Result, &mut arguments);
    // SAFETY: as in `apply`.
    unsafe { engine::call(b, B::describe::<Op, I, O>(), &arguments) }
}

/// Multiplies by a real or a complex coefficient. Those are two operations, and trait bounds cannot choose between
/// them.
pub fn scale<B: Sealed, Z: Floating, A: Factor<Z::Scalar>>(
    b: &B,
    alpha: impl Coefficient<B, A>,
    y: ViewMut<B, Z>,
) -> Result<()> {
    const { assert!(Z::KIND.is_complex() || !A::KIND.is_complex(), "a real vector needs a real factor") };
    let operation = if const { A::KIND.is_complex() } {
        B::describe::<op::Scale, (Z,), (Z,)>()
    } else {
        B::describe::<op::ScaleReal, (Z,), (Z,)>()
    };
    let mut arguments = Arguments::default();
    arguments.push(Role::Coefficient, alpha.source());
    Inputs::<B, (Z,), (Z,)>::lend(&(InPlace::<0>,), &mut arguments);
    (y,).lend(Role::Output, &mut arguments);
    // SAFETY: a `Factor` is the real type or its complex one, as the chosen operation takes.
    unsafe { engine::call(b, operation, &arguments) }
}

pub fn transfer<B: Sealed, T: Plain>(host: Region, view: Region, direction: Direction) -> Transfer {
    let copy = as_one_of!(N of T::TYPE.kind, [
        Complex32, Complex64, ComplexF16, ComplexBf16, ComplexI16, ComplexI8, ComplexU8,
        f32, f64, f16, bf16, i8, u8, i16, u16, i32, u32, i64, u64
    ] => B::describe::<op::Copy, (N,), (N,)>());
    Transfer { host, view, direction, copy }
}
