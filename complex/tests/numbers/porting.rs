//! Each line of docs/porting.md that is about single numbers, run. "Theirs" is written out as its formula.

use argand_complex::*;
use num_complex::Complex;

const Z: Complex64 = Complex64::new(3.0, -4.0);
const W: Complex64 = Complex64::new(0.5, 2.0);

#[track_caller]
fn assert_near(ours: Complex64, theirs: Complex<f64>) {
    assert!(
        (Complex::new(ours.re, ours.im) - theirs).norm() < 1e-14 * theirs.norm(),
        "{ours} is not {theirs}"
    );
}

#[test]
fn from_cutlass_and_amrex() {
    fn parts<Z: ComplexFloat>(z: Z) -> (Z::Real, Z::Real) {
        (z.re(), z.im())
    }
    let (z, w) = (Complex::new(3.0, -4.0_f64), Complex::new(0.5, 2.0));
    assert_eq!(
        [
            align_of::<Complex32>(),
            align_of::<ComplexOf<f64>>(),
            align_of::<ComplexF16>(),
            align_of::<ComplexBf16>()
        ],
        [8, 16, 4, 4]
    );
    assert_eq!((parts(Z), ghost::from_real::<Complex64>(2.0)), ((Z.re, Z.im), c64(2, 0)));
    assert_eq!(
        (Z.conj(), Z.abs(), Z.norm(), Z.norm_sqr(), Z.proj()),
        (c64(3, 4), 5.0, 5.0, 25.0, Z)
    );
    for (ours, theirs) in [
        (Z.sqrt(), z.sqrt()),
        (Z.exp(), z.exp()),
        (Z.log10(), z.log10()),
        (Z.sin(), z.sin()),
        (Z.cos(), z.cos()),
        (Z.ln(), z.ln()),
        (Complex64::from_polar(Z.abs(), Z.arg()), z),
        (Z.powc(W), z.powc(w)),
        (Z.powi(3), z * z * z),
        (Z.powf(0.5), z.sqrt()),
        (Z.mul_add(W, Z), z * w + z),
        (Z.cosh(), (z.exp() + (-z).exp()) / 2.0),
        (-Complex64::I * Z.sinh(), ((-z).exp() - z.exp()) * Complex::new(0.0, 0.5)),
        (Z * 2.0 / (Z.norm_sqr() + 1.0), Complex::new(6.0 / 26.0, -8.0 / 26.0)),
    ] {
        assert_near(ours, theirs);
    }
    let (mut narrow, wide): (Complex32, Complex64) = (Z.cast(), Z.cast::<Complex32>() * W);
    narrow *= W;
    assert_eq!((Complex64::from(narrow), wide), (Z * W, Z * W));
    assert_eq!((Z.to_string(), "(3,-4)".parse(), "3 + -4i".parse()), ("3-4i".into(), Ok(Z), Ok(Z)));
}

#[test]
fn from_ghost() {
    use ghost::*;
    assert_eq!(
        [zero(), one(), conj(Z), accu(Z, W), mul_conj(Z, W)],
        [c64(0, 0), c64(1, 0), c64(3, 4), Z + W, Z.conj() * W]
    );
    assert_eq!([real(Z), imag(Z), imag(7.0), mul_conj_same(Z)], [3.0, -4.0, 0.0, 25.0]);
    assert_eq!(
        [axpy(Z, W, 2.0), axpby(Z, W, W, Z), scale(Z, W), scale2(Z, 2.0), mult(Z, W, W)],
        [Z + W * 2.0, Z * W + W * Z, Z * W, Z * 2.0, Z * W * W]
    );
}

#[test]
fn from_num_complex_the_crate() {
    let huge = c64(1e200, 1e200);
    assert_eq!(
        [huge / huge, huge.fdiv(huge), huge.inv(), huge.finv()],
        [c64(1, 0), c64(1, 0), c64(5e-201, -5e-201), c64(5e-201, -5e-201)]
    );
    assert!((Complex::new(1e200, 1e200_f64) / Complex::new(1e200, 1e200)).is_nan());
    assert_near(Z % W, Complex::new(3.0, -4.0) % Complex::new(0.5, 2.0));
    assert!("1-0i".parse::<Complex64>().unwrap().im.is_sign_negative());
    assert_eq!(from_parts(as_parts(&[Z])).unwrap()[0].conj(), Z.conj());
    assert!(from_parts::<Complex32>(&[]).unwrap().is_empty());
    #[cfg(feature = "num-complex")]
    assert_eq!(from_num_complex(as_num_complex(&[Z])).unwrap()[0].conj(), Z.conj());
    #[cfg(feature = "num-traits")]
    assert!(<Complex64 as num_traits::Num>::from_str_radix("11", 2).is_err());
}
