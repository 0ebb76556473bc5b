//! `ptx/`: generating it, and noticing when it is stale.

mod catalog;
mod header;
mod index;
mod inline;
mod manifest;
mod sources;

use crate::cargo::{self, root};
use anyhow::{Context, Result, ensure};
use argand_build::Builder;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Files by name.
pub type Files = BTreeMap<String, String>;

/// The module of device functions, which has no kernel.
pub const LIBRARY: &str = "device_functions.ptx";

pub fn folder() -> PathBuf {
    root().join("ptx")
}

/// Regenerates `ptx/`. A different compiler would rewrite every module, so that requires `new_compiler`.
pub fn write(new_compiler: bool) -> Result<()> {
    fs::create_dir_all(folder())?;
    let old = read(&folder())?;
    if !new_compiler {
        require_its_compiler(&old)?;
    }
    let files = generate()?;
    for name in old.keys().filter(|&name| !files.contains_key(name)) {
        fs::remove_file(folder().join(name))?;
    }
    let mut changed: Vec<_> =
        files.iter().filter(|&(name, text)| old.get(name) != Some(text)).collect();
    // The manifest holds the hash that marks the other files as up to date, so it is written last.
    changed.sort_by_key(|&(name, _)| name == manifest::FILE);
    for (name, text) in changed {
        fs::write(folder().join(name), text)?;
    }
    let bytes: usize = files.values().map(String::len).sum();
    println!("ptx/ has {} files, {:.2} MB", files.len(), bytes as f64 / 1e6);
    Ok(())
}

pub fn check() -> Result<()> {
    let committed = read(&folder())?;
    require_its_compiler(&committed)?;
    let fresh = generate()?;
    let mut stale: Vec<_> = fresh.keys().chain(committed.keys()).map(String::as_str).collect();
    stale.retain(|&name| fresh.get(name) != committed.get(name));
    stale.sort_unstable();
    stale.dedup();
    ensure!(
        stale.is_empty(),
        "ptx/ is stale; run `cargo xtask ptx`. These differ: {}",
        stale.join(" ")
    );
    println!("ptx/ is up to date");
    Ok(())
}

fn require_its_compiler(files: &Files) -> Result<()> {
    let (ours, theirs) = (compiler()?, manifest::field(files, "compiler")?);
    ensure!(
        ours == theirs,
        "ptx/ was written by {theirs}, not {ours}; use that one, or `ptx --new-compiler`"
    );
    Ok(())
}

fn generate() -> Result<Files> {
    // Hash the sources first, so that an edit during the build leaves ptx/ marked as stale.
    let sources = sources::hash()?;
    let builder = Builder::new(root().join("gpu-kernels")).work_dir(root().join("target/ptx"));
    let mut files: Files = builder.build_ready_modules()?.into_iter().collect();
    let modules = catalog::modules();
    let manifest = manifest::render(&modules, &files, &compiler()?, &sources)?;
    files.insert(manifest::FILE.into(), manifest);
    files.insert("index.rs".into(), index::render(&modules));

    let functions = header::functions();
    let library = builder.build_with("kernels::__device_functions!();")?;
    let library =
        library.module(|name| functions.iter().any(|function| function.symbol == name))?;
    files.insert("argand.cuh".into(), inline::render(&library, &functions)?);
    files.insert(LIBRARY.into(), library);
    files.insert("argand.h".into(), header::render(&functions));
    Ok(files)
}

fn compiler() -> Result<String> {
    Ok(cargo::output(Command::new("rustc").current_dir(root()).arg("--version"))?.trim().into())
}

pub fn read(folder: &Path) -> Result<Files> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("could not list {}", folder.display()))?;
    let file = |entry: fs::DirEntry| {
        Ok((entry.file_name().to_string_lossy().into(), fs::read_to_string(entry.path())?))
    };
    entries.map(|entry| file(entry?)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ptx_was_made_from_these_sources() {
        let recorded = manifest::field(&read(&folder()).unwrap(), "sources").unwrap();
        assert_eq!(recorded, sources::hash().unwrap(), "ptx/ is stale; run `cargo xtask ptx`");
    }

    #[test]
    fn the_index_and_manifest_describe_the_table() {
        let (files, modules) = (read(&folder()).unwrap(), catalog::modules());
        let [compiler, sources] =
            ["compiler", "sources"].map(|name| manifest::field(&files, name).unwrap());
        assert!(files["index.rs"] == index::render(&modules));
        assert!(
            files[manifest::FILE]
                == manifest::render(&modules, &files, &compiler, &sources).unwrap()
        );
    }

    #[test]
    fn ptx_stays_under_18_mb() {
        assert!(read(&folder()).unwrap().values().map(String::len).sum::<usize>() < 18_000_000);
    }
}
