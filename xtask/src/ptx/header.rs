//! The device functions as C knows them, and `ptx/argand.h`, which declares them.

use super::catalog::signatures;
use argand_kernels::{ElementKind, Signature};

const PREAMBLE: &str = "\
/* argand's device functions. Written by `cargo xtask ptx`.
 * Compile with relocatable device code, and link device_functions.ptx. */
#ifndef ARGAND_H
#define ARGAND_H

#ifndef __CUDACC_RTC__
#include <cuda_runtime.h>
#endif

#ifdef __cplusplus
extern \"C\" {
#endif
";

const POSTAMBLE: &str = "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n";

pub struct Function {
    /// The C symbol, such as `argand_real_sin_f32`.
    pub symbol: String,
    /// Its name in C++, which the precisions share, and whether it is in the namespace `real`.
    pub name: &'static str,
    pub is_real: bool,
    pub result: ElementKind,
    pub parameters: Vec<(&'static str, ElementKind)>,
}

const PRECISIONS: [(ElementKind, ElementKind); 2] =
    [(ElementKind::F32, ElementKind::Complex32), (ElementKind::F64, ElementKind::Complex64)];

pub fn functions() -> Vec<Function> {
    signatures().iter().filter_map(of_row).chain(fused()).chain(real_functions()).collect()
}

fn of_row(signature: &Signature) -> Option<Function> {
    use ElementKind::{Complex32, Complex64, F32, F64};
    let Signature { name, types, coefficients, inputs, outputs, indexed, .. } = *signature;
    let (&[Complex32 | Complex64 | F32 | F64], &[result], false) =
        (types, outputs.kinds, indexed || signature.reduces() || matches!(name, "copy" | "fill"))
    else {
        return None;
    };
    let operands = [coefficients, inputs]
        .map(|group| group.names.iter().copied().zip(group.kinds.iter().copied()));
    let parameters = operands.into_iter().flatten().collect();
    Some(Function {
        symbol: format!("argand_{signature}"),
        name,
        is_real: false,
        result,
        parameters,
    })
}

fn fused() -> impl Iterator<Item = Function> {
    ["mul_add", "mul_conj_add", "scale_add"].into_iter().flat_map(|name| {
        PRECISIONS.map(|(real, result)| {
            let parameters = vec![
                ("x", result),
                ("y", if name == "scale_add" { real } else { result }),
                ("z", result),
            ];
            Function {
                symbol: format!("argand_{name}_{}", result.name()),
                name,
                is_real: false,
                result,
                parameters,
            }
        })
    })
}

/// Lists each function of `real`: its name, its real parameters, and its integer parameter if it has one.
macro_rules! listed {
    ($(#[$doc:meta] $name:ident($($x:ident),+ $(; $n:ident)?) $algorithm:block $bound:ident $(=> $derivative:tt)?;)+) => {
        [$((stringify!($name), &[$(stringify!($x)),+][..], &[$(stringify!($n))?][..])),+]
    };
}

fn real_functions() -> impl Iterator<Item = Function> {
    let functions = argand_kernels::__real_functions!([listed]).into_iter().chain([(
        "sin_cos",
        &["x"][..],
        &[][..],
    )]);
    functions.flat_map(|(name, reals, wholes)| {
        PRECISIONS.map(|(real, pair)| Function {
            symbol: format!("argand_real_{name}_{}", real.name()),
            name,
            is_real: true,
            result: if name == "sin_cos" { pair } else { real },
            parameters: reals
                .iter()
                .map(|&x| (x, real))
                .chain(wholes.iter().map(|&n| (n, ElementKind::I32)))
                .collect(),
        })
    })
}

pub fn render(functions: &[Function]) -> String {
    let declaration = |Function { symbol, result, parameters, .. }: &Function| {
        format!(
            "__device__ {} {symbol}({});\n",
            c_type(*result),
            listed(parameters, |kind| c_type(kind).into())
        )
    };
    format!("{PREAMBLE}\n{}{POSTAMBLE}", String::from_iter(functions.iter().map(declaration)))
}

/// A C parameter list, in which `spelled` names each type.
pub fn listed(
    parameters: &[(&str, ElementKind)],
    spelled: impl Fn(ElementKind) -> String,
) -> String {
    Vec::from_iter(parameters.iter().map(|&(name, kind)| format!("{} {name}", spelled(kind))))
        .join(", ")
}

pub fn c_type(kind: ElementKind) -> &'static str {
    match kind {
        ElementKind::Complex32 => "float2",
        ElementKind::Complex64 => "double2",
        ElementKind::F32 => "float",
        ElementKind::F64 => "double",
        ElementKind::I32 => "int",
        other => unreachable!("no device function takes {}", other.name()),
    }
}
