//! From the transforms that users ask for to those that one block can do.
//!
//! What a transform becomes follows from its length and precision alone.

mod complex;
mod pruning;
mod real;

pub use pruning::needed;

use crate::description::Description;
use crate::formula::cores::{Collective, Precision, Scaling, Transform, TransformKind};
use crate::formula::graph::{Function, Id, IndexMap, Move, Source, Step};
use crate::formula::shape::Shaped;
use crate::formula::tables::Contents;
use crate::formula::types::{Bits, Dim, Type, elements};
use crate::{ElementKind, Error, Result};
use pruning::Bounds;

/// An expansion's values have a few times as many elements as its argument. This limit keeps their sizes from
/// overflowing.
const MOST_ELEMENTS: usize = 1 << 56;

/// Expands the transform of x, whose result has this type and shape. Only the pencils within `needed` are computed.
pub fn expanded(
    new: &mut Shaped,
    transform: Transform,
    x: Id,
    (ty, dim): (Type, &Dim),
    needed: Option<&Bounds>,
) -> Result<Id> {
    let count = elements(dim).max(elements(&new.dims[x]));
    if count > MOST_ELEMENTS {
        return Err(Error::OutOfMemory {
            bytes: count as u128 * transform.precision.kind.size() as u128,
        });
    }
    let (axis, zeros) = (transform.axis.into(), new.zeros(ty, dim));
    let Some(wanted) = pruning::worth_computing(new, x, axis, needed) else { return Ok(zeros) };
    let part = new.push_move(Move::Map(wanted.map_of(&new.dims[x], axis)), &[x]);
    let made = Expander { new, precision: transform.precision }.transform(transform, part);
    Ok(new.push_move(Move::Overlay(wanted.map_of(dim, axis)), &[zeros, made]))
}

struct Expander<'a> {
    new: &'a mut Shaped,
    precision: &'static Precision,
}

impl Expander<'_> {
    fn transform(&mut self, Transform { axis, kind, scaling, .. }: Transform, x: Id) -> Id {
        let (axis, mut len) = (axis.into(), self.new.dims[x][usize::from(axis)]);
        // A real inverse is a complex one of half the length, so it comes out a factor `shortfall` too small.
        let (made, shortfall) = match kind {
            TransformKind::FromReal => (self.of_real(x, axis), 1.0),
            TransformKind::ToReal(own) => {
                len = own as usize;
                (self.real_inverse(x, axis, len), if len.is_multiple_of(2) { 2.0 } else { 1.0 })
            }
            _ => (self.complex(x, axis, kind == TransformKind::Inverse), 1.0),
        };
        let divisor = match scaling {
            Scaling::Nothing => 1.0,
            Scaling::Length => len as f64,
            Scaling::RootOfLength => (len as f64).sqrt(),
        };
        if divisor == shortfall { made } else { self.scaled(made, shortfall / divisor) }
    }

    fn scaled(&mut self, x: Id, factor: f64) -> Id {
        let (is_real, factor) =
            (self.new.element_bytes(x) < self.precision.kind.size(), self.constant(factor));
        self.row(self.precision.scale[usize::from(is_real)], &[x, factor])
    }

    /// A real constant at the transform's precision.
    fn constant(&mut self, value: f64) -> Id {
        let part = self.precision.kind.part();
        let bits = if part == ElementKind::F64 { Bits::of(value) } else { Bits::of(value as f32) };
        self.new.push(Step::Constant(bits, part), &[])
    }

    fn dim(&self, x: Id) -> Dim {
        self.new.dims[x].clone()
    }

    fn row(&mut self, row: &'static Description, arguments: &[Id]) -> Id {
        self.new.function(Function::Row(row), arguments)
    }

    fn zero(&mut self, kind: ElementKind) -> Id {
        self.new.push(Step::Constant(Bits::default(), kind), &[])
    }

    /// x·w with FMAs. The axes of w lie along those of x from `axis` on.
    fn times(&mut self, x: Id, w: Id, axis: usize) -> Id {
        let (w, zero) = (self.spread(w, axis, self.dim(x)), self.zero(self.precision.kind));
        self.row(self.precision.mul_add, &[x, w, zero])
    }

    /// Broadcasts x, whose axes are to lie along those of this shape from `axis` on.
    fn spread(&mut self, x: Id, axis: usize, dim: Dim) -> Id {
        let sources = (axis..axis + self.new.dims[x].len()).map(Source::following);
        self.new.push_move(Move::Map(IndexMap::new(dim, sources)), &[x])
    }

    fn table(&mut self, contents: Contents) -> Id {
        self.new.push(Step::Table(self.precision.table(contents)), &[])
    }

    fn slice(&mut self, x: Id, axis: usize, start: usize, step: isize, len: usize) -> Id {
        self.new
            .push_move(Move::Map(IndexMap::along(&self.new.dims[x], axis, start, step, len)), &[x])
    }

    fn reshaped(&mut self, x: Id, dim: impl IntoIterator<Item = usize>) -> Id {
        self.new.push_move(Move::Reshape(dim.into_iter().collect()), &[x])
    }

    /// An unscaled transform that fits one block, which the core runs directly.
    fn on_chip(&mut self, x: Id, axis: usize, kind: TransformKind) -> Id {
        let transform = Transform {
            precision: self.precision,
            axis: axis as u8,
            kind,
            scaling: Scaling::Nothing,
        };
        self.new.push(Step::Collective(Collective::Transform(transform)), &[x])
    }
}
