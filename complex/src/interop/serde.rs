//! A number is the tuple `(re, im)`, as in num-complex. Half parts are written as `f32`.

use crate::{Complex32, Complex64, ComplexBf16, ComplexF16, Part};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! as_tuple {
    ($($Z:ty),+) => {$(
        impl Serialize for $Z {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                (self.re.to_scalar(), self.im.to_scalar()).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $Z {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let (re, im) = Deserialize::deserialize(deserializer)?;
                Ok(Self::new(Part::from_scalar(re), Part::from_scalar(im)))
            }
        }
    )+};
}

as_tuple!(Complex32, Complex64, ComplexF16, ComplexBf16);
