//! A stage: a piece of a factor in shared memory, stored column-major.

use super::FACTOR_AXES;
use crate::formula::kernel::{Batch, Loaded, Places, Register, Words, Writer, new};
use crate::formula::program::{Instruction, Program, slowness};

/// The width of shared memory's banks together.
const BANK_BYTES: usize = 128;

pub struct Stage {
    /// Its rows and columns.
    sides: [usize; 2],
    /// The shared address of its first element.
    pub start: Register,
    /// The bytes from a row to the next, and from a column to the next.
    pub steps: [usize; 2],
    /// The row and column of the first element that this thread moves.
    first: [Register; 2],
    /// The (row, column) offset of each of this thread's elements from `first`.
    offsets: Vec<[usize; 2]>,
    /// One past the largest `first` of any active thread.
    reach: [usize; 2],
    is_active: Register,
}

impl Writer {
    /// Declares a stage for a block of `threads` threads. It has room for `columns_read` columns, because tiles may
    /// read past the last column, and ignore what they find there.
    pub(super) fn stage(
        &mut self,
        threads: usize,
        factor: &Program,
        sides: [usize; 2],
        columns_read: usize,
    ) -> Stage {
        let bytes = factor.lines[factor.yields[0]].bytes;
        let largest = factor
            .reads()
            .map(|(k, _)| factor.cursors[k])
            .max_by_key(|cursor| cursor.footprint(&factor.dim));
        let strides = largest.map(|cursor| cursor.strides).unwrap_or_default();
        // Neighbouring threads take neighbours in memory. An axis that never moves is the slowest.
        let [down, across] = FACTOR_AXES.map(|axis| slowness(strides[axis]));
        let (fast, banks) = (usize::from(across < down), BANK_BYTES / bytes);
        let lanes = sides[fast].min(threads);
        // The pitch is padded, so that threads which go along a row store to different banks.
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
        Stage { sides, start, steps: [bytes, pitch * bytes], first, offsets, reach, is_active }
    }

    /// A factor's cursors, so many rows and columns on.
    pub(super) fn factor_at<'p>(
        &mut self,
        from: &Places<'p>,
        at: [impl std::fmt::Display; 2],
    ) -> Places<'p> {
        self.at(from, FACTOR_AXES.into_iter().zip(at))
    }

    /// Registers for this thread's part of a stage.
    pub(super) fn room_for(&mut self, stage: &Stage) -> Vec<Words> {
        stage.offsets.iter().map(|_| self.words(stage.steps[0])).collect()
    }

    /// Runs the factor's program on this thread's part of the piece at `corner`, into `room`. Beyond the rows and
    /// columns that are `left` it gives zeros. If the program only loads, nothing here waits for those loads.
    pub(super) fn fetch(
        &mut self,
        stage: &Stage,
        corner: &Places,
        left: [Register; 2],
        room: &[Words],
    ) {
        let first = stage.first.map(|steps| new!(self, Long, "cvt.u64.u32 {steps}"));
        let (own, yielded) = (self.factor_at(corner, first), corner.program.yields[0]);
        let only_loads = matches!(corner.program.lines[yielded].instruction, Instruction::Load(_));
        let load_all = |this: &mut Self, guards: Vec<Option<Register>>| {
            let load = |(&offset, &guard): (&[usize; 2], _)| {
                // Each element gets its own loads, even of a broadcast value, because its predicate is its own.
                let (batch, mut loaded) =
                    (Batch::single(this.factor_at(&own, offset), guard), Loaded::default());
                this.load_batch(&batch, &mut loaded);
                (batch, loaded)
            };
            let batches: Vec<_> = stage.offsets.iter().zip(&guards).map(load).collect();
            for (((batch, loaded), guard), place) in batches.iter().zip(guards).zip(room) {
                let mut value =
                    this.run_batch(batch, loaded, &[]).swap_remove(0).swap_remove(yielded);
                if let Some(exists) = guard.filter(|_| !only_loads) {
                    value = value
                        .iter()
                        .map(|word| new!(this, Word, "selp.b32 {word}, 0, {exists}"))
                        .collect();
                }
                this.assign(place, &value);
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

    pub(super) fn deposit(&mut self, stage: &Stage, fetched: &[Words]) {
        self.when(stage.is_active, |this| {
            let (own, guards) = (this.staged_at(stage, stage.first), this.guards(stage, None));
            for ((&offset, words), guard) in stage.offsets.iter().zip(fetched).zip(guards) {
                this.store_shared(own, stage.distance(offset), words, guard);
            }
        });
    }

    /// The shared address of an element.
    pub(super) fn staged_at(
        &mut self,
        stage: &Stage,
        [row, column]: [impl std::fmt::Display; 2],
    ) -> Register {
        let top = new!(self, Word, "mad.lo.u32 {column}, {}, {}", stage.steps[1], stage.start);
        new!(self, Word, "mad.lo.u32 {row}, {}, {top}", stage.steps[0])
    }

    /// The element that is so many rows and columns on from a shared address.
    pub(super) fn staged(&mut self, stage: &Stage, from: Register, offset: [usize; 2]) -> Words {
        self.load_shared(from, stage.distance(offset), stage.steps[0])
    }

    /// For each of this thread's elements, a predicate that says whether it is inside the stage, and inside the rows
    /// and columns that are `left`. There is no predicate where that is true for every thread.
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
