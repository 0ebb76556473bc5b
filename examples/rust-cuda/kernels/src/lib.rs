use argand_complex::Complex32;
use cuda_std::prelude::*;

/// A Newton step towards a cube root of 1.
pub fn newton(z: Complex32) -> Complex32 {
    z - (z * z * z - 1.0) / (3.0 * z * z)
}

/// # Safety
/// `z` holds `n` elements.
#[kernel]
pub unsafe fn newton_steps(n: usize, steps: u32, z: *mut Complex32) {
    let k = thread::index_1d() as usize;
    if k < n {
        let z = unsafe { &mut *z.add(k) };
        for _ in 0..steps {
            *z = newton(*z);
        }
    }
}
