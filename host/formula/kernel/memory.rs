//! Emitting loads and stores, and splitting and joining the bytes of values.

use super::WARP;
use super::writer::{Class, Register, Words, Writer, emit, new};

/// An array of values in shared memory, as a structure of arrays: word k of every value is in plane k.
#[derive(Clone, Copy)]
pub struct Planes {
    pub start: Register,
    pub count: usize,
    pub words: usize,
}

impl Writer {
    /// Loads `bytes` from global memory, in accesses of `width` bytes. Where the predicate `guard` is false, it gives
    /// zeros.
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

    /// Loads up to 16 bytes of shared memory. The address must be aligned to that size.
    pub fn load_shared(&mut self, address: Register, offset: usize, bytes: usize) -> Words {
        if bytes == 16 {
            // Load two 64-bit halves. With four 32-bit words, each f64 part would need moving to a register pair.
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

    /// Writes 2 to 16 bytes of shared memory.
    pub fn store_shared_bytes(
        &mut self,
        address: Register,
        words: &Words,
        bytes: usize,
        guard: Option<Register>,
    ) {
        if bytes == 16 {
            let halves = [0, 2].map(|k| self.as_long(&words[k..k + 2].into()));
            return emit!(
                self,
                "{}st.shared.v2.b64 [{address}], {}",
                prefix(guard),
                listed(&halves)
            );
        }
        emit!(self, "{}st.shared.{} [{address}], {}", prefix(guard), access(bytes), listed(words));
    }

    /// An element of the held pencil, or zeros where a guard does not hold.
    pub fn load_held(&mut self, index: &Words, bytes: usize, guard: Option<Register>) -> Words {
        let pencil = self.held.expect("the core has held one");
        let address = new!(self, Word, "mad.lo.u32 {}, {bytes}, {pencil}", index[0]);
        self.load_shared_if(address, bytes, guard)
    }

    /// Reads up to 16 bytes of shared memory, or gives zeros where a guard does not hold.
    pub fn load_shared_if(
        &mut self,
        address: Register,
        bytes: usize,
        guard: Option<Register>,
    ) -> Words {
        let words = if guard.is_some() { self.zero_words(bytes) } else { self.words(bytes) };
        emit!(self, "{}ld.shared.{} {}, [{address}]", prefix(guard), access(bytes), listed(&words));
        words
    }

    /// Declares shared memory for `count` values of `bytes` each.
    pub fn planes(&mut self, count: usize, bytes: usize) -> Planes {
        Planes { start: self.shared(count * bytes / 4), count, words: bytes / 4 }
    }

    pub fn store_planes(&mut self, planes: Planes, index: Register, value: &Words) {
        let address = new!(self, Word, "mad.lo.u32 {index}, 4, {}", planes.start);
        for (k, &word) in value.iter().enumerate() {
            self.store_shared(address, 4 * k * planes.count, &vec![word], None);
        }
    }

    pub fn load_planes(&mut self, planes: Planes, index: Register) -> Words {
        let address = new!(self, Word, "mad.lo.u32 {index}, 4, {}", planes.start);
        (0..planes.words).flat_map(|k| self.load_shared(address, 4 * k * planes.count, 4)).collect()
    }

    /// A zero value of this size, with a separate register for each word.
    pub fn zero_words(&mut self, bytes: usize) -> Words {
        (0..bytes.div_ceil(4)).map(|_| new!(self, Word, "mov.b32 0")).collect()
    }

    /// Reads up to 16 bytes of memory that nothing writes while the kernel runs.
    pub fn load_constant(&mut self, address: Register, offset: usize, bytes: usize) -> Words {
        let words = self.words(bytes);
        emit!(self, "ld.global.nc.{} {}, [{address}+{offset}]", access(bytes), listed(&words));
        words
    }

    /// Extracts `bytes` of a value, starting at byte `offset`.
    pub fn part(&mut self, value: &Words, offset: usize, bytes: usize) -> Words {
        let word = |k: usize| match (value[k], 8 * (offset % 4)) {
            (word, 0) => word,
            // `ptxas` folds this shift into the conversion of a half, which it does not do for a funnel shift.
            (word, shift) if offset % 4 + bytes <= 4 => new!(self, Word, "shr.u32 {word}, {shift}"),
            (low, shift) => new!(
                self,
                Word,
                "shf.r.wrap.b32 {low}, {}, {shift}",
                value.get(k + 1).unwrap_or(&low)
            ),
        };
        (offset / 4..offset / 4 + bytes.div_ceil(4)).map(word).collect()
    }

    /// Packs values of `size` bytes each into consecutive bytes.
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

    /// A butterfly shuffle: the value from the warp's lane whose number is this lane's XOR `distance`.
    pub fn shuffled(&mut self, words: &Words, distance: Register) -> Words {
        words
            .iter()
            .map(|word| new!(self, Word, "shfl.sync.bfly.b32 {word}, {distance}, {}, -1", WARP - 1))
            .collect()
    }

    pub fn as_words(&mut self, long: Register) -> Words {
        let words = self.words(8);
        emit!(self, "mov.b64 {}, {long}", listed(&words));
        words
    }

    pub fn as_long(&mut self, words: &Words) -> Register {
        new!(self, Long, "mov.b64 {}", listed(words))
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
