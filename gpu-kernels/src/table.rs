//! The table of ready operations.
//!
//! Each row is the only declaration of its operation, in the grammar of [`operation!`](crate::operation). Macros derive
//! from it the `op::` value, the kernels for each type, the manifest entries, the C function, the CPU loop and the
//! entry in the registry, and through that its tests and benchmark. Its partial derivatives follow `=>`, as
//! `host/formula/derive/partials.rs` explains.
//!
//! Kernels ship for the complex types. A call on a real type, or of a special function, runs as a formula.

/// Hands each parsed row to the macro `$next`, after `$first`.
#[doc(hidden)]
#[macro_export]
macro_rules! __table {
    ($next:ident $first:tt) => {
    $crate::__parse! { $next $first;
        /// x + y.
        pub fn Add<Z: Floating>(x: Z, y: Z) -> (out: Z) as add { back(twin(x) + twin(y)) } => [1, 1]
        /// x − y.
        pub fn Sub<Z: Floating>(x: Z, y: Z) -> (out: Z) as sub { back(twin(x) - twin(y)) } => [1, -1]
        /// x·y.
        pub fn Mul<Z: Floating>(x: Z, y: Z) -> (out: Z) as mul { by_kind!(x, y => complex: x * y, real: x * y) }
            => [y, x]
        /// conj(x)·y.
        pub fn MulConj<Z: Floating>(x: Z, y: Z) -> (out: Z) as mul_conj {
            by_kind!(x, y => complex: x.mul_conj(y), real: x * y)
        } => [conjugated(y), x.conj()]
        /// x·w for a real w, such as a window.
        pub fn MulReal<Z: Floating>(x: Z, w: MagnitudeOf<Z>) -> (out: Z) as mul_real { back(twin(x) * w) } => [w, x]
        /// −x.
        pub fn Neg<Z: Floating>(x: Z) -> (out: Z) as neg { back(-twin(x)) } => [-1]
        /// conj(x).
        pub fn Conj<Z: Floating>(x: Z) -> (out: Z) as conj { back(twin(x).conj()) } => [conjugated(1)]
        /// The real part.
        pub fn Re<Z: ComplexFloat>(x: Z) -> (out: PartOf<Z>) as re { x.re() } => [1]
        /// The imaginary part.
        pub fn Im<Z: ComplexFloat>(x: Z) -> (out: PartOf<Z>) as im { x.im() } => [-I]
        /// |x|².
        pub fn NormSqr<Z: Floating>(x: Z) -> (out: MagnitudeOf<Z>) as norm_sqr { twin(x).norm_sqr() }
            => [2.0 * x.conj()]
        /// The real and imaginary parts, as two separate arrays.
        pub fn Split<Z: ComplexFloat>(x: Z) -> (re: PartOf<Z>, im: PartOf<Z>) as split { (x.re(), x.im()) }
            => [1; -I]
        /// Complex numbers from separate arrays of real and imaginary parts.
        pub fn Join<Z: ComplexFloat>(re: PartOf<Z>, im: PartOf<Z>) -> (out: Z) as join { Z::new(re, im) } => [1, I]
        /// (y, x).
        pub fn Swap<Z: Floating>(x: Z, y: Z) -> (x_out: Z, y_out: Z) as swap { (y, x) } => [0, 1; 1, 0]

        /// α·x. It multiplies even if α is 0, so a NaN in x gives a NaN.
        pub fn Scale<Z: Floating>[alpha: Widened<Z>](x: Z) -> (out: Z) as scale {
            back(blas::times(twin(alpha), twin(x).cast()).cast())
        } => [x, alpha]
        /// α·x for a real α, which scales each part.
        pub fn ScaleReal<Z: Floating>[alpha: ScalarOf<Z>](x: Z) -> (out: Z) as scale_real {
            back(twin(x).cast::<Wide<Z>>().scale(alpha).cast())
        } => [x, alpha]
        /// y + α·x. With α = 0 it gives y, and x is not read.
        pub fn Axpy<Z: Floating>[alpha: Widened<Z>](x: Z where alpha, y: Z) -> (out: Z) as axpy {
            back(blas::axpy(twin(alpha), twin(x), twin(y)))
        } => [x, alpha, 1]
        /// α·x + β·y. An operand whose coefficient is 0 is not read.
        pub fn Axpby<Z: Floating>[alpha: Widened<Z>, beta: Widened<Z>](x: Z where alpha, y: Z where beta)
            -> (out: Z) as axpby {
            back(blas::combine([(twin(alpha), twin(x)), (twin(beta), twin(y))]))
        } => [x, y, alpha, beta]
        /// α·x + β·y + γ·z. An operand whose coefficient is 0 is not read.
        pub fn Axpbypcz<Z: Floating>[alpha: Widened<Z>, beta: Widened<Z>, gamma: Widened<Z>]
            (x: Z where alpha, y: Z where beta, z: Z where gamma) -> (out: Z) as axpbypcz {
            back(blas::combine([(twin(alpha), twin(x)), (twin(beta), twin(y)), (twin(gamma), twin(z))]))
        } => [x, y, z, alpha, beta, gamma]
        /// α·x·y.
        pub fn Mult<Z: Floating>[alpha: Widened<Z>](x: Z, y: Z) -> (out: Z) as mult {
            let (x, y) = (widened(x), widened(y));
            back(twin(by_kind!(alpha, x, y => complex: blas::times(alpha, x) * y, real: x * alpha * y)).cast())
        } => [x * y, alpha * y, alpha * x]
        /// The plane rotation (c·x + s·y, c·y − conj(s)·x).
        pub fn Rot<Z: Floating>[c: ScalarOf<Z>, s: Widened<Z>](x: Z, y: Z) -> (x_out: Z, y_out: Z) as rot {
            let (x, y) = blas::rot(c, twin(s), twin(x), twin(y));
            (back(x), back(y))
        } => [x, y, c, s; y, conjugated(-x), -s.conj(), c]

        /// Σ x.
        pub fn Sum<Z: Floating>(x: Z) -> () + total::Sum<Widened<Z>> as sum { widened(x) } => [1]
        /// Σ conj(x)·y.
        pub fn Dotc<Z: Floating>(x: Z, y: Z) -> () + total::Dot<Widened<Z>> as dotc {
            (back(twin(widened(x)).conj()), widened(y))
        } => [conjugated(1), 0; 0, 1]
        /// Σ x·y.
        pub fn Dotu<Z: Floating>(x: Z, y: Z) -> () + total::Dot<Widened<Z>> as dotu { (widened(x), widened(y)) }
            => [1, 0; 0, 1]
        /// √Σ |x|².
        pub fn Nrm2<Z: Floating>(x: Z) -> () + total::Norm<Widened<Z>> as nrm2 { widened(x) } => [1]
        /// Σ |re| + |im|.
        pub fn Asum<Z: Floating>(x: Z) -> () + total::AbsoluteSum<Widened<Z>> as asum { widened(x) } => [1]
        /// The index of the first largest |re| + |im|.
        pub fn Iamax<Z: Floating>(x: Z) -> () + total::Position<ScalarOf<Z>> [index] as iamax { blas::l1_rank(twin(x)) }
            => [0]
        /// The index and size of the first largest modulus.
        pub fn Peak<Z: Floating>(x: Z) -> () + total::Peak<ScalarOf<Z>> [index, size] as peak {
            if Z::KIND.is_complex() { blas::modulus_rank(twin(x)) } else { blas::l1_rank(twin(x)) }
        } => [x.sign().conj()]

        /// |x|.
        pub fn Abs<Z: Floating>(x: Z) -> (out: MagnitudeOf<Z>) as abs where cost = Medium {
            if Z::KIND.is_complex() { twin(x).abs() } else { twin(x).l1_norm() }
        } => [x.sign().conj()]
        /// x / y.
        pub fn Div<Z: Floating>(x: Z, y: Z) -> (out: Z) as div where cost = Medium {
            by_kind!(x, y => complex: x / y, real: x / y)
        } => [of_quotient(x, y)[0], of_quotient(x, y)[1]]
        /// x / y, or 0 where y is 0, as in the columns of an iterative solver that have converged.
        pub fn DivOrZero<Z: Floating>(x: Z, y: Z) -> (out: Z) as div_or_zero where cost = Medium {
            by_kind!(x, y => complex: blas::div_or_zero(x, y), real: select(y.is_zero(), Fp::new(0.0), x / y))
        } => [y.inv_or_zero(), -(x * y.inv_or_zero()) * y.inv_or_zero()]
        /// 1 / x.
        pub fn Inv<Z: Floating>(x: Z) -> (out: Z) as inv where cost = Medium { by_kind!(x => complex: x.inv(), real: 1.0 / x) }
            => [-x.inv().squared()]
        /// The frequency shift x·cis(phase + k·step) of row k. Both angles are in units of 2⁻⁶⁴ of a turn.
        pub fn Mix<Z: ComplexFloat>[phase: u64, step: u64](x: Z) at k -> (out: Z) as mix where cost = Medium {
            (x.cast::<Wide<Z>>() * Wide::<Z>::cis_turns(k.wrapping_mul(step).wrapping_add(phase))).cast()
        } => [0, 0, Symbol::row("mix", &[phase, step, x.one(), k])]

        /// The angle of x.
        pub fn Arg<Z: FullPrecision>(x: Z) -> (out: PartOf<Z>) as arg where cost = Medium { x.arg() }
            => [x.inv_or_zero().mul_neg_i()]
        /// The modulus and the angle.
        pub fn ToPolar<Z: FullPrecision>(x: Z) -> (r: PartOf<Z>, theta: PartOf<Z>) as to_polar where cost = High {
            x.to_polar()
        } => [x.sign().conj(); x.inv_or_zero().mul_neg_i()]
        /// r·(cos θ + i·sin θ).
        pub fn FromPolar<Z: FullPrecision>(r: PartOf<Z>, theta: PartOf<Z>)
            -> (out: Z) as from_polar where cost = High {
            Z::from_polar(r, theta)
        } => [theta.cis(), (theta.cis() * r).mul_i()]
        /// cos θ + i·sin θ.
        pub fn Cis<Z: FullPrecision>(theta: PartOf<Z>) -> (out: Z) as cis where cost = High { Z::cis(theta) }
            => [theta.cis().mul_i()]
    }
    $crate::__elementary! { [$crate::__table] @elementary $next $first }
    $crate::__parse! { $next $first;
        /// The logarithm to a real base.
        pub fn Log<Z: FullPrecision>[base: PartOf<Z>](x: Z) -> (out: Z) as log where cost = Highest { x.log(base) }
            => [-(x.ln() / base.ln()) / base.ln() / base, base.ln().inv() / x]
        /// baseˣ.
        pub fn Expf<Z: FullPrecision>[base: PartOf<Z>](x: Z) -> (out: Z) as expf where cost = Highest { x.expf(base) }
            => [of_base(base, x, Symbol::expf), of_exponent(base, base.expf(x))]
        /// x to a whole power.
        pub fn Powi<Z: FullFloating>[power: i32](x: Z) -> (out: Z) as powi where cost = Highest {
            by_kind!(x => complex: x.powi(power), real: Fp(real::powi(x.0, power)))
        } => [0, of_whole_power(x, power, |x, n| Symbol::row("powi", &[n, x]))]
        /// x to a real power.
        pub fn Powf<Z: FullFloating>[power: MagnitudeOf<Z>](x: Z) -> (out: Z) as powf where cost = Highest {
            by_kind!(x => complex: x.powf(power), real: Fp(real::powf(x.0, power.to_scalar())))
        } => [of_exponent(x, x.powf(power)), of_base(x, power, Symbol::powf)]
        /// xʸ.
        pub fn Powc<Z: FullPrecision>(x: Z, y: Z) -> (out: Z) as powc where cost = Highest { x.powc(y) }
            => [of_base(x, y, Symbol::powc), of_exponent(x, x.powc(y))]

        /// [`fast::mul`].
        pub fn FastMul<Z: FullPrecision>(x: Z, y: Z) -> (out: Z) as fast_mul { fast::mul(x, y) } => [y, x]
        /// [`fast::div`].
        pub fn FastDiv<Z: FullPrecision>(x: Z, y: Z) -> (out: Z) as fast_div { fast::div(x, y) }
            => [of_quotient(x, y)[0], of_quotient(x, y)[1]]

        /// x·y, with each part within 1 ULP.
        pub fn MulAccurate<Z: FullPrecision>(x: Z, y: Z) -> (out: Z) as mul_accurate where cost = Medium {
            x.mul_accurate(y)
        } => [y, x]
        /// [`fast::abs`].
        pub fn FastAbs<Z: FullPrecision>(x: Z) -> (out: PartOf<Z>) as fast_abs where cost = Medium { fast::abs(x) }
            => [x.sign().conj()]
        /// [`fast::arg`].
        pub fn FastArg<Z: FullPrecision>(x: Z) -> (out: PartOf<Z>) as fast_arg where cost = Medium { fast::arg(x) }
            => [x.inv_or_zero().mul_neg_i()]
        /// [`fast::sqrt`].
        pub fn FastSqrt<Z: FullPrecision>(x: Z) -> (out: Z) as fast_sqrt where cost = Medium { fast::sqrt(x) }
            => [0.5 / x.fast_sqrt()]
        /// [`fast::exp`].
        pub fn FastExp<Z: FullPrecision>(x: Z) -> (out: Z) as fast_exp where cost = Medium { fast::exp(x) }
            => [x.fast_exp()]
        /// [`fast::cis`].
        pub fn FastCis<Z: FullPrecision>(theta: PartOf<Z>) -> (out: Z) as fast_cis where cost = Medium {
            fast::cis(theta)
        } => [theta.fast_cis().mul_i()]
        /// [`fast::ln`].
        pub fn FastLn<Z: FullPrecision>(x: Z) -> (out: Z) as fast_ln where cost = Medium { fast::ln(x) } => [x.inv()]
        /// [`fast::powc`].
        pub fn FastPowc<Z: FullPrecision>(x: Z, y: Z) -> (out: Z) as fast_powc where cost = High {
            fast::powc(x, y)
        } => [of_base(x, y, Symbol::powc), of_exponent(x, x.powc(y))]

        /// x in the output's precision. A real output takes the real part.
        pub fn Cast<Z: Floating, W: Floating>(x: Z) -> (out: W) as cast { back(twin(x).cast()) } => [1]

        /// A radio's sample times `scale`. An unsigned sample is first centred on 127.5.
        pub fn CastScaled<S: Sample, W: SinglePrecision>[scale: f32](x: S) -> (out: W) as cast_scaled {
            (x.centered() * scale).cast()
        } => [x.centered(), 0]

        /// x.
        pub fn Copy<T: Element>(x: T) -> (out: T) as copy { x } => [1]
        /// The same value everywhere.
        pub fn Fill<T: Element>[value: T]() -> (out: T) as fill { value } => [1]
    }
    $crate::__special_functions! { [$crate::__table] @special $next $first }
    $crate::__bessel_functions! { [$crate::__table] @bessel $next $first }
    };

    (@special $next:ident $first:tt $(
        #[$doc:meta] $Name:ident $name:ident($z:ident: $Bound:ident) $($algorithm:block)+ => $derivative:expr;
    )+) => {$(
        $crate::__table! { @bound $Bound $next $first $Name $name $z $derivative }
    )+};
    (@bound FullPrecision $($row:tt)+) => { $crate::__table! { @long InFormulas $($row)+ } };
    (@bound FullFloating $($row:tt)+) => { $crate::__table! { @long AnyInFormulas $($row)+ } };
    (@long $Bound:ident $next:ident $first:tt $Name:ident $name:ident $z:ident $derivative:expr) => {
        $crate::__parse! { $next $first;
            #[doc = concat!("[`special::", stringify!($name), "`].")]
            pub fn $Name<Z: $Bound>(x: Z) -> (out: Z) as $name where cost = Highest { special::$name(x) }
                => [{ let $z = x; $derivative }]
        }
    };

    // The order has no derivative, and asking for one is an error.
    (@bessel $next:ident $first:tt $(#[$doc:meta] $Name:ident $name:ident $_arguments:tt $algorithm:block => $rule:ident($Family:ident);)+) => {
        $crate::__parse! { $next $first; $(
            #[doc = concat!("[`special::", stringify!($name), "`].")]
            pub fn $Name<Z: InFormulas>(order: PartOf<Z>, x: Z) -> (out: Z) as $name where cost = Highest {
                special::$name(order, x)
            } => [0, bessel::$rule(bessel::Family::$Family, stringify!($name), order, x)]
        )+}
    };

    (@elementary $next:ident $first:tt $(
        $(#[$doc:meta])* $Name:ident $name:ident($z:ident) $algorithm:block $cost:ident $bound:tt => $derivative:expr;
    )+) => {$(
        $crate::__if_also_real! { $name {
            $crate::__parse! { $next $first;
                #[doc = concat!("[`ComplexFloat::", stringify!($name), "`], or [`real::", stringify!($name), "`].")]
                pub fn $Name<Z: FullFloating>(x: Z) -> (out: Z) as $name where cost = $cost {
                    by_kind!(x => complex: x.$name(), real: Fp(real::$name(x.0)))
                } => [{ let $z = x; $derivative }]
            }
        } else {
            $crate::__parse! { $next $first;
                #[doc = concat!("[`ComplexFloat::", stringify!($name), "`].")]
                pub fn $Name<Z: FullPrecision>(x: Z) -> (out: Z) as $name where cost = $cost { x.$name() }
                    => [{ let $z = x; $derivative }]
            }
        }}
    )+};
}

/// Expands to the first block if the name is both a method of complex numbers and a function of `real`, and otherwise
/// to the second.
#[doc(hidden)]
#[macro_export]
macro_rules! __if_also_real {
    (
        $(sqrt)? $(cbrt)? $(exp)? $(exp2)? $(exp_m1)? $(ln)? $(ln_1p)? $(log2)? $(log10)? $(powi)? $(powf)? $(mul_add)?
        $(sin)? $(cos)? $(tan)? $(sinh)? $(cosh)? $(tanh)? $(asin)? $(acos)? $(atan)? $(asinh)? $(acosh)? $(atanh)?
        { $($yes:tt)* } else $_no:tt
    ) => { $($yes)* };
    ($_name:ident $_yes:tt else { $($no:tt)* }) => { $($no)* };
}
