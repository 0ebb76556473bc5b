//! The manifest, `argand::ptx` and the C header agree. `cargo xtask released` holds them to the
//! last release.

use argand::ptx::{self, Type};
use serde_json::{Value, json};

/// How the manifest spells a parameter's type.
fn spelt(ty: Type) -> [&'static str; 2] {
    match ty {
        Type::Value(kind) => ["value", kind.name()],
        Type::Stride => ["value", "i64"],
        Type::Input(kind) => ["input", kind.name()],
        Type::Output(kind) => ["output", kind.name()],
        _ => ["scratch", "u8"],
    }
}

/// A unit test holds `argand::ptx` to the PTX's real signatures, so this holds the manifest too.
#[test]
fn the_manifest_says_what_the_rust_api_does() {
    let manifest: Value = serde_json::from_str(include_str!("../../ptx/manifest.json")).unwrap();
    assert_eq!(
        [&manifest["format_version"], &manifest["ptx_isa"], &manifest["lowest_architecture"]],
        [&json!(1), &json!("7.0"), &json!("sm_75")]
    );
    let entries = manifest["kernels"].as_array().unwrap();
    assert_eq!(entries.len(), ptx::all().len());
    for (entry, kernel) in entries.iter().zip(ptx::all()) {
        let parameters = kernel
            .parameters()
            .iter()
            .map(|p| json!({ "name": p.name, "as": spelt(p.ty)[0], "type": spelt(p.ty)[1] }));
        assert_eq!(
            (&entry["name"], &entry["parameters"]),
            (&json!(kernel.name()), &parameters.collect())
        );
        assert_eq!(
            (&entry["block"], &entry["scratch_bytes"]),
            (&json!(kernel.block()), &json!(kernel.scratch_bytes()))
        );
        let number = |name: &str| entry[name].as_u64().unwrap() as usize;
        for rows in [1_usize, 100_000, 1 << 22, 1 << 36] {
            let tiles = rows.div_ceil(number("rows_per_block"));
            let looping = |_| (tiles.div_ceil(number("turns")) | 63).max(number("min_blocks"));
            let blocks = tiles.min(entry.get("turns").map_or(number("max_blocks"), looping));
            assert_eq!(kernel.grid(rows, 1)[usize::from(kernel.is_strided())] as usize, blocks);
        }
        let module = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("ptx")
            .join(entry["module"].as_str().unwrap());
        assert!(
            kernel.name().starts_with(&format!("argand_{}", module.file_stem().unwrap().display()))
        );
    }
}

#[test]
fn every_declared_device_function_is_defined() {
    for declaration in
        ptx::DEVICE_FUNCTIONS_HEADER.lines().filter(|line| line.starts_with("__device__"))
    {
        let name = declaration.split([' ', '(']).nth(2).unwrap();
        let defines =
            |line: &str| line.starts_with(".visible .func") && line.ends_with(&format!(" {name}("));
        assert!(ptx::DEVICE_FUNCTIONS.lines().any(defines), "{name}");
    }
}
