//! Fully unrolled loops, as with CUDA's `#pragma unroll`, so that the arrays which they index stay in registers.
//!
//! ```
//! use argand_complex::unrolled::{array_of, each};
//!
//! let (squares, mut sum) = (array_of::<usize, 4>(|k| k * k), 0);
//! each::<4>(|k| sum += squares[k]);
//! assert_eq!(sum, 14);
//! ```

/// Calls `body` with each index below `N`, which must be from 1 to 64. The calls are unrolled, because an array that is
/// indexed at run time goes to local memory.
#[inline(always)]
pub fn each<const N: usize>(mut body: impl FnMut(usize)) {
    const { assert!(1 <= N && N <= 64, "an array in a thread's registers has 1 to 64 elements") };
    macro_rules! calls {
        ($($eight:literal)+) => { $(calls!(@ $eight: 0 1 2 3 4 5 6 7);)+ };
        (@ $eight:literal: $($one:literal)+) => {$(
            if const { $eight + $one < N } {
                body($eight + $one);
            }
        )+};
    }
    calls!(0 8 16 24 32 40 48 56);
}

/// `core::array::from_fn`, unrolled.
#[inline(always)]
pub fn array_of<V: Copy, const N: usize>(mut member: impl FnMut(usize) -> V) -> [V; N] {
    let mut array = [member(0); N];
    each::<N>(
        #[inline(always)]
        |k| {
            if k > 0 {
                array[k] = member(k)
            }
        },
    );
    array
}

/// `array::map`, unrolled.
#[inline(always)]
pub fn mapped<U: Copy, V: Copy, const N: usize>(x: [U; N], function: impl Fn(U) -> V) -> [V; N] {
    array_of(
        #[inline(always)]
        |k| function(x[k]),
    )
}

/// Like [`array_of`], but for at most ten elements, and faster to compile.
#[doc(hidden)]
#[inline(always)]
pub fn unrolled<V: Copy, const N: usize>(mut body: impl FnMut(usize) -> V) -> [V; N] {
    const { assert!(1 <= N && N <= 10) };
    let mut values = [body(0); N];
    macro_rules! steps {
        ($($k:literal)+) => {$(
            if const { $k < N } {
                values[$k % N] = body($k);
            }
        )+};
    }
    steps!(1 2 3 4 5 6 7 8 9);
    values
}
