//! Lets one row serve both real and complex numbers. Where it gives the same bits, a real x goes through the complex
//! formula as its *twin* x + 0i, and the compiler drops the imaginary part.

use crate::{ComplexFloat, ComplexOf, Floating, MagnitudeOf, Part, Widened};
use argand_complex::precise::Fp;

pub type Twin<T> = ComplexOf<MagnitudeOf<T>>;

#[inline(always)]
pub fn twin<T: Floating>(x: T) -> Twin<T> {
    x.complex_twin()
}

#[inline(always)]
pub fn back<T: Floating>(twin: Twin<T>) -> T {
    T::from_complex_twin(twin)
}

#[inline(always)]
pub fn widened<T: Floating>(x: T) -> Widened<T> {
    back(twin(x).cast())
}

/// Applies `complex` to complex operands, or `real` to real ones after widening them to the type that they compute in.
#[inline(always)]
pub fn either<T: Floating, const N: usize>(
    operands: [T; N],
    complex: impl FnOnce([Twin<T>; N]) -> Twin<T>,
    real: impl FnOnce([Fp<T::Scalar>; N]) -> Fp<T::Scalar>,
) -> T {
    use crate::unrolled::unrolled;
    let twins = unrolled(
        #[inline(always)]
        |k| twin(operands[k]),
    );
    if const { T::KIND.is_complex() } {
        return back(complex(twins));
    }
    let result = real(unrolled(
        #[inline(always)]
        |k| Fp(twins[k].re().to_scalar()),
    ));
    back(Twin::<T>::new(Part::from_scalar(result.0), Default::default()))
}

/// [`either`], from the names of the operands and the two formulas.
macro_rules! by_kind {
    ($($x:ident),+ => complex: $complex:expr, real: $real:expr) => {
        $crate::floating::either([$($x),+], #[inline(always)] |[$($x),+]| $complex, #[inline(always)] |[$($x),+]| $real)
    };
}
pub(crate) use by_kind;
