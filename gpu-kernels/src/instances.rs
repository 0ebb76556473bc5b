//! From a parsed row to its instances: the operation at each choice of its types.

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
    (ComplexFloat $first:tt) => {
        $crate::__instances! { $first Complex32 Complex64 ComplexF16 ComplexBf16 }
    };
}

/// Hands each instance to the macro `$next`, as `$first Name (stem) {operands}`, in a block where
/// the type parameters are aliases. The stem is what its `Signature` prints.
#[doc(hidden)]
#[macro_export]
macro_rules! __instances {
    (($next:ident $first:tt) $Name:ident $name:tt $generics:tt $operands:tt $_rest:tt) => {
        $crate::__instances! { @choose $generics [] ($next $first $Name $name $operands) }
    };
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
            $operands
        }
    };
}

/// Every element type, under the name that its row has.
pub mod types {
    pub use argand_complex::*;
    pub use core::primitive::*;
}

/// Something to do for each instance of the table.
pub trait Visitor {
    /// Does it for one.
    fn visit<Op: Operation<I, O>, I: Elements, O: Elements>(&mut self);
}

#[doc(hidden)]
#[macro_export]
macro_rules! __visit {
    ($visitor:ident $Name:ident $_stem:tt {$_coefficients:tt [$($x:ident: $X:ty),*] [$($y:ident: $Y:ty),*] $_total:tt}) => {
        $visitor.visit::<$Name, ($($X,)*), ($($Y,)*)>();
    };
}

/// Visits each instance of the table. It is generic, so only a crate that calls it compiles them all.
pub fn visit_table(visitor: &mut impl Visitor) {
    use crate::op::*;
    use crate::*;
    __table!(__instances(__visit visitor));
}
