//! Linear maps, each beside its transpose.

use super::symbol::Symbol;
use crate::formula::graph::Id;

/// A node, and the index of one number within its elements, which may be pairs or arrays.
pub type Slot = (Id, usize);

/// How a change in an argument's slot `from` changes a node's slot `to`: by applying these maps in order.
pub(super) struct Link<'a> {
    pub from: Slot,
    pub to: usize,
    pub maps: Vec<Linear<'a>>,
}

/// A partial derivative: a sum of terms, each of which is a composition of maps.
pub(super) struct Partial<'a>(pub Vec<Vec<Linear<'a>>>);

type Map<'a> = Box<dyn Fn(Symbol<'a>) -> Symbol<'a> + 'a>;

pub(super) struct Linear<'a> {
    pub forward: Map<'a>,
    transpose: Map<'a>,
    effect: Effect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Plain,
    /// The map uses only some of the elements, so its transpose leaves zeros for the others.
    Picks,
    /// The map multiplies each element by a factor, which need not be finite.
    Multiplies,
}

impl<'a> Link<'a> {
    /// A link between two nodes whose elements are single numbers.
    pub fn of(argument: Symbol, maps: impl IntoIterator<Item = Linear<'a>>) -> Self {
        Self { from: (argument.id, 0), to: 0, maps: maps.into_iter().collect() }
    }
}

impl<'a> Linear<'a> {
    pub fn new(
        forward: impl Fn(Symbol<'a>) -> Symbol<'a> + 'a,
        transpose: impl Fn(Symbol<'a>) -> Symbol<'a> + 'a,
    ) -> Self {
        Self { forward: Box::new(forward), transpose: Box::new(transpose), effect: Effect::Plain }
    }

    /// A map that is its own transpose.
    pub fn symmetric(map: impl Fn(Symbol<'a>) -> Symbol<'a> + Clone + 'a) -> Self {
        Self::new(map.clone(), map)
    }

    /// Sets whether the map uses only some of the elements.
    pub fn picking(self, picks: bool) -> Self {
        Self { effect: if picks { Effect::Picks } else { Effect::Plain }, ..self }
    }

    pub fn times(factor: Symbol<'a>) -> Self {
        Self {
            effect: Effect::Multiplies,
            ..Self::new(move |x| factor * x, move |x| factor.mul_conj(x))
        }
    }

    /// The map that keeps the elements where `holds` equals `is_wanted`, and gives zero for the others.
    pub fn keeping(holds: Symbol<'a>, is_wanted: bool) -> Self {
        let keep = move |x: Symbol<'a>| {
            if is_wanted { holds.select(x, x.zero()) } else { holds.select(x.zero(), x) }
        };
        Self::symmetric(keep).picking(true)
    }

    /// The transposed map.
    pub fn turned(self) -> Self {
        Self { forward: self.transpose, transpose: self.forward, effect: Effect::Plain }
    }

    pub fn leaves_gaps(&self) -> bool {
        self.effect == Effect::Picks
    }

    /// Applies the transpose. With `has_gaps`, a zero in x may stand for an unused element, and must stay zero even if
    /// its factor is not finite. Only NaN products are replaced, so that higher derivatives stay right where x merely
    /// happens to be zero.
    pub fn transposed(&self, x: Symbol<'a>, has_gaps: bool) -> Symbol<'a> {
        let made = (self.transpose)(x);
        match has_gaps && self.effect == Effect::Multiplies {
            true => x.is_zero().and(made.is_nan()).select(made.zero(), made),
            false => made,
        }
    }
}
