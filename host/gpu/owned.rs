//! A driver's object that is destroyed when it is dropped.

use super::driver::Handle;
use crate::Result;

/// A handle, and the driver call that destroys it.
#[derive(Debug)]
pub struct Owned {
    pub handle: Handle,
    destroy: unsafe fn(Handle) -> u32,
}

impl Owned {
    /// `create` must fill in a handle that `destroy` takes.
    pub fn new(
        destroy: unsafe fn(Handle) -> u32,
        create: impl FnOnce(&mut Handle) -> Result<()>,
    ) -> Result<Self> {
        let mut handle = Handle::NULL;
        create(&mut handle)?;
        Ok(Self { handle, destroy })
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: the handle is ours, and is not used again. After a fault this fails, harmlessly.
        unsafe { (self.destroy)(self.handle) };
    }
}
