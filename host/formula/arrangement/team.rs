//! The arrangement of a pass with totals.

use super::{MOST_UNROLLED, PACK_BYTES};
use crate::formula::{Cursor, Pass};
use argand_kernels::formula::GROUP;
use argand_kernels::skeleton::{COUNTER_BYTES, MAX_REDUCTION_BLOCKS, SCRATCH_BYTES, THREADS};

/// Threads that keep any card busy.
const BUSY_THREADS: usize = 1 << 18;

/// The blocks that share long totals between them.
const SHARING_BLOCKS: usize = 3072;

const CACHE_LINE_BYTES: usize = 128;

/// Below this many elements, a ragged run is much of a line's work.
const SHORT_LINE: usize = 128;

/// The threads that make each total.
///
/// 1. The terms are cut into tiles of `members` · `terms`, and each of `blocks` takes its tapered share.
/// 2. The members take runs of [`run`](Self::run) terms in turn, and add theirs four at a time.
/// 3. They merge pairwise, neighbours first.
/// 4. If there are several blocks, their totals are dealt to the members in turn, and merged as in 3.
#[derive(Clone, Copy)]
pub struct Team {
    /// Whether neighbours in memory are terms of one total, and not of neighbouring totals.
    pub is_along: bool,
    /// The neighbours in memory that a thread takes together.
    pub lanes: usize,
    pub terms: usize,
    /// A power of two.
    pub members: usize,
    pub blocks: usize,
    /// The teams in a block.
    pub slots: usize,
    /// About how many totals a team makes, one after another.
    pub turns: usize,
}

impl Team {
    pub fn run(&self) -> usize {
        if self.is_along { self.lanes } else { 1 }
    }

    /// The places along the kept axes that a team takes.
    pub fn places(&self) -> usize {
        if self.is_along { 1 } else { self.lanes }
    }

    pub fn tile(&self) -> usize {
        self.members * self.terms
    }
}

impl Pass {
    pub(super) fn team(&self, is_along: bool, lead: Option<Cursor>) -> Team {
        let (cost, len) = (self.cost(), self.reduced_len());
        let (axis, lens) =
            if is_along { (self.kept.len(), &self.reduced) } else { (0, &self.kept) };
        let mut most_lanes =
            if is_along { GROUP } else { (MOST_UNROLLED / (GROUP * cost)).min(GROUP) };
        if let [line @ 1..SHORT_LINE, ..] = lens[..]
            && !self.kept.is_empty()
        {
            most_lanes = most_lanes.min(1 << line.trailing_zeros());
        }
        let lanes = self.lanes(lead, axis, lens, most_lanes);
        let mut team =
            Team { is_along, lanes, terms: GROUP, members: 1, blocks: 1, slots: 1, turns: 1 };

        // What a team loads for each of its terms.
        let bytes = if lens.is_empty() { 0 } else { team.places() * self.traffic(axis).0 };
        let wants_more = bytes <= if is_along { 4 * PACK_BYTES } else { PACK_BYTES / 2 };
        if wants_more && len > GROUP && 2 * GROUP * team.places() * cost <= MOST_UNROLLED {
            team.terms = 2 * GROUP;
        }
        let teams = self.kept_len().div_ceil(team.places());
        (team.members, team.slots) = self.block_of(&team, teams, bytes);

        let (groups, tiles) = (teams.div_ceil(team.slots), len.div_ceil(team.tile()));
        if team.members > 1 && groups <= MAX_REDUCTION_BLOCKS {
            let room =
                (SCRATCH_BYTES - COUNTER_BYTES) / (groups * team.slots * self.record_bytes(&team));
            team.blocks = tiles.min(room).min(SHARING_BLOCKS / groups).max(1);
        }
        // The card cannot start threads fast enough if each loads so little.
        let is_brief = team.members == 1 && len <= team.terms && len * bytes <= PACK_BYTES / 2;
        if is_brief && self.kept.len() == 1 && i32::try_from(groups).is_ok() {
            team.turns = 8;
        }
        team
    }

    /// The members of each of so many teams, and the teams in a block.
    fn block_of(&self, team: &Team, teams: usize, bytes: usize) -> (usize, usize) {
        let len = self.reduced_len();
        let useful = len.div_ceil(team.terms).clamp(1, THREADS).next_power_of_two();
        let to_be_busy = (BUSY_THREADS / teams).max(1).next_power_of_two();
        if team.is_along {
            // Enough to read whole sectors, and few enough that each does more adding than merging.
            let fewest =
                if (1..CACHE_LINE_BYTES).contains(&len.saturating_mul(bytes)) { 1 } else { 4 };
            let to_coalesce = (len / (4 * team.terms)).clamp(fewest, 32).next_power_of_two();
            let members = useful.min(to_coalesce.max(to_be_busy));
            return (members, teams.min(THREADS / members));
        }
        // A block is at least a few cache lines wide, or as wide as the lines in memory.
        let line = self.kept[0].div_ceil(team.lanes);
        let narrowest = line.div_ceil(line.div_ceil(16));
        let to_coalesce = if line < 8 { (32 / line).next_power_of_two() } else { 1 };
        let most = 1 << (THREADS / narrowest).ilog2();
        let members = useful.min(to_coalesce.max(to_be_busy)).min(most);
        (members, if members == most { narrowest } else { teams.min(THREADS / members) })
    }

    /// What a team leaves in scratch memory: each of its running totals.
    pub fn record_bytes(&self, team: &Team) -> usize {
        (team.places() * self.totals.iter().map(|known| known.total.bytes).sum::<usize>())
            .next_multiple_of(8)
    }
}
