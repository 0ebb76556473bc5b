//! The kernel of a pass with no totals. It is correct with any grid.

use super::memory::Places;
use super::program::{Batch, Loaded, Run};
use super::writer::{Register, Writer, emit, new};
use super::{Geometry, MAX_BLOCKS, blocks_for};
use crate::formula::Sweep;
use argand_kernels::skeleton::{LOOKAHEAD, THREADS};

impl Writer<'_> {
    pub fn sweep(&mut self, &Sweep { lanes, runs, turns, looks_ahead }: &Sweep) -> Geometry {
        let (pass, apart) = (self.pass, THREADS * lanes);
        let (tile, is_flat) = (apart * runs, pass.kept.len() <= 1);
        let (n, starts) = (self.known("n", pass.kept_len() as u64), self.starts());
        let [thread, block, blocks] =
            ["tid", "ctaid", "nctaid"].map(|name| new!(self, Word, "mov.u32 %{name}.x"));
        let within = new!(self, Long, "mul.wide.u32 {thread}, {lanes}");
        let (first, step) = (
            new!(self, Long, "mad.wide.u32 {block}, {tile}, {within}"),
            new!(self, Long, "mul.wide.u32 {blocks}, {tile}"),
        );

        if looks_ahead {
            let multiprocessors = new!(self, Word, "mov.u32 %nsmid");
            let ahead = new!(
                self,
                Long,
                "mad.wide.u32 {multiprocessors}, {}, {first}",
                LOOKAHEAD as usize * lanes * runs
            );
            self.prefetch_batch(&starts, ahead, n, runs, apart);
        }
        self.repeat(first, n, |this| {
            let left = (tile > THREADS).then(|| this.left(first, n));
            let run = |k: usize| {
                let index = new!(this, Long, "add.u64 {first}, {}", k * apart);
                let left = left.map(|left| new!(this, Word, "sub.s32 {left}, {}", k * apart));
                Run { places: this.at_index(&starts, 0, &pass.kept, index), left }
            };
            let (batch, mut loaded) =
                (Batch { runs: (0..runs).map(run).collect(), lanes, axis: 0 }, Loaded::default());
            this.load_batch(&pass.each, &batch, &mut loaded);
            emit!(this, "add.u64 {first}, {first}, {step}");
            if turns > 1 && is_flat {
                this.prefetch_batch(&starts, first, n, runs, apart);
            }
            this.run_batch(&pass.each, &batch, &loaded, &[]);
        });

        Geometry::new(
            [blocks_for(pass.kept_len().div_ceil(tile), turns), 1],
            [THREADS, 1],
            (pass.kept.len() == 1).then_some((tile * turns, MAX_BLOCKS)),
        )
    }

    /// Starts the inputs of the batch at `first` on their way.
    fn prefetch_batch(
        &mut self,
        starts: &Places,
        first: Register,
        n: Register,
        runs: usize,
        apart: usize,
    ) {
        let exists = new!(self, Flag, "setp.lt.u64 {first}, {n}");
        for k in 0..runs {
            let index = new!(self, Long, "add.u64 {first}, {}", k * apart);
            self.prefetch(starts, index, exists);
        }
    }
}
