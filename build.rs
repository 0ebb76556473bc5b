//! Chooses the PTX to embed: `ptx/`, or with the feature `cuda-builder` a fresh build. It compresses the bodies of formulas.

use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = ptx_folder()?;
    // With its own last separator, because in a Windows `\\?\` path a slash is not one.
    println!("cargo::rustc-env=ARGAND_PTX_DIR={}", folder.join("").display());
    let bodies =
        miniz_oxide::deflate::compress_to_vec(&std::fs::read(folder.join("bodies.txt"))?, 9);
    std::fs::write(PathBuf::from(std::env::var("OUT_DIR")?).join("bodies.deflate"), bodies)?;
    Ok(())
}

#[cfg(not(feature = "cuda-builder"))]
fn ptx_folder() -> Result<PathBuf, Box<dyn Error>> {
    println!("cargo::rerun-if-changed=ptx/bodies.txt");
    Ok(PathBuf::from(std::env::var("CARGO_MANIFEST_DIR")?).join("ptx"))
}

#[cfg(feature = "cuda-builder")]
fn ptx_folder() -> Result<PathBuf, Box<dyn Error>> {
    let folder = PathBuf::from(std::env::var("OUT_DIR")?);
    let builder = argand_build::Builder::new(std::env::var("DEP_ARGAND_KERNELS_SOURCES")?);
    for (file, text) in builder.rust_cuda().build_ready_modules()? {
        std::fs::write(folder.join(file), text)?;
    }
    Ok(folder)
}
