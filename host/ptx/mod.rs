//! The ready kernels as PTX, for any CUDA runtime. This needs no feature and no CUDA.
//!
//! ```
//! use argand::{ElementKind, ptx};
//!
//! let kernel = ptx::find("axpy", &[ElementKind::Complex32]).unwrap();
//! assert_eq!(kernel.name(), ptx::AXPY_CF32.name());
//! let names: Vec<_> = kernel.parameters().iter().map(|parameter| parameter.name).collect();
//! assert_eq!(names, ["n", "alpha", "x", "y", "out"]);
//! assert_eq!((kernel.grid(1000, 1), kernel.block()), ([1, 1, 1], [768, 1, 1]));
//! assert!(kernel.ptx().contains(".entry argand_axpy_cf32("));
//! ```
//!
//! A program that names kernels only by their constants links only their modules, and `Gpu` links those of
//! the operations that it is called with. [`all`] and [`find`] link every one.

mod formula;
mod manifest;

#[cfg(feature = "gpu")]
pub(crate) use formula::Nowhere;
pub use formula::{
    FormulaKernel, FormulaParameter, FormulaPtx, Passed, Placeholder, formula, formula_with,
};

use crate::ElementKind;
use argand_kernels::Signature;
use argand_kernels::skeleton::{PublishedGrid, SCRATCH_BYTES};
use std::fmt;

/// A compiler of Rust to PTX.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compiler {
    /// rustc's own NVPTX target, which wrote the PTX that ships.
    Rustc,
    /// Rust-CUDA's `cuda_builder`, during this build, because of the feature `cuda-builder`.
    CudaBuilder,
}

/// The compiler that made the PTX in this program.
pub const COMPILER: Compiler =
    if cfg!(feature = "cuda-builder") { Compiler::CudaBuilder } else { Compiler::Rustc };

/// A linkable module of C functions for other languages' kernels, such as
/// `float2 argand_exp_cf32(float2)`. They give the kernels' bits. It always comes from rustc.
pub const DEVICE_FUNCTIONS: &str = include_str!("../../ptx/device_functions.ptx");

/// The C header that declares [`DEVICE_FUNCTIONS`].
pub const DEVICE_FUNCTIONS_HEADER: &str = include_str!("../../ptx/argand.h");

/// A C++ header that has those functions as inline PTX, and needs no linking. Give it to NVRTC as `argand.cuh`.
pub const INLINE_HEADER: &str = include_str!("../../ptx/argand.cuh");

/// The type of a kernel's parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// A number, by value.
    Value(ElementKind),
    /// A stride in elements, as an `i64`.
    Stride,
    /// A device address that the kernel reads.
    Input(ElementKind),
    /// A device address that the kernel writes.
    Output(ElementKind),
    /// The device address of [`Kernel::scratch_bytes`] bytes.
    Scratch,
}

impl Type {
    /// The parameter's size in bytes, which is also its alignment.
    pub const fn size(self) -> usize {
        match self {
            Self::Value(kind) => kind.size(),
            _ => 8,
        }
    }
}

/// A kernel's parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name in the manifest.
    pub name: &'static str,
    /// Its type.
    pub ty: Type,
}

/// A ready kernel, and how to launch it.
#[derive(Clone, Copy)]
pub struct Kernel {
    name: &'static str,
    operation: &'static str,
    types: &'static [ElementKind],
    grid: PublishedGrid,
    parameters: &'static [Parameter],
    module: &'static &'static str,
}

impl Kernel {
    /// The name of its entry point, such as `argand_axpy_cf32`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The name of its operation, such as `axpy`.
    pub const fn operation(&self) -> &'static str {
        self.operation
    }

    /// The element type in its name, or for a cast the two.
    pub const fn types(&self) -> &'static [ElementKind] {
        self.types
    }

    /// Whether it takes strides and columns. Otherwise it takes contiguous vectors.
    pub const fn is_strided(&self) -> bool {
        !self.grid.contiguous
    }

    /// A whole module that holds it.
    pub const fn ptx(&self) -> &'static str {
        self.module
    }

    /// Its parameters, in order.
    pub const fn parameters(&self) -> &'static [Parameter] {
        self.parameters
    }

    /// Whether it is a reduction. A reduction needs scratch memory, and exactly the block that [`block`](Self::block)
    /// gives.
    pub fn is_reduction(&self) -> bool {
        self.grid.reduces
    }

    /// The scratch memory that it needs, aligned to 16 bytes. Zero it once: launches that follow
    /// one another can then share it.
    pub fn scratch_bytes(&self) -> usize {
        if self.is_reduction() { SCRATCH_BYTES } else { 0 }
    }

    /// The block to launch it with. An elementwise kernel is also correct with any other block, though a strided one
    /// takes at most 768 threads.
    pub const fn block(&self) -> [u32; 3] {
        self.grid.block()
    }

    /// The grid for that block. A vector is one column. With this grid, a reduction of a vector
    /// gives the bits that `Backend` gives.
    pub fn grid(&self, rows: usize, columns: usize) -> [u32; 3] {
        self.grid.grid(rows, columns)
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Kernel").field(&self.name).finish()
    }
}

/// Every ready kernel.
pub fn all() -> &'static [Kernel] {
    KERNELS
}

/// An operation's kernel for contiguous vectors. `types` is the element type, or for a cast the
/// input's and the output's.
pub fn find(operation: &str, types: &[ElementKind]) -> Option<&'static Kernel> {
    of_operation(operation, types, false)
}

/// An operation's kernel for strides and blocks.
pub fn find_strided(operation: &str, types: &[ElementKind]) -> Option<&'static Kernel> {
    of_operation(operation, types, true)
}

fn of_operation(operation: &str, types: &[ElementKind], strided: bool) -> Option<&'static Kernel> {
    all().iter().find(|kernel| {
        (kernel.operation, kernel.types, kernel.is_strided()) == (operation, types, strided)
    })
}

/// The module of an operation's ready kernels, if it has any. Call it in a constant, so that only this one module is
/// linked.
pub(crate) const fn module_of(signature: &Signature) -> Option<&'static &'static str> {
    const fn is_of(kernel: &Kernel, signature: &Signature) -> bool {
        let (name, wanted) = (kernel.operation.as_bytes(), signature.name.as_bytes());
        let (mut k, mut is_same) =
            (0, name.len() == wanted.len() && kernel.types.len() == signature.types.len());
        while is_same && (k < name.len() || k < kernel.types.len()) {
            is_same = (k >= name.len() || name[k] == wanted[k])
                && (k >= kernel.types.len() || kernel.types[k] as u8 == signature.types[k] as u8);
            k += 1;
        }
        is_same
    }

    let mut k = 0;
    while signature.is_ready && signature.has_kernels && k < KERNELS.len() {
        if is_of(&KERNELS[k], signature) {
            return Some(KERNELS[k].module);
        }
        k += 2; // The strided one follows.
    }
    None
}

/// Takes the generated index, which has a row for each module.
macro_rules! index {
    ($($file:literal $operation:literal $types:tt {$(
        $CONSTANT:ident $name:literal $contiguous:literal $reduces:literal
        $threads:literal $rows_per_block:literal $most_blocks:literal $turns:literal $least_blocks:literal
        ($($parameter:ident: $Type:ident $(($Kind:ident))?),*)
    )+} in $MODULE:ident;)+) => {
        $(
            static $MODULE: &str = include_str!(concat!(env!("ARGAND_PTX_DIR"), $file));
            $(
                #[doc = concat!("The kernel `", $name, "`.")]
                pub const $CONSTANT: Kernel = Kernel {
                    name: $name,
                    operation: $operation,
                    types: { use ElementKind::*; &$types },
                    grid: PublishedGrid {
                        contiguous: $contiguous,
                        reduces: $reduces,
                        threads: $threads,
                        rows_per_block: $rows_per_block,
                        most_blocks: $most_blocks,
                        turns: $turns,
                        least_blocks: $least_blocks,
                    },
                    parameters: &[$(Parameter {
                        name: stringify!($parameter),
                        ty: Type::$Type $((ElementKind::$Kind))?,
                    }),*],
                    module: &$MODULE,
                };
            )+
        )+
        static KERNELS: &[Kernel] = &[$($($CONSTANT),+),+];
    };
}

include!("../../ptx/index.rs");
