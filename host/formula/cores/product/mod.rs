//! The core of the products of tall blocks. X is n × m. Y is n × k, and S is m × k.

mod cpu;
mod dots;
mod stage;
mod sums;
mod tiling;
mod times;

use super::{CoreInput, Intake, Loop, Misfit};
use crate::formula::interpreter::Context;
use crate::formula::kernel::{Geometry, Writer};
use crate::formula::program::{Program, slowness};
use crate::formula::types::{Dim, Type};
use crate::{Complex32, Complex64, ElementKind};
use std::fmt;
use tiling::{Dots, PANEL, Times};

/// A thread fetches up to 16 elements of a stage, but needs few registers for each.
pub const UNROLLING: usize = 8;

/// The axes of a factor's program along which its rows and its columns lie.
const FACTOR_AXES: [usize; 2] = [1, 0];

/// Which product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ProductKind {
    /// XᴴY or XᵀY. The core gives partial sums of it, along a new first axis.
    Dot {
        /// Whether it is XᴴY.
        conjugates: bool,
    },
    /// X·S.
    Times,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Product {
    pub kind: ProductKind,
    /// `Complex32` or `Complex64`.
    pub element: ElementKind,
}

#[derive(Clone, Copy)]
pub struct Recipe {
    product: Product,
    /// Whether both factors are one value. A `Dot` is then Hermitian or symmetric, and one triangle gives the other.
    is_same: bool,
    n: usize,
    m: usize,
    k: usize,
}

/// A product with its programs.
struct Multiplying {
    recipe: Recipe,
    /// Each yields a factor.
    factors: Vec<Program>,
    after: Program,
}

impl Product {
    pub fn type_of(self, arguments: &[Type]) -> Option<Type> {
        let ty = Type::number(self.element);
        (matches!(self.element, ElementKind::Complex32 | ElementKind::Complex64)
            && arguments == [ty, ty])
        .then_some(ty)
    }

    pub fn dim(self, arguments: &[&Dim], is_same: bool) -> Result<Dim, Misfit> {
        let block =
            |k: usize| <[usize; 2]>::try_from(&arguments[k][..]).map_err(|_| Misfit::NotABlock(k));
        let ([n, m], [rows, k]) = (block(0)?, block(1)?);
        match self.kind {
            ProductKind::Times if rows == m => Ok(Dim::from_iter([n, k])),
            ProductKind::Dot { .. } if rows == n => {
                Ok(Dim::from_iter([Dots::of(self.element, [n, m, k], is_same).partials(), m, k]))
            }
            _ => Err(Misfit::Shapes),
        }
    }

    pub fn recipe(self, arguments: &[CoreInput]) -> Recipe {
        let [x, y] = [&arguments[0], &arguments[1]];
        Recipe { product: self, is_same: x.id == y.id, n: x.dim[0], m: x.dim[1], k: y.dim[1] }
    }

    fn conjugates(self) -> bool {
        self.kind == ProductKind::Dot { conjugates: true }
    }
}

impl fmt::Display for Product {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.kind {
            ProductKind::Dot { conjugates: true } => "block_dotc",
            ProductKind::Dot { conjugates: false } => "block_dotu",
            ProductKind::Times => "block_mul",
        })
    }
}

impl Recipe {
    pub fn intake(&self, argument: usize) -> Intake {
        // With one panel, the block that makes a row of X·S is the only one that reads that row of X.
        match (self.product.kind, argument) {
            (ProductKind::Times, 0) if self.k <= PANEL && self.k == self.m => {
                Intake::BeforeItsResult
            }
            _ => Intake::Repeatedly,
        }
    }

    pub fn arranged(self, factors: Vec<Program>, after: Program) -> Box<dyn Loop> {
        Box::new(Multiplying { recipe: self, factors, after })
    }

    fn dots(&self) -> Option<Dots> {
        let Self { product, n, m, k, is_same } = *self;
        (product.kind != ProductKind::Times).then(|| Dots::of(product.element, [n, m, k], is_same))
    }
}

impl Loop for Multiplying {
    fn summary(&self) -> String {
        let Recipe { product, n, m, k, .. } = self.recipe;
        format!("{product} of {n} rows, with {m} and {k} columns")
    }

    fn programs(&self) -> Vec<&Program> {
        self.factors.iter().chain([&self.after]).collect()
    }

    fn own_work(&self) -> f64 {
        let Recipe { n, m, k, .. } = self.recipe;
        4.0 * n as f64 * m as f64 * k as f64
    }

    fn write(&self, writer: &mut Writer) -> Geometry {
        let Self { recipe, after, .. } = self;
        if let Some(dots) = recipe.dots() {
            return writer.dots(self, &dots);
        }
        let [down, across] =
            FACTOR_AXES.map(|axis| slowness(after.cursors[after.stores[0].0].strides[axis]));
        writer.times(self, &Times::of(recipe.product.element, [recipe.m, recipe.k], across < down))
    }

    unsafe fn interpret(&self, context: &Context) {
        // SAFETY: the caller's conditions, and the factors have the type that each arm names.
        unsafe {
            match (self.recipe.dots(), self.recipe.product.element) {
                (Some(dots), ElementKind::Complex32) => {
                    cpu::dots::<Complex32>(self, &dots, context)
                }
                (Some(dots), _) => cpu::dots::<Complex64>(self, &dots, context),
                (None, ElementKind::Complex32) => cpu::times::<Complex32>(self, context),
                (None, _) => cpu::times::<Complex64>(self, context),
            }
        }
    }
}
