//! The kernel of a pass whose inputs run across its outputs.
//!
//! A block takes a tile of axes 0 and 1. It loads the turned inputs along axis 1 into shared memory,
//! and then works along axis 0, so that every access is to adjacent elements. Both times its threads
//! count straight through the tile, so that none idles, whatever the sides.

use super::Geometry;
use super::memory::Places;
use super::program::{Batch, Loaded};
use super::writer::{Register, Writer, emit, new};
use crate::formula::Tiles;
use argand_kernels::skeleton::THREADS;

/// The fraction bits of a reciprocal. It divides exactly while a count times a side is below 2 to this power.
const FRACTION_BITS: u32 = 21;

/// A block's tile, less what lies beyond the axes' ends. Each register is a word.
struct Tile {
    corner: Places,
    sides: [Register; 2],
    reciprocals: [Register; 2],
    size: Register,
    /// In bytes.
    pitch: Register,
}

impl Writer<'_> {
    pub fn tiles(&mut self, tiles: &Tiles) -> Geometry {
        let (pass, Tiles { depth, turned, .. }) = (self.pass, tiles);
        let (tile, blocks) = self.own_tile(tiles);
        // A stage keeps each word of its elements in a plane of its own.
        let (plane, thread) = (Tiles::room(*depth), new!(self, Word, "mov.u32 %tid.x"));
        let words_of = |cursor: usize| pass.cursors[cursor].bytes.div_ceil(4);
        let stages: Vec<_> =
            turned.iter().map(|&k| (k, self.shared(plane * words_of(k)))).collect();

        let mut held = Vec::new();
        for turn in 0..*depth {
            let count = new!(self, Word, "add.u32 {thread}, {}", turn * THREADS);
            let exists = new!(self, Flag, "setp.lt.u32 {count}, {}", tile.size);
            let (places, offset) = self.spot(&tile, 1, count);
            for &(k, stage) in &stages {
                let (cursor, address) =
                    (pass.cursors[k], new!(self, Word, "add.u32 {stage}, {offset}"));
                let words = self.load(places[k], cursor.bytes, cursor.width(0, 1), Some(exists));
                held.push((exists, address, words));
            }
        }
        for (exists, address, words) in held {
            for (k, word) in words.iter().enumerate() {
                emit!(self, "@{exists} st.shared.b32 [{address}+{}], {word}", 4 * k * plane);
            }
        }
        self.barrier();

        let count = new!(self, Word, "mov.u32 {thread}");
        self.repeat(count, tile.size, |this| {
            let ((places, offset), mut loaded) = (this.spot(&tile, 0, count), Loaded::default());
            for &(k, stage) in &stages {
                let address = new!(this, Word, "add.u32 {stage}, {offset}");
                let word = |k| new!(this, Word, "ld.shared.b32 [{address}+{}]", 4 * k * plane);
                loaded.insert((k, places[k]), vec![(0..words_of(k)).map(word).collect()]);
            }
            let batch = Batch::single(places);
            this.load_batch(&pass.each, &batch, &mut loaded);
            this.run_batch(&pass.each, &batch, &loaded, &[]);
            emit!(this, "add.u32 {count}, {count}, {THREADS}");
        });
        Geometry::new([blocks, 1], [THREADS, 1], None)
    }

    /// This block's tile, and how many there are. Blocks follow one another along the shorter axis,
    /// so that tiles which share a cache line run together.
    fn own_tile(&mut self, &Tiles { sides, .. }: &Tiles) -> (Tile, usize) {
        let lens = &self.pass.kept;
        let mut counts = lens.to_vec();
        (0..2).for_each(|axis| counts[axis] = lens[axis].div_ceil(sides[axis]));
        let shorter = usize::from(lens[1] < lens[0]);
        counts.swap(0, shorter);
        let block = new!(self, Word, "mov.u32 %ctaid.x");
        let block = new!(self, Long, "cvt.u64.u32 {block}");
        let mut coordinates = self.coordinates(0, &counts, block);
        coordinates.swap(0, shorter);

        let pitch = self.known_word("pitch", 4 * (sides[0] | 1));
        let [(width, down), (height, across)] = [0, 1].map(|axis| {
            let (whole, last) = (sides[axis], (lens[axis] - 1) % sides[axis] + 1);
            let last_tile = self.known_word(format!("last_tile{axis}"), (lens[axis] - 1) / whole);
            let tile = new!(self, Word, "cvt.u32.u64 {}", coordinates[axis]);
            let is_last = new!(self, Flag, "setp.eq.u32 {tile}, {last_tile}");
            let mut either = |name: &str, of: fn(usize) -> usize| {
                let last = self.known_word(format!("last_{name}{axis}"), of(last));
                let whole = self.known_word(format!("{name}{axis}"), of(whole));
                (new!(self, Word, "selp.b32 {last}, {whole}, {is_last}"), whole)
            };
            let (side, whole) = either("side", |side| side);
            let (reciprocal, _) =
                either("side_reciprocal", |side| (1_usize << FRACTION_BITS).div_ceil(side));
            coordinates[axis] = new!(self, Long, "mul.wide.u32 {tile}, {whole}");
            (side, reciprocal)
        });
        let mut corner = self.starts();
        for (axis, steps) in coordinates.iter().enumerate() {
            corner = self.stepped(&corner, axis, steps);
        }
        let size = new!(self, Word, "mul.lo.u32 {width}, {height}");
        let tile =
            Tile { corner, sides: [width, height], reciprocals: [down, across], size, pitch };
        (tile, counts.iter().product())
    }

    /// The element at this count through a tile, where axis `fast` is counted first: the cursors
    /// there, and the byte of a stage at which it has its first word.
    fn spot(&mut self, tile: &Tile, fast: usize, count: Register) -> (Places, Register) {
        let scaled = new!(self, Word, "mul.lo.u32 {count}, {}", tile.reciprocals[fast]);
        let line = new!(self, Word, "shr.u32 {scaled}, {FRACTION_BITS}");
        let back = new!(self, Word, "neg.s32 {}", tile.sides[fast]);
        let mut at = [new!(self, Word, "mad.lo.s32 {line}, {back}, {count}"), line];
        at.swap(0, fast);

        let places = self.nudged(&tile.corner, 0, at[0]);
        let along = new!(self, Word, "shl.b32 {}, 2", at[0]);
        (
            self.nudged(&places, 1, at[1]),
            new!(self, Word, "mad.lo.u32 {}, {}, {along}", at[1], tile.pitch),
        )
    }
}
