//! What is fused around filters, scans and scatters.

use crate::transforms::is_cpu;
use argand::ptx::{self, Placeholder};
use argand::*;
use argand_testing::ptxas::stack_bytes;

crate::on_each_backend!(work_before_and_after_costs_no_pass);

type Z = Var<Complex32>;
type Formula = fn(Z, Var<f32>) -> Z;

const DIM: [usize; 2] = [600, 500];

/// Each takes an array of that shape and nine taps, and has so many passes on the CPU and on a GPU.
const FORMULAS: [(Formula, [usize; 2]); 7] = [
    (|x, taps| x.exp().pad(1, 8, 0).correlate(1, taps) * x.abs(), [1, 1]),
    (
        |x, taps| x.pad(0, 1, 1).pad(1, 1, 1).correlate_axes([0, 1], taps.shaped([3, 3])).sqrt(),
        [1, 1],
    ),
    (|x, taps| x.pad(0, 8, 600).correlate_with_stride(0, taps, 2).conj(), [1, 1]),
    (|x, _| x.arg().cumsum(1) * x, [1, 1]),
    // Where a line has several tiles, a GPU first clears a little memory for them.
    (|x, _| (x * x).recurrence(0, x.signum()).exp(), [1, 2]),
    (|x, _| x + Var::from(1).scatter_add(0, x.abs().cast::<i32>(), 500).cast::<f32>(), [4, 4]),
    (|x, _| x + x.conj().scatter_add(0, x.abs().cast::<i32>(), 300_000).shaped(DIM), [5, 5]),
];

fn work_before_and_after_costs_no_pass<B: Backend>(b: &B) {
    let ([x, mut y], taps) = (
        [(); 2].map(|()| b.zeros::<Complex32>(DIM[0] * DIM[1]).unwrap()),
        b.zeros::<f32>(9).unwrap(),
    );
    for (formula, passes) in FORMULAS {
        let operands = (x.view().shaped(DIM).unwrap(), &taps, y.view_mut().shaped(DIM).unwrap());
        let explanation = b.explain(operands, |(x, taps, y)| *y = formula(x, taps)).unwrap();
        assert_eq!(explanation.passes.len(), passes[usize::from(!is_cpu::<B>())], "{explanation}");
    }
}

#[test]
#[ignore = "needs ptxas"]
fn ptxas_takes_each_with_no_local_memory() {
    for (k, (formula, _)) in FORMULAS.into_iter().enumerate() {
        let ([x, mut y], taps) =
            ([(); 2].map(|()| Placeholder::new(DIM).unwrap()), Placeholder::new([9]).unwrap());
        let made = ptx::formula((&x, &taps, &mut y), |(x, taps, y)| *y = formula(x, taps)).unwrap();
        for kernel in made.kernels {
            assert_eq!(
                stack_bytes(kernel.ptx(), ["sm_75", "sm_90", "sm_120"][k % 3]),
                0,
                "formula {k}"
            );
        }
    }
}
