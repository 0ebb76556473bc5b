//! From an index to the addresses of a program's cursors.

use super::writer::{Given, Register, Writer, emit, new};
use crate::formula::program::{Cursor, Program};
use crate::formula::types::elements;
use std::fmt::Display;

/// The registers that hold the current address, or count, of each of a program's cursors.
#[derive(Clone)]
pub struct Places<'p> {
    pub program: &'p Program,
    /// The number of the program's first cursor among all the kernel's cursors. It is used to name their parameters.
    first: usize,
    registers: Vec<Register>,
}

impl std::ops::Index<usize> for Places<'_> {
    type Output = Register;

    fn index(&self, cursor: usize) -> &Register {
        &self.registers[cursor]
    }
}

impl Places<'_> {
    fn map(&self, moved: impl FnMut(usize) -> Register) -> Self {
        Self { registers: (0..self.registers.len()).map(moved).collect(), ..*self }
    }
}

impl Writer {
    /// Where the cursors are at the first element.
    pub fn starts<'p>(&mut self, program: &'p Program) -> Places<'p> {
        let first = self.first_cursor(program);
        let start = |(k, cursor): (usize, &Cursor)| {
            let base = match cursor.base {
                Some(base) => self.address(Given::Address(base)),
                None => new!(self, Long, "mov.u64 0"),
            };
            match cursor.offset {
                0 => base,
                offset => {
                    let offset = self.known(format!("offset{k}"), offset as u64);
                    new!(self, Long, "add.s64 {base}, {offset}")
                }
            }
        };
        Places { program, first, registers: (first..).zip(&program.cursors).map(start).collect() }
    }

    /// A cursor's stride as a PTX operand, or `None` if it is 0. It is a literal for adjacent elements or for a short
    /// stride along the specialised axis, and otherwise a kernel parameter.
    fn stride(&mut self, places: &Places, cursor: usize, axis: usize) -> Option<String> {
        let Cursor { base, bytes, strides, .. } = places.program.cursors[cursor];
        let (unit, is_specialised) =
            (if base.is_some() { bytes } else { 1 }, self.specialised_axis == Some(axis));
        match strides[axis] {
            0 => None,
            stride
                if stride == unit as isize
                    || is_specialised && stride.unsigned_abs() <= 4 * unit =>
            {
                Some(stride.to_string())
            }
            stride => Some(
                self.known(format!("stride{}_{axis}", places.first + cursor), stride as u64)
                    .to_string(),
            ),
        }
    }

    /// Advances one cursor by `steps` along an axis.
    pub fn moved_on(
        &mut self,
        from: &Places,
        cursor: usize,
        axis: usize,
        steps: impl Display,
    ) -> Register {
        let place = from[cursor];
        self.stride(from, cursor, axis)
            .map_or(place, |stride| new!(self, Long, "mad.lo.s64 {steps}, {stride}, {place}"))
    }

    /// Advances all the cursors by `steps` along an axis.
    pub fn stepped<'p>(
        &mut self,
        from: &Places<'p>,
        axis: usize,
        steps: impl Display,
    ) -> Places<'p> {
        from.map(|cursor| self.moved_on(from, cursor, axis, &steps))
    }

    /// Like `stepped`, for `steps` in a 32-bit register. That takes one instruction if the stride fits 32 bits too.
    pub fn nudged<'p>(&mut self, from: &Places<'p>, axis: usize, steps: Register) -> Places<'p> {
        from.map(|cursor| match self.stride(from, cursor, axis) {
            Some(stride) if u32::try_from(from.program.cursors[cursor].strides[axis]).is_ok() => {
                let wide = new!(self, Long, "mov.b64 {stride}");
                let stride = new!(self, Word, "cvt.u32.u64 {wide}");
                new!(self, Long, "mad.wide.u32 {steps}, {stride}, {}", from[cursor])
            }
            _ => {
                let steps = new!(self, Long, "cvt.u64.u32 {steps}");
                self.moved_on(from, cursor, axis, steps)
            }
        })
    }

    /// Advances all the cursors by each (axis, steps) pair.
    pub fn at<'p>(
        &mut self,
        from: &Places<'p>,
        steps: impl IntoIterator<Item = (usize, impl Display)>,
    ) -> Places<'p> {
        steps
            .into_iter()
            .fold(from.clone(), |places, (axis, steps)| self.stepped(&places, axis, steps))
    }

    /// Advances the cursors to a flat index over axes of the lengths `lens`, of which the fastest is axis `first`.
    pub fn at_index<'p>(
        &mut self,
        from: &Places<'p>,
        first: usize,
        lens: &[usize],
        index: Register,
    ) -> Places<'p> {
        if lens.len() < 2 || i32::try_from(elements(lens)).is_err() {
            let coordinates = self.coordinates(first, lens, index);
            return self.at(from, (first..).zip(coordinates));
        }
        // In 32 bits, a division and a step each take a third as many instructions.
        let (mut index, mut coordinates) = (new!(self, Word, "cvt.u32.u64 {index}"), Vec::new());
        for (axis, &len) in (first..).zip(&lens[..lens.len() - 1]) {
            let quotient = self.narrow_quotient(index, len.max(1), axis);
            let len = self.known_word(format!("len{axis}"), len.max(1));
            let whole = new!(self, Word, "mul.lo.u32 {quotient}, {len}");
            coordinates.push(new!(self, Word, "sub.u32 {index}, {whole}"));
            index = quotient;
        }
        coordinates.push(index);
        (first..)
            .zip(coordinates)
            .fold(from.clone(), |places, (axis, steps)| self.nudged(&places, axis, steps))
    }

    /// Splits a flat index into a coordinate for each axis, the fastest first. `first` only names the parameters.
    pub fn coordinates(
        &mut self,
        first: usize,
        lens: &[usize],
        mut index: Register,
    ) -> Vec<Register> {
        let Some((_, faster)) = lens.split_last() else { return Vec::new() };
        let mut coordinates = Vec::new();
        for (axis, &len) in (first..).zip(faster) {
            let quotient = self.quotient(index, len.max(1), axis);
            let len = self.known(format!("len{axis}"), len.max(1) as u64);
            let whole = new!(self, Long, "mul.lo.u64 {quotient}, {len}");
            coordinates.push(new!(self, Long, "sub.u64 {index}, {whole}"));
            index = quotient;
        }
        coordinates.push(index);
        coordinates
    }

    /// Divides by multiplying, which is exact below 2⁶³ (Granlund and Montgomery, 1994). The parameters
    /// are named after `label`.
    pub fn quotient(&mut self, index: Register, divisor: usize, label: impl Display) -> Register {
        let (factor, shift) = self.reciprocal(divisor, label);
        let doubled = new!(self, Long, "shl.b64 {index}, 1");
        let scaled = new!(self, Long, "mul.hi.u64 {doubled}, {factor}");
        new!(self, Long, "shr.u64 {scaled}, {shift}")
    }

    /// Divides a word below 2³¹ in the same way, with the same parameters.
    fn narrow_quotient(
        &mut self,
        index: Register,
        divisor: usize,
        label: impl Display,
    ) -> Register {
        let (factor, shift) = self.reciprocal(divisor, label);
        let rounded_up = new!(self, Long, "add.u64 {factor}, {}", u32::MAX);
        let (factor, doubled) =
            (self.as_words(rounded_up)[1], new!(self, Word, "shl.b32 {index}, 1"));
        let scaled = new!(self, Word, "mul.hi.u32 {doubled}, {factor}");
        new!(self, Word, "shr.u32 {scaled}, {shift}")
    }

    /// The factor and the shift that stand for a division.
    fn reciprocal(&mut self, divisor: usize, label: impl Display) -> (Register, Register) {
        let bits = divisor.next_power_of_two().ilog2();
        let factor = (1_u128 << (63 + bits)).div_ceil(divisor as u128) as u64;
        (
            self.known(format!("reciprocal{label}"), factor),
            self.known_word(format!("bits{label}"), bits as usize),
        )
    }

    /// The quotient and remainder of a 32-bit word by a constant. `ptxas` turns the division into a multiplication or a
    /// shift.
    pub fn divided(&mut self, word: Register, by: usize) -> (Register, Register) {
        let quotient = new!(self, Word, "div.u32 {word}, {by}");
        (quotient, new!(self, Word, "mad.lo.s32 {quotient}, -{by}, {word}"))
    }

    /// `end` − `index`, which may be negative, as a word. It is capped far above any tile.
    pub fn left(&mut self, index: Register, end: Register) -> Register {
        let left = new!(self, Long, "sub.s64 {end}, {index}");
        let capped = new!(self, Long, "min.s64 {left}, {}", 1 << 30);
        new!(self, Word, "cvt.u32.u64 {capped}")
    }

    /// Prefetches into L2 the inputs that lie `steps` further along axis 0. A prefetch never faults.
    pub fn prefetch(&mut self, from: &Places, steps: Register, guard: Register) {
        for cursor in from.program.loads() {
            let address = self.moved_on(from, cursor, 0, steps);
            if address != from[cursor] {
                emit!(self, "@{guard} prefetch.global.L2 [{address}]");
            }
        }
    }

    /// The start and the end of this block's share of `len` elements, in whole tiles. Later blocks take
    /// less, so that all end together. A tile's size is a power of two.
    pub fn share(
        &mut self,
        [block, blocks]: [Register; 2],
        len: Register,
        tile: Register,
    ) -> (Register, Register) {
        let (bits, last) =
            (new!(self, Word, "bfind.u64 {tile}"), new!(self, Long, "add.u64 {len}, {tile}"));
        let last = new!(self, Long, "sub.u64 {last}, 1");
        let tiles = new!(self, Long, "shr.u64 {last}, {bits}");
        let arguments = [self.as_words(tiles), vec![block], vec![blocks]];
        let ends = self.paste(
            "share",
            (argand_kernels::formula::INPUTS..).zip(&arguments),
            [(0, 8), (1, 8)],
        );
        let [start, end] = [&ends[0], &ends[1]].map(|words| {
            let tiles = self.as_long(words);
            new!(self, Long, "shl.b64 {tiles}, {bits}")
        });
        (start, new!(self, Long, "min.u64 {end}, {len}"))
    }
}
