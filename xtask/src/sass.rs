//! Assembles every module with `ptxas`, and keeps a record of each kernel's size.

use crate::cargo::{self, root};
use crate::ptx;
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

const RECORD: &str = "benches/sass.tsv";
const HEADING: &str = "# Written by `cargo xtask sass`, for sm_90. Instructions leave out the out-of-line paths.\n\
    kernel\tinstructions\tregisters\n";
const MEASURED: &str = "sm_90";
const ALSO_CHECKED: [&str; 4] = ["sm_75", "sm_86", "sm_89", "sm_120"];
/// The most registers per thread, in a contiguous and a strided kernel, that fit the blocks that docs/embedding.md
/// allows.
const MAX_REGISTERS: [usize; 2] = [64, 80];
const TOLERANCE: f64 = 1.05;

/// Instructions and registers, by kernel.
type Sizes = BTreeMap<String, [usize; 2]>;

pub fn write() -> Result<()> {
    let rows = measure(&[])?
        .into_iter()
        .map(|(name, [code, registers])| format!("{name}\t{code}\t{registers}\n"));
    Ok(fs::write(root().join(RECORD), HEADING.to_owned() + &rows.collect::<String>())?)
}

pub fn check() -> Result<()> {
    let sizes = measure(&ALSO_CHECKED)?;
    let grown = grown(&sizes, &fs::read_to_string(root().join(RECORD))?);
    ensure!(
        grown.is_empty(),
        "if this growth is meant, run `cargo xtask sass`:\n{}",
        grown.join("\n")
    );
    println!(
        "{} kernels assemble, use no local memory, and are within 5% of {RECORD}",
        sizes.len()
    );
    Ok(())
}

fn grown(sizes: &Sizes, record: &str) -> Vec<String> {
    let recorded = |name: &str| -> Option<Vec<f64>> {
        let row = record.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('\t'))?;
        row.split('\t').map(|count| count.parse().ok()).collect()
    };
    let complaint = |(name, now): (&String, &[usize; 2])| match recorded(name) {
        Some(then) if now.iter().zip(&then).all(|(&now, then)| now as f64 <= then * TOLERANCE) => {
            None
        }
        Some(then) => {
            Some(format!("{name}: instructions and registers went from {then:?} to {now:?}"))
        }
        None => Some(format!("{name} is not recorded")),
    };
    sizes.iter().filter_map(complaint).collect()
}

fn measure(other_architectures: &[&str]) -> Result<Sizes> {
    fs::create_dir_all(root().join("target/sass"))?;
    let modules: Vec<_> = ptx::read(&ptx::folder())?
        .into_keys()
        .filter(|name| name.ends_with(".ptx") && name != ptx::LIBRARY)
        .collect();
    let sizes = modules.par_iter().map(|module| {
        for architecture in other_architectures {
            assemble(module, architecture)?;
        }
        let (cubin, report) = assemble(module, MEASURED)?;
        let listing = cargo::output(Command::new("cuobjdump").arg("-sass").arg(cubin))?;
        let sizes = kernels(&report).map(|(name, registers, _)| {
            Some((name.to_owned(), [instructions(&listing, name)?, registers]))
        });
        (sizes.collect::<Option<Vec<_>>>().filter(|sizes| sizes.len() == 2))
            .with_context(|| format!("could not read the report on {module}"))
    });
    Ok(sizes.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Returns the cubin's path and `ptxas`'s report.
fn assemble(module: &str, architecture: &str) -> Result<(std::path::PathBuf, String)> {
    let cubin = root().join(format!("target/sass/{module}.{architecture}.cubin"));
    let output = Command::new("ptxas")
        .args([
            "--verbose",
            "--warn-on-local-memory-usage",
            "--warning-as-error",
            "-arch",
            architecture,
            "-o",
        ])
        .args([&cubin, &ptx::folder().join(module)])
        .output()
        .context("could not start ptxas; put the CUDA toolkit's bin/ on the PATH")?;
    let report = String::from_utf8(output.stderr)?;
    ensure!(output.status.success(), "ptxas refused {module} for {architecture}:\n{report}");
    // The limit is for elementwise kernels. Only a reduction has a barrier, and its block size is fixed.
    for (name, registers, _) in kernels(&report).filter(|kernel| kernel.2.contains(" 0 barriers")) {
        let most = MAX_REGISTERS[usize::from(name.ends_with("_strided"))];
        ensure!(
            registers <= most,
            "{name} has {registers} registers on {architecture}, over {most}"
        );
    }
    Ok((cubin, report))
}

/// Each kernel's name, registers and part of `ptxas`'s report.
fn kernels(report: &str) -> impl Iterator<Item = (&str, usize, &str)> {
    report.split("Compiling entry function '").skip(1).filter_map(|text| {
        let registers = text.split_once("Used ")?.1.split(' ').next()?.parse().ok()?;
        Some((text.split('\'').next()?, registers, text))
    })
}

/// Counts a kernel's own instructions. Its callees follow it in the listing, so it ends at the lowest address it calls.
fn instructions(listing: &str, kernel: &str) -> Option<usize> {
    let code = listing.split("Function : ").find(|text| text.lines().next() == Some(kernel))?;
    let lines = || code.lines().filter(|line| line.contains(';') && !line.contains("NOP"));
    let called = |line: &str| {
        let target = line.split_once("CALL.REL")?.1.split_once("0x")?.1.split([' ', ';']).next()?;
        usize::from_str_radix(target, 16).ok()
    };
    Some(lines().filter_map(called).min().map_or_else(|| lines().count(), |address| address / 16))
}

#[test]
fn growth_beyond_five_percent_is_reported() {
    let sizes = [("a", [105, 20]), ("b", [106, 20]), ("c", [90, 22]), ("d", [1, 1])];
    let sizes = sizes.map(|(name, size)| (name.to_owned(), size)).into();
    let grown = grown(&sizes, "a\t100\t20\nb\t100\t20\nc\t100\t20\ndd\t1\t1\n");
    assert_eq!(grown.iter().map(|line| &line[..1]).collect::<String>(), "bcd");
}
