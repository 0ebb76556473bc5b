//! What an operation is: a function of one element from each input, and a description of it.

use crate::total::Total;
use crate::{ElementKind, Elements};

/// A function from one element of each input to one element of each output, and to a term that is
/// added to a [`Total`]. Declare one with [`operation!`](crate::operation).
///
/// `I` and `O` are the tuples of input and output types.
///
/// # Safety
/// Launches trust the hidden description of its kernels, so only that macro may implement it.
pub unsafe trait Operation<I: Elements, O: Elements>: Copy + Send + Sync + 'static {
    /// Values that are the same for a whole column.
    type Coefficients: Elements;
    /// What the terms are added to: `()` for an operation that is only elementwise.
    type Total: Total;

    /// The names, types and tuning of its kernels.
    #[doc(hidden)]
    const SIGNATURE: Signature;

    /// The operation on the elements in row `index`.
    fn apply(coefficients: Self::Coefficients, inputs: I, index: u64) -> (O, Term<Self, I, O>);

    /// The inputs that must be read, given these coefficients.
    #[doc(hidden)]
    fn inputs_wanted(coefficients: Self::Coefficients) -> crate::skeleton::Wanted;
}

/// What an operation adds to its total for each element.
pub type Term<Op, I, O> = <<Op as Operation<I, O>>::Total as Total>::Term;

/// Operands that have the same role.
#[derive(Clone, Copy, Debug)]
pub struct Group {
    /// Their names.
    pub names: &'static [&'static str],
    /// Their types.
    pub kinds: &'static [ElementKind],
}

impl Group {
    /// The operands of tuple `E`.
    pub const fn of<E: Elements>(names: &'static [&'static str]) -> Self {
        assert!(names.len() == E::KINDS.len(), "each operand needs one name");
        Self { names, kinds: E::KINDS }
    }

    /// The sum and the largest of the element sizes.
    pub(crate) const fn sizes(self) -> (usize, usize) {
        let (mut sum, mut largest, mut k) = (0, 1, 0);
        while k < self.kinds.len() {
            sum += self.kinds[k].size();
            largest = max(largest, self.kinds[k].size());
            k += 1;
        }
        (sum, largest)
    }
}

/// All that the host and an operation's kernels must agree on.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    /// The operation's name.
    pub name: &'static str,
    /// The types in its kernels' names. An operation from outside the table has none.
    pub types: &'static [ElementKind],
    /// Its coefficients.
    pub coefficients: Group,
    /// Its inputs.
    pub inputs: Group,
    /// Its elementwise outputs.
    pub outputs: Group,
    /// Where its total goes.
    pub results: Group,
    /// The total's [`Total::TAG`].
    pub total_tag: u8,
    /// Whether it uses the row index, so that a block cannot be run as one long vector.
    pub indexed: bool,
    /// How often a thread should go round its loop. Once is fastest for a short body. A long one is
    /// bound by instructions, and more passes share out the thread's set-up.
    pub passes: usize,
}

/// The widest access that a thread can make.
const PACK_BYTES: usize = 16;

impl Signature {
    /// Whether the operation has a total.
    pub const fn reduces(&self) -> bool {
        !self.results.kinds.is_empty()
    }

    /// Whether its body is too long to repeat, beyond the lanes of one pack.
    pub const fn is_costly(&self) -> bool {
        self.passes > 1
    }

    /// Whether a new thread prefetches for a later block. That pays where stores are the larger
    /// share of the traffic, and slows a kernel that mostly loads.
    pub const fn looks_ahead(&self) -> bool {
        let (loaded, stored) = (self.inputs.sizes().0, self.outputs.sizes().0);
        loaded < stored || (loaded == stored && !self.is_costly())
    }

    /// Adjacent elements that a thread takes together: a pack of the widest operand.
    pub const fn lanes(&self) -> usize {
        min(PACK_BYTES / max(self.inputs.sizes().1, self.outputs.sizes().1), 4)
    }

    /// Packs that a thread loads before it computes. A reduction has no prefetch, so it needs
    /// several to keep enough bytes in flight.
    pub const fn packs(&self) -> usize {
        match (self.reduces(), self.lanes() * self.inputs.sizes().0) {
            (false, _) => 1,
            (true, ..=PACK_BYTES) => min(8 / self.lanes(), 4),
            (true, _) => 2,
        }
    }

    /// Single elements that a thread of the strided elementwise kernel loads before it computes.
    pub const fn strided_rows(&self) -> usize {
        let rows = if self.is_costly() { 1 } else { min(2 * self.lanes(), 4) };
        // More would cost too many registers.
        if rows * self.inputs.sizes().0 > 4 * PACK_BYTES { rows.div_ceil(2) } else { rows }
    }

    /// A hash of all that decides the kernels' parameters and the memory that they touch. Each
    /// kernel carries it, and the host compares it before the first launch.
    pub const fn fingerprint(&self) -> u64 {
        const ABI_VERSION: u64 = 1;
        const fn mix(hash: u64, value: u64) -> u64 {
            (hash ^ value).wrapping_mul(0x100_0000_01b3)
        }
        let groups = [self.coefficients, self.inputs, self.outputs, self.results];
        let mut hash = mix(mix(mix(0, ABI_VERSION), self.indexed as u64), self.total_tag as u64);
        let mut g = 0;
        while g < groups.len() {
            let mut k = 0;
            while k < groups[g].kinds.len() {
                hash = mix(hash, groups[g].kinds[k].cuda_data_type() as u64);
                // Two operands of one type can be swapped by mistake, so names count too.
                let (name, mut letter) = (groups[g].names[k].as_bytes(), 0);
                while letter < name.len() {
                    hash = mix(hash, name[letter] as u64);
                    letter += 1;
                }
                k += 1;
            }
            hash = mix(hash, 0xff);
            g += 1;
        }
        hash >> 1
    }
}

const fn min(a: usize, b: usize) -> usize {
    if a < b { a } else { b }
}

const fn max(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}
