//! Events, and host memory for copies that do not wait.

#![allow(
    private_bounds,
    reason = "`Sealed` is every `Backend`, without the calls that need this module"
)]

use crate::engine::{Allocation, Direction, Marker, Sealed};
use crate::region::Region;
use crate::{Plain, Result, typed};
use std::marker::PhantomData;
use std::ops::RangeBounds;
use std::time::Duration;
use std::{fmt, slice};

/// A point in a backend's stream, from [`Backend::record`](crate::Backend::record).
#[derive(Debug)]
pub struct Event<B: Sealed>(pub(crate) B::Marker);

impl<B: Sealed> Event<B> {
    /// Whether all that was queued before it has finished.
    pub fn is_done(&self) -> Result<bool> {
        self.0.is_reached()
    }

    /// Waits until all that was queued before it has finished.
    pub fn synchronize(&self) -> Result<()> {
        self.0.wait()
    }

    /// Waits for both events, and gives the time from `earlier` to this one.
    pub fn elapsed_since(&self, earlier: &Self) -> Result<Duration> {
        earlier.synchronize()?;
        self.synchronize()?;
        self.0.since(&earlier.0)
    }
}

/// Page-locked host memory, from [`Backend::pinned`](crate::Backend::pinned), that a copy can use while the host goes on.
///
/// It remembers its last copy. Reading, writing or dropping it first waits for that copy, so no
/// safe program can see it half done.
pub struct Pinned<B: Sealed, T> {
    last_copy: Option<B::Marker>,
    memory: Allocation,
    holds: PhantomData<T>,
}

/// Some of a [`Pinned`] buffer's elements, for one copy. `&mut Pinned` converts to all of them.
#[derive(Debug)]
pub struct PinnedRange<'a, B: Sealed, T> {
    region: Region,
    owner: &'a mut Pinned<B, T>,
}

impl<B: Sealed, T: Plain> Pinned<B, T> {
    pub(crate) fn new(backend: &B, len: usize) -> Result<Self> {
        let memory = backend.allocate_pinned(T::TYPE, len)?;
        Ok(Self { last_copy: None, memory, holds: PhantomData })
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.memory.region.rows()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.memory.region.is_empty()
    }

    /// The elements, once the last copy has finished.
    pub fn as_slice(&self) -> Result<&[T]> {
        self.wait()?;
        // SAFETY: no copy is running, and a new one needs `&mut self`.
        Ok(unsafe { slice::from_raw_parts(self.memory.region.address.cast(), self.len()) })
    }

    /// The elements for writing, once the last copy has finished.
    pub fn as_mut_slice(&mut self) -> Result<&mut [T]> {
        self.wait()?;
        // SAFETY: no copy is running, and a new one needs `&mut self`.
        Ok(unsafe { slice::from_raw_parts_mut(self.memory.region.address.cast(), self.len()) })
    }

    /// A range of the elements, for a copy of fewer than all.
    pub fn range(&mut self, range: impl RangeBounds<usize>) -> Result<PinnedRange<'_, B, T>> {
        Ok(PinnedRange { region: self.memory.region.slice(0, range)?, owner: self })
    }
}

impl<B: Sealed, T> Pinned<B, T> {
    fn wait(&self) -> Result<()> {
        self.last_copy.as_ref().map_or(Ok(()), Marker::wait)
    }
}

impl<B: Sealed, T: Plain> PinnedRange<'_, B, T> {
    /// # Safety
    /// `view` is borrowed as `direction` needs.
    pub(crate) unsafe fn copy(self, backend: &B, view: Region, direction: Direction) -> Result<()> {
        // The last copy may be on another stream. If this copy waits for it, one marker covers both.
        if let Some(last_copy) = &self.owner.last_copy {
            backend.wait_for(last_copy)?;
        }
        // SAFETY: the marker keeps the host away until the stream has passed the copy.
        unsafe { typed::transfer::<B, T>(self.region, view, direction).run(backend)? };
        match backend.mark() {
            Ok(marker) => self.owner.last_copy = Some(marker),
            Err(_) => backend.drain()?,
        }
        Ok(())
    }
}

impl<'a, B: Sealed, T> From<&'a mut Pinned<B, T>> for PinnedRange<'a, B, T> {
    fn from(owner: &'a mut Pinned<B, T>) -> Self {
        Self { region: owner.memory.region, owner }
    }
}

impl<B: Sealed, T> Drop for Pinned<B, T> {
    fn drop(&mut self) {
        // After an error the context runs nothing more, so the memory is free to go either way.
        let _ = self.wait();
    }
}

impl<B: Sealed, T> fmt::Debug for Pinned<B, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pinned").field(&self.memory.region).finish()
    }
}
