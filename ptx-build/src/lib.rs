//! Compiles a kernel crate to PTX, with a stable toolchain.
//!
//! In `build.rs`:
//!
//! ```no_run
//! fn main() -> Result<(), argand_build::Error> {
//!     argand_build::Builder::new("kernels").build()?.write_to_out_dir("kernels.ptx")
//! }
//! ```
//!
//! and in the program, `include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx"))`.
//!
//! The kernel crate is an ordinary `#![no_std]` library. It needs no panic handler, crate type or
//! unstable feature: a generated leaf crate brings those. The toolchain needs `rust-src`.
//! The GPU target is unstable, so the compilers that this starts get `RUSTC_BOOTSTRAP=1`.

#![allow(clippy::needless_doctest_main, reason = "a build script is shown whole")]

mod bodies;
mod builder;
mod cargo;
mod constants;
mod cut;
mod error;
mod hints;
mod leaf;
mod ptx;
#[cfg(feature = "cuda-builder")]
mod rust_cuda;
mod rustc;
mod sysroot;
mod warnings;

pub use builder::Builder;
pub use error::Error;
pub use ptx::Ptx;
