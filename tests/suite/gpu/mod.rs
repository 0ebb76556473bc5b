//! What only a GPU can show.

mod contexts;
mod cublas;
mod heavy;
mod launches;
mod streams;

use argand::{Backend, Gpu, Result};
use std::sync::OnceLock;

/// A stream of its own on device 0, or a panic: a test that needs a GPU never passes without one.
pub fn gpu() -> Gpu {
    static FIRST: OnceLock<Result<Gpu>> = OnceLock::new();
    let first = FIRST.get_or_init(|| Gpu::new(0)).as_ref();
    first.unwrap_or_else(|error| panic!("no GPU: {error}")).new_stream().unwrap()
}
