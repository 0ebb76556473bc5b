//! The shape stage. It finds each node's shape, refuses what does not fit, and writes every
//! broadcast and every kind of move as one of the four explicit moves.

mod assigned;
mod dims;
mod explicit;
mod shaped;

pub use dims::{Dims, dims_of};
pub use explicit::shaped;
pub use shaped::Shaped;
