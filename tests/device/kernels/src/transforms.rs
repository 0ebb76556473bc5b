//! Fourier transforms in a thread and in a block. Each kernel leaves the forward transform of its part of
//! `x` in `spectra`, and the inverse of that in `x`.

use argand_kernels::unrolled::{array_of, each};
use argand_kernels::*;

macro_rules! in_a_thread {
    ($($name:ident $Z:ty, $N:literal;)+) => {$(
        kernel! {
            pub unsafe fn $name(x: *mut [$Z; $N], spectra: *mut [$Z; $N]) {
                unsafe {
                    let (x, spectra) = (x.add(thread::index()), spectra.add(thread::index()));
                    let spectrum = fft::forward::<_, $N>(array_of(|k| (*x)[k]));
                    let back = fft::inverse(spectrum);
                    each::<$N>(|k| ((*spectra)[k], (*x)[k]) = (spectrum[k], back[k]));
                }
            }
        }
    )+};
}

in_a_thread! {
    thread_fft_16_cf32 Complex32, 16;
    thread_fft_21_cf64 Complex64, 21;
    thread_fft_13_cf16 ComplexF16, 13;
}

macro_rules! in_a_block {
    ($($name:ident $Z:ty, $N:literal, $E:literal;)+) => {$(
        kernel! {
            pub unsafe fn $name(x: *mut $Z, spectra: *mut $Z) {
                let (fft, j) = (block::Fft::<$Z, $N>::new(), thread::index_in_block() as usize);
                let place = |k: usize| $E * (thread::index() - j) + j + k * ($N / $E);
                unsafe {
                    let spectrum = fft.forward::<$E>(array_of(|k| *x.add(place(k))));
                    each::<$E>(|k| *spectra.add(place(k)) = spectrum[k]);
                    let back = fft.inverse(spectrum);
                    each::<$E>(|k| *x.add(place(k)) = back[k]);
                }
            }
        }
    )+};
}

in_a_block! {
    block_fft_1024_cf32 Complex32, 1024, 16;
    block_fft_512_cf64 Complex64, 512, 8;
}
