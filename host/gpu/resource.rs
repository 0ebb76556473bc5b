//! Owners of the driver's objects, which may be dropped in any order and on any thread.

use super::context::Context;
use super::driver::Handle;
use crate::Result;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::Arc;

/// A resource that is dropped with its context current, and before the context is released.
#[derive(Debug)]
pub struct InContext<R> {
    resource: ManuallyDrop<R>,
    pub context: Arc<Context>,
}

impl<R> InContext<R> {
    /// Makes the resource with the context current.
    pub fn new(context: &Arc<Context>, make: impl FnOnce() -> Result<R>) -> Result<Self> {
        let _current = context.enter()?;
        Ok(Self { resource: ManuallyDrop::new(make()?), context: context.clone() })
    }
}

impl<R> Deref for InContext<R> {
    type Target = R;
    fn deref(&self) -> &R {
        &self.resource
    }
}

impl<R> Drop for InContext<R> {
    fn drop(&mut self) {
        let _current = self.context.enter();
        // SAFETY: the resource is not used again.
        unsafe { ManuallyDrop::drop(&mut self.resource) };
    }
}

/// A handle, and the driver call that destroys it.
#[derive(Debug)]
pub struct Owned {
    pub handle: Handle,
    destroy: unsafe extern "system" fn(Handle) -> u32,
}

impl Owned {
    /// `create` must fill in a handle that `destroy` takes.
    pub fn new(
        destroy: unsafe extern "system" fn(Handle) -> u32,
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
