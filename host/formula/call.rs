//! A graph, and what one call has for its arrays and numbers.

use super::graph::Graph;
use super::types::Bits;
use std::cell::Cell;
use std::mem::take;

/// A formula that is ready to run.
#[derive(Default)]
pub struct Call {
    pub(crate) graph: Graph,
    pub(crate) addresses: Vec<*mut u8>,
    pub(crate) numbers: Vec<Bits>,
}

/// The lists of a formula with more nodes are not worth keeping for the next.
const MOST_KEPT_NODES: usize = 1 << 12;

thread_local! {
    /// The lists of this thread's last call, so that the next allocates nothing.
    static SPARE: Cell<(Graph, Vec<*mut u8>, Vec<Bits>)> = Cell::default();
}

// SAFETY: it only describes memory. Whoever runs it vouches for that.
unsafe impl Send for Call {}
// SAFETY: likewise.
unsafe impl Sync for Call {}

impl Call {
    /// An empty one.
    pub(crate) fn new() -> Self {
        let (graph, addresses, numbers) = SPARE.try_with(Cell::take).unwrap_or_default();
        Self { graph, addresses, numbers }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        let Self { graph, addresses, numbers } = self;
        if (1..MOST_KEPT_NODES).contains(&graph.nodes.capacity()) {
            graph.clear();
            addresses.clear();
            numbers.clear();
            let _ =
                SPARE.try_with(|spare| spare.set((take(graph), take(addresses), take(numbers))));
        }
    }
}
