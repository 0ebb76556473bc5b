//! The kernels of each operation, compiled at first use and then kept.

use super::context::Context;
use super::driver::Handle;
use super::module::{Function, Module};
use crate::{Error, Result, ptx};
use argand_kernels::{Group, Signature};
use std::any::TypeId;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

/// An operation's packed and strided kernels.
#[derive(Clone, Copy, Debug)]
pub struct Kernels {
    pub packed: Handle,
    pub strided: Handle,
}

#[derive(Debug, Default)]
pub struct Library {
    kernels: RwLock<HashMap<TypeId, Kernels>>,
    /// By their text, so that a user's operations share one. None is unloaded before the library
    /// goes, which keeps every handle above valid.
    modules: Mutex<HashMap<Box<str>, Module>>,
}

impl Library {
    /// `key` names the operation and its element types.
    #[inline]
    pub fn get(
        &self,
        context: &Arc<Context>,
        key: TypeId,
        signature: &Signature,
    ) -> Result<Kernels> {
        let known = self.kernels.read().unwrap_or_else(PoisonError::into_inner).get(&key).copied();
        match known {
            Some(kernels) => Ok(kernels),
            None => self.load_embedded(context, key, signature),
        }
    }

    #[cold]
    fn load_embedded(
        &self,
        context: &Arc<Context>,
        key: TypeId,
        signature: &Signature,
    ) -> Result<Kernels> {
        let kernel = ptx::find(signature.name, signature.types);
        let kernel = kernel.ok_or(Error::NotLoaded { name: signature.name })?;
        self.load(context, key, signature, kernel.ptx(), kernel.name())
    }

    pub fn load(
        &self,
        context: &Arc<Context>,
        key: TypeId,
        signature: &Signature,
        ptx: &str,
        name: &str,
    ) -> Result<Kernels> {
        let mut modules = self.modules.lock().unwrap_or_else(PoisonError::into_inner);
        if !modules.contains_key(ptx) {
            modules.insert(ptx.into(), Module::load(context, ptx)?);
        }
        let handle = |name: &str| agreeing(modules[ptx].function(name)?, signature);
        let kernels =
            Kernels { packed: handle(name)?, strided: handle(&format!("{name}_strided"))? };
        self.kernels.write().unwrap_or_else(PoisonError::into_inner).insert(key, kernels);
        Ok(kernels)
    }
}

fn agreeing(function: Function, signature: &Signature) -> Result<Handle> {
    if function.entry.fingerprint == Some(signature.fingerprint()) {
        return Ok(function.handle);
    }
    let list = |Group { names, kinds }| {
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
