//! Letting temporaries share memory. One takes over the slot of another that no later pass uses.

use std::collections::BTreeSet;

/// Each slot starts at a multiple of this, as a GPU's own allocations do.
const ALIGNMENT: u128 = 256;

pub struct Temporaries {
    /// The bytes of each slot.
    pub slots: Vec<u128>,
    /// For each temporary: its slot, and where that starts if the slots follow one another in one block.
    pub slot_of: Vec<usize>,
    pub offsets: Vec<usize>,
    /// Of that block.
    pub bytes: u128,
    /// What it was made from.
    sizes: Vec<u128>,
    passes: Vec<Vec<usize>>,
}

/// An output's memory, while it waits for its first write.
pub struct Vacancy {
    pub operand: usize,
    pub bytes: u128,
    /// The pass that makes that write.
    pub end: usize,
}

impl Temporaries {
    /// From the bytes of each temporary, and the temporaries that each pass uses.
    pub fn share(sizes: &[u128], passes: &[Vec<usize>]) -> Self {
        let mut last_use = vec![0; sizes.len()];
        for (pass, used) in passes.iter().enumerate() {
            used.iter().for_each(|&k| last_use[k] = pass);
        }
        let (mut slots, mut slot_of, mut free) =
            (Vec::new(), vec![None; sizes.len()], BTreeSet::new());
        for (pass, used) in passes.iter().enumerate() {
            for &k in used {
                slot_of[k].get_or_insert_with(|| {
                    // The smallest that fits, unless a small value would then keep a large slot from a large one.
                    let fitting = free
                        .range((sizes[k], 0)..=(sizes[k].saturating_mul(4), usize::MAX))
                        .next()
                        .copied();
                    fitting.and_then(|slot| free.take(&slot)).map_or_else(
                        || {
                            slots.push(sizes[k]);
                            slots.len() - 1
                        },
                        |(_, slot)| slot,
                    )
                });
            }
            let ending = used.iter().filter(|&&k| last_use[k] == pass).filter_map(|&k| slot_of[k]);
            free.extend(ending.map(|slot| (slots[slot], slot)));
        }

        let (mut starts, mut bytes) = (Vec::new(), 0_u128);
        for size in &slots {
            starts.push(bytes.next_multiple_of(ALIGNMENT));
            bytes = bytes.next_multiple_of(ALIGNMENT) + size;
        }
        // One that has no elements is never used. A block that is too large for these offsets is never had.
        let slot_of: Vec<_> = slot_of.into_iter().map(Option::unwrap_or_default).collect();
        let offsets = slot_of
            .iter()
            .map(|&slot| starts.get(slot).map_or(0, |&start| start as usize))
            .collect();
        Self { slots, slot_of, offsets, bytes, sizes: sizes.into(), passes: passes.into() }
    }

    /// Moves what it can into vacancies. It gives the rest, and the operand that has each one that it has moved.
    pub fn lodged(&self, vacancies: &[Vacancy]) -> (Self, Vec<Option<usize>>) {
        let (mut hosts, mut first_use) = (vec![None; self.sizes.len()], vec![0; self.sizes.len()]);
        let mut last_use = first_use.clone();
        for (pass, used) in self.passes.iter().enumerate() {
            used.iter().for_each(|&k| last_use[k] = pass);
        }
        for (pass, used) in self.passes.iter().enumerate().rev() {
            used.iter().for_each(|&k| first_use[k] = pass);
        }
        for &Vacancy { operand, bytes, mut end } in vacancies {
            for pass in (0..end).rev() {
                let fits = |&&k: &&usize| {
                    hosts[k].is_none()
                        && last_use[k] < end
                        && (bytes / 4..=bytes).contains(&self.sizes[k])
                };
                if let Some(&k) =
                    self.passes[pass].iter().filter(fits).max_by_key(|&&k| self.sizes[k])
                {
                    (hosts[k], end) = (Some(operand), first_use[k]);
                }
            }
        }
        let rest = |used: &Vec<usize>| {
            Vec::from_iter(used.iter().copied().filter(|&k| hosts[k].is_none()))
        };
        (Self::share(&self.sizes, &Vec::from_iter(self.passes.iter().map(rest))), hosts)
    }
}
