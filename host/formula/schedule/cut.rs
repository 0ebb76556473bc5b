//! Cutting a graph into fragments, each of which one program can compute from memory.
//!
//! The walk goes from the last node to the first. When it reaches a node, it knows every *use* of it:
//! which fragment wants it, and at which places. It then either lets each of those compute the node for
//! itself, which passes the uses on to the node's arguments, or makes the node a fragment of its own.

use super::estimates::{BYTE_COST, Costs, Size, Work, epilogues, works};
use super::leads::leads;
use super::writes::Write;
use crate::formula::cores::{CoreInput, Intake, Lead, Recipe};
use crate::formula::graph::{Id, IndexMap, Move, Step};
use crate::formula::shape::Shaped;
use crate::formula::types::{elements, squeezed};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// The most instructions that may be written out again for one node, however small the arrays are.
/// Without this, a chain of steps that each use the last one twice would grow exponentially.
const MOST_REPEATED: f64 = 512.0;

pub struct Fragment {
    /// The node that it computes.
    pub root: Id,
    /// If that is a collective, the fragment is its arguments' programs and this core.
    pub core: Option<Recipe>,
    pub size: Size,
    pub reads: Vec<Read>,
}

/// A fragment's need for an operand, or for the root of another fragment.
pub struct Read {
    pub source: Id,
    pub access: Access,
    pub intake: Intake,
}

/// Which elements of a node a fragment wants, for each element of its own.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Access {
    /// Element k for element k, both counted row-major.
    InOrder,
    Map(Rc<IndexMap>),
    /// Something less regular. Equal numbers stand for equal accesses.
    Other(usize),
}

struct Use {
    fragment: usize,
    /// Which of its core's arguments, if it has a core.
    argument: usize,
    access: Access,
    /// How many elements it will compute or load.
    elements: f64,
}

struct Cutter<'a> {
    shaped: &'a Shaped,
    costs: Costs,
    limit: Size,
    works: Vec<Work>,
    epilogues: Vec<bool>,
    leads: Vec<Lead>,
    fragments: Vec<Fragment>,
    /// Of each node that the walk has not reached.
    uses: Vec<Vec<Use>>,
    known_uses: FxHashSet<(Id, usize, usize, Access)>,
    others: usize,
}

/// Each fragment follows those that it reads.
pub fn fragments(shaped: &Shaped, writes: &[Write], costs: Costs, limit: Size) -> Vec<Fragment> {
    let mut cutter = Cutter {
        shaped,
        costs,
        limit,
        works: works(shaped),
        epilogues: epilogues(shaped),
        leads: leads(shaped),
        fragments: Vec::new(),
        uses: (0..shaped.len()).map(|_| Vec::new()).collect(),
        known_uses: FxHashSet::default(),
        others: 0,
    };
    let written: FxHashSet<_> = writes.iter().map(|write| write.value).collect();
    for id in (0..shaped.len()).rev() {
        let mut uses = std::mem::take(&mut cutter.uses[id]);
        uses.sort_by_key(|own| own.fragment);
        match shaped.step(id) {
            _ if uses.is_empty() && !written.contains(&id) => {}
            Step::Captured(..) | Step::Constant(..) | Step::Range(_) => {}
            Step::Input(_) => cutter.read(id, uses),
            Step::Collective(_) => cutter.cut(id, uses),
            _ if written.contains(&id) || cutter.should_cut(id, &uses) => cutter.cut(id, uses),
            _ => uses.into_iter().for_each(|own| cutter.compute(id, own)),
        }
    }
    cutter.fragments.reverse();
    cutter.fragments
}

impl Fragment {
    pub fn limit(&self, limit: Size) -> Size {
        limit.unrolled(self.core.as_ref().map_or(1, Recipe::unrolling))
    }

    /// The node whose shape one of its programs runs over.
    pub fn space(&self, shaped: &Shaped, argument: usize) -> Id {
        if self.core.is_some() { shaped.graph.arguments(self.root)[argument] } else { self.root }
    }
}

impl Cutter<'_> {
    fn should_cut(&self, id: Id, uses: &[Use]) -> bool {
        // A map costs nothing, so its argument is the one to decide on.
        if self.shaped.map_of(id).is_some() {
            return false;
        }
        let ends_an_epilogue = self.epilogues[id]
            && uses.iter().any(|own| {
                own.access != Access::InOrder
                    || self.intake(own) != Intake::Once
                    || self.fragments[own.fragment].core.is_some()
            });
        ends_an_epilogue
            || self.is_cheaper_stored(id, uses)
            || self.would_outgrow_a_kernel(id, uses)
    }

    fn is_cheaper_stored(&self, id: Id, uses: &[Use]) -> bool {
        let (work, count) = (self.works[id], elements(&self.shaped.dims[id]) as f64);
        let usual = || uses.iter().filter(|own| self.intake(own) != Intake::Rarely);
        if (usual().count() as f64 - 1.0) * work.instructions > MOST_REPEATED {
            return true;
        }
        let again = usual().map(|own| own.elements).sum::<f64>() - count;
        if again <= 0.0 {
            return false;
        }
        // Uses within one fragment meet in a cache, so memory is read once for each fragment.
        let readers = uses.chunk_by(|one, other| one.fragment == other.fragment).count() as f64;
        let reloaded = (readers - 1.0).min(again / count) * work.bytes;
        let computing = again * (work.instructions - self.costs.hidden) + reloaded * BYTE_COST;

        // A user that takes it in order can store it on the way, and needs no load.
        let has_a_host =
            usual().any(|own| own.access == Access::InOrder && self.intake(own) == Intake::Once);
        let (trips, pass) =
            if has_a_host { (readers, 0.0) } else { (readers + 1.0, self.costs.pass) };
        computing > trips * count * self.shaped.element_bytes(id) as f64 * BYTE_COST + pass
    }

    fn would_outgrow_a_kernel(&self, id: Id, uses: &[Use]) -> bool {
        uses.chunk_by(|one, other| one.fragment == other.fragment).any(|uses| {
            let fragment = &self.fragments[uses[0].fragment];
            let grown = uses.iter().fold(fragment.size, |size, own| {
                let loads = self
                    .shaped
                    .graph
                    .arguments(id)
                    .iter()
                    .map(|&argument| self.load(argument, own));
                loads.fold(
                    size - self.load(id, own) + Size::of_step(self.shaped, id),
                    |size, load| size + load,
                )
            });
            !grown.fits(fragment.limit(self.limit))
        })
    }

    /// Makes a node the root of a fragment, which its users read.
    fn cut(&mut self, id: Id, uses: Vec<Use>) {
        self.read(id, uses);
        let (shaped, fragment) = (self.shaped, self.fragments.len());
        let whole = |argument, node: Id| Use {
            fragment,
            argument,
            access: Access::InOrder,
            elements: elements(&shaped.dims[node]) as f64,
        };
        let size = Size::of_store(squeezed(&shaped.dims[id]).len());
        self.fragments.push(Fragment { root: id, core: None, size, reads: Vec::new() });
        if let Step::Collective(collective) = shaped.step(id) {
            let arguments = shaped.graph.arguments(id);
            let described = arguments.iter().map(|&id| CoreInput {
                id,
                dim: &shaped.dims[id],
                lead: &self.leads[id],
            });
            self.fragments[fragment].core = Some(collective.recipe(&Vec::from_iter(described)));
            arguments
                .iter()
                .enumerate()
                .for_each(|(k, &argument)| self.want(argument, whole(k, argument)));
        } else {
            self.fragments[fragment].size = size + self.load(id, &whole(0, id));
            self.compute(id, whole(0, id));
        }
    }

    fn read(&mut self, source: Id, uses: Vec<Use>) {
        for own in uses {
            let intake = self.intake(&own);
            self.fragments[own.fragment].reads.push(Read { source, access: own.access, intake });
        }
    }

    /// Has a fragment compute a node where it would have loaded it.
    fn compute(&mut self, id: Id, own: Use) {
        let (shaped, load) = (self.shaped, self.load(id, &own));
        let size = &mut self.fragments[own.fragment].size;
        *size = *size - load + Size::of_step(shaped, id);
        for (k, &argument) in shaped.graph.arguments(id).iter().enumerate() {
            // An overlay's part counts only where it shows, so that joining values never costs a pass.
            let shown = match shaped.graph.move_of(id) {
                Some(Move::Overlay(part)) if k == 1 => {
                    elements(&part.dim) as f64 / elements(&shaped.dims[id]).max(1) as f64
                }
                _ => 1.0,
            };
            let access = self.access(id, k, &own);
            self.want(argument, Use { access, elements: own.elements * shown, ..own });
        }
    }

    /// How a use of a node reaches its argument with this number.
    fn access(&mut self, id: Id, k: usize, own: &Use) -> Access {
        let (shaped, argument) = (self.shaped, self.shaped.graph.arguments(id)[k]);
        let space = &shaped.dims[self.fragments[own.fragment].space(shaped, own.argument)];
        match (shaped.step(id), shaped.graph.move_of(id), &own.access) {
            (Step::Function(_), ..) => own.access.clone(),
            (.., Access::InOrder) if shaped.reads_in_order(id, argument) => Access::InOrder,
            (_, Some(Move::Map(map)), Access::InOrder) if map.dim == *space => {
                Access::Map(map.clone().into())
            }
            (_, Some(Move::Map(map)), Access::Map(outer)) => Access::Map(outer.after(map).into()),
            (_, Some(Move::Overlay(_)), _) if k == 0 => own.access.clone(),
            _ => {
                self.others += 1;
                Access::Other(self.others)
            }
        }
    }

    /// Until the walk reaches a node, each use of it counts as a load.
    fn want(&mut self, id: Id, own: Use) {
        if self.known_uses.insert((id, own.fragment, own.argument, own.access.clone())) {
            let load = self.load(id, &own);
            self.fragments[own.fragment].size = self.fragments[own.fragment].size + load;
            self.uses[id].push(own);
        }
    }

    fn load(&self, id: Id, own: &Use) -> Size {
        let space = self.fragments[own.fragment].space(self.shaped, own.argument);
        Size::of_load(
            self.shaped,
            id,
            self.shaped.dims[space].iter().filter(|&&len| len != 1).count(),
        )
    }

    fn intake(&self, own: &Use) -> Intake {
        self.fragments[own.fragment]
            .core
            .as_ref()
            .map_or(Intake::Once, |core| core.intake(own.argument))
    }
}
