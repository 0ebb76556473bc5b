//! Generates the bodies of operations, totals and scans.

use crate::ports::{self, INPUTS, POSITION, TERM, element, is_wide};
use crate::{Complex32, Complex64, Elements, FullPrecision, Operation, arch};

/// Emits every body. Only the leaf crate that becomes `ptx/bodies.txt` calls it.
#[doc(hidden)]
#[macro_export]
macro_rules! __bodies {
    () => {
        const _: () = {
            use $crate::{op::*, *};
            $crate::__table!(__instances(__bodies ()));
        };
        const _: () = {
            use $crate::formula::{Largest, Maximum, WrappingSum, op::*};
            use $crate::total::{AbsoluteSum, Dot, Norm, Peak, Position, Sum};
            use $crate::*;
            $crate::__formula_rows!(__instances(__bodies ()));
            $crate::__bodies!(@totals [Complex32 Complex64 f32 f64] "norm" Norm, "absolute" AbsoluteSum);
            $crate::__bodies!(@totals [Complex32 Complex64 f32 f64] "sum" Sum try_add, "dot" Dot try_add);
            $crate::__bodies!(@totals [f32 f64] "peak" Peak try_add, "position" Position try_add);
            $crate::__bodies!(@totals [f32 f64 u8 i32 i64 u64] "largest" Largest);
            $crate::__bodies!(@totals [f32 f64 u8 i32 i64 u64] "maximum" Maximum);
            $crate::__bodies!(@totals [u64] "wrapping" WrappingSum);
        };
        const _: () = {
            use $crate::formula::scans::*;
            use $crate::*;
            $crate::__bodies!(@scans "cumsum" RunningSum [Complex32] [Complex64] [f32] [f64]);
            $crate::__bodies!(@scans "cumsum" WrappingRunningSum [u32] [u64]);
            $crate::__bodies!(@scans "cumprod" RunningProduct [Complex32] [Complex64] [f32] [f64]);
            $crate::__bodies!(@scans "cumprod" WrappingProduct [u32] [u64]);
            $crate::__bodies!(@scans "recurrence" Recurrence [f32 f32] [Complex32 f32] [Complex32 Complex32]);
            $crate::__bodies!(@scans "recurrence" Recurrence [f64 f64] [Complex64 f64] [Complex64 Complex64]);
        };
    };
    (() $Name:ident ($stem:expr) $types:tt $_operands:tt) => {{
        type Row = $Name;
        type Inputs = <Row as $crate::Instance<$types>>::Inputs;
        type Outputs = <Row as $crate::Instance<$types>>::Outputs;
        {
            use ::core::marker::Copy; // As in `__entry_points`.
            $crate::__kernel! { concat!("argand_body_", $stem); fn emit() { $crate::formula::body::<Row, Inputs, Outputs>() } }
        }
    }};
    (@totals $types:tt $($name:literal $Total:ident $($shortcut:ident)?),+) => {
        $($crate::__bodies!(@total $name $Total $types (empty add merge finish $($shortcut)?));)+
    };
    (@total $name:literal $Total:ident [$($T:ident)+] $steps:tt) => {$(
        $crate::__bodies!(@steps step (concat!("total_", $name, "_", $crate::__name_of!($T))) ($Total<$T>) $steps);
    )+};
    (@scans $name:literal $Scan:ident $([$($T:ident)+])+) => {$(
        $crate::__bodies!(@steps scan_step (concat!($name $(, "_", $crate::__name_of!($T))+)) ($Scan<$($T),+>)
            (first append join start skip step));
    )+};
    (@steps $module:ident ($stem:expr) ($Of:ty) ($($step:ident)+)) => {{$(
        $crate::__kernel! { concat!("argand_body_", $stem, "_", stringify!($step));
            fn $step() { $crate::formula::$module::$step::<$Of>() }
        }
    )+}};
}

/// Emits the bodies of an instance of a user's operation, unless it has a total. `argand-build` then replaces those
/// kernels in the module by comments that hold their text.
#[doc(hidden)]
#[macro_export]
macro_rules! __custom_bodies {
    (() $Name:ident ($stem:expr) $types:tt {$_coefficients:tt $_inputs:tt $_outputs:tt []}) => {
        const _: () = {
            type __Operation = $Name;
            type __Inputs = <$Name as $crate::Instance<$types>>::Inputs;
            type __Outputs = <$Name as $crate::Instance<$types>>::Outputs;
            const __SIGNATURE: $crate::Signature = <$Name as $crate::Operation<__Inputs, __Outputs>>::SIGNATURE;
            const _: () = {
                use ::core::marker::Copy; // As in `__entry_points`.
                $crate::__kernel! { concat!("argand_body_", $stem);
                    fn outputs() {
                        $crate::formula::begin_custom_body::<{ __SIGNATURE.body_fingerprint() }>();
                        $crate::formula::body::<__Operation, __Inputs, __Outputs>()
                    }
                }
                $crate::__kernel! { concat!("argand_body_", $stem, "_partials");
                    fn partials() {
                        $crate::formula::begin_custom_body::<{ __SIGNATURE.body_fingerprint() }>();
                        $crate::formula::partials_body::<__Operation, __Inputs, __Outputs, { __SIGNATURE.partials }>()
                    }
                }
            };
        };
    };
    ($($_with_a_total:tt)+) => {};
}

/// The start of each body of a user's operation.
#[inline(always)]
pub fn begin_custom_body<const FINGERPRINT: u64>() {
    arch::declare_ports();
    arch::leave_fingerprint::<FINGERPRINT>();
}

/// The body that gives an operation's `N` partial derivatives, as one array.
#[inline(always)]
pub fn partials_body<Op: Operation<I, O>, I: Elements, O: Elements, const N: usize>() {
    #[inline(always)]
    fn of_type<Op: Operation<I, O>, I: Elements, O: Elements, Z: FullPrecision, const N: usize>() {
        let mut partials = [Z::ZERO; N];
        // SAFETY: there is room for them all, and complex numbers have no padding.
        unsafe {
            Op::write_partials(
                Elements::from_ports::<0>(),
                I::from_ports::<INPUTS>(),
                partials.as_mut_ptr(),
            );
            ports::give::<_, 0>(partials, is_wide(Z::KIND));
        }
    }
    if const { Op::SIGNATURE.has_f64() } {
        of_type::<Op, I, O, Complex64, N>()
    } else {
        of_type::<Op, I, O, Complex32, N>()
    }
}

/// An operation's body.
#[inline(always)]
pub fn body<Op: Operation<I, O>, I: Elements, O: Elements>() {
    let (coefficients, inputs) = (Elements::from_ports::<0>(), I::from_ports::<INPUTS>());
    let row = if const { Op::SIGNATURE.indexed } { element::<u64, POSITION, 0>() } else { 0 };
    let (outputs, term) = Op::apply(coefficients, inputs, row);
    outputs.into_ports();
    // SAFETY: a term is a number or a pair of one type.
    unsafe {
        ports::give::<_, TERM>(term, const { is_wide(<Op::Total as crate::total::Total>::NAME.1) })
    };
}

/// A total's bodies. Each takes the running total in slot 0, and leaves it there.
pub mod step {
    use super::super::{GROUP, add_group, add_group_unchecked};
    use crate::Elements;
    use crate::ports::{element, give, is_wide, take};
    use crate::total::Total;

    #[inline(always)]
    fn taken<T: Total, V: Copy, const SLOT: usize>() -> V {
        // SAFETY: any bits are a total, or a term.
        unsafe { take::<V, SLOT, 0>(is_wide(T::NAME.1)) }
    }

    #[inline(always)]
    fn leave<T: Total>(total: T) {
        // SAFETY: a single total has no padding.
        unsafe { give::<T, 0>(total, is_wide(T::NAME.1)) }
    }

    /// Gives the total of no terms.
    #[inline(always)]
    pub fn empty<T: Total>() {
        leave(T::empty());
    }

    #[inline(always)]
    fn group<T: Total>() -> [(T::Term, u64); GROUP] {
        [
            (taken::<T, _, 1>(), element::<u64, 5, 0>()),
            (taken::<T, _, 2>(), element::<u64, 6, 0>()),
            (taken::<T, _, 3>(), element::<u64, 7, 0>()),
            (taken::<T, _, 4>(), element::<u64, 8, 0>()),
        ]
    }

    /// Adds a group of terms. Slots 1 to 4 hold the terms, 5 to 8 their numbers, and 9 how many of them to add.
    #[inline(always)]
    pub fn add<T: Total>() {
        let terms = group::<T>();
        leave(add_group(taken::<T, T, 0>(), terms, element::<u32, 9, 0>()));
    }

    /// Adds a whole group without the checks for overflow, and says in slot 1 whether the total is then doubtful. Only a
    /// total that has a shortcut has this body.
    #[inline(always)]
    pub fn try_add<T: Total>() {
        let terms = group::<T>();
        let total = add_group_unchecked(taken::<T, T, 0>(), terms, GROUP as u32);
        leave(total);
        // SAFETY: a word has no padding.
        unsafe { give::<u32, 1>(total.is_doubtful().into(), false) }
    }

    /// Merges in the total that slot 1 holds.
    #[inline(always)]
    pub fn merge<T: Total>() {
        leave(taken::<T, T, 0>().merge(taken::<T, T, 1>()));
    }

    /// Rounds the total, and leaves its results in the ports.
    #[inline(always)]
    pub fn finish<T: Total>() {
        taken::<T, T, 0>().finish().into_ports();
    }
}

/// A scan's bodies, each named after the method of [`Scan`](super::scans::Scan) that it runs.
///
/// The first argument and the first result are in slot 0, and the second in slot 2. A term is in slot 2 too, and its factor in slot 3.
#[allow(missing_docs)]
pub mod scan_step {
    use super::super::scans::Scan;
    use crate::Element;
    use crate::ports::{element, give, is_wide, take};

    #[inline(always)]
    fn taken<S: Scan, V: Copy, const SLOT: usize>() -> V {
        // SAFETY: any bits are a span, or a carry.
        unsafe { take::<V, SLOT, 0>(is_wide(S::Term::KIND)) }
    }

    #[inline(always)]
    fn leave<S: Scan, V: Copy>(value: V) {
        // SAFETY: a span or a carry has no padding.
        unsafe { give::<V, 0>(value, is_wide(S::Term::KIND)) }
    }

    #[inline(always)]
    fn factor<S: Scan>() -> S::Factor {
        if const { S::HAS_FACTORS } { element::<_, 3, 0>() } else { Default::default() }
    }

    #[inline(always)]
    pub fn first<S: Scan>() {
        leave::<S, _>(S::first(element::<_, 2, 0>(), factor::<S>()));
    }

    #[inline(always)]
    pub fn append<S: Scan>() {
        leave::<S, _>(S::append(taken::<S, _, 0>(), element::<_, 2, 0>(), factor::<S>()));
    }

    #[inline(always)]
    pub fn join<S: Scan>() {
        leave::<S, _>(S::join(taken::<S, _, 0>(), taken::<S, _, 2>()));
    }

    #[inline(always)]
    pub fn start<S: Scan>() {
        leave::<S, _>(S::start());
    }

    #[inline(always)]
    pub fn skip<S: Scan>() {
        leave::<S, _>(S::skip(taken::<S, _, 0>(), taken::<S, _, 2>()));
    }

    #[inline(always)]
    pub fn step<S: Scan>() {
        let (carry, result) = S::step(taken::<S, _, 0>(), element::<_, 2, 0>(), factor::<S>());
        leave::<S, _>(carry);
        // SAFETY: an element has no padding.
        unsafe { give::<_, 2>(result, is_wide(S::Term::KIND)) }
    }
}
