//! The GPUs that have been opened, and the host's threads.

use argand::{Gpu, Result};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

/// A program may make streams without end.
const MOST_STREAMS: usize = 1024;

/// A device on a stream. All of a device's streams share its compiled kernels.
///
/// # Safety
/// The stream is of that device, and alive while the result is used.
pub unsafe fn gpu(device: u32, stream: usize) -> Result<Arc<Gpu>> {
    type Open = (FxHashMap<u32, Gpu>, FxHashMap<(u32, usize), Arc<Gpu>>);
    static OPEN: LazyLock<Mutex<Open>> = LazyLock::new(Mutex::default);

    let (devices, streams) = &mut *OPEN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = streams.get(&(device, stream)) {
        return Ok(known.clone());
    }
    let opened = devices.get(&device).cloned().map_or_else(|| Gpu::new(device), Ok)?;
    // SAFETY: the caller's conditions. It keeps nothing of the stream, so the handle may come to name another.
    let gpu = Arc::new(unsafe {
        opened.on_passing_stream(std::ptr::with_exposed_provenance_mut(stream))?
    });
    if streams.len() == MOST_STREAMS {
        streams.clear();
    }
    devices.insert(device, opened);
    streams.insert((device, stream), gpu.clone());
    Ok(gpu)
}

/// A forked process has none of its parent's threads, and so rayon's global pool would never answer.
/// It gets this place for a pool of its own, which starts when it is first needed.
static POOL_OF_A_CHILD: AtomicPtr<OnceLock<ThreadPool>> = AtomicPtr::new(std::ptr::null_mut());

#[pyfunction]
pub fn forked() {
    POOL_OF_A_CHILD.store(Box::leak(Box::default()), Ordering::Release);
}

pub fn on_the_host<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    let start = || ThreadPoolBuilder::new().build().expect("threads can be started");
    // SAFETY: it is null, or was leaked.
    match unsafe { POOL_OF_A_CHILD.load(Ordering::Acquire).as_ref() } {
        Some(pool) => pool.get_or_init(start).install(work),
        None => work(),
    }
}
