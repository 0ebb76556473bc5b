//! The functions of `real` against MPFR: on random inputs, and on every f32.

use crate::reference::real_truth;
use crate::report::{MARK, prose, recorded};
use anyhow::{Result, ensure};
use argand_complex::ElementKind::{self, F32, F64};
use argand_testing::bounds::Truth;
use argand_testing::real::{Arguments, Function, all, error};
use rayon::prelude::*;
use std::fs;
use std::path::Path;

const LIST: &str = "complex/tests/numbers/worst_real_inputs.tsv";
const BATCH: u64 = 10_000;

/// The most, in ULP of f32, by which the standard library's f64 may misjudge an error.
const MARGIN: f64 = 1e-3;

#[derive(Clone, Copy)]
struct Worst {
    error: f64,
    arguments: Arguments,
    right: Truth,
}

/// With `every_f32`, that replaces the random inputs of f32 functions of one argument.
pub fn check(root: &Path, inputs: u64, every_f32: bool, write: bool) -> Result<()> {
    let record = fs::read_to_string(root.join(LIST))?;
    let f32_inputs =
        if every_f32 { "Every f32 for functions of one argument, and otherwise " } else { "" };
    let mut table = format!(
        "{f32_inputs}{inputs} random inputs for each function and precision.\n\n\
         | function | bound, ULP | f32 | at | f64 | at |\n|{}\n",
        " --- |".repeat(6)
    );
    let mut list = "# Written by `cargo xtask accuracy --real`. MPFR's value is an f64 and what that lacks, in its ULP.\n".to_owned();
    let mut over = Vec::new();
    print!("{table}");
    for function @ &Function { name, arity, bound, .. } in all().iter() {
        let row = table.len();
        table += &format!("| `{name}` | {bound} |");
        for part in [F32, F64] {
            let found = if every_f32 && part == F32 && arity == 1 {
                of_every_f32(function)
            } else {
                of_random(function, part, inputs)
            };
            let Worst { error, arguments: arguments @ [x, y, z], right: Truth { hi, ulps } } =
                known(&record, function, part)?.into_iter().fold(found, worse);
            let show = |(k, &x): (usize, &f64)| match part {
                _ if (name, k) == ("powi", 1) => x.to_string(),
                F32 => format!("{:e}", x as f32),
                _ => format!("{x:e}"),
            };
            let place: Vec<_> = arguments[..arity].iter().enumerate().map(show).collect();
            table += &format!(
                " {error:.3} | {} |",
                if error > 0.5 { place.join(", ") } else { String::new() }
            );
            list += &format!("{name}\t{}\t{x:e}\t{y:e}\t{z:e}\t{hi:e}\t{ulps:.4}\n", part.name());
            over.extend((error > bound).then(|| format!("{name} in {}", part.name())));
        }
        table.push('\n');
        // Every f32 takes minutes for each function, so a row is shown as soon as it is known.
        print!("{}", &table[row..]);
    }
    ensure!(over.is_empty(), "over their bounds: {}", over.join(", "));
    if write {
        let page = root.join("docs/real.md");
        fs::write(&page, format!("{}{MARK}\n{table}", prose(&fs::read_to_string(&page)?)?.0))?;
        fs::write(root.join(LIST), list)?;
    }
    Ok(())
}

/// The worst input on record, judged afresh. A new function has none.
fn known(record: &str, function: &Function, part: ElementKind) -> Result<Option<Worst>> {
    let Some(cells) = recorded(record, function.name, part) else { return Ok(None) };
    Ok(Some(judge(function, part, [cells[0].parse()?, cells[1].parse()?, cells[2].parse()?])))
}

fn judge(function: &Function, part: ElementKind, arguments: Arguments) -> Worst {
    let right = real_truth(function.name, part, arguments);
    Worst { error: error(part, function.body(part)(arguments), right), arguments, right }
}

fn worse(a: Worst, b: Worst) -> Worst {
    if b.error > a.error { b } else { a }
}

fn of_random(function: &Function, part: ElementKind, inputs: u64) -> Worst {
    let batch = |seed: u64| {
        let mut rng = fastrand::Rng::with_seed(seed);
        (0..BATCH).map(|_| judge(function, part, function.draw(part, &mut rng))).reduce(worse)
    };
    (0..inputs.div_ceil(BATCH).max(1))
        .into_par_iter()
        .filter_map(batch)
        .reduce_with(worse)
        .expect("there is a batch")
}

/// The standard library's f64 screens the inputs. MPFR judges each that may be the worst of its batch.
fn of_every_f32(function: &Function) -> Worst {
    const BITS: u32 = 20;
    let (body, arguments) = (function.body(F32), |bits| [f32::from_bits(bits).into(), 0.0, 0.0]);
    let batch = |high: u32| {
        let mut worst = judge(function, F32, arguments(high << BITS | 1));
        for arguments in (0..1 << BITS).map(|low| arguments(high << BITS | low)) {
            let (found, screen) = (body(arguments), (function.standard)(arguments));
            if (found as f32).to_bits() == (screen as f32).to_bits()
                || found.is_nan() && screen.is_nan()
            {
                continue;
            }
            let seen = error(F32, found, screen.into());
            if seen + MARGIN > worst.error && worst.error.is_finite() {
                let judged = judge(function, F32, arguments);
                assert!(
                    judged.error <= seen + MARGIN,
                    "the screen misjudges {} at {arguments:?}",
                    function.name
                );
                worst = worse(worst, judged);
            }
        }
        worst
    };
    (0..1 << (32 - BITS)).into_par_iter().map(batch).reduce_with(worse).expect("there is a batch")
}
