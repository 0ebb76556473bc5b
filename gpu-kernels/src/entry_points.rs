//! Generates the two kernels of an instance. Only this file defines the order of their parameters. The host and the
//! manifest read that order from the `Signature`.

/// Emits the kernels of every operation in the table. Only the leaf crate that becomes `ptx/`
/// calls it, so a crate that merely uses this one gets none of them.
#[doc(hidden)]
#[macro_export]
macro_rules! __table_entry_points {
    () => {
        const _: () = {
            use $crate::{op::*, *};
    $crate::__table!(__shipped(__entry_points "argand_"));
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __entry_points {
    (
        $prefix:literal $Name:ident ($stem:expr) $types:tt
        {[$($c:ident: $C:ty),*] [$($x:ident: $X:ty),*] [$($y:ident: $Y:ty),*] [$($total:ty, $($result:ident)+)?]}
    ) => {
        const _: () = {
            type __Operation = $Name;
            type __Inputs = <$Name as $crate::Instance<$types>>::Inputs;
            type __Outputs = <$Name as $crate::Instance<$types>>::Outputs;
            type __Coefficients = <$Name as $crate::Operation<__Inputs, __Outputs>>::Coefficients;
            const __SIGNATURE: $crate::Signature =
                <$Name as $crate::Operation<__Inputs, __Outputs>>::SIGNATURE;
            const _: () = {
                // Rust-CUDA's `#[kernel]` means the trait by this name, which an operation can have too.
                use ::core::marker::Copy;
                $crate::__kernels! { (concat!($prefix, $stem)) [$($c)*] [$($x)*] [$($y)*] [$($($result)+)?] }
            };
        };
    };
}

/// Takes the names of the coefficients, inputs, outputs and results. If the first argument is a symbol, it emits the
/// kernels. If that is `listed`, it expands to the lists of their `Parameter`s.
#[doc(hidden)]
#[macro_export]
macro_rules! __kernels {
    ($wanted:tt [$($c:ident)*] [$($x:ident)*] [$($y:ident)*] [$($result:ident)*]) => {
        $crate::__kernels! { @name $wanted {} 0 [$($c)*] {} [$($x)*] {} [$($y)*] {} [$($result)*] {} }
    };

    // Each operand gets its index and three identifiers. Hygiene keeps those distinct only if each operand has its own
    // expansion.
    (@name $wanted:tt $groups:tt $k:tt [$_next:ident $($todo:tt)*] {$($done:tt)*} $($rest:tt)*) => {
        $crate::__kernels! { @name $wanted $groups ($k + 1) [$($todo)*] {$($done)* ($k a b c)} $($rest)* }
    };
    (@name $wanted:tt {$($groups:tt)*} $k:tt [] $done:tt $($rest:tt)*) => {
        $crate::__kernels! { @name $wanted {$($groups)* $done} 0 $($rest)* }
    };
    (@name $wanted:tt {$coefficients:tt $inputs:tt $outputs:tt {}} 0) => {
        $crate::__kernels! { @lay_out $wanted $coefficients $inputs $outputs {} ()
            map_contiguous[lanes stage_bytes] map_strided[strided_rows]
        }
    };
    (@name $wanted:tt {$($groups:tt)+} 0) => {
        $crate::__kernels! { @lay_out $wanted $($groups)+ (scratch scope)
            reduce_contiguous[lanes packs] reduce_strided[lanes packs]
        }
    };

    (
        @lay_out $wanted:tt
        {$(($c_k:tt $c:ident $c_pointer:ident $c_stride:ident))*}
        {$(($x_k:tt $x:ident $x_down:ident $x_across:ident))*}
        {$(($y_k:tt $y:ident $y_down:ident $y_across:ident))*}
        {$(($r_k:tt $r:ident $r_stride:ident $r_unused:ident))*}
        ($($scratch:ident $scope:ident)?) $contiguous:ident $widths:tt $strided:ident $strided_widths:tt
    ) => {
        $crate::__kernels! { @emit $wanted
            "_strided" [
                rows: usize = Rows,
                columns: usize = Columns,
                $(
                    $c: <__Coefficients as $crate::skeleton::Member<{ $c_k }>>::Type = Value($c_k),
                    $c_pointer: *const u8 = Address(Coefficient, $c_k),
                    $c_stride: isize = ColumnStride(Coefficient, $c_k),
                )*
                $(
                    $x: *const u8 = Address(Input, $x_k),
                    $x_down: isize = RowStride(Input, $x_k),
                    $x_across: isize = ColumnStride(Input, $x_k),
                )*
                $(
                    $y: *mut u8 = Address(Output, $y_k),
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
                $($c: <__Coefficients as $crate::skeleton::Member<{ $c_k }>>::Type = Value($c_k),)*
                $($x: *const u8 = Address(Input, $x_k),)*
                $($y: *mut u8 = Address(Output, $y_k),)*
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
