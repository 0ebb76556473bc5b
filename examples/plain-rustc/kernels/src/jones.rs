use argand_kernels::matrix::{adjoint, inverse, product};
use argand_kernels::total::{Peak, Sum};
use argand_kernels::{Complex32, operation, real};

/// A 2 × 2 matrix, row by row: what an antenna does to two polarisations, or their correlations.
pub type Jones = [Complex32; 4];

operation! {
    /// A feed that is turned by an angle, and has a gain for each polarisation.
    pub fn Antenna(angle: f32, x_gain: Complex32, y_gain: Complex32) -> (out: Jones) where cost = High {
        let (sin, cos) = real::sin_cos(angle);
        [x_gain * cos, x_gain * -sin, y_gain * sin, y_gain * cos]
    }

    /// What antennas p and q see of the sky.
    pub fn Observe[sky: Jones](p: Jones, q: Jones) -> (seen: Jones) {
        product(product(p, sky), adjoint(q))
    }

    /// Undoes the antennas' effects. In the same pass it sums the squared errors, and finds the worst.
    pub fn Calibrate[sky: Jones](seen: Jones, p: Jones, q: Jones)
        -> (out: Jones) + (Sum<f32>, Peak<f32>) [sum, index, worst] where cost = Highest {
        let out = product(product(inverse(p), seen), adjoint(inverse(q)));
        let off = |k: usize| (out[k] - sky[k]).norm_sqr();
        let error = off(0) + off(1) + off(2) + off(3);
        (out, (error, error))
    }
}
