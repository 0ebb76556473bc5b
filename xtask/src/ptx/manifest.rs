//! `ptx/manifest.json`, for other languages. docs/embedding.md defines its format.

use super::Files;
use super::catalog::{Kernel, Module, Type};
use anyhow::{Context, Result};
use argand_kernels::skeleton::SCRATCH_BYTES;
use serde_json::{Value, json};

pub const FILE: &str = "manifest.json";
const FORMAT_VERSION: u32 = 1;

pub fn render(modules: &[Module], files: &Files, compiler: &str, sources: &str) -> Result<String> {
    let sample = files.get(&format!("{}.ptx", modules[0].stem)).context("a module is missing")?;
    let directive = |name| sample.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
    let head = json!({
        "format_version": FORMAT_VERSION,
        "argand_version": env!("CARGO_PKG_VERSION"),
        "compiler": compiler,
        "sources": sources,
        "ptx_isa": directive(".version"),
        "lowest_architecture": directive(".target"),
        "device_functions": { "module": super::LIBRARY, "header": "argand.h" },
    });
    // A kernel to a line, so that a change to one is a change to one line.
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

fn entry(Module { signature, stem, .. }: &Module, kernel: &Kernel) -> Value {
    let reduces = signature.reduces();
    json!({
        "name": kernel.name,
        "operation": signature.name,
        "types": signature.types.iter().map(|kind| kind.name()).collect::<Vec<_>>(),
        "strided": kernel.strided,
        "module": format!("{stem}.ptx"),
        "parameters": kernel.parameters.iter().map(parameter).collect::<Vec<_>>(),
        "block": if kernel.strided { [1, kernel.threads, 1] } else { [kernel.threads, 1, 1] },
        "block_is_fixed": reduces,
        "rows_per_block": kernel.rows_per_block,
        "max_blocks": kernel.most_blocks,
        "scratch_bytes": if reduces { SCRATCH_BYTES } else { 0 },
    })
}

fn parameter((name, ty): &(String, Type)) -> Value {
    let (passed, ty) = match ty {
        Type::Value(kind) => ("value", kind.name()),
        Type::Stride => ("value", "i64"),
        Type::Input(kind) => ("input", kind.name()),
        Type::Output(kind) => ("output", kind.name()),
        Type::Scratch => ("scratch", "u8"),
    };
    json!({ "name": name, "as": passed, "type": ty })
}
