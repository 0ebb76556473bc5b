//! An operation as a value, which is all that an engine sees of it.

use crate::request::Request;
use crate::{Elements, Operation};
use argand_kernels::Signature;
use std::any::TypeId;
use std::fmt;

/// An operation at one choice of its types: what it takes, what it costs, and its bodies.
#[derive(Clone, Copy)]
pub struct Description {
    /// Its name, operands, total, cost and kernel parameters.
    pub signature: &'static Signature,
    /// The key of its kernels, since two operations of users may have one signature.
    #[cfg_attr(not(feature = "gpu"), allow(dead_code))]
    pub(crate) identity: fn() -> TypeId,
    /// The CPU's loop. A call on `Gpu` leaves it out, or every program would have to compile it.
    pub(crate) host_loop: Option<unsafe fn(&Request)>,
}

impl Description {
    pub(crate) const fn without_host_loop<Op: Operation<I, O>, I: Elements, O: Elements>() -> Self {
        Self {
            signature: const { &Op::SIGNATURE },
            identity: TypeId::of::<(Op, I, O)>,
            host_loop: None,
        }
    }
}

impl fmt::Debug for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.signature)
    }
}
