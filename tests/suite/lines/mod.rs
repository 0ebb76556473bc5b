//! Filters, scans and scatters.

mod filters;
mod passes;
mod refusals;
mod scans;
mod scatters;

use crate::formulas::operands::Operand;
use crate::formulas::plain::Array;
use crate::transforms::{in_parallel, is_cpu};
use argand::*;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use argand_testing::scaled;
use fastrand::Rng;

fn noise<T: Element>(dim: &[usize], rng: &mut Rng) -> Array<T> {
    Array { dim: dim.into(), data: vector(dim.iter().product(), Kind::Uniform, rng) }
}

fn line<T: Copy>(data: &[T]) -> Array<T> {
    Array { dim: vec![data.len()], data: data.into() }
}

/// What a formula makes of two arrays, with random strides for them and for its result. That must have the bits
/// which `Cpu` gives on row-major arrays.
fn computed<B: Backend, X: Element, W: Element, Y: Element>(
    b: &B,
    (x, w): (&Array<X>, &Array<W>),
    dim: &[usize],
    rng: &mut Rng,
    formula: impl Fn(Var<X>, Var<W>) -> Var<Y>,
) -> Array<Y> {
    let cpu = Cpu::new();
    let (plain_x, plain_w) = (cpu.upload(&x.data).unwrap(), cpu.upload(&w.data).unwrap());
    let mut out = cpu.zeros(dim.iter().product()).unwrap();
    let operands = (
        plain_x.view().shaped(&x.dim).unwrap(),
        plain_w.view().shaped(&w.dim).unwrap(),
        out.view_mut().shaped(dim).unwrap(),
    );
    cpu.fuse(operands, |(x, w, out)| *out = formula(x, w)).unwrap();
    let made = Array { dim: dim.into(), data: cpu.download(&out).unwrap() };

    let (x, w, y) =
        (Operand::holding(x, rng), Operand::holding(w, rng), Operand::<Y>::random(dim, rng));
    let (own_x, own_w, mut out) =
        (b.upload(&x.memory).unwrap(), b.upload(&w.memory).unwrap(), b.upload(&y.memory).unwrap());
    let operands = (x.cut.view(own_x.view()), w.cut.view(own_w.view()), y.cut.view(out.view_mut()));
    b.fuse(operands, |(x, w, out)| *out = formula(x, w)).unwrap();
    assert_same(&b.download(&out).unwrap(), &y.after(&made));
    made
}

/// Runs a check with each of many seeds. A GPU has fewer, since its time goes to compiling.
fn with_seeds<B>(count: usize, check: impl Fn(u64, &mut Rng) + Sync) {
    let count = scaled(if is_cpu::<B>() { 6 * count } else { count }, 12);
    in_parallel(&Vec::from_iter(0..count as u64), |&seed| check(seed, &mut Rng::with_seed(seed)));
}

fn wide<T: Floating>(x: T) -> Complex64 {
    x.complex_twin().cast()
}

/// The unit roundoff of the precision that `T` computes in.
fn roundoff<T: Floating>() -> f64 {
    if size_of::<T::Scalar>() == 4 { f64::from(f32::EPSILON) / 2.0 } else { f64::EPSILON / 2.0 }
}
