//! A reduction on the CPU, in exactly the order that its team adds in on the GPU.

use super::rounds::{Reducing, Round};
use super::team::Team;
use crate::formula::interpreter::{self, CHUNK, Chunks, Context, Space};
use crate::formula::types::{Type, elements};
use crate::loops::planes::Planes;
use crate::loops::running::{Terms, TotalLoops};
use crate::loops::threads;
use argand_kernels::formula::GROUP;
use argand_kernels::skeleton::tapered_share;
use std::ops::Range;

/// About how many terms are made before they are added.
const BATCH: usize = 4 * CHUNK;

/// Some arrays of bytes.
struct Arrays {
    addresses: Vec<*mut u8>,
    _spaces: Vec<Space>,
}

// SAFETY: threads that share one write different elements of it.
unsafe impl Sync for Arrays {}

impl Arrays {
    fn new(sizes: impl Iterator<Item = usize>) -> Self {
        let mut spaces: Vec<_> = sizes.map(Space::new).collect();
        Self { addresses: spaces.iter_mut().map(Space::address).collect(), _spaces: spaces }
    }
}

/// So many running totals of each of a round's kinds.
struct Running {
    arrays: Arrays,
    capacity: usize,
}

impl Running {
    fn new(round: &Round, count: usize) -> Self {
        // Planes that lay a power of two apart would compete for the same places in the cache.
        let capacity = count + 16;
        Self {
            arrays: Arrays::new(round.totals.iter().map(|total| capacity * total.bytes)),
            capacity,
        }
    }

    fn planes(&self, k: usize) -> Planes {
        Planes::new(self.arrays.addresses[k], self.capacity)
    }
}

/// What a thread needs to add up one block's share of some neighbouring totals.
struct Adder<'a> {
    reducing: &'a Reducing,
    round: &'a Round,
    team: &'a Team,
    context: &'a Context<'a>,
    chunks: Chunks<'a>,
    /// The terms of each total in a batch.
    depth: usize,
    /// A batch of each of the program's yields.
    yields: Arrays,
    totals: Running,
}

/// # Safety
/// The plan was made for the context's arrays.
pub unsafe fn run(reducing: &Reducing, round: &Round, context: &Context) {
    if round.totals.is_empty() {
        // SAFETY: the caller's conditions.
        return unsafe { interpreter::sweep(&round.before, reducing.lane_axis(), context) };
    }
    let (team, kept, len) = (&reducing.team, elements(&reducing.kept), elements(&reducing.reduced));
    // Batches follow the order of memory. Where lines are short, they take whole ones.
    let group = GROUP * team.members;
    let places = if team.is_along { BATCH / len.max(1) } else { 4 * BATCH / group }
        .clamp(1, CHUNK)
        .min(kept);
    let depth = (BATCH / places).max(1).next_multiple_of(group).min(len);
    let new_adder = || Adder::new(reducing, round, places, depth, context);

    threads::share(kept.div_ceil(places), places * len.max(1), &|batches| {
        let (mut adder, mut after) =
            (new_adder(), Chunks::new(&round.after, 0, places, context.bindings));
        let mut gate =
            reducing.gate.as_ref().map(|gate| Chunks::new(gate, 0, places, context.bindings));
        let results =
            round.totals.iter().map(|total| Type::of_results(total.results).map_or(0, Type::size));
        let results = Arrays::new(results.map(|bytes| places * bytes));
        for first in batches.map(|batch| batch * places) {
            let here = first..kept.min(first + places);
            // SAFETY: the caller's conditions, and no two batches or blocks share an element.
            unsafe {
                let is_unused = gate.as_mut().is_some_and(|gate| {
                    gate.run(first, here.len(), &[]);
                    !std::slice::from_raw_parts(gate.yielded(0), here.len()).contains(&0)
                });
                if is_unused {
                    adder
                        .each_total()
                        .for_each(|(_, loops, totals)| (loops.clear)(totals, here.len()));
                } else if team.blocks == 1 {
                    adder.add_block(here.clone(), 0);
                } else {
                    let partials = Running::new(round, team.blocks * here.len());
                    threads::share(team.blocks, here.len() * len / team.blocks, &|blocks| {
                        let (mut adder, partials) = (new_adder(), &partials);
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
                if context.is_stopped() {
                    return;
                }
                for (k, loops, totals) in adder.each_total() {
                    (loops.finish)(totals, results.addresses[k], here.len());
                }
                after.run(first, here.len(), &results.addresses);
            }
        }
    });
}

impl<'a> Adder<'a> {
    fn new(
        reducing: &'a Reducing,
        round: &'a Round,
        places: usize,
        depth: usize,
        context: &'a Context,
    ) -> Self {
        let (batch, team, before) = (places * depth, &reducing.team, &round.before);
        Self {
            chunks: Chunks::new(before, reducing.lane_axis(), batch.min(CHUNK), context.bindings),
            yields: Arrays::new(before.yields.iter().map(|&line| batch * before.lines[line].bytes)),
            totals: Running::new(round, places * team.members),
            reducing,
            round,
            team,
            context,
            depth,
        }
    }

    fn each_total(&self) -> impl Iterator<Item = (usize, TotalLoops, Planes)> {
        let loops = self
            .round
            .totals
            .iter()
            .map(|total| total.loops.expect("only `Gpu` leaves the loops out"));
        loops.enumerate().map(|(k, loops)| (k, loops, self.totals.planes(k)))
    }

    /// Steps 1 to 3 of the team's order, which leave the first row of totals with the block's.
    unsafe fn add_block(&mut self, places: Range<usize>, block: usize) {
        let (kept, len, team) =
            (elements(&self.reducing.kept), elements(&self.reducing.reduced), self.team);
        let share = tapered_share(len, team.tile, block, team.blocks);
        // SAFETY: the caller vouches for these places, and the arrays have room for a batch.
        unsafe {
            self.each_total()
                .for_each(|(_, loops, totals)| (loops.clear)(totals, places.len() * team.members));
            for top in share.clone().step_by(self.depth.max(1)) {
                if self.context.is_stopped() {
                    break;
                }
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
                let numbers = self
                    .yields
                    .addresses
                    .get(self.round.totals.len())
                    .map_or(std::ptr::null(), |array| array.cast_const().cast());
                for (k, loops, totals) in self.each_total() {
                    let (terms, &Team { members, run, .. }) = (self.yields.addresses[k], team);
                    (loops.add)(
                        totals,
                        &Terms {
                            terms,
                            numbers,
                            len: rows.len(),
                            places: places.len(),
                            members,
                            run,
                            steps,
                        },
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
                let before = &self.round.before;
                for (k, (array, &line)) in
                    self.yields.addresses.iter().zip(&before.yields).enumerate()
                {
                    let bytes = before.lines[line].bytes;
                    array
                        .add(at * bytes)
                        .copy_from_nonoverlapping(self.chunks.yielded(k), len * bytes);
                }
            }
        }
    }

    /// Each level of merges halves the rows.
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
