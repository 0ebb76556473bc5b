//! A reduction on the CPU, in exactly the order that its team adds in on the GPU.

use super::rounds::{Reducing, Round};
use super::sources::{Computed, InPlace, Source};
use super::team::Team;
use crate::description::TotalDescription;
use crate::formula::interpreter::{self, CHUNK, Chunks, Context, Space};
use crate::formula::program::Program;
use crate::formula::types::{Type, elements};
use crate::loops::bytes::transpose;
use crate::loops::ordered::{FEWEST_LANES, MOST_LANES};
use crate::loops::planes::Planes;
use crate::loops::running::TotalLoops;
use crate::loops::terms::Terms;
use crate::loops::threads;
use argand_kernels::formula::GROUP;
use argand_kernels::skeleton::tapered_share;
use std::ops::Range;

/// About how many terms are computed before they are added.
const BATCH: usize = 1 << 12;

/// About how many terms a batch has if they are read in place from an operand. For a total whose order does not matter,
/// it is also the number of terms that is worth another share.
const LONG_BATCH: usize = 1 << 16;

/// Terms that are read in place need no buffer, so a batch of them may be this much deeper. Each batch copies the
/// running totals twice.
const DEEPENING: usize = 8;

/// With fewer terms than this, a total has too few turns to pay for merging its members as vector lanes. Its batch is
/// transposed instead, so that the lanes are neighbouring totals.
const SHORT_ROW: usize = 256;

/// Uninitialised byte arrays, with their addresses.
struct Arrays {
    addresses: Vec<*mut u8>,
    _spaces: Vec<Space>,
}

// SAFETY: threads that share an `Arrays` write different elements of it.
unsafe impl Sync for Arrays {}

impl Arrays {
    fn new(sizes: impl Iterator<Item = usize>) -> Self {
        let mut spaces: Vec<_> = sizes.map(Space::new).collect();
        Self { addresses: spaces.iter_mut().map(Space::address).collect(), _spaces: spaces }
    }
}

/// An array of running totals for each kind of total.
struct Running {
    arrays: Arrays,
    capacity: usize,
}

impl Running {
    fn new(kinds: &[&TotalDescription], count: usize) -> Self {
        // Planes whose stride is a power of two would compete for the same cache sets.
        let capacity = count + 16;
        Self { arrays: Arrays::new(kinds.iter().map(|total| capacity * total.bytes)), capacity }
    }

    fn planes(&self, k: usize) -> Planes {
        Planes::new(self.arrays.addresses[k], self.capacity)
    }
}

/// The work of a reduction on the CPU: `kept` totals of each kind, with `len` terms each. It is done in batches.
pub struct Tally<'a> {
    pub team: &'a Team,
    pub kinds: &'a [&'static TotalDescription],
    pub kept: usize,
    pub len: usize,
    /// A batch has `places` totals, and `depth` terms of each. `depth` is a whole number of groups for each member,
    /// unless it is `len`.
    pub places: usize,
    pub depth: usize,
    /// Whether adjacent terms of a batch belong to the same total, rather than to neighbouring totals.
    pub is_along: bool,
    /// The operand that holds the terms of each kind, if they are added straight from memory. The [`Source`] is then
    /// unused.
    pub in_place: Option<&'a [InPlace]>,
    pub gate: Option<&'a Program>,
    pub after: &'a Program,
}

/// What a thread needs to add up one block's share of some neighbouring totals.
struct Adder<'a, S> {
    tally: &'a Tally<'a>,
    context: &'a Context<'a>,
    source: S,
    batch: Arrays,
    /// Room for one kind's terms of a batch, if short rows must be transposed.
    transposed: Option<Space>,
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
    let (kept, len, is_along) =
        (elements(&reducing.kept), elements(&reducing.reduced), reducing.team.is_along);
    let team = &match round.totals.iter().any(|total| total.depends_on_order) {
        true => reducing.team.clone(),
        // The order cannot change these totals, so the terms are split only as far as keeps the CPU's threads busy.
        false => {
            let blocks = if kept < CHUNK { (len / LONG_BATCH).clamp(1, 64) } else { 1 };
            Team { members: 1, run: 1, tile: BATCH, blocks, ..reducing.team.clone() }
        }
    };
    let in_place = InPlace::all(reducing, round);
    let (places, depth) = batch_shape(reducing, round, team, in_place.is_some());
    let (kinds, in_place, gate, after) =
        (&round.totals, in_place.as_deref(), reducing.gate.as_ref(), &round.after);
    let tally = &Tally { team, kinds, kept, len, places, depth, is_along, in_place, gate, after };
    // Numbers that only count up need no computing.
    let counts_up =
        program.yields.len() > kinds.len() && team.reduced.is_sorted() && in_place.is_none();
    let unnumbered = counts_up.then(|| {
        Program { yields: program.yields[..kinds.len()].into(), ..program.clone() }.pruned()
    });
    let program = unnumbered.as_ref().unwrap_or(program);
    let new_source = || Computed::new(reducing, program, places * depth, context);
    // SAFETY: the caller's conditions.
    unsafe { tally.run(context, new_source) }
}

/// The `places` and the `depth` of a [`Tally`]. Batches follow the order of memory, and take whole lines if those are short.
fn batch_shape(
    reducing: &Reducing,
    round: &Round,
    team: &Team,
    is_in_place: bool,
) -> (usize, usize) {
    let (kept, len, group) =
        (elements(&reducing.kept), elements(&reducing.reduced), GROUP * team.members);
    let depends_on_order = round.totals.iter().any(|total| total.depends_on_order);
    if team.is_along && team.blocks == 1 && len < SHORT_ROW && depends_on_order {
        let whole_vectors = (BATCH / len.max(1)).next_multiple_of(2 * FEWEST_LANES);
        return (whole_vectors.min(CHUNK).min(kept), len);
    }
    let (batch, deepening) = if is_in_place { (LONG_BATCH, DEEPENING) } else { (BATCH, 1) };
    let places = match team.is_along {
        true if team.blocks > 1 => 1,
        true => (batch / len.max(1)).min(MOST_LANES / team.members).min(CHUNK),
        false if is_in_place && reducing.kept.len() > 1 => reducing.kept[0],
        false => (batch / group).min(if team.members == 1 { MOST_LANES } else { MOST_LANES / 2 }),
    }
    .max(1)
    .min(kept);
    (places, (deepening * batch / places).max(1).next_multiple_of(group).min(len))
}

impl Tally<'_> {
    /// See [`Terms::members_are_adjacent`].
    fn members_are_adjacent(&self) -> bool {
        self.is_along
            && self.team.members >= FEWEST_LANES
            && (self.len >= SHORT_ROW || self.places < FEWEST_LANES)
            && (self.team.blocks == 1 || self.places == 1)
    }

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
        let count = if tally.in_place.is_some() { 0 } else { places * depth };
        let batch = Arrays::new(sizes.map(|bytes| count * bytes));
        let transposes = tally.is_along && places >= FEWEST_LANES && !tally.members_are_adjacent();
        let widest = kinds
            .iter()
            .filter(|total| total.depends_on_order && transposes)
            .map(|total| total.term_bytes)
            .max();
        let transposed = widest.map(|bytes| Space::new(places * depth * bytes));
        let totals = Running::new(kinds, places * team.members);
        Self { tally, context, source, batch, transposed, totals }
    }

    fn each_total(&self) -> impl Iterator<Item = (usize, TotalLoops, Planes)> {
        let loops = self
            .tally
            .kinds
            .iter()
            .map(|total| total.loops.expect("only `Gpu` leaves the loops out"));
        loops.enumerate().map(|(k, loops)| (k, loops, self.totals.planes(k)))
    }

    /// Steps 1 to 3 of the order that [`Team`] describes. They leave the block's total for each place at the start of
    /// the running totals.
    unsafe fn add_block(&mut self, places: Range<usize>, block: usize) {
        let Tally { team, kinds, len, depth, is_along, .. } = *self.tally;
        let (share, &Team { members, run, .. }) =
            (tapered_share(len, team.tile, block, team.blocks), team);
        let members_are_adjacent = self.tally.members_are_adjacent();
        let transposed = self.transposed.as_mut().map(Space::address);
        let mut arrays = self.batch.addresses.clone();
        // SAFETY: the caller vouches for these places, and the arrays have room for a batch.
        unsafe {
            self.each_total()
                .for_each(|(_, loops, totals)| (loops.clear)(totals, places.len() * members));
            for top in
                share.clone().step_by(depth.max(1)).take_while(|_| !self.context.is_stopped())
            {
                let rows = top..share.end.min(top + depth);
                if self.tally.in_place.is_none() {
                    arrays.copy_from_slice(&self.batch.addresses);
                    self.source.make(places.clone(), rows.clone(), &mut arrays);
                }
                // If the reduced axes are taken in row-major order, a term's number is just its index in the team's order.
                let numbers = arrays.get(kinds.len()).filter(|_| !team.reduced.is_sorted());
                let numbers = numbers.map_or(std::ptr::null(), |array| array.cast_const().cast());
                let (len, first_place, places) = (rows.len(), places.start, places.len());
                for (k, loops, totals) in self.each_total() {
                    let (mut terms, mut steps) = match self.tally.in_place.map(|all| &all[k]) {
                        Some(own) => (own.address(first_place, top, self.context), own.steps),
                        None => (arrays[k], if is_along { (1, len) } else { (places, 1) }),
                    };
                    if let Some(to) = transposed.filter(|_| kinds[k].depends_on_order) {
                        transpose((terms, steps.1), to, [places, len], kinds[k].term_bytes);
                        (terms, steps) = (to, (places, 1));
                    }
                    let first_number = top as u64;
                    let batch = Terms {
                        terms,
                        steps,
                        len,
                        places,
                        numbers,
                        first_number,
                        members,
                        run,
                        members_are_adjacent,
                    };
                    (loops.add)(totals, &batch);
                }
            }
            self.merge_members(members, places.len());
        }
    }

    /// Step 3 of the team's order. Each level of the tree halves the number of running totals.
    unsafe fn merge_members(&self, members: usize, places: usize) {
        let are_adjacent = places == 1 || self.tally.members_are_adjacent();
        for (_, loops, totals) in self.each_total() {
            let row = |member: usize| totals.skip(member * places);
            for pairs in (0..members.ilog2()).rev().map(|level| 1 << level) {
                // SAFETY: there is a row for each member.
                unsafe {
                    match are_adjacent {
                        true => (loops.merge_neighbours)(totals, places * pairs),
                        false => (0..pairs).for_each(|k| {
                            (loops.merge)(row(k), [row(2 * k), row(2 * k + 1)], places)
                        }),
                    }
                }
            }
        }
    }

    /// Step 4 of the team's order.
    unsafe fn merge_blocks(&self, partials: &Running, places: usize) {
        let Team { members, blocks, .. } = *self.tally.team;
        // The other members are dealt nothing, and merging with an empty total changes no bit.
        let members = members.min(blocks.next_power_of_two());
        // SAFETY: there is a row for each member, and one of the partials for each block.
        unsafe {
            for (k, loops, totals) in self.each_total() {
                (loops.clear)(totals, places * members);
                for first in (0..blocks).step_by(members) {
                    let dealt = partials.planes(k).skip(first * places);
                    (loops.merge)(totals, [totals, dealt], members.min(blocks - first) * places);
                }
            }
            self.merge_members(members, places);
        }
    }
}
