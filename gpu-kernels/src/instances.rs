//! Expands a parsed row into its instances: the operation at each choice of its types.

use crate::{Elements, Operation};

/// The types that a type parameter with this bound gets kernels for.
#[doc(hidden)]
#[macro_export]
macro_rules! __types_of {
    (Element $first:tt) => {
        $crate::__element_types! { $crate::__instances, $first }
    };
    (Real $first:tt) => {
        $crate::__instances! { $first f32 f64 }
    };
    (Sample $first:tt) => {
        $crate::__instances! { $first ComplexI16 ComplexI8 ComplexU8 }
    };
    (SinglePrecision $first:tt) => {
        $crate::__instances! { $first Complex32 }
    };
    (FullPrecision $first:tt) => {
        $crate::__instances! { $first Complex32 Complex64 }
    };
    (InFormulas $first:tt) => {
        $crate::__types_of! { FullPrecision $first }
    };
    (AnyInFormulas $first:tt) => {
        $crate::__types_of! { FullFloating $first }
    };
    (ComplexFloat $first:tt) => {
        $crate::__instances! { $first Complex32 Complex64 ComplexF16 ComplexBf16 }
    };
    (Floating $first:tt) => {
        $crate::__instances! { $first Complex32 Complex64 ComplexF16 ComplexBf16 f32 f64 f16 bf16 }
    };
    (FullFloating $first:tt) => {
        $crate::__instances! { $first Complex32 Complex64 f32 f64 }
    };
    (AnyWhole $first:tt) => {
        $crate::__instances! { $first i8 u8 i16 u16 i32 u32 i64 u64 }
    };
    (AnyReal $first:tt) => {
        $crate::__instances! { $first f32 f64 f16 bf16 i8 u8 i16 u16 i32 u32 i64 u64 }
    };
    (Numeric $first:tt) => {
        $crate::__types_of! { FullFloating $first }
    };
    (RealNumeric $first:tt) => {
        $crate::__types_of! { Real $first }
    };
    (ComplexNumeric $first:tt) => {
        $crate::__types_of! { FullPrecision $first }
    };
    (Mixing $first:tt) => {
        $crate::__types_of! { ComplexFloat $first }
    };
    (Part $first:tt) => {
        $crate::__instances! { $first f32 f64 f16 bf16 }
    };
    ($Other:ident {@known $Name:ident}) => {
        ::core::compile_error! { ::core::concat!(
            "`", ::core::stringify!($Name), "` has the bound `", ::core::stringify!($Other),
            "`, but kernels are made only for Real, Part, FullPrecision, ComplexFloat, FullFloating, Floating, Sample, Element, Numeric, RealNumeric and ComplexNumeric"
        )}
    };
    ($Other:ident $first:tt) => {};
}

/// Passes each instance to the macro `$next`, as `$first Name (stem) (types,) {operands}`, in a block where the type
/// parameters are type aliases. The stem is the name that the instance's `Signature` prints.
#[doc(hidden)]
#[macro_export]
macro_rules! __instances {
    (($next:ident $first:tt) $Name:ident $name:tt $generics:tt $operands:tt $_rest:tt) => {
        $crate::__instances! { @choose $generics [] ($next $first $Name $name $operands) }
    };
    ({@known $Name:ident} $($Type:ident)+) => {};
    (@choose [$T:ident: $Bound:ident $(, $($later:tt)+)?] $chosen:tt $row:tt) => {
        $crate::__types_of! { $Bound {$T [$($($later)+)?] $chosen $row} }
    };
    ({$T:ident $later:tt $chosen:tt $row:tt} $($Type:ident)+) => {$({
        type $T = $crate::__types::$Type;
        $crate::__instances! { @chosen $later $chosen $Type $row }
    })+};
    (@chosen $later:tt [$($chosen:ident)*] $Type:ident $row:tt) => {
        $crate::__instances! { @choose $later [$($chosen)* $Type] $row }
    };
    (@choose [] [$($Type:ident $($Other:ident)*)?] ($next:ident $first:tt $Name:ident $name:ident $operands:tt)) => {
        $crate::$next! { $first $Name
            (concat!(stringify!($name) $(, "_", $crate::__name_of!($Type) $(, "_to_", $crate::__name_of!($Other))*)?))
            ($($crate::__types::$Type, $($crate::__types::$Other,)*)?)
            $operands
        }
    };
}

/// Like [`__instances`], but only for the instances of a ready row that ship as kernels or C functions.
#[doc(hidden)]
#[macro_export]
macro_rules! __shipped {
    ((__entry_points $_prefix:tt) $Name:ident $name:tt [$T:ident: $(InFormulas)? $(AnyInFormulas)?] $($rest:tt)+) => {};
    ($next:tt $Name:ident $name:tt [$($T:ident: Floating),+] $($rest:tt)+) => {
        $crate::__instances! { $next $Name $name [$($T: ComplexFloat),+] $($rest)+ }
    };
    ($next:tt $Name:ident $name:tt [$($T:ident: FullFloating),+] $($rest:tt)+) => {
        $crate::__instances! { $next $Name $name [$($T: FullPrecision),+] $($rest)+ }
    };
    // `@includes` states the same rule as a `bool`, for `Signature::has_kernels`.
    (@includes $T:ident: $(Floating)? $(FullFloating)?) => { <$T as $crate::Element>::KIND.is_complex() };
    (@includes $T:ident: $(InFormulas)? $(AnyInFormulas)?) => { false };
    (@includes $T:ident: $_Bound:ident) => { $crate::ElementType::of::<$T>().numbers == 1 };
    ($($row:tt)+) => { $crate::__instances! { $($row)+ } };
}

/// Every element type, under the name that `__element_types` uses for it.
pub mod types {
    pub use argand_complex::*;
    pub use core::primitive::*;
}

/// A callback that is generic over the instances of the table.
pub trait Visitor {
    /// Called once for each instance.
    fn visit<Op: Operation<I, O>, I: Elements, O: Elements>(&mut self);
}

#[doc(hidden)]
#[macro_export]
macro_rules! __visit {
    ($visitor:ident $Name:ident $_stem:tt $_types:tt {$_coefficients:tt [$($x:ident: $X:ty),*] [$($y:ident: $Y:ty),*] $_total:tt}) => {
        $visitor.visit::<$Name, ($($X,)*), ($($Y,)*)>();
    };
}

/// Visits each instance that ships. It is generic, so only a crate that calls it compiles them all.
pub fn visit_table(visitor: &mut impl Visitor) {
    use crate::op::*;
    use crate::*;
    __table!(__shipped(__visit visitor));
}

/// Visits every instance that a formula can use.
pub fn visit_bodies(visitor: &mut impl Visitor) {
    use crate::*;
    {
        use crate::op::*;
        __table!(__instances(__visit visitor));
    }
    use crate::formula::op::*;
    __formula_rows!(__instances(__visit visitor));
}
