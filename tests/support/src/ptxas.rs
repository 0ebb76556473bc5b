//! NVIDIA's assembler, which judges a kernel with no GPU.

use std::io::Write;
use std::process::{Command, Stdio};

/// The resources that `ptxas` allocates to a module's kernel.
#[derive(Debug)]
pub struct Resources {
    /// Registers per thread.
    pub registers: usize,
    /// Bytes of local memory per thread.
    pub stack_bytes: usize,
    /// Bytes of static shared memory.
    pub shared_bytes: usize,
}

/// Assembles a module, and panics at any error or warning.
pub fn resources(text: &str, architecture: &str) -> Resources {
    let mut ptxas = Command::new("ptxas")
        .args(["--verbose", "--warning-as-error", "-arch", architecture, "-o", "/dev/null", "-"])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("put the CUDA toolkit's bin/ on the PATH");
    ptxas.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = ptxas.wait_with_output().unwrap();
    let report = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "for {architecture}: {report}");
    let most = |unit: &str| {
        let before =
            report.lines().filter_map(|line| line.split_once(unit)).map(|(before, _)| before);
        before.map(|text| text.rsplit(' ').next().unwrap().parse().unwrap()).max()
    };
    Resources {
        registers: most(" registers").expect("it reports the kernel's"),
        stack_bytes: most(" bytes stack frame").expect("it reports the kernel's"),
        shared_bytes: most(" bytes smem").unwrap_or(0),
    }
}

/// The bytes of local memory that `ptxas` gives each thread.
pub fn stack_bytes(text: &str, architecture: &str) -> usize {
    resources(text, architecture).stack_bytes
}
