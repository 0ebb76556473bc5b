//! Runs an example on the GPU with the feature `cuda`, and otherwise on the CPU.

use argand::Result;

#[cfg(feature = "cuda")]
pub fn backend() -> Result<argand::Gpu> {
    argand::Gpu::new(0).inspect(|gpu| println!("Device: {}", gpu.info().name))
}

#[cfg(not(feature = "cuda"))]
pub fn backend() -> Result<argand::Cpu> {
    println!("Device: the CPU");
    Ok(argand::Cpu::new())
}
