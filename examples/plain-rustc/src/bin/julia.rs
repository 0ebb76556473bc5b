//! Draws a Julia set into `julia.png`, with a hand-written kernel.

use argand::{Backend, Gpu, Launch, c32};
use std::error::Error;
use std::fs::File;

const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx"));
const SIDE: u32 = 1024;

fn main() -> Result<(), Box<dyn Error>> {
    let gpu = Gpu::new(0)?;
    let julia = gpu.load_module(PTX)?.launcher::<kernels::julia::julia>()?;
    let (c, mut image) = (c32(-0.8, 0.156), gpu.zeros::<u8>((SIDE * SIDE) as usize)?);
    // SAFETY: the image holds SIDE² bytes.
    unsafe { julia.launch(&gpu, Launch::for_elements(image.len()), (c, SIDE, &mut image))? };
    let pixels = gpu.download(&image)?;

    // The iteration is chaotic, so a single different bit would show.
    assert!(
        (0..)
            .zip(&pixels)
            .all(|(pixel, &found)| found == kernels::julia::escape_time(c, SIDE, pixel))
    );
    png::Encoder::new(File::create("julia.png")?, SIDE, SIDE)
        .write_header()?
        .write_image_data(&pixels)?;
    println!("Wrote julia.png; every pixel equals the CPU's");
    Ok(())
}
