//! Batches: a value that was recorded for one example, computed for many.
//!
//! Each step between the examples and the value gets a *twin*, which has the batch as a new first axis. A step that
//! no example reaches has none, and so is still computed only once.

use super::between;
use super::symbol::Symbol;
use crate::formula::cores::{Collective, Filter, ProductKind, Reduction, Scan, Scatter, Transform};
use crate::formula::graph::{Function, Id, IndexMap, Move, Source, Step};
use crate::formula::types::{Axes, Dim};
use crate::region::{count, require_axes};
use crate::{ElementKind, Result};
use rustc_hash::FxHashMap;

pub(super) struct Batch<'a> {
    len: usize,
    examples: Vec<Id>,
    twins: FxHashMap<Id, Symbol<'a>>,
}

impl<'a> Batch<'a> {
    /// `pairs` has each example, followed by the batch that it stands for.
    pub fn of(pairs: &[Symbol<'a>]) -> Self {
        let twins = FxHashMap::from_iter(pairs.chunks(2).map(|pair| (pair[0].id, pair[1])));
        Self { len: pairs[1].dim()[0], examples: twins.keys().copied().collect(), twins }
    }

    pub fn whole_of(&mut self, y: Symbol<'a>) -> Result<Symbol<'a>> {
        let shaped = y.algebra.shaped.borrow();
        let path = between(&self.examples, &[y.id], |id| shaped.graph.arguments(id));
        drop(shaped);
        for node in path.into_iter().map(|id| y.algebra.symbol(id)) {
            if !self.twins.contains_key(&node.id) {
                let twin = self.twin(node)?;
                self.twins.insert(node.id, twin);
            }
        }
        self.each(y)
    }

    /// A shape with the batch axis put in front.
    fn dim(&self, own: &[usize]) -> Result<Dim> {
        require_axes(own.len() + 1)?;
        let dim = Dim::from_iter([&[self.len], own].concat());
        count(&dim).map(|_| dim)
    }

    /// A node's twin. A node that has none is broadcast along the batch axis.
    fn each(&self, node: Symbol<'a>) -> Result<Symbol<'a>> {
        let dim = self.dim(&node.dim())?;
        Ok(self.twins.get(&node.id).copied().unwrap_or_else(|| node.broadcast(&dim)))
    }

    fn map(&self, map: &IndexMap) -> Result<IndexMap> {
        let shifted = |source: &Source| Source {
            follows: source.follows.map(|(axis, step)| (axis + 1, step)),
            ..*source
        };
        let sources = [Source::following(0)].into_iter().chain(map.sources.iter().map(shifted));
        Ok(IndexMap::new(self.dim(&map.dim)?, sources))
    }

    fn twin(&self, node: Symbol<'a>) -> Result<Symbol<'a>> {
        let (given, dim) = (node.arguments(), self.dim(&node.dim())?);
        let all = || given.iter().map(|&own| self.each(own)).collect::<Result<Vec<_>>>();
        let step = match (node.step(), node.own_move()) {
            (Step::Gather(axis), _) => return self.gathered(axis, given[0], given[1]),
            (Step::Collective(collective), _) => return self.collected(collective, &given, &dim),
            (_, Some(Move::Map(map))) => Move::Map(self.map(&map)?),
            (_, Some(Move::Overlay(part))) => Move::Overlay(self.map(&part)?),
            (_, Some(Move::Roll { axis, shift })) => Move::Roll { axis: axis + 1, shift },
            (_, Some(_)) => Move::Reshape(dim),
            (function, None) => return Ok(node.algebra.push(function, &all()?)),
        };
        let arguments = all()?;
        Ok(Symbol::moved(step, &arguments))
    }

    fn collected(&self, step: Collective, given: &[Symbol<'a>], dim: &Dim) -> Result<Symbol<'a>> {
        let mut arguments = given.iter().map(|&own| self.each(own)).collect::<Result<Vec<_>>>()?;
        let step = match step {
            Collective::Reduction(own) => {
                let reduced = (0..given[0].dim().len()).filter(|&axis| own.axes.has(axis));
                let axes = Axes::Mask(reduced.map(|axis| 2 << axis).sum());
                Collective::Reduction(Reduction { axes, ..own })
            }
            Collective::Transform(own) => {
                Collective::Transform(Transform { axis: own.axis + 1, ..own })
            }
            Collective::Scan(own) => Collective::Scan(Scan { axis: own.axis + 1, ..own }),
            Collective::Filter(own) => {
                let (taps, ndims) = (given[1].dim(), [0, 1].map(|k| given[k].dim().len()));
                let len = |axis| own.axis_of_taps(axis, ndims).map_or(1, |axis| taps[axis]);
                let along_all = Dim::from_iter((0..ndims[0]).map(len));
                arguments[1] = arguments[1].reshaped(&self.dim(&along_all)?);
                let earlier_axis = own.earlier_axis.map(|axis| axis + 1);
                Collective::Filter(Filter { axis: own.axis + 1, earlier_axis, ..own })
            }
            Collective::Product(own) => return product(own.kind, arguments[0], arguments[1], dim),
            Collective::Scatter(own) => return self.scattered(own, given[0], given[1], dim),
        };
        given[0].algebra.try_push(Step::Collective(step), &arguments)
    }

    fn gathered(&self, axis: usize, values: Symbol<'a>, places: Symbol<'a>) -> Result<Symbol<'a>> {
        let (values, places) = match [values, places].map(|own| self.twins.get(&own.id)) {
            [_, None] => return Ok(self.each(values)?.gathered(axis + 1, places)),
            [None, Some(&places)] => (values, places),
            [Some(&all), Some(&places)] => {
                let (mut joined, len) = (values.dim(), values.dim()[axis]);
                joined[axis] *= self.len;
                (with_axis_moved(all, 0, axis).reshaped(&joined), end_to_end(places, len))
            }
        };
        Ok(with_axis_moved(values.gathered(axis, places), axis, 0))
    }

    fn scattered(
        &self,
        scatter: Scatter,
        terms: Symbol<'a>,
        places: Symbol<'a>,
        dim: &Dim,
    ) -> Result<Symbol<'a>> {
        let (axis, mut all) = (usize::from(scatter.axis), self.each(terms)?);
        if terms.dim().is_empty() {
            all = all.reshaped(&self.dim(&vec![1; places.dim().len()])?);
        }
        let made = |scatter, arguments: [Symbol; 2]| {
            terms.algebra.try_push(Step::Collective(Collective::Scatter(scatter)), &arguments)
        };
        let Some(&places) = self.twins.get(&places.id) else {
            return made(Scatter { axis: scatter.axis + 1, ..scatter }, [all, places]);
        };
        let bins = made(
            Scatter { len: self.len * scatter.len, ..scatter },
            [with_axis_moved(all, 0, axis), end_to_end(places, scatter.len)],
        )?;
        let mut apart = dim.clone();
        apart[..=axis].rotate_left(1);
        Ok(with_axis_moved(bins.reshaped(&apart), axis, 0))
    }
}

/// A batch of block products, written as a reduction, because the product core takes only two axes.
fn product<'a>(kind: ProductKind, x: Symbol<'a>, y: Symbol<'a>, dim: &Dim) -> Result<Symbol<'a>> {
    let terms = Dim::from_iter([&x.dim()[..], &y.dim()[2..]].concat());
    count(&terms)?;
    let spread = |own: Symbol<'a>, axes: [usize; 3]| {
        own.mapped(IndexMap::new(terms.clone(), axes.map(Source::following)))
    };
    let x = spread(x, [0, 1, 2]);
    let ProductKind::Dot { conjugates } = kind else {
        return Ok((x * spread(y, [0, 2, 3])).summed(Axes::Mask(1 << 2)));
    };
    let y = spread(y, [0, 1, 3]);
    let total = if conjugates { x.mul_conj(y) } else { x * y }.summed(Axes::Mask(1 << 1));
    // A dot product's node has an axis of partial sums. The total takes the first of them, and the rest are zero.
    Ok(total.reshaped(&Dim::from_iter([dim[0], 1, dim[2], dim[3]])).resized(1, dim[1]))
}

/// Turns each example's indices into indices along all the examples' axes of `len` elements, laid end to end. An index
/// that is out of range stays out of range.
fn end_to_end(places: Symbol, len: usize) -> Symbol {
    let (dim, own) =
        (places.dim(), Symbol::function(Function::Reinterpret(ElementKind::U64), &[places]));
    let examples = places.algebra.push(Step::Range(dim[0]), &[]);
    let first =
        examples.whole_mul(own.whole(len)).mapped(IndexMap::new(dim, [Source::following(0)]));
    let moved = own.less(own.whole(len)).select(own.whole_add(first), own.whole(usize::MAX));
    Symbol::function(Function::Reinterpret(ElementKind::I64), &[moved])
}

fn with_axis_moved(x: Symbol, from: usize, to: usize) -> Symbol {
    let (dim, mut order) = (x.dim(), Vec::from_iter(0..x.dim().len()));
    order.remove(from);
    order.insert(to, from);
    let source = |axis| order.iter().position(|&own| own == axis).map(Source::following);
    x.mapped(IndexMap::new(
        order.iter().map(|&axis| dim[axis]).collect(),
        (0..dim.len()).filter_map(source),
    ))
}
