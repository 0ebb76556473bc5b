//! argand from inside a user's kernels. With the feature `gpu` and no GPU, the GPU tests fail.

#[cfg(feature = "gpu")]
mod functions;
mod operations;
#[cfg(feature = "gpu")]
mod toolkit;
mod transforms;
mod wide;

#[cfg(feature = "gpu")]
const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx"));

/// A stream of its own, and one of the test kernels.
#[cfg(feature = "gpu")]
fn kernel(name: &str) -> (argand::Gpu, argand::Function) {
    use argand::{Backend, Gpu, Module};
    static LOADED: std::sync::LazyLock<(Gpu, Module)> = std::sync::LazyLock::new(|| {
        let gpu = Gpu::new(0).expect("no GPU");
        let module = gpu.load_module(PTX).unwrap();
        (gpu, module)
    });
    (LOADED.0.new_stream().unwrap(), LOADED.1.function(name).unwrap())
}
