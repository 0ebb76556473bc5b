//! Products of tall blocks. Unlike all else in a formula, they fuse each multiplication with an addition.

use super::{Var, apply};
use crate::formula::{ProductKind, Usage};
use crate::{FullPrecision, op};

impl<Z: FullPrecision> Var<Z> {
    /// selfᴴ·y, as [`Backend::block_dotc`](crate::Backend::block_dotc) gives it. Both have two axes.
    pub fn block_dotc(self, y: Self) -> Self {
        self.product(ProductKind::Dot { conjugates: true }, y)
    }

    /// Likewise selfᵀ·y.
    pub fn block_dotu(self, y: Self) -> Self {
        self.product(ProductKind::Dot { conjugates: false }, y)
    }

    /// self·s, as [`Backend::block_scale`](crate::Backend::block_scale) gives it, for an `s` of any width.
    pub fn block_mul(self, s: Self) -> Self {
        self.product(ProductKind::Times, s)
    }

    /// The step of [`Backend::axpby`](crate::Backend::axpby).
    pub(crate) fn axpby(alpha: Self, x: Self, beta: Self, y: Self) -> Self {
        apply::<(Z, Z), (Z,), _, 4>(op::Axpby, [alpha.value, beta.value, x.value, y.value])
    }

    fn product(self, kind: ProductKind, other: Self) -> Self {
        let other = other.by_shape(Usage::Axes, |_, other| other);
        Self::of(self.by_shape(Usage::Axes, |builder, x| builder.product::<Z>(kind, x, other)))
    }
}
