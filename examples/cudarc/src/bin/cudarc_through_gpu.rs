//! argand's calls on cudarc's buffers and stream. Both use the device's primary context.

use argand::{Backend, Complex32, Gpu, ViewMut, c32, op};
use cudarc::driver::{CudaContext, DevicePtrMut};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let stream = CudaContext::new(0)?.new_stream()?;
    let mut slice = stream.clone_htod(&[c32(-4.0, 0.0), c32(0.0, 2.0), c32(3.0, 4.0)])?;
    // SAFETY: the stream is dropped after `gpu`.
    let gpu = unsafe { Gpu::new(0)?.on_raw_stream(stream.cu_stream().cast())? };
    {
        let len = slice.len();
        let (address, _in_use) = slice.device_ptr_mut(&stream);
        // SAFETY: the slice is borrowed, and the call goes on the stream that it is used on.
        let mut view = unsafe { ViewMut::from_raw_parts(address as *const Complex32, len)? };
        gpu.map_in_place(op::Sqrt, &mut view)?;
    }
    assert_eq!(stream.clone_dtoh(&slice)?, [c32(0.0, 2.0), c32(1.0, 1.0), c32(2.0, 1.0)]);
    println!("Gpu took the square roots of a CudaSlice");
    Ok(())
}
