//! Why a build failed.

use crate::hints;
use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a kernel crate did not become PTX. `Debug` prints as `Display` does, so that `?` and
/// `unwrap` in a build script show the compiler's messages as it wrote them.
#[non_exhaustive]
pub enum Error {
    /// The folder has no `Cargo.toml` with a package and a library.
    NotALibrary(PathBuf),
    /// The toolchain has neither the NVPTX target nor the sources to build it from.
    MissingRustSrc,
    /// The architecture is not of the form `sm_75`, or is older than that.
    BadArchitecture(String),
    /// A tool failed.
    Failed {
        /// What it was asked to do.
        task: String,
        /// The tool's output.
        output: String,
    },
    /// The crate compiled, but declares no kernel.
    NoKernels(PathBuf),
    /// The PTX calls a function that nothing defines.
    Undefined(String),
    /// The text is not PTX.
    Malformed(String),
    /// `OUT_DIR` is not set.
    NotInBuildScript,
    /// A file could not be read or written, or a tool could not be started.
    Io {
        /// The file or tool.
        path: PathBuf,
        /// The system's error.
        source: io::Error,
    },
    /// These functions take `%` of floats, which the GPU would get wrong.
    FloatRemainder(Vec<String>),
}

impl Error {
    pub(crate) fn io(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.as_ref().to_owned(), source }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotALibrary(path) => {
                write!(f, "{} is not a crate with a Cargo.toml and a library", path.display())
            }
            Self::MissingRustSrc => f.write_str(
                "compiling for the GPU needs the standard library's sources; \
                 run `rustup component add rust-src`",
            ),
            Self::BadArchitecture(name) => {
                write!(f, "{name:?} is not an architecture from sm_75 on, such as sm_90")
            }
            Self::Failed { task, output } => {
                write!(f, "could not {task}:\n\n{output}")?;
                let mut hints = hints::for_messages(output).into_iter();
                hints.try_for_each(|hint| {
                    write!(f, "\nhelp: the GPU has no standard library; {hint}")
                })
            }
            Self::NoKernels(path) => write!(
                f,
                "{} has no kernel; declare one with `argand_kernels::kernel!` or `operation!`",
                path.display()
            ),
            Self::Undefined(name) => {
                write!(f, "a kernel calls `{name}`, which does not exist on the GPU")?;
                hints::for_symbol(name).map_or(Ok(()), |hint| write!(f, "; {hint}"))
            }
            Self::Malformed(why) => write!(f, "malformed PTX: {why}"),
            Self::NotInBuildScript => {
                f.write_str("OUT_DIR is not set; outside a build script, call `Builder::work_dir`")
            }
            Self::Io { path, source } => write!(f, "{}: {source}", path.display()),
            Self::FloatRemainder(functions) => write!(
                f,
                "`%` on floats, in `{}`, would be wrong on the GPU: 31.415926 % TAU is -1.4e-6 there, \
                 and 6.283184 on the CPU; call `argand_kernels::real::rem`, which is exact on both",
                functions.join("` and `")
            ),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
