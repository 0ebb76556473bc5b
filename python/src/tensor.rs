//! Another library's array, as DLPack describes it.

use crate::raised;
use argand::ElementKind;
use argand::registry::AnyArray;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};
use std::ffi::c_void;
use std::slice;

#[repr(C)]
struct DlTensor {
    data: *mut u8,
    device_type: i32,
    device: i32,
    ndim: i32,
    code: u8,
    bits: u8,
    lanes: u16,
    shape: *const usize,
    strides: *const isize,
    byte_offset: usize,
}

#[repr(C)]
struct DlVersioned {
    version: [u32; 2],
    manager: [*mut c_void; 2],
    flags: u64,
    tensor: DlTensor,
}

const _: () = assert!(size_of::<usize>() == 8, "DLPack's lengths are read as `usize`s");
const READ_ONLY: u64 = 1;

/// The array API standard's name for each type, DLPack's code, and the kind that holds its bits.
const DTYPES: [(&str, u8, ElementKind); 16] = [
    ("complex64", 5, ElementKind::Complex32),
    ("complex128", 5, ElementKind::Complex64),
    ("complex32", 5, ElementKind::ComplexF16),
    ("float32", 2, ElementKind::F32),
    ("float64", 2, ElementKind::F64),
    ("float16", 2, ElementKind::F16),
    ("bfloat16", 4, ElementKind::Bf16),
    ("int8", 0, ElementKind::I8),
    ("int16", 0, ElementKind::I16),
    ("int32", 0, ElementKind::I32),
    ("int64", 0, ElementKind::I64),
    ("uint8", 1, ElementKind::U8),
    ("uint32", 1, ElementKind::U32),
    ("uint64", 1, ElementKind::U64),
    ("uint16", 1, ElementKind::U16),
    ("bool", 6, ElementKind::U8),
];

/// Evaluates `$then` with `$T` as the Rust type of a kind, or returns an error if that is not of the group.
macro_rules! with_type {
    ($T:ident = $kind:expr, any => $then:expr) => {
        with_type!($T = $kind, [Complex32, Complex64, ComplexF16, f32, f64, f16, bf16, i8, i16, i32, i64, u8, u16, u32, u64] => $then)
    };
    ($T:ident = $kind:expr, floating => $then:expr) => {
        with_type!($T = $kind, [Complex32, Complex64, ComplexF16, f32, f64, f16, bf16] => $then)
    };
    ($T:ident = $kind:expr, complex => $then:expr) => {
        with_type!($T = $kind, [Complex32, Complex64, ComplexF16] => $then)
    };
    ($T:ident = $kind:expr, real => $then:expr) => {
        with_type!($T = $kind, [f32, f64, f16, bf16, i8, i16, i32, i64, u8, u16, u32, u64] => $then)
    };
    ($T:ident = $kind:expr, [$($Type:ty),+] => $then:expr) => {
        match $kind {
            $(<$Type as argand::Element>::KIND => {
                type $T = $Type;
                $then
            })+
            other => return Err(PyTypeError::new_err(format!("this step does not take {}", other.name()))),
        }
    };
}
pub(crate) use with_type;

pub fn kind_of(dtype: &str) -> PyResult<ElementKind> {
    place_of(dtype).map(|place| DTYPES[place].2)
}

/// Python's name for a kind, if it has one. `U8` also holds `bool`, but is named "uint8".
pub const fn dtype_of(kind: ElementKind) -> Option<&'static str> {
    let mut known = DTYPES.as_slice();
    while let [(name, _, own), rest @ ..] = known {
        if *own as u8 == kind as u8 {
            return Some(name);
        }
        known = rest;
    }
    None
}

fn place_of(dtype: &str) -> PyResult<usize> {
    let unsupported = || PyTypeError::new_err(format!("argand does not support the type {dtype}"));
    DTYPES.iter().position(|known| known.0 == dtype).ok_or_else(unsupported)
}

/// An array's memory, which stays valid while this holds its owner.
#[pyclass(frozen, module = "argand._native")]
pub struct Tensor {
    pub array: AnyArray,
    /// The GPU's number, or none for the host.
    #[pyo3(get)]
    pub device: Option<u32>,
    #[pyo3(get)]
    is_read_only: bool,
    dtype: usize,
    /// Bit 0 says that its values are the conjugates of what is stored, and bit 1 that they are negated. Bit
    /// 2 means what the library's `flavour` says: that it needs a gradient in PyTorch, or is weakly typed in
    /// JAX.
    #[pyo3(get)]
    marks: u8,
    /// What keeps the memory alive: a DLPack capsule, or the array itself. An *outline* only describes a
    /// shape and a type, and has no owner and no memory.
    pub owner: Option<Py<PyAny>>,
}

#[pymethods]
impl Tensor {
    #[new]
    #[pyo3(signature = (capsule, marks = 0, strides = None))]
    fn new(capsule: Bound<'_, PyAny>, marks: u8, strides: Option<Vec<isize>>) -> PyResult<Self> {
        let (tensor, flags) = opened(&capsule)?;
        let &DlTensor { code, bits, lanes, .. } = tensor;
        let is_it = |&(_, own, kind): &(_, _, ElementKind)| {
            (own, 8 * kind.size(), 1) == (code, bits.into(), lanes)
        };
        let dtype = DTYPES.iter().position(is_it).ok_or_else(|| {
            PyTypeError::new_err(format!(
                "argand does not support DLPack's type {code} of {bits} bits"
            ))
        })?;
        let device = match tensor.device_type {
            // The host's memory, pageable or pinned.
            1 | 3 => None,
            // CUDA's, plain or managed.
            2 | 13 => Some(tensor.device as u32),
            other => {
                return Err(PyValueError::new_err(format!(
                    "an array is on DLPack's device type {other}, which is neither the CPU nor a CUDA GPU"
                )));
            }
        };
        let ndim = tensor.ndim as usize;
        // SAFETY: each list that is not null has an entry for each axis.
        let (dim, own_strides) = unsafe {
            (
                if ndim == 0 { &[][..] } else { slice::from_raw_parts(tensor.shape, ndim) },
                (!tensor.strides.is_null()).then(|| slice::from_raw_parts(tensor.strides, ndim)),
            )
        };
        if tensor.data.is_null() && !dim.contains(&0) {
            return Err(PyValueError::new_err("an array has elements, but no memory"));
        }
        let (address, strides) =
            (tensor.data.wrapping_add(tensor.byte_offset), strides.as_deref().or(own_strides));
        let array = AnyArray::new(DTYPES[dtype].2, address, dim, strides).map_err(raised)?;
        let (is_read_only, owner) = (flags & READ_ONLY != 0, Some(capsule.unbind()));
        Ok(Self { array, device, is_read_only, dtype, marks, owner })
    }

    /// Describes an array directly, which is quicker than a DLPack export. It is row-major unless `strides`
    /// is given. With no owner, it is an outline.
    #[staticmethod]
    #[pyo3(signature = (dtype, shape, owner = None, address = 0, device = None, marks = 0, strides = None))]
    fn row_major(
        dtype: &str,
        shape: Bound<'_, PyTuple>,
        owner: Option<Py<PyAny>>,
        address: usize,
        device: Option<u32>,
        marks: u8,
        strides: Option<Vec<isize>>,
    ) -> PyResult<Self> {
        let (dtype, dim) = (
            place_of(dtype)?,
            shape.iter_borrowed().map(|len| len.extract()).collect::<PyResult<Vec<_>>>()?,
        );
        let array = AnyArray::new(
            DTYPES[dtype].2,
            std::ptr::with_exposed_provenance_mut(address),
            &dim,
            strides.as_deref(),
        )
        .map_err(raised)?;
        Ok(Self { array, device, is_read_only: owner.is_none(), dtype, marks, owner })
    }

    #[getter]
    fn dtype(&self) -> &'static str {
        DTYPES[self.dtype].0
    }

    #[getter]
    fn shape(&self) -> Vec<usize> {
        self.array.dim().into()
    }

    #[getter]
    fn strides(&self) -> Vec<isize> {
        self.array.strides().into()
    }

    /// Everything about the array but its address, as the key of a cache.
    #[getter]
    pub fn signature<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        let mut bytes = Vec::with_capacity(8 + 16 * self.array.dim().len());
        bytes.extend([self.dtype as u8, self.marks, self.is_read_only.into()]);
        bytes.extend(self.device.unwrap_or(u32::MAX).to_ne_bytes());
        for (len, stride) in self.array.dim().iter().zip(self.array.strides()) {
            bytes.extend(len.to_ne_bytes().into_iter().chain(stride.to_ne_bytes()));
        }
        PyBytes::new(py, &bytes)
    }
}

impl Tensor {
    /// Takes a `Tensor` as it is, or makes one from a DLPack capsule.
    pub fn of(memory: Bound<'_, PyAny>) -> PyResult<Bound<'_, Self>> {
        match memory.cast_exact::<Self>() {
            Ok(tensor) => Ok(tensor.clone()),
            Err(_) => Bound::new(memory.py(), Self::new(memory, 0, None)?),
        }
    }

    pub fn lazy(&self) -> u8 {
        self.marks & 3
    }

    pub fn bytes(&self) -> usize {
        self.array
            .dim()
            .iter()
            .fold(DTYPES[self.dtype].2.size(), |bytes, &len| bytes.saturating_mul(len))
    }

    /// Whether bit 2 of `marks` is set. For a tensor of PyTorch's, that means that it needs a gradient.
    pub fn is_flavoured(&self) -> bool {
        self.marks != self.lazy()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.device == other.device && self.array.overlaps(&other.array)
    }

    /// Whether two arrays overlap without being the same array.
    pub fn straddles(&self, other: &Self) -> bool {
        self.overlaps(other) && !self.is_same(other)
    }

    /// Whether two arrays have the same memory and read it in the same way, so that they agree at every
    /// index.
    pub fn is_same(&self, other: &Self) -> bool {
        (self.dtype, self.lazy()) == (other.dtype, other.lazy()) && self.array.is_same(&other.array)
    }
}

/// A capsule's tensor and flags. The capsule is not renamed as consumed, so its own destructor frees the
/// tensor.
fn opened<'a>(capsule: &'a Bound<'_, PyAny>) -> PyResult<(&'a DlTensor, u64)> {
    // SAFETY: a capsule with one of these names points at that struct, for as long as it lives.
    unsafe {
        let named = |name: &std::ffi::CStr| {
            let is_valid = ffi::PyCapsule_IsValid(capsule.as_ptr(), name.as_ptr()) != 0;
            is_valid.then(|| ffi::PyCapsule_GetPointer(capsule.as_ptr(), name.as_ptr()))
        };
        if let Some(tensor) = named(c"dltensor") {
            return Ok((&*tensor.cast(), 0));
        }
        match named(c"dltensor_versioned").map(|managed| &*managed.cast::<DlVersioned>()) {
            Some(DlVersioned { version: [1, _], flags, tensor, .. }) => Ok((tensor, *flags)),
            _ => Err(PyTypeError::new_err("this is not an unused capsule of DLPack 0 or 1")),
        }
    }
}
