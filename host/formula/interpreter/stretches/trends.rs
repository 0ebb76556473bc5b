//! How the lines of a program change along its fastest axis.

use crate::ElementKind;
use crate::formula::program::{Instruction, Line, Program};
use argand_kernels::formula::op as step;

/// How a line's value changes within a stretch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trend {
    Constant,
    /// A `u64` that moves in even steps.
    Ramp,
    Any,
}

pub fn trends_of(program: &Program, fastest: usize) -> Vec<Trend> {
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
            Instruction::Apply(own) if own.is(step::WholeAdd) || own.is(step::WholeSub) => {
                Trend::Ramp
            }
            Instruction::Apply(own) if own.is(step::WholeMul) && argument(0) != argument(1) => {
                Trend::Ramp
            }
            _ => Trend::Any,
        });
    }
    trends
}

/// Whether a line compares a ramp with a constant. A stretch ends where the answer changes.
pub fn is_an_edge(line: &Line, trends: &[Trend]) -> bool {
    let Instruction::Apply(own) = line.instruction else { return false };
    matches!(line.arguments[..], [ramp, bound] if (trends[ramp], trends[bound]) == (Trend::Ramp, Trend::Constant))
        && own.signature.types == [ElementKind::U64]
        && own.is(step::Less)
}

/// For each line, whether `holds` is true of it or of a line that it is computed from.
pub fn inherited(program: &Program, holds: impl Fn(&Line) -> bool) -> Vec<bool> {
    let mut all = Vec::new();
    for line in &program.lines {
        all.push(holds(line) || line.arguments.iter().any(|&k| all[k]));
    }
    all
}

/// How many of a ramp's values are certain to lie on the same side of `bound` as its first. All arithmetic wraps.
pub fn steps_on_one_side(start: u64, step: u64, bound: u64) -> usize {
    let (lowest, highest) = if start < bound { (0, bound - 1) } else { (bound, u64::MAX) };
    let room = if step.cast_signed() < 0 { start - lowest } else { highest - start };
    let further = room.checked_div(step.cast_signed().unsigned_abs()).unwrap_or(u64::MAX);
    usize::try_from(further).unwrap_or(usize::MAX).saturating_add(1)
}
