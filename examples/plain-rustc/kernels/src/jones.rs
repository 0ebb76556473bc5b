use argand_kernels::total::{Peak, Sum};
use argand_kernels::{Complex32, operation, real};

/// A 2 × 2 matrix, row by row: what an antenna does to two polarisations, or their correlations.
pub type Jones = [Complex32; 4];

#[inline(always)]
fn times([a, b, c, d]: Jones, [e, f, g, h]: Jones) -> Jones {
    [b.mul_add(g, a * e), b.mul_add(h, a * f), d.mul_add(g, c * e), d.mul_add(h, c * f)]
}

#[inline(always)]
fn adjoint([a, b, c, d]: Jones) -> Jones {
    [a.conj(), c.conj(), b.conj(), d.conj()]
}

#[inline(always)]
fn inverse([a, b, c, d]: Jones) -> Jones {
    let factor = (a * d - b * c).inv();
    [d * factor, -b * factor, -c * factor, a * factor]
}

operation! {
    /// A feed that is turned by an angle, and has a gain for each polarisation.
    pub fn Antenna(angle: f32, x_gain: Complex32, y_gain: Complex32) -> (out: Jones) where cost = High {
        let (sin, cos) = real::sin_cos(angle);
        [x_gain * cos, x_gain * -sin, y_gain * sin, y_gain * cos]
    }

    /// What antennas p and q see of the sky.
    pub fn Observe[sky: Jones](p: Jones, q: Jones) -> (seen: Jones) {
        times(times(p, sky), adjoint(q))
    }

    /// Undoes that. In the same pass it sums the squared errors, and finds the worst.
    pub fn Calibrate[sky: Jones](seen: Jones, p: Jones, q: Jones)
        -> (out: Jones) + (Sum<f32>, Peak<f32>) [sum, index, worst] where cost = Highest {
        let out = times(times(inverse(p), seen), adjoint(inverse(q)));
        let off = |k: usize| (out[k] - sky[k]).norm_sqr();
        let error = off(0) + off(1) + off(2) + off(3);
        (out, (error, error))
    }
}
