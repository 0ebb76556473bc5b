//! Builds a program line by line. Equal lines are shared, and the affine part of each index becomes a cursor.

use super::index::{Atom, Index};
use crate::description::Description;
use crate::formula::program::{Base, Cursor, Instruction, Line, Program, Uniform};
use crate::formula::types::Dim;
use crate::region::MAX_AXES;
use crate::{Element, Operation};
use argand_kernels::formula::op as step;
use rustc_hash::FxHashMap;

pub struct Lines {
    pub program: Program,
    known: FxHashMap<Line, usize>,
    cursors: FxHashMap<Cursor, usize>,
    /// A suggested (axis, inner length): splitting that axis of the space would make an index division unnecessary.
    pub split: Option<(usize, usize)>,
    /// The axes before this one must stay whole.
    pub first_splittable: usize,
}

impl Lines {
    pub fn new(dim: Dim) -> Self {
        let (known, cursors) = Default::default();
        Self {
            program: Program { dim, ..Program::default() },
            known,
            cursors,
            split: None,
            first_splittable: 0,
        }
    }

    /// Begins another program, whose axis 0 has this length. The lines so far stay, with the values that they had
    /// at the start of the old axis 0.
    pub fn start_again(&mut self, len: usize) {
        let Program { dim, cursors, stores, yields, .. } = &mut self.program;
        cursors.iter_mut().for_each(|cursor| cursor.strides[0] = 0);
        (dim[0], *stores, *yields) = (len, Vec::new(), Vec::new());
        self.cursors.clear();
    }

    pub fn push(&mut self, instruction: Instruction, bytes: usize, arguments: &[usize]) -> usize {
        let lines = &mut self.program.lines;
        *self
            .known
            .entry(Line { instruction, bytes, arguments: arguments.into() })
            .or_insert_with_key(|line| {
                lines.push(line.clone());
                lines.len() - 1
            })
    }

    pub fn zero(&mut self, bytes: usize) -> usize {
        self.push(Instruction::Zero, bytes, &[])
    }

    pub fn uniform(&mut self, uniform: Uniform) -> usize {
        self.push(Instruction::Uniform(uniform), uniform.kind().size(), &[])
    }

    pub fn select(&mut self, holds: usize, yes: usize, no: usize) -> usize {
        self.push(Instruction::Select, self.program.lines[yes].bytes, &[holds, yes, no])
    }

    /// Whether an index lies in `0..len`. A negative one is a very large `u64`.
    pub fn is_below(&mut self, index: &Index, len: usize) -> usize {
        let (index, len) = (self.value_of(index), self.uniform(Uniform::whole(len as u64)));
        self.whole::<u64, u8, _>(step::Less, index, len)
    }

    /// The logical AND of a truth value and an optional mask.
    pub fn both(&mut self, mask: Option<usize>, holds: usize) -> usize {
        mask.map_or(holds, |mask| self.whole::<u8, u8, _>(step::And, mask, holds))
    }

    /// (index − shift) modulo `len`. The shift must be below `len`.
    pub fn rolled(&mut self, index: &Index, shift: Uniform, len: usize) -> Index {
        let (at, shift, len) =
            (self.value_of(index), self.uniform(shift), self.uniform(Uniform::whole(len as u64)));
        let (wraps, back) = (
            self.whole::<u64, u8, _>(step::Less, at, shift),
            self.whole::<u64, u64, _>(step::WholeSub, at, shift),
        );
        let zero = self.zero(8);
        let turn = self.select(wraps, len, zero);
        Atom::Line(self.whole::<u64, u64, _>(step::WholeAdd, back, turn)).into()
    }

    /// The element at an offset in bytes, from memory of this alignment. Where a mask is false it is zero.
    pub fn load(
        &mut self,
        (base, alignment): (Base, usize),
        bytes: usize,
        offset: &Index,
        mask: Option<usize>,
    ) -> usize {
        let (cursor, further) = self.cursor(Some((base, alignment)), bytes, offset);
        let instruction = match (further.is_some(), mask.is_some()) {
            (false, false) => Instruction::Load(cursor),
            (has_offset, has_mask) => Instruction::Gather { cursor, has_offset, has_mask },
        };
        self.push(instruction, bytes, &Vec::from_iter(further.into_iter().chain(mask)))
    }

    pub fn store(&mut self, memory: (Base, usize), offset: &Index, line: usize) {
        let (cursor, further) = self.cursor(Some(memory), self.program.lines[line].bytes, offset);
        assert!(further.is_none(), "the scheduler stores only where strides can say it");
        self.program.stores.push((cursor, line));
    }

    /// An index as a `u64`.
    pub fn value_of(&mut self, index: &Index) -> usize {
        let has_axes = index.terms.iter().any(|term| matches!(term.0, Atom::Axis(_)));
        let affine = match index.constant {
            _ if has_axes => {
                let axes = Index {
                    constant: index.constant,
                    terms: index
                        .terms
                        .iter()
                        .filter(|term| matches!(term.0, Atom::Axis(_)))
                        .cloned()
                        .collect(),
                };
                let (cursor, _) = self.cursor(None, 8, &axes);
                Some(self.push(Instruction::Count(cursor), 8, &[]))
            }
            0 => None,
            constant => Some(self.uniform(Uniform::whole(constant as u64))),
        };
        self.plus_computed_terms(affine, index).unwrap_or_else(|| self.zero(8))
    }

    /// Splits an index into a cursor for its affine part, and a line that computes the rest, if there is any.
    fn cursor(
        &mut self,
        memory: Option<(Base, usize)>,
        bytes: usize,
        index: &Index,
    ) -> (usize, Option<usize>) {
        let (mut strides, mut misalignment) = ([0; MAX_AXES], index.constant);
        for (atom, factor) in &index.terms {
            match *atom {
                Atom::Axis(axis) => strides[axis] = *factor,
                _ => misalignment |= factor,
            }
        }
        let alignment = memory
            .map_or(1, |(_, alignment)| 1 << (alignment | misalignment as usize).trailing_zeros());
        let cursor = Cursor {
            base: memory.map(|(base, _)| base),
            bytes,
            offset: index.constant,
            strides,
            alignment,
        };
        let cursors = &mut self.program.cursors;
        let cursor = *self.cursors.entry(cursor).or_insert_with(|| {
            cursors.push(cursor);
            cursors.len() - 1
        });
        (cursor, self.plus_computed_terms(None, index))
    }

    fn plus_computed_terms(&mut self, mut sum: Option<usize>, index: &Index) -> Option<usize> {
        for (atom, factor) in &index.terms {
            let mut term = match atom {
                Atom::Axis(_) => continue,
                Atom::Line(line) => *line,
                Atom::Quotient(dividend, divisor) => self.quotient(dividend, *divisor),
            };
            if *factor != 1 {
                let factor = self.uniform(Uniform::whole(*factor as u64));
                term = self.whole::<u64, u64, _>(step::WholeMul, term, factor);
            }
            sum =
                Some(sum.map_or(term, |sum| self.whole::<u64, u64, _>(step::WholeAdd, sum, term)));
        }
        sum
    }

    fn quotient(&mut self, dividend: &Index, divisor: usize) -> usize {
        let split = |(atom, factor): &(Atom, isize)| {
            let (&Atom::Axis(axis), factor) = (atom, factor.unsigned_abs()) else { return None };
            let (len, inner) = (self.program.dim[axis], divisor / factor);
            (axis >= self.first_splittable
                && divisor.is_multiple_of(factor)
                && (2..len).contains(&inner)
                && len.is_multiple_of(inner))
            .then_some((axis, inner))
        };
        self.split = self.split.or_else(|| dividend.terms.iter().find_map(split));
        let dividend = self.value_of(dividend);
        self.push(Instruction::Quotient(divisor), 8, &[dividend])
    }

    fn whole<T: Element, Out: Element, Op: Operation<(T, T), (Out,)>>(
        &mut self,
        _: Op,
        a: usize,
        b: usize,
    ) -> usize {
        self.push(Instruction::Apply(Description::of_step::<Op, _, _>()), size_of::<Out>(), &[a, b])
    }
}
