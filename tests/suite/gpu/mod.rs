//! What only a GPU can show.

mod contexts;
mod cublas;
#[path = "../../../examples/cust_launch.rs"]
mod cust_launch;
mod heavy;
mod launches;
mod streams;

use argand::{Backend, Gpu, Result};
use std::sync::OnceLock;

/// Device 0, or a panic: a test that needs a GPU never passes without one.
fn first_gpu() -> &'static Gpu {
    static FIRST: OnceLock<Result<Gpu>> = OnceLock::new();
    FIRST.get_or_init(|| Gpu::new(0)).as_ref().unwrap_or_else(|error| panic!("no GPU: {error}"))
}

/// A stream of its own on that device.
pub fn gpu() -> Gpu {
    first_gpu().new_stream().unwrap()
}
