//! The kernels that add up what a chain yields, in the order of the reduction's team.

use super::Totalled;
use crate::formula::cores::reduction::{Running, Team};
use crate::formula::cores::transform::chain::Teams;
use crate::formula::cores::transform::exchange::Block;
use crate::formula::cores::transform::term_tile::TermTile;
use crate::formula::kernel::{Batch, Geometry, Planes, Register, Words, Writer, emit, new};
use argand_kernels::formula::GROUP;

/// One of a group of terms.
struct Term {
    /// Its pencil in the block, and its index along that.
    place: [Register; 2],
    number: Words,
    exists: Register,
}

impl Writer {
    pub(super) fn totals_along(
        &mut self,
        totalled: &Totalled,
        teams: Teams,
        tile: TermTile,
    ) -> Geometry {
        let (Totalled { chain, after, .. }, Team { members, run, .. }) =
            (totalled, totalled.team.clone());
        let mut block = Block::new(self, teams, chain.room);
        let terms =
            self.transform_pencils(&mut block, chain, Some(tile)).expect("it was given a tile");
        self.barrier();

        let (thread, threads) = (new!(self, Word, "mov.u32 %tid.x"), teams.threads * teams.pencils);
        let own_pencil = self.pencil_in_order(&block, thread);
        let (zero, all) =
            (new!(self, Word, "mov.u32 0"), self.known("lines", chain.pencils() as u64));
        let first_pencil = self.pencil_in_order(&block, zero);
        let left = self.left(first_pencil, all);
        let pencils = new!(self, Word, "min.u32 {left}, {}", teams.pencils);
        let seats = new!(self, Word, "mul.lo.u32 {pencils}, {members}");
        let start = new!(self, Word, "add.u32 {terms}, {}", tile.end());
        // The running totals of each member of each team.
        let records =
            Planes { start, count: teams.pencils * members, words: totalled.total_words() };

        let seat = new!(self, Word, "mov.u32 {thread}");
        self.repeat(seat, seats, |this| {
            let ((pencil, member), len) = (this.divided(seat, members), totalled.len());
            let totals = this.new_totals(totalled.totals.iter().copied());
            let first = new!(this, Word, "mul.lo.u32 {member}, {run}");
            this.repeat(first, len, |this| {
                let group: [_; GROUP] = std::array::from_fn(|k| {
                    let index =
                        new!(this, Word, "add.u32 {first}, {}", k / run * run * members + k % run);
                    let exists = new!(this, Flag, "setp.lt.u32 {index}, {len}");
                    Term { place: [pencil, index], number: vec![index, zero], exists }
                });
                this.add_from_tile(&totals, tile, terms, &group);
                emit!(this, "add.u32 {first}, {first}, {}", GROUP * members);
            });
            this.store_record(records, seat, &totals);
            emit!(this, "add.u32 {seat}, {seat}, {threads}");
        });
        self.barrier();

        let distance = new!(self, Word, "mov.u32 1");
        self.repeat(distance, members, |this| {
            let both = new!(this, Word, "shl.b32 {distance}, 1");
            let seat = new!(this, Word, "mul.lo.u32 {thread}, {both}");
            this.repeat(seat, seats, |this| {
                let other = new!(this, Word, "add.u32 {seat}, {distance}");
                let [ours, theirs] =
                    [seat, other].map(|seat| this.load_record(totalled, records, seat));
                for (ours, theirs) in ours.iter().zip(&theirs) {
                    this.step(ours, "merge", [(0, &ours.1), (1, &theirs.1)]);
                }
                this.store_record(records, seat, &ours);
                emit!(this, "mad.lo.u32 {seat}, {both}, {threads}, {seat}");
            });
            this.barrier();
            emit!(this, "mov.u32 {distance}, {both}");
        });

        let finishes = new!(self, Flag, "setp.lt.u32 {thread}, {pencils}");
        self.when(finishes, |this| {
            let seat = new!(this, Word, "mul.lo.u32 {thread}, {members}");
            let totals = this.load_record(totalled, records, seat);
            let (results, starts) =
                (totals.iter().map(|total| this.results(total)).collect(), this.starts(after));
            let places = this.at_index(&starts, 1, &after.dim[1..], own_pencil);
            this.load_and_run(&Batch::single(places, None), &[results]);
        });
        self.chain_geometry(&block, [chain.pencils().div_ceil(teams.pencils), 1])
    }

    /// Emits a reduction across the pencils, in which each total has `len` terms. The threads of [`GROUP`] pencils form
    /// a *crew*, which does one team member's work for a whole pencil of totals. The grid's y counts the team's blocks.
    pub(super) fn totals_across(
        &mut self,
        totalled: &Totalled,
        teams: Teams,
        tile: TermTile,
        len: usize,
    ) -> Geometry {
        let (Totalled { chain, team, after, .. }, members) = (totalled, totalled.team.members);
        let (lines, crews) = (chain.pencils() / len, teams.pencils / GROUP);
        let mut block = Block::new(self, teams, chain.room);
        let (pencil, thread) = block.seat(false);
        let (crew, place_in_group) = self.divided(pencil, GROUP);
        let [across, share, shares] =
            ["ctaid.x", "ctaid.y", "nctaid.y"].map(|name| new!(self, Word, "mov.u32 %{name}"));
        let own_crew = new!(self, Long, "cvt.u64.u32 {crew}");
        let seat = new!(self, Long, "mad.wide.u32 {across}, {crews}, {own_crew}");
        let line = new!(self, Long, "shr.u64 {seat}, {}", members.ilog2());
        let member = new!(self, Long, "and.b64 {seat}, {}", members - 1);
        let (all_lines, terms_of_one) =
            (self.known("lines", lines as u64), self.known("n", len as u64));
        let has_a_line = new!(self, Flag, "setp.lt.u64 {line}, {all_lines}");

        // The thread's own totals, among those of its crew.
        let (crew_size, kinds) = (GROUP * teams.threads, totalled.totals.iter().copied());
        let in_crew = new!(self, Word, "mad.lo.u32 {place_in_group}, {}, {thread}", teams.threads);
        let own = Vec::from_iter(
            (0..totalled.len())
                .step_by(crew_size)
                .map(|first| (first, self.new_totals(kinds.clone()))),
        );
        let index_of = |this: &mut Self, first: usize| {
            let index = new!(this, Word, "add.u32 {in_crew}, {first}");
            let is_inside = new!(this, Flag, "setp.lt.u32 {index}, {}", totalled.len());
            (index, new!(this, Flag, "and.pred {is_inside}, {has_a_line}"))
        };

        let tile_of_terms = self.known("tile", team.tile as u64);
        let (top, end) = self.share([share, shares], terms_of_one, tile_of_terms);
        // From the second turn on, the last turn's terms are still being read.
        block.is_being_read = true;
        self.repeat(top, end, |this| {
            let first = new!(this, Long, "add.u64 {top}, {member}");
            let number = new!(this, Long, "mad.wide.u32 {place_in_group}, {members}, {first}");
            let is_in_share = new!(this, Flag, "setp.lt.u64 {number}, {end}");
            block.chosen = Some((
                new!(this, Long, "mad.lo.u64 {line}, {terms_of_one}, {number}"),
                new!(this, Flag, "and.pred {is_in_share}, {has_a_line}"),
            ));
            let terms =
                this.transform_pencils(&mut block, chain, Some(tile)).expect("it was given a tile");
            this.barrier();
            for (first_index, totals) in &own {
                let (index, is_inside) = index_of(this, *first_index);
                let group: [_; GROUP] = std::array::from_fn(|k| {
                    let pencil = new!(this, Word, "mad.lo.u32 {crew}, {GROUP}, {k}");
                    let number = new!(this, Long, "add.u64 {first}, {}", k * members);
                    let is_in_share = new!(this, Flag, "setp.lt.u64 {number}, {end}");
                    let exists = new!(this, Flag, "and.pred {is_in_share}, {is_inside}");
                    Term { place: [pencil, index], number: this.as_words(number), exists }
                });
                this.add_from_tile(totals, tile, terms, &group);
            }
            emit!(this, "add.u64 {top}, {top}, {}", GROUP * members);
        });

        // The running totals have one more axis, which counts the members of all the blocks.
        let record = new!(self, Long, "mad.wide.u32 {share}, {members}, {member}");
        let (line, starts) =
            (new!(self, Long, "mad.lo.u64 {record}, {all_lines}, {line}"), self.starts(after));
        let start = self.at_index(&starts, 1, &after.dim[1..], line);
        for (first, totals) in &own {
            let (index, exists) = index_of(self, *first);
            let results = match totalled.is_partial {
                true => {
                    let mut words = Vec::from_iter(totals.iter().flat_map(|total| total.1.clone()));
                    words.resize(words.len().next_multiple_of(2), words[0]);
                    vec![words]
                }
                false => totals.iter().map(|total| self.results(total)).collect(),
            };
            let batch = Batch::single(self.nudged(&start, 0, index), Some(exists));
            self.load_and_run(&batch, &[results]);
        }
        self.chain_geometry(&block, [(lines * members).div_ceil(crews), team.blocks])
    }

    /// Adds a group of terms from the tile to the running totals. The terms that exist must come first.
    fn add_from_tile(
        &mut self,
        totals: &[Running],
        tile: TermTile,
        start: Register,
        group: &[Term; GROUP],
    ) {
        let count = vec![new!(self, Word, "mov.u32 0")];
        let mut words = group.each_ref().map(|&Term { place, exists, .. }| {
            emit!(self, "@{exists} add.u32 {0}, {0}, 1", count[0]);
            self.load_terms(tile, start, place, exists).into_iter()
        });
        for total in totals {
            let terms =
                words.each_mut().map(|words| words.take(total.0.term_bytes.div_ceil(4)).collect());
            self.add_to_total(total, terms.iter(), group.iter().map(|term| &term.number), &count);
        }
    }

    fn store_record(&mut self, records: Planes, seat: Register, totals: &[Running]) {
        self.store_planes(
            records,
            seat,
            &totals.iter().flat_map(|total| total.1.clone()).collect(),
        );
    }

    fn load_record(
        &mut self,
        totalled: &Totalled,
        records: Planes,
        seat: Register,
    ) -> Vec<Running> {
        let mut words = self.load_planes(records, seat).into_iter();
        totalled
            .totals
            .iter()
            .map(|&total| (total, words.by_ref().take(total.bytes / 4).collect()))
            .collect()
    }
}
