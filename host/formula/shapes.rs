//! Gives each node its shape, joins those that are the same, and cuts the graph where a total must
//! be finished before the rest can go on.

use super::graph::{Dim, Graph, Id, NAMES, Node, Over, Step};
use super::product::Product;
use crate::view::{count, require_axes, require_axis};
use crate::{Error, Result};
use rustc_hash::FxHashMap;

/// The pass that makes a total. Elementwise steps on the total, while they keep its shape, are done
/// at that pass's end.
#[derive(Clone, PartialEq, Eq)]
pub struct Source {
    /// The shape of the terms, [`squeezed`].
    pub space: Dim,
    /// A bit for each axis of that which is summed over.
    pub reduced: u8,
    /// If the pass makes a product, that and its factors.
    pub product: Option<(Product, [Id; 2])>,
    /// The longest chain of totals that leads to this one.
    depth: usize,
}

pub struct Shaped {
    pub step: Step,
    pub bytes: usize,
    pub arguments: Vec<Id>,
    pub dim: Dim,
    pub source: Option<Source>,
    depth: usize,
    /// An operand that its shape comes from, for errors.
    origin: Option<usize>,
}

/// Each node follows its arguments.
#[derive(Default)]
pub struct Shapes {
    pub nodes: Vec<Shaped>,
    /// Each output's number, and its value.
    pub assigned: Vec<(usize, Id)>,
    pub returned: Vec<Id>,
    /// What each node of the graph became.
    ids: Vec<Id>,
    known: FxHashMap<(Step, usize, Vec<Id>), Id>,
}

/// A shape without its axes of length 1, along which nothing moves.
pub fn squeezed(dim: &[usize]) -> Dim {
    dim.iter().copied().filter(|&len| len != 1).collect()
}

impl Shapes {
    pub fn of(graph: &Graph) -> Result<Self> {
        let (mut shapes, mut ids) = (Self::default(), Vec::with_capacity(graph.nodes.len()));
        for node in &graph.nodes {
            let arguments = graph.arguments(node).iter().map(|&argument| ids[argument]).collect();
            let id = shapes.add(graph, node, arguments)?;
            let is_copied = matches!(node.step, Step::Operand(k) if graph.copied >> k & 1 == 1);
            ids.push(if is_copied { shapes.stored(id) } else { id });
        }
        for (k, operand) in graph.operands.iter().enumerate() {
            if let Some(value) = operand.assigned {
                let value =
                    shapes.fitted(ids[value], shapes.nodes[ids[k]].dim.clone(), NAMES[k])?;
                shapes.assigned.push((k, value));
            }
        }
        for &value in &graph.returned {
            let Shaped { dim, .. } = &shapes.nodes[ids[value]];
            if !squeezed(dim).is_empty() {
                return Err(Error::NotOneElement {
                    operand: shapes.name(ids[value]),
                    found: dim.to_vec(),
                });
            }
            shapes.returned.push(ids[value]);
        }
        Ok(Self { ids, ..shapes })
    }

    /// The shape of a node of the graph.
    pub fn dim_of(&self, node: Id) -> Dim {
        self.nodes[self.ids[node]].dim.clone()
    }

    fn add(
        &mut self,
        graph: &Graph,
        &Node { step, bytes, .. }: &Node,
        mut arguments: Vec<Id>,
    ) -> Result<Id> {
        // A product reads its factors straight from memory.
        for argument in arguments.iter_mut().filter(|_| matches!(step, Step::Product(_))) {
            if !matches!(self.nodes[*argument].step, Step::Operand(_) | Step::Stored) {
                *argument = self.stored(*argument);
            }
        }
        let dim = self.dim(graph, step, &arguments)?;
        count(&dim)?;
        let given = || arguments.iter().map(|&argument| &self.nodes[argument]);
        let origin = match step {
            Step::Operand(k) => Some(k),
            _ => given()
                .rev()
                .max_by_key(|node| squeezed(&node.dim).len())
                .and_then(|node| node.origin),
        };
        let depth = given().map(|node| node.depth).max().unwrap_or(0);
        let source = match step {
            Step::Part(0) if self.nodes[arguments[0]].bytes == bytes => return Ok(arguments[0]),
            Step::Total(_, over) => {
                let terms = &self.nodes[arguments[0]].dim;
                let moving = (0..terms.len()).rev().filter(|&k| terms[k] != 1);
                let reduced = moving.fold(0, |bits, k| bits << 1 | u8::from(over.has(k)));
                Some(Source { space: squeezed(terms), reduced, product: None, depth: depth + 1 })
            }
            Step::Product(product) => {
                let product = Some((product, [arguments[0], arguments[1]]));
                Some(Source { space: squeezed(&dim), reduced: 0, product, depth: depth + 1 })
            }
            Step::Index(_) | Step::Len(_) | Step::Roll { .. } | Step::Take(_) => None,
            _ => given()
                .filter(|node| squeezed(&node.dim) == squeezed(&dim))
                .filter_map(|node| node.source.clone())
                .max_by_key(|source| source.depth),
        };
        for argument in arguments.iter_mut().filter(|_| !step.needs_only_a_shape()) {
            if self.nodes[*argument].source.as_ref().is_some_and(|own| Some(own) != source.as_ref())
            {
                *argument = self.stored(*argument);
            }
        }
        let depth = source.as_ref().map_or(depth, |source| depth.max(source.depth));
        Ok(self.intern(Shaped { step, bytes, arguments, dim, source, depth, origin }))
    }

    fn dim(&self, graph: &Graph, step: Step, arguments: &[Id]) -> Result<Dim> {
        let having = |axis: usize| {
            let dim = self.nodes[arguments[0]].dim.clone();
            require_axis(&self.name(arguments[0]), axis, dim.len()).map(|()| dim)
        };
        if let Step::Len(Over::Axis(axis)) | Step::Total(_, Over::Axis(axis)) = step {
            having(axis)?;
        }
        Ok(match step {
            Step::Operand(k) => graph.operands[k].axes.iter().map(|&(len, _)| len).collect(),
            Step::Index(axis) | Step::Roll { axis, .. } => having(axis)?,
            Step::Len(_) => Dim::new(),
            Step::InsertAxis(axis) => {
                let mut dim = self.nodes[arguments[0]].dim.clone();
                require_axes(dim.len() + 1)?;
                if axis > dim.len() {
                    having(axis)?;
                }
                dim.insert(axis, 1);
                dim
            }
            Step::Take(axis) => {
                let (dim, indices) = (having(axis)?, &self.nodes[arguments[1]].dim);
                require_axes(dim.len() - 1 + indices.len())?;
                dim[..axis].iter().chain(indices).chain(&dim[axis + 1..]).copied().collect()
            }
            Step::Total(total, over) => {
                let (terms, kept) = over.split(&self.nodes[arguments[0]].dim);
                if terms == 0 && total.name.0 == "largest" {
                    return Err(Error::NoElements { operand: self.name(arguments[0]) });
                }
                kept
            }
            Step::Product(product) => {
                let block = |id: Id| match self.nodes[id].dim[..] {
                    [rows, columns] => Ok([rows, columns]),
                    ref dim => {
                        Err(Error::NotABlock { operand: self.name(id), found: dim.to_vec() })
                    }
                };
                let (first, second) = (block(arguments[0])?, block(arguments[1])?);
                if second != product.second(first, second[1]) {
                    return Err(self.misfit(arguments[1], self.name(arguments[0]), &first));
                }
                product.dim(first, second[1], arguments[0] == arguments[1])
            }
            _ => {
                let mut dim = Dim::new();
                for (k, &argument) in arguments.iter().enumerate() {
                    let own = &self.nodes[argument].dim;
                    dim = broadcast(&dim, own).ok_or_else(|| {
                        let clashes =
                            |&&other: &&Id| broadcast(&self.nodes[other].dim, own).is_none();
                        let other =
                            *arguments[..k].iter().find(clashes).expect("one gave that length");
                        self.misfit(argument, self.name(other), &self.nodes[other].dim)
                    })?;
                }
                dim
            }
        })
    }

    /// A value as an output of this shape takes it. As in NumPy, it may have more axes if they are of length 1.
    fn fitted(&mut self, value: Id, dim: Dim, output: &str) -> Result<Id> {
        let Shaped { dim: own, source, .. } = &self.nodes[value];
        let fits = |both: Dim| {
            let (extra, rest) = both.split_at(both.len() - dim.len());
            *rest == *dim && squeezed(extra).is_empty()
        };
        if !broadcast(own, &dim).is_some_and(fits) {
            return Err(self.misfit(value, output.into(), &dim));
        }
        Ok(if source.is_some() && squeezed(own) != squeezed(&dim) {
            self.stored(value)
        } else {
            value
        })
    }

    fn stored(&mut self, value: Id) -> Id {
        let Shaped { bytes, ref dim, depth, origin, .. } = self.nodes[value];
        self.intern(Shaped {
            step: Step::Stored,
            bytes,
            arguments: vec![value],
            dim: dim.clone(),
            source: None,
            depth,
            origin,
        })
    }

    fn intern(&mut self, node: Shaped) -> Id {
        *self.known.entry((node.step, node.bytes, node.arguments.clone())).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    fn name(&self, id: Id) -> String {
        match (self.nodes[id].step, self.nodes[id].origin) {
            (Step::Operand(k), _) => NAMES[k].into(),
            (_, Some(k)) => format!("a value from {}", NAMES[k]),
            (_, None) => "a captured number".into(),
        }
    }

    fn misfit(&self, id: Id, other: String, expected: &[usize]) -> Error {
        Error::Broadcast {
            operand: self.name(id),
            found: self.nodes[id].dim.to_vec(),
            other,
            expected: expected.into(),
        }
    }
}

impl Step {
    pub fn needs_only_a_shape(self) -> bool {
        matches!(self, Self::Index(_) | Self::Len(_))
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
