//! Results agree with cuBLAS wherever it has the operation.

use super::gpu;
use argand::*;
use argand_testing::cublas::Cublas;
use argand_testing::inputs::{Kind, vector};

#[test]
fn level_1_agrees_with_cublas() {
    for strides in [(1, 1), (2, -3)] {
        agrees::<Complex32>(strides, 1e-5);
        agrees::<Complex64>(strides, 1e-13);
    }
}

fn agrees<Z: FullPrecision>((incx, incy): (i32, i32), tolerance: f64) {
    const N: usize = 10_007;
    let b = gpu();
    let _current = b.enter().unwrap();
    // SAFETY: the guard keeps the context current.
    let blas = unsafe { Cublas::<Z>::new(b.stream()) }.expect("this test needs cuBLAS");
    let mut rng = fastrand::Rng::with_seed(9);
    let start: [Vec<Z>; 2] = [(); 2].map(|()| vector(3 * N, Kind::Uniform, &mut rng));
    let (alpha, c) = (c64(0.3, -0.7).cast::<Z>(), Z::Scalar::literal(0.6));
    let (alphas, cs) = (b.upload(&[alpha]).unwrap(), b.upload(&[c]).unwrap());
    let close = |ours: Z, theirs: Z, scale: f64| {
        assert!(
            (ours - theirs).cast::<Complex64>().abs() <= tolerance * scale,
            "{ours:?} is not {theirs:?}"
        );
    };

    type Pair<'a, Z> = [ViewMut<'a, Gpu, Z>; 2];
    let compare = |ours: &dyn Fn(Pair<Z>) -> Result<()>,
                   theirs: &dyn Fn((*const Z, i32), (*const Z, i32))| {
        let [[mut x, mut y], [their_x, their_y]] =
            [(); 2].map(|()| start.each_ref().map(|values| b.upload(values).unwrap()));
        ours([
            x.view_mut().strided(N, incx as isize).unwrap(),
            y.view_mut().strided(N, incy as isize).unwrap(),
        ])
        .unwrap();
        theirs((their_x.as_ptr(), incx), (their_y.as_ptr(), incy));
        for (ours, theirs) in [(x, their_x), (y, their_y)] {
            let pairs = b.download(&ours).unwrap().into_iter().zip(b.download(&theirs).unwrap());
            pairs.for_each(|(ours, theirs)| close(ours, theirs, 1.0));
        }
    };
    let n = N as i32;
    // SAFETY: every vector holds N elements at its stride, and every scalar is on the device.
    unsafe {
        compare(&|[x, mut y]| b.axpy(alpha, &x, &mut y), &|x, y| {
            blas.axpy(n, alphas.as_ptr(), x, y)
        });
        compare(&|[mut x, _]| b.scale(alpha, &mut x), &|x, _| blas.scal(n, alphas.as_ptr(), x));
        compare(&|[mut x, _]| b.scale(c, &mut x), &|x, _| blas.scal_real(n, cs.as_ptr(), x));
        compare(&|[x, mut y]| b.copy(&x, &mut y), &|x, y| blas.exchange("copy", n, x, y));
        compare(&|[mut x, mut y]| b.swap(&mut x, &mut y), &|x, y| blas.exchange("swap", n, x, y));
        compare(&|[mut x, mut y]| b.rot(&mut x, &mut y, c, alpha), &|x, y| {
            blas.rot(n, x, y, cs.as_ptr(), alphas.as_ptr())
        });

        let [x, y] = start.each_ref().map(|values| b.upload(values).unwrap());
        let (their_x, their_y) = ((x.as_ptr(), incx), (y.as_ptr(), incy));
        let (x, y) = (
            x.view().strided(N, incx as isize).unwrap(),
            y.view().strided(N, incy as isize).unwrap(),
        );
        let (mut result, mut index) = (b.zeros::<Z>(1).unwrap(), b.zeros::<u32>(1).unwrap());
        for (name, ours) in [("dotc", b.dotc(&x, &y)), ("dotu", b.dotu(&x, &y))] {
            blas.dot(name, n, their_x, their_y, result.as_mut_ptr());
            close(ours.unwrap(), b.download(&result).unwrap()[0], 1e3);
        }
        for (name, ours) in [("nrm2", b.nrm2(&x).unwrap()), ("asum", b.asum(&x).unwrap())] {
            blas.norm(name, n, their_x, result.as_mut_ptr().cast());
            let theirs = b.download(&result).unwrap()[0];
            close(Z::new(ours, theirs.im()), theirs, ours.cast());
        }
        blas.iamax(n, their_x, index.as_mut_ptr());
        assert_eq!(b.iamax(&x), Ok(Some(b.download(&index).unwrap()[0] as usize - 1)));
    }
}
