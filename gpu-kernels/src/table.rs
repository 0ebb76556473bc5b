//! The table of ready operations.
//!
//! A row is the only declaration of its operation, in the grammar of [`operation!`](crate::operation).
//! From it come the `op::` value, the kernels for each type, the manifest entries, the C function,
//! the CPU loop, the entry in the registry, and so its tests and its row in the benchmarks.

/// Hands each parsed row to the macro `$next`, after `$first`.
#[doc(hidden)]
#[macro_export]
macro_rules! __table {
    ($next:ident $first:tt) => {
    $crate::__parse! { $next $first;
        /// x + y.
        pub fn Add<Z: ComplexFloat>(x: Z, y: Z) -> (out: Z) as add { x + y }
        /// x − y.
        pub fn Sub<Z: ComplexFloat>(x: Z, y: Z) -> (out: Z) as sub { x - y }
        /// x·y.
        pub fn Mul<Z: ComplexFloat>(x: Z, y: Z) -> (out: Z) as mul { x * y }
        /// conj(x)·y.
        pub fn MulConj<Z: ComplexFloat>(x: Z, y: Z) -> (out: Z) as mul_conj { x.mul_conj(y) }
        /// x·w for a real w, such as a window.
        pub fn MulReal<Z: ComplexFloat>(x: Z, w: PartOf<Z>) -> (out: Z) as mul_real { x * w }
        /// −x.
        pub fn Neg<Z: ComplexFloat>(x: Z) -> (out: Z) as neg { -x }
        /// conj(x).
        pub fn Conj<Z: ComplexFloat>(x: Z) -> (out: Z) as conj { x.conj() }
        /// The real part.
        pub fn Re<Z: ComplexFloat>(x: Z) -> (out: PartOf<Z>) as re { x.re() }
        /// The imaginary part.
        pub fn Im<Z: ComplexFloat>(x: Z) -> (out: PartOf<Z>) as im { x.im() }
        /// |x|².
        pub fn NormSqr<Z: ComplexFloat>(x: Z) -> (out: PartOf<Z>) as norm_sqr { x.norm_sqr() }
        /// The parts, into a plane each.
        pub fn Split<Z: ComplexFloat>(x: Z) -> (re: PartOf<Z>, im: PartOf<Z>) as split { (x.re(), x.im()) }
        /// Two planes, as complex numbers.
        pub fn Join<Z: ComplexFloat>(re: PartOf<Z>, im: PartOf<Z>) -> (out: Z) as join { Z::new(re, im) }
        /// (y, x).
        pub fn Swap<Z: ComplexFloat>(x: Z, y: Z) -> (x_out: Z, y_out: Z) as swap { (y, x) }

        /// α·x. It multiplies even by 0, so a NaN stays.
        pub fn Scale<Z: ComplexFloat>[alpha: Wide<Z>](x: Z) -> (out: Z) as scale {
            blas::times(alpha, x.cast()).cast()
        }
        /// α·x for a real α, which scales each part.
        pub fn ScaleReal<Z: ComplexFloat>[alpha: ScalarOf<Z>](x: Z) -> (out: Z) as scale_real {
            x.cast::<Wide<Z>>().scale(alpha).cast()
        }
        /// y + α·x. With α = 0 it gives y, and x is not read.
        pub fn Axpy<Z: ComplexFloat>[alpha: Wide<Z>](x: Z where alpha, y: Z) -> (out: Z) as axpy {
            blas::axpy(alpha, x, y)
        }
        /// α·x + β·y. An operand whose coefficient is 0 is not read.
        pub fn Axpby<Z: ComplexFloat>[alpha: Wide<Z>, beta: Wide<Z>](x: Z where alpha, y: Z where beta)
            -> (out: Z) as axpby {
            blas::combine([(alpha, x), (beta, y)])
        }
        /// α·x + β·y + γ·z. An operand whose coefficient is 0 is not read.
        pub fn Axpbypcz<Z: ComplexFloat>[alpha: Wide<Z>, beta: Wide<Z>, gamma: Wide<Z>]
            (x: Z where alpha, y: Z where beta, z: Z where gamma) -> (out: Z) as axpbypcz {
            blas::combine([(alpha, x), (beta, y), (gamma, z)])
        }
        /// α·x·y.
        pub fn Mult<Z: ComplexFloat>[alpha: Wide<Z>](x: Z, y: Z) -> (out: Z) as mult {
            (blas::times(alpha, x.cast()) * y.cast::<Wide<Z>>()).cast()
        }
        /// The plane rotation (c·x + s·y, c·y − conj(s)·x).
        pub fn Rot<Z: ComplexFloat>[c: ScalarOf<Z>, s: Wide<Z>](x: Z, y: Z) -> (x_out: Z, y_out: Z) as rot {
            blas::rot(c, s, x, y)
        }

        /// Σ x.
        pub fn Sum<Z: ComplexFloat>(x: Z) -> () + total::Sum<Wide<Z>> as sum { x.cast() }
        /// Σ conj(x)·y.
        pub fn Dotc<Z: ComplexFloat>(x: Z, y: Z) -> () + total::Dot<Wide<Z>> as dotc {
            (x.cast::<Wide<Z>>().conj(), y.cast())
        }
        /// Σ x·y.
        pub fn Dotu<Z: ComplexFloat>(x: Z, y: Z) -> () + total::Dot<Wide<Z>> as dotu { (x.cast(), y.cast()) }
        /// √Σ |x|².
        pub fn Nrm2<Z: ComplexFloat>(x: Z) -> () + total::Norm<Wide<Z>> as nrm2 { x.cast() }
        /// Σ |re| + |im|.
        pub fn Asum<Z: ComplexFloat>(x: Z) -> () + total::AbsoluteSum<Wide<Z>> as asum { x.cast() }
        /// The index of the first largest |re| + |im|.
        pub fn Iamax<Z: ComplexFloat>(x: Z) -> () + total::Position<ScalarOf<Z>> [index] as iamax { blas::l1_rank(x) }
        /// The index and size of the first largest modulus.
        pub fn Peak<Z: ComplexFloat>(x: Z) -> () + total::Peak<ScalarOf<Z>> [index, size] as peak {
            blas::modulus_rank(x)
        }

        /// |x|.
        pub fn Abs<Z: ComplexFloat>(x: Z) -> (out: PartOf<Z>) as abs where cost = Medium { x.abs() }
        /// x / y.
        pub fn Div<Z: ComplexFloat>(x: Z, y: Z) -> (out: Z) as div where cost = Medium { x / y }
        /// x / y, or 0 where y is 0: for a solver's columns that have converged.
        pub fn DivOrZero<Z: ComplexFloat>(x: Z, y: Z) -> (out: Z) as div_or_zero where cost = Medium {
            blas::div_or_zero(x, y)
        }
        /// 1 / x.
        pub fn Inv<Z: ComplexFloat>(x: Z) -> (out: Z) as inv where cost = Medium { x.inv() }
        /// The frequency shift x·cis(phase + k·step) of row k, in 2⁻⁶⁴ of a turn.
        pub fn Mix<Z: ComplexFloat>[phase: u64, step: u64](x: Z) at k -> (out: Z) as mix where cost = Medium {
            (x.cast::<Wide<Z>>() * Wide::<Z>::cis_turns(k.wrapping_mul(step).wrapping_add(phase))).cast()
        }

        /// The angle of x.
        pub fn Arg<Z: FullPrecision>(x: Z) -> (out: PartOf<Z>) as arg where cost = High { x.arg() }
        /// The modulus and the angle.
        pub fn ToPolar<Z: FullPrecision>(x: Z) -> (r: PartOf<Z>, theta: PartOf<Z>) as to_polar where cost = High {
            x.to_polar()
        }
        /// r·(cos θ + i·sin θ).
        pub fn FromPolar<Z: FullPrecision>(r: PartOf<Z>, theta: PartOf<Z>)
            -> (out: Z) as from_polar where cost = High {
            Z::from_polar(r, theta)
        }
        /// cos θ + i·sin θ.
        pub fn Cis<Z: FullPrecision>(theta: PartOf<Z>) -> (out: Z) as cis where cost = High { Z::cis(theta) }
    }
    $crate::__elementary! { [$crate::__table] @elementary $next $first }
    $crate::__parse! { $next $first;
        /// The logarithm to a real base.
        pub fn Log<Z: FullPrecision>[base: PartOf<Z>](x: Z) -> (out: Z) as log where cost = Highest { x.log(base) }
        /// baseˣ.
        pub fn Expf<Z: FullPrecision>[base: PartOf<Z>](x: Z) -> (out: Z) as expf where cost = Highest { x.expf(base) }
        /// x to a whole power.
        pub fn Powi<Z: FullPrecision>[power: i32](x: Z) -> (out: Z) as powi where cost = Highest { x.powi(power) }
        /// x to a real power.
        pub fn Powf<Z: FullPrecision>[power: PartOf<Z>](x: Z) -> (out: Z) as powf where cost = Highest {
            x.powf(power)
        }
        /// xʸ.
        pub fn Powc<Z: FullPrecision>(x: Z, y: Z) -> (out: Z) as powc where cost = Highest { x.powc(y) }

        /// [`fast::mul`].
        pub fn FastMul<Z: FullPrecision>(x: Z, y: Z) -> (out: Z) as fast_mul { fast::mul(x, y) }
        /// [`fast::div`].
        pub fn FastDiv<Z: FullPrecision>(x: Z, y: Z) -> (out: Z) as fast_div { fast::div(x, y) }

        /// x·y, with each part within 2 ULP.
        pub fn MulAccurate<Z: FullPrecision>(x: Z, y: Z) -> (out: Z) as mul_accurate where cost = Medium {
            x.mul_accurate(y)
        }
        /// [`fast::abs`].
        pub fn FastAbs<Z: FullPrecision>(x: Z) -> (out: PartOf<Z>) as fast_abs where cost = Medium { fast::abs(x) }
        /// [`fast::arg`].
        pub fn FastArg<Z: FullPrecision>(x: Z) -> (out: PartOf<Z>) as fast_arg where cost = Medium { fast::arg(x) }
        /// [`fast::sqrt`].
        pub fn FastSqrt<Z: FullPrecision>(x: Z) -> (out: Z) as fast_sqrt where cost = Medium { fast::sqrt(x) }
        /// [`fast::exp`].
        pub fn FastExp<Z: FullPrecision>(x: Z) -> (out: Z) as fast_exp where cost = Medium { fast::exp(x) }
        /// [`fast::cis`].
        pub fn FastCis<Z: FullPrecision>(theta: PartOf<Z>) -> (out: Z) as fast_cis where cost = Medium {
            fast::cis(theta)
        }
        /// [`fast::ln`].
        pub fn FastLn<Z: FullPrecision>(x: Z) -> (out: Z) as fast_ln where cost = Medium { fast::ln(x) }
        /// [`fast::powc`].
        pub fn FastPowc<Z: FullPrecision>(x: Z, y: Z) -> (out: Z) as fast_powc where cost = Medium {
            fast::powc(x, y)
        }

        /// x in the output's precision.
        pub fn Cast<Z: ComplexFloat, W: ComplexFloat>(x: Z) -> (out: W) as cast { x.cast() }

        /// A radio's sample times `scale`. An unsigned sample is first centred on 127.5.
        pub fn CastScaled<S: Sample, W: SinglePrecision>[scale: f32](x: S) -> (out: W) as cast_scaled {
            (x.centered() * scale).cast()
        }

        /// x.
        pub fn Copy<T: Element>(x: T) -> (out: T) as copy { x }
        /// The same value everywhere.
        pub fn Fill<T: Element>[value: T]() -> (out: T) as fill { value }
    }};

    (@elementary $next:ident $first:tt $(
        $(#[$doc:meta])* $Name:ident $name:ident $z:tt $algorithm:block $cost:ident $bound:tt;
    )+) => { $crate::__parse! { $next $first; $(
        #[doc = concat!("[`ComplexFloat::", stringify!($name), "`].")]
        pub fn $Name<Z: FullPrecision>(x: Z) -> (out: Z) as $name where cost = $cost { x.$name() }
    )+}};
}
