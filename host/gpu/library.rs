//! The kernels of each operation, compiled at first use and then kept.

use super::context::Context;
use super::driver::Handle;
use super::fitting::waiting;
use super::formula::Formulas;
use super::module::{Function, Module};
use crate::description::Description;
use crate::{Error, Result};
use argand_kernels::Signature;
use rustc_hash::FxHashMap;
use std::any::TypeId;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

/// An operation's contiguous and strided kernels.
#[derive(Clone, Copy, Debug)]
pub struct Kernels {
    pub contiguous: Handle,
    pub strided: Handle,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// One of argand's own kernels. Only these wait for their predecessors, and so may be launched early.
    Ready,
    /// Given to `load`, which takes precedence over any `load_all`.
    Loaded,
    /// Found in the newest module given to `load_all` that has the operation.
    Offered,
}

#[derive(Debug, Default)]
pub struct Library {
    kernels: RwLock<FxHashMap<TypeId, Kernels>>,
    /// The compiled modules, keyed by their PTX, so that operations from the same text share a module. None is unloaded
    /// until the library is dropped, which keeps the handles in `kernels` valid.
    modules: Mutex<HashMap<Box<str>, Slot>>,
    /// The modules given to `load_all`, the newest last.
    offered: Mutex<Vec<Module>>,
    pub formulas: Formulas,
}

/// Locked while its module compiles, which holds up only the threads that want the same one.
type Slot = Arc<Mutex<Option<Module>>>;

impl Library {
    #[inline]
    pub fn get(&self, context: &Arc<Context>, operation: &Description) -> Result<Kernels> {
        let key = (operation.identity)();
        let known = self.kernels.read().unwrap_or_else(PoisonError::into_inner).get(&key).copied();
        known.map_or_else(|| self.find(context, operation), Ok)
    }

    #[cold]
    fn find(&self, context: &Arc<Context>, operation: &Description) -> Result<Kernels> {
        if let Some(ptx) = operation.module {
            let module = self.module(context, &waiting(ptx, context.info.compute_capability))?;
            return self.take(
                &module,
                operation,
                &format!("argand_{}", operation.signature),
                Origin::Ready,
            );
        }
        let name = operation.signature.name;
        let (symbol, offered) = (
            operation.signature.to_string(),
            self.offered.lock().unwrap_or_else(PoisonError::into_inner),
        );
        let module = offered.iter().rfind(|module| module.names().any(|known| known == symbol));
        self.take(module.ok_or(Error::NotLoaded { name })?, operation, &symbol, Origin::Offered)
    }

    pub fn offer(&self, context: &Arc<Context>, ptx: &str) -> Result<()> {
        let module = self.module(context, ptx)?;
        self.offered.lock().unwrap_or_else(PoisonError::into_inner).push(module);
        self.kernels
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .retain(|_, own| own.origin != Origin::Offered);
        self.formulas.change_custom_bodies(|bodies| bodies.offer(ptx));
        Ok(())
    }

    pub fn load(
        &self,
        context: &Arc<Context>,
        operation: &Description,
        ptx: &str,
        name: &str,
    ) -> Result<Kernels> {
        let kernels = self.take(&self.module(context, ptx)?, operation, name, Origin::Loaded)?;
        self.formulas.change_custom_bodies(|bodies| bodies.load((operation.identity)(), ptx));
        Ok(kernels)
    }

    fn take(
        &self,
        module: &Module,
        operation: &Description,
        name: &str,
        origin: Origin,
    ) -> Result<Kernels> {
        let handle = |name: &str| agreeing(module.function(name)?, operation.signature);
        let kernels = Kernels {
            contiguous: handle(name)?,
            strided: handle(&format!("{name}_strided"))?,
            origin,
        };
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
    Err(Error::signature_mismatch(function.entry.name, signature))
}
