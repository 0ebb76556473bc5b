//! The formula builder as a Python class, with types that are chosen at run time.

use crate::program::Program;
use crate::rows::{self, Instance};
use crate::tensor::{kind_of, with_type};
use crate::{numbers, raised};
use argand::registry::{
    Axes, Builder, Dim, Extreme, Mode, Move, ProductKind, Scaling, Shift, TransformKind, Unbound,
    Value,
};
use argand::{
    Complex32, Complex64, ComplexF16, ComplexOf, ElementKind, ElementType, MagnitudeOf, PartOf,
    bf16, f16,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use std::ops::Bound::{Included, Unbounded};

#[pyclass(frozen, from_py_object, module = "argand._native")]
#[derive(Clone, Copy)]
pub struct Node(Value);

#[derive(Default)]
#[pyclass(module = "argand._native")]
pub struct Recorder {
    builder: Builder,
    parameters: Vec<(usize, ElementKind)>,
    results: Vec<Value>,
}

/// Calls the builder's method for an operator, at the types of its two values.
macro_rules! mixed {
    ($builder:expr, $method:ident, $a:expr, $b:expr, $kinds:expr) => {
        match $kinds {
            [one, other] if one == other => {
                with_type!(T = one, any => $builder.$method::<T, T, T>($a, $b))
            }
            [z, real] if z.is_complex() && z.part() == real => {
                with_type!(Z = z, complex => $builder.$method::<Z, PartOf<Z>, Z>($a, $b))
            }
            [_, z] => with_type!(Z = z, complex => $builder.$method::<PartOf<Z>, Z, Z>($a, $b)),
        }
    };
}

#[pymethods]
impl Recorder {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn operand(&mut self, dtype: &str) -> PyResult<Node> {
        let kind = kind_of(dtype)?;
        self.record(|builder| builder.input(ElementType { kind, numbers: 1 }))
    }

    /// A kernel parameter, which takes the number at this position in a call's list of numbers.
    fn parameter(&mut self, place: usize, dtype: &str) -> PyResult<Node> {
        let kind = kind_of(dtype)?;
        self.parameters.push((place, kind));
        self.record(|builder| builder.captured(kind, Default::default()))
    }

    fn constant(&mut self, number: Bound<'_, PyAny>, dtype: &str) -> PyResult<Node> {
        let kind = kind_of(dtype)?;
        let value = self.builder.constant(kind, numbers::encoded(&number, kind)?);
        self.node(value)
    }

    #[pyo3(signature = (instance, arguments, axes = 0))]
    fn apply(
        &mut self,
        instance: &Instance,
        arguments: Vec<Node>,
        axes: u8,
    ) -> PyResult<Vec<Node>> {
        let (row, arguments) =
            (instance.description, Vec::from_iter(arguments.iter().map(|argument| argument.0)));
        let whole = match row.signature.reduces() {
            true => self.builder.row_total(row, &arguments, Axes::Mask(axes)),
            false => self.builder.row(row, &arguments),
        };
        self.builder.results(whole).into_iter().map(|value| self.node(value)).collect()
    }

    /// Applies an operator. Both values have the same type, or else one is complex and the other has the type
    /// of its parts.
    fn arithmetic(&mut self, name: &str, x: Node, y: Node) -> PyResult<Node> {
        let (kinds, builder) = ([self.kind(x)?, self.kind(y)?], &mut self.builder);
        let value = match name {
            "add" => mixed!(builder, add, x.0, y.0, kinds),
            "sub" => mixed!(builder, sub, x.0, y.0, kinds),
            "mul" => mixed!(builder, mul, x.0, y.0, kinds),
            "div" => mixed!(builder, div, x.0, y.0, kinds),
            "rem" => with_type!(T = kinds[0], real => builder.rem::<T, T, T>(x.0, y.0)),
            _ => return Err(PyTypeError::new_err(format!("there is no operator `{name}`"))),
        };
        self.node(value)
    }

    fn sum(&mut self, x: Node, axes: u8) -> PyResult<Node> {
        let value =
            with_type!(T = self.kind(x)?, any => self.builder.sum::<T>(x.0, Axes::Mask(axes)));
        self.node(value)
    }

    fn mean(&mut self, x: Node, axes: u8) -> PyResult<Node> {
        let value = with_type!(T = self.kind(x)?, floating => self.builder.mean::<T>(x.0, Axes::Mask(axes)));
        self.node(value)
    }

    /// The place of the first largest or smallest element, and that element.
    fn search(&mut self, x: Node, is_smallest: bool, axes: u8) -> PyResult<(Node, Node)> {
        let extreme = if is_smallest { Extreme::Smallest } else { Extreme::Largest };
        let [place, value] = with_type!(T = self.kind(x)?, real => self.builder.search::<T>(x.0, extreme, Axes::Mask(axes)));
        Ok((self.node(place)?, self.node(value)?))
    }

    /// The value that `search` finds, without its place.
    fn extreme(&mut self, x: Node, is_smallest: bool, axes: u8) -> PyResult<Node> {
        let extreme = if is_smallest { Extreme::Smallest } else { Extreme::Largest };
        let value = with_type!(T = self.kind(x)?, real => self.builder.extreme::<T>(x.0, extreme, Axes::Mask(axes)));
        self.node(value)
    }

    fn any(&mut self, truths: Node, axes: u8) -> PyResult<Node> {
        let value = self.builder.any(truths.0, Axes::Mask(axes));
        self.node(value)
    }

    /// X·S, or with `conjugates` given, XᴴY or XᵀY.
    fn product(&mut self, x: Node, y: Node, conjugates: Option<bool>) -> PyResult<Node> {
        let kind =
            conjugates.map_or(ProductKind::Times, |conjugates| ProductKind::Dot { conjugates });
        let value = with_type!(Z = self.kind(x)?, [Complex32, Complex64] => self.builder.product::<Z>(kind, x.0, y.0));
        self.node(value)
    }

    /// An FFT along an axis. `kind` is NumPy's name for it, and `len` is its length in the time domain.
    fn transform(
        &mut self,
        x: Node,
        axis: usize,
        kind: &str,
        divisor: &str,
        len: usize,
    ) -> PyResult<Node> {
        let scaling = match divisor {
            "length" => Scaling::Length,
            "root" => Scaling::RootOfLength,
            _ => Scaling::Nothing,
        };
        let (part, builder) = (self.kind(x)?.part(), &mut self.builder);
        let value = with_type!(T = part, [f32, f64] => match kind {
            "fft" => builder.transform::<T>(x.0, axis, TransformKind::Forward, scaling),
            "ifft" => builder.transform::<T>(x.0, axis, TransformKind::Inverse, scaling),
            "rfft" => builder.transform::<T>(x.0, axis, TransformKind::FromReal, scaling),
            _ => builder.real_inverse::<T>(x.0, axis, len, scaling),
        });
        self.node(value)
    }

    /// The running sums, or products.
    fn scan(&mut self, x: Node, axis: usize, multiplies: bool) -> PyResult<Node> {
        let value = with_type!(T = self.kind(x)?, any => match multiplies {
            true => self.builder.cumprod::<T>(x.0, axis),
            false => self.builder.cumsum::<T>(x.0, axis),
        });
        self.node(value)
    }

    /// A linear recurrence. Neither value is of a half type, and `a` has b's type or that of its parts.
    fn recurrence(&mut self, b: Node, axis: usize, a: Node) -> PyResult<Node> {
        let (kind, has_real_factors, builder) =
            (self.kind(b)?, !self.kind(a)?.is_complex(), &mut self.builder);
        let value = with_type!(Y = kind, [Complex32, Complex64, f32, f64] => match has_real_factors {
            true => builder.recurrence::<Y, MagnitudeOf<Y>>(b.0, axis, a.0),
            false => builder.recurrence::<Y, Y>(b.0, axis, a.0),
        });
        self.node(value)
    }

    /// A filter. Both values are in single precision, or both in double. The axes are in rising order.
    fn correlate(
        &mut self,
        x: Node,
        axes: Vec<usize>,
        taps: Node,
        stride: usize,
    ) -> PyResult<Node> {
        let (kinds, builder) = ([self.kind(x)?, self.kind(taps)?], &mut self.builder);
        let value = with_type!(R = kinds[0].part(), [f32, f64] => {
            let correlate = match kinds.map(ElementKind::is_complex) {
                [false, false] => Builder::correlate::<R, R, R>,
                [false, true] => Builder::correlate::<R, ComplexOf<R>, ComplexOf<R>>,
                [true, false] => Builder::correlate::<ComplexOf<R>, R, ComplexOf<R>>,
                [true, true] => Builder::correlate::<ComplexOf<R>, ComplexOf<R>, ComplexOf<R>>,
            };
            correlate(builder, x.0, &axes, taps.0, stride)
        });
        self.node(value)
    }

    fn scatter_add(&mut self, x: Node, axis: usize, places: Node, len: usize) -> PyResult<Node> {
        let value = with_type!(T = self.kind(x)?, any => self.builder.scatter_add::<T>(x.0, axis, places.0, len));
        self.node(value)
    }

    /// Reverse mode. `seeded` pairs each y with its cotangent, and this sums their vector-Jacobian products
    /// with respect to x. The sum is zero if no y depends on x.
    fn vjp(&mut self, seeded: Vec<(Node, Node)>, x: Node) -> PyResult<Node> {
        let mut arguments = after(x, &seeded);
        arguments.swap(0, 1);
        self.record(|builder| builder.derivative(Mode::Reverse, &arguments, false))
    }

    /// Forward mode. `seeded` pairs each x with its tangent, and this sums the Jacobian-vector products of y.
    fn jvp(&mut self, y: Node, seeded: Vec<(Node, Node)>) -> PyResult<Node> {
        self.record(|builder| builder.derivative(Mode::Forward, &after(y, &seeded), false))
    }

    /// A `vmap` of y, along a new first axis. `examples` pairs each value that y was computed from with the
    /// batch that replaces it, which lies along a first axis too.
    fn batch(&mut self, y: Node, examples: Vec<(Node, Node)>) -> PyResult<Node> {
        self.record(|builder| builder.batch(&after(y, &examples)))
    }

    /// x, with the derivatives of `like`, or else with none.
    #[pyo3(signature = (x, like = None))]
    fn detached(&mut self, x: Node, like: Option<Node>) -> PyResult<Node> {
        self.record(|builder| builder.detached(x.0, like.map(|like| like.0)))
    }

    fn count(&mut self, x: Node, axes: u8) -> PyResult<Node> {
        self.record(|builder| builder.count(x.0, Axes::Mask(axes)))
    }

    fn truncate(&mut self, x: Node, dtype: &str) -> PyResult<Node> {
        let kind = kind_of(dtype)?;
        self.record(|builder| builder.truncate(x.0, kind))
    }

    fn reinterpret(&mut self, x: Node, dtype: &str) -> PyResult<Node> {
        let kind = kind_of(dtype)?;
        self.record(|builder| builder.reinterpret(x.0, kind))
    }

    fn known_imaginary(&mut self, z: Node) -> PyResult<Node> {
        self.record(|builder| builder.known_imaginary(z.0))
    }

    fn select(&mut self, holds: Node, yes: Node, no: Node) -> PyResult<Node> {
        self.record(|builder| builder.select(holds.0, yes.0, no.0))
    }

    fn index(&mut self, x: Node, axis: usize) -> PyResult<Node> {
        self.record(|builder| builder.index(x.0, axis))
    }

    fn permute(&mut self, x: Node, order: Vec<usize>) -> PyResult<Node> {
        self.record(|builder| builder.moved(Move::Permute(order), &[x.0]))
    }

    fn reshape(&mut self, x: Node, shape: Vec<usize>) -> PyResult<Node> {
        let dim = dim_of(&shape)?;
        self.record(|builder| builder.moved(Move::Reshape(dim), &[x.0]))
    }

    fn broadcast(&mut self, x: Node, shape: Vec<usize>) -> PyResult<Node> {
        let dim = dim_of(&shape)?;
        self.record(|builder| builder.moved(Move::Broadcast(dim), &[x.0]))
    }

    /// Takes `len` elements along an axis, `stride` apart. `first` is the lowest index, even for a negative
    /// stride.
    fn slice(
        &mut self,
        x: Node,
        axis: usize,
        first: usize,
        len: usize,
        stride: isize,
    ) -> PyResult<Node> {
        self.record(|builder| {
            let rest =
                builder.moved(Move::Slice { axis, range: (Included(first), Unbounded) }, &[x.0]);
            builder.moved(Move::Stride { axis, len, stride }, &[rest])
        })
    }

    fn concatenate(&mut self, values: Vec<Node>, axis: usize) -> PyResult<Node> {
        self.record(|builder| {
            builder.concatenate(axis, &Vec::from_iter(values.iter().map(|x| x.0)))
        })
    }

    /// `whole` with `value` in the place of `part`, which `slice` and `permute` have cut from it.
    fn assign_part(&mut self, whole: Node, part: Node, value: Node) -> PyResult<Node> {
        self.record(|builder| builder.moved(Move::AssignPart, &[whole.0, part.0, value.0]))
    }

    /// Rolls an axis by the number at this position in a call's list of numbers.
    fn roll(&mut self, x: Node, axis: usize, place: usize) -> PyResult<Node> {
        self.parameters.push((place, ElementKind::I64));
        let shift = Shift::Captured(self.builder.keep(Default::default()));
        self.record(|builder| builder.moved(Move::Roll { axis, shift }, &[x.0]))
    }

    /// Rolls an axis by a constant.
    fn rotate(&mut self, x: Node, axis: usize, places: usize) -> PyResult<Node> {
        self.record(|builder| {
            builder.moved(Move::Roll { axis, shift: Shift::Constant(places) }, &[x.0])
        })
    }

    /// Pads an axis with zeros.
    fn pad(&mut self, x: Node, axis: usize, before: usize, after: usize) -> PyResult<Node> {
        self.record(|builder| builder.moved(Move::Pad { axis, before, after }, &[x.0]))
    }

    fn take(&mut self, x: Node, axis: usize, indices: Node) -> PyResult<Node> {
        self.record(|builder| builder.gather(x.0, axis, indices.0))
    }

    /// Makes this value the formula's next result. A call passes the results' arrays after the operands.
    fn give(&mut self, value: Node) {
        self.results.push(value.0);
    }

    fn finish(&mut self) -> PyResult<Program> {
        for value in std::mem::take(&mut self.results) {
            let kind = self.kind(Node(value))?;
            let result = self.builder.input(ElementType { kind, numbers: 1 });
            self.builder.assign(result, value);
        }
        let Self { builder, parameters, .. } = std::mem::take(self);
        Ok(Program { formula: Unbound::new(builder, &rows::find).map_err(raised)?, parameters })
    }
}

impl Recorder {
    fn record(&mut self, step: impl FnOnce(&mut Builder) -> Value) -> PyResult<Node> {
        let value = step(&mut self.builder);
        self.node(value)
    }

    fn node(&self, value: Value) -> PyResult<Node> {
        self.builder.check().map(|()| Node(value)).map_err(raised)
    }

    fn kind(&mut self, x: Node) -> PyResult<ElementKind> {
        let ty = self.builder.type_of(x.0);
        self.builder.check().map_err(raised)?;
        Ok(ty.and_then(|ty| ty.kind()).expect("Python sees only single numbers"))
    }
}

fn after(first: Node, pairs: &[(Node, Node)]) -> Vec<Value> {
    [first.0].into_iter().chain(pairs.iter().flat_map(|(one, other)| [one.0, other.0])).collect()
}

fn dim_of(shape: &[usize]) -> PyResult<Dim> {
    let most = Dim::new().capacity();
    shape.try_into().map_err(|_| raised(argand::Error::TooManyAxes { found: shape.len(), most }))
}
