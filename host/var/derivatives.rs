//! Derivatives of one value by an earlier one.

use super::{IntoVar, Var, elementwise};
use crate::formula::{Mode, Usage, Value};
use crate::{Element, ElementType};

impl<T: Element> Var<T> {
    /// The gradient of this loss by x, which is an operand or any value that the loss was computed from.
    ///
    /// A loss is real, and has one element. For a complex x the gradient is ∂L/∂re + i·∂L/∂im, so a step against it descends.
    ///
    /// ```
    /// # use argand::{Backend, Cpu, c32};
    /// let mut z = [c32(3.0, 4.0)];
    /// Cpu::new().fuse((&mut z,), |(z,)| *z -= z.norm_sqr().sum().grad(*z) * 0.25)?;
    /// assert_eq!(z, [c32(1.5, 2.0)]);
    /// # Ok::<(), argand::Error>(())
    /// ```
    ///
    /// ```compile_fail,E0080
    /// # use argand::{Backend, Cpu, c32};
    /// // A complex loss has no gradient.
    /// Cpu::new().fuse((&[c32(1.0, 2.0)],), |(z,)| z.sum().grad(z));
    /// ```
    pub fn grad<X: Element>(&self, x: Var<X>) -> Var<X> {
        const {
            let loss = ElementType::of::<T>();
            assert!(
                !loss.kind.is_complex() && loss.numbers == 1,
                "a loss is one real number: take `re` or `norm_sqr`, or call `vjp`"
            );
        }
        self.derivative(Mode::Gradient, x, None)
    }

    /// The transposed Jacobian by x, applied to a cotangent that broadcasts to this one's shape. It is the gradient
    /// of Re Σ conj(cotangent)·self.
    pub fn vjp<X: Element>(&self, x: Var<X>, cotangent: impl IntoVar<T>) -> Var<X> {
        self.derivative(Mode::Reverse, x, Some(cotangent.into_var().value))
    }

    /// How fast this changes as x moves along a tangent, which broadcasts to x's shape.
    pub fn jvp<X: Element>(&self, x: Var<X>, tangent: impl IntoVar<X>) -> Self {
        self.derivative(Mode::Forward, x, Some(tangent.into_var().value))
    }

    /// The same elements, which derivatives take for constants.
    pub fn detach(self) -> Self {
        elementwise([self.value], |builder, [x]| builder.detached(x, None))
    }

    fn derivative<X: Element, Y>(&self, mode: Mode, x: Var<X>, seed: Option<Value>) -> Var<Y> {
        const {
            assert!(
                T::KIND.is_floating() && X::KIND.is_floating(),
                "whole numbers have no derivatives"
            )
        };
        // This only refuses an x whose shape is ambiguous. The node that others were computed from is x's own.
        x.by_shape(Usage::Shape, |_, _| ());
        Var::of(self.by_shape(Usage::Shape, |builder, y| match seed {
            Some(seed) => builder.derivative(mode, &[y, x.value, seed], true),
            None => builder.derivative(mode, &[y, x.value], true),
        }))
    }
}
