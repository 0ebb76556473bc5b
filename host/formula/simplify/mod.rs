//! From a graph to a smaller one.
//!
//! [`simplified`] changes no bit, and every formula goes through it. [`with_identities`] may change
//! a rounding, so only a caller that allows that asks for it.

mod exact;
mod identities;

pub use exact::simplified;
pub use identities::{FindRow, with_identities};
