//! The kernels of each operation, compiled at first use and then kept.

use super::context::Context;
use super::driver::Handle;
use super::module::{Function, Module};
use crate::description::Description;
use crate::{Error, Result, ptx};
use argand_kernels::{Group, Signature};
use std::any::TypeId;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

/// An operation's contiguous and strided kernels.
#[derive(Clone, Copy, Debug)]
pub struct Kernels {
    pub contiguous: Handle,
    pub strided: Handle,
}

#[derive(Debug, Default)]
pub struct Library {
    kernels: RwLock<BTreeMap<TypeId, Kernels>>,
    /// By their text, so that a user's operations share one. None is unloaded before the library
    /// goes, which keeps every handle above valid.
    modules: Mutex<HashMap<Box<str>, Slot>>,
}

/// Locked while its module compiles, which holds up only the threads that want the same one.
type Slot = Arc<Mutex<Option<Module>>>;

impl Library {
    #[inline]
    pub fn get(&self, context: &Arc<Context>, operation: &Description) -> Result<Kernels> {
        let key = (operation.identity)();
        let known = self.kernels.read().unwrap_or_else(PoisonError::into_inner).get(&key).copied();
        known.map_or_else(|| self.load_embedded(context, operation), Ok)
    }

    #[cold]
    fn load_embedded(&self, context: &Arc<Context>, operation: &Description) -> Result<Kernels> {
        let &Signature { name, types, is_ready, .. } = operation.signature;
        let kernel =
            ptx::find(name, types).filter(|_| is_ready).ok_or(Error::NotLoaded { name })?;
        self.load(context, operation, kernel.ptx(), kernel.name())
    }

    pub fn load(
        &self,
        context: &Arc<Context>,
        operation: &Description,
        ptx: &str,
        name: &str,
    ) -> Result<Kernels> {
        let module = self.module(context, ptx)?;
        let handle = |name: &str| agreeing(module.function(name)?, operation.signature);
        let kernels =
            Kernels { contiguous: handle(name)?, strided: handle(&format!("{name}_strided"))? };
        let key = (operation.identity)();
        self.kernels.write().unwrap_or_else(PoisonError::into_inner).insert(key, kernels);
        Ok(kernels)
    }

    fn module(&self, context: &Arc<Context>, ptx: &str) -> Result<Module> {
        let mut modules = self.modules.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = modules.entry(ptx.into()).or_default().clone();
        drop(modules);
        match &mut *slot.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(module) => Ok(module.clone()),
            empty => Ok(empty.insert(Module::load(context, ptx)?).clone()),
        }
    }
}

fn agreeing(function: Function, signature: &Signature) -> Result<Handle> {
    if function.entry.fingerprint == Some(signature.fingerprint()) {
        return Ok(function.handle);
    }
    let list = |Group { names, kinds, .. }| {
        let operands =
            names.iter().zip(kinds).map(|(name, kind)| format!("{name}: {}", kind.name()));
        operands.collect::<Vec<_>>().join(", ")
    };
    let Signature { coefficients, inputs, outputs, results, .. } = *signature;
    let total = if signature.reduces() { format!(" + {}", list(results)) } else { String::new() };
    let declared =
        format!("[{}]({}) -> ({}){total}", list(coefficients), list(inputs), list(outputs));
    Err(Error::SignatureMismatch { kernel: function.entry.name, declared })
}
