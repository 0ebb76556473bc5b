//! Hints for error messages: what to call when a standard float function is missing on the GPU, or differs there.

use std::collections::BTreeSet;

/// Each function of `real`, followed by its other names in C.
const FUNCTIONS: &str = "sqrt, mul_add fma, floor, ceil, round, round_ties_even rint roundeven nearbyint, trunc, \
    rem fmod, rem_euclid, cbrt, hypot, exp, exp2, exp_m1 expm1, ln log, ln_1p log1p, log2, log10, powi, powf pow, \
    sin, cos, sin_cos sincos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, asinh, acosh, atanh";

fn hint(name: &str) -> Option<String> {
    let names = FUNCTIONS.split(", ").find(|names| names.split(' ').any(|known| known == name))?;
    Some(format!(
        "call `argand_kernels::real::{}`, which gives the same bits on the CPU and the GPU",
        names.split(' ').next()?
    ))
}

/// The hint for an undefined symbol, such as `sinf` or `__nv_sinf`.
pub fn for_symbol(symbol: &str) -> Option<String> {
    let name = symbol.trim_start_matches("__nv_");
    hint(name).or_else(|| hint(name.strip_suffix('f')?))
}

/// The hints for each float method that the compiler's messages report as missing.
pub fn for_messages(messages: &str) -> BTreeSet<String> {
    let is_of_a_float =
        |line: &&str| ["f32`", "f64`", "{float}"].iter().any(|ty| line.contains(ty));
    let missing = |line: &str| hint(line.split_once(" named `")?.1.split('`').next()?);
    messages.lines().filter(is_of_a_float).filter_map(missing).collect()
}

/// The functions that take `%` of floats. This reads the LLVM IR, because in PTX a remainder looks like a division.
pub fn users_of_remainders(intermediate: &str) -> Vec<String> {
    let name = |function: &str| {
        let symbol = function.split_once('@')?.1.split('(').next()?.trim_matches('"');
        Some(format!("{:#}", rustc_demangle::demangle(symbol)))
    };
    let functions = intermediate.split("\ndefine ").skip(1);
    functions.filter(|function| function.contains(" = frem ")).filter_map(name).collect()
}
