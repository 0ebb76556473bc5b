//! Finding NVIDIA's driver, and linking against it where there is no CUDA toolkit.

use crate::cargo::root;
use anyhow::{Context, Result};
use libloading::Library;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

const LIBRARY: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };

/// A driver that sees at least one device.
pub struct Driver {
    /// Where the loader found it, on systems that say.
    path: Option<PathBuf>,
}

impl Driver {
    /// The error completes "because …".
    pub fn find() -> Result<Self, String> {
        // SAFETY: loading the driver is what any CUDA program does, and `cuInit` has this type.
        let (library, code) = unsafe {
            let library = Library::new(LIBRARY).map_err(|_| {
                format!("NVIDIA's driver is not installed ({LIBRARY} did not load)")
            })?;
            let init = library.get::<unsafe extern "system" fn(u32) -> u32>(b"cuInit\0");
            let code =
                init.map_err(|error| format!("{LIBRARY} is not NVIDIA's driver ({error})"))?(0);
            (library, code)
        };
        // The driver may have started threads, so it must not be unloaded.
        std::mem::forget(library);
        match code {
            0 => Ok(Self { path: loaded_path() }),
            34 => Err(format!("{LIBRARY} is the toolkit's stub, not the driver")),
            100 => Err("the driver sees no device".into()),
            _ => {
                Err(format!("the driver did not start (cuInit gave code {code}; try `nvidia-smi`)"))
            }
        }
    }

    /// cust's build script wants a toolkit's `lib64/libcuda.so`. A link to the driver will do.
    pub fn link(self, cargo: &mut Command) -> Result<&mut Command> {
        #[cfg(unix)]
        if let Some(driver) = self.path {
            let toolkit = root().join("target/driver");
            let link = toolkit.join("lib64/libcuda.so");
            fs::create_dir_all(toolkit.join("lib64"))?;
            if fs::read_link(&link).ok().as_ref() != Some(&driver) {
                let _ = fs::remove_file(&link);
                std::os::unix::fs::symlink(&driver, &link)
                    .with_context(|| format!("could not create {}", link.display()))?;
            }
            cargo.env("CUDA_LIBRARY_PATH", toolkit);
        }
        Ok(cargo)
    }
}

fn loaded_path() -> Option<PathBuf> {
    let mappings = fs::read_to_string("/proc/self/maps").ok()?;
    let mapping = mappings.lines().find(|line| line.contains("/libcuda.so"))?;
    Some(mapping[mapping.find('/')?..].into())
}
