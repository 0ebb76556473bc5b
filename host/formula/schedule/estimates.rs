//! The scheduler's cost model. All costs are in instructions.

use super::pencils::held_by;
use crate::formula::cores::{Recipe, Target};
use crate::formula::graph::{Function, Id, Move, Step};
use crate::formula::kernel::STATIC_SHARED_BYTES;
use crate::formula::program::{instructions_of, parameter_slots};
use crate::formula::shape::Shaped;
use crate::formula::types::{elements, squeezed};
use std::ops::{Add, Sub};

/// The costs that differ between the backends.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    /// The instructions that could run in the time that one more pass takes to start.
    pub pass: f64,
    /// The instructions for each element that run while the processor waits for memory anyway.
    pub hidden: f64,
    pub target: Target,
}

impl Costs {
    /// The costs for any card, which assume only the shared memory that a kernel can declare statically.
    pub const GPU: Self = Self::of_gpu(STATIC_SHARED_BYTES);
    pub const CPU: Self =
        Self { pass: 2e4, hidden: 16.0, target: Target { shared_bytes: 1 << 20, is_gpu: false } };

    /// The costs for a card whose blocks may have this much shared memory.
    pub const fn of_gpu(shared_bytes: usize) -> Self {
        Self { pass: 5e7, hidden: 40.0, target: Target { shared_bytes, is_gpu: true } }
    }
}

/// The instructions that could run in the time that a byte takes to move.
pub const BYTE_COST: f64 = 8.0;

/// What a held collective adds to a kernel's size. It is an overestimate, to keep chains short.
const HELD_INSTRUCTIONS: usize = 140;

/// How much of a kernel's room some nodes take.
#[derive(Clone, Copy, Default)]
pub struct Size {
    /// The instruction count. Beyond a few thousand a kernel compiles slowly, and fusing gains little, since its loads
    /// and stores are cheap beside its arithmetic.
    instructions: isize,
    /// The kernel parameters, in slots of 8 bytes.
    parameters: isize,
    /// The words that are loaded. Each takes a register.
    loaded: isize,
}

impl Size {
    /// The size limit of a kernel. Array elements raise it, because both the element and its members count while it is
    /// taken apart.
    pub fn limit_for(shaped: &Shaped) -> Self {
        let widest = shaped
            .graph
            .arrays
            .iter()
            .filter(|array| array.ty.numbers > 1)
            .map(|array| array.ty.size())
            .max();
        Self {
            instructions: 4096,
            parameters: 400,
            loaded: 128 + 3 * widest.unwrap_or(0).min(256) as isize / 4,
        }
    }

    pub fn divided(self, by: usize) -> Self {
        let (Self { instructions, parameters, loaded }, by) = (self, by as isize);
        Self { instructions: instructions / by, parameters: parameters / by, loaded: loaded / by }
    }

    /// The limit for the programs around a core. A thread runs several unrolled copies of each program, which share
    /// their parameters. In a pass over pencils it runs up to 32 copies, a few at a time.
    pub fn around(self, core: Option<&Recipe>, has_pencils: bool) -> Self {
        let Self { instructions, loaded, .. } = self.divided(core.map_or(1, Recipe::unrolling));
        match has_pencils {
            true => Self { instructions: instructions / 5, loaded: loaded / 2, ..self },
            false => Self { instructions, loaded, ..self },
        }
    }

    pub fn fits(self, limit: Self) -> bool {
        self.instructions <= limit.instructions
            && self.parameters <= limit.parameters
            && self.loaded <= limit.loaded
    }

    /// The size of loading a node's value, in a space with this many axes. A single number needs only a parameter.
    pub fn of_load(shaped: &Shaped, id: Id, axes: usize) -> Self {
        let bytes = shaped.element_bytes(id);
        match shaped.step(id) {
            Step::Captured(..) | Step::Constant(..) => {
                Self { parameters: parameter_slots(bytes) as isize, ..Self::default() }
            }
            _ => Self {
                instructions: 2,
                parameters: 2 + axes as isize,
                loaded: bytes.div_ceil(4) as isize,
            },
        }
    }

    pub fn of_store(axes: usize) -> Self {
        Self { instructions: 2, parameters: 2 + axes as isize, loaded: 0 }
    }

    /// The size of a node's own step, without its arguments.
    pub fn of_step(shaped: &Shaped, id: Id) -> Self {
        let parameters = match (shaped.step(id), shaped.graph.move_of(id)) {
            (Step::Gather(_), _) | (_, Some(Move::Roll { .. } | Move::Overlay(_))) => 4,
            (Step::Collective(_), _) => 2 + 3 * shaped.dims[id].len() as isize,
            (_, Some(Move::Reshape(dim))) => 2 * squeezed(dim).len() as isize,
            _ => 0,
        };
        Self { instructions: instructions(shaped, id) as isize, parameters, loaded: 0 }
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            instructions: self.instructions + other.instructions,
            parameters: self.parameters + other.parameters,
            loaded: self.loaded + other.loaded,
        }
    }
}

impl Sub for Size {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            instructions: self.instructions - other.instructions,
            parameters: self.parameters - other.parameters,
            loaded: self.loaded - other.loaded,
        }
    }
}

/// About how many instructions a node's own step takes for an element.
fn instructions(shaped: &Shaped, id: Id) -> usize {
    match (shaped.step(id), shaped.graph.move_of(id)) {
        (Step::Function(Function::Row(row)), _) => instructions_of(row.signature),
        (Step::Function(Function::Custom(step)), _) => instructions_of(step.signature),
        (Step::Function(_), _) => 1,
        (Step::Collective(_), _) if held_by(shaped, id).is_some() => HELD_INSTRUCTIONS,
        (Step::Gather(_), _) | (_, Some(Move::Roll { .. } | Move::Overlay(_))) => 8,
        (_, Some(Move::Reshape(_))) => 2,
        _ => 0,
    }
}

/// What it takes to compute a value from operands and the results of collectives, with nothing stored
/// on the way. A step that two paths share is counted for both, which errs towards storing.
#[derive(Clone, Copy)]
pub struct Work {
    /// The instructions for each element.
    pub instructions: f64,
    /// The bytes that are loaded to compute all the elements.
    pub bytes: f64,
    /// The operand or collective that supplies most of those bytes.
    largest: Id,
}

pub fn works(shaped: &Shaped) -> Vec<Work> {
    /// Far beyond any limit, and far from overflow.
    const VAST: f64 = 1e30;

    let mut works: Vec<Work> = Vec::with_capacity(shaped.len());
    for id in 0..shaped.len() {
        let mut work =
            Work { instructions: instructions(shaped, id) as f64, bytes: 0.0, largest: id };
        if let Step::Input(_) | Step::Table(_) | Step::Collective(_) = shaped.step(id) {
            work.instructions = 0.0;
            work.bytes = elements(&shaped.dims[id]) as f64 * shaped.element_bytes(id) as f64;
        } else {
            let arguments = shaped.graph.arguments(id);
            for (k, &argument) in
                arguments.iter().enumerate().filter(|&(k, own)| !arguments[..k].contains(own))
            {
                let own = works[argument];
                work.instructions = VAST.min(work.instructions + own.instructions);
                let bytes = if own.largest == work.largest {
                    work.bytes.max(own.bytes)
                } else {
                    work.bytes + own.bytes
                };
                if k == 0 || own.bytes > work.bytes {
                    work.largest = own.largest;
                }
                work.bytes = VAST.min(bytes);
            }
        }
        works.push(work);
    }
    works
}

/// For each node, whether it can be computed in a core's epilogue: it is a collective that is not held, or an
/// elementwise step on the result of one. Storing such a node costs nothing extra, since the collective's result would
/// be stored anyway.
pub fn epilogues(shaped: &Shaped) -> Vec<bool> {
    let mut are = Vec::with_capacity(shaped.len());
    for id in 0..shaped.len() {
        let follows = |&argument: &Id| are[argument] && shaped.reads_in_order(id, argument);
        are.push(
            matches!(shaped.step(id), Step::Collective(_)) && held_by(shaped, id).is_none()
                || shaped.graph.arguments(id).iter().any(follows),
        );
    }
    are
}
