//! Rolls, padding and gathers of whole rows, run as copies.
//!
//! Their programs compute an address and a mask for each element. But along a row of the fastest axis, an
//! address mostly moves in even steps, and a mask changes only at an edge. A *stretch* is a part of a row with no edge in
//! it. The lines that compute addresses and masks run on only the first two elements of a stretch, which gives their
//! start and their step. They do that for many rows at once.

mod trends;

use super::moves::{ZEROS, pack};
use super::walk::{Walk, is_aligned};
use super::{CHUNK, Chunks, Context, Space, chunk_of};
use crate::formula::bindings::Bindings;
use crate::formula::program::{Instruction, Line, Program};
use std::ops::Range;
use trends::{Trend, inherited, is_an_edge, steps_on_one_side, trends_of};

/// A row must be this long for each of its stretches, or starting them would cost more than it saves.
const SHORTEST_STRETCH: usize = 8;

/// The shortest row whose edges are worth finding, if they differ from those of other rows.
const SHORTEST_LONE_ROW: usize = 256;

/// The source of a mask, which is one byte that a whole stretch repeats.
static EVERY_BYTE: [u8; 256] = {
    let (mut all, mut k) = ([0; 256], 0);
    while k < all.len() {
        (all[k], k) = (k as u8, k + 1);
    }
    all
};

pub struct Stretches<'a> {
    program: &'a Program,
    fastest: usize,
    trends: Vec<Trend>,
    /// The lines that compute addresses and masks. It yields the lines of `program` that are in `yielded`.
    addressing: Program,
    yielded: Vec<usize>,
    /// The program, which takes each line in `copied` as given.
    rest: Program,
    copied: Vec<usize>,
    /// How many rows are addressed together. They must have the same edges.
    rows_at_once: usize,
}

/// Where a stretch's elements are copied from: the address of the first, and their stride.
type Source = (*const u8, isize);

/// The stretches of some consecutive rows.
struct Rows<'a> {
    stretches: &'a Stretches<'a>,
    bindings: &'a Bindings<'a>,
    /// `addressing` at a stretch's first element, and at its second if any line is a ramp.
    at: Vec<Chunks<'a>>,
    rows: Range<usize>,
    /// Where along a row each stretch starts, and then the row's length.
    starts: Vec<usize>,
    /// For each copied line, the sources of the first stretch in every row, then of the second, and so on.
    sources: Vec<Vec<Source>>,
}

impl<'a> Stretches<'a> {
    /// Returns `None` if the rows are short, or if no gather of the program would become a copy.
    pub fn of(program: &'a Program, fastest: usize) -> Option<Self> {
        let (lines, row_len) = (&program.lines, *program.dim.get(fastest)?);
        let gathers = |line: &Line| matches!(line.instruction, Instruction::Gather { .. });
        (row_len >= SHORTEST_STRETCH && lines.iter().any(gathers)).then_some(())?;
        let trends = trends_of(program, fastest);
        let has_a_trend = |&k: &usize| trends[k] != Trend::Any;
        lines.iter().find(|line| gathers(line) && line.arguments.iter().all(has_a_trend))?;

        let edges = Vec::from_iter((0..lines.len()).filter(|&k| is_an_edge(&lines[k], &trends)));
        let differs_by_row = inherited(program, |line| {
            let strides = line.instruction.cursor().map(|k| program.cursors[k].strides);
            strides.iter().flatten().enumerate().any(|(axis, &own)| axis != fastest && own != 0)
        });
        let (rows_at_once, shortest) = match edges.iter().any(|&k| differs_by_row[k]) {
            true => (1, SHORTEST_LONE_ROW),
            false => (CHUNK, SHORTEST_STRETCH * (edges.len() + 1)),
        };
        (row_len >= shortest).then_some(())?;

        let (rest, copied) = without_copies(program, &trends);
        let mut is_yielded = vec![false; lines.len()];
        let mut waiting = [&copied[..], &edges].concat();
        while let Some(k) = waiting.pop() {
            if !std::mem::replace(&mut is_yielded[k], true) {
                waiting.extend(&lines[k].arguments);
            }
        }
        let yielded = Vec::from_iter((0..lines.len()).filter(|k| is_yielded[*k] && has_a_trend(k)));
        let addressing =
            Program { stores: Vec::new(), yields: yielded.clone(), ..program.clone() }.pruned();
        Some(Self { program, fastest, trends, addressing, yielded, rest, copied, rows_at_once })
    }

    /// The fastest axis of the order that goes across the rows first, and along them last.
    fn across(&self) -> usize {
        (self.fastest + 1) % self.program.dim.len()
    }

    /// Runs the program on these elements.
    ///
    /// # Safety
    /// The elements belong to the pass, and no other thread takes them.
    pub unsafe fn run(&self, elements: Range<usize>, context: &Context) {
        let Self { program, fastest, rest, copied, .. } = self;
        let (row_len, chunk) = (program.dim[*fastest], chunk_of(&rest.lines).min(elements.len()));
        let all_rows = elements.start / row_len..elements.end.div_ceil(row_len);
        let rows_at_once = self.rows_at_once.min(all_rows.len()).max(1);
        let mut rows = Rows::new(self, rows_at_once, context.bindings);
        let mut chunks = Chunks::new(rest, *fastest, chunk, context.bindings);

        // Unless the pass writes memory that it reads, a copy may go straight to its output, or stay where it is.
        let base = |k: usize| program.cursors[k].base;
        let is_in_place =
            program.reads().any(|(read, _)| program.writes().any(|k| base(k) == base(read)));
        let outputs = Vec::from_iter(copied.iter().map(|&k| {
            let store = program.stores.iter().find(|store| store.1 == k && !is_in_place);
            store.map(|store| Walk::new(program, store.0, *fastest, context.bindings))
        }));
        let mut spaces =
            Vec::from_iter(copied.iter().map(|&k| Space::new(chunk * program.lines[k].bytes)));
        let mut values = vec![std::ptr::null_mut(); copied.len()];

        for top in all_rows.clone().step_by(rows_at_once) {
            let bottom = all_rows.end.min(top + rows_at_once);
            let own = elements.start.max(top * row_len)..elements.end.min(bottom * row_len);
            // SAFETY: the caller's conditions, and each space has room for a chunk.
            unsafe {
                rows.address(top..bottom);
                for first in own.clone().step_by(chunk.max(1)) {
                    if context.is_stopped() {
                        return;
                    }
                    let len = chunk.min(own.end - first);
                    for (k, value) in values.iter_mut().enumerate() {
                        let bytes = program.lines[copied[k]].bytes;
                        let output =
                            outputs[k].as_ref().and_then(|walk| walk.adjacent(first, len, bytes));
                        let to = output.unwrap_or_else(|| spaces[k].address());
                        *value = rows.copy(k, first, len, to, !is_in_place);
                    }
                    chunks.run(first, len, &values);
                }
            }
        }
    }
}

/// The program without the lines that are a copy in every stretch, and those lines. Each becomes a `CoreResult`, since
/// that is how a caller hands values to [`Chunks::run`].
fn without_copies(program: &Program, trends: &[Trend]) -> (Program, Vec<usize>) {
    let follows_an_edge = inherited(program, |line| is_an_edge(line, trends));
    let (mut rest, mut has_a_source) = (program.clone(), Vec::new());
    for (k, line) in rest.lines.iter_mut().enumerate() {
        let is_copied = match (line.instruction, &line.arguments[..]) {
            (Instruction::Gather { .. }, all) => all.iter().all(|&k| trends[k] != Trend::Any),
            (Instruction::Select, &[holds, yes, no]) if trends[k] == Trend::Any => {
                trends[holds] == Trend::Constant && has_a_source[yes] && has_a_source[no]
            }
            // A mask that changes only at edges.
            _ => trends[k] == Trend::Constant && line.bytes == 1 && follows_an_edge[k],
        };
        let is_plain = matches!(line.instruction, Instruction::Load(_) | Instruction::Zero);
        has_a_source.push(is_copied || is_plain);
        if is_copied {
            (line.instruction, line.arguments) = (Instruction::CoreResult(k), Vec::new());
        }
    }
    let (mut rest, mut copied) = (rest.pruned(), Vec::new());
    for line in &mut rest.lines {
        if let Instruction::CoreResult(k) = &mut line.instruction {
            copied.push(std::mem::replace(k, copied.len()));
        }
    }
    (rest, copied)
}

impl<'a> Rows<'a> {
    fn new(stretches: &'a Stretches, capacity: usize, bindings: &'a Bindings) -> Self {
        let Stretches { addressing, trends, yielded, copied, .. } = stretches;
        let has_ramps = yielded.iter().any(|&k| trends[k] == Trend::Ramp);
        let new = |_| Chunks::new(addressing, stretches.across(), capacity, bindings);
        let at = (0..=usize::from(has_ramps)).map(new).collect();
        let sources = vec![Vec::new(); copied.len()];
        Self { stretches, bindings, at, rows: 0..0, starts: Vec::new(), sources }
    }

    /// Finds the stretches of these rows, and the source that each copied line has in each.
    unsafe fn address(&mut self, rows: Range<usize>) {
        let Stretches { program, fastest, trends, copied, .. } = self.stretches;
        let (row_len, mut start) = (program.dim[*fastest], 0);
        let mut sources = std::mem::take(&mut self.sources);
        sources.iter_mut().for_each(Vec::clear);
        (self.rows, self.starts) = (rows, vec![0]);
        while start < row_len {
            let mut len = row_len - start;
            // SAFETY: the caller's conditions, and these elements exist.
            unsafe {
                for k in 0..self.at.len() {
                    let first = self.first_at((start + k).min(row_len - 1));
                    self.at[k].run(first, self.rows.len(), &[]);
                }
                for edge in program.lines.iter().filter(|line| is_an_edge(line, trends)) {
                    let [(first, second), (bound, _)] =
                        [0, 1].map(|k| self.ramp(edge.arguments[k]));
                    let step = second[0].wrapping_sub(first[0]);
                    len = len.min(steps_on_one_side(first[0], step, bound[0]));
                }
                copied
                    .iter()
                    .zip(&mut sources)
                    .for_each(|(&k, sources)| self.push_sources(k, start, sources));
            }
            start += len;
            self.starts.push(start);
        }
        self.sources = sources;
    }

    /// The index of the first row's element at this place, in the order that goes across the rows first.
    fn first_at(&self, place: usize) -> usize {
        let Stretches { program, fastest, .. } = self.stretches;
        place * (program.len() / program.dim[*fastest]) + self.rows.start
    }

    /// A line's value in each row, at the last stretch's first element or at its second.
    unsafe fn values<T>(&self, line: usize, is_second: bool) -> &[T] {
        let k = self.stretches.yielded.binary_search(&line).expect("it has a trend");
        let chunks = &self.at[if is_second { self.at.len() - 1 } else { 0 }];
        // SAFETY: the caller knows the line's type, and `address` has computed it for these rows.
        unsafe { std::slice::from_raw_parts(chunks.yielded(k).cast(), self.rows.len()) }
    }

    unsafe fn ramp(&self, line: usize) -> (&[u64], &[u64]) {
        // SAFETY: the caller's conditions.
        unsafe { (self.values(line, false), self.values(line, true)) }
    }

    /// Appends each row's source of a line, in the stretch that starts at this place.
    unsafe fn push_sources(&self, line: usize, place: usize, sources: &mut Vec<Source>) {
        let Stretches { program, fastest, trends, .. } = self.stretches;
        let (Line { instruction, arguments, .. }, count) = (&program.lines[line], self.rows.len());
        let (zeros, before) = ((ZEROS.as_ptr(), 0), sources.len());
        // SAFETY: the caller's conditions. Masks and conditions are bytes, and offsets are `u64`s.
        unsafe {
            match *instruction {
                Instruction::Zero => sources.resize(before + count, zeros),
                Instruction::Load(cursor) | Instruction::Gather { cursor, .. } => {
                    let walk = Walk::new(program, cursor, self.stretches.across(), self.bindings);
                    let stride = program.cursors[cursor].strides[*fastest];
                    walk.runs(self.first_at(place), count, |_, count, start, apart| {
                        let of_row = |k| start.wrapping_offset(apart.wrapping_mul(k)).cast_const();
                        sources.extend((0..count as isize).map(|k| (of_row(k), stride)))
                    });
                }
                Instruction::Select if trends[line] == Trend::Any => {
                    arguments[1..].iter().for_each(|&k| self.push_sources(k, place, sources));
                    for (k, &holds) in (before..).zip(self.values::<u8>(arguments[0], false)) {
                        sources[k] = sources[if holds == 0 { k + count } else { k }];
                    }
                    sources.truncate(before + count);
                }
                // A mask.
                _ => {
                    let of_byte = |&own: &u8| (&raw const EVERY_BYTE[usize::from(own)], 0);
                    sources.extend(self.values(line, false).iter().map(of_byte))
                }
            }
            if let Instruction::Gather { has_offset: true, .. } = instruction {
                let (firsts, seconds) = self.ramp(arguments[0]);
                for (source, (&first, second)) in
                    sources[before..].iter_mut().zip(firsts.iter().zip(seconds))
                {
                    let step = second.wrapping_sub(first) as isize;
                    *source = (source.0.wrapping_add(first as usize), source.1.wrapping_add(step));
                }
            }
            if let Instruction::Gather { has_mask: true, .. } = instruction {
                let masks = self.values::<u8>(arguments[arguments.len() - 1], false);
                for (source, &mask) in sources[before..].iter_mut().zip(masks) {
                    *source = if mask == 0 { zeros } else { *source };
                }
            }
        }
    }

    /// Gathers `len` elements of the copied line `k` from index `first` on, and gives their address. That is `to`, unless
    /// they may stay where they are.
    unsafe fn copy(
        &self,
        k: usize,
        first: usize,
        len: usize,
        to: *mut u8,
        may_stay: bool,
    ) -> *mut u8 {
        let Stretches { program, fastest, copied, .. } = self.stretches;
        let (row_len, bytes) = (program.dim[*fastest], program.lines[copied[k]].bytes);
        let (mut row, place) = (first / row_len - self.rows.start, first % row_len);
        let mut stretch = self.starts.partition_point(|&start| start <= place) - 1;
        let (mut done, mut skipped) = (0, place - self.starts[stretch]);
        while done < len {
            let (start, stride) = self.sources[k][stretch * self.rows.len() + row];
            let start = start.wrapping_offset(stride.wrapping_mul(skipped as isize));
            let count = (self.starts[stretch + 1] - self.starts[stretch] - skipped).min(len - done);
            if may_stay && count == len && stride == bytes as isize && is_aligned(start, bytes) {
                return start.cast_mut();
            }
            // SAFETY: the caller's conditions, and the plan keeps an address in range wherever its mask holds.
            unsafe { pack((start, stride), to.add(done * bytes), count, bytes) };
            (done, skipped, stretch) = (done + count, 0, stretch + 1);
            if stretch + 1 == self.starts.len() {
                (row, stretch) = (row + 1, 0);
            }
        }
        to
    }
}
