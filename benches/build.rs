//! Compiles `kernels/` when there is a GPU to run it on.

fn main() -> Result<(), argand_build::Error> {
    println!("cargo::rerun-if-changed=build.rs");
    let builder = argand_build::Builder::new("kernels");
    #[cfg(feature = "cuda-builder")]
    let builder = builder.rust_cuda();
    if cfg!(feature = "gpu") { builder.build()?.write_to_out_dir("kernels.ptx") } else { Ok(()) }
}
