//! Tuples of elements, one for each operand, and how they move between memory and registers.

use crate::trading::Exchange;
use crate::{Element, ElementKind, ElementType, arch, arrays, ports};
use core::array::from_fn;

/// Where an operand's elements lie. Strides count elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    /// The element in row 0 and column 0.
    pub address: *mut u8,
    /// The stride from one row to the next.
    pub row_stride: isize,
    /// The stride from one column to the next.
    pub column_stride: isize,
}

impl Operand {
    /// Stands for a coefficient that is passed by value.
    pub const ABSENT: Self = Self::contiguous(core::ptr::null::<u8>());

    /// An operand from its address and strides.
    #[inline(always)]
    pub const fn new<T>(address: *const T, row_stride: isize, column_stride: isize) -> Self {
        Self { address: address.cast_mut().cast(), row_stride, column_stride }
    }

    /// A contiguous vector.
    #[inline(always)]
    pub const fn contiguous<T>(address: *const T) -> Self {
        Self::new(address, 1, 0)
    }

    /// The address of an element.
    #[inline(always)]
    pub fn at<T>(self, row: usize, column: usize) -> *mut T {
        self.at_size(size_of::<T>(), row, column).cast()
    }

    /// The address of an element, where each element has `size` bytes.
    #[inline(always)]
    pub fn at_size(self, size: usize, row: usize, column: usize) -> *mut u8 {
        let bytes = |count: usize, stride: isize| {
            stride.wrapping_mul(size as isize).wrapping_mul(count as isize)
        };
        let top = self.address.wrapping_offset(bytes(column, self.column_stride));
        top.wrapping_offset(bytes(row, self.row_stride))
    }
}

/// The most operands that one role can have.
pub const MAX_OPERANDS: usize = 8;

/// For each operand, whether to read it. `None` means that it is always read, so the kernel needs no test.
pub type Wanted = [Option<bool>; MAX_OPERANDS];

/// Every operand is read.
pub const ALL: Wanted = [None; MAX_OPERANDS];

/// A tuple of up to eight [`Element`]s: an operation's coefficients, inputs or outputs.
///
/// In each method, `operands` has one entry for each member of the tuple. `N` rows are loaded or stored in one access,
/// so for `N` > 1 they must be adjacent, and on the device aligned to their total size.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a tuple of up to eight elements")]
pub trait Elements: Copy + Default + Send + Sync + 'static + sealed::Sealed {
    /// The type of each member.
    const KINDS: &'static [ElementKind];
    #[doc(hidden)]
    const TYPES: &'static [ElementType];

    /// Reads `N` rows. An operand that is not wanted is left unread, and gives zeros.
    #[doc(hidden)]
    unsafe fn load<const N: usize>(
        operands: &[Operand],
        wanted: Wanted,
        row: usize,
        column: usize,
    ) -> [Self; N];

    /// Prefetches a row into L2. It runs only on the device.
    #[doc(hidden)]
    fn prefetch(operands: &[Operand], wanted: Wanted, row: usize, column: usize);

    /// Writes `N` rows.
    #[doc(hidden)]
    unsafe fn store<const N: usize>(
        rows: [Self; N],
        operands: &[Operand],
        row: usize,
        column: usize,
    );

    /// Loads this column's value for each member that has an address. Members whose operand is absent keep their value.
    #[doc(hidden)]
    unsafe fn or_load(self, operands: &[Operand], column: usize) -> Self;

    /// The whole warp reads 32 rows from `first` on, through shared memory. Returns this thread's row.
    #[doc(hidden)]
    unsafe fn load_through(exchange: Exchange, operands: &[Operand], first: usize) -> Self;

    /// The whole warp writes 32 rows from `first` on, through shared memory. `self` is this thread's row.
    #[doc(hidden)]
    unsafe fn store_through(self, exchange: Exchange, operands: &[Operand], first: usize);

    /// In a formula's body, reads the arguments from slot `FIRST` on.
    #[doc(hidden)]
    fn from_ports<const FIRST: usize>() -> Self;

    /// In a formula's body, writes these values as the results.
    #[doc(hidden)]
    fn into_ports(self);
}

/// The type of a tuple's member, which a kernel's parameter must name.
pub trait Member<const K: usize> {
    /// The type of member `K`.
    type Type;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! tuples {
    ($(($($k:tt $T:ident),*))+) => {$(
        impl<$($T: Element),*> sealed::Sealed for ($($T,)*) {}

        #[allow(unused, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        impl<$($T: Element),*> Elements for ($($T,)*) {
            const KINDS: &'static [ElementKind] = &[$($T::KIND),*];
            const TYPES: &'static [ElementType] = &[$(ElementType::of::<$T>()),*];

            #[inline(always)]
            unsafe fn load<const N: usize>(
                operands: &[Operand],
                wanted: Wanted,
                row: usize,
                column: usize,
            ) -> [Self; N] {
                // SAFETY: the caller vouches for these rows.
                let packs = ($(unsafe {
                    arrays::load::<$T, [$T; N]>(operands[$k].at::<$T>(row, column).cast(), wanted[$k])
                },)*);
                from_fn(|lane| ($(packs.$k[lane],)*))
            }

            #[inline(always)]
            fn prefetch(operands: &[Operand], wanted: Wanted, row: usize, column: usize) {
                $(if wanted[$k] != Some(false) {
                    arch::prefetch(operands[$k].at::<$T>(row, column).cast());
                })*
            }

            #[inline(always)]
            unsafe fn store<const N: usize>(
                rows: [Self; N],
                operands: &[Operand],
                row: usize,
                column: usize,
            ) {
                $(
                    let pack: [$T; N] = from_fn(|lane| rows[lane].$k);
                    // SAFETY: the caller vouches for these rows.
                    unsafe { arrays::store::<$T, _>(operands[$k].at::<$T>(row, column).cast(), pack) };
                )*
            }

            #[inline(always)]
            unsafe fn or_load(self, operands: &[Operand], column: usize) -> Self {
                ($(if operands[$k].address.is_null() {
                    self.$k
                } else {
                    // SAFETY: the caller vouches for this column.
                    unsafe { arrays::load::<$T, $T>(operands[$k].at(0, column), None) }
                },)*)
            }

            #[inline(always)]
            unsafe fn load_through(exchange: Exchange, operands: &[Operand], first: usize) -> Self {
                // SAFETY: the caller vouches for these rows.
                unsafe {
                    // Start every load before waiting for the first.
                    let dealt = ($(exchange.load_dealt::<$T>(operands[$k].at(first, 0)),)*);
                    ($(exchange.gather(dealt.$k),)*)
                }
            }

            #[inline(always)]
            unsafe fn store_through(self, exchange: Exchange, operands: &[Operand], first: usize) {
                // SAFETY: the caller vouches for these rows.
                $(unsafe { exchange.store::<$T>(self.$k, operands[$k].at(first, 0)) };)*
            }

            #[inline(always)]
            fn from_ports<const FIRST: usize>() -> Self {
                ($(ports::element::<$T, FIRST, $k>(),)*)
            }

            #[inline(always)]
            fn into_ports(self) {
                // SAFETY: an element has no padding.
                $(unsafe { ports::give::<$T, $k>(self.$k, ports::is_wide($T::KIND)) };)*
            }
        }

        tuples!(@members [$($T),*] $($k $T)*);
    )+};
    (@members $all:tt $($k:tt $T:ident)*) => { $(tuples!(@member $all $k $T);)* };
    (@member [$($All:ident),+] $k:tt $T:ident) => {
        impl<$($All),+> Member<$k> for ($($All,)+) {
            type Type = $T;
        }
    };
}

tuples! {
    ()
    (0 A)
    (0 A, 1 B)
    (0 A, 1 B, 2 C)
    (0 A, 1 B, 2 C, 3 D)
    (0 A, 1 B, 2 C, 3 D, 4 E)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H)
}
