//! What outgrows a kernel is split, and gives the plain loop's bits.

use super::moves::Twin;
use super::plain::Array;
use super::pool::both;
use argand::*;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use argand_testing::scaled;

crate::on_each_backend!(
    many_steps_of_a_stencil,
    wide_stencils_and_filters_by_slices,
    a_hundred_thousand_steps,
    hundreds_of_arrays_numbers_and_passes,
);

/// Runs a formula in place, and compares it with its twin.
fn check<B: Backend>(b: &B, dim: &[usize], formula: impl Fn(Twin<f32>) -> Twin<f32>) {
    let data = vector(dim.iter().product(), Kind::Uniform, &mut fastrand::Rng::with_seed(1));
    let (mut x, mut expected) = (b.upload(&data).unwrap(), Vec::new());
    b.fuse((x.view_mut().shaped(dim).unwrap(),), |(x,)| {
        let (value, array) = formula((*x, Array { dim: dim.into(), data }));
        (*x, expected) = (value, array.data);
    })
    .unwrap();
    assert_same(&b.download(&x).unwrap(), &expected);
}

fn many_steps_of_a_stencil<B: Backend>(b: &B) {
    let diffused = |u: Twin<f32>, _| {
        let shifts = (0..u.1.dim.len()).flat_map(|axis| [(axis, 1), (axis, -1)]);
        let neighbours = shifts.map(|(axis, by)| (u.0.roll(axis, by), u.1.roll(axis, by)));
        let sum = neighbours.reduce(|sum, next| both!(sum, next => sum + next).unwrap()).unwrap();
        both!(u, sum => u * 0.25 + sum * 0.125).unwrap()
    };
    check(b, &[5001], |u| (0..scaled(40, 6)).fold(u, diffused));
    check(b, &[9, 20, 33], |u| (0..scaled(10, 4)).fold(u, diffused));
}

fn wide_stencils_and_filters_by_slices<B: Backend>(b: &B) {
    /// Σ weight·(the value at each offset), with zeros beyond the edges.
    fn filtered(
        u: &Twin<f32>,
        offsets: impl Iterator<Item = Vec<usize>>,
        reach: usize,
    ) -> Twin<f32> {
        let shifted = |(var, array): Twin<f32>, (axis, offset): (usize, usize)| {
            let len = array.dim[axis];
            let var = var.pad(axis, reach, reach).slice_axis(axis, offset..offset + len);
            (var, array.along(axis, len, |k| (k + offset).checked_sub(reach)))
        };
        let terms = offsets.zip(1_u16..).map(|(offsets, k)| {
            let term = offsets.into_iter().enumerate().fold(u.clone(), shifted);
            both!(term => term * (1.0 / f32::from(k))).unwrap()
        });
        terms.reduce(|sum, term| both!(sum, term => sum + term).unwrap()).unwrap()
    }
    let cube = (0..27).map(|k| vec![k / 9, k / 3 % 3, k % 3]);
    let nineteen = cube.filter(|offsets| offsets.contains(&1));
    check(b, &[7, 18, 35], |u| filtered(&u, nineteen.clone(), 1));
    for taps in [16, scaled(700, 70)] {
        check(b, &[2003], |u| filtered(&u, (0..taps).map(|k| vec![k]), taps / 2));
    }
}

fn a_hundred_thousand_steps<B: Backend>(b: &B) {
    let logistic = |x: Twin<f32>, _| both!(x => x * (1.0 - x) * 3.9).unwrap();
    // Each round records two numbers and three operations.
    check(b, &[40], |x| (0..scaled(20_000, 400)).fold(both!(x => x * x * 0.2).unwrap(), logistic));
}

fn hundreds_of_arrays_numbers_and_passes<B: Backend>(b: &B) {
    let count = scaled(600, 40) as i64;
    let inputs = Vec::from_iter((0..count).map(|k| b.upload(&[k, 1, -k]).unwrap()));
    let mut outputs = Vec::from_iter((0..count).map(|_| b.zeros::<i64>(3).unwrap()));
    b.fuse((Vec::from_iter(&inputs), Vec::from_iter(&mut outputs)), |(inputs, outputs)| {
        let total: Var<i64> = inputs.iter().zip(0..).map(|(&x, k)| x * k).sum();
        outputs.into_iter().zip(inputs).for_each(|(output, x)| *output = total - x);
    })
    .unwrap();
    let [sum, squares] = [1, 2].map(|power| (0..count).map(|k| k.pow(power)).sum::<i64>());
    for (output, k) in outputs.iter().zip(0..) {
        assert_eq!(b.download(output).unwrap(), [squares - k, sum - 1, k - squares]);
    }

    let largest = |line: &[f32]| line.iter().copied().fold(f32::MIN, f32::max);
    check(b, &[150, 170], |x| {
        (0..scaled(200, 6)).fold(x, |x, round| {
            let (axis, mut peak) = (round % 2, x.1.fold(Some(&[round % 2]), largest));
            peak.dim.insert(axis, 1);
            let peak = (x.0.max_axis(axis).insert_axis(axis), peak);
            both!(x, peak => x / peak + 0.125).unwrap()
        })
    });
}
