//! Views of any number of axes: making, picking and reordering them. The names are ndarray's.

use super::{Access, View, ViewOf};
use crate::region::{Home, Layout, Region, require_axes, require_axis};
use crate::{Error, Plain, Result};
use std::ops::RangeBounds;

impl<B, T: Plain, A: Access> ViewOf<B, T, A> {
    /// Memory from outside with any strides, which count elements. `address` is that of the element
    /// whose indices are all 0. A mutable view must not name an element twice.
    ///
    /// # Safety
    /// As for [`from_raw_parts`](Self::from_raw_parts), for each element that the strides reach.
    pub unsafe fn from_raw_parts_strided(
        address: *const T,
        dim: impl AsRef<[usize]>,
        strides: impl AsRef<[isize]>,
    ) -> Result<Self> {
        Region::vector(address, 0, Home::Unknown)
            .foreign(dim.as_ref(), strides.as_ref(), A::WRITABLE)
            .map(Self::new)
    }

    /// The number of axes: 1 for a vector, and 2 for a block.
    pub fn ndim(&self) -> usize {
        self.region.ndim
    }

    /// The length of each axis.
    pub fn dim(&self) -> &[usize] {
        self.region.dim()
    }

    /// The stride of each axis, in elements.
    pub fn axis_strides(&self) -> &[isize] {
        &self.region.strides[..self.region.ndim]
    }

    /// The same elements in another shape of up to 8 axes. Both shapes are read row-major, with the last axis fastest.
    /// Nothing is copied, so it is refused if strides cannot describe the result.
    ///
    /// ```
    /// use argand::{Backend, Cpu};
    ///
    /// let b = Cpu::new();
    /// let x = b.upload(&[0, 1, 2, 3, 4, 5, 6, 7])?;
    /// let cube = x.view().shaped([2, 2, 2])?;
    /// assert_eq!(b.download(&cube.index_axis(1, 1)?)?, [2, 3, 6, 7]);
    /// assert_eq!(b.download(&cube.permuted_axes([2, 0, 1])?)?, [0, 2, 4, 6, 1, 3, 5, 7]);
    /// # Ok::<(), argand::Error>(())
    /// ```
    pub fn shaped(self, dim: impl AsRef<[usize]>) -> Result<Self> {
        self.region.shaped(dim.as_ref()).map(Self::new)
    }

    /// A view of a vector with any shape and strides, starting at element `first`. A mutable view must not name an
    /// element twice.
    pub fn with_strides(
        self,
        first: usize,
        dim: impl AsRef<[usize]>,
        strides: impl AsRef<[isize]>,
    ) -> Result<Self> {
        self.region.with_strides(first, dim.as_ref(), strides.as_ref(), A::WRITABLE).map(Self::new)
    }

    /// A range of one axis.
    pub fn slice_axis(self, axis: usize, range: impl RangeBounds<usize>) -> Result<Self> {
        self.region.having(axis)?.slice(axis, range).map(Self::new)
    }

    /// [`strided`](Self::strided), along any axis.
    pub fn strided_axis(self, axis: usize, len: usize, stride: isize) -> Result<Self> {
        self.region.having(axis)?.strided(axis, len, stride, A::WRITABLE).map(Self::new)
    }

    /// Reverses the elements along an axis.
    pub fn invert_axis(self, axis: usize) -> Result<Self> {
        let len = self.region.having(axis)?.lens[axis];
        self.strided_axis(axis, len, -1)
    }

    /// The elements at one index along an axis, without that axis.
    pub fn index_axis(self, axis: usize, index: usize) -> Result<Self> {
        self.region.having(axis)?.slice(axis, index..=index).map(|one| Self::new(one.without(axis)))
    }

    /// Inserts an axis of length 1 at position `axis`.
    pub fn insert_axis(self, axis: usize) -> Result<Self> {
        let Self { region, .. } = self;
        require_axes(region.ndim + 1)?;
        require_axis("view", axis, region.ndim + 1)?;
        let axes = region.axes().take(axis).chain([(1, 0)]).chain(region.axes().skip(axis));
        let layout = if region.ndim > 1 { region.layout } else { Layout::RowMajor };
        Ok(Self::new(Region { layout, ..region.with_axes(axes) }))
    }

    /// The axes in another order: axis k is the old `axes[k]`. The result is read row-major.
    pub fn permuted_axes(self, axes: impl AsRef<[usize]>) -> Result<Self> {
        let (region, axes) = (self.region, axes.as_ref());
        if axes.len() != region.ndim || !(0..region.ndim).all(|axis| axes.contains(&axis)) {
            return Err(Error::NotAPermutation { axes: axes.into(), ndim: region.ndim });
        }
        Ok(Self::new(
            region.row_major(axes.iter().map(|&axis| (region.lens[axis], region.strides[axis]))),
        ))
    }

    /// Swaps two axes. As with [`permuted_axes`](Self::permuted_axes), the result is read row-major.
    pub fn swap_axes(self, a: usize, b: usize) -> Result<Self> {
        let mut axes: Vec<_> = (0..self.region.having(a)?.having(b)?.ndim).collect();
        axes.swap(a, b);
        self.permuted_axes(axes)
    }
}

impl<B, T: Plain> View<'_, B, T> {
    /// The elements repeated to fill a shape, by NumPy's rule. Formulas do this by themselves.
    pub fn broadcast_to(self, dim: impl AsRef<[usize]>) -> Result<Self> {
        let (region, dim) = (self.region, dim.as_ref());
        require_axes(dim.len())?;
        let refusal = || Error::Broadcast {
            operand: "view".into(),
            found: region.dim().into(),
            other: "dim".into(),
            expected: dim.into(),
        };
        let added = dim.len().checked_sub(region.ndim).ok_or_else(refusal)?;
        let mut own = std::iter::repeat_n((1, 0), added).chain(region.axes());
        let axis = |&wanted: &usize| match own.next() {
            Some((len, stride)) if len == wanted => Ok((len, stride)),
            Some((1, _)) => Ok((wanted, 0)),
            _ => Err(refusal()),
        };
        region.row_major(dim.iter().map(axis).collect::<Result<Vec<_>>>()?).counted().map(Self::new)
    }
}
