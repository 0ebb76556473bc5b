//! What one call gives for the names in a plan.

use super::program::Base;
use super::tables::Table;
use super::types::Bits;
use crate::Complex64;

pub struct Bindings<'a> {
    pub arrays: &'a [*mut u8],
    /// The captured ones.
    pub numbers: &'a [Bits],
    /// One block for all the temporaries, and where in it each starts.
    pub temporaries: *mut u8,
    pub offsets: &'a [usize],
    /// A place that fits any element, for each value that is returned.
    pub returned: *mut Complex64,
    /// Where each table of the plan is.
    pub tables: &'a [(Table, *mut u8)],
}

// SAFETY: it only describes memory, of which each thread writes its own elements.
unsafe impl Sync for Bindings<'_> {}

impl Bindings<'_> {
    #[inline]
    pub fn address(&self, base: Base) -> *mut u8 {
        match base {
            Base::Operand(k) => self.arrays[k],
            Base::Temporary(k) => self.temporaries.wrapping_add(self.offsets[k]),
            Base::Returned(k) => self.returned.wrapping_add(k).cast(),
            Base::Table(table) => {
                self.tables.iter().find(|own| own.0 == table).expect("it is bound").1
            }
        }
    }
}
