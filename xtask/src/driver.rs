//! Whether this machine has a GPU. xtask cannot ask `argand`, which it may have to regenerate.

use libloading::Library;

const LIBRARY: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };

/// Checks for a driver and a device. The error is a clause that can follow "because".
pub fn find() -> Result<(), String> {
    // SAFETY: loading the driver is what any CUDA program does, and `cuInit` has this type.
    let (library, code) = unsafe {
        let library = Library::new(LIBRARY)
            .map_err(|_| format!("NVIDIA's driver is not installed ({LIBRARY} did not load)"))?;
        let init = library.get::<unsafe extern "system" fn(u32) -> u32>(b"cuInit\0");
        let code = init.map_err(|error| format!("{LIBRARY} is not NVIDIA's driver ({error})"))?(0);
        (library, code)
    };
    // The driver may have started threads, so it must not be unloaded.
    std::mem::forget(library);
    match code {
        0 => Ok(()),
        34 => Err(format!("{LIBRARY} is the toolkit's stub, not the driver")),
        100 => Err("the driver sees no device".into()),
        _ => Err(format!("the driver did not start (cuInit gave code {code}; try `nvidia-smi`)")),
    }
}
