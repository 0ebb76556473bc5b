//! The named calls, against exact integer arithmetic, and BLAS's conventions.

use crate::{for_each_type, z};
use argand::*;
use argand_testing::numbers::assert_same;

crate::on_each_backend!(
    calls_equal_integer_arithmetic,
    zero_coefficients_follow_blas,
    a_real_factor_scales_each_part,
    a_coefficient_that_is_real_acts_on_each_part,
    half_types_round_once,
    parts_and_casts,
    radio_samples,
    coefficients_for_each_column,
    division_by_zero_can_give_zero,
);

/// A Gaussian integer. The inputs are so small that no type rounds.
#[derive(Clone, Copy)]
struct Exact(i32, i32);

impl Exact {
    fn times(self, Self(c, d): Self) -> Self {
        Self(self.0 * c - self.1 * d, self.0 * d + self.1 * c)
    }
    fn plus(self, Self(c, d): Self) -> Self {
        Self(self.0 + c, self.1 + d)
    }
    fn conj(self) -> Self {
        Self(self.0, -self.1)
    }
    fn to<Z: ComplexFloat>(self) -> Z {
        z(self.0, self.1)
    }
}

fn calls_equal_integer_arithmetic<B: Backend>(b: &B) {
    for_each_type!(integer_arithmetic(b));
}

fn integer_arithmetic<B: Backend, Z: ComplexFloat>(b: &B) {
    type Pair<'a, B, Z> = (&'a mut Buffer<B, Z>, &'a mut Buffer<B, Z>);
    let mut rng = fastrand::Rng::with_seed(3);
    let mut draw =
        || (0..1001).map(|_| Exact(rng.i32(-4..=4), rng.i32(-4..=4))).collect::<Vec<_>>();
    let (xs, ys) = (draw(), draw());
    let upload = |values: &[Exact]| {
        b.upload(&values.iter().map(|value| value.to::<Z>()).collect::<Vec<_>>()).unwrap()
    };
    // Each call leaves its result in y.
    let check = |call: &dyn Fn(Pair<B, Z>) -> Result<()>,
                 expected: &dyn Fn(Exact, Exact) -> Exact| {
        let (mut x, mut y) = (upload(&xs), upload(&ys));
        call((&mut x, &mut y)).unwrap();
        let expected: Vec<Z> = xs.iter().zip(&ys).map(|(&x, &y)| expected(x, y).to()).collect();
        assert_eq!(b.download(&y).unwrap(), expected);
    };
    let (alpha, beta, gamma, minus) = (Exact(2, -1), Exact(-1, 3), Exact(0, 2), Exact(-1, 0));
    let (old_y, two) = (upload(&ys), Z::Scalar::literal(2.0));

    check(&|(x, y)| b.mul(x, &old_y, y), &|x, y| x.times(y));
    check(&|(x, y)| b.mul_conj(x, &old_y, y), &|x, y| x.conj().times(y));
    check(&|(x, y)| b.conj(x, y), &|x, _| x.conj());
    check(&|(x, y)| b.axpy(alpha.to::<Wide<Z>>(), x, y), &|x, y| y.plus(alpha.times(x)));
    check(&|(_, y)| b.scale(alpha.to::<Wide<Z>>(), y), &|_, y| alpha.times(y));
    check(&|(_, y)| b.scale(two, y), &|_, y| y.plus(y));
    check(&|(x, y)| b.zip(op::Add, x, &old_y, y), &|x, y| x.plus(y));
    check(&|(x, y)| b.zip_in_place(op::Sub, y, x), &|x, y| y.plus(minus.times(x)));
    check(&|(x, y)| b.zip_in_place(op::MulConj, y, x), &|x, y| y.conj().times(x));
    check(&|(_, y)| b.map_in_place(op::Neg, y), &|_, y| minus.times(y));
    check(&|(x, y)| b.copy(x, y), &|x, _| x);
    check(&|(x, y)| b.swap(x, y), &|x, _| x);
    check(&|(x, y)| b.swap(y, x), &|x, _| x);
    check(&|(_, y)| b.fill(beta.to::<Z>(), y), &|_, _| beta);
    check(&|(x, y)| b.mult(alpha.to::<Wide<Z>>(), x, &old_y, y), &|x, y| alpha.times(x).times(y));
    let [a, be, g] = [alpha, beta, gamma].map(Exact::to::<Wide<Z>>);
    check(&|(x, y)| b.axpby(a, x, be, y), &|x, y| alpha.times(x).plus(beta.times(y)));
    check(&|(x, y)| b.axpbypcz(a, x, be, &old_y, g, y), &|x, y| {
        alpha.times(x).plus(beta.plus(gamma).times(y))
    });
    check(&|(x, y)| b.rot(x, y, two, a), &|x, y| {
        y.plus(y).plus(minus.times(alpha.conj()).times(x))
    });
    check(&|(x, y)| b.rot(y, x, two, a), &|x, y| y.plus(y).plus(alpha.times(x)));
    check(
        &|(_, y)| b.scale(a, y).and(b.zip_in_place(op::Div, y, &upload(&[alpha; 1001]))),
        &|_, y| y,
    );
}

fn zero_coefficients_follow_blas<B: Backend>(b: &B) {
    let (nan, value, zero, two) =
        (c32(f32::NAN, f32::INFINITY), c32(-0.0, 3.0), Complex32::ZERO, c32(2.0, 0.0));
    let zero_in_memory = b.zeros::<Complex32>(1).unwrap();
    let (nans, values) = (b.upload(&[nan; 5]).unwrap(), b.upload(&[value; 5]).unwrap());
    let after = |start: Complex32, call: &dyn Fn(&mut Buffer<B, Complex32>) -> Result<()>| {
        let mut y = b.upload(&[start; 5]).unwrap();
        call(&mut y).unwrap();
        b.download(&y).unwrap()
    };
    assert_same(&after(value, &|y| b.axpy(zero, &nans, y)), &[value; 5]);
    assert_same(&after(value, &|y| b.axpy(&zero_in_memory, &nans, y)), &[value; 5]);
    assert_eq!(after(nan, &|y| b.axpby(two, &values, zero, y)), [c32(0.0, 6.0); 5]);
    assert_eq!(after(value, &|y| b.axpby(&zero_in_memory, &nans, two, y)), [c32(0.0, 6.0); 5]);
    assert_same(&after(nan, &|y| b.axpby(zero, &nans, zero, y)), &[zero; 5]);
    assert_eq!(after(nan, &|y| b.axpbypcz(zero, &nans, two, &values, zero, y)), [c32(0.0, 6.0); 5]);
    assert!(after(nan, &|y| b.scale(zero, y)).iter().all(|y| y.is_nan()));
}

fn a_real_factor_scales_each_part<B: Backend>(b: &B) {
    let mut y = b.upload(&[c32(f32::INFINITY, -0.0)]).unwrap();
    b.scale(2.0, &mut y).unwrap();
    b.scale(&b.upload(&[0.5_f32]).unwrap(), &mut y).unwrap();
    assert_same(&b.download(&y).unwrap(), &[c32(f32::INFINITY, -0.0)]);
}

fn a_coefficient_that_is_real_acts_on_each_part<B: Backend>(b: &B) {
    for_each_type!(real_coefficients(b));
}

fn real_coefficients<B: Backend, Z: ComplexFloat>(b: &B) {
    let (start, zero) =
        ([c64(f64::INFINITY, 1.0), c64(-0.0, f64::NEG_INFINITY)].repeat(150), z::<Wide<Z>>(0, 0));
    let times = |factor: f64| start.iter().map(|z| (z * factor).cast()).collect::<Vec<Z>>();
    type Call<'a, V> = &'a dyn Fn(&mut V, &mut V) -> Result<()>;
    let check = |factor: f64, call: Call<Buffer<B, Z>>| {
        let [mut x, mut y] = [(); 2].map(|()| b.upload(&times(1.0)).unwrap());
        call(&mut x, &mut y).unwrap();
        assert_same(&b.download(&y).unwrap(), &times(factor));
    };
    let [one, two, minus_one] = [1, 2, -1].map(|re| z::<Wide<Z>>(re, 0));
    check(1.0, &|_, y| b.scale(one, y));
    check(-1.0, &|_, y| b.scale(minus_one, y));
    check(1.0, &|x, y| b.axpby(one, x, zero, y));
    check(1.0, &|x, y| b.axpby(zero, x, &b.upload(&[one]).unwrap(), y));
    check(2.0, &|x, y| b.axpy(one, x, y));
    check(3.0, &|x, y| b.axpby(two, x, one, y));
    check(4.0, &|x, y| b.axpbypcz(one, x, two, x, one, y));
    check(3.0, &|x, y| b.rot(y, x, Z::Scalar::literal(1.0), two));
    // (∞ + i)(1 + i) is ∞ + ∞i.
    let (x, mut out) = (b.upload(&times(1.0)[..1]).unwrap(), b.zeros::<Z>(1).unwrap());
    b.mult(one, &x, &b.upload(&[z(1, 1)]).unwrap(), &mut out).unwrap();
    assert_eq!(b.download(&out).unwrap(), [c64(f64::INFINITY, f64::INFINITY).cast()]);
}

fn half_types_round_once<B: Backend>(b: &B) {
    // 3·683 = 2049 is no f16, but 2049 + 1 is.
    let (x, mut y) =
        (b.upload(&[z::<ComplexF16>(683, 0)]).unwrap(), b.upload(&[ComplexF16::ONE]).unwrap());
    b.axpy(c32(3.0, 0.0), &x, &mut y).unwrap();
    assert_eq!(b.download(&y).unwrap(), [z(2050, 0)]);
    b.axpby(c32(3.0, 0.0), &x, c32(-1.0, 0.0), &mut y).unwrap();
    assert_eq!(b.download(&y).unwrap(), [z(-1, 0)]);

    let (x, mut brain) = (b.upload(&[c64(65519.999, 16_842_753.0)]).unwrap(), b.zeros(1).unwrap());
    b.cast(&x, &mut y).and(b.cast::<_, ComplexBf16>(&x, &mut brain)).unwrap();
    assert_eq!(b.download(&y).unwrap()[0].re, f16::MAX);
    assert_eq!(b.download(&brain).unwrap()[0].im.to_f64(), 16_908_288.0);
}

fn parts_and_casts<B: Backend>(b: &B) {
    for_each_type!(parts_and_casts_of(b));
}

fn parts_and_casts_of<B: Backend, Z: ComplexFloat>(b: &B) {
    let x = b.upload(&[z::<Z>(3, -4), z(-5, 12), z(0, 2)]).unwrap();
    let (mut re, mut im) = (b.zeros::<Z::Real>(3).unwrap(), b.zeros::<Z::Real>(3).unwrap());
    let is = |buffer: &Buffer<B, Z::Real>, parts: [f64; 3]| {
        assert_eq!(b.download(buffer).unwrap(), parts.map(Part::literal))
    };

    b.map(op::Abs, &x, &mut re).and(b.map(op::NormSqr, &x, &mut im)).unwrap();
    is(&re, [5.0, 13.0, 2.0]);
    is(&im, [25.0, 169.0, 4.0]);
    b.map(op::Im, &x, &mut re).and(b.map(op::Re, &x, &mut im)).unwrap();
    is(&re, [-4.0, 12.0, 2.0]);
    is(&im, [3.0, -5.0, 0.0]);

    let (mut y, mut wide) = (b.zeros::<Z>(3).unwrap(), b.zeros::<Complex64>(3).unwrap());
    b.split(&x, &mut re, &mut im).and(b.join(&im, &re, &mut y)).unwrap();
    b.zip_in_place(op::MulReal, &mut y, &re).and(b.cast(&y, &mut wide)).unwrap();
    assert_eq!(b.download(&wide).unwrap(), [c64(-12, 9), c64(-60, 25), c64(0, 0)]);
}

fn radio_samples<B: Backend>(b: &B) {
    let mut out = b.zeros::<Complex32>(2).unwrap();
    let raw = b.upload(&[i16::MIN, i16::MAX, -1, 0]).unwrap();
    b.cast_scaled(1.0 / 32768.0, &raw.view_as::<ComplexI16>().unwrap(), &mut out).unwrap();
    assert_eq!(b.download(&out).unwrap(), [c32(-1.0, 32767.0 / 32768.0), c32(-1.0 / 32768.0, 0.0)]);
    b.cast_scaled(
        0.5,
        &b.upload(&[ComplexI8::new(-128, 127), ComplexI8::new(1, 0)]).unwrap(),
        &mut out,
    )
    .unwrap();
    assert_eq!(b.download(&out).unwrap(), [c32(-64.0, 63.5), c32(0.5, 0.0)]);
    b.cast_scaled(
        2.0,
        &b.upload(&[ComplexU8::new(0, 255), ComplexU8::new(127, 128)]).unwrap(),
        &mut out,
    )
    .unwrap();
    assert_eq!(b.download(&out).unwrap(), [c32(-255.0, 255.0), c32(-1.0, 1.0)]);
}

fn coefficients_for_each_column<B: Backend>(b: &B) {
    let reals = |values: &[i32]| values.iter().map(|&re| z::<Complex64>(re, 0)).collect::<Vec<_>>();
    let (filter, alpha) =
        (b.upload(&reals(&[1, 2, 3])).unwrap(), b.upload(&reals(&[10, 100])).unwrap());
    let mut y = b.upload(&reals(&[1, 2, -7, 3, 4, -7, 5, 6])).unwrap();
    let mut block = y.view_mut().block(3, 2, 3, Layout::RowMajor).unwrap();
    b.axpy(&alpha, &filter.view().broadcast(2).unwrap(), &mut block).unwrap();
    assert_eq!(b.download(&block).unwrap(), reals(&[11, 102, 23, 204, 35, 306]));
    assert_eq!(b.download(&y).unwrap(), reals(&[11, 102, -7, 23, 204, -7, 35, 306]));
}

fn division_by_zero_can_give_zero<B: Backend>(b: &B) {
    let mut x = b.upload(&[c32(3.0, 4.0), c32(3.0, 4.0), Complex32::ZERO]).unwrap();
    b.zip_in_place(
        op::DivOrZero,
        &mut x,
        &b.upload(&[c32(1.0, -2.0), c32(-0.0, 0.0), Complex32::ZERO]).unwrap(),
    )
    .unwrap();
    assert_eq!(b.download(&x).unwrap(), [c32(-1.0, 2.0), Complex32::ZERO, Complex32::ZERO]);
}
