//! What a build gives.

use crate::Error;
use crate::cut::{Program, as_written};
use argand_ptx_reader::Definition;
use std::path::PathBuf;
use std::{env, fmt, fs};

/// A compiled PTX module, without comments, indentation or debug information.
#[derive(Clone, Debug)]
pub struct Ptx {
    text: String,
    exports: Vec<String>,
    warnings: Vec<String>,
}

impl Ptx {
    /// Reads the PTX that rustc or Rust-CUDA wrote.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let program = Program::read(text)?;
        let mut text = program.header();
        program.definitions().for_each(|definition| as_written(&definition.tokens, &mut text));
        let warnings = program.definitions().filter_map(local_memory_warning).collect();
        Ok(Self { text, exports: program.exports().map(String::from).collect(), warnings })
    }

    /// What in the crate works, but slowly: each function that keeps data in local memory.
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

fn local_memory_warning(function: &Definition) -> Option<String> {
    function.tokens.iter().any(|token| token.text == ".local").then(|| {
        format!(
            "`{}` keeps data in local memory, which is far slower than registers; index its arrays \
             by constants, and mark `#[inline(always)]` any function that takes one",
            function.name
        )
    })
}

impl fmt::Display for Ptx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
