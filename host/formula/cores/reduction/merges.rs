//! A kernel's running totals, and how they are merged: first within a block, and then across blocks.

use super::rounds::Reducing;
use crate::description::TotalDescription;
use crate::formula::kernel::{Given, Planes, Register, WARP, Words, Writer, emit, new};
use crate::formula::program::Base;
use crate::formula::types::Type;
use argand_kernels::formula::GROUP;
use argand_kernels::skeleton::{COUNTER_BYTES, THREADS};

/// The most bytes of other blocks' totals that a member of the last block has in flight at once.
const DEALT_BYTES: usize = 96;

/// The words of shared memory through which a thread's totals are merged. The rounds divide them up, but each has room
/// for at least one total.
const MERGED_WORDS: usize = 16;

/// A thread's position in the launch. Each register has 32 bits.
pub struct Seat {
    pub member: Register,
    pub members: Register,
    /// The index of its team among the teams of its block.
    pub slot: Register,
    pub slots: Register,
    /// The index of its block among the blocks that work on the same totals.
    pub block: Register,
    pub blocks: Register,
    /// The index of that set of totals.
    pub group: Register,
}

/// A running total: its kind, and its registers.
pub type Running = (&'static TotalDescription, Words);

impl Writer {
    /// Pastes the total's body named `step`, with these arguments, and assigns the result to the running total.
    pub fn step<'w>(
        &mut self,
        (total, words): &'w Running,
        step: &str,
        arguments: impl IntoIterator<Item = (usize, &'w Words)>,
    ) {
        let result = self.paste(&body(total, step), arguments, [(0, total.bytes)]);
        self.assign(words, &result[0]);
    }

    pub fn clear(&mut self, totals: &[Running]) {
        totals.iter().for_each(|total| self.step(total, "empty", []));
    }

    /// Empty totals of these kinds.
    pub fn new_totals(
        &mut self,
        kinds: impl Iterator<Item = &'static TotalDescription>,
    ) -> Vec<Running> {
        let totals = Vec::from_iter(kinds.map(|total| (total, self.words(total.bytes))));
        self.clear(&totals);
        totals
    }

    /// Adds the first `count` terms of a group, where `count` is a 32-bit register. Only a numbered total uses
    /// `numbers`.
    pub fn add_to_total<'w>(
        &mut self,
        total: &'w Running,
        terms: impl Iterator<Item = &'w Words>,
        numbers: impl Iterator<Item = &'w Words>,
        count: &'w Words,
    ) {
        self.step(total, "add", group(total, terms, numbers).chain([(1 + 2 * GROUP, count)]));
    }

    /// Adds a whole group without the checks for overflow, and gives the predicate that says whether the total is then
    /// doubtful. A doubtful total stays so.
    pub fn try_to_add<'w>(
        &mut self,
        total: &'w Running,
        terms: impl Iterator<Item = &'w Words>,
        numbers: impl Iterator<Item = &'w Words>,
    ) -> Register {
        let results = [(0, total.0.bytes), (1, 4)];
        let results = self.paste(&body(total.0, "try_add"), group(total, terms, numbers), results);
        self.assign(&total.1, &results[0]);
        new!(self, Flag, "setp.ne.u32 {}, 0", results[1][0])
    }

    /// A total's rounded results, laid out as the program after the core takes them.
    pub fn results(&mut self, (total, words): &Running) -> Words {
        let sizes = total.results.iter().map(|ty| ty.size()).enumerate();
        let mut results = self.paste(&body(total, "finish"), [(0, words)], sizes).concat();
        results
            .resize(Type::of_results(total.results).map_or(0, Type::size).div_ceil(4), results[0]);
        results
    }

    /// Steps 3 and 4 of the team's order. Only the last block to finish goes on from here.
    pub(super) fn merge_team(&mut self, reducing: &Reducing, seat: &Seat, totals: &[Running]) {
        let team = &reducing.team;
        let words = totals.iter().map(|(_, words)| words.len());
        // Totals that merge together share their barriers, and hide each other's latency.
        let widest = words.clone().max().unwrap_or(1);
        let together = (MERGED_WORDS / reducing.rounds.len() / widest).clamp(1, totals.len());
        let shared = match team.is_along {
            true => {
                (team.members > WARP).then(|| self.planes(THREADS / WARP, 4 * words.sum::<usize>()))
            }
            false => Some(self.planes(THREADS, 4 * together * widest)),
        };
        let merge_members = |this: &mut Self| match shared {
            Some(shared) if team.is_along => this.merge_warps(seat, shared, totals),
            Some(shared) => {
                totals.chunks(together).for_each(|some| this.merge_in_block(seat, shared, some))
            }
            None => this.merge_in_warp(seat.members, totals),
        };
        if team.blocks == 1 {
            return merge_members(self);
        }
        // The members merge twice: their own totals, and then the blocks'. A loop lets both use one copy of the code.
        let (is_merged, top, end) =
            (new!(self, Flag, "setp.eq.u32 {}, 1", seat.blocks), self.label(), self.label());
        self.place(&top);
        merge_members(self);
        emit!(self, "@{is_merged} bra {end}");
        self.merge_blocks(reducing, seat, totals);
        emit!(self, "mov.pred {is_merged}, 1");
        emit!(self, "bra {top}");
        self.place(&end);
    }

    /// Merges members that are neighbours in a warp, by shuffles. All lanes merge, but only the first member's result
    /// is used.
    fn merge_in_warp(&mut self, members: Register, totals: &[Running]) {
        let distance = new!(self, Word, "mov.u32 1");
        self.repeat(distance, members, |this| {
            for total in totals {
                let other = this.shuffled(&total.1, distance);
                this.step(total, "merge", [(0, &total.1), (1, &other)]);
            }
            emit!(this, "shl.b32 {distance}, {distance}, 1");
        });
    }

    /// Merges a team of several whole warps. Each warp merges its members, and then the warps' totals, which go through
    /// shared memory. A loop lets both merges use one copy of the code.
    fn merge_warps(&mut self, seat: &Seat, shared: Planes, totals: &[Running]) {
        let &Seat { member, members, slot, .. } = seat;
        let words = words_of(totals);
        let (lanes, top, end) = (new!(self, Word, "mov.u32 {WARP}"), self.label(), self.label());
        self.place(&top);
        self.merge_in_warp(lanes, totals);
        let is_done = new!(self, Flag, "setp.ne.u32 {lanes}, {WARP}");
        emit!(self, "@{is_done} bra {end}");

        emit!(self, "shr.u32 {lanes}, {members}, {}", WARP.ilog2());
        let (warp, lane) = self.divided(member, WARP);
        let (leads, own) = (
            new!(self, Flag, "setp.eq.u32 {lane}, 0"),
            new!(self, Word, "mad.lo.u32 {slot}, {lanes}, {warp}"),
        );
        self.when(leads, |this| this.store_planes(shared, own, &words));
        self.barrier();
        let last = new!(self, Word, "sub.u32 {lanes}, 1");
        let dealt = new!(self, Word, "and.b32 {member}, {last}");
        let dealt = new!(self, Word, "mad.lo.u32 {slot}, {lanes}, {dealt}");
        let dealt = self.load_planes(shared, dealt);
        self.assign(&words, &dealt);
        // The same shared memory may be used again, for the blocks' totals.
        self.barrier();
        emit!(self, "bra {top}");
        self.place(&end);
    }

    /// Merges members that lie along the block's y axis, through shared memory.
    fn merge_in_block(
        &mut self,
        &Seat { member, members, slot, slots, .. }: &Seat,
        shared: Planes,
        totals: &[Running],
    ) {
        let words = words_of(totals);
        let thread = new!(self, Word, "mad.lo.u32 {member}, {slots}, {slot}");
        let distance = new!(self, Word, "mov.u32 1");
        self.repeat(distance, members, |this| {
            let mask = new!(this, Word, "mad.lo.s32 {distance}, 2, -1");
            let turn = new!(this, Word, "and.b32 {member}, {mask}");
            let (gives, takes) = (
                new!(this, Flag, "setp.eq.u32 {turn}, {distance}"),
                new!(this, Flag, "setp.eq.u32 {turn}, 0"),
            );
            this.when(gives, |this| this.store_planes(shared, thread, &words));
            this.barrier();
            this.when(takes, |this| {
                let giver = new!(this, Word, "mad.lo.u32 {distance}, {slots}, {thread}");
                let theirs = this.load_planes(Planes { words: words.len(), ..shared }, giver);
                this.merge_all(totals, theirs);
            });
            emit!(this, "shl.b32 {distance}, {distance}, 1");
        });
        // The next totals will use the same shared memory.
        self.barrier();
    }

    /// Stores the block's totals in global memory. The last block to finish then deals all the blocks' totals out to
    /// its members, and the other blocks return.
    fn merge_blocks(
        &mut self,
        reducing: &Reducing,
        &Seat { member, members, slot, slots, block, blocks, group }: &Seat,
        totals: &[Running],
    ) {
        let (team, scratch, bytes) =
            (&reducing.team, self.address(Given::Scratch), reducing.record_bytes());
        let records = match reducing.workspace {
            Some(k) => self.address(Given::Address(Base::Temporary(k))),
            None => new!(self, Long, "add.u64 {scratch}, {COUNTER_BYTES}"),
        };
        let record = |this: &mut Self, block: Register| {
            let row = new!(this, Word, "mad.lo.u32 {group}, {blocks}, {block}");
            let place = new!(this, Word, "mad.lo.u32 {row}, {slots}, {slot}");
            new!(this, Long, "mad.wide.u32 {place}, {bytes}, {records}")
        };
        let mut words = words_of(totals);
        words.resize(bytes / 4, words[0]);
        let (leads, own) = (new!(self, Flag, "setp.eq.u32 {member}, 0"), record(self, block));
        self.store(own, &words, bytes, 8, Some(leads));

        // As in the ready kernels, an atomic ticket finds the last block. The barriers and fences make the other
        // blocks' totals visible to it.
        let (is_last, takes_ticket) =
            (self.shared(1), new!(self, Flag, "setp.eq.and.u32 {slot}, 0, {leads}"));
        self.barrier();
        self.when(takes_ticket, |this| {
            let (counter, last) = (
                new!(this, Long, "mad.wide.u32 {group}, 4, {scratch}"),
                new!(this, Word, "sub.u32 {blocks}, 1"),
            );
            emit!(this, "fence.acq_rel.gpu");
            let ticket = new!(this, Word, "atom.relaxed.gpu.global.inc.u32 [{counter}], {last}");
            let to_come = new!(this, Word, "sub.u32 {last}, {ticket}");
            let none_is = new!(this, Flag, "setp.eq.u32 {to_come}, 0");
            emit!(this, "@{none_is} fence.acq_rel.gpu");
            emit!(this, "st.shared.b32 [{is_last}], {to_come}");
        });
        self.barrier();
        let to_come = new!(self, Word, "ld.shared.b32 [{is_last}]");
        let is_early = new!(self, Flag, "setp.ne.u32 {to_come}, 0");
        emit!(self, "@{is_early} ret");

        self.clear(totals);
        let next = new!(self, Word, "mov.u32 {member}");
        // No other block is left to hide the latency of these loads, so several are issued at once.
        let at_once =
            if team.blocks > 8 * team.members { (DEALT_BYTES / bytes).clamp(1, 4) } else { 1 };
        self.repeat(next, blocks, |this| {
            let mut records = Vec::new();
            for _ in 0..at_once {
                let (exists, address) =
                    (new!(this, Flag, "setp.lt.u32 {next}, {blocks}"), record(this, next));
                records.push((exists, this.load(address, bytes, 8, Some(exists))));
                emit!(this, "add.u32 {next}, {next}, {members}");
            }
            for (exists, words) in records {
                this.when(exists, |this| this.merge_all(totals, words));
            }
        });
    }

    /// Merges in a total of each kind. `others` has their words, one total after another.
    fn merge_all(&mut self, totals: &[Running], others: Words) {
        let mut others = others.into_iter();
        for total in totals {
            let other = others.by_ref().take(total.1.len()).collect();
            self.step(total, "merge", [(0, &total.1), (1, &other)]);
        }
    }
}

fn body(total: &TotalDescription, step: &str) -> String {
    format!("total_{}_{}_{step}", total.name.0, total.name.1.name())
}

/// The slots and the values of a running total and of a group that is added to it.
fn group<'w>(
    (total, words): &'w Running,
    terms: impl Iterator<Item = &'w Words>,
    numbers: impl Iterator<Item = &'w Words>,
) -> impl Iterator<Item = (usize, &'w Words)> {
    let numbers = numbers.take(if total.is_numbered { GROUP } else { 0 });
    [(0, words)].into_iter().chain((1..).zip(terms)).chain((1 + GROUP..).zip(numbers))
}

/// All the totals' words, one total after another.
pub fn words_of(totals: &[Running]) -> Words {
    totals.iter().flat_map(|(_, words)| words).copied().collect()
}
