//! A graph whose shapes are known, and the verifier of what later stages rely on.

use super::Dims;
use crate::formula::graph::{Function, Graph, Id, IndexMap, Move, Step};
use crate::formula::types::{Bits, Dim, Type, elements};
use std::fmt;

/// A graph, and the shape of each node. [`Shaped::verify`] lists what holds of it.
pub struct Shaped {
    pub graph: Graph,
    pub dims: Dims,
}

impl Shaped {
    /// A graph with no nodes, and with the arrays and captured numbers of `like`.
    pub fn empty(like: &Graph) -> Self {
        Self { graph: like.without_nodes(), dims: Dims::default() }
    }

    /// Adds a node whose types and shapes are known to fit.
    pub fn push(&mut self, step: Step, arguments: &[Id]) -> Id {
        self.try_push(step, arguments).expect("the shapes have been checked")
    }

    /// Adds a node whose shape may exceed a limit. After an error the graph must not be used.
    pub fn try_push(&mut self, step: Step, arguments: &[Id]) -> crate::Result<Id> {
        let id = self.graph.push(step, arguments).expect("the builder checked the types");
        self.dims.catch_up(&self.graph).map(|()| id)
    }

    pub fn push_move(&mut self, new: Move, arguments: &[Id]) -> Id {
        let step = self.graph.step_of(new);
        self.push(step, arguments)
    }

    pub fn broadcast(&mut self, id: Id, to: &Dim) -> Id {
        match self.dims[id] == *to {
            true => id,
            false => self.push_move(Move::Map(IndexMap::broadcast(&self.dims[id], to)), &[id]),
        }
    }

    /// Adds an elementwise function. The other arguments are broadcast to the shape of the first.
    pub fn function(&mut self, function: Function, arguments: &[Id]) -> Id {
        let dim = self.dims[arguments[0]].clone();
        let arguments =
            Vec::from_iter(arguments.iter().map(|&argument| self.broadcast(argument, &dim)));
        self.push(Step::Function(function), &arguments)
    }

    pub fn zeros(&mut self, ty: Type, dim: &Dim) -> Id {
        let Type::Element(ty) = ty else { unreachable!("the builder moves no pair") };
        let mut zero = self.push(Step::Constant(Bits::default(), ty.kind), &[]);
        if ty.numbers > 1 {
            zero = self.push(Step::Function(Function::Array), &vec![zero; ty.numbers.into()]);
        }
        self.broadcast(zero, dim)
    }

    /// `whole`, with its elements from `start` on along an axis replaced by `part`.
    pub fn overlay(&mut self, whole: Id, part: Id, axis: usize, start: usize) -> Id {
        let map = IndexMap::along(&self.dims[whole], axis, start, 1, self.dims[part][axis]);
        self.push_move(Move::Overlay(map), &[whole, part])
    }

    /// Crops an axis, or pads it with zeros.
    pub fn resized(&mut self, x: Id, axis: usize, len: usize) -> Id {
        let mut dim = self.dims[x].clone();
        if len <= dim[axis] {
            return self.push_move(Move::Map(IndexMap::along(&dim, axis, 0, 1, len)), &[x]);
        }
        dim[axis] = len;
        let zeros = self.zeros(self.graph.nodes[x].ty, &dim);
        self.overlay(zeros, x, axis, 0)
    }

    pub fn len(&self) -> usize {
        self.graph.nodes.len()
    }

    pub fn step(&self, id: Id) -> Step {
        self.graph.nodes[id].step
    }

    pub fn map_of(&self, id: Id) -> Option<&IndexMap> {
        if let Some(Move::Map(map)) = self.graph.move_of(id) { Some(map) } else { None }
    }

    /// The size of one element of a node.
    pub fn element_bytes(&self, id: Id) -> usize {
        self.graph.nodes[id].ty.size()
    }

    /// Whether element k of a node, counted row-major, needs only element k of this argument.
    pub fn reads_in_order(&self, id: Id, argument: Id) -> bool {
        match (self.step(id), self.graph.move_of(id)) {
            (Step::Function(_), _) | (_, Some(Move::Reshape(_))) => true,
            (_, Some(Move::Map(map))) => map.keeps_order(&self.dims[argument]),
            _ => false,
        }
    }

    /// Checks the invariants that later stages rely on, and describes the first that is broken.
    pub fn verify(&self) -> Result<(), String> {
        let Self { graph, dims } = self;
        let found = Dims::of(graph).map_err(|error| error.to_string())?;
        for id in 0..self.len() {
            let (step, arguments) = (self.step(id), graph.arguments(id));
            let require =
                |holds, rule| if holds { Ok(()) } else { Err(format!("v{id} must {rule}")) };
            require(arguments.iter().all(|&argument| argument < id), "follow its arguments")?;
            require(
                graph.type_of(step, arguments) == Some(graph.nodes[id].ty),
                "have its step's type",
            )?;
            require(found[id] == dims[id], "have its step's shape")?;
            let is_explicit = !matches!(step, Step::Index(_) | Step::Count(_))
                && graph.move_of(id).is_none_or(Move::is_explicit);
            require(is_explicit, "be an explicit step")?;
            match (step, graph.move_of(id)) {
                (Step::Function(_), _) => {
                    require(
                        arguments.iter().all(|&argument| dims[argument] == dims[id]),
                        "not broadcast",
                    )?;
                }
                (_, Some(Move::Map(map))) => {
                    require(stays_inside(map, &dims[arguments[0]]), "stay in range")?
                }
                (_, Some(Move::Overlay(map))) => {
                    require(
                        stays_inside(map, &dims[id]) && map.dim == dims[arguments[1]],
                        "cover a part",
                    )?;
                }
                _ => {}
            }
        }
        let has_its_shape = |k: usize| {
            graph.arrays[k].assigned.is_none_or(|id| {
                dims[id] == graph.arrays[k].dim
                    && graph.nodes[id].ty.size() == graph.arrays[k].ty.size()
            })
        };
        match (0..graph.arrays.len()).find(|&k| !has_its_shape(k)) {
            Some(k) => Err(format!("operand {k} must be assigned its own type and shape")),
            None if graph.returned.iter().all(|&id| dims[id].is_empty()) => Ok(()),
            None => Err("a returned value must have no axes".into()),
        }
    }
}

fn stays_inside(map: &IndexMap, dim: &Dim) -> bool {
    let is_inside = |axis: usize| {
        let (low, high, _) = map.reach(axis);
        0 <= low && high < dim[axis] as i128
    };
    map.sources.len() == dim.len() && (elements(&map.dim) == 0 || (0..dim.len()).all(is_inside))
}

impl fmt::Display for Shaped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.graph.write(f, &self.dims.dims)
    }
}
