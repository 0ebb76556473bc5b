//! The kernels of each operation, compiled at first use and then kept.

use super::context::Context;
use super::driver::Handle;
use super::fitting::fitted;
use super::formula::Formulas;
use super::module::{Function, Module};
use crate::description::Description;
use crate::{Error, Result, ptx};
use argand_kernels::{Group, Signature};
use rustc_hash::FxHashMap;
use std::any::TypeId;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

/// An operation's contiguous and strided kernels.
#[derive(Clone, Copy, Debug)]
pub struct Kernels {
    pub contiguous: Handle,
    pub strided: Handle,
    /// Only argand's own are: a user's PTX is loaded as it is.
    pub are_fitted: bool,
}

#[derive(Debug, Default)]
pub struct Library {
    kernels: RwLock<FxHashMap<TypeId, Kernels>>,
    /// By their text, so that a user's operations share one. None is unloaded before the library
    /// goes, which keeps every handle above valid.
    modules: Mutex<HashMap<Box<str>, Slot>>,
    /// Those in which to look for a user's operation, the newest last.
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
        let &Signature { name, types, is_ready, .. } = operation.signature;
        if let Some(kernel) = ptx::find(name, types).filter(|_| is_ready) {
            let module =
                self.module(context, &fitted(kernel.ptx(), context.info.compute_capability))?;
            return self.take(&module, operation, kernel.name(), true);
        }
        let (symbol, offered) = (
            operation.signature.to_string(),
            self.offered.lock().unwrap_or_else(PoisonError::into_inner),
        );
        let module = offered.iter().rfind(|module| module.names().any(|known| known == symbol));
        self.take(module.ok_or(Error::NotLoaded { name })?, operation, &symbol, false)
    }

    pub fn offer(&self, context: &Arc<Context>, ptx: &str) -> Result<()> {
        let module = self.module(context, ptx)?;
        self.offered.lock().unwrap_or_else(PoisonError::into_inner).push(module);
        Ok(())
    }

    pub fn load(
        &self,
        context: &Arc<Context>,
        operation: &Description,
        ptx: &str,
        name: &str,
    ) -> Result<Kernels> {
        self.take(&self.module(context, ptx)?, operation, name, false)
    }

    fn take(
        &self,
        module: &Module,
        operation: &Description,
        name: &str,
        are_fitted: bool,
    ) -> Result<Kernels> {
        let handle = |name: &str| agreeing(module.function(name)?, operation.signature);
        let kernels = Kernels {
            contiguous: handle(name)?,
            strided: handle(&format!("{name}_strided"))?,
            are_fitted,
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
    let list = |Group { names, types, .. }| {
        let operands = names.iter().zip(types).map(|(name, ty)| format!("{name}: {ty}"));
        operands.collect::<Vec<_>>().join(", ")
    };
    let Signature { coefficients, inputs, outputs, results, .. } = *signature;
    let total = if signature.reduces() { format!(" + {}", list(results)) } else { String::new() };
    let declared =
        format!("[{}]({}) -> ({}){total}", list(coefficients), list(inputs), list(outputs));
    Err(Error::SignatureMismatch { kernel: function.entry.name, declared })
}
