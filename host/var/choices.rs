//! Comparisons, and choosing by them.

use super::functions::direct;
use super::{IntoVar, Var, elementwise, step};
use crate::formula::as_one_of;
use crate::{Arithmetic, Element, ElementOrBool, ElementType, bf16, f16};

#[allow(clippy::should_implement_trait, reason = "the traits' methods must give a `bool`")]
impl<T: ElementOrBool> Var<T> {
    /// Whether `==` holds.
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

    /// Whether `!=` holds.
    pub fn ne(self, other: impl IntoVar<T>) -> Var<bool> {
        !self.eq(other)
    }
}

impl<T: Element + PartialOrd + Arithmetic> Var<T> {
    direct! { T:
        /// Whether `<` holds.
        lt(other: T) -> bool = step::Less;
        /// Whether `<=` holds.
        le(other: T) -> bool = step::AtMost;
        /// The smaller, or of equals this one. Beside a NaN it is the other, as for [`f32::min`].
        min(other: T) -> T = step::Min;
        /// Likewise the larger.
        max(other: T) -> T = step::Max;
    }

    /// Whether `>` holds.
    pub fn gt(self, other: impl IntoVar<T>) -> Var<bool> {
        other.into_var().lt(self)
    }

    /// Whether `>=` holds.
    pub fn ge(self, other: impl IntoVar<T>) -> Var<bool> {
        other.into_var().le(self)
    }

    /// The nearest value from `low` to `high`. A NaN stays, and if `low` is above `high` it is `high`.
    pub fn clamp(self, low: impl IntoVar<T>, high: impl IntoVar<T>) -> Self {
        let (low, high) = (low.into_var(), high.into_var());
        let raised: Self = self.lt(low).select(low, self);
        raised.gt(high).select(high, raised)
    }
}

impl Var<bool> {
    /// `yes` where this holds, and `no` elsewhere. Both are computed everywhere.
    pub fn select<T: ElementOrBool>(self, yes: impl IntoVar<T>, no: impl IntoVar<T>) -> Var<T> {
        elementwise(
            [self.value, yes.into_var().value, no.into_var().value],
            |builder, [holds, yes, no]| builder.select(holds, yes, no),
        )
    }
}
