//! The CPU's typed loops, which run the kernels' own operation bodies. A program compiles only the
//! loops that it names.

pub mod bytes;
pub mod call;
mod contiguous;
pub mod custom;
mod lanes;
pub mod map;
pub mod ordered;
pub mod planes;
pub mod reduce;
pub mod running;
pub mod steps;
mod strided;
pub mod terms;
pub mod threads;
mod unordered;
