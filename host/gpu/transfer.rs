//! Copies between the host and a view.

use super::Gpu;
use super::driver::call;
use super::queue::STAGING_BYTES;
use crate::Result;
use crate::engine::{Direction, Transfer};
use crate::region::{Home, Region};
use std::ptr;

impl Gpu {
    /// # Safety
    /// As for `Engine::transfer`.
    pub(super) unsafe fn copy_with_host(&self, transfer: Transfer) -> Result<()> {
        let Transfer { host, view, .. } = transfer;
        // SAFETY: the caller's conditions.
        unsafe {
            match (view.is_contiguous_as(view.layout), host.home) {
                _ if view.is_empty() => Ok(()),
                (true, Home::Host) => {
                    self.copy_bytes(transfer).and_then(|()| self.queue.synchronize())
                }
                (true, _) => self.copy_bytes(transfer),
                (false, Home::Host) => self.copy_in_pieces(transfer),
                (false, _) => transfer.by_kernel(self),
            }
        }
    }

    unsafe fn copy_bytes(&self, Transfer { host, view, direction, .. }: Transfer) -> Result<()> {
        let (bytes, stream) = (view.len() * view.ty.size(), self.queue.stream.handle);
        let (host, device) = (host.address, view.address.addr());
        let _current = self.context.enter()?;
        // SAFETY: both hold this many adjacent bytes.
        unsafe {
            match direction {
                Direction::FromHost => call!(cuMemcpyHtoDAsync_v2(device, host, bytes, stream)),
                Direction::ToHost => call!(cuMemcpyDtoHAsync_v2(host, device, bytes, stream)),
            }
        }
    }

    /// Kernels cannot reach pageable memory, so a strided view goes through the staging memory.
    unsafe fn copy_in_pieces(&self, transfer: Transfer) -> Result<()> {
        let (view, direction) = (transfer.view.column_major(), transfer.direction);
        let mut host = transfer.host.address;
        if transfer.copy.signature.has_kernels {
            // Compile before locking the staging memory, so that no other thread waits for it during the compile.
            self.library.get(&self.context, transfer.copy)?;
        }
        self.queue.with_staging(|staging| {
            for_each_piece(view, STAGING_BYTES / view.ty.size(), &mut |piece| {
                let staged = Region::of_type(view.ty, staging, piece.len(), self.context.home());
                let bytes = piece.len() * view.ty.size();
                // SAFETY: the piece fits the staging memory and what is left of the host's, and
                // the kernel has finished before the host next touches the staging memory.
                unsafe {
                    if direction == Direction::FromHost {
                        ptr::copy_nonoverlapping(host, staging, bytes);
                    }
                    Transfer { host: staged, view: piece, ..transfer }.by_kernel(self)?;
                    self.queue.synchronize()?;
                    if direction == Direction::ToHost {
                        ptr::copy_nonoverlapping(staging, host, bytes);
                    }
                    host = host.add(bytes);
                }
                Ok(())
            })
        })
    }
}

/// Visits a column-major view in order, in pieces of at most `capacity` elements.
fn for_each_piece(
    view: Region,
    capacity: usize,
    visit: &mut dyn FnMut(Region) -> Result<()>,
) -> Result<()> {
    let Some(slowest) =
        view.lens.iter().rposition(|&len| len > 1).filter(|_| view.len() > capacity)
    else {
        return visit(view);
    };
    let (len, each) = (view.lens[slowest], view.len() / view.lens[slowest]);
    let step = (capacity / each).max(1);
    (0..len).step_by(step).try_for_each(|first| {
        for_each_piece(view.slice(slowest, first..len.min(first + step))?, capacity, visit)
    })
}
