//! A chain of transforms as a kernel.
//!
//! The program before a transform runs on the elements that its first stage needs, and the program after it on those
//! that its last stage leaves in each thread. So elements go through shared memory only between stages, and a product
//! between two transforms needs no exchange at all. If a program reads other threads' elements, the whole pencil is
//! first written to shared memory.

use super::Link;
use super::chain::{Chain, Teams};
use super::exchange::{Block, Element, Scattered, Spread, Task};
use super::factors::with_radix;
use super::term_tile::TermTile;
use crate::fft::butterflies::{butterfly, twiddled};
use crate::formula::kernel::{
    Batch, Exists, Geometry, Given, Places, Register, Run, Words, Writer, emit, new,
};
use crate::formula::program::{Base, Program};
use crate::formula::tables::Stage;
use crate::formula::types::sort_by_key;

/// The most words that a thread loads for a program before it computes.
const WORDS_AT_ONCE: usize = 64;

/// How many elements a thread takes in a turn of a loop over a held pencil.
const HELD_AT_ONCE: usize = 8;

/// An element that a program runs on.
#[derive(Clone)]
struct Place {
    index: Register,
    /// A constant offset from `index`.
    further: usize,
    guard: Option<Register>,
    /// The previous transform's result for this element, unless the program reads it from shared memory.
    result: Option<Words>,
}

impl Writer {
    pub(super) fn chain(&mut self, chain: &Chain, teams: Teams) -> Geometry {
        let mut block = Block::new(self, teams, chain.room);
        self.transform_pencils(&mut block, chain, None);
        self.chain_geometry(&block, [chain.pencils().div_ceil(teams.pencils), 1])
    }

    /// Takes the block's pencils through the chain. If `terms` is given, the last program's yields go to that tile of
    /// shared memory, whose address is returned.
    pub(super) fn transform_pencils(
        &mut self,
        block: &mut Block,
        chain: &Chain,
        terms: Option<TermTile>,
    ) -> Option<Register> {
        self.specialise_axis(0);
        let mut last = None;
        for (k, &link) in chain.links.iter().enumerate() {
            let (first, is_across) =
                (link.radices.stages().next().expect("it has one"), chain.is_across[k]);
            let spread = input_spread(first, is_across);
            let inputs = self.inputs(block, &chain.programs[k], spread, last);
            last =
                Some(self.transform(block, link, k, inputs, [is_across, chain.is_across[k + 1]]));
        }
        self.outputs(block, chain, last.expect("a chain has a transform"), terms)
    }

    pub(super) fn chain_geometry(&mut self, block: &Block, grid: [usize; 2]) -> Geometry {
        let threads = block.teams.threads * block.teams.pencils;
        self.limit_registers(threads, block.teams.blocks);
        let shared_bytes = self.declare_exchange_memory(block.used);
        Geometry { shared_bytes, ..Geometry::new(grid, [threads, 1], None) }
    }

    /// A program's cursors at the start of the thread's pencil, and whether that pencil exists. If it does not, the
    /// cursors point at the last pencil, so that loads stay in bounds.
    fn pencil_start<'p>(
        &mut self,
        block: &Block,
        program: &'p Program,
        is_across: bool,
    ) -> (Places<'p>, Register) {
        let last = self.known("last_line", program.dim[1..].iter().product::<usize>() as u64 - 1);
        let (pencil, exists) = block.chosen.unwrap_or_else(|| {
            let pencil = self.pencil_in_order(block, block.seat(is_across).0);
            (pencil, new!(self, Flag, "setp.le.u64 {pencil}, {last}"))
        });
        let (pencil, starts) = (new!(self, Long, "min.u64 {pencil}, {last}"), self.starts(program));
        (self.at_index(&starts, 1, &program.dim[1..], pencil), exists)
    }

    /// The number in the pass of a block's pencil, where the blocks take them in order.
    pub(super) fn pencil_in_order(&mut self, block: &Block, own: Register) -> Register {
        let (number, own) =
            (new!(self, Word, "mov.u32 %ctaid.x"), new!(self, Long, "cvt.u64.u32 {own}"));
        new!(self, Long, "mad.wide.u32 {number}, {}, {own}", block.teams.pencils)
    }

    /// Runs the program before a transform, and gives the elements of `spread`.
    fn inputs(
        &mut self,
        block: &mut Block,
        program: &Program,
        spread: Spread,
        last: Option<Scattered>,
    ) -> Vec<Words> {
        let mut results = Vec::new().into_iter();
        match last {
            Some(last) if program.reads_any_held() => {
                self.held = Some(block.hold(self, &last, spread.is_across))
            }
            Some(last) => results = block.exchange(self, &last, spread).into_iter(),
            None => {}
        }
        let (mut places, (start, has_a_pencil)) =
            (Vec::new(), self.pencil_start(block, program, spread.is_across));
        for Task { number: index, exists } in block.tasks(self, spread.count, spread.is_across) {
            // A thread with no element of its own repeats another's, which it must not store.
            let guard = if program.stores.is_empty() {
                None
            } else {
                self.both(exists, Some(has_a_pencil))
            };
            let place =
                |r| Place { index, further: r * spread.count, guard, result: results.next() };
            places.extend((0..spread.radix).map(place));
        }
        self.run_at(&start, &places)
    }

    /// Runs the last program, which stores.
    fn outputs(
        &mut self,
        block: &mut Block,
        chain: &Chain,
        last: Scattered,
        terms: Option<TermTile>,
    ) -> Option<Register> {
        let (program, is_across) =
            (&chain.programs[chain.links.len()], chain.is_across[chain.links.len()]);
        let (len, threads) = (program.dim[0], block.teams.threads);
        let (start, exists) = self.pencil_start(block, program, is_across);
        let (pencil, thread) = block.seat(is_across);
        let run_last = |this: &mut Self, places: &[Place], address: Option<Register>| {
            let yields = this.run_at(&start, places);
            let Some((terms, address)) = terms.zip(address) else { return };
            for (place, yields) in places.iter().zip(yields.chunks(program.yields.len())) {
                let index = new!(this, Word, "add.u32 {}, {}", place.index, place.further);
                this.store_terms(terms, address, [pencil, index], &yields.concat(), place.guard);
            }
        };
        if program.reads_any_held() {
            self.held = Some(block.hold(self, &last, is_across));
            let address = terms.map(|terms| block.reserve(self, terms.bytes, true));
            self.when(exists, |this| {
                this.sweep_held(thread, len, threads, |this, places| {
                    run_last(this, places, address)
                })
            });
            return address;
        }
        let spread = match last.is_in_order {
            true => Spread { is_across, ..last.spread },
            false => Spread { count: len, radix: 1, is_across },
        };
        let results = block.exchange(self, &last, spread);
        let (tasks, mut places) = (block.tasks(self, spread.count, is_across), Vec::new());
        for (k, result) in results.into_iter().enumerate() {
            let (turn, further) = (k / spread.radix, k % spread.radix * spread.count);
            let (Task { number: index, exists: mut guard }, first) =
                (tasks[turn], turn * threads + further);
            // The program may crop the pencil.
            if first >= len {
                continue;
            }
            if (first + threads).min(further + spread.count) > len {
                let is_kept = new!(self, Flag, "setp.lt.u32 {index}, {}", len - further);
                guard = self.both(guard, Some(is_kept));
            }
            places.push(Place { index, further, guard, result: Some(result) });
        }
        // A batch needs its predicated elements to come last.
        sort_by_key(&mut places, |place| place.guard.is_some());
        let address = terms.map(|terms| block.reserve(self, terms.bytes, false));
        self.when(exists, |this| run_last(this, &places, address));
        address
    }

    /// Emits a loop over a held pencil of `len` elements, with `threads` threads on it.
    fn sweep_held(
        &mut self,
        thread: Register,
        len: usize,
        threads: usize,
        run: impl Fn(&mut Self, &[Place]),
    ) {
        let (index, tile) = (new!(self, Word, "mov.u32 {thread}"), HELD_AT_ONCE * threads);
        let place = |further, guard| Place { index, further, guard, result: None };
        self.repeat(index, len / tile * tile, |this| {
            run(
                this,
                &Vec::from_iter((0..tile).step_by(threads).map(|further| place(further, None))),
            );
            emit!(this, "add.u32 {index}, {index}, {tile}");
        });
        let rest = (0..len % tile).step_by(threads).map(|further| {
            let is_ragged = further + threads > len % tile;
            place(
                further,
                is_ragged.then(|| new!(self, Flag, "setp.lt.u32 {index}, {}", len - further)),
            )
        });
        let rest = Vec::from_iter(rest);
        run(self, &rest);
    }

    /// Gives what the program yields at each place.
    fn run_at(&mut self, start: &Places, places: &[Place]) -> Vec<Words> {
        let (program, mut yields) = (start.program, Vec::new());
        let words: usize = program.reads().map(|(k, _)| program.cursors[k].bytes.div_ceil(4)).sum();
        for places in places.chunks((WORDS_AT_ONCE / words.max(1)).max(1)) {
            let run = |place: &Place| {
                let (first, further) = (
                    self.nudged(start, 0, place.index),
                    new!(self, Word, "mov.u32 {}", place.further),
                );
                Run {
                    places: self.nudged(&first, 0, further),
                    exists: place.guard.map_or(Exists::All, Exists::If),
                }
            };
            let batch = Batch { runs: places.iter().map(run).collect(), lanes: 1, axis: 0 };
            let results =
                Vec::from_iter(places.iter().map(|place| Vec::from_iter(place.result.clone())));
            for values in self.load_and_run(&batch, &results) {
                yields.extend(program.yields.iter().map(|&line| values[line].clone()));
            }
        }
        yields
    }

    /// Emits the transform for link `number` of the chain. `is_across` gives the threads' direction in the first stage,
    /// and in the later ones.
    fn transform(
        &mut self,
        block: &mut Block,
        link: Link,
        number: usize,
        mut values: Vec<Words>,
        is_across: [bool; 2],
    ) -> Scattered {
        // Swapping the real and imaginary parts before and after a forward FFT gives the inverse.
        let exchange_parts = |value: &mut Words| {
            value.rotate_left(if link.is_inverse { link.bytes() / 8 } else { 0 })
        };
        values.iter_mut().for_each(exchange_parts);
        // Each link gets its own parameter for the table, or `ptxas` would keep one link's twiddles in registers for
        // the next.
        let table = link
            .table()
            .map(|table| self.named_address(number, Given::Address(Base::Table(table))));
        let mut last: Option<Scattered> = None;
        for stage in link.radices.stages() {
            let spread = input_spread(stage, is_across[usize::from(stage.done > 1)]);
            if let Some(last) = &last {
                values = block.exchange(self, last, spread);
            }
            let values = std::mem::take(&mut values);
            last = Some(match table.filter(|_| stage.loops()) {
                Some(table) => self.looped_stage(block, stage, table, spread, values),
                None => self.unrolled_stage(block, stage, table, spread, &values),
            });
        }
        let mut last = last.expect("it has a stage");
        last.elements.iter_mut().for_each(|element| exchange_parts(&mut element.value));
        if link.is_periodic {
            last.repeat_first(self);
        }
        last
    }

    fn unrolled_stage(
        &mut self,
        block: &Block,
        stage @ Stage { radix, done, count, .. }: Stage,
        table: Option<Register>,
        spread: Spread,
        values: &[Words],
    ) -> Scattered {
        let (bytes, tasks, mut elements) =
            (4 * values[0].len(), block.tasks(self, count, spread.is_across), Vec::new());
        let places = block.divided(self, &tasks, done);
        for ((task, (row, column)), values) in tasks.iter().zip(places).zip(values.chunks(radix)) {
            let mut twiddles = vec![None; radix];
            if let Some(table) = table.filter(|_| done > 1) {
                let first = new!(self, Long, "mad.wide.u32 {column}, {bytes}, {table}");
                for (r, twiddle) in twiddles.iter_mut().enumerate().skip(1) {
                    *twiddle =
                        Some(self.load_constant(first, (stage.twiddles + r * done) * bytes, bytes));
                }
            }
            let results = self.with_symbols(bytes, |own| {
                let input = |r: usize| {
                    let value = own.pair(&values[r]);
                    twiddles[r].as_ref().map_or(value, |twiddle| twiddled(value, own.pair(twiddle)))
                };
                let inputs = Vec::from_iter((0..radix).map(input));
                let results = with_radix!(R = radix => butterfly::<_, R>(std::array::from_fn(|r| inputs[r])).to_vec());
                Vec::from_iter(results.into_iter().flatten().map(|result| own.words(result)))
            });
            let element = |(r, value)| Element {
                value,
                row,
                column,
                further: (r * done) as isize,
                guard: task.exists,
            };
            elements.extend(results.into_iter().enumerate().map(element));
        }
        Scattered::after(stage, spread.is_across, elements)
    }
}

/// A stage that loops takes its elements one by one, since it only puts them in shared memory.
fn input_spread(stage: Stage, is_across: bool) -> Spread {
    match stage.loops() {
        true => Spread { count: stage.count * stage.radix, radix: 1, is_across },
        false => Spread { count: stage.count, radix: stage.radix, is_across },
    }
}
