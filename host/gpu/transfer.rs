//! Copies between the host and a view.

use super::Gpu;
use super::driver::call;
use super::queue::STAGING_BYTES;
use crate::engine::{Direction, copy_by_kernel};
use crate::view::{Home, Region};
use crate::{Element, Result};
use std::ptr;

impl Gpu {
    /// # Safety
    /// As for `Engine::transfer`.
    pub(super) unsafe fn copy_with_host<T: Element>(
        &self,
        host: Region,
        view: Region,
        direction: Direction,
    ) -> Result<()> {
        // SAFETY: the caller's conditions.
        unsafe {
            match (view.is_packed_as(view.layout), host.home) {
                _ if view.is_empty() => Ok(()),
                (true, Home::Host) => {
                    self.copy_bytes(host, view, direction).and_then(|()| self.queue.synchronize())
                }
                (true, _) => self.copy_bytes(host, view, direction),
                (false, Home::Host) => self.copy_in_pieces::<T>(host, view, direction),
                (false, _) => copy_by_kernel::<_, T>(self, host, view, direction),
            }
        }
    }

    unsafe fn copy_bytes(&self, host: Region, view: Region, direction: Direction) -> Result<()> {
        let (bytes, stream) = (view.len() * view.kind.size(), self.queue.stream);
        let (host, device) = (host.operand.address, view.operand.address.addr());
        let _current = self.context.enter()?;
        // SAFETY: both hold this many adjacent bytes.
        unsafe {
            match direction {
                Direction::FromHost => call!(cuMemcpyHtoDAsync_v2(device, host, bytes, stream)),
                Direction::ToHost => call!(cuMemcpyDtoHAsync_v2(host, device, bytes, stream)),
            }
        }
    }

    /// Kernels cannot reach pageable memory, so a strided view goes through the staging memory:
    /// several whole columns at a time, or a part of one.
    unsafe fn copy_in_pieces<T: Element>(
        &self,
        host: Region,
        view: Region,
        direction: Direction,
    ) -> Result<()> {
        let view = view.column_major();
        let capacity = STAGING_BYTES / size_of::<T>();
        let (piece_rows, piece_columns) = (view.rows.min(capacity), (capacity / view.rows).max(1));
        let mut host = host.operand.address.cast::<T>();
        self.queue.with_staging(|staging| {
            let staging = staging.cast::<T>();
            for left in (0..view.columns).step_by(piece_columns) {
                let columns = view.slice_columns(left..view.columns.min(left + piece_columns))?;
                for top in (0..view.rows).step_by(piece_rows) {
                    let piece = columns.slice(top..view.rows.min(top + piece_rows))?;
                    let staged = Region::vector(staging, piece.len(), self.context.home());
                    // SAFETY: the piece fits the staging memory and what is left of the host's, and
                    // the kernel has finished before the host next touches the staging memory.
                    unsafe {
                        if direction == Direction::FromHost {
                            ptr::copy_nonoverlapping(host, staging, piece.len());
                        }
                        copy_by_kernel::<_, T>(self, staged, piece, direction)?;
                        self.queue.synchronize()?;
                        if direction == Direction::ToHost {
                            ptr::copy_nonoverlapping(staging, host, piece.len());
                        }
                        host = host.add(piece.len());
                    }
                }
            }
            Ok(())
        })
    }
}
