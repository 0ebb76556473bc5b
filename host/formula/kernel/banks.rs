//! Conflicts between the banks of shared memory.

const BANKS: usize = 32;

/// The number of shared-memory wavefronts needed for threads that each access `bytes` at these offsets. A wavefront
/// serves up to 128 bytes, provided that no two threads want different words of one bank.
pub fn wavefronts(offsets: &[usize], bytes: usize) -> usize {
    let of_group = |group: &[usize]| {
        let (mut counts, mut last) = ([0; BANKS], usize::MAX);
        for word in group.iter().map(|offset| offset / 4) {
            counts[word % BANKS] += usize::from(std::mem::replace(&mut last, word) != word);
        }
        counts.into_iter().max().unwrap_or_default()
    };
    offsets.chunks(4 * BANKS / bytes.max(4)).map(of_group).sum()
}
