//! A shorter `tanh` for an argument and a result of a half type. At two bytes an element, memory leaves a GPU no time for
//! the full one.

use crate::precise::{Fp, select};

/// From here on, tanh rounds to 1 in both half types.
const LIMIT: f64 = 4.5625;

/// The rational function of x² that is nearest to tanh(x) / x up to the limit, in relative error, which is 2.8e-8. These are its
/// coefficients, the highest first. Both constant terms are 1.
const NUMERATOR: [f32; 3] = [5.477_029_4e-6, 2.554_93e-3, 1.259_370_9e-1];
const DENOMINATOR: [f32; 3] = [1.747_193_6e-4, 2.231_208_4e-2, 4.592_702_4e-1];

/// For every `f16` and `bf16`, this rounds to the same value of that type as [`real::tanh`](crate::real::tanh) does.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let x = select(Fp(x).abs() > LIMIT, Fp::new(LIMIT).copysign(Fp(x)), Fp(x));
    let square = x * x;
    let polynomial =
        |[a, b, c]: [f32; 3]| square.fma(square.fma(square.fma(Fp(a), Fp(b)), Fp(c)), 1.0);
    (x * polynomial(NUMERATOR) * polynomial(DENOMINATOR).close_reciprocal()).0
}
