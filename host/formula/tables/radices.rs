//! The stages of a transform that fits one block, and what each reads from its table.

use super::Fixed;
use crate::fft::roots::fixed_root;

/// How many pairs of results a thread makes at once in a stage that loops.
pub const PAIRS_AT_ONCE: usize = 4;

/// The radix of each stage in turn, and then zeros. With the butterflies, they fix every bit of a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Radices([u8; Radices::MOST]);

/// One stage of Stockham's transform. Before it, the pencil holds transforms of length `done`, one after
/// another. Butterfly b takes the elements b + r·`count`, multiplies them by w(`done`·`radix`)^(r·k) where k
/// is b modulo `done`, and leaves its results at (b − k)·`radix` + k + r·`done`.
#[derive(Clone, Copy)]
pub struct Stage {
    pub radix: usize,
    pub done: usize,
    /// The number of butterflies.
    pub count: usize,
    /// The offset of this stage's twiddles in the table, which has a row of `done` for each r. The first stage has
    /// none.
    pub twiddles: usize,
}

impl Radices {
    pub const MOST: usize = 8;

    pub fn new(radices: impl IntoIterator<Item = usize>) -> Self {
        let mut this = Self::default();
        radices.into_iter().enumerate().for_each(|(k, radix)| this.0[k] = radix as u8);
        this
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = usize> {
        self.0.into_iter().filter(|&radix| radix > 0).map(usize::from)
    }

    /// The length of the transform.
    pub fn len(self) -> usize {
        self.iter().product()
    }

    pub fn stages(self) -> impl Iterator<Item = Stage> {
        self.iter().scan((1, 0), move |(done, twiddles), radix| {
            let stage =
                Stage { radix, done: *done, count: self.len() / radix, twiddles: *twiddles };
            (*done, *twiddles) = (*done * radix, stage.table_end());
            Some(stage)
        })
    }
}

impl Stage {
    /// Whether a radix is a prime too large for a thread's registers. Each result is then a sum in a loop.
    pub fn is_looped(radix: usize) -> bool {
        radix > 13 && (2..=radix.isqrt()).all(|factor| !radix.is_multiple_of(factor))
    }

    pub fn loops(self) -> bool {
        Self::is_looped(self.radix)
    }

    /// For a stage that loops, how many pairs of results (k, `radix` − k) a butterfly has. It counts k = 0, and is
    /// rounded up to a multiple of [`PAIRS_AT_ONCE`].
    pub fn pairs(self) -> usize {
        (self.radix / 2 + 1).next_multiple_of(PAIRS_AT_ONCE)
    }

    /// For a stage that loops, the offset of the roots w(`radix`)^(j·k) in the table. There is a row of `pairs` for
    /// each j from 1 to half the radix.
    pub fn roots(self) -> usize {
        // The offset is even, because a thread loads the roots two at a time.
        (self.twiddles + if self.done > 1 { self.done * self.radix } else { 0 }).next_multiple_of(2)
    }

    pub fn table_end(self) -> usize {
        self.roots() + if self.loops() { self.radix / 2 * self.pairs() } else { 0 }
    }

    pub(super) fn table(self) -> impl Iterator<Item = Fixed> {
        let power = |place: usize, columns: usize, first_row: usize, order: usize| {
            fixed_root(((first_row + place / columns) * (place % columns)) as u64, order as u64)
        };
        (self.twiddles..self.table_end()).map(move |place| match place.checked_sub(self.roots()) {
            None => power(place - self.twiddles, self.done, 0, self.done * self.radix),
            Some(place) => power(place, self.pairs(), 1, self.radix),
        })
    }
}
