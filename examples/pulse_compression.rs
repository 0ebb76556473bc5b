//! Pulse compression: cuFFT and argand take turns on one buffer and one stream, with no copies.

use argand::{Backend, Complex32, Gpu, Layout, op};
use libloading::Library;
use std::error::Error;
use std::ffi::c_void;

const N: usize = 4096;
const PULSE: usize = 256;
const DELAYS: [usize; 6] = [0, 17, 500, 1023, 2222, 3800];
const CUFFT_C2C: i32 = 0x29;
const FORWARD: i32 = -1;
const INVERSE: i32 = 1;

/// Transforms `batch` signals of N samples in place, on the `Gpu`'s stream.
///
/// # Safety
/// `data` is that much device memory.
unsafe fn fft(
    cufft: &Library,
    gpu: &Gpu,
    data: *mut Complex32,
    batch: usize,
    direction: i32,
) -> Result<(), Box<dyn Error>> {
    type Plan = unsafe extern "C" fn(*mut i32, i32, i32, i32) -> i32;
    type SetStream = unsafe extern "C" fn(i32, *mut c_void) -> i32;
    type Execute = unsafe extern "C" fn(i32, *mut Complex32, *mut Complex32, i32) -> i32;
    let (_current, mut plan) = (gpu.enter()?, 0);
    // SAFETY: these are cuFFT's signatures. A real program would keep the plan.
    let codes = unsafe {
        [
            cufft.get::<Plan>(b"cufftPlan1d")?(&mut plan, N as i32, CUFFT_C2C, batch as i32),
            cufft.get::<SetStream>(b"cufftSetStream")?(plan, gpu.stream()),
            cufft.get::<Execute>(b"cufftExecC2C")?(plan, data, data, direction),
            cufft.get::<unsafe extern "C" fn(i32) -> i32>(b"cufftDestroy")?(plan),
        ]
    };
    if codes == [0; 4] { Ok(()) } else { Err(format!("cuFFT returned {codes:?}").into()) }
}

fn main() -> Result<(), Box<dyn Error>> {
    let gpu = Gpu::new(0)?;
    let cufft = argand_testing::cublas::open_library("cufft").ok_or("cuFFT is not installed")?;

    // Each echo is a chirp, under noise that is stronger than it.
    let chirp: Vec<_> = (0..PULSE).map(|k| Complex32::cis(0.012 * (k * k) as f32)).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut echoes: Vec<_> =
        (0..N * DELAYS.len()).map(|_| Complex32::from_polar(1.5, 7.0 * rng.f32())).collect();
    for (echo, delay) in echoes.chunks_mut(N).zip(DELAYS) {
        echo[delay..].iter_mut().zip(&chirp).for_each(|(sample, pulse)| *sample += pulse);
    }
    let (mut echoes, mut filter) = (gpu.upload(&echoes)?, gpu.zeros::<Complex32>(N)?);
    gpu.write(&chirp, &mut filter.slice_mut(..PULSE)?)?;

    let mut batch = echoes.view_mut().block(N, DELAYS.len(), N, Layout::ColumnMajor)?;
    // SAFETY: the buffers hold one signal, and a signal for each delay.
    unsafe {
        fft(&cufft, &gpu, filter.as_mut_ptr(), 1, FORWARD)?;
        fft(&cufft, &gpu, batch.as_mut_ptr(), DELAYS.len(), FORWARD)?;
        let filter = filter.view().broadcast(DELAYS.len())?;
        gpu.apply(op::MulConj, (), (filter, argand::InPlace::<0>), (&mut batch,))?;
        fft(&cufft, &gpu, batch.as_mut_ptr(), DELAYS.len(), INVERSE)?;
    }
    let (mut delays, mut heights) = (gpu.zeros::<u64>(DELAYS.len())?, gpu.zeros(DELAYS.len())?);
    gpu.peak_into(&batch, &mut delays, &mut heights)?;

    let delays = gpu.download(&delays)?;
    println!("Echoes found at {delays:?}");
    assert_eq!(delays, DELAYS.map(|delay| delay as u64));
    Ok(())
}
