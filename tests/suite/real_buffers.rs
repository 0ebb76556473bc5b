//! The ready calls on real numbers, against the same arithmetic in plain floats.

use argand::*;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use argand_testing::scaled;

crate::on_each_backend!(elementwise, totals);

fn elementwise<B: Backend>(b: &B) {
    fn of<B: Backend, P: Part>(b: &B) {
        let (n, rng) = (scaled(1001, 9), &mut fastrand::Rng::with_seed(9));
        let ([xs, ys], a) = ([(); 2].map(|()| vector::<P>(n, None, rng)), P::Scalar::literal(-1.7));
        let x = b.upload(&xs).unwrap();
        let check = |call: &dyn Fn(&mut Buffer<B, P>) -> Result<()>,
                     plain: &dyn Fn(P::Scalar, P::Scalar) -> P::Scalar| {
            let mut y = b.upload(&ys).unwrap();
            call(&mut y).unwrap();
            let expected: Vec<_> = xs
                .iter()
                .zip(&ys)
                .map(|(x, y)| P::from_scalar(plain(x.to_scalar(), y.to_scalar())))
                .collect();
            assert_same(&b.download(&y).unwrap(), &expected);
        };
        let zero = P::Scalar::default();
        check(&|y| b.zip_in_place(op::Add, y, &x), &|x, y| y + x);
        check(&|y| b.zip_in_place(op::Sub, y, &x), &|x, y| y - x);
        check(&|y| b.zip_in_place(op::MulReal, y, &x), &|x, y| y * x);
        check(&|y| b.zip_in_place(op::MulConj, y, &x), &|x, y| y * x);
        check(&|y| b.zip_in_place(op::Div, y, &x), &|x, y| y / x);
        check(&|y| b.zip_in_place(op::DivOrZero, y, &x), &|x, y| {
            if x == zero { zero } else { y / x }
        });
        check(&|y| b.map(op::Abs, &x, y), &|x, _| x.cast::<f64>().abs().cast());
        check(&|y| b.conj(&x, y), &|x, _| x);
        check(&|y| b.swap(&mut b.upload(&xs)?, y), &|x, _| x);
        check(&|y| b.scale(a, y), &|_, y| y * a);
        check(&|y| b.apply(op::Scale, (zero,), (&x,), (y,)), &|x, _| x * zero);
        check(&|y| b.axpy(a, &x, y), &|x, y| real::mul_add(x, a, y));
        check(&|y| b.axpy(zero, &x, y), &|_, y| y);
        check(&|y| b.axpby(a, &x, zero, y), &|x, _| x * a);
        check(&|y| b.axpbypcz(a, &x, -a, &x, a, y), &|x, y| {
            real::mul_add(x, a, real::mul_add(x, -a, y * a))
        });
        check(&|y| b.mult(a, &x, &x, y), &|x, _| x * a * x);
        check(&|y| b.rot(&mut b.upload(&xs)?, y, a, -a), &|x, y| real::mul_add(a, x, y * a));
    }
    of::<B, f32>(b);
    of::<B, f64>(b);
    of::<B, f16>(b);
    of::<B, bf16>(b);

    let (mut x, mut wide) =
        (b.upload(&[4.0_f32, 0.25, -1.0]).unwrap(), b.zeros::<Complex64>(3).unwrap());
    b.map_in_place(op::Sqrt, &mut x).unwrap();
    b.powi(&b.upload(&b.download(&x).unwrap()).unwrap(), -3, &mut x).unwrap();
    b.cast(&x, &mut wide).unwrap();
    assert_same(&b.download(&wide).unwrap(), &[c64(0.125, 0.0), c64(8.0, 0.0), c64(f64::NAN, 0.0)]);
}

fn totals<B: Backend>(b: &B) {
    fn of<B: Backend, P: Part>(b: &B) {
        let mut whole: Vec<f64> =
            vector(scaled(30_000, 50), Kind::Uniform, &mut fastrand::Rng::with_seed(10));
        whole.iter_mut().for_each(|x| *x = x.round());
        (whole[17], whole[31]) = (-8.0, 8.0);
        let x = b.upload(&whole.iter().map(|x| x.cast::<P>()).collect::<Vec<_>>()).unwrap();
        let sum = |term: fn(&f64) -> f64| whole.iter().map(term).sum::<f64>().cast::<P::Scalar>();
        assert_eq!([b.sum(&x), b.asum(&x)], [Ok(sum(|&x| x)), Ok(sum(|x| x.abs()))]);
        assert_eq!([b.dotc(&x, &x), b.dotu(&x, &x)], [Ok(sum(|x| x * x)), Ok(sum(|x| x * x))]);
        assert_eq!(b.nrm2(&x), Ok(real::sqrt(sum(|x| x * x))));
        assert_eq!(
            (b.iamax(&x), b.peak(&x)),
            (Ok(Some(17)), Ok(Some((17, P::Scalar::literal(8.0)))))
        );
        assert_eq!(
            (b.iamax(&x.slice(..0).unwrap()), b.sum(&x.slice(..0).unwrap())),
            (Ok(None), Ok(Default::default()))
        );
    }
    of::<B, f32>(b);
    of::<B, f64>(b);
    of::<B, f16>(b);
    of::<B, bf16>(b);
}
