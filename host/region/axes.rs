//! Regions of any number of axes.

use super::{Layout, MAX_AXES, Region, count};
use crate::{Error, Result};
use arrayvec::ArrayVec;

impl Region {
    pub fn having(self, axis: usize) -> Result<Self> {
        require_axis("view", axis, self.ndim).map(|()| self)
    }

    /// Removes an axis, which must have length 1.
    pub fn without(self, axis: usize) -> Self {
        self.with_axes(self.axes().take(axis).chain(self.axes().skip(axis + 1)))
    }

    pub fn row_major(self, axes: impl IntoIterator<Item = (usize, isize)>) -> Self {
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
        // Starting from the fastest, each new axis is split off a run of old axes that can be merged into one.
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

    pub fn with_strides(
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

    /// Applies the shape and strides of memory from outside, and checks that every address fits the address space.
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

    /// The region with these axes, and how many elements it reaches below and above its first element.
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
        // The stride of an axis that is never stepped along may be anything, so it is set to 0.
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
