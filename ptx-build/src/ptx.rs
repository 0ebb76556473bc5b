//! What a build gives.

use crate::Error;
use crate::cut::{Program, as_written};
use std::path::PathBuf;
use std::{env, fmt, fs};

/// A compiled PTX module, without comments, indentation or debug information.
#[derive(Clone, Debug)]
pub struct Ptx {
    text: String,
    exports: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

impl Ptx {
    /// Reads the PTX that rustc or Rust-CUDA wrote.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let program = Program::read(text)?;
        let mut text = program.header();
        program.definitions().for_each(|definition| as_written(&definition.tokens, &mut text));
        Ok(Self {
            text,
            exports: program.exports().map(String::from).collect(),
            warnings: Vec::new(),
        })
    }

    /// What in the crate compiles, but means something else on the GPU than on the CPU.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    /// The names of the kernels, and of the other symbols that a host or linker can see.
    pub fn exports(&self) -> impl Iterator<Item = &str> {
        self.exports.iter().map(String::as_str)
    }

    /// A module of the exports that `keep` accepts, and of all that they use.
    ///
    /// Its order, internal names and labels follow from those exports alone, so it does not change
    /// with the checkout's folder or with other kernels.
    pub fn module(&self, keep: impl Fn(&str) -> bool) -> Result<String, Error> {
        self.program()?.cut(keep)
    }

    pub(crate) fn program(&self) -> Result<Program<'_>, Error> {
        Program::read(&self.text)
    }

    /// Writes the module into a build script's `OUT_DIR`.
    pub fn write_to_out_dir(&self, file_name: &str) -> Result<(), Error> {
        let path =
            PathBuf::from(env::var_os("OUT_DIR").ok_or(Error::NotInBuildScript)?).join(file_name);
        fs::write(&path, self.to_string()).map_err(Error::io(&path))
    }
}

impl fmt::Display for Ptx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
