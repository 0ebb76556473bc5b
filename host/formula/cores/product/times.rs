//! The kernel of X·S. A block makes one panel, and several blocks on a multiprocessor hide one another's loads.

use super::stage::Stage;
use super::sums::{MOST_PRODUCTS, Sum};
use super::tiling::Times;
use super::{Multiplying, Recipe};
use crate::formula::kernel::{Geometry, Register, Writer, emit, new};
use argand_kernels::skeleton::THREADS;

impl Writer {
    pub(super) fn times(
        &mut self,
        Multiplying { recipe, factors, after }: &Multiplying,
        times: &Times,
    ) -> Geometry {
        let (panel, depth) = (times.panel(), times.depth);
        let panels = [recipe.n.div_ceil(panel[0]), recipe.k.div_ceil(panel[1])];
        let block = new!(self, Word, "mov.u32 %ctaid.x");
        let (side, block) = match panels[1] {
            1 => (new!(self, Long, "mov.u64 0"), block),
            across => self.piece("panels_across", block, across, panel[1]),
        };
        let corner = [new!(self, Long, "mul.wide.u32 {block}, {}", panel[0]), side];
        let [n, m, k] = [("n", recipe.n), ("m", recipe.m), ("k", recipe.k)]
            .map(|(name, len)| self.known(name, len as u64));
        let left = [self.left(corner[0], n), self.left(corner[1], k)];
        let (own, works) = self.own_corner(times);

        let stages = [
            self.stage(THREADS, &factors[0], [panel[0], depth], 0),
            self.stage(THREADS, &factors[1], [depth, panel[1]], 0),
        ];
        let starts = [0, 1].map(|k| self.starts(&factors[k]));
        let sums = self.zeros(recipe, times.tile[0] * times.tile[1]);
        let inner = new!(self, Long, "mov.u64 0");
        let turn = |this: &mut Self| {
            let inner_left = this.left(inner, m);
            let pieces = [
                ([corner[0], inner], [left[0], inner_left]),
                ([inner, corner[1]], [inner_left, left[1]]),
            ];
            let fetched = [0, 1].map(|k| {
                let corner = this.factor_at(&starts[k], pieces[k].0);
                let room = this.room_for(&stages[k]);
                this.fetch(&stages[k], &corner, pieces[k].1, &room);
                room
            });
            (0..2).for_each(|k| this.deposit(&stages[k], &fetched[k]));
            this.barrier();
            this.when(works, |this| {
                this.multiply_stages(recipe, times, (&stages, inner_left), own, &sums)
            });
        };
        if recipe.m == depth {
            turn(self);
        } else {
            self.repeat(inner, m, |this| {
                turn(this);
                this.barrier();
                emit!(this, "add.u64 {inner}, {inner}, {depth}");
            });
        }

        let first = [0, 1].map(|k| new!(self, Long, "mad.wide.u32 {}, 1, {}", own[k], corner[k]));
        let starts = self.starts(after);
        let here = self.along(&starts, &first);
        let [rows, columns] = [0, 1].map(|k| new!(self, Word, "sub.s32 {}, {}", left[k], own[k]));
        let element = |(k, sum): (usize, Sum)| {
            let offsets =
                [k / times.tile[1] * times.threads[0], k % times.tile[1] * times.threads[1]];
            let has_column = new!(self, Flag, "setp.gt.and.s32 {columns}, {}, {works}", offsets[1]);
            let exists = new!(self, Flag, "setp.gt.and.s32 {rows}, {}, {has_column}", offsets[0]);
            (self.along(&here, &offsets), exists, self.words_of(&sum))
        };
        let elements = sums.into_iter().enumerate().map(element).collect();
        self.finish_elements(elements);
        Geometry::new([panels[0].saturating_mul(panels[1]), 1], [THREADS, 1], None)
    }

    /// This thread's first row and column in the panel, and whether it has any. Its others are `threads` apart.
    fn own_corner(&mut self, times: &Times) -> ([Register; 2], Register) {
        let (thread, fast) = (new!(self, Word, "mov.u32 %tid.x"), usize::from(times.is_row_major));
        let mut own = ["rem", "div"]
            .map(|part| new!(self, Word, "{part}.u32 {thread}, {}", times.threads[fast]));
        own.swap(0, fast);
        (own, new!(self, Flag, "setp.lt.u32 {thread}, {}", times.threads[0] * times.threads[1]))
    }

    /// Adds the products of the two stages to the sums. `left` is the number of X's columns from this stage on.
    fn multiply_stages(
        &mut self,
        recipe: &Recipe,
        times: &Times,
        (stages, left): (&[Stage; 2], Register),
        own: [Register; 2],
        sums: &[Sum],
    ) {
        let is_written_out =
            recipe.m == times.depth && times.depth * sums.len() <= 2 * MOST_PRODUCTS;
        let (inner, unrolled) =
            (new!(self, Word, "mov.u32 0"), if is_written_out { times.depth } else { 1 });
        let turn = |this: &mut Self| {
            let from = [
                this.staged_at(&stages[0], [own[0], inner]),
                this.staged_at(&stages[1], [inner, own[1]]),
            ];
            for i in 0..unrolled {
                let [left, right] = [0, 1].map(|k| {
                    let offset = |steps| if k == 0 { [steps, i] } else { [i, steps] };
                    (0..times.tile[k])
                        .map(|own| this.staged(&stages[k], from[k], offset(own * times.threads[k])))
                        .collect::<Vec<_>>()
                });
                this.add_products(recipe, &left, &right, sums);
            }
            emit!(this, "add.u32 {inner}, {inner}, 1");
        };
        if is_written_out {
            return turn(self);
        }
        let end = new!(self, Word, "min.s32 {left}, {}", times.depth);
        self.repeat(inner, end, turn);
    }
}
