//! From an instance to its two kernels. This file alone says in what order their parameters stand:
//! the host and the manifest read it from the `Signature`.

/// Emits the kernels of every operation in the table. Only the leaf crate that becomes `ptx/`
/// calls it, so a crate that merely uses this one gets none of them.
#[doc(hidden)]
#[macro_export]
macro_rules! __table_entry_points {
    () => {
        const _: () = {
            use $crate::{op::*, *};
    $crate::__table!(__instances(__entry_points "argand_"));
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __entry_points {
    (
        $prefix:literal $Name:ident ($stem:expr)
        {[$($c:ident: $C:ty),*] [$($x:ident: $X:ty),*] [$($y:ident: $Y:ty),*] [$($total:ty, $($result:ident)+)?]}
    ) => {
        const _: () = {
            type __Operation = $Name;
            type __Inputs = ($($X,)*);
            type __Outputs = ($($Y,)*);
            const __SIGNATURE: $crate::Signature =
                <$Name as $crate::Operation<__Inputs, __Outputs>>::SIGNATURE;
            $crate::__kernels! { (concat!($prefix, $stem)) [$($C),*] [$($X),*] [$($Y),*] [$($($result)+)?] }
        };
    };
}

/// Takes the types of the coefficients, inputs and outputs, and the names of the results. After a
/// symbol it emits the kernels, and after `listed` it is the lists of their `Parameter`s.
#[doc(hidden)]
#[macro_export]
macro_rules! __kernels {
    ($wanted:tt [$($C:ty),*] [$($X:ty),*] [$($Y:ty),*] [$($result:ident)*]) => {
        $crate::__kernels! { @name $wanted {} 0 [$([$C])*] {} [$([$X])*] {} [$([$Y])*] {} [$([$result])*] {} }
    };

    // Each operand gets its number and three names. Only an expansion of its own makes them distinct.
    (@name $wanted:tt $groups:tt $k:tt [[$T:ty] $($todo:tt)*] {$($done:tt)*} $($rest:tt)*) => {
        $crate::__kernels! { @name $wanted $groups ($k + 1) [$($todo)*] {$($done)* ($k a b c $T)} $($rest)* }
    };
    (@name $wanted:tt {$($groups:tt)*} $k:tt [] $done:tt $($rest:tt)*) => {
        $crate::__kernels! { @name $wanted {$($groups)* $done} 0 $($rest)* }
    };
    (@name $wanted:tt {$coefficients:tt $inputs:tt $outputs:tt {}} 0) => {
        $crate::__kernels! { @lay_out $wanted $coefficients $inputs $outputs {} ()
            map_contiguous[lanes] map_strided[strided_rows]
        }
    };
    (@name $wanted:tt {$($groups:tt)+} 0) => {
        $crate::__kernels! { @lay_out $wanted $($groups)+ (scratch scope)
            reduce_contiguous[lanes packs] reduce_strided[lanes packs]
        }
    };

    (
        @lay_out $wanted:tt
        {$(($c_k:tt $c:ident $c_pointer:ident $c_stride:ident $C:ty))*}
        {$(($x_k:tt $x:ident $x_down:ident $x_across:ident $X:ty))*}
        {$(($y_k:tt $y:ident $y_down:ident $y_across:ident $Y:ty))*}
        {$(($r_k:tt $r:ident $r_stride:ident $r_unused:ident $R:ty))*}
        ($($scratch:ident $scope:ident)?) $contiguous:ident $widths:tt $strided:ident $strided_widths:tt
    ) => {
        $crate::__kernels! { @emit $wanted
            "_strided" [
                rows: usize = Rows,
                columns: usize = Columns,
                $(
                    $c: $C = Value($c_k),
                    $c_pointer: *const $C = Address(Coefficient, $c_k),
                    $c_stride: isize = ColumnStride(Coefficient, $c_k),
                )*
                $(
                    $x: *const $X = Address(Input, $x_k),
                    $x_down: isize = RowStride(Input, $x_k),
                    $x_across: isize = ColumnStride(Input, $x_k),
                )*
                $(
                    $y: *mut $Y = Address(Output, $y_k),
                    $y_down: isize = RowStride(Output, $y_k),
                    $y_across: isize = ColumnStride(Output, $y_k),
                )*
                $($r: *mut u8 = Address(Result, $r_k), $r_stride: isize = ColumnStride(Result, $r_k),)*
                $($scratch: *mut u8 = Scratch, $scope: u32 = Scope,)?
            ] $strided $strided_widths (
                &Call {
                    rows,
                    columns,
                    values: ($($c,)*),
                    coefficients: &[$(Operand::new($c_pointer, 0, $c_stride)),*],
                    inputs: &[$(Operand::new($x, $x_down, $x_across)),*],
                    outputs: &[$(Operand::new($y, $y_down, $y_across)),*],
                    results: &[$(Operand::new($r, 0, $r_stride)),*],
                }
                $(, $scratch, $scope)?
            )

            "" [
                n: usize = Length,
                $($c: $C = Value($c_k),)*
                $($x: *const $X = Address(Input, $x_k),)*
                $($y: *mut $Y = Address(Output, $y_k),)*
                $($r: *mut u8 = Address(Result, $r_k),)*
                $($scratch: *mut u8 = Scratch,)?
            ] $contiguous $widths (
                &Call {
                    rows: n,
                    columns: 1,
                    values: ($($c,)*),
                    coefficients: &[Operand::ABSENT; __SIGNATURE.coefficients.kinds.len()],
                    inputs: &[$(Operand::contiguous($x)),*],
                    outputs: &[$(Operand::contiguous($y)),*],
                    results: &[$(Operand::contiguous($r)),*],
                }
                $(, $scratch)?
            )
        }
    };

    (@emit listed $($suffix:literal [$($name:ident: $T:ty = $parameter:expr,)+] $skeleton:ident $widths:tt $arguments:tt)+) => {{
        #[allow(unused_imports)]
        use $crate::{Parameter::*, Role::*};
        [$(&[$($parameter),+]),+]
    }};
    (
        @emit ($symbol:expr)
        $($suffix:literal [$($name:ident: $T:ty = $parameter:expr,)+] $skeleton:ident [$($width:ident)+] $arguments:tt)+
    ) => {$(
        $crate::__kernel! { concat!($symbol, $suffix);
            #[allow(clippy::too_many_arguments)]
            fn $skeleton($($name: $T),+) {
                use $crate::skeleton::{self, Call, Operand};
                skeleton::leave_fingerprint::<{ __SIGNATURE.fingerprint() }>();
                // SAFETY: whoever launches the kernel vouches for its arguments.
                unsafe {
                    skeleton::$skeleton::<__Operation, __Inputs, __Outputs, $({ __SIGNATURE.$width() }),+> $arguments
                }
            }
        }
    )+};
}
