//! Turns a parsed row into a type that implements `Operation`.

#[doc(hidden)]
#[macro_export]
macro_rules! __declare {
    (
        $is_ready:tt $Name:ident $name:ident [$($T:ident: $Bound:ident),*]
        {[$($c:ident: $C:ty),*] [$($x:ident: $X:ty),*] [$($y:ident: $Y:ty),*] [$($total:ty, $($result:ident)+)?]}
        {$(#[$attribute:meta])* $visibility:vis, [$(($($factor:ident)?))*] ($($position:tt)?) $body:block $derivative:tt $cost:ident}
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        $visibility struct $Name;

        impl<$($T: $Bound + $crate::Element),*> $crate::Instance<($($T,)*)> for $Name {
            type Inputs = ($($X,)*);
            type Outputs = ($($Y,)*);
        }

        #[allow(unused_parens, clippy::unused_unit, clippy::let_unit_value)]
        // SAFETY: the signature is made from the very types that the kernels are made from.
        unsafe impl<$($T: $Bound + $crate::Element),*> $crate::Operation<($($X,)*), ($($Y,)*)> for $Name {
            type Coefficients = ($($C,)*);
            type Total = ($($total)?);

            const SIGNATURE: $crate::Signature = $crate::Signature {
                name: stringify!($name),
                types: &[$(<$T as $crate::Element>::KIND),*],
                is_ready: $is_ready,
                has_kernels: !$is_ready || true $(&& $crate::__shipped!(@includes $T: $Bound))*,
                coefficients: $crate::Group::of::<($($C,)*)>(&[$(stringify!($c)),*]),
                inputs: $crate::Group::of::<($($X,)*)>(&[$(stringify!($x)),*]),
                outputs: $crate::Group::of::<($($Y,)*)>(&[$(stringify!($y)),*]),
                results: $crate::Group::of::<<($($total)?) as $crate::total::Total>::Results>(
                    &[$($(stringify!($result)),+)?],
                ),
                total_tag: <($($total)?) as $crate::total::Total>::TAG,
                total_bytes: ::core::mem::size_of::<($($total)?)>(),
                term_bytes: ::core::mem::size_of::<<($($total)?) as $crate::total::Total>::Term>(),
                indexed: !stringify!($($position)?).is_empty(),
                cost: $crate::Cost::$cost,
                partials: $crate::__declare!(@count_partials $is_ready $derivative),
                parameters: $crate::__kernels!(listed [$($c)*] [$($x)*] [$($y)*] [$($($result)+)?]),
            };

            #[inline(always)]
            fn apply_at(
                ($($c,)*): ($($C,)*),
                ($($x,)*): ($($X,)*),
                _position: (u64, u64),
            ) -> (($($Y,)*), <($($total)?) as $crate::total::Total>::Term) {
                $(let $crate::__declare!(@position $position) = _position;)?
                $crate::__declare!(@returned ($($y)*) $($total)?; $body)
            }

            #[inline(always)]
            #[allow(unused_variables)]
            fn inputs_wanted(($($c,)*): ($($C,)*)) -> $crate::skeleton::Wanted {
                $crate::skeleton::wanted(&[$(None $(.or(Some($factor != Default::default())))?),*])
            }

            $crate::__declare! { @partials $is_ready $derivative [$($c: $C),*] [$($x: $X),*] [$($y: $Y),*] }
        }
    };
    // Only a user's rows declare partials here. The table's are written in a formula's symbols, which only the host
    // evaluates.
    (@count_partials false [$([$($($partial:expr),+);+])+]) => { <[&str]>::len(&[$($($(stringify!($partial)),+),+),+]) };
    (@count_partials $(true $_any:tt)? $(false [])?) => { 0 };
    (@partials false [$([$($($partial:expr),+);+])+] [$($c:ident: $C:ty),*] [$($x:ident: $X:ty),*] [$($y:ident: $Y:ty),*]) => {
        #[inline(always)]
        #[allow(unused_variables)]
        // The partials are a user's code, which must not gain an unsafe context from this function.
        #[forbid(unsafe_op_in_unsafe_fn)]
        unsafe fn write_partials<__Z: $crate::FullPrecision>(coefficients: ($($C,)*), inputs: ($($X,)*), partials: *mut __Z) {
            let ($($y,)*) = <Self as $crate::Operation<($($X,)*), ($($Y,)*)>>::apply(coefficients, inputs, 0).0;
            let (($($c,)*), ($($x,)*)) = (coefficients, inputs);
            const ARGUMENTS: usize = <[&str]>::len(&[$(stringify!($c),)* $(stringify!($x),)*]);
            const OUTPUTS: usize = <[&str]>::len(&[$(stringify!($y)),*]);
            let lists = [$({
                let list: [[__Z; ARGUMENTS]; OUTPUTS] = [$([$($crate::formula::convert($partial)),+]),+];
                list
            }),+];
            // SAFETY: the caller has room for them all.
            unsafe { ::core::ptr::write(partials.cast(), lists) }
        }
    };
    (@count_partials false $_other:tt) => {
        ::core::compile_error!("an operation's partial derivatives are written `=> [by_first, by_second]`, with a `;` between outputs")
    };
    (@partials $($_none:tt)+) => {};
    (@position ($row:pat, $column:pat)) => { ($row, $column) };
    (@position $row:tt) => { ($row, _) };
    (@returned ($($y:ident)*); $body:block) => {{
        let ($($y),*) = $body;
        (($($y,)*), ())
    }};
    (@returned ($($y:ident)*) $total:ty; $body:block) => {{
        let ($($y,)* term) = $body;
        (($($y,)*), term)
    }};
}
