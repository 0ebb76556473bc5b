//! Operations as steps: the ready ones, and a user's own.

use super::{IntoVar, Var, recorded};
use crate::formula::Value;
use crate::{Element, Elements, Operation};
use arrayvec::ArrayVec;

/// # Unary and binary operations
///
/// An [`Operation`] from [`op`](crate::op), or one of your own, can be a step of a formula.
///
/// ```
/// # use argand::{Backend, Cpu, c32, op};
/// let z = [c32(0.0, 2.0)];
/// let product = Cpu::new().fuse((&z,), |(z,)| z.map(op::Conj).zip(op::Mul, z))?;
/// assert_eq!(product, c32(4.0, 0.0));
/// # Ok::<(), argand::Error>(())
/// ```
impl<X: Element> Var<X> {
    /// Applies an operation with one input, one output and no coefficient: one of [`op`](crate::op), such as
    /// `op::FastExp`, or your own.
    pub fn map<Y: Element, Op>(self, op: Op) -> Var<Y>
    where
        Op: Operation<(X,), (Y,), Coefficients = (), Total = ()>,
    {
        Var::apply::<Op, (X,), (Y,)>(op, (), (self,))
    }

    /// Applies an operation with two inputs, one output and no coefficient, such as `op::FastDiv`.
    pub fn zip<Y: Element, W: Element, Op>(self, op: Op, other: impl IntoVar<Y>) -> Var<W>
    where
        Op: Operation<(X, Y), (W,), Coefficients = (), Total = ()>,
    {
        Var::apply::<Op, (X, Y), (W,)>(op, (), (self, other))
    }
}

/// # General operations
///
/// `Var::apply` takes operations with coefficients, or with any number of inputs and outputs.
///
/// ```
/// # use argand::{Backend, Cpu, Var, c32, op};
/// let (x, y) = ([c32(1.0, 1.0)], [c32(0.5, 0.0)]);
/// let sum = Cpu::new().fuse((&x, &y), |(x, y)| Var::apply(op::Axpy, (c32(2.0, 0.0),), (x, y)))?;
/// assert_eq!(sum, c32(2.5, 2.0));
/// # Ok::<(), argand::Error>(())
/// ```
impl Var<()> {
    /// Applies any operation that has no total and does not take its element's position. Its coefficients and inputs
    /// come in tuples, and all broadcast together. It gives a `Var`, or a tuple of them if there are several outputs.
    ///
    /// ```
    /// use argand::{Backend, Complex32, Cpu, Var, c32};
    ///
    /// argand_kernels::operation! {
    ///     /// How long z ← z² + c takes to escape, and where it then is.
    ///     pub fn Escape[most: u32](c: Complex32) -> (steps: u32, z: Complex32) where cost = Highest {
    ///         let (mut steps, mut z) = (0, Complex32::ZERO);
    ///         while steps < most && z.norm_sqr() <= 4.0 {
    ///             (steps, z) = (steps + 1, z.mul_add(z, c));
    ///         }
    ///         (steps, z)
    ///     }
    /// }
    ///
    /// let points = [c32(1.0, 0.0), c32(0.0, 1.0)];
    /// let steps = Cpu::new().fuse((&points,), |(c,)| Var::apply(Escape, (100,), (c,)).0.sum())?;
    /// assert_eq!(steps, 3 + 100);
    /// # Ok::<(), argand::Error>(())
    /// ```
    ///
    /// On `Gpu`, first give your own operation's PTX to [`load`](crate::Backend::load) or `load_all`. It runs on each
    /// element that the formula uses, perhaps more than once. That includes both sides of a `select`.
    pub fn apply<Op: Operation<I, O, Total = ()>, I: Elements, O: OutputVars>(
        _: Op,
        coefficients: impl IntoVars<Op::Coefficients>,
        inputs: impl IntoVars<I>,
    ) -> O::Vars {
        const {
            let signature = &Op::SIGNATURE;
            assert!(
                !signature.indexed,
                "an operation in a formula has no position: give it `x.index(axis)` as an input"
            );
            assert!(
                signature.coefficients.bytes + signature.inputs.bytes > 0,
                "an operation in a formula needs an input"
            );
            assert!(
                !(signature.is_ready
                    && (signature.has_arrays() || signature.coefficients.has_arrays)),
                "a formula takes the ready operations only on numbers"
            );
        }
        let mut arguments = Values::default();
        coefficients.add_to(&mut arguments);
        inputs.add_to(&mut arguments);
        O::vars(&Values(recorded(|recorder| {
            arguments.0.iter_mut().for_each(|argument| *argument = recorder.by_value(*argument));
            recorder.builder().outputs_of::<Op, I, O>(&arguments.0).into_iter().collect()
        })))
    }
}

/// The nodes of some `Var`s.
#[derive(Default)]
pub struct Values(ArrayVec<Value, 16>);

/// A tuple with an [`IntoVar`] for each of the types in the tuple `E`.
pub trait IntoVars<E> {
    #[doc(hidden)]
    fn add_to(self, values: &mut Values);
}

/// The types of an operation's outputs, as a tuple.
pub trait OutputVars: Elements {
    /// A `Var` if there is one output, and otherwise a tuple with a `Var` for each.
    type Vars;

    #[doc(hidden)]
    fn vars(values: &Values) -> Self::Vars;
}

macro_rules! tuples {
    ($(($($k:tt $T:ident $V:ident),*))+) => {$(
        #[allow(unused_variables, reason = "the empty tuple adds nothing")]
        impl<$($T: Element, $V: IntoVar<$T>),*> IntoVars<($($T,)*)> for ($($V,)*) {
            fn add_to(self, values: &mut Values) {
                $(values.0.push(self.$k.into_var().value);)*
            }
        }

        #[allow(unused_variables, unused_parens, clippy::unused_unit, reason = "the shortest tuples have no commas")]
        impl<$($T: Element),*> OutputVars for ($($T,)*) {
            type Vars = ($(Var<$T>),*);

            fn vars(values: &Values) -> Self::Vars {
                ($(Var::of(values.0.get($k).copied().unwrap_or_default())),*)
            }
        }
    )+};
}

tuples! {
    ()
    (0 A A0)
    (0 A A0, 1 B B0)
    (0 A A0, 1 B B0, 2 C C0)
    (0 A A0, 1 B B0, 2 C C0, 3 D D0)
    (0 A A0, 1 B B0, 2 C C0, 3 D D0, 4 E E0)
    (0 A A0, 1 B B0, 2 C C0, 3 D D0, 4 E E0, 5 F F0)
    (0 A A0, 1 B B0, 2 C C0, 3 D D0, 4 E E0, 5 F F0, 6 G G0)
    (0 A A0, 1 B B0, 2 C C0, 3 D D0, 4 E E0, 5 F F0, 6 G G0, 7 H H0)
}
