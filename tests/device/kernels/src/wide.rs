//! Operations with many operands, several totals, positions, type parameters and arrays.

use argand_kernels::total::{Dot, Peak, Position, Sum};
use argand_kernels::*;

pub type Matrix<Z> = [[Z; 3]; 3];

#[inline(always)]
pub fn times<Z: FullPrecision>(m: Matrix<Z>, v: [Z; 3]) -> [Z; 3] {
    let row = |[a, b, c]: [Z; 3]| c.mul_add(v[2], b.mul_add(v[1], a * v[0]));
    [row(m[0]), row(m[1]), row(m[2])]
}

operation! {
    pub fn Eight[p: u8, q: u8, r: u8, s: u8, t: Complex32](
        a: Complex32, b: Complex32, c: f32, d: f64, e: ComplexF16, f: u8, g: Complex32, h: i32,
    ) -> (o0: i32, o1: Complex32, o2: u8, o3: Complex32, o4: f64, o5: f32, o6: Complex32, o7: ComplexF16) {
        (h, g * t, f ^ p ^ q ^ r ^ s, a + b, d, c, a - b, e)
    }

    pub fn Survey<Z: FullPrecision>(x: Z, w: Z::Real) at (row, column)
        -> (out: Z) + (Sum<Z::Real>, Peak<Z::Real>, Dot<Z::Real>, Position<Z::Real>) [sum, index, size, dot, place] {
        let out = if row % 3 == column { x.conj() } else { x };
        (out, (out.im(), x.norm_sqr(), (w, x.re()), x.l1_norm()))
    }

    pub fn Ramp<R: Real>[rate: R](x: R) at (row, column) -> (out: R) where cost = High {
        real::mul_add(real::sin(x), rate, R::literal(((row % 7) * 3 + column % 2) as f64))
    }

    pub fn Turn<Z: FullPrecision>[shift: [Z; 3]](m: Matrix<Z>, v: [Z; 3], w: Z::Real) -> (turned: [Z; 3], transposed: Matrix<Z>) {
        let [a, b, c] = times(m, v);
        let column = |k: usize| [m[0][k], m[1][k], m[2][k]];
        ([a * w + shift[0], b + shift[1], c + shift[2]], [column(0), column(1), column(2)])
    }

    pub fn Shuffle(j: [Complex32; 4], bytes: [u8; 7], halves: [f16; 6]) -> (o0: [Complex32; 4], o1: [u8; 3], o2: [f16; 2]) {
        ([j[3], j[1], j[2], j[0]], [bytes[6], bytes[0], bytes[3]], [halves[5], halves[2]])
    }

    pub fn Traces(j: [Complex32; 4]) -> () + Sum<Complex32> { j[0] + j[3] }
}
