//! Totals: the accumulators that a reduction adds its terms to.
//!
//! Sums use double-word arithmetic, so they are as accurate as if computed in twice the precision and rounded once. No
//! total overflows in an intermediate step.

mod extended;
mod largest;
mod norm;
mod several;
mod sum;

pub(crate) use largest::beyond_the_range;
pub use largest::{Peak, Position};
pub use norm::Norm;
pub use sum::{AbsoluteSum, Dot, Sum};

use crate::words::Words;
use crate::{ElementKind, Elements};

/// A running total. The skeletons fix the order of `add`, `settle` and `merge`, and so its bits.
///
/// A tuple of up to four totals is also a total. Its term and its value are tuples, and its results are those of its
/// members, concatenated.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a total",
    note = "a total is `Sum`, `Dot`, `Norm`, `AbsoluteSum`, `Peak` or `Position`, or a tuple of two to four of those"
)]
pub trait Total: Words + Send + Sync + 'static {
    /// What each element contributes.
    type Term: Copy;
    /// The total as it is written to memory.
    type Results: Elements;
    /// The total as a call returns it.
    type Value;
    /// Tells kinds of total apart in a kernel's fingerprint.
    #[doc(hidden)]
    const TAG: u32;
    /// The name of the kind of total, and its type of number. Its bodies in formulas are named after these.
    #[doc(hidden)]
    const NAME: (&'static str, ElementKind) = ("", ElementKind::U8);
    /// Whether `add` looks at the element's number.
    #[doc(hidden)]
    const IS_NUMBERED: bool = false;
    /// How many of its first bytes it uses. A formula neither keeps nor moves the rest.
    #[doc(hidden)]
    const USED_BYTES: usize = size_of::<Self>();
    /// Whether the order of the terms can change its bits, as it does a sum's.
    #[doc(hidden)]
    const DEPENDS_ON_ORDER: bool = true;

    /// The total of no terms.
    fn empty() -> Self;
    /// Adds the term of the element with this number.
    fn add(&mut self, term: Self::Term, number: u64);
    /// Adds terms whose numbers count up from `first`. It is only for totals that do not depend on the order.
    #[doc(hidden)]
    #[inline(always)]
    fn add_all(&mut self, terms: &[Self::Term], first: u64) {
        terms.iter().zip(first..).for_each(|(&term, number)| self.add(term, number));
    }
    /// Renormalises the total. It is called every few terms, so that rounding errors do not pile up in the low word.
    #[inline(always)]
    fn settle(&mut self) {}
    /// The total of both sets of terms.
    fn merge(self, other: Self) -> Self;
    /// Rounds the total.
    fn finish(self) -> Self::Results;
    /// Unpacks the results.
    fn value(results: Self::Results) -> Self::Value;

    /// Whether the `_unchecked` methods below are faster than the checked ones. They leave out the checks for overflow,
    /// so they either give the same bits, or leave the total *doubtful* from then on. A doubtful total must be computed
    /// again with the checks.
    #[doc(hidden)]
    const HAS_SHORTCUT: bool = false;
    /// Whether `merge` has checks for overflow, which `merge_unchecked` leaves out.
    #[doc(hidden)]
    const MERGE_CAN_OVERFLOW: bool = false;
    #[doc(hidden)]
    #[inline(always)]
    fn add_unchecked(&mut self, term: Self::Term, number: u64) {
        self.add(term, number);
    }
    #[doc(hidden)]
    #[inline(always)]
    fn settle_unchecked(&mut self) {
        self.settle();
    }
    #[doc(hidden)]
    #[inline(always)]
    fn merge_unchecked(self, other: Self) -> Self {
        self.merge(other)
    }
    /// The results, and whether they are doubtful.
    #[doc(hidden)]
    #[inline(always)]
    fn finish_unchecked(self) -> (Self::Results, bool) {
        (self.finish(), false)
    }
    #[doc(hidden)]
    #[inline(always)]
    fn is_doubtful(&self) -> bool {
        false
    }

    /// Whether the total keeps a scale, which a rare large term changes.
    #[doc(hidden)]
    const HAS_SCALE: bool = false;
    /// Whether adding this term would change the scale.
    #[doc(hidden)]
    #[inline(always)]
    fn is_outgrown_by(&self, _: Self::Term) -> bool {
        false
    }
    /// `add`, for a term that does not change the scale.
    #[doc(hidden)]
    #[inline(always)]
    fn add_at_its_scale(&mut self, term: Self::Term) {
        self.add(term, 0);
    }

    /// Whether every part of the total is a NaN, so that no further term can change it.
    #[doc(hidden)]
    #[inline(always)]
    fn is_nan(&self) -> bool {
        false
    }
}

/// No total: the operation is only elementwise.
impl Total for () {
    type Term = ();
    type Results = ();
    type Value = ();
    const TAG: u32 = 0;

    #[inline(always)]
    fn empty() {}
    #[inline(always)]
    fn add(&mut self, (): (), _: u64) {}
    #[inline(always)]
    fn merge(self, (): ()) {}
    #[inline(always)]
    fn finish(self) {}
    fn value((): ()) {}
}
