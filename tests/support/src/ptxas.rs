//! NVIDIA's assembler, which judges a kernel with no GPU.

use std::io::Write;
use std::process::{Command, Stdio};

/// The bytes of local memory that `ptxas` gives each thread.
pub fn stack_bytes(text: &str, architecture: &str) -> usize {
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
    let frames = report.lines().filter_map(|line| line.split_once(" bytes stack frame"));
    frames.map(|(bytes, _)| bytes.trim().parse().unwrap()).max().expect("it reports the kernel's")
}
