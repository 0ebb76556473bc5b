//! Straight-line code for one element, and where its loads and stores go. A core runs a program at each index of an
//! iteration space. A program knows only sizes in bytes. Only the bodies that it applies know types.

mod edits;

use super::tables::Table;
use super::types::{Bits, Dim, elements, sort_by_key};
use crate::ElementKind;
use crate::custom::CustomStep;
use crate::description::Description;
use crate::region::MAX_AXES;
use argand_kernels::{Cost, Signature};

/// CUDA allows a kernel 4096 bytes of parameters. They are counted here in slots of 8 bytes.
pub const MAX_PARAMETERS: usize = 512;

/// The widest access that a thread can make.
pub const PACK_BYTES: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The lengths of its space's axes, with the fastest *first*.
    pub dim: Dim,
    pub cursors: Vec<Cursor>,
    /// Each line comes after the lines that are its arguments.
    pub lines: Vec<Line>,
    /// A cursor, and the line to store there. The stores follow all the lines.
    pub stores: Vec<(usize, usize)>,
    /// The lines whose values the program hands to its core.
    pub yields: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    pub instruction: Instruction,
    /// The size of its value.
    pub bytes: usize,
    pub arguments: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    /// The element at a cursor.
    Load(usize),
    /// A load with up to two arguments: an extra offset in bytes, and then a mask. Where the mask is false, memory is
    /// not touched and the value is zero.
    Gather {
        cursor: usize,
        has_offset: bool,
        has_mask: bool,
    },
    /// The value of a cursor that only counts, as a `u64`.
    Count(usize),
    Uniform(Uniform),
    /// A result of the core, in the program that follows it.
    CoreResult(usize),
    /// An element of the pencil that the core holds. The arguments are a `u64` index and an optional mask, which works
    /// as a gather's does.
    Held {
        has_mask: bool,
    },
    Zero,
    Apply(&'static Description),
    /// A user's operation, with an optional mask after its arguments. Where the mask is false, the operation is not run
    /// and gives zeros.
    Custom {
        step: &'static CustomStep,
        has_mask: bool,
    },
    /// Divides a `u64` below 2⁶³ by this constant.
    Quotient(usize),
    /// A part of its argument, which starts at this byte offset.
    Extract(usize),
    /// The bytes of its arguments, concatenated.
    Join,
    /// The arguments are a condition, the value if it is true, and the value if it is false.
    Select,
}

/// An address, or a count, that moves by a stride along each axis of the space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cursor {
    /// `None` for a count.
    pub base: Option<Base>,
    /// The size of one element.
    pub bytes: usize,
    /// Where it starts. This and the strides are in bytes, except that a count's are plain numbers.
    pub offset: isize,
    pub strides: [isize; MAX_AXES],
    /// A power of two that divides the first address, and any offset that a gather adds.
    pub alignment: usize,
}

/// A block of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Base {
    Operand(usize),
    Temporary(usize),
    /// The place for a value that goes back to the caller.
    Returned(usize),
    Table(Table),
}

/// A number that is the same for a whole pass. On a GPU it is a parameter of the kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Uniform {
    Captured(usize, ElementKind),
    /// A captured `i64`, modulo a length.
    Shift(usize, usize),
    /// A constant of the graph, a length or a stride.
    Constant(Bits, ElementKind),
}

impl Uniform {
    pub fn whole(value: u64) -> Self {
        Self::Constant(Bits::of(value), ElementKind::U64)
    }

    pub fn kind(self) -> ElementKind {
        match self {
            Self::Captured(_, kind) | Self::Constant(_, kind) => kind,
            Self::Shift(..) => ElementKind::U64,
        }
    }

    #[inline]
    pub fn value(self, captured: &[Bits]) -> Bits {
        match self {
            Self::Captured(k, _) => captured[k],
            Self::Shift(k, len) => Bits::of(captured[k].get::<i64>().rem_euclid(len as i64)),
            Self::Constant(bits, _) => bits,
        }
    }
}

/// The parameter slots that a number of this size takes. A number of 16 bytes may need a slot of padding too.
pub fn parameter_slots(bytes: usize) -> usize {
    if bytes > 8 { 3 } else { 1 }
}

/// Whether the operation calls the long function that Airy functions and Bessel functions of any order share.
fn is_of_any_order(signature: &Signature) -> bool {
    signature.is_ready
        && (signature.inputs.names == ["order", "x"] || signature.name.starts_with("airy"))
}

/// About how many instructions a body has.
pub fn instructions_of(signature: &Signature) -> usize {
    match signature.cost {
        // A user's body may loop, whatever it says, so it is worth storing rather than computing many times.
        Cost::Low | Cost::Medium if !signature.is_ready => 70,
        Cost::Low => 4,
        Cost::Medium => 40,
        Cost::High => 70,
        _ if is_of_any_order(signature) => 2000,
        // The other special functions, which are also too long to ship as kernels.
        Cost::Highest if !signature.has_kernels && signature.types[0].is_complex() => 400,
        Cost::Higher | Cost::Highest => 140,
    }
}

impl Program {
    pub fn len(&self) -> usize {
        elements(&self.dim)
    }

    /// The cursor of each plain load.
    pub fn loads(&self) -> impl Iterator<Item = usize> {
        self.lines.iter().filter_map(|line| match line.instruction {
            Instruction::Load(cursor) => Some(cursor),
            _ => None,
        })
    }

    /// The cursor of each load or gather, and whether it adds an offset that depends on the element.
    pub fn reads(&self) -> impl Iterator<Item = (usize, bool)> {
        self.lines.iter().filter_map(|line| match line.instruction {
            Instruction::Load(cursor) => Some((cursor, false)),
            Instruction::Gather { cursor, has_offset, .. } => Some((cursor, has_offset)),
            _ => None,
        })
    }

    pub fn writes(&self) -> impl Iterator<Item = usize> {
        self.stores.iter().map(|&(cursor, _)| cursor)
    }

    /// About how many instructions of arithmetic an element takes.
    pub fn cost(&self) -> usize {
        let cost = |line: &Line| match line.instruction {
            Instruction::Apply(row) => instructions_of(row.signature),
            Instruction::Custom { step, .. } => instructions_of(step.signature),
            Instruction::Quotient(_) => 8,
            _ => 0,
        };
        self.lines.iter().map(cost).sum()
    }

    /// The bytes that each step along an axis reads, and that it writes.
    pub fn traffic(&self, axis: usize) -> (usize, usize) {
        let moved =
            |k: usize| if self.cursors[k].strides[axis] == 0 { 0 } else { self.cursors[k].bytes };
        (self.reads().map(|(k, _)| moved(k)).sum(), self.writes().map(moved).sum())
    }

    /// An upper bound on the parameter slots that the program needs in a kernel.
    pub fn parameters(&self) -> usize {
        let of_line = |line: &Line| match line.instruction {
            Instruction::Uniform(_) => parameter_slots(line.bytes),
            Instruction::Quotient(_) => 2,
            _ => 0,
        };
        let of_cursor = |cursor: &Cursor| {
            let moving = cursor.strides.iter().filter(|&&stride| stride != 0);
            1 + usize::from(cursor.offset != 0) + moving.count()
        };
        let lines: usize = self.lines.iter().map(of_line).sum();
        lines + self.cursors.iter().map(of_cursor).sum::<usize>() + 3 * self.dim.len()
    }

    /// Whether the program depends on the shapes only through its length, so that its kernel works for any length.
    pub fn suits_any_length(&self) -> bool {
        let is_free = |line: &Line| {
            !matches!(
                line.instruction,
                Instruction::Gather { .. }
                    | Instruction::Quotient(_)
                    | Instruction::Uniform(Uniform::Shift(..) | Uniform::Constant(..))
            )
        };
        let starts_anywhere = |cursor: &Cursor| {
            let is_long_temporary =
                matches!(cursor.base, Some(Base::Temporary(_))) && cursor.strides[0] != 0;
            cursor.offset == 0 && !is_long_temporary
        };
        self.dim.len() <= 1
            && self.lines.iter().all(is_free)
            && self.cursors.iter().all(starts_anywhere)
    }

    /// Sorts axes from the fastest in memory to the slowest, by the strides of the first of `cursors`. Later cursors
    /// break ties.
    pub fn fastest_first(&self, axes: impl Iterator<Item = usize>, cursors: &[usize]) -> Dim {
        let slowness = |axis: usize| -> Vec<_> {
            cursors.iter().map(|&k| slowness(self.cursors[k].strides[axis])).collect()
        };
        let mut axes: Dim = axes.collect();
        sort_by_key(&mut axes, |&axis| slowness(axis));
        axes
    }

    /// How many elements fill a pack, for the widest operand that has a nonzero stride along `axis`.
    pub fn pack_lanes(&self, axis: usize) -> usize {
        let moving =
            self.cursors.iter().filter(|cursor| cursor.base.is_some() && cursor.strides[axis] != 0);
        lanes_of(moving.map(|cursor| cursor.bytes).max().unwrap_or(1))
    }
}

/// How many elements of this size fill a pack.
pub fn lanes_of(bytes: usize) -> usize {
    (PACK_BYTES / bytes.next_power_of_two()).max(1)
}

/// A sort key for an axis with this stride. A stride of 0 counts as the slowest.
pub fn slowness(stride: isize) -> usize {
    stride.unsigned_abs().wrapping_sub(1)
}

/// The largest power of two up to `most` that divides `len`.
pub fn dividing(len: usize, most: usize) -> usize {
    1 << len.trailing_zeros().min(most.max(1).ilog2())
}

impl Cursor {
    /// The cursor of temporary `k`, which has an element of `bytes` for each index of `space`, with axis 0 the fastest.
    pub fn of_temporary(k: usize, bytes: usize, space: &[usize]) -> Self {
        let stride = |axis: usize| match space.get(axis) {
            None | Some(1) => 0,
            Some(_) => bytes.wrapping_mul(elements(&space[..axis])) as isize,
        };
        let (base, strides) = (Some(Base::Temporary(k)), std::array::from_fn(stride));
        Self { base, bytes, offset: 0, strides, alignment: PACK_BYTES }
    }

    /// Whether its elements are adjacent along an axis.
    pub fn is_contiguous(&self, axis: usize) -> bool {
        self.strides[axis] == self.bytes as isize
    }

    /// The bytes that it visits in a space of this shape, each counted once.
    pub fn footprint(&self, dim: &[usize]) -> u128 {
        let moving = dim.iter().zip(self.strides).filter(|&(&len, stride)| stride != 0 || len == 0);
        moving.fold(self.bytes as u128, |bytes, (&len, _)| bytes * len as u128)
    }

    /// The widest aligned access, in bytes, to a run of `lanes` elements along `axis` that starts at a multiple of
    /// `lanes`.
    pub fn width(&self, axis: usize, lanes: usize) -> usize {
        let steps = self.strides.iter().enumerate().map(|(k, stride)| {
            stride.unsigned_abs().wrapping_mul(if k == axis { lanes } else { 1 })
        });
        1 << steps
            .fold(self.alignment | (self.bytes * lanes) | PACK_BYTES, |bits, step| bits | step)
            .trailing_zeros()
    }
}
