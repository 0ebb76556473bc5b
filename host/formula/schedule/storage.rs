//! When each write is made, and where each value waits for later passes.
//!
//! A formula reads its operands as they were before the call. So a write must follow every read of the
//! elements that it replaces. Within one pass, only the thread that writes an element may have read it.
//! A value that cannot be written by the pass that computes it waits in a temporary.

use super::cut::{Access, Fragment, Read};
use super::estimates::Size;
use super::group::{Groups, Seat, Side};
use super::writes::Write;
use super::{Schedule, Scheduled, Storage};
use crate::formula::cores::Intake;
use crate::formula::graph::{Id, IndexMap, Step};
use crate::formula::program::Base;
use crate::formula::shape::Shaped;
use crate::formula::types::{elements, row_major_strides, squeezed};
use rustc_hash::FxHashMap;

/// The reads and writes of an operand, in the latest pass so far that touches it.
#[derive(Default)]
struct Touches<'a> {
    pass: usize,
    /// Each read, with the program that makes it. `None` is a read through another operand that overlaps this one.
    reads: Vec<Option<(Side, &'a Read)>>,
    written: Vec<&'a IndexMap>,
}

pub fn finished(
    shaped: Shaped,
    fragments: &[Fragment],
    mut groups: Groups,
    writes: &[Write],
) -> Schedule {
    let mut touches = last_reads(&shaped, fragments, &groups);
    let (mut stores, mut stored) = (Vec::new(), FxHashMap::default());
    let mut waiting: Vec<Id> = Vec::new();
    for (k, write) in writes.iter().enumerate() {
        let (own, touches) = (groups.seats[&write.value], touches.entry(write.base).or_default());
        let seat = seat_of(&shaped, &mut groups, write, touches);
        touches.reach(seat.pass);
        touches.written.push(&write.part);
        stores.push((seat, write.value, write.storage(&shaped)));

        // Later passes can read a value from an output, if this is that output's last write and was not postponed.
        let is_final = writes.get(k + 1).is_none_or(|next| next.base != write.base);
        if seat != own {
            waiting.push(write.value);
        } else if is_final && matches!(write.base, Base::Operand(_)) {
            stored.insert(write.value, (seat.pass, write.storage(&shaped)));
        }
    }

    for fragment in fragments {
        let pass = groups.seats[&fragment.root].pass;
        let is_earlier =
            |source: &Id| groups.seats.get(source).is_some_and(|seat| seat.pass < pass);
        waiting.extend(fragment.reads.iter().map(|read| read.source).filter(is_earlier));
    }
    waiting.sort_unstable();
    let mut temporaries = Vec::new();
    for id in waiting {
        stored.entry(id).or_insert_with(|| {
            let (seat, dim) = (groups.seats[&id], &shaped.dims[id]);
            let storage = Storage {
                base: Base::Temporary(temporaries.len()),
                offset: 0,
                strides: row_major_strides(dim),
            };
            temporaries.push(elements(dim) as u128 * shaped.element_bytes(id) as u128);
            stores.push((seat, id, storage.clone()));
            (seat.pass, storage)
        });
    }

    let scheduled = |group: super::group::Group| {
        let ([dim, _], (of_pencils, pencil)) = (group.spaces, group.pencils.unzip());
        Scheduled {
            dim: of_pencils.or(dim).unwrap_or_default(),
            pencil,
            core: group.core,
            collectives: group.collectives,
            stores: Default::default(),
        }
    };
    let mut passes: Vec<_> = groups.passes.into_iter().map(scheduled).collect();
    for (seat, id, storage) in stores {
        passes[seat.pass].stores[seat.side as usize].push((id, storage));
    }
    Schedule { shaped, passes, stored, temporaries }
}

fn last_reads<'a>(
    shaped: &Shaped,
    fragments: &'a [Fragment],
    groups: &Groups,
) -> FxHashMap<Base, Touches<'a>> {
    let mut overlapped: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    for &(output, input) in &shaped.graph.overlaps {
        overlapped.entry(input).or_default().push(output);
    }
    let mut all: FxHashMap<_, Touches> = FxHashMap::default();
    for fragment in fragments {
        let seat = groups.reading_seat(fragment);
        for read in &fragment.reads {
            let Step::Input(k) = shaped.step(read.source) else { continue };
            let others = overlapped.get(&k).into_iter().flatten().map(|&output| (output, None));
            for (operand, read) in others.chain([(k, Some((seat.side, read)))]) {
                let touches = all.entry(Base::Operand(operand)).or_default();
                touches.reach(seat.pass);
                touches.reads.extend((touches.pass == seat.pass).then_some(read));
            }
        }
    }
    all
}

/// Chooses where a write is made: where its value is computed if that is safe, and otherwise in a later pass.
fn seat_of(shaped: &Shaped, groups: &mut Groups, write: &Write, touches: &Touches) -> Seat {
    let (own, space) = (groups.seats[&write.value], squeezed(&write.part.dim));
    // A program that runs over a different shape with as many elements can store the value only if the target is
    // row-major.
    let strides = write.storage(shaped).strides;
    let is_row_major = (0..strides.len()).all(|axis| {
        write.part.dim[axis] == 1 || strides[axis] == row_major_strides(&write.part.dim)[axis]
    });
    let can_store =
        is_row_major || groups.passes[own.pass].spaces[own.side as usize].as_ref() == Some(&space);
    if can_store && touches.allow(shaped, write, own) {
        return own;
    }
    let size = Size::of_load(shaped, write.value, space.len()) + Size::of_store(space.len());
    let last = groups.last_over(&space).map(|pass| Seat { pass, side: Side::Before });
    last.filter(|&last| {
        last.pass > own.pass
            && touches.allow(shaped, write, last)
            && groups.reserve(last.pass, size)
    })
    .unwrap_or_else(|| Seat { pass: groups.start(Some(space)), side: Side::Before })
}

impl Touches<'_> {
    fn reach(&mut self, pass: usize) {
        if pass > self.pass {
            *self = Self { pass, ..Self::default() };
        }
    }

    fn allow(&self, shaped: &Shaped, write: &Write, seat: Seat) -> bool {
        let is_safe = |&(side, read): &(Side, &Read)| {
            let (is_own_element, is_apart) = match &read.access {
                Access::InOrder => (write.part.keeps_order(&shaped.dims[read.source]), false),
                Access::Map(map) => (**map == write.part, map.is_apart_from(&write.part)),
                Access::Other(_) => (false, false),
            };
            let is_read_first = match read.intake {
                Intake::Once => side == seat.side,
                intake => intake == Intake::BeforeItsResult && seat.side == Side::After,
            };
            is_apart || is_own_element && is_read_first
        };
        seat.pass > self.pass
            || seat.pass == self.pass
                && self.reads.iter().all(|read| read.as_ref().is_some_and(is_safe))
                && self.written.iter().all(|part| part.is_apart_from(&write.part))
    }
}
