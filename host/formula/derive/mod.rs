//! The stage that turns each derivative and each [batch] into ordinary steps, which then fuse like a user's own.
//!
//! A step's rule is a list of *links*: the linear maps from a small change in each argument to the change in its result.
//! Each map is written beside its transpose. Forward mode follows the links, and reverse mode goes back along their
//! transposes. What they make is a graph again, so it can be differentiated in its turn.
//!
//! Complex numbers count as pairs of reals, with the inner product Re Σ conj(x)·y. So the transpose of a product
//! with p is one with conj(p), and a gradient is ∂L/∂re + i·∂L/∂im.

mod batch;
mod bessel;
mod collectives;
mod custom;
mod functions;
mod link;
mod moves;
mod partials;
mod series;
mod symbol;

use super::graph::{Derivative, Function, Id, Mode, Step};
use super::shape::Shaped;
use super::toolkit::{Toolkit, toolkit};
use super::types::Type;
use crate::{Error, Result};
use batch::Batch;
use link::{Link, Slot};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::hash_map::Entry;
use symbol::{Algebra, Symbol};

/// The most nodes that derivatives may grow a graph to. Each order of derivative multiplies their number.
const MOST_NODES: usize = 8_000_000;

/// The tangent or cotangent of each slot that a sweep has reached.
type Changes<'a> = FxHashMap<Slot, Change<'a>>;

#[derive(Clone, Copy)]
struct Change<'a> {
    value: Symbol<'a>,
    /// Whether it may be zero because an element is not used at all, as in a branch that a select did not take.
    has_gaps: bool,
}

#[inline]
pub fn derived(old: Shaped) -> Result<Shaped> {
    derived_with(old, toolkit())
}

fn derived_with(old: Shaped, toolkit: Toolkit) -> Result<Shaped> {
    // All the gradients of the same values, with the same seeds, come from one sweep.
    let sweep_of = |id: Id| (old.graph.arguments(id)[0], &old.graph.arguments(id)[2..]);
    let mut sources = FxHashMap::<_, Vec<Id>>::default();
    for id in 0..old.len() {
        if matches!(old.step(id), Step::Derivative(own) if own.mode != Mode::Forward) {
            sources.entry(sweep_of(id)).or_default().push(old.graph.arguments(id)[1]);
        }
    }

    let mut new = Shaped::empty(&old.graph);
    new.graph.moves.clone_from(&old.graph.moves);
    let algebra = Algebra { shaped: RefCell::new(new), toolkit };
    let (mut ids, mut sweeps, mut batches) =
        (Vec::<Id>::new(), FxHashMap::default(), FxHashMap::default());
    for id in 0..old.len() {
        let own = old.graph.arguments(id);
        let arguments = Vec::from_iter(own.iter().map(|&argument| algebra.symbol(ids[argument])));
        let made = match (old.step(id), &arguments[..]) {
            (Step::Derivative(Derivative { needs_a_path: true, .. }), _)
                if between(&own[1..2], &own[..1], |id| old.graph.arguments(id)).is_empty() =>
            {
                return Err(Error::Independent);
            }
            (Step::Derivative(Derivative { mode: Mode::Forward, .. }), &[y, ref seeds @ ..]) => {
                assembled(y, &forward(y, seeds)?)
            }
            (Step::Derivative(_), &[y, x, ref seeds @ ..]) => {
                if let Entry::Vacant(sweep) = sweeps.entry(sweep_of(id)) {
                    let xs = Vec::from_iter(
                        sources[&sweep_of(id)].iter().filter_map(|&x| ids.get(x).copied()),
                    );
                    let one = seeds.is_empty().then(|| y.part_of(0).constant(1.0));
                    sweep.insert(reverse(&xs, &[&[y], seeds, one.as_slice()].concat())?);
                }
                assembled(x, &sweeps[&sweep_of(id)])
            }
            (Step::Batch, &[y, ref pairs @ ..]) => {
                batches.entry(&own[1..]).or_insert_with(|| Batch::of(pairs)).whole_of(y)?
            }
            (step, _) => algebra.push(step, &arguments),
        };
        ids.push(made.id);
        let found = algebra.shaped.borrow().len();
        if found > MOST_NODES {
            return Err(Error::FormulaTooLarge {
                what: "steps in its derivatives",
                found,
                most: MOST_NODES,
            });
        }
    }
    drop((sweeps, batches));
    let mut new = algebra.shaped.into_inner();
    new.graph.take_roots(&old.graph, |id| ids[id]);
    Ok(new)
}

/// The nodes on any path from one of the xs to one of the ys, in order.
fn between<'g>(xs: &[Id], ys: &[Id], arguments: impl Fn(Id) -> &'g [Id]) -> Vec<Id> {
    let y = ys.iter().copied().max().unwrap_or_default();
    let (mut follows, mut leads) = (vec![false; y + 1], vec![false; y + 1]);
    xs.iter().filter(|&&x| x <= y).for_each(|&x| follows[x] = true);
    for id in 0..=y {
        follows[id] |= arguments(id).iter().any(|&argument| follows[argument]);
    }
    ys.iter().for_each(|&y| leads[y] = true);
    for id in (0..=y).rev() {
        if leads[id] {
            arguments(id).iter().for_each(|&argument| leads[argument] = true);
        }
    }
    Vec::from_iter((0..=y).filter(|&id| follows[id] && leads[id]))
}

/// The nodes that a sweep visits. It is an error if a change would reach a step that has no derivative.
fn path(shaped: &Shaped, xs: &[Id], ys: &[Id]) -> Result<Vec<Id>> {
    let may_refuse = |id| {
        custom::without_partials(shaped, id).is_some() || bessel::order_of(shaped, id).is_some()
    };
    if (0..shaped.len()).any(may_refuse) {
        let changing = between(xs, ys, |id| match (shaped.step(id), shaped.graph.nodes[id].ty) {
            (Step::Function(Function::Detached), _) => &shaped.graph.arguments(id)[1..],
            (Step::Function(Function::Custom(_)), _) => shaped.graph.arguments(id),
            (_, Type::Element(ty)) if !ty.kind.is_floating() => &[],
            _ => shaped.graph.arguments(id),
        });
        custom::require_partials(shaped, &changing)?;
        bessel::require_fixed_orders(shaped, &changing)?;
    }
    Ok(between(xs, ys, |id| shaped.graph.arguments(id)))
}

/// A forward-mode sweep. `seeds` has each x, followed by its tangent.
fn forward<'a>(y: Symbol<'a>, seeds: &[Symbol<'a>]) -> Result<Changes<'a>> {
    let (xs, mut changes) = seeded(seeds);
    let path = path(&y.algebra.shaped.borrow(), &xs, &[y.id])?;
    for &id in &path {
        for link in links(y.algebra.symbol(id), &path)? {
            if let Some(change) = changes.get(&link.from) {
                let value = link.maps.iter().fold(change.value, |value, map| (map.forward)(value));
                add(&mut changes, (id, link.to), Change { value, has_gaps: false });
            }
        }
    }
    Ok(changes)
}

/// A reverse-mode sweep. `seeds` has each y, followed by its cotangent.
fn reverse<'a>(xs: &[Id], seeds: &[Symbol<'a>]) -> Result<Changes<'a>> {
    let (algebra, (ys, mut changes)) = (seeds[0].algebra, seeded(seeds));
    let path = path(&algebra.shaped.borrow(), xs, &ys)?;
    for &id in path.iter().rev() {
        let node = algebra.symbol(id);
        if !(0..node.slots()).any(|k| changes.contains_key(&(id, k))) {
            continue;
        }
        for link in links(node, &path)? {
            let Some(&change) = changes.get(&(id, link.to)) else { continue };
            let change =
                link.maps.iter().rev().fold(change, |Change { value, has_gaps }, map| Change {
                    value: map.transposed(value, has_gaps),
                    has_gaps: has_gaps || map.leaves_gaps(),
                });
            add(&mut changes, link.from, change);
        }
    }
    Ok(changes)
}

/// A node's links, keeping only those that join floating-point slots and come from a node on the path.
fn links<'a>(node: Symbol<'a>, path: &[Id]) -> Result<Vec<Link<'a>>> {
    let is_wanted = |id: Id| path.binary_search(&id).is_ok();
    let is_floating = |(id, k): Slot| node.algebra.symbol(id).kind_of(k).is_floating();
    if !(0..node.slots()).any(|k| is_floating((node.id, k))) {
        return Ok(Vec::new());
    }
    let mut links = match node.step() {
        Step::Function(function) => functions::links(node, function),
        Step::Move(_) | Step::Gather(_) => moves::links(node)?,
        Step::Collective(collective) => collectives::links(node, collective, &is_wanted)?,
        _ => Vec::new(),
    };
    links.retain(|link| {
        is_wanted(link.from.0) && is_floating(link.from) && is_floating((node.id, link.to))
    });
    Ok(links)
}

fn seeded<'a>(pairs: &[Symbol<'a>]) -> (Vec<Id>, Changes<'a>) {
    let mut changes = Changes::default();
    for &[node, seed] in pairs.as_chunks().0 {
        for k in 0..node.slots() {
            // The rules look inside changes, and take their padding for constant zeros. But a later derivative may be by
            // the seed, padding and all, so it is hidden in a node of its own.
            let seed = seed.part_of(k);
            let value = seed.with_derivatives_of(seed).broadcast(&node.dim());
            add(&mut changes, (node.id, k), Change { value, has_gaps: false });
        }
    }
    (pairs.iter().step_by(2).map(|node| node.id).collect(), changes)
}

/// Accumulates a change into a slot. It is kept in the slot's widened type, so that halves are not rounded at each
/// step.
fn add<'a>(changes: &mut Changes<'a>, slot: Slot, Change { value, has_gaps }: Change<'a>) {
    let value = value.to(symbol::widened(value.algebra.symbol(slot.0).kind_of(slot.1)));
    let sum = |so_far: &Change<'a>| Change {
        value: so_far.value.accumulated(value),
        has_gaps: so_far.has_gaps && has_gaps,
    };
    changes.insert(slot, changes.get(&slot).map_or(Change { value, has_gaps }, sum));
}

/// Joins the changes in a node's slots into one value of the node's own type.
fn assembled<'a>(node: Symbol<'a>, changes: &Changes<'a>) -> Symbol<'a> {
    let member = |k| match changes.get(&(node.id, k)) {
        Some(change) => change.value.to(node.kind_of(k)),
        None => node.algebra.zero(node.kind_of(k)).broadcast(&node.dim()),
    };
    let members = Vec::from_iter((0..node.slots()).map(member));
    // The result must be a node of its own, so that a later derivative can tell it from the seed.
    match members[..] {
        [only] => only.with_derivatives_of(only),
        _ => Symbol::function(Function::Array, &members),
    }
}
