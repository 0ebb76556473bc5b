//! libcu++ as a peer: `peers/libcudacxx.cu`, compiled by nvcc.

use crate::Bench;
use anyhow::{Result, ensure};
use argand::{Function, Gpu, Launch, Module};
use argand_kernels::Signature;
use std::path::Path;
use std::process::Command;

/// Names the `include` folder of a CCCL that is newer than the toolkit's.
const CCCL_VARIABLE: &str = "CCCL_INCLUDE";

/// Compiles a peer's `.cu` file. If a `.ptx` file lies beside it, that is loaded instead, so a GPU machine need not
/// wait for nvcc.
pub fn load(gpu: &Gpu, source: &Path) -> Result<Module> {
    if let Ok(ptx) = std::fs::read_to_string(source.with_extension("ptx")) {
        return Ok(gpu.load_module(&ptx)?);
    }
    let (major, minor) = gpu.info().compute_capability;
    let mut nvcc = Command::new("nvcc");
    nvcc.args([
        "-O3",
        "-std=c++17",
        "-ptx",
        "-o",
        "/dev/stdout",
        &format!("-arch=sm_{major}{minor}"),
    ]);
    if let Some(folder) = std::env::var_os(CCCL_VARIABLE) {
        nvcc.arg("-I").arg(folder);
    }
    let output = nvcc.arg(source).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(gpu.load_module(&String::from_utf8(output.stdout)?)?)
}

/// The version of CCCL that the module was built with, such as `3.5`.
pub fn version(module: &Module) -> Option<String> {
    let number: u32 = module.names().find_map(|name| name.strip_prefix("cccl_")?.parse().ok())?;
    Some(format!("{}.{}", number / 1_000_000, number / 1000 % 1000))
}

/// A kernel that does what one of ours does, on the same buffers of the arena.
pub struct Peer {
    gpu: Gpu,
    function: Function,
    per_thread: usize,
    /// The address and the size of an element, for two inputs and the output.
    operands: [(usize, usize); 3],
}

impl Peer {
    /// The peer's kernels with one pack per thread, and with two. A `fast` function is compared with the ordinary one.
    pub fn shapes(bench: &Bench, signature: &Signature) -> Vec<Self> {
        let (input, output) = (signature.inputs.widest, signature.outputs.widest);
        let [x, y, _, out] = bench.arena.buffers.each_ref().map(|buffer| buffer.as_ptr().addr());
        let shape = |packs: usize| {
            let name = format!("{signature}_{packs}");
            Some(Self {
                gpu: bench.gpu.clone(),
                function: bench.libcudacxx()?.function(name.trim_start_matches("fast_")).ok()?,
                per_thread: packs * signature.lanes(),
                operands: [(x, input), (y, input), (out, output)],
            })
        };
        [1, 2].into_iter().filter_map(shape).collect()
    }

    /// On `n` elements from `start`, which end within 1 GiB.
    pub fn launch(&self, start: usize, n: usize) -> argand::Result<()> {
        let [x, y, out] = self.operands.map(|(address, size)| address + start * size);
        let launch = Launch::for_elements(n / self.per_thread);
        // SAFETY: each buffer holds 1 GiB.
        unsafe { self.gpu.launch(&self.function, launch, &[&x, &y, &out]) }
    }
}
