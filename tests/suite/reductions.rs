//! Reductions: their accuracy against exact integers, and their special values.

use crate::{for_each_type, z};
use argand::*;
use argand_testing::scaled;
use fastrand::Rng;

crate::on_each_backend!(
    small_cases,
    sums_are_the_exact_ones_rounded_once,
    cancellation_loses_nothing,
    nrm2_neither_overflows_nor_underflows,
    infinities_stay_and_nans_win,
    the_first_of_equals_wins,
    positions_count_in_the_order_of_a_download,
    totals_feed_later_calls,
);

fn small_cases<B: Backend>(b: &B) {
    for_each_type!(small_cases_of(b));
}

fn small_cases_of<B: Backend, Z: ComplexFloat>(b: &B) {
    let real = Z::Scalar::literal;
    let x = b.upload(&[z::<Z>(4, 4), z(0, -7), z(-4, 2), z(4, -2)]).unwrap();
    let y = b.upload(&[z::<Z>(1, 0), z(0, 1), z(2, 0), z(0, 0)]).unwrap();
    assert_eq!(b.sum(&x), Ok(z(4, -3)));
    assert_eq!(b.dotu(&x, &y), Ok(z(3, 8)));
    assert_eq!(b.dotc(&x, &y), Ok(z(-11, -8)));
    assert_eq!((b.nrm2(&x), b.asum(&x)), (Ok(real(11.0)), Ok(real(27.0))));
    assert_eq!((b.iamax(&x), b.peak(&x)), (Ok(Some(0)), Ok(Some((1, real(7.0))))));

    let none = b.zeros::<Z>(0).unwrap();
    assert_eq!(
        (b.sum(&none), b.dotc(&none, &none), b.nrm2(&none)),
        (Ok(z(0, 0)), Ok(z(0, 0)), Ok(real(0.0)))
    );
    assert_eq!((b.iamax(&none), b.peak(&none)), (Ok(None), Ok(None)));
}

fn sums_are_the_exact_ones_rounded_once<B: Backend>(b: &B) {
    rounded_once::<B, Complex32>(b, 24, |n| n as f32);
    rounded_once::<B, Complex64>(b, 50, |n| n as f64);
}

/// Whole parts of `bits` bits, whose products and sums an `i128` holds.
fn rounded_once<B: Backend, Z: FullPrecision>(b: &B, bits: u32, round: fn(i128) -> Z::Scalar) {
    let mut rng = Rng::with_seed(4);
    let mut draw = || -> Vec<[i128; 2]> {
        (0..scaled(1_000_003, 5003))
            .map(|_| [(); 2].map(|()| rng.i128(-(1 << bits)..1 << bits)))
            .collect()
    };
    let (xs, ys) = (draw(), draw());
    let number = |[re, im]: [i128; 2]| Z::new(round(re), round(im));
    let [x, y] = [&xs, &ys]
        .map(|values| b.upload(&values.iter().copied().map(number).collect::<Vec<_>>()).unwrap());
    let exact = |term: &dyn Fn([i128; 2], [i128; 2]) -> [i128; 2]| {
        xs.iter()
            .zip(&ys)
            .map(|(&x, &y)| term(x, y))
            .fold([0, 0], |sum, term| [sum[0] + term[0], sum[1] + term[1]])
    };

    assert_eq!(b.sum(&x).unwrap(), number(exact(&|x, _| x)));
    assert_eq!(
        b.dotu(&x, &y).unwrap(),
        number(exact(&|[a, b], [c, d]| [a * c - b * d, a * d + b * c]))
    );
    assert_eq!(
        b.dotc(&x, &y).unwrap(),
        number(exact(&|[a, b], [c, d]| [a * c + b * d, a * d - b * c]))
    );
    let [magnitudes, squares] = exact(&|[a, b], _| [a.abs() + b.abs(), a * a + b * b]);
    assert_eq!(b.asum(&x), Ok(round(magnitudes)));
    // The root is far above 2^precision, so a half added to its floor rounds as the true root does.
    assert_eq!(b.nrm2(&x), Ok(round(2 * squares.isqrt() + 1) * Z::Scalar::literal(0.5)));
}

fn cancellation_loses_nothing<B: Backend>(b: &B) {
    let mut rng = Rng::with_seed(5);
    let large = (0..scaled(50_000, 2000)).map(|_| c32(rng.i32(..) as f32, rng.i16(..).into()));
    let mut values: Vec<_> = large.flat_map(|z| [z, -z]).chain([c32(1.0, -3.0)]).collect();
    rng.shuffle(&mut values);
    assert_eq!(b.sum(&b.upload(&values).unwrap()), Ok(c32(1.0, -3.0)));
}

fn nrm2_neither_overflows_nor_underflows<B: Backend>(b: &B) {
    for exponent in [-149, -140, -126, -70, 0, 60, 118] {
        let scale = 2.0_f64.powi(exponent);
        let x =
            b.upload(&vec![c64(3.0 * scale, -4.0 * scale).cast::<Complex32>(); 10_000]).unwrap();
        assert_eq!(b.nrm2(&x), Ok((500.0 * scale) as f32), "2^{exponent}");
    }
    for scale in [5e-324, 2.0_f64.powi(-600), 2.0_f64.powi(600), 2.0_f64.powi(1014)] {
        assert_eq!(
            b.nrm2(&b.upload(&vec![c64(3.0 * scale, 4.0 * scale); 10_000]).unwrap()),
            Ok(500.0 * scale)
        );
    }
    let mut rising: Vec<_> =
        (-1074..500).map(|n| c64(2.0_f64.powi(n / 2) * 2.0_f64.powi(n - n / 2), 0.0)).collect();
    rising.extend([c64(0.0, f64::MAX), Complex64::ZERO]);
    assert_eq!(b.nrm2(&b.upload(&rising).unwrap()), Ok(f64::MAX));
    assert_eq!(b.nrm2(&b.upload(&[c32(f32::MAX, f32::MAX)]).unwrap()), Ok(f32::INFINITY));
    assert_eq!(b.nrm2(&b.zeros::<Complex32>(100).unwrap()), Ok(0.0));
}

fn infinities_stay_and_nans_win<B: Backend>(b: &B) {
    let (infinity, mut values) = (f32::INFINITY, vec![c32(1.0, 1.0); 20_000]);
    let ones = b.upload(&values).unwrap();
    values[777].re = -infinity;
    let x = b.upload(&values).unwrap();
    assert_eq!(b.sum(&x), Ok(c32(-infinity, 20_000.0)));
    assert_eq!(b.dotu(&x, &ones), Ok(c32(-infinity, -infinity)));
    assert_eq!(
        (b.nrm2(&x), b.asum(&x), b.peak(&x)),
        (Ok(infinity), Ok(infinity), Ok(Some((777, infinity))))
    );

    (values[12_345], values[19_000]) = (c32(infinity, f32::NAN), c32(f32::NAN, 0.0));
    let x = b.upload(&values).unwrap();
    assert!(
        b.nrm2(&x).unwrap().is_nan() && b.asum(&x).unwrap().is_nan() && b.sum(&x).unwrap().is_nan()
    );
    assert_eq!(b.iamax(&x), Ok(Some(12_345)));
    assert!(b.peak(&x).unwrap().is_some_and(|(index, size)| index == 12_345 && size.is_nan()));
}

fn the_first_of_equals_wins<B: Backend>(b: &B) {
    let mut values = vec![Complex64::ZERO; 30_000];
    assert_eq!(b.peak(&b.upload(&values).unwrap()), Ok(Some((0, 0.0))));
    (values[700], values[1030], values[29_999]) = (c64(3, 4), c64(-4, 3), c64(4, -3));
    let x = b.upload(&values).unwrap();
    assert_eq!((b.iamax(&x), b.peak(&x)), (Ok(Some(700)), Ok(Some((700, 5.0)))));
    assert_eq!(b.iamax(&x.view().reversed()), Ok(Some(0)));
}

fn positions_count_in_the_order_of_a_download<B: Backend>(b: &B) {
    let x = b.upload(&[1, 2, 6, 3, 5, 4].map(|re| z::<Complex32>(re, 0))).unwrap();
    let pair = x.view().block(1, 2, 1, Layout::ColumnMajor).unwrap();
    assert_eq!(b.iamax(&pair.strided(3, 0).unwrap().transposed()), Ok(Some(3)));
    for layout in [Layout::ColumnMajor, Layout::RowMajor] {
        for (leading, stride) in [0, 1, 2].into_iter().flat_map(|l| [-1, 0, 1].map(|s| (l, s))) {
            let block = x.view().block(2, 3, leading, layout).unwrap().strided(2, stride).unwrap();
            for view in [block, block.transposed()] {
                let sizes: Vec<_> = b.download(&view).unwrap().iter().map(|z| z.re as u8).collect();
                let first = sizes.iter().position(|size| Some(size) == sizes.iter().max());
                assert_eq!(b.iamax(&view), Ok(first), "{view:?}");
                assert_eq!(b.peak(&view).unwrap().map(|peak| peak.0), first, "{view:?}");
            }
        }
    }
}

fn totals_feed_later_calls<B: Backend>(b: &B) {
    let mut x = b.upload(&[c32(3.0, 0.0), c32(0.0, 4.0), c32(0.0, -2.0), c32(0.0, 0.0)]).unwrap();
    let mut block = x.view_mut().block(2, 2, 2, Layout::ColumnMajor).unwrap();
    let (mut norms, mut index) = (b.zeros::<f32>(2).unwrap(), b.zeros::<u64>(2).unwrap());
    b.nrm2_into(&block, &mut norms).and(b.scale(&norms, &mut block)).unwrap();
    b.peak_into(&block, &mut index, &mut norms).unwrap();
    assert_eq!((b.download(&index), b.download(&norms)), (Ok(vec![1, 0]), Ok(vec![20.0, 4.0])));
    b.asum_into(&block, &mut norms.slice_mut(1..).unwrap())
        .and(b.iamax_into(&block.view().reversed(), &mut index))
        .unwrap();
    assert_eq!((b.download(&index), b.download(&norms)), (Ok(vec![0, 1]), Ok(vec![20.0, 39.0])));

    let mut sums = b.zeros::<Complex32>(3).unwrap();
    b.sum_into(&block, &mut sums.slice_mut(0..1).unwrap()).unwrap();
    b.dotc_into(&block, &block, &mut sums.slice_mut(1..2).unwrap()).unwrap();
    b.dotu_into(&block, &block, &mut sums.slice_mut(2..3).unwrap()).unwrap();
    assert_eq!(b.download(&sums).unwrap(), [c32(15.0, 16.0), c32(641.0, 0.0), c32(-191.0, 0.0)]);
}
