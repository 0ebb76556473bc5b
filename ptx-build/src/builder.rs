//! The options of a build, and its steps.

use crate::leaf::Leaf;
use crate::{Error, Ptx, bodies, cargo, constants, hints, rustc};
use std::env;
use std::path::PathBuf;

/// Compiles a kernel crate to PTX.
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder {
    kernel_crate: PathBuf,
    architecture: String,
    features: Vec<String>,
    work_dir: Option<PathBuf>,
    #[cfg(feature = "cuda-builder")]
    rust_cuda: bool,
}

impl Builder {
    /// Starts from the kernel crate's folder. In a build script, a relative path is taken from the
    /// package's folder.
    pub fn new(kernel_crate: impl Into<PathBuf>) -> Self {
        Self {
            kernel_crate: kernel_crate.into(),
            architecture: "sm_75".into(),
            features: Vec::new(),
            work_dir: None,
            #[cfg(feature = "cuda-builder")]
            rust_cuda: false,
        }
    }

    /// The oldest GPU that the PTX must run on. The default is `sm_75`. Rust-CUDA builds for
    /// `sm_80` at the most, which later cards run too.
    pub fn architecture(mut self, architecture: impl Into<String>) -> Self {
        self.architecture = architecture.into();
        self
    }

    /// Turns on features of the kernel crate.
    pub fn features(mut self, features: impl IntoIterator<Item: Into<String>>) -> Self {
        self.features.extend(features.into_iter().map(Into::into));
        self
    }

    /// Where intermediate files go. The default is under `OUT_DIR`.
    pub fn work_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.work_dir = Some(folder.into());
        self
    }

    /// Compiles with Rust-CUDA's `cuda_builder` in place of rustc's own target.
    #[cfg(feature = "cuda-builder")]
    pub fn rust_cuda(mut self) -> Self {
        self.rust_cuda = true;
        self
    }

    /// Compiles the crate. In a build script it also tells Cargo which files to watch, and reports any
    /// [warnings](Ptx::warnings).
    pub fn build(&self) -> Result<Ptx, Error> {
        let ptx = Ptx::parse(&self.build_with("")?.program()?.cut(|_| true)?)?;
        if env::var_os("OUT_DIR").is_some() {
            ptx.warnings().for_each(|warning| println!("cargo::warning={warning}"));
        }
        Ok(ptx)
    }

    /// Compiles `argand-kernels`' table into the files of `ptx/`: a module for each operation and
    /// type, with its contiguous and strided kernels, and the bodies of formulas.
    #[doc(hidden)]
    pub fn build_ready_modules(&self) -> Result<Vec<(String, String)>, Error> {
        let ptx = self.build_with("kernels::__table_entry_points!();")?;
        let program = ptx.program()?;
        let module = |contiguous: &str| {
            let file = format!("{}.ptx", contiguous.trim_start_matches("argand_"));
            let text = program.cut(|name| name.trim_end_matches("_strided") == contiguous)?;
            Ok((file, constants::pooled(&text)))
        };
        let bodies =
            bodies::library(&self.build_with("kernels::__bodies!();")?.program()?, |_| true);
        let modules = ptx.exports().filter(|name| !name.ends_with("_strided")).map(module);
        modules.chain([bodies.map(|text| ("bodies.txt".into(), text))]).collect()
    }

    /// Compiles with `source` added to the leaf crate, where the kernel crate is called `kernels`.
    #[doc(hidden)]
    pub fn build_with(&self, source: &str) -> Result<Ptx, Error> {
        let architecture = parse_architecture(&self.architecture)?;
        let package = cargo::Package::read(&self.kernel_crate)?;
        let out_dir = env::var_os("OUT_DIR").map(PathBuf::from);
        let work_dir = match (&self.work_dir, &out_dir) {
            (Some(folder), _) => std::path::absolute(folder).map_err(Error::io(folder))?,
            (None, Some(out_dir)) => out_dir.join("argand-build"),
            (None, None) => return Err(Error::NotInBuildScript),
        };
        let work_dir = dunce::simplified(&work_dir).to_owned();
        let leaf = Leaf { package, features: &self.features, source, work_dir };

        let compiled = self.compile(&leaf, architecture)?;
        if out_dir.is_some() {
            for source in &compiled.sources {
                println!("cargo::rerun-if-changed={}", source.display());
            }
        }
        let inexact = hints::users_of_remainders(&compiled.intermediate);
        if !inexact.is_empty() {
            return Err(Error::FloatRemainder(inexact));
        }
        let ptx = Ptx::parse(&compiled.text)?;
        if ptx.program()?.exports().next().is_none() {
            return Err(Error::NoKernels(self.kernel_crate.clone()));
        }
        Ok(ptx)
    }

    fn compile(&self, leaf: &Leaf, architecture: u32) -> Result<cargo::Compiled, Error> {
        #[cfg(feature = "cuda-builder")]
        if self.rust_cuda {
            return crate::rust_cuda::compile(leaf, architecture);
        }
        rustc::compile(leaf, architecture)
    }
}

fn parse_architecture(name: &str) -> Result<u32, Error> {
    name.strip_prefix("sm_")
        .and_then(|number| number.parse().ok())
        .filter(|&number| number >= 75)
        .ok_or_else(|| Error::BadArchitecture(name.into()))
}
