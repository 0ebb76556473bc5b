//! One suite for both backends. With the feature `_gpu-tests` or `cuda` and no GPU, its GPU tests fail.

mod axes;
mod blas;
#[cfg(feature = "gpu")]
mod cards;
mod elementary;
mod formulas;
#[cfg(feature = "_gpu-tests")]
mod gpu;
mod gradients;
mod kernel_abi;
mod lines;
mod model;
mod order;
mod overflow;
mod plain_structs;
mod porting;
mod products;
mod ptx;
mod real_buffers;
mod reductions;
mod refusals;
mod registry;
mod streaming;
mod transforms;
mod views;

/// Makes tests of functions that are generic over the backend.
macro_rules! on_each_backend {
    ($($test:ident),+ $(,)?) => {
        mod on_cpu {
            $(#[test]
            fn $test() {
                super::$test(&argand::Cpu::new());
            })+
        }

        #[cfg(feature = "_gpu-tests")]
        mod on_gpu {
            $(#[test]
            fn $test() {
                super::$test(&crate::gpu::gpu());
            })+
        }
    };
}
pub(crate) use on_each_backend;

/// Calls a generic function for each of the four types.
macro_rules! for_each_type {
    ($function:ident($b:expr)) => {
        $function::<_, argand::Complex32>($b);
        $function::<_, argand::Complex64>($b);
        $function::<_, argand::ComplexF16>($b);
        $function::<_, argand::ComplexBf16>($b);
    };
}
pub(crate) use for_each_type;

/// A number from small whole parts, which every type holds exactly.
fn z<Z: argand::ComplexFloat>(re: i32, im: i32) -> Z {
    argand::c64(re, im).cast()
}
