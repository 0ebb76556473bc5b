//! `ptx/argand.h`, which declares the functions of `ptx/device_functions.ptx`.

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

/// The name and C declaration of each function.
pub fn functions() -> Vec<(String, String)> {
    signatures().iter().filter_map(function).chain(real_functions()).collect()
}

/// The name of each function of `real`, and its parameters, of which the last may be whole.
macro_rules! listed {
    ($(#[$doc:meta] $name:ident($($x:ident),+ $(; $n:ident)?) $algorithm:block $bound:ident $(=> $derivative:tt)?;)+) => {
        [$((stringify!($name), &[$(stringify!($x)),+][..], concat!($(", int ", stringify!($n))?))),+]
    };
}

fn real_functions() -> impl Iterator<Item = (String, String)> {
    let functions = argand_kernels::__real_functions!([listed]).into_iter().chain([(
        "sin_cos",
        &["x"][..],
        "",
    )]);
    functions.flat_map(|(function, reals, whole)| {
        [("f32", "float"), ("f64", "double")].map(|(suffix, real)| {
            let parameters: Vec<_> = reals.iter().map(|name| format!("{real} {name}")).collect();
            let (name, pair) = (
                format!("argand_real_{function}_{suffix}"),
                if function == "sin_cos" { "2" } else { "" },
            );
            (name.clone(), format!("{real}{pair} {name}({}{whole})", parameters.join(", ")))
        })
    })
}

pub fn render(functions: &[(String, String)]) -> String {
    let declarations: String =
        functions.iter().map(|(_, text)| format!("__device__ {text};\n")).collect();
    format!("{PREAMBLE}\n{declarations}{POSTAMBLE}")
}

fn function(signature: &Signature) -> Option<(String, String)> {
    let Signature { types, coefficients, inputs, outputs, indexed, .. } = signature;
    let (&[ElementKind::Complex32 | ElementKind::Complex64], &[output], false) =
        (*types, outputs.kinds, *indexed || signature.reduces())
    else {
        return None;
    };
    let operands =
        [coefficients, inputs].into_iter().flat_map(|group| group.names.iter().zip(group.kinds));
    let parameters: Option<Vec<_>> =
        operands.map(|(name, &kind)| Some(format!("{} {name}", c_type(kind)?))).collect();
    let name = format!("argand_{signature}");
    let declaration = format!("{} {name}({})", c_type(output)?, parameters?.join(", "));
    (!matches!(signature.name, "copy" | "fill")).then_some((name, declaration))
}

fn c_type(kind: ElementKind) -> Option<&'static str> {
    match kind {
        ElementKind::Complex32 => Some("float2"),
        ElementKind::Complex64 => Some("double2"),
        ElementKind::F32 => Some("float"),
        ElementKind::F64 => Some("double"),
        ElementKind::I32 => Some("int"),
        _ => None,
    }
}
