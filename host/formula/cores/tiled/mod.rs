//! What filters and scans share. Each takes a box of its argument at a time into a *tile*, works on that in
//! whatever order suits it, and hands a tile of results to the program after it. So the programs can follow the
//! order of memory, whichever axis the core runs along.
//!
//! In such a core's programs its own axes come first. The next two count the lines of a tile, and any others
//! count only tiles.

mod cpu;
mod kernel;

pub use cpu::{Buffer, Mover};
pub use kernel::AtTile;

use crate::formula::kernel::{WARP, wavefronts};
use crate::formula::program::{Program, slowness};
use crate::formula::types::{Dim, elements, sort_by_key};
use kernel::box_of_threads;
use std::cmp::Reverse;

/// A box of elements in shared memory.
#[derive(Clone)]
pub struct Tile {
    pub sides: Dim,
    /// The stride of each axis in elements. It is 0 along a side of length 1.
    pub pitches: Dim,
    /// The size of an element, and of the whole tile with its padding.
    pub element_bytes: usize,
    pub bytes: usize,
}

/// Reorders the programs' axes so that the core's `own` come first. The others, along which all the programs have the
/// same lengths, follow from the fastest in memory to the slowest. Axes of length 1 are added so that there are at
/// least two others.
pub fn line_up(programs: &mut [Program], own: &[usize]) {
    let dim = programs[0].dim.clone();
    let mut cursors = Vec::from_iter(programs.iter().flat_map(|program| {
        let in_memory = program.cursors.iter().filter(|cursor| cursor.base.is_some());
        in_memory.map(|cursor| (cursor.footprint(&program.dim), cursor.strides))
    }));
    sort_by_key(&mut cursors, |&(bytes, _)| Reverse(bytes));
    let mut others =
        Vec::from_iter((0..dim.len()).filter(|axis| dim[*axis] != 1 && !own.contains(axis)));
    sort_by_key(&mut others, |&axis| {
        Vec::from_iter(cursors.iter().map(|own| slowness(own.1[axis])))
    });

    programs.iter_mut().for_each(|program| program.reorder(&[own, &others].concat()));
    for axis in (own.len()..own.len() + others.len().saturating_sub(1)).rev() {
        if programs.iter().all(|program| program.can_merge(axis)) {
            programs.iter_mut().for_each(|program| program.merge(axis));
        }
    }
    for Program { dim, .. } in programs {
        dim.extend(std::iter::repeat_n(1, (own.len() + 2).saturating_sub(dim.len())));
    }
}

/// A program's axes, from the fastest in its largest operand to the slowest.
pub fn memory_order(program: &Program) -> Dim {
    let mut cursors = Vec::from_iter(program.writes().map(|k| (k, false)).chain(program.reads()));
    let size = |&(k, has_offset): &(usize, bool)| match has_offset {
        true => program.len() as u128 * program.cursors[k].bytes as u128,
        false => program.cursors[k].footprint(&program.dim),
    };
    sort_by_key(&mut cursors, |own| Reverse(size(own)));
    let mut order = program
        .fastest_first(0..program.dim.len(), &Vec::from_iter(cursors.iter().map(|own| own.0)));
    // A roll or a gather hides the stride along its axis, which is the fastest if no other has adjacent elements.
    if let Some(cursor) = cursors.first().filter(|own| own.1).map(|own| program.cursors[own.0])
        && !cursor.is_contiguous(order[0])
    {
        sort_by_key(&mut order, |&axis| cursor.strides[axis] != 0 || program.dim[axis] == 1);
    }
    order
}

/// Whether a program's memory has neighbouring lines side by side. `first` is the first axis that counts lines.
pub fn runs_across(program: &Program, first: usize) -> bool {
    memory_order(program)
        .into_iter()
        .find(|&axis| program.dim[axis] > 1)
        .is_some_and(|axis| axis >= first)
}

/// The tile's sides along the two axes that count its lines, so that it has at most `lines` lines.
pub fn line_sides(lens: &[usize], lines: usize) -> [usize; 2] {
    let first = lens[0].min(lines);
    [first, lens[1].min(lines / first)]
}

/// How many tiles lie along each axis.
pub fn tile_counts(dim: &[usize], sides: &[usize]) -> Dim {
    (0..dim.len()).map(|axis| dim[axis].div_ceil(sides.get(axis).map_or(1, |&side| side))).collect()
}

/// Splits a flat index into an index along each axis. `order` lists the axes from the fastest to the slowest.
pub fn place_of(mut count: usize, lens: &[usize], order: impl Iterator<Item = usize>) -> Dim {
    let mut place: Dim = lens.iter().map(|_| 0).collect();
    for axis in order.filter(|&axis| axis < lens.len()) {
        (place[axis], count) = (count % lens[axis], count / lens[axis]);
    }
    place
}

impl Tile {
    /// An upper bound on the size of a tile with these sides, including its padding.
    pub fn most_bytes(sides: &[usize], element_bytes: usize) -> usize {
        ((elements(sides) * 9 / 8 + 64) * element_bytes).next_multiple_of(16)
    }

    /// A tile that is padded for the fewest bank conflicts, both for these programs and for the core. `start` gives the
    /// element at which each of the core's threads starts.
    pub fn new(
        sides: Dim,
        element_bytes: usize,
        programs: &[&Program],
        threads: usize,
        start: impl Fn(usize) -> Dim,
    ) -> Self {
        let mut patterns = vec![Vec::from_iter((0..2 * WARP).map(start))];
        for order in programs.iter().map(|program| memory_order(program)) {
            let (lens, _) = box_of_threads(&sides, &order, threads);
            patterns
                .push((0..2 * WARP).map(|k| place_of(k, &lens, order.iter().copied())).collect());
        }
        let padded = |pads: &[usize]| {
            let (mut pitches, mut size) = (Dim::new(), 1);
            for (&side, pad) in sides.iter().zip(pads) {
                pitches.push(if side == 1 { 0 } else { size + pad });
                size = if side == 1 { size } else { side * (size + pad) };
            }
            let bytes = (size * element_bytes).next_multiple_of(16);
            Self { sides: sides.clone(), pitches, element_bytes, bytes }
        };
        let conflicts = |tile: &Self| {
            let offset = |place: &Dim| {
                place.iter().zip(&tile.pitches).map(|(k, pitch)| k * pitch * element_bytes).sum()
            };
            let of_pattern = |places: &Vec<Dim>| {
                wavefronts(&Vec::from_iter(places.iter().map(offset)), element_bytes)
            };
            patterns.iter().map(of_pattern).sum::<usize>()
        };
        let mut pads = vec![0; sides.len()];
        for axis in 1..sides.len() {
            let with =
                |pad: usize| (padded(&[&pads[..axis], &[pad], &pads[axis + 1..]].concat()), pad);
            let modest = (0..WARP)
                .map(with)
                .filter(|own| own.0.bytes <= Self::most_bytes(&sides, element_bytes));
            pads[axis] = modest.min_by_key(|own| conflicts(&own.0)).map_or(0, |own| own.1);
        }
        padded(&pads)
    }
}
