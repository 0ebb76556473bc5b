//! Formulas, against plain loops over single numbers.

mod assignment;
mod functions;
mod generic;
mod halves;
mod large;
pub mod moves;
pub mod operands;
pub mod plain;
mod pool;
mod random;
mod refusals;
mod released;
mod schedules;
mod stretches;
mod structure;
mod totals;
mod whole;
