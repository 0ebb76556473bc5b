//! The driver calls that cust lacks, or whose error codes it loses. cust links the library.
//!
//! They return plain integers, because a driver may be newer than any list of codes.

#![allow(non_snake_case, reason = "NVIDIA's names")]

use crate::{Error, Result};
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::ptr;

/// A context, stream, event, module, function, graph or pinned allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Handle(pub *mut c_void);

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for Handle {}
// SAFETY: as for `Send`.
unsafe impl Sync for Handle {}

impl Handle {
    pub const NULL: Self = Self(ptr::null_mut());
    pub const LEGACY_STREAM: Self = Self(ptr::without_provenance_mut(1));
    pub const PER_THREAD_STREAM: Self = Self(ptr::without_provenance_mut(2));
}

const OUT_OF_MEMORY: u32 = 2;
const STUB_LIBRARY: u32 = 34;
const NO_DEVICE: u32 = 100;
pub const NOT_READY: u32 = 600;

pub const JIT_ERROR_LOG_BUFFER: c_uint = 5;
pub const JIT_ERROR_LOG_BUFFER_SIZE_BYTES: c_uint = 6;
pub const POINTER_CONTEXT: c_uint = 1;
pub const POINTER_MEMORY_TYPE: c_uint = 2;
pub const POINTER_DEVICE_POINTER: c_uint = 3;
pub const POINTER_IS_MANAGED: c_uint = 8;
pub const POINTER_DEVICE_ORDINAL: c_uint = 9;
pub const POINTER_RANGE_START: c_uint = 11;
pub const POINTER_RANGE_SIZE: c_uint = 12;
pub const MEMORY_TYPE_DEVICE: c_uint = 2;
pub const HOST_ALLOC_PORTABLE_AND_MAPPED: c_uint = 1 | 2;
pub const CAPTURE_THREAD_LOCAL: c_uint = 1;

unsafe extern "system" {
    pub fn cuInit(flags: c_uint) -> u32;
    pub fn cuDriverGetVersion(version: *mut c_int) -> u32;
    fn cuGetErrorName(code: u32, name: *mut *const c_char) -> u32;

    pub fn cuDevicePrimaryCtxRetain(context: *mut Handle, device: c_int) -> u32;
    pub fn cuCtxGetCurrent(context: *mut Handle) -> u32;
    pub fn cuCtxSetCurrent(context: Handle) -> u32;
    pub fn cuCtxPushCurrent_v2(context: Handle) -> u32;
    pub fn cuCtxPopCurrent_v2(context: *mut Handle) -> u32;

    pub fn cuModuleLoadDataEx(
        module: *mut Handle,
        image: *const c_char,
        options: c_uint,
        names: *mut c_uint,
        values: *mut *mut c_void,
    ) -> u32;
    pub fn cuModuleGetFunction(function: *mut Handle, module: Handle, name: *const c_char) -> u32;
    pub fn cuModuleUnload(module: Handle) -> u32;
    pub fn cuLaunchKernel(
        function: Handle,
        grid_x: c_uint,
        grid_y: c_uint,
        grid_z: c_uint,
        block_x: c_uint,
        block_y: c_uint,
        block_z: c_uint,
        shared_bytes: c_uint,
        stream: Handle,
        arguments: *const *const c_void,
        extra: *mut *mut c_void,
    ) -> u32;

    pub fn cuMemsetD8Async(address: usize, value: u8, bytes: usize, stream: Handle) -> u32;
    pub fn cuMemcpyHtoDAsync_v2(to: usize, from: *const u8, bytes: usize, stream: Handle) -> u32;
    pub fn cuMemcpyDtoHAsync_v2(to: *mut u8, from: usize, bytes: usize, stream: Handle) -> u32;
    pub fn cuMemHostAlloc(address: *mut Handle, bytes: usize, flags: c_uint) -> u32;
    pub fn cuMemFreeHost(address: Handle) -> u32;
    pub fn cuMemGetAddressRange_v2(start: *mut usize, size: *mut usize, address: usize) -> u32;
    pub fn cuPointerGetAttributes(
        count: c_uint,
        names: *const c_uint,
        values: *const *mut c_void,
        address: usize,
    ) -> u32;

    pub fn cuStreamGetCtx(stream: Handle, context: *mut Handle) -> u32;
    pub fn cuStreamSynchronize(stream: Handle) -> u32;
    pub fn cuStreamWaitEvent(stream: Handle, event: Handle, flags: c_uint) -> u32;
    pub fn cuStreamIsCapturing(stream: Handle, status: *mut c_uint) -> u32;
    pub fn cuStreamBeginCapture_v2(stream: Handle, mode: c_uint) -> u32;
    pub fn cuStreamEndCapture(stream: Handle, graph: *mut Handle) -> u32;

    pub fn cuEventCreate(event: *mut Handle, flags: c_uint) -> u32;
    pub fn cuEventRecord(event: Handle, stream: Handle) -> u32;
    pub fn cuEventQuery(event: Handle) -> u32;
    pub fn cuEventSynchronize(event: Handle) -> u32;
    pub fn cuEventElapsedTime(milliseconds: *mut f32, start: Handle, end: Handle) -> u32;
    pub fn cuEventDestroy_v2(event: Handle) -> u32;

    pub fn cuGraphInstantiateWithFlags(executable: *mut Handle, graph: Handle, flags: u64) -> u32;
    pub fn cuGraphLaunch(executable: Handle, stream: Handle) -> u32;
    pub fn cuGraphDestroy(graph: Handle) -> u32;
    pub fn cuGraphExecDestroy(executable: Handle) -> u32;
}

/// Makes a driver call, and turns its code into a `Result`.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::gpu::driver::check(stringify!($function), $crate::gpu::driver::$function($($argument),*))
    };
}
pub(super) use call;

#[inline]
pub fn check(call: &'static str, code: u32) -> Result<()> {
    if code == 0 { Ok(()) } else { Err(error(call, code)) }
}

#[cold]
pub fn error(call: &'static str, code: u32) -> Error {
    match code {
        OUT_OF_MEMORY => Error::OutOfMemory { bytes: 0 },
        STUB_LIBRARY => Error::StubDriver,
        NO_DEVICE => Error::NoDevice,
        _ => Error::Driver { call: call.trim_end_matches("_v2"), code, name: error_name(code) },
    }
}

/// For `map_err` on a call that cust makes.
pub fn from_cust(call: &'static str) -> impl Fn(cust::error::CudaError) -> Error {
    move |failure| error(call, failure as u32)
}

fn error_name(code: u32) -> String {
    let mut name = ptr::null();
    // SAFETY: on success the driver points `name` at a static C string.
    unsafe {
        match cuGetErrorName(code, &mut name) {
            0 if !name.is_null() => CStr::from_ptr(name).to_string_lossy().into_owned(),
            _ => "an unknown error".into(),
        }
    }
}
