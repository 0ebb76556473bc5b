//! Following pencils through a graph.
//!
//! Some cores work on one *pencil* at a time: the elements along an axis, at one place on all the others.
//! They *hold* their result on the chip. A fragment that itself goes pencil by pencil can then compute such a
//! collective instead of loading it, provided that each of its own pencils wants only one of the collective's.
//!
//! Take y = x.fft(1), whose pencils are rows.
//!
//! - `y.abs()` crosses *straight*: a thread needs only its own elements of y.
//! - `y.invert_axis(1)` does not, so the row must lie whole in shared memory.
//! - `y.invert_axis(0)` is straight, but does not *keep the pencils*: row p needs another row of y. Either that or
//!   y itself can be held, but not their sum, which comes to y by two *routes* and needs two rows at once.
//! - `y.pad(1, 0, 8)` *may leave* the row, for elements that a mask then hides. Behind a reshape such an element
//!   would count into the next row, so a reshape says that all later steps *must stay*.

use crate::formula::cores::room_for_elements;
use crate::formula::graph::{Id, IndexMap, Move, Source, Step};
use crate::formula::shape::Shaped;
use crate::formula::types::{elements, squeezed};
use crate::region::MAX_AXES;

/// A fragment's pencils may be at most this many times as long as the pencils that it holds, because one block must
/// handle each.
const MOST_STRETCH: usize = 4;

/// The pencils of a value: `len` elements along `axis`, `step` apart. After a reshape a pencil may cover only part of
/// an axis.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pencil {
    pub axis: usize,
    pub step: usize,
    pub len: usize,
}

/// How a step maps the pencils of its result to the pencils of one argument.
#[derive(Clone, Copy)]
pub struct Crossing {
    /// The argument's pencils.
    pub pencil: Pencil,
    /// Whether element k of a pencil needs only element k of the argument's pencil.
    pub is_straight: bool,
    /// Whether pencil p of the result needs pencil p of the argument.
    pub keeps_pencils: bool,
    /// The fraction of the result's pencils that read the argument at all.
    pub shown: f64,
    /// Whether it may ask for an element beyond the pencil's ends, as padding does.
    pub may_leave: bool,
    /// Whether indices must stay within the pencil, because this step would map one beyond its ends to another pencil.
    pub must_stay: bool,
}

/// The collective that a value could be computed from without leaving the chip.
#[derive(Clone, Copy)]
pub struct Holding {
    pub collective: Id,
    /// The value's own pencils.
    pub pencil: Pencil,
    /// Whether every use of the collective goes through this value.
    pub is_the_only_way: bool,
    must_stay: bool,
    /// The last step on the way that did not keep the pencils, or else the collective.
    route: Id,
}

impl Pencil {
    pub fn whole(dim: &[usize], axis: usize) -> Self {
        Self { axis, step: 1, len: dim[axis] }
    }

    pub fn count(self, dim: &[usize]) -> f64 {
        (elements(dim) / self.len.max(1)) as f64
    }

    /// The same pencils after a reshape, if each still lies along a single axis.
    fn reshaped(self, from: &[usize], to: &[usize]) -> Option<Self> {
        let inner = self.step * elements(&from[self.axis + 1..]);
        (0..to.len()).filter(|_| self.len > 1).find_map(|axis| {
            let unit = elements(&to[axis + 1..]);
            let fits =
                inner.is_multiple_of(unit) && (unit * to[axis]).is_multiple_of(inner * self.len);
            fits.then(|| Self { axis, step: inner / unit, len: self.len })
        })
    }
}

/// The pencils of a collective that holds its result.
pub fn held_by(shaped: &Shaped, id: Id) -> Option<Pencil> {
    let Step::Collective(collective) = shaped.step(id) else { return None };
    collective.pencil_axis().map(|axis| Pencil::whole(&shaped.dims[id], axis))
}

/// Whether a held pencil fits in `room` bytes of shared memory, so that a thread can read any of its elements and not
/// only its own.
pub fn fits_whole(shaped: &Shaped, collective: Id, room: usize) -> bool {
    held_by(shaped, collective)
        .is_some_and(|own| own.len * shaped.element_bytes(collective) <= room_for_elements(room))
}

/// How a node's pencils map to those of its argument k, or `None` if one of them needs several of the argument's.
pub fn crossing(shaped: &Shaped, id: Id, k: usize, pencil: Pencil) -> Option<Crossing> {
    let (dim, arguments) = (&shaped.dims[id], shaped.graph.arguments(id));
    let (from, is_whole) = (&shaped.dims[arguments[k]], pencil.len == dim[pencil.axis]);
    let same = Crossing {
        pencil,
        is_straight: true,
        keeps_pencils: true,
        shown: 1.0,
        may_leave: false,
        must_stay: false,
    };
    let elsewhere = Crossing { keeps_pencils: false, ..same };
    Some(match (shaped.step(id), shaped.graph.move_of(id), k) {
        (Step::Function(_), ..) | (_, Some(Move::Overlay(_)), 0) => same,
        (_, Some(Move::Map(map)), _) => mapped(map, from, pencil, same)?,
        (_, Some(Move::Reshape(_)), _) => {
            Crossing { pencil: pencil.reshaped(dim, from)?, must_stay: true, ..elsewhere }
        }
        (_, Some(&Move::Roll { axis, .. }), _) if axis != pencil.axis => elsewhere,
        (_, Some(Move::Roll { .. }), _) if is_whole => Crossing { is_straight: false, ..same },
        (_, Some(Move::Overlay(part)), _) => {
            let Source { start, follows } = part.sources[pencil.axis];
            let is_aligned = is_identity_but_along(part, dim, pencil.axis);
            let axis = follows.map(|(axis, _)| axis).or(is_aligned.then_some(pencil.axis))?;
            let covers = start == 0 && from[axis] == dim[pencil.axis];
            let own = if covers { Pencil { axis, ..pencil } } else { Pencil::whole(from, axis) };
            let shown =
                Pencil::whole(from, axis).count(from) / Pencil::whole(dim, pencil.axis).count(dim);
            (covers || is_whole).then_some(())?;
            Crossing {
                pencil: own,
                is_straight: covers,
                keeps_pencils: is_aligned,
                shown,
                may_leave: !covers,
                ..same
            }
        }
        (Step::Gather(gathered), _, 0) => {
            let places = shaped.dims[arguments[1]].len();
            match pencil.axis.checked_sub(gathered) {
                Some(0) if places == 1 && is_whole => Crossing {
                    pencil: Pencil::whole(from, gathered),
                    is_straight: false,
                    may_leave: true,
                    ..same
                },
                Some(after) if after < places => return None,
                Some(_) => Crossing {
                    pencil: Pencil { axis: pencil.axis + 1 - places, ..pencil },
                    must_stay: true,
                    ..elsewhere
                },
                None => Crossing { must_stay: true, ..elsewhere },
            }
        }
        _ => return None,
    })
}

fn mapped(map: &IndexMap, from: &[usize], pencil: Pencil, same: Crossing) -> Option<Crossing> {
    let (len, keeps_pencils) =
        (map.dim[pencil.axis], is_identity_but_along(map, from, pencil.axis));
    let follows = |source: &Source| source.follows.is_some_and(|(axis, _)| axis == pencil.axis);
    let axis = map.sources.iter().position(follows).or(keeps_pencils.then_some(pencil.axis))?;
    let Source { start, follows } = map.sources[axis];
    let is_forward = follows.map_or(len == 1, |(_, step)| step == 1);
    let own = match pencil.step {
        _ if pencil.len == len => Pencil::whole(from, axis),
        _ if is_forward && from[axis] == len => Pencil { axis, ..pencil },
        // A pencil that is the slowest factor of its axis stays a pencil when that axis is cropped.
        step if is_forward
            && step * pencil.len == len
            && start % step == 0
            && from[axis].is_multiple_of(step) =>
        {
            Pencil { axis, step, len: from[axis] / step }
        }
        _ => return None,
    };
    Some(Crossing { pencil: own, is_straight: is_forward && start == 0, keeps_pencils, ..same })
}

/// Whether a map of an argument of this shape leaves every other axis as it is.
fn is_identity_but_along(map: &IndexMap, from: &[usize], axis: usize) -> bool {
    let is_kept = |own: usize| {
        map.dim[own] == from[own] && (from[own] == 1 || map.sources[own] == Source::following(own))
    };
    map.dim.len() == from.len() && (0..from.len()).all(|own| own == axis || is_kept(own))
}

/// For each node, the held collective that it could be computed from, given `room` bytes of shared memory. If there are
/// several, it names the largest.
pub fn holdings(shaped: &Shaped, room: usize) -> Vec<Option<Holding>> {
    let mut all: Vec<Option<Holding>> = Vec::with_capacity(shaped.len());
    for id in 0..shaped.len() {
        let dim = &shaped.dims[id];
        let passed_on = |(k, &argument): (usize, &Id)| {
            let Holding { collective, pencil: theirs, must_stay, route, .. } = all[argument]?;
            let (pencil, crossing) =
                candidates(shaped, id, argument, theirs).find_map(|pencil| {
                    Some((
                        pencil,
                        crossing(shaped, id, k, pencil).filter(|own| own.pencil == theirs)?,
                    ))
                })?;
            let can_hold = (crossing.is_straight || fits_whole(shaped, collective, room))
                && !(crossing.may_leave && must_stay)
                && pencil.len <= MOST_STRETCH * held_by(shaped, collective)?.len
                // A pencil that is only part of an axis splits that axis in three, and the pass must have room for the
                // extra two.
                && (pencil.len == dim[pencil.axis] || squeezed(dim).len() + 2 <= MAX_AXES);
            let (must_stay, route) =
                (must_stay || crossing.must_stay, if crossing.keeps_pencils { route } else { id });
            can_hold.then_some(Holding {
                collective,
                pencil,
                is_the_only_way: false,
                must_stay,
                route,
            })
        };
        let own = held_by(shaped, id).map(|pencil| Holding {
            collective: id,
            pencil,
            is_the_only_way: true,
            must_stay: false,
            route: id,
        });
        let theirs = Vec::from_iter(
            shaped.graph.arguments(id).iter().enumerate().rev().filter_map(passed_on),
        );
        let has_one_route = |own: &&Holding| {
            theirs
                .iter()
                .all(|other| other.collective != own.collective || other.route == own.route)
        };
        let largest = theirs
            .iter()
            .filter(has_one_route)
            .max_by_key(|own| elements(&shaped.dims[own.collective]));
        all.push(own.or(largest.copied()).filter(|_| !dim.contains(&0)));
    }
    mark_the_only_ways(shaped, &mut all);
    all
}

/// Marks each collective's post-dominators, as far as they can be computed on the chip. If one of them is stored
/// instead of the collective, nothing else needs the collective, so it is still computed only once.
fn mark_the_only_ways(shaped: &Shaped, all: &mut [Option<Holding>]) {
    const NOWHERE: Id = Id::MAX;

    // For each node that holds a collective, its immediate post-dominator: the first later node that all its uses go
    // through.
    let mut meeting = vec![None; shaped.len()];
    shaped.graph.roots().for_each(|root| meeting[root] = Some(NOWHERE));
    for id in (0..shaped.len()).rev() {
        for &argument in shaped.graph.arguments(id) {
            let Some(Holding { collective, .. }) = all[argument] else { continue };
            let mut one =
                if all[id].is_some_and(|own| own.collective == collective) { id } else { NOWHERE };
            let mut other = meeting[argument].unwrap_or(one);
            while one != other && one.max(other) != NOWHERE {
                (one, other) = (meeting[one.min(other)].unwrap_or(NOWHERE), one.max(other));
            }
            meeting[argument] = Some(one.max(other));
        }
    }
    for id in 0..shaped.len() {
        if let Some(next) = meeting[id]
            .filter(|&next| next != NOWHERE && all[id].is_some_and(|own| own.is_the_only_way))
        {
            all[next].iter_mut().for_each(|own| own.is_the_only_way = true);
        }
    }
}

/// The pencils of a node that might map to the pencils `theirs` of its argument.
fn candidates(
    shaped: &Shaped,
    id: Id,
    argument: Id,
    theirs: Pencil,
) -> impl Iterator<Item = Pencil> {
    let (dim, Pencil { step, len, .. }) = (&shaped.dims[id], theirs);
    let along = move |axis: usize| {
        let lens = [(1, dim[axis]), (step, len), (step, dim[axis] / step)];
        let divides =
            move |&(step, len): &(usize, usize)| len > 0 && dim[axis].is_multiple_of(step * len);
        lens.into_iter().filter(divides).map(move |(step, len)| Pencil { axis, step, len })
    };
    let in_order =
        shaped.reads_in_order(id, argument).then(|| theirs.reshaped(&shaped.dims[argument], dim));
    in_order.flatten().into_iter().chain((0..dim.len()).flat_map(along))
}
