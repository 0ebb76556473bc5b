//! Filters, against exact sums of products.

use super::*;
use crate::formulas::operands::random_dim;
use argand_testing::exact::ExactSum;
use std::ops::Mul;

crate::on_each_backend!(
    random_filters_are_right,
    a_nan_reaches_only_the_windows_that_hold_it,
    half_types_round_once
);

/// A filter along the first `count` of these axes.
struct Case {
    axes: [usize; 2],
    count: usize,
    stride: usize,
    /// With all of x's axes.
    x: Vec<usize>,
    taps: Vec<usize>,
}

impl Case {
    fn random(seed: u64, rng: &mut Rng) -> Self {
        let mut x =
            random_dim(scaled(if seed.is_multiple_of(8) { 60_000 } else { 6000 }, 1500), rng);
        x.truncate(7);
        let mut order = Vec::from_iter(0..x.len());
        rng.shuffle(&mut order);
        if rng.bool() {
            order.sort_by_key(|&axis| std::cmp::Reverse(x[axis]));
        }
        let count = if x.len() > 1 && rng.u8(..3) == 0 { 2 } else { 1 };
        let stride =
            if count == 1 { [1, 1, 1, 2, 3, 8, 70, usize::MAX][rng.usize(..8)] } else { 1 };
        let mut taps = vec![1; x.len()];
        for (k, &axis) in order.iter().enumerate() {
            let most = [3, 10, [200, 20][k.min(1)]][rng.usize(..3)].min(x[axis]);
            match rng.u8(..6) {
                _ if k < count => taps[axis] = rng.usize(1..=most),
                0 | 1 => taps[axis] = x[axis],
                2 => (taps[axis], x[axis]) = (x[axis], 1),
                _ => {}
            }
        }
        Self { axes: [order[0], order[count - 1]], count, stride, x, taps }
    }

    fn check<B: Backend, X: Floating + Mul<W, Output = Y>, W: Floating, Y: Floating>(
        &self,
        b: &B,
        rng: &mut Rng,
    ) {
        let (&Self { axes, count, stride, .. }, ndim) = (self, self.x.len());
        let (x, taps, own) =
            (noise::<X>(&self.x, rng), noise::<W>(&self.taps, rng), &axes[..count]);
        let len = |axis: usize| match own.contains(&axis) {
            true => (x.dim[axis] - taps.dim[axis]) / stride + 1,
            false => x.dim[axis].max(taps.dim[axis]),
        };
        let dim = Vec::from_iter((0..ndim).map(len));
        let window = Vec::from_iter(own.iter().map(|&axis| taps.dim[axis]));
        // Taps that all lines share are given without the other axes.
        let others = (0..ndim).filter(|axis| !own.contains(axis));
        let mut given = taps.clone();
        if window.iter().product::<usize>() == taps.data.len() {
            given = Array {
                dim: window.clone(),
                ..taps.permuted(&Vec::from_iter(own.iter().copied().chain(others)))
            };
        }
        println!("{:?} by {:?} along {own:?}, with a stride of {stride}", x.dim, taps.dim);
        let made = computed(b, (&x, &given), &dim, rng, |x, taps| match count {
            1 => (-x).correlate_with_stride(axes[0], taps, stride),
            _ => -x.correlate_axes(axes, taps),
        });

        for _ in 0..200 {
            let index = Vec::from_iter(
                dim.iter()
                    .map(|&len| [0, len - 1, rng.usize(..len), rng.usize(..len)][rng.usize(..4)]),
            );
            let pairs = Array::from_fn(&window, |offsets| {
                let (mut of_x, mut of_taps) = (index.clone(), index.clone());
                for (&axis, &j) in own.iter().zip(offsets) {
                    (of_x[axis], of_taps[axis]) = (index[axis] * stride + j, j);
                }
                (-wide(x.at(&of_x)), wide(taps.at(&of_taps)))
            });
            let size: f64 = pairs.data.iter().map(|(x, tap)| x.abs() * tap.abs()).sum();
            let error = (wide(made.at(&index)) - ExactSum::dot(pairs.data.into_iter())).abs();
            assert!(error <= 8.0 * roundoff::<Y>() * size, "{index:?} is out by {error:e}");
        }
    }
}

fn random_filters_are_right<B: Backend>(b: &B) {
    with_seeds::<B>(96, |seed, rng| {
        let case = Case::random(seed, rng);
        match seed % 6 {
            0 => case.check::<B, f32, f32, _>(b, rng),
            1 => case.check::<B, Complex32, f32, _>(b, rng),
            2 => case.check::<B, Complex32, Complex32, _>(b, rng),
            3 => case.check::<B, f32, Complex32, _>(b, rng),
            4 => case.check::<B, Complex64, Complex64, _>(b, rng),
            _ => case.check::<B, f64, f64, _>(b, rng),
        }
    });
}

fn a_nan_reaches_only_the_windows_that_hold_it<B: Backend>(b: &B) {
    let rng = &mut Rng::with_seed(1);
    for (taps, stride) in [(7, 1), (7, 3), (70, 4), (130, 2), (2, 5)] {
        let (mut x, len) = (line(&[1.0_f32; 400]), (400 - taps) / stride + 1);
        x.data[201] = f32::NAN;
        let made = computed(b, (&x, &line(&vec![1.0_f32; taps])), &[len], rng, |x, taps| {
            x.correlate_with_stride(0, taps, stride)
        });
        let right = |k: usize| {
            if (k * stride..k * stride + taps).contains(&201) { f32::NAN } else { taps as f32 }
        };
        assert_same(&made.data, &Vec::from_iter((0..len).map(right)));
    }
}

fn half_types_round_once<B: Backend>(b: &B) {
    let (x, taps) = (line(&[2048.0, 1.0, 1.0, 1.0, 1.0].map(f16::from_f32)), line(&[f16::ONE; 5]));
    let made =
        computed(b, (&x, &taps), &[1], &mut Rng::with_seed(1), |x, taps| x.correlate(0, taps));
    assert_eq!(made.data, [f16::from_f32(2052.0)]);
}
