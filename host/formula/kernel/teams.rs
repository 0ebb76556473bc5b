//! The kernel of a pass with totals. One launch does it all, in the order that [`Team`] gives.

use super::memory::Places;
use super::program::{Batch, Loaded, Run};
use super::writer::{Register, Words, Writer, emit, new};
use super::{Geometry, blocks_for};
use crate::description::TotalDescription;
use crate::formula::{Team, joined};
use argand_kernels::formula::GROUP;

/// Where a thread stands. Each is a word.
pub struct Seat {
    pub member: Register,
    pub members: Register,
    /// Its team's place among those of its block.
    pub slot: Register,
    pub slots: Register,
    /// Its block's place among those that make the same totals.
    pub block: Register,
    pub blocks: Register,
    /// Which totals those are.
    pub group: Register,
}

/// The totals that a team is making.
struct Work {
    here: Places,
    /// The places from there to the last.
    left: Register,
    /// How many places on those of its next turn are, and whether they exist.
    next: Option<(Register, Register)>,
}

/// A running total: which of the pass's it is, and its registers. There is one for each lane of each.
pub type Running = (&'static TotalDescription, Words);

impl Writer<'_> {
    pub fn teams(&mut self, team: &Team) -> Geometry {
        let (pass, seat) = (self.pass, self.seat(team));
        let groups = pass.kept_len().div_ceil(team.places()).div_ceil(team.slots);
        let block =
            if team.is_along { [team.members, team.slots] } else { [team.slots, team.members] };
        if team.turns == 1 {
            self.make_totals(team, &seat, None);
            let is_lone = pass.kept.is_empty();
            let grid = if is_lone { [team.blocks, 1] } else { [groups, team.blocks] };
            let takes_any_length = is_lone && pass.reduced.len() == 1;
            return Geometry::new(
                grid,
                block,
                takes_any_length.then_some((team.tile(), team.blocks)),
            );
        }
        let (end, step) =
            (self.known_word("groups", groups), new!(self, Word, "mov.u32 %nctaid.x"));
        self.repeat(seat.group, end, |this| {
            let teams = new!(this, Word, "mul.lo.u32 {}, {}", seat.slots, team.places());
            let ahead = new!(this, Long, "mul.wide.u32 {step}, {teams}");
            this.make_totals(team, &seat, Some(ahead));
            emit!(this, "add.u32 {0}, {0}, {step}", seat.group);
        });
        Geometry::new([blocks_for(groups, team.turns), 1], block, None)
    }

    fn seat(&mut self, team: &Team) -> Seat {
        let (inner, outer) = if team.is_along { ('x', 'y') } else { ('y', 'x') };
        let (down, across) = if self.pass.kept.is_empty() { ('x', 'y') } else { ('y', 'x') };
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
        if team.members == 1 {
            emit!(self, "mov.u32 {member}, 0");
            emit!(self, "mov.u32 {members}, 1");
        }
        Seat { member, members, slot, slots, block, blocks, group }
    }

    /// Makes the totals of the seat's group. Those of its next turn, if it has one, lie so many places `ahead`.
    fn make_totals(&mut self, team: &Team, seat: &Seat, ahead: Option<Register>) {
        let (pass, places, Seat { member, slot, slots, group, .. }) =
            (self.pass, team.places(), seat);
        let slot = new!(self, Long, "cvt.u64.u32 {slot}");
        let number = new!(self, Long, "mad.wide.u32 {group}, {slots}, {slot}");
        let place = new!(self, Long, "mul.lo.u64 {number}, {places}");
        let kept = if pass.kept.is_empty() {
            new!(self, Long, "mov.u64 1")
        } else {
            self.known("totals", pass.kept_len() as u64)
        };
        let (starts, left) = (self.starts(), self.left(place, kept));
        let here = self.at_index(&starts, 0, &pass.kept, place);
        let next = ahead.map(|ahead| {
            let later = new!(self, Long, "add.u64 {place}, {ahead}");
            (ahead, new!(self, Flag, "setp.lt.u64 {later}, {kept}"))
        });
        let (work, has_work) =
            (Work { here, left, next }, new!(self, Flag, "setp.gt.s32 {left}, 0"));

        let each = (0..places).flat_map(|_| &pass.totals);
        let totals: Vec<Running> =
            each.map(|known| (known.total, self.words(known.total.bytes))).collect();
        self.clear(&totals);
        self.when(has_work, |this| this.add_share(team, seat, &work, &totals));
        if team.members > 1 {
            self.merge_team(team, seat, &totals);
        }

        let finishes = new!(self, Flag, "setp.eq.and.u32 {member}, 0, {has_work}");
        self.when(finishes, |this| {
            let results: Vec<_> = totals.iter().map(|total| this.results(total)).collect();
            let finished: Vec<_> = results.chunks(pass.totals.len()).map(<[_]>::to_vec).collect();
            let run = Run { places: work.here, left: (places > 1).then_some(left) };
            let (batch, mut loaded) =
                (Batch { runs: vec![run], lanes: places, axis: 0 }, Loaded::default());
            this.load_batch(&pass.last, &batch, &mut loaded);
            this.run_batch(&pass.last, &batch, &loaded, &finished);
        });
    }

    /// Runs one of a total's bodies on it and further arguments, and leaves the result in its place.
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

    fn results(&mut self, (total, words): &Running) -> Words {
        let sizes = total.results.iter().map(|ty| ty.size()).enumerate();
        let mut results = self.paste(&body(total, "finish"), [(0, words)], sizes).concat();
        results.resize(joined(total.results) / 4, results[0]);
        results
    }

    /// Steps 1 and 2.
    fn add_share(&mut self, team: &Team, seat: &Seat, work: &Work, totals: &[Running]) {
        let (len, Seat { member, members, .. }) = (self.pass.reduced_len(), seat);
        let add_tile = |this: &mut Self, first, left, terms| {
            let (batch, counts) = this.own_terms(team, seat, work, (first, left), terms);
            this.add_terms(team, work, &batch, &counts, totals);
        };
        // An embedder may give a lone total any length.
        let is_one_tile = len <= team.tile() && !self.pass.kept.is_empty();
        let zero = new!(self, Long, "mov.u64 0");
        if is_one_tile && team.members == 1 {
            // Written as a number, it lets the driver fold every guard away.
            let left = new!(self, Word, "mov.u32 {len}");
            return add_tile(self, zero, left, len.max(1));
        }

        let (len, tile) = (
            self.known("n", len as u64),
            new!(self, Long, "mul.wide.u32 {members}, {}", team.terms),
        );
        let (start, end) = if team.blocks > 1 {
            self.share([seat.block, seat.blocks], len, tile)
        } else {
            (zero, len)
        };
        let first = new!(self, Long, "mad.wide.u32 {member}, {}, {start}", team.run());
        let turn = |this: &mut Self| {
            let left = this.left(first, end);
            add_tile(this, first, left, team.terms);
            emit!(this, "add.u64 {first}, {first}, {tile}");
        };
        if is_one_tile { turn(self) } else { self.repeat(first, end, turn) }
    }

    /// A member's next `terms`, and how many of each run exist. From the `first`, so many are `left`.
    fn own_terms(
        &mut self,
        team: &Team,
        seat: &Seat,
        work: &Work,
        (first, left): (Register, Register),
        terms: usize,
    ) -> (Batch, Words) {
        let (pass, run, axis) = (self.pass, team.run(), self.pass.kept.len());
        let apart = new!(self, Word, "mul.lo.u32 {}, {run}", seat.members);
        let (mut runs, mut counts) = (Vec::<Run>::new(), Vec::new());
        for k in 0..terms.div_ceil(run) {
            let places = match runs.last() {
                Some(before) if pass.reduced.len() == 1 => {
                    let apart = new!(self, Long, "cvt.u64.u32 {apart}");
                    self.stepped(&before.places, axis, apart)
                }
                _ => {
                    let index = new!(self, Long, "mad.wide.u32 {apart}, {k}, {first}");
                    self.at_index(&work.here, axis, &pass.reduced, index)
                }
            };
            let left = new!(self, Word, "mad.lo.s32 {apart}, -{k}, {left}");
            let some = new!(self, Word, "max.s32 {left}, 0");
            let count = new!(self, Word, "min.s32 {some}, {run}");
            let lanes_left = if team.is_along {
                left
            } else {
                new!(self, Word, "mul.lo.s32 {count}, {}", work.left)
            };
            runs.push(Run { places, left: Some(lanes_left) });
            counts.push(count);
        }
        (Batch { runs, lanes: team.lanes, axis: if team.is_along { axis } else { 0 } }, counts)
    }

    fn add_terms(
        &mut self,
        team: &Team,
        work: &Work,
        batch: &Batch,
        counts: &[Register],
        totals: &[Running],
    ) {
        let (pass, places, mut loaded) = (self.pass, team.places(), Loaded::default());
        self.load_batch(&pass.each, batch, &mut loaded);
        if let Some((ahead, exists)) = work.next {
            batch.runs.iter().for_each(|run| self.prefetch(&run.places, ahead, exists));
        }
        let elements = self.run_batch(&pass.each, batch, &loaded, &[]);

        for (elements, counts) in
            elements.chunks(GROUP * places).zip(counts.chunks(GROUP / team.run()))
        {
            let add = |sum, count: &Register| new!(self, Word, "add.s32 {sum}, {count}");
            let count = vec![counts[1..].iter().fold(counts[0], add)];
            for (k, total) in totals.iter().enumerate() {
                let (place, known) = (k / pass.totals.len(), &pass.totals[k % pass.totals.len()]);
                let own = |value: usize| {
                    elements.iter().skip(place).step_by(places).map(move |values| &values[value])
                };
                let numbers = (1 + GROUP..).zip(known.number.into_iter().flat_map(own));
                let arguments = [(0, &total.1), (1 + 2 * GROUP, &count)]
                    .into_iter()
                    .chain((1..).zip(own(known.term)));
                self.step(total, "add", arguments.chain(numbers));
            }
        }
    }

    /// The first term of this block's share, and its end. A tile's size is a power of two.
    pub fn share(
        &mut self,
        [block, blocks]: [Register; 2],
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
}

fn body(total: &TotalDescription, step: &str) -> String {
    format!("total_{}_{}_{step}", total.name.0, total.name.1.name())
}
