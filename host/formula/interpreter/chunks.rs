//! A program, run on a chunk of elements at a time.

use super::Space;
use super::walk::Walk;
use crate::formula::bindings::Bindings;
use crate::formula::program::{Cursor, Instruction, Program};
use crate::loops::bytes::{copy, with_size};
use arrayvec::ArrayVec;
use std::ops::Range;

/// Enough elements to share out the cost of a step, and few enough for a dozen values to fit L1.
pub const CHUNK: usize = 256;

/// The chunk of a sweep. A lone step keeps nothing in L1, and the processor prefetches for it.
pub fn chunk_of(program: &Program) -> usize {
    let mut steps =
        program.lines.iter().filter(|value| !matches!(value.instruction, Instruction::Load(_)));
    if steps.nth(1).is_none() { 8 * CHUNK } else { CHUNK }
}

pub struct Chunks<'a> {
    program: &'a Program,
    bindings: &'a Bindings<'a>,
    walks: Vec<Walk>,
    slots: Vec<Slot>,
    capacity: usize,
    /// How far on from a chunk the next is likely to start.
    pub ahead: usize,
    /// For the next chunk.
    pub held: Option<Held>,
    /// Whether the values that never change have been computed.
    is_primed: bool,
    _space: Space,
}

/// The pencils that a core holds, each with its elements adjacent.
#[derive(Clone, Copy)]
pub struct Held {
    /// That of the chunk's first element, and the bytes from one to the next.
    pub start: *mut u8,
    pub apart: usize,
    /// How many of the chunk's elements go with each pencil, and how many the first has had already.
    pub len: usize,
    pub first: usize,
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
    /// Axis `fastest` varies fastest, then the later axes, then the earlier. No chunk will have
    /// more than `capacity`.
    pub fn new(
        program: &'a Program,
        fastest: usize,
        capacity: usize,
        bindings: &'a Bindings,
    ) -> Self {
        // A count starts at the null address.
        let base = |cursor: &Cursor| {
            cursor.base.map_or(std::ptr::null_mut(), |base| bindings.address(base))
        };
        let walks: Vec<_> = program
            .cursors
            .iter()
            .map(|cursor| Walk::new(program, cursor, fastest, base(cursor)))
            .collect();
        let mut last_use = vec![0; program.lines.len()];
        for (k, value) in program.lines.iter().enumerate() {
            value.arguments.iter().for_each(|&argument| last_use[argument] = k);
        }
        for kept in
            program.stores.iter().map(|&(_, value)| value).chain(program.yields.iter().copied())
        {
            last_use[kept] = usize::MAX;
        }

        // A value takes over the place of one that is no longer needed, to keep few in the cache.
        let (mut slots, mut offsets, mut free, mut end) =
            (Vec::<Slot>::new(), Vec::new(), Vec::new(), 0);
        for (k, value) in program.lines.iter().enumerate() {
            let is_constant = value.arguments.iter().all(|&argument| slots[argument].is_constant)
                && match value.instruction {
                    Instruction::Load(cursor)
                    | Instruction::Gather { cursor, .. }
                    | Instruction::Count(cursor) => walks[cursor].stands_still(),
                    Instruction::CoreResult(_) | Instruction::Held { .. } => false,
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
                        false,
                        own.find(|&written| !program.reads().any(|(read, _)| meet(written, read))),
                    )
                }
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
            program,
            bindings,
            walks,
            slots,
            capacity,
            ahead: capacity,
            held: None,
            is_primed: false,
            _space: space,
        }
    }

    /// Where the last chunk has the program's yield with this number.
    pub fn yielded(&self, k: usize) -> *const u8 {
        self.value(self.program.yields[k])
    }

    fn value(&self, k: usize) -> *const u8 {
        self.slots[k].current
    }

    /// Runs the program on `len` elements from place `first`. In a program that follows a core,
    /// `results` has an array of each of its results for those.
    ///
    /// # Safety
    /// They are elements of the pass that no other thread takes, and no more than a chunk.
    pub unsafe fn run(&mut self, first: usize, len: usize, results: &[*mut u8]) {
        let mut loads = self.program.loads();
        for k in 0..self.slots.len() {
            if let Instruction::Apply(_) = self.program.lines[k].instruction
                && self.capacity <= CHUNK
                && let Some(cursor) = loads.next()
            {
                self.walks[cursor].prefetch(first + self.ahead, len);
            }
            let Slot { own, is_constant, destination, .. } = self.slots[k];
            // SAFETY: the caller's conditions, and each slot has room for a chunk.
            self.slots[k].current = unsafe {
                match (is_constant, self.is_primed) {
                    (true, true) => own,
                    (true, false) => self.compute(k, own, 0, self.capacity, results),
                    (false, _) => {
                        let bytes = self.program.lines[k].bytes;
                        let direct = destination
                            .and_then(|cursor| self.walks[cursor].adjacent(first, len, bytes));
                        self.compute(k, direct.unwrap_or(own), first, len, results)
                    }
                }
            };
        }
        self.is_primed = true;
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

    /// Gives where the value is, which is `to` unless it was in memory already.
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
                        copy((address, stride), (to.add(done * bytes), step), count, bytes)
                    });
                    while filled < len {
                        to.add(filled * bytes)
                            .copy_from_nonoverlapping(to, filled.min(len - filled) * bytes);
                        filled *= 2;
                    }
                }
                Instruction::Gather { cursor, has_offset, has_mask } => {
                    let offsets = has_offset.then(|| argument(0).cast());
                    let masks = has_mask.then(|| argument(value.arguments.len() - 1));
                    gather(&self.walks[cursor], first..first + len, offsets, masks, to, bytes);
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
                    held.gather(argument(0).cast(), has_mask.then(|| argument(1)), to, len, bytes)
                }
                Instruction::Zero => to.write_bytes(0, len * bytes),
                Instruction::Apply(operation) => {
                    let arguments: ArrayVec<_, 8> =
                        (0..value.arguments.len()).map(argument).collect();
                    operation.chunk_loop.expect("only `Gpu` leaves the loop out")(
                        &arguments, to, len,
                    );
                }
                Instruction::Quotient(divisor) => (0..len).for_each(|k| {
                    *to.cast::<u64>().add(k) = *argument(0).cast::<u64>().add(k) / divisor as u64;
                }),
                Instruction::Extract(offset) => {
                    copy((argument(0).add(offset), size(0) as isize), (to, step), len, bytes)
                }
                Instruction::Join => {
                    for place in 0..value.arguments.len() {
                        copy(
                            (argument(place), size(place) as isize),
                            (to.add(place * size(0)), step),
                            len,
                            size(place),
                        );
                    }
                }
                Instruction::Select => {
                    select(argument(0), argument(1), argument(2), to, len, bytes)
                }
            }
        }
        to
    }
}

/// As large as any element.
static ZEROS: [u8; 512] = [0; 512];

impl Held {
    /// Where its mask is false, an element is zero.
    unsafe fn gather(
        self,
        indices: *const usize,
        masks: Option<*const u8>,
        to: *mut u8,
        len: usize,
        bytes: usize,
    ) {
        let (mut pencil, mut left) = (self.start.cast_const(), self.len - self.first);
        with_size!(size = bytes => for k in 0..len {
            // SAFETY: the caller vouches for each array, and for the index wherever the mask holds.
            unsafe {
                let own = pencil.wrapping_add((*indices.add(k)).wrapping_mul(size));
                let is_inside = masks.is_none_or(|masks| *masks.add(k) != 0);
                let from = std::hint::select_unpredictable(is_inside, own, ZEROS.as_ptr());
                to.add(k * size).copy_from_nonoverlapping(from, size);
            }
            left -= 1;
            if left == 0 {
                (pencil, left) = (pencil.wrapping_add(self.apart), self.len);
            }
        });
    }
}

/// Loads these elements, each at its further offset. Where its mask is false, an element is zero.
unsafe fn gather(
    walk: &Walk,
    elements: Range<usize>,
    offsets: Option<*const i64>,
    masks: Option<*const u8>,
    to: *mut u8,
    bytes: usize,
) {
    walk.runs(elements.start, elements.len(), |done, count, address, stride| {
        with_size!(size = bytes => for k in 0..count {
            // SAFETY: the caller vouches for each array, and for the address wherever the mask holds.
            unsafe {
                let further = offsets.map_or(0, |offsets| *offsets.add(done + k) as isize);
                let own = address.wrapping_offset(stride.wrapping_mul(k as isize).wrapping_add(further));
                let is_inside = masks.is_none_or(|masks| *masks.add(done + k) != 0);
                let from = std::hint::select_unpredictable(is_inside, own.cast_const(), ZEROS.as_ptr());
                to.add((done + k) * size).copy_from_nonoverlapping(from, size);
            }
        });
    });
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
