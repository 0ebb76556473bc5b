//! Whether two regions share a byte. The answer is exact, so interleaved views are told apart.
//!
//! Two elements overlap exactly when the distance between them, a sum Σ stride·index over the axes of both regions,
//! falls in a small window. A search over the indices decides whether it can. With more than two axes the search may be
//! long, and if it is given up the regions are taken to overlap.

use super::{MAX_AXES, Region};
use arrayvec::ArrayVec;
use std::ops::Range;

/// A dimension: `0..=last` steps of `stride` bytes.
#[derive(Clone, Copy, Default)]
struct Term {
    stride: i128,
    last: i128,
}

#[inline]
pub fn overlap(a: &Region, b: &Region) -> bool {
    if a.is_empty() || b.is_empty() {
        return false;
    }
    match (contiguous_bytes(a), contiguous_bytes(b)) {
        (Some(a), Some(b)) => a.start < b.end && b.start < a.end,
        _ => strided_overlap(a, b),
    }
}

/// Calls `found` with each output and each other region that it overlaps. Of two outputs, the later comes first.
pub fn overlapping_pairs<E>(
    regions: &[Region],
    is_output: impl Fn(usize) -> bool,
    mut found: impl FnMut(usize, usize) -> Result<(), E>,
) -> Result<(), E> {
    let mut compare = |earlier: usize, later: usize| {
        let (output, other) = if is_output(later) { (later, earlier) } else { (earlier, later) };
        let overlaps = is_output(output) && overlap(&regions[output], &regions[other]);
        if overlaps { found(output, other) } else { Ok(()) }
    };
    if regions.len() <= 16 {
        return (0..regions.len()).try_for_each(|k| (0..k).try_for_each(|j| compare(j, k)));
    }
    // With many regions, comparing all pairs is slow. Only those whose address ranges meet are compared.
    let occupied = regions.iter().enumerate().filter(|(_, region)| !region.is_empty());
    let mut spans: Vec<_> = occupied.map(|(k, region)| (span(region), k)).collect();
    spans.sort_by_key(|(span, _)| span.start);
    spans.iter().enumerate().try_for_each(|(place, (span, k))| {
        let mut met = spans[place + 1..].iter().take_while(|(next, _)| next.start < span.end);
        met.try_for_each(|&(_, j)| compare(j.min(*k), j.max(*k)))
    })
}

fn strided_overlap(a: &Region, b: &Region) -> bool {
    let ((a_start, a_terms), (b_start, b_terms)) = (ascending(a), ascending(b));
    let (a_size, b_size) = (a.ty.size() as i128, b.ty.size() as i128);
    let b_last = b_start + reach(&b_terms);
    if a_start >= b_last + b_size || b_start >= a_start + reach(&a_terms) + a_size {
        return false;
    }

    // Counting b's elements down from its last makes every term positive.
    let mut terms: ArrayVec<_, { 2 * MAX_AXES }> = a_terms.into_iter().chain(b_terms).collect();
    terms.sort_unstable_by_key(|term| -term.stride);
    for k in 1..terms.len() {
        if terms[k].stride == terms[k - 1].stride {
            terms[k].last += std::mem::take(&mut terms[k - 1]).last;
        }
    }
    let distance = b_last - a_start;
    let mut steps = if terms.len() <= 4 { u64::MAX } else { 1 << 20 };
    can_reach(&terms, distance - (a_size - 1), distance + (b_size - 1), &mut steps)
}

/// The address range of a contiguous vector. This is the usual operand, and it needs no search.
fn contiguous_bytes(region: &Region) -> Option<Range<usize>> {
    let start = region.address.addr();
    (region.ndim == 1 && region.strides[0] == 1)
        .then(|| start..start + region.rows() * region.ty.size())
}

/// From a region's lowest byte to past its highest. It must not be empty.
pub fn span(region: &Region) -> Range<usize> {
    let (start, terms) = ascending(region);
    start as usize..(start + reach(&terms)) as usize + region.ty.size()
}

/// The region's lowest address, and its axes with their strides made positive.
fn ascending(region: &Region) -> (i128, ArrayVec<Term, MAX_AXES>) {
    let mut start = region.address.addr() as i128;
    let term = |(count, stride)| {
        let (stride, last) = (stride as i128 * region.ty.size() as i128, count as i128 - 1);
        start += stride.min(0) * last;
        Term { stride: stride.abs(), last }
    };
    let terms = region.axes().filter(|&(count, _)| count > 1).map(term).collect();
    (start, terms)
}

fn reach(terms: &[Term]) -> i128 {
    terms.iter().map(|term| term.stride * term.last).sum()
}

/// Whether some choice of indices puts Σ stride·index in `low..=high`. It says yes once its budget of `steps` runs out.
fn can_reach(terms: &[Term], low: i128, high: i128, steps: &mut u64) -> bool {
    let Some(left) = steps.checked_sub(1) else { return true };
    *steps = left;
    let Some((&Term { stride, last }, rest)) = terms.split_first() else {
        return low <= 0 && 0 <= high;
    };
    if stride == 0 {
        return can_reach(rest, low, high, steps);
    }
    let grain = terms.iter().fold(0, |grain, term| gcd(grain, term.stride));
    if high.div_euclid(grain) * grain < low {
        return false;
    }
    let fewest = (low - reach(rest) + stride - 1).div_euclid(stride).max(0);
    let most = high.div_euclid(stride).min(last);
    (fewest..=most).any(|index| can_reach(rest, low - index * stride, high - index * stride, steps))
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
