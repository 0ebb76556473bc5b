//! The choice of a method for I and for K/π, in the first quadrant.
//!
//! | where | I | K |
//! | --- | --- | --- |
//! | far from the turning point z = iν | [`debye`](super::debye) | the same |
//! | nearer | [`recurrence`], from a higher order that is far | the same, from a lower one |
//! | where no lower order is far | | from the order nearest 0, by [`miller`] |
//! | small z and ν | [`series`] | the same |
//!
//! Every method gives a [`Term`], whose exponent is kept separate until the end. So nothing overflows or underflows
//! unless the result does.

use super::debye::Expansion;
use super::term::{Solution, Term};
use super::{miller, recurrence, series};
use crate::precise::{Format, Fp, Parts, select};
use crate::special::steps::{parts, sums};

/// The terms of I and of K/π. Only those that are `wanted` are sure to be computed. `rest` has the low words of z, and
/// `is_far` is the result of [`holds`](super::debye::holds).
#[inline(always)]
pub fn terms<T: Format>(
    order: Fp<T>,
    z: Parts<T>,
    rest: Parts<T>,
    is_far: bool,
    wanted: (bool, bool),
) -> (Term<T>, Term<T>) {
    let mut solution = select(wanted.0, Solution::Growing, Solution::Decaying);
    let mut growing = Term { digits: sums(parts(0.0, 0.0)), exponent: sums(parts(0.0, 0.0)) };
    // This loop runs once for each wanted solution. Near and far points share one copy of the expansion, so a warp that
    // has both runs it only once.
    loop {
        let term = if !is_far & series::holds(solution, order, z) {
            series::term(solution, order, z)
        } else {
            let start = recurrence::start(solution, order, z, is_far);
            let (term, previous) = if start.is_far {
                let expansion = Expansion::of(start.order, z, rest, !is_far);
                if is_far {
                    return (
                        expansion.term(Solution::Growing).0,
                        expansion.term(Solution::Decaying).0,
                    );
                }
                expansion.term(solution)
            } else {
                miller::term(start.order.hi, z)
            };
            Term { digits: start.walk(solution, term.digits, previous, z, rest), ..term }
        };
        if (solution == Solution::Decaying) | !wanted.1 {
            return (select(solution == Solution::Growing, term, growing), term);
        }
        (growing, solution) = (term, Solution::Decaying);
    }
}
