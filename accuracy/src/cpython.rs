//! CPython's table of complex test cases, which is read from wherever the user keeps it.

use anyhow::{Context, Result, bail, ensure};
use argand_complex::{Complex64, ElementKind, c64};
use argand_testing::bounds::{self, Measure};
use argand_testing::functions::by_name;
use std::path::Path;

pub fn check(path: &Path) -> Result<()> {
    let text = std::fs::read_to_string(path)
        .with_context(|| format!("could not read {}", path.display()))?;
    let (mut passed, mut failed) = (0, 0);
    for line in text.lines().filter(|line| !line.starts_with("--") && !line.trim().is_empty()) {
        let words: Vec<_> = line.split_whitespace().collect();
        let [_, name, x, y, "->", re, im, ref flags @ ..] = words[..] else {
            bail!("not a test case: {line}")
        };
        let (z, right) = (c64::<f64>(x.parse()?, y.parse()?), [re.parse::<f64>()?, im.parse()?]);
        let name = [("log", "ln"), ("rect", "from_polar"), ("polar", "arg")]
            .iter()
            .find(|pair| pair.0 == name)
            .map_or(name, |pair| pair.1);
        let found: [f64; 2] = match name {
            "arg" => z.to_polar().into(),
            _ => by_name::<Complex64>(name)([z, Complex64::ZERO]).into(),
        };
        let agrees = |k: usize| {
            let is_signed = !flags.contains(&["ignore-real-sign", "ignore-imag-sign"][k]);
            let [found, right] = [found[k], right[k]].map(|x| if is_signed { x } else { x.abs() });
            let error = Measure::EachPart.error(
                ElementKind::F64,
                [found, 0.0],
                [right, 0.0].map(Into::into),
            );
            let limit =
                if right.is_finite() && found.is_finite() { bounds::of(name).ulp } else { 0.0 };
            error <= limit || (found.is_nan() && right.is_nan())
        };
        if agrees(0) && agrees(1) {
            passed += 1;
        } else {
            failed += 1;
            println!("{line}\n    we give {found:?}");
        }
    }
    println!("{passed} passed, {failed} failed");
    ensure!(passed > 0 && failed == 0, "CPython's table does not pass");
    Ok(())
}
