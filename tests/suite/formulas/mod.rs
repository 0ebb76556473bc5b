//! Formulas, against plain loops over single numbers.

mod functions;
mod plain;
pub mod random;
mod refusals;
mod structure;
mod totals;
mod whole;

pub use random::assemble;
