//! Compiles `kernels/` when there is a GPU to run it on.

fn main() -> Result<(), argand_build::Error> {
    println!("cargo::rerun-if-changed=build.rs");
    if cfg!(feature = "gpu") {
        argand_build::Builder::new("kernels").build()?.write_to_out_dir("kernels.ptx")?;
    }
    Ok(())
}
