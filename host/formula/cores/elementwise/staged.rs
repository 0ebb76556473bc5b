//! The loop for contiguous elements that are arrays. Its kernel is correct with any grid.
//!
//! If each thread moved its own element, a warp's accesses would not coalesce. So a warp moves its 32 elements as one
//! contiguous run of pieces, in which neighbouring threads take neighbouring pieces. The threads then exchange the
//! pieces through shared memory.

use crate::formula::cores::Loop;
use crate::formula::interpreter::{self, Context};
use crate::formula::kernel::{
    Batch, Geometry, Loaded, MAX_BLOCKS, Register, STATIC_SHARED_BYTES, WARP, Words, Writer,
    blocks_for, emit, new,
};
use crate::formula::program::{Cursor, PACK_BYTES, Program};
use crate::formula::types::elements;
use argand_kernels::skeleton::THREADS;

/// The size of the largest element that is staged.
const MOST_BYTES: usize = 32 * PACK_BYTES;

pub struct Staged {
    program: Program,
}

/// How an element is cut: into `count` pieces of `bytes` each.
#[derive(Clone, Copy)]
struct Pieces {
    bytes: usize,
    count: usize,
}

impl Pieces {
    /// `None` if a thread should move its own element.
    fn of(cursor: Cursor, dim: &[usize]) -> Option<Self> {
        let follows = |axis: usize| {
            dim[axis] == 1
                || cursor.strides[axis] == (cursor.bytes * elements(&dim[..axis])) as isize
        };
        let bytes = cursor.width(0, 1);
        ((PACK_BYTES + 1..=MOST_BYTES).contains(&cursor.bytes)
            && bytes >= 4
            && (0..dim.len()).all(follows))
        .then_some(Self { bytes, count: cursor.bytes / bytes })
    }

    /// An element's stride in shared memory. It is an odd number of pieces, to avoid bank conflicts.
    fn padded_bytes(self) -> usize {
        (self.count | 1) * self.bytes
    }
}

impl Staged {
    /// Gives the program back if staging would speed up none of its operands.
    pub fn of(program: Program) -> Result<Self, Box<Program>> {
        let this = Self { program };
        if this.program.len() >= WARP && this.staged().next().is_some() {
            Ok(this)
        } else {
            Err(this.program.into())
        }
    }

    fn pieces(&self, cursor: usize) -> Option<Pieces> {
        Pieces::of(self.program.cursors[cursor], &self.program.dim)
    }

    fn staged(&self) -> impl Iterator<Item = Pieces> {
        self.program.loads().chain(self.program.writes()).filter_map(|cursor| self.pieces(cursor))
    }
}

impl Loop for Staged {
    fn summary(&self) -> String {
        format!("{} elements", self.program.len())
    }

    fn programs(&self) -> Vec<&Program> {
        vec![&self.program]
    }

    fn write(&self, writer: &mut Writer) -> Geometry {
        writer.sweep_arrays(self)
    }

    unsafe fn interpret(&self, context: &Context) {
        // SAFETY: the caller's conditions.
        unsafe { interpreter::sweep(&self.program, 0, context) }
    }
}

/// A warp in one turn of its loop.
#[derive(Clone, Copy)]
struct Turn {
    /// The warp's shared memory, and this thread's place in the warp.
    shared: Register,
    lane: Register,
    /// The number of the warp's first element, and how many of its 32 exist.
    first: Register,
    existing: Register,
}

impl Writer {
    fn sweep_arrays(&mut self, staged: &Staged) -> Geometry {
        let mut program = staged.program.clone();
        let traded_stores =
            Vec::from_iter(program.stores.extract_if(.., |store| staged.pieces(store.0).is_some()));
        let room = WARP * staged.staged().map(Pieces::padded_bytes).max().unwrap_or_default();
        let threads = THREADS.min(WARP << (STATIC_SHARED_BYTES / room).ilog2());

        let (n, starts) = (self.known("n", program.len() as u64), self.starts(&program));
        let [thread, block, blocks] =
            ["tid", "ctaid", "nctaid"].map(|name| new!(self, Word, "mov.u32 %{name}.x"));
        let ((warp, lane), memory) =
            (self.divided(thread, WARP), self.shared(threads / WARP * room / 4));
        let (shared, within) = (
            new!(self, Word, "mad.lo.u32 {warp}, {room}, {memory}"),
            new!(self, Long, "mul.wide.u32 {warp}, {WARP}"),
        );
        let first = new!(self, Long, "mad.wide.u32 {block}, {threads}, {within}");
        self.repeat(first, n, |this| {
            let left = this.left(first, n);
            let turn =
                Turn { shared, lane, first, existing: new!(this, Word, "min.s32 {left}, {WARP}") };
            let (index, exists) = (
                new!(this, Long, "mad.wide.u32 {lane}, 1, {first}"),
                new!(this, Flag, "setp.lt.s32 {lane}, {left}"),
            );
            let places = this.at_index(&starts, 0, &program.dim, index);

            // All the loads are issued before any is used, so that they are in flight together.
            let (mut loaded, mut dealt) = (Loaded::default(), Vec::new());
            for (k, pieces) in program.loads().filter_map(|k| Some((k, staged.pieces(k)?))) {
                let places_of_pieces = this.dealt(starts[k], pieces, turn);
                let load =
                    |(address, guard)| this.load(address, pieces.bytes, pieces.bytes, Some(guard));
                let words: Words = places_of_pieces.into_iter().flat_map(load).collect();
                let own = this.words(program.cursors[k].bytes);
                loaded.insert((k, places[k]), vec![own.clone()]);
                dealt.push((words, own, pieces));
            }
            let batch = Batch::single(places, Some(exists));
            this.load_batch(&batch, &mut loaded);
            for (words, own, pieces) in dealt {
                let element = this.trade(&words, true, pieces, turn);
                this.assign(&own, &element);
            }

            let values = this.run_batch(&batch, &loaded, &[]).remove(0);
            for &(k, line) in &traded_stores {
                let pieces = staged.pieces(k).expect("it is traded");
                let words = this.trade(&values[line], false, pieces, turn);
                for ((address, guard), piece) in this
                    .dealt(starts[k], pieces, turn)
                    .into_iter()
                    .zip(words.chunks(pieces.bytes / 4))
                {
                    this.store(address, &piece.into(), pieces.bytes, pieces.bytes, Some(guard));
                }
            }
            emit!(this, "mad.wide.u32 {first}, {blocks}, {threads}, {first}");
        });

        let published =
            (program.dim.len() == 1 && program.suits_any_length()).then_some((threads, MAX_BLOCKS));
        Geometry::new([blocks_for(program.len().div_ceil(threads), 1), 1], [threads, 1], published)
    }

    /// The address of each piece that this thread loads or stores, and whether that piece exists.
    fn dealt(
        &mut self,
        start: Register,
        Pieces { bytes, count }: Pieces,
        turn: Turn,
    ) -> Vec<(Register, Register)> {
        let Turn { lane, first, existing, .. } = turn;
        let run = new!(self, Long, "mad.lo.s64 {first}, {}, {start}", bytes * count);
        let (own, pieces) = (
            new!(self, Long, "mad.wide.u32 {lane}, {bytes}, {run}"),
            new!(self, Word, "mul.lo.s32 {existing}, {count}"),
        );
        let left = new!(self, Word, "sub.s32 {pieces}, {lane}");
        let piece = |k| {
            (
                new!(self, Long, "add.s64 {own}, {}", k * WARP * bytes),
                new!(self, Flag, "setp.gt.s32 {left}, {}", k * WARP),
            )
        };
        (0..count).map(piece).collect()
    }

    /// Exchanges pieces within the warp. If `are_dealt`, it turns the pieces that this thread loaded into the thread's
    /// own element. Otherwise it turns the element into the pieces that the thread will store.
    fn trade(
        &mut self,
        words: &Words,
        are_dealt: bool,
        pieces: Pieces,
        Turn { shared, lane, .. }: Turn,
    ) -> Words {
        let Pieces { bytes, count } = pieces;
        let own = new!(self, Word, "mad.lo.u32 {lane}, {}, {shared}", pieces.padded_bytes());
        let place = |this: &mut Self, k: usize, is_dealt: bool| {
            if !is_dealt {
                return (own, k * bytes);
            }
            let number = new!(this, Word, "add.u32 {lane}, {}", k * WARP);
            let element = this.divided(number, count).0;
            let padded =
                new!(this, Word, "mad.lo.u32 {element}, {}, {number}", (count | 1) - count);
            (new!(this, Word, "mad.lo.u32 {padded}, {bytes}, {shared}"), 0)
        };
        for (k, piece) in words.chunks(bytes / 4).enumerate() {
            let (address, offset) = place(self, k, are_dealt);
            self.store_shared(address, offset, &piece.into(), None);
        }
        self.warp_barrier();
        let read = |k| {
            let (address, offset) = place(self, k, !are_dealt);
            self.load_shared(address, offset, bytes)
        };
        let traded = (0..count).flat_map(read).collect();
        self.warp_barrier();
        traded
    }
}
