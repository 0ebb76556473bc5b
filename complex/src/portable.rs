//! The float functions that `core` lacks, for targets other than the GPU. They come from `std`, or else from `libm`.

use crate::odd::rounded_to_odd;
use core::cmp::Ordering;

/// Unless the target is known to have an FMA instruction, `mul_add` calls the C library, and MinGW's rounds wrongly.
#[cfg(feature = "std")]
const MUL_ADD_IS_RIGHT: bool = !cfg!(all(windows, target_env = "gnu"))
    || cfg!(any(target_feature = "fma", target_arch = "aarch64"));

macro_rules! functions {
    ($float:ident, $software_fma:path: $($name:ident)+) => {
        pub mod $float {
            #[inline(always)]
            pub fn fma(a: $float, b: $float, c: $float) -> $float {
                #[cfg(feature = "std")]
                if super::MUL_ADD_IS_RIGHT {
                    return a.mul_add(b, c);
                }
                $software_fma(a, b, c)
            }

            $(#[inline(always)]
            pub fn $name(x: $float) -> $float {
                #[cfg(feature = "std")]
                return x.$name();
                #[cfg(not(feature = "std"))]
                libm::Libm::<$float>::$name(x)
            })+

            #[inline(always)]
            pub fn round_ties_even(x: $float) -> $float {
                #[cfg(feature = "std")]
                return x.round_ties_even();
                #[cfg(not(feature = "std"))]
                libm::Libm::<$float>::rint(x)
            }
        }
    };
}

functions!(f32, super::fma_through_f64: sqrt trunc floor ceil exp2 log2 sin cos);
functions!(f64, libm::fma: sqrt trunc floor ceil);

/// A correctly rounded f32 FMA. `libm`'s own `fmaf` rounds a subnormal result twice.
#[inline]
fn fma_through_f64(a: f32, b: f32, c: f32) -> f32 {
    // The product is exact, and Knuth's two-sum gives the sum's error. `Dw::sum` is not used, as it is built on this
    // module.
    let (product, addend) = (f64::from(a) * f64::from(b), f64::from(c));
    let sum = product + addend;
    let added = sum - product;
    let error = (product - (sum - added)) + (addend - added);
    rounded_to_odd(sum, error.partial_cmp(&0.0).unwrap_or(Ordering::Equal)) as f32
}

#[cfg(test)]
mod tests {
    use super::fma_through_f64;
    use argand_testing::inputs::vector;
    use argand_testing::numbers::assert_same;

    #[test]
    fn software_fma_rounds_once() {
        // The product falls just short of half the least subnormal, and the addend is odd.
        let (a, b) = (f32::from_bits(0x1a00_0001), f32::from_bits(0x19ff_fffe));
        assert_eq!(fma_through_f64(a, b, f32::from_bits(0x1_0001)).to_bits(), 0x1_0001);
    }

    #[test]
    #[cfg_attr(all(windows, target_env = "gnu"), ignore = "the reference is wrong there")]
    fn software_fma_equals_the_processors() {
        let mut rng = fastrand::Rng::with_seed(1);
        for abc in vector::<f32>(600_000, None, &mut rng).chunks(3) {
            let (a, b) = (abc[0], abc[1]);
            for c in [abc[2], -(a * b), a * b * 16_777_216.0] {
                assert_same(&[fma_through_f64(a, b, c)], &[a.mul_add(b, c)]);
            }
        }
    }
}
