//! Assigning fragments to passes.

use super::cut::{Access, Fragment, Read};
use super::estimates::Size;
use super::pencils::Pencil;
use super::writes::Write;
use crate::formula::cores::{Intake, Recipe};
use crate::formula::graph::{Id, Step};
use crate::formula::program::Base;
use crate::formula::shape::Shaped;
use crate::formula::types::{Dim, squeezed};
use rustc_hash::FxHashMap;

/// How many existing passes of its shape a fragment tries, besides the last, before it starts a new pass. The limit
/// keeps this step's time linear.
const MOST_TRIES: usize = 8;

/// Which program of a pass: the first before its core, or the one after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Before,
    After,
}

/// The pass and the program that compute a value. A collective's result belongs to the program after its core.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seat {
    pub pass: usize,
    pub side: Side,
}

/// A pass that is being filled.
pub struct Group {
    /// The shapes that the programs before and after the core run over, without axes of length 1. It is `None` for a
    /// program that can take no other work.
    pub spaces: [Option<Dim>; 2],
    /// For a pass over pencils: the shape of its first value, and that value's pencils.
    pub pencils: Option<(Dim, Pencil)>,
    pub core: Option<Recipe>,
    pub collectives: Vec<Id>,
    size: Size,
}

pub struct Groups {
    pub passes: Vec<Group>,
    /// The seat of each fragment, by its root.
    pub seats: FxHashMap<Id, Seat>,
    /// The passes whose program before the core runs over each shape, in order.
    by_space: FxHashMap<Dim, Vec<usize>>,
    limit: Size,
}

pub fn grouped(shaped: &Shaped, fragments: &[Fragment], writes: &[Write], limit: Size) -> Groups {
    let (passes, seats, by_space) = Default::default();
    let mut groups = Groups { passes, seats, by_space, limit };
    for fragment in fragments {
        let seat = groups.earliest_seat(shaped, fragment);
        groups.seats.insert(fragment.root, seat);
    }
    groups.delay(shaped, fragments, writes);
    groups
}

impl Read {
    /// Whether the value can go from one fragment to the other in registers, if they share a program.
    pub fn can_be_forwarded(&self) -> bool {
        self.access == Access::InOrder && self.intake == Intake::Once
    }
}

impl Groups {
    /// Where a fragment makes its loads.
    pub fn reading_seat(&self, fragment: &Fragment) -> Seat {
        let seat = self.seats[&fragment.root];
        if fragment.core.is_some() { Seat { side: Side::Before, ..seat } } else { seat }
    }

    /// Adds a pass with no core at the end.
    pub fn start(&mut self, space: Option<Dim>) -> usize {
        if let Some(space) = &space {
            self.by_space.entry(space.clone()).or_default().push(self.passes.len());
        }
        self.passes.push(Group {
            spaces: [space, None],
            pencils: None,
            core: None,
            collectives: Vec::new(),
            size: Size::default(),
        });
        self.passes.len() - 1
    }

    /// The last pass that can take elementwise work of this shape.
    pub fn last_over(&self, space: &Dim) -> Option<usize> {
        self.by_space.get(space)?.last().copied()
    }

    /// Reserves room in a pass for some work, and says whether it fitted.
    pub fn reserve(&mut self, pass: usize, size: Size) -> bool {
        let group = &mut self.passes[pass];
        let fits = (group.size + size)
            .fits(self.limit.around(group.core.as_ref(), group.pencils.is_some()));
        if fits {
            group.size = group.size + size;
        }
        fits
    }

    /// Puts a fragment in the first pass that can have it.
    fn earliest_seat(&mut self, shaped: &Shaped, fragment: &Fragment) -> Seat {
        if let Some(pencil) = fragment.pencil.filter(|_| fragment.held > 0) {
            let (pass, dim) = (self.start(None), &shaped.dims[fragment.root]);
            let group = &mut self.passes[pass];
            (group.pencils, group.size) = (Some((dim.clone(), pencil)), fragment.size);
            group.spaces[Side::After as usize] = Some(squeezed(dim));
            return Seat { pass, side: Side::After };
        }
        let is_shareable = fragment.core.as_ref().is_none_or(|core| core.intake(0) == Intake::Once);
        let space = is_shareable.then(|| squeezed(&shaped.dims[fragment.space(shaped, 0)]));
        let sources = || {
            fragment.reads.iter().filter_map(|read| Some((*self.seats.get(&read.source)?, read)))
        };
        let latest = sources().map(|(seat, _)| seat).max();
        // The fragment may join the program of its latest source, if everything that it reads from that pass can stay
        // in that program's registers.
        let beside = latest.filter(|latest| {
            let mut in_that_pass = sources().filter(|(seat, _)| seat.pass == latest.pass);
            in_that_pass.all(|(seat, read)| seat == *latest && read.can_be_forwarded())
        });

        let later =
            space.as_ref().and_then(|space| self.by_space.get(space)).map_or(&[][..], |passes| {
                &passes[passes
                    .partition_point(|&pass| latest.is_some_and(|latest| pass <= latest.pass))..]
            });
        let later = later
            .iter()
            .take(MOST_TRIES)
            .chain(later.last())
            .map(|&pass| Seat { pass, side: Side::Before });
        let candidates: Vec<_> = beside.into_iter().chain(later).collect();
        let seat = candidates
            .into_iter()
            .find(|&seat| self.join(seat, fragment, &space))
            .unwrap_or_else(|| {
                let pass = self.start(space);
                (self.passes[pass].core, self.passes[pass].size) =
                    (fragment.core.clone(), fragment.size);
                Seat { pass, side: Side::Before }
            });
        if fragment.core.is_none() {
            return seat;
        }
        let group = &mut self.passes[seat.pass];
        group.collectives.push(fragment.root);
        group.spaces[Side::After as usize] = Some(squeezed(&shaped.dims[fragment.root]));
        Seat { side: Side::After, ..seat }
    }

    fn join(&mut self, seat: Seat, fragment: &Fragment, space: &Option<Dim>) -> bool {
        let (Some(own), group) = (&fragment.core, &mut self.passes[seat.pass]) else {
            return self.reserve(seat.pass, fragment.size);
        };
        let has_room = (group.size + fragment.size).fits(fragment.limit(self.limit));
        if seat.side == Side::After || space.is_none() || *space != group.spaces[0] || !has_room {
            return false;
        }
        let Some(joined) =
            group.core.as_ref().map_or_else(|| Some(own.clone()), |core| core.joined(own))
        else {
            return false;
        };
        (group.core, group.size) = (Some(joined), group.size + fragment.size);
        true
    }

    /// Moves elementwise fragments to later passes, where that spares a temporary.
    fn delay(&mut self, shaped: &Shaped, fragments: &[Fragment], writes: &[Write]) {
        let mut last_reads = FxHashMap::default();
        for fragment in fragments {
            for read in &fragment.reads {
                if let Step::Input(k) = shaped.step(read.source) {
                    let last = last_reads.entry(Base::Operand(k)).or_insert(0);
                    *last = self.seats[&fragment.root].pass.max(*last);
                }
            }
        }
        let overwritten: FxHashMap<_, _> = writes
            .iter()
            .filter_map(|write| Some((write.value, *last_reads.get(&write.base)?)))
            .collect();

        // For each root: the seat of its first reader, and whether every reader in that pass could take the value from
        // that program's registers.
        let mut first_readers: FxHashMap<Id, (Seat, bool)> = FxHashMap::default();
        for fragment in fragments.iter().rev() {
            let (seat, space) = (self.seats[&fragment.root], squeezed(&shaped.dims[fragment.root]));
            let later = match (first_readers.get(&fragment.root), overwritten.get(&fragment.root)) {
                _ if fragment.core.is_some() || seat.side == Side::After => None,
                (Some(&(reader, can_take_it)), _) => Some(reader).filter(|_| can_take_it),
                // The fragment overwrites an operand, so it should run no earlier than that operand's last reader.
                (None, Some(&last_read)) => {
                    let pass = self.last_over(&space).filter(|&pass| pass >= last_read);
                    let is_early = last_read > seat.pass || !self.is_forwarded_to(fragment);
                    is_early.then(|| Seat {
                        pass: pass.unwrap_or_else(|| self.start(Some(space))),
                        side: Side::Before,
                    })
                }
                (None, None) => None,
            };
            if let Some(later) = later
                .filter(|later| later.pass > seat.pass && self.reserve(later.pass, fragment.size))
            {
                self.passes[seat.pass].size = self.passes[seat.pass].size - fragment.size;
                self.seats.insert(fragment.root, later);
            }

            let seat = self.reading_seat(fragment);
            for read in &fragment.reads {
                let first = first_readers.entry(read.source).or_insert((seat, true));
                if seat.pass < first.0.pass {
                    *first = (seat, true);
                }
                first.1 &= seat.pass > first.0.pass || seat == first.0 && read.can_be_forwarded();
            }
        }
    }

    /// Whether a fragment takes a value from another in its pass.
    fn is_forwarded_to(&self, fragment: &Fragment) -> bool {
        let seat = self.seats[&fragment.root];
        fragment.reads.iter().any(|read| self.seats.get(&read.source) == Some(&seat))
    }
}
