//! Borrowed parts of a buffer: ranges, strides and blocks.

mod axes;
mod lend;

pub use lend::{AsView, AsViewMut};

use crate::region::{Home, Layout, Region};
use crate::{Plain, Result};
use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeBounds;

/// Elements that a call may read. It is `Copy`.
pub type View<'a, B, T> = ViewOf<B, T, &'a T>;

/// Elements that a call may write. None of them is named twice.
pub type ViewMut<'a, B, T> = ViewOf<B, T, &'a mut T>;

/// What [`View`] and [`ViewMut`] have in common: rows × columns elements of type `T` in the memory
/// of backend `B`. A vector is one column, and [`shaped`](Self::shaped) gives up to 8 axes, of
/// which the first counts the rows and all the rest the columns.
///
/// A view that would leave its buffer is refused when it is made.
///
/// ```
/// use argand::{Backend, Complex32, Cpu, Layout, c32};
///
/// let b = Cpu::new();
/// let mut x = b.zeros::<Complex32>(6)?;
/// let block = x.view_mut().block(3, 2, 3, Layout::ColumnMajor)?;
/// let (mut left, mut right) = block.split_columns_at(1)?;
/// b.write(&[c32(1.0, 0.0), c32(2.0, 0.0), c32(3.0, 0.0)], &mut left)?;
/// b.copy(&left.view().reversed(), &mut right)?;
/// assert_eq!(b.download(&x.slice(3..4)?)?, [c32(3.0, 0.0)]);
/// # Ok::<(), argand::Error>(())
/// ```
///
/// The borrow checker keeps an output from being an input as well:
///
/// ```compile_fail,E0502
/// # use argand::{Backend, Complex32, Cpu};
/// let b = Cpu::new();
/// let mut x = b.zeros::<Complex32>(6)?;
/// b.conj(&x.slice(..3)?, &mut x.slice_mut(2..5)?)?;
/// # Ok::<(), argand::Error>(())
/// ```
///
/// and a view from outliving its buffer:
///
/// ```compile_fail,E0505
/// # use argand::{Backend, Complex32, Cpu};
/// let b = Cpu::new();
/// let x = b.zeros::<Complex32>(6)?;
/// let view = x.view();
/// drop(x);
/// b.sum(&view)?;
/// # Ok::<(), argand::Error>(())
/// ```
pub struct ViewOf<B, T, A> {
    pub(crate) region: Region,
    backend: PhantomData<fn() -> B>,
    borrow: PhantomData<(T, A)>,
}

/// How a view borrows: `&T` or `&mut T`.
pub trait Access: crate::Sealed {
    /// The same borrow of another element type.
    type Of<U: Plain>: Access;
    #[doc(hidden)]
    const WRITABLE: bool;
    #[doc(hidden)]
    type Untyped;
}

impl<T> crate::Sealed for &T {}
impl<'a, T> Access for &'a T {
    type Of<U: Plain> = &'a U;
    const WRITABLE: bool = false;
    type Untyped = &'a ();
}

impl<T> crate::Sealed for &mut T {}
impl<'a, T> Access for &'a mut T {
    type Of<U: Plain> = &'a mut U;
    const WRITABLE: bool = true;
    type Untyped = &'a mut ();
}

impl<B, T, A> ViewOf<B, T, A> {
    /// The caller must hold the borrow that `A` claims.
    pub(crate) fn new(region: Region) -> Self {
        Self { region, backend: PhantomData, borrow: PhantomData }
    }
}

impl<B, T: Plain, A: Access> ViewOf<B, T, A> {
    /// A vector at an address from outside: a device pointer for `Gpu`.
    ///
    /// # Safety
    /// It must hold `len` initialised elements, and stay valid until all work that is queued on it
    /// has finished. Meanwhile nothing else may write it, nor read it if this view is mutable.
    /// An overlap between the operands of one call is refused.
    pub unsafe fn from_raw_parts(address: *const T, len: usize) -> Result<Self> {
        Region::checked_vector(address, len, Home::Unknown).map(Self::new)
    }

    /// The address of the first element: a device pointer for `Gpu`, where dropping the buffer will
    /// then wait for the device.
    pub fn as_ptr(&self) -> *const T {
        if let Home::Pool(block) = self.region.home {
            // SAFETY: the view borrows the buffer, which owns the block.
            unsafe { (*block).expose() };
        }
        self.region.address.cast()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.region.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.region.is_empty()
    }

    /// The numbers of rows and of columns. With more than two axes, all after the first count as columns.
    pub fn shape(&self) -> (usize, usize) {
        self.region.shape()
    }

    /// The distances in elements from one row to the next, and from one column to the next.
    pub fn strides(&self) -> (isize, isize) {
        (self.region.strides[0], self.region.strides[1])
    }

    /// The order in which transfers take the elements, and `iamax` and `peak` number them.
    pub fn layout(&self) -> Layout {
        self.region.layout
    }

    /// The same elements, for reading.
    pub fn view(&self) -> View<'_, B, T> {
        View::new(self.region)
    }

    /// A range of a vector's elements, or of a block's rows.
    pub fn slice(self, rows: impl RangeBounds<usize>) -> Result<Self> {
        self.region.slice(0, rows).map(Self::new)
    }

    /// A range of a block's columns.
    pub fn slice_columns(self, columns: impl RangeBounds<usize>) -> Result<Self> {
        self.region.slice(1, columns).map(Self::new)
    }

    /// `len` elements (or rows), `stride` apart. As in BLAS, a negative stride takes the same ones
    /// from the far end. A stride of 0 repeats the first, and only for reading.
    pub fn strided(self, len: usize, stride: isize) -> Result<Self> {
        self.region.strided(0, len, stride, A::WRITABLE).map(Self::new)
    }

    /// The elements (or rows) from last to first.
    pub fn reversed(self) -> Self {
        Self::new(self.region.every(
            0,
            -1,
            self.region.rows().saturating_sub(1),
            self.region.rows(),
        ))
    }

    /// A vector's elements as a block. `leading` is the distance from one column to the next, or
    /// in a row-major block from one row to the next. The padding between is never touched.
    pub fn block(
        self,
        rows: usize,
        columns: usize,
        leading: usize,
        layout: Layout,
    ) -> Result<Self> {
        self.region.block((rows, columns), leading, layout, A::WRITABLE).map(Self::new)
    }

    /// Rows as columns, and columns as rows: the axes in reverse. Nothing moves.
    pub fn transposed(self) -> Self {
        Self::new(self.region.transposed())
    }

    /// One column, as a vector.
    pub fn column(self, index: usize) -> Result<Self> {
        self.region.slice(1, index..=index).map(|column| Self::new(column.without(1)))
    }

    /// One row, as a vector.
    pub fn row(self, index: usize) -> Result<Self> {
        match self.ndim() {
            ..=2 => self.transposed().column(index),
            _ => self.index_axis(0, index),
        }
    }

    /// The elements (or rows) before `middle`, and the rest.
    pub fn split_at(self, middle: usize) -> Result<(Self, Self)> {
        Ok((Self::new(self.region.slice(0, ..middle)?), self.slice(middle..)?))
    }

    /// The columns before `middle`, and the rest.
    pub fn split_columns_at(self, middle: usize) -> Result<(Self, Self)> {
        Ok((Self::new(self.region.slice(1, ..middle)?), self.slice_columns(middle..)?))
    }

    /// The elements (or rows) 0, 2, 4, … and 1, 3, 5, …
    pub fn split_even_odd(self) -> (Self, Self) {
        let Self { region, .. } = self;
        let (even, odd) = (region.rows().div_ceil(2), region.rows() / 2);
        (Self::new(region.every(0, 2, 0, even)), Self::new(region.every(0, 2, 1, odd)))
    }

    /// Each column, as a vector of its own.
    pub fn into_columns(self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator {
        let Self { region, .. } = self;
        (0..region.lens[1]).map(move |index| Self::new(region.every(1, 1, index, 1).without(1)))
    }

    /// The bytes of a contiguous vector as another type. Size and alignment are checked.
    pub fn view_as<U: Plain>(self) -> Result<ViewOf<B, U, A::Of<U>>> {
        self.region.reinterpret(U::TYPE).map(ViewOf::new)
    }
}

impl<B, T: Plain> View<'_, B, T> {
    /// A vector as every column of a block: one filter for many signals. Nothing is copied.
    pub fn broadcast(self, columns: usize) -> Result<Self> {
        self.region.broadcast(columns).map(Self::new)
    }
}

impl<B, T: Plain> ViewMut<'_, B, T> {
    /// Reborrows the elements for writing, so that this view can be used again afterwards.
    pub fn view_mut(&mut self) -> ViewMut<'_, B, T> {
        ViewMut::new(self.region)
    }

    /// The address of the first element, for writing.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.as_ptr().cast_mut()
    }
}

impl<B, T: Copy> Clone for View<'_, B, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<B, T: Copy> Copy for View<'_, B, T> {}

impl<B, T, A> fmt::Debug for ViewOf<B, T, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.region.fmt(f)
    }
}
