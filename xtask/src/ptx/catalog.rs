//! The table's kernels, with the names that they and their parameters are published under.

use argand_kernels::skeleton::PublishedGrid;
use argand_kernels::{
    ElementKind, Elements, Operation, Parameter, Role, Signature, Visitor, visit_table,
};

/// An operation at one type.
pub struct Module {
    pub signature: Signature,
    pub kernels: [Kernel; 2],
}

pub struct Kernel {
    pub name: String,
    pub grid: PublishedGrid,
    /// Each parameter with its name, and the type of its value or of what it points at.
    pub parameters: Vec<(String, Parameter, ElementKind)>,
}

pub fn signatures() -> Vec<Signature> {
    struct Signatures(Vec<Signature>);

    impl Visitor for Signatures {
        fn visit<Op: Operation<I, O>, I: Elements, O: Elements>(&mut self) {
            self.0.push(Op::SIGNATURE);
        }
    }

    let mut signatures = Signatures(Vec::new());
    visit_table(&mut signatures);
    signatures.0
}

pub fn modules() -> Vec<Module> {
    let module = |signature| Module {
        kernels: [true, false].map(|contiguous| kernel(&signature, contiguous)),
        signature,
    };
    signatures().into_iter().filter(|signature| signature.has_kernels).map(module).collect()
}

fn kernel(signature: &Signature, contiguous: bool) -> Kernel {
    let describe = |&parameter: &Parameter| {
        let (name, kind) = name_and_type(signature, parameter);
        (name, parameter, kind)
    };
    Kernel {
        name: format!("argand_{signature}{}", if contiguous { "" } else { "_strided" }),
        grid: signature.published_grid(contiguous),
        parameters: signature.parameters(contiguous).iter().map(describe).collect(),
    }
}

fn name_and_type(signature: &Signature, parameter: Parameter) -> (String, ElementKind) {
    use {Parameter::*, Role::*};
    let name = |role, k: usize, suffix: &str| format!("{}{suffix}", signature.group(role).names[k]);
    let kind = |role, k: usize| signature.group(role).kinds[k];
    match parameter {
        Length => ("n".into(), ElementKind::U64),
        Rows => ("rows".into(), ElementKind::U64),
        Columns => ("columns".into(), ElementKind::U64),
        Value(k) => (name(Coefficient, k, ""), kind(Coefficient, k)),
        Address(Coefficient, k) => (name(Coefficient, k, "_pointer"), kind(Coefficient, k)),
        Address(role, k) => (name(role, k, ""), kind(role, k)),
        RowStride(role, k) => (name(role, k, "_row_stride"), ElementKind::I64),
        ColumnStride(role @ (Input | Output), k) => {
            (name(role, k, "_column_stride"), ElementKind::I64)
        }
        ColumnStride(role, k) => (name(role, k, "_stride"), ElementKind::I64),
        Scratch => ("scratch".into(), ElementKind::U8),
        Scope => ("scope".into(), ElementKind::U32),
    }
}
