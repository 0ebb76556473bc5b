//! An owner of a driver's object, which may be dropped in any order and on any thread.

use super::context::Context;
use crate::Result;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::Arc;

/// A resource that is dropped with its context current.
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
