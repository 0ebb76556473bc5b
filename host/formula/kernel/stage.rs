//! A piece of a factor in shared memory, a column after a column.

use super::writer::{Register, Words, Writer, new};
use crate::formula::FACTOR_AXES;
use argand_kernels::skeleton::THREADS;

/// The width of shared memory's banks together.
const BANK_BYTES: usize = 128;

pub struct Stage {
    cursor: usize,
    /// Its rows and columns.
    sides: [usize; 2],
    /// The shared address of its first element.
    pub start: Register,
    /// The bytes from a row to the next, and from a column to the next.
    pub steps: [usize; 2],
    /// The row and column of the first element that this thread moves. An idle thread's are beyond the sides.
    first: [Register; 2],
    /// How far on from that each of its elements is.
    offsets: Vec<[usize; 2]>,
}

impl Writer<'_> {
    /// Tiles may read so many columns, and leave unused what is past the last.
    pub fn stage(&mut self, cursor: usize, sides: [usize; 2], columns_read: usize) -> Stage {
        let (bytes, strides) = (self.pass.cursors[cursor].bytes, self.pass.cursors[cursor].strides);
        // Neighbouring threads take neighbours in memory. An axis that never moves is the slowest.
        let [down, across] = FACTOR_AXES.map(|axis| strides[axis].unsigned_abs().wrapping_sub(1));
        let (fast, banks) = (usize::from(across < down), BANK_BYTES / bytes);
        let lanes = sides[fast].min(THREADS);
        // Threads that go along rows then store to different banks.
        let pitch = sides[0].next_multiple_of(banks) + banks.div_ceil(sides[1]) % banks;
        let start = self.shared(pitch * columns_read.max(sides[1]) * bytes / 4);

        let (thread, lines) = (new!(self, Word, "mov.u32 %tid.x"), THREADS / lanes);
        let (line, is_idle) = (
            new!(self, Word, "div.u32 {thread}, {lanes}"),
            new!(self, Flag, "setp.ge.u32 {thread}, {}", lanes * lines),
        );
        let mut first = [
            new!(self, Word, "rem.u32 {thread}, {lanes}"),
            new!(self, Word, "selp.b32 {}, {line}, {is_idle}", sides[1 - fast]),
        ];
        first.swap(0, fast);
        let along = |line| {
            (0..sides[fast])
                .step_by(lanes)
                .map(move |lane| if fast == 0 { [lane, line] } else { [line, lane] })
        };
        let offsets = (0..sides[1 - fast]).step_by(lines).flat_map(along).collect();
        Stage { cursor, sides, start, steps: [bytes, pitch * bytes], first, offsets }
    }

    /// The address of a factor's element, from that of its first.
    pub fn factor_at(
        &mut self,
        stage: &Stage,
        from: Register,
        at: [impl std::fmt::Display; 2],
    ) -> Register {
        FACTOR_AXES
            .into_iter()
            .zip(at)
            .fold(from, |place, (axis, steps)| self.moved_on(stage.cursor, place, axis, steps))
    }

    /// Starts to load this thread's part of the piece at `corner`. Beyond the rows and columns that are `left` it has zeros.
    pub fn fetch(&mut self, stage: &Stage, corner: Register, left: [Register; 2]) -> Vec<Words> {
        let first = stage.first.map(|steps| new!(self, Long, "cvt.u64.u32 {steps}"));
        let (own, cursor) = (self.factor_at(stage, corner, first), self.pass.cursors[stage.cursor]);
        let inside =
            [0, 1].map(|axis| new!(self, Word, "min.s32 {}, {}", left[axis], stage.sides[axis]));
        let guards = self.guards(stage, inside);
        let load = |(&offset, guard)| {
            let address = self.factor_at(stage, own, offset);
            self.load(address, cursor.bytes, cursor.width(0, 1), Some(guard))
        };
        stage.offsets.iter().zip(guards).map(load).collect()
    }

    pub fn deposit(&mut self, stage: &Stage, fetched: &[Words]) {
        let (own, guards) = (self.staged_at(stage, stage.first), self.guards(stage, stage.sides));
        for ((&offset, words), guard) in stage.offsets.iter().zip(fetched).zip(guards) {
            self.store_shared(own, stage.distance(offset), words, guard);
        }
    }

    /// The shared address of an element.
    pub fn staged_at(
        &mut self,
        stage: &Stage,
        [row, column]: [impl std::fmt::Display; 2],
    ) -> Register {
        let top = new!(self, Word, "mad.lo.u32 {column}, {}, {}", stage.steps[1], stage.start);
        new!(self, Word, "mad.lo.u32 {row}, {}, {top}", stage.steps[0])
    }

    /// The element that is so many rows and columns on from a shared address.
    pub fn staged(&mut self, stage: &Stage, from: Register, offset: [usize; 2]) -> Words {
        self.load_shared(from, stage.distance(offset), stage.steps[0])
    }

    /// Whether each of this thread's elements is among so many rows and columns.
    fn guards(&mut self, stage: &Stage, ends: [impl std::fmt::Display; 2]) -> Vec<Register> {
        let [rows, columns] =
            [0, 1].map(|axis| new!(self, Word, "sub.s32 {}, {}", ends[axis], stage.first[axis]));
        let guard = |&[down, across]: &[usize; 2]| {
            let has_column = new!(self, Flag, "setp.gt.s32 {columns}, {across}");
            new!(self, Flag, "setp.gt.and.s32 {rows}, {down}, {has_column}")
        };
        stage.offsets.iter().map(guard).collect()
    }
}

impl Stage {
    fn distance(&self, [down, across]: [usize; 2]) -> usize {
        down * self.steps[0] + across * self.steps[1]
    }
}
