//! Compiles with Rust-CUDA's `cuda_builder`.

use crate::Error;
use crate::cargo::{self, Compiled};
use crate::leaf::{INTERMEDIATE, Leaf, quoted};
use cuda_builder::{CudaBuilder, NvvmArch};
use std::env;
use std::path::{Path, PathBuf};

/// The environment variable that names the folder of `cuda_std`. It is needed because a `[patch]` in the user's
/// manifest does not apply to the leaf crate.
const CUDA_STD_VARIABLE: &str = "ARGAND_CUDA_STD";

pub fn compile(leaf: &Leaf, architecture: u32) -> Result<Compiled, Error> {
    let architecture = match architecture {
        ..80 => NvvmArch::Compute75,
        _ => NvvmArch::Compute80,
    };
    let cuda_std = quoted(&find_cuda_std()?.to_string_lossy());
    let manifest = format!(
        "cuda_std = \"0.2\"\n\
         # cuda_std takes any glam, and does not compile with the defaults of the newest.\n\
         glam = {{ version = \"0.34\", default-features = false, features = [\"libm\", \"u32\"] }}\n\n\
         [patch.crates-io]\ncuda_std = {{ path = {cuda_std} }}\n"
    );
    // `cuda_std` brings the panic handler.
    leaf.write("[\"cdylib\", \"rlib\"]", &manifest, "extern crate cuda_std;")?;

    let task = format!("compile {} with cuda_builder", leaf.package.name);
    let artifact = CudaBuilder::new(leaf.folder())
        .arch(architecture)
        .final_module_path(INTERMEDIATE)
        .build()
        .map_err(|error| Error::Failed { task, output: error.to_string() })?;
    let mut sources = cargo::sources_of(&artifact, &leaf.work_dir)?;
    sources.extend(leaf.manifests());
    Ok(Compiled { text: leaf.read(artifact)?, intermediate: leaf.read(INTERMEDIATE)?, sources })
}

fn find_cuda_std() -> Result<PathBuf, Error> {
    println!("cargo::rerun-if-env-changed={CUDA_STD_VARIABLE}");
    let folder = env::var_os(CUDA_STD_VARIABLE).map(PathBuf::from);
    folder.filter(|folder| Path::is_file(&folder.join("Cargo.toml"))).ok_or_else(|| Error::Failed {
        task: "find cuda_std".into(),
        output: format!("set {CUDA_STD_VARIABLE} to crates/cuda_std in your copy of Rust-CUDA"),
    })
}
