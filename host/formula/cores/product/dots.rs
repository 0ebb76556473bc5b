//! The kernel of XᴴY, in the order that [`Dots`] gives. A stage is loaded while the one before is multiplied.

use super::stage::Stage;
use super::sums::{MOST_PRODUCTS, Sum};
use super::tiling::Dots;
use super::{Multiplying, Recipe};
use crate::formula::kernel::{Geometry, Places, Register, WARP, Words, Writer, emit, new};

/// A thread's part of the result.
struct Tile {
    member: Register,
    /// Its first row and column, within the block's panel and within the whole result.
    in_panel: [Register; 2],
    in_whole: [Register; 2],
    is_wanted: Register,
    high: Vec<Sum>,
    low: Vec<Sum>,
}

impl Writer {
    pub(super) fn dots(
        &mut self,
        Multiplying { recipe, factors, after }: &Multiplying,
        dots: &Dots,
    ) -> Geometry {
        let panels = [recipe.m.div_ceil(dots.panel[0]), recipe.k.div_ceil(dots.panel[1])];
        let block = new!(self, Word, "mov.u32 %ctaid.x");
        let (top, block) = self.piece("panels_down", block, panels[0], dots.panel[0]);
        let (side, block) = self.piece("panels_across", block, panels[1], dots.panel[1]);
        let (corner, tile) = ([top, side], self.own_sums(recipe, dots, [top, side]));
        let lens = [self.known("m", recipe.m as u64), self.known("k", recipe.k as u64)];

        let (n, blocks) =
            (self.known("n", recipe.n as u64), self.known_word("blocks", dots.blocks));
        let rows = new!(self, Long, "mov.u64 {}", dots.rows);
        let (row, end) = self.share([block, blocks], n, rows);
        let read = [0, 1].map(|k| dots.panel[k].next_multiple_of(dots.tile[k]));
        let stage = |k: usize| {
            self.stage(
                dots.threads(),
                &factors[k],
                [dots.rows, dots.panel[k]],
                if dots.is_shared { read[0].max(read[1]) } else { read[k] },
            )
        };
        let stages: Vec<_> = (0..2 - usize::from(dots.is_shared)).map(stage).collect();
        let starts: Vec<_> =
            factors[..stages.len()].iter().map(|factor| self.starts(factor)).collect();
        let fetched: Vec<_> = stages.iter().map(|stage| self.room_for(stage)).collect();
        let fetch = |this: &mut Self| {
            for (k, stage) in stages.iter().enumerate() {
                let left = [this.left(row, end), this.left(corner[k], lens[k])];
                let corner = this.factor_at(&starts[k], [row, corner[k]]);
                this.fetch(stage, &corner, left, &fetched[k]);
            }
        };

        fetch(self);
        let uncarried = new!(self, Word, "mov.u32 0");
        self.repeat(row, end, |this| {
            this.barrier();
            stages.iter().zip(&fetched).for_each(|(stage, words)| this.deposit(stage, words));
            emit!(this, "add.u64 {row}, {row}, {}", dots.rows);
            fetch(this);
            this.barrier();
            this.when(tile.is_wanted, |this| {
                this.add_stage(recipe, dots, &tile, [&stages[0], &stages[stages.len() - 1]]);
                emit!(this, "add.u32 {uncarried}, {uncarried}, 1");
                let is_due = new!(this, Flag, "setp.eq.u32 {uncarried}, {}", dots.period);
                this.when(is_due, |this| {
                    emit!(this, "mov.u32 {uncarried}, 0");
                    this.carry(recipe, &tile);
                });
            });
        });
        self.merge_sums(recipe, dots, &tile);
        let starts = self.starts(after);
        self.leave_sums(recipe, dots, &tile, (block, &starts), (corner, lens));
        Geometry::new([panels[0] * panels[1] * dots.blocks, 1], [dots.threads(), 1], None)
    }

    fn own_sums(&mut self, recipe: &Recipe, dots: &Dots, corner: [Register; 2]) -> Tile {
        let thread = new!(self, Word, "mov.u32 %tid.x");
        let [member, number] =
            ["rem", "div"].map(|part| new!(self, Word, "{part}.u32 {thread}, {}", dots.members));
        let (down, across) = (new!(self, Word, "mov.u32 {number}"), new!(self, Word, "mov.u32 0"));
        let mut before = 0;
        for count in dots.tiles() {
            before += count;
            let is_past = new!(self, Flag, "setp.ge.u32 {number}, {before}");
            emit!(self, "@{is_past} sub.u32 {down}, {down}, {count}");
            emit!(self, "@{is_past} add.u32 {across}, {across}, 1");
        }
        let in_panel =
            [0, 1].map(|k| new!(self, Word, "mul.lo.u32 {}, {}", [down, across][k], dots.tile[k]));
        let in_whole =
            [0, 1].map(|k| new!(self, Long, "mad.wide.u32 {}, 1, {}", in_panel[k], corner[k]));
        let mut is_wanted = new!(self, Flag, "setp.lt.u32 {}, {}", in_panel[1], dots.panel[1]);
        if recipe.is_same {
            let past = new!(self, Long, "add.u64 {}, {}", in_whole[1], dots.tile[1]);
            is_wanted = new!(self, Flag, "setp.lt.and.u64 {}, {past}, {is_wanted}", in_whole[0]);
        }
        let [high, low] = [(); 2].map(|()| self.zeros(recipe, dots.tile[0] * dots.tile[1]));
        Tile { member, in_panel, in_whole, is_wanted, high, low }
    }

    /// Step 2 of [`Dots`]: adds the products of a stage's rows to the low words.
    fn add_stage(&mut self, recipe: &Recipe, dots: &Dots, tile: &Tile, stages: [&Stage; 2]) {
        let unrolled = (dots.rows / dots.members)
            .min(1 << (MOST_PRODUCTS / 2 / tile.low.len()).max(1).ilog2());
        let top = new!(self, Word, "mov.u32 0");
        self.repeat(top, dots.rows, |this| {
            let row = new!(this, Word, "add.u32 {top}, {}", tile.member);
            let from = [0, 1].map(|k| this.staged_at(stages[k], [row, tile.in_panel[k]]));
            for down in (0..unrolled).map(|turn| turn * dots.members) {
                let [left, right] = [0, 1].map(|k| {
                    (0..dots.tile[k])
                        .map(|across| this.staged(stages[k], from[k], [down, across]))
                        .collect::<Vec<_>>()
                });
                this.add_products(recipe, &left, &right, &tile.low);
            }
            emit!(this, "add.u32 {top}, {top}, {}", unrolled * dots.members);
        });
    }

    /// Step 3: carries the low words into the high ones.
    fn carry(&mut self, recipe: &Recipe, tile: &Tile) {
        for (high, low) in tile.high.iter().zip(&tile.low) {
            self.update(recipe, "carry", &[], &[high, low], &[]);
        }
    }

    /// Step 4: merges the members of a warp.
    fn merge_sums(&mut self, recipe: &Recipe, dots: &Dots, tile: &Tile) {
        self.carry(recipe, tile);
        let distance = new!(self, Word, "mov.u32 1");
        self.repeat(distance, dots.group(), |this| {
            for (high, low) in tile.high.iter().zip(&tile.low) {
                let theirs = [high, low].map(|sum| {
                    let words = this.words_of(sum);
                    this.shuffled(&words, distance)
                });
                this.update(recipe, "merge_words", &[], &[high, low], &[&theirs[0], &theirs[1]]);
            }
            emit!(this, "shl.b32 {distance}, {distance}, 1");
        });
    }

    /// Hands the partial sums to the program after the core. For the product of a block with itself, only the upper
    /// triangle is used, and it is mirrored.
    fn leave_sums(
        &mut self,
        recipe: &Recipe,
        dots: &Dots,
        tile: &Tile,
        (block, starts): (Register, &Places),
        (corner, lens): ([Register; 2], [Register; 2]),
    ) {
        let lane = new!(self, Word, "rem.u32 {}, {}", tile.member, dots.group());
        let leaves = new!(self, Flag, "setp.eq.and.u32 {lane}, 0, {}", tile.is_wanted);
        self.when(leaves, |this| {
            let warp = new!(this, Word, "div.u32 {}, {WARP}", tile.member);
            let partial =
                new!(this, Word, "mad.lo.u32 {block}, {}, {warp}", dots.members / dots.group());
            let partial = new!(this, Long, "mul.wide.u32 {partial}, 2");
            let ends = [0, 1].map(|k| {
                let end = new!(this, Long, "add.u64 {}, {}", corner[k], dots.panel[k]);
                new!(this, Long, "min.u64 {end}, {}", lens[k])
            });
            for (word, sums) in [&tile.high, &tile.low].into_iter().enumerate() {
                let partial = new!(this, Long, "add.u64 {partial}, {word}");
                for (k, sum) in sums.iter().enumerate() {
                    let sum = &this.words_of(sum);
                    let offsets = [k / dots.tile[1], k % dots.tile[1]];
                    let [i, j] = [0, 1]
                        .map(|k| new!(this, Long, "add.u64 {}, {}", tile.in_whole[k], offsets[k]));
                    let has_row = new!(this, Flag, "setp.lt.u64 {i}, {}", ends[0]);
                    let exists = new!(this, Flag, "setp.lt.and.u64 {j}, {}, {has_row}", ends[1]);
                    let here = this.along(starts, &[partial, i, j]);
                    let elements = if recipe.is_same {
                        let opposite = this.along(starts, &[partial, j, i]);
                        this.mirrored(recipe, [here, opposite], [i, j], exists, sum)
                    } else {
                        vec![(here, exists, sum.clone())]
                    };
                    this.finish_elements(elements);
                }
            }
        });
    }

    fn mirrored<'p>(
        &mut self,
        recipe: &Recipe,
        [here, opposite]: [Places<'p>; 2],
        [i, j]: [Register; 2],
        exists: Register,
        sum: &Words,
    ) -> Vec<(Places<'p>, Register, Words)> {
        let [is_upper, is_above] =
            ["le", "lt"].map(|test| new!(self, Flag, "setp.{test}.and.u64 {i}, {j}, {exists}"));
        let (mut own, mut image) = (sum.clone(), sum.clone());
        if recipe.product.conjugates() {
            image = self.arithmetic(recipe, "conj", &[sum], 1).remove(0);
            // The diagonal is real.
            own[sum.len() / 2..]
                .iter_mut()
                .for_each(|word| *word = new!(self, Word, "selp.b32 {word}, 0, {is_above}"));
        }
        vec![(here, is_upper, own), (opposite, is_above, image)]
    }
}
