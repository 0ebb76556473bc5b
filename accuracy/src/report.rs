//! The table of docs/accuracy.md, and the worst inputs that `cargo test` repeats.

use crate::search::Worst;
use anyhow::{Context, Result};
use argand_complex::{Complex32, Complex64, ElementKind};
use argand_testing::bounds::{self, Measure};
use std::fs;
use std::path::Path;

const MARK: &str = "<!-- Written by `cargo xtask accuracy --write`, from here to the end. -->\n";

/// `worst` has each function's f32 and then its f64.
pub fn table(worst: &[Worst], inputs: u64) -> String {
    let mut table = format!(
        "{inputs} random inputs for each function and precision, and a tenth as many in the search.\n\n\
         | function | bound, ULP | of | f32 | at | f64 | at |\n|{}\n",
        " --- |".repeat(7)
    );
    for pair in worst.chunks(2) {
        let bound = bounds::of(pair[0].name);
        let measure = match bound.measure {
            Measure::EachPart => "each part",
            Measure::Modulus => "the modulus",
            Measure::ModulusOrOne => "the modulus, or 1",
        };
        let cells: String =
            pair.iter().map(|worst| format!(" {:.2} | {} |", worst.error, place(worst))).collect();
        table += &format!(
            "| `{}` | {} | {measure} |{cells}\n",
            pair[0].name.replace("fast_", "fast::"),
            bound.ulp
        );
    }
    table
}

fn place(&Worst { name, part, arguments: [z, w], .. }: &Worst) -> String {
    let show = |z: Complex64| {
        if part == ElementKind::F64 {
            format!("{z:e}")
        } else {
            format!("{:e}", z.cast::<Complex32>())
        }
    };
    match name {
        "cis_turns" => format!("{:#x}", argand_testing::functions::turns(w)),
        "powi" => format!("{}, {}", show(z), w.re),
        _ if w == Complex64::ZERO => show(z),
        _ => format!("{}, {}", show(z), show(w)),
    }
}

pub fn write(root: &Path, worst: &[Worst], inputs: u64) -> Result<()> {
    let page = root.join("docs/accuracy.md");
    let text = fs::read_to_string(&page)?;
    let (prose, _) = text.split_once(MARK).context("docs/accuracy.md has lost its mark")?;
    fs::write(page, format!("{prose}{MARK}\n{}", table(worst, inputs)))?;

    let mut rows = String::from(
        "# Written by `cargo xtask accuracy --write`. MPC's parts are each an f64 and what that lacks, in its ULP.\n",
    );
    for Worst { name, part, arguments: [z, w], right: [re, im], .. } in worst {
        rows += &format!(
            "{name}\t{}\t{z:e}\t{w:e}\t{:e}\t{:.3}\t{:e}\t{:.3}\n",
            part.name(),
            re.hi,
            re.ulps,
            im.hi,
            im.ulps
        );
    }
    Ok(fs::write(root.join("complex/tests/numbers/worst_inputs.tsv"), rows)?)
}
