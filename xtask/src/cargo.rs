//! Running Cargo and other tools from the checkout's root.

use anyhow::{Context, Result, ensure};
use std::env;
use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the checkout")
}

pub fn command(arguments: &[&str]) -> Command {
    let mut cargo = tool(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(arguments);
    cargo
}

/// Cargo, or a program that runs it.
pub fn tool(program: impl AsRef<OsStr>) -> Command {
    let mut cargo = Command::new(program);
    // Remove the variables that `cargo run` set for xtask, or build scripts that watch them would run again.
    for (name, _) in env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"]
            .iter()
            .any(|own| name.to_string_lossy().starts_with(own))
        {
            cargo.env_remove(name);
        }
    }
    cargo.current_dir(root());
    cargo
}

/// Runs a command, which shows its own output.
pub fn run(command: &mut Command) -> Result<()> {
    output(command.stdout(Stdio::inherit())).map(drop)
}

/// Runs a command, and returns its standard output.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("could not start {program}"))?;
    ensure!(output.status.success(), "{program} ended with {}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

/// Installs `rust-src` if it is missing, because the tests and benchmarks compile kernels of their own. If the
/// installation fails, their build says what is missing.
pub fn ensure_rust_src() {
    let sysroot = output(Command::new("rustc").args(["--print", "sysroot"])).unwrap_or_default();
    if !Path::new(sysroot.trim()).join("lib/rustlib/src").is_dir() {
        eprintln!("Running `rustup component add rust-src`, which compiling kernels needs.");
        let _ = run(Command::new("rustup").args(["component", "add", "rust-src"]));
    }
}
