//! Formulas: a closure over [`Var`]s becomes a graph, the graph a plan of passes, and each pass a
//! kernel or a loop over chunks.
//!
//! Only recording happens at every call. All after it depends on shapes and strides but on no
//! address or captured number, and is cached.

mod arrangement;
mod cache;
mod embedded;
mod graph;
mod kernel;
mod lower;
mod operands;
mod plan;
mod product;
mod ready;
mod recording;
mod shapes;
mod untyped;
mod var;

pub(crate) use arrangement::{Arrangement, Dots, Sweep, Team, Tiles, Times, WARP};
pub(crate) use cache::Cache;
pub use embedded::{FormulaKernel, FormulaParameter, FormulaPtx, Passed, Placeholder, formula};
pub(crate) use graph::{Call, joined};
#[cfg(feature = "gpu")]
pub(crate) use kernel::{Argument, Geometry, Kernel, NAME};
pub(crate) use operands::fuse;
pub use operands::{FormulaOperand, FormulaOperands, FormulaResult};
#[cfg(feature = "gpu")]
pub(crate) use plan::MAX_PARAMETERS;
pub(crate) use plan::{Base, Cursor, Instruction, Pass, Plan, Program, Uniform, Value};
pub use product::Form;
pub(crate) use product::{FACTOR_AXES, Factors, Product};
pub(crate) use ready::run_as_formula;
pub use untyped::{AnyArray, AnyFormula, AnyVar};
pub use var::{IntoVar, Var};
