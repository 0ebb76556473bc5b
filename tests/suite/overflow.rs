//! Totals whose terms, or whose sums so far, are beyond the largest float.

use argand::*;
use argand_testing::numbers::assert_same;
use argand_testing::scaled;
use fastrand::Rng;

crate::on_each_backend!(
    sums_come_back_from_beyond_the_range,
    sums_and_dots_beyond_the_range_are_exact,
    products_overflow_only_where_they_must,
    sizes_beyond_the_range_keep_their_order,
);

fn sums_come_back_from_beyond_the_range<B: Backend>(b: &B) {
    sums_of::<B, Complex64>(b, 1e308);
    sums_of::<B, Complex32>(b, 3e38);
    sums_of::<B, ComplexBf16>(b, 3e38);
}

fn sums_of<B: Backend, Z: ComplexFloat>(b: &B, huge: f64) {
    let (huge, infinity) = (huge.cast::<Z::Real>().cast::<f64>(), f64::INFINITY);
    let cases = [
        ([huge, -huge].repeat(129), 0.0),
        ([huge, -huge].repeat(scaled(40_001, 2001)), 0.0),
        (vec![huge, huge, -huge], huge),
        (vec![-huge, -huge, infinity], infinity),
        (vec![huge, huge], infinity),
        (vec![infinity, huge, -infinity], f64::NAN),
    ];
    for (terms, right) in cases {
        // The other part is tiny, and must not be scaled with this one.
        let tiny = 2.0_f64.powi(-130);
        let x: Vec<Z> = terms.iter().map(|&re| c64(re, tiny).cast()).collect();
        let right = c64(right, tiny * terms.len() as f64).cast();
        assert_same(&[b.sum(&b.upload(&x).unwrap()).unwrap()], &[right]);
    }
}

fn sums_and_dots_beyond_the_range_are_exact<B: Backend>(b: &B) {
    exact::<B, Complex32>(b, 127);
    exact::<B, Complex64>(b, 1023);
}

/// Whole multiples of a huge unit, which cancel but for a last small one. Threads, blocks and the
/// last block all overflow on the way, in vectors, in columns and across a block.
fn exact<B: Backend, Z: FullPrecision>(b: &B, top: i32) {
    let (unit, mut rng) = (2.0_f64.powi(top - 10), Rng::with_seed(13));
    let number = |(re, im): (i32, i32)| (c64(re, im) * unit).cast::<Z>();
    let (rows, columns) = (scaled(300_001, 3001), 3);
    let mut column = |last| {
        let mut half: Vec<_> =
            (0..rows / 2).map(|_| (rng.i32(0..2000), -rng.i32(0..2000))).collect();
        let mut negated: Vec<_> = half.iter().map(|&(re, im)| (-re, -im)).collect();
        rng.shuffle(&mut negated);
        half.extend(negated.into_iter().chain([last]));
        half.into_iter().map(number).collect::<Vec<_>>()
    };
    let lasts = [(1, 2), (-3, 0), (7, 5)];
    let values = b.upload(&lasts.map(&mut column).concat()).unwrap();
    let by_columns = values.view().block(rows, columns, rows, Layout::ColumnMajor).unwrap();
    let mut turned = b.zeros::<Z>(rows * columns).unwrap();
    let mut by_rows = turned.view_mut().block(rows, columns, columns, Layout::RowMajor).unwrap();
    b.copy(&by_columns, &mut by_rows).unwrap();

    let (factor, mut each) =
        (b.upload(&[c64(0, 16).cast::<Z>()]).unwrap(), b.zeros::<Z>(3).unwrap());
    let factors = factor.view().strided(rows, 0).unwrap().broadcast(columns).unwrap();
    for x in [by_columns, by_rows.view(), by_columns.reversed()] {
        assert_eq!((b.sum(&x), b.dotu(&x, &factors)), (Ok(number((5, 7))), Ok(number((-112, 80)))));
        b.sum_into(&x, &mut each).unwrap();
        assert_eq!(b.download(&each).unwrap(), lasts.map(number));
        b.dotc_into(&x, &factors, &mut each).unwrap();
        assert_eq!(b.download(&each).unwrap(), lasts.map(|(re, im)| number((16 * im, 16 * re))));
    }
}

fn products_overflow_only_where_they_must<B: Backend>(b: &B) {
    let upload = |values: &[Complex32]| b.upload(values).unwrap();
    let x = upload(&[c32(1e20, 1e20)]);
    assert_eq!(b.dotc(&x, &x), Ok(c32(f32::INFINITY, 0.0)));
    let (x, y) =
        (upload(&[c32(0.0, 1e-20), c32(1e30, 1e30)]), upload(&[Complex32::ONE, c32(1e30, 1e30)]));
    assert_eq!(b.dotc(&x, &y), Ok(c32(f32::INFINITY, -1e-20)));
    let (x, y) =
        (upload(&[c32(f32::MAX, 0.0); 2]), upload(&[c32(f32::MAX, 0.0), c32(-f32::MAX, 0.0)]));
    assert_eq!(b.dotu(&x, &y), Ok(Complex32::ZERO));
    let (x, y) = (upload(&[c32(f32::INFINITY, 1e30)]), upload(&[c32(1e-45, 1e30)]));
    assert_eq!(b.dotu(&x, &y), Ok(c32(f32::INFINITY, f32::INFINITY)));
    let x = b.upload(&vec![c64(1e200, -3e199); 5000]).unwrap();
    assert_eq!(b.dotc(&x, &x), Ok(c64(f64::INFINITY, 0.0)));
}

fn sizes_beyond_the_range_keep_their_order<B: Backend>(b: &B) {
    ranks::<B, Complex32>(b, 1e38);
    ranks::<B, ComplexBf16>(b, 1e38);
    ranks::<B, Complex64>(b, 5.3e307);
}

fn ranks<B: Backend, Z: ComplexFloat>(b: &B, unit: f64) {
    let infinity = Z::Scalar::literal(f64::INFINITY);
    for len in [5, 20_000] {
        let mut values = vec![c64(3.3 * unit, 0.0).cast::<Z>(); len];
        let rising = [2.5, 2.75, 3.0].map(|size| c64(size, -size) * unit);
        for (k, z) in (1..).zip(rising.into_iter().chain([c64(0.0, f64::INFINITY)])) {
            // Each later one is larger, and it ties with the very last.
            let index = k * len / 5 - 1;
            (values[index], values[len - 1]) = (z.cast(), z.conj().cast());
            let x = b.upload(&values).unwrap();
            assert_eq!((b.iamax(&x), b.peak(&x)), (Ok(Some(index)), Ok(Some((index, infinity)))));
        }
        values[len - 1] = c64(f64::NAN, 0.0).cast();
        assert_eq!(b.iamax(&b.upload(&values).unwrap()), Ok(Some(len - 1)));
    }
}
