//! Arranges a reduction's pass as a loop.
//!
//! A team whose row fits on the chip may go through that row several times, as a normalisation does:
//! once for its sum, and again to divide by the sum. Each time is a *round*. The scheduler made each round a separate
//! pass. Here later rounds join the first one's loop, and so find the row in a cache instead of in memory.

use super::stash::Stash;
use super::team::Team;
use super::{Recipe, cpu};
use crate::description::TotalDescription;
use crate::formula::cores::contract::{MOST_LOADED_WORDS, MOST_UNROLLED};
use crate::formula::cores::{self, Loop, Pass, Site};
use crate::formula::interpreter::Context;
use crate::formula::kernel::{Geometry, Writer};
use crate::formula::program::{Base, Cursor, MAX_PARAMETERS, PACK_BYTES, Program, dividing};
use crate::formula::types::{Dim, elements, sort_by_key};
use crate::region::MAX_AXES;
use argand_kernels::formula::GROUP;
use argand_kernels::skeleton::{COUNTER_BYTES, SCRATCH_BYTES};
use std::cmp::Reverse;
use std::collections::VecDeque;

/// The most rounds in one loop, and the most instructions that a later round may have for an element.
const MOST_ROUNDS: usize = 4;
const MOST_ROUND_COST: usize = 1024;

/// About how many instructions it takes to add a term to a total.
const COST_OF_A_TERM: usize = 20;

/// The bytes that each thread must have in flight, for a card to reach its memory bandwidth.
const BYTES_IN_FLIGHT: usize = 32;

pub struct Reducing {
    /// The lengths of the kept axes and of the reduced axes, each with the fastest first. A program over the terms has
    /// the kept axes and then the reduced axes. A program over the totals has only the kept axes.
    pub kept: Dim,
    pub reduced: Dim,
    pub team: Team,
    pub rounds: Vec<Round>,
    pub gate: Option<Program>,
    /// How many adjacent elements a thread takes together.
    pub lanes: usize,
    /// About how many totals a team makes, one after another.
    pub turns: usize,
    /// The temporary for the blocks' partial totals, if they do not fit in the stream's scratch memory.
    pub workspace: Option<usize>,
    /// Whether an earlier kernel has done steps 1 and 2 of the team's order. The terms are then its running totals.
    pub is_resumed: bool,
    pub stash: Option<Stash>,
}

pub struct Round {
    /// The program over the terms. It yields a term for each total, and then the terms' number if any total needs it.
    pub before: Program,
    /// This may be empty in the last round, which is then only elementwise.
    pub totals: Vec<&'static TotalDescription>,
    /// The program over the totals.
    pub after: Program,
    /// Whether the last of `before`'s yields is a value to stash, which the next round has as its core result.
    pub stashes: bool,
}

impl Recipe {
    pub fn arranged(
        mut self,
        mut before: Vec<Program>,
        after: Program,
        later: &mut VecDeque<Pass>,
        site: &mut Site,
    ) -> Box<dyn Loop> {
        let gate = before.drain(1..).next().map(Program::squeezed);
        let mut rounds = vec![self.round(before.remove(0), self.totals.clone(), after)];
        while let Some(round) = later.front().and_then(|pass| self.next_round(&rounds, pass)) {
            self.totals.extend(&round.totals);
            rounds.push(round);
            later.pop_front();
        }

        let reducing = Reducing::new(self, rounds, gate).with_workspace(site);
        Box::new(if site.target.is_gpu { reducing.with_stash(later) } else { reducing })
    }

    /// The size of the running totals of one member at one place.
    pub fn record_bytes(&self) -> usize {
        self.totals.iter().map(|total| total.bytes).sum::<usize>().next_multiple_of(8)
    }

    /// The loop that merges the running totals which an earlier kernel has left in the temporary `records`. That holds
    /// one row-major array of running totals for each member of each block in turn.
    pub fn resumed(&self, records: usize, after: Program, site: &mut Site) -> Box<dyn Loop> {
        let mut space = Dim::from_iter(self.kept_axes().map(|axis| self.space[axis]));
        let team = Team { reduced: Dim::from_iter([space.len()]), ..self.team.clone() };
        space.push(team.blocks * team.members);

        let (mut before, bytes) =
            (Program { dim: space.clone(), ..Program::default() }, self.record_bytes());
        let records = before.load_for(Cursor::of_temporary(records, bytes, &space));
        before.yields.push(records);
        let round =
            Round { before, totals: self.totals.clone(), after: after.squeezed(), stashes: false };
        let reducing = Reducing::new(Self { space, team, ..self.clone() }, vec![round], None);
        Box::new(Reducing { is_resumed: true, ..reducing }.with_workspace(site))
    }

    pub fn kept_axes(&self) -> impl Iterator<Item = usize> {
        (0..self.space.len()).filter(|axis| !self.team.reduced.contains(axis))
    }

    pub fn round(
        &self,
        before: Program,
        totals: Vec<&'static TotalDescription>,
        after: Program,
    ) -> Round {
        let mut before = before.squeezed();
        if totals.iter().any(|total| total.is_numbered) {
            // Terms are numbered row-major, whatever order they are taken in.
            let (mut strides, mut next) = ([0; MAX_AXES], 1);
            for axis in (0..self.space.len()).filter(|axis| self.team.reduced.contains(axis)) {
                (strides[axis], next) = (next, next * self.space[axis] as isize);
            }
            let number = before.push_count(strides);
            before.yields.push(number);
        }
        Round { before, totals, after: after.squeezed(), stashes: false }
    }

    /// Turns the pass into a further round, if each team would depend only on its own earlier loads and stores.
    fn next_round(&self, rounds: &[Round], pass: &Pass) -> Option<Round> {
        let has_room = rounds.len() < MOST_ROUNDS && !rounds[rounds.len() - 1].totals.is_empty();
        let totals = match &pass.core {
            _ if !has_room || !self.team.fits_on_chip || self.is_gated => return None,
            _ if pass.overwrites_an_input => return None,
            None => Vec::new(),
            Some(cores::Recipe::Reduction(other))
                if self.team_for_both(other)?.adds_like(&self.team) =>
            {
                other.totals.clone()
            }
            Some(_) => return None,
        };
        let round = self.round(pass.before[0].clone(), totals, pass.after.clone());
        let programs =
            || rounds.iter().chain([&round]).flat_map(|round| [&round.before, &round.after]);
        let is_small = round.before.cost() <= MOST_ROUND_COST
            && round.before.reads().count() <= MOST_LOADED_WORDS / GROUP
            && programs().map(Program::parameters).sum::<usize>() <= MAX_PARAMETERS / 2;
        if round.before.dim != self.space || !is_small {
            return None;
        }

        let (mut meets_one, own) = (false, self.accesses(&round));
        for earlier in rounds.iter().flat_map(|round| self.accesses(round)) {
            for access in
                own.iter().filter(|own| own.base == earlier.base && (own.writes || earlier.writes))
            {
                access.place.filter(|_| access.place == earlier.place)?;
                meets_one = true;
            }
        }
        meets_one.then_some(round)
    }

    fn accesses(&self, round: &Round) -> Vec<Access> {
        let mut accesses = Vec::new();
        for (program, axes) in [
            (&round.before, (0..self.space.len()).collect::<Dim>()),
            (&round.after, self.kept_axes().collect()),
        ] {
            let access = |k: usize, writes, is_scattered: bool| {
                let (Cursor { base, offset, strides: own, .. }, mut strides) =
                    (program.cursors[k], [0; MAX_AXES]);
                axes.iter().zip(own).for_each(|(&axis, stride)| strides[axis] = stride);
                Access { base, writes, place: (!is_scattered).then_some((offset, strides)) }
            };
            accesses.extend(program.reads().map(|(k, has_offset)| access(k, false, has_offset)));
            accesses.extend(program.writes().map(|k| access(k, true, false)));
        }
        accesses
    }
}

/// A load or a store.
struct Access {
    base: Option<Base>,
    writes: bool,
    /// Its offset, and its strides along the terms' axes. It is `None` for a gather that computes its offsets.
    place: Option<(isize, [isize; MAX_AXES])>,
}

impl Reducing {
    fn new(recipe: Recipe, mut rounds: Vec<Round>, mut gate: Option<Program>) -> Self {
        let first = &rounds[0].before;
        let mut leading: Vec<_> =
            first.writes().chain(first.reads().map(|(cursor, _)| cursor)).collect();
        sort_by_key(&mut leading, |&k| Reverse(first.cursors[k].footprint(&first.dim)));
        let kept = first.fastest_first(recipe.kept_axes(), &leading);
        let among_kept: Dim = kept
            .iter()
            .filter_map(|axis| recipe.kept_axes().position(|own| own == *axis))
            .collect();

        let (mut over_terms, mut over_totals) = (Vec::new(), Vec::from_iter(&mut gate));
        for Round { before, totals, after, .. } in &mut rounds {
            over_terms.push(before);
            over_totals.extend((!totals.is_empty()).then_some(after));
        }
        over_terms
            .iter_mut()
            .for_each(|program| program.reorder(&[&kept[..], &recipe.team.reduced].concat()));
        over_totals.iter_mut().for_each(|program| program.reorder(&among_kept));
        let mut kept_axes = kept.len();
        for axis in (1..recipe.space.len()).rev().filter(|&axis| axis != kept.len()) {
            let is_kept = axis < kept.len();
            let mut programs: Vec<_> =
                over_terms.iter_mut().chain(over_totals.iter_mut().filter(|_| is_kept)).collect();
            if programs.iter().all(|program| program.can_merge(axis - 1)) {
                programs.iter_mut().for_each(|program| program.merge(axis - 1));
                kept_axes -= usize::from(is_kept);
            }
        }

        let (kept, reduced) = rounds[0].before.dim.split_at(kept_axes);
        let [kept, reduced] = [kept, reduced].map(|lens| lens.iter().copied().collect());
        let mut this = Self {
            kept,
            reduced,
            team: recipe.team,
            rounds,
            gate,
            lanes: 1,
            turns: 1,
            workspace: None,
            is_resumed: false,
            stash: None,
        };
        this.lanes = this.best_lanes();
        // If each thread loads very little, the card cannot start threads fast enough. So each makes several totals.
        let (len, bytes) = (elements(&this.reduced), this.loaded_bytes(&this.rounds[0]));
        let is_brief =
            this.team.members == 1 && len <= this.team.tile && len * bytes <= PACK_BYTES / 2;
        if is_brief && this.kept.len() == 1 && i32::try_from(this.groups()).is_ok() {
            this.turns = 8;
        }
        this
    }

    fn with_workspace(self, site: &mut Site) -> Self {
        let partials = self.groups() * self.team.blocks * self.team.slots * self.record_bytes();
        let outgrows = self.team.blocks > 1 && partials > SCRATCH_BYTES - COUNTER_BYTES;
        Self { workspace: outgrows.then(|| site.new_temporary(partials as u128)), ..self }
    }

    /// The axis along which a thread's lanes lie.
    pub fn lane_axis(&self) -> usize {
        if self.team.is_along { self.kept.len() } else { 0 }
    }

    /// How many neighbouring totals a thread works on.
    pub fn places(&self) -> usize {
        if self.team.is_along { 1 } else { self.lanes }
    }

    /// The number of groups. A group is the totals that one block, or one set of cooperating blocks, makes.
    pub fn groups(&self) -> usize {
        elements(&self.kept).div_ceil(self.places()).div_ceil(self.team.slots)
    }

    /// The size of one team's running totals, as a block stores them for the last block.
    pub fn record_bytes(&self) -> usize {
        (self.places() * self.rounds[0].totals.iter().map(|total| total.bytes).sum::<usize>())
            .next_multiple_of(8)
    }

    /// How many terms a thread loads before it adds any.
    pub fn terms_at_once(&self, round: &Round) -> usize {
        let wants_more = self.loaded_bytes(round)
            <= if self.team.is_along { 4 * PACK_BYTES } else { PACK_BYTES / 2 };
        let len = elements(&self.reduced);
        let has_room = 2 * GROUP * self.places() * round.cost() <= MOST_UNROLLED;
        let mut terms = if wants_more && has_room && len > GROUP { 2 * GROUP } else { GROUP };
        // Narrow terms go in larger batches, so that as many bytes are in flight. A long share takes twice as many,
        // and so does a row that is stashed, since its thread loads nothing in the later rounds.
        let share = len.div_ceil(self.team.members * self.team.blocks);
        let wanted = |terms| {
            if 4 * terms < share || self.stash.is_some() {
                2 * BYTES_IN_FLIGHT
            } else {
                BYTES_IN_FLIGHT
            }
        };
        while terms < share
            && (1..=wanted(terms)).contains(&(2 * terms * self.loaded_bytes(round)))
            && 2 * terms * self.places() * round.cost() <= MOST_UNROLLED
        {
            terms *= 2;
        }
        terms
    }

    /// The bytes that a thread loads for each of its terms.
    fn loaded_bytes(&self, round: &Round) -> usize {
        self.places() * round.before.traffic(self.lane_axis()).0
    }

    /// Chooses `lanes`. A run of lanes must not cross the end of a line, nor make the kernel too large.
    fn best_lanes(&self) -> usize {
        let lens = if self.team.is_along { &self.reduced } else { &self.kept };
        let room = |round: &Round| match self.team.is_along {
            true => GROUP,
            false if self.gate.is_some() => 1,
            false => {
                let words = round.before.traffic(0).0.div_ceil(4).max(1);
                (MOST_UNROLLED / round.cost().max(1)).min(MOST_LOADED_WORDS / words) / GROUP
            }
        };
        dividing(
            if lens.len() > 1 { lens[0] } else { 0 },
            self.rounds.iter().map(room).fold(self.team.lanes, usize::min),
        )
    }
}

impl Round {
    fn cost(&self) -> usize {
        self.before.cost() + COST_OF_A_TERM * self.totals.len()
    }

    /// Whether a thread first adds its terms without the checks for overflow. It must then be able to compute them again,
    /// so their program must store nothing.
    pub fn tries_the_shortcut(&self) -> bool {
        self.before.stores.is_empty() && self.totals.iter().any(|total| total.has_shortcut)
    }
}

impl Loop for Reducing {
    fn summary(&self) -> String {
        let round = |round: &Round| match &round.totals[..] {
            [] => "its elements".into(),
            totals => Vec::from_iter(totals.iter().map(|total| total.name.0)).join(" and "),
        };
        let rounds = Vec::from_iter(self.rounds.iter().map(round)).join(", then ");
        let rarely = if self.gate.is_some() { ", only where a product overflowed" } else { "" };
        let terms = if self.is_resumed { "partial totals" } else { "terms" };
        format!("{} × {} {terms}: {rounds}{rarely}", elements(&self.kept), elements(&self.reduced))
    }

    fn programs(&self) -> Vec<&Program> {
        match &self.gate {
            Some(gate) => vec![gate, &self.rounds[0].after],
            None => self.rounds.iter().flat_map(|round| [&round.before, &round.after]).collect(),
        }
    }

    fn rare_programs(&self) -> Vec<&Program> {
        self.gate.iter().map(|_| &self.rounds[0].before).collect()
    }

    fn workspace(&self) -> Vec<usize> {
        self.workspace.into_iter().collect()
    }

    fn own_work(&self) -> f64 {
        // A total that takes any order needs about one comparison or addition for a term.
        let cost =
            |total: &&TotalDescription| if total.depends_on_order { COST_OF_A_TERM } else { 1 };
        let totals = self.rounds.iter().flat_map(|round| &round.totals);
        totals.map(cost).sum::<usize>() as f64 * self.rounds[0].before.len() as f64
    }

    fn write(&self, writer: &mut Writer) -> Geometry {
        writer.reduction(self)
    }

    unsafe fn interpret(&self, context: &Context) {
        assert!(!self.is_resumed, "only a GPU's plan has such a pass");
        // SAFETY: the caller's conditions.
        self.rounds.iter().for_each(|round| unsafe { cpu::run(self, round, context) });
    }
}
