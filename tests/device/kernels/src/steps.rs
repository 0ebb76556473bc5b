//! Operations that formulas use as steps, and the library's generic functions in kernels.

use argand_kernels::*;

/// The steps of Collatz's sequence down to 1. From 0 it would never end.
pub fn collatz(mut n: u32) -> u32 {
    assert!(n != 0);
    let mut steps = 0;
    while n != 1 {
        (n, steps) = (if n.is_multiple_of(2) { n / 2 } else { 3 * n + 1 }, steps + 1);
    }
    steps
}

/// It has no `#[inline]`, as a user's would not.
pub fn by_cofactors(m: [[Complex64; 3]; 3]) -> [[Complex64; 3]; 3] {
    let cofactor = |i: usize, j: usize| {
        m[(i + 1) % 3][(j + 1) % 3] * m[(i + 2) % 3][(j + 2) % 3]
            - m[(i + 1) % 3][(j + 2) % 3] * m[(i + 2) % 3][(j + 1) % 3]
    };
    let determinant =
        m[0][0] * cofactor(0, 0) + m[0][1] * cofactor(0, 1) + m[0][2] * cofactor(0, 2);
    let row = |i: usize| {
        [cofactor(0, i) / determinant, cofactor(1, i) / determinant, cofactor(2, i) / determinant]
    };
    [row(0), row(1), row(2)]
}

operation! {
    pub fn Collatz(n: f32) -> (steps: f32) { collatz(n as u32) as f32 }

    pub fn Root(x: f32) -> (out: f32) { real::sqrt(x) }

    /// Solves Kepler's equation.
    pub fn Anomaly[e: f64](mean: f64) -> (anomaly: f64, steps: u8) where cost = Highest {
        let (mut x, mut step, mut steps) = (core::f64::consts::PI, 1.0_f64, 0);
        while step.abs() > 1e-13 {
            let (sin, cos) = real::sin_cos(x);
            step = (real::mul_add(-e, sin, x) - mean) / real::mul_add(-e, cos, 1.0);
            (x, steps) = (x - step, steps + 1);
        }
        (x, steps)
    } => [real::sin(anomaly) / real::mul_add(-e, real::cos(anomaly), 1.0), 1.0 / real::mul_add(-e, real::cos(anomaly), 1.0); 0, 0]

    pub fn Kerr<Z: FullPrecision>(z: Z, g: Z::Real) -> (out: Z, size: Z::Real) {
        (z * z.norm_sqr() * g, z.abs())
    } => [(z.norm_sqr() + z.norm_sqr()) * g, z * z.norm_sqr(); z.conj() / size, 0] + conjugated [z * z * g, 0; 0, 0]

    pub fn Widen(x: f16, n: i32) -> (out: Complex64) { c64(x, x) * f64::from(n) } => [c64(n, n), 0]

    /// It has the name of one of our own rows.
    #[allow(non_camel_case_types)]
    pub fn exp(z: Complex32) -> (out: Complex32) { z.exp() * z.sin() }

    pub fn Cofactors(m: [[Complex64; 3]; 3]) -> (out: [[Complex64; 3]; 3]) { by_cofactors(m) }

    pub fn Solve[seed: u64](m: [[Complex32; 4]; 4]) at k -> (out: [Complex32; 4], determinant: Complex32) where cost = Highest {
        let real = Complex32::new(random::uniform(seed, k), random::normal(seed, k));
        let noise = [random::normal(seed, k), random::uniform(seed, k), real, matrix::trace(m)];
        (matrix::apply(matrix::inverse(matrix::product(m, matrix::adjoint(m))), noise), matrix::determinant(m))
    }
}
