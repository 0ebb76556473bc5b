//! The Python package's wheel, and its tests. All that they need is installed under `target/python`.

use crate::cargo::{self, root};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn folder(name: &str) -> PathBuf {
    root().join("target/python").join(name)
}

fn install(target: &Path, arguments: &[&str]) -> Result<()> {
    let mut pip = Command::new("python3");
    cargo::run(
        pip.args(["-m", "pip", "install", "--quiet", "--upgrade", "--target"])
            .arg(target)
            .args(arguments),
    )
}

/// Installs the build and test tools in a folder of their own. The tests also use any other libraries that Python has.
fn tools() -> Result<PathBuf> {
    let tools = folder("tools");
    if !tools.join("bin/maturin").exists() {
        install(
            &tools,
            &[
                "hypothesis",
                "maturin>=1.9.4,<2",
                "mpmath",
                "numexpr",
                "numpy>=2.1",
                "pytest",
                "python-flint",
                "scipy",
            ],
        )?;
    }
    Ok(tools)
}

/// Builds the wheel and installs it alone in a folder. Returns the paths of the wheel and of that folder.
pub fn build() -> Result<(PathBuf, PathBuf)> {
    let (wheels, site) = (folder("wheel"), folder("site"));
    let _ = fs::remove_dir_all(&wheels);
    let mut maturin = cargo::tool(tools()?.join("bin/maturin"));
    cargo::run(maturin.args(["build", "--release", "--out"]).arg(&wheels))?;
    let wheel = fs::read_dir(&wheels)?.next().context("maturin made no wheel")??.path();
    install(&site, &["--no-deps", &wheel.to_string_lossy()])?;
    Ok((wheel, site))
}

/// Lets a command's Python import the package.
pub fn provide(command: &mut Command) -> Result<&mut Command> {
    Ok(command.env("PYTHONPATH", std::env::join_paths([build()?.1, tools()?])?))
}

/// Runs pytest from outside the checkout, so that only the installed package can be imported.
pub fn test(has_gpu: bool, arguments: &[&str]) -> Result<()> {
    let mut pytest = Command::new("python3");
    pytest.current_dir(std::env::temp_dir()).args(["-m", "pytest", "-q", "-p", "no:cacheprovider"]);
    pytest.arg(root().join("python/tests")).args(has_gpu.then_some("--gpu")).args(arguments);
    cargo::run(provide(&mut pytest)?)
}

/// Runs an accuracy script against the Python package, because the references, Arb and SciPy, are available in Python.
pub fn measure(script: &str, arguments: &[&str]) -> Result<()> {
    let mut python = Command::new("python3");
    cargo::run(provide(python.arg(root().join(script)).args(arguments))?)
}
