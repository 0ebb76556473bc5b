//! How the terms of a total are dealt out to threads, which fixes the order of its additions.
//!
//! A team follows from the shape of the terms, and from the strides and sizes of the operands that they are computed
//! from. It never depends on the rest of the formula, on an address, or on the card. The constants here were tuned on
//! an H100 and an H200.

use crate::formula::program::{PACK_BYTES, dividing, lanes_of, slowness};
use crate::formula::types::{Dim, sort_by_key};
use argand_kernels::formula::GROUP;
use argand_kernels::skeleton::{COUNTER_BYTES, MAX_REDUCTION_BLOCKS, SCRATCH_BYTES, THREADS};
use std::ops::RangeInclusive;

/// The range of the threads that a launch aims for. Its upper end keeps any card busy. Within it, each thread takes about
/// `TERMS_OF_A_THREAD` terms, since with fewer it would spend more time on merging than on adding.
const BUSY_THREADS: RangeInclusive<usize> = 1 << 15..=1 << 18;
const TERMS_OF_A_THREAD: usize = 64;

/// The range of the most blocks in a launch that splits long totals among blocks. A gated reduction has fewer, because
/// every block must start and end even when there is nothing to do.
const SHARING_BLOCKS: RangeInclusive<usize> = 1024..=3072;
const GATED_BLOCKS: usize = 256;

/// Within that range each block reads about this much, so that its start and its merges are a small part of its time.
const BYTES_OF_A_BLOCK: usize = 128 << 10;

/// A block's merges take as long as several turns of its loop. So a reduction of up to medium size has no more blocks
/// than a large card runs at once, and the blocks take equal shares, each of a number of turns in `EVEN_TURNS`.
const RESIDENT_BLOCKS: usize = 512;
const EVEN_TURNS: RangeInclusive<usize> = 4..=32;

const CACHE_LINE_BYTES: usize = 128;

/// In a line shorter than this, a partial pack at the end would be a large part of the work.
const SHORT_LINE: usize = 128;

/// The most bytes that a thread takes of a row that fits on the chip, so that a later round finds much of the row in a
/// cache. A quarter of this would make a normalisation up to 25% faster, but a plain sum 40% slower.
const ROW_BYTES_PER_THREAD: usize = 256;

/// Up to this many turns, one block computes a single total faster than several blocks that must merge their results.
const LONE_TURNS: usize = 8;

/// An axis of the terms.
#[derive(Clone, Copy)]
pub struct Axis {
    pub len: usize,
    pub is_reduced: bool,
    /// The largest operand's stride, in elements.
    pub stride: isize,
    /// The size of the widest element among the operands that have a nonzero stride along this axis.
    pub widest: usize,
}

/// The threads that make each total.
///
/// 1. The terms are ordered by a flat index over the axes in `reduced`, and cut into tiles. Each of the `blocks` takes
///    a share of the tiles. If there are more tiles than blocks, later blocks take smaller shares.
/// 2. Within a share, the `members` take turns, with `run` adjacent terms each. Each adds its terms in groups of four.
/// 3. The members merge their running totals in a binary tree, neighbours first.
/// 4. If there are several blocks, the blocks' totals are dealt to the members in turn, and merged as in step 3.
#[derive(Clone)]
pub struct Team {
    /// The axes that are reduced, with the fastest in memory first.
    pub reduced: Dim,
    pub run: usize,
    /// A power of two.
    pub members: usize,
    /// The terms in a tile. A power of two.
    pub tile: usize,
    pub blocks: usize,

    // The fields below do not affect the result's bits.
    /// Whether adjacent elements in memory are terms of the same total, rather than of neighbouring totals.
    pub is_along: bool,
    /// The most adjacent elements that a thread should take together.
    pub lanes: usize,
    /// The teams in a block.
    pub slots: usize,
    /// Whether one block makes each total, from few enough terms that they stay in a cache.
    pub fits_on_chip: bool,
}

impl Team {
    /// Chooses the team for terms with these axes, none of length 1, and for a running total of `total_bytes`.
    pub fn of(axes: &[Axis], total_bytes: usize, is_gated: bool) -> Self {
        let fastest_first = |is_reduced| {
            let mut own: Dim =
                (0..axes.len()).filter(|&k| axes[k].is_reduced == is_reduced).collect();
            sort_by_key(&mut own, |&k| slowness(axes[k].stride));
            own
        };
        let (kept, reduced) = (fastest_first(false), fastest_first(true));
        let [totals, len] =
            [&kept, &reduced].map(|own| own.iter().map(|&k| axes[k].len).product::<usize>());
        let is_along = match (kept.first(), reduced.first()) {
            (Some(&kept), Some(&reduced)) => {
                slowness(axes[reduced].stride) <= slowness(axes[kept].stride)
            }
            (kept, _) => kept.is_none(),
        };
        let line = Line::of(axes, if is_along { &reduced } else { &kept });
        let lanes = line.lanes(kept.is_empty());
        let (run, places) = if is_along { (lanes, 1) } else { (1, lanes) };

        let loads_little = is_along || places * line.widest <= PACK_BYTES / 2;
        let terms = if loads_little && len > GROUP { 2 * GROUP } else { GROUP };
        let teams = totals.div_ceil(places).max(1);
        let useful = len.div_ceil(terms).clamp(1, THREADS).next_power_of_two();
        let threads = (totals.saturating_mul(len) / TERMS_OF_A_THREAD)
            .clamp(*BUSY_THREADS.start(), *BUSY_THREADS.end());
        let to_be_busy = (threads / teams).max(1).next_power_of_two();
        let row_bytes = len.saturating_mul(places * line.widest);
        let is_short_row = is_along && row_bytes <= ROW_BYTES_PER_THREAD * THREADS;
        let (members, slots) = if is_along {
            // Enough members to read whole sectors, and few enough that each does more adding than merging.
            let fewest = if (1..CACHE_LINE_BYTES).contains(&row_bytes) { 1 } else { 4 };
            let to_coalesce = (len / (4 * terms)).clamp(fewest, 32).next_power_of_two();
            let to_fit = if is_short_row {
                row_bytes.div_ceil(ROW_BYTES_PER_THREAD).next_power_of_two()
            } else {
                1
            };
            let members = useful.min(to_coalesce.max(to_be_busy).max(to_fit));
            (members, teams.min(THREADS / members))
        } else {
            // A block is at least a few cache lines wide, or as wide as the lines in memory.
            let width = line.len.div_ceil(lanes).max(1);
            let narrowest = width.div_ceil(width.div_ceil(16));
            let to_coalesce = if width < 8 { (32 / width).next_power_of_two() } else { 1 };
            let most = 1 << (THREADS / narrowest).ilog2();
            let members = useful.min(to_coalesce.max(to_be_busy)).min(most);
            (members, if members == most { narrowest } else { teams.min(THREADS / members) })
        };

        let (turns, groups) = (len.div_ceil(members * terms), teams.div_ceil(slots));
        let stays_whole = match kept.is_empty() {
            true => turns <= LONE_TURNS,
            false => is_short_row || groups >= RESIDENT_BLOCKS / 2 && turns <= *EVEN_TURNS.end(),
        };
        let even_turns = turns.div_ceil((RESIDENT_BLOCKS / groups).max(1)).next_power_of_two();
        let is_even = even_turns <= *EVEN_TURNS.end() && members > 1 && !is_gated;
        let tile = members * terms * if is_even { even_turns.max(*EVEN_TURNS.start()) } else { 1 };
        let tiles = len.div_ceil(tile);
        // Each group of blocks needs a counter. `Reducing` may later give a thread one total instead of `places`, which
        // makes `places` times as many groups.
        let blocks = if members == 1 || stays_whole || groups > MAX_REDUCTION_BLOCKS / places {
            1
        } else {
            let record_bytes = (places * total_bytes).next_multiple_of(8);
            let room = (SCRATCH_BYTES - COUNTER_BYTES) / (groups * slots * record_bytes);
            let worthwhile = row_bytes.saturating_mul(teams) / BYTES_OF_A_BLOCK;
            let sharing = worthwhile.clamp(*SHARING_BLOCKS.start(), *SHARING_BLOCKS.end());
            tiles.min(room).min(if is_gated { GATED_BLOCKS } else { sharing } / groups).max(1)
        };
        let fits_on_chip = blocks == 1 && row_bytes / members <= 2 * ROW_BYTES_PER_THREAD;
        Self { reduced, run, members, tile, blocks, is_along, lanes, slots, fits_on_chip }
    }

    pub fn reduces_the_axes_of(&self, other: &Self) -> bool {
        self.reduced.len() == other.reduced.len()
            && self.reduced.iter().all(|axis| other.reduced.contains(axis))
    }

    /// Whether the two teams add in the same order.
    pub fn adds_like(&self, other: &Self) -> bool {
        (&self.reduced, self.members, self.blocks) == (&other.reduced, other.members, other.blocks)
            && (self.members == 1 || self.run == other.run)
            && (self.blocks == 1 || self.tile == other.tile)
    }
}

/// The longest run of evenly spaced elements that the largest operand has, along some axes from the fastest on.
struct Line {
    len: usize,
    is_contiguous: bool,
    /// Whether the line covers all of those axes.
    is_whole: bool,
    widest: usize,
}

impl Line {
    /// `order` lists the axes, with the fastest first.
    fn of(axes: &[Axis], order: &[usize]) -> Self {
        let Some(first) = order.first().map(|&k| axes[k]) else {
            return Self { len: 1, is_contiguous: false, is_whole: true, widest: 0 };
        };
        let mut line = Self {
            len: first.len,
            is_contiguous: first.stride == 1,
            is_whole: true,
            widest: first.widest,
        };
        for &k in &order[1..] {
            line.is_whole &= first.stride.checked_mul(line.len as isize) == Some(axes[k].stride);
            line.len *= if line.is_whole { axes[k].len } else { 1 };
        }
        line
    }

    /// How many elements a thread takes together: at most a pack of the widest operand. The number divides the line's
    /// length, unless the line covers all its axes and is either long or the only line.
    fn lanes(&self, makes_one_total: bool) -> usize {
        let most = if self.is_contiguous { lanes_of(self.widest).min(GROUP) } else { 1 };
        let may_be_ragged = self.is_whole && (makes_one_total || self.len >= SHORT_LINE);
        if may_be_ragged { most } else { dividing(self.len, most) }
    }
}
