//! The table's operations as C functions that other languages' kernels can call.

/// Emits `out NAME(coefficient.., input..)` for each instance that has one output and no total.
/// Only the leaf crate that becomes `ptx/device_functions.ptx` calls it.
#[doc(hidden)]
#[macro_export]
macro_rules! __device_functions {
    () => {
        const _: () = {
            use $crate::{op::*, *};
            $crate::__table!(__instances(__device_functions "argand_"));
        };
    };
    ($prefix:literal $Name:ident ($stem:expr) {[$($c:ident: $C:ty),*] [$($x:ident: $X:ty),*] [$y:ident: $Y:ty] []}) => {
        #[unsafe(export_name = concat!($prefix, $stem))]
        extern "C" fn function($($c: $C,)* $($x: $X),*) -> $Y {
            <$Name as $crate::Operation<($($X,)*), ($Y,)>>::apply(($($c,)*), ($($x,)*), 0).0.0
        }
    };
    ($($other:tt)+) => {};
}
