//! The step that asks for a derivative.

use crate::formula::toolkit::ToolkitMaker;
use crate::formula::types::Type;

/// A step of y, x and, but for a gradient, a seed. Further pairs may follow: another value that is seeded, which is
/// another x in forward mode and another y in reverse, and its seed. What they give is added.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Derivative {
    pub mode: Mode,
    /// Whether it is an error if y was not computed from x at all.
    pub needs_a_path: bool,
    pub toolkit: ToolkitMaker,
}

/// Which derivative of y by x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Of a real y that has one element.
    Gradient,
    /// The transposed Jacobian, applied to a seed that is like y.
    Reverse,
    /// The Jacobian, applied to a seed that is like x.
    Forward,
}

impl Mode {
    /// Of y and x, the one that the seed is like, and then the one that the result is like.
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
