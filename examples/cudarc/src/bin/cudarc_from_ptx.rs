//! One of argand's kernels, launched by cudarc. There is no cust here, and no other kernel.

use argand::{c32, ptx};
use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (kernel, context) = (ptx::AXPY_CF32, CudaContext::new(0)?);
    let function = context.load_module(kernel.ptx().into())?.load_function(kernel.name())?;
    let stream = context.default_stream();

    let values: Vec<_> = (0..5000).map(|k| c32(k as f32, 1.0)).collect();
    let (n, alpha, x) = (values.len(), c32(0.0, 2.0), stream.clone_htod(&values)?);
    let mut out = stream.alloc_zeros::<argand::Complex32>(n)?;
    let (grid_dim, block_dim) = (kernel.grid(n, 1).into(), kernel.block().into());
    let mut launch = stream.launch_builder(&function);
    launch.arg(&n).arg(&alpha).arg(&x).arg(&x).arg(&mut out);
    // SAFETY: the arguments are `kernel.parameters()`: n, alpha, x, y and out.
    unsafe { launch.launch(LaunchConfig { grid_dim, block_dim, shared_mem_bytes: 0 })? };

    assert!(
        stream
            .clone_dtoh(&out)?
            .iter()
            .zip(&values)
            .all(|(&out, x)| out == c32(x.re - 2.0, 1.0 + 2.0 * x.re))
    );
    println!("cudarc ran {}", kernel.name());
    Ok(())
}
