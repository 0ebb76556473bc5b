//! Measures every function against MPC.

mod axes;
mod cpython;
#[cfg(feature = "hunt")]
mod hunt;
mod map;
mod real;
mod reference;
mod report;
mod screen;
mod search;

use anyhow::{Context, Result, bail, ensure};
use argand_complex::ElementKind;
use argand_testing::bounds;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use std::path::Path;

const USAGE: &str = "\
usage: cargo xtask accuracy [--hunt] [--inputs N] [--write] [FUNCTION...]
       cargo xtask accuracy --real [--inputs N] [--every-f32] [--write]
       cargo xtask accuracy --special [--inputs N] [--write]
       cargo xtask accuracy --axes N
       cargo xtask accuracy --cpython FILE

  --inputs N   random inputs for each function and precision; the default is 20000
  --hunt       screen them on a GPU, in rounds of 2^27
  --write      rewrite these functions' rows in docs/ and in the tests' worst inputs
  --real       measure the functions of `real`, against MPFR
  --special    measure the functions of `special`, against Arb
  --every-f32  try all 2^32 inputs of those that have one argument
  --axes N     measure each part of the powers, exp2 and exp_m1 near the axes, on N inputs each
  --cpython    check CPython's cmath_testcases.txt";

type Search = fn(search::Worst, u64, &ProgressBar) -> Result<search::Worst>;

fn main() -> Result<()> {
    let (mut inputs, mut write, mut names) = (search::UNSCREENED, false, Vec::new());
    let (mut is_real, mut every_f32) = (false, false);
    #[cfg_attr(not(feature = "hunt"), allow(unused_mut))]
    let mut search: Search = |known, inputs, progress| Ok(search::worst(known, inputs, progress));
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--inputs" => inputs = count(arguments.next())?,
            "--axes" => return axes::check(count(arguments.next())?),
            #[cfg(feature = "hunt")]
            "--hunt" => search = hunt::on_the_gpu,
            "--real" => is_real = true,
            "--every-f32" => (is_real, every_f32) = (true, true),
            "--write" => write = true,
            "--cpython" => return cpython::check(Path::new(&arguments.next().context(USAGE)?)),
            name if bounds::all().any(|(known, _)| known == name) => names.push(argument),
            _ => bail!("unknown argument `{argument}`\n\n{USAGE}"),
        }
    }

    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    if is_real {
        ensure!(names.is_empty(), "--real measures every function\n\n{USAGE}");
        return real::check(&root, inputs, every_f32, write);
    }

    let functions = bounds::all()
        .map(|(name, _)| name)
        .filter(|&name| names.is_empty() || names.iter().any(|chosen| chosen == name));
    let jobs: Vec<_> =
        functions.flat_map(|name| [(name, ElementKind::F32), (name, ElementKind::F64)]).collect();
    let style = ProgressStyle::with_template("{wide_bar} {percent}% {eta}")?;
    let progress = ProgressBar::new(inputs * jobs.len() as u64).with_style(style);
    let worst = (jobs.par_iter())
        .map(|&(name, part)| search(report::known(&root, name, part)?, inputs, &progress))
        .collect::<Result<Vec<_>>>()?;
    progress.finish_and_clear();

    println!("{}", report::table(&worst));
    let over: Vec<_> =
        worst.iter().filter(|worst| worst.error > bounds::of(worst.name).ulp).collect();
    ensure!(
        over.is_empty(),
        "over their bounds:\n{}",
        over.iter().map(|worst| format!("{worst:?}\n")).collect::<String>()
    );
    if write {
        report::write(&root, &worst)?;
        map::write(&root.join("docs/error-map.png"))?;
    }
    Ok(())
}

fn count(argument: Option<String>) -> Result<u64> {
    Ok(argument.context(USAGE)?.parse::<f64>().context(USAGE)? as u64)
}
