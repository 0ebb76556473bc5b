//! The arrangement of a pass that runs straight through its elements.

use super::{MOST_UNROLLED, PACK_BYTES};
use crate::formula::{Cursor, Pass};

/// No totals. A thread takes `runs` runs of `lanes` adjacent elements, and so about `turns` times.
pub struct Sweep {
    pub lanes: usize,
    pub runs: usize,
    pub turns: usize,
    /// Whether a new thread prefetches for a later block, which pays where stores are the larger share.
    pub looks_ahead: bool,
}

impl Pass {
    pub(super) fn sweep(&self, lead: Option<Cursor>) -> Sweep {
        let (cost, (loaded, stored)) = (self.cost().max(1), self.traffic(0));
        let mut lanes = self.lanes(lead, 0, &self.kept, MOST_UNROLLED / cost);
        if lead.is_some_and(|lead| lead.width(0, lanes) < lanes * lead.bytes) {
            lanes = 1;
        }
        let is_flat = self.kept.len() == 1;
        let wants_more =
            lanes * (loaded + stored) <= if is_flat { PACK_BYTES } else { 2 * PACK_BYTES };
        let runs = if wants_more && 2 * lanes * cost <= MOST_UNROLLED { 2 } else { 1 };
        let turns = match cost * lanes * runs {
            ..60 => 1,
            _ if loaded > PACK_BYTES && cost < 150 => 1,
            60..120 => 2,
            120..300 => 4,
            _ => 8,
        };
        let looks_ahead = is_flat && (loaded < stored || loaded == stored && turns == 1);
        Sweep { lanes, runs, turns, looks_ahead }
    }
}
