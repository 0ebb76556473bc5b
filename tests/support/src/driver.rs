//! The driver's own calls, for what argand does not offer.

use libloading::Library;
use std::sync::LazyLock;

/// # Safety
/// `F` is the function's type.
pub unsafe fn function<F: Copy>(name: &str) -> F {
    static DRIVER: LazyLock<Library> = LazyLock::new(|| {
        // SAFETY: `Gpu` has loaded the same library.
        unsafe { Library::new(if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" }).unwrap() }
    });
    // SAFETY: the caller's conditions, and the library stays loaded.
    unsafe { *DRIVER.get(name.as_bytes()).unwrap() }
}

/// Declares functions of the driver, which are found at their first call and return its code.
#[macro_export]
macro_rules! driver_functions {
    ($(fn $name:ident($($parameter:ident: $type:ty),* $(,)?);)+) => {$(
        #[allow(non_snake_case, clippy::too_many_arguments)]
        unsafe fn $name($($parameter: $type),*) -> u32 {
            static FOUND: std::sync::OnceLock<unsafe extern "system" fn($($type),*) -> u32> = std::sync::OnceLock::new();
            // SAFETY: the declaration is cuda.h's, and the caller vouches for the arguments.
            unsafe { FOUND.get_or_init(|| $crate::driver::function(stringify!($name)))($($parameter),*) }
        }
    )+};
}
