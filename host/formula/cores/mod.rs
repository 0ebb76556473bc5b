//! The cores: the loops that run a pass's programs, each with its PTX and its CPU twin side by side.
//!
//! A collective step, whose result needs many elements, has a core. So the contract is:
//!
//! - A [`Collective`] is the step in a graph. It gives its result's type and shape.
//! - From the shapes and strides of its arguments it makes a [`Recipe`]: plain data that fixes the order
//!   of its arithmetic, and tells the scheduler how it takes each argument in.
//! - A [`Pass`] has a program before the core for each argument, and one program after it.
//! - The recipe [arranges](arranged) that into a [`Loop`], which both backends run.
//!
//! A core that works [pencil by pencil](Collective::pencil_axis) differs in two ways. It holds its result on the
//! chip, where a program may read any element of it. And a pass may have a chain of them, with a program before each.
//!
//! Filters and scans share the loops of [`tiled`].
//!
//! A new core is a folder here, and a variant of the two enums below. Only `derive` and `expand` name one too.

mod contract;
mod elementwise;
mod filter;
mod product;
mod reduction;
mod scan;
mod scatter;
mod tiled;
mod transform;

pub use contract::{CoreInput, Intake, Lead, Loop, Misfit, Site, Target};
pub use filter::{Filter, FilterKind};
pub use product::{Product, ProductKind};
pub use reduction::{Reduction, term_type};
pub use scan::{Scan, ScanKind};
pub use scatter::{FixedPoint, Scatter, ScatterKind};
pub use transform::{
    LONGEST, Precision, Scaling, Transform, TransformKind, longest_on_chip, prime_factors,
    radices_of, room_for_elements,
};

use super::program::Program;
use super::types::{Dim, Type};
use std::collections::VecDeque;
use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Collective {
    Reduction(Reduction),
    Product(Product),
    Transform(Transform),
    Filter(Filter),
    Scan(Scan),
    Scatter(Scatter),
}

#[derive(Clone)]
pub enum Recipe {
    Reduction(reduction::Recipe),
    Product(product::Recipe),
    Transforms(Vec<transform::Link>),
    Filter(Filter),
    Scan(Scan),
    Scatter(scatter::Recipe),
}

/// One trip through memory.
pub struct Pass {
    /// The prologues. There is one for each argument of the core, which runs over that argument's shape, and yields
    /// that argument for every collective in the pass. A pass with no core has one, which yields nothing. A chain has
    /// one for each of its collectives.
    pub before: Vec<Program>,
    pub core: Option<Recipe>,
    /// The epilogue, which runs over the shape of the core's result.
    pub after: Program,
    /// Whether it writes an output that overlaps an input. All earlier passes must then have ended.
    pub overwrites_an_input: bool,
}

impl Pass {
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.before.iter().chain([&self.after])
    }
}

impl Collective {
    /// `None` if it does not take arguments of these types.
    pub fn type_of(self, arguments: &[Type]) -> Option<Type> {
        match self {
            Self::Reduction(reduction) => reduction.type_of(arguments),
            Self::Product(product) => product.type_of(arguments),
            Self::Transform(transform) => transform.type_of(arguments),
            Self::Filter(filter) => filter.type_of(arguments),
            Self::Scan(scan) => scan.type_of(arguments),
            Self::Scatter(scatter) => scatter.type_of(arguments),
        }
    }

    /// The shape of its result. `are_same` says that it has two arguments, and that they are the same value.
    pub fn dim(self, arguments: &[&Dim], are_same: bool) -> Result<Dim, Misfit> {
        match self {
            Self::Reduction(reduction) => reduction.dim(arguments),
            Self::Product(product) => product.dim(arguments, are_same),
            Self::Transform(transform) => transform.dim(arguments[0]),
            Self::Filter(filter) => filter.dim(arguments[0], arguments[1]),
            Self::Scan(scan) => scan.dim(arguments),
            Self::Scatter(scatter) => scatter.dim(arguments[0], arguments[1]),
        }
    }

    /// The axis of its pencils, if each pencil of its result follows from the same pencil of its one argument.
    pub fn pencil_axis(self) -> Option<usize> {
        if let Self::Transform(transform) = self { Some(transform.axis.into()) } else { None }
    }

    pub fn recipe(self, arguments: &[CoreInput]) -> Recipe {
        match self {
            Self::Reduction(reduction) => Recipe::Reduction(reduction.recipe(arguments)),
            Self::Product(product) => Recipe::Product(product.recipe(arguments)),
            Self::Transform(transform) => {
                Recipe::Transforms(vec![transform.link(arguments[0].dim)])
            }
            Self::Filter(filter) => Recipe::Filter(filter),
            Self::Scan(scan) => Recipe::Scan(scan),
            Self::Scatter(scatter) => Recipe::Scatter(scatter.recipe(arguments)),
        }
    }
}

impl fmt::Display for Collective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reduction(reduction) => reduction.fmt(f),
            Self::Product(product) => product.fmt(f),
            Self::Transform(transform) => transform.fmt(f),
            Self::Filter(filter) => filter.fmt(f),
            Self::Scan(scan) => scan.fmt(f),
            Self::Scatter(scatter) => scatter.fmt(f),
        }
    }
}

impl Recipe {
    pub fn intake(&self, argument: usize) -> Intake {
        match self {
            Self::Reduction(recipe) => recipe.intake(argument),
            Self::Product(recipe) => recipe.intake(argument),
            Self::Transforms(_) | Self::Scan(_) => Intake::BeforeItsResult,
            Self::Filter(_) => Intake::Repeatedly,
            Self::Scatter(_) => Intake::Once,
        }
    }

    /// About how many elements a thread takes at once. The size limit of the core's programs is divided by this.
    pub fn unrolling(&self) -> usize {
        match self {
            Self::Reduction(_) => reduction::UNROLLING,
            Self::Product(_) => product::UNROLLING,
            Self::Scatter(_) => scatter::UNROLLING,
            Self::Transforms(_) | Self::Filter(_) | Self::Scan(_) => 1,
        }
    }

    /// The recipe that does this one's work and then the other's in one pass, with the bits of each.
    pub fn joined(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Reduction(ours), Self::Reduction(theirs)) => {
                ours.joined(theirs).map(Self::Reduction)
            }
            (Self::Transforms(ours), Self::Transforms(theirs)) => {
                Some(Self::Transforms([&ours[..], theirs].concat()))
            }
            (Self::Scatter(ours), Self::Scatter(theirs)) => ours.joined(theirs).map(Self::Scatter),
            _ => None,
        }
    }
}

/// Takes the first of these passes, and gives its loops: usually just one. A core may also take later passes, and fuse
/// them into its loop.
pub fn arranged(passes: &mut VecDeque<Pass>, site: &mut Site) -> Option<Vec<Box<dyn Loop>>> {
    let Pass { mut before, core, after, overwrites_an_input } = passes.pop_front()?;
    Some(match core {
        None => vec![elementwise::arranged(before.remove(0))],
        Some(Recipe::Reduction(recipe)) => vec![recipe.arranged(before, after, passes, site)],
        Some(Recipe::Product(recipe)) => vec![recipe.arranged(before, after)],
        Some(Recipe::Filter(filter)) => vec![filter.arranged(before, after)],
        Some(Recipe::Scan(scan)) => scan.arranged(before, after, site),
        Some(Recipe::Scatter(recipe)) => recipe.arranged(before, after, site),
        Some(Recipe::Transforms(links)) => {
            before.push(after);
            let later = if overwrites_an_input { &mut VecDeque::new() } else { passes };
            transform::arranged(links, before, later, site)
        }
    })
}
