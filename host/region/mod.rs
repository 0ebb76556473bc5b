//! The arithmetic of views, free of types and lifetimes. Each method gives a part of its region.

mod axes;
mod overlap;

pub use axes::{require_axes, require_axis};
#[cfg(feature = "gpu")]
pub use overlap::span;
pub use overlap::{overlap, overlapping_pairs};

use crate::{ElementType, Error, Plain, Result};
use argand_kernels::skeleton::Operand;
use std::fmt;
use std::ops::{Bound, Range, RangeBounds};

/// The most axes that a view may have.
pub const MAX_AXES: usize = 8;

/// How a block's elements follow one another in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// Each column is contiguous, as in BLAS. A batch of signals is this, a signal to a column.
    ColumnMajor,
    /// Each row is contiguous, so the columns are interleaved.
    RowMajor,
}

/// Whose memory a region is.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "gpu"), allow(dead_code))]
pub enum Home {
    Host,
    /// We allocated it, in the CUDA context with this handle.
    Context(usize),
    /// It is part of this block from a pool, which lives as long as the region is borrowed.
    Pool(*const dyn PoolBlock),
    /// It came from outside, so the driver must be asked.
    Unknown,
}

/// Memory whose owner must know of each use, so as to hand it out again only after the last.
pub trait PoolBlock: std::panic::RefUnwindSafe {
    /// Its address has left argand, and so any stream may use it from now on.
    fn expose(&self);
}

/// Elements along some axes. Axis 0 runs down the rows, and axis 1 across the columns.
///
/// The count and the span in bytes both fit an `isize`, and so does each stride. Nothing is known
/// of the address if there are no elements.
#[derive(Clone, Copy)]
pub struct Region {
    pub address: *mut u8,
    /// The length of each axis. Those beyond `ndim` are 1, so a vector is also a block of one column.
    pub lens: [usize; MAX_AXES],
    /// In elements.
    pub strides: [isize; MAX_AXES],
    pub ndim: usize,
    pub layout: Layout,
    pub ty: ElementType,
    pub home: Home,
}

// SAFETY: a region only describes memory. The view that holds it carries the borrow.
unsafe impl Send for Region {}
// SAFETY: as for `Send`.
unsafe impl Sync for Region {}

impl Region {
    /// A vector that is known to exist.
    #[inline]
    pub fn vector<T: Plain>(address: *const T, len: usize, home: Home) -> Self {
        Self::of_type(T::TYPE, address.cast(), len, home)
    }

    #[inline]
    pub fn of_type(ty: ElementType, address: *const u8, len: usize, home: Home) -> Self {
        let (mut lens, mut strides) = ([1; MAX_AXES], [0; MAX_AXES]);
        (lens[0], strides[0]) = (len, 1);
        Self {
            address: address.cast_mut(),
            lens,
            strides,
            ndim: 1,
            layout: Layout::ColumnMajor,
            ty,
            home,
        }
    }

    /// This shape with no memory behind it, for the checks and arithmetic of views.
    pub fn outline(dim: &[usize]) -> Self {
        Self::vector::<u8>(std::ptr::null(), 0, Home::Unknown)
            .with_axes(dim.iter().map(|&len| (len, 1)))
    }

    /// A vector at an address from outside.
    pub fn checked_vector<T: Plain>(address: *const T, len: usize, home: Home) -> Result<Self> {
        let bytes = len.checked_mul(size_of::<T>()).filter(|&bytes| bytes <= isize::MAX as usize);
        if bytes.and_then(|bytes| address.addr().checked_add(bytes)).is_none() {
            return Err(Error::TooLarge { rows: len, columns: 1 });
        }
        Self::vector(address, len, home).aligned()
    }

    #[inline]
    pub fn rows(&self) -> usize {
        self.lens[0]
    }

    /// The product of the lengths of all axes but the first.
    #[inline]
    pub fn columns(&self) -> usize {
        if self.ndim <= 2 { self.lens[1] } else { self.lens[1..].iter().product() }
    }

    /// The first two axes, as kernels take them.
    #[inline]
    pub fn operand(&self) -> Operand {
        Operand::new(self.address, self.strides[0], self.strides[1])
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.rows() * self.columns()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn shape(&self) -> (usize, usize) {
        (self.rows(), self.columns())
    }

    #[inline]
    pub fn dim(&self) -> &[usize] {
        &self.lens[..self.ndim]
    }

    /// The length and stride of each axis.
    #[inline]
    pub fn axes(&self) -> impl DoubleEndedIterator<Item = (usize, isize)> + Clone {
        self.dim().iter().copied().zip(self.strides.iter().copied())
    }

    /// Whether both name the same elements in the same order.
    pub fn is_same(&self, other: &Self) -> bool {
        let moving = |(len, stride)| (len, if len > 1 { stride } else { 0 });
        (self.address, self.ty) == (other.address, other.ty)
            && self.axes().map(moving).eq(other.axes().map(moving))
    }

    /// Whether the elements are adjacent, and in the order of `layout`.
    #[inline]
    pub fn is_contiguous_as(&self, layout: Layout) -> bool {
        let mut next = 1;
        let follows = |(len, stride): (usize, isize)| {
            let expected = next;
            next *= len;
            len <= 1 || stride == expected as isize
        };
        match layout {
            Layout::ColumnMajor => self.axes().all(follows),
            Layout::RowMajor => self.axes().rev().all(follows),
        }
    }

    pub fn transposed(mut self) -> Self {
        self.ndim = self.ndim.max(2);
        self.lens[..self.ndim].reverse();
        self.strides[..self.ndim].reverse();
        self.layout = match self.layout {
            Layout::ColumnMajor => Layout::RowMajor,
            Layout::RowMajor => Layout::ColumnMajor,
        };
        self
    }

    /// The same elements in the same order, turned so that the first axis runs fastest.
    pub fn column_major(self) -> Self {
        if self.layout == Layout::RowMajor && self.ndim > 1 { self.transposed() } else { self }
    }

    pub fn slice(self, axis: usize, range: impl RangeBounds<usize>) -> Result<Self> {
        let range = within(range, self.lens[axis])?;
        Ok(self.every(axis, 1, range.start, range.len()))
    }

    /// Takes `count` indices along an axis, `step` apart, starting at `first`. The caller checks that they exist.
    pub fn every(mut self, axis: usize, step: isize, first: usize, count: usize) -> Self {
        let offset = (first as isize).wrapping_mul(self.strides[axis]);
        self.address = self.address.wrapping_offset(offset.wrapping_mul(self.ty.size() as isize));
        self.lens[axis] = count;
        // Taking a vector's only column leaves it a vector. Any other count gives it a second axis.
        self.ndim = self.ndim.max(if count == 1 { 0 } else { axis + 1 });
        // An unused stride is left alone, because multiplying it by an unchecked step could overflow.
        if count > 1 && !self.lens.contains(&0) {
            self.strides[axis] = self.strides[axis].wrapping_mul(step);
        }
        self
    }

    pub fn strided(self, axis: usize, len: usize, stride: isize, writable: bool) -> Result<Self> {
        let last = reach(len, stride.unsigned_abs());
        if len > 0 && last >= self.lens[axis] as u128 {
            return Err(Error::OutOfBounds { start: 0, end: last + 1, len: self.lens[axis] });
        }
        if writable && stride == 0 && len > 1 {
            return Err(Error::RepeatedElement { stride: 0, least: 1 });
        }
        self.every(axis, stride, if stride < 0 { last as usize } else { 0 }, len).counted()
    }

    pub fn block(
        self,
        (rows, columns): (usize, usize),
        leading: usize,
        layout: Layout,
        writable: bool,
    ) -> Result<Self> {
        self.require_vector()?;
        let (along, lines) =
            if layout == Layout::RowMajor { (columns, rows) } else { (rows, columns) };
        let has_elements = along > 0 && lines > 0;
        let end = reach(lines, leading) + along as u128;
        if has_elements && end > self.rows() as u128 {
            return Err(Error::OutOfBounds { start: 0, end, len: self.rows() });
        }
        if writable && lines > 1 && leading < along {
            return Err(Error::RepeatedElement { stride: leading, least: along });
        }
        let leading = if has_elements && lines > 1 { leading as isize } else { 0 };
        let mut block =
            self.with_axes([(along, self.strides[0]), (lines, self.strides[0] * leading)]);
        block.layout = Layout::ColumnMajor;
        if layout == Layout::RowMajor { block.transposed() } else { block }.counted()
    }

    pub fn broadcast(self, columns: usize) -> Result<Self> {
        self.require_vector()?;
        let block = self.with_axes([(self.rows(), self.strides[0]), (columns, 0)]);
        Self { layout: Layout::ColumnMajor, ..block }.counted()
    }

    pub fn reinterpret(self, ty: ElementType) -> Result<Self> {
        self.require_vector()?;
        if !self.is_contiguous_as(Layout::ColumnMajor) {
            return Err(Error::NotContiguous { stride: self.strides[0] });
        }
        match (self.rows() * self.ty.size(), ty) {
            (bytes, _) if bytes.is_multiple_of(ty.size()) => {
                let vector = Self::of_type(ty, self.address, bytes / ty.size(), self.home);
                Self { layout: self.layout, ..vector }.aligned()
            }
            (bytes, ElementType { kind, numbers: 1 }) => Err(Error::PartialElement { bytes, kind }),
            (bytes, _) => Err(Error::PartialArray { bytes, element_bytes: ty.size() }),
        }
    }

    pub fn require_vector(&self) -> Result<()> {
        match self.columns() {
            1 => Ok(()),
            columns => Err(Error::NotAVector { columns }),
        }
    }

    /// The same first element, with other axes. The caller checks that they stay in bounds.
    pub fn with_axes(self, axes: impl IntoIterator<Item = (usize, isize)>) -> Self {
        let mut region = Self { lens: [1; MAX_AXES], strides: [0; MAX_AXES], ndim: 0, ..self };
        for axis in axes {
            (region.lens[region.ndim], region.strides[region.ndim]) = axis;
            region.ndim += 1;
        }
        region
    }

    pub fn aligned(self) -> Result<Self> {
        let (address, kind) = (self.address.addr(), self.ty.kind);
        if self.is_empty() || address.is_multiple_of(kind.size()) {
            return Ok(self);
        }
        Err(Error::Misaligned { address, kind })
    }

    /// Checks that the element count fits an `isize`. With a stride of 0, a view can have more elements than its
    /// buffer.
    pub fn counted(self) -> Result<Self> {
        count(self.dim()).map(|_| self)
    }
}

impl fmt::Debug for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { address, layout, ty, .. } = self;
        let (dim, strides) = (self.dim(), &self.strides[..self.ndim]);
        write!(f, "{dim:?} of {ty} at {address:?}, strides {strides:?}, {layout:?}")
    }
}

/// The number of elements in a shape. It is an error if that overflows an `isize`, even with empty axes left out.
pub fn count(dim: &[usize]) -> Result<usize> {
    let most = dim.iter().fold(1_usize, |count, &len| count.saturating_mul(len.max(1)));
    if most <= isize::MAX as usize {
        return Ok(dim.iter().product());
    }
    let columns = dim[1..].iter().fold(1, |count: usize, &len| count.saturating_mul(len));
    Err(Error::TooLarge { rows: dim[0], columns })
}

/// The distance from the first to the last of `count` items that are `step` apart.
fn reach(count: usize, step: usize) -> u128 {
    count.saturating_sub(1) as u128 * step as u128
}

/// Resolves any kind of range to `start..end`, and checks that it lies in `0..len`.
pub fn within(range: impl RangeBounds<usize>, len: usize) -> Result<Range<usize>> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start as u128,
        Bound::Excluded(&start) => start as u128 + 1,
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&end) => end as u128 + 1,
        Bound::Excluded(&end) => end as u128,
        Bound::Unbounded => start.max(len as u128),
    };
    if start <= end && end <= len as u128 {
        Ok(start as usize..end as usize)
    } else {
        Err(Error::OutOfBounds { start, end, len })
    }
}
