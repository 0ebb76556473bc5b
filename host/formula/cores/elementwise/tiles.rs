//! The loop of a pass whose inputs and outputs have different fastest axes, as in a transpose.
//!
//! A block takes a tile of axes 0 and 1. It loads the transposed inputs along axis 1 into shared memory, and then works
//! along axis 0, so that every access is coalesced. In both phases the threads use a flat index into the tile, so that
//! the tile's shape leaves no thread idle.

use crate::formula::cores::Loop;
use crate::formula::interpreter::{self, Context};
use crate::formula::kernel::{Batch, Geometry, Loaded, Places, Register, Writer, emit, new};
use crate::formula::program::Program;
use argand_kernels::skeleton::THREADS;

/// The most 32-bit words, over all the transposed inputs, that shared memory holds for each element of a tile.
const MOST_TRANSPOSED_WORDS: usize = 8;

/// A tile's greatest length along the shorter axis.
const SHORT_SIDE: usize = 32;

/// The fraction bits of a side's fixed-point reciprocal. Dividing by it is exact while an index times the side is below
/// 2 to this power.
const FRACTION_BITS: u32 = 21;

pub struct Tiles {
    program: Program,
    /// A tile's lengths along axes 0 and 1.
    sides: [usize; 2],
    /// The most elements that a thread takes.
    depth: usize,
    /// The cursors that are fastest along axis 1, and so load through shared memory.
    transposed: Vec<usize>,
}

impl Tiles {
    /// Gives the program back if a sweep would do as well.
    pub fn of(mut program: Program) -> Result<Self, Box<Program>> {
        let fastest = |k: usize| {
            let strides = program.cursors[k].strides;
            let moving =
                (0..program.dim.len()).filter(|&axis| strides[axis] != 0 && strides[0] != 0);
            moving.min_by_key(|&axis| strides[axis].unsigned_abs()).filter(|&axis| axis > 0)
        };
        let Some(axis) = program.loads().find_map(fastest) else { return Err(program.into()) };
        let (mut transposed, mut words) = (Vec::new(), 0);
        for k in program.loads().filter(|&k| fastest(k) == Some(axis)) {
            let own = program.cursors[k].bytes.div_ceil(4);
            if words + own <= MOST_TRANSPOSED_WORDS {
                transposed.push(k);
                words += own;
            }
        }
        let lens = [program.dim[0], program.dim[axis]];
        // If axis 0 is this short, a sweep reads as efficiently as a tile, and it also stores whole packs.
        if transposed.is_empty() || lens[0] * lens[1] < 2 * THREADS || matches!(lens[0], 2 | 4 | 8)
        {
            return Err(program.into());
        }
        let mut axes: Vec<_> = (0..program.dim.len()).collect();
        axes.swap(1, axis);
        program.reorder(&axes);
        let depth = if words <= 2 { 8 } else { 4 };
        Ok(Self { program, sides: Self::sides(lens, depth), depth, transposed })
    }

    /// The words in a plane of shared memory. This includes padding that makes the pitch odd, to avoid bank conflicts.
    fn room(depth: usize) -> usize {
        depth * THREADS + 64
    }

    /// Chooses a tile's lengths. The shorter axis is cut evenly, and the longer axis fills the tile. Where possible,
    /// the cuts fall between memory sectors.
    fn sides(lens: [usize; 2], depth: usize) -> [usize; 2] {
        let (shortest, longer) = (lens[0].min(lens[1]), usize::from(lens[0] <= lens[1]));
        let even = shortest.div_ceil(shortest.div_ceil(SHORT_SIDE));
        let mut sides = [even.next_multiple_of(4).min(shortest); 2];
        sides[longer] = depth * THREADS / sides[longer] / 8 * 8;
        while (sides[0] | 1) * sides[1] > Self::room(depth) {
            sides[longer] -= 8;
        }
        sides
    }
}

impl Loop for Tiles {
    fn summary(&self) -> String {
        format!("{} elements, transposed in tiles", self.program.len())
    }

    fn programs(&self) -> Vec<&Program> {
        vec![&self.program]
    }

    fn write(&self, writer: &mut Writer) -> Geometry {
        writer.tiles(self)
    }

    unsafe fn interpret(&self, context: &Context) {
        // SAFETY: the caller's conditions.
        unsafe { interpreter::sweep(&self.program, 0, context) }
    }
}

/// A block's tile, clipped to the ends of the axes. Each register has 32 bits.
struct Tile<'p> {
    corner: Places<'p>,
    sides: [Register; 2],
    reciprocals: [Register; 2],
    size: Register,
    /// The stride in bytes along axis 1 in shared memory.
    pitch: Register,
}

impl Writer {
    fn tiles(&mut self, tiles: &Tiles) -> Geometry {
        let Tiles { program, depth, transposed, .. } = tiles;
        let (tile, blocks) = self.own_tile(tiles);
        // Shared memory has a plane for each word of each transposed element.
        let (plane, thread) = (Tiles::room(*depth), new!(self, Word, "mov.u32 %tid.x"));
        let words_of = |cursor: usize| program.cursors[cursor].bytes.div_ceil(4);
        let planes: Vec<_> =
            transposed.iter().map(|&k| (k, self.shared(plane * words_of(k)))).collect();

        let mut held = Vec::new();
        for turn in 0..*depth {
            let count = new!(self, Word, "add.u32 {thread}, {}", turn * THREADS);
            let exists = new!(self, Flag, "setp.lt.u32 {count}, {}", tile.size);
            let (places, offset) = self.spot(&tile, 1, count);
            for &(k, start) in &planes {
                let (cursor, address) =
                    (program.cursors[k], new!(self, Word, "add.u32 {start}, {offset}"));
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
            for &(k, start) in &planes {
                let address = new!(this, Word, "add.u32 {start}, {offset}");
                let word = |k| new!(this, Word, "ld.shared.b32 [{address}+{}]", 4 * k * plane);
                loaded.insert((k, places[k]), vec![(0..words_of(k)).map(word).collect()]);
            }
            let batch = Batch::single(places, None);
            this.load_batch(&batch, &mut loaded);
            this.run_batch(&batch, &loaded, &[]);
            emit!(this, "add.u32 {count}, {count}, {THREADS}");
        });
        Geometry::new([blocks, 1], [THREADS, 1], None)
    }

    /// This block's tile, and the number of tiles. Consecutive blocks go along the shorter axis, so that tiles which
    /// share a cache line run together.
    fn own_tile<'p>(&mut self, &Tiles { ref program, sides, .. }: &'p Tiles) -> (Tile<'p>, usize) {
        let lens = &program.dim;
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
        let mut corner = self.starts(program);
        for (axis, steps) in coordinates.iter().enumerate() {
            corner = self.stepped(&corner, axis, steps);
        }
        let size = new!(self, Word, "mul.lo.u32 {width}, {height}");
        let tile =
            Tile { corner, sides: [width, height], reciprocals: [down, across], size, pitch };
        (tile, counts.iter().product())
    }

    /// Locates the element at the flat index `count` in a tile, where axis `fast` varies fastest. Returns the cursors
    /// at that element, and its byte offset in a plane of shared memory.
    fn spot<'p>(
        &mut self,
        tile: &Tile<'p>,
        fast: usize,
        count: Register,
    ) -> (Places<'p>, Register) {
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
