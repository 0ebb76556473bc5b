//! argand from inside a user's kernels. With the feature `gpu` and no GPU, the GPU tests fail.

#[cfg(feature = "gpu")]
mod functions;
mod operations;
mod steps;
#[cfg(feature = "gpu")]
mod toolkit;
mod transforms;
#[cfg(feature = "gpu")]
mod typed;
mod wide;

#[cfg(feature = "gpu")]
const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx"));

/// A stream of its own, and the test kernels.
#[cfg(feature = "gpu")]
fn module() -> (argand::Gpu, &'static argand::Module) {
    use argand::{Backend, Gpu, Module};
    static LOADED: std::sync::LazyLock<(Gpu, Module)> = std::sync::LazyLock::new(|| {
        let gpu = Gpu::new(0).expect("no GPU");
        let module = gpu.load_module(PTX).unwrap();
        (gpu, module)
    });
    (LOADED.0.new_stream().unwrap(), &LOADED.1)
}

/// Likewise one of them.
#[cfg(feature = "gpu")]
fn kernel(name: &str) -> (argand::Gpu, argand::Function) {
    let (gpu, module) = module();
    (gpu, module.function(name).unwrap())
}

macro_rules! on_each_backend {
    ($($test:ident),+) => {
        mod on_cpu {
            $(#[test]
            fn $test() {
                super::$test(&argand::Cpu::new());
            })+
        }

        #[cfg(feature = "gpu")]
        mod on_gpu {
            $(#[test]
            fn $test() {
                let b = crate::module().0;
                // SAFETY: the PTX was built from these declarations.
                unsafe { argand::Backend::load_all(&b, crate::PTX).unwrap() };
                super::$test(&b);
            })+
        }
    };
}
use on_each_backend;
