//! Fourier transforms in formulas.

mod fusing;
mod passes;
mod refusals;
mod totals;
mod values;

use crate::formulas::plain::Array;
use argand::*;

/// What a formula makes of an array, as an array of this shape.
fn computed<B: Backend, T: Element, U: Element>(
    b: &B,
    x: &Array<T>,
    dim: &[usize],
    formula: impl FnOnce(Var<T>) -> Var<U>,
) -> Array<U> {
    let (input, mut out) = (b.upload(&x.data).unwrap(), b.zeros(dim.iter().product()).unwrap());
    let operands = (input.view().shaped(&x.dim).unwrap(), out.view_mut().shaped(dim).unwrap());
    b.fuse(operands, |(x, out)| *out = formula(x)).unwrap();
    Array { dim: dim.into(), data: b.download(&out).unwrap() }
}

pub fn is_cpu<B>() -> bool {
    size_of::<B>() == 0
}

/// Runs `check` on each item, on several threads, since a GPU's time goes to compiling.
pub fn in_parallel<T: Sync>(items: &[T], check: impl Fn(&T) + Sync) {
    // A checker follows only one thread.
    let threads = argand_testing::scaled(8, 1);
    std::thread::scope(|scope| {
        for first in 0..threads {
            let check = &check;
            scope.spawn(move || items.iter().skip(first).step_by(threads).for_each(check));
        }
    });
}
