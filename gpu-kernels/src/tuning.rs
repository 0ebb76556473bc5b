//! Tuning: how much work a thread takes at a time, given an operation's signature. Every choice was measured on an H100
//! or an H200. These choices affect the bits of reductions, but of nothing else.

use crate::{Cost, Signature};

/// Enough blocks to keep any card busy. With fewer tiles than this, only the costliest operations loop.
pub const BUSY_BLOCKS: usize = 4096;

/// The usual threads in a block, and the most that a reduction allows.
pub const THREADS: usize = 256;

/// The widest access that a thread can make.
const PACK_BYTES: usize = 16;

/// A limit on input bytes that saves registers. A reduction whose pack exceeds it loads only one pack at a time, and
/// the strided elementwise kernel halves its rows if they would exceed it.
const MOST_LOADED: usize = 4 * PACK_BYTES;

/// A card's memory bandwidth relative to its arithmetic. Faster memory needs more loads in flight, and leaves less time
/// for a thread's set-up, so it favours longer loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// As on an H100, which moves 13 bytes per clock cycle per multiprocessor.
    Usual,
    /// As on an H200, which moves 18.
    Fast,
}

impl Memory {
    /// Classifies memory that moves `bytes` in the time that all the multiprocessors together run `cycles` cycles.
    pub const fn of(bytes: u64, cycles: u64) -> Self {
        if bytes > 15 * cycles { Self::Fast } else { Self::Usual }
    }
}

impl Signature {
    /// Whether its body is too long to be unrolled any further than the lanes of one pack.
    pub const fn is_costly(&self) -> bool {
        !matches!(self.cost, Cost::Low)
    }

    /// Whether a new thread prefetches for a later block. That pays where stores are the larger
    /// share of the traffic, and slows a kernel that mostly loads.
    pub const fn looks_ahead(&self) -> bool {
        let (loaded, stored) = (self.inputs.bytes, self.outputs.bytes);
        !self.has_arrays() && (loaded < stored || (loaded == stored && !self.is_costly()))
    }

    /// The size of the largest element that it reads or writes.
    pub const fn widest(&self) -> usize {
        max(self.inputs.widest, self.outputs.widest)
    }

    /// Whether it reads or writes elements that are arrays.
    pub const fn has_arrays(&self) -> bool {
        self.inputs.has_arrays || self.outputs.has_arrays
    }

    /// The number of adjacent elements that a thread takes together: one pack of the widest operand, and at most 4.
    pub const fn lanes(&self) -> usize {
        if self.has_arrays() { 1 } else { min(PACK_BYTES / self.widest(), 4) }
    }

    /// Packs that a thread loads before it computes. A reduction has no prefetch, so it needs
    /// several to keep enough bytes in flight.
    pub const fn packs(&self) -> usize {
        match (self.reduces(), self.lanes() * self.inputs.bytes) {
            (false, _) => 1,
            (true, ..=PACK_BYTES) => min(8 / self.lanes(), 4),
            (true, ..=MOST_LOADED) => 2,
            (true, _) => 1,
        }
    }

    /// Single elements that a thread of the strided elementwise kernel loads before it computes.
    pub const fn strided_rows(&self) -> usize {
        let rows = if self.is_costly() { 1 } else { min(2 * self.lanes(), 4) };
        // More would cost too many registers.
        if rows * self.inputs.bytes > MOST_LOADED { rows.div_ceil(2) } else { rows }
    }

    /// The rows that a thread takes in one turn of its loop.
    pub const fn rows_per_thread(&self, contiguous: bool) -> usize {
        if contiguous || self.reduces() { self.lanes() * self.packs() } else { self.strided_rows() }
    }

    /// Whether an operation of medium cost should run in small blocks, with one turn for each thread. Where it loads
    /// more than it stores, that is 2% faster than a loop.
    const fn needs_no_loop(&self, memory: Memory) -> bool {
        let mostly_loads = self.inputs.bytes > self.outputs.bytes && !self.has_arrays();
        matches!((self.cost, memory), (Cost::Medium, Memory::Usual)) && mostly_loads
    }

    /// The loop iterations (turns) that a thread of the contiguous elementwise kernel makes. More turns amortize its
    /// set-up, and fewer make better use of memory bandwidth.
    pub const fn contiguous_turns(&self, memory: Memory) -> usize {
        let (loaded, stored) = (self.inputs.bytes, self.outputs.bytes);
        let moved = self.lanes() * (loaded + stored);
        match (self.cost, memory) {
            // One turn would keep too few bytes in flight.
            (Cost::Low, _) if moved <= 8 => 4,
            (Cost::Low, _) if moved < 32 && loaded >= stored => 2,
            (Cost::Low, _) => 1,
            _ if self.needs_no_loop(memory) => 1,
            // Half types have twice the instructions per byte, whereas operations with two inputs have fewer.
            (Cost::Medium | Cost::High, _) if self.lanes() == 4 => 4,
            (Cost::Medium, _) if self.inputs.kinds.len() > 1 => 1,
            (Cost::Medium, _) | (Cost::High, Memory::Usual) => 2,
            (Cost::Higher, Memory::Usual) => 3,
            (Cost::High, Memory::Fast) => 4,
            (Cost::Higher, Memory::Fast) => 8,
            // An f64 pack is one element, and gains nothing from the longest loops.
            (Cost::Highest, _) if self.lanes() == 1 => 8,
            (Cost::Highest, _) => 16,
        }
    }

    /// The turns that a thread of the strided elementwise kernel makes. These threads have more set-up to amortize.
    pub const fn strided_turns(&self) -> usize {
        match self.cost {
            Cost::Low if self.lanes() == 4 && self.coefficients.kinds.len() > 2 => 4,
            Cost::Low if self.strided_rows() * self.outputs.bytes < 32 => 2,
            Cost::Low => 1,
            Cost::Medium => 4,
            Cost::High => 6,
            Cost::Higher | Cost::Highest => 18,
        }
    }

    /// The number of blocks needed to keep a card busy, given this many tiles of work. The costliest operations need
    /// fewer blocks, and gain from a second turn.
    pub const fn busy_blocks(&self, tiles: usize) -> usize {
        match self.cost {
            Cost::Highest => min(max(tiles / 2, BUSY_BLOCKS / 4), BUSY_BLOCKS),
            _ => BUSY_BLOCKS,
        }
    }

    /// The threads in a block of the contiguous elementwise kernel. A short body that loads two packs is fastest with
    /// 1536 threads on a multiprocessor, which is what two blocks of 768 give.
    pub const fn contiguous_threads(&self, memory: Memory) -> usize {
        let loads_two_packs =
            self.lanes() * self.inputs.bytes == 32 && self.outputs.kinds.len() == 1;
        // A user's body may need more registers than such a block allows.
        let is_short = self.is_ready && !self.is_costly() && self.lanes() < 4;
        if loads_two_packs && is_short {
            3 * THREADS
        } else if self.needs_no_loop(memory) {
            THREADS / 2
        } else {
            THREADS
        }
    }
}

const fn min(a: usize, b: usize) -> usize {
    if a < b { a } else { b }
}

const fn max(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}

#[cfg(test)]
mod tests {
    use super::Memory;
    use crate::{Complex64, Operation, op};

    crate::operation! {
        fn Heavy(x: Complex64, y: Complex64) -> (out: Complex64) { x.powc(y).asin().powc(x) }
    }

    #[test]
    fn only_a_known_short_body_gets_a_block_that_limits_its_registers() {
        fn threads<Op: Operation<(Complex64, Complex64), (Complex64,)>>(_: Op) -> usize {
            Op::SIGNATURE.contiguous_threads(Memory::Usual)
        }
        assert_eq!([threads(op::Mul), threads(op::Powc), threads(Heavy)], [768, 256, 256]);
    }

    #[test]
    fn memory_is_judged_beside_the_multiprocessors() {
        let of = |gb_per_second: u64, multiprocessors: u64, mhz: u64| {
            Memory::of(gb_per_second * 1000, multiprocessors * mhz)
        };
        let (h100, h200, t4) = (of(3352, 132, 1980), of(4814, 132, 1980), of(320, 40, 1590));
        assert_eq!([h100, h200, t4], [Memory::Usual, Memory::Fast, Memory::Usual]);
    }
}
