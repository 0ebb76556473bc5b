//! Questions about where a value came from, with which `Var` catches assignments that would not do what they seem to.

use super::{Builder, Value};
use crate::formula::graph::Move;
use rustc_hash::FxHashSet;

impl Builder {
    /// Whether a value is what ndarray would call a view of another: a slice, a transpose or a reshape.
    pub(crate) fn looks_like_a_view(&mut self, x: Value) -> bool {
        use Move::*;
        let step = self.id_of(x).and_then(|id| self.call.graph.move_of(id));
        matches!(
            step,
            Some(
                Slice { .. }
                    | Stride { .. }
                    | Invert { .. }
                    | Pick { .. }
                    | InsertAxis { .. }
                    | Permute(_)
                    | SwapAxes(..)
                    | Reshape(_)
            )
        )
    }

    /// Whether a step reads each of these values, or the call writes or returns it.
    pub(crate) fn uses_all(&self, values: &FxHashSet<Value>) -> bool {
        let (graph, mut is_used) = (&self.call.graph, vec![false; self.call.graph.nodes.len()]);
        let arguments = (0..graph.nodes.len()).flat_map(|id| graph.arguments(id).iter().copied());
        arguments.chain(graph.roots()).for_each(|id| is_used[id] = true);
        self.error.is_some() || values.iter().all(|value| is_used[value.id])
    }

    /// Whether a value follows from an output's earlier elements, or was given to it by `assign`. `output` is its input node.
    pub(crate) fn is_an_update_of(&mut self, x: Value, output: Value) -> bool {
        let (Some(id), graph) = (self.id_of(x), &self.call.graph) else { return true };
        let (mut waiting, mut seen) = (vec![id], FxHashSet::default());
        while let Some(id) = waiting.pop() {
            if id == output.id {
                return true;
            }
            waiting.extend(graph.arguments(id).iter().filter(|&&argument| seen.insert(argument)));
        }
        false
    }
}
