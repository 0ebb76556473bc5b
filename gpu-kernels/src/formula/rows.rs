//! The rows that only formulas use, in the grammar of [`operation!`](crate::operation). A truth
//! value is a `u8` of 0 or 1.

use crate::{Complex32, Complex64, ComplexBf16, ComplexF16, ComplexFloat, Element};
use core::ops::{Div, Rem, Sub};

/// A bound that chooses the whole types. The rows that have it read any element by its kind.
pub trait AnyWhole: Element {}
impl<T: Element> AnyWhole for T {}

/// Likewise the real types, whole or not.
pub trait AnyReal: Element {}
impl<T: Element> AnyReal for T {}

/// The operators that a bound on `ComplexFloat` cannot show.
pub trait Mixing:
    ComplexFloat<Real: Sub<Self, Output = Self> + Div<Self, Output = Self>> + Rem<Output = Self>
{
}
impl Mixing for Complex32 {}
impl Mixing for Complex64 {}
impl Mixing for ComplexF16 {}
impl Mixing for ComplexBf16 {}

/// Hands each parsed row to the macro `$next`, after `$first`.
#[doc(hidden)]
#[macro_export]
macro_rules! __formula_rows {
    ($next:ident $first:tt) => {
    $crate::__parse! { $next $first;
        pub fn Convert<T: Element, U: Element>(x: T) -> (out: U) as convert { exact::convert(x) } => [1]

        pub fn AddReal<Z: ComplexFloat>(x: Z, y: PartOf<Z>) -> (out: Z) as add_real { x + y } => [1, 1]
        pub fn SubReal<Z: ComplexFloat>(x: Z, y: PartOf<Z>) -> (out: Z) as sub_real { x - y } => [1, -1]
        pub fn DivReal<Z: ComplexFloat>(x: Z, y: PartOf<Z>) -> (out: Z) as div_real where cost = Medium { x / y }
            => [y.inv(), -(x / y) / y]
        pub fn RealSub<Z: Mixing>(x: PartOf<Z>, y: Z) -> (out: Z) as real_sub { Sub::<Z>::sub(x, y) } => [1, -1]
        pub fn RealDiv<Z: Mixing>(x: PartOf<Z>, y: Z) -> (out: Z) as real_div where cost = Medium { Div::<Z>::div(x, y) }
            => [of_quotient(x, y)[0], of_quotient(x, y)[1]]
        pub fn ComplexRem<Z: Mixing>(x: Z, y: Z) -> (out: Z) as complex_rem where cost = High { x % y }
            => [1, of_remainder(x, y, x.complex_rem(y))]

        pub fn MulI<Z: ComplexFloat>(x: Z) -> (out: Z) as mul_i { x.mul_i() } => [I]
        pub fn MulNegI<Z: ComplexFloat>(x: Z) -> (out: Z) as mul_neg_i { x.mul_neg_i() } => [-I]
        pub fn Proj<Z: ComplexFloat>(x: Z) -> (out: Z) as proj { x.proj() } => [1]
        pub fn L1Norm<Z: ComplexFloat>(x: Z) -> (out: PartOf<Z>) as l1_norm { x.l1_norm() }
            => [x.signs_of_parts().conj()]
        pub fn MulConjAdd<Z: ComplexFloat>(x: Z, y: Z, z: Z) -> (out: Z) as mul_conj_add { x.mul_conj_add(y, z) }
            => [conjugated(y), x.conj(), 1]
        pub fn ScaleAdd<Z: ComplexFloat>(x: Z, y: PartOf<Z>, z: Z) -> (out: Z) as scale_add { x.scale_add(y, z) }
            => [y, x, 1]
        pub fn CisTurns<Z: FullPrecision>(turns: u64) -> (out: Z) as cis_turns where cost = Medium { Z::cis_turns(turns) }
        pub fn Powu<Z: FullPrecision>(x: Z, n: u32) -> (out: Z) as powu where cost = Highest { x.powu(n) }
            => [of_whole_power(x, n, Symbol::powu), 0]
        pub fn Centered<S: Sample>(x: S) -> (out: Complex32) as centered { x.centered() }
        pub fn Uniform<T: FullFloating>(seed: u64, index: u64) -> (out: T) as uniform where cost = High {
            back(twin(random::uniform_number::<Widened<T>>(seed, index)).cast())
        }
        pub fn Normal<T: FullFloating>(seed: u64, index: u64) -> (out: T) as normal where cost = Highest {
            back(twin(random::normal_number::<Widened<T>>(seed, index)).cast())
        }

        pub fn MulAdd<T: Floating>(x: T, y: T, z: T) -> (out: T) as mul_add {
            by_kind!(x, y, z => complex: x.mul_add(y, z), real: x.fma(y, z))
        } => [y, x, 1]
        pub fn Signum<T: Floating>(x: T) -> (out: T) as signum where cost = Medium {
            by_kind!(x => complex: x.signum(), real: select(x.is_nan(), x, Fp::new(1.0).copysign(x)))
        } => [of_signum(x)]
        pub fn SinCos<R: Real>(x: R) -> (sin: R, cos: R) as sin_cos where cost = Medium { real::sin_cos(x) }
            => [x.cos(); -x.sin()]
        pub fn TanhOfHalf(x: f32) -> (out: f32) as tanh_of_half where cost = Medium { halves::tanh(x) }
        pub fn IsNan<T: Floating>(x: T) -> (out: u8) as is_nan { twin(x).is_nan().into() }
        pub fn IsFinite<T: Floating>(x: T) -> (out: u8) as is_finite { twin(x).is_finite().into() }
        pub fn IsInfinite<T: Floating>(x: T) -> (out: u8) as is_infinite { twin(x).is_infinite().into() }
        pub fn IsNormal<Z: ComplexFloat>(x: Z) -> (out: u8) as is_normal { x.is_normal().into() }

        pub fn Equal<T: AnyReal>(x: T, y: T) -> (out: u8) as equal { (exact::exact(x) == exact::exact(y)).into() }
        pub fn Less<T: AnyReal>(x: T, y: T) -> (out: u8) as less { (exact::exact(x) < exact::exact(y)).into() }
        pub fn AtMost<T: AnyReal>(x: T, y: T) -> (out: u8) as at_most { (exact::exact(x) <= exact::exact(y)).into() }
        pub fn Min<T: AnyReal>(x: T, y: T) -> (out: T) as min {
            select(exact::exact(x).is_nan() | (exact::exact(y) < exact::exact(x)), y, x)
        } => [share(x, y, x.less(y)), share(y, x, y.less(x))]
        pub fn Max<T: AnyReal>(x: T, y: T) -> (out: T) as max {
            select(exact::exact(x).is_nan() | (exact::exact(y) > exact::exact(x)), y, x)
        } => [share(x, y, y.less(x)), share(y, x, x.less(y))]

        pub fn WholeAdd<T: AnyWhole>(x: T, y: T) -> (out: T) as whole_add { exact::wrapping(x, y, u64::wrapping_add) }
        pub fn WholeSub<T: AnyWhole>(x: T, y: T) -> (out: T) as whole_sub { exact::wrapping(x, y, u64::wrapping_sub) }
        pub fn WholeMul<T: AnyWhole>(x: T, y: T) -> (out: T) as whole_mul { exact::wrapping(x, y, u64::wrapping_mul) }
        pub fn WholeDiv<T: AnyWhole>(x: T, y: T) -> (out: T) as whole_div where cost = Medium { exact::divided(x, y).0 }
        pub fn WholeRem<T: AnyWhole>(x: T, y: T) -> (out: T) as whole_rem where cost = Medium { exact::divided(x, y).1 }
        pub fn FloorDiv<T: AnyWhole>(x: T, y: T) -> (out: T) as floor_div where cost = Medium { exact::floor_divided(x, y).0 }
        pub fn FloorRem<T: AnyWhole>(x: T, y: T) -> (out: T) as floor_rem where cost = Medium { exact::floor_divided(x, y).1 }
        pub fn And<T: AnyWhole>(x: T, y: T) -> (out: T) as and { exact::wrapping(x, y, |x, y| x & y) }
        pub fn Or<T: AnyWhole>(x: T, y: T) -> (out: T) as or { exact::wrapping(x, y, |x, y| x | y) }
        pub fn Xor<T: AnyWhole>(x: T, y: T) -> (out: T) as xor { exact::wrapping(x, y, |x, y| x ^ y) }
        pub fn Not<T: AnyWhole>(x: T) -> (out: T) as not { exact::wrapping(x, x, |x, _| !x) }
        pub fn ShiftLeft<T: AnyWhole>(x: T, n: u32) -> (out: T) as shift_left {
            exact::wrapping(x, x, |x, _| x << (n % (8 * size_of::<T>() as u32)))
        }
        pub fn ShiftRight<T: AnyWhole>(x: T, n: u32) -> (out: T) as shift_right {
            let n = n % (8 * size_of::<T>() as u32);
            exact::wrapping(x, x, |bits, _| match exact::exact(x) {
                Exact::Signed(x) => (x >> n) as u64,
                _ => bits >> n,
            })
        }

        pub fn Carry<Z: FullPrecision>(x: Z, y: Z) -> (high: Z, low: Z) as carry { formula::carry(x, y) }
        pub fn MergeWords<Z: FullPrecision>(a: Z, b: Z, c: Z, d: Z) -> (high: Z, low: Z) as merge_words {
            formula::merge_words((a, b), (c, d))
        }
        pub fn Untangle<Z: FullPrecision>(x: Z, mirror: Z, root: Z) -> (out: Z) as untangle {
            (x - mirror.conj()).mul_add(root, mirror.conj())
        }
        pub fn Tangle<Z: FullPrecision>(x: Z, mirror: Z, root: Z, is_complex: u8) -> (out: Z) as tangle {
            let im = |z: Z| select(is_complex != 0, z.im(), Default::default());
            let (x, mirror) = (Z::new(x.re(), im(x)), Z::new(mirror.re(), im(mirror.conj())));
            (x - mirror).mul_add(root.conj(), mirror)
        }
        pub fn ScaleOf<R: Real>(x: R) -> (out: u32) as scale_of { fixed_point::scale_of(x) }
        pub fn Limb<R: Real>(x: R, scale: u32, k: u32) -> (out: i64) as limb { fixed_point::limb(x, scale, k) }
        pub fn FromLimbs<R: Real>(high: i64, middle: i64, low: i64, scale: u32) -> (out: R) as from_limbs where cost = Medium {
            fixed_point::from_limbs([high, middle, low], scale)
        }
        pub fn Share(tiles: u64, block: u32, blocks: u32) -> (start: u64, end: u64) as share {
            let share = skeleton::tapered_share(tiles as usize, 1, block as usize, blocks as usize);
            (share.start as u64, share.end as u64)
        }
    }
    $crate::__real_functions! { [$crate::__formula_rows] @real $next $first }
    };

    (@real $next:ident $first:tt $(#[$doc:meta] $name:ident($($x:ident),+ $(; $n:ident)?) $algorithm:block $bound:ident $(=> $derivative:tt)?;)+) => {$(
        $crate::__if_also_real! { $name {} else {
            $crate::__parse! { $next $first;
                #[allow(non_camel_case_types)]
                pub fn $name<R: Real>($($x: R),+) -> (out: R) where cost = Medium { real::$name($($x),+) } $(=> $derivative)?
            }
        }}
    )+};
}
