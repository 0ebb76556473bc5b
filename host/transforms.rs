//! `Backend::fft` and `Backend::ifft`, which run as formulas.

use crate::engine::Sealed;
use crate::error::renaming;
use crate::var::fuse;
use crate::{ComplexFloat, Error, Result, Var, View, ViewMut};

pub fn call<B: Sealed, Z: ComplexFloat>(
    b: &B,
    transform: impl FnOnce(Var<Z>) -> Var<Z>,
    x: View<B, Z>,
    out: ViewMut<B, Z>,
) -> Result<()> {
    // A formula would broadcast the result to a larger output, but this call needs equal shapes.
    if x.region.dim() != out.region.dim() {
        let (found, expected) = (out.region.dim().into(), x.region.dim().into());
        return Err(Error::Broadcast { operand: "out".into(), found, other: "x".into(), expected });
    }
    fuse(b, (x, out), |(x, out)| *out = transform(x))
        .map_err(renaming(&[("operand 0", "x"), ("operand 1", "out")]))
}
