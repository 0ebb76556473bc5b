//! How an operation is written. One macro reads it, for the table and for users alike.

/// Declares an operation of your own: a function of single elements, which becomes kernels at
/// memory speed on the GPU and a loop with the same bits on the CPU.
///
/// ```
/// use argand_kernels::{Complex32, operation, total::Sum};
///
/// operation! {
///     /// Coefficients stand in brackets, then the inputs, then the outputs.
///     pub fn Weigh[a: Complex32](x: Complex32, h: Complex32) -> (out: Complex32) {
///         a * x * h.conj()
///     }
///
///     /// `at k` names the element's row, a `u64`.
///     pub fn Alternate(x: Complex32) at k -> (out: Complex32) {
///         if k % 2 == 0 { x } else { -x }
///     }
///
///     /// After `+` stands a total, and the body gives its term last.
///     pub fn Residual[alpha: Complex32](r: Complex32, q: Complex32) -> (next: Complex32) + Sum<f32> {
///         let next = (-alpha).mul_add(q, r);
///         (next, next.norm_sqr())
///     }
/// }
/// ```
///
/// There may be up to four coefficients, four inputs and four outputs. The kernels take the
/// operation's name: `Weigh` and `Weigh_strided`. A total may be any with one result, which is all
/// but `Peak`.
#[macro_export]
macro_rules! operation {
    ($($rows:tt)*) => {
        $crate::__parse! { __declare false; $($rows)* }

        #[cfg(target_arch = "nvptx64")]
        const _: () = { $crate::__parse! { __instances (__entry_points ""); $($rows)* } };
    };
}

/// Hands each row to the macro `$next`, with `$first` and then these token trees:
///
/// ```text
/// Name name [T: Bound, ..] {[c: C, ..] [x: X, ..] [y: Y, ..] [Total, result..]} {the rest}
/// ```
///
/// Only the table uses three parts of the grammar. An input marked `where c` is read only if
/// coefficient `c` is not zero, a total may name its results, and `as` gives the kernels' name.
#[doc(hidden)]
#[macro_export]
macro_rules! __parse {
    ($next:ident $first:tt; $(
        $(#[$attribute:meta])*
        $visibility:vis fn $Name:ident $(<$($T:ident: $Bound:ident),+>)?
            $([$($c:ident: $C:ty),* $(,)?])?
            ($($x:ident: $X:ty $(where $factor:ident)?),* $(,)?) $(at $row:ident)?
            -> ($($y:ident: $Y:ty),* $(,)?) $(+ $total:ty $([$($result:ident),+])?)?
            $(as $name:ident)? $(where cost = $cost:ident)?
        $body:block
    )+) => {$(
        $crate::__parse! { @defaults $next $first $Name [$($($T: $Bound),+)?]
            {[$($($c: $C),*)?] [$($x: $X),*] [$($y: $Y),*]}
            {$(#[$attribute])* $visibility, [$(($($factor)?))*] ($($row)?) $body}
            [$($name)? $Name] [$($cost)? Low] [$([$total, $($($result)+)?])?]
        }
    )+};
    (@defaults $next:ident $first:tt $Name:ident $generics:tt $operands:tt $rest:tt $names:tt $costs:tt [[$total:ty,]]) => {
        $crate::__parse! { @defaults $next $first $Name $generics $operands $rest $names $costs [[$total, result]] }
    };
    (
        @defaults $next:ident $first:tt $Name:ident $generics:tt {$($operands:tt)+} {$($rest:tt)+}
        [$name:ident $($_name:ident)?] [$cost:ident $($_cost:ident)?] [$([$($total:tt)+])?]
    ) => {
        $crate::$next! { $first $Name $name $generics {$($operands)+ [$($($total)+)?]} {$($rest)+ $cost} }
    };
}
