//! A chain of transforms on the CPU. Each vector lane takes a pencil, and does what a GPU's threads do.

use super::Link;
use super::chain::Chain;
use super::factors::with_radix;
use super::looped::TERMS_IN_A_GROUP;
use crate::fft::butterflies::{Halves, Pair, butterfly, twiddled};
use crate::formula::interpreter::{CHUNK, Chunks, Context, Held};
use crate::formula::program::{Base, Program};
use crate::formula::tables::Stage;
use crate::loops::call::with_fma;
use crate::loops::threads;
use crate::precise::Fp;
use crate::unrolled::{array_of, each};
use crate::{Complex64, Real};
use std::cell::Cell;
use std::ops::Range;
use std::slice;

const LANES: usize = 8;

/// A thread takes about so many elements at a time, or more where memory has the pencils side by side.
const ALONG_ELEMENTS: usize = 2048;
const ACROSS_ELEMENTS: usize = 1 << 15;
const MOST_ACROSS: usize = 64;

/// One element of each of some pencils.
#[derive(Clone, Copy)]
#[repr(C)]
struct Lanes<T> {
    re: [Fp<T>; LANES],
    im: [Fp<T>; LANES],
}

/// Some pencils in a buffer: element k of pencil p is p·`pencil` + k·`element` elements from its start.
#[derive(Clone, Copy)]
pub struct Pencils {
    start: *mut u8,
    pencil: usize,
    element: usize,
    len: usize,
}

/// Transforms a number of pencils from one buffer to another. The last two arguments are the table of twiddles, and
/// scratch room for two pencils of `Lanes`.
pub type Run = unsafe fn(Link, usize, [Pencils; 2], *const u8, *mut u8);

thread_local! {
    /// A worker's memory is kept for reuse, because the page faults of new memory take as long as the transform.
    static SPARE: Cell<Vec<Complex64>> = const { Cell::new(Vec::new()) };
}

/// What a thread needs to take pencils through a chain.
pub struct Worker<'a> {
    chain: &'a Chain,
    context: &'a Context<'a>,
    runners: Vec<Runner<'a>>,
    /// The pencils that it takes at a time, and the bytes of a buffer that holds them.
    width: usize,
    buffer: usize,
    memory: Vec<Complex64>,
}

/// # Safety
/// The chain was made for the arrays that the context binds.
pub unsafe fn run(chain: &Chain, context: &Context) {
    let (pencils, width) = (chain.pencils(), chain.cpu_width());
    threads::share(pencils.div_ceil(width), width * chain.longest(), &|groups| {
        let own = groups.start * width..pencils.min(groups.end * width);
        // SAFETY: the caller's conditions, and no two groups share a pencil.
        unsafe { Worker::new(chain, context).run(own, &[]) }
    });
}

impl Chain {
    fn longest(&self) -> usize {
        self.links.iter().map(|link| link.len()).max().unwrap_or(1)
    }

    /// The pencils that a thread takes at a time.
    pub fn cpu_width(&self) -> usize {
        let wanted = match self.is_across.contains(&true) {
            true => (ACROSS_ELEMENTS / self.longest()).min(MOST_ACROSS),
            false => ALONG_ELEMENTS / self.longest(),
        };
        (wanted / LANES).max(1) * LANES
    }
}

impl<'a> Worker<'a> {
    pub fn new(chain: &'a Chain, context: &'a Context) -> Self {
        let width = chain.cpu_width();
        let pencil_bytes =
            chain.links.iter().map(|link| link.len() * link.bytes()).max().unwrap_or(0);
        // The padding keeps pencils whose length is a power of two from mapping to the same cache sets.
        let buffer = ((pencil_bytes + 256) * width).next_multiple_of(64);
        let mut memory = SPARE.try_with(Cell::take).unwrap_or_default();
        memory.reserve((2 * buffer + 2 * LANES * pencil_bytes + 64) / size_of::<Complex64>());
        let runner = |(program, &is_across)| {
            Runner::new(program, is_across, width.min(chain.pencils()), context)
        };
        let runners = chain.programs.iter().zip(&chain.is_across).map(runner).collect();
        Self { chain, context, runners, width, buffer, memory }
    }

    /// Each of the last program's yields goes to an array, pencil by pencil.
    ///
    /// # Safety
    /// No other thread takes these pencils, and the arrays have room for them.
    pub unsafe fn run(&mut self, pencils: Range<usize>, arrays: &[*mut u8]) {
        let Self { chain, context, width, buffer, ref mut runners, ref mut memory } = *self;
        let start =
            memory.as_mut_ptr().cast::<u8>().map_addr(|address| address.next_multiple_of(64));
        let [inputs, results, lanes] = [0, 1, 2].map(|k| start.wrapping_add(k * buffer));
        let last = &chain.programs[chain.links.len()];
        for first in pencils.clone().step_by(width).take_while(|_| !context.is_stopped()) {
            let (own, mut held, len) = (first..pencils.end.min(first + width), None, last.dim[0]);
            let layout = |(array, &line): (&*mut u8, &usize)| {
                let bytes = last.lines[line].bytes;
                let start = array.wrapping_add((first - pencils.start) * len * bytes);
                (Pencils { start, pencil: len, element: 1, len }, bytes)
            };
            // SAFETY: the caller's conditions, and each buffer has room for a group.
            unsafe {
                for (k, &link) in chain.links.iter().enumerate() {
                    let given = runners[k].buffer(inputs, link.len(), width);
                    runners[k].run(own.clone(), held, &[(given, link.bytes())]);
                    let made = runners[k + 1].buffer(results, link.held_len(), width);
                    let table = link
                        .table()
                        .map_or(lanes, |table| context.bindings.address(Base::Table(table)));
                    (link.precision.run_on_cpu)(link, own.len(), [given, made], table, lanes);
                    held = Some((made, link.bytes()));
                }
                let yields = Vec::from_iter(arrays.iter().zip(&last.yields).map(layout));
                runners[chain.links.len()].run(own, held, &yields);
            }
        }
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        let _ = SPARE.try_with(|own| own.set(std::mem::take(&mut self.memory)));
    }
}

/// A program, run on some pencils at a time.
struct Runner<'a> {
    program: &'a Program,
    chunks: Chunks<'a>,
    is_across: bool,
}

impl<'a> Runner<'a> {
    fn new(program: &'a Program, is_across: bool, width: usize, context: &'a Context) -> Self {
        let capacity = CHUNK.min(if is_across { width } else { width * program.dim[0] });
        let mut chunks = match is_across {
            true => Chunks::new(program, 1, capacity, context.bindings),
            false => Chunks::along_pencils(program, capacity, context.bindings),
        };
        chunks.ahead = match is_across {
            true => 8 * program.len() / program.dim[0],
            false => program.dim[0].max(capacity),
        };
        Self { program, chunks, is_across }
    }

    /// The buffer layout in which this program reads or writes pencils, chosen so that a chunk's elements are adjacent.
    fn buffer(&self, start: *mut u8, len: usize, width: usize) -> Pencils {
        let len = if self.program.reads_any_held() { len } else { self.program.dim[0] };
        let is_across = self.is_across && !self.program.reads_any_held();
        let (pencil, element) = if is_across { (1, width) } else { (len + self.padding(), 1) };
        Pencils { start, pencil, element, len }
    }

    /// The padding between pencils. Short pencils get none, because a chunk may span several of them.
    fn padding(&self) -> usize {
        if self.program.dim[0] < CHUNK { 0 } else { 8 }
    }

    /// Runs the program on these pencils. It reads the previous transform's results from `held`, and writes its yields
    /// to `to`. Each buffer comes with its element size.
    unsafe fn run(
        &mut self,
        pencils: Range<usize>,
        held: Option<(Pencils, usize)>,
        to: &[(Pencils, usize)],
    ) {
        let (len, count) = (self.program.dim[0], self.program.len() / self.program.dim[0]);
        let (is_across, are_joined) = (self.is_across, self.padding() == 0);
        let mut run = |pencil: usize, element: usize, elements: usize| {
            let at = |(own, bytes): (Pencils, usize), element: usize| {
                own.start.wrapping_add((pencil * own.pencil + element * own.element) * bytes)
            };
            self.chunks.held = held.map(|own| Held {
                start: at(own, 0),
                apart: own.0.pencil * own.1,
                len: if is_across { 1 } else { len },
                first: if is_across { 0 } else { element },
            });
            let first = match is_across {
                true => element * count + pencils.start,
                false => (pencils.start + pencil) * len + element,
            };
            // SAFETY: the caller's conditions.
            unsafe {
                self.chunks.run(first, elements, held.map(|own| at(own, element)).as_slice());
                for (k, &to @ (layout, bytes)) in to.iter().enumerate() {
                    let step = if is_across { layout.pencil } else { 1 } * bytes;
                    let from = (self.chunks.yielded(k), bytes as isize);
                    crate::loops::bytes::copy(
                        from,
                        (at(to, element), step as isize),
                        elements,
                        bytes,
                    );
                }
            }
        };
        if is_across {
            (0..len).for_each(|element| run(0, element, pencils.len()));
        } else if are_joined {
            let together = CHUNK / len;
            (0..pencils.len())
                .step_by(together)
                .for_each(|first| run(first, 0, together.min(pencils.len() - first) * len));
        } else {
            for element in (0..len).step_by(CHUNK) {
                (0..pencils.len())
                    .for_each(|pencil| run(pencil, element, CHUNK.min(len - element)));
            }
        }
    }
}

/// A [`Run`].
pub unsafe fn transform<T: Real>(
    link: Link,
    count: usize,
    [given, made]: [Pencils; 2],
    table: *const u8,
    room: *mut u8,
) {
    let (len, table_len) = (link.len(), link.table().map_or(0, |table| table.dim()[0]));
    for first in (0..count).step_by(LANES) {
        let (pencils, mut from) = (first..count.min(first + LANES), room.cast::<Lanes<T>>());
        // SAFETY: the caller gives room for both sets of lanes, the link's table, and buffers of `count` pencils.
        unsafe {
            let (mut to, table) =
                (from.add(len), slice::from_raw_parts(table.cast::<[Fp<T>; 2]>(), table_len));
            given.read(pencils.clone(), link.is_inverse, from);
            for stage in link.radices.stages() {
                let inputs = slice::from_raw_parts_mut(from, len);
                with_radix!(R = stage.radix => unrolled::<T, R>(stage, inputs, to, table))
                    .unwrap_or_else(|| looped(stage, inputs, to, table));
                (from, to) = (to, from);
            }
            made.write(
                pencils.clone(),
                link.is_inverse,
                slice::from_raw_parts(from, made.len.min(len)),
            );
            if link.is_periodic {
                let start = made.start.add(len * made.element * link.bytes());
                Pencils { start, ..made }.write(pencils, false, slice::from_raw_parts(from, 1));
            }
        }
    }
}

/// Reading and writing can swap the real and imaginary parts. Doing so before and after a forward FFT gives the
/// inverse.
impl Pencils {
    /// A lane with no pencil repeats the last, since stray bits could be subnormal and slow.
    fn starts<T>(self, pencils: Range<usize>) -> [*mut [Fp<T>; 2]; LANES] {
        let start = self.start.cast::<[Fp<T>; 2]>();
        array_of(|lane| {
            start.wrapping_add((pencils.start + lane).min(pencils.end - 1) * self.pencil)
        })
    }

    /// # Safety
    /// It has these pencils, and `to` has room for one.
    unsafe fn read<T: Real>(self, pencils: Range<usize>, exchanges: bool, to: *mut Lanes<T>) {
        let starts = self.starts::<T>(pencils);
        with_fma(
            #[inline(always)]
            || {
                for k in 0..self.len {
                    // SAFETY: the caller's conditions.
                    unsafe {
                        let own: [_; LANES] = array_of(|lane| *starts[lane].add(k * self.element));
                        let (re, im) =
                            (array_of(|lane| own[lane][0]), array_of(|lane| own[lane][1]));
                        to.add(k).write(if exchanges {
                            Lanes { re: im, im: re }
                        } else {
                            Lanes { re, im }
                        });
                    }
                }
            },
        )
    }

    /// # Safety
    /// It has room for these pencils.
    unsafe fn write<T: Real>(self, pencils: Range<usize>, exchanges: bool, from: &[Lanes<T>]) {
        let starts = self.starts::<T>(pencils);
        with_fma(
            #[inline(always)]
            || {
                for (k, Lanes { re, im }) in from.iter().enumerate() {
                    let (re, im) = if exchanges { (im, re) } else { (re, im) };
                    let own: [_; LANES] = array_of(|lane| [re[lane], im[lane]]);
                    // SAFETY: the caller's conditions.
                    each::<LANES>(|lane| unsafe {
                        starts[lane].add(k * self.element).write(own[lane])
                    });
                }
            },
        )
    }
}

impl<T: Real> Lanes<T> {
    #[inline(always)]
    fn get(&self, lane: usize) -> Pair<Fp<T>> {
        (self.re[lane], self.im[lane])
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, (re, im): Pair<Fp<T>>) {
        (self.re[lane], self.im[lane]) = (re, im);
    }

    #[inline(always)]
    fn twiddled(mut self, [re, im]: [Fp<T>; 2]) -> Self {
        (0..LANES).for_each(|lane| self.set(lane, twiddled(self.get(lane), (re, im))));
        self
    }
}

/// # Safety
/// `to` has room for a pencil, apart from `from`.
#[inline(never)]
unsafe fn unrolled<T: Real, const R: usize>(
    stage: Stage,
    from: &[Lanes<T>],
    to: *mut Lanes<T>,
    table: &[[Fp<T>; 2]],
) {
    let Stage { done, count, twiddles, .. } = stage;
    with_fma(
        #[inline(always)]
        || {
            let mut own = [from[0]; R];
            for first in (0..count).step_by(done) {
                for k in 0..done {
                    for (r, own) in own.iter_mut().enumerate() {
                        *own = from[first + k + r * count];
                        if done > 1 && r > 0 {
                            *own = own.twiddled(table[twiddles + r * done + k]);
                        }
                    }
                    for lane in 0..LANES {
                        let results = butterfly::<_, R>(array_of(
                            #[inline(always)]
                            |r| own[r].get(lane),
                        ));
                        each::<R>(
                            #[inline(always)]
                            |r| own[r].set(lane, results[r]),
                        );
                    }
                    for (r, own) in own.iter().enumerate() {
                        // SAFETY: it is a place in the pencil.
                        unsafe { to.add(first * R + k + r * done).write(*own) };
                    }
                }
            }
        },
    )
}

/// # Safety
/// As for [`unrolled`].
#[inline(never)]
unsafe fn looped<T: Real>(
    stage: Stage,
    from: &mut [Lanes<T>],
    to: *mut Lanes<T>,
    table: &[[Fp<T>; 2]],
) {
    let (Stage { radix, done, count, twiddles }, roots, pairs) =
        (stage, stage.roots(), stage.pairs());
    let zeros = Lanes { re: [Fp::new(0.0); LANES], im: [Fp::new(0.0); LANES] };
    let get =
        |[even, odd]: &[Lanes<T>; 2], lane| Halves { even: even.get(lane), odd: odd.get(lane) };
    let set = |sums: &mut [Lanes<T>; 2], lane, Halves { even, odd }| {
        sums[0].set(lane, even);
        sums[1].set(lane, odd);
    };
    let mut terms = vec![[zeros; 2]; radix / 2];
    with_fma(
        #[inline(always)]
        || {
            for own in 0..count {
                let column = own % done;
                for r in (0..radix).filter(|_| done > 1) {
                    from[own + r * count] =
                        from[own + r * count].twiddled(table[twiddles + r * done + column]);
                }
                for (j, term) in (1..).zip(&mut terms) {
                    let [one, other] = [j, radix - j].map(|j| &from[own + j * count]);
                    (0..LANES).for_each(|lane| {
                        set(term, lane, Halves::of(one.get(lane), other.get(lane)))
                    });
                }
                for k in 0..=radix / 2 {
                    let mut totals = [from[own], zeros];
                    for (group, terms) in terms.chunks(TERMS_IN_A_GROUP).enumerate() {
                        let mut sums = [zeros; 2];
                        for (row, term) in (group * TERMS_IN_A_GROUP..).zip(terms) {
                            let [cos, sin] = table[roots + row * pairs + k];
                            for lane in 0..LANES {
                                let new = get(&sums, lane).plus_term(get(term, lane), (cos, sin));
                                set(&mut sums, lane, new);
                            }
                        }
                        for lane in 0..LANES {
                            let new = get(&totals, lane).plus(get(&sums, lane));
                            set(&mut totals, lane, new);
                        }
                    }
                    let mut results = [zeros; 2];
                    for lane in 0..LANES {
                        let [one, other] = get(&totals, lane).results();
                        results[0].set(lane, one);
                        results[1].set(lane, other);
                    }
                    // Result 0 is its own mirror image, so that is written first.
                    for (r, result) in [((radix - k) % radix, results[1]), (k, results[0])] {
                        // SAFETY: it is a place in the pencil.
                        unsafe { to.add((own - column) * radix + column + r * done).write(result) };
                    }
                }
            }
        },
    )
}
