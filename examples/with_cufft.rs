//! cuFFT and argand take turns on one buffer and one stream, with no copies. It needs the crate `libloading`.

use argand::{Backend, Complex32, Gpu, c32};
use libloading::Library;
use std::error::Error;
use std::ffi::c_void;

const N: usize = 4096;
const CUFFT_C2C: i32 = 0x29;
const CUFFT_FORWARD: i32 = -1;

/// cuFFT's library names in CUDA 13 and 12, on Linux and on Windows.
const LIBRARIES: [&str; 4] =
    ["libcufft.so.12", "libcufft.so.11", "cufft64_12.dll", "cufft64_11.dll"];

/// Transforms N samples in place, on the `Gpu`'s stream.
///
/// # Safety
/// `data` points to N samples in device memory.
unsafe fn cufft(library: &Library, gpu: &Gpu, data: *mut Complex32) -> Result<(), Box<dyn Error>> {
    type Plan = unsafe extern "C" fn(*mut i32, i32, i32, i32) -> i32;
    type SetStream = unsafe extern "C" fn(i32, *mut c_void) -> i32;
    type Execute = unsafe extern "C" fn(i32, *mut Complex32, *mut Complex32, i32) -> i32;
    type Destroy = unsafe extern "C" fn(i32) -> i32;

    let checked = |code| if code == 0 { Ok(()) } else { Err(format!("cuFFT returned {code}")) };
    let (_current, mut plan) = (gpu.enter()?, 0);
    // SAFETY: these are cuFFT's signatures. A real program would keep the plan.
    unsafe {
        checked(library.get::<Plan>(b"cufftPlan1d")?(&mut plan, N as i32, CUFFT_C2C, 1))?;
        checked(library.get::<SetStream>(b"cufftSetStream")?(plan, gpu.stream()))?;
        checked(library.get::<Execute>(b"cufftExecC2C")?(plan, data, data, CUFFT_FORWARD))?;
        Ok(checked(library.get::<Destroy>(b"cufftDestroy")?(plan))?)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let gpu = Gpu::new(0)?;
    // SAFETY: cuFFT's initialisers are NVIDIA's own.
    let library = LIBRARIES.iter().find_map(|name| unsafe { Library::new(name) }.ok());
    let library = library.ok_or("cuFFT is not on the library path")?;

    // argand writes a tone, cuFFT transforms it, and argand finds its peak.
    let mut signal = gpu.upload(&vec![c32(1.0, 0.0); N])?;
    gpu.mix_in_place(0, 300 * (u64::MAX / N as u64 + 1), &mut signal)?;
    // SAFETY: the buffer holds N samples.
    unsafe { cufft(&library, &gpu, signal.as_mut_ptr())? };
    let (bin, height) = gpu.peak(&signal)?.ok_or("the signal is empty")?;

    println!("The tone is in bin {bin}, with a height of {height}");
    assert!(bin == 300 && (height - N as f32).abs() < 0.01);
    Ok(())
}
