//! The one module that knows the compiler: single, correctly rounded instructions.
//!
//! On the device each is an `asm!` with an explicit `.rn`. Neither LLVM, libNVVM nor `ptxas` may
//! fuse such an instruction with its neighbour, whatever flags the user's build passes.

#[cfg(not(target_arch = "nvptx64"))]
use crate::portable;
use half::{bf16, f16};

/// The IEEE 754 operations that every algorithm is built from.
pub(crate) trait Instructions: Copy {
    fn add_rn(a: Self, b: Self) -> Self;
    fn sub_rn(a: Self, b: Self) -> Self;
    fn mul_rn(a: Self, b: Self) -> Self;
    fn div_rn(a: Self, b: Self) -> Self;
    fn fma_rn(a: Self, b: Self, c: Self) -> Self;
    /// `a · b + c` if `is_wanted`, and otherwise `c`.
    fn fma_rn_if(is_wanted: bool, a: Self, b: Self, c: Self) -> Self;
    fn sqrt_rn(a: Self) -> Self;
    fn rcp_rn(a: Self) -> Self;
    fn negate(a: Self) -> Self;
    fn magnitude(a: Self) -> Self;
    fn truncate(a: Self) -> Self;
    fn round_down(a: Self) -> Self;
    fn round_up(a: Self) -> Self;
    fn round_to_nearest(a: Self) -> Self;
    fn with_sign(sign: Self, a: Self) -> Self;
    fn smaller(a: Self, b: Self) -> Self;
    fn larger(a: Self, b: Self) -> Self;
}

/// Expands to one PTX instruction on the device, and to an equivalent Rust expression on any other target.
macro_rules! instruction {
    ($to:ident = $($opcode:literal)+, $from:ident($first:ident $(, $rest:ident)*), $portable:expr) => {{
        #[cfg(target_arch = "nvptx64")]
        {
            let result;
            // SAFETY: the instruction reads and writes only the registers named.
            unsafe {
                core::arch::asm!(
                    concat!($($opcode,)+ " {}, {", stringify!($first), $("}, {", stringify!($rest),)* "};"),
                    out($to) result,
                    $first = in($from) $first,
                    $($rest = in($from) $rest,)*
                    options(pure, nomem, nostack),
                );
            }
            result
        }
        #[cfg(not(target_arch = "nvptx64"))]
        {
            $portable
        }
    }};
}

macro_rules! instructions {
    ($float:ident, $suffix:literal, $reg:ident) => {
        instructions! { $float, $suffix, $reg:
            add_rn(a, b) = "add.rn", a + b;
            sub_rn(a, b) = "sub.rn", a - b;
            mul_rn(a, b) = "mul.rn", a * b;
            div_rn(a, b) = "div.rn", a / b;
            fma_rn(a, b, c) = "fma.rn", portable::$float::fma(a, b, c);
            sqrt_rn(a) = "sqrt.rn", portable::$float::sqrt(a);
            rcp_rn(a) = "rcp.rn", 1.0 / a;
            negate(a) = "neg", -a;
            magnitude(a) = "abs", a.abs();
            truncate(a) = "cvt.rzi" $suffix, portable::$float::trunc(a);
            round_down(a) = "cvt.rmi" $suffix, portable::$float::floor(a);
            round_up(a) = "cvt.rpi" $suffix, portable::$float::ceil(a);
            round_to_nearest(a) = "cvt.rni" $suffix, portable::$float::round_ties_even(a);
            with_sign(sign, a) = "copysign", a.copysign(sign);
            smaller(a, b) = "min", if a < b { a } else { b };
            larger(a, b) = "max", if a < b { b } else { a };
        }
    };
    ($float:ident, $suffix:literal, $reg:ident:
     $($name:ident($($operand:ident),+) = $($opcode:literal)+, $portable:expr;)+) => {
        impl Instructions for $float {
            $(#[inline(always)]
            fn $name($($operand: Self),+) -> Self {
                instruction!($reg = $($opcode)+ $suffix, $reg($($operand),+), $portable)
            })+

            #[inline(always)]
            fn fma_rn_if(is_wanted: bool, a: Self, b: Self, mut c: Self) -> Self {
                #[cfg(target_arch = "nvptx64")]
                // SAFETY: the instructions read and write only the registers named.
                unsafe {
                    core::arch::asm!(
                        concat!("{{ .reg .pred p; setp.ne.u32 p, {0}, 0; @p fma.rn", $suffix, " {1}, {2}, {3}, {1}; }}"),
                        in(reg32) u32::from(is_wanted), inout($reg) c, in($reg) a, in($reg) b,
                        options(pure, nomem, nostack),
                    );
                }
                #[cfg(not(target_arch = "nvptx64"))]
                if is_wanted {
                    c = Self::fma_rn(a, b, c);
                }
                c
            }
        }
    };
}

instructions!(f32, ".f32", reg32);
instructions!(f64, ".f64", reg64);

#[inline(always)]
pub fn f32_to_f64(x: f32) -> f64 {
    instruction!(reg64 = "cvt.f64.f32", reg32(x), f64::from(x))
}

#[inline(always)]
pub fn f64_to_f32(x: f64) -> f32 {
    instruction!(reg32 = "cvt.rn.f32.f64", reg64(x), x as f32)
}

#[inline(always)]
pub fn f16_to_f32(x: f16) -> f32 {
    let bits = x.to_bits();
    instruction!(reg32 = "cvt.f32.f16", reg16(bits), f16::from_bits(bits).to_f32())
}

#[inline(always)]
pub fn f32_to_f16(x: f32) -> f16 {
    f16::from_bits(instruction!(reg16 = "cvt.rn.f16.f32", reg32(x), f16::from_f32(x).to_bits()))
}

#[inline(always)]
pub fn bf16_to_f32(x: bf16) -> f32 {
    f32::from_bits(u32::from(x.to_bits()) << 16)
}

/// PTX that rounds `low` and `high` to bf16 and packs them in `pair`, for cards that have no such instruction. On a
/// newer card the host replaces this text by the instruction, so the spacing must match what `argand-build` prints.
#[doc(hidden)]
#[macro_export]
macro_rules! __bf16_rounding {
    () => {
        concat!(
            ".reg .pred p; ",
            $crate::__bf16_rounding!("low"),
            $crate::__bf16_rounding!("high"),
            "prmt.b32 pair,low,high,0x7632;"
        )
    };
    ($x:literal) => {
        concat!(
            concat!("setp.nan.f32 p,", $x, ",", $x, "; bfe.u32 pair,", $x, ",16,1; "),
            concat!("add.s32 pair,pair,", $x, "; add.s32 pair,pair,0x7fff; "),
            concat!("selp.b32 ", $x, ",0x7fff0000,pair,p; "),
        )
    };
}

/// Rounds two numbers to bf16 at once, because packing the pair then takes a single instruction.
#[inline(always)]
pub fn f32s_to_bf16s(low: f32, high: f32) -> (bf16, bf16) {
    #[cfg(any(target_feature = "sm_80", target_feature = "compute_80"))]
    let pair: u32 = instruction!(reg32 = "cvt.rn.bf16x2.f32", reg32(high, low), unreachable!());
    #[cfg(not(any(target_feature = "sm_80", target_feature = "compute_80")))]
    let pair: u32 = rounded_in_software(low, high);
    (bf16::from_bits(pair as u16), bf16::from_bits((pair >> 16) as u16))
}

/// Rounds and packs two bf16s in half as many instructions as `bf16::from_f32` takes.
#[cfg(not(any(target_feature = "sm_80", target_feature = "compute_80")))]
#[inline(always)]
fn rounded_in_software(low: f32, high: f32) -> u32 {
    #[cfg(target_arch = "nvptx64")]
    // SAFETY: the instructions read and write only the registers named.
    unsafe {
        let pair;
        core::arch::asm!(
            concat!(
                "{{ .reg .b32 low,high,pair; mov.b32 low,{1}; mov.b32 high,{2}; ",
                __bf16_rounding!(),
                " mov.b32 {0},pair; }}"
            ),
            out(reg32) pair, in(reg32) low, in(reg32) high, options(pure, nomem, nostack),
        );
        pair
    }
    #[cfg(not(target_arch = "nvptx64"))]
    {
        let rounded = |x: f32| {
            let to_even = x.to_bits().wrapping_add(0x7fff + (x.to_bits() >> 16 & 1));
            if x.is_nan() { 0x7fff_0000 } else { to_even }
        };
        rounded(low) >> 16 | rounded(high) & !0xffff
    }
}

#[inline(always)]
pub fn f32_to_bf16(x: f32) -> bf16 {
    f32s_to_bf16s(x, x).0
}

/// The top 64 bits of a product. Rust-CUDA would emulate a `u128`.
#[inline(always)]
pub fn mul_high(a: u64, b: u64) -> u64 {
    instruction!(reg64 = "mul.hi.u64", reg64(a, b), ((u128::from(a) * u128::from(b)) >> 64) as u64)
}

/// Rust-CUDA miscompiles `u64::leading_zeros`.
#[inline(always)]
pub fn leading_zeros(x: u64) -> u32 {
    #[cfg(target_feature = "compute_50")]
    return instruction!(reg32 = "clz.b64", reg64(x), unreachable!());
    #[cfg(not(target_feature = "compute_50"))]
    x.leading_zeros()
}

/// The approximate instructions of the GPU's special function unit. Only `fast` uses them.
pub mod approximate {
    #[cfg(not(target_arch = "nvptx64"))]
    use crate::portable::f32 as portable;

    macro_rules! approximate {
        ($($name:ident($x:ident) = $opcode:literal, $portable:expr;)+) => {$(
            #[inline(always)]
            pub fn $name($x: f32) -> f32 {
                instruction!(reg32 = $opcode ".approx.ftz.f32", reg32($x), $portable)
            }
        )+};
    }

    approximate! {
        recip(x) = "rcp", 1.0 / x;
        sqrt(x) = "sqrt", portable::sqrt(x);
        rsqrt(x) = "rsqrt", 1.0 / portable::sqrt(x);
        exp2(x) = "ex2", portable::exp2(x);
        log2(x) = "lg2", portable::log2(x);
        sin(x) = "sin", portable::sin(x);
        cos(x) = "cos", portable::cos(x);
    }
}

/// Runs `work` with the FMA instruction enabled, if this processor has it. That takes effect only if `work` is inlined.
/// Without the instruction, `mul_add` calls the C library, which is slower and gives the same bits.
#[inline(always)]
pub fn with_fma<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    {
        #[target_feature(enable = "avx2,fma")]
        fn accelerated<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        if std::is_x86_feature_detected!("avx2") && std::is_x86_feature_detected!("fma") {
            // SAFETY: the processor has both features.
            return unsafe { accelerated(work) };
        }
    }
    work()
}

/// Hides a loop's trip count from the compiler, so that the loop is not unrolled.
#[inline(always)]
pub fn opaque(mut count: u32) -> u32 {
    #[cfg(target_arch = "nvptx64")]
    // SAFETY: the assembly is only a comment.
    unsafe {
        core::arch::asm!("/* {} */", inout(reg32) count, options(pure, nomem, nostack));
    }
    #[cfg(not(target_arch = "nvptx64"))]
    {
        count = core::hint::black_box(count);
    }
    count
}
