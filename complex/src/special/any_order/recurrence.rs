//! The recurrence from another order to the wanted one. It runs downwards for I and upwards for K, which are the stable
//! directions.
//!
//! Both follow f(next) = 2ν/z·f + f(previous) (DLMF 10.29.1). The steps use double-word arithmetic, since near the
//! turning point each rounding error grows by a factor of ν^(1/3). There are up to about 20·ν^(1/3) steps.

use super::debye;
use super::term::Solution;
use crate::precise::{Dw, Format, Fp, Parts, select};
use crate::special::steps::{
    Sums, mul_add_of_sums, parts, product_of_sums, quotient_of_sums, sums,
};

/// A bound on the loop. No order up to `MAX_ORDER` needs this many steps.
const MOST_STEPS: i32 = 1024;

pub struct Start<T> {
    /// A double word, since the wanted order plus the number of steps may not be exact in one float.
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
        // A test costs a fifth as much as a step, so the search usually advances two steps for each test.
        let is_last = (solution == Solution::Decaying) & (order + shift <= 1.5);
        steps += select(is_last, 1, 2);
        shift = Fp(T::of_i32(steps)) * solution.sign();
        is_far = debye::holds(order + shift, z);
    }
    Start { order: Dw::sum(order, shift), is_far, steps }
}

impl<T: Format> Start<T> {
    /// Runs the recurrence, and returns the digits at the wanted order. It starts from `digits` at `self.order`, and
    /// from z times the digits at the order before that.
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
