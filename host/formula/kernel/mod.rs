//! A pass as the text of a kernel.
//!
//! This writes the loop: indices, addresses, loads, stores and barriers. All arithmetic on the data
//! is pasted in from the compiled bodies. Lengths and strides are parameters, so one text serves
//! many shapes.

mod bodies;
mod dots;
mod memory;
mod merges;
mod products;
mod program;
mod stage;
mod sweep;
mod teams;
mod tiles;
mod times;
mod writer;

use super::{Arrangement, Base, Pass, Uniform};
use argand_kernels::skeleton::BUSY_BLOCKS;
use writer::Writer;

/// Each kernel has a module to itself.
pub const NAME: &str = "argand_formula";

/// The most blocks that a grid may have in x.
const MAX_BLOCKS: usize = i32::MAX as usize;

pub struct Kernel {
    pub text: String,
    pub parameters: Vec<(String, Argument)>,
    pub launch: Geometry,
}

/// What a launch gives for a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    Address(Base),
    Uniform(Uniform),
    Scratch,
}

#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// For a kernel that takes any length `n`, the manifest's `rows_per_block` and `max_blocks`.
    pub published: Option<(usize, usize)>,
}

impl Geometry {
    fn new(grid: [usize; 2], block: [usize; 2], published: Option<(usize, usize)>) -> Self {
        // The driver refuses a grid that is too wide, where a cast would silently shrink it.
        let narrow =
            |[x, y]: [usize; 2]| [x, y, 1].map(|count| count.try_into().unwrap_or(u32::MAX));
        Self { grid: narrow(grid), block: narrow(block), published }
    }
}

/// The blocks for so many pieces of work. Each takes about `turns` of them, once the card is busy.
fn blocks_for(pieces: usize, turns: usize) -> usize {
    pieces.div_ceil(turns).max(pieces.min(BUSY_BLOCKS)).min(MAX_BLOCKS)
}

impl Kernel {
    pub fn of(pass: &Pass) -> Self {
        let mut writer = Writer::new(pass);
        let launch = match &pass.arrangement {
            Arrangement::Sweep(sweep) => writer.sweep(sweep),
            Arrangement::Tiles(tiles) => writer.tiles(tiles),
            Arrangement::Teams(team) => writer.teams(team),
            Arrangement::Dots(factors, dots) => writer.dots(factors, dots),
            Arrangement::Times(factors, times) => writer.times(factors, times),
        };
        let (text, parameters) = writer.finish();
        Self { text, parameters, launch }
    }
}
