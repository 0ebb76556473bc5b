//! Numbers as text. Nothing here allocates.

mod parse;
mod print;

pub use parse::ParseComplexError;
