//! Memory allocation for temporaries. A temporary reuses the slot of another that no later pass needs.

use std::collections::BTreeSet;

/// Each slot starts at a multiple of this, as a GPU's own allocations do.
const ALIGNMENT: u128 = 256;

pub struct Temporaries {
    /// The bytes of each slot.
    pub slots: Vec<u128>,
    /// For each temporary: its slot, and the byte offset of that slot in one allocation that holds all the slots.
    pub slot_of: Vec<usize>,
    pub offsets: Vec<usize>,
    /// The size of the allocation that holds all the slots.
    pub bytes: u128,
    /// The arguments of `share`, kept so that `lodged` can allocate again.
    sizes: Vec<u128>,
    passes: Vec<Vec<usize>>,
}

/// An output's memory before its first write, which a temporary may use until then.
pub struct Vacancy {
    pub operand: usize,
    pub bytes: u128,
    /// The first pass that writes the output.
    pub end: usize,
}

impl Temporaries {
    /// Assigns slots, given the bytes of each temporary and the temporaries that each pass uses.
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
                    // Take the smallest free slot that fits, up to four times the size. A larger slot is left for a
                    // larger value.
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
        // An empty temporary is never used, so any slot will do. If an offset overflows a `usize`, the allocation fails
        // before the offset is used.
        let slot_of: Vec<_> = slot_of.into_iter().map(Option::unwrap_or_default).collect();
        let offsets = slot_of
            .iter()
            .map(|&slot| starts.get(slot).map_or(0, |&start| start as usize))
            .collect();
        Self { slots, slot_of, offsets, bytes, sizes: sizes.into(), passes: passes.into() }
    }

    /// Places as many temporaries as it can in outputs' memory. It gives the allocation for the rest, and for each
    /// temporary the operand that hosts it, if any.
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
