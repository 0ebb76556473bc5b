//! The shape of each node.

use super::assigned::AsOutput;
use crate::error::operand_name;
use crate::formula::cores::Misfit;
use crate::formula::graph::{Graph, Id, IndexMap, Mode, Move, Source, Step};
use crate::formula::types::{Dim, elements, squeezed};
use crate::region::{MAX_AXES, Region, count, require_axes, require_axis, within};
use crate::{Error, Result};
use rustc_hash::FxHashMap;

/// The shapes of a graph's nodes. It can be extended as the graph grows.
#[derive(Default)]
pub struct Dims {
    pub(super) dims: Vec<Dim>,
    as_outputs: FxHashMap<Id, AsOutput>,
}

impl std::ops::Index<Id> for Dims {
    type Output = Dim;

    fn index(&self, id: Id) -> &Dim {
        &self.dims[id]
    }
}

impl Dims {
    pub fn of(graph: &Graph) -> Result<Self> {
        let mut dims = Self::default();
        dims.catch_up(graph).map(|()| dims)
    }

    /// Infers the shapes of the nodes that were added since the last call.
    pub fn catch_up(&mut self, graph: &Graph) -> Result<()> {
        for id in self.dims.len()..graph.nodes.len() {
            let dim =
                Rules { graph, known: self }.dim(graph.nodes[id].step, graph.arguments(id))?;
            count(&dim)?;
            let as_output = self.as_output(graph, id, &dim).filter(|other| other.dim != dim);
            self.as_outputs.extend(as_output.map(|other| (id, other)));
            self.dims.push(dim);
        }
        Ok(())
    }

    /// Refuses an assigned value that does not fit its output, and a returned value with more than one element.
    pub(super) fn check_roots(&self, graph: &Graph) -> Result<()> {
        let rules = Rules { graph, known: self };
        for (k, array) in graph.arrays.iter().enumerate() {
            if let Some(value) = array.assigned.filter(|&value| !fits(&self[value], &array.dim)) {
                return Err(rules.misfit(value, operand_name(k).into(), &array.dim));
            }
        }
        match graph.returned.iter().find(|&&value| !squeezed(&self[value]).is_empty()) {
            Some(&value) => Err(Error::NotOneElement {
                operand: rules.name(value),
                found: self[value].to_vec(),
            }),
            None => Ok(()),
        }
    }

    /// The map of a node that is a slice, a transpose or the like.
    pub(super) fn map_of(&self, graph: &Graph, id: Id) -> Option<IndexMap> {
        Rules { graph, known: self }.map(graph.move_of(id)?, graph.arguments(id)).ok()?
    }

    /// The error for an axis that a node lacks.
    pub(crate) fn no_such_axis(&self, graph: &Graph, id: Id, axis: usize) -> Error {
        Error::NoSuchAxis {
            operand: Rules { graph, known: self }.name(id),
            axis,
            ndim: self[id].len(),
        }
    }

    fn as_output(&self, graph: &Graph, id: Id, dim: &Dim) -> Option<AsOutput> {
        let arguments = graph.arguments(id);
        if let (Some(Move::HeldByOutput), &[_, held_by]) = (graph.move_of(id), arguments)
            && let Step::Input(output) = graph.nodes[held_by].step
            && self[held_by] != *dim
            && fits(dim, &self[held_by])
        {
            let differs = |other: &AsOutput| other.has_a_rival || other.dim != self[held_by];
            let has_a_rival = self.as_outputs.get(&arguments[0]).is_some_and(differs);
            let is_a_number = match self.as_outputs.get(&arguments[0]) {
                Some(other) => other.is_a_number,
                None => matches!(graph.nodes[arguments[0]].step, Step::Captured(..)),
            };
            return Some(AsOutput { dim: self[held_by].clone(), output, has_a_rival, is_a_number });
        }
        let passes_it_on = matches!(graph.nodes[id].step, Step::Function(_))
            || graph.move_of(id) == Some(&Move::HeldByOutput);
        let mut others =
            arguments.iter().filter_map(|argument| self.as_outputs.get(argument)).peekable();
        let output = others.peek().filter(|_| passes_it_on)?.output;
        let has_a_rival = others.clone().any(|other| other.has_a_rival);
        let is_a_number = others.clone().all(|other| other.is_a_number);
        // If an output's shape does not broadcast with the rest, that output cannot have been meant.
        let widest =
            others.fold(dim.clone(), |dim, other| broadcast(&dim, &other.dim).unwrap_or(dim));
        Some(AsOutput { dim: widest, output, has_a_rival, is_a_number })
    }
}

/// The shapes of some nodes of a graph.
pub fn dims_of(graph: &Graph, nodes: impl Iterator<Item = Id>) -> Result<Vec<Dim>> {
    Dims::of(graph).map(|dims| nodes.map(|id| dims[id].clone()).collect())
}

/// The shape rule of each step, given the shapes that are known so far.
struct Rules<'a> {
    graph: &'a Graph,
    known: &'a Dims,
}

impl Rules<'_> {
    fn dim(&self, step: Step, arguments: &[Id]) -> Result<Dim> {
        Ok(match step {
            Step::Input(k) => self.graph.arrays[k].dim.clone(),
            Step::Captured(..) | Step::Constant(..) => Dim::new(),
            Step::Table(table) => table.dim(),
            Step::Range(len) => Dim::from_iter([len]),
            Step::Index(axis) => self.having(arguments[0], axis)?.clone(),
            Step::Count(axes) => {
                axes.highest().map(|axis| self.having(arguments[0], axis)).transpose()?;
                Dim::new()
            }
            Step::Function(_) => self.broadcast_all(arguments)?,
            Step::Move(k) => self.moved(&self.graph.moves[k], arguments)?,
            Step::Gather(axis) => {
                let (dim, places) = (self.having(arguments[0], axis)?, &self.known[arguments[1]]);
                require_axes(dim.len() - 1 + places.len())?;
                dim[..axis].iter().chain(places).chain(&dim[axis + 1..]).copied().collect()
            }
            Step::Collective(collective) => {
                let dims: Vec<_> =
                    arguments.iter().map(|&argument| &self.known[argument]).collect();
                let are_same = matches!(*arguments, [one, other] if one == other);
                collective
                    .dim(&dims, are_same)
                    .map_err(|misfit| self.explained(misfit, arguments))?
            }
            Step::Derivative(derivative) => self.derivative(derivative.mode, arguments)?,
            Step::Batch => self.batch(arguments[0], &arguments[1..])?,
        })
    }

    fn derivative(&self, mode: Mode, arguments: &[Id]) -> Result<Dim> {
        let (seeded, given) = mode.ends(arguments[0], arguments[1]);
        if arguments.len() == 2 && elements(&self.known[seeded]) != 1 {
            return Err(Error::NotALoss {
                operand: self.name(seeded),
                found: self.known[seeded].to_vec(),
            });
        }
        for pair in [&[seeded], &arguments[2..]].concat().chunks_exact(2) {
            if !fits(&self.known[pair[1]], &self.known[pair[0]]) {
                return Err(self.misfit(pair[1], self.name(pair[0]), &self.known[pair[0]]));
            }
        }
        Ok(self.known[given].clone())
    }

    fn batch(&self, y: Id, pairs: &[Id]) -> Result<Dim> {
        let len = self.having(pairs[1], 0)?[0];
        for pair in pairs.chunks(2) {
            let whole = [&[len], &self.known[pair[0]][..]].concat();
            if self.known[pair[1]][..] != whole {
                return Err(self.misfit(pair[1], "the batch".into(), &whole));
            }
        }
        require_axes(self.known[y].len() + 1)?;
        Ok(Dim::from_iter([&[len], &self.known[y][..]].concat()))
    }

    fn moved(&self, step: &Move, arguments: &[Id]) -> Result<Dim> {
        if let Some(map) = self.map(step, arguments)? {
            return Ok(map.dim);
        }
        let (first, mut dim) = (arguments[0], self.known[arguments[0]].clone());
        match *step {
            Move::Reshape(ref new) => {
                let (expected, found) = (count(new)?, elements(&dim));
                if expected != found {
                    return Err(self.misfit(first, "shaped".into(), new));
                }
                dim = new.clone();
            }
            Move::Roll { axis, .. } => drop(self.having(first, axis)?),
            Move::Pad { axis, before, after } => {
                dim[axis] =
                    self.having(first, axis)?[axis].saturating_add(before).saturating_add(after);
            }
            Move::Concatenate { axis } => {
                let (len, mut other) =
                    (self.having(first, axis)?[axis], self.known[arguments[1]].clone());
                let more = other.get_mut(axis).map(|own| std::mem::replace(own, len));
                if other != dim {
                    return Err(self.misfit(arguments[1], self.name(first), &dim));
                }
                dim[axis] += more.unwrap_or_default();
            }
            Move::AssignPart => {
                let (part, value) = (arguments[1], arguments[2]);
                if !fits(&self.known[value], &self.known[part]) {
                    let name = format!("a part of {}", self.name(first));
                    return Err(self.misfit(value, name, &self.known[part]));
                }
            }
            _ => {}
        }
        Ok(dim)
    }

    /// The move as an affine map, if it is of such a kind.
    fn map(&self, step: &Move, arguments: &[Id]) -> Result<Option<IndexMap>> {
        let (first, dim) = (arguments[0], &self.known[arguments[0]]);
        let len_of = |axis| self.having(first, axis).map(|dim| dim[axis]);
        let broadcast_to = |to: &Dim, name: String| match fits(dim, to) {
            true => Ok(IndexMap::broadcast(dim, to)),
            false => Err(self.misfit(first, name, to)),
        };
        Ok(Some(match *step {
            Move::Map(ref map) => map.clone(),
            Move::Slice { axis, range } => {
                let range = within(range, len_of(axis)?)?;
                IndexMap::along(dim, axis, range.start, 1, range.len())
            }
            Move::Stride { axis, len, stride } => {
                Region::outline(&[len_of(axis)?]).strided(0, len, stride, false)?;
                let start =
                    if stride < 0 { len.saturating_sub(1) * stride.unsigned_abs() } else { 0 };
                IndexMap::along(dim, axis, start, stride, len)
            }
            Move::Invert { axis } => {
                IndexMap::along(dim, axis, len_of(axis)?.saturating_sub(1), -1, dim[axis])
            }
            Move::Pick { axis, index } => {
                within(index..=index, len_of(axis)?)?;
                let source = |k: usize| match k == axis {
                    true => Source::fixed(index),
                    false => Source::following(k - usize::from(k > axis)),
                };
                IndexMap::new(
                    Dim::from_iter([&dim[..axis], &dim[axis + 1..]].concat()),
                    (0..dim.len()).map(source),
                )
            }
            Move::InsertAxis { axis } => {
                require_axes(dim.len() + 1)?;
                if axis > dim.len() {
                    len_of(axis)?;
                }
                IndexMap::regrouping(
                    dim,
                    &Dim::from_iter([&dim[..axis], &[1], &dim[axis..]].concat()),
                )
            }
            Move::Permute(ref axes) => permutation(dim, axes)?,
            Move::SwapAxes(one, other) => {
                len_of(one.max(other))?;
                let mut axes: Dim = (0..dim.len()).collect();
                axes.swap(one, other);
                permutation(dim, &axes)?
            }
            Move::Broadcast(ref to) if to.len() < dim.len() => {
                return Err(self.misfit(first, "broadcast_to".into(), to));
            }
            Move::Broadcast(ref to) => broadcast_to(to, "broadcast_to".into())?,
            Move::BroadcastLike if *dim == self.known[arguments[1]] => IndexMap::identity(dim),
            Move::BroadcastLike => {
                broadcast_to(&self.known[arguments[1]], self.name(arguments[1]))?
            }
            Move::HeldByOutput => IndexMap::identity(dim),
            Move::Settle(usage) => match self.known.as_outputs.get(&first) {
                Some(other) => IndexMap::broadcast(dim, &other.settle(dim, usage)?),
                None => IndexMap::identity(dim),
            },
            _ => return Ok(None),
        }))
    }

    fn broadcast_all(&self, arguments: &[Id]) -> Result<Dim> {
        let mut dim = Dim::new();
        for &argument in arguments {
            let own = &self.known[argument];
            dim = broadcast(&dim, own).ok_or_else(|| {
                let clashes = |&&other: &&Id| broadcast(&self.known[other], own).is_none();
                let other = *arguments.iter().find(clashes).expect("one gave that length");
                self.misfit(argument, self.name(other), &self.known[other])
            })?;
        }
        Ok(dim)
    }

    /// The shape of a node, which must have this axis.
    fn having(&self, id: Id, axis: usize) -> Result<&Dim> {
        require_axis("", axis, self.known[id].len())
            .map_err(|_| self.known.no_such_axis(self.graph, id, axis))?;
        Ok(&self.known[id])
    }

    fn explained(&self, misfit: Misfit, arguments: &[Id]) -> Error {
        let first = arguments[0];
        match misfit {
            Misfit::NoSuchAxis(axis) => self.known.no_such_axis(self.graph, first, axis),
            Misfit::NoElements => Error::NoElements { operand: self.name(first) },
            Misfit::NotABlock(k) => Error::NotABlock {
                operand: self.name(arguments[k]),
                found: self.known[arguments[k]].to_vec(),
            },
            Misfit::Length { axis } => Error::TransformLength {
                operand: self.name(first),
                axis,
                len: self.known[first][axis],
            },
            Misfit::Window { axis, taps } => Error::FilterLength {
                operand: self.name(first),
                axis,
                len: self.known[first][axis],
                taps,
            },
            Misfit::TooManyAxes => Error::TooManyAxes { found: MAX_AXES + 1, most: MAX_AXES },
            Misfit::TooManyTerms { most } => Error::FormulaTooLarge {
                what: "indices in a scatter of floats",
                found: elements(&self.known[arguments[1]]),
                most,
            },
            Misfit::Shapes => self.misfit(arguments[1], self.name(first), &self.known[first]),
        }
    }

    /// A node's name in errors. It is named after the operand that gives it most of its shape.
    fn name(&self, id: Id) -> String {
        let (mut origin, mut is_computed) = (id, false);
        loop {
            let arguments = self.graph.arguments(origin);
            origin = match self.graph.move_of(origin) {
                Some(Move::HeldByOutput | Move::Settle(_)) => arguments[0],
                _ => match arguments
                    .iter()
                    .rev()
                    .max_by_key(|&&argument| squeezed(&self.known[argument]).len())
                {
                    Some(&largest) => {
                        is_computed = true;
                        largest
                    }
                    None => break,
                },
            };
        }
        match self.graph.nodes[origin].step {
            Step::Input(k) if is_computed => format!("a value from {}", operand_name(k)),
            Step::Input(k) => operand_name(k).into(),
            _ => "a captured number".into(),
        }
    }

    fn misfit(&self, id: Id, other: String, expected: &[usize]) -> Error {
        Error::Broadcast {
            operand: self.name(id),
            found: self.known[id].to_vec(),
            other,
            expected: expected.into(),
        }
    }
}

/// Axis k of the result is the argument's `axes[k]`.
fn permutation(dim: &Dim, axes: &[usize]) -> Result<IndexMap> {
    let source = |axis| axes.iter().position(|&own| own == axis).map(Source::following);
    match (0..dim.len()).map(source).collect::<Option<Vec<_>>>() {
        Some(sources) if axes.len() == dim.len() => {
            Ok(IndexMap::new(axes.iter().map(|&axis| dim[axis]).collect(), sources))
        }
        _ => Err(Error::NotAPermutation { axes: axes.into(), ndim: dim.len() }),
    }
}

/// NumPy's rule: the last axes line up, and one of length 1 stretches.
fn broadcast(a: &Dim, b: &Dim) -> Option<Dim> {
    let (mut longer, shorter) = if a.len() < b.len() { (b.clone(), a) } else { (a.clone(), b) };
    for (len, &other) in longer.iter_mut().rev().zip(shorter.iter().rev()) {
        match (*len, other) {
            (1, _) => *len = other,
            _ if other == 1 || other == *len => {}
            _ => return None,
        }
    }
    Some(longer)
}

/// Whether a value can be assigned to this shape. As in NumPy, it may have more axes if they are of length 1.
fn fits(value: &Dim, output: &Dim) -> bool {
    broadcast(value, output).is_some_and(|both| {
        let (extra, rest) = both.split_at(both.len() - output.len());
        *rest == **output && squeezed(extra).is_empty()
    })
}
