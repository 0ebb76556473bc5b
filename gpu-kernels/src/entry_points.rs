//! From a declaration to its two kernels. This file defines their parameter lists:
//!
//! ```text
//! NAME          (n, coefficient.., input.., output.., [result.., scratch])
//! NAME_strided  (rows, columns, (coefficient, pointer, stride)..,
//!                (operand, row_stride, column_stride).., [(result, stride).., scratch, scope])
//! ```

/// Emits the kernels of every operation in the table. Only the leaf crate that becomes `ptx/`
/// calls it, so a crate that merely uses this one gets none of them.
#[doc(hidden)]
#[macro_export]
macro_rules! __table_entry_points {
    () => {
        const _: () = {
            $crate::__for_each_instance!($crate::__entry_points);
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __entry_points {
    (
        $Name:ty, ($symbol:expr) [$($c:ident: $C:ty),* $(,)?]
        ($($x:ident: $X:ty $(where $factor:ident)?),* $(,)?) -> ($($y:ident: $Y:ty),* $(,)?)
        $(+ $total:ty [$($result:ident),+])?
    ) => {
        const _: () = {
            type __Inputs = ($($X,)*);
            type __Outputs = ($($Y,)*);
            const __SIGNATURE: $crate::Signature =
                <$Name as $crate::Operation<__Inputs, __Outputs>>::SIGNATURE;

            // Each operand gets names of its own, because a macro cannot make new identifiers.
            $crate::__entry_points! { @name [$Name, ($symbol) $($total)?] {}
                [$([$C])*] {} [$([$X])*] {} [$([$Y])*] {} [$($([$result])+)?] {}
            }
        };
    };
    (@name $op:tt $d:tt [[$T:ty] $($todo:tt)*] {$($done:tt)*} $($rest:tt)*) => {
        $crate::__entry_points!(@name $op $d [$($todo)*] {$($done)* (a b c $T)} $($rest)*);
    };
    (@name $op:tt {$($groups:tt)*} [] $done:tt $($rest:tt)*) => {
        $crate::__entry_points!(@name $op {$($groups)* $done} $($rest)*);
    };
    (@name [$Name:ty, ($symbol:expr)] {$coefficients:tt $inputs:tt $outputs:tt {}}) => {
        $crate::__entry_points! { @kernels $Name, ($symbol) $coefficients $inputs $outputs {}
            map_packed<{ __SIGNATURE.lanes() }>() map_strided<{ __SIGNATURE.strided_rows() }>()
        }
    };
    (@name [$Name:ty, ($symbol:expr) $total:ty] {$coefficients:tt $inputs:tt $outputs:tt $results:tt}) => {
        $crate::__entry_points! { @kernels $Name, ($symbol) $coefficients $inputs $outputs $results
            reduce_packed<{ __SIGNATURE.lanes() }, { __SIGNATURE.packs() }>(scratch: *mut u8)
            reduce_strided<{ __SIGNATURE.lanes() }, { __SIGNATURE.packs() }>(scratch: *mut u8, scope: u32)
        }
    };
    (
        @kernels $Name:ty, ($symbol:expr)
        {$(($c:ident $c_pointer:ident $c_stride:ident $C:ty))*}
        {$(($x:ident $x_down:ident $x_across:ident $X:ty))*}
        {$(($y:ident $y_down:ident $y_across:ident $Y:ty))*}
        {$(($r:ident $r_stride:ident $r_unused:ident $R:ty))*}
        $packed:ident<$($width:block),+>($($p:ident: $P:ty),*) $strided:ident<$($unroll:block),+>($($s:ident: $S:ty),*)
    ) => {
        $crate::__kernel! { $symbol;
            fn __packed(n: usize, $($c: $C,)* $($x: *const $X,)* $($y: *mut $Y,)* $($r: *mut u8,)* $($p: $P,)*) {
                use $crate::skeleton::{self, Operand};
                skeleton::sign::<{ __SIGNATURE.fingerprint() }>();
                let call = skeleton::Call {
                    rows: n,
                    columns: 1,
                    values: ($($c,)*),
                    coefficients: &[Operand::ABSENT; __SIGNATURE.coefficients.kinds.len()],
                    inputs: &[$(Operand::packed($x)),*],
                    outputs: &[$(Operand::packed($y)),*],
                    results: &[$(Operand::packed($r)),*],
                };
                // SAFETY: whoever launches the kernel vouches for its arguments.
                unsafe { skeleton::$packed::<$Name, __Inputs, __Outputs, $($width),+>(&call $(, $p)*) }
            }
        }

        $crate::__kernel! { concat!($symbol, "_strided");
            #[allow(clippy::too_many_arguments)]
            fn __strided(
                rows: usize,
                columns: usize,
                $($c: $C, $c_pointer: *const $C, $c_stride: isize,)*
                $($x: *const $X, $x_down: isize, $x_across: isize,)*
                $($y: *mut $Y, $y_down: isize, $y_across: isize,)*
                $($r: *mut u8, $r_stride: isize,)*
                $($s: $S,)*
            ) {
                use $crate::skeleton::{self, Operand};
                skeleton::sign::<{ __SIGNATURE.fingerprint() }>();
                let call = skeleton::Call {
                    rows,
                    columns,
                    values: ($($c,)*),
                    coefficients: &[$(Operand::new($c_pointer, 0, $c_stride)),*],
                    inputs: &[$(Operand::new($x, $x_down, $x_across)),*],
                    outputs: &[$(Operand::new($y, $y_down, $y_across)),*],
                    results: &[$(Operand::new($r, 0, $r_stride)),*],
                };
                // SAFETY: whoever launches the kernel vouches for its arguments.
                unsafe { skeleton::$strided::<$Name, __Inputs, __Outputs, $($unroll),+>(&call $(, $s)*) }
            }
        }
    };
}
