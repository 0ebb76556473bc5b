//! The kernel of a reduction. One launch does it all, in the order that [`Team`](super::Team) gives.

use super::merges::{Running, Seat, words_of};
use super::rounds::{Reducing, Round};
use crate::formula::kernel::{
    Batch, Exists, Geometry, Loaded, Places, Register, Run, Words, Writer, blocks_for, emit, new,
};
use crate::formula::program::{Instruction, Program};
use crate::formula::types::elements;
use argand_kernels::formula::GROUP;

/// The totals that a thread's team is making.
struct Work {
    /// The coordinate of the team's first total along each kept axis.
    coordinates: Vec<Register>,
    /// How many totals there are from the team's first to the end of the result.
    left: Register,
    exists: Register,
    /// The distance, in totals, to this thread's next turn, and whether that turn exists.
    next: Option<(Register, Register)>,
    /// The shared-memory address of the team's row in the stash.
    row: Option<Register>,
}

/// What the steps of one round share.
struct Adding<'a> {
    reducing: &'a Reducing,
    round: &'a Round,
    seat: &'a Seat,
    work: &'a Work,
    /// The cursors at the team's first term.
    here: Places<'a>,
    /// The running totals: one for each of the round's totals, at each of the thread's places.
    totals: &'a [Running],
}

/// How a thread adds the terms of one turn of its loop.
#[derive(Clone, Copy)]
enum Turn<'a> {
    /// Some terms may lie past the end of the block's share, which is this far from the first.
    Ragged(Register),
    Whole,
    /// A whole turn without the checks for overflow. If it needed them, it adds nothing and jumps to this label.
    Tried(&'a str),
}

impl Writer {
    pub(super) fn reduction(&mut self, reducing: &Reducing) -> Geometry {
        let (team, seat, groups) = (&reducing.team, self.seat(reducing), reducing.groups());
        let block =
            if team.is_along { [team.members, team.slots] } else { [team.slots, team.members] };
        if reducing.turns == 1 {
            self.rounds(reducing, &seat, None);
            let is_lone = reducing.kept.is_empty();
            let grid = if is_lone { [team.blocks, 1] } else { [groups, team.blocks] };
            let programs = reducing.rounds.iter().flat_map(|round| [&round.before, &round.after]);
            let takes_any_length = is_lone && reducing.reduced.len() == 1 && { programs }
                .all(Program::suits_any_length);
            return Geometry::new(
                grid,
                block,
                takes_any_length.then_some((team.tile, team.blocks)),
            );
        }
        let (end, step) =
            (self.known_word("groups", groups), new!(self, Word, "mov.u32 %nctaid.x"));
        self.repeat(seat.group, end, |this| {
            let teams = new!(this, Word, "mul.lo.u32 {}, {}", seat.slots, reducing.places());
            let ahead = new!(this, Long, "mul.wide.u32 {step}, {teams}");
            this.rounds(reducing, &seat, Some(ahead));
            emit!(this, "add.u32 {0}, {0}, {step}", seat.group);
        });
        Geometry::new([blocks_for(groups, reducing.turns), 1], block, None)
    }

    fn seat(&mut self, Reducing { team, kept, .. }: &Reducing) -> Seat {
        let (inner, outer) = if team.is_along { ('x', 'y') } else { ('y', 'x') };
        let (down, across) = if kept.is_empty() { ('x', 'y') } else { ('y', 'x') };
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

    /// Writes all the rounds for the seat's group. If the thread has further turns, `ahead` is the distance in totals
    /// to the next.
    fn rounds(&mut self, reducing: &Reducing, seat: &Seat, ahead: Option<Register>) {
        let slot = new!(self, Long, "cvt.u64.u32 {}", seat.slot);
        let team = new!(self, Long, "mad.wide.u32 {}, {}, {slot}", seat.group, seat.slots);
        let first = new!(self, Long, "mul.lo.u64 {team}, {}", reducing.places());
        let count = match reducing.kept[..] {
            [] => new!(self, Long, "mov.u64 1"),
            ref kept => self.known("totals", elements(kept) as u64),
        };
        let (left, coordinates) =
            (self.left(first, count), self.coordinates(0, &reducing.kept, first));
        let next = ahead.map(|ahead| {
            let later = new!(self, Long, "add.u64 {first}, {ahead}");
            (ahead, new!(self, Flag, "setp.lt.u64 {later}, {count}"))
        });
        let row = reducing.stash.map(|stash| self.own_row(stash, reducing.team.slots, seat.slot));
        let work = Work {
            coordinates,
            left,
            exists: new!(self, Flag, "setp.gt.s32 {left}, 0"),
            next,
            row,
        };

        for (k, round) in reducing.rounds.iter().enumerate() {
            // What one member stored in the previous round must be visible to the others.
            if k > 0 && reducing.team.members > 1 {
                self.barrier();
            }
            self.round(reducing, round, seat, &work);
        }
    }

    fn round(&mut self, reducing: &Reducing, round: &Round, seat: &Seat, work: &Work) {
        let (places, here) = (reducing.places(), self.at_totals(&round.before, work));
        let totals = self.new_totals((0..places).flat_map(|_| round.totals.iter().copied()));
        let make_totals = |this: &mut Self| {
            let adding = Adding { reducing, round, seat, work, here, totals: &totals };
            this.when(work.exists, |this| match reducing.is_resumed {
                true => this.resume(&adding),
                false => this.add_share(&adding),
            });
            if reducing.team.members > 1 && !totals.is_empty() {
                this.merge_team(reducing, seat, &totals);
            }
        };
        let mut finishes = work.exists;
        match &reducing.gate {
            None => make_totals(self),
            Some(gate) => {
                // All the blocks of a group make the same decision. If they skip the work, block 0 alone stores the
                // results.
                let is_needed = self.any_is_needed(gate, work);
                self.when(is_needed, make_totals);
                let stands = new!(self, Flag, "setp.eq.or.u32 {}, 0, {is_needed}", seat.block);
                finishes = new!(self, Flag, "and.pred {finishes}, {stands}");
            }
        }
        if totals.is_empty() {
            return;
        }

        let finishes = new!(self, Flag, "setp.eq.and.u32 {}, 0, {finishes}", seat.member);
        self.when(finishes, |this| {
            let results: Vec<_> = totals.iter().map(|total| this.results(total)).collect();
            let results: Vec<_> = results.chunks(round.totals.len()).map(<[_]>::to_vec).collect();
            let exists = if places > 1 { Exists::Below(work.left) } else { Exists::All };
            let runs = vec![Run { places: this.at_totals(&round.after, work), exists }];
            this.load_and_run(&Batch { runs, lanes: places, axis: 0 }, &results);
        });
    }

    /// A program's cursors at the team's first total.
    fn at_totals<'p>(&mut self, program: &'p Program, work: &Work) -> Places<'p> {
        let starts = self.starts(program);
        self.at(&starts, work.coordinates.iter().enumerate())
    }

    /// Whether the gate says that any total of this block will be used.
    fn any_is_needed(&mut self, gate: &Program, work: &Work) -> Register {
        let batch = Batch::single(self.at_totals(gate, work), Some(work.exists));
        let is_unused = self.load_and_run(&batch, &[]).swap_remove(0).swap_remove(gate.yields[0]);
        let is_unused = self.as_flag(&is_unused);
        let is_used = new!(self, Flag, "not.pred {is_unused}");
        let is_needed = new!(self, Flag, "and.pred {is_used}, {}", work.exists);
        new!(self, Flag, "barrier.red.or.pred 0, {is_needed}")
    }

    /// Takes over the running totals that an earlier kernel has left for this member.
    fn resume(&mut self, &Adding { reducing, round, seat, work, ref here, totals }: &Adding) {
        let own = new!(self, Word, "mad.lo.u32 {}, {}, {}", seat.block, seat.members, seat.member);
        let places = self.nudged(here, reducing.kept.len(), own);
        let runs = vec![Run { places, exists: Exists::Below(work.left) }];
        let places = self.load_and_run(&Batch { runs, lanes: reducing.places(), axis: 0 }, &[]);
        for (totals, lines) in totals.chunks(round.totals.len()).zip(places) {
            self.assign(&words_of(totals), &lines[round.before.yields[0]]);
        }
    }

    /// Steps 1 and 2 of the team's order.
    fn add_share(&mut self, adding: &Adding) {
        let Adding { reducing, round, seat: Seat { member, members, block, blocks, .. }, .. } =
            adding;
        let (team, len, terms) =
            (&reducing.team, elements(&reducing.reduced), reducing.terms_at_once(round));
        // Whoever launches the exported PTX may pass another `n`, so a reduction to a single total keeps its loop.
        let takes_one_turn = len <= team.members * terms && !reducing.kept.is_empty();
        let zero = new!(self, Long, "mov.u64 0");
        if takes_one_turn && team.members == 1 {
            // A literal length lets the driver's compiler fold every guard away.
            let left = new!(self, Word, "mov.u32 {len}");
            return self.add_terms(adding, zero, Turn::Ragged(left), len.max(1));
        }

        let has_whole_turns = (terms > GROUP || round.tries_the_shortcut())
            && len >= 2 * terms * team.members * team.blocks;
        let len = self.known("n", len as u64);
        let (start, end) = match team.blocks {
            1 => (zero, len),
            _ => {
                let tile = new!(self, Long, "mul.wide.u32 {members}, {}", team.tile / team.members);
                self.share([*block, *blocks], len, tile)
            }
        };
        let first = new!(self, Long, "mad.wide.u32 {member}, {}, {start}", team.run);
        let turn = |this: &mut Self, kind: Turn, terms: usize| {
            this.add_terms(adding, first, kind, terms);
            emit!(this, "mad.wide.u32 {first}, {members}, {terms}, {first}");
        };
        let ragged_turn = |this: &mut Self, terms: usize| {
            let left = this.left(first, end);
            turn(this, Turn::Ragged(left), terms)
        };
        if takes_one_turn {
            return ragged_turn(self, terms);
        }
        if !has_whole_turns {
            return self.repeat(first, end, |this| ragged_turn(this, terms));
        }
        // Guards would be half of a short program's instructions. So a first loop with no guards takes the turns in
        // which every term exists, and a second loop takes the rest. It also takes over from a turn that overflows.
        let reach =
            new!(self, Word, "mad.lo.u32 {members}, {}, {}", terms - team.run, team.run - 1);
        let reach = new!(self, Long, "cvt.u64.u32 {reach}");
        let whole_end = new!(self, Long, "sub.s64 {end}, {reach}");
        let whole_end = new!(self, Long, "max.s64 {whole_end}, 0");
        let second_loop = self.label();
        let whole =
            if round.tries_the_shortcut() { Turn::Tried(&second_loop) } else { Turn::Whole };
        self.repeat(first, whole_end, |this| turn(this, whole, terms));
        self.place(&second_loop);
        self.repeat(first, end, |this| ragged_turn(this, terms.min(2 * GROUP)));
    }

    /// The batch of this member's next `terms` terms from the index `first`, how many terms of each run exist, and
    /// the index of each run.
    fn own_terms<'a>(
        &mut self,
        adding: &Adding<'a>,
        first: Register,
        kind: Turn,
        terms: usize,
    ) -> (Batch<'a>, Words, Vec<Register>) {
        let Adding { reducing, seat, work, here, .. } = adding;
        let (Reducing { team, reduced, kept, lanes, .. }, width) =
            (reducing, reducing.lanes / reducing.places());
        let apart = new!(self, Word, "mul.lo.u32 {}, {}", seat.members, team.run);
        let (mut runs, mut counts, mut indices) = (Vec::<Run>::new(), Vec::new(), Vec::new());
        for term in (0..terms).step_by(width) {
            // A member's run of adjacent terms is one run of the batch, unless the lines are too short for that.
            let (turn, within) = (term / team.run, term % team.run);
            let index = new!(self, Long, "mad.wide.u32 {apart}, {turn}, {first}");
            let index = new!(self, Long, "add.u64 {index}, {within}");
            indices.push(index);
            let places = match runs.last() {
                Some(before) if reduced.len() == 1 && width == team.run => {
                    let apart = new!(self, Long, "cvt.u64.u32 {apart}");
                    self.stepped(&before.places, kept.len(), apart)
                }
                _ => self.at_index(here, kept.len(), reduced, index),
            };
            let Turn::Ragged(left) = kind else {
                let exists =
                    if reducing.places() > 1 { Exists::Below(work.left) } else { Exists::All };
                runs.push(Run { places, exists });
                counts.push(new!(self, Word, "mov.u32 {width}"));
                continue;
            };
            let left = new!(self, Word, "mad.lo.s32 {apart}, -{turn}, {left}");
            let left = new!(self, Word, "sub.s32 {left}, {within}");
            let some = new!(self, Word, "max.s32 {left}, 0");
            let count = new!(self, Word, "min.s32 {some}, {width}");
            let lanes_left = if team.is_along {
                left
            } else {
                new!(self, Word, "mul.lo.s32 {count}, {}", work.left)
            };
            runs.push(Run { places, exists: Exists::Below(lanes_left) });
            counts.push(count);
        }
        (Batch { runs, lanes: *lanes, axis: reducing.lane_axis() }, counts, indices)
    }

    /// Runs the program on this member's next `terms` terms, and adds what it yields.
    fn add_terms(&mut self, adding: &Adding, first: Register, kind: Turn, terms: usize) {
        let Adding {
            reducing,
            round: Round { before, totals: kinds, stashes, .. },
            work,
            totals,
            ..
        } = adding;
        let ((batch, counts, indices), mut loaded) =
            (self.own_terms(adding, first, kind, terms), Loaded::default());
        self.load_batch(&batch, &mut loaded);
        if let Some((ahead, exists)) = work.next {
            batch.runs.iter().for_each(|run| self.prefetch(&run.places, ahead, exists));
        }
        let stashed = reducing
            .stash
            .zip(work.row)
            .map(|(stash, row)| self.stashed(stash, row, &batch, &indices));
        let recalls =
            before.lines.iter().any(|line| line.instruction == Instruction::CoreResult(0));
        let recalled =
            stashed.as_ref().filter(|_| recalls).map_or(Vec::new(), |stashed| self.recall(stashed));
        let (elements, places) = (self.run_batch(&batch, &loaded, &recalled), reducing.places());

        // A tried turn adds to copies of the totals, which it keeps only if none ends up doubtful.
        let (is_tried, mut sums) = (matches!(kind, Turn::Tried(_)), totals.to_vec());
        for (total, words) in sums.iter_mut().filter(|_| is_tried) {
            let old = std::mem::replace(words, self.words(total.bytes));
            self.assign(words, &old);
        }
        let mut doubts = vec![None; totals.len()];
        for (elements, counts) in
            elements.chunks(GROUP * places).zip(counts.chunks(GROUP * places / batch.lanes))
        {
            let add = |sum, count: &Register| new!(self, Word, "add.s32 {sum}, {count}");
            let count = vec![counts[1..].iter().fold(counts[0], add)];
            for (k, total) in sums.iter().enumerate() {
                let own = |yielded: usize| {
                    let own_place = elements.iter().skip(k / kinds.len()).step_by(places);
                    own_place.map(move |values| &values[before.yields[yielded]])
                };
                let (terms, numbers) = (own(k % kinds.len()), own(kinds.len()));
                if is_tried && total.0.has_shortcut {
                    doubts[k] = Some(self.try_to_add(total, terms, numbers));
                } else {
                    self.add_to_total(total, terms, numbers, &count);
                }
            }
        }
        if let Turn::Tried(checked_loop) = kind {
            let either = |one, other| new!(self, Flag, "or.pred {one}, {other}");
            let is_doubtful = doubts.into_iter().flatten().reduce(either);
            emit!(self, "@{} bra {checked_loop}", is_doubtful.expect("some total has a shortcut"));
            self.assign(&words_of(totals), &words_of(&sums));
        }
        // This comes last, because a turn that is made again must recall the same values.
        if let (Some(stashed), true, &[.., line]) = (&stashed, stashes, &before.yields[..]) {
            self.stash(stashed, elements.iter().map(|values| &values[line]));
        }
    }
}
