//! How the members of a [`Team`], and then its blocks, bring their totals together.

use super::Argument;
use super::teams::{Running, Seat};
use super::writer::{Register, Words, Writer, emit, new};
use crate::formula::{Team, WARP};
use argand_kernels::skeleton::{COUNTER_BYTES, THREADS};

/// The most bytes of other blocks' totals that a member of the last block waits for at once.
const DEALT_BYTES: usize = 96;

impl Writer<'_> {
    /// Steps 3 and 4. Only the last block to finish goes on from here.
    pub fn merge_team(&mut self, team: &Team, seat: &Seat, totals: &[Running]) {
        let words = totals.iter().map(|(_, words)| words.len()).max().unwrap_or(1);
        let stage = (!team.is_along || team.members > WARP).then(|| self.shared(THREADS * words));
        let merge_members = |this: &mut Self| match stage {
            Some(stage) => {
                totals.iter().for_each(|total| this.merge_in_block(team, seat, stage, total))
            }
            None => this.merge_in_warp(seat, totals),
        };
        if team.blocks == 1 {
            return merge_members(self);
        }
        // A loop that turns twice, so that the merges are compiled once.
        let (is_merged, top, end) =
            (new!(self, Flag, "setp.eq.u32 {}, 1", seat.blocks), self.label(), self.label());
        self.place(&top);
        merge_members(self);
        emit!(self, "@{is_merged} bra {end}");
        self.merge_blocks(team, seat, totals);
        emit!(self, "mov.pred {is_merged}, 1");
        emit!(self, "bra {top}");
        self.place(&end);
    }

    /// For members that are neighbours in a warp. All merge, though only the first's result is used.
    fn merge_in_warp(&mut self, seat: &Seat, totals: &[Running]) {
        let distance = new!(self, Word, "mov.u32 1");
        self.repeat(distance, seat.members, |this| {
            for total in totals {
                let other = this.shuffled(&total.1, distance);
                this.step(total, "merge", [(0, &total.1), (1, &other)]);
            }
            emit!(this, "shl.b32 {distance}, {distance}, 1");
        });
    }

    /// The value of the lane whose number differs in the bits of `distance`.
    pub fn shuffled(&mut self, words: &Words, distance: Register) -> Words {
        words
            .iter()
            .map(|word| new!(self, Word, "shfl.sync.bfly.b32 {word}, {distance}, {}, -1", WARP - 1))
            .collect()
    }

    fn merge_in_block(
        &mut self,
        team: &Team,
        &Seat { member, members, slot, slots, .. }: &Seat,
        stage: Register,
        total: &Running,
    ) {
        let (thread, apart) = match team.is_along {
            true => (
                new!(self, Word, "mad.lo.u32 {slot}, {members}, {member}"),
                new!(self, Word, "mov.u32 4"),
            ),
            false => (
                new!(self, Word, "mad.lo.u32 {member}, {slots}, {slot}"),
                new!(self, Word, "shl.b32 {slots}, 2"),
            ),
        };
        let (own, distance) =
            (new!(self, Word, "mad.lo.u32 {thread}, 4, {stage}"), new!(self, Word, "mov.u32 1"));
        self.repeat(distance, members, |this| {
            let mask = new!(this, Word, "mad.lo.s32 {distance}, 2, -1");
            let turn = new!(this, Word, "and.b32 {member}, {mask}");
            let (gives, takes) = (
                new!(this, Flag, "setp.eq.u32 {turn}, {distance}"),
                new!(this, Flag, "setp.eq.u32 {turn}, 0"),
            );
            total.1.iter().enumerate().for_each(|(k, word)| {
                emit!(this, "@{gives} st.shared.b32 [{own}+{}], {word}", 4 * k * THREADS)
            });
            this.barrier();
            this.when(takes, |this| {
                let theirs = new!(this, Word, "mad.lo.u32 {distance}, {apart}, {own}");
                let other = (0..total.1.len())
                    .map(|k| new!(this, Word, "ld.shared.b32 [{theirs}+{}]", 4 * k * THREADS))
                    .collect();
                this.step(total, "merge", [(0, &total.1), (1, &other)]);
            });
            emit!(this, "shl.b32 {distance}, {distance}, 1");
        });
        // The next total will use the same places.
        self.barrier();
    }

    /// Leaves the block's totals in scratch memory, and in the last block deals them all out.
    fn merge_blocks(
        &mut self,
        team: &Team,
        &Seat { member, members, slot, slots, block, blocks, group }: &Seat,
        totals: &[Running],
    ) {
        let (scratch, bytes) =
            (self.parameter("scratch".into(), Argument::Scratch), self.pass.record_bytes(team));
        let record = |this: &mut Self, block: Register| {
            let row = new!(this, Word, "mad.lo.u32 {group}, {blocks}, {block}");
            let place = new!(this, Word, "mad.lo.u32 {row}, {slots}, {slot}");
            let address = new!(this, Long, "mad.wide.u32 {place}, {bytes}, {scratch}");
            new!(this, Long, "add.u64 {address}, {COUNTER_BYTES}")
        };
        let mut words: Words = totals.iter().flat_map(|(_, words)| words).copied().collect();
        words.resize(bytes / 4, words[0]);
        let (leads, own) = (new!(self, Flag, "setp.eq.u32 {member}, 0"), record(self, block));
        self.store(own, &words, bytes, 8, Some(leads));

        // As in the ready kernels: barriers around a ticket that is taken between fences.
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
        // Nothing else runs by now, so each wait for a load would add to the kernel's time.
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
                let mut dealt = words.into_iter();
                this.when(exists, |this| {
                    for total in totals {
                        let other = dealt.by_ref().take(total.1.len()).collect();
                        this.step(total, "merge", [(0, &total.1), (1, &other)]);
                    }
                });
            }
        });
    }
}
