//! Kernels that only the tests use.

#![no_std]
#![allow(missing_docs, clippy::missing_safety_doc, clippy::undocumented_unsafe_blocks)]

pub mod functions;
pub mod operations;
pub mod steps;
pub mod toolkit;
pub mod transforms;
pub mod typed;
pub mod wide;
