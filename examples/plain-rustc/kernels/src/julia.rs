use argand_kernels::{Complex32, c32, kernel, thread};

/// The steps of z ← z² + c that a pixel's point takes to escape, or 255.
pub fn escape_time(c: Complex32, side: u32, pixel: u32) -> u8 {
    let side = side.max(1);
    let place = c32((pixel % side) as f32, (pixel / side) as f32);
    let mut z = (place / side as f32 - c32(0.5, 0.5)) * 3.2;
    let mut steps = 0;
    while steps < u8::MAX && z.norm_sqr() < 4.0 {
        z = z.mul_add(z, c);
        steps += 1;
    }
    steps
}

kernel! {
    /// # Safety
    /// `image` holds `side`² bytes.
    pub unsafe fn julia(c: Complex32, side: u32, image: *mut u8) {
        for pixel in thread::grid_stride((side * side) as usize) {
            unsafe { *image.add(pixel) = escape_time(c, side, pixel as u32) };
        }
    }
}
