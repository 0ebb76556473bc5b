//! Parses the top level of a PTX module: a header, and definitions that are each a list of tokens.
//!
//! It does not depend on how any compiler formats its output, and does not interpret instructions. It is meant for
//! argand's own crates, and may change in any release.
//!
//! ```
//! let text = ".version 7.0 .entry twice(.param .u64 x) { ret; /* soon */ }";
//! let module = argand_ptx_reader::Module::read(text)?;
//! assert_eq!((module.isa, module.definitions[0].name), (Some((7, 0)), "twice"));
//! assert_eq!(module.definitions[0].parameter_sizes(), Some(vec![8]));
//! # Ok::<(), argand_ptx_reader::Malformed>(())
//! ```

mod definition;
mod module;
mod token;

pub use definition::Definition;
pub use module::Module;
pub use token::{Token, print, tokens};

/// Why a text is not PTX.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed(pub &'static str);
