//! From the nodes that a pass must leave to its programs.
//!
//! A node is lowered at a *place*: where along each of its axes it is wanted. Broadcasting, `roll`
//! and `take` only change the place that they ask of their argument, so they end as the addresses of loads.

use super::graph::{Graph, Id, Step, require_at_most};
use super::plan::{Accumulator, Base, Cursor, Instruction, Pass, Program, Stage, Uniform, Value};
use super::product::{FACTOR_AXES, Factors};
use super::shapes::{Shaped, Shapes};
use crate::Result;
use crate::description::Description;
use crate::view::MAX_AXES;
use argand_kernels::Operation;
use argand_kernels::formula::op as step;
use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

/// Each `roll` or `take` of a value computes it anew, so a small graph can make a large program.
const MAX_VALUES: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Coordinate {
    /// Along an axis of length 1.
    Only,
    /// Wherever the pass is along this axis of its own.
    Axis(usize),
    /// Where this `u64` value says.
    At(usize),
}

type Place = ArrayVec<Coordinate, MAX_AXES>;

/// A node at a place, in the program `last` or else `each`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Wanted {
    id: Id,
    place: Place,
    is_last: bool,
}

/// A value, or what must be lowered before it.
type Attempt = std::result::Result<usize, Box<Wanted>>;

pub struct Lowering<'a> {
    graph: &'a Graph,
    nodes: &'a [Shaped],
    temporaries: &'a [Id],
    stage: &'a Stage,
    pass: Pass,
    /// The pass's number for each axis of the stage's space. The kept ones come first.
    axes: ArrayVec<usize, MAX_AXES>,
    lowered: FxHashMap<Wanted, usize>,
    values: FxHashMap<(bool, Value), usize>,
    /// Which program gets new values.
    is_last: bool,
}

impl<'a> Lowering<'a> {
    /// Gives no pass if there is nothing to write.
    pub fn run(
        graph: &'a Graph,
        shapes: &'a Shapes,
        temporaries: &'a [Id],
        stage: &'a Stage,
    ) -> Result<Option<Pass>> {
        let is_reduced = |axis: usize| stage.reduced.unwrap_or(0) >> axis & 1 == 1;
        let mut order: Vec<_> = (0..stage.space.len()).rev().collect();
        order.sort_by_key(|&axis| is_reduced(axis));
        let mut pass = Pass::default();
        for &axis in &order {
            if is_reduced(axis) { &mut pass.reduced } else { &mut pass.kept }
                .push(stage.space[axis]);
        }
        if pass.kept_len() == 0 {
            return Ok(None);
        }
        let axes = (0..order.len())
            .filter_map(|axis| order.iter().position(|&other| other == axis))
            .collect();
        let (lowered, values) = Default::default();
        let mut lowering = Self {
            graph,
            nodes: &shapes.nodes,
            temporaries,
            stage,
            pass,
            axes,
            lowered,
            values,
            is_last: false,
        };
        stage.jobs.iter().try_for_each(|&(id, base)| lowering.job(id, base))?;
        Ok(Some(lowering.pass))
    }

    fn job(&mut self, id: Id, base: Base) -> Result<()> {
        let Shaped { source, dim: own, bytes, .. } = &self.nodes[id];
        let is_last = source.is_some();
        let axes = self.memory_axes(base, own);
        let place = self.whole(&axes.iter().map(|&(len, _)| len).collect::<Vec<_>>(), is_last);
        let value = self.lower(Wanted { id, place: broadcast(&place, own), is_last })?;
        let (cursor, _) = self.access(base, *bytes, &axes, &place);
        self.is_last = is_last;
        self.program().stores.push((cursor, value));
        Ok(())
    }

    /// The place that runs over the pass's space, or over its kept axes alone.
    fn whole(&self, dim: &[usize], only_kept: bool) -> Place {
        let mut axes =
            self.axes.iter().copied().filter(|&axis| !only_kept || axis < self.pass.kept.len());
        let coordinate = |&len: &usize| match len {
            1 => Coordinate::Only,
            _ => Coordinate::Axis(axes.next().expect("the space is this shape, squeezed")),
        };
        dim.iter().map(coordinate).collect()
    }

    /// With a stack of its own, since a graph may be deeper than a thread's.
    fn lower(&mut self, root: Wanted) -> Result<usize> {
        let mut stack = vec![root.clone()];
        while let Some(wanted) = stack.last() {
            self.is_last = wanted.is_last;
            match self.lowered.get(wanted).copied().map_or_else(|| self.attempt(wanted), Ok) {
                Ok(value) => drop(self.lowered.insert(stack.pop().expect("it is there"), value)),
                Err(first) => stack.push(*first),
            }
            require_at_most(
                "steps, with each roll and take written out",
                self.values.len(),
                MAX_VALUES,
            )?;
        }
        Ok(self.lowered[&root])
    }

    fn get(&self, id: Id, place: Place, is_last: bool) -> Attempt {
        let wanted = Wanted { id, place, is_last };
        self.lowered.get(&wanted).copied().ok_or_else(|| Box::new(wanted))
    }

    fn attempt(&mut self, &Wanted { id, ref place, is_last }: &Wanted) -> Attempt {
        let nodes = self.nodes;
        let &Shaped { step, bytes, ref arguments, ref dim, .. } = &nodes[id];
        let given = |k: usize| &nodes[arguments[k]].dim;
        let elementwise = |this: &mut Self, instruction| {
            let each = |&id: &Id| this.get(id, broadcast(place, &nodes[id].dim), is_last);
            let arguments =
                arguments.iter().map(each).collect::<std::result::Result<Vec<_>, _>>()?;
            Ok(this.value(instruction, bytes, &arguments))
        };
        match step {
            Step::Operand(_) | Step::Stored => Ok(self.load(self.base(id), bytes, dim, place)),
            Step::Captured(k, kind) => Ok(self.uniform(Uniform::Captured(k, kind))),
            Step::Zero => elementwise(self, Instruction::Zero),
            Step::Apply(operation) => elementwise(self, Instruction::Apply(operation)),
            Step::Part(offset) => elementwise(self, Instruction::Part(offset)),
            Step::Join => elementwise(self, Instruction::Join),
            Step::Select => elementwise(self, Instruction::Select),
            Step::Index(axis) => Ok(self.coordinate(place[axis])),
            Step::Len(over) => Ok(self.uniform(Uniform::Known(over.split(given(0)).0 as u64))),
            Step::InsertAxis(axis) => {
                let mut place = place.clone();
                place.remove(axis);
                self.get(arguments[0], place, is_last)
            }
            Step::Roll { axis, shift } => {
                let mut place = place.clone();
                if dim[axis] > 1 {
                    place[axis] = Coordinate::At(self.rolled(place[axis], shift, dim[axis]));
                }
                self.get(arguments[0], place, is_last)
            }
            Step::Take(axis) if given(0)[axis] == 0 => {
                Ok(self.value(Instruction::Zero, bytes, &[]))
            }
            Step::Take(axis) => {
                let (before, rest) = place.split_at(axis);
                let (own, after) = rest.split_at(given(1).len());
                let index = self.get(arguments[1], own.iter().copied().collect(), is_last)?;
                let len = self.uniform(Uniform::Known(given(0)[axis] as u64));
                // A negative index is a very large one.
                let is_inside = self.whole_step::<u8, _>(step::Less, index, len);
                let inside = Coordinate::At(self.or_zero(is_inside, index, 8));
                let at = if given(0)[axis] == 1 { Coordinate::Only } else { inside };
                let value = self.get(
                    arguments[0],
                    before.iter().chain([&at]).chain(after).copied().collect(),
                    is_last,
                )?;
                Ok(self.or_zero(is_inside, value, bytes))
            }
            Step::Product(product) => {
                let cursors = [0, 1].map(|k| self.factor(arguments[k]));
                let own = self.whole(dim, true);
                let axes = std::array::from_fn(|k| {
                    if let Some(&Coordinate::Axis(axis)) = own.get(k) { Some(axis) } else { None }
                });
                let (n, m, k) = (given(0)[0], given(0)[1], given(1)[1]);
                let is_same = arguments[0] == arguments[1];
                self.pass.factors = Some(Factors { product, cursors, is_same, n, m, k, axes });
                self.is_last = true;
                Ok(self.value(Instruction::Finished(0), bytes, &[]))
            }
            Step::Total(total, _) => {
                let term = self.get(arguments[0], self.whole(given(0), false), false)?;
                self.is_last = false;
                let number = total.is_numbered.then(|| self.number_of_term());
                let totals = &mut self.pass.totals;
                let k = totals
                    .iter()
                    .position(|known| (known.total, known.term) == (total, term))
                    .unwrap_or_else(|| {
                        totals.push(Accumulator { total, term, number });
                        totals.len() - 1
                    });
                self.is_last = true;
                Ok(self.value(Instruction::Finished(k), bytes, &[]))
            }
        }
    }

    /// Where an operand or a stored value is.
    fn base(&self, id: Id) -> Base {
        match self.nodes[id].step {
            Step::Operand(k) => Base::Operand(k),
            _ => Base::Temporary(
                self.temporaries.iter().position(|&stored| stored == id).expect("it is live"),
            ),
        }
    }

    /// The cursor of a product's factor.
    fn factor(&mut self, id: Id) -> usize {
        let (Shaped { bytes, dim, .. }, base) = (&self.nodes[id], self.base(id));
        let place = FACTOR_AXES.map(Coordinate::Axis).into_iter().collect();
        let (cursor, _) = self.access(base, *bytes, &self.memory_axes(base, dim), &place);
        self.is_last = false;
        self.value(Instruction::Load(cursor), *bytes, &[]);
        cursor
    }

    /// (coordinate − shift) modulo `len`.
    fn rolled(&mut self, coordinate: Coordinate, shift: usize, len: usize) -> usize {
        let at = self.coordinate(coordinate);
        let (shift, len) =
            (self.uniform(Uniform::Shift(shift, len)), self.uniform(Uniform::Known(len as u64)));
        let (wraps, back) = (
            self.whole_step::<u8, _>(step::Less, at, shift),
            self.whole_step::<u64, _>(step::WholeSub, at, shift),
        );
        let turn = self.or_zero(wraps, len, 8);
        self.whole_step::<u64, _>(step::WholeAdd, back, turn)
    }

    /// A term's place among those of its total, counted row-major.
    fn number_of_term(&mut self) -> usize {
        let (mut strides, mut next) = ([0; MAX_AXES], 1);
        for (&axis, &len) in self
            .axes
            .iter()
            .zip(&self.stage.space)
            .rev()
            .filter(|&(&axis, _)| axis >= self.pass.kept.len())
        {
            (strides[axis], next) = (next, next * len as isize);
        }
        self.count(strides)
    }

    fn coordinate(&mut self, coordinate: Coordinate) -> usize {
        match coordinate {
            Coordinate::Only => self.value(Instruction::Zero, 8, &[]),
            Coordinate::Axis(axis) => self.count(std::array::from_fn(|k| (k == axis).into())),
            Coordinate::At(value) => value,
        }
    }

    fn count(&mut self, strides: [isize; MAX_AXES]) -> usize {
        let cursor = place_of(
            &mut self.pass.cursors,
            Cursor { base: None, bytes: 8, strides, alignment: 1 },
        );
        self.value(Instruction::Count(cursor), 8, &[])
    }

    fn load(&mut self, base: Base, bytes: usize, dim: &[usize], place: &Place) -> usize {
        let (cursor, offset) = self.access(base, bytes, &self.memory_axes(base, dim), place);
        self.value(Instruction::Load(cursor), bytes, offset.as_slice())
    }

    /// The length and stride of each axis. A temporary is row-major, in the shape of its value.
    fn memory_axes(&self, base: Base, dim: &[usize]) -> ArrayVec<(usize, isize), MAX_AXES> {
        match base {
            Base::Operand(k) => self.graph.operands[k].axes.clone(),
            _ => (0..dim.len())
                .map(|k| (dim[k], dim[k + 1..].iter().product::<usize>() as isize))
                .collect(),
        }
    }

    /// The cursor for a place in memory, and the value that has any further offset.
    fn access(
        &mut self,
        base: Base,
        bytes: usize,
        axes: &[(usize, isize)],
        place: &Place,
    ) -> (usize, Option<usize>) {
        let alignment =
            if let Base::Operand(k) = base { self.graph.operands[k].alignment } else { 16 };
        let (mut cursor, mut offset) =
            (Cursor { base: Some(base), bytes, strides: [0; MAX_AXES], alignment }, None);
        for (&(len, stride), &coordinate) in axes.iter().zip(place) {
            let stride = if len > 1 { stride.wrapping_mul(bytes as isize) } else { 0 };
            match coordinate {
                Coordinate::Only => {}
                Coordinate::Axis(axis) => cursor.strides[axis] = stride,
                Coordinate::At(at) => {
                    cursor.alignment =
                        1 << (cursor.alignment | stride.unsigned_abs()).trailing_zeros();
                    let stride = self.uniform(Uniform::Known(stride as u64));
                    let part = self.whole_step::<u64, _>(step::WholeMul, at, stride);
                    offset =
                        Some(offset.map_or(part, |sum| {
                            self.whole_step::<u64, _>(step::WholeAdd, sum, part)
                        }));
                }
            }
        }
        (place_of(&mut self.pass.cursors, cursor), offset)
    }

    fn whole_step<Out: crate::Element, Op: Operation<(u64, u64), (Out,)>>(
        &mut self,
        _: Op,
        a: usize,
        b: usize,
    ) -> usize {
        self.value(
            Instruction::Apply(Description::of_step::<Op, _, _>()),
            size_of::<Out>(),
            &[a, b],
        )
    }

    fn or_zero(&mut self, holds: usize, value: usize, bytes: usize) -> usize {
        let zero = self.value(Instruction::Zero, bytes, &[]);
        self.value(Instruction::Select, bytes, &[holds, value, zero])
    }

    fn uniform(&mut self, uniform: Uniform) -> usize {
        let k = place_of(&mut self.pass.uniforms, uniform);
        self.value(Instruction::Uniform(k), uniform.kind().size(), &[])
    }

    fn program(&mut self) -> &mut Program {
        if self.is_last { &mut self.pass.last } else { &mut self.pass.each }
    }

    fn value(&mut self, instruction: Instruction, bytes: usize, arguments: &[usize]) -> usize {
        let key = (self.is_last, Value { instruction, bytes, arguments: arguments.into() });
        if let Some(&known) = self.values.get(&key) {
            return known;
        }
        let values = &mut self.program().values;
        values.push(key.1.clone());
        let new = values.len() - 1;
        self.values.insert(key, new);
        new
    }
}

/// The place in an argument of this shape, for a place in the result.
fn broadcast(place: &Place, dim: &[usize]) -> Place {
    let coordinates = place.iter().rev().chain(std::iter::repeat(&Coordinate::Only));
    let mut own: Place = dim
        .iter()
        .rev()
        .zip(coordinates)
        .map(|(&len, &at)| if len == 1 { Coordinate::Only } else { at })
        .collect();
    own.reverse();
    own
}

/// Where a list has this item, which is added if it is new.
fn place_of<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
