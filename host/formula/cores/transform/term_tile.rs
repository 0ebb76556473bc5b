//! The terms that a block's pencils give to a reduction, in shared memory. Word k of every term is in plane k.

use crate::formula::kernel::{Register, Words, Writer, emit, new};

#[derive(Clone, Copy)]
pub struct TermTile {
    /// The words from one pencil to the next, and from one plane to the next.
    pitch: usize,
    plane: usize,
    /// The words of all the reductions' terms for one element.
    words: usize,
    /// The size of all the planes, and of any further room that was asked for.
    pub bytes: usize,
}

impl TermTile {
    /// The pitch is odd, so that the same index in neighbouring pencils falls in different banks.
    pub fn new(pencils: usize, len: usize, words: usize, further_bytes: usize) -> Self {
        let (pitch, plane) = (len | 1, pencils * (len | 1));
        Self { pitch, plane, words, bytes: 4 * words * plane + further_bytes }
    }

    /// Where the further room starts.
    pub fn end(self) -> usize {
        4 * self.words * self.plane
    }
}

impl Writer {
    /// `place` is a pencil of the block, and an index along it. Words beyond the terms' own are left out.
    pub(super) fn store_terms(
        &mut self,
        tile: TermTile,
        start: Register,
        place: [Register; 2],
        words: &Words,
        guard: Option<Register>,
    ) {
        let address = self.term_address(tile, start, place);
        for (k, &word) in words.iter().take(tile.words).enumerate() {
            self.store_shared(address, 4 * k * tile.plane, &vec![word], guard);
        }
    }

    /// Loads the terms for one element, or zeros where `exists` is false.
    pub(super) fn load_terms(
        &mut self,
        tile: TermTile,
        start: Register,
        place: [Register; 2],
        exists: Register,
    ) -> Words {
        let address = self.term_address(tile, start, place);
        let word = |k: usize| {
            let word = new!(self, Word, "mov.b32 0");
            emit!(self, "@{exists} ld.shared.b32 {word}, [{address}+{}]", 4 * k * tile.plane);
            word
        };
        (0..tile.words).map(word).collect()
    }

    fn term_address(
        &mut self,
        tile: TermTile,
        start: Register,
        [pencil, index]: [Register; 2],
    ) -> Register {
        let first = new!(self, Word, "mad.lo.u32 {pencil}, {}, {start}", 4 * tile.pitch);
        new!(self, Word, "mad.lo.u32 {index}, 4, {first}")
    }
}
