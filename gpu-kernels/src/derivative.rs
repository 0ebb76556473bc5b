//! Turns a parsed row into its partial derivatives. Only the host evaluates them, on the symbols of a formula.

/// Expands to a statement that returns the row's partial derivatives, one list for each output, if `$row` is its name.
#[doc(hidden)]
#[macro_export]
macro_rules! __derivative {
    (
        ($row:ident, $arguments:ident) $Name:ident $name:ident $generics:tt
        {[$($c:ident: $C:ty),*] [$($x:ident: $X:ty),*] $outputs:tt $total:tt}
        {$(#[$attribute:meta])* $visibility:vis, $factors:tt ($($position:tt)?) $body:block [[$($($partial:expr),+);+]] $cost:ident}
    ) => {
        #[allow(unused_variables)]
        if let (stringify!($name), &[$($c,)* $($x,)* $($position)?]) = ($row, $arguments) {
            return Some(vec![$(vec![$($partial.into()),+]),+]);
        }
    };
    ($($_without_derivatives:tt)+) => {};
}
