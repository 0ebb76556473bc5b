//! A hash of the sources that `ptx/` is made from, so that a machine with no GPU compiler can tell when it is stale.

use crate::cargo::root;
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};

const FOLDERS: [&str; 4] = ["complex/src", "gpu-kernels/src", "ptx-build/src", "ptx-reader/src"];

/// FNV-1a over the lines of code. Comments and blank lines cannot change the PTX.
pub fn hash() -> Result<String> {
    let mut files = Vec::new();
    for folder in FOLDERS {
        collect(&root().join(folder), &mut files)?;
    }
    files.sort();
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for file in files {
        let text = fs::read_to_string(file)?;
        let code = text.lines().map(str::trim).filter(|line| !line.starts_with("//"));
        for byte in code.flat_map(str::bytes) {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    Ok(format!("{hash:016x}"))
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    Ok(())
}
