//! The project's commands.

mod bundle;
mod cargo;
mod driver;
#[cfg(test)]
mod imports;
mod ptx;
mod python;
mod released;
mod sass;

use anyhow::{Result, bail};
use std::process::ExitCode;

const USAGE: &str = "\
usage: cargo xtask COMMAND

  demo             run the five basic operations, on the GPU if there is one
  test [ARGS]      run all tests, the GPU's too if there is one; with ARGS, only `cargo test ARGS`
  python [ARGS]    build the wheel, and run only its tests; ARGS go to pytest
  bench [ARGS]     time argand beside its peers, on the GPU and the CPU
  accuracy [ARGS]  measure every function against MPC; with --special or --fft first, those
  ptx [--check]    rewrite ptx/, or fail if it is stale; --new-compiler moves it to this rustc
  sass [--check]   assemble ptx/ and record each kernel's size, or fail if one has grown
  released COMMIT  fail if ptx/ breaks a kernel, C function or manifest field of that release
  bundle           put the GPU tests, examples and benchmarks in bundle/, for a machine without Rust";

/// The optional features of `argand-complex` that need no CUDA.
const PLAIN_FEATURES: &str =
    "argand/bytemuck,argand/cust,argand/ndarray,argand/num-complex,argand/num-traits,argand/serde";
/// The tests that need a card.
const GPU_FEATURES: &str = "argand/_gpu-tests,argand-device-tests/gpu";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<()> {
    match arguments {
        ["demo"] => demo(),
        ["test", rest @ ..] => test(rest),
        ["python", rest @ ..] => python::test(driver::find().is_ok(), rest),
        ["bench", rest @ ..] => bench(rest),
        ["accuracy", "--special", rest @ ..] => {
            python::measure("accuracy/special/measure.py", rest)
        }
        ["accuracy", "--fft", rest @ ..] => python::measure("accuracy/fft.py", rest),
        ["accuracy", rest @ ..] => accuracy(rest),
        ["ptx"] => ptx::write(false),
        ["ptx", "--new-compiler"] => ptx::write(true),
        ["ptx", "--check"] => ptx::check(),
        ["sass"] => sass::write(),
        ["sass", "--check"] => sass::check(),
        ["released", commit] => released::check(commit),
        ["bundle"] => bundle::build(),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("unknown command `{}`\n\n{USAGE}", arguments.join(" ")),
    }
}

fn demo() -> Result<()> {
    cargo::run(&mut cargo::command(&["run", "--release", "--example", "demo"]))
}

fn test(arguments: &[&str]) -> Result<()> {
    let mut cargo = cargo::command(&["test", "--workspace", "--features", PLAIN_FEATURES]);
    match driver::find() {
        Ok(()) => {
            cargo::ensure_rust_src();
            cargo.args(["--features", GPU_FEATURES]);
        }
        Err(why) => eprintln!("Leaving out the GPU's tests, because {why}."),
    }
    cargo::run(cargo.args(arguments))?;
    if arguments.is_empty() { python::test(driver::find().is_ok(), &[]) } else { Ok(()) }
}

fn bench(arguments: &[&str]) -> Result<()> {
    if arguments.is_empty() {
        driver::find().or_else(|why| bail!("the benchmarks need a GPU, but {why}"))?;
    }
    cargo::ensure_rust_src();
    let mut cargo =
        cargo::command(&["run", "--release", "--package=argand-bench", "--features=gpu", "--"]);
    if arguments.is_empty()
        || arguments.iter().any(|section| {
            ["python", "special", "functions", "fft"].iter().any(|end| section.ends_with(end))
        })
    {
        python::provide(&mut cargo)?;
    }
    cargo::run(cargo.args(arguments))
}

fn accuracy(arguments: &[&str]) -> Result<()> {
    let mut cargo = cargo::command(&["run", "--release", "--manifest-path=accuracy/Cargo.toml"]);
    cargo.args(arguments.contains(&"--hunt").then_some("--features=hunt")).arg("--");
    cargo::run(cargo.args(arguments))
}
