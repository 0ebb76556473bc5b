//! Products of tall blocks. Unlike the operators of a formula, they use fused multiply-adds.

use super::{Var, apply};
use crate::formula::{ProductKind, Usage};
use crate::{FullPrecision, op};

/// # Products of tall blocks
///
/// Matrix products for blocks with many rows and few columns, as in a block Krylov solver.
///
/// ```
/// # use argand::{Backend, Cpu, c32};
/// let x = [c32(1.0, 2.0), c32(0.0, 3.0)];
/// let gram = Cpu::new().fuse((&x,), |(x,)| x.shaped([2, 1]).block_dotc(x.shaped([2, 1])))?;
/// assert_eq!(gram, c32(14.0, 0.0));
/// # Ok::<(), argand::Error>(())
/// ```
impl<Z: FullPrecision> Var<Z> {
    /// selfᴴ·y, as [`Backend::block_dotc`](crate::Backend::block_dotc) gives it. Both have two axes.
    pub fn block_dotc(self, y: Self) -> Self {
        self.product(ProductKind::Dot { conjugates: true }, y)
    }

    /// selfᵀ·y, with no conjugation. Both have two axes.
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
