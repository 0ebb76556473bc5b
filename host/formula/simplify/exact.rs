//! Simplifications that change no bit: equal nodes become one, chains of moves are composed, and
//! what no output needs is dropped.

use crate::description::Description;
use crate::formula::graph::{Function, Id, IndexMap, Move, Step};
use crate::formula::shape::Shaped;
use crate::formula::types::{sort_by_key, squeezed};
use crate::{ElementKind, op};
use argand_kernels::formula::op as step;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// How many overlays a slice looks through to find the value that it selects. The limit keeps this stage's time linear.
const MOST_OVERLAYS: usize = 16;

pub fn simplified(old: &Shaped) -> Shaped {
    // Composing leaves the inner moves unused, and a second round drops them.
    let new = Simplifier::run(&Simplifier::run(old));
    debug_assert_eq!(new.verify(), Ok(()));
    new
}

struct Simplifier {
    new: Shaped,
    nodes: FxHashMap<(Step, Vec<Id>), Id>,
    moves: FxHashMap<Move, Step>,
}

impl Simplifier {
    fn run(old: &Shaped) -> Shaped {
        let (nodes, moves) = Default::default();
        let (mut this, mut ids) =
            (Self { new: Shaped::empty(&old.graph), nodes, moves }, vec![0; old.len()]);
        for id in needed_in_order(old) {
            let arguments: Vec<_> =
                old.graph.arguments(id).iter().map(|&argument| ids[argument]).collect();
            ids[id] = match old.graph.move_of(id) {
                Some(Move::Map(map)) => this.mapped(map.clone(), arguments[0]),
                Some(step) => this.moved(step, arguments),
                None if old.step(id) == Step::Function(Function::Detached) => arguments[0],
                None => {
                    let arguments = this
                        .shorter_tanh(old.step(id), &arguments)
                        .map_or(arguments, |tanh| vec![tanh]);
                    this.node(old.step(id), arguments)
                }
            };
        }
        this.new.graph.take_roots(&old.graph, |id| ids[id]);
        this.new
    }

    /// If this step rounds the tanh of a half back to that half's type, a shorter tanh that it would round alike.
    fn shorter_tanh(&mut self, step: Step, arguments: &[Id]) -> Option<Id> {
        use ElementKind::{Bf16, F16, F32};
        let graph = &self.new.graph;
        let [F32, half @ (F16 | Bf16)] = *types_if(step, step::Convert)? else { return None };
        types_if(graph.nodes[arguments[0]].step, op::Tanh)?;
        let widened = graph.arguments(arguments[0])[0];
        (types_if(graph.nodes[widened].step, step::Convert)? == [half, F32]).then_some(())?;
        Some(self.node(
            Step::Function(Function::Row(Description::step(step::TanhOfHalf))),
            vec![widened],
        ))
    }

    fn mapped(&mut self, mut map: IndexMap, mut argument: Id) -> Id {
        for _ in 0..MOST_OVERLAYS {
            let inner = self.new.graph.arguments(argument);
            match self.new.graph.move_of(argument) {
                Some(Move::Map(own)) => (map, argument) = (map.after(own), inner[0]),
                Some(Move::Overlay(part)) if *part == map => return inner[1],
                Some(Move::Overlay(part)) if part.is_apart_from(&map) => argument = inner[0],
                _ => break,
            }
        }
        if map == IndexMap::identity(&self.new.dims[argument]) {
            return argument;
        }
        self.move_node(Move::Map(map), vec![argument])
    }

    fn moved(&mut self, step: &Move, mut arguments: Vec<Id>) -> Id {
        let Shaped { graph, dims } = &self.new;
        match step {
            Move::Reshape(dim) => {
                if let Some(Move::Reshape(_)) = graph.move_of(arguments[0]) {
                    arguments[0] = graph.arguments(arguments[0])[0];
                }
                let from = &dims[arguments[0]];
                if squeezed(from) == squeezed(dim) {
                    return self.mapped(IndexMap::regrouping(from, dim), arguments[0]);
                }
            }
            Move::Overlay(part) if *part == IndexMap::identity(&dims[arguments[0]]) => {
                return arguments[1];
            }
            Move::Overlay(part) if part.dim.contains(&0) => return arguments[0],
            Move::Roll { axis, .. } if dims[arguments[0]][*axis] <= 1 => return arguments[0],
            _ => {}
        }
        self.move_node(step.clone(), arguments)
    }

    fn move_node(&mut self, new: Move, arguments: Vec<Id>) -> Id {
        let step =
            *self.moves.entry(new).or_insert_with_key(|new| self.new.graph.step_of(new.clone()));
        self.node(step, arguments)
    }

    fn node(&mut self, step: Step, arguments: Vec<Id>) -> Id {
        *self
            .nodes
            .entry((step, arguments))
            .or_insert_with_key(|(step, arguments)| self.new.push(*step, arguments))
    }
}

pub fn row_of(step: Step) -> Option<&'static Description> {
    if let Step::Function(Function::Row(row)) = step { Some(row) } else { None }
}

/// The types of a step, if it applies this operation.
fn types_if<Op: 'static>(step: Step, operation: Op) -> Option<&'static [ElementKind]> {
    row_of(step).filter(|row| row.is(operation)).map(|row| row.signature.types)
}

/// The nodes that the roots need, each after its arguments. The deepest argument comes first, so that
/// few values are waiting to be used at any point, and the scheduler can cut a long formula cheaply.
fn needed_in_order(shaped: &Shaped) -> Vec<Id> {
    let graph = &shaped.graph;
    let mut depths = Vec::with_capacity(shaped.len());
    for id in 0..shaped.len() {
        depths.push(
            graph
                .arguments(id)
                .iter()
                .map(|&argument| depths[argument] + 1)
                .max()
                .unwrap_or(0_usize),
        );
    }

    // The walk uses an explicit stack, because recursion on a deep graph could overflow the thread's stack.
    let (mut order, mut is_seen) = (Vec::new(), vec![false; shaped.len()]);
    let mut stack: Vec<_> = graph.roots().map(|root| (root, false)).collect();
    stack.reverse();
    while let Some((id, has_its_arguments)) = stack.pop() {
        if has_its_arguments {
            order.push(id);
        } else if !std::mem::replace(&mut is_seen[id], true) {
            let mut arguments = graph.arguments(id).to_vec();
            sort_by_key(&mut arguments, |&argument| Reverse(depths[argument]));
            stack.push((id, true));
            stack.extend(arguments.into_iter().rev().map(|argument| (argument, false)));
        }
    }
    order
}
