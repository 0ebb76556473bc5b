//! Loads and stores of elements that are arrays. Each takes several memory accesses, of one *piece* each.

use crate::{Element, ElementType, arch};
use core::mem::MaybeUninit;

/// The most memory accesses that one element can take.
const MAX_PIECES: usize = 32;

/// Something to do for each piece of an element, whatever type the pieces have.
pub trait Step {
    /// Handles piece `k` of `count`.
    unsafe fn take<Piece: Copy>(&mut self, k: usize, count: usize);
}

/// Runs `step` for each piece of a `V`. A piece has `bytes` bytes, which must be a compile-time constant.
#[inline(always)]
pub unsafe fn for_each_piece<V>(bytes: usize, step: &mut impl Step) {
    #[inline(always)]
    unsafe fn of_type<V, Piece: Copy>(step: &mut impl Step) {
        let count = const { size_of::<V>() / size_of::<Piece>() };
        macro_rules! steps {
            ($($k:literal)+) => {$(
                if const { $k < size_of::<V>() / size_of::<Piece>() && size_of::<V>() <= MAX_PIECES * size_of::<Piece>() } {
                    // SAFETY: the caller's conditions.
                    unsafe { step.take::<Piece>($k, count) };
                }
            )+};
        }
        steps!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
    }
    // SAFETY: the caller's conditions.
    unsafe {
        match bytes {
            16 => of_type::<V, [u64; 2]>(step),
            8 => of_type::<V, u64>(step),
            4 => of_type::<V, u32>(step),
            2 => of_type::<V, u16>(step),
            _ => of_type::<V, u8>(step),
        }
    }
}

/// Loads piece k of `value` from piece k·`spacing` of `memory`.
pub struct Load<T> {
    pub value: *mut T,
    pub memory: *const T,
    pub spacing: usize,
}

impl<T: Element> Step for Load<T> {
    #[inline(always)]
    unsafe fn take<Piece: Copy>(&mut self, k: usize, _: usize) {
        // SAFETY: whoever built this `Load` vouches for both pointers.
        unsafe {
            let piece =
                arch::load::<T::Scalar, _>(self.memory.cast::<Piece>().add(k * self.spacing), None);
            self.value.cast::<Piece>().add(k).write_unaligned(piece);
        }
    }
}

/// The reverse of [`Load`].
pub struct Store<T> {
    pub value: *const T,
    pub memory: *mut T,
    pub spacing: usize,
}

impl<T: Element> Step for Store<T> {
    #[inline(always)]
    unsafe fn take<Piece: Copy>(&mut self, k: usize, _: usize) {
        // SAFETY: whoever built this `Store` vouches for both pointers.
        unsafe {
            let piece = self.value.cast::<Piece>().add(k).read_unaligned();
            arch::store::<T, _>(self.memory.cast::<Piece>().add(k * self.spacing), piece);
        }
    }
}

/// On the device an array is accessed one number at a time, which is all that its alignment allows.
const fn is_in_pieces<T: Element>() -> bool {
    cfg!(target_arch = "nvptx64") && ElementType::of::<T>().numbers > 1
}

/// [`arch::load`], for any element type. On the device, if `T` is an array, `V` must hold exactly one `T`.
#[inline(always)]
pub unsafe fn load<T: Element, V: Copy>(source: *const V, wanted: Option<bool>) -> V {
    // SAFETY: the caller's conditions, and zeros are plain data.
    unsafe {
        if const { is_in_pieces::<T>() } {
            let mut value = MaybeUninit::<V>::zeroed();
            let mut load =
                Load::<T> { value: value.as_mut_ptr().cast(), memory: source.cast(), spacing: 1 };
            if wanted != Some(false) {
                for_each_piece::<T>(align_of::<T>(), &mut load);
            }
            value.assume_init()
        } else {
            arch::load::<T, V>(source, wanted)
        }
    }
}

/// [`arch::store`], for any element type, with the same restriction as [`load`].
#[inline(always)]
pub unsafe fn store<T: Element, V: Copy>(target: *mut V, value: V) {
    // SAFETY: the caller's conditions.
    unsafe {
        if const { is_in_pieces::<T>() } {
            let mut store =
                Store::<T> { value: (&raw const value).cast(), memory: target.cast(), spacing: 1 };
            for_each_piece::<T>(align_of::<T>(), &mut store);
        } else {
            arch::store::<T, V>(target, value)
        }
    }
}
