//! The building blocks of argand's own kernels, for users who write kernels by hand.
//!
//! All of it builds under rustc's NVPTX target and under Rust-CUDA. Off the device it compiles, so
//! that a kernel crate can be a dependency of its host, and whatever needs a GPU panics.

pub mod atomic;
pub mod block;
mod block_fft;
pub mod pack;
pub mod thread;
pub mod warp;
