//! The CPU's typed loops, which run the same operation bodies as the kernels. A user's program compiles only the loops
//! that it uses.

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
