//! Operations as a user declares them.

use argand_kernels::total::{Dot, Norm, Sum};
use argand_kernels::*;

operation! {
    pub fn Square(x: Complex32) -> (out: Complex32) { x * x }

    /// Four inputs of three sizes, two outputs, and the index.
    pub fn Mixed[a: Complex64, k0: u64](x: Complex64, y: ComplexF16, w: f32, flag: u8) at k
        -> (wide: Complex64, narrow: ComplexBf16) {
        let value = a.mul_add(x, y.cast()) * f64::from(w);
        (value, c64(k.wrapping_add(k0) as u8, flag).cast())
    }

    pub fn Residual[alpha: Complex32](r: Complex32, q: Complex32) -> (next: Complex32) + Sum<f32> {
        let next = (-alpha).mul_add(q, r);
        (next, next.norm_sqr())
    }

    pub fn NegatedSum(x: f32) -> (out: f32) + Sum<f32> { (-x, -x) }

    pub fn WeightedDot(x: Complex64, w: f64, y: Complex64) -> () + Dot<Complex64> { (x.conj() * w, y) }

    pub fn Distance(x: ComplexF16, y: ComplexF16) at k -> () + Norm<Complex32> {
        if k.is_multiple_of(3) { Complex32::ZERO } else { Complex32::from(x) - Complex32::from(y) }
    }
}
