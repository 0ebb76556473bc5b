//! From a recorded graph to one in which every broadcast and every move is explicit.

use super::{Dims, Shaped};
use crate::formula::graph::{Graph, Id, IndexMap, Move, Source, Step};
use crate::formula::types::{Bits, Dim, squeezed};
use crate::{ElementKind, Error, Result};

pub fn shaped(recorded: &Graph) -> Result<Shaped> {
    let dims = Dims::of(recorded)?;
    dims.check_roots(recorded)?;
    let mut rewriter = Rewriter { recorded, dims, new: Shaped::empty(recorded), ids: Vec::new() };
    for id in 0..recorded.nodes.len() {
        let new = rewriter.node(id)?;
        rewriter.ids.push(new);
    }

    let Rewriter { mut new, ids, .. } = rewriter;
    for (k, array) in recorded.arrays.iter().enumerate() {
        new.graph.arrays[k].assigned = array.assigned.map(|id| new.broadcast(ids[id], &array.dim));
    }
    new.graph.returned =
        recorded.returned.iter().map(|&id| new.broadcast(ids[id], &Dim::new())).collect();
    debug_assert_eq!(new.verify(), Ok(()));
    Ok(new)
}

struct Rewriter<'a> {
    recorded: &'a Graph,
    dims: Dims,
    new: Shaped,
    /// What each recorded node has become.
    ids: Vec<Id>,
}

impl Rewriter<'_> {
    fn node(&mut self, id: Id) -> Result<Id> {
        let (recorded, dim) = (self.recorded, self.dims[id].clone());
        let mut arguments: Vec<_> =
            recorded.arguments(id).iter().map(|&old| self.ids[old]).collect();
        let new = &mut self.new;
        Ok(match recorded.nodes[id].step {
            Step::Input(k) => new.push(Step::Input(recorded.arrays[k].same_as.unwrap_or(k)), &[]),
            Step::Index(axis) => {
                let range = new.push(Step::Range(dim[axis]), &[]);
                new.push_move(Move::Map(IndexMap::new(dim, [Source::following(axis)])), &[range])
            }
            Step::Count(axes) => {
                let (terms, _) = axes.split(&new.dims[arguments[0]]);
                new.push(Step::Constant(Bits::of(terms as u64), ElementKind::U64), &[])
            }
            Step::Move(k) => return self.moved(id, &recorded.moves[k], &arguments),
            step => {
                if let Step::Function(_) = step {
                    arguments
                        .iter_mut()
                        .for_each(|argument| *argument = new.broadcast(*argument, &dim));
                }
                new.push(step, &arguments)
            }
        })
    }

    fn moved(&mut self, id: Id, step: &Move, arguments: &[Id]) -> Result<Id> {
        let (dim, first) = (self.dims[id].clone(), arguments[0]);
        if let Some(map) = self.dims.map_of(self.recorded, id) {
            return Ok(self.new.push_move(Move::Map(map), &[first]));
        }
        let (from, new) = (self.new.dims[first].clone(), &mut self.new);
        Ok(match *step {
            Move::Reshape(_) if squeezed(&from) == squeezed(&dim) => {
                new.push_move(Move::Map(IndexMap::regrouping(&from, &dim)), &[first])
            }
            Move::Pad { axis, before, .. } => {
                let zeros = new.zeros(new.graph.nodes[first].ty, &dim);
                new.overlay(zeros, first, axis, before)
            }
            Move::Concatenate { axis } => {
                let zeros = new.zeros(new.graph.nodes[first].ty, &dim);
                let padded = new.overlay(zeros, first, axis, 0);
                new.overlay(padded, arguments[1], axis, from[axis])
            }
            Move::AssignPart => {
                let part = self.part_of(id)?;
                let value = self.new.broadcast(arguments[2], &part.dim);
                self.new.push_move(Move::Overlay(part), &[first, value])
            }
            _ => new.push_move(step.clone(), arguments),
        })
    }

    /// Composes the moves that select an assigned part from its whole into a single map.
    fn part_of(&self, assignment: Id) -> Result<IndexMap> {
        let &[whole, mut part, _] = self.recorded.arguments(assignment) else {
            unreachable!("it has three")
        };
        let mut map = IndexMap::identity(&self.dims[part]);
        while part != whole {
            if let Some(&Move::Stride { len: 2.., stride: 0, .. }) = self.recorded.move_of(part) {
                return Err(Error::RepeatedElement { stride: 0, least: 1 });
            }
            map = map
                .after(&self.dims.map_of(self.recorded, part).expect("`VarMut` makes only maps"));
            part = self.recorded.arguments(part)[0];
        }
        Ok(map)
    }
}
