//! The links of moves and gathers. Each is linear already, so it needs only its transpose.

use super::link::{Linear, Link};
use super::symbol::Symbol;
use crate::formula::cores::{Collective, Reduction, Scatter, ScatterKind};
use crate::formula::graph::{IndexMap, Move, Shift, Source, Step};
use crate::formula::types::{Axes, Bits, Dim, elements};
use crate::{ElementKind, Result};

/// From this length on, the transpose of a broadcast sums each row before it sums along other axes.
const LONG_ROW: usize = 512;

/// How many earlier overlays `accumulated` compares a new one with, before it falls back on an addition.
const MOST_PARTS: usize = 4096;

pub fn links<'a>(node: Symbol<'a>) -> Result<Vec<Link<'a>>> {
    let (arguments, own) = (node.arguments(), node.own_move());
    let from = arguments[0].dim();
    if let Step::Gather(axis) = node.step() {
        // Its transpose is a scatter, which has a limit on its terms that a gather has not.
        let terms = node.algebra.zero(ElementKind::F32).broadcast(&node.dim());
        node.algebra.try_push(scatter_of(terms, axis, from[axis]), &[terms, arguments[1]])?;
    }
    let of_argument = |k: usize| match (own.clone(), node.step()) {
        (Some(Move::Map(map)), _) => mapping(map, from.clone()),
        (Some(Move::Reshape(to)), _) => {
            let from = from.clone();
            Linear::new(move |x| x.reshaped(&to), move |x| x.reshaped(&from))
        }
        (Some(Move::Roll { axis, shift }), _) => {
            Linear::new(move |x| x.rolled(axis, shift), move |x| x.rolled_back(axis, shift))
        }
        (Some(Move::Overlay(part)), _) if k == 0 => {
            Linear::symmetric(move |x: Symbol<'a>| x.overlaid(&part, x.zero())).picking(true)
        }
        (Some(Move::Overlay(part)), _) => mapping(part, from.clone()).turned(),
        (None, Step::Gather(axis)) => gathering(axis, arguments[1], from[axis]),
        _ => unreachable!("the shape stage leaves no other move"),
    };
    let moved = if own.is_some() { arguments.len() } else { 1 };
    let each = (0..moved).flat_map(|k| (0..node.slots()).map(move |slot| (k, slot)));
    let link = |(k, slot): (usize, usize)| Link {
        from: (arguments[k].id, slot),
        to: slot,
        maps: vec![of_argument(k)],
    };
    Ok(each.map(link).collect())
}

/// An index map of an argument of the shape `from`, as a linear map.
pub fn mapping<'a>(map: IndexMap, from: Dim) -> Linear<'a> {
    let (picks, back) =
        (elements(&order_of(&map).dim) < elements(&from) || map.dim.contains(&0), map.clone());
    Linear::new(move |x| x.mapped(map.clone()), move |x| x.unmapped(&back, &from)).picking(picks)
}

pub fn broadcasting<'a>(from: Dim, to: &Dim) -> Linear<'a> {
    mapping(IndexMap::broadcast(&from, to), from)
}

/// The map that broadcasts a reduction's totals back to the shape of its terms.
pub fn spreading(axes: Axes, terms: &Dim) -> IndexMap {
    IndexMap::new(
        terms.clone(),
        (0..terms.len()).filter(|&axis| !axes.has(axis)).map(Source::following),
    )
}

pub fn summing<'a>(axes: Axes, terms: &Dim) -> Linear<'a> {
    mapping(spreading(axes, terms), axes.split(terms).1).turned()
}

/// A gather from an axis of `len` elements. Its transpose is a scatter.
pub fn gathering<'a>(axis: usize, places: Symbol<'a>, len: usize) -> Linear<'a> {
    let scatter = move |x: Symbol<'a>| x.algebra.push(scatter_of(x, axis, len), &[x, places]);
    Linear::new(move |x| x.gathered(axis, places), scatter).picking(true)
}

fn scatter_of(terms: Symbol, axis: usize, len: usize) -> Step {
    let mut all = terms.algebra.toolkit.scatters.iter().copied();
    let kind = ScatterKind::Asked(all.find(|rows| rows.part == terms.kind().part()));
    Step::Collective(Collective::Scatter(Scatter { kind, axis: axis as u8, len }))
}

/// The part of its argument that a map reads, with the argument's own order of axes.
fn order_of(map: &IndexMap) -> IndexMap {
    let len = |source: &Source| source.follows.map_or(1, |(axis, _)| map.dim[axis]);
    let source = |(own, source): (usize, &Source)| Source {
        follows: source.follows.map(|(_, step)| (own, step)),
        ..*source
    };
    IndexMap::new(map.sources.iter().map(len).collect(), map.sources.iter().enumerate().map(source))
}

impl Symbol<'_> {
    pub fn mapped(self, map: IndexMap) -> Self {
        Self::moved(Move::Map(map), &[self])
    }

    /// The transpose of a map: what it repeats is summed, and what it leaves out is zero.
    pub fn unmapped(self, map: &IndexMap, from: &Dim) -> Self {
        let follower = |axis| {
            map.sources.iter().position(|source| source.follows.is_some_and(|own| own.0 == axis))
        };
        let is_repeated = |axis: usize| map.dim[axis] != 1 && follower(axis).is_none();
        let repeated = (0..map.dim.len())
            .filter(|&axis| is_repeated(axis))
            .fold(0, |bits, axis| bits | 1 << axis);
        let last = map
            .dim
            .iter()
            .rposition(|&len| len != 1)
            .filter(|&axis| map.dim[axis] >= LONG_ROW && is_repeated(axis));
        let is_kept = |axis: usize| map.dim[axis] != 1 && !is_repeated(axis);
        let sums = match last.map(|axis| 1 << axis) {
            // Sum each row first. Gradients that keep different axes can share that pass, and what remains to sum is
            // small.
            Some(rows) if repeated != rows && (0..map.dim.len()).any(is_kept) => {
                self.summed(Axes::Mask(rows)).summed(Axes::Mask(repeated - rows))
            }
            _ if repeated == 0 => self,
            _ => self.summed(Axes::Mask(repeated)),
        };

        let (part, kept) = (order_of(map), (0..map.dim.len()).filter(|&axis| !is_repeated(axis)));
        let sources = kept.map(|axis| follower(axis).map_or(Source::fixed(0), Source::following));
        let lined_up = sums.mapped(IndexMap::new(part.dim.clone(), sources));
        match part.inverse(from).filter(|_| elements(from) > 0) {
            Some(back) => lined_up.mapped(back),
            None => self.zero().broadcast(from).overlaid(&part, lined_up),
        }
    }

    /// The sum of two changes. If they belong to disjoint slices of an array, one is overlaid on the other, with no
    /// addition.
    pub fn accumulated(self, other: Self) -> Self {
        let (Some(Move::Overlay(new)), &[around, value]) =
            (other.own_move(), &other.arguments()[..])
        else {
            return self + other;
        };
        let is_apart = |own: &Self| matches!(own.own_move(), Some(Move::Overlay(part)) if part.is_apart_from(&new));
        let layers =
            std::iter::successors(Some(self), |own| is_apart(own).then(|| own.arguments()[0]));
        match around.is_all_zeros() && layers.take(MOST_PARTS).any(Self::is_all_zeros) {
            true => self.overlaid(&new, value),
            false => self + other,
        }
    }

    fn is_all_zeros(self) -> bool {
        let number =
            if let Some(Move::Map(_)) = self.own_move() { self.arguments()[0] } else { self };
        number.step() == Step::Constant(Bits::default(), self.kind())
    }

    pub fn summed(self, axes: Axes) -> Self {
        let total = self.algebra.toolkit.sums.iter().find(|total| total.name.1 == self.kind());
        let reduction = Reduction::new(total.expect("a change has full precision"), axes);
        self.algebra.push(Step::Collective(Collective::Reduction(reduction)), &[self])
    }

    pub fn gathered(self, axis: usize, places: Self) -> Self {
        self.algebra.push(Step::Gather(axis), &[self, places])
    }

    pub fn reshaped(self, to: &Dim) -> Self {
        Self::moved(Move::Reshape(to.clone()), &[self])
    }

    pub fn overlaid(self, part: &IndexMap, value: Self) -> Self {
        Self::moved(Move::Overlay(part.clone()), &[self, value.broadcast(&part.dim)])
    }

    pub fn flipped(self, axis: usize) -> Self {
        let dim = self.dim();
        self.mapped(IndexMap::along(&dim, axis, dim[axis].saturating_sub(1), -1, dim[axis]))
    }

    /// Crops an axis to `len`, or pads its end with zeros.
    pub fn resized(self, axis: usize, len: usize) -> Self {
        let id = self.algebra.shaped.borrow_mut().resized(self.id, axis, len);
        self.algebra.symbol(id)
    }

    fn rolled(self, axis: usize, shift: Shift) -> Self {
        Self::moved(Move::Roll { axis, shift }, &[self])
    }

    pub fn rolled_back(self, axis: usize, shift: Shift) -> Self {
        let len = self.dim()[axis].max(1);
        match shift {
            Shift::Half => self.rolled(axis, Shift::HalfBack),
            Shift::HalfBack => self.rolled(axis, Shift::Half),
            Shift::Constant(places) => {
                self.rolled(axis, Shift::Constant((len - places % len) % len))
            }
            Shift::Captured(_) => self.flipped(axis).rolled(axis, shift).flipped(axis),
        }
    }
}
