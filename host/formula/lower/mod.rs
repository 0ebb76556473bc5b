//! Lowering: turns the values that a pass must compute into its programs.
//!
//! A node is lowered at a *place*: an [`Index`] along each of its axes. A move only changes the place that
//! it asks of its argument, so moves end up in the addresses of loads. Padding and gathering may ask for
//! a place that does not exist. They then hand down a *mask*, and a load touches no memory where that is false.

mod index;
mod lines;
mod pencils;

use super::cores::Pass;
use super::graph::{Function, Id, IndexMap, Move, Shift, Step};
use super::program::{Base, Instruction, Program, Uniform};
use super::schedule::{Schedule, Storage};
use super::shape::Shaped;
use super::types::{Bits, Dim, Type, row_major_strides};
use crate::region::MAX_AXES;
use index::{Atom, Index};
use lines::Lines;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The programs of the pass with this number, unless it has nothing to write.
pub fn lowered(schedule: &Schedule, number: usize) -> Option<Pass> {
    let (Shaped { graph, dims }, pass) = (&schedule.shaped, &schedule.passes[number]);
    let [before, after] = &pass.stores;
    let overwrites_an_input = before.iter().chain(after).any(|(_, storage)| {
        graph.overlaps.iter().any(|&(output, _)| storage.base == Base::Operand(output))
    });
    if let Some(pencil) = pass.pencil {
        return Some(pencils::lowered(schedule, number, pencil, overwrites_an_input));
    }
    let program =
        |dim: &[usize], stores, yields: &[Id]| Lowering::run(schedule, number, dim, stores, yields);
    let Some(&first) = pass.collectives.first() else {
        if before.is_empty() || pass.dim.contains(&0) {
            return None;
        }
        let mut lines = program(&pass.dim, before, &[]);
        // After a reshape, splitting the loop into the original axes avoids a division, and lets the core see a
        // transpose.
        while let Some((axis, inner)) = lines.split.filter(|_| lines.program.dim.len() < MAX_AXES) {
            let mut dim = lines.program.dim;
            dim[axis] /= inner;
            dim.insert(axis, inner);
            dim.reverse();
            lines = program(&dim, before, &[]);
        }
        return Some(Pass {
            before: vec![lines.program],
            core: None,
            after: Program::default(),
            overwrites_an_input,
        });
    };
    if dims[first].contains(&0) {
        assert!(
            before.iter().all(|&(id, _)| dims[id].contains(&0)),
            "a dropped pass has nothing to store"
        );
        return None;
    }
    let of_argument = |(k, &argument): (usize, &Id)| {
        let yields: Vec<_> = pass.collectives.iter().map(|&own| graph.arguments(own)[k]).collect();
        program(&dims[argument], if k == 0 { before } else { &[] }, &yields).program
    };
    let before = graph.arguments(first).iter().enumerate().map(of_argument).collect();
    Some(Pass {
        before,
        core: pass.core.clone(),
        after: program(&dims[first], after, &[]).program,
        overwrites_an_input,
    })
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Wanted {
    id: Id,
    place: Rc<[Index]>,
    /// The line that is true where the place is in bounds, or `None` if it always is.
    mask: Option<usize>,
}

/// Either the finished line, or a node that must be lowered first.
type Attempt = Result<usize, Wanted>;

struct Lowering<'a> {
    schedule: &'a Schedule,
    shaped: &'a Shaped,
    pass: usize,
    lines: Lines,
    lowered: FxHashMap<Wanted, usize>,
    /// The program's first request for an element of a held collective. It has a mask if any request had one.
    held: Option<Wanted>,
}

impl<'a> Lowering<'a> {
    /// Lowers a program over the shape `dim`. Each stored or yielded value has as many elements as `dim`, and is taken
    /// in row-major order.
    fn run(
        schedule: &'a Schedule,
        pass: usize,
        dim: &[usize],
        stores: &[(Id, Storage)],
        yields: &[Id],
    ) -> Lines {
        let axes = Vec::from_iter(dim.iter().copied().zip(row_major_strides(dim)).rev());
        let mut this = Self::new(schedule, pass, dim.iter().rev().copied().collect());
        this.lower_all(&axes, stores, yields);
        this.lines
    }

    fn new(schedule: &'a Schedule, pass: usize, space: Dim) -> Self {
        let (shaped, lines, lowered) = (&schedule.shaped, Lines::new(space), FxHashMap::default());
        Self { schedule, shaped, pass, lines, lowered, held: None }
    }

    /// `axes` gives, for each axis of the space, its length and its stride in an element's row-major number.
    fn lower_all(&mut self, axes: &[(usize, isize)], stores: &[(Id, Storage)], yields: &[Id]) {
        let moving = axes.iter().enumerate().filter(|(_, axis)| axis.0 != 1);
        let number =
            moving.fold(Index::default(), |sum, (k, axis)| sum.plus(axis.1, &Atom::Axis(k).into()));
        let is_empty = self.space().contains(&0);
        for (id, storage) in stores.iter().filter(|_| !is_empty) {
            let (place, line) = self.in_order(*id, &number);
            let offset = self.offset(*id, storage, &place);
            self.lines.store(self.memory(storage.base), &offset, line);
        }
        for &id in yields {
            let line = match is_empty {
                true => self.lines.zero(self.shaped.element_bytes(id)),
                false => self.in_order(id, &number).1,
            };
            self.lines.program.yields.push(line);
        }
    }

    fn space(&self) -> &Dim {
        &self.lines.program.dim
    }

    /// The place of a node's element with this row-major number, and the line that computes it.
    fn in_order(&mut self, id: Id, number: &Index) -> (Rc<[Index]>, usize) {
        let root = Wanted {
            id,
            place: number.unflattened(&self.shaped.dims[id], self.space()).into(),
            mask: None,
        };
        let line = self.line_of(&root);
        (root.place, line)
    }

    fn line_of(&mut self, root: &Wanted) -> usize {
        // The walk uses an explicit stack, because recursion on a deep graph could overflow the thread's stack.
        let mut stack = vec![root.clone()];
        while let Some(wanted) = stack.last() {
            match self.lowered.get(wanted).copied().map_or_else(|| self.attempt(wanted), Ok) {
                Ok(line) => drop(self.lowered.insert(stack.pop().expect("it is there"), line)),
                Err(first) => stack.push(first),
            }
        }
        self.lowered[root]
    }

    fn get(&self, id: Id, place: impl Into<Rc<[Index]>>, mask: Option<usize>) -> Attempt {
        let wanted = Wanted { id, place: place.into(), mask };
        self.lowered.get(&wanted).copied().ok_or(wanted)
    }

    fn attempt(&mut self, wanted: &Wanted) -> Attempt {
        let (&Wanted { id, ref place, mask }, shaped) = (wanted, self.shaped);
        let (bytes, arguments) = (shaped.element_bytes(id), shaped.graph.arguments(id));
        if shaped.dims[id].contains(&0) {
            return Ok(self.lines.zero(bytes));
        }
        if let Some((_, storage)) =
            self.schedule.stored.get(&id).filter(|(pass, _)| *pass < self.pass)
        {
            return Ok(self.load(wanted, storage));
        }
        Ok(match shaped.step(id) {
            Step::Input(k) => {
                let strides = shaped.graph.arrays[k].strides.clone();
                self.load(wanted, &Storage { base: Base::Operand(k), offset: 0, strides })
            }
            Step::Table(table) => {
                let strides = row_major_strides(&shaped.dims[id]);
                self.load(wanted, &Storage { base: Base::Table(table), offset: 0, strides })
            }
            Step::Captured(k, kind) => self.lines.uniform(Uniform::Captured(k, kind)),
            Step::Constant(bits, _) if bits == Bits::default() => self.lines.zero(bytes),
            Step::Constant(bits, kind) => self.lines.uniform(Uniform::Constant(bits, kind)),
            Step::Range(_) => self.lines.value_of(&place[0]),
            Step::Function(function) => {
                let given =
                    arguments.iter().map(|&argument| self.get(argument, place.clone(), mask));
                let mut given = given.collect::<Result<Vec<_>, _>>()?;
                if let Function::Custom(step) = function {
                    given.extend(mask);
                    return Ok(self.lines.push(
                        Instruction::Custom { step, has_mask: mask.is_some() },
                        bytes,
                        &given,
                    ));
                }
                match self.instruction(function, arguments[0], bytes) {
                    Some(instruction) => self.lines.push(instruction, bytes, &given),
                    None => given[0],
                }
            }
            Step::Move(k) => self.moved(wanted, &shaped.graph.moves[k])?,
            Step::Gather(axis) => self.gathered(wanted, axis)?,
            Step::Collective(collective) => {
                if let Some(axis) = collective.pencil_axis() {
                    return Ok(self.held_element(wanted, axis));
                }
                let k =
                    self.schedule.passes[self.pass].collectives.iter().position(|&own| own == id);
                self.lines.push(
                    Instruction::CoreResult(k.expect("it is stored, or in this pass")),
                    bytes,
                    &[],
                )
            }
            Step::Index(_) | Step::Count(_) | Step::Derivative(_) | Step::Batch => {
                unreachable!("the first stages leave none")
            }
        })
    }

    /// The instruction for a function, or `None` if its value is just the bytes of its first argument.
    fn instruction(&self, function: Function, first: Id, bytes: usize) -> Option<Instruction> {
        let from = self.shaped.graph.nodes[first].ty;
        let offset = match (function, from) {
            (Function::Row(row), _) => return Some(Instruction::Apply(row)),
            (Function::Complex | Function::Array, _) => return Some(Instruction::Join),
            (Function::Select, _) => return Some(Instruction::Select),
            (Function::Part(k) | Function::OfPair(k), _) => k * from.size() / 2,
            (Function::Output(step, k), _) => step.offset_of(k.into()),
            (Function::Members { first, .. }, Type::Element(ty)) => {
                usize::from(first) * ty.kind.size()
            }
            _ => 0,
        };
        (bytes < from.size()).then_some(Instruction::Extract(offset))
    }

    fn moved(&mut self, wanted: &Wanted, step: &Move) -> Attempt {
        let (&Wanted { id, ref place, mask }, shaped) = (wanted, self.shaped);
        let (dim, first) = (&shaped.dims[id], shaped.graph.arguments(id)[0]);
        let place: Vec<_> = match *step {
            Move::Map(ref map) => {
                let index = |source: &super::graph::Source| {
                    let start = Index::constant(source.start as isize);
                    source
                        .follows
                        .iter()
                        .fold(start, |start, &(axis, step)| start.plus(step, &place[axis]))
                };
                map.sources.iter().map(index).collect()
            }
            Move::Reshape(_) => Index::dot(place, &row_major_strides(dim))
                .unflattened(&shaped.dims[first], self.space()),
            Move::Roll { axis, shift } => {
                let (len, mut place) = (dim[axis], place.to_vec());
                let shift = match shift {
                    Shift::Captured(k) => Uniform::Shift(k, len),
                    Shift::Constant(places) => Uniform::whole((places % len) as u64),
                    Shift::Half => Uniform::whole(len as u64 / 2),
                    Shift::HalfBack => Uniform::whole(len.div_ceil(2) as u64),
                };
                place[axis] = self.lines.rolled(&place[axis], shift, len);
                place
            }
            Move::Overlay(ref part) => return self.overlaid(wanted, part),
            _ => unreachable!("the shape stage leaves no other"),
        };
        self.get(first, place, mask)
    }

    fn overlaid(&mut self, &Wanted { id, ref place, mask }: &Wanted, part: &IndexMap) -> Attempt {
        let &[whole, over] = self.shaped.graph.arguments(id) else { unreachable!("it has two") };
        // Find the index within the part, and the (index, length) bounds that all hold where the element is inside it.
        let (mut inner, mut bounds) = (vec![Index::default(); part.dim.len()], Vec::new());
        for (axis, (source, index)) in part.sources.iter().zip(place.iter()).enumerate() {
            let (len, step) = source.follows.map_or((1, 1), |(own, step)| (part.dim[own], step));
            let start = (source.start as isize).wrapping_mul(-step.signum());
            let (distance, step) =
                (Index::constant(start).plus(step.signum(), index), step.unsigned_abs());
            let steps = distance.quotient(step, self.space());
            if step > 1 {
                bounds.push((distance.clone().plus(-(step as isize), &steps), 1));
            }
            if len < self.shaped.dims[id][axis] {
                bounds.push((distance, (len - 1) * step + 1));
            }
            if let Some((own, _)) = source.follows {
                inner[own] = steps;
            }
        }

        let known = |(index, len): &(Index, usize)| index.is_below(*len, self.space());
        if bounds.iter().any(|bound| known(bound) == Some(false)) {
            return self.get(whole, place.clone(), mask);
        }
        bounds.retain(|bound| known(bound).is_none());
        let mut is_inside = None;
        for (index, len) in &bounds {
            let is_below = self.lines.is_below(index, *len);
            is_inside = Some(self.lines.both(is_inside, is_below));
        }
        let Some(is_inside) = is_inside else { return self.get(over, inner, mask) };
        let shown = self.lines.both(mask, is_inside);
        let (over, whole) =
            (self.get(over, inner, Some(shown))?, self.get(whole, place.clone(), mask)?);
        Ok(self.lines.select(is_inside, over, whole))
    }

    fn gathered(&mut self, &Wanted { id, ref place, mask }: &Wanted, axis: usize) -> Attempt {
        let &[values, places] = self.shaped.graph.arguments(id) else { unreachable!("it has two") };
        let (before, rest) = place.split_at(axis);
        let (own, after) = rest.split_at(self.shaped.dims[places].len());
        let index: Index = Atom::Line(self.get(places, own, mask)?).into();
        let is_inside = self.lines.is_below(&index, self.shaped.dims[values][axis]);
        let shown = self.lines.both(mask, is_inside);
        let value = self.get(values, [before, &[index], after].concat(), Some(shown))?;
        let zero = self.lines.zero(self.shaped.element_bytes(id));
        Ok(self.lines.select(is_inside, value, zero))
    }

    fn load(&mut self, &Wanted { id, ref place, mask }: &Wanted, storage: &Storage) -> usize {
        let is_inside =
            |(index, &len): (&Index, &usize)| index.is_below(len, self.space()) == Some(true);
        let mask = mask.filter(|_| !place.iter().zip(&self.shaped.dims[id]).all(is_inside));
        self.lines.load(
            self.memory(storage.base),
            self.shaped.element_bytes(id),
            &self.offset(id, storage, place),
            mask,
        )
    }

    /// The byte offset of a node's element in its storage.
    fn offset(&self, id: Id, storage: &Storage, place: &[Index]) -> Index {
        let elements =
            Index::constant(storage.offset).plus(1, &Index::dot(place, &storage.strides));
        Index::default().plus(self.shaped.element_bytes(id) as isize, &elements)
    }

    /// A block of memory, and its alignment.
    fn memory(&self, base: Base) -> (Base, usize) {
        (base, if let Base::Operand(k) = base { self.shaped.graph.arrays[k].alignment } else { 16 })
    }
}
