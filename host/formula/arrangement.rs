//! How a pass's elements are dealt out to threads.
//!
//! The order of a total's additions follows from its [`Team`], so that depends on shapes and strides
//! alone: never on an address, or on the card. The numbers here were measured on an H100.

use super::graph::Dim;
use super::plan::{Cursor, Instruction, Pass};
use crate::view::MAX_AXES;
use argand_kernels::Cost;
use argand_kernels::formula::GROUP;
use argand_kernels::skeleton::{COUNTER_BYTES, MAX_REDUCTION_BLOCKS, SCRATCH_BYTES, THREADS};
use std::cmp::Reverse;

/// The widest access that a thread can make.
const PACK_BYTES: usize = 16;

/// About the most instructions that the copies of a program may come to, for a short compile.
const MOST_UNROLLED: usize = 800;

/// Threads that keep any card busy.
const BUSY_THREADS: usize = 1 << 18;

/// The elements of a tile that is turned in shared memory, and the words of each that fit there.
pub const TILE: usize = 4 * THREADS;
const MOST_TURNED_WORDS: usize = 8;

pub enum Arrangement {
    Sweep(Sweep),
    /// No totals, and the `turned` cursors are fastest along axis 1, so their loads go through shared
    /// memory. A tile has this `width` along axis 0.
    Tiles {
        width: usize,
        turned: Vec<usize>,
    },
    Teams(Team),
}

impl Default for Arrangement {
    fn default() -> Self {
        Self::Sweep(Sweep { lanes: 1, runs: 1, turns: 1, looks_ahead: false })
    }
}

/// No totals. A thread takes `runs` runs of `lanes` adjacent elements, and so about `turns` times.
pub struct Sweep {
    pub lanes: usize,
    pub runs: usize,
    pub turns: usize,
    /// Whether a new thread prefetches for a later block, which pays where stores are the larger share.
    pub looks_ahead: bool,
}

/// The threads that make each total.
///
/// 1. The terms are cut into tiles of `members` · `terms`, and each of `blocks` takes its tapered share.
/// 2. The members take runs of [`run`](Self::run) terms in turn, and add theirs four at a time.
/// 3. They merge pairwise, neighbours first.
/// 4. If there are several blocks, their totals are dealt to the members in turn, and merged as in 3.
#[derive(Clone, Copy)]
pub struct Team {
    /// Whether neighbours in memory are terms of one total, and not of neighbouring totals.
    pub is_along: bool,
    /// The neighbours in memory that a thread takes together.
    pub lanes: usize,
    pub terms: usize,
    /// A power of two.
    pub members: usize,
    pub blocks: usize,
    /// The teams in a block.
    pub slots: usize,
}

impl Team {
    pub fn run(&self) -> usize {
        if self.is_along { self.lanes } else { 1 }
    }

    /// The places along the kept axes that a team takes.
    pub fn places(&self) -> usize {
        if self.is_along { 1 } else { self.lanes }
    }

    pub fn tile(&self) -> usize {
        self.members * self.terms
    }
}

fn knob(name: &str, default: usize) -> usize {
    std::env::var(name).ok().and_then(|v| v.parse().ok()).unwrap_or(default)
}

impl Pass {
    pub(super) fn arrange(&mut self) {
        let leading = self.leading_cursors();
        let slowness = |pass: &Self, axis: usize| -> Vec<usize> {
            leading
                .iter()
                .map(|&k| pass.cursors[k].strides[axis].unsigned_abs().wrapping_sub(1))
                .collect()
        };
        let mut order: Vec<_> = (0..self.kept.len() + self.reduced.len()).collect();
        order.sort_by_cached_key(|&axis| (axis >= self.kept.len(), slowness(self, axis)));
        self.reorder(&order);

        let lead = leading.first().map(|&k| self.cursors[k]);
        self.arrangement = if self.totals.is_empty() {
            self.tiles().unwrap_or_else(|| self.sweep(lead))
        } else {
            let is_along = self.kept.is_empty()
                || !self.reduced.is_empty() && slowness(self, self.kept.len()) <= slowness(self, 0);
            Arrangement::Teams(self.team(is_along, lead))
        };
    }

    /// The cursors whose order matters most come first: with no totals the outputs, and else the largest.
    fn leading_cursors(&self) -> Vec<usize> {
        let stores = self.each.stores.iter().map(|&(cursor, _)| cursor);
        let mut cursors: Vec<_> =
            stores.chain(self.each.loads().map(|(cursor, _)| cursor)).collect();
        if !self.totals.is_empty() {
            cursors.sort_by_key(|&k| {
                let Cursor { strides, bytes, .. } = self.cursors[k];
                let lens = self
                    .kept
                    .iter()
                    .chain(&self.reduced)
                    .zip(strides)
                    .filter(|&(_, stride)| stride != 0);
                Reverse(lens.fold(bytes, |bytes, (&len, _)| bytes.saturating_mul(len)))
            });
        }
        cursors
    }

    /// Takes the axes in this order, and merges each that every cursor runs straight on into.
    fn reorder(&mut self, order: &[usize]) {
        let (lens, kept) =
            (self.kept.iter().chain(&self.reduced).copied().collect::<Dim>(), self.kept.len());
        let mut merged: Vec<(usize, usize)> = Vec::new();
        for &axis in order {
            match merged.last_mut() {
                Some((faster, len))
                    if (*faster < kept) == (axis < kept)
                        && self.cursors.iter().all(|cursor| {
                            cursor.strides[*faster].checked_mul(*len as isize)
                                == Some(cursor.strides[axis])
                        }) =>
                {
                    *len *= lens[axis];
                }
                _ => merged.push((axis, lens[axis])),
            }
        }
        for cursor in &mut self.cursors {
            cursor.strides = std::array::from_fn::<_, MAX_AXES, _>(|k| {
                merged.get(k).map_or(0, |&(axis, _)| cursor.strides[axis])
            });
        }
        let group = |is_kept| {
            merged
                .iter()
                .filter(|&&(axis, _)| (axis < kept) == is_kept)
                .map(|&(_, len)| len)
                .collect()
        };
        (self.kept, self.reduced) = (group(true), group(false));
    }

    /// About how many instructions an element takes.
    fn cost(&self) -> usize {
        let cost = |instruction| match instruction {
            Instruction::Apply(operation) => match operation.signature.cost {
                Cost::Low => 4,
                Cost::Medium => 40,
                Cost::High => 70,
                Cost::Highest => 140,
            },
            _ => 0,
        };
        self.each.values.iter().map(|value| cost(value.instruction)).sum::<usize>()
            + 20 * self.totals.len()
    }

    /// The bytes that each step along an axis loads, and that it stores.
    fn traffic(&self, axis: usize) -> (usize, usize) {
        let moved = |cursor: usize| {
            if self.cursors[cursor].strides[axis] == 0 { 0 } else { self.cursors[cursor].bytes }
        };
        (
            self.each.loads().map(|(cursor, _)| moved(cursor)).sum(),
            self.each.stores.iter().map(|&(cursor, _)| moved(cursor)).sum(),
        )
    }

    /// A pack of the widest operand, if the leading one is contiguous along `axis`, the first of `lens`.
    fn lanes(&self, lead: Option<Cursor>, axis: usize, lens: &[usize], most: usize) -> usize {
        if lens.is_empty() || lead.is_none_or(|lead| lead.strides[axis] != lead.bytes as isize) {
            return 1;
        }
        let moving =
            self.cursors.iter().filter(|cursor| cursor.base.is_some() && cursor.strides[axis] != 0);
        let mut lanes =
            PACK_BYTES / moving.map(|cursor| cursor.bytes).max().unwrap_or(1).next_power_of_two();
        // A run must not reach from one line into the next.
        while lanes > 1 && (lanes > most || lens.len() > 1 && !lens[0].is_multiple_of(lanes)) {
            lanes /= 2;
        }
        lanes.max(1)
    }

    fn sweep(&self, lead: Option<Cursor>) -> Arrangement {
        let (cost, (loaded, stored)) = (self.cost().max(1), self.traffic(0));
        let mut lanes = self.lanes(lead, 0, &self.kept, knob("K_LANES", MOST_UNROLLED / cost));
        if lead.is_some_and(|lead| lead.width(0, lanes) < lanes * lead.bytes) {
            lanes = 1;
        }
        let is_flat = self.kept.len() == 1;
        let wants_more =
            lanes * (loaded + stored) <= if is_flat { PACK_BYTES } else { 2 * PACK_BYTES };
        let runs = if wants_more && 2 * lanes * cost <= MOST_UNROLLED { 2 } else { 1 };
        let turns = match cost * lanes * runs {
            ..60 => 1,
            _ if loaded > PACK_BYTES && cost < 150 => 1,
            60..120 => 2,
            120..300 => 4,
            _ => 8,
        };
        let looks_ahead = is_flat && (loaded < stored || loaded == stored && turns == 1);
        Arrangement::Sweep(Sweep {
            lanes,
            runs: knob("K_RUNS", runs),
            turns: knob("K_TURNS", turns),
            looks_ahead: knob("K_AHEAD", looks_ahead.into()) == 1,
        })
    }

    fn tiles(&mut self) -> Option<Arrangement> {
        let fastest = |cursor: &Cursor| {
            (0..self.kept.len())
                .filter(|&axis| cursor.strides[axis] != 0)
                .min_by_key(|&axis| cursor.strides[axis].unsigned_abs())
        };
        let across = self.each.loads().filter(|(cursor, value)| {
            value.arguments.is_empty() && self.cursors[*cursor].strides[0] != 0
        });
        let mut across = across
            .filter_map(|(cursor, _)| {
                Some((cursor, fastest(&self.cursors[cursor]).filter(|&axis| axis > 0)?))
            })
            .peekable();
        let (axis, mut words) = (across.peek()?.1, 0);
        let fits = |&cursor: &usize| {
            words += self.cursors[cursor].bytes.div_ceil(4);
            words <= MOST_TURNED_WORDS
        };
        let turned: Vec<_> = across
            .filter(|&(_, own)| own == axis)
            .map(|(cursor, _)| cursor)
            .take_while(fits)
            .collect();
        let (down, along) = (self.kept[0], self.kept[axis]);
        if turned.is_empty() || down * along < TILE / 2 {
            return None;
        }
        self.kept.swap(1, axis);
        self.cursors.iter_mut().for_each(|cursor| cursor.strides.swap(1, axis));
        let side = |len: usize| len.clamp(TILE / THREADS, TILE.isqrt()).next_power_of_two();
        Some(Arrangement::Tiles {
            width: knob("K_WIDTH", if along < down { TILE / side(along) } else { side(down) }),
            turned,
        })
    }

    fn team(&self, is_along: bool, lead: Option<Cursor>) -> Team {
        let (cost, len) = (self.cost(), self.reduced_len());
        let (axis, lens) =
            if is_along { (self.kept.len(), &self.reduced) } else { (0, &self.kept) };
        let most_lanes = if is_along { GROUP } else { (MOST_UNROLLED / (GROUP * cost)).min(GROUP) };
        let lanes = self.lanes(lead, axis, lens, knob("K_LANES", most_lanes));
        let is_light = lens.is_empty()
            || self.traffic(axis).0 <= PACK_BYTES / 2 && 2 * GROUP * cost <= MOST_UNROLLED;
        let terms =
            knob("K_TERMS", if is_along && is_light && len > GROUP { 2 * GROUP } else { GROUP });
        let mut team = Team { is_along, lanes, terms, members: 1, blocks: 1, slots: 1 };

        let teams = self.kept_len().div_ceil(team.places());
        let useful = len.div_ceil(terms).clamp(1, THREADS).next_power_of_two();
        let to_be_busy = (BUSY_THREADS / teams).max(1).next_power_of_two();
        if is_along {
            // Enough to read whole sectors, and few enough that each does more adding than merging.
            let to_coalesce = (len / (4 * terms)).clamp(4, 32).next_power_of_two();
            team.members = knob("K_MEMBERS", useful.min(to_coalesce.max(to_be_busy)));
            team.slots = teams.min(THREADS / team.members);
        } else {
            // A block is at least a few cache lines wide, or as wide as the lines in memory.
            let line = self.kept[0].div_ceil(lanes);
            let narrowest = line.div_ceil(line.div_ceil(knob("K_SLOTS", 16)));
            let to_coalesce = if line < 8 { (32 / line).next_power_of_two() } else { 1 };
            let most = 1 << (THREADS / narrowest).ilog2();
            team.members = knob("K_MEMBERS", useful.min(to_coalesce.max(to_be_busy)).min(most));
            team.slots =
                if team.members == most { narrowest } else { teams.min(THREADS / team.members) };
        }

        let (groups, tiles) = (teams.div_ceil(team.slots), len.div_ceil(team.tile()));
        if team.members > 1 && groups <= MAX_REDUCTION_BLOCKS {
            let room =
                (SCRATCH_BYTES - COUNTER_BYTES) / (groups * team.slots * self.record_bytes(&team));
            team.blocks = tiles.min(room).min(knob("K_BLOCKS", 3072) / groups).max(1);
        }
        team
    }

    /// What a team leaves in scratch memory: each of its running totals.
    pub fn record_bytes(&self, team: &Team) -> usize {
        (team.places() * self.totals.iter().map(|known| known.total.bytes).sum::<usize>())
            .next_multiple_of(8)
    }
}

impl Cursor {
    /// The widest access to a run of this many elements along an axis, which starts at a multiple of that many.
    pub fn width(&self, axis: usize, lanes: usize) -> usize {
        let steps = self.strides.iter().enumerate().map(|(k, stride)| {
            stride.unsigned_abs().wrapping_mul(if k == axis { lanes } else { 1 })
        });
        1 << steps
            .fold(self.alignment | (self.bytes * lanes) | PACK_BYTES, |bits, step| bits | step)
            .trailing_zeros()
    }
}
