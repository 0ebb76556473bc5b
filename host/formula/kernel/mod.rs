//! Writing a kernel's text.
//!
//! The host writes only the loop: indices, addresses, loads, stores and barriers. All arithmetic on the
//! data is pasted in from the compiled bodies. Lengths and strides are parameters, and parameters are
//! named by their positions, so one text serves many shapes and many passes.

mod banks;
mod batch;
mod bodies;
mod memory;
mod places;
mod writer;

pub use banks::wavefronts;
pub use batch::{Batch, Exists, Loaded, Run};
pub use bodies::CustomBodies;
pub use memory::{Planes, listed};
pub use places::Places;
pub use writer::{Class, Given, NAME, Register, STATIC_SHARED_BYTES, Words, Writer};
pub(crate) use writer::{emit, new};

use crate::Result;
use argand_kernels::skeleton::BUSY_BLOCKS;

pub const WARP: usize = 32;

/// The most blocks that a grid may have in x.
pub const MAX_BLOCKS: usize = i32::MAX as usize;

pub struct Kernel {
    pub text: String,
    /// For each parameter, its name in the manifest and what a launch passes. Only lengths and strides are named here.
    /// The others are later named after what is passed.
    pub parameters: Vec<(String, Given)>,
    pub launch: Geometry,
}

#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// The bytes of dynamic shared memory.
    #[cfg_attr(not(feature = "gpu"), allow(dead_code))]
    pub shared_bytes: u32,
    /// For a kernel that takes any length `n`, the manifest's `rows_per_block` and `max_blocks`.
    pub published: Option<(usize, usize)>,
}

impl Geometry {
    pub fn new(grid: [usize; 2], block: [usize; 2], published: Option<(usize, usize)>) -> Self {
        // The driver refuses a grid that is too wide, where a cast would silently shrink it.
        let narrow =
            |[x, y]: [usize; 2]| [x, y, 1].map(|count| count.try_into().unwrap_or(u32::MAX));
        Self { grid: narrow(grid), block: narrow(block), shared_bytes: 0, published }
    }
}

/// The number of blocks for `pieces` of work. Each piece gets a block until the card is busy, and beyond that a block
/// takes about `turns` pieces.
pub fn blocks_for(pieces: usize, turns: usize) -> usize {
    pieces.div_ceil(turns).max(pieces.min(BUSY_BLOCKS)).min(MAX_BLOCKS)
}

impl Kernel {
    /// Builds a kernel from the code that `write` emits.
    pub fn of(
        custom_bodies: &CustomBodies,
        write: impl FnOnce(&mut Writer) -> Geometry,
    ) -> Result<Self> {
        let mut writer = Writer::new(custom_bodies);
        let launch = write(&mut writer);
        writer.finish().map(|(text, parameters)| Self { text, parameters, launch })
    }
}
