//! Comparisons, and selection by their results.

use super::functions::direct;
use super::{IntoVar, Var, elementwise, step};
use crate::formula::as_one_of;
use crate::{Arithmetic, Element, ElementOrBool, ElementType, bf16, f16};

/// # Equality
///
/// Rust's `==` must give a `bool`, so a formula compares by methods. They give a mask, a `Var<bool>`.
///
/// ```
/// # use argand::{Backend, Cpu, c32};
/// let z = [c32(1.0, 2.0), c32(1.0, 0.0), c32(1.0, 2.0)];
/// let count = Cpu::new().fuse((&z,), |(z,)| z.eq(c32(1.0, 2.0)).cast::<u32>().sum())?;
/// assert_eq!(count, 2);
/// # Ok::<(), argand::Error>(())
/// ```
#[allow(clippy::should_implement_trait, reason = "the traits' methods must give a `bool`")]
impl<T: ElementOrBool> Var<T> {
    /// Whether `self == other`, for each element.
    pub fn eq(self, other: impl IntoVar<T>) -> Var<bool> {
        let ElementType { kind, numbers } = ElementType::of::<T::Stored>();
        elementwise([self.value, other.into_var().value], |builder, both| {
            let mut all = None;
            for k in 0..usize::from(numbers) {
                let both = both.map(|x| if numbers == 1 { x } else { builder.members(x, k, 1) });
                for part in 0..=usize::from(kind.is_complex()) {
                    let parts =
                        both.map(|x| if kind.is_complex() { builder.part(x, part) } else { x });
                    let is_equal = as_one_of!(P of <T::Stored>::KIND.part(), [f32, f64, f16, bf16, i8, u8, i16, u16, i32, u32, i64, u64] => {
                        builder.apply::<(P, P), (u8,)>(step::Equal, &parts)
                    });
                    all = Some(all.map_or(is_equal, |all| {
                        builder.apply::<(u8, u8), (u8,)>(step::And, &[all, is_equal])
                    }));
                }
            }
            all.expect("an element has a number")
        })
    }

    /// Whether `self != other`, for each element.
    pub fn ne(self, other: impl IntoVar<T>) -> Var<bool> {
        !self.eq(other)
    }
}

/// # Ordering
///
/// Real numbers and integers are compared element by element. For the extremes of a whole array, see
/// [Searches](#searches).
///
/// ```
/// # use argand::{Backend, Cpu};
/// let mut x = [-5, 2, 9];
/// Cpu::new().fuse((&mut x,), |(x,)| *x = x.clamp(0, 4))?;
/// assert_eq!(x, [0, 2, 4]);
/// # Ok::<(), argand::Error>(())
/// ```
impl<T: Element + PartialOrd + Arithmetic> Var<T> {
    direct! { T:
        /// Whether `self < other`, for each element.
        lt(other: T) -> bool = step::Less;
        /// Whether `self <= other`, for each element.
        le(other: T) -> bool = step::AtMost;
        /// The smaller of the two, or `self` if they are equal. If one is a NaN it gives the other, as [`f32::min`]
        /// does.
        min(other: T) -> T = step::Min;
        /// The larger of the two, or `self` if they are equal. If one is a NaN it gives the other, as [`f32::max`]
        /// does.
        max(other: T) -> T = step::Max;
    }

    /// Whether `self > other`, for each element.
    pub fn gt(self, other: impl IntoVar<T>) -> Var<bool> {
        other.into_var().lt(self)
    }

    /// Whether `self >= other`, for each element.
    pub fn ge(self, other: impl IntoVar<T>) -> Var<bool> {
        other.into_var().le(self)
    }

    /// Limits each element to `low..=high`. A NaN stays a NaN. If `low` is above `high`, the result is `high`.
    pub fn clamp(self, low: impl IntoVar<T>, high: impl IntoVar<T>) -> Self {
        let (low, high) = (low.into_var(), high.into_var());
        let raised: Self = self.lt(low).select(low, self);
        raised.gt(high).select(high, raised)
    }
}

/// # Selection
///
/// `select` takes the place of `if`. Masks combine with `&`, `|`, `^` and `!`.
///
/// ```
/// # use argand::{Backend, Cpu};
/// let mut x = [1, 5, 9];
/// Cpu::new().fuse((&mut x,), |(x,)| *x = (x.gt(2) & x.lt(8)).select(*x, 0))?;
/// assert_eq!(x, [0, 5, 0]);
/// # Ok::<(), argand::Error>(())
/// ```
impl Var<bool> {
    /// `yes` where `self` is true, and `no` elsewhere. Both are computed for every element.
    pub fn select<T: ElementOrBool>(self, yes: impl IntoVar<T>, no: impl IntoVar<T>) -> Var<T> {
        elementwise(
            [self.value, yes.into_var().value, no.into_var().value],
            |builder, [holds, yes, no]| builder.select(holds, yes, no),
        )
    }
}
