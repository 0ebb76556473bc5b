//! What only a GPU can show.

mod contexts;
mod cublas;
#[cfg(feature = "cuda")]
#[path = "../../../examples/cust_launch.rs"]
mod cust_launch;
mod device_functions;
mod formulas;
mod from_entries;
mod heavy;
mod launches;
mod pool;
mod streams;
#[cfg(feature = "cuda")]
mod with_cust;

use argand::{Backend, Gpu, Result};
use std::ffi::c_void;
use std::process::Command;
use std::ptr;
use std::sync::OnceLock;

argand_testing::driver_functions! {
    fn cuCtxGetCurrent(context: *mut *mut c_void);
}

/// Device 0, or a panic: a test that needs a GPU never passes without one.
fn first_gpu() -> &'static Gpu {
    static FIRST: OnceLock<Result<Gpu>> = OnceLock::new();
    FIRST.get_or_init(|| Gpu::new(0)).as_ref().unwrap_or_else(|error| panic!("no GPU: {error}"))
}

/// A stream of its own on that device.
pub fn gpu() -> Gpu {
    first_gpu().new_stream().unwrap()
}

fn current_context() -> *mut c_void {
    let mut context = ptr::null_mut();
    // SAFETY: the pointer is to a local.
    assert_eq!(unsafe { cuCtxGetCurrent(&mut context) }, 0);
    context
}

/// Runs the calling test again in a process of its own. True only there.
fn in_own_process(environment: &[(&str, &str)]) -> bool {
    if std::env::var_os("ARGAND_TEST_CHILD").is_some() {
        return true;
    }
    first_gpu();
    let name = std::thread::current().name().unwrap().to_owned();
    let mut child = Command::new(std::env::current_exe().unwrap());
    child
        .args(["--include-ignored", "--exact", &name])
        .env("ARGAND_TEST_CHILD", "1")
        .envs(environment.iter().copied());
    let output = child.output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("1 passed"), "{report}");
    false
}
