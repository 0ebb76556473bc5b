//! Other crates' traits, each behind a feature. None changes a result.

#[cfg(feature = "num-complex")]
mod num_complex;
#[cfg(feature = "num-traits")]
mod num_traits;
#[cfg(all(feature = "serde", not(target_arch = "nvptx64")))]
mod serde;

#[cfg(feature = "num-complex")]
pub use num_complex::{as_num_complex, as_num_complex_mut, from_num_complex, from_num_complex_mut};

/// Traits that say only that a type is plain data.
macro_rules! plain_data {
    ($($type:ident),+) => {$(
        // SAFETY (all): the type is two numbers with no padding, and any bits are a value.
        #[allow(clippy::undocumented_unsafe_blocks)]
        const _: () = {
            #[cfg(feature = "bytemuck")]
            unsafe impl bytemuck::Zeroable for crate::$type {}
            #[cfg(feature = "bytemuck")]
            unsafe impl bytemuck::Pod for crate::$type {}
            #[cfg(feature = "cust")]
            unsafe impl cust_core::DeviceCopy for crate::$type {}
            #[cfg(all(feature = "cudarc-0_19", not(target_arch = "nvptx64")))]
            unsafe impl cudarc::driver::DeviceRepr for crate::$type {}
            #[cfg(all(feature = "cudarc-0_19", not(target_arch = "nvptx64")))]
            unsafe impl cudarc::driver::ValidAsZeroBits for crate::$type {}
        };
    )+};
}

plain_data!(Complex32, Complex64, ComplexF16, ComplexBf16, ComplexI16, ComplexI8, ComplexU8);
