//! Linear maps, each beside its transpose.

use super::symbol::Symbol;
use crate::formula::graph::Id;

/// One number of a node's elements, which may be pairs or arrays.
pub type Slot = (Id, usize);

/// How a change in an earlier number changes one of a node's own: by these maps in turn.
pub(super) struct Link<'a> {
    pub from: Slot,
    pub to: usize,
    pub maps: Vec<Linear<'a>>,
}

/// A partial derivative: a sum of terms, each of which is some maps in turn.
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
    /// It uses only some of the elements.
    Picks,
    /// It multiplies each by a factor, which need not be finite.
    Multiplies,
}

impl<'a> Link<'a> {
    /// Between nodes that each have one number.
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

    /// One that is its own transpose.
    pub fn symmetric(map: impl Fn(Symbol<'a>) -> Symbol<'a> + Clone + 'a) -> Self {
        Self::new(map.clone(), map)
    }

    /// Says whether it uses only some of the elements.
    pub fn picking(self, picks: bool) -> Self {
        Self { effect: if picks { Effect::Picks } else { Effect::Plain }, ..self }
    }

    pub fn times(factor: Symbol<'a>) -> Self {
        Self {
            effect: Effect::Multiplies,
            ..Self::new(move |x| factor * x, move |x| factor.mul_conj(x))
        }
    }

    /// It keeps the elements where a truth value is as wanted, and gives zero for the others.
    pub fn keeping(holds: Symbol<'a>, is_wanted: bool) -> Self {
        let keep = move |x: Symbol<'a>| {
            if is_wanted { holds.select(x, x.zero()) } else { holds.select(x.zero(), x) }
        };
        Self::symmetric(keep).picking(true)
    }

    /// The one whose transpose this is.
    pub fn turned(self) -> Self {
        Self { forward: self.transpose, transpose: self.forward, effect: Effect::Plain }
    }

    pub fn leaves_gaps(&self) -> bool {
        self.effect == Effect::Picks
    }

    /// A gap stays zero, even if its factor is not finite. Only a NaN is replaced, so that the result's own
    /// derivative is right where x merely happens to be zero.
    pub fn transposed(&self, x: Symbol<'a>, has_gaps: bool) -> Symbol<'a> {
        let made = (self.transpose)(x);
        match has_gaps && self.effect == Effect::Multiplies {
            true => x.is_zero().and(made.is_nan()).select(made.zero(), made),
            false => made,
        }
    }
}
