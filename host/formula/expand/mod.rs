//! From the transforms that users ask for to those that one block can do, with elementwise steps and moves
//! between them. The scheduler then fuses those like any others.
//!
//! What a transform becomes follows from its length and precision alone.

mod complex;
mod pruning;
mod real;

use super::cores::{Collective, Precision, Scaling, Transform, TransformKind};
use super::graph::{Function, Id, IndexMap, Move, Source, Step};
use super::shape::Shaped;
use super::simplify::simplified;
use super::tables::Contents;
use super::types::{Bits, Dim, elements};
use crate::description::Description;
use crate::{ElementKind, Error, Result};

/// An expansion has values of a few times the elements, whose bytes must still be countable.
const MOST_ELEMENTS: usize = 1 << 56;

pub fn expanded(old: Shaped) -> Result<Shaped> {
    if !(0..old.len()).any(|id| transform_of(&old, id).is_some()) {
        return Ok(old);
    }
    let old = simplified(&old);
    let (needed, mut new, mut ids) = (pruning::needed(&old), Shaped::empty(&old.graph), Vec::new());
    new.graph.moves.clone_from(&old.graph.moves);
    for (id, needed) in needed.iter().enumerate() {
        let arguments =
            Vec::from_iter(old.graph.arguments(id).iter().map(|&argument| ids[argument]));
        let Some(transform) = transform_of(&old, id) else {
            ids.push(new.push(old.step(id), &arguments));
            continue;
        };
        let (dim, count) =
            (&old.dims[id], elements(&old.dims[id]).max(elements(&new.dims[arguments[0]])));
        if count > MOST_ELEMENTS {
            return Err(Error::OutOfMemory {
                bytes: count as u128 * transform.precision.kind.size() as u128,
            });
        }
        let (axis, zeros) = (transform.axis.into(), new.zeros(old.graph.nodes[id].ty, dim));
        let wanted = pruning::worth_computing(&new, arguments[0], axis, needed.as_ref());
        ids.push(wanted.map_or(zeros, |wanted| {
            let part =
                new.push_move(Move::Map(wanted.map_of(&new.dims[arguments[0]], axis)), &arguments);
            let made = Expander { new: &mut new, precision: transform.precision }
                .transform(transform, part);
            new.push_move(Move::Overlay(wanted.map_of(dim, axis)), &[zeros, made])
        }));
    }
    new.graph.take_roots(&old.graph, |id| ids[id]);
    Ok(new)
}

fn transform_of(shaped: &Shaped, id: Id) -> Option<Transform> {
    if let Step::Collective(Collective::Transform(transform)) = shaped.step(id) {
        Some(transform)
    } else {
        None
    }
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

    /// A real one.
    fn constant(&mut self, value: f64) -> Id {
        let part = self.precision.kind.part();
        let bits = if part == ElementKind::F64 { Bits::of(value) } else { Bits::of(value as f32) };
        self.new.push(Step::Constant(bits, part), &[])
    }

    fn dim(&self, x: Id) -> Dim {
        self.new.dims[x].clone()
    }

    /// The later arguments broadcast to the first.
    fn function(&mut self, function: Function, arguments: &[Id]) -> Id {
        let dim = self.dim(arguments[0]);
        let arguments =
            Vec::from_iter(arguments.iter().map(|&argument| self.new.broadcast(argument, &dim)));
        self.new.push(Step::Function(function), &arguments)
    }

    fn row(&mut self, row: &'static Description, arguments: &[Id]) -> Id {
        self.function(Function::Row(row), arguments)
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

    /// Crops an axis, or pads it with zeros.
    fn resized(&mut self, x: Id, axis: usize, len: usize) -> Id {
        if len <= self.new.dims[x][axis] {
            return self.slice(x, axis, 0, 1, len);
        }
        let mut dim = self.dim(x);
        dim[axis] = len;
        let zeros = self.new.zeros(self.new.graph.nodes[x].ty, &dim);
        self.new.overlay(zeros, x, axis, 0)
    }

    fn reshaped(&mut self, x: Id, dim: impl IntoIterator<Item = usize>) -> Id {
        self.new.push_move(Move::Reshape(dim.into_iter().collect()), &[x])
    }

    /// The core's own step.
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
