//! Totals of every shape: their accuracy, their edges, and their bits on both backends.

use super::operands::{Operand, random_dim};
use super::plain::first_extreme;
use argand::*;
use argand_testing::exact::ExactSum;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use argand_testing::scaled;

crate::on_each_backend!(
    sums_are_compensated_and_have_the_cpus_bits,
    nothing_overflows_on_the_way,
    a_nan_spoils_only_its_own_sum,
    searches_find_the_first_extreme,
    edges,
    a_total_feeds_later_elements,
    rows_that_are_used_again_give_the_bits_of_separate_calls,
    a_kept_row_survives_an_overflow_and_reaches_later_passes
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

fn a_nan_spoils_only_its_own_sum<B: Backend>(b: &B) {
    let (rows, len) = (3, scaled(70_000, 3000));
    let mut terms = vec![c32(1.0, 2.0); rows * len];
    terms[..len].iter_mut().for_each(|z| z.re = f32::NAN);
    (terms[len + 5].im, terms[2 * len - 1].im) = (f32::INFINITY, -3e38);
    let (x, mut sums) = (b.upload(&terms).unwrap(), b.zeros(rows).unwrap());
    b.fuse((x.view().shaped([rows, len]).unwrap(), &mut sums), |(x, sums)| *sums = x.sum_axis(1))
        .unwrap();
    let len = len as f32;
    assert_same(
        &b.download(&sums).unwrap(),
        &[c32(f32::NAN, 2.0 * len), c32(len, f32::INFINITY), c32(len, 2.0 * len)],
    );
}

/// With many ties, in every layout, and over any set of axes.
fn searches_find_the_first_extreme<B: Backend>(b: &B) {
    let rng = &mut fastrand::Rng::with_seed(11);
    macro_rules! of {
        ($($T:ty: $common:expr, $rare:expr, $order:path;)+) => {$(for _ in 0..scaled(30, 2) {
            let dim = random_dim(scaled(300_000, 3000), rng);
            let (mut x, axes) = (Operand::<$T>::random(&dim, rng), Vec::from_iter((0..dim.len()).filter(|_| rng.u8(..3) > 0)));
            let rarity = 1 << rng.u32(..20);
            x.memory.fill_with(|| if rng.u32(..rarity) == 0 { rng.choice($rare) } else { rng.choice($common) }.unwrap());
            let right = x.array().fold(Some(&axes), |line| {
                let extremes = [|x: &$T, y: &$T| $order(x, y).is_gt(), |x: &$T, y: &$T| $order(x, y).is_lt()];
                let places = [<$T>::gt, <$T>::lt].map(|beats| first_extreme(line, beats) as u64);
                (extremes.map(|beats| line[first_extreme(line, beats)]), places)
            });
            let (memory, len) = (b.upload(&x.memory).unwrap(), right.data.len());
            let (mut values, mut places) = (b.zeros::<[$T; 2]>(len).unwrap(), b.zeros::<[u64; 2]>(len).unwrap());
            // Each alone, so that its terms may be read straight from the operand.
            b.fuse((x.cut.view(memory.view()), values.view_mut().shaped(&right.dim).unwrap()), |(x, out)| {
                *out = Var::from_members([x.max_axes(&axes); 2])
            }).unwrap();
            b.fuse((x.cut.view(memory.view()), places.view_mut().shaped(&right.dim).unwrap()), |(x, out)| {
                *out = Var::from_members([x.argmax_axes(&axes); 2])
            }).unwrap();
            let outputs = (values.view_mut().shaped(&right.dim).unwrap(), places.view_mut().shaped(&right.dim).unwrap());
            b.fuse((x.cut.view(memory.view()), outputs.0, outputs.1), |(x, values, places)| {
                *values = Var::from_members([values.members()[0], x.min_axes(&axes)]);
                *places = Var::from_members([places.members()[0], x.argmin_axes(&axes)]);
            }).unwrap();
            println!("{} of {dim:?} over {axes:?}", stringify!($T));
            let (right_values, right_places): (Vec<_>, Vec<_>) = right.data.into_iter().unzip();
            assert_same(b.download(&values).unwrap().as_flattened(), right_values.as_flattened());
            assert!(b.download(&places).unwrap() == right_places);
        })+};
    }
    of! {
        f32: [-0.0, -1.0, 0.0], [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e-45], f32::total_cmp;
        f64: [-0.0, 0.0, -2.0], [-f64::NAN, f64::MAX, f64::NEG_INFINITY, 5.0], f64::total_cmp;
        u8: [7, 130], [0, 131, 255], Ord::cmp;
        i16: [-3, -2], [i16::MIN, -1, i16::MAX], Ord::cmp;
        u64: [5, 1 << 63], [0, u64::MAX], Ord::cmp;
    }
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

/// Fused, a GPU takes a row through several rounds, and keeps values in shared memory between them.
fn rows_that_are_used_again_give_the_bits_of_separate_calls<B: Backend>(b: &B) {
    type Step<T> = fn(Var<T>, &[usize]) -> Var<T>;
    fn of<B: Backend, T: Element>(
        b: &B,
        dim: &[usize],
        steps: [Step<T>; 2],
        rng: &mut fastrand::Rng,
    ) {
        let (axes, count) = (&Vec::from_iter(1..dim.len()), dim.iter().product());
        let terms = vector::<T>(count, Kind::Uniform, rng);
        let [mut apart, mut fused] = [(); 2].map(|()| b.upload(&terms).unwrap());
        for step in steps {
            b.fuse((apart.view_mut().shaped(dim).unwrap(),), |(x,)| *x = step(*x, axes)).unwrap();
        }
        let x = b.upload(&terms).unwrap();
        let operands = (x.view().shaped(dim).unwrap(), fused.view_mut().shaped(dim).unwrap());
        b.fuse(operands, |(x, out)| *out = steps[1](steps[0](x, axes), axes)).unwrap();
        println!("{} of {dim:?}", T::KIND.name());
        assert_same(&b.download(&fused).unwrap(), &b.download(&apart).unwrap());
    }
    fn spread<T: Element>(totals: Var<T>, axes: &[usize]) -> Var<T> {
        axes.iter().fold(totals, |totals, &axis| totals.insert_axis(axis))
    }
    let rng = &mut fastrand::Rng::with_seed(13);
    let dims: [&[usize]; 7] =
        [&[700, 32], &[300, 129], &[67, 1001], &[9, 4096], &[3, 9000], &[40, 7, 49], &[70_000, 36]];
    for dim in &dims[..scaled(7, 3)] {
        macro_rules! softmax {
            ($($R:ty),+) => {$(
                of::<B, $R>(b, dim, [|x, axes| (x - spread(x.max_axes(axes), axes)).exp(), |x, axes| x / spread(x.sum_axes(axes), axes)], rng);
            )+};
        }
        softmax!(f32, f64, f16);
        of::<B, Complex64>(
            b,
            dim,
            [
                |x, axes| x - spread(x.mean_axes(axes), axes),
                |x, axes| x / spread(x.norm_sqr().sum_axes(axes), axes),
            ],
            rng,
        );
    }
}

/// Each row's sum overflows halfway, so a GPU's threads add some terms again. The terms are costly, so they are kept.
fn a_kept_row_survives_an_overflow_and_reaches_later_passes<B: Backend>(b: &B) {
    let (rows, len) = (scaled(40_000, 5), 256);
    let term = |k: usize| match k % len {
        128..160 => 127.0,
        192..224 => -127.0,
        _ => (100 + k % 7) as f32,
    };
    let terms = Vec::from_iter((0..rows * len).map(term));
    let power = |x: f32| f64::from(x.signum()) * f64::from(x.abs()).exp2();
    let sums =
        Vec::from_iter(terms.chunks(len).map(|row| row.iter().copied().map(power).sum::<f64>()));
    let (x, dim) = (b.upload(&terms).unwrap(), [rows, len]);
    for is_needed_later in [false, true] {
        let [mut out, mut flipped] = [(); 2].map(|()| b.zeros::<f32>(rows * len).unwrap());
        let outputs = [out.view_mut(), flipped.view_mut()].map(|own| own.shaped(dim).unwrap());
        let [first, second] = outputs;
        b.fuse((x.view().shaped(dim).unwrap(), first, second), |(x, out, flipped)| {
            let sizes = (x.abs() - x.max_axis(1).insert_axis(1) + 127.0).exp2();
            let powers = x.lt(0.0).select(-sizes, sizes);
            *out = powers / powers.sum_axis(1).insert_axis(1);
            let later = || powers.invert_axis(0) + out.max_all() * 0.0;
            *flipped = if is_needed_later { later() } else { *out };
        })
        .unwrap();
        let share = |(k, &x): (usize, &f32)| power(x) as f32 / sums[k / len] as f32;
        assert_same(
            &b.download(&out).unwrap(),
            &Vec::from_iter(terms.iter().enumerate().map(share)),
        );
        if is_needed_later {
            let powers = terms.rchunks(len).flatten().map(|&x| power(x) as f32);
            assert_same(&b.download(&flipped).unwrap(), &Vec::from_iter(powers));
        }
    }
}
