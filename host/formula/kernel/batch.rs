//! Writes a program as PTX, unrolled for the few elements that a thread takes at once.
//!
//! All the plain loads come first, so that they are in flight together. A value that several elements share is computed
//! once, because values are cached by their line and their arguments' registers.

use super::places::Places;
use super::writer::{Register, Words, Writer, new};
use crate::custom::CustomStep;
use crate::description::Description;
use crate::formula::program::{Cursor, Instruction, Line, Program};
use argand_kernels::Signature;
use argand_kernels::formula::{INPUTS, POSITION, TERM};
use rustc_hash::FxHashMap;

/// Runs of `lanes` consecutive elements along an axis. If a run is cut short, so is each later run.
pub struct Batch<'p> {
    pub runs: Vec<Run<'p>>,
    pub lanes: usize,
    pub axis: usize,
}

pub struct Run<'p> {
    /// The cursors at the run's first lane.
    pub places: Places<'p>,
    pub exists: Exists,
}

/// Which lanes of a run exist.
#[derive(Clone, Copy)]
pub enum Exists {
    All,
    /// The lanes whose number is below this signed 32-bit register.
    Below(Register),
    /// The run has one lane, which exists if this predicate is true.
    If(Register),
}

/// The loaded values, by cursor and address register. An entry has a value for each lane, or one that all lanes share.
pub type Loaded = FxHashMap<(usize, Register), Vec<Words>>;

impl<'p> Batch<'p> {
    /// A batch of one element, which exists if there is no guard or the guard is true.
    pub fn single(places: Places<'p>, guard: Option<Register>) -> Self {
        Self {
            runs: vec![Run { places, exists: guard.map_or(Exists::All, Exists::If) }],
            lanes: 1,
            axis: 0,
        }
    }

    fn program(&self) -> &'p Program {
        self.runs[0].places.program
    }

    fn cursor(&self, k: usize) -> Cursor {
        self.program().cursors[k]
    }

    /// How many distinct elements cursor `k` has in a run. It is 1 if the cursor is broadcast along the axis.
    fn lanes_of(&self, k: usize) -> usize {
        if self.cursor(k).strides[self.axis] == 0 { 1 } else { self.lanes }
    }
}

impl Writer {
    /// Calls `both` to write the code for a whole batch (`true`), for a batch with a guard on each lane (`false`), or
    /// for both behind a branch.
    fn whole_or_ragged(&mut self, batch: &Batch, mut both: impl FnMut(&mut Self, bool)) {
        match batch.runs[batch.runs.len() - 1].exists {
            Exists::All => both(self, true),
            Exists::Below(left) if batch.lanes > 1 => {
                let is_whole = new!(self, Flag, "setp.ge.s32 {left}, {}", batch.lanes);
                self.either(is_whole, both);
            }
            // For one lane, guards cost no more than a branch, on which a warp could diverge.
            _ => both(self, false),
        }
    }

    pub fn guard(&mut self, run: &Run, lane: usize) -> Option<Register> {
        match run.exists {
            Exists::All => None,
            Exists::Below(left) => Some(new!(self, Flag, "setp.gt.s32 {left}, {lane}")),
            Exists::If(flag) => Some(flag),
        }
    }

    fn lane_place(&mut self, batch: &Batch, run: &Run, cursor: usize, lane: usize) -> Register {
        if lane == 0 {
            run.places[cursor]
        } else {
            self.moved_on(&run.places, cursor, batch.axis, lane)
        }
    }

    /// Writes each plain load that is not yet in `loaded`, and records it there.
    pub fn load_batch(&mut self, batch: &Batch, loaded: &mut Loaded) {
        let mut wanted = Vec::new();
        for run in &batch.runs {
            for k in batch.program().loads() {
                loaded.entry((k, run.places[k])).or_insert_with(|| {
                    wanted.push((k, run));
                    (0..batch.lanes_of(k)).map(|_| self.words(batch.cursor(k).bytes)).collect()
                });
            }
        }
        self.whole_or_ragged(batch, |this, is_whole| {
            for &(k, run) in &wanted {
                let (cursor, lanes) = (batch.cursor(k), batch.lanes_of(k));
                let pack = (is_whole && cursor.is_contiguous(batch.axis)).then(|| {
                    this.load(
                        run.places[k],
                        lanes * cursor.bytes,
                        cursor.width(batch.axis, lanes),
                        None,
                    )
                });
                for (lane, words) in loaded[&(k, run.places[k])].iter().enumerate() {
                    let value = match &pack {
                        Some(pack) => this.part(pack, lane * cursor.bytes, cursor.bytes),
                        None => {
                            let place = this.lane_place(batch, run, k, lane);
                            let guard = if is_whole { None } else { this.guard(run, lane) };
                            this.load(place, cursor.bytes, cursor.width(batch.axis, 1), guard)
                        }
                    };
                    this.assign(words, &value);
                }
            }
        });
    }

    /// Computes and stores, and gives the value of every line for each element, run by run. In a program
    /// that follows a core, `results` has the core's results for each lane, or for each element.
    pub fn run_batch(
        &mut self,
        batch: &Batch,
        loaded: &Loaded,
        results: &[Vec<Words>],
    ) -> Vec<Vec<Words>> {
        let (program, mut known, mut elements) =
            (batch.program(), FxHashMap::default(), Vec::new());
        for (run, lane) in
            batch.runs.iter().flat_map(|run| (0..batch.lanes).map(move |lane| (run, lane)))
        {
            let mut values: Vec<Words> = Vec::new();
            for (k, line) in program.lines.iter().enumerate() {
                let arguments: Vec<_> =
                    line.arguments.iter().map(|&argument| values[argument].clone()).collect();
                let place = |cursor: usize| (run.places[cursor], lane % batch.lanes_of(cursor));
                let mut computed = |place| {
                    let entry = known.entry((k, place, arguments.clone()));
                    Words::clone(
                        entry
                            .or_insert_with(|| self.line_value(line, &arguments, batch, run, lane)),
                    )
                };
                values.push(match line.instruction {
                    Instruction::CoreResult(result) => {
                        results[elements.len() % results.len()][result].clone()
                    }
                    Instruction::Load(cursor) => {
                        loaded[&(cursor, place(cursor).0)][place(cursor).1].clone()
                    }
                    Instruction::Gather { cursor, .. } | Instruction::Count(cursor) => {
                        computed(Some(place(cursor)))
                    }
                    _ => computed(None),
                });
            }
            elements.push(values);
        }
        if !program.stores.is_empty() {
            self.whole_or_ragged(batch, |this, is_whole| {
                this.store_batch(batch, &elements, is_whole)
            });
        }
        elements
    }

    /// Calls `load_batch` and then `run_batch`.
    pub fn load_and_run(&mut self, batch: &Batch, results: &[Vec<Words>]) -> Vec<Vec<Words>> {
        let mut loaded = Loaded::default();
        self.load_batch(batch, &mut loaded);
        self.run_batch(batch, &loaded, results)
    }

    fn store_batch(&mut self, batch: &Batch, elements: &[Vec<Words>], is_whole: bool) {
        for (run, elements) in batch.runs.iter().zip(elements.chunks(batch.lanes)) {
            for &(k, line) in &batch.program().stores {
                let cursor = batch.cursor(k);
                let lanes: Vec<_> = elements.iter().map(|values| values[line].clone()).collect();
                if is_whole && cursor.is_contiguous(batch.axis) {
                    let (pack, width) =
                        (self.joined(&lanes, cursor.bytes), cursor.width(batch.axis, batch.lanes));
                    self.store(run.places[k], &pack, batch.lanes * cursor.bytes, width, None);
                    continue;
                }
                for (lane, words) in lanes.iter().enumerate() {
                    let place = self.lane_place(batch, run, k, lane);
                    let guard = if is_whole { None } else { self.guard(run, lane) };
                    self.store(place, words, cursor.bytes, cursor.width(batch.axis, 1), guard);
                }
            }
        }
    }

    fn line_value(
        &mut self,
        line: &Line,
        arguments: &[Words],
        batch: &Batch,
        run: &Run,
        lane: usize,
    ) -> Words {
        match line.instruction {
            Instruction::Load(_) | Instruction::CoreResult(_) => {
                unreachable!("the caller has those")
            }
            Instruction::Gather { cursor, has_offset, has_mask } => {
                let (mut address, mut guard) =
                    (self.lane_place(batch, run, cursor, lane), self.guard(run, lane));
                if has_offset {
                    let offset = self.as_long(&arguments[0]);
                    address = new!(self, Long, "add.s64 {address}, {offset}");
                }
                if has_mask {
                    let mask = self.as_flag(&arguments[arguments.len() - 1]);
                    guard = self.both(guard, Some(mask));
                }
                self.load(address, line.bytes, batch.cursor(cursor).width(batch.axis, 1), guard)
            }
            Instruction::Held { has_mask } => {
                let (exists, mask) =
                    (self.guard(run, lane), has_mask.then(|| self.as_flag(&arguments[1])));
                let guard = self.both(exists, mask);
                self.load_held(&arguments[0], line.bytes, guard)
            }
            Instruction::Count(cursor) => {
                let count = self.lane_place(batch, run, cursor, lane);
                self.as_words(count)
            }
            Instruction::Uniform(uniform) => self.uniform(uniform),
            Instruction::Zero => vec![new!(self, Word, "mov.b32 0"); line.bytes.div_ceil(4)],
            Instruction::Apply(row) => self.apply(row, arguments),
            Instruction::Custom { step, has_mask } => {
                let (own, mask) = arguments.split_at(arguments.len() - usize::from(has_mask));
                let (exists, mask) =
                    (self.guard(run, lane), mask.first().map(|mask| self.as_flag(mask)));
                let guard = self.both(exists, mask);
                self.apply_custom(step, own, guard)
            }
            Instruction::Quotient(divisor) => {
                let index = self.as_long(&arguments[0]);
                let quotient = self.quotient(index, divisor, "");
                self.as_words(quotient)
            }
            Instruction::Extract(offset) => self.part(&arguments[0], offset, line.bytes),
            Instruction::Join => self.joined(arguments, line.bytes / arguments.len()),
            Instruction::Select => {
                let holds = self.as_flag(&arguments[0]);
                self.chosen(holds, &arguments[1], &arguments[2])
            }
        }
    }

    pub fn chosen(&mut self, holds: Register, yes: &[Register], no: &[Register]) -> Words {
        yes.iter()
            .zip(no)
            .map(|(yes, no)| new!(self, Word, "selp.b32 {yes}, {no}, {holds}"))
            .collect()
    }

    /// The conjunction of two optional guards.
    pub fn both(&mut self, one: Option<Register>, other: Option<Register>) -> Option<Register> {
        match (one, other) {
            (Some(one), Some(other)) => Some(new!(self, Flag, "and.pred {one}, {other}")),
            _ => one.or(other),
        }
    }

    /// Turns a truth value into a predicate. Only the low byte of its register counts, as the rest may hold anything.
    pub fn as_flag(&mut self, truth: &Words) -> Register {
        let byte = new!(self, Word, "and.b32 {}, 255", truth[0]);
        new!(self, Flag, "setp.ne.u32 {byte}, 0")
    }

    pub fn apply(&mut self, row: &Description, arguments: &[Words]) -> Words {
        let signature = row.signature;
        let results: Vec<_> = match signature.reduces() {
            true => vec![(TERM, signature.term_bytes)],
            false => signature.outputs.types.iter().map(|ty| ty.size()).enumerate().collect(),
        };
        let words = self.paste(
            &signature.to_string(),
            slots_of(signature).zip(arguments),
            results.iter().copied(),
        );
        self.joined(&words, results[0].1)
    }

    fn apply_custom(
        &mut self,
        step: &CustomStep,
        arguments: &[Words],
        guard: Option<Register>,
    ) -> Words {
        let value = self.zero_words(step.ty().size());
        let Some(library) = self.library_of(step) else { return value };
        let sizes = match step.gives_partials {
            true => vec![step.ty().size()],
            false => step.signature.outputs.types.iter().map(|ty| ty.size()).collect(),
        };
        let run = |this: &mut Self| {
            let (arguments, results) =
                (slots_of(step.signature).zip(arguments), sizes.iter().copied().enumerate());
            for (k, words) in
                this.paste_from(&library, &step.to_string(), arguments, results).iter().enumerate()
            {
                this.assign(&value[step.offset_of(k) / 4..], words);
            }
        };
        match guard {
            Some(guard) => self.when(guard, run),
            None => run(self),
        }
        value
    }
}

/// The slot of each argument of an operation's body.
fn slots_of(signature: &Signature) -> impl Iterator<Item = usize> {
    (0..signature.coefficients.types.len())
        .chain(INPUTS..INPUTS + signature.inputs.types.len())
        .chain([POSITION])
}
