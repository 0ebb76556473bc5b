//! The optional features.

#[allow(unused_imports, reason = "with no feature on, nothing is left here")]
use argand_complex::*;

#[test]
#[cfg(feature = "bytemuck")]
fn a_twin_of_cu_complex_casts_through_bytemuck() {
    #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C, align(8))]
    struct CuFloatComplex(f32, f32);
    #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C, align(16))]
    struct CuDoubleComplex(f64, f64);

    assert_eq!(
        bytemuck::cast_slice::<_, CuFloatComplex>(&[c32(1.0, 2.0)]),
        [CuFloatComplex(1.0, 2.0)]
    );
    assert_eq!(bytemuck::cast_slice::<_, Complex64>(&[CuDoubleComplex(1.0, 2.0)]), [c64(1, 2)]);
}

#[test]
#[cfg(feature = "num-complex")]
fn num_complex_converts_and_is_checked_for_alignment() {
    use num_complex::Complex;
    assert_eq!(
        (Complex32::from(Complex::new(1.0, 2.0)), Complex::from(c64(1, 2))),
        (c32(1.0, 2.0), Complex::new(1.0, 2.0))
    );

    let mut ours = [c32(1.0, 2.0), c32(3.0, 4.0)];
    as_num_complex_mut(&mut ours)[1].re = 5.0;
    from_num_complex_mut::<Complex32>(as_num_complex_mut(&mut ours)).unwrap()[0].re = 0.0;
    assert_eq!(from_num_complex(as_num_complex(&ours)), Ok(&[c32(0.0, 2.0), c32(5.0, 4.0)][..]));

    #[repr(C, align(8))]
    struct Shifted(f32, [Complex<f32>; 1]);
    let shifted = Shifted(0.0, [Complex::new(1.0, 2.0)]);
    assert!(matches!(
        from_num_complex::<Complex32>(&shifted.1),
        Err(SliceCastError::Misaligned { alignment: 8, .. })
    ));
}

#[test]
#[cfg(feature = "num-traits")]
fn ndarray_computes_with_our_types() {
    use ndarray::array;
    let (matrix, x) =
        (array![[c64(0, 1), c64(2, 0)], [c64(1, 1), c64(0, 0)]], array![c64(3, 4), c64(1, -2)]);
    assert_eq!(matrix.dot(&x), array![c64(-2, -1), c64(-1, 7)]);
    assert_eq!(matrix.dot(&ndarray::Array2::eye(2)), matrix);
    assert_eq!(((&x * &x - &x) / &x, x.dot(&x)), (array![c64(2, 4), c64(0, -2)], c64(-10, 20)));
    assert_eq!((x.sum(), x.mean()), (c64(4, 2), Some(c64(2, 1))));
}

#[test]
#[cfg(feature = "num-traits")]
fn generic_numeric_code_takes_our_types() {
    use num_traits::{Inv, NumAssign, NumCast, ToPrimitive};
    fn horner<N: NumAssign + NumCast + Copy>(text: &str) -> Option<N> {
        let x = N::from_str_radix(text, 10).ok()?;
        Some((x + N::from(2)?) * x + N::one())
    }
    assert_eq!(horner("i"), Some(c32(0.0, 2.0).cast::<ComplexF16>()));
    assert_eq!(
        (c64(2, 0).to_i32(), c64(2, 1).to_f64(), Inv::inv(c64(0, 2))),
        (Some(2), None, c64(0.0, -0.5))
    );
}

#[test]
#[cfg(feature = "serde")]
fn serde_writes_the_pair_that_num_complex_does() {
    let all = (
        c32(1.5, -2.0),
        c64(0.1, -0.0),
        c32(0.5, 3.0).cast::<ComplexF16>(),
        c32(0.5, 3.0).cast::<ComplexBf16>(),
    );
    let text = "[[1.5,-2.0],[0.1,-0.0],[0.5,3.0],[0.5,3.0]]";
    assert_eq!(
        (serde_json::to_string(&all).unwrap(), all),
        (text.into(), serde_json::from_str(text).unwrap())
    );
}
