//! Reductions that share a transform's pass. They must give the bits of a reduction of the stored transform.

use super::{computed, in_parallel, is_cpu};
use crate::formulas::plain::Array;
use argand::*;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use argand_testing::scaled;
use fastrand::Rng;

crate::on_each_backend!(joining_a_reduction_changes_no_bit);

fn check<B: Backend, Z: FullPrecision>(b: &B, seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let len = [2, 12, 17, 60, 64, 100, 256, 320, 1000, 1024, 2048][rng.usize(..scaled(11, 6))];
    let rows =
        rng.usize(1..=scaled(if seed.is_multiple_of(8) { 300_000 } else { 30_000 }, 2000) / len);
    let mut dim = vec![[1, 1, 2, 7][rng.usize(..4)], rows, len];
    let axis = if rng.u8(..5) == 0 { 1 } else { 2 };
    dim.swap(axis, 2);
    let x = Array { data: vector::<Z>(dim.iter().product(), Kind::Uniform, rng), dim: dim.clone() };

    let (is_real, shifts, is_numbered) = (rng.u8(..4) == 0, rng.u8(..3) == 0, rng.bool());
    let transform = |x: Var<Z>| if is_real { x.re().rfft(axis) } else { x.fft(axis) };
    dim[axis] = if is_real { len / 2 + 1 } else { len };
    let over = [&[1][..], &[2], &[0, 1], &[0]][rng.usize(..4)];
    let kind = rng.u8(..6);
    let reduce = |z: Var<Z>| {
        let z = if shifts { z.fftshift(axis) } else { z };
        let (power, zero) = (z.norm_sqr(), Var::from(Z::ZERO).re());
        match kind {
            0 => z.sum_axes(over),
            1 => Var::new(power.mean_axes(over), zero),
            2 if is_numbered => Var::new(power.argmax_axes(over).cast(), power.sum_axes(over)),
            2 => Var::new(power.min_axes(over), zero),
            // Terms of less than a word, beside wider ones.
            3 => Var::new(z.re().cast::<u8>().max_axes(over).cast(), power.max_axes(over)),
            4 if is_numbered => Var::new(z.re().cast::<u8>().argmax_axes(over).cast(), zero),
            _ => (z * z).sum_axes(over) - z.mean_axes(over),
        }
    };
    let kept = Vec::from_iter((0..3).filter(|axis| !over.contains(axis)).map(|axis| dim[axis]));
    println!("seed {seed}: {:?} along {axis}, over {over:?}", x.dim);
    let expected =
        computed(&Cpu::new(), &computed(&Cpu::new(), &x, &dim, transform), &kept, reduce);
    assert_same(&computed(b, &x, &kept, |x| reduce(transform(x))).data, &expected.data);
}

fn joining_a_reduction_changes_no_bit<B: Backend>(b: &B) {
    let count = scaled(if is_cpu::<B>() { 600 } else { 64 }, 16);
    in_parallel(&Vec::from_iter(0..count as u64), |&seed| match seed % 3 {
        0 => check::<B, Complex64>(b, seed),
        _ => check::<B, Complex32>(b, seed),
    });
}
