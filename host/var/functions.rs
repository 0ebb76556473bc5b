//! Elementwise functions. A half type is widened, and its result rounded once, as for single numbers.

use super::{IntoVar, Var, apply, elementwise, step};
use crate::description::Description;
use crate::formula::{Value, as_one_of};
use crate::{
    Complex32, Complex64, ComplexFloat, ComplexOf, Element, Elements, Floating, FullFloating,
    FullPrecision, MagnitudeOf, Operation, Part, PartOf, Wide, Widened, op,
};

/// Records an operation at the precision that `T` computes in, and gives its output number `result`.
fn widened_result<T: Floating, I: Elements, O: Elements, U, const N: usize>(
    op: impl Operation<I, O>,
    arguments: [Value; N],
    result: usize,
) -> Var<U> {
    elementwise(arguments, |builder, arguments| {
        builder.widened_row::<T>(Description::step(op), &arguments)[result]
    })
}

/// `widened_result` for an operation with one output.
fn widened<T: Floating, I: Elements, O: Element, U, const N: usize>(
    op: impl Operation<I, (O,)>,
    arguments: [Value; N],
) -> Var<U> {
    widened_result::<T, I, (O,), U, N>(op, arguments, 0)
}

/// Methods that are one step at `T`'s own precision.
macro_rules! direct {
    ($T:ident: $($(#[$doc:meta])+ $name:ident($($y:ident: $Y:ty),*) -> $Out:ty = $step:path;)+) => {$(
        $(#[$doc])+
        pub fn $name(self $(, $y: impl IntoVar<$Y>)*) -> Var<$Out> {
            type Stored<T> = <T as crate::ElementOrBool>::Stored;
            super::elementwise([self.value $(, $y.into_var().value)*], |builder, arguments| {
                builder.apply::<($T, $($Y,)*), (Stored<$Out>,)>($step, &arguments)
            })
        }
    )+};
}
pub(super) use direct;

/// # Arithmetic
///
/// These work element by element, on real and complex floats alike.
///
/// ```
/// # use argand::{Backend, Cpu, c32};
/// let z = [c32(3.0, 4.0)];
/// let results = Cpu::new().fuse((&z,), |(z,)| (z.abs(), z.conj(), z.powi(2)))?;
/// assert_eq!(results, (5.0, c32(3.0, -4.0), c32(-7.0, 24.0)));
/// # Ok::<(), argand::Error>(())
/// ```
impl<T: Floating> Var<T> {
    direct! { T:
        /// The conjugate, which for a real number is itself.
        conj() -> T = op::Conj;
        /// The modulus.
        abs() -> MagnitudeOf<T> = op::Abs;
        /// Another name for `abs`.
        norm() -> MagnitudeOf<T> = op::Abs;
        /// The square of the modulus.
        norm_sqr() -> MagnitudeOf<T> = op::NormSqr;
        /// 1 / self.
        inv() -> T = op::Inv;
        /// Another name for `inv`.
        recip() -> T = op::Inv;
        /// [`ComplexFloat::signum`], or [`f32::signum`].
        signum() -> T = step::Signum;
        /// conj(self)·other.
        mul_conj(other: T) -> T = op::MulConj;
        /// [`ComplexFloat::mul_add`], or [`real::mul_add`](crate::real::mul_add).
        mul_add(factor: T, addend: T) -> T = step::MulAdd;
        /// Whether any part is a NaN.
        is_nan() -> bool = step::IsNan;
        /// Whether every part is finite.
        is_finite() -> bool = step::IsFinite;
        /// Whether a part is infinite, and none is a NaN.
        is_infinite() -> bool = step::IsInfinite;
    }

    /// [`ComplexFloat::powi`], or [`real::powi`](crate::real::powi).
    pub fn powi(self, n: impl IntoVar<i32>) -> Self {
        widened::<T, (Widened<T>,), Widened<T>, _, 2>(op::Powi, [n.into_var().value, self.value])
    }

    /// [`ComplexFloat::powf`], or [`real::powf`](crate::real::powf).
    pub fn powf(self, power: impl IntoVar<MagnitudeOf<T>>) -> Self {
        widened::<T, (Widened<T>,), Widened<T>, _, 2>(
            op::Powf,
            [power.into_var().value, self.value],
        )
    }
}

/// Methods that are one step at the precision that `Z` computes in. `W` is the complex type of that precision. The
/// brackets list the arguments in the step's order, and `I => O` gives its input and output types.
macro_rules! widening {
    ($Z:ident: $(
        $(#[$doc:meta])+ $name:ident($x:ident $(, $y:ident: $Y:ty)*) -> $Out:ty = $step:path [$($argument:ident),+] $I:ty => $O:ty;
    )+) => {$(
        $(#[$doc])+
        pub fn $name(self $(, $y: impl IntoVar<$Y>)*) -> Var<$Out> {
            let ($x, $($y,)*) = (self.value, $($y.into_var().value,)*);
            as_one_of!(W = Wide<$Z>, [Complex32, Complex64] => elementwise([$($argument),+], |builder, arguments| {
                builder.widened_row::<$Z>(Description::step::<$I, ($O,)>($step), &arguments)[0]
            }))
        }
    )+};
}

/// # Complex arithmetic
///
/// These are the methods of [`ComplexFloat`] with the same names, applied to each element.
///
/// ```
/// # use argand::{Backend, Cpu, c32};
/// let z = [c32(3.0, 4.0)];
/// let results = Cpu::new().fuse((&z,), |(z,)| (z.mul_i(), z.scale(2.0), z.l1_norm()))?;
/// assert_eq!(results, (c32(-4.0, 3.0), c32(6.0, 8.0), 7.0));
/// # Ok::<(), argand::Error>(())
/// ```
impl<Z: ComplexFloat> Var<Z> {
    direct! { Z:
        /// [`ComplexFloat::mul_i`].
        mul_i() -> Z = step::MulI;
        /// [`ComplexFloat::mul_neg_i`].
        mul_neg_i() -> Z = step::MulNegI;
        /// [`ComplexFloat::scale`].
        scale(factor: Z::Real) -> Z = op::MulReal;
        /// [`ComplexFloat::scale_add`].
        scale_add(factor: Z::Real, addend: Z) -> Z = step::ScaleAdd;
        /// [`ComplexFloat::unscale`].
        unscale(divisor: Z::Real) -> Z = step::DivReal;
        /// [`ComplexFloat::mul_conj_add`].
        mul_conj_add(factor: Z, addend: Z) -> Z = step::MulConjAdd;
        /// Another name for `inv`.
        finv() -> Z = op::Inv;
        /// Another name for `/`.
        fdiv(divisor: Z) -> Z = op::Div;
        /// [`ComplexFloat::l1_norm`].
        l1_norm() -> Z::Real = step::L1Norm;
        /// [`ComplexFloat::proj`].
        proj() -> Z = step::Proj;
        /// [`ComplexFloat::is_normal`].
        is_normal() -> bool = step::IsNormal;
    }

    widening! { Z:
        /// [`ComplexFloat::arg`].
        arg(z) -> Z::Real = op::Arg [z] (W,) => PartOf<W>;
        /// [`ComplexFloat::mul_accurate`].
        mul_accurate(z, other: Z) -> Z = op::MulAccurate [z, other] (W, W) => W;
        /// [`ComplexFloat::expf`].
        expf(z, base: Z::Real) -> Z = op::Expf [base, z] (W,) => W;
        /// [`ComplexFloat::log`].
        log(z, base: Z::Real) -> Z = op::Log [base, z] (W,) => W;
        /// [`ComplexFloat::powc`].
        powc(z, power: Z) -> Z = op::Powc [z, power] (W, W) => W;
    }

    /// [`ComplexFloat::powu`].
    pub fn powu(self, n: impl IntoVar<u32>) -> Self {
        let arguments = [self.value, n.into_var().value];
        as_one_of!(W = Wide<Z>, [Complex32, Complex64] => widened::<Z, (W, u32), W, _, 2>(step::Powu, arguments))
    }

    /// `abs` and `arg`.
    pub fn to_polar(self) -> (Var<Z::Real>, Var<Z::Real>) {
        (self.abs(), self.arg())
    }

    /// [`ComplexFloat::from_polar`].
    pub fn from_polar<P: Part<Complex = Z>>(r: impl IntoVar<P>, theta: impl IntoVar<P>) -> Self {
        let arguments = [r.into_var().value, theta.into_var().value];
        as_one_of!(W = Wide<Z>, [Complex32, Complex64] => {
            widened::<Z, (PartOf<W>, PartOf<W>), W, _, 2>(op::FromPolar, arguments)
        })
    }

    /// [`ComplexFloat::cis_turns`].
    pub fn cis_turns(turns: impl IntoVar<u64>) -> Self {
        let turns = turns.into_var().value;
        as_one_of!(W = Wide<Z>, [Complex32, Complex64] => widened::<Z, (u64,), W, _, 1>(step::CisTurns, [turns]))
    }
}

macro_rules! elementary {
    ($($(#[$doc:meta])* $Name:ident $name:ident $z:tt $algorithm:block $cost:ident $bound:tt => $derivative:expr;)+) => {
        /// # Elementary functions
        ///
        /// Roots, exponentials, logarithms, and circular and hyperbolic functions, of real or complex floats. Each
        /// links to the function of one number, which gives the same bits.
        ///
        /// ```
        /// # use argand::{Backend, Cpu, c32};
        /// let (x, z) = ([9.0_f32], [c32(-4.0, 0.0)]);
        /// let roots = Cpu::new().fuse((&x, &z), |(x, z)| (x.sqrt(), z.sqrt()))?;
        /// assert_eq!(roots, (3.0, c32(0.0, 2.0)));
        /// # Ok::<(), argand::Error>(())
        /// ```
        impl<T: Floating> Var<T> {$(
            argand_kernels::__if_also_real! { $name {
                #[doc = concat!("[`ComplexFloat::", stringify!($name), "`], or [`real::", stringify!($name), "`](crate::real::", stringify!($name), ").")]
                pub fn $name(self) -> Self {
                    widened::<T, (Widened<T>,), Widened<T>, _, 1>(op::$Name, [self.value])
                }
            } else {}}
        )+}

        /// # Complex elementary functions
        ///
        /// These have no counterpart in [`real`](crate::real), so they take only complex floats.
        ///
        /// ```
        /// # use argand::{Backend, Cpu, c64};
        /// let z = [c64(-4.0, 0.0)];
        /// let w = Cpu::new().fuse((&z,), |(z,)| z.rsqrt())?;
        /// assert!((w - c64(0.0, -0.5)).abs() < 1e-15);
        /// # Ok::<(), argand::Error>(())
        /// ```
        impl<Z: ComplexFloat> Var<Z> {$(
            argand_kernels::__if_also_real! { $name {} else {
                widening! { Z:
                    #[doc = concat!("[`ComplexFloat::", stringify!($name), "`].")]
                    $name(z) -> Z = op::$Name [z] (W,) => W;
                }
            }}
        )+}
    };
}

crate::__elementary!([elementary]);

/// A special function's method. It expands to nothing if the bound of the `impl` block, which comes first, is not the
/// function's.
macro_rules! special_method {
    (FullFloating, FullPrecision, $($_names:ident)+) => {};
    (FullPrecision, FullFloating, $($_names:ident)+) => {};
    ($_Block:ident, $_Function:ident, $Name:ident $name:ident) => {
        #[doc = concat!("[`special::", stringify!($name), "`](crate::special::", stringify!($name), ").")]
        pub fn $name(self) -> Self {
            self.map(op::$Name)
        }
    };
}

macro_rules! special {
    ($(#[$doc:meta] $Name:ident $name:ident($z:ident: $Bound:ident) $($algorithm:block)+ => $derivative:expr;)+) => {
        /// # Special functions
        ///
        /// The functions of [`special`](crate::special) that take both real and complex floats, in single or double
        /// precision.
        ///
        /// ```
        /// # use argand::{Backend, Cpu};
        /// let x = [1.0_f64];
        /// let erf = Cpu::new().fuse((&x,), |(x,)| x.erf())?;
        /// assert!((erf - 0.842_700_792_949_715).abs() < 1e-15);
        /// # Ok::<(), argand::Error>(())
        /// ```
        impl<Z: FullFloating> Var<Z> {
            $(special_method!(FullFloating, $Bound, $Name $name);)+
        }

        /// # Complex special functions
        ///
        /// The functions of [`special`](crate::special) that take one complex float, in single or double precision.
        ///
        /// ```
        /// # use argand::{Backend, Cpu, c64};
        /// let z = [c64(5.0, 0.0)];
        /// let factorial = Cpu::new().fuse((&z,), |(z,)| z.gamma())?;
        /// assert!((factorial - 24.0).abs() < 1e-13);
        /// # Ok::<(), argand::Error>(())
        /// ```
        impl<Z: FullPrecision> Var<Z> {
            $(special_method!(FullPrecision, $Bound, $Name $name);)+
        }
    };
}

crate::__special_functions!([special]);

macro_rules! bessel {
    ($(#[$doc:meta] $Name:ident $name:ident $arguments:tt $algorithm:block => $derivative:expr;)+) => {
        /// # Bessel functions of any order
        ///
        /// `self` is the complex argument. The order is real, and may be a `Var` that broadcasts against it.
        ///
        /// ```
        /// # use argand::{Backend, Cpu, c64};
        /// let z = [c64(1.0, 0.0)];
        /// let j = Cpu::new().fuse((&z,), |(z,)| z.bessel_j(0.5))?;
        /// // At order ½ it is √(2/πz)·sin z.
        /// assert!((j - (2.0 / std::f64::consts::PI).sqrt() * 1.0_f64.sin()).abs() < 1e-14);
        /// # Ok::<(), argand::Error>(())
        /// ```
        impl<Z: FullPrecision> Var<Z> {$(
            #[doc = concat!("[`special::", stringify!($name), "`](crate::special::", stringify!($name), ").")]
            pub fn $name(self, order: impl IntoVar<Z::Real>) -> Self {
                apply::<(Z::Real, Z), (Z,), _, 2>(op::$Name, [order.into_var().value, self.value])
            }
        )+}
    };
}

crate::__bessel_functions!([bessel]);

macro_rules! only_real {
    (@wide $_argument:ident) => { Widened<P> };
    ($(#[$doc:meta] $name:ident($x:ident $(, $y:ident)* $(; $n:ident)?) $algorithm:block $bound:ident $(=> $derivative:tt)?;)+) => {
        /// # Real functions
        ///
        /// The functions of [`real`](crate::real) that have no complex counterpart, such as rounding and remainders.
        ///
        /// ```
        /// # use argand::{Backend, Cpu};
        /// let x = [-2.5_f32];
        /// let results = Cpu::new().fuse((&x,), |(x,)| (x.floor(), x.round_ties_even(), x.rem_euclid(2.0)))?;
        /// assert_eq!(results, (-3.0, -2.0, 1.5));
        /// # Ok::<(), argand::Error>(())
        /// ```
        impl<P: Part> Var<P> {$(
            argand_kernels::__if_also_real! { $name {} else {
                #[doc = concat!("[`real::", stringify!($name), "`](crate::real::", stringify!($name), ").")]
                #[allow(clippy::should_implement_trait, reason = "`%` is there too")]
                pub fn $name(self $(, $y: impl IntoVar<P>)*) -> Self {
                    let row = Description::step::<(Widened<P>, $(only_real!(@wide $y),)*), (Widened<P>,)>(step::$name);
                    elementwise([self.value $(, $y.into_var().value)*], |builder, arguments| builder.widened_row::<P>(row, &arguments)[0])
                }
            }}
        )+}
    };
}

crate::__real_functions!([only_real]);

/// # Angles
///
/// The sine and cosine of a real angle in radians, computed together.
///
/// ```
/// # use argand::{Backend, Cpu, c64};
/// let angle = [std::f64::consts::FRAC_PI_3];
/// let z = Cpu::new().fuse((&angle,), |(angle,)| angle.cis())?;
/// assert!((z - c64(0.5, 0.75_f64.sqrt())).abs() < 1e-15);
/// # Ok::<(), argand::Error>(())
/// ```
impl<P: Part> Var<P> {
    /// [`real::sin_cos`](crate::real::sin_cos).
    pub fn sin_cos(self) -> (Self, Self) {
        // The step is recorded twice, and simplification merges the two nodes.
        let result = |k| {
            widened_result::<P, (Widened<P>,), (Widened<P>, Widened<P>), _, 1>(
                step::SinCos,
                [self.value],
                k,
            )
        };
        (result(0), result(1))
    }

    /// [`ComplexFloat::cis`] of this angle.
    pub fn cis(self) -> Var<ComplexOf<P>> {
        as_one_of!(W = Wide<P>, [Complex32, Complex64] => widened::<P, (PartOf<W>,), W, _, 1>(op::Cis, [self.value]))
    }
}
