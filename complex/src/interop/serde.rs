//! A number is the tuple `(re, im)`, as in num-complex. Half parts are written as `f32`.

use crate::part::half_of_whole;
use crate::{Complex32, Complex64, ComplexBf16, ComplexF16, Part, bf16, f16};
use core::fmt;
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Deserializes a half-precision part. A binary format stores an `f32`. Text may hold more digits, and going through
/// `f32` would round those twice.
#[derive(Default)]
struct Half<P>(P);

impl<'de, P: Part> Deserialize<'de> for Half<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_f64(Self::default())
        } else {
            deserializer.deserialize_f32(Self::default())
        }
    }
}

impl<P: Part> Visitor<'_> for Half<P> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_f64<E: Error>(self, x: f64) -> Result<Self, E> {
        Ok(Self(x.cast()))
    }

    fn visit_i64<E: Error>(self, n: i64) -> Result<Self, E> {
        Ok(Self(half_of_whole(n.into())))
    }

    fn visit_u64<E: Error>(self, n: u64) -> Result<Self, E> {
        Ok(Self(half_of_whole(n.into())))
    }
}

macro_rules! as_tuple {
    ($($Z:ty: $Read:ty $(=> $field:tt)?),+) => {$(
        impl Serialize for $Z {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                (self.re.to_scalar(), self.im.to_scalar()).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $Z {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let (re, im): ($Read, $Read) = Deserialize::deserialize(deserializer)?;
                Ok(Self::new(re $(.$field)?, im $(.$field)?))
            }
        }
    )+};
}

as_tuple!(Complex32: f32, Complex64: f64, ComplexF16: Half<f16> => 0, ComplexBf16: Half<bf16> => 0);
