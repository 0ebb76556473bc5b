//! Automatic differentiation.

use super::{IntoVar, Var, elementwise, recorded};
use crate::formula::{Mode, Usage, Value};
use crate::{Element, ElementType};

/// # Derivatives
///
/// Automatic differentiation, in reverse or forward mode. A derivative is a `Var` like any other, so it fuses with the
/// steps around it.
///
/// ```
/// # use argand::{Backend, Cpu};
/// let (x, mut slopes) = ([1.0_f32, 2.0], [0.0; 2]);
/// Cpu::new().fuse((&x, &mut slopes), |(x, slopes)| *slopes = (x * x * x).sum().grad(x))?;
/// assert_eq!(slopes, [3.0, 12.0]);
/// # Ok::<(), argand::Error>(())
/// ```
impl<T: Element> Var<T> {
    /// The gradient of this loss with respect to x, which is an operand or any value that the loss was computed from.
    ///
    /// A loss is real, and has one element. For a complex x the gradient is ∂L/∂re + i·∂L/∂im, so a step against it
    /// descends.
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

    /// The vector-Jacobian product (reverse mode): the gradient of Re Σ conj(cotangent)·self with respect to x. The
    /// cotangent must broadcast to the shape of `self`.
    pub fn vjp<X: Element>(&self, x: Var<X>, cotangent: impl IntoVar<T>) -> Var<X> {
        self.derivative(Mode::Reverse, x, Some(cotangent.into_var().value))
    }

    /// The Jacobian-vector product (forward mode): how fast `self` changes as x moves along a tangent. The tangent must
    /// broadcast to the shape of x.
    pub fn jvp<X: Element>(&self, x: Var<X>, tangent: impl IntoVar<X>) -> Self {
        self.derivative(Mode::Forward, x, Some(tangent.into_var().value))
    }

    /// The same elements, but treated as constants by `grad`, `vjp` and `jvp`.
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
        // This call only refuses an x whose shape is ambiguous. Its node is not used, because the derivative must name
        // `x.value`, from which `self` was computed.
        x.by_shape(Usage::Shape, |_, _| ());
        recorded(|recorder| recorder.require_one_name(x.value));
        Var::of(self.by_shape(Usage::Shape, |builder, y| match seed {
            Some(seed) => builder.derivative(mode, &[y, x.value, seed], true),
            None => builder.derivative(mode, &[y, x.value], true),
        }))
    }
}
