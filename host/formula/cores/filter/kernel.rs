//! The kernel of a filter. A thread makes a few adjacent results, by sliding a window of x through its registers.

use super::tiling::Tiling;
use super::{FilterKind, Filtering, RUN};
use crate::description::Description;
use crate::formula::cores::tiled::{Tile, place_of, tile_counts};
use crate::formula::kernel::{Geometry, Register, Words, Writer, emit, new};
use crate::formula::types::elements;

/// The number of taps in a run: a constant, or in a register.
#[derive(Clone, Copy)]
enum Count {
    Known(usize),
    In(Register),
}

impl Writer {
    pub(super) fn filter(&mut self, filtering: &Filtering, tiling: &Tiling) -> Geometry {
        let (Filtering { kind, programs, shorter_from, .. }, sides) = (filtering, tiling.sides());
        let ([len, rows], threads, bytes) =
            (filtering.taps(), elements(&tiling.threads), kind.gives().size());
        let [x_tile, taps_tile, results_tile] = tiles(filtering, tiling);
        let (x_start, taps_start) = (
            self.shared(x_tile.bytes.max(results_tile.bytes) / 4),
            self.shared(taps_tile.bytes / 4),
        );

        let number = new!(self, Word, "mov.u32 %ctaid.x");
        let (corner, _) = self.corner_of(number, &programs[2], &sides);
        let mut place = self.thread_place(&tiling.threads);
        place[0] = new!(self, Word, "mul.lo.u32 {}, {}", place[0], tiling.results);
        let (zero, totals) = (new!(self, Word, "mov.u32 0"), self.zeroed(tiling.results, bytes));
        let own_x = self.address_in(&x_tile, x_start, &place);
        let own_taps = self.address_in(&taps_tile, taps_start, &[zero, zero, place[2], place[3]]);

        self.each_start(len, RUN, |this, first_tap, taps_left| {
            this.each_start(rows, tiling.rows, |this, first_row, rows_left| {
                let (mut of_x, mut of_taps) = (corner.clone(), corner.clone());
                for (axis, first) in [first_tap, first_row].into_iter().enumerate() {
                    (of_x[axis], of_taps[axis]) =
                        (new!(this, Long, "add.u64 {}, {first}", corner[axis]), first);
                }
                let shorter_from = shorter_from.map(|first| {
                    let first = this.known("shorter_from", first as u64);
                    let ahead = new!(this, Long, "max.u64 {first}, {first_row}");
                    this.left(first_row, ahead)
                });
                let are_all_taps = len <= RUN && rows == tiling.rows && shorter_from.is_none();
                let mut taps = this.at_tile(
                    &programs[1],
                    (&taps_tile, taps_start),
                    &of_taps,
                    if are_all_taps { 0 } else { 2 },
                );
                let mut x = this.at_tile(&programs[0], (&x_tile, x_start), &of_x, 2);
                (taps.shorter_from, x.shorter_from) = (shorter_from, shorter_from);
                if are_all_taps {
                    this.fill_tiles(&[&taps, &x], threads);
                } else {
                    [&taps, &x].into_iter().for_each(|tile| this.fill_tiles(&[tile], threads));
                }
                this.barrier();

                let (row, end) = (
                    new!(this, Word, "mov.u32 0"),
                    new!(this, Word, "min.u32 {rows_left}, {}", tiling.rows),
                );
                this.repeat(row, end, |this| {
                    let count = match shorter_from {
                        None if len <= RUN => Count::Known(len),
                        _ => {
                            let count = new!(this, Word, "mov.u32 {taps_left}");
                            if let Some(first) = shorter_from {
                                let is_shorter = new!(this, Flag, "setp.ge.u32 {row}, {first}");
                                emit!(this, "@{is_shorter} sub.u32 {count}, {count}, 1");
                            }
                            Count::In(new!(this, Word, "min.u32 {count}, {RUN}"))
                        }
                    };
                    let starts = [(&x_tile, own_x), (&taps_tile, own_taps)]
                        .map(|(tile, own)| this.address_in(tile, own, &[zero, row]));
                    if filtering.is_short() {
                        this.add_run(kind, &totals, starts, count);
                    } else {
                        let sums = this.zeroed(tiling.results, bytes);
                        this.add_run(kind, &sums, starts, count);
                        for (total, sum) in totals.iter().zip(&sums) {
                            let new = this.by_parts(kind, kind.add, &[total, sum]);
                            this.assign(total, &new);
                        }
                    }
                    emit!(this, "add.u32 {row}, {row}, 1");
                });
                this.barrier();
            })
        });

        let own = self.address_in(&results_tile, x_start, &place);
        for (k, total) in totals.iter().enumerate() {
            let address = new!(self, Word, "add.u32 {own}, {}", k * bytes);
            self.store_shared_bytes(address, total, bytes, None);
        }
        self.barrier();
        let results = self.at_tile(&programs[2], (&results_tile, x_start), &corner, 0);
        self.drain_tile(&results, threads);
        Geometry::new([elements(&tile_counts(&programs[2].dim, &sides)), 1], [threads, 1], None)
    }

    /// Emits a loop over `0..len` in steps of `step`. `body` gets the start of each step, and a 32-bit count of what is
    /// left from there.
    fn each_start(
        &mut self,
        len: usize,
        step: usize,
        body: impl FnOnce(&mut Self, Register, Register),
    ) {
        let first = new!(self, Long, "mov.u64 0");
        if len <= step {
            let left = new!(self, Word, "mov.u32 {len}");
            return body(self, first, left);
        }
        let len = self.known("taps", len as u64);
        self.repeat(first, len, |this| {
            let left = this.left(first, len);
            body(this, first, left);
            emit!(this, "add.u64 {first}, {first}, {step}");
        });
    }

    fn zeroed(&mut self, count: usize, bytes: usize) -> Vec<Words> {
        (0..count).map(|_| self.zero_words(bytes)).collect()
    }

    /// Adds a run of `count` taps to the sums of some adjacent results. It moves the addresses on.
    fn add_run(
        &mut self,
        kind: &FilterKind,
        sums: &[Words],
        [x, taps]: [Register; 2],
        count: Count,
    ) {
        let ([x_bytes, tap_bytes], results) = (kind.takes.map(|own| own.size()), sums.len());
        // Element k of x stays in slot k % `results` of the window, so that sliding it moves no registers.
        let mut window =
            Vec::from_iter((0..results - 1).map(|k| self.load_shared(x, k * x_bytes, x_bytes)));
        window.push(self.words(x_bytes));
        let add_tap = |this: &mut Self, j: usize| {
            let newest = this.load_shared(x, (j + results - 1) * x_bytes, x_bytes);
            this.assign(&window[(j + results - 1) % results], &newest);
            let tap = this.load_shared(taps, j * tap_bytes, tap_bytes);
            for (k, sum) in sums.iter().enumerate() {
                let arguments = [&window[(j + k) % results], &tap, sum];
                let new = match kind.takes.iter().all(|own| own.is_complex()) {
                    true => this.apply(kind.mul_add, &arguments.map(Words::clone)),
                    false => this.by_parts(kind, kind.mul_add, &arguments),
                };
                this.assign(sum, &new);
            }
        };

        let (turns, rest) = match count {
            Count::Known(count) if count < 2 * results => {
                return (0..count).for_each(|j| add_tap(self, j));
            }
            Count::Known(count) => {
                (new!(self, Word, "mov.u32 {}", count / results), Count::Known(count % results))
            }
            Count::In(count) => {
                let (turns, rest) = self.divided(count, results);
                (turns, Count::In(rest))
            }
        };
        let turn = new!(self, Word, "mov.u32 0");
        self.repeat(turn, turns, |this| {
            (0..results).for_each(|j| add_tap(this, j));
            emit!(this, "add.u32 {x}, {x}, {}", results * x_bytes);
            emit!(this, "add.u32 {taps}, {taps}, {}", results * tap_bytes);
            emit!(this, "add.u32 {turn}, {turn}, 1");
        });
        let end = self.label();
        for j in 0..results - 1 {
            match rest {
                Count::Known(rest) if rest == j => break,
                Count::Known(_) => {}
                Count::In(rest) => {
                    let is_done = new!(self, Flag, "setp.le.u32 {rest}, {j}");
                    emit!(self, "@{is_done} bra {end}");
                }
            }
            add_tap(self, j);
        }
        self.place(&end);
    }

    /// Applies a real operation to each part of the result separately. A real argument is used for both parts.
    fn by_parts(&mut self, kind: &FilterKind, row: &Description, arguments: &[&Words]) -> Words {
        let (words, parts) =
            (kind.gives().part().size() / 4, if kind.gives().is_complex() { 2 } else { 1 });
        let part = |k: usize| {
            let own = |value: &&Words| value[k * words % value.len()..][..words].to_vec();
            self.apply(row, &Vec::from_iter(arguments.iter().map(own)))
        };
        (0..parts).flat_map(part).collect()
    }
}

/// The shared-memory tiles of x, of the taps and of the results.
fn tiles(filtering: &Filtering, tiling: &Tiling) -> [Tile; 3] {
    let ([x, taps], Filtering { kind, programs, .. }) =
        (filtering.input_sides(&tiling.sides(), tiling.rows), filtering);
    let tile = |k: usize, sides, bytes| {
        Tile::new(sides, bytes, &[&programs[k]], elements(&tiling.threads), |thread| {
            let mut place = place_of(thread, &tiling.threads, 0..4);
            // All the threads of a line take the same tap.
            (place[0], place[1]) =
                if k == 1 { (0, 0) } else { (place[0] * tiling.results, place[1]) };
            place
        })
    };
    [
        tile(0, x, kind.takes[0].size()),
        tile(1, taps, kind.takes[1].size()),
        tile(2, tiling.sides(), kind.gives().size()),
    ]
}
