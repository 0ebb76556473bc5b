//! The table of docs/accuracy.md, and the worst inputs that `cargo test` repeats.

use crate::search::Worst;
use anyhow::{Context, Result};
use argand_complex::{Complex32, Complex64, ElementKind};
use argand_testing::bounds::{self, Measure};
use argand_testing::functions::{draw, turns};
use fastrand::Rng;
use std::fs;
use std::path::Path;

pub const MARK: &str =
    "<!-- Written by `cargo xtask accuracy --write`, from here to the end. -->\n";
const LIST: &str = "complex/tests/numbers/worst_inputs.tsv";
const LIST_HEADING: &str = "# Written by `cargo xtask accuracy --write`. MPC's parts are each an f64 and what that lacks, in its ULP.\n";

/// The cells that follow a function's name and precision in a list of worst inputs.
pub fn recorded<'a>(list: &'a str, name: &str, part: ElementKind) -> Option<Vec<&'a str>> {
    let start = format!("{name}\t{}\t", part.name());
    list.lines().find_map(|row| row.strip_prefix(&start)).map(|row| row.split('\t').collect())
}

/// The worst input on record, judged afresh. A new function starts from any input.
pub fn known(root: &Path, name: &'static str, part: ElementKind) -> Result<Worst> {
    let list = fs::read_to_string(root.join(LIST))?;
    let arguments = match recorded(&list, name, part) {
        Some(cells) => [cells[0].parse()?, cells[1].parse()?],
        None => draw(name, part, &mut Rng::with_seed(0)),
    };
    Ok(Worst::judged(name, part, arguments))
}

/// `worst` has each function's f32 and then its f64.
pub fn table(worst: &[Worst]) -> String {
    let mut table =
        format!("| function | bound, ULP | of | f32 | at | f64 | at |\n|{}\n", " --- |".repeat(7));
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
        "cis_turns" => format!("{:#x}", turns(w)),
        "powi" => format!("{}, {}", show(z), w.re),
        _ if w == Complex64::ZERO => show(z),
        _ => format!("{}, {}", show(z), show(w)),
    }
}

/// What a page has before its mark, and after.
pub fn prose(page: &str) -> Result<(&str, &str)> {
    page.split_once(MARK).context("a page of docs/ has lost its mark")
}

/// Replaces the rows of the functions that were measured, and keeps the others.
pub fn write(root: &Path, worst: &[Worst]) -> Result<()> {
    let (page, list) = (root.join("docs/accuracy.md"), root.join(LIST));
    let (old_page, old_list) = (fs::read_to_string(&page)?, fs::read_to_string(&list)?);
    let (prose, old_table) = prose(&old_page)?;
    let (heading, new_table) = (table(&[]), table(worst));
    let rows =
        merged(old_table, &new_table, |name| format!("| `{}` |", name.replace("fast_", "fast::")));

    let new_list: String = (worst.iter())
        .map(|Worst { name, part, arguments: [z, w], right: [re, im], .. }| {
            format!(
                "{name}\t{}\t{z:e}\t{w:e}\t{:e}\t{:.3}\t{:e}\t{:.3}\n",
                part.name(),
                re.hi,
                re.ulps,
                im.hi,
                im.ulps
            )
        })
        .collect();
    fs::write(page, format!("{prose}{MARK}\n{heading}{rows}"))?;
    Ok(fs::write(
        list,
        LIST_HEADING.to_owned() + &merged(&old_list, &new_list, |name| format!("{name}\t")),
    )?)
}

/// Each function's lines from `new`, or failing that from `old`. `start` is how they begin.
fn merged(old: &str, new: &str, start: impl Fn(&str) -> String) -> String {
    let lines_of = |(name, _)| {
        let start = start(name);
        let lines = |text: &str| -> String {
            text.split_inclusive('\n').filter(|line| line.starts_with(&start)).collect()
        };
        Some(lines(new)).filter(|lines| !lines.is_empty()).unwrap_or_else(|| lines(old))
    };
    bounds::all().map(lines_of).collect()
}
