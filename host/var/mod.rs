//! A value in a formula. Each method only records a step, through the [`Builder`].

mod choices;
mod derivatives;
mod functions;
mod generic;
mod lines;
mod moves;
mod operands;
mod operations;
mod operators;
mod parts;
mod products;
mod recording;
mod totals;
mod transforms;

pub use operands::{FormulaOperand, FormulaOperands, FormulaResult};
pub(crate) use operands::{Lent, Vars, fuse, operands, record};
pub use operations::{IntoVars, OutputVars};
pub use parts::VarMut;
pub(crate) use recording::Operands;

use crate::formula::{Builder, Usage, Value};
use crate::{
    Complex32, ComplexFloat, Element, ElementOrBool, ElementType, Elements, Operation, Sample,
};
use argand_kernels::formula::op as step;
use recording::recorded;
use std::fmt;
use std::marker::{PhantomData, PhantomPinned};

/// An array of `T`s inside the closure of [`Backend::fuse`](crate::Backend::fuse).
///
/// It has the operators and functions of `T`, and gives the bits that the same formula gives on single numbers. Shapes
/// broadcast as in NumPy. Integers wrap, and dividing an integer by 0 gives 0.
///
/// A plain number may stand on the right of an operator, on the left of `+`, `-`, `*` and `/`, or as a method's
/// argument. `.into()` makes a `Var` of a number.
///
/// ```
/// # use argand::{Backend, Cpu, c32};
/// let (x, mut y) = ([c32(3.0, 4.0), c32(0.0, 1.0)], [0.0_f32; 2]);
/// let total = Cpu::new().fuse((&x, &mut y), |(x, y)| {
///     *y = 2.0 * x.abs();
///     y.sum()
/// })?;
/// assert_eq!((y, total), ([10.0, 2.0], 12.0));
/// # Ok::<(), argand::Error>(())
/// ```
///
/// Methods do not return errors. A mistake, such as an axis out of range, becomes the error of the whole call. A `Var`
/// means nothing outside its closure, and any other formula that uses it is refused.
///
/// # Methods by topic
///
/// - **Elementwise functions:** [arithmetic](#arithmetic), [complex arithmetic](#complex-arithmetic),
///   [elementary functions](#elementary-functions), [complex elementary functions](#complex-elementary-functions),
///   [real functions](#real-functions), [angles](#angles).
/// - **Special functions:** [real or complex](#special-functions), [complex only](#complex-special-functions),
///   [Bessel functions of any order](#bessel-functions-of-any-order).
/// - **Masks:** [equality](#equality), [ordering](#ordering), [selection](#selection).
/// - **Types:** [casts](#casts), [real and imaginary parts](#real-and-imaginary-parts),
///   [radio samples](#radio-samples), [array elements](#array-elements).
/// - **Axes:** [shapes and indices](#shapes-and-indices), [reshaping and slicing](#reshaping-and-slicing),
///   [padding, joining and gathering](#padding-joining-and-gathering), [assignment](#assignment).
/// - **Reductions:** [sums](#sums), [means](#means), [searches](#searches),
///   [products of tall blocks](#products-of-tall-blocks).
/// - **Signals:** [Fourier transforms](#fourier-transforms), [real Fourier transforms](#real-fourier-transforms),
///   [filters](#filters), [scans and scatters](#scans-and-scatters).
/// - **Calculus:** [derivatives](#derivatives).
/// - **Operations:** [unary and binary operations](#unary-and-binary-operations),
///   [general operations](#general-operations).
#[repr(transparent)]
#[must_use = "a step changes nothing until its result is assigned or returned"]
pub struct Var<T> {
    value: Value,
    /// Makes a `Var` neither `Send` nor `Sync`, because its recording is thread-local.
    holds: PhantomData<*const T>,
    /// Makes a `Var` `!Unpin`, because the recording reads an output's `Var` while the closure has a `&mut` to it.
    is_watched: PhantomPinned,
}

impl<T> Clone for Var<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Var<T> {}

impl<T> fmt::Debug for Var<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Var<{}>({})", std::any::type_name::<T>(), self.value.id)
    }
}

/// A `Var<T>`, or a `T` that the formula captures.
pub trait IntoVar<T> {
    /// Converts to a `Var`. A number becomes a parameter of the kernel, so changing its value compiles nothing.
    fn into_var(self) -> Var<T>;
}

impl<T> IntoVar<T> for Var<T> {
    fn into_var(self) -> Self {
        self
    }
}

impl<T: ElementOrBool> IntoVar<T> for T {
    fn into_var(self) -> Var<T> {
        let stored = self.into_stored();
        // SAFETY: an element has no padding.
        let bytes =
            unsafe { std::slice::from_raw_parts((&raw const stored).cast(), size_of_val(&stored)) };
        elementwise([], |builder, []| {
            builder.captured_element(ElementType::of::<T::Stored>(), bytes)
        })
    }
}

impl<T: ElementOrBool> From<T> for Var<T> {
    fn from(value: T) -> Self {
        value.into_var()
    }
}

/// Records elementwise steps on some `Var`s' values.
#[inline]
fn elementwise<T, const N: usize>(
    arguments: [Value; N],
    make: impl FnOnce(&mut Builder, [Value; N]) -> Value,
) -> Var<T> {
    Var::of(recorded(|recorder| {
        let arguments = arguments.map(|argument| recorder.by_value(argument));
        make(recorder.builder(), arguments)
    }))
}

/// Records one operation, whose inputs and outputs have the types `I` and `O`. In `arguments`, its coefficients come
/// before its inputs.
#[inline]
fn apply<I: Elements, O: Elements, T, const N: usize>(
    op: impl Operation<I, O>,
    arguments: [Value; N],
) -> Var<T> {
    elementwise(arguments, |builder, arguments| builder.apply(op, &arguments))
}

impl<T> Var<T> {
    fn of(value: Value) -> Self {
        Self { value, holds: PhantomData, is_watched: PhantomPinned }
    }

    /// Records steps that depend on this value's shape. It takes `&self` because the address shows whether this `Var`
    /// is an output, and an output keeps its own shape whatever was assigned to it.
    fn by_shape<R: Default>(&self, usage: Usage, make: impl FnOnce(&mut Builder, Value) -> R) -> R {
        recorded(|recorder| {
            let value = recorder.by_reference(&self.value);
            let value = recorder.settled(value, usage);
            make(recorder.builder(), value)
        })
    }
}

/// # Casts
///
/// `cast` takes the place of `as`, but rounds to the nearest value.
///
/// ```
/// # use argand::{Backend, Cpu};
/// let (x, mut bytes) = ([2.5_f32, 3.7, 300.0], [0_u8; 3]);
/// Cpu::new().fuse((&x, &mut bytes), |(x, bytes)| *bytes = x.cast())?;
/// assert_eq!(bytes, [2, 4, 255]);
/// # Ok::<(), argand::Error>(())
/// ```
impl<T: ElementOrBool> Var<T> {
    /// Converts to the nearest number of another type, rounding the real and imaginary parts separately. A real number
    /// may become a complex one, and a `bool` becomes 0 or 1.
    ///
    /// Conversion to an integer type rounds, ties to even, and saturates. A NaN gives 0.
    ///
    /// ```compile_fail,E0080
    /// # use argand::{Backend, Cpu, c32};
    /// // A complex number has no real value: take `re` or `abs`.
    /// Cpu::new().fuse((&[c32(1.0, 2.0)],), |(z,)| z.cast::<f32>());
    /// ```
    pub fn cast<U: Element>(self) -> Var<U> {
        const {
            let (from, to) = (ElementType::of::<T::Stored>(), ElementType::of::<U>());
            assert!(
                from.numbers == 1 && to.numbers == 1,
                "an array has no cast: take its `members`"
            );
            assert!(
                to.kind.is_complex() || !from.kind.is_complex(),
                "a complex number has no real value: take `re` or `abs`"
            );
        }
        elementwise([self.value], |builder, [x]| builder.convert::<T::Stored, U>(x))
    }
}

/// # Real and imaginary parts
///
/// These take a complex value apart, and build one from two real values.
///
/// ```
/// # use argand::{Backend, Cpu, Var, c32};
/// let mut z = [c32(1.0, 2.0)];
/// Cpu::new().fuse((&mut z,), |(z,)| *z = Var::new(z.im(), z.re()))?;
/// assert_eq!(z, [c32(2.0, 1.0)]);
/// # Ok::<(), argand::Error>(())
/// ```
impl<Z: ComplexFloat> Var<Z> {
    /// The number `re + im·i`.
    pub fn new<P>(re: impl IntoVar<P>, im: impl IntoVar<P>) -> Self
    where
        P: crate::Part<Complex = Z>,
    {
        elementwise([re.into_var().value, im.into_var().value], |builder, [re, im]| {
            builder.complex(re, im)
        })
    }

    /// The real part.
    pub fn re(self) -> Var<Z::Real> {
        elementwise([self.value], |builder, [z]| builder.part(z, 0))
    }

    /// The imaginary part.
    pub fn im(self) -> Var<Z::Real> {
        elementwise([self.value], |builder, [z]| builder.part(z, 1))
    }
}

/// # Radio samples
///
/// A radio's integer samples become complex floats. Unsigned samples are centred on 127.5.
///
/// ```
/// # use argand::{Backend, Cpu, c32};
/// let samples = [argand::ComplexU8::new(255, 127)];
/// let z = Cpu::new().fuse((&samples,), |(samples,)| samples.centered())?;
/// assert_eq!(z, c32(127.5, -0.5));
/// # Ok::<(), argand::Error>(())
/// ```
impl<S: Sample> Var<S> {
    /// [`Sample::centered`].
    pub fn centered(self) -> Var<Complex32> {
        apply::<(S,), (Complex32,), _, 1>(step::Centered, [self.value])
    }
}

/// # Array elements
///
/// An element may be a short array, such as the coordinates of a point. Its members are separate `Var`s.
///
/// ```
/// # use argand::{Backend, Cpu};
/// let (points, mut lengths) = ([[3.0_f32, 4.0], [5.0, 12.0]], [0.0; 2]);
/// Cpu::new().fuse((&points, &mut lengths), |(points, lengths)| {
///     let [x, y] = points.members();
///     *lengths = (x * x + y * y).sqrt();
/// })?;
/// assert_eq!(lengths, [5.0, 13.0]);
/// # Ok::<(), argand::Error>(())
/// ```
impl<T: Element, const N: usize> Var<[T; N]> {
    /// Splits an array element into a `Var` for each member.
    pub fn members(self) -> [Var<T>; N] {
        let numbers = ElementType::of::<T>().numbers.into();
        std::array::from_fn(|k| {
            elementwise([self.value], |builder, [x]| builder.members(x, k * numbers, numbers))
        })
    }

    /// Builds an array element from its members.
    pub fn from_members(members: [Var<T>; N]) -> Self
    where
        [T; N]: Element,
    {
        elementwise(members.map(|member| member.value), |builder, members| builder.array(&members))
    }
}
