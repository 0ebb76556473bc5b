//! cuBLAS, loaded at run time, as a reference and as a peer. Scalars are in device memory.

use argand::{Complex32, ComplexFloat, Element};
use libloading::Library;
use std::ffi::{c_int, c_void};
use std::marker::PhantomData;
use std::ptr;

/// Tries the loader's own search, and then the toolkit's usual folder.
pub fn open_library(stem: &str) -> Option<Library> {
    let names = ["", "/usr/local/cuda/lib64/"].map(|folder| {
        ["", ".13", ".12", ".11"].map(|version| format!("{folder}lib{stem}.so{version}"))
    });
    // SAFETY: these are NVIDIA's libraries.
    names.iter().flatten().find_map(|name| unsafe { Library::new(name) }.ok())
}

type Pointer = *const c_void;

/// A function's type prefix and stem.
type Name = [&'static str; 2];

/// A vector as BLAS takes it: its lowest address and its stride.
pub type Vector<Z> = (*const Z, c_int);

/// Whether `gemm` takes a factor as it is, or its conjugate transpose.
#[derive(Clone, Copy)]
pub enum Turn {
    None = 0,
    Adjoint = 2,
}

pub struct Cublas<Z> {
    library: &'static Library,
    handle: Pointer,
    /// The last function found, so that a timed loop pays for no look-up.
    last: std::cell::Cell<(Name, Pointer)>,
    element: PhantomData<Z>,
}

/// Calls a function by name, with the handle first.
macro_rules! call {
    ($cublas:expr, $name:expr $(, $argument:expr => $Type:ty)*) => {{
        let function = $cublas.find($name);
        let function = std::mem::transmute::<Pointer, unsafe extern "C" fn(Pointer $(, $Type)*) -> c_int>(function);
        assert_eq!(function($cublas.handle $(, $argument)*), 0, "{:?} failed", $name);
    }};
}

/// # Safety
/// For each method: the pointers are to device memory that holds what BLAS says.
#[allow(
    clippy::missing_safety_doc,
    clippy::undocumented_unsafe_blocks,
    reason = "stated once, above"
)]
impl<Z: ComplexFloat> Cublas<Z> {
    /// `None` if cuBLAS is not installed. The stream's context must stay current.
    pub unsafe fn new(stream: *mut c_void) -> Option<Self> {
        const POINTER_MODE_DEVICE: c_int = 1;
        let library = Box::leak(Box::new(open_library("cublas")?));
        let mut cublas = Self {
            library,
            handle: ptr::null(),
            last: (["", ""], ptr::null()).into(),
            element: PhantomData,
        };
        unsafe {
            let create = cublas
                .library
                .get::<unsafe extern "C" fn(*mut Pointer) -> c_int>(b"cublasCreate_v2");
            assert_eq!(create.unwrap()(&mut cublas.handle), 0);
            call!(cublas, ["", "SetStream"], stream => Pointer);
            call!(cublas, ["", "SetPointerMode"], POINTER_MODE_DEVICE => c_int);
        }
        Some(cublas)
    }

    fn name(single: &'static str, double: &'static str, stem: &'static str) -> Name {
        [if Z::KIND == Complex32::KIND { single } else { double }, stem]
    }

    pub unsafe fn axpy(&self, n: c_int, alpha: *const Z, x: Vector<Z>, y: Vector<Z>) {
        unsafe {
            call!(self, Self::name("C", "Z", "axpy"), n => c_int, alpha => *const Z,
                x.0 => *const Z, x.1 => c_int, y.0 => *const Z, y.1 => c_int);
        }
    }

    pub unsafe fn scal(&self, n: c_int, alpha: *const Z, x: Vector<Z>) {
        unsafe {
            call!(self, Self::name("C", "Z", "scal"), n => c_int, alpha => *const Z, x.0 => *const Z, x.1 => c_int)
        }
    }

    pub unsafe fn scal_real(&self, n: c_int, alpha: *const Z::Real, x: Vector<Z>) {
        unsafe {
            call!(self, Self::name("Cs", "Zd", "scal"), n => c_int, alpha => *const Z::Real, x.0 => *const Z, x.1 => c_int)
        }
    }

    /// `copy` or `swap`.
    pub unsafe fn exchange(&self, name: &'static str, n: c_int, x: Vector<Z>, y: Vector<Z>) {
        unsafe {
            call!(self, Self::name("C", "Z", name), n => c_int,
                x.0 => *const Z, x.1 => c_int, y.0 => *const Z, y.1 => c_int);
        }
    }

    pub unsafe fn rot(&self, n: c_int, x: Vector<Z>, y: Vector<Z>, c: *const Z::Real, s: *const Z) {
        unsafe {
            call!(self, Self::name("C", "Z", "rot"), n => c_int, x.0 => *const Z, x.1 => c_int,
                y.0 => *const Z, y.1 => c_int, c => *const Z::Real, s => *const Z);
        }
    }

    /// `dotc` or `dotu`.
    pub unsafe fn dot(
        &self,
        name: &'static str,
        n: c_int,
        x: Vector<Z>,
        y: Vector<Z>,
        result: *mut Z,
    ) {
        unsafe {
            call!(self, Self::name("C", "Z", name), n => c_int,
                x.0 => *const Z, x.1 => c_int, y.0 => *const Z, y.1 => c_int, result => *mut Z);
        }
    }

    /// `nrm2` or `asum`.
    pub unsafe fn norm(&self, name: &'static str, n: c_int, x: Vector<Z>, result: *mut Z::Real) {
        unsafe {
            call!(self, Self::name("Sc", "Dz", name), n => c_int,
                x.0 => *const Z, x.1 => c_int, result => *mut Z::Real);
        }
    }

    /// c = α·a·b + β·c, each with its leading dimension. The sizes are c's rows and columns, and the inner one.
    pub unsafe fn gemm(
        &self,
        turns: [Turn; 2],
        [m, n, k]: [c_int; 3],
        [alpha, beta]: [*const Z; 2],
        [a, b, c]: [(*const Z, c_int); 3],
    ) {
        unsafe {
            call!(self, Self::name("C", "Z", "gemm"), turns[0] as c_int => c_int, turns[1] as c_int => c_int,
                m => c_int, n => c_int, k => c_int, alpha => *const Z, a.0 => *const Z, a.1 => c_int,
                b.0 => *const Z, b.1 => c_int, beta => *const Z, c.0 => *const Z, c.1 => c_int);
        }
    }

    /// The index that it gives counts from 1.
    pub unsafe fn iamax(&self, n: c_int, x: Vector<Z>, result: *mut u32) {
        unsafe {
            call!(self, Self::name("Ic", "Iz", "amax"), n => c_int, x.0 => *const Z, x.1 => c_int, result => *mut u32)
        }
    }
}

impl<Z> Cublas<Z> {
    fn find(&self, name: Name) -> Pointer {
        if self.last.get().0 != name {
            let symbol = format!("cublas{}_v2", name.concat());
            // SAFETY: only the address is taken.
            self.last.set((
                name,
                *unsafe { self.library.get::<Pointer>(symbol.as_bytes()) }.expect(&symbol),
            ));
        }
        self.last.get().1
    }
}

impl<Z> Drop for Cublas<Z> {
    fn drop(&mut self) {
        // SAFETY: the handle is not used again.
        unsafe { call!(self, ["", "Destroy"]) }
    }
}
