//! From a declaration to a type that implements `Operation`.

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
    ($(
        $(#[$attribute:meta])*
        $visibility:vis fn $Name:ident $([$($coefficients:tt)*])? ($($inputs:tt)*) $(at $index:ident)?
            -> $outputs:tt $(+ $total:ty)? $body:block
    )+) => {$(
        $crate::__declare! {
            $(#[$attribute])* $visibility $Name (stringify!($Name)) <> 1
            [$($($coefficients)*)?] ($($inputs)*) $(at $index)? -> $outputs $(+ $total [result])? $body
        }

        #[cfg(target_arch = "nvptx64")]
        $crate::__entry_points! {
            $Name, (stringify!($Name))
            [$($($coefficients)*)?] ($($inputs)*) -> $outputs $(+ $total [result])?
        }
    )+};
}

/// One operation's type. An input marked `where c` is read only if coefficient `c` is not zero.
#[doc(hidden)]
#[macro_export]
macro_rules! __declare {
    (
        $(#[$attribute:meta])* $visibility:vis $Name:ident ($name:expr) <$($T:ident: $Bound:path),*> $passes:literal
        [$($c:ident: $C:ty),* $(,)?] ($($x:ident: $X:ty $(where $factor:ident)?),* $(,)?) $(at $index:ident)?
            -> ($($y:ident: $Y:ty),* $(,)?) $(+ $total:ty [$($result:ident),+])? $body:block
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        $visibility struct $Name;

        #[allow(unused_parens, clippy::unused_unit, clippy::let_unit_value)]
        // SAFETY: the signature is made from the very types that the kernels are made from.
        unsafe impl<$($T: $Bound),*> $crate::Operation<($($X,)*), ($($Y,)*)> for $Name {
            type Coefficients = ($($C,)*);
            type Total = ($($total)?);

            const SIGNATURE: $crate::Signature = $crate::Signature {
                name: $name,
                types: &[$(<$T as $crate::Element>::KIND),*],
                coefficients: $crate::Group::of::<($($C,)*)>(&[$(stringify!($c)),*]),
                inputs: $crate::Group::of::<($($X,)*)>(&[$(stringify!($x)),*]),
                outputs: $crate::Group::of::<($($Y,)*)>(&[$(stringify!($y)),*]),
                results: $crate::Group::of::<<($($total)?) as $crate::total::Total>::Results>(
                    &[$($(stringify!($result)),+)?],
                ),
                total_tag: <($($total)?) as $crate::total::Total>::TAG,
                total_bytes: ::core::mem::size_of::<($($total)?)>(),
                indexed: !stringify!($($index)?).is_empty(),
                passes: $passes,
            };

            #[inline(always)]
            fn apply(
                ($($c,)*): ($($C,)*),
                ($($x,)*): ($($X,)*),
                _index: u64,
            ) -> (($($Y,)*), <($($total)?) as $crate::total::Total>::Term) {
                $(let $index = _index;)?
                $crate::__declare!(@returned ($($y)*) $($total)?; $body)
            }

            #[inline(always)]
            #[allow(unused_variables)]
            fn inputs_wanted(($($c,)*): ($($C,)*)) -> $crate::skeleton::Wanted {
                $crate::skeleton::wanted(&[$(None $(.or(Some($factor != Default::default())))?),*])
            }
        }
    };
    (@returned ($($y:ident)*); $body:block) => {{
        let ($($y),*) = $body;
        (($($y,)*), ())
    }};
    (@returned ($($y:ident)*) $total:ty; $body:block) => {{
        let ($($y,)* term) = $body;
        (($($y,)*), term)
    }};
}

/// The table's operations, as types.
macro_rules! declare_table {
    ($(for $generics:tt in $instances:tt, passes: $passes:literal {$(
        $(#[$attribute:meta])*
        $Name:ident $name:literal $([$($coefficients:tt)*])? ($($inputs:tt)*) $(at $index:ident)?
            -> $outputs:tt $(+ $total:ty [$($result:ident),+])? $body:block
    )+})+) => {$($(
        declare_table! { @declare $generics {$(#[$attribute])* pub $Name ($name)} {
            $passes [$($($coefficients)*)?] ($($inputs)*) $(at $index)?
                -> $outputs $(+ $total [$($result),+])? $body
        }}
    )+)+};
    (@declare [$($generics:tt)+] {$($head:tt)+} {$($tail:tt)+}) => {
        $crate::__declare! { $($head)+ <$($generics)+> $($tail)+ }
    };
}
pub(crate) use declare_table;
