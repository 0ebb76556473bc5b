//! Each line of docs/porting.md that is about a backend, run. "Theirs" is written out as its formula.

use argand::*;

crate::on_each_backend!(from_ghosts_dense_matrices);

fn from_ghosts_dense_matrices<B: Backend>(backend: &B) {
    let numbers = |k: i32| [c64(k, 1), c64(2, -k)];
    let [x, z, a, b, c] = [1, 2, 3, 4, 5].map(|k| backend.upload(&numbers(k)).unwrap());
    let [x, z] = [&x, &z].map(|row| row.view().block(1, 2, 2, Layout::RowMajor).unwrap());
    let check = |call: &dyn Fn(&mut ViewMut<B, Complex64>) -> Result<()>,
                 theirs: fn([Complex64; 6]) -> Complex64| {
        let mut y = backend.upload(&numbers(6)).unwrap();
        call(&mut y.view_mut().block(1, 2, 2, Layout::RowMajor).unwrap()).unwrap();
        assert_eq!(
            backend.download(&y).unwrap(),
            [0, 1].map(|column| theirs([1, 2, 3, 4, 5, 6].map(|k| numbers(k)[column])))
        );
    };
    check(&|y| backend.scale(&a, y), |[_, _, a, _, _, y]| a * y);
    check(&|y| backend.scale(Complex64::I, y), |[.., y]| y.mul_i());
    check(&|y| backend.axpy(&a, &x, y), |[x, _, a, _, _, y]| y + a * x);
    check(&|y| backend.axpby(&a, &x, &b, y), |[x, _, a, b, _, y]| a * x + b * y);
    check(&|y| backend.axpbypcz(&a, &x, &c, &z, &b, y), |[x, z, a, b, c, y]| a * x + b * y + c * z);
    check(&|y| backend.dotc_into(&x, &z, &mut y.view_mut().row(0)?), |[x, z, ..]| x.conj() * z);
}

#[cfg(feature = "_gpu-tests")]
#[test]
fn from_baracuda() {
    let gpu = crate::gpu::gpu();
    assert!(gpu.info().driver_version >= (11, 0));
    for b in [gpu.on_per_thread_stream().unwrap(), gpu] {
        let (mut x, mut pinned) = (b.zeros::<bf16>(2).unwrap(), b.pinned(2).unwrap());
        let fill =
            b.load_module(ptx::FILL_BF16.ptx()).unwrap().function(ptx::FILL_BF16.name()).unwrap();
        // SAFETY: the kernel takes a length, a value and that many elements.
        unsafe {
            b.launch(
                &fill,
                Launch::for_elements(2),
                &[&2_usize, &ByValue(bf16::ONE), &x.view_mut()],
            )
            .unwrap()
        };
        b.read_async(&x, &mut pinned).unwrap();
        assert_eq!(pinned.as_slice().unwrap(), [bf16::ONE; 2]);
        // SAFETY: the driver refuses this block.
        let refused = unsafe {
            b.launch(
                &fill,
                Launch::new([1; 3], [5000, 1, 1]),
                &[&0_usize, &bf16::ONE, &x.view_mut()],
            )
        };
        assert!(
            matches!(refused, Err(Error::Driver { code: 1, name, .. }) if name == "CUDA_ERROR_INVALID_VALUE")
        );
    }
}

#[cfg(all(feature = "ndarray", feature = "num-traits"))]
#[test]
fn ndarrays_own_arithmetic() {
    let m = ndarray::array![[c32(1.0, 0.0), c32(0.0, 1.0)], [c32(0.0, -1.0), c32(2.0, 0.0)]];
    assert_eq!(
        (m.dot(&m) - &m * &m).mapv(|z| z * 2.0),
        ndarray::array![[c32(2.0, 0.0), c32(2.0, 6.0)], [c32(2.0, -6.0), c32(2.0, 0.0)]]
    );
}
