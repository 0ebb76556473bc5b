//! num-traits, which is what `ndarray` and other generic code ask of a number.

use crate::part::{half_of_whole, is_half};
use crate::{Complex32, Complex64, ComplexBf16, ComplexF16, Part, PartOf};
use num_traits::{
    ConstOne, ConstZero, FromPrimitive, Inv, MulAdd, MulAddAssign, NumCast, One, Pow, ToPrimitive,
    Zero,
};

fn nearest<P: Part<Scalar: NumCast>>(n: impl ToPrimitive) -> Option<P> {
    if !is_half::<P>() {
        return NumCast::from(n).map(P::from_scalar);
    }
    let x = n.to_f64()?;
    let beyond_f64 = n.to_i128().filter(|whole| whole.unsigned_abs() >> f64::MANTISSA_DIGITS != 0);
    Some(beyond_f64.map_or(x.cast(), half_of_whole))
}

/// Implements a trait whose methods are each one line.
macro_rules! implement {
    ($Trait:path, $Z:ty: $(type $Name:ident = $Type:ty;)? $(fn $method:ident $parameters:tt $(-> $Result:ty)? $body:block)+) => {
        impl $Trait for $Z {
            $(type $Name = $Type;)?
            $(#[inline(always)] fn $method $parameters $(-> $Result)? $body)+
        }
    };
}

macro_rules! traits {
    ($($Z:ty),+) => {$(
        implement!(Zero, $Z: fn zero() -> Self { Self::ZERO } fn is_zero(&self) -> bool { *self == Self::ZERO });
        implement!(One, $Z: fn one() -> Self { Self::ONE });
        implement!(Inv, $Z: type Output = Self; fn inv(self) -> Self { self.recip() });
        implement!(MulAdd, $Z: type Output = Self; fn mul_add(self, a: Self, b: Self) -> Self { <$Z>::mul_add(self, a, b) });
        implement!(MulAddAssign, $Z: fn mul_add_assign(&mut self, a: Self, b: Self) { *self = self.mul_add(a, b) });
        implement!(FromPrimitive, $Z:
            fn from_i64(n: i64) -> Option<Self> { NumCast::from(n) }
            fn from_u64(n: u64) -> Option<Self> { NumCast::from(n) }
            fn from_f32(x: f32) -> Option<Self> { NumCast::from(x) }
            fn from_f64(x: f64) -> Option<Self> { NumCast::from(x) }
        );
        // Only a number with no imaginary part converts.
        implement!(ToPrimitive, $Z:
            fn to_i64(&self) -> Option<i64> { self.to_f64()?.to_i64() }
            fn to_u64(&self) -> Option<u64> { self.to_f64()?.to_u64() }
            fn to_f64(&self) -> Option<f64> { (self.im == Self::ZERO.im).then(|| self.re.cast()) }
        );

        implement!(Pow<i32>, $Z: type Output = Self; fn pow(self, n: i32) -> Self { self.powi(n) });
        implement!(Pow<u32>, $Z: type Output = Self; fn pow(self, n: u32) -> Self { self.powu(n) });
        implement!(Pow<PartOf<$Z>>, $Z: type Output = Self; fn pow(self, a: PartOf<$Z>) -> Self { self.powf(a) });
        implement!(Pow<$Z>, $Z: type Output = Self; fn pow(self, w: Self) -> Self { self.powc(w) });

        impl NumCast for $Z {
            #[inline]
            fn from<T: ToPrimitive>(n: T) -> Option<Self> {
                nearest::<PartOf<Self>>(n).map(Into::into)
            }
        }

        impl ConstZero for $Z {
            const ZERO: Self = Self::ZERO;
        }

        impl ConstOne for $Z {
            const ONE: Self = Self::ONE;
        }

        implement!(num_traits::Num, $Z:
            type FromStrRadixErr = crate::ParseComplexError;
            fn from_str_radix(text: &str, radix: u32) -> Result<Self, crate::ParseComplexError> {
                if radix == 10 { text.parse() } else { Err(crate::ParseComplexError::Radix { radix }) }
            }
        );
    )+};
}

traits!(Complex32, Complex64, ComplexF16, ComplexBf16);
