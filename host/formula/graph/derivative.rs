//! The step that asks for a derivative.

use crate::formula::types::Type;

/// A derivative of y with respect to x. Its arguments are y, x and, unless it is a gradient, a seed. Further (value,
/// seed) pairs may follow, each of which is another x in forward mode and another y in reverse mode. Their
/// contributions are added.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Derivative {
    pub mode: Mode,
    /// Whether it is an error if y was not computed from x at all.
    pub needs_a_path: bool,
}

/// The kind of derivative of y with respect to x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// The gradient of a real y that has one element.
    Gradient,
    /// The transposed Jacobian, applied to a seed of y's type and shape.
    Reverse,
    /// The Jacobian, applied to a seed of x's type and shape.
    Forward,
}

impl Mode {
    /// Orders y and x as (input, output) of the sweep: the seed has the type and shape of the first, and the result
    /// those of the second.
    pub(crate) fn ends<T>(self, y: T, x: T) -> (T, T) {
        if self == Self::Forward { (x, y) } else { (y, x) }
    }
}

impl Derivative {
    pub fn type_of(self, arguments: &[Type]) -> Option<Type> {
        let (&[y, x], seed) = arguments.split_first_chunk()?;
        let (seeded, given) = self.mode.ends(y, x);
        let is_floating = |ty| matches!(ty, Type::Element(ty) if ty.kind.is_floating());
        let is_seeded = match self.mode {
            Mode::Gradient => seed.is_empty() && y.kind().is_some_and(|kind| !kind.is_complex()),
            _ => seed.split_first().is_some_and(|(&first, pairs)| {
                first == seeded
                    && pairs
                        .chunks(2)
                        .all(|pair| matches!(*pair, [own, seed] if own == seed && is_floating(own)))
            }),
        };
        (is_seeded && is_floating(y) && is_floating(x)).then_some(given)
    }
}
