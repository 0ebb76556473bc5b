//! ndarray's arrays as operands of `Cpu`, and back. Nothing is copied.

use crate::region::{Home, Region};
use crate::{AsView, AsViewMut, Cpu, Element, Error, Result, View, ViewMut};
use ndarray::{
    ArrayBase, ArrayView, ArrayViewD, ArrayViewMut, ArrayViewMutD, Axis, Data, DataMut, Dimension,
    IxDyn, ShapeBuilder, StrideShape,
};

fn region<T: Element>(address: *const T, dim: &[usize], strides: &[isize]) -> Result<Region> {
    // ndarray has seen to it that no element of a mutable array is named twice.
    Region::vector(address, 0, Home::Host).foreign(dim, strides, false)
}

impl<'a, T: Element, D: Dimension> TryFrom<ArrayView<'a, T, D>> for View<'a, Cpu, T> {
    type Error = Error;

    /// It fails only for more than 8 axes.
    fn try_from(array: ArrayView<'a, T, D>) -> Result<Self> {
        region(array.as_ptr(), array.shape(), array.strides()).map(Self::new)
    }
}

impl<'a, T: Element, D: Dimension> TryFrom<ArrayViewMut<'a, T, D>> for ViewMut<'a, Cpu, T> {
    type Error = Error;

    /// It fails only for more than 8 axes.
    fn try_from(mut array: ArrayViewMut<'a, T, D>) -> Result<Self> {
        region(array.as_mut_ptr(), array.shape(), array.strides()).map(Self::new)
    }
}

/// An array with a fixed number of axes cannot have too many, and so is an operand as it stands.
macro_rules! operands {
    ($($D:ident)+) => {$(
        impl<T: Element, S: Data<Elem = T>> AsView<Cpu, T> for ArrayBase<S, ndarray::$D> {
            fn as_view(&self) -> View<'_, Cpu, T> {
                self.view().try_into().expect("it has at most 6 axes")
            }
        }

        impl<T: Element, S: DataMut<Elem = T>> AsViewMut<Cpu, T> for ArrayBase<S, ndarray::$D> {
            fn as_view_mut(&mut self) -> ViewMut<'_, Cpu, T> {
                self.view_mut().try_into().expect("it has at most 6 axes")
            }
        }
    )+};
}

operands!(Ix0 Ix1 Ix2 Ix3 Ix4 Ix5 Ix6);

/// ndarray's constructors take no negative strides, so such axes must be inverted afterwards. This gives the lowest
/// address, the shape and strides from there, and the axes to invert.
fn forwards<T>(mut region: Region) -> (*mut T, StrideShape<IxDyn>, Vec<Axis>) {
    if region.is_empty() {
        (region.address, region.strides) =
            (std::ptr::dangling_mut::<T>().cast(), Default::default());
    }
    let backwards: Vec<_> =
        (0..region.ndim).filter(|&axis| region.strides[axis] < 0).map(Axis).collect();
    for &Axis(axis) in &backwards {
        region = region.every(axis, -1, region.lens[axis] - 1, region.lens[axis]);
    }
    let strides: Vec<_> =
        region.axes().map(|(len, stride)| if len > 1 { stride as usize } else { 0 }).collect();
    let shape = IxDyn(region.dim());
    (
        region.address.cast(),
        if region.is_empty() { shape.into() } else { shape.strides(IxDyn(&strides)) },
        backwards,
    )
}

macro_rules! arrays {
    ($($View:ident => $Array:ident;)+) => {$(
        impl<'a, T: Element> From<$View<'a, Cpu, T>> for $Array<'a, T> {
            fn from(view: $View<'a, Cpu, T>) -> Self {
                let (address, shape, backwards) = forwards::<T>(view.region);
                // SAFETY: the view holds the borrow, and ndarray's limits on counts and spans are a region's.
                let mut array = unsafe { Self::from_shape_ptr(shape, address) };
                backwards.into_iter().for_each(|axis| array.invert_axis(axis));
                array
            }
        }
    )+};
}

arrays! {
    View => ArrayViewD;
    ViewMut => ArrayViewMutD;
}
