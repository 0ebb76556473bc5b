//! How a formula adds a group of terms to a total, and the total that sums integers.

use crate::ElementKind;
use crate::total::Total;
use crate::unrolled::unrolled;
use crate::words::{Sealed, Words};

/// How many terms are added to a total between calls to [`Total::settle`].
pub const GROUP: usize = 4;

/// Adds the first `count` of these terms, each with its number, and settles.
///
/// It first tries without the checks for overflow. If the result is doubtful, it adds the same terms again with the
/// checks.
#[inline(always)]
pub fn add_group<T: Total, const N: usize>(
    mut total: T,
    mut terms: [(T::Term, u64); N],
    mut count: u32,
) -> T {
    if count == 0 {
        return total;
    }
    let quick = add_group_unchecked(total, terms, count);
    if !(T::HAS_SHORTCUT && quick.is_doubtful()) {
        return quick;
    }
    if total.is_nan() {
        return total;
    }
    // Rotating the terms keeps one copy of the long checked addition, and avoids a dynamic index, which would put the
    // array in local memory.
    while count != 0 {
        total.add(terms[0].0, terms[0].1);
        terms = unrolled(
            #[inline(always)]
            |k| terms[(k + 1) % N],
        );
        count -= 1;
        #[cfg(target_arch = "nvptx64")]
        {
            count = crate::arch::opaque(count as usize) as u32;
        }
    }
    total.settle();
    total
}

/// [`add_group`] without the checks for overflow. It gives either the same total or a doubtful one.
#[inline(always)]
pub fn add_group_unchecked<T: Total, const N: usize>(
    mut total: T,
    terms: [(T::Term, u64); N],
    count: u32,
) -> T {
    unrolled::<(), N>(
        #[inline(always)]
        |k| {
            if (k as u32) < count {
                total.add_unchecked(terms[k].0, terms[k].1);
            }
        },
    );
    total.settle_unchecked();
    total
}

/// The sum of whole numbers, modulo 2⁶⁴. `T` is `u64`.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct WrappingSum<T>(T);

impl Sealed for WrappingSum<u64> {}
impl Words for WrappingSum<u64> {}

impl Total for WrappingSum<u64> {
    type Term = u64;
    type Results = (u64,);
    type Value = u64;
    const TAG: u32 = 8;
    const NAME: (&'static str, ElementKind) = ("wrapping", ElementKind::U64);
    const DEPENDS_ON_ORDER: bool = false;

    #[inline(always)]
    fn empty() -> Self {
        Self(0)
    }

    #[inline(always)]
    fn add(&mut self, term: u64, _: u64) {
        self.0 = self.0.wrapping_add(term);
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    #[inline(always)]
    fn finish(self) -> (u64,) {
        (self.0,)
    }

    fn value((sum,): (u64,)) -> u64 {
        sum
    }
}
