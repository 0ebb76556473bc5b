//! Checks that `ptx/` keeps everything that embedders rely on in the last release.

use crate::cargo::{self, root};
use crate::ptx;
use anyhow::{Result, ensure};
use serde_json::Value;
use std::mem::discriminant;
use std::process::Command;

/// The fields whose values may change, though not their types. `manifest_breaks` further limits `block` and
/// `scratch_bytes`.
const FREE: [&str; 10] = [
    "argand_version",
    "compiler",
    "sources",
    "kernels",
    "block",
    "rows_per_block",
    "max_blocks",
    "turns",
    "min_blocks",
    "scratch_bytes",
];

pub fn check(commit: &str) -> Result<()> {
    let released = |file: &str| {
        let object = format!("{commit}:ptx/{file}");
        cargo::output(Command::new("git").current_dir(root()).args([
            "show",
            "--end-of-options",
            &object,
        ]))
    };
    let files = ptx::read(&ptx::folder())?;
    let [old, new] =
        [&released("manifest.json")?, &files["manifest.json"]].map(|text| text.parse());
    let mut breaks = manifest_breaks(&old?, &new?);
    breaks.extend(header_breaks(&released("argand.h")?, &files["argand.h"]));
    ensure!(breaks.is_empty(), "this breaks programs written for {commit}:\n{}", breaks.join("\n"));
    println!("ptx/ keeps the kernels, C functions and manifest fields of {commit}");
    Ok(())
}

fn manifest_breaks(old: &Value, new: &Value) -> Vec<String> {
    let kernels = |manifest: &Value| manifest["kernels"].as_array().cloned().unwrap_or_default();
    let (mut breaks, new_kernels) = (changed_fields("the manifest", old, new), kernels(new));
    for old in kernels(old) {
        let name = old["name"].to_string();
        let Some(new) = new_kernels.iter().find(|new| new["name"] == old["name"]) else {
            breaks.push(format!("{name} is gone"));
            continue;
        };
        breaks.extend(changed_fields(&name, &old, new));
        if old["block_is_fixed"] == true && old["block"] != new["block"] {
            breaks.push(format!("{name} needs another block"));
        }
        if new["scratch_bytes"].as_u64() > old["scratch_bytes"].as_u64() {
            breaks.push(format!("{name} needs more scratch"));
        }
    }
    breaks
}

fn changed_fields(owner: &str, old: &Value, new: &Value) -> Vec<String> {
    let has_changed = |&(field, value): &(&String, &Value)| match FREE.contains(&field.as_str()) {
        true => discriminant(value) != discriminant(&new[field]),
        // An object may gain fields.
        false if value.is_object() => !changed_fields(field, value, &new[field]).is_empty(),
        false => *value != new[field],
    };
    let changed = old.as_object().into_iter().flatten().filter(has_changed);
    changed.map(|(field, _)| format!("{owner} has lost or changed `{field}`")).collect()
}

fn header_breaks(old: &str, new: &str) -> Vec<String> {
    let is_gone =
        |line: &&str| line.starts_with("__device__") && !new.lines().any(|new| new == *line);
    old.lines().filter(is_gone).map(|line| format!("argand.h has lost {line}")).collect()
}

#[test]
fn each_kind_of_break_is_reported_and_additions_are_not() {
    let old = r#"{ "format_version": 1, "sources": "a", "files": { "h": "f.h" }, "kernels": [{ "name": "k", "max_blocks": 5,
        "parameters": ["n", "x"], "block": [256], "block_is_fixed": true, "scratch_bytes": 64 }] }"#;
    let breaks = |from, to| {
        manifest_breaks(&old.parse().unwrap(), &old.replace(from, to).parse().unwrap()).len()
    };
    for (from, to) in [
        ("\"a\"", "\"b\", \"more\": 1"),
        ("5,", "9,"),
        ("64", "32"),
        ("f.h", "f.h\", \"g\": \"g.h"),
    ] {
        assert_eq!(breaks(from, to), 0, "{to}");
    }
    for (from, to) in [
        (": 1", ": 2"),
        ("f.h", "g.h"),
        ("\"k\"", "\"j\""),
        ("\"n\", \"x\"", "\"x\", \"n\""),
        ("max_blocks", "most_blocks"),
        ("256", "128"),
        ("64", "65"),
    ] {
        assert_eq!(breaks(from, to), 1, "{to}");
    }
    let header = "/* a */\n__device__ float f(float x);\n";
    assert_eq!(header_breaks(header, "__device__ float f(float x);\n__device__ int g();").len(), 0);
    assert_eq!(header_breaks(header, "__device__ float f(double x);").len(), 1);
}
