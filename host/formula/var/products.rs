//! Products of tall blocks. Unlike all else in a formula, they fuse each multiplication with an addition.

use super::{Step, Var, apply};
use crate::formula::{Form, Product};
use crate::{FullPrecision, op};

impl<Z: FullPrecision> Var<Z> {
    /// selfᴴ·y, as [`Backend::block_dotc`](crate::Backend::block_dotc) gives it. Both have two axes.
    pub fn block_dotc(self, y: Self) -> Self {
        self.product(Form::Dot { conjugates: true }, y)
    }

    /// Likewise selfᵀ·y.
    pub fn block_dotu(self, y: Self) -> Self {
        self.product(Form::Dot { conjugates: false }, y)
    }

    /// self·s, as [`Backend::block_scale`](crate::Backend::block_scale) gives it, for an `s` of any width.
    pub fn block_mul(self, s: Self) -> Self {
        self.product(Form::Times, s)
    }

    /// The step of [`Backend::axpby`](crate::Backend::axpby).
    pub(crate) fn axpby(alpha: Self, x: Self, beta: Self, y: Self) -> Self {
        let arguments = [alpha.handle, beta.handle, x.handle, y.handle];
        Self::of(apply::<(Z, Z), (Z,), _>(op::Axpby, &arguments))
    }

    fn product(self, form: Form, other: Self) -> Self {
        let product = Product { form, kind: Z::KIND };
        let made = Self::after(Step::Product(product), &[self.handle, other.handle]);
        product.total().map_or(made, |total| Self::after(total, &[made.handle]))
    }
}
