//! argand's operations, the skeletons that make kernels of them, and a toolkit for kernel authors.
//!
//! - [`op`] holds the ready operations.
//! - [`operation!`] declares your own, which run as fast as those.
//! - [`kernel!`], [`thread`], [`warp`], [`block`], [`pack`] and [`atomic`] are for kernels written
//!   by hand.
//!
//! All of `argand-complex` is re-exported. Depending on this crate adds no kernel to your PTX.

#![no_std]
#![cfg_attr(
    target_arch = "nvptx64",
    feature(asm_experimental_arch, link_llvm_intrinsics, stdarch_nvptx),
    allow(internal_features)
)]

mod arch;
mod arrays;
mod blas;
mod declare;
mod derivative;
mod device_functions;
mod elements;
mod entry_points;
mod floating;
#[doc(hidden)] // For argand's host code.
pub mod formula;
mod grammar;
mod instances;
mod kernel;
mod operation;
mod ports;
mod signature;
#[doc(hidden)] // For the macros, and for argand's host code.
pub mod skeleton;
mod table;
mod toolkit;
pub mod total;
mod trading;
mod tuning;
mod words;

/// The ready operations. Pass one to a backend's `map`, `zip` or `apply`.
pub mod op {
    use crate::blas::SinglePrecision;
    use crate::floating::{back, by_kind, twin, widened};
    use crate::precise::{Fp, select};
    use crate::*;
    // Aliases of the same bounds, which mark a row whose code is too long to ship as kernels.
    use crate::{FullFloating as AnyInFormulas, FullPrecision as InFormulas};

    crate::__table!(__declare true);
}

pub use argand_complex::*;
pub use blas::Sample;
pub use elements::Elements;
pub use kernel::{Takes, TypedKernel};
pub use operation::{Operation, Term};
pub use toolkit::{atomic, block, pack, thread, warp};
pub use words::Words;
#[doc(hidden)]
pub use {
    instances::{Visitor, types as __types, visit_bodies, visit_table},
    kernel::fingerprint_of,
    operation::Instance,
    signature::{Cost, Group, Parameter, Role, Signature, Stem},
};
