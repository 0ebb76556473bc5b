//! The table of operations.
//!
//! A row is the only declaration of its operation. From it come the `op::` value, the kernels for
//! each type, the manifest entries, the CPU loop, the CPU-equals-GPU test and the benchmark row.
//!
//! A row reads `Type "kernel_name" [coefficients] (inputs) -> (outputs) + Total [results] { body }`,
//! as in [`operation!`](crate::operation).
//!
//! Put a row in the group whose `passes` suits its instructions for one f32 element: 1 up to about
//! 15, 2 up to 70, 4 up to 100, and 16 beyond. More passes share out a thread's set-up, and fewer
//! keep memory faster. `tuning.rs` adjusts the number for each type and kernel.

/// Hands the table to a macro, after any further tokens.
#[doc(hidden)]
#[macro_export]
macro_rules! __table {
    ($callback:path $(, $($prefix:tt)*)?) => {
        $crate::__table! { @types $callback, [$($($prefix)*)?]
            complex: ["cf32" (Z = Complex32) "cf64" (Z = Complex64) "cf16" (Z = ComplexF16) "cbf16" (Z = ComplexBf16)],
            full_precision: ["cf32" (Z = Complex32) "cf64" (Z = Complex64)]
        }
    };
    (@types $callback:path, [$($prefix:tt)*] complex: $complex:tt, full_precision: $full_precision:tt) => { $callback! {
        $($prefix)*
        for [Z: ComplexFloat] in $complex, passes: 1 {
            /// x + y.
            Add "add" (x: Z, y: Z) -> (out: Z) { x + y }
            /// x − y.
            Sub "sub" (x: Z, y: Z) -> (out: Z) { x - y }
            /// x·y.
            Mul "mul" (x: Z, y: Z) -> (out: Z) { x * y }
            /// conj(x)·y.
            MulConj "mul_conj" (x: Z, y: Z) -> (out: Z) { x.mul_conj(y) }
            /// x·w for a real w, such as a window.
            MulReal "mul_real" (x: Z, w: PartOf<Z>) -> (out: Z) { x * w }
            /// −x.
            Neg "neg" (x: Z) -> (out: Z) { -x }
            /// conj(x).
            Conj "conj" (x: Z) -> (out: Z) { x.conj() }
            /// The real part.
            Re "re" (x: Z) -> (out: PartOf<Z>) { x.re() }
            /// The imaginary part.
            Im "im" (x: Z) -> (out: PartOf<Z>) { x.im() }
            /// |x|².
            NormSqr "norm_sqr" (x: Z) -> (out: PartOf<Z>) { x.norm_sqr() }
            /// The parts, into a plane each.
            Split "split" (x: Z) -> (re: PartOf<Z>, im: PartOf<Z>) { (x.re(), x.im()) }
            /// Two planes, as complex numbers.
            Join "join" (re: PartOf<Z>, im: PartOf<Z>) -> (out: Z) { Z::new(re, im) }
            /// (y, x).
            Swap "swap" (x: Z, y: Z) -> (x_out: Z, y_out: Z) { (y, x) }

            /// α·x. It multiplies even by 0, so a NaN stays.
            Scale "scale" [alpha: Wide<Z>] (x: Z) -> (out: Z) { blas::times(alpha, x.cast()).cast() }
            /// α·x for a real α, which scales each part.
            ScaleReal "scale_real" [alpha: ScalarOf<Z>] (x: Z) -> (out: Z) { x.cast::<Wide<Z>>().scale(alpha).cast() }
            /// y + α·x. With α = 0 it gives y, and x is not read.
            Axpy "axpy" [alpha: Wide<Z>] (x: Z where alpha, y: Z) -> (out: Z) { blas::axpy(alpha, x, y) }
            /// α·x + β·y. An operand whose coefficient is 0 is not read.
            Axpby "axpby" [alpha: Wide<Z>, beta: Wide<Z>] (x: Z where alpha, y: Z where beta) -> (out: Z) {
                blas::combine([(alpha, x), (beta, y)])
            }
            /// α·x + β·y + γ·z. An operand whose coefficient is 0 is not read.
            Axpbypcz "axpbypcz" [alpha: Wide<Z>, beta: Wide<Z>, gamma: Wide<Z>]
                (x: Z where alpha, y: Z where beta, z: Z where gamma) -> (out: Z) {
                blas::combine([(alpha, x), (beta, y), (gamma, z)])
            }
            /// α·x·y.
            Mult "mult" [alpha: Wide<Z>] (x: Z, y: Z) -> (out: Z) { (blas::times(alpha, x.cast()) * y.cast::<Wide<Z>>()).cast() }
            /// The plane rotation (c·x + s·y, c·y − conj(s)·x).
            Rot "rot" [c: ScalarOf<Z>, s: Wide<Z>] (x: Z, y: Z) -> (x_out: Z, y_out: Z) { blas::rot(c, s, x, y) }

            /// Σ x.
            Sum "sum" (x: Z) -> () + total::Sum<Wide<Z>> [result] { x.cast() }
            /// Σ conj(x)·y.
            Dotc "dotc" (x: Z, y: Z) -> () + total::Dot<Wide<Z>> [result] { (x.cast::<Wide<Z>>().conj(), y.cast()) }
            /// Σ x·y.
            Dotu "dotu" (x: Z, y: Z) -> () + total::Dot<Wide<Z>> [result] { (x.cast(), y.cast()) }
            /// √Σ |x|².
            Nrm2 "nrm2" (x: Z) -> () + total::Norm<Wide<Z>> [result] { x.cast() }
            /// Σ |re| + |im|.
            Asum "asum" (x: Z) -> () + total::AbsoluteSum<Wide<Z>> [result] { x.cast() }
            /// The index of the first largest |re| + |im|.
            Iamax "iamax" (x: Z) -> () + total::Position<ScalarOf<Z>> [index] { blas::l1_rank(x) }
            /// The index and size of the first largest modulus.
            Peak "peak" (x: Z) -> () + total::Peak<ScalarOf<Z>> [index, size] { blas::modulus_rank(x) }
        }

        for [Z: ComplexFloat] in $complex, passes: 2 {
            /// |x|.
            Abs "abs" (x: Z) -> (out: PartOf<Z>) { x.abs() }
            /// x / y.
            Div "div" (x: Z, y: Z) -> (out: Z) { x / y }
            /// x / y, or 0 where y is 0: for a solver's columns that have converged.
            DivOrZero "div_or_zero" (x: Z, y: Z) -> (out: Z) { blas::div_or_zero(x, y) }
            /// 1 / x.
            Inv "inv" (x: Z) -> (out: Z) { x.inv() }
            /// The frequency shift x·cis(phase + k·step) of row k, in 2⁻⁶⁴ of a turn.
            Mix "mix" [phase: u64, step: u64] (x: Z) at k -> (out: Z) {
                (x.cast::<Wide<Z>>() * Wide::<Z>::cis_turns(k.wrapping_mul(step).wrapping_add(phase))).cast()
            }
        }

        for [Z: FullPrecision] in $full_precision, passes: 4 {
            /// The angle of x.
            Arg "arg" (x: Z) -> (out: PartOf<Z>) { x.arg() }
            /// The modulus and the angle.
            ToPolar "to_polar" (x: Z) -> (r: PartOf<Z>, theta: PartOf<Z>) { x.to_polar() }
            /// r·(cos θ + i·sin θ).
            FromPolar "from_polar" (r: PartOf<Z>, theta: PartOf<Z>) -> (out: Z) { Z::from_polar(r, theta) }
            /// cos θ + i·sin θ.
            Cis "cis" (theta: PartOf<Z>) -> (out: Z) { Z::cis(theta) }
            /// [`ComplexFloat::sqrt`].
            Sqrt "sqrt" (x: Z) -> (out: Z) { x.sqrt() }
            /// [`ComplexFloat::rsqrt`].
            Rsqrt "rsqrt" (x: Z) -> (out: Z) { x.rsqrt() }
            /// [`ComplexFloat::exp`].
            Exp "exp" (x: Z) -> (out: Z) { x.exp() }
            /// [`ComplexFloat::exp2`].
            Exp2 "exp2" (x: Z) -> (out: Z) { x.exp2() }
            /// [`ComplexFloat::exp_m1`].
            ExpM1 "exp_m1" (x: Z) -> (out: Z) { x.exp_m1() }
        }

        for [Z: FullPrecision] in $full_precision, passes: 16 {
            /// [`ComplexFloat::cbrt`].
            Cbrt "cbrt" (x: Z) -> (out: Z) { x.cbrt() }
            /// [`ComplexFloat::ln`].
            Ln "ln" (x: Z) -> (out: Z) { x.ln() }
            /// [`ComplexFloat::ln_1p`].
            Ln1p "ln_1p" (x: Z) -> (out: Z) { x.ln_1p() }
            /// [`ComplexFloat::log2`].
            Log2 "log2" (x: Z) -> (out: Z) { x.log2() }
            /// [`ComplexFloat::log10`].
            Log10 "log10" (x: Z) -> (out: Z) { x.log10() }
            /// [`ComplexFloat::sin`].
            Sin "sin" (x: Z) -> (out: Z) { x.sin() }
            /// [`ComplexFloat::cos`].
            Cos "cos" (x: Z) -> (out: Z) { x.cos() }
            /// [`ComplexFloat::tan`].
            Tan "tan" (x: Z) -> (out: Z) { x.tan() }
            /// [`ComplexFloat::sinh`].
            Sinh "sinh" (x: Z) -> (out: Z) { x.sinh() }
            /// [`ComplexFloat::cosh`].
            Cosh "cosh" (x: Z) -> (out: Z) { x.cosh() }
            /// [`ComplexFloat::tanh`].
            Tanh "tanh" (x: Z) -> (out: Z) { x.tanh() }
            /// [`ComplexFloat::asin`].
            Asin "asin" (x: Z) -> (out: Z) { x.asin() }
            /// [`ComplexFloat::acos`].
            Acos "acos" (x: Z) -> (out: Z) { x.acos() }
            /// [`ComplexFloat::atan`].
            Atan "atan" (x: Z) -> (out: Z) { x.atan() }
            /// [`ComplexFloat::asinh`].
            Asinh "asinh" (x: Z) -> (out: Z) { x.asinh() }
            /// [`ComplexFloat::acosh`].
            Acosh "acosh" (x: Z) -> (out: Z) { x.acosh() }
            /// [`ComplexFloat::atanh`].
            Atanh "atanh" (x: Z) -> (out: Z) { x.atanh() }
            /// The logarithm to a real base.
            Log "log" [base: PartOf<Z>] (x: Z) -> (out: Z) { x.log(base) }
            /// baseˣ.
            Expf "expf" [base: PartOf<Z>] (x: Z) -> (out: Z) { x.expf(base) }
            /// x to a whole power.
            Powi "powi" [power: i32] (x: Z) -> (out: Z) { x.powi(power) }
            /// x to a real power.
            Powf "powf" [power: PartOf<Z>] (x: Z) -> (out: Z) { x.powf(power) }
            /// xʸ.
            Powc "powc" (x: Z, y: Z) -> (out: Z) { x.powc(y) }
        }

        for [Z: FullPrecision] in $full_precision, passes: 1 {
            /// [`fast::mul`].
            FastMul "fast_mul" (x: Z, y: Z) -> (out: Z) { fast::mul(x, y) }
            /// [`fast::div`].
            FastDiv "fast_div" (x: Z, y: Z) -> (out: Z) { fast::div(x, y) }
        }

        for [Z: FullPrecision] in $full_precision, passes: 2 {
            /// x·y, with each part within 2 ULP.
            MulAccurate "mul_accurate" (x: Z, y: Z) -> (out: Z) { x.mul_accurate(y) }
            /// [`fast::abs`].
            FastAbs "fast_abs" (x: Z) -> (out: PartOf<Z>) { fast::abs(x) }
            /// [`fast::arg`].
            FastArg "fast_arg" (x: Z) -> (out: PartOf<Z>) { fast::arg(x) }
            /// [`fast::sqrt`].
            FastSqrt "fast_sqrt" (x: Z) -> (out: Z) { fast::sqrt(x) }
            /// [`fast::exp`].
            FastExp "fast_exp" (x: Z) -> (out: Z) { fast::exp(x) }
            /// [`fast::cis`].
            FastCis "fast_cis" (theta: PartOf<Z>) -> (out: Z) { fast::cis(theta) }
            /// [`fast::ln`].
            FastLn "fast_ln" (x: Z) -> (out: Z) { fast::ln(x) }
            /// [`fast::powc`].
            FastPowc "fast_powc" (x: Z, y: Z) -> (out: Z) { fast::powc(x, y) }
        }

        for [Z: ComplexFloat, W: ComplexFloat] in [
            "cf32_to_cf32" (Z = Complex32, W = Complex32) "cf32_to_cf64" (Z = Complex32, W = Complex64)
            "cf32_to_cf16" (Z = Complex32, W = ComplexF16) "cf32_to_cbf16" (Z = Complex32, W = ComplexBf16)
            "cf64_to_cf32" (Z = Complex64, W = Complex32) "cf64_to_cf64" (Z = Complex64, W = Complex64)
            "cf64_to_cf16" (Z = Complex64, W = ComplexF16) "cf64_to_cbf16" (Z = Complex64, W = ComplexBf16)
            "cf16_to_cf32" (Z = ComplexF16, W = Complex32) "cf16_to_cf64" (Z = ComplexF16, W = Complex64)
            "cf16_to_cf16" (Z = ComplexF16, W = ComplexF16) "cf16_to_cbf16" (Z = ComplexF16, W = ComplexBf16)
            "cbf16_to_cf32" (Z = ComplexBf16, W = Complex32) "cbf16_to_cf64" (Z = ComplexBf16, W = Complex64)
            "cbf16_to_cf16" (Z = ComplexBf16, W = ComplexF16) "cbf16_to_cbf16" (Z = ComplexBf16, W = ComplexBf16)
        ], passes: 1 {
            /// x in the output's precision.
            Cast "cast" (x: Z) -> (out: W) { x.cast() }
        }

        for [S: Sample, W: ComplexFloat<Real = f32>] in [
            "ci16_to_cf32" (S = ComplexI16, W = Complex32)
            "ci8_to_cf32" (S = ComplexI8, W = Complex32)
            "cu8_to_cf32" (S = ComplexU8, W = Complex32)
        ], passes: 1 {
            /// A radio's sample times `scale`. An unsigned sample is first centred on 127.5.
            CastScaled "cast_scaled" [scale: f32] (x: S) -> (out: W) { (x.centered() * scale).cast() }
        }

        for [T: Element] in [
            "cf32" (T = Complex32) "cf64" (T = Complex64) "cf16" (T = ComplexF16) "cbf16" (T = ComplexBf16)
            "ci16" (T = ComplexI16) "ci8" (T = ComplexI8) "cu8" (T = ComplexU8)
            "f32" (T = f32) "f64" (T = f64) "f16" (T = f16) "bf16" (T = bf16)
            "i16" (T = i16) "i8" (T = i8) "u8" (T = u8)
            "i32" (T = i32) "i64" (T = i64) "u32" (T = u32) "u64" (T = u64)
        ], passes: 1 {
            /// x.
            Copy "copy" (x: T) -> (out: T) { x }
            /// The same value everywhere.
            Fill "fill" [value: T] () -> (out: T) { value }
        }
    }};
}
