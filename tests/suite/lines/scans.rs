//! Scans, against exact sums and plain loops of higher precision.

use super::*;
use crate::formulas::operands::random_dim;
use argand_testing::exact::ExactSum;
use std::ops::Mul;

crate::on_each_backend!(
    random_scans_are_right,
    a_running_sums_error_does_not_grow,
    a_steady_factors_rounding_does_not_add_up,
    infinities_and_nans_go_where_a_plain_loop_takes_them,
    nothing_overflows_that_a_plain_loop_keeps_finite,
    a_scan_may_overwrite_its_terms,
);

/// The elements of each line in turn.
fn by_lines<T: Copy>(array: &Array<T>, axis: usize) -> Vec<T> {
    let others = (0..array.dim.len()).filter(|&own| own != axis);
    array.permuted(&Vec::from_iter(others.chain([axis]))).data
}

fn check_sums<B: Backend, T: Floating>(b: &B, x: &Array<T>, axis: usize, rng: &mut Rng) {
    let made = computed(b, (x, &line(&[0_u8])), &x.dim, rng, |x, _| x.cumsum(axis));
    for (terms, made) in
        by_lines(x, axis).chunks(x.dim[axis]).zip(by_lines(&made, axis).chunks(x.dim[axis]))
    {
        let (mut sums, mut size) = (<[ExactSum; 2]>::default(), 0.0);
        for (k, (&term, &made)) in terms.iter().zip(made).enumerate() {
            size += wide(term).abs();
            for (sum, part) in sums.iter_mut().zip([|z: Complex64| z.re, |z: Complex64| z.im]) {
                sum.add(part(wide(term)));
                // The reference is itself rounded to f64.
                let most = (roundoff::<T>() + f64::EPSILON) * sum.rounded().abs()
                    + 200.0 * roundoff::<T>().powi(2) * size;
                assert!(
                    (part(wide(made)) - sum.rounded()).abs() <= most,
                    "element {k} is {:?}",
                    wide(made)
                );
            }
        }
    }
}

/// Against a loop in f64, which also bounds the error. So `T` is of single precision, or else that loop's errors count.
fn check_recurrence<B: Backend, T: Floating + Mul<A, Output = T>, A: Floating>(
    b: &B,
    dim: &[usize],
    axis: usize,
    rng: &mut Rng,
) {
    let own = Vec::from_iter(dim.iter().map(|&len| if rng.bool() { len } else { 1 }));
    let (terms, factors) = (noise::<T>(dim, rng), noise::<A>(&own, rng));
    let factors = factors
        .map(|a| A::from_complex_twin((wide(a).signum() * (1.0 - wide(a).abs() / 40.0)).cast()));
    let made =
        computed(b, (&terms, &factors), dim, rng, |terms, factors| terms.recurrence(axis, factors));
    let steps = by_lines(&terms.zip(&factors, |b, a| (wide(b), wide(a))).unwrap(), axis);
    for (steps, made) in steps.chunks(dim[axis]).zip(by_lines(&made, axis).chunks(dim[axis])) {
        let (mut y, mut size) = (Complex64::ZERO, 0.0);
        for (k, (&(b, a), &made)) in steps.iter().zip(made).enumerate() {
            (y, size) = (a * y + b, a.abs() * size + b.abs());
            assert!(
                (wide(made) - y).abs() <= 16.0 * roundoff::<T>() * size,
                "element {k} is {:?}, not {y:?}",
                wide(made)
            );
        }
    }
}

fn check_products<B: Backend, T: Floating>(b: &B, dim: &[usize], axis: usize, rng: &mut Rng) {
    let x = noise::<T>(dim, rng)
        .map(|x| T::from_complex_twin((wide(x).signum() * (wide(x).re / 64.0).exp()).cast()));
    let made = computed(b, (&x, &line(&[0_u8])), dim, rng, |x, _| x.cumprod(axis));
    for (terms, made) in
        by_lines(&x, axis).chunks(dim[axis]).zip(by_lines(&made, axis).chunks(dim[axis]))
    {
        let mut product = Complex64::ONE;
        for (k, (&term, &made)) in terms.iter().zip(made).enumerate() {
            product *= wide(term);
            let most = 24.0 * roundoff::<T>() + 4.0 * (k as f64).sqrt() * f64::EPSILON;
            assert!(
                (wide(made) / product - 1.0).abs() <= most,
                "element {k} is {:?}, not {product:?}",
                wide(made)
            );
        }
    }
}

fn check_whole<B: Backend, T: Element + Arithmetic + Into<i64>>(
    b: &B,
    dim: &[usize],
    axis: usize,
    rng: &mut Rng,
) {
    let (x, multiplies) =
        (Array::<T> { dim: dim.into(), data: vector(dim.iter().product(), None, rng) }, rng.bool());
    let made = computed(b, (&x, &line(&[0_u8])), dim, rng, |x, _| {
        if multiplies { x.cumprod(axis) } else { x.cumsum(axis) }
    });
    let low_bits = |x: i64| x << (64 - 8 * size_of::<T>());
    for (terms, made) in
        by_lines(&x, axis).chunks(dim[axis]).zip(by_lines(&made, axis).chunks(dim[axis]))
    {
        let mut total = i64::from(multiplies);
        for (&term, &made) in terms.iter().zip(made) {
            total = if multiplies {
                total.wrapping_mul(term.into())
            } else {
                total.wrapping_add(term.into())
            };
            assert_eq!(low_bits(made.into()), low_bits(total));
        }
    }
}

fn random_scans_are_right<B: Backend>(b: &B) {
    with_seeds::<B>(88, |seed, rng| {
        let dim =
            &random_dim(scaled(if seed.is_multiple_of(3) { 200_000 } else { 10_000 }, 10_000), rng);
        let longest = (0..dim.len()).max_by_key(|&axis| dim[axis]).unwrap();
        let axis = if rng.bool() { longest } else { rng.usize(..dim.len()) };
        println!("seed {seed}: {dim:?} along {axis}");
        match seed % 11 {
            0 => check_sums(b, &noise::<f32>(dim, rng), axis, rng),
            1 => check_sums(b, &noise::<Complex32>(dim, rng), axis, rng),
            2 => check_sums(b, &noise::<Complex64>(dim, rng), axis, rng),
            3 => check_recurrence::<B, f32, f32>(b, dim, axis, rng),
            4 => check_recurrence::<B, Complex32, f32>(b, dim, axis, rng),
            5 => check_recurrence::<B, Complex32, Complex32>(b, dim, axis, rng),
            6 => check_recurrence::<B, Complex64, Complex64>(b, dim, axis, rng),
            7 => check_products::<B, Complex32>(b, dim, axis, rng),
            8 => check_products::<B, f64>(b, dim, axis, rng),
            9 => check_whole::<B, i8>(b, dim, axis, rng),
            _ => check_whole::<B, i64>(b, dim, axis, rng),
        }
    });
}

fn a_running_sums_error_does_not_grow<B: Backend>(b: &B) {
    let rng = &mut Rng::with_seed(1);
    for dim in [[scaled(3_000_000, 20_000), 1], [scaled(50_000, 3000), 40]] {
        check_sums(b, &Array::from_fn(&dim, |_| 0.1_f32), 0, rng);
    }
}

/// An oscillator, whose phase would drift by a rounding error for each segment.
fn a_steady_factors_rounding_does_not_add_up<B: Backend>(b: &B) {
    let (mut impulse, turn) =
        (line(&vec![Complex32::ZERO; scaled(1 << 20, 10_000)]), Complex32::cis(0.1));
    impulse.data[0] = Complex32::ONE;
    let made =
        computed(b, (&impulse, &line(&[turn])), &impulse.dim, &mut Rng::with_seed(1), |x, a| {
            x.recurrence(0, a)
        });
    let mut power = Complex64::ONE;
    for made in made.data {
        assert!((wide(made) / power - 1.0).abs() < 24.0 * roundoff::<f32>());
        power *= wide(turn);
    }
}

/// A running sum, a running product and a recurrence, each beside the plain loop.
fn scans_and_loops<B: Backend>(b: &B, x: &[f32], a: &[f32]) -> [[Vec<f32>; 2]; 3] {
    let of = |formula: &dyn Fn(Var<f32>, Var<f32>) -> Var<f32>,
              mut y: f32,
              step: fn(f32, f32, f32) -> f32| {
        let made =
            computed(b, (&line(x), &line(a)), &[x.len()], &mut Rng::with_seed(1), formula).data;
        let plain = x.iter().zip(a).map(|(&x, &a)| {
            y = step(y, x, a);
            y
        });
        [made, plain.collect()]
    };
    [
        of(&|x, _| x.cumsum(0), -0.0, |y, x, _| y + x),
        of(&|_, a| a.cumprod(0), 1.0, |y, _, a| y * a),
        of(&|x, a| x.recurrence(0, a), 0.0, |y, x, a| a.mul_add(y, x)),
    ]
}

fn infinities_and_nans_go_where_a_plain_loop_takes_them<B: Backend>(b: &B) {
    for [first, second] in
        [[f32::INFINITY, f32::NEG_INFINITY], [f32::NEG_INFINITY, 1.0], [1.0, f32::NAN]]
    {
        let (mut x, mut a) = (vec![1.0; 9000], vec![1.0; 9000]);
        x[..40].fill(-0.0);
        (x[100], x[5000], a[8000]) = (first, second, 0.0);
        let [sums, _, recurrence] = scans_and_loops(b, &x, &a);
        (a[100], a[5000]) = (first, second);
        let [_, products, _] = scans_and_loops(b, &x, &a);
        [sums, products, recurrence].iter().for_each(|[made, plain]| assert_same(made, plain));
    }
    let x = line(&[c32(f32::INFINITY, 0.0)]);
    assert_eq!(
        computed(b, (&x, &x), &[1], &mut Rng::with_seed(1), |x, _| x.cumprod(0)).data,
        x.data
    );
}

/// The second segment's own sum and product are beyond the range. So is an unstable filter's gain, long before its input.
fn nothing_overflows_that_a_plain_loop_keeps_finite<B: Backend>(b: &B) {
    let (mut x, mut a, big) = (vec![0.0; 9000], vec![1.0; 9000], 2.0_f32.powi(127));
    (x[3], x[20], x[21], x[4500], x[4501]) = (-big, big, big, -big, -big);
    (a[3], a[20], a[21], a[4500], a[4501]) = (1.0 / big, big, big, 1.0 / big, 1.0 / big);
    let [sums, products, _] = scans_and_loops(b, &x, &a);
    let mut late = vec![0.0; 9000];
    late[8950] = 1.0;
    let [.., recurrence] = scans_and_loops(b, &late, &[2.0; 9000]);
    [products, recurrence].iter().for_each(|[made, plain]| assert_same(made, plain));
    for (made, plain) in sums[0].iter().zip(&sums[1]) {
        assert!((made - plain).abs() <= f32::EPSILON * big, "{made} is not {plain}");
    }
}

fn a_scan_may_overwrite_its_terms<B: Backend>(b: &B) {
    let len = scaled(100_000, 10_000);
    let mut x = b.upload(&vec![1_u32; len]).unwrap();
    b.fuse((&mut x,), |(x,)| *x = x.cumsum(0)).unwrap();
    assert_eq!(b.download(&x).unwrap(), Vec::from_iter(1..=len as u32));
    b.fuse((&mut x,), |(x,)| *x = (*x - x.roll(0, 1)).invert_axis(0).cumsum(0)).unwrap();
    assert_eq!(b.download(&x).unwrap(), Vec::from_iter((1..len as u32).chain([0])));
}
