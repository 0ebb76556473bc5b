//! What formulas are made of: the table's operations, further rows that have no kernels of their
//! own, and the steps of totals and scans.
//!
//! Each is compiled as a *body*, a kernel that takes its arguments from some named registers and
//! leaves its results in others. The host pastes bodies into a loop, and so never writes arithmetic.

mod bodies;
mod exact;
mod fixed_point;
mod halves;
mod mixed;
mod rows;
pub mod scans;
mod searches;
mod steps;
mod two_words;

pub use crate::arch::SLOTS;
pub use crate::ports::{INPUTS, POSITION, TERM};
pub use bodies::{begin_custom_body, body, partials_body, scan_step, step};
pub use exact::convert;
pub use fixed_point::{MOST_SCATTERED, limbs_for};
pub use mixed::mul_add;
pub use searches::{Largest, Maximum, Ranked};
pub use steps::{GROUP, WrappingSum, add_group, add_group_unchecked};
pub use two_words::{carry, merge_words};

/// The rows that only formulas use.
#[allow(missing_docs, reason = "`Var`'s methods say what they do")]
pub mod op {
    use super::exact::{self, Exact};
    pub use super::rows::{AnyReal, AnyWhole, Mixing};
    use super::{fixed_point, halves};
    use crate::floating::{back, by_kind, twin};
    use crate::precise::{Fp, select};
    use crate::*;
    use core::ops::{Div, Sub};

    crate::__formula_rows!(__declare true);
}
