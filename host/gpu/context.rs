//! A device's primary context.

use super::cards::Card;
use super::driver::{self, Handle, call};
use super::pool::Pool;
use crate::formula::Costs;
use crate::region::Home;
use crate::{Error, Result};
use argand_kernels::skeleton::Memory;
use std::ffi::{CStr, c_int, c_uint};
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// What a [`Gpu`](crate::Gpu) runs on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuInfo {
    /// The device's number, as given to `Gpu::new`.
    pub ordinal: u32,
    /// The card's name, such as `NVIDIA H100 80GB HBM3`.
    pub name: String,
    /// The major and minor compute capability: (9, 0) for sm_90.
    pub compute_capability: (u32, u32),
    /// The newest CUDA that the driver supports, such as (13, 0).
    pub driver_version: (u32, u32),
    /// The size of the device's memory in bytes.
    pub total_memory: usize,
}

impl GpuInfo {
    fn of(device: c_int, ordinal: u32) -> Result<Self> {
        let (mut name, mut version, mut total_memory) = ([0; 256], 0, 0);
        // SAFETY: the pointers are to locals, and the name has the room that is stated.
        unsafe {
            call!(cuDriverGetVersion(&mut version))?;
            call!(cuDeviceGetName(name.as_mut_ptr(), 255, device))?;
            call!(cuDeviceTotalMem_v2(&mut total_memory, device))?;
        }
        Ok(Self {
            ordinal,
            name: CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into(),
            compute_capability: (
                attribute(device, driver::DEVICE_CAPABILITY_MAJOR)?,
                attribute(device, driver::DEVICE_CAPABILITY_MINOR)?,
            ),
            driver_version: (version as u32 / 1000, version as u32 % 1000 / 10),
            total_memory,
        })
    }
}

fn attribute(device: c_int, which: c_uint) -> Result<u32> {
    let mut value = 0;
    // SAFETY: the pointer is to a local.
    unsafe { call!(cuDeviceGetAttribute(&mut value, which, device))? };
    Ok(value as u32)
}

fn memory_of(device: c_int) -> Result<Memory> {
    let of = |which| attribute(device, which).map(u64::from);
    // The bus moves data twice in a cycle.
    let bits = 2 * of(driver::DEVICE_MEMORY_BUS_BITS)? * of(driver::DEVICE_MEMORY_CLOCK_KHZ)?;
    let cycles = of(driver::DEVICE_MULTIPROCESSORS)? * of(driver::DEVICE_CLOCK_KHZ)?;
    Ok(Memory::of(bits / 8, cycles))
}

#[derive(Debug)]
pub struct Context {
    pub handle: Handle,
    pub info: GpuInfo,
    pub memory: Memory,
    pub costs: Costs,
    /// The most shared memory that a block may have.
    pub most_shared_bytes: u32,
    /// The memory pool. Drivers before CUDA 11.2 have none, nor do some virtual devices.
    pub pool: Option<Pool>,
    #[cfg(feature = "cuda")]
    pub cust: cust::context::Context,
}

impl Context {
    /// All `Gpu`s on a device share one `Context`, and so one pool. It is dropped with the last of them.
    pub fn of_device(ordinal: u32) -> Result<Arc<Self>> {
        static OPEN: Mutex<Vec<Weak<Context>>> = Mutex::new(Vec::new());
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        open.retain(|context| context.strong_count() > 0);
        if let Some(context) =
            open.iter().filter_map(Weak::upgrade).find(|open| open.info.ordinal == ordinal)
        {
            return Ok(context);
        }
        let context = Arc::new(Self::open(ordinal)?);
        open.push(Arc::downgrade(&context));
        Ok(context)
    }

    fn open(ordinal: u32) -> Result<Self> {
        driver::load()?;
        let (mut count, mut device, mut handle) = (0, 0, Handle::NULL);
        // SAFETY: the pointers are to locals.
        unsafe {
            call!(cuInit(0))?;
            call!(cuDeviceGetCount(&mut count))?;
            if ordinal >= count as u32 {
                return Err(Error::NoSuchDevice { ordinal, count: count as u32 });
            }
            call!(cuDeviceGet(&mut device, ordinal as c_int))?;
            // Never released: other libraries' buffers do not keep the context alive, and in a new
            // one their addresses would be other buffers'.
            call!(cuDevicePrimaryCtxRetain(&mut handle, device))?;
        }
        let (_current, info) = (ContextGuard::push(handle)?, GpuInfo::of(device, ordinal)?);
        let shared_bytes = attribute(device, driver::DEVICE_MOST_SHARED_BYTES)?;
        let card = Card { capability: info.compute_capability, shared_bytes }.or_stand_in();
        Ok(Self {
            handle,
            pool: Pool::new(device, info.total_memory)?,
            info: GpuInfo { compute_capability: card.capability, ..info },
            memory: memory_of(device)?,
            costs: Costs::of_gpu(card.shared_bytes as usize),
            most_shared_bytes: card.shared_bytes,
            #[cfg(feature = "cuda")]
            cust: cust::device::Device::get_device(ordinal)
                .and_then(cust::context::Context::new)
                .map_err(|failure| driver::error("cuDevicePrimaryCtxRetain", failure as u32))?,
        })
    }

    pub fn home(&self) -> Home {
        Home::Context(self.handle.0.addr())
    }

    #[inline]
    pub fn enter(&self) -> Result<ContextGuard<'_>> {
        let mut current = Handle::NULL;
        // SAFETY: the pointer is to a local.
        unsafe {
            call!(cuCtxGetCurrent(&mut current))?;
        }
        if current == self.handle {
            return Ok(ContextGuard { pushed: false, stays_on_its_thread: PhantomData });
        }
        ContextGuard::push(self.handle)
    }
}

/// Keeps a GPU's context current on this thread, and then puts back the one before. It comes from
/// [`Gpu::enter`](crate::Gpu::enter).
#[derive(Debug)]
#[must_use]
pub struct ContextGuard<'a> {
    pushed: bool,
    stays_on_its_thread: PhantomData<(&'a Context, *const ())>,
}

impl ContextGuard<'_> {
    /// Always pushes, unlike `Context::enter`, so the guard stays valid if an earlier guard is dropped first.
    pub(super) fn push(context: Handle) -> Result<Self> {
        // SAFETY: the context is retained.
        unsafe { call!(cuCtxPushCurrent_v2(context))? };
        Ok(Self { pushed: true, stays_on_its_thread: PhantomData })
    }
}

impl Drop for ContextGuard<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.pushed {
            let mut popped = Handle::NULL;
            // SAFETY: this undoes the guard's own push.
            unsafe { driver::cuCtxPopCurrent_v2(&mut popped) };
        }
    }
}
