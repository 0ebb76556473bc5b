//! `ptx/index.rs`, from which `argand::ptx` makes its constants.

use super::catalog::{Kernel, Module};
use argand_kernels::skeleton::PublishedGrid;
use argand_kernels::{ElementKind, Parameter, Role};

pub fn render(modules: &[Module]) -> String {
    let rows: String = modules.iter().map(row).collect();
    format!("// Written by `cargo xtask ptx`.\nindex! {{\n{rows}}}\n")
}

fn row(Module { signature, kernels }: &Module) -> String {
    let stem = signature.to_string();
    let kernels: String = kernels.iter().map(kernel).collect();
    let (operation, types, module) = (signature.name, signature.types, stem.to_uppercase());
    format!("\"{stem}.ptx\" {operation:?} {types:?} {{\n{kernels}}} in {module}_MODULE;\n")
}

fn kernel(Kernel { name, grid, parameters }: &Kernel) -> String {
    let PublishedGrid {
        contiguous,
        reduces,
        threads,
        rows_per_block,
        most_blocks,
        turns,
        least_blocks,
    } = grid;
    let constant = name.trim_start_matches("argand_").to_uppercase();
    let parameters: Vec<_> = parameters.iter().map(parameter).collect();
    format!(
        "  {constant} {name:?} {contiguous} {reduces} {threads} {rows_per_block} {most_blocks} {turns} {least_blocks} ({})\n",
        parameters.join(", ")
    )
}

/// A parameter's name and its `argand::ptx::Type`.
fn parameter((name, parameter, kind): &(String, Parameter, ElementKind)) -> String {
    match parameter {
        Parameter::Address(Role::Coefficient | Role::Input, _) => {
            format!("{name}: Input({kind:?})")
        }
        Parameter::Address(..) => format!("{name}: Output({kind:?})"),
        Parameter::RowStride(..) | Parameter::ColumnStride(..) => format!("{name}: Stride"),
        Parameter::Scratch => format!("{name}: Scratch"),
        _ => format!("{name}: Value({kind:?})"),
    }
}
