//! The table's operations, the complex FMAs and the functions of `real`, as C functions that other languages' kernels can call.

/// Emits `out NAME(coefficient.., input..)` for each instance that has one output and no total.
/// Only the leaf crate that becomes `ptx/device_functions.ptx` calls it.
#[doc(hidden)]
#[macro_export]
macro_rules! __device_functions {
    () => {
        const _: () = {
            use $crate::{op::*, *};
            $crate::__table!(__shipped(__device_functions "argand_"));
            $crate::__real_functions!([$crate::__device_functions] @real);
            $crate::__device_functions!(@fused Complex32 f32);
            $crate::__device_functions!(@fused Complex64 f64);
        };
    };
    (@fused $Z:ident $R:ident) => {
        $crate::__device_functions!(@fused $Z: mul_add $Z, mul_conj_add $Z, scale_add $R)
    };
    (@fused $Z:ident: $($name:ident $Factor:ident),+) => {{$(
        #[unsafe(export_name = concat!("argand_", stringify!($name), "_", $crate::__name_of!($Z)))]
        extern "C" fn $name(x: $Z, y: $Factor, z: $Z) -> $Z {
            x.$name(y, z)
        }
    )+}};
    (@real $(#[$doc:meta] $name:ident $arguments:tt $algorithm:block $bound:ident $(=> $derivative:tt)?;)+) => {
        $crate::__device_functions!(@of f32 Complex32 $($name $arguments)+);
        $crate::__device_functions!(@of f64 Complex64 $($name $arguments)+);
    };
    (@of $R:ident $Pair:ident $($name:ident($($x:ident),+ $(; $n:ident)?))+) => {{
        $(#[unsafe(export_name = concat!("argand_real_", stringify!($name), "_", stringify!($R)))]
        extern "C" fn $name($($x: $R),+ $(, $n: i32)?) -> $R {
            $crate::real::$name($($x),+ $(, $n)?)
        })+

        #[unsafe(export_name = concat!("argand_real_sin_cos_", stringify!($R)))]
        extern "C" fn sin_cos(x: $R) -> $Pair {
            $crate::real::sin_cos(x).into()
        }
    }};
    ($prefix:literal $Name:ident ($stem:expr) $_types:tt {[$($c:ident: $C:ty),*] [$($x:ident: $X:ty),*] [$y:ident: $Y:ty] []}) => {
        #[unsafe(export_name = concat!($prefix, $stem))]
        extern "C" fn function($($c: $C,)* $($x: $X),*) -> $Y {
            <$Name as $crate::Operation<($($X,)*), ($Y,)>>::apply(($($c,)*), ($($x,)*), 0).0.0
        }
    };
    ($($other:tt)+) => {};
}
