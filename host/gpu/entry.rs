//! What a launch must know of a kernel, read from its PTX.

use argand_ptx_reader::{Definition, Module};

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub parameter_sizes: Vec<usize>,
    /// The hash of the kernel's declaration, which `operation!` and `kernel!` leave in its PTX.
    pub fingerprint: Option<u64>,
}

pub fn entries(module: &Module) -> Vec<Entry> {
    let is_kernel = |found: &&Definition| found.is("entry") && !found.is_prototype();
    module.definitions.iter().filter(is_kernel).filter_map(entry).collect()
}

fn entry(kernel: &Definition) -> Option<Entry> {
    let fingerprint = |word: &str| word.strip_prefix("argand_signature_")?.parse().ok();
    Some(Entry {
        name: kernel.name.into(),
        parameter_sizes: kernel.parameter_sizes()?,
        fingerprint: kernel.tokens.iter().find_map(|token| fingerprint(token.text)),
    })
}

#[test]
fn every_kernel_has_the_parameters_that_its_description_gives() {
    for kernel in crate::ptx::all() {
        let entries = entries(&Module::read(kernel.ptx()).unwrap());
        let entry = entries.iter().find(|entry| entry.name == kernel.name()).unwrap();
        let sizes: Vec<_> =
            kernel.parameters().iter().map(|parameter| parameter.ty.size()).collect();
        assert_eq!(entry.parameter_sizes, sizes, "{}", kernel.name());
        assert!(entry.fingerprint.is_some(), "{}", kernel.name());
    }
}
