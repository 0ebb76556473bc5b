//! The route through rustc's own NVPTX target. With fat LTO, the assembly of a static library is
//! the whole program, so no linker is needed.

use crate::Error;
use crate::cargo::{self, Compiled};
use crate::leaf::Leaf;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

const TARGET: &str = "nvptx64-nvidia-cuda";

const PROFILE: &str = "\n[profile.release]\nlto = \"fat\"\ncodegen-units = 1\npanic = \"abort\"\n";

const PANIC_HANDLER: &str = "#![feature(stdarch_nvptx)]\n#[panic_handler]\n\
    fn panic(_: &core::panic::PanicInfo) -> ! { unsafe { core::arch::nvptx::trap() } }";

pub fn compile(leaf: &Leaf, architecture: u32) -> Result<Compiled, Error> {
    let build_std = needs_build_std()?;
    leaf.write("[\"staticlib\"]", PROFILE, PANIC_HANDLER)?;

    let mut flags = vec![
        format!("-Ctarget-cpu=sm_{architecture}"),
        // So that kernel crates need no `#![feature]`, which stable Rust would refuse on the host.
        "-Zcrate-attr=feature(abi_ptx)".into(),
    ];
    // LLVM picks the oldest ISA that a newer architecture allows.
    if architecture <= 80 {
        flags.push("-Ctarget-feature=+ptx70".into());
    }

    let mut cargo = cargo::command();
    cargo
        .current_dir(leaf.folder())
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        // Its own folders, whatever the user's configuration says: the outer Cargo locks those.
        .env("CARGO_TARGET_DIR", leaf.target_dir())
        .env("CARGO_BUILD_BUILD_DIR", leaf.target_dir())
        .args(["rustc", "--quiet", "--release", "--target", TARGET])
        .args(build_std.then_some("-Zbuild-std=core"))
        .args(["--", "--emit=asm"]);
    cargo::run(&mut cargo, &format!("compile {} for the GPU", leaf.package.name))?;

    let release = leaf.target_dir().join(TARGET).join("release");
    let library = release.join(format!("lib{}.a", leaf.crate_name()));
    let mut sources = cargo::sources_of(&library, &leaf.work_dir)?;
    sources.extend(leaf.manifests());
    Ok(Compiled { text: assembly_of(&library, &release.join("deps"))?, sources })
}

/// Cargo names the assembly by a hash that it does not report, and leaves those of other settings
/// about. The right one stands beside the original of `library`.
fn assembly_of(library: &Path, deps: &Path) -> Result<String, Error> {
    let archive = fs::read(library).map_err(Error::io(library))?;
    for entry in fs::read_dir(deps).map_err(Error::io(deps))?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if let Some(stem) = name.strip_prefix("lib").and_then(|name| name.strip_suffix(".a"))
            && fs::read(entry.path()).is_ok_and(|original| original == archive)
        {
            let assembly = deps.join(format!("{stem}.s"));
            return fs::read_to_string(&assembly).map_err(Error::io(&assembly));
        }
    }
    let output = format!("nothing in {} matches {}", deps.display(), library.display());
    Err(Error::Failed { task: "find the compiler's output".into(), output })
}

/// `core` is built from its sources where they are installed, so that the PTX does not depend on
/// whether the target is too.
fn needs_build_std() -> Result<bool, Error> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    let sysroot = cargo::run(rustc.args(["--print", "sysroot"]), "ask rustc for its sysroot")?;
    let libraries = Path::new(sysroot.trim_end()).join("lib/rustlib");
    if libraries.join("src/rust/library/core").is_dir() {
        Ok(true)
    } else if libraries.join(TARGET).is_dir() {
        Ok(false)
    } else {
        Err(Error::MissingRustSrc)
    }
}
