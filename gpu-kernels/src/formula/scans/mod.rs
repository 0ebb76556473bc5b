//! The arithmetic of scans: running sums, running products and first-order recurrences.
//!
//! A scan cuts each line into short segments. It summarizes the effect of each segment as a *span*, and joins
//! neighbouring spans into longer ones. From the spans it finds the *carry* that enters each segment, and then steps
//! through the segment as a plain loop would.

mod gain;
mod products;
mod sums;

pub use products::{Recurrence, RunningProduct, WrappingProduct};
pub use sums::{RunningSum, WrappingRunningSum};

use crate::Element;

/// A kind of scan, at one choice of types. The `Span` and `Carry` types must have no padding.
#[allow(missing_docs, reason = "the module says what they are")]
pub trait Scan: 'static {
    type Term: Element;
    /// What a recurrence multiplies by. The other scans ignore it.
    type Factor: Element;
    type Span: Copy;
    type Carry: Copy;
    const NAME: &'static str;
    const HAS_FACTORS: bool = false;

    /// The span of one element.
    fn first(term: Self::Term, factor: Self::Factor) -> Self::Span;
    /// Extends a span by one element. A segment has at most [`SEGMENT`] elements.
    fn append(span: Self::Span, term: Self::Term, factor: Self::Factor) -> Self::Span;
    fn join(earlier: Self::Span, later: Self::Span) -> Self::Span;

    /// The carry into a line's first element.
    fn start() -> Self::Carry;
    /// The carry after a span.
    fn skip(carry: Self::Carry, span: Self::Span) -> Self::Carry;
    /// The carry after an element, and the scan's result at that element.
    fn step(
        carry: Self::Carry,
        term: Self::Term,
        factor: Self::Factor,
    ) -> (Self::Carry, Self::Term);
}

/// The number of elements in a segment. It is odd, so that threads which each walk their own segment have no bank
/// conflicts in shared memory. It is just above a power of two, so that lines whose length is a power of two nearly
/// fill a block.
pub const SEGMENT: usize = 17;
