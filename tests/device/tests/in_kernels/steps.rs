//! A user's operations as steps of formulas.

use argand::*;
use argand_test_kernels::steps::*;
use argand_test_kernels::wide::{Eight, Shuffle, Turn};
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use argand_testing::scaled;

crate::on_each_backend!(
    a_step_sees_only_the_elements_that_exist,
    several_outputs_and_arrays,
    partials_give_both_modes,
    a_missing_derivative_is_refused_only_where_it_is_needed,
    matrices_and_noise_in_kernels
);

fn random<T: Element>(len: usize) -> Vec<T> {
    vector(len, Kind::Uniform, &mut fastrand::Rng::with_seed(len as u64))
}

/// `Collatz` panics at 0, which is what padding and the lanes past the end hold.
fn a_step_sees_only_the_elements_that_exist<B: Backend>(b: &B) {
    type Then = fn(Var<f32>) -> Var<f32>;
    let thens: [Then; 10] = [
        |x| x,
        |x| x.swap_axes(0, 1),
        |x| x.pad(1, 3, 2),
        |x| Var::concatenate(0, &[x, x.invert_axis(1)]),
        |x| x.take(1, x.signed_index(1).index_axis(0, 0) * 2 - 5),
        |x| x.sum_axis(0) + x.sum(),
        |x| x.pad(1, 0, 9).cast::<Complex32>().fft(1).re(),
        |x| x.cumsum(1),
        |x| x.correlate(1, x.index_axis(0, 0).slice_axis(0, ..5)),
        |x| x.scatter_add(1, x.index(1).index_axis(0, 0) % 7, 7),
    ];
    let (rows, columns) = (37, scaled(301, 21));
    let starts = Vec::from_iter((1..=rows * columns).map(|k| k as f32));
    let steps = Vec::from_iter(starts.iter().map(|&n| collatz(n as u32) as f32));
    for then in thens {
        let run = |values: &[f32], first: Then| {
            let (x, mut out) =
                (b.upload(values).unwrap(), b.zeros::<f32>(4 * values.len()).unwrap());
            b.fuse((x.view().shaped([rows, columns]).unwrap(), &mut out), |(x, out)| {
                let y = then(first(x));
                let len = y.dim().iter().product::<usize>();
                out.slice_axis_mut(0, ..len).assign(y.shaped([len]));
            })
            .unwrap();
            b.download(&out).unwrap()
        };
        assert_same(&run(&starts, |x| x.map(Collatz)), &run(&steps, |x| x));
    }

    // Only the first row's transform reaches the output, but the step may be stored for all rows. Each is all sixes.
    let impulses = b
        .upload(&Vec::from_iter((0..4 * 64).map(|k| if k % 64 == 0 { 6.0_f32 } else { 0.0 })))
        .unwrap();
    let mut out = b.zeros::<f32>(1000 * 64).unwrap();
    b.fuse(
        (impulses.view().shaped([4, 64]).unwrap(), out.view_mut().shaped([1000, 64]).unwrap()),
        |(x, out)| {
            out.assign(
                x.cast::<Complex32>()
                    .fft(1)
                    .re()
                    .map(Collatz)
                    .tanh()
                    .asinh()
                    .erf()
                    .index_axis(0, 0)
                    .gt(0.0)
                    .cast::<f32>(),
            )
        },
    )
    .unwrap();
    assert!(b.download(&out).unwrap() == [1.0; 1000 * 64]);
}

fn several_outputs_and_arrays<B: Backend>(b: &B) {
    const N: usize = 333;
    /// The formula gives what the operation gives a host's loop.
    macro_rules! check {
        ($Op:ident $coefficients:expr, $($x:ident: $X:ty),+ => $($y:ident: $Y:ty),+) => {{
            $(let $x = random::<$X>(N);)+
            let expected = Vec::from_iter((0..N).map(|k| <$Op as Operation<_, ($($Y,)+)>>::apply($coefficients, ($($x[k],)+), 0).0));
            $(let $x = b.upload(&$x).unwrap();)+
            $(let mut $y = b.zeros::<$Y>(N).unwrap();)+
            b.fuse(($(&$x,)+ $(&mut $y,)+), |($($x,)+ $($y,)+)| {
                ($(*$y),+) = Var::apply::<_, ($($X,)+), ($($Y,)+)>($Op, $coefficients, ($($x,)+));
            })
            .unwrap();
            $(let $y = b.download(&$y).unwrap();)+
            assert_eq!(format!("{:?}", Vec::from_iter((0..N).map(|k| ($($y[k],)+)))), format!("{expected:?}"));
        }};
    }
    check!(Eight (1, 2, 4, 8, Complex32::I),
        p: Complex32, q: Complex32, r: f32, s: f64, t: ComplexF16, u: u8, v: Complex32, w: i32
        => o0: i32, o1: Complex32, o2: u8, o3: Complex32, o4: f64, o5: f32, o6: Complex32, o7: ComplexF16);
    check!(Turn ([Complex64::I; 3],), m: [[Complex64; 3]; 3], v: [Complex64; 3], w: f64 => turned: [Complex64; 3], transposed: [[Complex64; 3]; 3]);
    check!(Shuffle (), j: [Complex32; 4], bytes: [u8; 7], halves: [f16; 6] => o0: [Complex32; 4], o1: [u8; 3], o2: [f16; 2]);

    // Two libraries of bodies, each with its own careful paths, meet in one kernel.
    let zs = vector::<Complex32>(N, None, &mut fastrand::Rng::with_seed(1));
    let mut z = b.upload(&zs).unwrap();
    b.fuse((&mut z,), |(z,)| *z = z.map(exp).exp().map(exp)).unwrap();
    let own = |z: Complex32| z.exp() * z.sin();
    assert_same(&b.download(&z).unwrap(), &Vec::from_iter(zs.iter().map(|&z| own(own(z).exp()))));
}

fn partials_give_both_modes<B: Backend>(b: &B) {
    // The same function in our own steps is the reference.
    let (z, g) =
        (b.upload(&random::<Complex64>(100)).unwrap(), b.upload(&random::<f64>(101)[1..]).unwrap());
    let worst = b.fuse((&z, &g), |(z, g)| {
        let derivatives = |(out, size): (Var<Complex64>, Var<f64>)| {
            let (y, seed) = (out + z * size, z.roll(0, 1));
            y.jvp(z, seed) + y.jvp(g, seed.im()).mul_i() + y.vjp(z, seed) * 0.5 + y.vjp(g, seed)
        };
        let (found, right) = (
            derivatives(Var::apply(Kerr, (), (z, g))),
            derivatives((z * z.norm_sqr() * g, z.abs())),
        );
        ((found - right).abs() / right.abs()).sum()
    });
    assert!(worst.unwrap() < 1e-12);

    // mean = anomaly − e·sin(anomaly), so the two changes must cancel.
    let (e, mean) = (b.upload(&[0.7]).unwrap(), b.upload(&[0.3, 1.0, 2.5, 6.0]).unwrap());
    let errors = b.fuse((&e, &mean), |(e, mean)| {
        let anomaly = Var::apply(Anomaly, (e,), (mean,)).0;
        let back = (anomaly - e * anomaly.sin()).sum();
        (back.grad(e).abs().sum(), (back.grad(mean) - 1.0).abs().sum())
    });
    assert!(matches!(errors, Ok((..1e-14, ..1e-14))), "{errors:?}");

    let mut x = b.upload(&[f16::literal(1.5)]).unwrap();
    b.fuse((&mut x,), |(x,)| *x = x.zip(Widen, 3).norm_sqr().sum().grad(*x)).unwrap();
    assert_eq!(b.download(&x).unwrap(), [f16::literal(54.0)]);
}

fn a_missing_derivative_is_refused_only_where_it_is_needed<B: Backend>(b: &B) {
    let x = b.upload(&[6.0_f32]).unwrap();
    let both_modes = |f: fn(Var<f32>) -> Var<f32>| {
        let reverse = b.fuse((&x,), |(x,)| f(x).sum().grad(x));
        assert_eq!(reverse, b.fuse((&x,), |(x,)| f(x).jvp(x, 1.0)));
        reverse.map_err(|error| error.to_string())
    };
    assert_eq!(
        both_modes(|x| x * x.map(Collatz)).unwrap_err(),
        "the operation `Collatz` has no first derivative; declare its partials after `=>`, or `detach` its result"
    );
    assert_eq!(both_modes(|x| x * x.map(Collatz).detach()), Ok(8.0));
    assert_eq!(both_modes(|x| x * x.detach().map(Collatz)), Ok(8.0));
    assert_eq!(both_modes(|x| x.map(Collatz).gt(5.0).select(x * 2.0, x)), Ok(2.0));
    let twice =
        both_modes(|x| Var::apply(Kerr, (), (x.cast::<Complex32>(), x)).0.re().sum().grad(x));
    assert_eq!(
        twice.unwrap_err(),
        "the operation `Kerr` has no second derivative; its partials give only the first"
    );
}

fn matrices_and_noise_in_kernels<B: Backend>(b: &B) {
    let n = scaled(1000, 40);
    let (ms, mut out, mut determinants) = (random(n), b.zeros(n).unwrap(), b.zeros(n).unwrap());
    b.apply(Solve, (9,), (&b.upload(&ms).unwrap(),), (&mut out, &mut determinants)).unwrap();
    let expected: (Vec<_>, Vec<_>) =
        (0..n).map(|k| Solve::apply((9,), (ms[k],), k as u64).0).unzip();
    assert_same(&b.download(&out).unwrap(), &expected.0);
    assert_same(&b.download(&determinants).unwrap(), &expected.1);

    let (ms, mut m) = (random(n), b.upload(&random(n)).unwrap());
    b.map_in_place(Cofactors, &mut m).unwrap();
    assert_same(&b.download(&m).unwrap(), &Vec::from_iter(ms.into_iter().map(by_cofactors)));
}

#[cfg(feature = "gpu")]
mod as_text {
    use super::*;
    use crate::PTX;
    use argand::ptx::{self, Placeholder};

    #[test]
    fn a_body_that_is_missing_or_stale_is_refused() {
        argand_kernels::operation! {
            pub fn Collatz(n: f32) -> (steps: f32) { n } => [1]
        }
        let x = Placeholder::<f32>::new([100]).unwrap();
        let made = |modules: &[&str]| {
            ptx::formula_with(modules, (&x,), |(x,)| x.map(super::Collatz).sum()).map(drop)
        };
        assert_eq!(made(&[]), Err(Error::NotLoaded { name: "Collatz" }));
        assert_eq!(
            made(&[PTX.split("//|").next().unwrap()]),
            Err(Error::NoBody { name: "Collatz" })
        );
        assert_eq!(made(&[PTX, ""]), Ok(()));
        let stale = ptx::formula_with(&[PTX], (&x,), |(x,)| x.map(Collatz).sum());
        assert!(matches!(stale, Err(Error::SignatureMismatch { .. })));
    }

    #[test]
    fn a_formula_that_has_run_gets_a_body_that_is_loaded_later() {
        let b = crate::module().0;
        let x = b.upload(&[4.0_f32]).unwrap();
        for (ptx, right) in [(PTX, 2.0), (&PTX.replace("sqrt.rn.f32", "rcp.rn.f32"), 0.25)] {
            // SAFETY: both have the kernels of this declaration.
            unsafe { b.load(Root, ptx).unwrap() };
            assert_eq!(b.fuse((&x,), |(x,)| x.map(Root).sum()), Ok(right));
        }
    }

    #[test]
    #[ignore = "needs ptxas"]
    fn ptxas_takes_the_module_and_its_bodies_with_no_local_memory() {
        let (z, mut out) = (
            Placeholder::<Complex32>::new([100]).unwrap(),
            Placeholder::<Complex32>::new([100]).unwrap(),
        );
        let made = ptx::formula_with(&[PTX], (&z, &mut out), |(z, out)| {
            let own = Var::apply(Kerr, (), (z, z.map(exp).exp().re().detach().map(Collatz))).0;
            *out = own.vjp(z, z);
        });
        for text in made.unwrap().kernels.iter().map(|kernel| kernel.ptx()).chain([PTX]) {
            assert_eq!(argand_testing::ptxas::stack_bytes(text, "sm_90"), 0);
        }
    }
}
