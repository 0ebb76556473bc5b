//! A reduction in the pass of the transforms that make its terms, which then never reach memory.
//!
//! The scheduler made it a pass of its own, and its [`Team`] fixed the order of its additions. This loop keeps that
//! order, so it serves only where the pencils suit it:
//!
//! - *Along* the pencils, as in a search of each spectrum. A block then has all the terms of its totals.
//! - *Across* them, as in an averaged spectrum. A block then transforms a group of one member's terms at a time.
//!   If a total has several members, a GPU needs a small second kernel to merge them.

mod kernel;
mod splice;

use super::chain::{Chain, Teams};
use super::cpu::Worker;
use super::exchange::Block;
use super::term_tile::TermTile;
use crate::description::TotalDescription;
use crate::formula::cores::reduction::Team;
use crate::formula::cores::reduction::cpu::Tally;
use crate::formula::cores::reduction::sources::Source;
use crate::formula::cores::{Loop, Pass, Recipe, Site};
use crate::formula::interpreter::Context;
use crate::formula::kernel::{Geometry, Writer};
use crate::formula::program::{Cursor, Instruction, Program};
use crate::formula::tables::Table;
use crate::formula::types::elements;
use argand_kernels::formula::GROUP;
use std::collections::VecDeque;
use std::ops::Range;

/// The most words of running totals that a thread keeps through its transforms.
const MOST_KEPT_WORDS: usize = 64;

pub struct Totalled {
    /// The chain. Its last program yields a term for each total, and then the terms' index if any total needs it. For a
    /// reduction across the pencils, the axes after the first count the terms of a total, and then the totals.
    chain: Chain,
    totals: Vec<&'static TotalDescription>,
    team: Team,
    /// For a reduction across the pencils, the number of terms in each total.
    across: Option<usize>,
    /// The program that runs on the totals. Its axis 0 runs along a pencil, or has length 1.
    after: Program,
    /// Whether `after` gets unfinished running totals, and only stores them for the second kernel.
    is_partial: bool,
}

/// The loops for a chain and the pass after it, if that is a reduction which can join it.
pub fn joined(
    chain: &Chain,
    later: &mut VecDeque<Pass>,
    site: &mut Site,
) -> Option<Vec<Box<dyn Loop>>> {
    let next @ Pass { core: Some(Recipe::Reduction(recipe)), .. } = later.front()? else {
        return None;
    };
    let mut totalled = splice::spliced(chain, next, recipe, later.range(1..))?;
    totalled.layout()?;
    let (shares, mut merging) = (recipe.team.blocks * recipe.team.members, None);
    if totalled.across.is_some() && shares > 1 && site.target.is_gpu {
        let (mut dim, bytes) = (totalled.after.dim.clone(), recipe.record_bytes());
        dim.try_push(shares).ok()?;
        let records = site.new_temporary(elements(&dim) as u128 * bytes as u128);
        let mut after = Program { dim, ..Program::default() };
        let cursor = after.cursor_for(Cursor::of_temporary(records, bytes, &after.dim));
        after.stores = vec![(cursor, after.line_for(Instruction::CoreResult(0), bytes, &[]))];
        (totalled.after, totalled.is_partial) = (after, true);
        merging = Some(recipe.resumed(records, next.after.clone(), site));
    }
    later.pop_front();
    Some([Box::new(totalled) as Box<dyn Loop>].into_iter().chain(merging).collect())
}

impl Totalled {
    fn last(&self) -> &Program {
        &self.chain.programs[self.chain.links.len()]
    }

    /// The length of a pencil of terms.
    fn len(&self) -> usize {
        self.last().dim[0]
    }

    /// The words that one running total of each kind take together.
    fn total_words(&self) -> usize {
        self.totals.iter().map(|total| total.bytes / 4).sum()
    }

    /// `None` if a block has no room for the terms or the totals.
    fn layout(&self) -> Option<(Teams, TermTile)> {
        let teams = self.chain.teams()?;
        // Along the pencils, the members merge their totals in shared memory.
        let members = if self.across.is_some() { 0 } else { teams.pencils * self.team.members };
        let words = self.totals.iter().map(|total| total.term_bytes.div_ceil(4)).sum();
        let terms =
            TermTile::new(teams.pencils, self.len(), words, 4 * members * self.total_words());
        let link = self.chain.links[self.chain.links.len() - 1];
        let held = match self.last().reads_any_held() {
            true => Block::most_filled(teams.pencils, link.held_len(), link.bytes()),
            false => 0,
        };
        let fits = held + terms.bytes <= self.chain.room
            && self.chain.kept_words.div_ceil(teams.threads) <= MOST_KEPT_WORDS;
        fits.then_some((teams, terms))
    }
}

impl Loop for Totalled {
    fn summary(&self) -> String {
        let names = Vec::from_iter(self.totals.iter().map(|total| total.name.0)).join(" and ");
        let direction = if self.across.is_some() { "across them" } else { "along each" };
        format!("{}, then {names} {direction}", self.chain.summary())
    }

    fn programs(&self) -> Vec<&Program> {
        self.chain.programs.iter().chain([&self.after]).collect()
    }

    fn tables(&self) -> Vec<Table> {
        self.chain.tables()
    }

    fn own_work(&self) -> f64 {
        self.chain.own_work()
    }

    fn write(&self, writer: &mut Writer) -> Geometry {
        let (teams, terms) = self.layout().expect("it was made because it fits");
        match self.across {
            Some(len) => writer.totals_across(self, teams, terms, len),
            None => writer.totals_along(self, teams, terms),
        }
    }

    unsafe fn interpret(&self, context: &Context) {
        let (team, width, kept) = (&self.team, self.chain.cpu_width(), self.after.len());
        let (len, places, depth) = match self.across {
            Some(len) => (len, self.len(), width.next_multiple_of(GROUP * team.members).min(len)),
            None => (self.len(), width.min(kept), self.len()),
        };
        let (kinds, is_along, after) = (&self.totals, self.across.is_none(), &self.after);
        let tally = Tally {
            team,
            kinds,
            kept,
            len,
            places,
            depth,
            is_along,
            in_place: None,
            gate: None,
            after,
        };
        let new_source =
            || Transformed { totalled: self, worker: Worker::new(&self.chain, context) };
        // SAFETY: the caller's conditions.
        unsafe { tally.run(context, new_source) }
    }
}

struct Transformed<'a> {
    totalled: &'a Totalled,
    worker: Worker<'a>,
}

impl Source for Transformed<'_> {
    unsafe fn make(&mut self, places: Range<usize>, terms: Range<usize>, arrays: &mut [*mut u8]) {
        let first = self.totalled.across.map(|len| places.start / self.totalled.len() * len);
        let pencils = first.map_or(places, |first| first + terms.start..first + terms.end);
        // SAFETY: the caller's conditions, and a batch is of whole pencils.
        unsafe { self.worker.run(pencils, arrays) }
    }
}
