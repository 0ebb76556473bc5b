//! Sharing work out. It is free of generics, so that rayon is compiled once, not for each operation.

use std::ops::Range;

/// Below this many elements, waking another thread costs more than it saves.
const ELEMENTS_PER_TASK: usize = 1 << 15;

/// Calls `work` on ranges that together make `0..count`, where each item is `weight` elements.
pub fn share(count: usize, weight: usize, work: &(dyn Fn(Range<usize>) + Sync)) {
    let most = (ELEMENTS_PER_TASK / weight.max(1)).max(1);
    if count <= most || rayon::current_num_threads() == 1 {
        work(0..count);
    } else {
        halve(0..count, most, work);
    }
}

fn halve(range: Range<usize>, most: usize, work: &(dyn Fn(Range<usize>) + Sync)) {
    if range.len() <= most {
        return work(range);
    }
    let middle = range.start + range.len() / 2;
    rayon::join(|| halve(range.start..middle, most, work), || halve(middle..range.end, most, work));
}
