//! The generated crate that turns a plain library into a whole GPU program.

use crate::Error;
use crate::cargo::Package;
use std::fs;
use std::path::{Path, PathBuf};

/// Where either compiler writes the program's LLVM IR. The path is relative to the leaf's folder, because both would
/// split an absolute path: rustc at a comma, and Rust-CUDA at a space.
pub const INTERMEDIATE: &str = "program.ll";

pub struct Leaf<'a> {
    pub package: Package,
    pub features: &'a [String],
    pub source: &'a str,
    pub work_dir: PathBuf,
}

impl Leaf<'_> {
    /// Each kernel crate has its own leaf. They share `target_dir`, and so one build of `core`.
    pub fn folder(&self) -> PathBuf {
        self.work_dir.join(&self.package.name)
    }

    pub fn crate_name(&self) -> String {
        format!("{}_leaf", self.package.name.replace('-', "_"))
    }

    pub fn target_dir(&self) -> PathBuf {
        self.work_dir.join(".target")
    }

    /// A file that the compiler wrote. A relative path starts at the leaf's folder.
    pub fn read(&self, file: impl AsRef<Path>) -> Result<String, Error> {
        let path = self.folder().join(file);
        fs::read_to_string(&path).map_err(Error::io(&path))
    }

    /// The files, other than sources, whose change calls for a new build.
    pub fn manifests(&self) -> impl Iterator<Item = PathBuf> {
        let Package { folder, workspace, .. } = &self.package;
        [folder.join("Cargo.toml"), workspace.join("Cargo.toml"), workspace.join("Cargo.lock")]
            .into_iter()
            .filter(|path| path.is_file())
    }

    /// The Cargo configuration files that apply to the kernel crate but not to the leaf, outermost first. The leaf may
    /// be outside the project, and still needs them to find vendored dependencies.
    pub fn configurations(&self) -> impl Iterator<Item = PathBuf> {
        let folders: Vec<_> = self.package.folder.ancestors().collect();
        (folders.into_iter().rev().filter(|folder| !self.work_dir.starts_with(folder)))
            .flat_map(|folder| {
                [".cargo/config.toml", ".cargo/config"].map(|name| folder.join(name))
            })
            .filter(|path| path.is_file())
    }

    /// Writes the crate. `more_manifest` continues its `[dependencies]`.
    pub fn write(
        &self,
        crate_types: &str,
        more_manifest: &str,
        runtime: &str,
    ) -> Result<(), Error> {
        let features: Vec<_> = self.features.iter().map(|feature| quoted(feature)).collect();
        let manifest = format!(
            "[package]\nname = {name}\nedition = \"2024\"\n\n[workspace]\n\n\
             [lib]\npath = \"lib.rs\"\ncrate-type = {crate_types}\n\n\
             [dependencies]\nkernels = {{ package = {package}, path = {path}, features = [{features}] }}\n\
             {more_manifest}\n",
            name = quoted(&self.crate_name()),
            package = quoted(&self.package.name),
            path = quoted(&self.package.folder.to_string_lossy()),
            features = features.join(", "),
        );
        let folder = self.folder();
        fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
        write_if_changed(&folder.join("Cargo.toml"), manifest.as_bytes())?;
        let source = format!("#![no_std]\n{runtime}\nextern crate kernels;\n{}\n", self.source);
        // Always rewrite this file, so that Cargo recompiles the leaf and the compiler writes its PTX.
        fs::write(folder.join("lib.rs"), source).map_err(Error::io(&folder))?;
        // Use the same dependency versions as the host build, which are already downloaded.
        match fs::read(self.package.workspace.join("Cargo.lock")) {
            Ok(lock) => write_if_changed(&folder.join("Cargo.lock"), &lock),
            Err(_) => Ok(()),
        }
    }
}

/// A TOML string that holds exactly `text`. JSON's escaping is valid TOML, except that TOML must also escape DEL.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f")
}

/// An unchanged file keeps its modification time, so Cargo does not rebuild because of it.
fn write_if_changed(path: &Path, contents: &[u8]) -> Result<(), Error> {
    if fs::read(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    fs::write(path, contents).map_err(Error::io(path))
}
