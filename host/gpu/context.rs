//! A device's primary context.

use super::driver::{self, Handle, call, from_cust};
use crate::ptx::requirements::Requirements;
use crate::view::{Home, Region};
use crate::{Error, Result};
use cust::device::{Device, DeviceAttribute};
use std::marker::PhantomData;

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

#[derive(Debug)]
pub struct Context {
    pub cust: cust::context::Context,
    pub info: GpuInfo,
}

impl Context {
    pub fn open(ordinal: u32) -> Result<Self> {
        let (mut version, mut previous) = (0, Handle::NULL);
        // SAFETY: the pointers are to locals.
        unsafe {
            call!(cuInit(0))?;
            call!(cuDriverGetVersion(&mut version))?;
            call!(cuCtxGetCurrent(&mut previous))?;
        }
        let count = Device::num_devices().map_err(from_cust("cuDeviceGetCount"))?;
        if ordinal >= count {
            return Err(Error::NoSuchDevice { ordinal, count });
        }
        let device = Device::get_device(ordinal).map_err(from_cust("cuDeviceGet"))?;
        let attribute =
            |name| device.get_attribute(name).map_err(from_cust("cuDeviceGetAttribute"));
        let info = GpuInfo {
            ordinal,
            name: device.name().map_err(from_cust("cuDeviceGetName"))?,
            compute_capability: (
                attribute(DeviceAttribute::ComputeCapabilityMajor)? as u32,
                attribute(DeviceAttribute::ComputeCapabilityMinor)? as u32,
            ),
            driver_version: (version as u32 / 1000, version as u32 % 1000 / 10),
            total_memory: device.total_memory().map_err(from_cust("cuDeviceTotalMem"))?,
        };

        // Never released: cust's buffers do not keep the context alive, and in a new one their
        // addresses would be other buffers'. It also fails with a code that cust may not know.
        let mut retained = Handle::NULL;
        // SAFETY: the pointer is to a local.
        unsafe { call!(cuDevicePrimaryCtxRetain(&mut retained, device.as_raw()))? };
        let cust =
            cust::context::Context::new(device).map_err(from_cust("cuDevicePrimaryCtxRetain"))?;
        // SAFETY: this puts back what cust has just replaced.
        unsafe { call!(cuCtxSetCurrent(previous))? };
        Ok(Self { cust, info })
    }

    pub fn handle(&self) -> Handle {
        Handle(self.cust.as_raw().cast())
    }

    pub fn home(&self) -> Home {
        Home::Context(self.handle().0.addr())
    }

    #[inline]
    pub fn enter(&self) -> Result<ContextGuard<'_>> {
        let mut current = Handle::NULL;
        // SAFETY: the pointer is to a local.
        unsafe {
            call!(cuCtxGetCurrent(&mut current))?;
        }
        if current == self.handle() {
            return Ok(ContextGuard { pushed: false, stays_on_its_thread: PhantomData });
        }
        self.push()
    }

    /// Like `enter`, for a guard that may outlive the one before it.
    pub fn push(&self) -> Result<ContextGuard<'_>> {
        // SAFETY: the context is retained.
        unsafe { call!(cuCtxPushCurrent_v2(self.handle()))? };
        Ok(ContextGuard { pushed: true, stays_on_its_thread: PhantomData })
    }

    /// Refuses PTX that this driver or card is too old for.
    pub fn require(&self, ptx: &str) -> Result<()> {
        Requirements::of(ptx).check(self.info.driver_version, self.info.compute_capability)
    }

    /// Refuses memory that kernels in this context cannot reach.
    #[inline]
    pub fn admit(&self, operand: &'static str, region: &Region) -> Result<()> {
        match region.home {
            home if home == self.home() || region.is_empty() => Ok(()),
            Home::Unknown => self.admit_foreign(operand, region),
            _ => Err(Error::WrongContext { operand }),
        }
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
