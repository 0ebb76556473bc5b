//! The scheduler. It alone decides which values are stored, and which pass computes each.
//!
//! 1. [`writes`] lists what must reach the caller's memory.
//! 2. [`cut`] walks the graph backwards, and cuts it into *fragments*: at a collective, where a kernel
//!    would grow too large, and where computing a value again would cost more than storing it. It need not
//!    cut at a collective that can be held on the chip, which [`pencils`] works out.
//! 3. [`group`] deals the fragments out to as few passes as it can. A value whose users all share its pass
//!    stays in registers after all.
//! 4. [`storage`] gives each write a pass in which it overwrites nothing that is still to be read, and a
//!    temporary to each value that a later pass needs.
//!
//! None of this changes a bit of any result. Each step takes time in proportion to the programs that result.

mod cut;
mod estimates;
mod group;
mod leads;
mod pencils;
mod storage;
mod writes;

pub use estimates::Costs;
pub use pencils::Pencil;

use super::cores::Recipe;
use super::graph::Id;
use super::program::Base;
use super::shape::Shaped;
use super::types::Dim;
use crate::region::MAX_AXES;
use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

pub struct Schedule {
    pub shaped: Shaped,
    pub passes: Vec<Scheduled>,
    /// For each value that later passes read: the pass that computes it, and where that leaves it.
    pub stored: FxHashMap<Id, (usize, Storage)>,
    /// The bytes of each temporary.
    pub temporaries: Vec<u128>,
}

/// A pass, before it is lowered.
pub struct Scheduled {
    /// The shape that a pass with no core runs over.
    pub dim: Dim,
    /// For a pass over pencils, the pencils of `dim`. All its stores are then in the last program, and lowering finds
    /// the collectives that it holds.
    pub pencil: Option<Pencil>,
    pub core: Option<Recipe>,
    /// The nodes that the core computes.
    pub collectives: Vec<Id>,
    /// What the first program before the core stores, and what the program after it does.
    pub stores: [Vec<(Id, Storage)>; 2],
}

/// Where a value's elements lie.
#[derive(Clone)]
pub struct Storage {
    pub base: Base,
    /// The offset of the first element. Both it and the strides are in elements.
    pub offset: isize,
    pub strides: ArrayVec<isize, MAX_AXES>,
}

/// Schedules a graph. `shrink` divides the limit on a kernel's size. Unless it is 1, no collective's result is held on
/// the chip for later steps.
pub fn schedule(mut shaped: Shaped, costs: Costs, shrink: usize) -> Schedule {
    let writes = writes::of(&mut shaped);
    let limit = estimates::Size::limit_for(&shaped).divided(shrink);
    let fragments = cut::fragments(&shaped, &writes, costs, limit, shrink == 1);
    let groups = group::grouped(&shaped, &fragments, &writes, limit);
    storage::finished(shaped, &fragments, groups, &writes)
}
