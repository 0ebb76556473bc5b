//! Finding the pencils that a transform can skip: those that are all padding, and those that are cropped away.
//! The transform of zeros is +0 everywhere, so no bit changes.

use crate::formula::cores::Collective;
use crate::formula::graph::{Function, Id, IndexMap, Move, Source, Step};
use crate::formula::shape::Shaped;
use crate::formula::types::{Bits, Dim};
use std::ops::Range;

/// A range along each axis of a value.
#[derive(Clone)]
pub struct Bounds(Vec<Range<usize>>);

impl Bounds {
    fn whole(dim: &[usize]) -> Self {
        Self(dim.iter().map(|&len| 0..len).collect())
    }

    fn combined(
        &self,
        other: &Self,
        each: impl Fn(&Range<usize>, &Range<usize>) -> Range<usize>,
    ) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(one, other)| each(one, other)).collect())
    }

    /// The bounds on the argument's elements that a map reads for these elements of its result. `self` must not be
    /// empty.
    fn behind(&self, map: &IndexMap) -> Self {
        let range = |&Source { start, follows }: &Source| {
            let Some((axis, step)) = follows else { return start..start + 1 };
            let ends = [self.0[axis].start, self.0[axis].end - 1]
                .map(|k| start.wrapping_add_signed(step * k as isize));
            ends[0].min(ends[1])..ends[0].max(ends[1]) + 1
        };
        Self(map.sources.iter().map(range).collect())
    }

    /// The map that picks these pencils, each whole, from a value of this shape.
    pub fn map_of(&self, dim: &[usize], axis: usize) -> IndexMap {
        let range = |own: usize| if own == axis { 0..dim[own] } else { self.0[own].clone() };
        let source = |own: usize| Source { start: range(own).start, ..Source::following(own) };
        IndexMap::new(
            Dim::from_iter((0..dim.len()).map(|own| range(own).len())),
            (0..dim.len()).map(source),
        )
    }
}

/// For each node, bounds on the elements that the formula's results depend on, or `None` if they depend on none.
pub fn needed(shaped: &Shaped) -> Vec<Option<Bounds>> {
    let whole =
        |id: Id| Some(Bounds::whole(&shaped.dims[id])).filter(|_| !shaped.dims[id].contains(&0));
    let mut needed = vec![None; shaped.len()];
    shaped.graph.roots().for_each(|root| needed[root] = whole(root));
    for id in (0..shaped.len()).rev() {
        let Some(own) = needed[id].clone() else { continue };
        for &argument in shaped.graph.arguments(id) {
            let Some(mut theirs) = whole(argument) else { continue };
            match (shaped.step(id), shaped.map_of(id)) {
                // A user's operation may be stored whole, and must never meet the zeros that stand for skipped pencils.
                (Step::Function(Function::Custom(_)), _) => {}
                (Step::Function(_), ..) => theirs = own.clone(),
                (_, Some(map)) => theirs = own.behind(map),
                (Step::Collective(Collective::Transform(transform)), _) => {
                    let others = (0..own.0.len()).filter(|&axis| axis != transform.axis.into());
                    others.for_each(|axis| theirs.0[axis] = own.0[axis].clone());
                }
                _ => {}
            }
            let either = |one: &Range<usize>, other: &Range<usize>| {
                one.start.min(other.start)..one.end.max(other.end)
            };
            needed[argument] = Some(
                needed[argument]
                    .as_ref()
                    .map_or_else(|| theirs.clone(), |known| theirs.combined(known, either)),
            );
        }
    }
    needed
}

/// The pencils of x along an axis that are needed, and may have something other than zeros.
pub fn worth_computing(
    shaped: &Shaped,
    x: Id,
    axis: usize,
    needed: Option<&Bounds>,
) -> Option<Bounds> {
    let both = |one: &Range<usize>, other: &Range<usize>| {
        one.start.max(other.start)..one.end.min(other.end)
    };
    let mut bounds = needed?.combined(&inside_the_padding(shaped, x)?, both);
    bounds.0[axis] = 0..1;
    bounds.0.iter().all(|range| !range.is_empty()).then_some(bounds)
}

/// Bounds on the elements of x that are not zero padding, or `None` if it is all padding.
fn inside_the_padding(shaped: &Shaped, mut x: Id) -> Option<Bounds> {
    let is_zeros = |id: Id| {
        let constant = shaped.map_of(id).map(|_| shaped.step(shaped.graph.arguments(id)[0]));
        matches!(constant, Some(Step::Constant(bits, _)) if bits == Bits::default())
    };
    let mut parts = Vec::new();
    while let (Some(Move::Overlay(part)), &[whole, inner]) =
        (shaped.graph.move_of(x), shaped.graph.arguments(x))
        && is_zeros(whole)
    {
        parts.push(part);
        x = inner;
    }
    let innermost =
        Some(Bounds::whole(&shaped.dims[x])).filter(|_| !shaped.dims[x].contains(&0))?;
    Some(parts.into_iter().rev().fold(innermost, |bounds, part| bounds.behind(part)))
}
