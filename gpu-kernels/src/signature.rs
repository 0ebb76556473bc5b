//! An operation as a value: all that the host and its kernels must agree on.

use crate::{ElementKind, ElementType, Elements};
use core::fmt;

/// What an operand is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A value for a whole column.
    Coefficient,
    /// An element to read at each position.
    Input,
    /// An element to write at each position.
    Output,
    /// Where a total goes.
    Result,
}

impl Role {
    /// Every role, in the order of the discriminants.
    pub const ALL: [Self; 4] = [Self::Coefficient, Self::Input, Self::Output, Self::Result];
}

/// Operands that have the same role.
#[derive(Clone, Copy, Debug)]
pub struct Group {
    /// Their names.
    pub names: &'static [&'static str],
    /// Their types.
    pub types: &'static [ElementType],
    /// Their kinds. For an array, that is the type of its numbers.
    pub kinds: &'static [ElementKind],
    /// Whether any is an array.
    pub has_arrays: bool,
    /// The sum of their element sizes.
    pub bytes: usize,
    /// The largest element size, or 1 if the group is empty.
    pub widest: usize,
}

impl Group {
    /// The operands of tuple `E`.
    pub const fn of<E: Elements>(names: &'static [&'static str]) -> Self {
        assert!(
            names.len() == E::KINDS.len(),
            "name each result of this total, as in `+ Peak<f32> [index, size]`"
        );
        let (mut bytes, mut widest, mut has_arrays, mut k) = (0, 1, false, 0);
        while k < names.len() {
            let size = E::TYPES[k].size();
            has_arrays |= E::TYPES[k].numbers > 1;
            (bytes, widest, k) = (bytes + size, if size > widest { size } else { widest }, k + 1);
        }
        Self { names, types: E::TYPES, kinds: E::KINDS, has_arrays, bytes, widest }
    }

    const fn has_f64(&self) -> bool {
        let mut k = 0;
        while k < self.kinds.len() && !matches!(self.kinds[k].part(), ElementKind::F64) {
            k += 1;
        }
        k < self.kinds.len()
    }
}

/// The cost of an operation's body, by the number of instructions for one f32 element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    /// Up to about 15: a few products.
    Low,
    /// Up to 70: a division.
    Medium,
    /// Up to 100: a root or an exponential.
    High,
    /// Up to 165: a logarithm or a tangent. An H100 can just hide this much arithmetic behind its memory traffic.
    Higher,
    /// More than 165.
    Highest,
}

/// A parameter of a kernel. An operand is named by its role and its number in that role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    /// The length of contiguous operands.
    Length,
    /// The rows of strided operands.
    Rows,
    /// The columns of strided operands.
    Columns,
    /// A coefficient's value, which is used unless the coefficient has an address.
    Value(usize),
    /// The address of an operand's first element.
    Address(Role, usize),
    /// An operand's stride from one row to the next.
    RowStride(Role, usize),
    /// An operand's stride from one column to the next.
    ColumnStride(Role, usize),
    /// A reduction's scratch memory.
    Scratch,
    /// Whether a reduction gives a result for each column or one for all. See `skeleton::Scope`.
    Scope,
}

/// An operation at one choice of its types.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    /// The operation's name.
    pub name: &'static str,
    /// What its type parameters stand for.
    pub types: &'static [ElementKind],
    /// Whether it is one of our own rows, whose body ships in `ptx/`.
    pub is_ready: bool,
    /// Whether it has precompiled kernels, in a user's module or in `ptx/`.
    pub has_kernels: bool,
    /// Its coefficients.
    pub coefficients: Group,
    /// Its inputs.
    pub inputs: Group,
    /// Its elementwise outputs.
    pub outputs: Group,
    /// Where its total goes.
    pub results: Group,
    /// The total's [`TAG`](crate::total::Total::TAG).
    pub total_tag: u32,
    /// The size of a running total.
    pub total_bytes: usize,
    /// The size of the term that an element adds to the total.
    pub term_bytes: usize,
    /// Whether it uses its position, so that a block cannot be run as one long vector.
    pub indexed: bool,
    /// The cost of its body.
    pub cost: Cost,
    /// How many partial derivatives a user has declared for it.
    pub partials: usize,
    /// The parameters of its strided kernel, and of its contiguous one.
    pub parameters: [&'static [Parameter]; 2],
}

/// The name and the types, such as `cast_cf32_to_cf64`.
impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Stem(self.name, self.types).fmt(f)
    }
}

/// An operation's name and its type arguments, which print as the stem of its kernels' names.
pub struct Stem(pub &'static str, pub &'static [ElementKind]);

impl fmt::Display for Stem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)?;
        let mut types = ["_"].into_iter().chain(core::iter::repeat("_to_")).zip(self.1);
        types.try_for_each(|(joint, kind)| write!(f, "{joint}{}", kind.name()))
    }
}

impl Signature {
    /// The operands that have this role.
    pub const fn group(&self, role: Role) -> &Group {
        match role {
            Role::Coefficient => &self.coefficients,
            Role::Input => &self.inputs,
            Role::Output => &self.outputs,
            Role::Result => &self.results,
        }
    }

    /// The parameters of one of its kernels, in order.
    pub const fn parameters(&self, contiguous: bool) -> &'static [Parameter] {
        self.parameters[contiguous as usize]
    }

    /// Whether the operation has a total.
    pub const fn reduces(&self) -> bool {
        !self.results.kinds.is_empty()
    }

    /// Whether any operand has `f64` parts.
    pub const fn has_f64(&self) -> bool {
        self.coefficients.has_f64() || self.inputs.has_f64() || self.outputs.has_f64()
    }

    /// The fingerprint of its bodies for formulas. It also covers the number of partial derivatives.
    pub const fn body_fingerprint(&self) -> u64 {
        mix(self.fingerprint(), self.partials as u64) >> 1
    }

    /// A hash of everything that determines the kernels' parameters and the memory that they touch. Each kernel embeds
    /// it, and the host compares it before the first launch.
    pub const fn fingerprint(&self) -> u64 {
        const ABI_VERSION: u64 = 1;
        let groups = [self.coefficients, self.inputs, self.outputs, self.results];
        let mut hash = mix(mix(mix(0, ABI_VERSION), self.indexed as u64), self.total_tag as u64);
        let mut g = 0;
        while g < groups.len() {
            let mut k = 0;
            while k < groups[g].kinds.len() {
                let ElementType { kind, numbers } = groups[g].types[k];
                hash = mix(hash, kind.cuda_data_type() as u64 | (numbers as u64 - 1) << 8);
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

/// One step of the FNV-1a hash.
pub(crate) const fn mix(hash: u64, value: u64) -> u64 {
    (hash ^ value).wrapping_mul(0x100_0000_01b3)
}
