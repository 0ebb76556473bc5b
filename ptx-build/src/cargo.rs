//! Running a second Cargo from inside the first.

use crate::Error;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// A compiler's output, and the files that it was made from.
pub struct Compiled {
    pub text: String,
    /// The whole program as textual LLVM IR.
    pub intermediate: String,
    pub sources: Vec<PathBuf>,
}

/// The kernel crate.
pub struct Package {
    pub name: String,
    pub folder: PathBuf,
    /// The root of its workspace, whose `Cargo.lock` chooses the dependencies.
    pub workspace: PathBuf,
}

impl Package {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let not_a_library = || Error::NotALibrary(folder.to_owned());
        // On Windows the standard library would give a `\\?\` path, which Cargo mishandles.
        let manifest =
            dunce::canonicalize(folder.join("Cargo.toml")).map_err(|_| not_a_library())?;
        let metadata = metadata(&manifest, &["--no-deps"])?;
        let package = packages(&metadata)
            .find(|package| {
                dunce::canonicalize(manifest_of(package)).is_ok_and(|path| path == manifest)
            })
            .filter(|package| list(&package["targets"]).any(is_library))
            .ok_or_else(not_a_library)?;
        Ok(Self {
            name: text(&package["name"]).into(),
            folder: manifest_of(package).with_file_name(""),
            workspace: text(&metadata["workspace_root"]).into(),
        })
    }
}

fn is_library(target: &Value) -> bool {
    list(&target["kind"]).any(|kind| kind == "lib" || kind == "rlib")
}

/// Cargo, without the settings that the outer build meant for the host.
pub fn command() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    const HOST_ONLY: [&str; 9] = [
        "CARGO_BUILD_",
        "CARGO_CFG_",
        "CARGO_ENCODED_RUSTFLAGS",
        "CARGO_FEATURE_",
        "CARGO_INCREMENTAL",
        "CARGO_PROFILE_",
        "CARGO_TARGET_",
        "RUSTC_WORKSPACE_WRAPPER",
        "RUSTFLAGS",
    ];
    for (name, _) in env::vars_os() {
        if HOST_ONLY.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// Runs a tool and returns what it printed.
pub fn run(command: &mut Command, task: &str) -> Result<String, Error> {
    let output = command.output().map_err(Error::io(command.get_program()))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    Err(Error::Failed { task: task.into(), output: String::from_utf8_lossy(&output.stderr).into() })
}

pub fn metadata(manifest: &Path, options: &[&str]) -> Result<Value, Error> {
    let task = format!("read {}", manifest.display());
    let mut cargo = command();
    cargo.args(["metadata", "--format-version=1", "--manifest-path"]).arg(manifest).args(options);
    serde_json::from_str(&run(&mut cargo, &task)?)
        .map_err(|error| Error::Failed { task, output: error.to_string() })
}

pub fn packages(metadata: &Value) -> impl Iterator<Item = &Value> {
    list(&metadata["packages"])
}

pub fn manifest_of(package: &Value) -> &Path {
    Path::new(text(&package["manifest_path"]))
}

pub fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The source files of an artifact, from the dependency file that Cargo leaves beside it. The leaf crate's own files
/// are left out: they are written during the build, so watching them would make every build stale.
pub fn sources_of(artifact: &Path, work_dir: &Path) -> Result<Vec<PathBuf>, Error> {
    let list = artifact.with_extension("d");
    let rule = fs::read_to_string(&list).map_err(Error::io(&list))?;
    let (_, prerequisites) = rule.lines().next().and_then(|line| line.split_once(": ")).unzip();
    let escaped = prerequisites.unwrap_or_default().replace("\\ ", "\0");
    let paths = escaped.split_whitespace().map(|path| PathBuf::from(path.replace('\0', " ")));
    Ok(paths.filter(|path| !path.starts_with(work_dir)).collect())
}
