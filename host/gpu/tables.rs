//! The tables of transforms, in a device's memory.

use super::memory::DeviceMemory;
use super::queue::Queue;
use crate::formula::{Cache, Table};
use crate::{Error, Result};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// The cache of tables. Freeing a table waits for the device, so it may be evicted while its kernels are still queued.
#[derive(Default)]
pub struct Tables {
    recent: Cache<Table, DeviceMemory>,
    /// The tables that a CUDA graph has captured, by address. They are kept, because the graph may run at any later
    /// time.
    captured: Mutex<FxHashMap<usize, Arc<DeviceMemory>>>,
}

impl Tables {
    /// The context must be current.
    #[inline]
    pub fn all(
        &self,
        queue: &Queue,
        tables: &[Table],
        is_capturing: bool,
    ) -> Result<Vec<Arc<DeviceMemory>>> {
        tables.iter().map(|table| self.get(queue, table, is_capturing)).collect()
    }

    fn get(&self, queue: &Queue, table: &Table, is_capturing: bool) -> Result<Arc<DeviceMemory>> {
        let upload = || match is_capturing {
            true => Err(Error::Capturing {
                what: "a transform's first call, which uploads its tables,",
            }),
            false => DeviceMemory::holding(
                &queue.context,
                table.computed().as_bytes(),
                queue.stream.handle,
            ),
        };
        let memory = self.recent.get(table, upload, true)?;
        if is_capturing {
            let mut captured = self.captured.lock().unwrap_or_else(PoisonError::into_inner);
            captured.insert(memory.address().addr(), memory.clone());
        }
        Ok(memory)
    }
}
