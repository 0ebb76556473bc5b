//! A Python number as a kernel's parameter.

use argand::registry::Bits;
use argand::{Complex32, Complex64, ComplexF16, Element, ElementKind, Part, bf16, f16};
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::{PyComplex, PyInt};

/// The bytes of a Python number, converted to this type.
pub fn encoded(number: &Bound<'_, PyAny>, kind: ElementKind) -> PyResult<Bits> {
    Ok(match kind {
        ElementKind::Complex64 => Bits::of(complex(number)?),
        ElementKind::Complex32 => Bits::of(complex(number)?.cast::<Complex32>()),
        ElementKind::ComplexF16 => Bits::of(complex(number)?.cast::<ComplexF16>()),
        ElementKind::F64 => Bits::of(number.extract::<f64>()?),
        ElementKind::F32 => Bits::of(number.extract::<f64>()? as f32),
        ElementKind::F16 => Bits::of(f16::literal(number.extract()?)),
        ElementKind::Bf16 => Bits::of(bf16::literal(number.extract()?)),
        ElementKind::I8 => whole::<i8>(number)?,
        ElementKind::I16 => whole::<i16>(number)?,
        ElementKind::I32 => whole::<i32>(number)?,
        ElementKind::I64 => whole::<i64>(number)?,
        ElementKind::U8 => whole::<u8>(number)?,
        ElementKind::U16 => whole::<u16>(number)?,
        ElementKind::U32 => whole::<u32>(number)?,
        ElementKind::U64 => whole::<u64>(number)?,
        _ => unreachable!("no type in Python has this kind"),
    })
}

fn complex(number: &Bound<'_, PyAny>) -> PyResult<Complex64> {
    let number = number.py().get_type::<PyComplex>().call1((number,))?.cast_into::<PyComplex>()?;
    Ok(Complex64::new(number.real(), number.imag()))
}

fn whole<T: Element + TryFrom<i128>>(number: &Bound<'_, PyAny>) -> PyResult<Bits> {
    // NumPy's `bool` has no `__index__`.
    let is_truth = !number.is_instance_of::<PyInt>()
        && !number.hasattr("__index__")?
        && number.get_type().name()? == "bool";
    let value = if is_truth { number.is_truthy()?.into() } else { number.extract::<i128>()? };
    let dtype = crate::tensor::dtype_of(T::KIND).unwrap_or_default();
    T::try_from(value)
        .map(Bits::of)
        .map_err(|_| PyOverflowError::new_err(format!("{value} does not fit {dtype}")))
}
