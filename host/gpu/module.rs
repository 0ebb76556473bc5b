//! PTX, compiled by the driver.

use super::context::Context;
use super::driver::{self, Handle, call};
use super::resource::{InContext, Owned};
use crate::ptx::entries::{Entry, entries};
use crate::{Error, Result};
use std::ffi::{CStr, CString};
use std::ptr;
use std::sync::Arc;

const LOG_BYTES: usize = 16 << 10;

/// PTX that the driver has compiled, from [`Gpu::load_module`](crate::Gpu::load_module).
#[derive(Clone, Debug)]
pub struct Module {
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
        context.require(ptx)?;
        let image = CString::new(ptx.trim_end_matches('\0')).map_err(|error| Error::Jit {
            code: 0,
            log: format!("PTX is text, but byte {} is NUL", error.nul_position()),
        })?;
        let entries: Arc<[Entry]> = entries(ptx).into();
        // The driver would take other text for a binary image, and trust the sizes in its header.
        if !ptx.contains(".version") || ptx.starts_with('\x7f') {
            return Err(Error::Jit { code: 0, log: "PTX begins with a .version directive".into() });
        }
        let loaded = InContext::new(context, || {
            Owned::new(driver::cuModuleUnload, |module| compile(module, &image))
        })?;
        Ok(Self { loaded: Arc::new(loaded), entries })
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
        unsafe { call!(cuModuleGetFunction(&mut handle, self.loaded.handle, symbol.as_ptr()))? };
        Ok(Function { handle, entry: entry.clone(), module: self.loaded.clone() })
    }
}

impl Function {
    /// The kernel's name.
    pub fn name(&self) -> &str {
        &self.entry.name
    }

    /// The driver's `CUfunction`, valid while this value lives.
    pub fn as_raw(&self) -> *mut std::ffi::c_void {
        self.handle.0
    }
}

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
