//! The loop that runs straight through a pass's elements. Its kernel is correct with any grid.

use crate::formula::cores::Loop;
use crate::formula::cores::contract::{MOST_LOADED_WORDS, MOST_UNROLLED};
use crate::formula::interpreter::{self, Context};
use crate::formula::kernel::{
    Batch, Exists, Geometry, Loaded, MAX_BLOCKS, Places, Register, Run, Writer, blocks_for, emit,
    new,
};
use crate::formula::program::{PACK_BYTES, Program, dividing};
use argand_kernels::skeleton::{LOOKAHEAD, THREADS};

const MOST_RUNS: usize = 8;

/// About the instructions of a real exponential.
const LONG_FUNCTION: usize = 40;

/// In each turn of its loop, a thread takes `runs` runs of `lanes` adjacent elements.
pub struct Sweep {
    program: Program,
    lanes: usize,
    runs: usize,
    /// About how many turns a thread makes.
    turns: usize,
    /// Whether each thread starts by prefetching for a later block. That pays where stores are most of the traffic.
    looks_ahead: bool,
}

impl Sweep {
    pub fn of(program: Program) -> Self {
        let (cost, (loaded, stored)) = (program.cost().max(1), program.traffic(0));
        let most = (MOST_UNROLLED / cost).min(4 * MOST_LOADED_WORDS / loaded.max(1));
        let (output, is_flat) = (program.cursors[program.stores[0].0], program.dim.len() == 1);
        // A thread's adjacent elements must not cross the end of axis 0, and the output must take them in one access.
        let line = if is_flat { 0 } else { program.dim.first().copied().unwrap_or(1) };
        let mut lanes = dividing(line, program.pack_lanes(0).min(most));
        if !output.is_contiguous(0) || output.width(0, lanes) < lanes * output.bytes {
            lanes = 1;
        }
        let wants_more =
            lanes * (loaded + stored) <= if is_flat { PACK_BYTES } else { 2 * PACK_BYTES };
        // A long function of one array overlaps best with its traffic if a thread takes two packs at once, and no more.
        let is_long_map =
            is_flat && loaded == stored && lanes * stored <= PACK_BYTES && cost >= LONG_FUNCTION;
        let mut runs =
            if (wants_more || is_long_map) && 2 * lanes * cost <= MOST_UNROLLED { 2 } else { 1 };
        // Where narrow elements cannot move in packs, a thread takes more of them, to keep as many bytes in flight.
        while !is_flat
            && runs < MOST_RUNS
            && runs * lanes * (loaded + stored) <= PACK_BYTES
            && 2 * runs * lanes <= most
        {
            runs *= 2;
        }
        let turns = match cost * lanes * runs {
            ..60 => 1,
            _ if is_long_map && runs == 2 => 1,
            _ if loaded > PACK_BYTES && cost < 150 => 1,
            60..120 => 2,
            120..300 => 4,
            _ => 8,
        };
        let looks_ahead = is_flat && (loaded < stored || loaded == stored && turns == 1);
        Self { program, lanes, runs, turns, looks_ahead }
    }
}

impl Loop for Sweep {
    fn summary(&self) -> String {
        format!("{} elements", self.program.len())
    }

    fn programs(&self) -> Vec<&Program> {
        vec![&self.program]
    }

    fn write(&self, writer: &mut Writer) -> Geometry {
        writer.sweep(self)
    }

    unsafe fn interpret(&self, context: &Context) {
        // SAFETY: the caller's conditions.
        unsafe { interpreter::sweep(&self.program, 0, context) }
    }
}

impl Writer {
    fn sweep(
        &mut self,
        &Sweep { ref program, lanes, runs, turns, looks_ahead }: &Sweep,
    ) -> Geometry {
        let apart = THREADS * lanes;
        let (tile, is_flat) = (apart * runs, program.dim.len() <= 1);
        let (n, starts) = (self.known("n", program.len() as u64), self.starts(program));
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
                Run {
                    places: this.at_index(&starts, 0, &program.dim, index),
                    exists: left.map_or(Exists::All, Exists::Below),
                }
            };
            let (batch, mut loaded) =
                (Batch { runs: (0..runs).map(run).collect(), lanes, axis: 0 }, Loaded::default());
            this.load_batch(&batch, &mut loaded);
            emit!(this, "add.u64 {first}, {first}, {step}");
            if turns > 1 && is_flat {
                this.prefetch_batch(&starts, first, n, runs, apart);
            }
            this.run_batch(&batch, &loaded, &[]);
        });

        Geometry::new(
            [blocks_for(program.len().div_ceil(tile), turns), 1],
            [THREADS, 1],
            (program.dim.len() == 1 && program.suits_any_length())
                .then_some((tile * turns, MAX_BLOCKS)),
        )
    }

    /// Prefetches the inputs of the batch at `first`.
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
