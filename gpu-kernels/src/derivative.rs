//! From a parsed row to its partial derivatives. Only the host evaluates those, on the symbols of a formula.

/// A statement that returns them, a list for each output, if `$row` is this row's name.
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
