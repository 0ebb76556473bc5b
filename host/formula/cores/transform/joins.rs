//! Joining a chain to the pass after it, which would load what the chain has just stored.
//!
//! The scheduler ends a pass at each value that must reach memory. A backward pass needs many such values from the
//! middle of a chain. A longer chain stores them on its way, and so saves loading each again.

use super::chain::Chain;
use crate::formula::cores::{Pass, Recipe};
use crate::formula::program::{Base, Instruction, MAX_PARAMETERS, Program};
use std::collections::VecDeque;

/// Longer chains take more registers than their saving is worth.
const MOST_LINKS: usize = 3;
const MOST_COST: usize = 400;

impl Chain {
    /// This chain joined with the next pass, if that is also a chain over the same pencils, and joining pays.
    pub fn continued(&self, later: &VecDeque<Pass>) -> Option<Self> {
        let next @ Pass { core: Some(Recipe::Transforms(links)), .. } = later.front()? else {
            return None;
        };
        let (first, rest) = (&next.before[0], Vec::from_iter(next.programs().skip(1)));
        (first.dim == self.programs.last()?.dim && !next.overwrites_an_input).then_some(())?;

        let mut programs = self.followed_by(first, &rest, later.range(1..))?.programs;
        programs.extend(rest.into_iter().cloned());
        let sum = |size: fn(&Program) -> usize| programs.iter().map(size).sum::<usize>();
        let is_small = self.links.len() + links.len() <= MOST_LINKS
            && sum(Program::cost) <= MOST_COST
            && sum(Program::parameters) <= MAX_PARAMETERS / 2;
        let joined = Self::new([&self.links[..], links].concat(), programs, self.room);
        // Threads that must change direction between two transforms would not coalesce their accesses.
        let arranged = joined.clone().arranged(None);
        let keeps_its_direction =
            arranged.is_across.iter().all(|&own| own == arranged.is_across[0]);
        (is_small && keeps_its_direction && arranged.teams().is_some()).then_some(joined)
    }

    /// This chain with `first`, the first program of the next pass, appended to its last program. `others` are that
    /// pass's remaining programs. It is `None` unless the passes share memory only where `first` loads exactly what the
    /// last program stores, and does so at least once.
    pub fn followed_by<'a>(
        &self,
        first: &Program,
        others: &[&Program],
        rest: impl Iterator<Item = &'a Pass> + Clone,
    ) -> Option<Self> {
        let touches = |program: &Program, base| program.cursors.iter().any(|own| own.base == base);
        let written =
            |program: &Program| Vec::from_iter(program.writes().map(|k| program.cursors[k].base));
        let stored = Vec::from_iter(self.programs.iter().flat_map(written));
        let mut stored_next = others.iter().chain([&first]).flat_map(|own| written(own));
        let is_apart = !stored_next.any(|base| self.programs.iter().any(|own| touches(own, base)))
            && !stored.iter().any(|&base| others.iter().any(|own| touches(own, base)));

        let mut chain = self.clone();
        let last = chain.programs.last_mut().filter(|_| is_apart)?;
        let stores = Vec::from_iter(last.stores.iter().map(|&(k, line)| (last.cursors[k], line)));
        let forwards = |instruction| {
            let Instruction::Load(k) = instruction else { return None };
            stores.iter().find(|store| store.0 == first.cursors[k]).map(|store| store.1)
        };
        let meetings = Vec::from_iter(first.lines.iter().filter(|line| {
            matches!(line.instruction, Instruction::Load(k) | Instruction::Gather { cursor: k, .. }
                if stored.contains(&first.cursors[k].base))
        }));
        (!meetings.is_empty() && meetings.iter().all(|line| forwards(line.instruction).is_some()))
            .then_some(())?;

        last.yields = last.append(first, |_, instruction| forwards(instruction));
        let Program { stores, cursors, .. } = last;
        stores.retain(|&(k, _)| {
            let mut later = rest.clone().flat_map(Pass::programs);
            !matches!(cursors[k].base, Some(Base::Temporary(_)))
                || later.any(|own| touches(own, cursors[k].base))
        });
        *last = last.pruned();
        Some(chain)
    }
}
