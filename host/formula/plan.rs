//! A formula as passes over memory, which is what both backends run.

use super::arrangement::Arrangement;
use super::graph::{Call, Dim, Graph, Id, Step, require_at_most};
use super::lower::Lowering;
use super::product::{Factors, Product};
use super::shapes::{Shapes, squeezed};
use crate::description::{Description, TotalDescription};
use crate::view::MAX_AXES;
use crate::{Complex64, ElementKind, Result};

const MAX_PASSES: usize = 64;

/// CUDA allows a kernel's parameters 4096 bytes, and each is counted as 8 or more.
pub const MAX_PARAMETERS: usize = 512;

pub struct Plan {
    pub passes: Vec<Pass>,
    /// The bytes of each value that one pass leaves for later ones.
    pub temporaries: Vec<u128>,
}

/// One loop over a space of elements, whose axes are either kept or summed over.
#[derive(Default)]
pub struct Pass {
    /// The lengths of the kept axes, fastest first.
    pub kept: Dim,
    /// Likewise the others.
    pub reduced: Dim,
    pub cursors: Vec<Cursor>,
    pub uniforms: Vec<Uniform>,
    /// What is done for each element.
    pub each: Program,
    pub totals: Vec<Accumulator>,
    /// A product stands in place of totals, and then `each` only names its factors.
    pub factors: Option<Factors>,
    /// What is done for each place along the kept axes, once its totals are finished.
    pub last: Program,
    pub arrangement: Arrangement,
}

/// An address or a count that moves by a stride along each axis.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cursor {
    /// A count has none, and starts at 0.
    pub base: Option<Base>,
    /// Of one element.
    pub bytes: usize,
    /// In bytes, or for a count in ones. Those of the kept axes come first.
    pub strides: [isize; MAX_AXES],
    /// A power of two that divides the first address, and any offset that is added to it.
    pub alignment: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Base {
    Operand(usize),
    Temporary(usize),
    Returned(usize),
}

/// A number that is the same for a whole pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Uniform {
    Captured(usize, ElementKind),
    /// A captured `i64`, modulo a length.
    Shift(usize, usize),
    /// A length or stride.
    Known(u64),
}

/// Straight-line code. Each value follows its arguments, and the stores follow all the values.
#[derive(Default)]
pub struct Program {
    pub values: Vec<Value>,
    /// A cursor, and the value for it.
    pub stores: Vec<(usize, usize)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Value {
    pub instruction: Instruction,
    pub bytes: usize,
    pub arguments: Vec<usize>,
}

/// Those that have no comment are as a graph's `Step`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Instruction {
    /// At a cursor, and so many bytes on if it has an argument.
    Load(usize),
    /// A cursor that counts, as a `u64`.
    Count(usize),
    Uniform(usize),
    /// The results of the accumulator with this number.
    Finished(usize),
    Zero,
    Apply(&'static Description),
    Part(usize),
    Join,
    Select,
}

/// A total, and the values of `each` that it takes in.
pub struct Accumulator {
    pub total: &'static TotalDescription,
    pub term: usize,
    pub number: Option<usize>,
}

/// A pass before it is lowered: its space, and the values that it must leave.
pub struct Stage {
    pub space: Dim,
    /// A bit for each axis that is summed over, if it has totals.
    pub reduced: Option<u8>,
    pub product: Option<(Product, [Id; 2])>,
    pub jobs: Vec<(Id, Base)>,
}

impl Plan {
    pub fn of(graph: &Graph) -> Result<Self> {
        // An output that would be read after it is written, or elsewhere, is read from a copy instead.
        let mut graph = graph.clone();
        loop {
            let mut plan = Self::as_it_stands(&graph)?;
            match plan.spoiled_reads() {
                0 => {
                    plan.passes.iter_mut().for_each(Pass::arrange);
                    return plan.passes.iter().try_for_each(Pass::require_size).map(|()| plan);
                }
                spoiled => graph.copied |= spoiled,
            }
        }
    }

    fn as_it_stands(graph: &Graph) -> Result<Self> {
        let shapes = Shapes::of(graph)?;
        let (stages, stored) = stages(graph, &shapes);
        require_at_most("passes", stages.len(), MAX_PASSES)?;
        let bytes = |&id: &Id| {
            shapes.nodes[id].dim.iter().product::<usize>() as u128 * shapes.nodes[id].bytes as u128
        };
        let passes = stages.iter().map(|stage| Lowering::run(graph, &shapes, &stored, stage));
        Ok(Self {
            passes: passes.filter_map(Result::transpose).collect::<Result<_>>()?,
            temporaries: stored.iter().map(bytes).collect(),
        })
    }

    /// A bit for each output that is read other than before its pass, or there by the element that writes it.
    fn spoiled_reads(&self) -> u32 {
        let mut spoiled = 0;
        for (place, pass) in self.passes.iter().enumerate() {
            for program in [&pass.each, &pass.last] {
                for &(cursor, _) in &program.stores {
                    let base @ Some(Base::Operand(k)) = pass.cursors[cursor].base else { continue };
                    let is_spoiled = |reader: &Pass, reading: &Program| {
                        reading.loads().any(|(load, value)| {
                            let is_own = std::ptr::eq(reading, program)
                                && load == cursor
                                && value.arguments.is_empty();
                            let is_read_first = std::ptr::eq(reader, pass)
                                && pass.factors.is_some_and(|factors| factors.reads_first(load));
                            reader.cursors[load].base == base && !is_own && !is_read_first
                        })
                    };
                    if self.passes[place..].iter().any(|later| {
                        is_spoiled(later, &later.each) || is_spoiled(later, &later.last)
                    }) {
                        spoiled |= 1 << k;
                    }
                }
            }
        }
        spoiled
    }
}

/// Deals the work out to as few passes as it can. Also gives the nodes that are temporaries.
fn stages(graph: &Graph, shapes: &Shapes) -> (Vec<Stage>, Vec<Id>) {
    let Shapes { nodes, assigned, returned, .. } = shapes;
    let outputs = assigned.iter().map(|&(k, value)| (value, Base::Operand(k)));
    let mut roots: Vec<_> = outputs
        .chain(returned.iter().enumerate().map(|(k, &value)| (value, Base::Returned(k))))
        .collect();
    let used =
        |id: Id| if nodes[id].step.needs_only_a_shape() { &[][..] } else { &nodes[id].arguments };
    let mut is_live = vec![false; nodes.len()];
    roots.iter().for_each(|&(value, _)| is_live[value] = true);
    for id in (0..nodes.len()).rev() {
        if is_live[id] {
            used(id).iter().for_each(|&argument| is_live[argument] = true);
        }
    }

    let mut stages: Vec<Stage> = Vec::new();
    // Totals go in the first pass that can have them. All else goes in the last, which spares copies.
    let mut place = |value: Id, base: Base, dim: &[usize], earliest: usize| {
        let (space, reduced, product) = match &nodes[value].source {
            Some(source) => (source.space.clone(), Some(source.reduced), source.product),
            None => (squeezed(dim), None, None),
        };
        let mut able = (earliest..stages.len())
            .filter(|&k| stages[k].space == space && stages[k].product == product);
        let found = if reduced.is_some() {
            able.find(|&k| stages[k].reduced == reduced)
        } else {
            able.next_back()
        };
        let k = found.unwrap_or_else(|| {
            stages.push(Stage { space, reduced, product, jobs: Vec::new() });
            stages.len() - 1
        });
        stages[k].jobs.push((value, base));
        k
    };

    // The first pass that could compute each node. Copies of operands come before all others.
    let (mut earliest, mut after_copies, mut stored) = (vec![0; nodes.len()], 0, Vec::new());
    for id in (0..nodes.len()).filter(|&id| is_live[id]) {
        earliest[id] = used(id).iter().map(|&argument| earliest[argument]).max().unwrap_or(0);
        if let (Step::Stored, &[value]) = (nodes[id].step, used(id)) {
            let is_copy = matches!(nodes[value].step, Step::Operand(_));
            earliest[id] =
                1 + place(value, Base::Temporary(stored.len()), &nodes[id].dim, earliest[id]);
            after_copies = after_copies.max(if is_copy { earliest[id] } else { 0 });
            stored.push(id);
        }
    }
    roots.sort_by_key(|&(value, _)| nodes[value].source.is_none());
    for (value, base) in roots {
        let dim: Dim = match base {
            Base::Operand(k) => graph.operands[k].axes.iter().map(|&(len, _)| len).collect(),
            _ => Dim::new(),
        };
        place(value, base, &dim, earliest[value].max(after_copies));
    }
    (stages, stored)
}

impl Pass {
    pub fn kept_len(&self) -> usize {
        self.kept.iter().product()
    }

    pub fn reduced_len(&self) -> usize {
        self.reduced.iter().product()
    }

    /// `Cpu` has no such limit, but refuses what `Gpu` must.
    fn require_size(&self) -> Result<()> {
        let axes = self.kept.len() + self.reduced.len();
        // The widest numbers may need a word of padding.
        let uniforms: usize =
            self.uniforms.iter().map(|uniform| if uniform.kind().size() > 8 { 3 } else { 1 }).sum();
        let words = uniforms + self.cursors.len() * (1 + axes) + 3 * axes + 8;
        require_at_most("bytes of captured numbers and strides", 8 * words, 8 * MAX_PARAMETERS)
    }
}

impl Program {
    /// Each load's cursor and value.
    pub fn loads(&self) -> impl Iterator<Item = (usize, &Value)> {
        self.values.iter().filter_map(|value| match value.instruction {
            Instruction::Load(cursor) => Some((cursor, value)),
            _ => None,
        })
    }
}

impl Uniform {
    pub fn kind(self) -> ElementKind {
        if let Self::Captured(_, kind) = self { kind } else { ElementKind::U64 }
    }

    /// Its bytes, at the start of a place that fits any number.
    pub fn value(self, call: &Call) -> Complex64 {
        let whole = |n: u64| Complex64::new(f64::from_bits(n), 0.0);
        match self {
            Self::Captured(k, _) => call.captured[k],
            Self::Shift(k, len) => {
                whole((call.captured[k].re.to_bits() as i64).rem_euclid(len as i64) as u64)
            }
            Self::Known(n) => whole(n),
        }
    }
}
