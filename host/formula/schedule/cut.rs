//! Cutting a graph into fragments, each of which one program can compute from memory.
//!
//! The walk goes from the last node to the first. When it reaches a node, it knows every *use* of it:
//! which fragment wants it, and at which places. It then either lets each of those compute the node for
//! itself, which passes the uses on to the node's arguments, or makes the node a fragment of its own.

use super::estimates::{BYTE_COST, Costs, Size, Work, epilogues, works};
use super::leads::leads;
use super::pencils::{Holding, Pencil, crossing, fits_whole, held_by, holdings};
use super::writes::Write;
use crate::formula::cores::{CoreInput, Intake, Lead, Recipe};
use crate::formula::graph::{Id, IndexMap, Move, Step};
use crate::formula::shape::Shaped;
use crate::formula::types::{elements, sort_by_key, squeezed};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// The most instructions that may be written out again for one node, however small the arrays are.
/// Without this, a chain of steps that each use the last one twice would grow exponentially.
const MOST_REPEATED: f64 = 512.0;

pub struct Fragment {
    /// The node that it computes.
    pub root: Id,
    /// If the root is a collective, its core. The fragment is then that core and the programs of its arguments.
    pub core: Option<Recipe>,
    /// A fragment with no core may instead run over these pencils of its root, computing a chain of `held` collectives
    /// on the chip.
    pub pencil: Option<Pencil>,
    pub held: usize,
    pub size: Size,
    pub reads: Vec<Read>,
}

/// A fragment's read of an operand, or of the root of another fragment.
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
    /// Any less regular access. Two such accesses are the same if their numbers are equal.
    Other(usize),
}

#[derive(Clone)]
struct Use {
    fragment: usize,
    /// If the fragment has a core, the argument that this use belongs to. Otherwise, the number of held collectives
    /// between the node and the fragment's root.
    argument: usize,
    access: Access,
    /// How many elements it will compute or load.
    elements: f64,
    /// Set if each of the fragment's pencils needs only one pencil of the node.
    track: Option<Track>,
}

#[derive(Clone, Copy)]
struct Track {
    pencil: Pencil,
    /// Identifies the moves on the way. Uses with equal routes want the same pencils.
    route: usize,
    /// How many of the node's pencils are wanted.
    pencils: f64,
    /// The flags of `Crossing`, combined over all the steps since the last held collective.
    is_straight: bool,
    may_leave: bool,
}

struct Cutter<'a> {
    shaped: &'a Shaped,
    costs: Costs,
    limit: Size,
    works: Vec<Work>,
    epilogues: Vec<bool>,
    leads: Vec<Lead>,
    holdings: Vec<Option<Holding>>,
    /// Interns routes: the route that results from taking a (route, node, argument) step.
    routes: FxHashMap<(usize, Id, usize), usize>,
    fragments: Vec<Fragment>,
    /// The uses found so far of each node that the walk has not reached.
    uses: Vec<Vec<Use>>,
    known_uses: FxHashSet<(Id, usize, usize, Access)>,
    others: usize,
}

/// Cuts the graph into fragments. Each comes after the fragments that it reads.
pub fn fragments(
    shaped: &Shaped,
    writes: &[Write],
    costs: Costs,
    limit: Size,
    may_hold: bool,
) -> Vec<Fragment> {
    let mut holdings = holdings(shaped, costs.target.shared_bytes);
    for (id, holding) in holdings.iter_mut().enumerate() {
        *holding = holding.filter(|holding| may_hold || holding.collective == id);
    }
    let mut cutter = Cutter {
        shaped,
        costs,
        limit,
        works: works(shaped),
        epilogues: epilogues(shaped),
        leads: leads(shaped),
        holdings,
        routes: FxHashMap::default(),
        fragments: Vec::new(),
        uses: (0..shaped.len()).map(|_| Vec::new()).collect(),
        known_uses: FxHashSet::default(),
        others: 0,
    };
    let written: FxHashSet<_> = writes.iter().map(|write| write.value).collect();
    for id in (0..shaped.len()).rev() {
        let mut uses = std::mem::take(&mut cutter.uses[id]);
        sort_by_key(&mut uses, |own| own.fragment);
        match shaped.step(id) {
            _ if uses.is_empty() && !written.contains(&id) => {}
            Step::Captured(..) | Step::Constant(..) | Step::Range(_) | Step::Table(_) => {}
            Step::Input(_) => cutter.read(id, uses),
            Step::Collective(_)
                if may_hold && !written.contains(&id) && cutter.can_hold(id, &uses) =>
            {
                cutter.hold(id, &uses)
            }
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
        limit.around(self.core.as_ref(), self.pencil.is_some())
    }

    /// The node whose shape one of its programs runs over.
    pub fn space(&self, shaped: &Shaped, argument: usize) -> Id {
        if self.core.is_some() { shaped.graph.arguments(self.root)[argument] } else { self.root }
    }
}

impl Cutter<'_> {
    fn should_cut(&self, id: Id, uses: &[Use]) -> bool {
        // A map costs nothing, so the decision is left to its argument.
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
            || self.ends_a_chain(id, uses)
            || self.is_cheaper_stored(id, uses)
            || self.would_outgrow_a_kernel(id, uses)
    }

    /// Whether this is the last value that a held collective's pass can compute for these uses. Such a value is stored
    /// instead of the collective's result, unless it is much larger.
    fn ends_a_chain(&self, id: Id, uses: &[Use]) -> bool {
        let bytes =
            |id: Id| elements(&self.shaped.dims[id]) as f64 * self.shaped.element_bytes(id) as f64;
        let is_in_order =
            self.shaped.graph.arguments(id).iter().all(|&own| self.shaped.reads_in_order(id, own));
        self.holdings[id].is_some_and(|Holding { collective, pencil, is_the_only_way, .. }| {
            is_in_order
                && is_the_only_way
                && bytes(id) <= 1.5 * bytes(collective)
                && self.common_track(id, uses, pencil).is_none()
        })
    }

    /// The track that all the uses share, if they are all in one program and it wants each of these pencils at most
    /// once.
    fn common_track(&self, id: Id, uses: &[Use], pencil: Pencil) -> Option<Track> {
        let (first, mut common) = (uses.first()?, uses[0].track?);
        for own in uses {
            let track =
                own.track.filter(|track| (track.pencil, track.route) == (pencil, common.route))?;
            ((own.fragment, own.argument) == (first.fragment, first.argument)).then_some(())?;
            common.is_straight &= track.is_straight;
        }
        // The count is a rounded float, so the comparison has a tolerance.
        (common.pencils <= 1.001 * pencil.count(&self.shaped.dims[id])).then_some(common)
    }

    fn can_hold(&self, id: Id, uses: &[Use]) -> bool {
        let Some(track) =
            held_by(self.shaped, id).and_then(|pencil| self.common_track(id, uses, pencil))
        else {
            return false;
        };
        uses[0].argument == self.fragments[uses[0].fragment].held
            && (track.is_straight || fits_whole(self.shaped, id, self.costs.target.shared_bytes))
            && !self.would_outgrow_a_kernel(id, &uses[..1])
    }

    /// Makes the fragment of these uses compute a collective on the chip, once for all of them.
    fn hold(&mut self, id: Id, uses: &[Use]) {
        let (shaped, first, argument) = (self.shaped, &uses[0], self.shaped.graph.arguments(id)[0]);
        let track = first.track.expect("it can be held");
        let size =
            uses.iter().fold(Size::of_step(shaped, id), |size, own| size - self.load(id, own));
        let fragment = &mut self.fragments[first.fragment];
        (fragment.size, fragment.held) = (fragment.size + size, fragment.held + 1);

        let is_in_order = shaped.dims[argument] == shaped.dims[id]
            && uses.iter().all(|own| own.access == Access::InOrder);
        let access = if is_in_order { Access::InOrder } else { self.other_access() };
        let pencil = Pencil::whole(&shaped.dims[argument], track.pencil.axis);
        let own = Use {
            argument: first.argument + 1,
            access,
            elements: track.pencils * pencil.len as f64,
            track: Some(Track { pencil, is_straight: true, may_leave: false, ..track }),
            ..*first
        };
        self.want(argument, own);
    }

    /// Follows a use's pencils from a node to its argument k.
    fn track(&mut self, id: Id, k: usize, own: Track) -> Option<Track> {
        let step = crossing(self.shaped, id, k, own.pencil)
            .filter(|step| !(step.must_stay && own.may_leave))?;
        let next = self.routes.len() + 1;
        Some(Track {
            pencil: step.pencil,
            route: if step.keeps_pencils {
                own.route
            } else {
                *self.routes.entry((own.route, id, k)).or_insert(next)
            },
            pencils: own.pencils * step.shown,
            is_straight: own.is_straight && step.is_straight,
            may_leave: own.may_leave || step.may_leave,
        })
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

        // A reader that takes the value once and in order can store it as a side effect, with no extra pass or load.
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
        let pencil = self.holdings[id].map(|holding| holding.pencil);
        let track = pencil.map(|pencil| Track {
            pencil,
            route: 0,
            pencils: pencil.count(&shaped.dims[id]),
            is_straight: true,
            may_leave: false,
        });
        let whole = |argument, node: Id| Use {
            fragment,
            argument,
            access: Access::InOrder,
            elements: elements(&shaped.dims[node]) as f64,
            track,
        };
        let size = Size::of_store(squeezed(&shaped.dims[id]).len());
        self.fragments.push(Fragment {
            root: id,
            core: None,
            pencil,
            held: 0,
            size,
            reads: Vec::new(),
        });
        if let (Step::Collective(collective), None) = (shaped.step(id), pencil) {
            let arguments = shaped.graph.arguments(id);
            let described = arguments.iter().map(|&id| CoreInput {
                id,
                ty: shaped.graph.nodes[id].ty,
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
            match shaped.step(id) {
                Step::Collective(_) => self.hold(id, &[whole(0, id)]),
                _ => self.compute(id, whole(0, id)),
            }
        }
    }

    fn read(&mut self, source: Id, uses: Vec<Use>) {
        for own in uses {
            let intake = self.intake(&own);
            self.fragments[own.fragment].reads.push(Read { source, access: own.access, intake });
        }
    }

    /// Makes a fragment compute a node instead of loading it, which passes the use on to the node's arguments.
    fn compute(&mut self, id: Id, own: Use) {
        let (shaped, load) = (self.shaped, self.load(id, &own));
        let size = &mut self.fragments[own.fragment].size;
        *size = *size - load + Size::of_step(shaped, id);
        for (k, &argument) in shaped.graph.arguments(id).iter().enumerate() {
            // An overlay's part is counted only where it is visible, so that concatenating values never costs a pass.
            let shown = match shaped.graph.move_of(id) {
                Some(Move::Overlay(part)) if k == 1 => {
                    elements(&part.dim) as f64 / elements(&shaped.dims[id]).max(1) as f64
                }
                _ => 1.0,
            };
            let (access, track) =
                (self.access(id, k, &own), own.track.and_then(|track| self.track(id, k, track)));
            self.want(argument, Use { access, elements: own.elements * shown, track, ..own });
        }
    }

    /// The access to a node's argument k that results from a use of the node.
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
            _ => self.other_access(),
        }
    }

    fn other_access(&mut self) -> Access {
        self.others += 1;
        Access::Other(self.others)
    }

    /// Records a use of a node. Until the walk reaches that node, the use counts as a load in the fragment's size.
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
        match &self.fragments[own.fragment].core {
            Some(core) => core.intake(own.argument),
            None if own.argument > 0 => Intake::BeforeItsResult,
            None => Intake::Once,
        }
    }
}
