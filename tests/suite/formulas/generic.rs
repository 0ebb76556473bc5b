//! Generic functions, matrices and random numbers give a formula the bits that they give single numbers.

use super::functions::{Inputs, check};
use argand::generic::{ComplexNumeric, Numeric, RealNumeric};
use argand::ptx::{self, Placeholder};
use argand::{Backend, Complex32, Complex64, Element, Var, c64, matrix, random};
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use argand_testing::scaled;

crate::on_each_backend!(
    of_generic_functions,
    of_matrices,
    of_arrays_of_any_size,
    of_random_numbers,
    a_determinant_has_a_gradient
);

fn of_any<N: Numeric>(x: N, y: N, z: N) -> N {
    let sizes = x.abs().max(y.l1_norm()).min(z.norm_sqr()).sqrt();
    let mixed = x.conj().mul_add(y.inv(), z.mul_conj(x)).scale_add(sizes, N::literal(0.3)) / y.re();
    let holds = x.re().lt(y.re()) & !x.equals(y)
        | z.is_nan()
        | !z.is_finite()
        | x.to_complex().arg().ge(z.re());
    N::select(holds, mixed.tanh(), N::from_real(sizes.sin_cos().1) - x.powi(3).powf(z.re().floor()))
}

fn of_complex<Z: ComplexNumeric>(x: Z, y: Z, z: Z) -> Z {
    Z::new(x.im(), y.re().hypot(z.im())).mul_i().erf() * Z::cis(x.re())
        + Z::from_polar(y.im(), z.re()).rsqrt()
}

fn of_generic_functions<B: Backend>(b: &B) {
    Inputs::<B, f32>::new(b).check("any", of_any, of_any);
    Inputs::<B, f64>::new(b).check("any", of_any, of_any);
    Inputs::<B, Complex64>::new(b).check("any", of_any, of_any);
    let inputs = Inputs::<B, Complex32>::new(b);
    inputs.check("any", of_any, of_any);
    inputs.check("complex", of_complex, of_complex);
}

fn of_matrices<B: Backend>(b: &B) {
    macro_rules! of {
        ($($M:ty),+) => {$(
            let inputs = Inputs::<B, $M>::new(b);
            check! { inputs, x y z:
                matrix::product(x, matrix::adjoint(y)), matrix::inverse(x), matrix::determinant(x), matrix::trace(x),
            }
        )+};
    }
    of!([Complex32; 4], [[f32; 3]; 3], [[Complex32; 3]; 3], [[Complex64; 4]; 4]);
}

/// Contiguous arrays pass through shared memory, beside others that do not.
fn of_arrays_of_any_size<B: Backend>(b: &B) {
    fn of<B: Backend, T: Element, const N: usize>(b: &B)
    where
        [T; N]: Element,
    {
        let rng = &mut fastrand::Rng::with_seed(5);
        for (rows, offset) in [(scaled(1001, 37), 0), (11, 1), (64, 3)] {
            let (xs, ys) = (
                vector::<[T; N]>(3 * rows + offset, Kind::Uniform, rng),
                vector::<[T; N]>(3, Kind::Uniform, rng),
            );
            let (mut x, y) = (b.upload(&xs).unwrap(), b.upload(&ys).unwrap());
            let block = x.slice_mut(offset..).unwrap().shaped([rows, 3]).unwrap();
            fn mixed<V: Copy, const N: usize>(x: [V; N], y: [V; N]) -> [V; N] {
                std::array::from_fn(|k| if k == 1 { y[0] } else { x[N - 1 - k] })
            }
            b.fuse((block, &y), |(x, y)| *x = Var::from_members(mixed(x.members(), y.members())))
                .unwrap();
            let expected = xs[offset..].iter().zip(ys.iter().cycle()).map(|(&x, &y)| mixed(x, y));
            assert_same(
                &b.download(&x).unwrap(),
                &Vec::from_iter(xs[..offset].iter().copied().chain(expected)),
            );
        }
    }
    of::<B, f32, 5>(b);
    of::<B, f32, 6>(b);
    of::<B, u16, 10>(b);
    of::<B, u8, 21>(b);
    of::<B, Complex32, 9>(b);
    of::<B, Complex64, 32>(b);
}

fn of_random_numbers<B: Backend>(b: &B) {
    macro_rules! of {
        ($($T:ty),+) => {$(
            let (seed, start, n) = (0x1234_5678_9abc_def0, u64::from(u32::MAX) - 10, scaled(5001, 40));
            let (mut flat, mut bell) = (b.zeros::<$T>(n).unwrap(), b.zeros::<$T>(n).unwrap());
            b.fuse((&mut flat, &mut bell), |(flat, bell)| {
                let k = flat.index(0) + start;
                (*flat, *bell) = (random::uniform(seed, k), random::normal(seed, k));
            })
            .unwrap();
            let indices = || start..start + n as u64;
            assert_same(&b.download(&flat).unwrap(), &Vec::from_iter(indices().map(|k| random::uniform::<$T>(seed, k))));
            assert_same(&b.download(&bell).unwrap(), &Vec::from_iter(indices().map(|k| random::normal::<$T>(seed, k))));
        )+};
    }
    of!(f32, f64, Complex32, Complex64);
}

/// It is the conjugate of the matrix of cofactors, even where the matrix is singular.
fn a_determinant_has_a_gradient<B: Backend>(b: &B) {
    let mut m = b.upload(&[[c64(1.0, 1.0), c64(2.0, 0.0), c64(0.0, 1.0), c64(1.0, 1.0)]]).unwrap();
    b.fuse((&mut m,), |(m,)| *m = matrix::determinant(*m).re().sum().grad(*m)).unwrap();
    assert_eq!(
        b.download(&m).unwrap(),
        [[c64(1.0, -1.0), c64(0.0, 1.0), c64(-2.0, 0.0), c64(1.0, -1.0)]]
    );
}

#[test]
#[ignore = "needs ptxas"]
fn ptxas_takes_a_function_of_matrices_as_one_kernel_with_no_local_memory() {
    macro_rules! of {
        ($($M:ty),+) => {$(
            let (x, mut out) = (Placeholder::<$M>::new([1 << 20]).unwrap(), Placeholder::<$M>::new([1 << 20]).unwrap());
            let product = ptx::formula((&x, &x, &mut out), |(x, y, out)| *out = matrix::product(x, matrix::adjoint(y)));
            for made in [product, ptx::formula((&x, &mut out), |(x, out)| *out = matrix::inverse(x))] {
                let [kernel] = &made.unwrap().kernels[..] else { panic!("{} takes several passes", stringify!($M)) };
                assert!(kernel.ptx().contains("bar.warp.sync"));
                assert_eq!(argand_testing::ptxas::stack_bytes(kernel.ptx(), "sm_90"), 0);
            }
        )+};
    }
    of!([Complex32; 4], [[Complex32; 3]; 3], [[Complex64; 3]; 3], [[Complex64; 4]; 4]);
}
