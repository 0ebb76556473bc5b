//! The shape of a block's tile, as the cheapest by a rough count of instructions. None of this changes a bit.

use super::{Filtering, RUN};
use crate::formula::cores::tiled::{Tile, line_sides, memory_order, tile_counts};
use crate::formula::kernel::{STATIC_SHARED_BYTES, WARP};
use crate::formula::program::Program;
use crate::formula::types::{Dim, elements};

/// Larger blocks wait longer at their barriers than their smaller halos gain.
const MOST_THREADS: usize = 128;

/// The instructions to move one element to or from a tile, and then those for a thread to start on a tile.
const MOVING_COST: usize = 12;
const STARTING_COST: usize = 120;

/// The cost of the two loads for each tap, counted in FMAs.
const LOADS_OF_A_TAP: usize = 4;

/// About the shared memory and the blocks that fit a multiprocessor, and the threads that it needs to hide latency.
const RESIDENT_BYTES: usize = 192 << 10;
const RESIDENT_BLOCKS: usize = 32;
const BUSY_THREADS: f64 = 768.0;

/// About the bytes that a short run of memory wastes.
const WASTED_BYTES: f64 = 96.0;

/// A filter with this many tiles, each a block's work, keeps any card's multiprocessors busy.
const ENOUGH_TILES: usize = 256;

pub struct Tiling {
    /// The adjacent results of one thread, which share the elements of x that it loads. It is odd, so that
    /// neighbouring threads load from different banks.
    pub results: usize,
    /// The threads along each side of the tile.
    pub threads: [usize; 4],
    /// The rows of taps that a tile has at a time.
    pub rows: usize,
}

impl Tiling {
    pub fn best(filtering: &Filtering) -> Self {
        let (dim, mut all) = (&filtering.programs[2].dim, Vec::new());
        // More results for each thread need fewer loads, but more registers. That pays only where each row of taps
        // starts a new window.
        let most_results = match filtering.kind.gives().size() {
            16 => 5,
            _ if filtering.has_phases => 9,
            _ => 15,
        };
        let powers = |most: usize| (0..=most.ilog2()).map(|bits| 1_usize << bits);
        let blocks = powers(MOST_THREADS)
            .flat_map(|threads| powers(threads).map(move |along| (threads, along)));
        for (threads, along) in blocks {
            for results in (1..=most_results.min(dim[0] | 1)).step_by(2) {
                let along = along.min(dim[0].div_ceil(results));
                for down in powers((threads / along).min(dim[1].next_power_of_two()))
                    .map(|down| down.min(dim[1]))
                {
                    let [first, second] = line_sides(&dim[2..], threads / along / down);
                    let with = |rows| Self { results, threads: [along, down, first, second], rows };
                    let mut fewer_rows = (1..=filtering.taps()[1].min(RUN)).rev().map(with);
                    all.extend(
                        fewer_rows
                            .find(|own| own.most_shared_bytes(filtering) <= STATIC_SHARED_BYTES),
                    );
                }
            }
        }
        let rated = all.into_iter().map(|own| (own.cost(filtering), own));
        rated.min_by(|one, other| one.0.total_cmp(&other.0)).expect("one thread's tile fits").1
    }

    /// The sides of the tile of results.
    pub fn sides(&self) -> Dim {
        let [along, down, first, second] = self.threads;
        Dim::from_iter([along * self.results, down, first, second])
    }

    /// An upper bound on its shared memory. The results reuse the memory of x's tile.
    fn most_shared_bytes(&self, filtering: &Filtering) -> usize {
        let ([x, taps], kind) = (filtering.input_sides(&self.sides(), self.rows), filtering.kind);
        Tile::most_bytes(&x, kind.takes[0].size())
            .max(Tile::most_bytes(&self.sides(), kind.gives().size()))
            + Tile::most_bytes(&taps, kind.takes[1].size())
    }

    fn cost(&self, filtering: &Filtering) -> f64 {
        let (Filtering { kind, programs, .. }, sides) = (filtering, self.sides());
        let ([x, taps], [len, rows]) = (filtering.input_sides(&sides, self.rows), filtering.taps());
        let moving = |program: &Program, sides: &[usize], bytes: usize| {
            let waste = 1.0 + WASTED_BYTES / (bytes * adjacent(program, sides)) as f64;
            (elements(sides) * (MOVING_COST + program.cost())) as f64 * waste
        };
        let threads = elements(&self.threads).next_multiple_of(WARP) as f64;
        let staging = moving(&programs[0], &x, kind.takes[0].size())
            + moving(&programs[1], &taps, kind.takes[1].size())
            + threads * STARTING_COST as f64;
        let products: usize = kind.takes.iter().map(|own| own.size() / own.part().size()).product();
        let of_a_tile = len.div_ceil(RUN) as f64 * rows.div_ceil(self.rows) as f64 * staging
            + threads
                * (self.results * products + LOADS_OF_A_TAP) as f64
                * len as f64
                * rows as f64
            + threads * (self.results * 2 * rows * len.div_ceil(RUN)) as f64
            + moving(&programs[2], &sides, kind.gives().size());
        let resident = threads
            * (RESIDENT_BYTES / self.most_shared_bytes(filtering)).min(RESIDENT_BLOCKS) as f64;
        of_a_tile
            * (BUSY_THREADS / resident).max(1.0)
            * elements(&tile_counts(&programs[2].dim, &sides)).max(ENOUGH_TILES) as f64
    }
}

/// About how many elements of a box follow one another in a program's memory.
fn adjacent(program: &Program, sides: &[usize]) -> usize {
    let mut count = 1;
    for axis in memory_order(program) {
        let side = sides.get(axis).map_or(1, |&side| side);
        count *= side;
        if side < program.dim[axis] {
            break;
        }
    }
    count
}
