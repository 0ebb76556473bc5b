//! A recorded graph, with the addresses and captured numbers of one call.

use super::graph::Graph;
use super::shape::{Shaped, shaped};
use super::types::Bits;
use crate::Result;
use std::cell::Cell;
use std::ops::{Deref, DerefMut};

/// A formula that is ready to run. Each thread reuses the lists of its last call, so a call usually allocates nothing.
pub struct Call(Option<Box<Lists>>);

/// A stage of the compiler.
pub(crate) type Stage = fn(Shaped) -> Result<Shaped>;

#[derive(Default)]
pub struct Lists {
    pub(crate) graph: Graph,
    pub(crate) addresses: Vec<*mut u8>,
    pub(crate) numbers: Vec<Bits>,
    /// The stage that works out derivatives, if the graph has any. It is reached only from here, so that a program which
    /// takes no derivative links none of it.
    pub(crate) derive: Option<Stage>,
}

// SAFETY: it only describes memory. Whoever runs it vouches for that.
unsafe impl Send for Lists {}
// SAFETY: as for `Send`.
unsafe impl Sync for Lists {}

/// Lists with room for this many nodes are freed, and not kept for the next call.
const MOST_KEPT_NODES: usize = 1 << 12;

thread_local! {
    static SPARE: Cell<Option<Box<Lists>>> = const { Cell::new(None) };
}

impl Call {
    /// An empty call, in this thread's spare lists if it has any.
    #[inline]
    pub(crate) fn new() -> Self {
        Self(Some(SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default()))
    }

    /// The graph with its shapes, and with its derivatives as ordinary steps.
    pub(crate) fn derived(&self) -> Result<Shaped> {
        shaped(&self.graph).and_then(self.derive.unwrap_or(Ok))
    }
}

impl Deref for Call {
    type Target = Lists;

    #[inline]
    fn deref(&self) -> &Lists {
        self.0.as_ref().expect("only dropping takes them")
    }
}

impl DerefMut for Call {
    #[inline]
    fn deref_mut(&mut self) -> &mut Lists {
        self.0.as_mut().expect("only dropping takes them")
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        if self.graph.nodes.capacity() < MOST_KEPT_NODES {
            self.graph.clear();
            self.addresses.clear();
            self.numbers.clear();
            self.derive = None;
            let _ = SPARE.try_with(|spare| spare.set(self.0.take()));
        }
    }
}
