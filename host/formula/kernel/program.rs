//! A program, written out for the few elements that a thread takes at once.
//!
//! All their loads come first, so that they are in flight together. What several elements have in
//! common is computed once, because a value is known by its instruction and its arguments' registers.

use super::memory::Places;
use super::writer::{Register, Words, Writer, new};
use crate::description::Description;
use crate::formula::{Instruction, Program, Value};
use argand_kernels::formula::{INPUTS, POSITION, TERM};
use rustc_hash::FxHashMap;

/// Runs of elements that follow one another along an axis. No run has more that exist than the one before.
pub struct Batch {
    pub runs: Vec<Run>,
    pub lanes: usize,
    pub axis: usize,
}

pub struct Run {
    pub places: Places,
    /// Lane k exists if k is below this. `None` if all do.
    pub left: Option<Register>,
}

/// What has been loaded, by cursor and by its place: a value for each lane, or one for all.
pub type Loaded = FxHashMap<(usize, Register), Vec<Words>>;

impl Batch {
    pub fn single(places: Places) -> Self {
        Self { runs: vec![Run { places, left: None }], lanes: 1, axis: 0 }
    }
}

impl Writer<'_> {
    /// Writes `both` for a batch that exists whole, and again with a guard for each lane.
    fn whole_or_ragged(&mut self, batch: &Batch, mut both: impl FnMut(&mut Self, bool)) {
        let Some(left) = batch.runs.last().and_then(|run| run.left) else {
            return both(self, true);
        };
        if batch.lanes == 1 {
            // Guards then cost no more than a branch, on which a warp could split.
            return both(self, false);
        }
        let is_whole = new!(self, Flag, "setp.ge.s32 {left}, {}", batch.lanes);
        self.either(is_whole, both);
    }

    fn exists(&mut self, run: &Run, lane: usize) -> Option<Register> {
        run.left.map(|left| new!(self, Flag, "setp.gt.s32 {left}, {lane}"))
    }

    fn lane_place(&mut self, batch: &Batch, run: &Run, cursor: usize, lane: usize) -> Register {
        if lane == 0 {
            run.places[cursor]
        } else {
            self.moved_on(cursor, run.places[cursor], batch.axis, lane)
        }
    }

    /// The lanes that a cursor tells apart, and whether they are adjacent.
    fn lanes_of(&self, batch: &Batch, cursor: usize) -> (usize, bool) {
        let cursor = self.pass.cursors[cursor];
        let stride = cursor.strides[batch.axis];
        (if stride == 0 { 1 } else { batch.lanes }, stride == cursor.bytes as isize)
    }

    /// Adds each load that needs no computed offset, and that `loaded` lacks.
    pub fn load_batch(&mut self, program: &Program, batch: &Batch, loaded: &mut Loaded) {
        let mut wanted = Vec::new();
        for run in &batch.runs {
            for (cursor, value) in program.loads().filter(|(_, value)| value.arguments.is_empty()) {
                loaded.entry((cursor, run.places[cursor])).or_insert_with(|| {
                    wanted.push((cursor, run));
                    (0..self.lanes_of(batch, cursor).0).map(|_| self.words(value.bytes)).collect()
                });
            }
        }
        self.whole_or_ragged(batch, |this, is_whole| {
            for &(k, run) in &wanted {
                let (cursor, (lanes, is_pack)) = (this.pass.cursors[k], this.lanes_of(batch, k));
                let pack = (is_whole && is_pack).then(|| {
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
                            let (place, guard) = (
                                this.lane_place(batch, run, k, lane),
                                if is_whole { None } else { this.exists(run, lane) },
                            );
                            this.load(place, cursor.bytes, cursor.width(batch.axis, 1), guard)
                        }
                    };
                    this.assign(words, &value);
                }
            }
        });
    }

    /// Computes and stores. Gives all the values of each element, run by run. `finished` has, for each
    /// lane, the results of each total.
    pub fn run_batch(
        &mut self,
        program: &Program,
        batch: &Batch,
        loaded: &Loaded,
        finished: &[Vec<Words>],
    ) -> Vec<Vec<Words>> {
        let (mut known, mut elements) = (FxHashMap::default(), Vec::new());
        for (run, lane) in
            batch.runs.iter().flat_map(|run| (0..batch.lanes).map(move |lane| (run, lane)))
        {
            let mut values: Vec<Words> = Vec::new();
            for (k, value) in program.values.iter().enumerate() {
                let arguments: Vec<_> =
                    value.arguments.iter().map(|&argument| values[argument].clone()).collect();
                let place = match value.instruction {
                    Instruction::Load(cursor) | Instruction::Count(cursor) => {
                        Some((run.places[cursor], lane % self.lanes_of(batch, cursor).0))
                    }
                    _ => None,
                };
                values.push(match (value.instruction, place) {
                    (Instruction::Finished(total), _) => finished[lane][total].clone(),
                    (Instruction::Load(cursor), Some((place, lane))) if arguments.is_empty() => {
                        loaded[&(cursor, place)][lane].clone()
                    }
                    _ => {
                        let entry = known.entry((k, place, arguments));
                        Words::clone(entry.or_insert_with_key(|(.., arguments)| {
                            self.value(value, arguments, batch, run, lane)
                        }))
                    }
                });
            }
            elements.push(values);
        }
        if !program.stores.is_empty() {
            self.whole_or_ragged(batch, |this, is_whole| {
                this.store_batch(program, batch, &elements, is_whole)
            });
        }
        elements
    }

    fn store_batch(
        &mut self,
        program: &Program,
        batch: &Batch,
        elements: &[Vec<Words>],
        is_whole: bool,
    ) {
        for (run, elements) in batch.runs.iter().zip(elements.chunks(batch.lanes)) {
            for &(k, value) in &program.stores {
                let (cursor, lanes): (_, Vec<_>) = (
                    self.pass.cursors[k],
                    elements.iter().map(|values| values[value].clone()).collect(),
                );
                if is_whole && self.lanes_of(batch, k).1 {
                    let pack = self.joined(&lanes, cursor.bytes);
                    self.store(
                        run.places[k],
                        &pack,
                        batch.lanes * cursor.bytes,
                        cursor.width(batch.axis, batch.lanes),
                        None,
                    );
                    continue;
                }
                for (lane, words) in lanes.iter().enumerate() {
                    let (place, guard) = (
                        self.lane_place(batch, run, k, lane),
                        if is_whole { None } else { self.exists(run, lane) },
                    );
                    self.store(place, words, cursor.bytes, cursor.width(batch.axis, 1), guard);
                }
            }
        }
    }

    fn value(
        &mut self,
        value: &Value,
        arguments: &[Words],
        batch: &Batch,
        run: &Run,
        lane: usize,
    ) -> Words {
        match value.instruction {
            Instruction::Load(cursor) => {
                let (place, offset) =
                    (self.lane_place(batch, run, cursor, lane), self.as_long(&arguments[0]));
                let (address, guard) =
                    (new!(self, Long, "add.s64 {place}, {offset}"), self.exists(run, lane));
                self.load(
                    address,
                    value.bytes,
                    self.pass.cursors[cursor].width(batch.axis, 1),
                    guard,
                )
            }
            Instruction::Count(cursor) => {
                let count = self.lane_place(batch, run, cursor, lane);
                self.as_words(count)
            }
            Instruction::Uniform(k) => self.uniform(k),
            Instruction::Finished(_) => unreachable!("the caller has those"),
            Instruction::Zero => vec![new!(self, Word, "mov.b32 0"); value.bytes.div_ceil(4)],
            Instruction::Apply(operation) => self.apply(operation, arguments),
            Instruction::Part(offset) => self.part(&arguments[0], offset, value.bytes),
            Instruction::Join => self.joined(arguments, value.bytes / arguments.len()),
            Instruction::Select => {
                let byte = new!(self, Word, "and.b32 {}, 255", arguments[0][0]);
                let holds = new!(self, Flag, "setp.ne.u32 {byte}, 0");
                arguments[1]
                    .iter()
                    .zip(&arguments[2])
                    .map(|(yes, no)| new!(self, Word, "selp.b32 {yes}, {no}, {holds}"))
                    .collect()
            }
        }
    }

    fn apply(&mut self, operation: &Description, arguments: &[Words]) -> Words {
        let signature = operation.signature;
        let slots = (0..signature.coefficients.types.len())
            .chain(INPUTS..INPUTS + signature.inputs.types.len())
            .chain([POSITION]);
        let results: Vec<_> = match signature.reduces() {
            true => vec![(TERM, signature.term_bytes)],
            false => signature.outputs.types.iter().map(|ty| ty.size()).enumerate().collect(),
        };
        let words =
            self.paste(&signature.to_string(), slots.zip(arguments), results.iter().copied());
        self.joined(&words, results[0].1)
    }
}
