//! One program for machines with and without a GPU.

/// Calls a generic function on the first GPU, or with none on the CPU.
macro_rules! on_the_best_backend {
    ($example:ident) => {
        match argand::Gpu::new(0) {
            Ok(gpu) => {
                println!("Device: {}", gpu.info().name);
                $example(&gpu)
            }
            Err(why) => {
                println!("Device: the CPU, because {why}");
                $example(&argand::Cpu::new())
            }
        }
    };
}
pub(crate) use on_the_best_backend;
