//! PTX, compiled by the driver.

use super::context::{Context, GpuInfo};
use super::driver::{self, Handle, call};
use super::entry::{Entry, entries};
use super::fitting::with_newer_instructions;
use super::owned::Owned;
use super::requirements;
use super::resource::InContext;
use crate::{Error, Result};
use std::ffi::{CStr, CString};
use std::ptr;
use std::sync::Arc;

const LOG_BYTES: usize = 16 << 10;

/// PTX that the driver has compiled, from [`Gpu::load_module`](crate::Gpu::load_module).
#[derive(Clone, Debug)]
pub struct Module {
    handle: Handle,
    loaded: Arc<InContext<Owned>>,
    entries: Arc<[Entry]>,
}

/// A kernel of a [`Module`], which it keeps loaded.
#[derive(Clone, Debug)]
pub struct Function {
    pub(super) handle: Handle,
    pub(super) entry: Entry,
    pub(super) module: Arc<InContext<Owned>>,
}

impl Module {
    pub(super) fn load(context: &Arc<Context>, ptx: &str) -> Result<Self> {
        let GpuInfo { compute_capability, driver_version, .. } = context.info;
        let ptx = &*with_newer_instructions(
            ptx.trim_end_matches('\0'),
            compute_capability,
            driver_version,
        );
        let image = CString::new(ptx).map_err(|error| Error::Jit {
            code: 0,
            log: format!("PTX is text, but byte {} is NUL", error.nul_position()),
        })?;
        // The driver would take other text for a binary image, and trust the sizes in its header.
        if !ptx.contains(".version") || ptx.starts_with('\x7f') {
            return Err(Error::Jit { code: 0, log: "PTX begins with a .version directive".into() });
        }
        let read = argand_ptx_reader::Module::read(ptx);
        if let Ok(read) = &read {
            requirements::check(read, driver_version, compute_capability)?;
        }
        let mut handle = Handle::NULL;
        let loaded = InContext::new(context, || {
            compile_aside(&mut handle, &image).or_else(|_| {
                Owned::new(driver::cuModuleUnload, |module| compile(module, &image))
                    .inspect(|module| handle = module.handle)
            })
        })?;
        // Our reader's error is reported only after the driver has accepted the text, because the driver's errors give
        // a line number.
        let read =
            read.map_err(|why| Error::Jit { code: 0, log: format!("malformed PTX: {}", why.0) })?;
        Ok(Self { handle, loaded: Arc::new(loaded), entries: entries(&read).into() })
    }

    /// The names of its kernels.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    /// Looks a kernel up. Keep the result: a launch then looks nothing up.
    pub fn function(&self, name: &str) -> Result<Function> {
        let entry = self.entries.iter().find(|entry| entry.name == name);
        let (Some(entry), Ok(symbol)) = (entry, CString::new(name)) else {
            let available = self.names().map(String::from).collect();
            return Err(Error::NoSuchKernel { name: name.into(), available });
        };
        let _current = self.loaded.context.enter()?;
        let mut handle = Handle::NULL;
        // SAFETY: the module is loaded, and both pointers are to locals.
        unsafe { call!(cuModuleGetFunction(&mut handle, self.handle, symbol.as_ptr()))? };
        Ok(Function { handle, entry: entry.clone(), module: self.loaded.clone() })
    }
}

impl Function {
    /// The kernel's name.
    pub fn name(&self) -> &str {
        &self.entry.name
    }

    /// Lets a launch ask for so much dynamic shared memory. The context must be current.
    pub(super) fn allow_shared_bytes(&self, bytes: u32) -> Result<()> {
        let attribute = |which| {
            let mut value = 0;
            // SAFETY: the function is loaded, and the pointer is to a local.
            unsafe { call!(cuFuncGetAttribute(&mut value, which, self.handle)) }.map(|()| value)
        };
        if bytes == 0 || bytes <= attribute(driver::FUNCTION_DYNAMIC_SHARED_BYTES)? {
            return Ok(());
        }
        let most = self.module.context.most_shared_bytes
            - attribute(driver::FUNCTION_STATIC_SHARED_BYTES)?;
        if bytes > most {
            return Err(Error::TooMuchSharedMemory { kernel: self.name().into(), bytes, most });
        }
        // The limit is raised to the maximum, so that one thread never lowers it while another is launching.
        // SAFETY: the function is loaded.
        unsafe {
            call!(cuFuncSetAttribute(self.handle, driver::FUNCTION_DYNAMIC_SHARED_BYTES, most))
        }
    }

    /// The driver's `CUfunction`, valid while this value lives.
    pub fn as_raw(&self) -> *mut std::ffi::c_void {
        self.handle.0
    }
}

/// Loads the PTX as a CUDA library, which needs CUDA 12. Unlike a module, a library lets other threads launch kernels
/// while it compiles.
fn compile_aside(module: &mut Handle, image: &CStr) -> Result<Owned> {
    let (no_names, no_values) = (ptr::null_mut(), ptr::null_mut());
    // SAFETY: the image ends in NUL, and the driver copies it. The other pointers are to locals.
    unsafe {
        let library = Owned::new(driver::cuLibraryUnload, |library| {
            call!(cuLibraryLoadData(
                library,
                image.as_ptr(),
                no_names,
                no_values,
                0,
                no_names,
                no_values,
                0
            ))
        })?;
        call!(cuLibraryGetModule(module, library.handle)).map(|()| library)
    }
}

/// Loads the PTX as a module. This is the fallback for older drivers, and it gives the log if `compile_aside` failed on
/// an error in the PTX.
fn compile(module: &mut Handle, image: &CStr) -> Result<()> {
    let mut log = vec![0_u8; LOG_BYTES];
    let mut names = [driver::JIT_ERROR_LOG_BUFFER, driver::JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
    let mut values = [log.as_mut_ptr().cast(), ptr::without_provenance_mut(LOG_BYTES - 1)];
    // SAFETY: the image ends in NUL, and the log has the room that the options state.
    let code = unsafe {
        driver::cuModuleLoadDataEx(
            module,
            image.as_ptr(),
            2,
            names.as_mut_ptr(),
            values.as_mut_ptr(),
        )
    };
    let log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy();
    match log.trim() {
        log if code != 0 && !log.is_empty() => Err(Error::Jit { code, log: log.into() }),
        _ => driver::check("cuModuleLoadDataEx", code),
    }
}
