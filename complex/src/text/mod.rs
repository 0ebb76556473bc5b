//! Numbers as text. Nothing here allocates.

mod decimal;
mod parse;
mod print;

pub use parse::ParseComplexError;
