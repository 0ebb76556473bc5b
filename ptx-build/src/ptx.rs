//! The result of a build.

use crate::cut::{Program, as_written};
use crate::{Error, bodies, warnings};
use std::path::PathBuf;
use std::{env, fmt, fs};

/// A compiled PTX module, without the compiler's comments, indentation or debug information.
///
/// The bodies of its operations, which formulas paste into their kernels, follow the module as comments.
#[derive(Clone, Debug)]
pub struct Ptx {
    /// The module as it was parsed, in which the bodies are still kernels.
    compiled: String,
    text: String,
    exports: Vec<String>,
    warnings: Vec<String>,
}

impl Ptx {
    /// Reads the PTX that rustc or Rust-CUDA wrote.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let program = Program::read(text)?;
        let is_no_body = |name: &str| bodies::operation_of(name).is_none();
        let definitions = || program.definitions().filter(|definition| is_no_body(definition.name));
        let mut printed = program.header();
        definitions().for_each(|definition| as_written(&definition.tokens, &mut printed));
        Ok(Self {
            compiled: text.into(),
            text: printed + &bodies::as_comments(&program, |_| true)?,
            exports: program.exports().filter(|name| is_no_body(name)).map(String::from).collect(),
            warnings: definitions().filter_map(warnings::about).collect(),
        })
    }

    /// Warnings about code that works, but slowly. There is one for each function that keeps data in local memory, or
    /// that was not inlined and passes arrays or structs.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    /// The names of the kernels, and of the other symbols that a host or linker can see.
    pub fn exports(&self) -> impl Iterator<Item = &str> {
        self.exports.iter().map(String::as_str)
    }

    /// A module of the exports that `keep` accepts, and of all that they use.
    ///
    /// Its order, internal names and labels depend only on those exports, so it does not change with the checkout's
    /// folder or with other kernels.
    pub fn module(&self, keep: impl Fn(&str) -> bool) -> Result<String, Error> {
        let program = self.program()?;
        let module = program.cut(|name| bodies::operation_of(name).is_none() && keep(name))?;
        Ok(module + &bodies::as_comments(&program, keep)?)
    }

    pub(crate) fn program(&self) -> Result<Program<'_>, Error> {
        Program::read(&self.compiled)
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
