//! Fourier transforms inside a user's kernels, against their definition.

use argand::*;
use argand_testing::fourier::{assert_near, transform};
use argand_testing::inputs::{Kind, vector};
use fastrand::Rng;

fn assert_right<Z: ComplexFloat>(x: &[Z], spectrum: &[Z], back: &[Z]) {
    assert_near(spectrum, &transform(x), 3.0);
    assert_near(back, &Vec::from_iter(x.iter().map(|z| z.cast())), 4.0);
}

#[test]
fn a_thread_takes_every_length() {
    fn check<Z: ComplexFloat, const N: usize>() {
        let x: [Z; N] = vector(N, Kind::Uniform, &mut Rng::with_seed(1)).try_into().unwrap();
        assert_right(&x, &fft::forward(x), &fft::inverse(fft::forward(x)));
    }
    // One of each way to split. Formulas test the lengths that they use as radices.
    macro_rules! lengths {
        ($($N:literal)+) => { $(check::<Complex64, $N>();)+ };
    }
    lengths!(1 2 3 4 17 21 24 45 48 49 64);
    check::<Complex32, 12>();
    check::<ComplexBf16, 5>();
}

/// Each of so many threads has a line, or else each of two blocks does.
#[cfg(feature = "gpu")]
fn launched<Z: ComplexFloat>(stem: &str, len: usize, threads: u32, lines: usize) -> [Vec<Z>; 2] {
    let (b, function) = crate::kernel(&format!("{stem}_{len}_{}", Z::KIND.name()));
    let values = vector::<Z>(lines * len, Kind::Uniform, &mut Rng::with_seed(2));
    let (x, spectra) = (b.upload(&values).unwrap(), b.zeros::<Z>(values.len()).unwrap());
    // SAFETY: the buffers have a line for each thread or each block, as the kernel takes them.
    unsafe { b.launch(&function, Launch::new([2, 1, 1], [threads, 1, 1]), &[&x, &spectra]) }
        .unwrap();
    let [spectra, back] = [spectra, x].map(|own| b.download(&own).unwrap());
    for ((x, spectrum), back) in values.chunks(len).zip(spectra.chunks(len)).zip(back.chunks(len)) {
        assert_right(x, spectrum, back);
    }
    [values, spectra]
}

#[cfg(feature = "gpu")]
#[test]
fn a_gpus_thread_gives_the_hosts_bits() {
    fn check<Z: ComplexFloat, const N: usize>() {
        let [x, spectra] = launched::<Z>("thread_fft", N, 5, 10);
        let expected = x.chunks(N).flat_map(|x| fft::forward::<Z, N>(x.try_into().unwrap()));
        argand_testing::numbers::assert_same(&spectra, &Vec::from_iter(expected));
    }
    check::<Complex32, 16>();
    check::<Complex64, 21>();
    check::<ComplexF16, 13>();
}

#[cfg(feature = "gpu")]
#[test]
fn a_block_transforms_together() {
    launched::<Complex32>("block_fft", 1024, 64, 2);
    launched::<Complex64>("block_fft", 512, 64, 2);
}
