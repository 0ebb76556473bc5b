//! From an index to addresses, and values to and from memory.

use super::Argument;
use super::writer::{Class, Register, Words, Writer, emit, new};
use crate::formula::{Base, Cursor};

/// Where each of a pass's cursors stands.
pub type Places = Vec<Register>;

impl Writer<'_> {
    /// Where the cursors are at the first element.
    pub fn starts(&mut self) -> Places {
        let pass = self.pass;
        let start = |cursor: &Cursor| match cursor.base {
            Some(base @ Base::Operand(k)) => {
                self.parameter(format!("operand{k}"), Argument::Address(base))
            }
            Some(base @ Base::Temporary(k)) => {
                self.parameter(format!("temporary{k}"), Argument::Address(base))
            }
            Some(base @ Base::Returned(k)) => {
                self.parameter(format!("returned{k}"), Argument::Address(base))
            }
            None => new!(self, Long, "mov.u64 0"),
        };
        pass.cursors.iter().map(start).collect()
    }

    /// A literal where elements are adjacent, and otherwise a parameter. `None` if it is 0.
    pub fn stride(&mut self, cursor: usize, axis: usize) -> Option<String> {
        let Cursor { base, bytes, strides, .. } = self.pass.cursors[cursor];
        match strides[axis] {
            0 => None,
            stride if stride == if base.is_some() { bytes as isize } else { 1 } => {
                Some(stride.to_string())
            }
            stride => Some(self.known(format!("stride{cursor}_{axis}"), stride as u64).to_string()),
        }
    }

    /// One cursor, so many steps on along an axis.
    pub fn moved_on(
        &mut self,
        cursor: usize,
        place: Register,
        axis: usize,
        steps: impl std::fmt::Display,
    ) -> Register {
        self.stride(cursor, axis)
            .map_or(place, |stride| new!(self, Long, "mad.lo.s64 {steps}, {stride}, {place}"))
    }

    /// All cursors, likewise.
    pub fn stepped(&mut self, from: &Places, axis: usize, steps: impl std::fmt::Display) -> Places {
        from.iter()
            .enumerate()
            .map(|(cursor, &place)| self.moved_on(cursor, place, axis, &steps))
            .collect()
    }

    /// Likewise for a few steps, in a word. That is one instruction, if the stride fits a word too.
    pub fn nudged(&mut self, from: &Places, axis: usize, steps: Register) -> Places {
        let nudge = |(cursor, &place): (usize, &Register)| match self.stride(cursor, axis) {
            Some(stride) if u32::try_from(self.pass.cursors[cursor].strides[axis]).is_ok() => {
                let wide = new!(self, Long, "mov.b64 {stride}");
                let stride = new!(self, Word, "cvt.u32.u64 {wide}");
                new!(self, Long, "mad.wide.u32 {steps}, {stride}, {place}")
            }
            _ => {
                let steps = new!(self, Long, "cvt.u64.u32 {steps}");
                self.moved_on(cursor, place, axis, steps)
            }
        };
        from.iter().enumerate().map(nudge).collect()
    }

    /// The cursors at an index that counts through axes of these lengths, from axis `first` on.
    pub fn at_index(
        &mut self,
        from: &Places,
        first: usize,
        lens: &[usize],
        index: Register,
    ) -> Places {
        let coordinates = self.coordinates(first, lens, index);
        (first..)
            .zip(coordinates)
            .fold(from.clone(), |places, (axis, steps)| self.stepped(&places, axis, steps))
    }

    /// Divides by multiplying, which is exact below 2⁶³ (Granlund and Montgomery, 1994).
    pub fn coordinates(
        &mut self,
        first: usize,
        lens: &[usize],
        mut index: Register,
    ) -> Vec<Register> {
        let Some((_, faster)) = lens.split_last() else { return Vec::new() };
        let mut coordinates = Vec::new();
        for (axis, &len) in (first..).zip(faster) {
            let (len, bits) = (len.max(1), len.next_power_of_two().ilog2());
            let factor = self.known(
                format!("reciprocal{axis}"),
                (1_u128 << (63 + bits)).div_ceil(len as u128) as u64,
            );
            let (shift, len) = (
                self.known(format!("bits{axis}"), bits.into()),
                self.known(format!("len{axis}"), len as u64),
            );
            let (doubled, shift) =
                (new!(self, Long, "shl.b64 {index}, 1"), new!(self, Word, "cvt.u32.u64 {shift}"));
            let scaled = new!(self, Long, "mul.hi.u64 {doubled}, {factor}");
            let quotient = new!(self, Long, "shr.u64 {scaled}, {shift}");
            let whole = new!(self, Long, "mul.lo.u64 {quotient}, {len}");
            coordinates.push(new!(self, Long, "sub.u64 {index}, {whole}"));
            index = quotient;
        }
        coordinates.push(index);
        coordinates
    }

    /// `end` − `index`, which may be negative, as a word. It is capped far above any tile.
    pub fn left(&mut self, index: Register, end: Register) -> Register {
        let left = new!(self, Long, "sub.s64 {end}, {index}");
        let capped = new!(self, Long, "min.s64 {left}, {}", 1 << 30);
        new!(self, Word, "cvt.u32.u64 {capped}")
    }

    /// Reads `bytes`, `width` at a time. Where a guard does not hold, it gives zeros.
    pub fn load(
        &mut self,
        address: Register,
        bytes: usize,
        width: usize,
        guard: Option<Register>,
    ) -> Words {
        let mut pieces = Vec::new();
        for offset in (0..bytes).step_by(width) {
            let words = self.words(width);
            for word in words.iter().filter(|_| guard.is_some()) {
                emit!(self, "mov.b32 {word}, 0");
            }
            emit!(
                self,
                "{}ld.global.{} {}, [{address}+{offset}]",
                prefix(guard),
                access(width),
                listed(&words)
            );
            pieces.push(words);
        }
        self.joined(&pieces, width)
    }

    /// Starts the inputs that lie so many steps on along axis 0 on their way to L2. A prefetch never faults.
    pub fn prefetch(&mut self, from: &Places, steps: Register, guard: Register) {
        for (cursor, _) in self.pass.each.loads().filter(|(_, value)| value.arguments.is_empty()) {
            let address = self.moved_on(cursor, from[cursor], 0, steps);
            if address != from[cursor] {
                emit!(self, "@{guard} prefetch.global.L2 [{address}]");
            }
        }
    }

    pub fn store(
        &mut self,
        address: Register,
        value: &Words,
        bytes: usize,
        width: usize,
        guard: Option<Register>,
    ) {
        for offset in (0..bytes).step_by(width) {
            let words = self.part(value, offset, width);
            emit!(
                self,
                "{}st.global.{} [{address}+{offset}], {}",
                prefix(guard),
                access(width),
                listed(&words)
            );
        }
    }

    /// Reads up to 16 bytes of shared memory, to whose number they are aligned.
    pub fn load_shared(&mut self, address: Register, offset: usize, bytes: usize) -> Words {
        if bytes == 16 {
            // As four words, f64 parts would each be moved to a pair of registers.
            let halves = [(); 2].map(|()| self.register(Class::Long));
            emit!(self, "ld.shared.v2.b64 {}, [{address}+{offset}]", listed(&halves));
            return halves.map(|half| self.as_words(half)).concat();
        }
        let words = self.words(bytes);
        emit!(self, "ld.shared.{} {}, [{address}+{offset}]", access(bytes), listed(&words));
        words
    }

    pub fn store_shared(
        &mut self,
        address: Register,
        offset: usize,
        words: &Words,
        guard: Option<Register>,
    ) {
        emit!(
            self,
            "{}st.shared.{} [{address}+{offset}], {}",
            prefix(guard),
            access(4 * words.len()),
            listed(words)
        );
    }

    /// Some bytes of a value.
    pub fn part(&mut self, value: &Words, offset: usize, bytes: usize) -> Words {
        let word = |k: usize| match (value[k], 8 * (offset % 4)) {
            (word, 0) => word,
            (low, shift) => new!(
                self,
                Word,
                "shf.r.wrap.b32 {low}, {}, {shift}",
                value.get(k + 1).unwrap_or(&low)
            ),
        };
        (offset / 4..offset / 4 + bytes.div_ceil(4)).map(word).collect()
    }

    /// Values of `size` bytes, one after another.
    pub fn joined(&mut self, values: &[Words], size: usize) -> Words {
        if size.is_multiple_of(4) || values.len() == 1 {
            return values.concat();
        }
        let (mut words, grain) = (Words::new(), 2 - size % 2);
        for offset in (0..values.len() * size).step_by(grain) {
            let piece = self.part(&values[offset / size], offset % size, grain)[0];
            let word = match offset % 4 {
                0 => piece,
                byte => new!(
                    self,
                    Word,
                    "bfi.b32 {piece}, {}, {}, {}",
                    words.pop().expect("it was begun"),
                    8 * byte,
                    8 * grain
                ),
            };
            words.push(word);
        }
        words
    }

    pub fn as_words(&mut self, long: Register) -> Words {
        let words = self.words(8);
        emit!(self, "mov.b64 {}, {long}", listed(&words));
        words
    }

    pub fn as_long(&mut self, words: &Words) -> Register {
        self.define(Class::Long, &format!("mov.b64 {}", listed(words)))
    }
}

fn prefix(guard: Option<Register>) -> String {
    guard.map(|flag| format!("@{flag} ")).unwrap_or_default()
}

fn access(width: usize) -> &'static str {
    ["u8", "u16", "b32", "v2.b32", "v4.b32"][width.ilog2() as usize]
}

pub fn listed(words: &[Register]) -> String {
    match words {
        [only] => only.to_string(),
        _ => {
            format!("{{{}}}", words.iter().map(Register::to_string).collect::<Vec<_>>().join(", "))
        }
    }
}
