//! What a formula must write to its caller's memory.

use super::Storage;
use super::estimates::epilogues;
use crate::formula::graph::{Function, Id, IndexMap, Move, Step};
use crate::formula::program::Base;
use crate::formula::shape::Shaped;
use crate::formula::types::{Dim, elements};
use std::ops::RangeInclusive;

/// A value that is joined from this many parts is written part by part. The upper limit bounds the time to check that
/// no two overlap.
const MANY_PARTS: RangeInclusive<usize> = 17..=4096;

pub struct Write {
    pub value: Id,
    /// An operand, or the place for a returned value.
    pub base: Base,
    /// The elements of `base` that the value is written to.
    pub part: IndexMap,
}

/// Lists the formula's writes. Those to the same operand are in the order in which they must be made.
pub fn of(shaped: &mut Shaped) -> Vec<Write> {
    let (mut writes, epilogues) = (Vec::new(), epilogues(shaped));
    for k in 0..shaped.graph.arrays.len() {
        let Some(value) = shaped.graph.arrays[k].assigned else { continue };
        let whole = || vec![(value, IndexMap::identity(&shaped.dims[value]))];
        for (mut value, mut part) in changed_parts(shaped, k, value).unwrap_or_else(whole) {
            // The program after a core cannot reorder the results, but it can store them in another order.
            if let (Some(map), &[argument]) = (shaped.map_of(value), shaped.graph.arguments(value))
                && let Some(inverse) =
                    map.inverse(&shaped.dims[argument]).filter(|_| epilogues[argument])
            {
                (value, part) = (argument, inverse.after(&part));
            }
            writes.push(Write { value, base: Base::Operand(k), part });
        }
    }
    for (k, &value) in shaped.graph.returned.iter().enumerate() {
        writes.push(Write {
            value,
            base: Base::Returned(k),
            part: IndexMap::identity(&Dim::new()),
        });
    }
    // A write that only copies an operand gets a node of its own, so that the value can be saved before that operand is
    // overwritten.
    for write in &mut writes {
        if shaped.graph.arguments(write.value).is_empty() {
            write.value = shaped.push(Step::Function(Function::Copy), &[write.value]);
        }
    }
    writes
}

/// If a value is operand k with some parts replaced, those parts. The rest of it need not be touched.
fn changed_parts(shaped: &Shaped, k: usize, mut value: Id) -> Option<Vec<(Id, IndexMap)>> {
    let mut parts = Vec::new();
    while let (Some(Move::Overlay(part)), &[whole, new]) =
        (shaped.graph.move_of(value), shaped.graph.arguments(value))
    {
        parts.push((new, part.clone()));
        value = whole;
    }
    parts.reverse();
    (shaped.step(value) == Step::Input(k) || is_made_of_many(&shaped.dims[value], &parts))
        .then_some(parts)
}

/// Whether these parts tile the whole exactly, and are so many that writing each separately beats selecting among them
/// for every element.
fn is_made_of_many(whole: &Dim, parts: &[(Id, IndexMap)]) -> bool {
    let is_apart = |k: usize| parts[..k].iter().all(|earlier| earlier.1.is_apart_from(&parts[k].1));
    MANY_PARTS.contains(&parts.len())
        && parts.iter().map(|part| elements(&part.1.dim) as u128).sum::<u128>()
            == elements(whole) as u128
        && (0..parts.len()).all(is_apart)
}

impl Write {
    pub fn storage(&self, shaped: &Shaped) -> Storage {
        let mut storage = Storage {
            base: self.base,
            offset: 0,
            strides: self.part.dim.iter().map(|_| 0).collect(),
        };
        if let Base::Operand(k) = self.base {
            for (source, &stride) in self.part.sources.iter().zip(&shaped.graph.arrays[k].strides) {
                storage.offset =
                    storage.offset.wrapping_add(stride.wrapping_mul(source.start as isize));
                if let Some((axis, step)) = source.follows {
                    storage.strides[axis] = stride.wrapping_mul(step);
                }
            }
        }
        storage
    }
}
