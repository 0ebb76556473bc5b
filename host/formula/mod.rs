//! The formula compiler: from a recorded graph to passes over memory, which a GPU runs as kernels
//! and the CPU as loops over chunks.
//!
//! | stage | gives |
//! | --- | --- |
//! | [`builder`] | a typed [`graph`], which knows no shapes |
//! | [`shape`] | the same graph with shapes, in which each broadcast is a move |
//! | [`derive`](mod@derive) | a graph in which each derivative is ordinary steps |
//! | [`expand`] | a graph whose Fourier transforms each fit one block and read [`tables`], and whose scatters are of whole numbers |
//! | [`simplify`] | a smaller graph |
//! | [`schedule`] | the passes, and the values that are stored between them |
//! | [`lower`] | the straight-line [`program`]s of each pass |
//! | [`cores`] | the loop around those programs, as PTX ([`kernel`]) and for the CPU ([`interpreter`]) |
//!
//! Only the builder runs at every call. The rest depends on shapes and strides, but on no address or
//! captured number, so its result, the [`Plan`], is cached.

mod bindings;
mod builder;
mod cache;
mod call;
mod cores;
mod derive;
mod expand;
mod explanation;
mod graph;
mod interpreter;
mod kernel;
mod lower;
mod plan;
mod program;
mod schedule;
mod shape;
mod simplify;
mod tables;
#[cfg_attr(
    not(feature = "gpu"),
    allow(dead_code, reason = "only a GPU puts temporaries in outputs")
)]
mod temporaries;
mod toolkit;
mod types;

pub(crate) use bindings::Bindings;
pub(crate) use builder::as_one_of;
pub use builder::{Builder, Extreme, Value};
pub(crate) use cache::Cache;
pub use call::Call;
pub(crate) use call::Stage;
pub use cores::{ProductKind, Scaling, TransformKind};
pub use explanation::{ExplainedPass, Explanation};
pub(crate) use graph::{Array, Step, Usage};
pub use graph::{Graph, Mode, Move, Shift};
pub(crate) use interpreter::Space;
pub(crate) use kernel::{CustomBodies, Geometry, Given, Kernel, NAME};
pub(crate) use plan::{Plan, read_by};
#[cfg(feature = "gpu")]
pub(crate) use program::MAX_PARAMETERS;
pub(crate) use program::{Base, Uniform};
pub(crate) use schedule::Costs;
pub(crate) use shape::dims_of;
pub use simplify::{FindRow, with_identities};
pub(crate) use tables::{Computed, Table};
pub use types::{Axes, Bits, Dim, Type};
