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
/// It has the operators and functions of `T`, and gives the bits that the same formula gives on
/// single numbers. Shapes broadcast as in NumPy. A plain number may stand on the right of an operator, on
/// the left of `+`, `-`, `*` and `/`, or as a method's argument, and `.into()` makes a `Var` of one. Whole numbers wrap, and dividing one by 0 gives 0.
///
/// A misfit, such as an axis out of range, is the error of the whole call. A `Var` means nothing outside
/// its closure: any other formula that meets it is refused.
#[repr(transparent)]
pub struct Var<T> {
    value: Value,
    /// The recording is this thread's.
    holds: PhantomData<*const T>,
    /// The recording looks at an output's `Var` while the closure has a `&mut` to it.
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
    /// A number becomes a parameter of the kernel, so a new value compiles nothing.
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

/// Likewise one operation, whose inputs and outputs have these types. Its coefficients come first.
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

    /// Records steps that depend on this one's shape. The reference shows whether it is an output, which
    /// has the output's shape whatever was assigned to it.
    fn by_shape<R: Default>(&self, usage: Usage, make: impl FnOnce(&mut Builder, Value) -> R) -> R {
        recorded(|recorder| {
            let value = recorder.by_reference(&self.value);
            let value = recorder.settled(value, usage);
            make(recorder.builder(), value)
        })
    }
}

impl<T: ElementOrBool> Var<T> {
    /// The nearest number of another type, part by part. A real number may become a complex one, and
    /// a `bool` becomes 0 or 1.
    ///
    /// To a whole type it rounds, ties to even, and saturates. A NaN gives 0.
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

impl<S: Sample> Var<S> {
    /// [`Sample::centered`].
    pub fn centered(self) -> Var<Complex32> {
        apply::<(S,), (Complex32,), _, 1>(step::Centered, [self.value])
    }
}

impl<T: Element, const N: usize> Var<[T; N]> {
    /// The members of an element that is an array.
    pub fn members(self) -> [Var<T>; N] {
        let numbers = ElementType::of::<T>().numbers.into();
        std::array::from_fn(|k| {
            elementwise([self.value], |builder, [x]| builder.members(x, k * numbers, numbers))
        })
    }

    /// The element that has these members.
    pub fn from_members(members: [Var<T>; N]) -> Self
    where
        [T; N]: Element,
    {
        elementwise(members.map(|member| member.value), |builder, members| builder.array(&members))
    }
}
