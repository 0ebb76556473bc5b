//! A folder that runs the GPU tests, examples and benchmarks on a machine without Rust.

use crate::cargo::{self, root};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::Command;

const MAX_BYTES: u64 = 50 << 20;

/// Files that the programs read, or that are programs themselves.
const COPIED: [&str; 9] = [
    "ptx",
    "docs/gradients.md",
    "docs/python.md",
    "docs/tutorial.md",
    "python/stubs.py",
    "python/tests",
    "benches/peers",
    "examples/python",
    "examples/cuda-cpp",
];

pub fn build() -> Result<()> {
    let staging = root().join("target/bundle");
    let _ = fs::remove_dir_all(&staging);
    let features = format!("--features={}", crate::GPU_FEATURES);
    let packages = ["--package=argand", "--package=argand-device-tests"];
    let tests = ["test", "--no-run", "--tests", packages[0], packages[1], &features];
    collect(&tests, &staging.join("tests"))?;
    collect(&["build", "--release", "--examples"], &staging.join("programs"))?;
    for project in ["plain-rustc", "cudarc"] {
        let manifest = format!("--manifest-path=examples/{project}/Cargo.toml");
        collect(
            &["build", "--release", &manifest, "--target-dir=target"],
            &staging.join("programs"),
        )?;
    }
    collect(&["build", "--release", "--package=argand-bench", "--features=gpu"], &staging)?;
    collect(&["test", "--no-run", "--test=suite", "--features=cuda"], &staging.join("with-cust"))
        .context("cust needs a CUDA toolkit or CUDA_LIBRARY_PATH to link (see CONTRIBUTING.md)")?;

    let (wheel, _) = crate::python::build()?;
    fs::copy(&wheel, staging.join(wheel.file_name().context("the wheel has no name")?))?;

    // Each program embeds the same PTX. With a 64 MiB dictionary, xz stores the later copies as references.
    let bundle = root().join("bundle");
    let archive = bundle.join("programs.tar.xz");
    fs::create_dir_all(&bundle)?;
    let mut tar = Command::new("tar");
    tar.env("XZ_OPT", "-T1 --lzma2=preset=3,dict=64MiB")
        .arg("-cJf")
        .arg(&archive)
        .arg("-C")
        .arg(&staging)
        .arg(".")
        .arg("-C")
        .arg(root())
        .args(COPIED);
    cargo::run(&mut tar)?;
    fs::copy(root().join("xtask/run.sh"), bundle.join("run.sh"))?;
    let bytes = fs::metadata(&archive)?.len();
    ensure!(bytes < MAX_BYTES, "the bundle has {bytes} bytes, and may have {MAX_BYTES}");
    println!(
        "bundle/ has {:.1} MiB; on a GPU machine, run bundle/run.sh",
        bytes as f64 / f64::from(1 << 20)
    );
    Ok(())
}

/// Builds, and copies the programs that were made.
fn collect(arguments: &[&str], folder: &Path) -> Result<()> {
    let mut cargo = cargo::command(arguments);
    cargo.arg("--message-format=json-render-diagnostics");
    let messages = cargo::output(&mut cargo)?;
    fs::create_dir_all(folder)?;
    for message in messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
        if let (Some(program), Some(name)) =
            (message["executable"].as_str(), message["target"]["name"].as_str())
        {
            fs::copy(program, folder.join(name))?;
        }
    }
    Ok(())
}
