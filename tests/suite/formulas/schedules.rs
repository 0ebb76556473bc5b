//! What formulas cost: their passes, their bytes and their temporaries.

use argand::ptx::{self, Placeholder};
use argand::*;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use std::collections::HashSet;

crate::on_each_backend!(
    moves_cost_no_pass,
    several_axes_are_reduced_at_once,
    a_row_is_reduced_and_used_in_one_pass,
    costly_work_on_a_small_operand_is_done_once,
    rounds_cost_linearly,
    a_sums_bits_are_its_own,
);

const SIDE: usize = 512;
const BYTES: u128 = (4 * SIDE * SIDE) as u128;

/// For a square input, one row, and a square output.
fn explained<B: Backend>(b: &B, formula: impl Fn(Var<f32>, Var<f32>) -> Var<f32>) -> Explanation {
    let [x, mut out] = [(); 2].map(|()| b.zeros::<f32>(SIDE * SIDE).unwrap());
    let operands = (
        x.view().shaped([SIDE, SIDE]).unwrap(),
        x.slice(..SIDE).unwrap(),
        out.view_mut().shaped([SIDE, SIDE]).unwrap(),
    );
    let explanation = b.explain(operands, |(x, row, out)| *out = formula(x, row)).unwrap();
    println!("{explanation:#}");
    explanation
}

fn moves_cost_no_pass<B: Backend>(b: &B) {
    let moved = explained(b, |x, _| {
        let halves =
            [x.exp().slice_axis(0, 256..).invert_axis(1), -x.slice_axis(0, ..250).pad(0, 2, 4)];
        (Var::concatenate(0, &halves) * 2.0)
            .swap_axes(0, 1)
            .shaped([SIDE * SIDE])
            .fftshift(0)
            .shaped([SIDE, SIDE])
    });
    assert_eq!((moved.passes.len(), moved.temporaries.len()), (1, 0));
}

fn several_axes_are_reduced_at_once<B: Backend>(b: &B) {
    let (x, mut out) = (b.zeros::<f32>(SIDE * SIDE).unwrap(), b.zeros::<f32>(500 * 500).unwrap());
    let row = SIDE as isize;
    let windows = x.view().with_strides(0, [500, 500, 9, 9], [row, 1, row, 1]).unwrap();
    let operands = (windows, out.view_mut().shaped([500, 500]).unwrap());
    let summed = b.explain(operands, |(windows, out)| *out = windows.sum_axes([2, 3])).unwrap();
    assert_eq!((summed.passes.len(), summed.temporaries.len()), (1, 0));
}

fn a_row_is_reduced_and_used_in_one_pass<B: Backend>(b: &B) {
    let softmax = explained(b, |x, _| {
        let weights = (x - x.max_axis(1).insert_axis(1)).exp();
        weights / weights.sum_axis(1).insert_axis(1)
    });
    assert_eq!((softmax.passes.len(), softmax.passes[0].bytes_read), (1, BYTES));
}

fn costly_work_on_a_small_operand_is_done_once<B: Backend>(b: &B) {
    let scaled = explained(b, |x, row| x * row.ln().tanh());
    let gathered = explained(b, |x, row| row.ln().tanh().take(0, x.cast::<i32>()));
    for explanation in [scaled, gathered] {
        assert_eq!(
            (explanation.passes.len(), explanation.temporaries),
            (2, vec![4 * SIDE as u128])
        );
    }
}

fn sinkhorn(x: Var<f32>, rounds: usize) -> Var<f32> {
    (0..rounds).fold(x, |x, _| {
        let x = x / x.sum_axis(1).insert_axis(1);
        x / x.sum_axis(0)
    })
}

fn rounds_cost_linearly<B: Backend>(b: &B) {
    let [few, many] = [5, 50].map(|rounds| explained(b, |x, _| sinkhorn(x, rounds)));
    let moved = |explanation: &Explanation| -> u128 {
        explanation.passes.iter().map(|pass| pass.bytes_read + pass.bytes_written).sum()
    };
    assert!(many.passes.len() <= 11 * few.passes.len() && moved(&many) <= 12 * moved(&few));
    assert!(many.temporaries.iter().sum::<u128>() < 3 * BYTES);
}

#[test]
fn more_rounds_need_no_more_kernels() {
    let texts = |rounds| {
        let mut x = Placeholder::new([2048, 2048]).unwrap();
        let made = ptx::formula((&mut x,), |(x,)| *x = sinkhorn(*x, rounds)).unwrap();
        made.kernels.iter().map(|kernel| kernel.ptx().to_owned()).collect::<HashSet<_>>().len()
    };
    assert!(texts(300) <= texts(30) + 2 && texts(30) < 12, "{} and {}", texts(30), texts(300));
}

fn a_sums_bits_are_its_own<B: Backend>(b: &B) {
    let (rng, dim) = (&mut fastrand::Rng::with_seed(5), [130, argand_testing::scaled(700, 9)]);
    // These cancel far beyond twice the precision, so any change of order shows.
    let mut terms: Vec<f32> = vector(dim[0] * dim[1], Kind::Uniform, rng);
    terms.iter_mut().for_each(|x| *x = [1e20, -1e20, 3e10, -3e10, *x][rng.usize(..5)]);
    let memory = b.upload(&terms).unwrap();
    let x = memory.view().shaped(dim).unwrap();
    let mut wide = b.zeros::<Complex64>(terms.len()).unwrap();
    for axis in 0..2 {
        let [mut alone, mut among] = [(); 2].map(|()| b.zeros::<f32>(dim[1 - axis]).unwrap());
        b.fuse((x, &mut alone), |(x, sums)| *sums = x.sum_axis(axis)).unwrap();
        let turned = wide.view_mut().shaped([dim[1], dim[0]]).unwrap().transposed();
        let all = b.fuse((x, &mut among, turned), |(x, sums, other)| {
            *other = (*other + x.cast::<f64>()) / x.cast::<f64>().max_axis(axis).insert_axis(axis);
            *sums = x.sum_axis(axis);
            (x.sum(), other.re().sum())
        });
        assert_same(&b.download(&among).unwrap(), &b.download(&alone).unwrap());
        assert_same(&[all.unwrap().0], &[b.fuse((x,), |(x,)| x.sum()).unwrap()]);
    }
}

#[test]
fn an_explanation_shows_passes_temporaries_and_the_graph() {
    let mut x = vec![0.0_f32; 1 << 20];
    let explanation = Cpu::new().explain((&mut x,), |(x,)| *x -= x.sum()).unwrap();
    let lines = [
        "pass 0: 1 × 1048576 terms: sum; reads 4194304 bytes (operand 0); writes 4 bytes (temporary 0)",
        "pass 1: 1048576 elements; reads 4194308 bytes (operand 0, temporary 0); writes 4194304 bytes (operand 0)",
        "temporary 0: 4 bytes",
        "v0: f32[1048576] = operand 0",
        "v1: f32[] = sum over all axes of v0",
        "v2: f32[1048576] = Map([]) v1",
        "v3: f32[1048576] = sub v0 v2",
        "operand 0 = v3",
    ];
    assert!(format!("{explanation:#}").lines().eq(lines), "{explanation:#}");
    assert!(explanation.to_string().lines().eq(lines[..3].iter().copied()));
}
