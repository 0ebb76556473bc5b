//! The C functions, as `argand.h` declares them.

use argand::ptx;

/// A function's name, and the C types of its result and then its parameters.
pub fn declarations() -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    ptx::DEVICE_FUNCTIONS_HEADER.lines().filter_map(|line| {
        let words = line.strip_prefix("__device__ ")?.split([' ', '(', ',', ')', ';']);
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        Some((words[1], words.into_iter().step_by(2).collect()))
    })
}

/// C++ source with a kernel `call_NAME` for each C function, which calls the inline version in `argand.cuh`. The kernel
/// takes an array for the result and one for each parameter, and block k makes the call on their elements k.
pub fn inline_callers() -> String {
    let callers = declarations().map(|(name, types)| inline_caller(name, &types));
    format!("#include <argand.cuh>\n{}", String::from_iter(callers))
}

fn inline_caller(name: &str, types: &[&str]) -> String {
    let (stem, _type) = name["argand_".len()..].rsplit_once('_').unwrap();
    let function = stem.strip_prefix("real_").map_or(stem.into(), |real| format!("real::{real}"));
    let arrays =
        Vec::from_iter(types.iter().enumerate().map(|(k, c_type)| format!("{c_type} *array{k}")));
    let arguments = Vec::from_iter((1..types.len()).map(|k| format!("array{k}[blockIdx.x]")));
    format!(
        "extern \"C\" __global__ void call_{name}({}) {{ array0[blockIdx.x] = argand::{function}({}); }}\n",
        arrays.join(", "),
        arguments.join(", ")
    )
}
