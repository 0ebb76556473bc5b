//! A program, run on a chunk of elements at a time.

use super::Space;
use super::moves::{Gather, join, pack, select};
use super::walk::Walk;
use crate::formula::bindings::Bindings;
use crate::formula::program::{Instruction, Line, Program};
use crate::loops::bytes::copy;
use arrayvec::ArrayVec;

/// Enough elements to amortise the dispatch of a step, and few enough for a dozen values to fit in L1.
pub const CHUNK: usize = 256;

/// The most arguments of a line. A join takes one for each member of an array element.
const MOST_ARGUMENTS: usize = 32;

/// The chunk length for these lines. It aims to keep all their values in half of a small L1 cache.
pub fn chunk_of<'l>(lines: impl IntoIterator<Item = &'l Line>) -> usize {
    const ROOM: usize = 16 << 10;
    let (mut bytes, mut steps) = (0, 0);
    for line in lines {
        bytes += line.bytes;
        let is_given = matches!(line.instruction, Instruction::Load(_) | Instruction::Uniform(_));
        steps += usize::from(!is_given);
    }
    // A single step has no intermediate values to keep in L1, and the hardware prefetches its inputs. So its chunks are
    // longer, but not by so much that a constant's array, or a transposed operand's cache lines, would be evicted.
    let (room, least, most) =
        if steps <= 1 { (5 * ROOM / 2, 8 * CHUNK, 32 * CHUNK) } else { (ROOM, CHUNK, 8 * CHUNK) };
    1 << (room / bytes.max(1)).clamp(least, most).ilog2()
}

pub struct Chunks<'a> {
    program: &'a Program,
    bindings: &'a Bindings<'a>,
    walks: Vec<Walk>,
    slots: Vec<Slot>,
    capacity: usize,
    /// The likely distance in elements from one chunk's start to the next's. It is used for prefetching.
    pub ahead: usize,
    /// The pencils that the next chunk's `Instruction::Held` lines read.
    pub held: Option<Held>,
    /// Where along the fastest axis the last chunk started, and its length.
    last: Option<(usize, usize)>,
    period: usize,
    _space: Space,
}

/// The pencils that a core holds, each with its elements adjacent.
#[derive(Clone, Copy)]
pub struct Held {
    /// The pencil of the chunk's first element, and the stride in bytes between pencils.
    pub start: *mut u8,
    pub apart: usize,
    /// How many consecutive elements read each pencil, and how many of the first pencil's were in earlier chunks.
    pub len: usize,
    pub first: usize,
}

/// When a line's value can differ from the last chunk's. A value that may be reused keeps its buffer to itself.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Changes {
    Never,
    /// Only when the chunk covers a different part of a pencil. Masks and tables are like this.
    AlongPencils,
    Always,
}

/// Where a line's value is kept.
#[derive(Clone, Copy)]
struct Slot {
    own: *mut u8,
    /// Where the value is for this chunk: in its own buffer, or in an operand's memory.
    current: *mut u8,
    changes: Changes,
    /// Whether the value may be read in place from its operand, because no store can change it before its last use.
    may_borrow: bool,
    /// The cursor of an output that the value may be computed straight into.
    destination: Option<usize>,
}

impl<'a> Chunks<'a> {
    /// Axis `fastest` varies fastest, then the later axes, then the earlier. No chunk may have more than `capacity`
    /// elements.
    pub fn new(
        program: &'a Program,
        fastest: usize,
        capacity: usize,
        bindings: &'a Bindings,
    ) -> Self {
        Self::keeping(Changes::Never, program, fastest, capacity, bindings)
    }

    /// Like `new`, for chunks that run along axis 0 and mostly cover the same part of it as the chunk before.
    pub fn along_pencils(program: &'a Program, capacity: usize, bindings: &'a Bindings) -> Self {
        Self::keeping(Changes::AlongPencils, program, 0, capacity, bindings)
    }

    fn keeping(
        kept: Changes,
        program: &'a Program,
        fastest: usize,
        capacity: usize,
        bindings: &'a Bindings,
    ) -> Self {
        let walk = |cursor| Walk::new(program, cursor, fastest, bindings);
        let walks = Vec::from_iter((0..program.cursors.len()).map(walk));
        let mut last_use = vec![0; program.lines.len()];
        for (k, value) in program.lines.iter().enumerate() {
            value.arguments.iter().for_each(|&argument| last_use[argument] = k);
        }
        for result in
            program.stores.iter().map(|&(_, value)| value).chain(program.yields.iter().copied())
        {
            last_use[result] = usize::MAX;
        }

        // A value reuses the buffer of a dead value, to keep the working set small.
        let (mut slots, mut offsets, mut free, mut end) =
            (Vec::<Slot>::new(), Vec::new(), Vec::new(), 0);
        for (k, value) in program.lines.iter().enumerate() {
            let own = match value.instruction {
                Instruction::Load(cursor)
                | Instruction::Gather { cursor, .. }
                | Instruction::Count(cursor) => match &program.cursors[cursor].strides[1..] {
                    _ if walks[cursor].stands_still() => Changes::Never,
                    others if others.iter().all(|&stride| stride == 0) => Changes::AlongPencils,
                    _ => Changes::Always,
                },
                Instruction::CoreResult(_) | Instruction::Held { .. } => Changes::Always,
                _ => Changes::Never,
            };
            let most =
                value.arguments.iter().map(|&argument| slots[argument].changes).fold(own, Ord::max);
            let changes = if most <= kept { most } else { Changes::Always };
            let reused = free
                .iter()
                .rposition(|&(_, bytes)| bytes == value.bytes && changes == Changes::Always);
            offsets.push(reused.map_or(end, |place| free.swap_remove(place).0));
            end = end.max(offsets[k] + (capacity * value.bytes).next_multiple_of(64));
            for (place, &argument) in value.arguments.iter().enumerate() {
                if last_use[argument] == k
                    && slots[argument].changes == Changes::Always
                    && !value.arguments[..place].contains(&argument)
                {
                    free.push((offsets[argument], program.lines[argument].bytes));
                }
            }
            let meet =
                |one: usize, other: usize| program.cursors[one].base == program.cursors[other].base;
            let (may_borrow, destination) = match value.instruction {
                Instruction::Load(cursor) => (
                    last_use[k] != usize::MAX
                        || !program.writes().any(|written| meet(written, cursor)),
                    None,
                ),
                _ => {
                    let mut own =
                        program.stores.iter().filter(|store| store.1 == k).map(|store| store.0);
                    (
                        last_use[k] != usize::MAX,
                        own.find(|&written| !program.reads().any(|(read, _)| meet(written, read))),
                    )
                }
            };
            let unset = std::ptr::null_mut();
            slots.push(Slot { own: unset, current: unset, changes, may_borrow, destination });
        }
        let mut space = Space::new(end + 64);
        let start = space.address().map_addr(|address| address.next_multiple_of(64));
        slots
            .iter_mut()
            .zip(offsets)
            .for_each(|(slot, offset)| slot.own = start.wrapping_add(offset));
        Self {
            program,
            bindings,
            walks,
            slots,
            capacity,
            ahead: capacity,
            held: None,
            last: None,
            period: program.dim.get(fastest).map_or(1, |&len| len.max(1)),
            _space: space,
        }
    }

    /// The address of the program's yield `k`, for the last chunk.
    pub fn yielded(&self, k: usize) -> *const u8 {
        self.value(self.program.yields[k])
    }

    fn value(&self, k: usize) -> *const u8 {
        self.slots[k].current
    }

    /// Runs the program on `len` elements from index `first`. In a program that follows a core, `results` has an array
    /// for each of the core's results, with an entry for each of these elements.
    ///
    /// # Safety
    /// The elements belong to the pass, no other thread takes them, and `len` is at most the capacity.
    pub unsafe fn run(&mut self, first: usize, len: usize, results: &[*mut u8]) {
        let (mut loads, part) = (self.program.loads(), Some((first % self.period, len)));
        for k in 0..self.slots.len() {
            if let Instruction::Apply(_) = self.program.lines[k].instruction
                && self.capacity <= CHUNK
                && let Some(cursor) = loads.next()
            {
                self.walks[cursor].prefetch(first + self.ahead, len);
            }
            let Slot { own, current, changes, destination, .. } = self.slots[k];
            // SAFETY: the caller's conditions, and each slot has room for a chunk.
            self.slots[k].current = unsafe {
                match changes {
                    Changes::Never if self.last.is_some() => current,
                    Changes::Never => self.compute(k, own, 0, self.capacity, results),
                    Changes::AlongPencils if self.last == part => current,
                    Changes::AlongPencils => self.compute(k, own, first, len, results),
                    Changes::Always => {
                        let bytes = self.program.lines[k].bytes;
                        let direct = destination
                            .and_then(|cursor| self.walks[cursor].adjacent(first, len, bytes));
                        self.compute(k, direct.unwrap_or(own), first, len, results)
                    }
                }
            };
        }
        self.last = part;
        for &(cursor, value) in &self.program.stores {
            let (from, bytes) = (self.slots[value].current, self.program.lines[value].bytes);
            if self.walks[cursor].adjacent(first, len, bytes) != Some(from) {
                self.walks[cursor].runs(first, len, |done, count, address, step| {
                    // SAFETY: the caller's conditions.
                    unsafe {
                        copy(
                            (from.add(done * bytes), bytes as isize),
                            (address, step),
                            count,
                            bytes,
                        )
                    }
                });
            }
        }
    }

    /// Computes line `k` and returns its address. That is `to`, unless the value can be read where it already is.
    unsafe fn compute(
        &self,
        k: usize,
        to: *mut u8,
        first: usize,
        len: usize,
        results: &[*mut u8],
    ) -> *mut u8 {
        let value = &self.program.lines[k];
        let (bytes, step) = (value.bytes, value.bytes as isize);
        let argument = |place: usize| self.value(value.arguments[place]);
        let size = |place: usize| self.program.lines[value.arguments[place]].bytes;
        let arguments =
            || ArrayVec::<_, MOST_ARGUMENTS>::from_iter((0..value.arguments.len()).map(argument));
        let gather = |has_offset: bool, unit: isize, has_mask: bool| {
            move |done: usize, count: usize, start: *mut u8, stride: isize| {
                let offsets = has_offset.then(|| argument(0).cast::<isize>().wrapping_add(done));
                let masks =
                    has_mask.then(|| argument(value.arguments.len() - 1).wrapping_add(done));
                // SAFETY: as below.
                unsafe {
                    Gather { start, stride, offsets, unit, masks }.read(
                        to.add(done * bytes),
                        count,
                        bytes,
                    )
                }
            }
        };
        // SAFETY: each argument holds `len` elements, `to` has room for as many, and the plan keeps loads in range.
        unsafe {
            match value.instruction {
                Instruction::Load(cursor) => {
                    let walk = &self.walks[cursor];
                    if let Some(address) =
                        walk.adjacent(first, len, bytes).filter(|_| self.slots[k].may_borrow)
                    {
                        return address;
                    }
                    let mut filled = walk.period().map_or(len, |period| period.min(len));
                    walk.runs(first, filled, |done, count, address, stride| {
                        pack((address, stride), to.add(done * bytes), count, bytes)
                    });
                    while filled < len {
                        to.add(filled * bytes)
                            .copy_from_nonoverlapping(to, filled.min(len - filled) * bytes);
                        filled *= 2;
                    }
                }
                Instruction::Gather { cursor, has_offset, has_mask } => {
                    self.walks[cursor].runs(first, len, gather(has_offset, 1, has_mask))
                }
                Instruction::Count(cursor) => {
                    self.walks[cursor].runs(first, len, |done, count, start, stride| {
                        for k in 0..count {
                            *to.cast::<u64>().add(done + k) =
                                start.addr().wrapping_add_signed(stride.wrapping_mul(k as isize))
                                    as u64;
                        }
                    })
                }
                Instruction::Uniform(uniform) => {
                    let number = uniform.value(self.bindings.numbers);
                    copy(((&raw const number).cast(), 0), (to, step), len, bytes);
                }
                Instruction::CoreResult(k) => return results[k],
                Instruction::Held { has_mask } => {
                    let held = self.held.expect("the core has held some");
                    held.runs(len, gather(true, step, has_mask))
                }
                Instruction::Zero => to.write_bytes(0, len * bytes),
                Instruction::Apply(row) => {
                    let is_uniform =
                        |_: &_| self.slots[value.arguments[1]].changes == Changes::Never;
                    let own = row.loop_for_one_divisor.filter(is_uniform).or(row.chunk_loop);
                    own.expect("only `Gpu` leaves the loop out")(&arguments(), to, len)
                }
                Instruction::Custom { step, has_mask } => (step.chunk_loop)(
                    &arguments(),
                    has_mask.then(|| argument(value.arguments.len() - 1)),
                    to,
                    len,
                ),
                Instruction::Quotient(divisor) => (0..len).for_each(|k| {
                    *to.cast::<u64>().add(k) = *argument(0).cast::<u64>().add(k) / divisor as u64;
                }),
                Instruction::Extract(offset) => {
                    pack((argument(0).add(offset), size(0) as isize), to, len, bytes)
                }
                Instruction::Join => join(&arguments(), to, len, size(0)),
                Instruction::Select => select([0, 1, 2].map(argument), to, len, bytes),
            }
        }
        to
    }
}

impl Held {
    /// Visits each run of a chunk's elements, as [`Walk::runs`] does. A run's address is the start of its first pencil.
    fn runs(self, len: usize, mut visit: impl FnMut(usize, usize, *mut u8, isize)) {
        if self.len == 1 {
            return visit(0, len, self.start, self.apart as isize);
        }
        let (mut done, mut pencil, mut left) = (0, self.start, self.len - self.first);
        while done < len {
            visit(done, left.min(len - done), pencil, 0);
            (done, pencil, left) = (done + left, pencil.wrapping_add(self.apart), self.len);
        }
    }
}
