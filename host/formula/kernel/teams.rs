//! The kernel of a pass with totals. One launch does it all, in the order that [`Team`] gives.

use super::memory::Places;
use super::program::{Batch, Loaded, Run};
use super::writer::{Register, Words, Writer, emit, new};
use super::{Argument, Geometry};
use crate::description::TotalDescription;
use crate::formula::{Team, joined};
use argand_kernels::formula::GROUP;
use argand_kernels::skeleton::{COUNTER_BYTES, THREADS};

/// Where a thread stands. Each is a word.
struct Seat {
    member: Register,
    members: Register,
    /// Its team's place among those of its block.
    slot: Register,
    slots: Register,
    /// Its block's place among those that make the same totals.
    block: Register,
    blocks: Register,
    /// Which totals those are.
    group: Register,
}

/// A running total: which of the pass's it is, and its registers. There is one for each lane of each.
type Running = (&'static TotalDescription, Words);

impl Writer<'_> {
    pub fn teams(&mut self, team: &Team) -> Geometry {
        let (pass, places) = (self.pass, team.places());
        let has_one_place = pass.kept.is_empty();
        let (inner, outer) = if team.is_along { ('x', 'y') } else { ('y', 'x') };
        let (down, across) = if has_one_place { ('x', 'y') } else { ('y', 'x') };
        let [member, members, slot, slots, block, blocks, group] = [
            ("tid", inner),
            ("ntid", inner),
            ("tid", outer),
            ("ntid", outer),
            ("ctaid", down),
            ("nctaid", down),
            ("ctaid", across),
        ]
        .map(|(name, axis)| new!(self, Word, "mov.u32 %{name}.{axis}"));
        let seat = Seat { member, members, slot, slots, block, blocks, group };

        let len = self.known("n", pass.reduced_len() as u64);
        let slot = new!(self, Long, "cvt.u64.u32 {slot}");
        let number = new!(self, Long, "mad.wide.u32 {group}, {slots}, {slot}");
        let place = new!(self, Long, "mul.lo.u64 {number}, {places}");
        let kept = if has_one_place {
            new!(self, Long, "mov.u64 1")
        } else {
            self.known("totals", pass.kept_len() as u64)
        };
        let (starts, places_left) = (self.starts(), self.left(place, kept));
        let (here, has_work) = (
            self.at_index(&starts, 0, &pass.kept, place),
            new!(self, Flag, "setp.gt.s32 {places_left}, 0"),
        );

        let each = (0..places).flat_map(|_| &pass.totals);
        let totals: Vec<Running> =
            each.map(|known| (known.total, self.words(known.total.bytes))).collect();
        self.clear(&totals);
        self.when(has_work, |this| this.add_share(team, &seat, len, (&here, places_left), &totals));
        if team.members > 1 {
            self.merge_team(team, &seat, &totals);
        }

        let finishes = new!(self, Flag, "setp.eq.and.u32 {member}, 0, {has_work}");
        self.when(finishes, |this| {
            let results: Vec<_> = totals.iter().map(|total| this.results(total)).collect();
            let finished: Vec<_> = results.chunks(pass.totals.len()).map(<[_]>::to_vec).collect();
            let run = Run { places: here.clone(), left: (places > 1).then_some(places_left) };
            let (batch, mut loaded) =
                (Batch { runs: vec![run], lanes: places, axis: 0 }, Loaded::default());
            this.load_batch(&pass.last, &batch, &mut loaded);
            this.run_batch(&pass.last, &batch, &loaded, &finished);
        });

        let groups = pass.kept_len().div_ceil(places).div_ceil(team.slots);
        Geometry::new(
            if has_one_place { [team.blocks, 1] } else { [groups, team.blocks] },
            if team.is_along { [team.members, team.slots] } else { [team.slots, team.members] },
            (has_one_place && pass.reduced.len() == 1).then_some((team.tile(), team.blocks)),
        )
    }

    /// Runs one of a total's bodies on it and further arguments, and leaves the result in its place.
    fn step<'w>(
        &mut self,
        (total, words): &'w Running,
        step: &str,
        arguments: impl IntoIterator<Item = (usize, &'w Words)>,
    ) {
        let result = self.paste(&body(total, step), arguments, [(0, total.bytes)]);
        self.assign(words, &result[0]);
    }

    fn clear(&mut self, totals: &[Running]) {
        totals.iter().for_each(|total| self.step(total, "empty", []));
    }

    fn results(&mut self, (total, words): &Running) -> Words {
        let sizes = total.results.iter().map(|ty| ty.size()).enumerate();
        let mut results = self.paste(&body(total, "finish"), [(0, words)], sizes).concat();
        results.resize(joined(total.results) / 4, results[0]);
        results
    }

    /// Steps 1 and 2.
    fn add_share(
        &mut self,
        team: &Team,
        seat: &Seat,
        len: Register,
        (here, places_left): (&Places, Register),
        totals: &[Running],
    ) {
        let (pass, run, Seat { member, members, .. }) = (self.pass, team.run(), seat);
        let (apart, tile) = (
            new!(self, Word, "mul.lo.u32 {members}, {run}"),
            new!(self, Long, "mul.wide.u32 {members}, {}", team.terms),
        );
        let (start, end) = if team.blocks > 1 {
            self.share(seat, len, tile)
        } else {
            (new!(self, Long, "mov.u64 0"), len)
        };
        let first = new!(self, Long, "mad.wide.u32 {member}, {run}, {start}");

        self.repeat(first, end, |this| {
            let (left, axis) = (this.left(first, end), pass.kept.len());
            let (mut runs, mut counts) = (Vec::<Run>::new(), Vec::new());
            for k in 0..team.terms / run {
                let places = match runs.last() {
                    Some(before) if pass.reduced.len() == 1 => {
                        let apart = new!(this, Long, "cvt.u64.u32 {apart}");
                        this.stepped(&before.places, axis, apart)
                    }
                    _ => {
                        let index = new!(this, Long, "mad.wide.u32 {apart}, {k}, {first}");
                        this.at_index(here, axis, &pass.reduced, index)
                    }
                };
                let left = new!(this, Word, "mad.lo.s32 {apart}, -{k}, {left}");
                let some = new!(this, Word, "max.s32 {left}, 0");
                let count = new!(this, Word, "min.s32 {some}, {run}");
                let lanes_left = if team.is_along {
                    left
                } else {
                    new!(this, Word, "mul.lo.s32 {count}, {places_left}")
                };
                runs.push(Run { places, left: Some(lanes_left) });
                counts.push(count);
            }
            let (batch, mut loaded) = (
                Batch { runs, lanes: team.lanes, axis: if team.is_along { axis } else { 0 } },
                Loaded::default(),
            );
            this.load_batch(&pass.each, &batch, &mut loaded);
            let elements = this.run_batch(&pass.each, &batch, &loaded, &[]);

            for (elements, counts) in
                elements.chunks(GROUP * team.places()).zip(counts.chunks(GROUP / run))
            {
                let count = vec![
                    counts[1..]
                        .iter()
                        .fold(counts[0], |sum, count| new!(this, Word, "add.s32 {sum}, {count}")),
                ];
                for (k, total) in totals.iter().enumerate() {
                    let (place, known) =
                        (k / pass.totals.len(), &pass.totals[k % pass.totals.len()]);
                    let own = |value: usize| {
                        elements
                            .iter()
                            .skip(place)
                            .step_by(team.places())
                            .map(move |values| &values[value])
                    };
                    let numbers = (1 + GROUP..).zip(known.number.into_iter().flat_map(own));
                    let arguments = [(0, &total.1), (1 + 2 * GROUP, &count)]
                        .into_iter()
                        .chain((1..).zip(own(known.term)));
                    this.step(total, "add", arguments.chain(numbers));
                }
            }
            emit!(this, "add.u64 {first}, {first}, {tile}");
        });
    }

    /// The first term of this block's share, and its end. A tile's size is a power of two.
    fn share(
        &mut self,
        &Seat { block, blocks, .. }: &Seat,
        len: Register,
        tile: Register,
    ) -> (Register, Register) {
        let (bits, last) =
            (new!(self, Word, "bfind.u64 {tile}"), new!(self, Long, "add.u64 {len}, {tile}"));
        let last = new!(self, Long, "sub.u64 {last}, 1");
        let tiles = new!(self, Long, "shr.u64 {last}, {bits}");
        let arguments = [self.as_words(tiles), vec![block], vec![blocks]];
        let ends = self.paste(
            "share",
            (argand_kernels::formula::INPUTS..).zip(&arguments),
            [(0, 8), (1, 8)],
        );
        let [start, end] = [&ends[0], &ends[1]].map(|words| {
            let tiles = self.as_long(words);
            new!(self, Long, "shl.b64 {tiles}, {bits}")
        });
        (start, new!(self, Long, "min.u64 {end}, {len}"))
    }

    /// Steps 3 and 4. Only the last block to finish goes on from here.
    fn merge_team(&mut self, team: &Team, seat: &Seat, totals: &[Running]) {
        let stage =
            self.shared(THREADS * totals.iter().map(|(_, words)| words.len()).max().unwrap_or(1));
        if team.blocks == 1 {
            return totals.iter().for_each(|total| self.merge_members(team, seat, stage, total));
        }
        // A loop that turns twice, so that the merges are compiled once.
        let (is_merged, top, end) =
            (new!(self, Flag, "setp.eq.u32 {}, 1", seat.blocks), self.label(), self.label());
        self.place(&top);
        totals.iter().for_each(|total| self.merge_members(team, seat, stage, total));
        emit!(self, "@{is_merged} bra {end}");
        self.merge_blocks(team, seat, totals);
        emit!(self, "mov.pred {is_merged}, 1");
        emit!(self, "bra {top}");
        self.place(&end);
    }

    fn merge_members(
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
            emit!(this, "barrier.sync 0");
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
        emit!(self, "barrier.sync 0");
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
        emit!(self, "barrier.sync 0");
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
        emit!(self, "barrier.sync 0");
        let to_come = new!(self, Word, "ld.shared.b32 [{is_last}]");
        let is_early = new!(self, Flag, "setp.ne.u32 {to_come}, 0");
        emit!(self, "@{is_early} ret");

        self.clear(totals);
        let next = new!(self, Word, "mov.u32 {member}");
        self.repeat(next, blocks, |this| {
            let address = record(this, next);
            let mut dealt = this.load(address, bytes, 8, None).into_iter();
            for total in totals {
                this.step(
                    total,
                    "merge",
                    [(0, &total.1), (1, &dealt.by_ref().take(total.1.len()).collect())],
                );
            }
            emit!(this, "add.u32 {next}, {next}, {members}");
        });
    }
}

fn body(total: &TotalDescription, step: &str) -> String {
    format!("total_{}_{}_{step}", total.name.0, total.name.1.name())
}
