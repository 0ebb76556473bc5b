//! libcu++ as a peer: `peers/libcudacxx.cu`, compiled by nvcc.

use anyhow::{Result, ensure};
use argand::{Gpu, Module};
use std::path::Path;
use std::process::Command;

/// Names the `include` folder of a CCCL that is newer than the toolkit's.
const CCCL_VARIABLE: &str = "CCCL_INCLUDE";

/// A `libcudacxx.ptx` beside the source is used as it is, which spares a rented GPU the wait.
pub fn load(gpu: &Gpu, peers: &Path) -> Result<Module> {
    if let Ok(ptx) = std::fs::read_to_string(peers.join("libcudacxx.ptx")) {
        return Ok(gpu.load_module(&ptx)?);
    }
    let (major, minor) = gpu.info().compute_capability;
    let mut nvcc = Command::new("nvcc");
    nvcc.args([
        "-O3",
        "-std=c++17",
        "-ptx",
        "-o",
        "/dev/stdout",
        &format!("-arch=sm_{major}{minor}"),
    ]);
    if let Some(folder) = std::env::var_os(CCCL_VARIABLE) {
        nvcc.arg("-I").arg(folder);
    }
    let output = nvcc.arg(peers.join("libcudacxx.cu")).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(gpu.load_module(&String::from_utf8(output.stdout)?)?)
}

/// Such as `3.5`.
pub fn version(module: &Module) -> Option<String> {
    let number: u32 = module.names().find_map(|name| name.strip_prefix("cccl_")?.parse().ok())?;
    Some(format!("{}.{}", number / 1_000_000, number / 1000 % 1000))
}
