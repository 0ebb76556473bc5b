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
    /// The size of a running total.
    pub total_bytes: usize,
    /// Whether it uses the row index, so that a block cannot be run as one long vector.
    pub indexed: bool,
    /// How long its body is, as the passes that a thread should make of its loop: see `table.rs`.
    pub passes: usize,
}

impl Signature {
    /// Whether the operation has a total.
    pub const fn reduces(&self) -> bool {
        !self.results.kinds.is_empty()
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

pub(crate) const fn max(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}
