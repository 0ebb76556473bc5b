//! Values as 32-bit words, which is the form in which threads exchange them.

use crate::unrolled::unrolled;
use crate::{Complex32, Complex64, ComplexBf16, ComplexF16, arch};

const MAX_WORDS: usize = 10;

/// A value that is made of whole 32-bit words: `f32`, `f64`, `u32`, `u64`, the complex types and
/// the totals.
#[allow(private_bounds, reason = "it hides how a value is taken apart")]
pub trait Words: Copy + Sealed {}

/// The default methods suit any type of up to ten words with no padding.
pub(crate) trait Sealed: Copy {
    const WORDS: usize = size_of::<Self>() / 4;

    /// The value whose word `k` is `word(first + k)`. It asks for them in order.
    #[inline(always)]
    fn from_words(word: &mut impl FnMut(usize) -> u32, first: usize) -> Self {
        const { assert!(size_of::<Self>().is_multiple_of(4) && Self::WORDS <= MAX_WORDS) };
        let words = unrolled(
            #[inline(always)]
            |k| if k < Self::WORDS { word(first + k) } else { 0 },
        );
        // SAFETY: any words are a value.
        unsafe { Split { words }.value }
    }

    /// Word `k` of the value. `k` must be a constant once this is inlined.
    #[inline(always)]
    fn word(self, k: usize) -> u32 {
        let mut split = Split { words: [0; MAX_WORDS] };
        split.value = self;
        // SAFETY: the value has no padding, so every word is initialised.
        unsafe { split.words[k % MAX_WORDS] }
    }
}

macro_rules! words {
    ($($type:ty),+) => {$(
        impl Sealed for $type {}
        impl Words for $type {}
    )+};
}

words!((), u32, u64, f32, f64, Complex32, Complex64, ComplexF16, ComplexBf16);

#[repr(C)]
union Split<V: Copy> {
    value: V,
    words: [u32; MAX_WORDS],
}

/// The value whose word `k` is `word(k)`.
#[inline(always)]
pub fn from_fn<V: Words>(mut word: impl FnMut(usize) -> u32) -> V {
    V::from_words(&mut word, 0)
}

/// # Safety
/// `source` is valid for reading.
#[inline(always)]
pub unsafe fn read_volatile<V: Words>(source: *const V) -> V {
    // SAFETY: `k` stays within the value.
    from_fn(
        #[inline(always)]
        |k| unsafe { source.cast::<u32>().add(k).read_volatile() },
    )
}

/// # Safety
/// `target` is valid for writing.
#[inline(always)]
pub unsafe fn write_volatile<V: Words>(target: *mut V, value: V) {
    from_fn::<V>(
        #[inline(always)]
        |k| {
            // SAFETY: `k` is within the value.
            unsafe { target.cast::<u32>().add(k).write_volatile(value.word(k)) };
            0
        },
    );
}

/// Reads global memory in the widest accesses that divide a `V`.
///
/// # Safety
/// `source` is an element of an array in global memory that is aligned to 16 bytes.
#[inline(always)]
pub unsafe fn read_global<V: Words>(source: *const V) -> V {
    #[inline(always)]
    unsafe fn in_runs<V: Words, const N: usize>(source: *const [u32; N]) -> V {
        let mut run = [0; N];
        from_fn(
            #[inline(always)]
            |k| {
                if k % N == 0 {
                    // SAFETY: `k` stays within the value, whose size is a multiple of a run's.
                    run = unsafe { arch::load::<u32, _>(source.add(k / N), None) };
                }
                run[k % N]
            },
        )
    }
    // SAFETY: the caller's conditions.
    unsafe {
        match const { size_of::<V>() % 16 } {
            0 => in_runs::<V, 4>(source.cast()),
            8 => in_runs::<V, 2>(source.cast()),
            _ => in_runs::<V, 1>(source.cast()),
        }
    }
}
