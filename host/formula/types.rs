//! The vocabulary that all stages share: types, numbers, shapes and sets of axes.

use crate::region::MAX_AXES;
use crate::{Element, ElementKind, ElementType, bf16, f16};
use arrayvec::ArrayVec;
use std::cmp::Ordering;
use std::fmt;

/// The type of each element of a value. A truth value is a `u8` of 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A number, or an array of them, as a buffer holds it.
    Element(ElementType),
    /// Two numbers: the results of one step, or the factors of a dot product's term. The second is no larger than the
    /// first, and is padded to the first's size.
    Pair(ElementKind, ElementKind),
}

impl Type {
    /// A truth value.
    pub const TRUTH: Self = Self::number(ElementKind::U8);

    /// One number of this kind.
    pub const fn number(kind: ElementKind) -> Self {
        Self::Element(ElementType { kind, numbers: 1 })
    }

    /// The type of an operation's outputs, or of a total's results.
    pub(crate) fn of_results(types: &[ElementType]) -> Option<Self> {
        match *types {
            [only] => Some(Self::Element(only)),
            [first, second] => Some(Self::Pair(first.kind, second.kind)),
            _ => None,
        }
    }

    /// Its kind, if it is one number.
    pub fn kind(self) -> Option<ElementKind> {
        match self {
            Self::Element(ElementType { kind, numbers: 1 }) => Some(kind),
            _ => None,
        }
    }

    /// In bytes.
    pub fn size(self) -> usize {
        match self {
            Self::Element(ty) => ty.size(),
            Self::Pair(first, _) => 2 * first.size(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Element(ty) => ty.fmt(f),
            Self::Pair(first, second) => write!(f, "({}, {})", first.name(), second.name()),
        }
    }
}

/// The bytes of one number of any type, or of an address, followed by zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C, align(8))]
pub struct Bits(pub [u8; 16]);

impl Bits {
    /// The bytes of a number.
    pub fn of<T: Element>(number: T) -> Self {
        // SAFETY: an element has no padding.
        Self::from_bytes(unsafe {
            std::slice::from_raw_parts((&raw const number).cast(), size_of::<T>())
        })
    }

    #[inline(always)] // So that the length is known, and no `memcpy` is called.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Self {
        let mut bits = Self::default();
        bits.0[..bytes.len()].copy_from_slice(bytes);
        bits
    }

    /// The number whose bytes these are.
    pub(crate) fn get<T: Element>(self) -> T {
        // SAFETY: any bits are an element, and `transmute_copy` refuses one that is larger.
        unsafe { std::mem::transmute_copy(&self) }
    }

    /// A number of this kind as JSON, which reads back exactly. A complex one is `[re, im]`. JSON has
    /// no infinities or NaNs, so those are strings.
    pub(crate) fn decimal(self, kind: ElementKind) -> String {
        let float = |x: f64| if x.is_finite() { format!("{x:?}") } else { format!("\"{x}\"") };
        match kind {
            ElementKind::F64 => float(self.get()),
            ElementKind::F32 => float(self.get::<f32>().into()),
            ElementKind::F16 => float(self.get::<f16>().into()),
            ElementKind::Bf16 => float(self.get::<bf16>().into()),
            ElementKind::I8 => self.get::<i8>().to_string(),
            ElementKind::I16 => self.get::<i16>().to_string(),
            ElementKind::U16 => self.get::<u16>().to_string(),
            ElementKind::I32 => self.get::<i32>().to_string(),
            ElementKind::I64 => self.get::<i64>().to_string(),
            _ if kind.is_complex() => {
                let (re, im) = self.0[..kind.size()].split_at(kind.part().size());
                let [re, im] = [re, im].map(|part| Self::from_bytes(part).decimal(kind.part()));
                format!("[{re},{im}]")
            }
            _ => self.get::<u64>().to_string(),
        }
    }
}

/// The length of each axis.
pub type Dim = ArrayVec<usize, MAX_AXES>;

/// A stable sort, in which all callers share one copy of the code. Each copy would add about 10 KB to a program.
pub fn sort_by_key<T: Clone, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
        let mut order = Vec::from_iter(0..len);
        order.sort_by(|&one, &other| compare(one, other));
        order
    }
    let old = items.to_vec();
    let order = order(old.len(), &|one, other| key(&old[one]).cmp(&key(&old[other])));
    items.iter_mut().zip(order).for_each(|(item, k)| item.clone_from(&old[k]));
}

/// A shape without its axes of length 1, along which nothing moves.
pub fn squeezed(dim: &[usize]) -> Dim {
    dim.iter().copied().filter(|&len| len != 1).collect()
}

pub fn elements(dim: &[usize]) -> usize {
    dim.iter().product()
}

/// The strides of contiguous elements, with the last axis fastest.
pub fn row_major_strides(dim: &[usize]) -> ArrayVec<isize, MAX_AXES> {
    (0..dim.len()).map(|axis| elements(&dim[axis + 1..]) as isize).collect()
}

/// The axes that a reduction takes away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axes {
    /// Every axis, however many there are.
    All,
    /// A bit mask, with bit k set for axis k. Each of these axes must exist.
    Mask(u8),
}

impl Axes {
    pub(crate) fn has(self, axis: usize) -> bool {
        match self {
            Self::All => true,
            Self::Mask(bits) => bits >> axis & 1 == 1,
        }
    }

    /// The highest axis in the mask, if there is one.
    pub(crate) fn highest(self) -> Option<usize> {
        match self {
            Self::All => None,
            Self::Mask(bits) => bits.checked_ilog2().map(|axis| axis as usize),
        }
    }

    /// The number of terms in each total, and the shape of the totals.
    pub(crate) fn split(self, dim: &[usize]) -> (usize, Dim) {
        let lens = |is_reduced| {
            (0..dim.len()).filter(move |&axis| self.has(axis) == is_reduced).map(|axis| dim[axis])
        };
        (lens(true).product(), lens(false).collect())
    }
}

impl fmt::Display for Axes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("all axes"),
            _ => {
                write!(f, "axes {:?}", Vec::from_iter((0..MAX_AXES).filter(|&axis| self.has(axis))))
            }
        }
    }
}
