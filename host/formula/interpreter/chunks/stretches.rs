//! Rolls, padding and gathers of whole rows, run as copies.
//!
//! Their programs compute an address and a mask for each element. But along the fastest axis an address mostly moves
//! in even steps, and a mask changes only at an edge. A *stretch* is a run of elements with no edge in it. The lines
//! that compute addresses and masks run on only the first two elements of a stretch, which gives their start and their step.

use super::{Changes, Chunks, chunk_of};
use crate::ElementKind;
use crate::formula::bindings::Bindings;
use crate::formula::interpreter::moves::pack;
use crate::formula::interpreter::walk::is_aligned;
use crate::formula::program::{Instruction, Line, Program};
use argand_kernels::formula::op as step;
use std::ops::Range;

/// Along a shorter axis, starting each stretch would cost more than it saves.
const SHORTEST_AXIS: usize = 128;

/// How a line's value changes within a stretch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trend {
    Constant,
    /// A `u64` that moves in even steps.
    Ramp,
    Any,
}

pub struct Stretches {
    /// The program, reordered so that the lines whose trend is [`Trend::Any`] come last.
    program: Program,
    trends: Vec<Trend>,
    /// Whether some line or store needs a line's value at every element, and not only its start and its step.
    is_needed_whole: Vec<bool>,
    fastest: usize,
}

impl Stretches {
    /// Returns `None` if the fastest axis is short, or if no gather of the program would become a copy.
    pub fn of(program: &Program, fastest: usize) -> Option<Self> {
        let gathers = |line: &Line| matches!(line.instruction, Instruction::Gather { .. });
        (*program.dim.get(fastest)? >= SHORTEST_AXIS && program.lines.iter().any(gathers))
            .then_some(())?;
        let trends = trends_of(program, fastest);
        program.lines.iter().any(|line| gathers(line) && is_a_copy(line, &trends)).then_some(())?;

        let (mut order, rest): (Vec<_>, Vec<_>) =
            (0..trends.len()).partition(|&k| trends[k] != Trend::Any);
        order.extend(rest);
        let mut new_numbers = vec![0; order.len()];
        order.iter().enumerate().for_each(|(new, &old)| new_numbers[old] = new);
        let lines = order.iter().map(|&k| program.lines[k].clone()).collect();
        let mut program = Program { lines, ..program.clone() };
        program.renumber_lines(|old| new_numbers[old]);

        let (trends, mut is_needed_whole) =
            (trends_of(&program, fastest), vec![false; order.len()]);
        for (line, _) in
            program.lines.iter().zip(&trends).filter(|(_, trend)| **trend == Trend::Any)
        {
            let read_at_the_start = match is_a_copy(line, &trends) {
                true if gathers(line) => line.arguments.len(),
                true => 1,
                false => 0,
            };
            line.arguments[read_at_the_start..].iter().for_each(|&k| is_needed_whole[k] = true);
        }
        program.stores.iter().for_each(|&(_, k)| is_needed_whole[k] = true);
        Some(Self { program, trends, is_needed_whole, fastest })
    }

    /// Runs the program on these elements. It stops early if `goes_on` returns false.
    ///
    /// # Safety
    /// The elements belong to the pass, and no other thread takes them.
    pub unsafe fn run(
        &self,
        elements: Range<usize>,
        bindings: &Bindings,
        goes_on: impl Fn() -> bool,
    ) {
        let Self { program, fastest, .. } = self;
        let varying = self.trends.partition_point(|&trend| trend != Trend::Any);
        let (chunk, axis) = (chunk_of(&program.lines[varying..]), program.dim[*fastest]);
        let mut chunks = Chunks::new(program, *fastest, chunk, bindings);
        chunks.slots[..varying].iter_mut().for_each(|slot| slot.may_borrow = false);
        let mut first = elements.start;
        while first < elements.end && goes_on() {
            let most = chunk.min(elements.end - first).min(axis - first % axis);
            // SAFETY: the caller's conditions, and a stretch is no longer than a chunk.
            unsafe {
                let len = self.begin(&mut chunks, varying, first, most);
                for k in varying..program.lines.len() {
                    chunks.slots[k].current = self.compute(&chunks, k, first, len);
                }
                chunks.store(first, len);
                chunks.last = Some((first, len));
                first += len;
            }
        }
    }

    /// Computes the lines before `varying`, and gives the length of the stretch that starts at `first`.
    unsafe fn begin(
        &self,
        chunks: &mut Chunks,
        varying: usize,
        first: usize,
        mut len: usize,
    ) -> usize {
        // SAFETY: the caller's conditions, and each slot has room for a chunk.
        unsafe {
            for (k, line) in self.program.lines[..varying].iter().enumerate() {
                let slot = chunks.slots[k];
                chunks.slots[k].current = match slot.changes {
                    Changes::Never if chunks.last.is_some() => continue,
                    Changes::Never => chunks.compute(k, slot.own, 0, chunks.capacity, &[]),
                    _ => chunks.compute(k, slot.own, first, len.min(2), &[]),
                };
                if len > 1 && is_an_edge(line, &self.trends) {
                    let [(start, step), (bound, _)] =
                        [0, 1].map(|k| ramp(chunks, line.arguments[k], len));
                    len = len.min(steps_on_one_side(start, step, bound));
                }
            }
            for k in (0..varying).filter(|&k| self.is_needed_whole[k] && len > 2) {
                let (slot, bytes) = (chunks.slots[k], self.program.lines[k].bytes);
                match self.trends[k] {
                    _ if slot.changes == Changes::Never => {}
                    Trend::Constant => pack((slot.own, 0), slot.own.add(bytes), len - 1, bytes),
                    _ => {
                        let ((start, step), values) =
                            (ramp(chunks, k, len), slot.own.cast::<u64>());
                        (0..len).for_each(|k| {
                            *values.add(k) = start.wrapping_add(step.wrapping_mul(k as u64))
                        });
                    }
                }
            }
        }
        len
    }

    /// Computes line `k`, whose trend is [`Trend::Any`], and returns the address of its value.
    unsafe fn compute(&self, chunks: &Chunks, k: usize, first: usize, len: usize) -> *mut u8 {
        let (line @ &Line { instruction, bytes, ref arguments }, slot) =
            (&self.program.lines[k], chunks.slots[k]);
        let direct =
            slot.destination.and_then(|cursor| chunks.walks[cursor].adjacent(first, len, bytes));
        let to = direct.unwrap_or(slot.own);
        // SAFETY: the caller's conditions, and the plan keeps an address in range wherever its mask holds.
        unsafe {
            let holds = |place: usize| *chunks.value(arguments[place]) != 0;
            match instruction {
                _ if !is_a_copy(line, &self.trends) => {
                    return chunks.compute(k, to, first, len, &[]);
                }
                Instruction::Gather { has_mask: true, .. } if !holds(arguments.len() - 1) => {
                    to.write_bytes(0, len * bytes)
                }
                Instruction::Gather { cursor, has_offset, .. } => {
                    let (offset, step) =
                        if has_offset { ramp(chunks, arguments[0], len) } else { (0, 0) };
                    let (start, stride) = chunks.walks[cursor].run_at(first);
                    let (start, stride) =
                        (start.wrapping_add(offset as usize), stride.wrapping_add(step as isize));
                    if slot.may_borrow && stride == bytes as isize && is_aligned(start, bytes) {
                        return start;
                    }
                    pack((start, stride), to, len, bytes)
                }
                _ => to.copy_from_nonoverlapping(
                    chunks.value(arguments[if holds(0) { 1 } else { 2 }]),
                    len * bytes,
                ),
            }
        }
        to
    }
}

fn trends_of(program: &Program, fastest: usize) -> Vec<Trend> {
    let mut trends = Vec::new();
    for line in &program.lines {
        let argument = |place: usize| trends[line.arguments[place]];
        let most = (0..line.arguments.len()).map(argument).max().unwrap_or(Trend::Constant);
        let moves = |cursor: usize| program.cursors[cursor].strides[fastest] != 0;
        trends.push(match line.instruction {
            Instruction::Count(cursor) if moves(cursor) => Trend::Ramp,
            Instruction::Load(cursor) | Instruction::Gather { cursor, .. } if moves(cursor) => {
                Trend::Any
            }
            _ if most != Trend::Ramp => most,
            _ if is_an_edge(line, &trends) => Trend::Constant,
            Instruction::Select if argument(0) == Trend::Constant => Trend::Ramp,
            Instruction::Apply(row) if row.is(step::WholeAdd) || row.is(step::WholeSub) => {
                Trend::Ramp
            }
            Instruction::Apply(row) if row.is(step::WholeMul) && argument(0) != argument(1) => {
                Trend::Ramp
            }
            _ => Trend::Any,
        });
    }
    trends
}

/// Whether a line compares a ramp with a constant. A stretch ends where the answer changes.
fn is_an_edge(line: &Line, trends: &[Trend]) -> bool {
    let Instruction::Apply(row) = line.instruction else { return false };
    matches!(line.arguments[..], [ramp, bound] if (trends[ramp], trends[bound]) == (Trend::Ramp, Trend::Constant))
        && row.signature.types == [ElementKind::U64]
        && row.is(step::Less)
}

/// Whether a line takes all of a stretch's elements from one evenly spaced run.
fn is_a_copy(line: &Line, trends: &[Trend]) -> bool {
    match line.instruction {
        Instruction::Gather { .. } => line.arguments.iter().all(|&k| trends[k] != Trend::Any),
        Instruction::Select => trends[line.arguments[0]] == Trend::Constant,
        _ => false,
    }
}

/// The start and the step of a `u64` line, in a stretch of this length.
unsafe fn ramp(chunks: &Chunks, line: usize, len: usize) -> (u64, u64) {
    let values = chunks.value(line).cast::<u64>();
    // SAFETY: the caller has computed the line for the stretch's first two elements.
    unsafe { (*values, (*values.add(usize::from(len > 1))).wrapping_sub(*values)) }
}

/// How many of a ramp's values are certain to lie on the same side of `bound` as its first. All arithmetic wraps.
fn steps_on_one_side(start: u64, step: u64, bound: u64) -> usize {
    let (lowest, highest) = if start < bound { (0, bound - 1) } else { (bound, u64::MAX) };
    let room = if step.cast_signed() < 0 { start - lowest } else { highest - start };
    let further = room.checked_div(step.cast_signed().unsigned_abs()).unwrap_or(u64::MAX);
    usize::try_from(further).unwrap_or(usize::MAX).saturating_add(1)
}
