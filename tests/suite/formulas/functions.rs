//! Each method of a floating-point `Var` gives the bits of its namesake on single numbers.

use argand::*;
use argand_testing::inputs::{aim_at_every_method, vector};
use argand_testing::numbers::{assert_same, bytes_of, first_difference};
use argand_testing::scaled;

crate::on_each_backend!(
    of_complex_numbers,
    of_real_numbers,
    of_special_functions,
    of_an_order,
    of_mixed_types
);

pub struct Inputs<B, T> {
    b: B,
    host: [Vec<T>; 3],
    buffers: [Buffer<B, T>; 3],
}

impl<B: Backend, T: Element> Inputs<B, T> {
    pub fn new(b: &B) -> Self {
        let mut rng = fastrand::Rng::with_seed(4);
        let mut host = [(); 3].map(|()| vector::<T>(scaled(3001, 9), None, &mut rng));
        // Some equal pairs, and some zeros.
        (0..host[0].len())
            .step_by(7)
            .for_each(|k| host[1][k] = if k % 2 == 0 { host[0][k] } else { T::default() });
        Self { b: b.clone(), buffers: host.each_ref().map(|x| b.upload(x).unwrap()), host }
    }

    pub fn check<U: Element>(
        &self,
        name: &str,
        recorded: fn(Var<T>, Var<T>, Var<T>) -> Var<U>,
        plain: fn(T, T, T) -> U,
    ) {
        let (Self { b, host: [xs, ys, zs], buffers: [x, y, z] }, n) = (self, self.host[0].len());
        let mut out = b.zeros::<U>(n).unwrap();
        b.fuse((x, y, z, &mut out), |(x, y, z, out)| *out = recorded(x, y, z)).unwrap();
        let (found, expected): (_, Vec<U>) =
            (b.download(&out).unwrap(), (0..n).map(|k| plain(xs[k], ys[k], zs[k])).collect());
        if let Some(k) = first_difference(U::KIND, bytes_of(&found), bytes_of(&expected)) {
            panic!(
                "{name} at {:?} in {} gives {:?}, not {:?}",
                (xs[k], ys[k], zs[k]),
                T::KIND.name(),
                found[k],
                expected[k]
            );
        }
    }
}

/// Checks each expression, beside the same one on single numbers or the one after `=>`.
macro_rules! check {
    ($inputs:ident, $x:ident $y:ident $z:ident: $($recorded:expr $(=> $plain:expr)?),+ $(,)?) => {$(
        #[allow(unused_variables)]
        $inputs.check(stringify!($recorded), |$x, $y, $z| $recorded, |$x, $y, $z| check!(@last $recorded $(, $plain)?));
    )+};
    (@last $only:expr) => { $only };
    (@last $_first:expr, $second:expr) => { $second };
}
pub(super) use check;

fn of_complex_numbers<B: Backend>(b: &B) {
    fn of<B: Backend, Z: ComplexFloat>(b: &B) {
        let inputs = Inputs::<B, Z>::new(b);
        check! { inputs, x y z:
            x + y, x - y, x * y, x / y, -x, x + y.re(), x - y.re(), x * y.im(), x / y.re(),
            x.conj(), x.mul_i(), x.mul_neg_i(), x.scale(y.re()), x.unscale(y.re()), x.mul_conj(y), x.mul_add(y, z),
            x.mul_conj_add(y, z), x.scale_add(y.im(), z), x.mul_accurate(y), x.inv(), x.recip(), x.finv(), x.fdiv(y), x.signum(), x.proj(),
            x.abs(), x.norm(), x.norm_sqr(), x.l1_norm(), x.arg(), x.to_polar().1,
            x.expf(y.re()), x.log(y.re()), x.powi(-3), x.powu(5), x.powf(y.re()), x.powc(y),
            x.re().cis() => Z::cis(x.re()),
            Var::from_polar(x.re(), y.im()) => Z::from_polar(x.re(), y.im()),
            Var::<Z>::cis_turns(u64::MAX / 7) * x => Z::cis_turns(u64::MAX / 7) * x,
            x.is_nan().cast::<u8>() => x.is_nan().into(),
            x.is_finite().cast::<u8>() => x.is_finite().into(),
            x.is_infinite().cast::<u8>() => x.is_infinite().into(),
            x.is_normal().cast::<u8>() => x.is_normal().into(),
            x.ne(y).cast::<u8>() => (x != y).into(),
        }
        macro_rules! elementary {
            ($($(#[$doc:meta])* $Name:ident $name:ident $z:tt $algorithm:block $cost:ident $bound:tt => $derivative:expr;)+) => {
                check!(inputs, x y z: $(x.$name()),+);
            };
        }
        argand::__elementary!([elementary]);
    }
    crate::for_each_type!(of(b));
}

fn of_special_functions<B: Backend>(b: &B) {
    fn of<B: Backend, Z: FullPrecision>(b: &B) {
        let inputs = Inputs::<B, Z>::new(b);
        macro_rules! functions {
            ($(#[$doc:meta] $Name:ident $name:ident $z:tt $($algorithm:block)+ => $derivative:expr;)+) => {
                check!(inputs, x y z: $(x.$name() => special::$name(x)),+);
            };
        }
        argand::__special_functions!([functions]);

        let (x, mut out) = (inputs.buffers[0].view(), b.zeros::<Z>(inputs.host[0].len()).unwrap());
        b.map(op::Gamma, &x, &mut out).unwrap();
        b.map_in_place(op::BesselK1, &mut out.view_mut().reversed()).unwrap();
        let expected: Vec<_> =
            inputs.host[0].iter().map(|&z| special::bessel_k1(special::gamma(z))).collect();
        assert_same(&b.download(&out).unwrap(), &expected);
    }
    fn of_reals<B: Backend, R: Real + FullFloating>(b: &B) {
        let inputs = Inputs::<B, R>::new(b);
        macro_rules! functions {
            ($($name:ident)+) => { check!(inputs, x y z: $(x.$name() => special::$name(x)),+) };
        }
        functions!(erf erfc gamma ln_gamma bessel_j0 bessel_j1 bessel_y0 bessel_y1 bessel_i0 bessel_i1 bessel_k0 bessel_k1);
    }
    of::<B, Complex32>(b);
    of::<B, Complex64>(b);
    of_reals::<B, f32>(b);
    of_reals::<B, f64>(b);
}

fn of_an_order<B: Backend>(b: &B) {
    fn of<B: Backend, Z: FullPrecision>(b: &B) {
        let mut inputs = Inputs::<B, Z>::new(b);
        let [zs, orders, _] = &mut inputs.host;
        aim_at_every_method(zs, orders, &mut fastrand::Rng::with_seed(1));
        inputs.buffers = inputs.host.each_ref().map(|values| b.upload(values).unwrap());
        macro_rules! functions {
            ($(#[$doc:meta] $Name:ident $name:ident $arguments:tt $algorithm:block => $derivative:expr;)+) => {
                check!(inputs, x y z: $(x.$name(y.re()) => special::$name(y.re(), x)),+);
            };
        }
        argand::__bessel_functions!([functions]);

        let ([zs, ..], order) = (&inputs.host, Z::Real::literal(2.5));
        let mut out = b.zeros::<Z>(zs.len()).unwrap();
        b.zip(
            op::Hankel2,
            &b.upload(&vec![order; zs.len()]).unwrap(),
            &inputs.buffers[0],
            &mut out,
        )
        .unwrap();
        assert_same(
            &b.download(&out).unwrap(),
            &Vec::from_iter(zs.iter().map(|&z| special::hankel2(order, z))),
        );
    }
    of::<B, Complex32>(b);
    of::<B, Complex64>(b);
}

fn of_real_numbers<B: Backend>(b: &B) {
    fn of<B: Backend, P: Part>(b: &B) {
        let inputs = Inputs::<B, P>::new(b);
        check! { inputs, x y z:
            x + y, x - y, x * y, x / y, -x,
            x.abs() => x.cast::<f64>().abs().cast(),
            x.recip() => P::literal(1.0) / x,
            x.norm_sqr() => x * x,
            x.signum() => x.cast::<f64>().signum().cast(),
            x.sin_cos().0 => P::from_scalar(real::sin(x.to_scalar())),
            x.sin_cos().1 => P::from_scalar(real::cos(x.to_scalar())),
            x.powi(-3) => P::from_scalar(real::powi(x.to_scalar(), -3)),
            x.lt(y).cast::<u8>() => (x < y).into(),
            x.le(y).cast::<u8>() => (x <= y).into(),
            x.gt(y).cast::<u8>() => (x > y).into(),
            x.ge(y).cast::<u8>() => (x >= y).into(),
            x.eq(y).cast::<u8>() => (x == y).into(),
            x.is_nan().cast::<u8>() => x.cast::<f64>().is_nan().into(),
            // Adding 0 makes a zero positive: the standard library may give either of two.
            x.min(y) + P::default() => x.cast::<f64>().min(y.cast()).cast::<P>() + P::default(),
            x.max(y) + P::default() => x.cast::<f64>().max(y.cast()).cast::<P>() + P::default(),
            x.clamp(P::literal(-1.0), P::literal(2.0)) => x.cast::<f64>().clamp(-1.0, 2.0).cast(),
        }
        macro_rules! functions {
            (@one $name:ident($x:ident; $n:ident)) => {};
            (@one $name:ident($x:ident $(, $y:ident)*)) => {
                #[allow(clippy::unneeded_wildcard_pattern)]
                inputs.check(
                    stringify!($name),
                    |x, y, z| { let [$x, $($y,)* ..] = [x, y, z]; $x.$name($($y),*) },
                    |x, y, z| { let [$x, $($y,)* ..] = [x, y, z].map(P::to_scalar); P::from_scalar(real::$name($x $(, $y)*)) },
                );
            };
            ($(#[$doc:meta] $name:ident $arguments:tt $algorithm:block $bound:ident $(=> $derivative:tt)?;)+) => { $(functions!(@one $name $arguments);)+ };
        }
        argand::__real_functions!([functions]);
    }
    of::<B, f32>(b);
    of::<B, f64>(b);
    of::<B, f16>(b);
    of::<B, bf16>(b);
}

fn of_mixed_types<B: Backend>(b: &B) {
    macro_rules! real_first {
        ($($Z:ty),+) => {$(
            let inputs = Inputs::<B, $Z>::new(b);
            check!(inputs, x y z: x.re() + y, x.re() - y, x.re() * y, x.re() / y, x % y, x.re() % y.im(), <$Z>::I / x);
        )+};
    }
    real_first!(Complex32, Complex64, ComplexF16, ComplexBf16);
    let inputs = Inputs::<B, Complex64>::new(b);
    check! { inputs, x y z:
        x.cast::<Complex32>() * y, x / y.cast::<Complex32>(), 2.0 - x * 0.5, 1.0 - 0.5 / x.abs(),
        { let mut narrow = x.cast::<Complex32>(); narrow *= y; narrow -= 1.0; narrow },
        x.zip(op::FastMul, y) => fast::mul(x, y),
        x.map(op::Exp) => x.exp(),
    }
    let inputs = Inputs::<B, ComplexU8>::new(b);
    check!(inputs, x y z: x.centered());
}

#[test]
#[ignore = "needs ptxas"]
fn ptxas_takes_the_functions_of_any_order_with_no_local_memory() {
    fn of<Z: FullPrecision>() {
        type Formula<Z> = fn(Var<Z>, Var<PartOf<Z>>) -> Var<Z>;
        let formulas: [Formula<Z>; 4] = [
            |z, order| z.bessel_k(order),
            |z, order| z.spherical_hankel1(order) * z,
            |z, _| z.airy_ai() * z.airy_bi_prime() - z.airy_ai_prime() * z.airy_bi(),
            |z, order| z.bessel_j(order).sum_axis(0),
        ];
        let (z, order) = (
            ptx::Placeholder::<Z>::new([1 << 20]).unwrap(),
            ptx::Placeholder::<Z::Real>::new([1 << 20]).unwrap(),
        );
        let mut out = ptx::Placeholder::<Z>::new([1 << 20]).unwrap();
        for (k, formula) in formulas.into_iter().enumerate() {
            let made =
                ptx::formula((&z, &order, &mut out), |(z, order, out)| *out = formula(z, order))
                    .unwrap();
            for (kernel, card) in
                made.kernels.iter().flat_map(|kernel| ["sm_75", "sm_90"].map(|card| (kernel, card)))
            {
                assert_eq!(
                    argand_testing::ptxas::stack_bytes(kernel.ptx(), card),
                    0,
                    "{k} in {} on {card}",
                    Z::KIND.name()
                );
            }
        }
    }
    of::<Complex32>();
    of::<Complex64>();
}
