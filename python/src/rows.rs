//! The table of operations, as Python sees it.

use crate::tensor::dtype_of;
use argand::registry::{self, Description};
use argand::{ElementKind, Elements, Operation};
use argand_kernels::{Signature, Visitor, visit_bodies, visit_table};
use pyo3::prelude::*;
use std::sync::LazyLock;

static STEPS: LazyLock<Vec<&Description>> = LazyLock::new(|| {
    struct Steps(Vec<&'static Description>);

    impl Visitor for Steps {
        fn visit<Op: Operation<I, O>, I: Elements, O: Elements>(&mut self) {
            if const { is_wanted(&Op::SIGNATURE) } {
                self.0.push(registry::step::<Op, I, O>());
            }
        }
    }

    let mut steps = Steps(Vec::new());
    visit_bodies(&mut steps);
    steps.0
});

/// Whether Python needs this instance. Its types must have names in Python, and `convert` does the work of
/// the table's copies and casts.
const fn is_wanted(signature: &Signature) -> bool {
    match *signature.types {
        [only] => {
            dtype_of(only).is_some() && !matches!(signature.name.as_bytes(), b"copy" | b"fill")
        }
        [from, to] => {
            dtype_of(from).is_some()
                && dtype_of(to).is_some()
                && matches!(signature.name.as_bytes(), b"convert")
        }
        _ => false,
    }
}

pub fn find(name: &str, types: &[ElementKind]) -> Option<&'static Description> {
    STEPS.iter().copied().find(|step| (step.signature.name, step.signature.types) == (name, types))
}

/// An operation at one choice of its types.
#[pyclass(frozen, module = "argand._native")]
pub struct Instance {
    pub description: &'static Description,
    /// What its type parameters stand for.
    #[pyo3(get)]
    types: Vec<&'static str>,
    /// Its coefficients, and then its inputs.
    #[pyo3(get)]
    takes: Vec<&'static str>,
    /// Its outputs, or its totals.
    #[pyo3(get)]
    gives: Vec<&'static str>,
    #[pyo3(get)]
    is_indexed: bool,
}

#[pyfunction]
pub fn instances(name: &str) -> Vec<Instance> {
    let dtypes = |groups: &[&[ElementKind]]| {
        groups.concat().into_iter().map(dtype_of).collect::<Option<_>>()
    };
    let instance = |description: &&'static Description| {
        let Signature { types, coefficients, inputs, outputs, results, indexed, .. } =
            description.signature;
        Some(Instance {
            description,
            types: dtypes(&[types])?,
            takes: dtypes(&[coefficients.kinds, inputs.kinds])?,
            gives: dtypes(&[outputs.kinds, results.kinds])?,
            is_indexed: *indexed,
        })
    };
    STEPS.iter().filter(|step| step.signature.name == name).filter_map(instance).collect()
}

/// The name of every row.
#[pyfunction]
pub fn row_names() -> Vec<&'static str> {
    STEPS.iter().map(|step| step.signature.name).collect()
}

macro_rules! names {
    ($(#[$doc:meta] $name:ident $parameters:tt $algorithm:block $bound:ident $(=> $derivative:tt)?;)+) => {
        [$(stringify!($name)),+]
    };
}

/// For each ready operation and real function: its name, its parameters' names, how many results it has, and
/// whether it is a reduction.
#[pyfunction]
pub fn functions() -> Vec<(&'static str, Vec<&'static str>, usize, bool)> {
    struct Names(Vec<&'static str>);

    impl Visitor for Names {
        fn visit<Op: Operation<I, O>, I: Elements, O: Elements>(&mut self) {
            // The rows without ready kernels are the special functions, which are in `argand.special`.
            self.0.extend(Op::SIGNATURE.has_kernels.then_some(Op::SIGNATURE.name));
        }
    }

    let mut names = Names(argand::__real_functions!([names]).into());
    visit_table(&mut names);
    let mut public: Vec<_> = STEPS.iter().map(|step| step.signature).collect();
    public.dedup_by_key(|signature| signature.name);
    public.retain(|signature| names.0.contains(&signature.name));
    let describe = |signature: &Signature| {
        let Signature { name, coefficients, inputs, outputs, results, .. } = *signature;
        let parameters = [coefficients.names, inputs.names].concat();
        (name, parameters, outputs.names.len() + results.names.len(), signature.reduces())
    };
    public.into_iter().map(describe).collect()
}
