//! The arithmetic of scans: running sums, running products and first-order recurrences.
//!
//! A scan cuts each line into short segments. It sums up what each segment does as a *span*, and joins
//! neighbouring spans into longer ones. From those it finds the *carry* that enters each segment, and
//! then steps through the segment as a plain loop would.

mod gain;
mod products;
mod sums;

pub use products::{Recurrence, RunningProduct, WrappingProduct};
pub use sums::{RunningSum, WrappingRunningSum};

use crate::Element;

/// A kind of scan, at one choice of types. Neither a span nor a carry has padding.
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
    /// With one more element. A segment has at most [`SEGMENT`].
    fn append(span: Self::Span, term: Self::Term, factor: Self::Factor) -> Self::Span;
    fn join(earlier: Self::Span, later: Self::Span) -> Self::Span;

    /// The carry into a line's first element.
    fn start() -> Self::Carry;
    /// The carry after a span.
    fn skip(carry: Self::Carry, span: Self::Span) -> Self::Carry;
    /// The carry after an element, and the result there.
    fn step(
        carry: Self::Carry,
        term: Self::Term,
        factor: Self::Factor,
    ) -> (Self::Carry, Self::Term);
}

/// The elements in a segment. It is odd, so that threads which each walk their own meet in no bank of
/// shared memory. And it is just above a power of two, so that lines of such lengths nearly fill a block.
pub const SEGMENT: usize = 17;
