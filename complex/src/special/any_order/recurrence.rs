//! From another order to the one that is wanted: downwards for I, and upwards for K, as each is stable.
//!
//! Both follow f(next) = 2ν/z·f + f(previous) (DLMF 10.29.1). The steps keep two words, since near the
//! turning point each rounding error grows by ν^(1/3). There are up to about 20·ν^(1/3) of them.

use super::debye;
use super::term::Solution;
use crate::precise::{Dw, Format, Fp, Parts, select};
use crate::special::steps::{
    Sums, mul_add_of_sums, parts, product_of_sums, quotient_of_sums, sums,
};

/// No order up to the largest needs as many.
const MOST_STEPS: i32 = 1024;

pub struct Start<T> {
    /// A higher order may not fit in one word.
    pub order: Dw<T>,
    /// Whether Debye's expansion holds there. If not, the order is within ½ of 0.
    pub is_far: bool,
    steps: i32,
}

/// The order to start from. `is_far` is whether Debye's expansion holds at the wanted order itself.
#[inline(always)]
pub fn start<T: Format>(
    solution: Solution,
    order: Fp<T>,
    z: Parts<T>,
    mut is_far: bool,
) -> Start<T> {
    let (mut steps, mut shift) = (0, Fp::new(0.0));
    while !is_far & (steps < MOST_STEPS) & ((solution == Solution::Growing) | (order + shift > 0.5))
    {
        // A test costs a fifth of a step, so most cover two.
        let is_last = (solution == Solution::Decaying) & (order + shift <= 1.5);
        steps += select(is_last, 1, 2);
        shift = Fp(T::of_i32(steps)) * solution.sign();
        is_far = debye::holds(order + shift, z);
    }
    Start { order: Dw::sum(order, shift), is_far, steps }
}

impl<T: Format> Start<T> {
    /// The digits at the end, from those here, and z times those of the step before.
    #[inline(always)]
    pub fn walk(
        &self,
        solution: Solution,
        mut digits: Sums<T>,
        z_times_previous: Sums<T>,
        z: Parts<T>,
        rest: Parts<T>,
    ) -> Sums<T> {
        let z = (Dw { hi: z.0, lo: rest.0 }, Dw { hi: z.1, lo: rest.1 });
        let inverse = quotient_of_sums(sums(parts(1.0, 0.0)), z);
        let mut previous = product_of_sums(z_times_previous, inverse);
        let (mut twice_order, step) = (self.order.scaled(2.0), solution.sign() * -2.0);
        for _ in 0..self.steps {
            let factor = (inverse.0 * twice_order, inverse.1 * twice_order);
            (previous, digits) = (digits, mul_add_of_sums(factor, digits, previous));
            twice_order.hi = twice_order.hi + step;
        }
        (Dw::sum(digits.0.hi, digits.0.lo), Dw::sum(digits.1.hi, digits.1.lo))
    }
}
