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

/// The manual's code is tested.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/fft.md")]
#[doc = include_str!("../docs/filters.md")]
#[doc = include_str!("../docs/formulas.md")]
#[doc = include_str!("../docs/gradients.md")]
#[doc = include_str!("../docs/kernels.md")]
#[doc = include_str!("../docs/vectors.md")]
struct Manual;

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
pub use operands::{Coefficient, Coefficients, InPlace, Input, Inputs, Output, Outputs};
pub use region::Layout;
pub use streaming::{Event, Pinned, PinnedRange};
pub use var::{
    FormulaOperand, FormulaOperands, FormulaResult, IntoVar, IntoVars, OutputVars, Var, VarMut,
};
pub use view::{Access, AsView, AsViewMut, View, ViewMut, ViewOf};
