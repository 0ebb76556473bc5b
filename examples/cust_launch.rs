//! The five basic kernels through cust's own `Module` and `launch!`, with no `Gpu`.

use argand::cust::{self, prelude::*};
use argand::{Complex32, c32, ptx};

/// Loads a ready kernel, and launches it on `n` elements with the grid that it asks for.
macro_rules! run {
    ($kernel:expr, $stream:ident, $n:expr $(, $argument:expr)+) => {{
        let module = Module::from_ptx($kernel.ptx(), &[])?;
        let function = module.get_function($kernel.name())?;
        let (grid, block) = ($kernel.grid($n, 1)[0], $kernel.block()[0]);
        // SAFETY: the arguments are those of the kernel's `parameters`, and each vector has n elements.
        unsafe { launch!(function<<<grid, block, 0, $stream>>>($n $(, $argument)+))? };
        $stream.synchronize()?;
    }};
}

#[cfg_attr(test, test)]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    cust::init(CudaFlags::empty())?;
    let _context = Context::new(Device::get_device(0)?)?;
    let (stream, n) = (Stream::new(StreamFlags::DEFAULT, None)?, 100_003_usize);
    let filled = |z: Complex32| DeviceBuffer::from_slice(&vec![z; n]);
    let buffers = [filled(c32(1.0, 2.0))?, filled(c32(3.0, 4.0))?, filled(Complex32::ZERO)?];
    let [x, y, out] = buffers.each_ref().map(|buffer| buffer.as_device_ptr());
    let holds = |z: Complex32| buffers[2].as_host_vec().map(|found| found == vec![z; n]);

    run!(ptx::MUL_CF32, stream, n, x, y, out);
    assert!(holds(c32(-5.0, 10.0))?);
    run!(ptx::MUL_CONJ_CF32, stream, n, x, y, out);
    assert!(holds(c32(11.0, -2.0))?);
    run!(ptx::CONJ_CF32, stream, n, x, out);
    assert!(holds(c32(1.0, -2.0))?);
    run!(ptx::AXPY_CF32, stream, n, Complex32::I, x, y, out);
    assert!(holds(c32(1.0, 5.0))?);
    run!(ptx::SCALE_CF32, stream, n, c32(2.0, -1.0), out, out);
    assert!(holds(c32(7.0, 9.0))?);
    println!("mul, mul_conj, conj, axpy and scale ran through cust's launch!");
    Ok(())
}
