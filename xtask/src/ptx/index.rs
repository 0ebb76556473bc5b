//! `ptx/index.rs`, from which `argand::ptx` makes its constants.

use super::catalog::{Kernel, Module};

pub fn render(modules: &[Module]) -> String {
    let rows: String = modules.iter().map(row).collect();
    format!("// Written by `cargo xtask ptx`.\nindex! {{\n{rows}}}\n")
}

fn row(Module { signature, stem, kernels }: &Module) -> String {
    let kernels: String = kernels.iter().map(kernel).collect();
    let (operation, types, module) = (signature.name, signature.types, stem.to_uppercase());
    format!("\"{stem}.ptx\" {operation:?} {types:?} {{\n{kernels}}} in {module}_MODULE;\n")
}

fn kernel(
    Kernel { name, strided, threads, rows_per_block, most_blocks, parameters }: &Kernel,
) -> String {
    let constant = name.trim_start_matches("argand_").to_uppercase();
    let parameters: Vec<_> =
        parameters.iter().map(|(name, ty)| format!("{name}: {ty:?}")).collect();
    format!(
        "  {constant} {name:?} {strided} {threads} {rows_per_block} {most_blocks} ({})\n",
        parameters.join(", ")
    )
}
