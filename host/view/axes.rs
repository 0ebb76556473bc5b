//! Views of any number of axes: making, picking and reordering them. The names are ndarray's.

use super::region::{MAX_AXES, count};
use super::{Access, Home, Layout, Region, View, ViewOf};
use crate::{Backend, Element, Error, Result};
use arrayvec::ArrayVec;
use std::ops::RangeBounds;

impl<B: Backend, T: Element, A: Access> ViewOf<B, T, A> {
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

    /// The same elements in another shape of up to 8 axes. Both are read row-major, with the last
    /// axis fastest. Nothing moves, so it is refused where strides cannot say it.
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

    /// Any of a vector's elements, by strides from element `first`. A mutable view must not name
    /// an element twice.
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

    /// One axis, from last to first.
    pub fn invert_axis(self, axis: usize) -> Result<Self> {
        let len = self.region.having(axis)?.lens[axis];
        self.strided_axis(axis, len, -1)
    }

    /// The elements at one place along an axis, without that axis.
    pub fn index_axis(self, axis: usize, index: usize) -> Result<Self> {
        self.region.having(axis)?.slice(axis, index..=index).map(|one| Self::new(one.without(axis)))
    }

    /// A new axis of length 1, which then has this number.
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

    /// [`permuted_axes`](Self::permuted_axes), for two that change places.
    pub fn swap_axes(self, a: usize, b: usize) -> Result<Self> {
        let mut axes: Vec<_> = (0..self.region.having(a)?.having(b)?.ndim).collect();
        axes.swap(a, b);
        self.permuted_axes(axes)
    }
}

impl<B: Backend, T: Element> View<'_, B, T> {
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

impl Region {
    fn having(self, axis: usize) -> Result<Self> {
        require_axis("view", axis, self.ndim).map(|()| self)
    }

    /// The axis must have length 1.
    pub(super) fn without(self, axis: usize) -> Self {
        self.with_axes(self.axes().take(axis).chain(self.axes().skip(axis + 1)))
    }

    fn row_major(self, axes: impl IntoIterator<Item = (usize, isize)>) -> Self {
        Self { layout: Layout::RowMajor, ..self.with_axes(axes) }
    }

    pub fn shaped(self, dim: &[usize]) -> Result<Self> {
        require_axes(dim.len())?;
        let (expected, found) = (count(dim)?, self.len());
        if expected != found {
            return Err(Error::LengthMismatch { operand: "view", expected, found });
        }
        let mut shaped = self.row_major(dim.iter().map(|&len| (len, 0)));
        if found == 0 {
            return Ok(shaped);
        }
        // From the fastest on, each new axis is cut from a run of old ones that have one stride.
        let mut old = self.axes().rev().filter(|&(len, _)| len > 1);
        let (mut left, mut stride) = old.next().unwrap_or((1, 1));
        for (axis, &len) in dim.iter().enumerate().rev() {
            while !left.is_multiple_of(len) {
                let next = old.next().expect("the counts are equal");
                if left == 1 {
                    (left, stride) = next;
                } else if stride.checked_mul(left as isize) == Some(next.1) {
                    left *= next.0;
                } else {
                    return Err(Error::NotContiguous { stride: next.1 });
                }
            }
            shaped.strides[axis] = stride;
            (left, stride) = (left / len, stride.wrapping_mul(len as isize));
        }
        Ok(shaped)
    }

    fn with_strides(
        self,
        first: usize,
        dim: &[usize],
        strides: &[isize],
        writable: bool,
    ) -> Result<Self> {
        self.require_vector()?;
        let (mut region, (below, above)) =
            self.every(0, 1, first, 1).reaching(dim, strides, writable)?;
        if !region.is_empty() {
            let (start, end) = (first as u128, (first as u128 + 1).saturating_add(above));
            if below > start {
                return Err(Error::BeforeTheStart { elements: below - start });
            }
            if end > self.rows() as u128 {
                return Err(Error::OutOfBounds { start: start - below, end, len: self.rows() });
            }
            region.strides = region.strides.map(|stride| stride * self.strides[0]);
        }
        Ok(region)
    }

    /// Strides from its first element, which has an address from outside.
    pub fn foreign(self, dim: &[usize], strides: &[isize], writable: bool) -> Result<Self> {
        let (region, (below, above)) = self.reaching(dim, strides, writable)?;
        let [below, above] = [below, above.saturating_add(1)]
            .map(|count| count.saturating_mul(self.ty.size() as u128));
        let address = self.address.addr() as u128;
        let fits = below <= address
            && above <= usize::MAX as u128 - address
            && below + above <= isize::MAX as u128;
        if fits || region.is_empty() {
            return region.aligned();
        }
        Err(Error::TooLarge { rows: region.rows(), columns: region.columns() })
    }

    /// These axes, and how many elements they reach below and above the first.
    fn reaching(
        self,
        dim: &[usize],
        strides: &[isize],
        writable: bool,
    ) -> Result<(Self, (u128, u128))> {
        require_axes(dim.len())?;
        if strides.len() != dim.len() {
            return Err(Error::LengthMismatch {
                operand: "strides",
                expected: dim.len(),
                found: strides.len(),
            });
        }
        // A stride that is never taken may be anything.
        let is_empty = count(dim)? == 0;
        let axes = dim
            .iter()
            .zip(strides)
            .map(|(&len, &stride)| (len, if len > 1 && !is_empty { stride } else { 0 }));
        let region = self.row_major(axes);

        let mut axes: ArrayVec<_, MAX_AXES> =
            region.axes().filter(|&(len, _)| len > 1 && !is_empty).collect();
        axes.sort_unstable_by_key(|&(_, stride)| stride.unsigned_abs());
        let (mut below, mut above) = (0, 0);
        for (len, signed) in axes {
            // As in ndarray, each axis of a mutable view must step past all that the faster ones span.
            let (stride, least) = (signed.unsigned_abs(), below + above + 1);
            if writable && (stride as u128) < least {
                return Err(Error::RepeatedElement {
                    stride,
                    least: least.try_into().unwrap_or(usize::MAX),
                });
            }
            *(if signed < 0 { &mut below } else { &mut above }) +=
                (len as u128 - 1) * stride as u128;
        }
        Ok((region, (below, above)))
    }
}

pub fn require_axes(ndim: usize) -> Result<()> {
    if ndim <= MAX_AXES { Ok(()) } else { Err(Error::TooManyAxes { found: ndim, most: MAX_AXES }) }
}

pub fn require_axis(operand: &str, axis: usize, ndim: usize) -> Result<()> {
    if axis < ndim {
        Ok(())
    } else {
        Err(Error::NoSuchAxis { operand: operand.into(), axis, ndim })
    }
}
