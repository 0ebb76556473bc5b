//! Reductions over all elements, or along some axes.

use super::Var;
use crate::formula::{Axes, Builder, Extreme, Usage, Value};
use crate::{Arithmetic, Element, Floating};

impl<T> Var<T> {
    /// Records a reduction over these axes, or over all.
    fn reduced<U>(
        &self,
        axes: Option<&[usize]>,
        reduce: impl FnOnce(&mut Builder, Value, Axes) -> Value,
    ) -> Var<U> {
        let usage = if axes.is_some() { Usage::Axes } else { Usage::Elements };
        Var::of(self.by_shape(usage, |builder, x| {
            let axes = axes.map_or(Axes::All, |axes| builder.axes_of(x, axes));
            reduce(builder, x, axes)
        }))
    }
}

/// # Sums
///
/// A reduction's result is a `Var` like any other: the closure may return it, assign it or compute with it.
///
/// ```
/// # use argand::{Backend, Cpu};
/// let mut x = [1.0_f32, 3.0, 4.0];
/// Cpu::new().fuse((&mut x,), |(x,)| *x /= x.sum())?;
/// assert_eq!(x, [0.125, 0.375, 0.5]);
/// # Ok::<(), argand::Error>(())
/// ```
impl<T: Element + Arithmetic> Var<T> {
    /// The sum of all elements, as accurate as [`Backend::sum`](crate::Backend::sum).
    pub fn sum(&self) -> Self {
        self.reduced(None, Builder::sum::<T>)
    }

    /// The sums along an axis, without that axis.
    pub fn sum_axis(&self, axis: usize) -> Self {
        self.sum_axes([axis])
    }

    /// The sums over several axes at once, without those axes.
    ///
    /// ```
    /// # use argand::{Backend, Cpu};
    /// let (x, mut out) = ([1, 2, 3, 4, 5, 6, 7, 8], [0; 2]);
    /// Cpu::new().fuse((&x, &mut out), |(x, out)| *out = x.shaped([2, 2, 2]).sum_axes([0, 2]))?;
    /// assert_eq!(out, [14, 22]);
    /// # Ok::<(), argand::Error>(())
    /// ```
    pub fn sum_axes(&self, axes: impl AsRef<[usize]>) -> Self {
        self.reduced(Some(axes.as_ref()), Builder::sum::<T>)
    }
}

/// # Means
///
/// A mean is a [sum](#sums) of floats, divided by their count.
///
/// ```
/// # use argand::{Backend, Cpu};
/// let (x, mut means) = ([1.0_f32, 3.0, 10.0, 30.0], [0.0; 2]);
/// Cpu::new().fuse((&x, &mut means), |(x, means)| *means = x.shaped([2, 2]).mean_axis(1))?;
/// assert_eq!(means, [2.0, 20.0]);
/// # Ok::<(), argand::Error>(())
/// ```
impl<T: Floating> Var<T> {
    /// The mean of all elements, or a NaN if there are none. For a half type, the sum is divided before it is rounded.
    pub fn mean(&self) -> Self {
        self.reduced(None, Builder::mean::<T>)
    }

    /// The means along an axis, without that axis.
    pub fn mean_axis(&self, axis: usize) -> Self {
        self.mean_axes([axis])
    }

    /// The means over several axes at once, without those axes.
    pub fn mean_axes(&self, axes: impl AsRef<[usize]>) -> Self {
        self.reduced(Some(axes.as_ref()), Builder::mean::<T>)
    }
}

macro_rules! searches {
    ($($word:literal $Extreme:ident: [$all:ident $along:ident $over:ident] [$place:ident $place_along:ident $place_over:ident];)+) => {$(
        #[doc = concat!("The ", $word, " element. A NaN wins, and −0 is below +0. Searching an empty array is an error.")]
        pub fn $all(&self) -> Self {
            self.reduced(None, |builder, x, axes| builder.extreme::<T>(x, Extreme::$Extreme, axes))
        }

        #[doc = concat!("The ", $word, " along an axis, without that axis.")]
        pub fn $along(&self, axis: usize) -> Self {
            self.$over([axis])
        }

        #[doc = concat!("The ", $word, " over several axes at once, without those axes.")]
        pub fn $over(&self, axes: impl AsRef<[usize]>) -> Self {
            self.reduced(Some(axes.as_ref()), |builder, x, axes| builder.extreme::<T>(x, Extreme::$Extreme, axes))
        }

        #[doc = concat!("The row-major index of the first ", $word, " element.")]
        pub fn $place(&self) -> Var<u64> {
            self.reduced(None, |builder, x, axes| builder.search::<T>(x, Extreme::$Extreme, axes)[0])
        }

        #[doc = concat!("The index of the first ", $word, " along an axis, without that axis.")]
        pub fn $place_along(&self, axis: usize) -> Var<u64> {
            self.$place_over([axis])
        }

        #[doc = concat!("The index of the first ", $word, " over several axes. It is row-major over those axes, in the array's order.")]
        pub fn $place_over(&self, axes: impl AsRef<[usize]>) -> Var<u64> {
            self.reduced(Some(axes.as_ref()), |builder, x, axes| builder.search::<T>(x, Extreme::$Extreme, axes)[0])
        }
    )+};
}

/// # Searches
///
/// The largest or smallest element, or its index. A NaN wins any search, and among equal elements the first wins.
///
/// ```
/// # use argand::{Backend, Cpu};
/// let x = [3, 9, 1, 9];
/// let found = Cpu::new().fuse((&x,), |(x,)| (x.max_all(), x.argmax(), x.argmin()))?;
/// assert_eq!(found, (9, 1, 2));
/// # Ok::<(), argand::Error>(())
/// ```
impl<T: Element + PartialOrd + Arithmetic> Var<T> {
    searches! {
        "largest" Largest: [max_all max_axis max_axes] [argmax argmax_axis argmax_axes];
        "smallest" Smallest: [min_all min_axis min_axes] [argmin argmin_axis argmin_axes];
    }
}
