//! The driver's calls, found when the first `Gpu` is opened.
//!
//! They return plain integers, because a driver may be newer than any list of codes.

#![allow(non_snake_case, clippy::too_many_arguments, reason = "NVIDIA's signatures")]

use crate::{Error, Result};
use libloading::Library;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::ptr;
use std::sync::OnceLock;

const LIBRARY: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };

/// A context, stream, event, module, function, graph, pool or allocation.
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
const NEEDS_NEWER_DRIVER: u32 = 36;
const NO_DEVICE: u32 = 100;
pub const NOT_READY: u32 = 600;

pub const DEVICE_CLOCK_KHZ: c_uint = 13;
pub const DEVICE_MULTIPROCESSORS: c_uint = 16;
pub const DEVICE_MEMORY_CLOCK_KHZ: c_uint = 36;
pub const DEVICE_MEMORY_BUS_BITS: c_uint = 37;
pub const DEVICE_CAPABILITY_MAJOR: c_uint = 75;
pub const DEVICE_CAPABILITY_MINOR: c_uint = 76;
pub const DEVICE_MOST_SHARED_BYTES: c_uint = 97;
pub const DEVICE_HAS_POOLS: c_uint = 115;
pub const FUNCTION_STATIC_SHARED_BYTES: c_uint = 1;
pub const FUNCTION_DYNAMIC_SHARED_BYTES: c_uint = 8;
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
pub const CAPTURE_RELAXED: c_uint = 2;
pub const STREAM_NON_BLOCKING: c_uint = 1;
pub const EVENT_DISABLE_TIMING: c_uint = 2;
pub const POOL_RELEASE_THRESHOLD: c_uint = 4;

/// `CUmemPoolProps`.
#[repr(C, align(8))]
pub struct PoolProperties([c_int; 22]);

impl PoolProperties {
    pub fn on_device(device: c_int) -> Self {
        let (pinned, no_sharing, is_a_device, mut words) = (1, 0, 1, [0; 22]);
        words[..4].copy_from_slice(&[pinned, no_sharing, is_a_device, device]);
        Self(words)
    }
}

/// `CUlaunchAttribute`.
#[repr(C, align(8))]
pub struct LaunchAttribute([c_uint; 18]);

/// `CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION`, turned on.
pub static MAY_START_EARLY: LaunchAttribute = {
    let mut words = [0; 18];
    (words[0], words[2]) = (6, 1);
    LaunchAttribute(words)
};

/// `CUlaunchConfig`.
#[repr(C)]
pub struct LaunchConfig {
    pub grid: [c_uint; 3],
    pub block: [c_uint; 3],
    pub shared_bytes: c_uint,
    pub stream: Handle,
    pub attributes: *const LaunchAttribute,
    pub attribute_count: c_uint,
}

static FUNCTIONS: OnceLock<Functions> = OnceLock::new();

/// Loads the driver's library. A failure is not cached, so a driver that is installed later is found.
pub fn load() -> Result<()> {
    if FUNCTIONS.get().is_none() {
        let absent =
            |why: libloading::Error| Error::NoDriver { library: LIBRARY, why: why.to_string() };
        // SAFETY: every CUDA program loads this library. Nothing calls the symbol that is looked up.
        unsafe {
            let library = Library::new(LIBRARY).map_err(absent)?;
            library.get::<*const c_void>(b"cuInit").map_err(absent)?;
            FUNCTIONS.get_or_init(|| Functions::of(library));
        }
    }
    Ok(())
}

/// Declares a wrapper for each driver function. If the driver is too old to have the function, the wrapper returns
/// `NEEDS_NEWER_DRIVER`.
macro_rules! functions {
    ($(fn $name:ident($($parameter:ident: $type:ty),* $(,)?);)+) => {
        struct Functions {
            $($name: Option<unsafe extern "system" fn($($type),*) -> u32>,)+
            _library: Library,
        }

        impl Functions {
            fn of(library: Library) -> Self {
                // SAFETY: the types are those of cuda.h, and the library is kept with the pointers.
                unsafe {
                    Self { $($name: library.get(stringify!($name).as_bytes()).ok().map(|found| *found),)+ _library: library }
                }
            }
        }

        $(#[inline]
        pub unsafe fn $name($($parameter: $type),*) -> u32 {
            match FUNCTIONS.get().and_then(|functions| functions.$name) {
                // SAFETY: the caller vouches for the arguments.
                Some(function) => unsafe { function($($parameter),*) },
                None => NEEDS_NEWER_DRIVER,
            }
        })+
    };
}

functions! {
    fn cuInit(flags: c_uint);
    fn cuDriverGetVersion(version: *mut c_int);
    fn cuGetErrorName(code: u32, name: *mut *const c_char);

    fn cuDeviceGetCount(count: *mut c_int);
    fn cuDeviceGet(device: *mut c_int, ordinal: c_int);
    fn cuDeviceGetName(name: *mut u8, room: c_int, device: c_int);
    fn cuDeviceGetAttribute(value: *mut c_int, attribute: c_uint, device: c_int);
    fn cuDeviceTotalMem_v2(bytes: *mut usize, device: c_int);
    fn cuDevicePrimaryCtxRetain(context: *mut Handle, device: c_int);
    fn cuCtxGetCurrent(context: *mut Handle);
    fn cuCtxSynchronize();
    fn cuCtxPushCurrent_v2(context: Handle);
    fn cuCtxPopCurrent_v2(context: *mut Handle);

    fn cuModuleLoadDataEx(
        module: *mut Handle,
        image: *const c_char,
        options: c_uint,
        names: *mut c_uint,
        values: *mut *mut c_void,
    );
    fn cuLibraryLoadData(
        library: *mut Handle,
        image: *const c_char,
        jit_names: *mut c_uint,
        jit_values: *mut *mut c_void,
        jit_options: c_uint,
        names: *mut c_uint,
        values: *mut *mut c_void,
        options: c_uint,
    );
    fn cuLibraryGetModule(module: *mut Handle, library: Handle);
    fn cuLibraryUnload(library: Handle);
    fn cuModuleGetFunction(function: *mut Handle, module: Handle, name: *const c_char);
    fn cuFuncGetAttribute(value: *mut c_uint, attribute: c_uint, function: Handle);
    fn cuFuncSetAttribute(function: Handle, attribute: c_uint, value: c_uint);
    fn cuModuleUnload(module: Handle);
    fn cuLaunchKernel(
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
    );
    fn cuLaunchKernelEx(
        config: *const LaunchConfig,
        function: Handle,
        arguments: *const *const c_void,
        extra: *mut *mut c_void,
    );

    fn cuMemAlloc_v2(address: *mut Handle, bytes: usize);
    fn cuMemFree_v2(address: Handle);
    fn cuMemPoolCreate(pool: *mut Handle, properties: *const PoolProperties);
    fn cuMemPoolSetAttribute(pool: Handle, attribute: c_uint, value: *const u64);
    fn cuMemPoolDestroy(pool: Handle);
    fn cuMemAllocFromPoolAsync(address: *mut Handle, bytes: usize, pool: Handle, stream: Handle);
    fn cuMemFreeAsync(address: Handle, stream: Handle);
    fn cuMemsetD8Async(address: Handle, value: u8, bytes: usize, stream: Handle);
    fn cuMemcpyHtoDAsync_v2(to: usize, from: *const u8, bytes: usize, stream: Handle);
    fn cuMemcpyDtoHAsync_v2(to: *mut u8, from: usize, bytes: usize, stream: Handle);
    fn cuMemHostAlloc(address: *mut Handle, bytes: usize, flags: c_uint);
    fn cuMemFreeHost(address: Handle);
    fn cuMemGetAddressRange_v2(start: *mut usize, size: *mut usize, address: usize);
    fn cuPointerGetAttributes(
        count: c_uint,
        names: *const c_uint,
        values: *const *mut c_void,
        address: usize,
    );

    fn cuStreamCreate(stream: *mut Handle, flags: c_uint);
    fn cuStreamDestroy_v2(stream: Handle);
    fn cuStreamGetCtx(stream: Handle, context: *mut Handle);
    fn cuStreamSynchronize(stream: Handle);
    fn cuStreamWaitEvent(stream: Handle, event: Handle, flags: c_uint);
    fn cuStreamIsCapturing(stream: Handle, status: *mut c_uint);
    fn cuStreamBeginCapture_v2(stream: Handle, mode: c_uint);
    fn cuThreadExchangeStreamCaptureMode(mode: *mut c_uint);
    fn cuStreamEndCapture(stream: Handle, graph: *mut Handle);

    fn cuEventCreate(event: *mut Handle, flags: c_uint);
    fn cuEventRecord(event: Handle, stream: Handle);
    fn cuEventQuery(event: Handle);
    fn cuEventSynchronize(event: Handle);
    fn cuEventElapsedTime(milliseconds: *mut f32, start: Handle, end: Handle);
    fn cuEventDestroy_v2(event: Handle);

    fn cuGraphInstantiateWithFlags(executable: *mut Handle, graph: Handle, flags: u64);
    fn cuGraphLaunch(executable: Handle, stream: Handle);
    fn cuGraphDestroy(graph: Handle);
    fn cuGraphExecDestroy(executable: Handle);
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
