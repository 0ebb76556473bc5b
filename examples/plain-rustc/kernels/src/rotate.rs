use argand_kernels::{Complex32, operation};

operation! {
    /// a·x·conj(h)·cis(φ), in one pass.
    pub fn Rotate[a: Complex32](x: Complex32, h: Complex32, phi: f32) -> (out: Complex32) {
        a * x * h.conj() * Complex32::cis(phi)
    }
}
