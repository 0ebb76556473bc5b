//! Hand-written kernels, and the type information that lets the host check a launch's arguments.

use crate::ElementKind;
use crate::signature::mix;

/// Declares kernels, under whichever compiler builds them.
///
/// ```
/// use argand_kernels::atomic::{self, AtomicAdd};
/// use argand_kernels::{Complex32, FullPrecision, kernel, thread};
///
/// kernel! {
///     /// # Safety
///     /// `z` points at `n` elements.
///     pub unsafe fn square(n: usize, z: *mut Complex32) {
///         for k in thread::grid_stride(n) {
///             unsafe { *z.add(k) *= *z.add(k) };
///         }
///     }
///
///     /// A type parameter gives a kernel for each type: `scatter_cf32` and `scatter_cf64`.
///     ///
///     /// # Safety
///     /// `terms` and `bins` point at `n` elements, and each bin is an index into `sums`.
///     pub unsafe fn scatter<Z: FullPrecision>(n: usize, terms: *const Z, bins: *const u32, sums: *mut Z)
///     where
///         Z: AtomicAdd,
///     {
///         for k in thread::grid_stride(n) {
///             unsafe { atomic::add(sums.add(*bins.add(k) as usize), *terms.add(k)) };
///         }
///     }
/// }
/// ```
///
/// A type parameter takes one of the bounds that [`operation!`](crate::operation) lists, and any others follow `where`.
///
/// Off the device, each kernel is a plain function, and the macro also declares a type of the same name. The host
/// passes that type to `Module::launcher`, as `square` or `scatter<Complex32>`. Under Rust-CUDA the crate must depend
/// on `cuda_std`.
#[macro_export]
macro_rules! kernel {
    ($(
        $(#[$($attribute:tt)*])*
        pub unsafe fn $name:ident $(<$($T:ident: $Bound:ident),+ $(,)?>)? ($($parameters:tt)*)
        $(where $($Subject:ty: $Further:path),+ $(,)?)? $body:block
    )+) => {$(
        $($($crate::__types_of! { $Bound {@known $name} })+)?
        $crate::__declare_kernel! { @parameters
            {[$([$($attribute)*])*] $name [$($($T: $Bound),+)?] [$($($Subject: $Further),+)?] ($($parameters)*) $body}
            [] 0 $($parameters)*
        }
    )+};
    ($($_other:tt)*) => {
        ::core::compile_error! {
            "each kernel is written like this, with no result. It may have no type parameter, or several:\n\
             pub unsafe fn name<T: Bound>(parameter: Type) where T: OtherBound { body }"
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __declare_kernel {
    // A parameter may be a pattern, so this skips to each type, and gives it a name and a number.
    (@parameters $kernel:tt [$($done:tt)*] $k:tt : $P:ty $(, $($rest:tt)*)?) => {
        $crate::__declare_kernel! { @parameters $kernel [$($done)* (argument $k $P)] ($k + 1) $($($rest)*)? }
    };
    (@parameters $kernel:tt $done:tt $k:tt $_pattern:tt $($rest:tt)*) => {
        $crate::__declare_kernel! { @parameters $kernel $done $k $($rest)* }
    };
    (@parameters {$attributes:tt $name:ident $generics:tt $bounds:tt $parameters:tt $body:block} $typed:tt $_count:tt) => {
        $crate::__declare_kernel! { @function $attributes $name $generics $bounds $parameters $body }
        $crate::__declare_kernel! { @under $attributes @beside $name $generics $bounds $parameters $typed }
    };

    (@function [$([$($attribute:tt)*])*] $name:ident [] $_bounds:tt $parameters:tt $body:block) => {
        $crate::__kernel! { stringify!($name);
            $(#[$($attribute)*])*
            fn $name $parameters {
                $crate::skeleton::leave_fingerprint::<{ $crate::fingerprint_of(stringify!($parameters)) }>();
                $body
            }
        }
    };
    (@function [$([$($attribute:tt)*])*] $name:ident [$($generics:tt)+] [$($bounds:tt)*] $parameters:tt $body:block) => {
        $(#[$($attribute)*])*
        #[inline(always)]
        #[allow(clippy::multiple_bound_locations, reason = "the first bound chooses the types, so others follow `where`")]
        pub unsafe fn $name<$($generics)+> $parameters where $($bounds)* $body
    };

    // A function's `cfg` also applies to its host type, and to its instances.
    (@under [] $($then:tt)+) => { $crate::__declare_kernel! { $($then)+ } };
    (@under [[cfg $condition:tt] $($rest:tt)*] $($then:tt)+) => {
        #[cfg $condition]
        $crate::__declare_kernel! { @under [$($rest)*] $($then)+ }
    };
    (@under [$_other:tt $($rest:tt)*] $($then:tt)+) => { $crate::__declare_kernel! { @under [$($rest)*] $($then)+ } };

    (@beside $name:ident $generics:tt $bounds:tt $parameters:tt $typed:tt) => {
        #[cfg(not(target_arch = "nvptx64"))]
        $crate::__declare_kernel! { @host_type $name $generics $bounds $parameters $typed }
        #[cfg(target_arch = "nvptx64")]
        $crate::__declare_kernel! { @instances $name $generics $generics $parameters $typed }
    };
    (@host_type $name:ident [$($T:ident: $Bound:ident),*] [$($bounds:tt)*] $parameters:tt [$(($_argument:ident $_k:tt $P:ty))*]) => {
        #[doc = concat!("The kernel `", stringify!($name), "`, for `Module::launcher`.")]
        #[allow(non_camel_case_types, dead_code, missing_debug_implementations)]
        pub struct $name<$($T),*> {
            types: ::core::marker::PhantomData<($($T,)*)>,
        }

        impl<$($T: $Bound + $crate::Element),*> $crate::TypedKernel for $name<$($T),*> {
            const NAME: &'static str = stringify!($name);
            const TYPES: &'static [$crate::ElementKind] = &[$(<$T as $crate::Element>::KIND),*];
            const PARAMETERS: &'static str = stringify!($parameters);
        }

        impl<$($T: $Bound + $crate::Element),*> $crate::Takes<($($P,)*)> for $name<$($T),*> where $($bounds)* {}
    };

    (@instances $name:ident [] $($_rest:tt)+) => {};
    (@instances $name:ident $_some:tt $generics:tt $parameters:tt [$(($argument:ident $k:tt $P:ty))*]) => {
        const _: () = {
            // A type such as `Z::Real` can be named only where `Z` is a parameter.
            pub trait __Parameter<const K: usize> {
                type Type;
            }
            $($crate::__declare_kernel! { @parameter $generics $k $P })*
            $crate::__instances! { (__declare_kernel {@instance $parameters $(($argument $k))*}) $name $name $generics {} {} }
        };
    };
    (@parameter [$($T:ident: $Bound:ident),+] $k:tt $P:ty) => {
        impl<$($T: $Bound),+> __Parameter<{ $k }> for ($($T,)+) {
            type Type = $P;
        }
    };
    ({@instance $parameters:tt $(($argument:ident $k:tt))*} $name:ident ($stem:expr) ($($Type:ty,)+) {}) => {
        type __Types = ($($Type,)+);
        $crate::__kernel! { $stem;
            #[allow(clippy::too_many_arguments)]
            fn __entry($($argument: <__Types as __Parameter<{ $k }>>::Type),*) {
                $crate::skeleton::leave_fingerprint::<{ $crate::fingerprint_of(stringify!($parameters)) }>();
                // SAFETY: whoever launches the kernel vouches for its arguments.
                unsafe { $name::<$($Type),+>($($argument),*) }
            }
        }
    };
}

/// The type that [`kernel!`](crate::kernel) declares beside a kernel, under the same name.
#[diagnostic::on_unimplemented(message = "`{Self}` does not name a kernel that `kernel!` declared")]
pub trait TypedKernel {
    #[doc(hidden)]
    const NAME: &'static str;
    /// The types that its type parameters stand for.
    #[doc(hidden)]
    const TYPES: &'static [ElementKind];
    /// The source text of its parameter list.
    #[doc(hidden)]
    const PARAMETERS: &'static str;
}

/// A kernel whose parameters have the types in this tuple. The tuple is a type parameter because an associated type
/// could not name a private struct.
pub trait Takes<Parameters>: TypedKernel {}

/// A hash of the source text of a kernel's parameters. It ignores white space, which compilers print differently.
#[doc(hidden)]
pub const fn fingerprint_of(parameters: &str) -> u64 {
    let (letters, mut hash, mut k) = (parameters.as_bytes(), 0, 0);
    while k < letters.len() {
        if !letters[k].is_ascii_whitespace() {
            hash = mix(hash, letters[k] as u64);
        }
        k += 1;
    }
    hash >> 1
}
