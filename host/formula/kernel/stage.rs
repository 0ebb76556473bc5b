//! A piece of a factor in shared memory, a column after a column.

use super::writer::{Register, Words, Writer, new};
use crate::formula::FACTOR_AXES;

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
    /// The row and column of the first element that this thread moves.
    first: [Register; 2],
    /// How far on from that each of its elements is.
    offsets: Vec<[usize; 2]>,
    /// Past the last `first` of any thread that is not idle.
    reach: [usize; 2],
    is_active: Register,
}

impl Writer<'_> {
    /// For a block of so many threads. Tiles may read so many columns, and leave unused what is past the last.
    pub fn stage(
        &mut self,
        threads: usize,
        cursor: usize,
        sides: [usize; 2],
        columns_read: usize,
    ) -> Stage {
        let (bytes, strides) = (self.pass.cursors[cursor].bytes, self.pass.cursors[cursor].strides);
        // Neighbouring threads take neighbours in memory. An axis that never moves is the slowest.
        let [down, across] = FACTOR_AXES.map(|axis| strides[axis].unsigned_abs().wrapping_sub(1));
        let (fast, banks) = (usize::from(across < down), BANK_BYTES / bytes);
        let lanes = sides[fast].min(threads);
        // Threads that go along rows then store to different banks.
        let pitch = sides[0].next_multiple_of(banks) + banks.div_ceil(sides[1]) % banks;
        let start = self.shared(pitch * columns_read.max(sides[1]) * bytes / 4);

        let (thread, lines) =
            (new!(self, Word, "mov.u32 %tid.x"), (threads / lanes).min(sides[1 - fast]));
        let is_active = new!(self, Flag, "setp.lt.u32 {thread}, {}", lanes * lines);
        let (mut first, mut reach) = (
            ["rem", "div"].map(|part| new!(self, Word, "{part}.u32 {thread}, {lanes}")),
            [lanes, lines],
        );
        first.swap(0, fast);
        reach.swap(0, fast);
        let along = |line| {
            (0..sides[fast])
                .step_by(lanes)
                .map(move |lane| if fast == 0 { [lane, line] } else { [line, lane] })
        };
        let offsets = (0..sides[1 - fast]).step_by(lines).flat_map(along).collect();
        Stage {
            cursor,
            sides,
            start,
            steps: [bytes, pitch * bytes],
            first,
            offsets,
            reach,
            is_active,
        }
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

    /// Registers for this thread's part of a stage.
    pub fn room_for(&mut self, stage: &Stage) -> Vec<Words> {
        stage.offsets.iter().map(|_| self.words(stage.steps[0])).collect()
    }

    /// Starts to load that part of the piece at `corner`. Beyond the rows and columns that are `left` it has zeros.
    pub fn fetch(&mut self, stage: &Stage, corner: Register, left: [Register; 2], room: &[Words]) {
        let first = stage.first.map(|steps| new!(self, Long, "cvt.u64.u32 {steps}"));
        let (own, cursor) = (self.factor_at(stage, corner, first), self.pass.cursors[stage.cursor]);
        let load_all = |this: &mut Self, guards: Vec<Option<Register>>| {
            for ((&offset, guard), place) in stage.offsets.iter().zip(guards).zip(room) {
                let address = this.factor_at(stage, own, offset);
                let words = this.load(address, cursor.bytes, cursor.width(0, 1), guard);
                this.assign(place, &words);
            }
        };
        self.when(stage.is_active, |this| {
            let has_rows = new!(this, Flag, "setp.ge.s32 {}, {}", left[0], stage.sides[0]);
            let is_whole =
                new!(this, Flag, "setp.ge.and.s32 {}, {}, {has_rows}", left[1], stage.sides[1]);
            this.either(is_whole, |this, is_whole| {
                let guards = this.guards(stage, (!is_whole).then_some(left));
                load_all(this, guards);
            });
        });
    }

    pub fn deposit(&mut self, stage: &Stage, fetched: &[Words]) {
        self.when(stage.is_active, |this| {
            let (own, guards) = (this.staged_at(stage, stage.first), this.guards(stage, None));
            for ((&offset, words), guard) in stage.offsets.iter().zip(fetched).zip(guards) {
                this.store_shared(own, stage.distance(offset), words, guard);
            }
        });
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

    /// Whether each of this thread's elements is in the stage, and among any rows and columns that are `left`.
    /// There is no guard where that holds for every thread.
    fn guards(&mut self, stage: &Stage, left: Option<[Register; 2]>) -> Vec<Option<Register>> {
        let [rows, columns] = [0, 1].map(|axis| {
            let side = stage.sides[axis];
            let end = left.map_or(side.to_string(), |left| {
                new!(self, Word, "min.s32 {}, {side}", left[axis]).to_string()
            });
            new!(self, Word, "sub.s32 {end}, {}", stage.first[axis])
        });
        let guard = |&offset: &[usize; 2]| {
            let is_sure = left.is_none()
                && (0..2).all(|axis| stage.reach[axis] + offset[axis] <= stage.sides[axis]);
            (!is_sure).then(|| {
                let has_column = new!(self, Flag, "setp.gt.s32 {columns}, {}", offset[1]);
                new!(self, Flag, "setp.gt.and.s32 {rows}, {}, {has_column}", offset[0])
            })
        };
        stage.offsets.iter().map(guard).collect()
    }
}

impl Stage {
    fn distance(&self, [down, across]: [usize; 2]) -> usize {
        down * self.steps[0] + across * self.steps[1]
    }
}
