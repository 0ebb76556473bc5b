//! Comparisons, and choosing by them.

use super::functions::direct;
use super::{IntoVar, Step, Var, apply, as_one_of, step};
use crate::{Arithmetic, Element, ElementOrBool, bf16, f16};

#[allow(clippy::should_implement_trait, reason = "the traits' methods must give a `bool`")]
impl<T: ElementOrBool> Var<T> {
    /// Whether `==` holds.
    pub fn eq(self, other: impl IntoVar<T>) -> Var<bool> {
        let (other, size) = (other.into_var(), <T::Stored>::KIND.part().size());
        let part_is_equal = |offset| {
            let parts = [self, other].map(|x| super::node(Step::Part(offset), size, &[x.handle]));
            Var::of(
                as_one_of!(P of <T::Stored>::KIND.part(), [f32, f64, f16, bf16, i8, u8, i16, i32, u32, i64, u64] => {
                    apply::<(P, P), (u8,), _>(step::Equal, &parts)
                }),
            )
        };
        (size..size_of::<T>())
            .step_by(size)
            .fold(part_is_equal(0), |all, offset| all & part_is_equal(offset))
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
        Var::after(Step::Select, &[self.handle, yes.into_var().handle, no.into_var().handle])
    }
}
