//! Running a call on the host, or on one of the GPUs that have been opened.

use crate::raised;
use argand::registry::Bound;
use argand::{Error, Gpu, Result};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

/// The most streams in the cache, since a program may create new ones without end.
const MOST_STREAMS: usize = 1024;

const DEFAULT_STREAM: usize = 0;

static HAS_USED_A_GPU: AtomicBool = AtomicBool::new(false);

/// CUDA does not survive a fork, and the locks around it may have been held at that moment.
static HAS_LOST_THE_GPUS: AtomicBool = AtomicBool::new(false);

#[pyfunction]
pub fn forked() {
    HAS_LOST_THE_GPUS.store(HAS_USED_A_GPU.load(Ordering::Relaxed), Ordering::Relaxed);
}

/// Queues a call on a device's stream, or with no device runs it. The caller has released the GIL.
///
/// # Safety
/// As for [`Bound::run_on`], and the stream is of that device.
pub unsafe fn run(
    call: &Bound,
    device: Option<u32>,
    stream: usize,
    borrow: &mut dyn FnMut(usize) -> PyResult<Option<*mut u8>>,
) -> PyResult<()> {
    let Some(device) = device else {
        let mut signal = Ok(());
        let mut is_interrupted = || {
            signal = Python::attach(|py| py.check_signals());
            signal.is_err()
        };
        // SAFETY: the caller's conditions.
        let outcome = unsafe { call.run_until(&mut is_interrupted) };
        return signal.and_then(|()| outcome.map_err(raised));
    };
    if HAS_LOST_THE_GPUS.load(Ordering::Relaxed) {
        return Err(PyRuntimeError::new_err(
            "this process is a fork of one that had used a GPU, which CUDA does not allow; start it with `spawn`",
        ));
    }
    HAS_USED_A_GPU.store(true, Ordering::Relaxed);
    let mut refusal = None;
    let mut lend = |bytes| {
        borrow(bytes).map_err(|error| {
            refusal = Some(error);
            Error::OutOfMemory { bytes: bytes as u128 }
        })
    };
    // SAFETY: the caller's conditions.
    let outcome = unsafe { gpu(device, stream).and_then(|gpu| call.run_on(&gpu, &mut lend)) };
    // If the library's allocator failed, raise its own error, which is the one that its users catch.
    outcome.map_err(|error| refusal.unwrap_or_else(|| raised(error)))
}

/// The `Gpu` for a device and a stream. All of a device's streams share its compiled kernels.
///
/// # Safety
/// The stream is of that device, and alive while the result is used.
unsafe fn gpu(device: u32, stream: usize) -> Result<Arc<Gpu>> {
    type Open = (FxHashMap<u32, Gpu>, FxHashMap<(u32, usize), Arc<Gpu>>);
    static OPEN: LazyLock<Mutex<Open>> = LazyLock::new(Mutex::default);

    let (devices, streams) = &mut *OPEN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = streams.get(&(device, stream)) {
        return Ok(known.clone());
    }
    let opened = devices.get(&device).cloned().map_or_else(|| Gpu::new(device), Ok)?;
    // SAFETY: the caller's conditions. Only the default stream lasts for ever and is never captured, so only its `Gpu`
    // keeps scratch memory. The others keep nothing of their streams, whose handles may come to name other streams.
    let gpu = Arc::new(unsafe {
        match stream {
            DEFAULT_STREAM => opened.on_raw_stream(std::ptr::null_mut())?,
            _ => opened.on_passing_stream(std::ptr::with_exposed_provenance_mut(stream))?,
        }
    });
    if streams.len() >= MOST_STREAMS {
        streams.retain(|&(_, stream), _| stream == DEFAULT_STREAM);
    }
    devices.insert(device, opened);
    streams.insert((device, stream), gpu.clone());
    Ok(gpu)
}
