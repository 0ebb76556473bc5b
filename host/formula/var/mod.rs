//! A value in a formula. Each method only records a step.

mod choices;
mod functions;
mod operators;
mod positions;
mod products;
mod totals;

use super::graph::{Step, joined};
use super::recording::{Handle, record};
use crate::description::Description;
use crate::{
    Complex32, ComplexFloat, Element, ElementOrBool, ElementType, Elements, Operation, Sample,
};
use argand_kernels::formula::op as step;
use std::fmt;
use std::marker::PhantomData;

/// An array of `T`s inside the closure of [`Backend::fuse`](crate::Backend::fuse).
///
/// It has the operators and functions of `T`, and gives the bits that the same formula gives on
/// single numbers. Shapes broadcast as in NumPy, and a plain number may stand wherever a `Var` does.
/// Whole numbers wrap, and dividing one by 0 gives 0.
///
/// It means nothing outside its closure: any other formula that meets it is refused.
pub struct Var<T> {
    pub(super) handle: Handle,
    /// The recording is this thread's.
    holds: PhantomData<*const T>,
}

impl<T> Clone for Var<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Var<T> {}

impl<T> fmt::Debug for Var<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Var<{}>({})", std::any::type_name::<T>(), self.handle.node)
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
        let (ty, value) = (ElementType::of::<T::Stored>(), (&raw const stored).cast());
        // SAFETY: the value has that type.
        Var::of(record(&[], &mut |call, _| unsafe { call.capture(ty, value) }))
    }
}

impl<T: ElementOrBool> From<T> for Var<T> {
    fn from(value: T) -> Self {
        value.into_var()
    }
}

/// Evaluates `$then` with `$U` as whichever of these types has `$T`'s kind. Only that arm is compiled.
macro_rules! as_one_of {
    ($U:ident = $T:ty, $($rest:tt)+) => {
        as_one_of!($U of <$T as $crate::Element>::KIND, $($rest)+)
    };
    ($U:ident of $kind:expr, [$($Candidate:ty),+] => $then:expr) => {
        $(if const { $kind as u8 == <$Candidate as $crate::Element>::KIND as u8 } {
            type $U = $Candidate;
            $then
        } else)+ {
            unreachable!("the bounds allow no other type")
        }
    };
}
use as_one_of;

fn node(step: Step, bytes: usize, arguments: &[Handle]) -> Handle {
    record(arguments, &mut |call, arguments| call.push(step, bytes, arguments))
}

/// An operation whose inputs and outputs have these types. Its coefficients come first.
fn apply<I: Elements, O: Elements, Op: Operation<I, O>>(_: Op, arguments: &[Handle]) -> Handle {
    node(Step::Apply(Description::of_step::<Op, I, O>()), joined(O::TYPES), arguments)
}

/// From a `T` to a `U`.
fn convert<T: Element, U: Element>(x: Handle) -> Handle {
    if const { T::KIND as u8 == U::KIND as u8 } {
        x
    } else {
        apply::<(T,), (U,), _>(step::Convert, &[x])
    }
}

impl<T> Var<T> {
    pub(super) fn of(handle: Handle) -> Self {
        Self { handle, holds: PhantomData }
    }

    fn after(step: Step, arguments: &[Handle]) -> Self {
        Self::of(node(step, size_of::<T>(), arguments))
    }

    /// Member `k` of a value that is several `T`s.
    fn member(whole: Handle, k: usize) -> Self {
        Self::after(Step::Part(k * size_of::<T>()), &[whole])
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
        Var::of(convert::<T::Stored, U>(self.handle))
    }
}

impl<Z: ComplexFloat> Var<Z> {
    /// The number `re + im·i`.
    pub fn new<P>(re: impl IntoVar<P>, im: impl IntoVar<P>) -> Self
    where
        P: crate::Part<Complex = Z>,
    {
        Self::after(Step::Join, &[re.into_var().handle, im.into_var().handle])
    }

    /// The real part.
    pub fn re(self) -> Var<Z::Real> {
        Var::member(self.handle, 0)
    }

    /// The imaginary part.
    pub fn im(self) -> Var<Z::Real> {
        Var::member(self.handle, 1)
    }
}

impl<S: Sample> Var<S> {
    /// [`Sample::centered`].
    pub fn centered(self) -> Var<Complex32> {
        Var::of(apply::<(S,), (Complex32,), _>(step::Centered, &[self.handle]))
    }
}

impl<T: Element, const N: usize> Var<[T; N]> {
    /// The members of an element that is an array.
    pub fn members(self) -> [Var<T>; N] {
        std::array::from_fn(|k| Var::member(self.handle, k))
    }

    /// The element that has these members.
    pub fn from_members(members: [Var<T>; N]) -> Self
    where
        [T; N]: Element,
    {
        Self::after(Step::Join, &members.map(|member| member.handle))
    }
}
