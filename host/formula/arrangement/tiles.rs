//! The arrangement of a pass whose inputs run across its outputs.

use crate::formula::{Cursor, Pass};
use argand_kernels::skeleton::THREADS;

/// The words of each element of a tile that fit in shared memory.
const MOST_TURNED_WORDS: usize = 8;

/// The most that a tile takes of the shorter axis.
const SHORT_SIDE: usize = 32;

/// No totals, and the `turned` cursors are fastest along axis 1, so their loads go through shared memory.
pub struct Tiles {
    /// Along axes 0 and 1.
    pub sides: [usize; 2],
    /// The most elements that a thread takes.
    pub depth: usize,
    pub turned: Vec<usize>,
}

impl Tiles {
    /// The places for a tile's elements. Its lines lie an odd number apart, which spreads a column over the banks.
    pub fn room(depth: usize) -> usize {
        depth * THREADS + 64
    }

    /// The shorter axis is cut evenly, and the longer fills the tile. Cuts fall between sectors where they can.
    fn sides(lens: [usize; 2], depth: usize) -> [usize; 2] {
        let (shortest, longer) = (lens[0].min(lens[1]), usize::from(lens[0] <= lens[1]));
        let even = shortest.div_ceil(shortest.div_ceil(SHORT_SIDE));
        let mut sides = [even.next_multiple_of(4).min(shortest); 2];
        sides[longer] = depth * THREADS / sides[longer] / 8 * 8;
        while (sides[0] | 1) * sides[1] > Self::room(depth) {
            sides[longer] -= 8;
        }
        sides
    }
}

impl Pass {
    pub(super) fn tiles(&mut self) -> Option<Tiles> {
        let fastest = |cursor: &Cursor| {
            (0..self.kept.len())
                .filter(|&axis| cursor.strides[axis] != 0)
                .min_by_key(|&axis| cursor.strides[axis].unsigned_abs())
        };
        let across = self.each.loads().filter(|(cursor, value)| {
            value.arguments.is_empty() && self.cursors[*cursor].strides[0] != 0
        });
        let mut across = across
            .filter_map(|(cursor, _)| {
                Some((cursor, fastest(&self.cursors[cursor]).filter(|&axis| axis > 0)?))
            })
            .peekable();
        let (axis, mut words) = (across.peek()?.1, 0);
        let fits = |&cursor: &usize| {
            words += self.cursors[cursor].bytes.div_ceil(4);
            words <= MOST_TURNED_WORDS
        };
        let turned: Vec<_> = across
            .filter(|&(_, own)| own == axis)
            .map(|(cursor, _)| cursor)
            .take_while(fits)
            .collect();
        let lens = [self.kept[0], self.kept[axis]];
        // A sweep reads so few lines side by side as well as a tile does, and stores whole packs.
        if turned.is_empty() || lens[0] * lens[1] < 2 * THREADS || matches!(lens[0], 2 | 4 | 8) {
            return None;
        }
        self.kept.swap(1, axis);
        self.cursors.iter_mut().for_each(|cursor| cursor.strides.swap(1, axis));
        let words: usize = turned.iter().map(|&k| self.cursors[k].bytes.div_ceil(4)).sum();
        let depth = if words <= 2 { 8 } else { 4 };
        Some(Tiles { sides: Tiles::sides(lens, depth), depth, turned })
    }
}
