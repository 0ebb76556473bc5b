//! The core of sums and searches along any axes.

pub mod cpu;
mod kernel;
mod merges;
mod rounds;
pub mod sources;
mod stash;
mod team;

use super::{CoreInput, Intake, Misfit};
use crate::description::TotalDescription;
use crate::formula::types::{Axes, Dim, Type};
use argand_kernels::formula::GROUP;
pub use merges::Running;
use std::fmt;
pub use team::Team;

pub const UNROLLING: usize = GROUP;

/// The most totals in one pass. Each takes registers.
const MOST_TOTALS: usize = 16;

/// A reduction along some axes. Its first argument is the terms. An optional second argument is the *gate*: a truth
/// value for each total, which is true if that total will not be used. Such a total may have any value, and is usually
/// not computed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reduction {
    pub total: &'static TotalDescription,
    pub axes: Axes,
    /// Whether a total of no terms is an error.
    pub needs_a_term: bool,
}

#[derive(Clone)]
pub struct Recipe {
    pub totals: Vec<&'static TotalDescription>,
    /// The shape of the terms without its axes of length 1, with the fastest of row-major order first.
    pub space: Dim,
    pub team: Team,
    pub is_gated: bool,
}

/// The type of what each element adds to a total.
pub fn term_type(total: &TotalDescription) -> Type {
    let kind = total.name.1;
    if total.term_bytes == kind.size() { Type::number(kind) } else { Type::Pair(kind, kind) }
}

impl Reduction {
    pub fn new(total: &'static TotalDescription, axes: Axes) -> Self {
        Self { total, axes, needs_a_term: false }
    }

    pub fn type_of(self, arguments: &[Type]) -> Option<Type> {
        let fits =
            matches!(*arguments, [terms] | [terms, Type::TRUTH] if terms == term_type(self.total));
        Type::of_results(self.total.results).filter(|_| fits)
    }

    pub fn dim(self, arguments: &[&Dim]) -> Result<Dim, Misfit> {
        if let Some(axis) = self.axes.highest().filter(|&axis| axis >= arguments[0].len()) {
            return Err(Misfit::NoSuchAxis(axis));
        }
        match self.axes.split(arguments[0]) {
            (0, _) if self.needs_a_term => Err(Misfit::NoElements),
            (_, kept) if arguments.get(1).is_some_and(|gate| **gate != kept) => Err(Misfit::Shapes),
            (_, kept) => Ok(kept),
        }
    }

    pub fn recipe(self, arguments: &[CoreInput]) -> Recipe {
        let (CoreInput { dim, lead, .. }, is_gated) = (&arguments[0], arguments.len() > 1);
        let axis = |axis: usize| team::Axis {
            len: dim[axis],
            is_reduced: self.axes.has(axis),
            stride: lead.strides[axis],
            widest: lead.widest[axis].into(),
        };
        let axes: Vec<_> = (0..dim.len()).rev().filter(|&axis| dim[axis] != 1).map(axis).collect();
        let team = Team::of(&axes, self.total.bytes, is_gated);
        Recipe {
            totals: vec![self.total],
            space: axes.iter().map(|axis| axis.len).collect(),
            team,
            is_gated,
        }
    }
}

impl fmt::Display for Reduction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} over {} of", self.total.name.0, self.axes)
    }
}

impl Recipe {
    pub fn intake(&self, argument: usize) -> Intake {
        match (self.is_gated, argument) {
            (false, _) => Intake::Once,
            (true, 0) => Intake::Rarely,
            (true, _) => Intake::Repeatedly,
        }
    }

    pub fn joined(&self, other: &Self) -> Option<Self> {
        let team = self
            .team_for_both(other)
            .filter(|_| self.totals.len() + other.totals.len() <= MOST_TOTALS)?;
        Some(Self {
            totals: [&self.totals[..], &other.totals].concat(),
            team: team.clone(),
            ..self.clone()
        })
    }

    /// A team that gives the totals of each recipe the bits that its own would.
    fn team_for_both<'a>(&'a self, other: &'a Self) -> Option<&'a Team> {
        let has_same_axes = self.space == other.space && self.team.reduces_the_axes_of(&other.team);
        if !has_same_axes || self.is_gated || other.is_gated {
            None
        } else if !other.depends_on_order() || self.team.adds_like(&other.team) {
            Some(&self.team)
        } else {
            (!self.depends_on_order()).then_some(&other.team)
        }
    }

    /// Whether the order of the terms can change any total's bits. It cannot for a search, which breaks ties by the
    /// terms' numbers, or for a sum of integers.
    pub fn depends_on_order(&self) -> bool {
        self.totals.iter().any(|total| total.depends_on_order)
    }
}
