//! Where a reduction on the CPU gets its terms: straight from an operand, or from a program.

use super::rounds::{Reducing, Round};
use crate::formula::interpreter::{Chunks, Context, chunk_of};
use crate::formula::program::{Cursor, Instruction, Program};
use crate::formula::types::{Dim, elements};
use crate::loops::ordered::{FEWEST_LANES, MOST_LANES};
use std::ops::Range;

/// An operand whose elements are the terms, with nothing to compute. `steps` is as in [`Terms`](crate::loops::terms::Terms).
pub struct InPlace {
    cursor: Cursor,
    /// The lengths of the kept axes. If there are several, each batch is one line of the first.
    kept: Dim,
    pub steps: (usize, usize),
}

impl InPlace {
    /// The operand for each total of the round, if the program only loads the terms, from rows of adjacent elements.
    pub fn all(reducing: &Reducing, Round { before, totals, .. }: &Round) -> Option<Vec<Self>> {
        let (kept, team) = (reducing.kept.len(), &reducing.team);
        let has_wide_lines =
            || !team.is_along && (2 * FEWEST_LANES..=MOST_LANES).contains(&reducing.kept[0]);
        let are_matrices = (kept <= 1 || has_wide_lines()) && reducing.reduced.len() == 1;
        (are_matrices && before.stores.is_empty() && team.reduced.is_sorted()).then_some(())?;
        let of_line = |&line: &usize| {
            let Instruction::Load(k) = before.lines[line].instruction else { return None };
            let cursor = before.cursors[k];
            let step = |axis: usize| {
                let stride = usize::try_from(cursor.strides[axis]).ok()?;
                stride.is_multiple_of(cursor.bytes).then_some(stride / cursor.bytes)
            };
            let steps = (step(kept)?, if kept == 0 { 0 } else { step(0)? });
            let are_adjacent = if team.is_along { steps.0 == 1 } else { steps.1 == 1 };
            (are_adjacent && cursor.alignment >= cursor.bytes).then(|| Self {
                cursor,
                kept: reducing.kept.clone(),
                steps,
            })
        };
        before.yields[..totals.len()].iter().map(of_line).collect()
    }

    /// The address of a total's term.
    pub fn address(&self, mut place: usize, term: usize, context: &Context) -> *mut u8 {
        let Cursor { base, mut offset, strides, .. } = self.cursor;
        for (&len, stride) in self.kept.iter().zip(strides) {
            (offset, place) = (offset + stride * (place % len) as isize, place / len);
        }
        let base = context.bindings.address(base.expect("a load has one"));
        base.wrapping_offset(offset + strides[self.kept.len()] * term as isize)
    }
}

/// Computes a reduction's terms.
pub trait Source {
    /// Fills a batch. `arrays` has an array of terms for each kind of total, and then an array of the terms' numbers if
    /// any kind needs them. A source that has a whole array in memory of its own may replace that address instead.
    ///
    /// # Safety
    /// No other thread makes these terms, and the arrays have room for them.
    unsafe fn make(&mut self, places: Range<usize>, terms: Range<usize>, arrays: &mut [*mut u8]);
}

/// The [`Source`] that runs a round's program.
pub struct Computed<'a> {
    /// How many totals there are and how many terms each has, and whether a batch's terms of one total are adjacent.
    kept: usize,
    len: usize,
    is_along: bool,
    program: &'a Program,
    chunks: Chunks<'a>,
    /// The most elements that `chunks` takes at once.
    chunk: usize,
}

impl Source for Computed<'_> {
    unsafe fn make(&mut self, places: Range<usize>, terms: Range<usize>, arrays: &mut [*mut u8]) {
        let Self { kept, len, is_along, .. } = *self;
        let (lines, along, line_len) =
            if is_along { (places, terms, len) } else { (terms, places, kept) };
        // SAFETY: the caller's conditions.
        unsafe {
            let (first, count) = (lines.start * line_len + along.start, lines.len() * along.len());
            if along.len() == line_len || lines.len() == 1 {
                if count > self.chunk {
                    return self.run(first..first + count, 0, arrays);
                }
                self.chunks.run(first, count, &[]);
                let yields = arrays.iter_mut().take(self.program.yields.len()).enumerate();
                return yields.for_each(|(k, array)| *array = self.chunks.yielded(k).cast_mut());
            }
            self.chunks.ahead = if along.len() <= self.chunk { line_len } else { self.chunk };
            for (k, start) in lines.map(|line| line * line_len).enumerate() {
                self.run(start + along.start..start + along.end, k * along.len(), arrays);
            }
        }
    }
}

impl<'a> Computed<'a> {
    /// No batch may have more than `batch` terms.
    pub fn new(
        reducing: &Reducing,
        program: &'a Program,
        batch: usize,
        context: &'a Context,
    ) -> Self {
        let (kept, len) = (elements(&reducing.kept), elements(&reducing.reduced));
        let chunk = chunk_of(&program.lines).min(batch);
        let chunks = Chunks::new(program, reducing.lane_axis(), chunk, context.bindings);
        Self { kept, len, is_along: reducing.team.is_along, program, chunks, chunk }
    }

    /// Runs the program on these elements, and copies its yields to the arrays from index `at` on.
    unsafe fn run(&mut self, elements: Range<usize>, at: usize, arrays: &[*mut u8]) {
        for first in elements.clone().step_by(self.chunk.max(1)) {
            let (len, at) = (self.chunk.min(elements.end - first), at + first - elements.start);
            // SAFETY: the caller's conditions.
            unsafe {
                self.chunks.run(first, len, &[]);
                for (k, (array, &line)) in arrays.iter().zip(&self.program.yields).enumerate() {
                    let bytes = self.program.lines[line].bytes;
                    array
                        .add(at * bytes)
                        .copy_from_nonoverlapping(self.chunks.yielded(k), len * bytes);
                }
            }
        }
    }
}
