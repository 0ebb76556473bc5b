//! A pass with totals, in exactly the order that its [`Team`] adds in on the GPU.

use super::chunks::{CHUNK, Chunks};
use super::running::{Terms, TotalLoops};
use super::{Memory, Space};
use crate::cpu::planes::Planes;
use crate::cpu::threads;
use crate::formula::{Pass, Team, joined};
use argand_kernels::formula::GROUP;
use argand_kernels::skeleton::tapered_share;
use std::ops::Range;

/// About how many terms are made before they are added.
const BATCH: usize = 4 * CHUNK;

/// An array for each of a pass's totals.
struct Arrays {
    addresses: Vec<*mut u8>,
    _spaces: Vec<Space>,
}

// SAFETY: threads that share one write different elements of it.
unsafe impl Sync for Arrays {}

impl Arrays {
    fn new(pass: &Pass, bytes: impl Fn(usize) -> usize) -> Self {
        let mut spaces: Vec<_> = (0..pass.totals.len()).map(|k| Space::new(bytes(k))).collect();
        Self { addresses: spaces.iter_mut().map(Space::address).collect(), _spaces: spaces }
    }
}

/// So many running totals of each of a pass's kinds.
struct Running {
    arrays: Arrays,
    capacity: usize,
}

impl Running {
    fn new(pass: &Pass, count: usize) -> Self {
        // Planes that lay a power of two apart would compete for the same places in the cache.
        let capacity = count + 16;
        Self { arrays: Arrays::new(pass, |k| capacity * pass.totals[k].total.bytes), capacity }
    }

    fn planes(&self, k: usize) -> Planes {
        Planes::new(self.arrays.addresses[k], self.capacity)
    }
}

/// What a thread needs to add up one block's share of some neighbouring totals.
struct Adder<'a> {
    pass: &'a Pass,
    team: &'a Team,
    chunks: Chunks<'a>,
    /// The terms of each total in a batch.
    depth: usize,
    terms: Arrays,
    numbers: Arrays,
    totals: Running,
}

/// # Safety
/// The pass was made for this memory.
pub unsafe fn run(pass: &Pass, team: &Team, memory: &Memory) {
    let (kept, len, group) = (pass.kept_len(), pass.reduced_len(), GROUP * team.members);
    // Batches follow the order of memory. Where lines are short, they take whole ones.
    let places = match team.is_along {
        true => (BATCH / len.max(1)).clamp(1, CHUNK),
        false => (4 * BATCH / group).clamp(1, CHUNK),
    }
    .min(kept);
    let depth = (BATCH / places).max(1).next_multiple_of(group).min(len);

    threads::share(kept.div_ceil(places), places * len.max(1), &|batches| {
        let mut adder = Adder::new(pass, team, places, depth, memory);
        let mut last = Chunks::new(pass, &pass.last, false, places, memory);
        let results = Arrays::new(pass, |k| places * joined(pass.totals[k].total.results));
        for first in batches.map(|batch| batch * places) {
            let here = first..kept.min(first + places);
            // SAFETY: the caller's conditions, and no two batches or blocks share an element.
            unsafe {
                if team.blocks == 1 {
                    adder.add_block(here.clone(), 0);
                } else {
                    let partials = Running::new(pass, team.blocks * here.len());
                    threads::share(team.blocks, here.len() * len / team.blocks, &|blocks| {
                        let (mut adder, partials) =
                            (Adder::new(pass, team, places, depth, memory), &partials);
                        for block in blocks {
                            adder.add_block(here.clone(), block);
                            for (k, loops, totals) in adder.each_total() {
                                (loops.copy)(
                                    partials.planes(k).skip(block * here.len()),
                                    totals,
                                    here.len(),
                                );
                            }
                        }
                    });
                    adder.merge_blocks(&partials, here.len());
                }
                for (k, loops, totals) in adder.each_total() {
                    (loops.finish)(totals, results.addresses[k], here.len());
                }
                last.run(first, here.len(), &results.addresses);
            }
        }
    });
}

impl<'a> Adder<'a> {
    fn new(
        pass: &'a Pass,
        team: &'a Team,
        places: usize,
        depth: usize,
        memory: &'a Memory,
    ) -> Self {
        let batch = places * depth;
        Self {
            chunks: Chunks::new(pass, &pass.each, team.is_along, batch.min(CHUNK), memory),
            terms: Arrays::new(pass, |k| batch * pass.each.values[pass.totals[k].term].bytes),
            numbers: Arrays::new(pass, |k| {
                batch * pass.totals[k].number.map_or(0, |_| size_of::<u64>())
            }),
            totals: Running::new(pass, places * team.members),
            pass,
            team,
            depth,
        }
    }

    fn each_total(&self) -> impl Iterator<Item = (usize, TotalLoops, Planes)> {
        let loops = self
            .pass
            .totals
            .iter()
            .map(|known| known.total.loops.expect("only `Gpu` leaves the loops out"));
        loops.enumerate().map(|(k, loops)| (k, loops, self.totals.planes(k)))
    }

    /// Steps 1 to 3, which leave the first row of totals with the block's.
    unsafe fn add_block(&mut self, places: Range<usize>, block: usize) {
        let (kept, len, team) = (self.pass.kept_len(), self.pass.reduced_len(), self.team);
        let share = tapered_share(len, team.tile(), block, team.blocks);
        // SAFETY: the caller vouches for these places, and the arrays have room for a batch.
        unsafe {
            self.each_total()
                .for_each(|(_, loops, totals)| (loops.clear)(totals, places.len() * team.members));
            for top in share.clone().step_by(self.depth.max(1)) {
                let rows = top..share.end.min(top + self.depth);
                let (steps, lines, along, line_len) = match team.is_along {
                    true => ((1, rows.len()), places.clone(), rows.clone(), len),
                    false => ((places.len(), 1), rows.clone(), places.clone(), kept),
                };
                if along.len() == line_len {
                    self.make_terms(lines.start * line_len..lines.end * line_len, 0);
                } else {
                    self.chunks.ahead = if along.len() <= CHUNK { line_len } else { CHUNK };
                    for (k, line) in lines.enumerate() {
                        self.make_terms(
                            line * line_len + along.start..line * line_len + along.end,
                            k * along.len(),
                        );
                    }
                }
                for (k, loops, totals) in self.each_total() {
                    let (terms, numbers) =
                        (self.terms.addresses[k], self.numbers.addresses[k].cast());
                    (loops.add)(
                        totals,
                        team,
                        &Terms { terms, numbers, len: rows.len(), places: places.len(), steps },
                    );
                }
            }
            self.merge_members(places.len());
        }
    }

    /// Runs the program on these elements, and puts their terms in the batch from place `at` on.
    unsafe fn make_terms(&mut self, elements: Range<usize>, at: usize) {
        for first in elements.clone().step_by(CHUNK) {
            let (len, at) = (CHUNK.min(elements.end - first), at + first - elements.start);
            // SAFETY: the caller's conditions.
            unsafe {
                self.chunks.run(first, len, &[]);
                for (k, known) in self.pass.totals.iter().enumerate() {
                    for (value, array) in
                        [(Some(known.term), &self.terms), (known.number, &self.numbers)]
                    {
                        let Some(value) = value else { continue };
                        let bytes = self.pass.each.values[value].bytes;
                        array.addresses[k]
                            .add(at * bytes)
                            .copy_from_nonoverlapping(self.chunks.value(value), len * bytes);
                    }
                }
            }
        }
    }

    /// Each round halves the rows.
    unsafe fn merge_members(&self, places: usize) {
        for (_, loops, totals) in self.each_total() {
            let row = |member: usize| totals.skip(member * places);
            for pairs in (0..self.team.members.ilog2()).rev().map(|level| 1 << level) {
                // SAFETY: there is a row for each member.
                unsafe {
                    match places {
                        1 => (loops.merge_neighbours)(totals, pairs),
                        _ => (0..pairs).for_each(|k| {
                            (loops.merge)(row(k), [row(2 * k), row(2 * k + 1)], places)
                        }),
                    }
                }
            }
        }
    }

    /// Step 4.
    unsafe fn merge_blocks(&self, partials: &Running, places: usize) {
        let Team { members, blocks, .. } = *self.team;
        // SAFETY: there is a row for each member, and one of the partials for each block.
        unsafe {
            for (k, loops, totals) in self.each_total() {
                (loops.clear)(totals, places * members);
                for first in (0..blocks).step_by(members) {
                    let dealt = partials.planes(k).skip(first * places);
                    (loops.merge)(totals, [totals, dealt], members.min(blocks - first) * places);
                }
            }
            self.merge_members(places);
        }
    }
}
