//! The table's kernels and their parameters, as `entry_points.rs` lays them out.

use argand_kernels::{ElementKind, Elements, Group, Operation, Signature, map_table};

/// An operation at one type.
pub struct Module {
    pub signature: Signature,
    /// Such as `cast_cf32_to_cf64`.
    pub stem: String,
    pub kernels: [Kernel; 2],
}

pub struct Kernel {
    pub name: String,
    pub strided: bool,
    pub threads: usize,
    pub rows_per_block: usize,
    pub most_blocks: usize,
    pub parameters: Vec<(String, Type)>,
}

/// Prints as `argand::ptx::Type` is written.
#[derive(Clone, Copy, Debug)]
pub enum Type {
    Value(ElementKind),
    Stride,
    Input(ElementKind),
    Output(ElementKind),
    Scratch,
}

pub fn modules() -> Vec<Module> {
    fn signature<Op: Operation<I, O>, I: Elements, O: Elements>() -> Signature {
        Op::SIGNATURE
    }
    map_table!(signature).into_iter().map(module).collect()
}

fn module(signature: Signature) -> Module {
    let types: Vec<_> = signature.types.iter().map(|kind| kind.name()).collect();
    let stem = format!("{}_{}", signature.name, types.join("_to_"));
    let kernels = [false, true].map(|strided| {
        let (rows_per_block, most_blocks) = signature.published_grid(!strided);
        Kernel {
            name: format!("argand_{stem}{}", if strided { "_strided" } else { "" }),
            strided,
            threads: signature.threads(!strided),
            rows_per_block,
            most_blocks,
            parameters: parameters(&signature, strided),
        }
    });
    Module { signature, stem, kernels }
}

fn parameters(signature: &Signature, strided: bool) -> Vec<(String, Type)> {
    let sizes: &[&str] = if strided { &["rows", "columns"] } else { &["n"] };
    let mut list: Vec<_> =
        sizes.iter().map(|&name| (name.into(), Type::Value(ElementKind::U64))).collect();
    let mut add = |group: Group, own: fn(ElementKind) -> Type, when_strided: &[&str]| {
        for (name, &kind) in group.names.iter().zip(group.kinds) {
            list.push((name.to_string(), own(kind)));
            for &suffix in when_strided.iter().filter(|_| strided) {
                let ty = if suffix == "pointer" { Type::Input(kind) } else { Type::Stride };
                list.push((format!("{name}_{suffix}"), ty));
            }
        }
    };
    add(signature.coefficients, Type::Value, &["pointer", "stride"]);
    add(signature.inputs, Type::Input, &["row_stride", "column_stride"]);
    add(signature.outputs, Type::Output, &["row_stride", "column_stride"]);
    add(signature.results, Type::Output, &["stride"]);
    if signature.reduces() {
        list.push(("scratch".into(), Type::Scratch));
        list.extend(strided.then(|| ("scope".into(), Type::Value(ElementKind::U32))));
    }
    list
}
