//! Walking the table: each operation at each of its element types.

/// Calls a macro for each instance, with `Type, (kernel name) [coefficients] (inputs) -> (outputs)`
/// and the total if there is one. Expands to statements.
#[doc(hidden)]
#[macro_export]
macro_rules! __for_each_instance {
    ($callback:path) => {
        $crate::__table!($crate::__for_each_instance, @rows $callback;);
    };
    (@rows $callback:path; $(for $generics:tt in $instances:tt, passes: $passes:literal {$(
        $(#[$attribute:meta])*
        $Name:ident $name:literal $([$($coefficients:tt)*])? ($($inputs:tt)*) $(at $index:ident)?
            -> $outputs:tt $(+ $total:ty [$($result:ident),+])? $body:block
    )+})+) => {$($(
        $crate::__for_each_instance! { @types $callback; $Name $name $instances {
            [$($($coefficients)*)?] ($($inputs)*) -> $outputs $(+ $total [$($result),+])?
        }}
    )+)+};
    (@types $callback:path; $Name:ident $name:literal [$($suffix:literal ($($T:ident = $Type:ty),+))+] $signature:tt) => {$({
        #[allow(unused_imports)]
        use $crate::*;
        $(type $T = $Type;)+
        $crate::__for_each_instance!(@call $callback; $Name (concat!("argand_", $name, "_", $suffix)) $signature);
    })+};
    (@call $callback:path; $Name:ident $symbol:tt {$($signature:tt)+}) => {
        $callback! { $crate::op::$Name, $symbol $($signature)+ }
    };
}

/// Collects `function::<Op, Inputs, Outputs>()` for each instance. The tests, the benchmarks and
/// the manifest are made this way, so that none can miss a row.
#[doc(hidden)]
#[macro_export]
macro_rules! map_table {
    ($function:ident $(, $Extra:ty)?) => {{
        let mut all = ::std::vec::Vec::new();
        $crate::map_table!(@with_dollar $ all $function $($Extra)?);
        all
    }};
    (@with_dollar $d:tt $all:ident $function:ident $($Extra:ty)?) => {
        macro_rules! __push_instance {
            (
                $d Op:ty, $d symbol:tt $d coefficients:tt
                ($d($d x:ident: $d X:ty $d(where $d factor:ident)?),*) -> ($d($d y:ident: $d Y:ty),*) $d($d total:tt)*
            ) => {
                $all.push($function::<$d Op, ($d($d X,)*), ($d($d Y,)*) $(, $Extra)?>());
            };
        }
        $crate::__for_each_instance!(__push_instance);
    };
}
