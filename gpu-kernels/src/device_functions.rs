//! The table's operations as C functions that other languages' kernels can call.

/// Emits `out NAME(coefficient.., input..)` for each instance that has one output and no total.
/// Only the leaf crate that becomes `ptx/device_functions.ptx` calls it.
#[doc(hidden)]
#[macro_export]
macro_rules! __device_functions {
    () => {
        const _: () = { $crate::__for_each_instance!($crate::__device_functions); };
    };
    (
        $Name:ty, ($symbol:expr) [$($c:ident: $C:ty),*]
        ($($x:ident: $X:ty $(where $factor:ident)?),*) -> ($y:ident: $Y:ty)
    ) => {
        #[unsafe(export_name = $symbol)]
        extern "C" fn function($($c: $C,)* $($x: $X),*) -> $Y {
            <$Name as $crate::Operation<($($X,)*), ($Y,)>>::apply(($($c,)*), ($($x,)*), 0).0.0
        }
    };
    ($Name:ty, $($other:tt)+) => {};
}
