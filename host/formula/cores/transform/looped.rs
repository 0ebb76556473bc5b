//! A stage whose radix is a large prime, in a kernel. The pencil lies in shared memory, and a thread makes a
//! few pairs of one butterfly's results, each as a sum over all its elements.

use super::exchange::{Block, Element, Scattered, Spread, Task};
use super::factors::tasks;
use super::symbols::{Arithmetic, Symbol};
use crate::fft::butterflies::{Halves, twiddled};
use crate::formula::kernel::{Register, Words, Writer, emit, new};
use crate::formula::tables::{PAIRS_AT_ONCE, Stage};

/// Terms are summed in groups of this size, and then the groups' sums are added. That halves the error of a long sum.
pub const TERMS_IN_A_GROUP: usize = 8;

/// The words of a [`Halves`].
type Sums = [Words; 2];

fn halves<'a>(own: &'a Arithmetic, [even, odd]: &Sums) -> Halves<Symbol<'a>> {
    Halves { even: own.pair(even), odd: own.pair(odd) }
}

/// The addresses of the next term: of elements j and radix − j, and of their roots.
struct Next {
    elements: [Register; 2],
    roots: Register,
}

impl Writer {
    /// `values` are the pencil's elements, as `spread` deals them out.
    pub(super) fn looped_stage(
        &mut self,
        block: &mut Block,
        stage @ Stage { radix, done, count, .. }: Stage,
        table: Register,
        spread: Spread,
        values: Vec<Words>,
    ) -> Scattered {
        let bytes = 4 * values[0].len();
        let inputs = self.twiddled_one_by_one(block, stage, table, spread, values);
        let pencil = block.hold(self, &inputs, spread.is_across);

        let mut elements = Vec::new();
        for Task { number, exists } in block.tasks(self, tasks(stage).0, spread.is_across) {
            let (group, butterfly) = self.divided(number, count);
            let first_pair = new!(self, Word, "mul.lo.u32 {group}, {PAIRS_AT_ONCE}");
            let first = new!(self, Word, "mad.lo.u32 {butterfly}, {bytes}, {pencil}");
            let roots = new!(self, Long, "mad.wide.u32 {first_pair}, {bytes}, {table}");
            let totals = self.sums_of_terms(stage, bytes, first, roots);

            let (row, column) = self.divided(butterfly, done);
            let rising = new!(self, Word, "mad.lo.s32 {first_pair}, {done}, {column}");
            let falling = new!(self, Word, "mad.lo.s32 {first_pair}, -{done}, {column}");
            for (k, totals) in totals.iter().enumerate() {
                let [value, mirrored] = self.with_symbols(bytes, |own| {
                    halves(own, totals).results().map(|result| own.words(result))
                });
                let pair = new!(self, Word, "add.u32 {first_pair}, {k}");
                let is_a_pair = new!(self, Flag, "setp.le.u32 {pair}, {}", radix / 2);
                let guard = self.both(exists, Some(is_a_pair));
                elements.push(Element {
                    value,
                    row,
                    column: rising,
                    further: (k * done) as isize,
                    guard,
                });
                // Result 0 is its own mirror image.
                let has_an_image = new!(self, Flag, "setp.ne.u32 {pair}, 0");
                let guard = self.both(guard, Some(has_an_image));
                elements.push(Element {
                    value: mirrored,
                    row,
                    column: falling,
                    further: ((radix - k) * done) as isize,
                    guard,
                });
            }
        }
        Scattered::after(stage, spread.is_across, elements)
    }

    fn twiddled_one_by_one(
        &mut self,
        block: &Block,
        stage: Stage,
        table: Register,
        spread: Spread,
        values: Vec<Words>,
    ) -> Scattered {
        let (bytes, row) = (4 * values[0].len(), new!(self, Word, "mov.u32 0"));
        let tasks = block.tasks(self, spread.count, spread.is_across);
        let element = |(task, mut value): (Task, Words)| {
            if stage.done > 1 {
                let (r, butterfly) = self.divided(task.number, stage.count);
                let (_, k) = self.divided(butterfly, stage.done);
                let place = new!(self, Word, "mad.lo.u32 {r}, {}, {k}", stage.done);
                let address = new!(self, Long, "mad.wide.u32 {place}, {bytes}, {table}");
                let twiddle = self.load_constant(address, stage.twiddles * bytes, bytes);
                value = self.with_symbols(bytes, |own| {
                    own.words(twiddled(own.pair(&value), own.pair(&twiddle)))
                });
            }
            Element { value, row, column: task.number, further: 0, guard: task.exists }
        };
        let (elements, len) = (tasks.into_iter().zip(values).map(element).collect(), spread.count);
        Scattered {
            elements,
            bytes,
            rows: 1,
            columns: len,
            spread,
            tasks_in_a_row: len,
            is_in_order: true,
        }
    }

    /// Sums the terms for a few pairs of results. `first` is the address of the butterfly's first element, and `roots`
    /// that of the first pair's column in the table.
    fn sums_of_terms(
        &mut self,
        stage: Stage,
        bytes: usize,
        first: Register,
        roots: Register,
    ) -> Vec<Sums> {
        let (apart, terms) = (stage.count * bytes, stage.radix / 2);
        let start = self.load_shared(first, 0, bytes);
        let totals = Vec::from_iter(
            (0..PAIRS_AT_ONCE).map(|_| [self.zero_words(bytes), self.zero_words(bytes)]),
        );
        totals.iter().for_each(|[even, _]| self.assign(even, &start));
        let next = Next {
            elements: [1, stage.radix - 1]
                .map(|j| new!(self, Word, "add.u32 {first}, {}", j * apart)),
            roots: new!(self, Long, "add.u64 {roots}, {}", stage.roots() * bytes),
        };
        let group = new!(self, Word, "mov.u32 0");
        self.repeat(group, terms / TERMS_IN_A_GROUP, |this| {
            this.add_group(stage, &next, TERMS_IN_A_GROUP, &totals);
            emit!(this, "add.u32 {group}, {group}, 1");
        });
        if !terms.is_multiple_of(TERMS_IN_A_GROUP) {
            self.add_group(stage, &next, terms % TERMS_IN_A_GROUP, &totals);
        }
        totals
    }

    /// Adds so many terms to the totals, and moves `next` past them.
    fn add_group(
        &mut self,
        stage: Stage,
        &Next { elements: [rising, falling], roots }: &Next,
        terms: usize,
        totals: &[Sums],
    ) {
        let bytes = 4 * totals[0][0].len();
        let mut sums = vec![[self.zero_words(bytes), self.zero_words(bytes)]; PAIRS_AT_ONCE];
        for _ in 0..terms {
            let [one, other] = [rising, falling].map(|address| self.load_shared(address, 0, bytes));
            let packs = (0..PAIRS_AT_ONCE * bytes)
                .step_by(16)
                .flat_map(|offset| self.load_constant(roots, offset, 16));
            let own_roots = Vec::from_iter(packs);
            self.with_symbols(bytes, |own| {
                let term = Halves::of(own.pair(&one), own.pair(&other));
                for (sums, root) in sums.iter_mut().zip(own_roots.chunks(bytes / 4)) {
                    let Halves { even, odd } =
                        halves(own, sums).plus_term(term, own.pair(&root.into()));
                    *sums = [own.words(even), own.words(odd)];
                }
            });
            emit!(self, "add.u32 {rising}, {rising}, {}", stage.count * bytes);
            emit!(self, "sub.u32 {falling}, {falling}, {}", stage.count * bytes);
            emit!(self, "add.u64 {roots}, {roots}, {}", stage.pairs() * bytes);
        }
        for (total, sums) in totals.iter().zip(&sums) {
            let new = self.with_symbols(bytes, |own| {
                let Halves { even, odd } = halves(own, total).plus(halves(own, sums));
                [own.words(even), own.words(odd)]
            });
            self.assign(&total.concat(), &new.concat());
        }
    }
}
