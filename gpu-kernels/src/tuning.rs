//! How much a thread takes at a time, from an operation's signature. Every choice was measured on
//! an H100 or an H200. Only a reduction's bits depend on any of them.

use crate::skeleton::BUSY_BLOCKS;
use crate::{Cost, Signature};

/// The usual threads in a block, and the most that a reduction allows.
pub const THREADS: usize = 256;

/// The widest access that a thread can make.
const PACK_BYTES: usize = 16;

/// The most bytes of which a thread has the registers to load twice as many.
const MOST_LOADED: usize = 4 * PACK_BYTES;

impl Signature {
    /// Whether its body is too long to repeat, beyond the lanes of one pack.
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

    /// Adjacent elements that a thread takes together: a pack of the widest operand.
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

    /// The rows that a thread takes in one pass of its loop.
    pub const fn rows_per_thread(&self, contiguous: bool) -> usize {
        if contiguous || self.reduces() { self.lanes() * self.packs() } else { self.strided_rows() }
    }

    /// The passes that a thread makes of its loop. More share out its set-up, and fewer keep memory
    /// faster.
    pub const fn passes_in(&self, contiguous: bool) -> usize {
        let (loaded, stored) = (self.inputs.bytes, self.outputs.bytes);
        let is_narrow = self.lanes() == 4;
        let by_cost = match self.cost {
            Cost::Low => 1,
            Cost::Medium => 2,
            Cost::High => 4,
            // Where memory is faster, as on an H200, longer loops would gain 3%.
            Cost::Higher if contiguous => 4,
            Cost::Higher | Cost::Highest => 16,
        };
        match (contiguous, by_cost) {
            _ if self.reduces() => 1,
            // A strided thread has more to set up, and shares that over about 32 bytes of output.
            (false, 1) if is_narrow && self.coefficients.kinds.len() > 2 => 4,
            (false, 1) if self.strided_rows() * stored < 32 => 2,
            (false, 1) => 1,
            (false, passes) => passes + 2,
            // One pass would keep too few bytes in flight.
            (true, 1) if self.lanes() * (loaded + stored) <= 8 => 4,
            (true, 1) if self.lanes() * (loaded + stored) < 32 && loaded >= stored => 2,
            // Half types have twice the instructions for each byte, and two inputs fewer.
            (true, 2) if is_narrow => 4,
            (true, 2) if self.inputs.kinds.len() > 1 => 1,
            // An f64 pack is one element, and gains nothing from the longest loops.
            (true, passes) if self.lanes() == 1 => min(passes, 8),
            (true, passes) => passes,
        }
    }

    /// Of so many blocks' worth of work, the blocks that are needed to keep a card busy. The longest
    /// bodies need fewer, and gain from a second pass.
    pub const fn busy_blocks(&self, tiles: usize) -> usize {
        match self.cost {
            Cost::Highest => min(max(tiles / 2, BUSY_BLOCKS / 4), BUSY_BLOCKS),
            _ => BUSY_BLOCKS,
        }
    }

    /// The threads of a block that is one column wide. A short body that loads two packs is fastest
    /// with 1536 threads on a multiprocessor, which these larger blocks leave room for.
    pub const fn threads(&self, contiguous: bool) -> usize {
        let loads_two_packs =
            self.lanes() * self.inputs.bytes == 32 && self.outputs.kinds.len() == 1;
        // A user's body may need more registers than such a block allows.
        let is_short = self.is_ready && !self.is_costly() && !self.reduces() && self.lanes() < 4;
        if contiguous && loads_two_packs && is_short { 3 * THREADS } else { THREADS }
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
    use crate::{Complex64, Operation, op};

    crate::operation! {
        fn Heavy(x: Complex64, y: Complex64) -> (out: Complex64) { x.powc(y).asin().powc(x) }
    }

    #[test]
    fn only_a_known_short_body_gets_a_block_that_limits_its_registers() {
        fn threads<Op: Operation<(Complex64, Complex64), (Complex64,)>>(_: Op) -> usize {
            Op::SIGNATURE.threads(true)
        }
        assert_eq!([threads(op::Mul), threads(op::Powc), threads(Heavy)], [768, 256, 256]);
    }
}
