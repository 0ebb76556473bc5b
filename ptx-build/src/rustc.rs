//! Compiles with rustc's own NVPTX target. With fat LTO, the assembly of a static library is the whole program, so no
//! linker is needed.

use crate::Error;
use crate::cargo::{self, Compiled};
use crate::leaf::{INTERMEDIATE, Leaf};
use crate::sysroot::{self, TARGET};
use serde_json::Value;
use std::fs;
use std::path::PathBuf;

/// Relative to the leaf's folder, where Cargo runs rustc. An absolute path could contain a comma, which `--emit` would
/// read as a separator.
const ASSEMBLY: &str = "program.ptx";

const PROFILE: &str = "\n[profile.release]\nlto = \"fat\"\ncodegen-units = 1\npanic = \"abort\"\n";

const PANIC_HANDLER: &str = "#![feature(stdarch_nvptx)]\n#[panic_handler]\n\
    fn panic(_: &core::panic::PanicInfo) -> ! { unsafe { core::arch::nvptx::trap() } }";

pub fn compile(leaf: &Leaf, architecture: u32) -> Result<Compiled, Error> {
    let mut flags = vec![format!("-Ctarget-cpu=sm_{architecture}")];
    // LLVM picks the oldest ISA that a newer architecture allows.
    if architecture <= 80 {
        flags.push("-Ctarget-feature=+ptx70".into());
    }
    let sysroot = sysroot::prepare(&leaf.work_dir, &flags)?;
    flags.push(format!("--sysroot={}", sysroot.display()));
    // A call passes arrays through local memory, so inline as readily as nvcc does.
    flags.push("-Cllvm-args=--inline-threshold=3000".into());
    // So that kernel crates need no `#![feature]`, which stable Rust would refuse on the host.
    flags.extend(["-Zcrate-attr=feature(abi_ptx)".into(), "-Aunused_features".into()]);

    leaf.write("[\"staticlib\"]", PROFILE, PANIC_HANDLER)?;
    let assembly = leaf.folder().join(ASSEMBLY);
    // Clear the file, so that the output of a build with other settings cannot be mistaken for this one's.
    fs::write(&assembly, "").map_err(Error::io(&assembly))?;

    let mut cargo = cargo::command();
    cargo
        .current_dir(leaf.folder())
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        // Use separate folders, whatever the user's configuration says, because the outer Cargo has locked its own.
        .env("CARGO_TARGET_DIR", leaf.target_dir())
        .env("CARGO_BUILD_BUILD_DIR", leaf.target_dir())
        .args(leaf.configurations().flat_map(|file| ["--config".into(), file]))
        .args(["rustc", "--quiet", "--release", "--target", TARGET])
        .args(["--message-format=json-render-diagnostics", "--"])
        .arg(format!("--emit=asm={ASSEMBLY},llvm-ir={INTERMEDIATE}"));
    let messages = cargo::run(&mut cargo, &format!("compile {} for the GPU", leaf.package.name))?;

    let library = last_artifact(&messages).ok_or_else(|| Error::Failed {
        task: "find the compiler's output".into(),
        output: messages.clone(),
    })?;
    let mut sources = cargo::sources_of(&library, &leaf.work_dir)?;
    sources.extend(leaf.manifests());
    Ok(Compiled { text: leaf.read(ASSEMBLY)?, intermediate: leaf.read(INTERMEDIATE)?, sources })
}

/// The last artifact in Cargo's messages. That is the leaf's, since the leaf depends on every other crate.
fn last_artifact(messages: &str) -> Option<PathBuf> {
    messages.lines().rev().find_map(|line| {
        Some(serde_json::from_str::<Value>(line).ok()?["filenames"][0].as_str()?.into())
    })
}
