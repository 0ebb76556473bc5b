//! `ptx/manifest.json`, for other languages. docs/embedding.md defines its format.

use super::Files;
use super::catalog::{Kernel, Module};
use anyhow::{Context, Result};
use argand_kernels::skeleton::SCRATCH_BYTES;
use argand_kernels::{ElementKind, Parameter, Role};
use serde_json::{Value, json};

pub const FILE: &str = "manifest.json";
const FORMAT_VERSION: u32 = 1;

pub fn render(modules: &[Module], files: &Files, compiler: &str, sources: &str) -> Result<String> {
    let sample =
        files.get(&format!("{}.ptx", modules[0].signature)).context("a module is missing")?;
    let directive = |name| sample.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
    let head = json!({
        "format_version": FORMAT_VERSION,
        "argand_version": env!("CARGO_PKG_VERSION"),
        "compiler": compiler,
        "sources": sources,
        "ptx_isa": directive(".version"),
        "lowest_architecture": directive(".target"),
        "device_functions": { "module": super::LIBRARY, "header": "argand.h", "inline_header": "argand.cuh" },
    });
    // One kernel per line, so that changing a kernel changes only one line.
    let kernels =
        modules.iter().flat_map(|module| module.kernels.iter().map(|kernel| entry(module, kernel)));
    let kernels: Vec<_> = kernels.map(|kernel| format!("    {kernel}")).collect();
    let head = serde_json::to_string_pretty(&head)?;
    Ok(format!(
        "{},\n  \"kernels\": [\n{}\n  ]\n}}\n",
        head.trim_end_matches("\n}"),
        kernels.join(",\n")
    ))
}

pub fn field(files: &Files, name: &str) -> Result<String> {
    let manifest: Value = serde_json::from_str(files.get(FILE).context("ptx/ has no manifest")?)?;
    Ok(manifest[name].as_str().with_context(|| format!("the manifest has no {name}"))?.into())
}

fn entry(Module { signature, .. }: &Module, kernel: &Kernel) -> Value {
    let reduces = signature.reduces();
    let mut entry = json!({
        "name": kernel.name,
        "operation": signature.name,
        "types": signature.types.iter().map(|kind| kind.name()).collect::<Vec<_>>(),
        "strided": !kernel.grid.contiguous,
        "module": format!("{signature}.ptx"),
        "parameters": kernel.parameters.iter().map(parameter).collect::<Vec<_>>(),
        "block": kernel.grid.block(),
        "block_is_fixed": reduces,
        "rows_per_block": kernel.grid.rows_per_block,
        "max_blocks": kernel.grid.most_blocks,
        "scratch_bytes": if reduces { SCRATCH_BYTES } else { 0 },
    });
    if kernel.grid.turns > 1 {
        (entry["turns"], entry["min_blocks"]) =
            (kernel.grid.turns.into(), kernel.grid.least_blocks.into());
    }
    entry
}

fn parameter((name, parameter, kind): &(String, Parameter, ElementKind)) -> Value {
    let passed = match parameter {
        Parameter::Address(Role::Coefficient | Role::Input, _) => "input",
        Parameter::Address(..) => "output",
        Parameter::Scratch => "scratch",
        _ => "value",
    };
    json!({ "name": name, "as": passed, "type": kind.name() })
}
