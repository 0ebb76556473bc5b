//! Scatters, against exact sums.

use super::*;
use crate::formulas::operands::random_dim;
use argand_testing::exact::ExactSum;

crate::on_each_backend!(
    random_scatters_are_right,
    a_bins_error_grows_neither_with_its_count_nor_with_its_neighbours,
    every_size_of_float_comes_back_whole,
    infinities_and_nans_stay_in_their_bins,
    no_terms_give_zeros,
    no_bins_leave_the_other_work_done,
);

/// The terms that each bin is given.
fn gathered<T: Copy>(
    x: &Array<T>,
    axis: usize,
    indices: &Array<i32>,
    dim: &[usize],
) -> Vec<Vec<T>> {
    let mut next = 0..;
    let numbers = Array::from_fn(dim, |_| next.next()).take(axis, indices, None);
    let mut bins = vec![Vec::new(); dim.iter().product()];
    for (number, term) in numbers.zip(x, |number, term| (number, term)).unwrap().data {
        number.into_iter().for_each(|number: usize| bins[number].push(term));
    }
    bins
}

/// Each part must be the exact sum, rounded, but for a tiny share of its largest term.
fn check_floats<B: Backend, T: Floating>(
    b: &B,
    x: &Array<T>,
    axis: usize,
    indices: &Array<i32>,
    dim: &[usize],
    rng: &mut Rng,
) {
    let made =
        computed(b, (x, indices), dim, rng, |x, indices| x.scatter_add(axis, indices, dim[axis]));
    for (k, (terms, &made)) in gathered(x, axis, indices, dim).iter().zip(&made.data).enumerate() {
        for part in [|z: Complex64| z.re, |z: Complex64| z.im] {
            let (mut sum, mut largest) = (ExactSum::default(), 0.0_f64);
            for term in terms.iter().map(|&term| part(wide(term))) {
                sum.add(term);
                largest = largest.max(term.abs());
            }
            let most = (roundoff::<T>() + f64::EPSILON) * sum.rounded().abs()
                + roundoff::<T>() * largest / 4096.0;
            assert!(
                (part(wide(made)) - sum.rounded()).abs() <= most,
                "bin {k} is {:?}, not {}",
                wide(made),
                sum.rounded()
            );
        }
    }
}

fn check_whole<B: Backend, T: Element + Arithmetic + Into<i64>>(
    b: &B,
    own: &[usize],
    axis: usize,
    indices: &Array<i32>,
    dim: &[usize],
    rng: &mut Rng,
) {
    let x = Array::<T> { dim: own.into(), data: vector(own.iter().product(), None, rng) };
    let made =
        computed(b, (&x, indices), dim, rng, |x, indices| x.scatter_add(axis, indices, dim[axis]));
    let low_bits = |x: i64| x << (64 - 8 * size_of::<T>());
    for (terms, &made) in gathered(&x, axis, indices, dim).iter().zip(&made.data) {
        assert_eq!(
            low_bits(made.into()),
            low_bits(terms.iter().fold(0, |sum, &term| sum.wrapping_add(term.into())))
        );
    }
}

fn random_scatters_are_right<B: Backend>(b: &B) {
    with_seeds::<B>(48, |seed, rng| {
        let mut own =
            random_dim(scaled(if seed.is_multiple_of(5) { 100_000 } else { 5000 }, 2000), rng);
        let axis = rng.usize(..own.len());
        let end = rng
            .usize(axis + usize::from(own.len() == 8)..=own.len())
            .max(axis + usize::from(rng.u8(..8) > 0));
        let others: usize = own[..axis].iter().chain(&own[end..]).product();
        let most = [4, 300, 20_000][rng.usize(..3)];
        let len = rng.usize(1..=most.min(200_000 / others));
        let indices = &Array::from_fn(&own[axis..end], |_| rng.i32(-1..=len as i32));
        let dim = &[&own[..axis], &[len], &own[end..]].concat();
        own[axis..end].iter_mut().for_each(|len| *len = if rng.u8(..6) == 0 { 1 } else { *len });
        println!("seed {seed}: {own:?} at {:?} to {dim:?}", indices.dim);
        match seed % 6 {
            0 => check_floats(
                b,
                &noise::<f32>(&own, rng).map(|x| x.powi(9)),
                axis,
                indices,
                dim,
                rng,
            ),
            1 => check_floats(b, &noise::<Complex32>(&own, rng), axis, indices, dim, rng),
            2 => check_floats(
                b,
                &noise::<f64>(&own, rng).map(|x| x.powi(15)),
                axis,
                indices,
                dim,
                rng,
            ),
            3 => check_floats(b, &noise::<Complex64>(&own, rng), axis, indices, dim, rng),
            4 => check_whole::<B, i16>(b, &own, axis, indices, dim, rng),
            _ => check_whole::<B, i64>(b, &own, axis, indices, dim, rng),
        }
    });
}

fn a_bins_error_grows_neither_with_its_count_nor_with_its_neighbours<B: Backend>(b: &B) {
    let len = scaled(2_000_000, 4000);
    let mut x = Array::from_fn(&[len], |index| {
        [c32(0.1, -1e-30), c32(1e-12, 3e30), c32(1e-41, 0.0)][index[0] % 3]
    });
    x.data[1].re = 1.0;
    let indices = Array::from_fn(&[len], |index| index[0] as i32 % 3);
    check_floats(b, &x, 0, &indices, &[3], &mut Rng::with_seed(1));
}

fn every_size_of_float_comes_back_whole<B: Backend>(b: &B) {
    fn check<B: Backend, T: Floating>(b: &B, rng: &mut Rng) {
        let x = line(&vector::<T>(5000, None, rng));
        let made = computed(
            b,
            (&x, &Array::from_fn(&x.dim, |index| index[0] as i32)),
            &x.dim,
            rng,
            |x, at| x.scatter_add(0, at, 5000),
        );
        assert_same(&made.data, &x.map(|x| x + T::default()).data);
    }
    check::<B, f32>(b, &mut Rng::with_seed(1));
    check::<B, Complex64>(b, &mut Rng::with_seed(2));
}

fn infinities_and_nans_stay_in_their_bins<B: Backend>(b: &B) {
    let (inf, nan, most) = (f32::INFINITY, f32::NAN, f32::MAX);
    let bins = [
        [inf, 1.0, inf],
        [-inf, most, most],
        [inf, 2.0, -inf],
        [1.0, nan, inf],
        [most, most, -most],
        [most, most, 1.0],
        [1.0, 2.0, -3.0],
    ];
    let x = line(&Vec::from_iter(
        bins.as_flattened().iter().map(|&re| c32(re, 1.0)).chain([c32(nan, nan)]),
    ));
    let indices = Array::from_fn(&x.dim, |index| index[0] as i32 / 3);
    let made = computed(b, (&x, &indices), &[7], &mut Rng::with_seed(1), |x, indices| {
        x.scatter_add(0, indices, 7)
    });
    assert_same(&made.data, &[inf, -inf, nan, nan, most, inf, 0.0].map(|re| c32(re, 3.0)));
}

fn no_terms_give_zeros<B: Backend>(b: &B) {
    let (x, indices, mut out) =
        (b.zeros::<f32>(0).unwrap(), b.zeros::<u8>(0).unwrap(), b.upload(&[1.0_f32; 3]).unwrap());
    b.fuse((&x, &indices, &mut out), |(x, indices, out)| *out = x.scatter_add(0, indices, 3))
        .unwrap();
    assert_eq!(b.download(&out).unwrap(), [0.0; 3]);
}

fn no_bins_leave_the_other_work_done<B: Backend>(b: &B) {
    let (x, indices) = (b.upload(&[1.0_f32, 2.0, 3.0]).unwrap(), b.upload(&[0, 1, 0]).unwrap());
    let [mut doubled, mut bins] = [3, 0].map(|len| b.zeros::<f32>(len).unwrap());
    let sum = b.fuse((&x, &indices, &mut doubled, &mut bins), |(x, indices, doubled, bins)| {
        (*doubled, *bins) = (x * 2.0, (x * x).scatter_add(0, indices, 0));
        (x * x).sum()
    });
    assert_eq!((sum, b.download(&doubled).unwrap()), (Ok(14.0), vec![2.0, 4.0, 6.0]));
}
