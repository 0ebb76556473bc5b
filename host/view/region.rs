//! The arithmetic of views, free of types and lifetimes. Each method gives a part of its region.

use crate::{Element, ElementKind, Error, Result};
use argand_kernels::skeleton::Operand;
use std::ops::{Bound, Range, RangeBounds};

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

/// Rows × columns elements. A vector is one column.
///
/// The count and the span in bytes both fit an `isize`, and so does each stride. Nothing is known
/// of the address if there are no elements.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub operand: Operand,
    pub rows: usize,
    pub columns: usize,
    pub layout: Layout,
    pub kind: ElementKind,
    pub home: Home,
}

// SAFETY: a region only describes memory. The view that holds it carries the borrow.
unsafe impl Send for Region {}
// SAFETY: as for `Send`.
unsafe impl Sync for Region {}

impl Region {
    /// A vector that is known to exist.
    pub fn vector<T: Element>(address: *const T, len: usize, home: Home) -> Self {
        Self::of_kind(T::KIND, address.cast(), len, home)
    }

    pub fn of_kind(kind: ElementKind, address: *const u8, len: usize, home: Home) -> Self {
        let (operand, layout) = (Operand::contiguous(address), Layout::ColumnMajor);
        Self { operand, rows: len, columns: 1, layout, kind, home }
    }

    /// A vector at an address from outside.
    pub fn checked_vector<T: Element>(address: *const T, len: usize, home: Home) -> Result<Self> {
        let bytes = len.checked_mul(size_of::<T>()).filter(|&bytes| bytes <= isize::MAX as usize);
        if bytes.and_then(|bytes| address.addr().checked_add(bytes)).is_none() {
            return Err(Error::TooLarge { rows: len, columns: 1 });
        }
        Self::vector(address, len, home).aligned()
    }

    pub fn len(&self) -> usize {
        self.rows * self.columns
    }

    pub fn is_empty(&self) -> bool {
        self.rows == 0 || self.columns == 0
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.columns)
    }

    /// Whether the elements are adjacent, and in the order of `layout`.
    pub fn is_contiguous_as(&self, layout: Layout) -> bool {
        let (down, across) = match layout {
            Layout::ColumnMajor => (1, self.rows),
            Layout::RowMajor => (self.columns, 1),
        };
        (self.rows <= 1 || self.operand.row_stride == down as isize)
            && (self.columns <= 1 || self.operand.column_stride == across as isize)
    }

    pub fn transposed(self) -> Self {
        let Operand { address, row_stride, column_stride } = self.operand;
        Self {
            operand: Operand { address, row_stride: column_stride, column_stride: row_stride },
            rows: self.columns,
            columns: self.rows,
            layout: match self.layout {
                Layout::ColumnMajor => Layout::RowMajor,
                Layout::RowMajor => Layout::ColumnMajor,
            },
            ..self
        }
    }

    /// The same elements in the same order, turned so that it runs down the columns.
    pub fn column_major(self) -> Self {
        if self.layout == Layout::RowMajor { self.transposed() } else { self }
    }

    pub fn slice(self, rows: impl RangeBounds<usize>) -> Result<Self> {
        let rows = within(rows, self.rows)?;
        Ok(self.every(1, rows.start, rows.len()))
    }

    pub fn slice_columns(self, columns: impl RangeBounds<usize>) -> Result<Self> {
        Ok(self.transposed().slice(columns)?.transposed())
    }

    /// `count` rows, `step` apart, from row `first`. They must exist.
    pub fn every(mut self, step: isize, first: usize, count: usize) -> Self {
        let offset = (first as isize).wrapping_mul(self.operand.row_stride);
        let bytes = offset.wrapping_mul(self.kind.size() as isize);
        self.operand.address = self.operand.address.wrapping_offset(bytes);
        // A stride that is never taken may be anything, so it must not grow.
        if count > 1 && self.columns > 0 {
            self.operand.row_stride = self.operand.row_stride.wrapping_mul(step);
        }
        Self { rows: count, ..self }
    }

    pub fn strided(self, len: usize, stride: isize, writable: bool) -> Result<Self> {
        let last = reach(len, stride.unsigned_abs());
        if len > 0 && last >= self.rows as u128 {
            return Err(Error::OutOfBounds { start: 0, end: last + 1, len: self.rows });
        }
        if writable && stride == 0 && len > 1 {
            return Err(Error::RepeatedElement { stride: 0, least: 1 });
        }
        self.every(stride, if stride < 0 { last as usize } else { 0 }, len).counted()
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
        if has_elements && end > self.rows as u128 {
            return Err(Error::OutOfBounds { start: 0, end, len: self.rows });
        }
        if writable && lines > 1 && leading < along {
            return Err(Error::RepeatedElement { stride: leading, least: along });
        }
        let mut block = Self { rows: along, columns: lines, layout: Layout::ColumnMajor, ..self };
        let leading = if has_elements && lines > 1 { leading as isize } else { 0 };
        block.operand.column_stride = self.operand.row_stride * leading;
        if layout == Layout::RowMajor { block.transposed() } else { block }.counted()
    }

    pub fn broadcast(mut self, columns: usize) -> Result<Self> {
        self.require_vector()?;
        self.operand.column_stride = 0;
        Self { columns, layout: Layout::ColumnMajor, ..self }.counted()
    }

    pub fn reinterpret(self, kind: ElementKind) -> Result<Self> {
        self.require_vector()?;
        if !self.is_contiguous_as(Layout::ColumnMajor) {
            return Err(Error::NotContiguous { stride: self.operand.row_stride });
        }
        let bytes = self.rows * self.kind.size();
        if !bytes.is_multiple_of(kind.size()) {
            return Err(Error::PartialElement { bytes, kind });
        }
        let operand = Operand::contiguous(self.operand.address);
        Self { operand, rows: bytes / kind.size(), kind, ..self }.aligned()
    }

    pub fn require_vector(&self) -> Result<()> {
        if self.columns == 1 { Ok(()) } else { Err(Error::NotAVector { columns: self.columns }) }
    }

    fn aligned(self) -> Result<Self> {
        let address = self.operand.address.addr();
        if self.is_empty() || address.is_multiple_of(self.kind.size()) {
            return Ok(self);
        }
        Err(Error::Misaligned { address, kind: self.kind })
    }

    /// A stride of 0 lets a view have more elements than its buffer.
    fn counted(self) -> Result<Self> {
        let Self { rows, columns, .. } = self;
        let count = rows.max(1).checked_mul(columns.max(1));
        let fits = count.is_some_and(|count| count <= isize::MAX as usize);
        if fits { Ok(self) } else { Err(Error::TooLarge { rows, columns }) }
    }
}

/// From the first to the last of `count` things that are `step` apart.
fn reach(count: usize, step: usize) -> u128 {
    count.saturating_sub(1) as u128 * step as u128
}

/// A range with both its ends, if it lies in `0..len`.
fn within(range: impl RangeBounds<usize>, len: usize) -> Result<Range<usize>> {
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
