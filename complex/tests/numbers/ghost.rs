//! GHOST's vocabulary, for real and complex types.

use crate::assert_same;
use argand_complex::ghost::*;
use argand_complex::{Complex32, Complex64, Part, c32, c64};

/// The expected values are given for a complex type and for a real one.
fn vocabulary<T: Number>() {
    let number = |re: f64, im: f64| T::from_parts(re.cast(), im.cast());
    let either = |re, im, real| if T::IS_COMPLEX { number(re, im) } else { number(real, 0.0) };
    let (x, y, a, b) = (number(1.0, 2.0), number(3.0, -1.0), number(2.0, 1.0), number(-1.0, 3.0));
    assert_eq!(
        [zero::<T>(), one(), from_real(real(y))],
        [number(0.0, 0.0), number(1.0, 0.0), number(3.0, 0.0)]
    );
    assert_eq!(from_real::<T>(imag(x)), either(2.0, 0.0, 0.0));
    assert_eq!((conj(x), accu(x, y)), (number(1.0, -2.0), number(4.0, 1.0)));
    assert_eq!([axpy(y, x, 2.0_f32), axpy(y, x, 2.0_f64)], [number(5.0, 3.0); 2]);
    assert_eq!([axpy(y, x, c32(2.0, 1.0)), axpy(y, x, c64(2, 1))], [either(3.0, 4.0, 5.0); 2]);
    assert_eq!(axpby(x, y, a, b), either(0.0, 15.0, -1.0));
    assert_eq!(mul_conj(x, y), either(1.0, -7.0, 3.0));
    assert_eq!(from_real::<T>(mul_conj_same(x)), either(5.0, 0.0, 1.0));
    assert_eq!(
        [scale(y, a), scale2(y, c32(2.0, 1.0)), scale2(y, c64(2, 1))],
        [either(7.0, 1.0, 6.0); 3]
    );
    assert_eq!([scale2(y, 2.0_f32), scale2(y, 2.0_f64)], [number(6.0, -2.0); 2]);
    assert_eq!(mult(x, y, a), either(5.0, 15.0, 6.0));
}

#[test]
fn every_function_on_every_type() {
    vocabulary::<f32>();
    vocabulary::<f64>();
    vocabulary::<Complex32>();
    vocabulary::<Complex64>();
}

#[test]
fn a_real_number_gets_no_nan_from_a_part_that_it_lacks() {
    assert_same(mul_conj(f32::INFINITY, 2.0), f32::INFINITY);
    assert_same(axpy(1.0, 2.0, c64(3.0, f64::NAN)), 7.0);
    assert_same(scale2(c32(f32::INFINITY, 1.0), 2.0), c32(f32::INFINITY, 2.0));
}
