//! The changes that cores make to their programs. None changes a value.

use super::{Cursor, Instruction, Line, PACK_BYTES, Program};
use crate::formula::types::Dim;
use crate::region::MAX_AXES;

impl Program {
    /// Adds a line whose value is the sum of each index times its stride, and gives the line's number.
    pub fn push_count(&mut self, strides: [isize; MAX_AXES]) -> usize {
        self.cursors.push(Cursor { base: None, bytes: 8, offset: 0, strides, alignment: 1 });
        let instruction = Instruction::Count(self.cursors.len() - 1);
        self.lines.push(Line { instruction, bytes: 8, arguments: Vec::new() });
        self.lines.len() - 1
    }

    /// Updates every reference to a line, after the lines have been reordered.
    pub fn renumber_lines(&mut self, new: impl Fn(usize) -> usize) {
        let arguments = self.lines.iter_mut().flat_map(|line| &mut line.arguments);
        let all = arguments
            .chain(self.stores.iter_mut().map(|store| &mut store.1))
            .chain(&mut self.yields);
        all.for_each(|line| *line = new(*line));
    }

    /// A copy without the lines and cursors that nothing needs.
    pub fn pruned(&self) -> Self {
        let mut is_needed = vec![false; self.lines.len()];
        self.stores
            .iter()
            .map(|store| &store.1)
            .chain(&self.yields)
            .for_each(|&line| is_needed[line] = true);
        for (k, line) in self.lines.iter().enumerate().rev() {
            line.arguments.iter().for_each(|&argument| is_needed[argument] |= is_needed[k]);
        }
        let (mut new, mut numbers, mut kept) =
            (Self { lines: Vec::new(), ..self.clone() }, Vec::new(), Vec::new());
        for (line, is_needed) in self.lines.iter().zip(is_needed) {
            numbers.push(new.lines.len());
            new.lines.extend(is_needed.then(|| line.clone()));
        }
        new.renumber_lines(|line| numbers[line]);

        let of_lines = new.lines.iter_mut().filter_map(|line| line.instruction.cursor_mut());
        for cursor in of_lines.chain(new.stores.iter_mut().map(|store| &mut store.0)) {
            *cursor = position_or_push(&mut kept, *cursor);
        }
        Self { cursors: kept.into_iter().map(|k| self.cursors[k]).collect(), ..new }
    }

    /// Keeps only these axes, in this order. Those that it leaves out must have length 1.
    pub fn reorder(&mut self, axes: &[usize]) {
        self.dim = axes.iter().map(|&axis| self.dim[axis]).collect();
        for cursor in &mut self.cursors {
            cursor.strides =
                std::array::from_fn(|k| axes.get(k).map_or(0, |&axis| cursor.strides[axis]));
        }
    }

    /// Whether this axis and the next can become one: for every cursor, the next stride is this stride times this
    /// length.
    pub fn can_merge(&self, axis: usize) -> bool {
        let len = self.dim[axis] as isize;
        self.cursors
            .iter()
            .all(|cursor| cursor.strides[axis].checked_mul(len) == Some(cursor.strides[axis + 1]))
    }

    /// Merges this axis with the next.
    pub fn merge(&mut self, axis: usize) {
        self.dim[axis] *= self.dim[axis + 1];
        self.reorder(&Dim::from_iter((0..self.dim.len()).filter(|&other| other != axis + 1)));
    }

    /// The program without its axes of length 1.
    pub fn squeezed(mut self) -> Self {
        self.reorder(&Dim::from_iter((0..self.dim.len()).filter(|&axis| self.dim[axis] != 1)));
        self
    }

    /// The number of a cursor, which is added if the program does not have it yet.
    pub fn cursor_for(&mut self, cursor: Cursor) -> usize {
        position_or_push(&mut self.cursors, cursor)
    }

    /// The number of a line, which is added if the program does not have it yet.
    pub fn line_for(
        &mut self,
        instruction: Instruction,
        bytes: usize,
        arguments: &[usize],
    ) -> usize {
        let whole = self.whole_of(arguments, bytes).filter(|_| instruction == Instruction::Join);
        let line = Line { instruction, bytes, arguments: arguments.into() };
        whole.unwrap_or_else(|| position_or_push(&mut self.lines, line))
    }

    /// The number of the line that loads from a cursor, which is added if the program does not have it yet.
    pub fn load_for(&mut self, cursor: Cursor) -> usize {
        let load = Instruction::Load(self.cursor_for(cursor));
        self.line_for(load, cursor.bytes, &[])
    }

    /// Adds a store that fills a temporary with zeros. `bytes` is the size of an element.
    pub fn store_zeros(&mut self, temporary: usize, bytes: usize) {
        let cursor = self.cursor_for(Cursor::of_temporary(temporary, bytes, &self.dim));
        let zero = self.line_for(Instruction::Zero, bytes, &[]);
        self.stores.push((cursor, zero));
    }

    /// A copy that runs over the shape `dim`. For each new axis, `source` gives the old axis that it moves along, if
    /// any, and the step along that axis.
    pub fn on_axes(&self, dim: &Dim, source: impl Fn(usize) -> Option<(usize, usize)>) -> Self {
        let mut new = Self { dim: dim.clone(), ..self.clone() };
        for Cursor { strides, .. } in &mut new.cursors {
            let stride = |(axis, step): (usize, usize)| strides[axis].wrapping_mul(step as isize);
            *strides = std::array::from_fn(|axis| {
                dim.get(axis).and_then(|_| source(axis)).map_or(0, stride)
            });
        }
        new
    }

    /// If these lines are the consecutive pieces of one line of size `bytes`, that line. Joining them would only
    /// rebuild it.
    fn whole_of(&self, pieces: &[usize], bytes: usize) -> Option<usize> {
        let whole = *self.lines[*pieces.first()?].arguments.first()?;
        let is_piece = |(k, &piece): (usize, &usize)| {
            let Line { instruction, bytes, arguments } = &self.lines[piece];
            *instruction == Instruction::Extract(k * bytes) && *arguments == [whole]
        };
        (self.lines[whole].bytes == bytes && pieces.iter().enumerate().all(is_piece))
            .then_some(whole)
    }

    /// Adds the lines and stores of another program over the same shape, and gives the lines that it yields. `replace`
    /// sees each of its instructions, and may give a line to use instead.
    pub fn append(
        &mut self,
        other: &Self,
        mut replace: impl FnMut(&mut Self, Instruction) -> Option<usize>,
    ) -> Vec<usize> {
        let mut numbers: Vec<usize> = Vec::new();
        for Line { instruction, bytes, arguments } in &other.lines {
            let number = replace(self, *instruction).unwrap_or_else(|| {
                let mut instruction = *instruction;
                if let Some(cursor) = instruction.cursor_mut() {
                    *cursor = self.cursor_for(other.cursors[*cursor]);
                }
                let arguments = Vec::from_iter(arguments.iter().map(|&line| numbers[line]));
                self.line_for(instruction, *bytes, &arguments)
            });
            numbers.push(number);
        }
        for &(cursor, line) in &other.stores {
            let store = (self.cursor_for(other.cursors[cursor]), numbers[line]);
            self.stores.push(store);
        }
        other.yields.iter().map(|&line| numbers[line]).collect()
    }

    /// A copy in which `replace` may substitute a line for any instruction. Unused lines are dropped.
    pub fn rewritten(&self, replace: impl FnMut(&mut Self, Instruction) -> Option<usize>) -> Self {
        let mut new = Self { dim: self.dim.clone(), ..Self::default() };
        new.yields = new.append(self, replace);
        new.pruned()
    }

    /// A copy in which each pair of loads that take the even and the odd elements along axis 0 is one wider load.
    pub fn with_loads_paired(&self) -> Self {
        self.rewritten(|new, instruction| {
            let Instruction::Load(k) = instruction else { return None };
            let Cursor { base, bytes, offset, strides, .. } = self.cursors[k];
            let (size, skipped) = (bytes as isize, offset.rem_euclid(2 * bytes as isize));
            let loaded_at = |offset: isize| {
                let mut all = self.loads().map(|k| self.cursors[k]);
                all.find(|own| {
                    (own.base, own.bytes, own.offset, own.strides) == (base, bytes, offset, strides)
                })
            };
            let is_interleaved =
                strides[0] == 2 * size && skipped % size == 0 && 2 * bytes <= PACK_BYTES;
            let even = loaded_at(offset - skipped + size).and(loaded_at(offset - skipped));
            let pair =
                new.load_for(Cursor { bytes: 2 * bytes, ..even.filter(|_| is_interleaved)? });
            Some(new.line_for(Instruction::Extract(skipped as usize), bytes, &[pair]))
        })
    }
}

impl Instruction {
    pub fn cursor(mut self) -> Option<usize> {
        self.cursor_mut().copied()
    }

    fn cursor_mut(&mut self) -> Option<&mut usize> {
        match self {
            Self::Load(cursor) | Self::Gather { cursor, .. } | Self::Count(cursor) => Some(cursor),
            _ => None,
        }
    }
}

fn position_or_push<T: PartialEq>(all: &mut Vec<T>, new: T) -> usize {
    all.iter().position(|own| *own == new).unwrap_or_else(|| {
        all.push(new);
        all.len() - 1
    })
}
