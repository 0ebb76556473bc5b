//! `core` for the GPU, compiled from `rust-src` by rustc alone.
//!
//! Cargo's `-Zbuild-std` would look up the whole standard library's dependencies in the registry,
//! which a project that is vendored or offline does not have.

use crate::{Error, cargo};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub const TARGET: &str = "nvptx64-nvidia-cuda";

/// Every crate links `compiler_builtins`, but LTO leaves it out of the assembly, so an empty crate will do.
const COMPILER_BUILTINS: &str =
    "#![feature(compiler_builtins)]\n#![compiler_builtins]\n#![no_std]\n";

/// The sysroot for these flags. `core` is built from source whenever `rust-src` is installed, so that the PTX does not
/// depend on whether the prebuilt target is installed too.
pub fn prepare(work_dir: &Path, flags: &[String]) -> Result<PathBuf, Error> {
    let installed = cargo::run(rustc().args(["--print", "sysroot"]), "ask rustc for its sysroot")?;
    let installed = PathBuf::from(installed.trim_end());
    let core = installed.join("lib/rustlib/src/rust/library/core/src/lib.rs");
    if !core.is_file() {
        return libraries_of(&installed).is_dir().then_some(installed).ok_or(Error::MissingRustSrc);
    }

    let mut settings = DefaultHasher::new();
    (cargo::run(rustc().arg("-vV"), "ask rustc for its version")?, flags).hash(&mut settings);
    let sysroot = work_dir.join(format!(".sysroot-{:016x}", settings.finish()));
    let (libraries, builtins) = (libraries_of(&sysroot), sysroot.join("compiler_builtins.rs"));
    if libraries.join("libcompiler_builtins.rlib").is_file() {
        return Ok(sysroot);
    }
    fs::create_dir_all(&libraries).map_err(Error::io(&libraries))?;
    fs::write(&builtins, COMPILER_BUILTINS).map_err(Error::io(&builtins))?;
    for (name, source) in [("core", core), ("compiler_builtins", builtins)] {
        let mut rustc = rustc();
        rustc
            .env("RUSTC_BOOTSTRAP", "1")
            .args(["--crate-name", name, "--crate-type=rlib", "--edition=2024", "--target", TARGET])
            .args(["-Copt-level=3", "-Clinker-plugin-lto", "-Ccodegen-units=1", "-Cpanic=abort"])
            .args(["-Zforce-unstable-if-unmarked", "--cap-lints=allow"])
            .args(flags)
            .args([Path::new("--sysroot"), &sysroot, Path::new("--out-dir"), &libraries, &source]);
        cargo::run(&mut rustc, &format!("compile {name} for the GPU"))?;
    }
    Ok(sysroot)
}

fn libraries_of(sysroot: &Path) -> PathBuf {
    sysroot.join("lib/rustlib").join(TARGET).join("lib")
}

fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
}
