//! Totals of every shape: their accuracy, their edges, and their bits on both backends.

use super::operands::{Operand, random_dim};
use argand::*;
use argand_testing::exact::ExactSum;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use argand_testing::scaled;

crate::on_each_backend!(
    sums_are_compensated_and_have_the_cpus_bits,
    nothing_overflows_on_the_way,
    edges,
    a_total_feeds_later_elements
);

fn sums_are_compensated_and_have_the_cpus_bits<B: Backend>(b: &B) {
    fn sums<B: Backend>(b: &B, x: &Operand<Complex32>, axis: usize) -> (Vec<Complex32>, Complex32) {
        let mut kept = x.cut.dim.clone();
        kept.remove(axis);
        let (memory, mut out) =
            (b.upload(&x.memory).unwrap(), b.zeros(kept.iter().product()).unwrap());
        let operands = (x.cut.view(memory.view()), out.view_mut().shaped(kept).unwrap());
        let all = b.fuse(operands, |(x, out)| (*out = x.sum_axis(axis), x.sum()).1).unwrap();
        (b.download(&out).unwrap(), all)
    }
    let rng = &mut fastrand::Rng::with_seed(7);
    for _ in 0..scaled(60, 4) {
        let dim = random_dim(scaled(1 << 19, 5000), rng);
        let (mut x, axis) = (Operand::random(&dim, rng), rng.usize(..dim.len()));
        x.memory = vector(x.memory.len(), Kind::Uniform, rng);
        let exact = |line: &[Complex32]| {
            let mut sum = ExactSum::default();
            line.iter().for_each(|z| sum.add(z.im.into()));
            sum.rounded()
        };
        let ((lines, all), array) = (sums(b, &x, axis), x.array());
        for (found, right) in lines.iter().chain([&all]).zip(
            [Some(&[axis][..]), None].into_iter().flat_map(|axes| array.fold(axes, exact).data),
        ) {
            assert!(
                (f64::from(found.im) - right).abs() <= right.abs() * 6e-8 + 1e-8,
                "{found} for {right} in {dim:?}"
            );
        }

        // These cancel far beyond twice the precision, so any change of order shows.
        x.memory
            .iter_mut()
            .for_each(|z| *z = c32([1e20, -1e20, 3e10, -3e10, z.re][rng.usize(..5)], z.im * 1e38));
        let (ours, cpus) = (sums(b, &x, axis), sums(&Cpu::new(), &x, axis));
        assert_same(&[ours.0, vec![ours.1]].concat(), &[cpus.0, vec![cpus.1]].concat());
    }
}

fn nothing_overflows_on_the_way<B: Backend>(b: &B) {
    let sum = |terms: &[f64]| b.fuse((&b.upload(terms).unwrap(),), |(x,)| x.sum()).unwrap();
    assert_eq!(sum(&[1e308, 1e308, -1e308]), 1e308);
    assert_eq!(sum(&[[1e308; 3000], [-1e308; 3000]].concat()), 0.0);
    assert_eq!(sum(&[-1e308, -1e308, f64::INFINITY]), f64::INFINITY);
    // In place, so the terms cannot be read again.
    let mut x = b.upload(&[3e38_f32, 3e38, -3e38, 1e38, -3e38]).unwrap();
    assert_eq!(b.fuse((&mut x,), |(x,)| (*x = -*x, x.sum()).1), Ok(-1e38));
}

fn edges<B: Backend>(b: &B) {
    let x = b.upload(&[2.0_f32, 7.0, -1.0, 7.0, -1.0, 4.0]).unwrap();
    let turned = x.view().shaped([2, 3]).unwrap().transposed();
    let found = b.fuse((turned,), |(x,)| {
        (x.max_all(), x.argmax(), x.min_all(), x.argmin(), x.mean(), x.gt(0.0).cast::<u32>().sum())
    });
    assert_eq!(found, Ok((7.0, 1, -1.0, 3, 3.0, 4)));
    let nans = b.upload(&[1.0, f64::NAN, f64::INFINITY, f64::NAN]).unwrap();
    assert_eq!(
        b.fuse((&nans,), |(x,)| (x.argmax(), x.argmin(), x.min_all().is_nan())),
        Ok((1, 1, true))
    );
    let whole = b.upload(&[i8::MIN, 100, 100, i8::MAX]).unwrap();
    assert_eq!(
        b.fuse((&whole,), |(x,)| (x.sum(), x.min_all(), x.argmax(), x.cast::<u64>().min_all())),
        Ok((-57, i8::MIN, 3, 0))
    );
    let halves = b.upload(&[c32(6e4, 1.0).cast::<ComplexF16>(); 5000]).unwrap();
    assert_eq!(b.fuse((&halves,), |(x,)| x.mean().cast()), Ok(c32(6e4, 1.0)));

    let (none, mut out) = (b.zeros::<f32>(0).unwrap(), b.upload(&[5.0_f32; 3]).unwrap());
    let operands = (none.view().shaped([0, 3]).unwrap(), &mut out);
    assert_eq!(
        b.fuse(operands, |(x, out)| (*out = x.sum_axis(0) + 1.0, x.mean().is_nan()).1),
        Ok(true)
    );
    assert_eq!(b.download(&out).unwrap(), [1.0; 3]);
}

fn a_total_feeds_later_elements<B: Backend>(b: &B) {
    let mut x = b.upload(&[c32(3.0, 0.0), c32(0.0, 4.0)]).unwrap();
    b.fuse((&mut x,), |(x,)| *x /= x.norm_sqr().sum().sqrt()).unwrap();
    assert_eq!(b.download(&x).unwrap(), [c32(0.6, 0.0), c32(0.0, 0.8)]);

    let mut rows = b.upload(&[1.0, 3.0, 10.0, 30.0]).unwrap();
    let variance = b.fuse((rows.view_mut().shaped([2, 2]).unwrap(),), |(x,)| {
        *x -= x.mean_axis(1).insert_axis(1);
        x.norm_sqr().mean()
    });
    assert_eq!((variance, b.download(&rows).unwrap()), (Ok(50.5), vec![-1.0, 1.0, -10.0, 10.0]));
}
