//! A program, run on a chunk of elements at a time.

use super::walk::Walk;
use super::{Memory, Space};
use crate::cpu::bytes::{copy, with_size};
use crate::formula::{Instruction, Pass, Program};
use arrayvec::ArrayVec;

/// Enough elements to share out the cost of a step, and few enough for a dozen values to fit L1.
pub const CHUNK: usize = 256;

/// The chunk of a sweep. A lone step keeps nothing in L1, and the processor prefetches for it.
pub fn chunk_of(program: &Program) -> usize {
    let mut steps =
        program.values.iter().filter(|value| !matches!(value.instruction, Instruction::Load(_)));
    if steps.nth(1).is_none() { 8 * CHUNK } else { CHUNK }
}

pub struct Chunks<'a> {
    pass: &'a Pass,
    program: &'a Program,
    memory: &'a Memory<'a>,
    walks: Vec<Walk>,
    slots: Vec<Slot>,
    capacity: usize,
    /// How far on from a chunk the next is likely to start.
    pub ahead: usize,
    /// Whether the values that never change have been computed.
    is_primed: bool,
    _space: Space,
}

/// Where a value is kept.
#[derive(Clone, Copy)]
struct Slot {
    own: *mut u8,
    /// For this chunk: its own place, or an operand's.
    current: *mut u8,
    is_constant: bool,
    /// Whether it may be left in its operand, which no store can change before its last use.
    may_borrow: bool,
    /// An output that it may be computed straight into.
    destination: Option<usize>,
}

impl<'a> Chunks<'a> {
    /// No chunk will have more than `capacity` elements.
    pub fn new(
        pass: &'a Pass,
        program: &'a Program,
        is_along: bool,
        capacity: usize,
        memory: &'a Memory,
    ) -> Self {
        let walk = |k: usize| Walk::new(pass, k, is_along, memory.address(pass.cursors[k].base));
        let walks: Vec<_> = (0..pass.cursors.len()).map(walk).collect();
        let mut last_use = vec![0; program.values.len()];
        for (k, value) in program.values.iter().enumerate() {
            value.arguments.iter().for_each(|&argument| last_use[argument] = k);
        }
        let terms = pass
            .totals
            .iter()
            .filter(|_| std::ptr::eq(program, &pass.each))
            .flat_map(|known| [Some(known.term), known.number]);
        for kept in program.stores.iter().map(|&(_, value)| value).chain(terms.flatten()) {
            last_use[kept] = usize::MAX;
        }

        // A value takes over the place of one that is no longer needed, to keep few in the cache.
        let (mut slots, mut offsets, mut free, mut end) =
            (Vec::<Slot>::new(), Vec::new(), Vec::new(), 0);
        for (k, value) in program.values.iter().enumerate() {
            let is_constant = value.arguments.iter().all(|&argument| slots[argument].is_constant)
                && match value.instruction {
                    Instruction::Load(cursor) | Instruction::Count(cursor) => {
                        walks[cursor].stands_still()
                    }
                    Instruction::Finished(_) => false,
                    _ => true,
                };
            let reused = free.iter().rposition(|&(_, bytes)| bytes == value.bytes && !is_constant);
            offsets.push(reused.map_or(end, |place| free.swap_remove(place).0));
            end = end.max(offsets[k] + (capacity * value.bytes).next_multiple_of(64));
            for (place, &argument) in value.arguments.iter().enumerate() {
                if last_use[argument] == k
                    && !slots[argument].is_constant
                    && !value.arguments[..place].contains(&argument)
                {
                    free.push((offsets[argument], program.values[argument].bytes));
                }
            }
            let is_stored = |cursor: usize| program.stores.iter().any(|store| store.0 == cursor);
            let is_loaded = |cursor: usize| program.loads().any(|load| load.0 == cursor);
            let (may_borrow, destination) = match value.instruction {
                Instruction::Load(cursor) => {
                    (last_use[k] != usize::MAX || !is_stored(cursor), None)
                }
                _ => (
                    false,
                    program
                        .stores
                        .iter()
                        .find(|store| store.1 == k && !is_loaded(store.0))
                        .map(|store| store.0),
                ),
            };
            let unset = std::ptr::null_mut();
            slots.push(Slot { own: unset, current: unset, is_constant, may_borrow, destination });
        }
        let mut space = Space::new(end + 64);
        let start = space.address().map_addr(|address| address.next_multiple_of(64));
        slots
            .iter_mut()
            .zip(offsets)
            .for_each(|(slot, offset)| slot.own = start.wrapping_add(offset));
        Self {
            pass,
            program,
            memory,
            walks,
            slots,
            capacity,
            ahead: capacity,
            is_primed: false,
            _space: space,
        }
    }

    /// Where the last chunk has this value.
    pub fn value(&self, k: usize) -> *const u8 {
        self.slots[k].current
    }

    /// Runs the program on `len` elements from place `first`. `finished` has the results of each total for those.
    ///
    /// # Safety
    /// They are elements of the pass that no other thread takes, and no more than a chunk.
    pub unsafe fn run(&mut self, first: usize, len: usize, finished: &[*mut u8]) {
        let mut loads = self.program.loads();
        for k in 0..self.slots.len() {
            if let Instruction::Apply(_) = self.program.values[k].instruction
                && self.capacity <= CHUNK
                && let Some((cursor, _)) = loads.next()
            {
                self.walks[cursor].prefetch(first + self.ahead, len);
            }
            let Slot { own, is_constant, destination, .. } = self.slots[k];
            // SAFETY: the caller's conditions, and each slot has room for a chunk.
            self.slots[k].current = unsafe {
                match (is_constant, self.is_primed) {
                    (true, true) => own,
                    (true, false) => self.compute(k, own, 0, self.capacity, finished),
                    (false, _) => {
                        let bytes = self.program.values[k].bytes;
                        let direct = destination
                            .and_then(|cursor| self.walks[cursor].adjacent(first, len, bytes));
                        self.compute(k, direct.unwrap_or(own), first, len, finished)
                    }
                }
            };
        }
        self.is_primed = true;
        for &(cursor, value) in &self.program.stores {
            let (from, bytes) = (self.slots[value].current, self.program.values[value].bytes);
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

    /// Gives where the value is, which is `to` unless it was in memory already.
    unsafe fn compute(
        &self,
        k: usize,
        to: *mut u8,
        first: usize,
        len: usize,
        finished: &[*mut u8],
    ) -> *mut u8 {
        let value = &self.program.values[k];
        let (bytes, step) = (value.bytes, value.bytes as isize);
        let argument = |place: usize| self.value(value.arguments[place]);
        let size = |place: usize| self.program.values[value.arguments[place]].bytes;
        // SAFETY: each argument holds `len` elements, `to` has room for as many, and the plan keeps loads in range.
        unsafe {
            match value.instruction {
                Instruction::Load(cursor) if value.arguments.is_empty() => {
                    let walk = &self.walks[cursor];
                    if let Some(address) = walk.adjacent(first, len, bytes).filter(|_| self.slots[k].may_borrow) {
                        return address;
                    }
                    let mut filled = walk.period().map_or(len, |period| period.min(len));
                    walk.runs(first, filled, |done, count, address, stride| copy((address, stride), (to.add(done * bytes), step), count, bytes));
                    while filled < len {
                        to.add(filled * bytes).copy_from_nonoverlapping(to, filled.min(len - filled) * bytes);
                        filled *= 2;
                    }
                }
                Instruction::Load(cursor) => self.walks[cursor].runs(first, len, |done, count, address, stride| {
                    with_size!(size = bytes => for k in 0..count {
                        let offset = k as isize * stride + *argument(0).cast::<i64>().add(done + k) as isize;
                        to.add((done + k) * size).copy_from_nonoverlapping(address.wrapping_offset(offset), size);
                    });
                }),
                Instruction::Count(cursor) => self.walks[cursor].runs(first, len, |done, count, start, stride| {
                    for k in 0..count {
                        *to.cast::<u64>().add(done + k) = (start.addr() + k * stride as usize) as u64;
                    }
                }),
                Instruction::Uniform(k) => {
                    let number = self.pass.uniforms[k].value(self.memory.call);
                    copy(((&raw const number).cast(), 0), (to, step), len, bytes);
                }
                Instruction::Finished(k) => return finished[k],
                Instruction::Zero => to.write_bytes(0, len * bytes),
                Instruction::Apply(operation) => {
                    let arguments: ArrayVec<_, 8> = (0..value.arguments.len()).map(argument).collect();
                    operation.chunk_loop.expect("only `Gpu` leaves the loop out")(&arguments, to, len);
                }
                Instruction::Part(offset) => copy((argument(0).add(offset), size(0) as isize), (to, step), len, bytes),
                Instruction::Join => {
                    for place in 0..value.arguments.len() {
                        copy((argument(place), size(place) as isize), (to.add(place * size(0)), step), len, size(place));
                    }
                }
                Instruction::Select => select(argument(0), argument(1), argument(2), to, len, bytes),
            }
        }
        to
    }
}

/// With no branch, since the choices are often as good as random.
unsafe fn select(
    holds: *const u8,
    yes: *const u8,
    no: *const u8,
    to: *mut u8,
    len: usize,
    bytes: usize,
) {
    with_size!(size = bytes => for k in 0..len {
        // SAFETY: the caller vouches for each array.
        unsafe {
            let from = std::hint::select_unpredictable(*holds.add(k) != 0, yes, no);
            to.add(k * size).copy_from_nonoverlapping(from.add(k * size), size);
        }
    });
}
