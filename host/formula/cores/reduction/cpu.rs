//! A reduction on the CPU, in exactly the order that its team adds in on the GPU.

use super::rounds::{Reducing, Round};
use super::team::Team;
use crate::description::TotalDescription;
use crate::formula::interpreter::{self, CHUNK, Chunks, Context, Space};
use crate::formula::program::Program;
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

/// So many running totals of each of some kinds.
struct Running {
    arrays: Arrays,
    capacity: usize,
}

impl Running {
    fn new(kinds: &[&TotalDescription], count: usize) -> Self {
        // Planes that lay a power of two apart would compete for the same places in the cache.
        let capacity = count + 16;
        Self { arrays: Arrays::new(kinds.iter().map(|total| capacity * total.bytes)), capacity }
    }

    fn planes(&self, k: usize) -> Planes {
        Planes::new(self.arrays.addresses[k], self.capacity)
    }
}

/// `kept` totals of each of some kinds, with `len` terms each. They are made in batches.
pub struct Tally<'a> {
    pub team: &'a Team,
    pub kinds: &'a [&'static TotalDescription],
    pub kept: usize,
    pub len: usize,
    /// The totals in a batch, and the terms that it has of each. Those are whole groups for each member, or else all.
    pub places: usize,
    pub depth: usize,
    /// Whether a batch has the terms of one total side by side, and not those of neighbouring totals.
    pub is_along: bool,
    pub gate: Option<&'a Program>,
    pub after: &'a Program,
}

/// What makes the terms.
pub trait Source {
    /// Fills a batch: an array of the terms of each kind, and then one of their numbers if any kind needs those.
    ///
    /// # Safety
    /// No other thread makes these terms, and the arrays have room for them.
    unsafe fn make(&mut self, places: Range<usize>, terms: Range<usize>, arrays: &[*mut u8]);
}

/// A round's own program.
struct Computed<'a> {
    tally: &'a Tally<'a>,
    program: &'a Program,
    chunks: Chunks<'a>,
}

/// What a thread needs to add up one block's share of some neighbouring totals.
struct Adder<'a, S> {
    tally: &'a Tally<'a>,
    context: &'a Context<'a>,
    source: S,
    batch: Arrays,
    totals: Running,
}

/// # Safety
/// The plan was made for the context's arrays.
pub(super) unsafe fn run(reducing: &Reducing, round: &Round, context: &Context) {
    let (program, lane_axis) = (&round.before, reducing.lane_axis());
    if round.totals.is_empty() {
        // SAFETY: the caller's conditions.
        return unsafe { interpreter::sweep(program, lane_axis, context) };
    }
    let (team, kept, len) = (&reducing.team, elements(&reducing.kept), elements(&reducing.reduced));
    // Batches follow the order of memory. Where lines are short, they take whole ones.
    let group = GROUP * team.members;
    let places = if team.is_along { BATCH / len.max(1) } else { 4 * BATCH / group }
        .clamp(1, CHUNK)
        .min(kept);
    let depth = (BATCH / places).max(1).next_multiple_of(group).min(len);
    let (kinds, is_along, gate, after) =
        (&round.totals, team.is_along, reducing.gate.as_ref(), &round.after);
    let tally = &Tally { team, kinds, kept, len, places, depth, is_along, gate, after };
    let chunks = || Chunks::new(program, lane_axis, CHUNK.min(places * depth), context.bindings);
    // SAFETY: the caller's conditions.
    unsafe { tally.run(context, || Computed { tally, program, chunks: chunks() }) }
}

impl Source for Computed<'_> {
    unsafe fn make(&mut self, places: Range<usize>, terms: Range<usize>, arrays: &[*mut u8]) {
        let Tally { kept, len, is_along, .. } = *self.tally;
        let (lines, along, line_len) =
            if is_along { (places, terms, len) } else { (terms, places, kept) };
        // SAFETY: the caller's conditions.
        unsafe {
            if along.len() == line_len {
                return self.run(lines.start * line_len..lines.end * line_len, 0, arrays);
            }
            self.chunks.ahead = if along.len() <= CHUNK { line_len } else { CHUNK };
            for (k, start) in lines.map(|line| line * line_len).enumerate() {
                self.run(start + along.start..start + along.end, k * along.len(), arrays);
            }
        }
    }
}

impl Computed<'_> {
    /// Runs the program on these elements, and puts what it yields in the arrays from place `at` on.
    unsafe fn run(&mut self, elements: Range<usize>, at: usize, arrays: &[*mut u8]) {
        for first in elements.clone().step_by(CHUNK) {
            let (len, at) = (CHUNK.min(elements.end - first), at + first - elements.start);
            // SAFETY: the caller's conditions.
            unsafe {
                self.chunks.run(first, len, &[]);
                for (k, (array, &line)) in arrays.iter().zip(&self.program.yields).enumerate() {
                    let bytes = self.program.lines[line].bytes;
                    array
                        .add(at * bytes)
                        .copy_from_nonoverlapping(self.chunks.yielded(k), len * bytes);
                }
            }
        }
    }
}

impl Tally<'_> {
    /// # Safety
    /// The plan was made for the context's arrays.
    pub unsafe fn run<S: Source>(&self, context: &Context, new_source: impl Fn() -> S + Sync) {
        let Self { team, kinds, kept, len, places, .. } = *self;
        let new_adder = || Adder::new(self, new_source(), context);
        threads::share(kept.div_ceil(places), places * len.max(1), &|batches| {
            let chunks = |program| Chunks::new(program, 0, places, context.bindings);
            let (mut adder, mut after, mut gate) =
                (new_adder(), chunks(self.after), self.gate.map(chunks));
            let results =
                kinds.iter().map(|total| Type::of_results(total.results).map_or(0, Type::size));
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
                        let partials = Running::new(kinds, team.blocks * here.len());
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
}

impl<'a, S: Source> Adder<'a, S> {
    fn new(tally: &'a Tally, source: S, context: &'a Context) -> Self {
        let Tally { team, kinds, places, depth, .. } = *tally;
        let numbers = kinds.iter().any(|total| total.is_numbered).then_some(size_of::<u64>());
        let sizes = kinds.iter().map(|total| total.term_bytes).chain(numbers);
        let batch = Arrays::new(sizes.map(|bytes| places * depth * bytes));
        Self { tally, context, source, batch, totals: Running::new(kinds, places * team.members) }
    }

    fn each_total(&self) -> impl Iterator<Item = (usize, TotalLoops, Planes)> {
        let loops = self
            .tally
            .kinds
            .iter()
            .map(|total| total.loops.expect("only `Gpu` leaves the loops out"));
        loops.enumerate().map(|(k, loops)| (k, loops, self.totals.planes(k)))
    }

    /// Steps 1 to 3 of the team's order, which leave the first row of totals with the block's.
    unsafe fn add_block(&mut self, places: Range<usize>, block: usize) {
        let Tally { team, kinds, len, depth, is_along, .. } = *self.tally;
        let (share, &Team { members, run, .. }) =
            (tapered_share(len, team.tile, block, team.blocks), team);
        let numbers = self.batch.addresses.get(kinds.len());
        let numbers = numbers.map_or(std::ptr::null(), |array| array.cast_const().cast());
        // SAFETY: the caller vouches for these places, and the arrays have room for a batch.
        unsafe {
            self.each_total()
                .for_each(|(_, loops, totals)| (loops.clear)(totals, places.len() * members));
            for top in
                share.clone().step_by(depth.max(1)).take_while(|_| !self.context.is_stopped())
            {
                let rows = top..share.end.min(top + depth);
                self.source.make(places.clone(), rows.clone(), &self.batch.addresses);
                let (len, places) = (rows.len(), places.len());
                let steps = if is_along { (1, len) } else { (places, 1) };
                for (k, loops, totals) in self.each_total() {
                    let terms = self.batch.addresses[k];
                    (loops.add)(
                        totals,
                        &Terms { terms, numbers, len, places, members, run, steps },
                    );
                }
            }
            self.merge_members(places.len());
        }
    }

    /// Each level of merges halves the rows.
    unsafe fn merge_members(&self, places: usize) {
        for (_, loops, totals) in self.each_total() {
            let row = |member: usize| totals.skip(member * places);
            for pairs in (0..self.tally.team.members.ilog2()).rev().map(|level| 1 << level) {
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
        let Team { members, blocks, .. } = *self.tally.team;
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
