//! Complex vectors on CUDA GPUs and on the CPU: the same calls, and the same bits.
//!
//! ```
//! use argand::{Backend, Complex32, Cpu, c32, op};
//!
//! let b = Cpu::new(); // or `Gpu::new(0)?`
//! let x = b.upload(&[c32(1.0, 2.0), c32(3.0, 4.0)])?;
//! let mut y = b.zeros::<Complex32>(2)?;
//! b.zip(op::Div, &x, &x, &mut y)?;
//! b.axpy(c32(0.0, 1.0), &x, &mut y)?;
//! assert_eq!(b.download(&y)?, [c32(-1.0, 1.0), c32(-3.0, 3.0)]);
//! # Ok::<(), argand::Error>(())
//! ```
//!
//! - [`guide`] is the manual, and [`guide::tutorial`] takes one job from a plain loop to the GPU.
//! - [`Backend`] lists the calls, [`op`] the operations and [`ViewOf`] the ways to cut a buffer.
//! - [`Backend::fuse`] runs a formula as one kernel, and [`Var`] lists what it may use.
//! - [`ComplexFloat`] lists the functions of single numbers, each with its error bound.
//! - [`ptx`] holds the kernels for other runtimes.

mod backend;
mod blocks;
mod buffer;
mod cpu;
mod custom;
mod description;
mod engine;
mod error;
mod formula;
#[cfg(feature = "gpu")]
mod gpu;
mod loops;
mod operands;
pub mod ptx;
mod region;
#[doc(hidden)] // For the Python package, the tests and the benchmarks. Its names are not settled.
pub mod registry;
mod request;
mod streaming;
mod transforms;
mod typed;
mod var;
mod view;
#[cfg(feature = "ndarray")]
mod with_ndarray;

/// The README's code is tested.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// The manual, with a module for each page. Start with the [tutorial](guide::tutorial).
///
/// # Other pages
///
/// These pages are only in the repository's `docs/` folder: `python.md` on the Python package,
/// `performance.md` with the measured speeds, and `accuracy.md` with the worst errors found.
pub mod guide {
    // Each page defines its links as files, for a code host. Of two definitions the first wins,
    // so those here point the same links at modules.
    macro_rules! pages {
        ($($page:ident),*) => {
            $(
                /// [embedding.md]: crate::guide::embedding
                /// [embedding.md#formulas]: crate::guide::embedding#formulas
                /// [fft.md]: crate::guide::fft
                /// [fft.md#examples]: crate::guide::fft#examples
                /// [filters.md]: crate::guide::filters
                /// [filters.md#examples]: crate::guide::filters#examples
                /// [formulas.md]: crate::guide::formulas
                /// [gradients.md]: crate::guide::gradients
                /// [kernels.md]: crate::guide::kernels
                /// [kernels.md#in-formulas]: crate::guide::kernels#in-formulas
                /// [kernels.md#kernels-by-hand]: crate::guide::kernels#kernels-by-hand
                /// [kernels.md#one-function-for-kernels-and-formulas]: crate::guide::kernels#one-function-for-kernels-and-formulas
                /// [performance.md]: crate::guide#other-pages
                /// [performance.md#embedded-kernels]: crate::guide#other-pages
                /// [performance.md#filters-scans-and-scatters]: crate::guide#other-pages
                /// [performance.md#fourier-transforms]: crate::guide#other-pages
                /// [performance.md#gradients]: crate::guide#other-pages
                /// [performance.md#your-own-kernels]: crate::guide#other-pages
                /// [python.md]: crate::guide#other-pages
                /// [python.md#fuse]: crate::guide#other-pages
                /// [real.md]: crate::guide::real
                /// [special.md]: crate::guide::special
                /// [tutorial.md]: crate::guide::tutorial
                /// [vectors.md]: crate::guide::vectors
                /// [vectors.md#products-of-tall-blocks]: crate::guide::vectors#products-of-tall-blocks
                /// [vectors.md#views]: crate::guide::vectors#views
                ///
                #[doc = include_str!(concat!("../docs/", stringify!($page), ".md"))]
                pub mod $page {}
            )*
        };
    }

    pages!(tutorial, formulas, fft, filters, gradients, vectors, kernels);
    pages!(real, special, embedding, porting);
}

mod sealed {
    pub trait Sealed {}
}
use sealed::Sealed;

pub use argand_complex::*;
pub use argand_kernels::{Elements, Operation, Sample, Term, op, total};
pub use backend::Backend;
pub use buffer::Buffer;
pub use cpu::Cpu;
#[cfg(feature = "cuda")]
pub use cust;
pub use error::{Error, Result};
pub use formula::{ExplainedPass, Explanation};
#[cfg(feature = "gpu")]
pub use gpu::{
    Argument, ByValue, ContextGuard, Function, Gpu, GpuInfo, Graph, Launch, Launcher, Module,
    TypedArgument, TypedArguments,
};
#[cfg(feature = "gpu")]
#[doc(hidden)] // For the tests.
pub use gpu::{Card, CardKernel};
pub use operands::{Coefficient, Coefficients, InPlace, Input, Inputs, Output, Outputs};
pub use region::Layout;
pub use streaming::{Event, Pinned, PinnedRange};
pub use var::{
    FormulaOperand, FormulaOperands, FormulaResult, IntoVar, IntoVars, OutputVars, Var, VarMut,
};
pub use view::{Access, AsView, AsViewMut, View, ViewMut, ViewOf};
