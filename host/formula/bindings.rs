//! The addresses and numbers that one call binds to a cached plan.

use super::program::Base;
use super::tables::Table;
use super::types::Bits;
use crate::Complex64;

pub struct Bindings<'a> {
    pub arrays: &'a [*mut u8],
    /// The numbers that the closure captured.
    pub numbers: &'a [Bits],
    /// One allocation holds all the temporaries. `offsets` says where each starts in it.
    pub temporaries: *mut u8,
    pub offsets: &'a [usize],
    /// A slot for each returned value. A `Complex64` has room for any of them.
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
