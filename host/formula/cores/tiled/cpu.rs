//! A program on the CPU, run over a box of its space.

use super::{memory_order, place_of};
use crate::formula::interpreter::{CHUNK, Chunks, Context, Space};
use crate::formula::program::Program;
use crate::formula::types::{Dim, elements, sort_by_key};
use crate::loops::bytes::copy;

/// Rows of fewer elements are not worth a call of their own.
const FEWEST_IN_A_ROW: usize = 16;

/// A box of elements in memory.
pub struct Buffer {
    start: *mut u8,
    /// The stride of each axis in bytes. It is 0 along a side of length 1.
    pub pitches: Dim,
    pub element_bytes: usize,
    _space: Space,
}

impl Buffer {
    /// Its elements are adjacent along the axis `fastest`, and then follow the order of the others.
    pub fn new(sides: &[usize], element_bytes: usize, fastest: usize) -> Self {
        let (mut pitches, mut size) = (Dim::from_iter(sides.iter().map(|_| 0)), element_bytes);
        for axis in [fastest].into_iter().chain((0..sides.len()).filter(|&axis| axis != fastest)) {
            pitches[axis] = if sides[axis] == 1 { 0 } else { size };
            size *= sides[axis];
        }
        let mut space = Space::new(size);
        Self { start: space.address(), pitches, element_bytes, _space: space }
    }

    pub fn at(&self, place: &[usize]) -> *mut u8 {
        self.start.wrapping_add(place.iter().zip(&self.pitches).map(|(k, pitch)| k * pitch).sum())
    }
}

/// A program, with its axes in the order in which it is best run.
pub struct Mover {
    program: Program,
    order: Dim,
}

impl Mover {
    /// Orders the program's axes for boxes with about these sides.
    pub fn new(program: &Program, sides: &[usize]) -> Self {
        let (mut order, mut program) = (memory_order(program), program.clone());
        let side = |axis: usize| sides.get(axis).map_or(1, |&side| side);
        sort_by_key(&mut order, |&axis| side(axis) == 1);
        if let Some(longest) = (0..order.len())
            .max_by_key(|&k| side(order[k]))
            .filter(|_| side(order[0]) < FEWEST_IN_A_ROW)
        {
            order[..=longest].rotate_right(1);
        }
        program.reorder(&order);
        Self { program, order }
    }

    pub fn runner<'a>(&'a self, context: &'a Context) -> Runner<'a> {
        let capacity = CHUNK.min(self.program.dim[0]);
        let chunks = Chunks::new(&self.program, 0, capacity, context.bindings);
        Runner {
            mover: self,
            chunks,
            results: Space::new(capacity * size_of::<crate::Complex64>()),
        }
    }
}

/// One thread's state for a [`Mover`].
pub struct Runner<'a> {
    mover: &'a Mover,
    chunks: Chunks<'a>,
    results: Space,
}

impl Runner<'_> {
    /// Runs the program on the box with this corner and these sides, clipped to the program's space. A program that
    /// yields values writes them to the buffer, starting at `from`. Any other program reads the core's results from
    /// there.
    ///
    /// # Safety
    /// No other thread stores to these elements, and the buffer has room for the box.
    pub unsafe fn run(
        &mut self,
        corner: &[usize],
        sides: &[usize],
        buffer: &Buffer,
        from: &[usize],
    ) {
        let (Mover { program, order }, bytes) = (self.mover, buffer.element_bytes);
        let side = |(&axis, &len): (&usize, &usize)| {
            sides.get(axis).map_or(1, |&side| side).min(len.saturating_sub(corner[axis]))
        };
        let sides = Dim::from_iter(order.iter().zip(&program.dim).map(side));
        let pitch = |k: usize| buffer.pitches.get(order[k]).map_or(0, |&pitch| pitch);
        for row in 0..elements(&sides[1..]) * sides[0].min(1) {
            let place = place_of(row, &sides, 1..sides.len());
            let first = (0..sides.len())
                .rev()
                .fold(0, |sum, k| sum * program.dim[k] + corner[order[k]] + place[k]);
            let start =
                buffer.at(from).wrapping_add((0..sides.len()).map(|k| place[k] * pitch(k)).sum());
            for done in (0..sides[0]).step_by(CHUNK) {
                let (len, own) = (
                    CHUNK.min(sides[0] - done),
                    (start.wrapping_add(done * pitch(0)), pitch(0) as isize),
                );
                // SAFETY: the caller's conditions, and `results` has room for a chunk.
                unsafe {
                    if !program.yields.is_empty() {
                        self.chunks.run(first + done, len, &[]);
                        copy((self.chunks.yielded(0), bytes as isize), own, len, bytes);
                    } else if pitch(0) == bytes {
                        self.chunks.run(first + done, len, &[own.0]);
                    } else {
                        let results = self.results.address();
                        copy((own.0, own.1), (results, bytes as isize), len, bytes);
                        self.chunks.run(first + done, len, &[results]);
                    }
                }
            }
        }
    }
}
