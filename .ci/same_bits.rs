use argand_complex::{Complex32, Complex64, FullPrecision, c64};

/// `Debug` shows every bit but a NaN's.
fn print<Z: FullPrecision>(top: i32) {
    for k in 0..20_000 {
        let part = |step: i32| f64::from(k * step % 2001 - 1000) / 7.0 * 2f64.powi(k * step % (2 * top) - top);
        let [z, w] = [c64(part(3), part(5)), c64(part(7), part(11))].map(Complex64::cast::<Z>);
        println!("{:?}", [z.mul_add(w, z), z / w, z.sqrt(), z.exp(), z.ln(), z.tanh(), z.asin(), z.powc(w)]);
    }
}

fn main() {
    for top in [4, 150] {
        print::<Complex32>(top);
        print::<Complex64>(7 * top);
    }
}
