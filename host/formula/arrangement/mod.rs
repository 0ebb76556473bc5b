//! How a pass's elements are dealt out to threads.
//!
//! The order of a total's additions follows from its [`Team`], so that depends on shapes and strides
//! alone: never on an address, or on the card. The numbers here were measured on an H100 and an H200.

mod products;
mod sweep;
mod team;
mod tiles;

pub use products::{Dots, Times, WARP};
pub use {sweep::Sweep, team::Team, tiles::Tiles};

use super::graph::Dim;
use super::plan::{Cursor, Instruction, Pass};
use super::product::Factors;
use crate::view::MAX_AXES;
use argand_kernels::Cost;
use std::cmp::Reverse;

/// The widest access that a thread can make.
const PACK_BYTES: usize = 16;

/// About the most instructions that the copies of a program may come to, for a short compile.
const MOST_UNROLLED: usize = 800;

pub enum Arrangement {
    Sweep(Sweep),
    Tiles(Tiles),
    Teams(Team),
    Dots(Factors, Dots),
    Times(Factors, Times),
}

impl Default for Arrangement {
    fn default() -> Self {
        Self::Sweep(Sweep { lanes: 1, runs: 1, turns: 1, looks_ahead: false })
    }
}

impl Pass {
    pub(super) fn arrange(&mut self) {
        if let Some(factors) = self.factors {
            self.arrangement = self.product(factors);
            return;
        }
        let leading = self.leading_cursors();
        let slowness = |pass: &Self, axis: usize| -> Vec<usize> {
            leading
                .iter()
                .map(|&k| pass.cursors[k].strides[axis].unsigned_abs().wrapping_sub(1))
                .collect()
        };
        let mut order: Vec<_> = (0..self.kept.len() + self.reduced.len()).collect();
        order.sort_by_cached_key(|&axis| (axis >= self.kept.len(), slowness(self, axis)));
        self.reorder(&order);

        let lead = leading.first().map(|&k| self.cursors[k]);
        self.arrangement = if self.totals.is_empty() {
            self.tiles().map_or_else(|| Arrangement::Sweep(self.sweep(lead)), Arrangement::Tiles)
        } else {
            let is_along = self.kept.is_empty()
                || !self.reduced.is_empty() && slowness(self, self.kept.len()) <= slowness(self, 0);
            Arrangement::Teams(self.team(is_along, lead))
        };
    }

    /// The cursors whose order matters most come first: with no totals the outputs, and else the largest.
    fn leading_cursors(&self) -> Vec<usize> {
        let stores = self.each.stores.iter().map(|&(cursor, _)| cursor);
        let mut cursors: Vec<_> =
            stores.chain(self.each.loads().map(|(cursor, _)| cursor)).collect();
        if !self.totals.is_empty() {
            cursors.sort_by_key(|&k| {
                let Cursor { strides, bytes, .. } = self.cursors[k];
                let lens = self
                    .kept
                    .iter()
                    .chain(&self.reduced)
                    .zip(strides)
                    .filter(|&(_, stride)| stride != 0);
                Reverse(lens.fold(bytes, |bytes, (&len, _)| bytes.saturating_mul(len)))
            });
        }
        cursors
    }

    /// Takes the axes in this order, and merges each that every cursor runs straight on into.
    fn reorder(&mut self, order: &[usize]) {
        let (lens, kept) =
            (self.kept.iter().chain(&self.reduced).copied().collect::<Dim>(), self.kept.len());
        let mut merged: Vec<(usize, usize)> = Vec::new();
        for &axis in order {
            match merged.last_mut() {
                Some((faster, len))
                    if (*faster < kept) == (axis < kept)
                        && self.cursors.iter().all(|cursor| {
                            cursor.strides[*faster].checked_mul(*len as isize)
                                == Some(cursor.strides[axis])
                        }) =>
                {
                    *len *= lens[axis];
                }
                _ => merged.push((axis, lens[axis])),
            }
        }
        for cursor in &mut self.cursors {
            cursor.strides = std::array::from_fn::<_, MAX_AXES, _>(|k| {
                merged.get(k).map_or(0, |&(axis, _)| cursor.strides[axis])
            });
        }
        let group = |is_kept| {
            merged
                .iter()
                .filter(|&&(axis, _)| (axis < kept) == is_kept)
                .map(|&(_, len)| len)
                .collect()
        };
        (self.kept, self.reduced) = (group(true), group(false));
    }

    /// About how many instructions an element takes.
    fn cost(&self) -> usize {
        let cost = |instruction| match instruction {
            Instruction::Apply(operation) => match operation.signature.cost {
                Cost::Low => 4,
                Cost::Medium => 40,
                Cost::High => 70,
                Cost::Higher | Cost::Highest => 140,
            },
            _ => 0,
        };
        self.each.values.iter().map(|value| cost(value.instruction)).sum::<usize>()
            + 20 * self.totals.len()
    }

    /// The bytes that each step along an axis loads, and that it stores.
    fn traffic(&self, axis: usize) -> (usize, usize) {
        let moved = |cursor: usize| {
            if self.cursors[cursor].strides[axis] == 0 { 0 } else { self.cursors[cursor].bytes }
        };
        (
            self.each.loads().map(|(cursor, _)| moved(cursor)).sum(),
            self.each.stores.iter().map(|&(cursor, _)| moved(cursor)).sum(),
        )
    }

    /// A pack of the widest operand, if the leading one is contiguous along `axis`, the first of `lens`.
    fn lanes(&self, lead: Option<Cursor>, axis: usize, lens: &[usize], most: usize) -> usize {
        if lens.is_empty() || lead.is_none_or(|lead| lead.strides[axis] != lead.bytes as isize) {
            return 1;
        }
        let moving =
            self.cursors.iter().filter(|cursor| cursor.base.is_some() && cursor.strides[axis] != 0);
        let mut lanes =
            PACK_BYTES / moving.map(|cursor| cursor.bytes).max().unwrap_or(1).next_power_of_two();
        // A run must not reach from one line into the next.
        while lanes > 1 && (lanes > most || lens.len() > 1 && !lens[0].is_multiple_of(lanes)) {
            lanes /= 2;
        }
        lanes.max(1)
    }
}

impl Cursor {
    /// The widest access to a run of this many elements along an axis, which starts at a multiple of that many.
    pub fn width(&self, axis: usize, lanes: usize) -> usize {
        let steps = self.strides.iter().enumerate().map(|(k, stride)| {
            stride.unsigned_abs().wrapping_mul(if k == axis { lanes } else { 1 })
        });
        1 << steps
            .fold(self.alignment | (self.bytes * lanes) | PACK_BYTES, |bits, step| bits | step)
            .trailing_zeros()
    }
}
