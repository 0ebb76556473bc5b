//! Keeping a row in shared memory from one round to the next.
//!
//! Each round's program computes all it needs from the operands. So a softmax would read its row three times, by when much of
//! it has left the cache, and take each exponential twice. Instead a round *stashes* one value for each element, and the next
//! round *recalls* it. A thread recalls only what it stashed itself, so no barrier is needed.

use super::rounds::{Reducing, Round};
use crate::formula::cores::Pass;
use crate::formula::kernel::{Batch, Register, STATIC_SHARED_BYTES, WARP, Words, Writer, new};
use crate::formula::program::{Base, Instruction, Line, PACK_BYTES, Program};
use crate::formula::types::elements;
use argand_kernels::skeleton::THREADS;
use std::collections::VecDeque;

/// What a block's rows may take. It leaves room for six blocks on a multiprocessor of a large card.
const MOST_BYTES: usize = 36 << 10;

/// A shorter row is still in L1 for the next round.
const SHORTEST_ROW: usize = 32;

/// The instructions that could run in the time that a byte takes to read again.
const BYTE_COST: usize = 4;

/// The bytes that shared memory serves at once.
const ALL_BANKS_BYTES: usize = 128;

#[derive(Clone, Copy)]
pub struct Stash {
    /// The size of the value that is kept for each element.
    bytes: usize,
    /// The bytes from one team's row to the next's.
    pitch: usize,
}

impl Reducing {
    /// Rewrites the rounds to use a stash, if that saves work and the rows fit. It changes no bit.
    pub fn with_stash(mut self, later_passes: &VecDeque<Pass>) -> Self {
        let (len, team) = (elements(&self.reduced), &self.team);
        // Each round merges its warps' totals in shared memory of its own.
        let totals = self.rounds.iter().flat_map(|round| &round.totals);
        let merging = THREADS / WARP * totals.map(|total| total.bytes).sum::<usize>();
        let has_room = MOST_BYTES + merging + PACK_BYTES * self.rounds.len() <= STATIC_SHARED_BYTES;
        if !team.is_along || self.kept.is_empty() || len < SHORTEST_ROW || !has_room {
            return self;
        }
        // Short teams share the banks with their neighbours, so each row starts where the last team's lanes end.
        let (members, run) = (team.members, team.run);
        let pitch = |bytes: usize| {
            (len * bytes).next_multiple_of(ALL_BANKS_BYTES)
                + (members * run * bytes).next_multiple_of(PACK_BYTES) % ALL_BANKS_BYTES
        };
        for k in (1..self.rounds.len()).rev() {
            let fits = |bytes: usize| match self.stash {
                Some(stash) => bytes == stash.bytes,
                None => matches!(bytes, 4 | 8 | 16) && pitch(bytes) <= MOST_BYTES,
            };
            let axis = self.lane_axis();
            let [.., earlier, later] = &mut self.rounds[..=k] else {
                unreachable!("k is at least 1")
            };
            if let Some((line, recalling)) = best_to_recall(earlier, &later.before, axis, fits) {
                let bytes = earlier.before.lines[line].bytes;
                earlier.before.yields.push(line);
                (earlier.stashes, later.before) = (true, recalling);
                self.stash = Some(Stash { bytes, pitch: pitch(bytes) });
            }
        }
        if let Some(stash) = self.stash {
            self.team.slots = self.team.slots.min(MOST_BYTES / stash.pitch);
            self.drop_unread_stores(later_passes);
        }
        self
    }

    /// A temporary that only took a value to the next round is not needed once that value is stashed.
    fn drop_unread_stores(&mut self, later_passes: &VecDeque<Pass>) {
        let own = self.rounds.iter().flat_map(|round| [&round.before, &round.after]);
        let programs = own.chain(later_passes.iter().flat_map(Pass::programs));
        let read = Vec::from_iter(
            programs.flat_map(|program| program.reads().map(|(k, _)| program.cursors[k].base)),
        );
        for Round { before, .. } in self.rounds.iter_mut().filter(|round| round.stashes) {
            before.stores.retain(|&(k, _)| {
                let base = before.cursors[k].base;
                !matches!(base, Some(Base::Temporary(_))) || read.contains(&base)
            });
            *before = before.pruned();
        }
    }
}

/// The line of a round that would save the next round the most work, and the next round's program once it recalls that.
fn best_to_recall(
    earlier: &Round,
    later: &Program,
    axis: usize,
    fits: impl Fn(usize) -> bool,
) -> Option<(usize, Program)> {
    // Lines that compute the same value become one line of `both`.
    let mut both = Program::default();
    let [in_earlier, in_later] = [&earlier.before, later].map(|program| {
        let yields = (0..program.lines.len()).collect();
        both.append(&Program { yields, stores: Vec::new(), ..program.clone() }, |_, _| None)
    });
    // But a load gives another value once the earlier round has written its memory.
    let written = [&earlier.before, &earlier.after]
        .map(|program| program.writes().map(|k| program.cursors[k].base));
    let (written, mut is_stale) = (Vec::from_iter(written.into_iter().flatten()), Vec::new());
    for Line { instruction, arguments, .. } in &later.lines {
        let reads_written = matches!(*instruction,
            Instruction::Load(cursor) | Instruction::Gather { cursor, .. } if written.contains(&later.cursors[cursor].base));
        is_stale.push(reads_written || arguments.iter().any(|&argument| is_stale[argument]));
    }

    let work = |program: &Program| program.cost() + BYTE_COST * program.traffic(axis).0;
    let recalling = |k: usize| {
        let (bytes, mut program) = (later.lines[k].bytes, later.clone());
        let computed = in_earlier.iter().position(|&own| own == in_later[k] && !is_stale[k]);
        let line = computed.or_else(|| stored_for(earlier, later, k)).filter(|_| fits(bytes))?;
        program.lines[k] =
            Line { instruction: Instruction::CoreResult(0), bytes, arguments: Vec::new() };
        Some((line, program.pruned()))
    };
    let best =
        (0..later.lines.len()).filter_map(recalling).min_by_key(|(_, program)| work(program));
    // Stashing costs about what reading the value again does.
    best.filter(|(line, program)| {
        work(program) + BYTE_COST * earlier.before.lines[*line].bytes <= work(later)
    })
}

/// If line `k` of a round's program loads from a temporary, the line of the round before that stored each element there.
fn stored_for(earlier: &Round, later: &Program, k: usize) -> Option<usize> {
    let Instruction::Load(cursor) = later.lines[k].instruction else { return None };
    let (cursor, before) = (later.cursors[cursor], &earlier.before);
    let store = before.stores.iter().find(|store| before.cursors[store.0] == cursor);
    store.filter(|_| matches!(cursor.base, Some(Base::Temporary(_)))).map(|store| store.1)
}

/// Where a batch's runs have their values in the stash.
pub struct Stashed {
    bytes: usize,
    /// The address of each run, and the guard that says whether it exists.
    runs: Vec<(Register, Option<Register>)>,
    lanes: usize,
}

impl Writer {
    /// Declares the stash, and gives the address of this team's row.
    pub(super) fn own_row(&mut self, stash: Stash, slots: usize, slot: Register) -> Register {
        // In few sizes, so that rows of many lengths share a kernel.
        let start = self.shared((slots * stash.pitch).next_multiple_of(MOST_BYTES / 3) / 4);
        let pitch = self.known_word("pitch", stash.pitch);
        new!(self, Word, "mad.lo.u32 {slot}, {pitch}, {start}")
    }

    /// `indices` has the place in the row of each of the batch's runs.
    pub(super) fn stashed(
        &mut self,
        Stash { bytes, .. }: Stash,
        row: Register,
        batch: &Batch,
        indices: &[Register],
    ) -> Stashed {
        let mut runs = Vec::new();
        for (run, index) in batch.runs.iter().zip(indices) {
            let index = new!(self, Word, "cvt.u32.u64 {index}");
            let exists = self.guard(run, 0);
            runs.push((new!(self, Word, "mad.lo.u32 {index}, {bytes}, {row}"), exists));
        }
        Stashed { bytes, runs, lanes: batch.lanes }
    }

    /// Gives each element's value, as the one result of the core.
    pub(super) fn recall(&mut self, stashed: &Stashed) -> Vec<Vec<Words>> {
        let mut words = Words::new();
        self.each_pack(stashed, |this, address, bytes, exists| {
            words.extend(this.load_shared_if(address, bytes, exists))
        });
        words.chunks(stashed.bytes / 4).map(|value| vec![value.into()]).collect()
    }

    pub(super) fn stash<'w>(&mut self, stashed: &Stashed, values: impl Iterator<Item = &'w Words>) {
        let mut words = values.flatten().copied();
        self.each_pack(stashed, |this, address, bytes, exists| {
            this.store_shared(address, 0, &words.by_ref().take(bytes / 4).collect(), exists)
        });
    }

    /// A ragged run is moved whole, since a row has room up to a whole number of runs.
    fn each_pack(
        &mut self,
        stashed: &Stashed,
        mut visit: impl FnMut(&mut Self, Register, usize, Option<Register>),
    ) {
        let run_bytes = stashed.lanes * stashed.bytes;
        for &(address, exists) in &stashed.runs {
            for offset in (0..run_bytes).step_by(PACK_BYTES) {
                let address = new!(self, Word, "add.u32 {address}, {offset}");
                visit(self, address, run_bytes.min(PACK_BYTES), exists);
            }
        }
    }
}
