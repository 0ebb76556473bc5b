//! From a parsed row to a type that implements `Operation`.

#[doc(hidden)]
#[macro_export]
macro_rules! __declare {
    (
        $is_ready:literal $Name:ident $name:ident [$($T:ident: $Bound:ident),*]
        {[$($c:ident: $C:ty),*] [$($x:ident: $X:ty),*] [$($y:ident: $Y:ty),*] [$($total:ty, $($result:ident)+)?]}
        {$(#[$attribute:meta])* $visibility:vis, [$(($($factor:ident)?))*] ($($row:ident)?) $body:block $cost:ident}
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
                name: stringify!($name),
                types: &[$(<$T as $crate::Element>::KIND),*],
                is_ready: $is_ready,
                coefficients: $crate::Group::of::<($($C,)*)>(&[$(stringify!($c)),*]),
                inputs: $crate::Group::of::<($($X,)*)>(&[$(stringify!($x)),*]),
                outputs: $crate::Group::of::<($($Y,)*)>(&[$(stringify!($y)),*]),
                results: $crate::Group::of::<<($($total)?) as $crate::total::Total>::Results>(
                    &[$($(stringify!($result)),+)?],
                ),
                total_tag: <($($total)?) as $crate::total::Total>::TAG,
                total_bytes: ::core::mem::size_of::<($($total)?)>(),
                indexed: !stringify!($($row)?).is_empty(),
                cost: $crate::Cost::$cost,
                parameters: $crate::__kernels!(listed [$($C),*] [$($X),*] [$($Y),*] [$($($result)+)?]),
            };

            #[inline(always)]
            fn apply(
                ($($c,)*): ($($C,)*),
                ($($x,)*): ($($X,)*),
                _index: u64,
            ) -> (($($Y,)*), <($($total)?) as $crate::total::Total>::Term) {
                $(let $row = _index;)?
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
