//! An ordinary Rust-CUDA project, with default settings, whose kernel gives the CPU's bits.

use argand_complex::{Complex32, c32};
use cust::prelude::*;

const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx"));
const STEPS: u32 = 5;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    cust::init(CudaFlags::empty())?;
    let _context = Context::new(Device::get_device(0)?)?;
    let (module, stream) = (Module::from_ptx(PTX, &[])?, Stream::new(StreamFlags::DEFAULT, None)?);

    let start: Vec<_> = (0..1 << 20)
        .map(|k| c32((k % 1024) as f32 - 511.5, (k / 1024) as f32 - 511.5) / 256.0)
        .collect();
    let z = DeviceBuffer::from_slice(&start)?;
    let (newton_steps, blocks) =
        (module.get_function("newton_steps")?, start.len().div_ceil(256) as u32);
    // SAFETY: the buffer holds that many elements.
    unsafe {
        launch!(newton_steps<<<blocks, 256, 0, stream>>>(z.len(), STEPS, z.as_device_ptr()))?
    };
    stream.synchronize()?;

    let bits = |z: Complex32| (z.re.to_bits(), z.im.to_bits());
    for (found, start) in z.as_host_vec()?.into_iter().zip(&start) {
        assert_eq!(bits(found), bits((0..STEPS).fold(*start, |z, _| kernels::newton(z))));
    }
    println!("{} results equal the CPU's, bit for bit", start.len());
    Ok(())
}
