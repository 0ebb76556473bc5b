//! The kernel of a scan. A block takes one tile, and each of its threads a segment.

use super::{ScanKind, Scanning};
use crate::formula::cores::tiled::AtTile;
use crate::formula::kernel::{Geometry, Planes, Register, WARP, Words, Writer, emit, new};
use crate::formula::types::elements;
use argand_kernels::formula::scans::SEGMENT;

/// The threads, in single precision, and the shared memory that should fit a multiprocessor. More blocks would leave
/// its L1 cache too small for their loads.
const RESIDENT_THREADS: usize = 1024;
const RESIDENT_BYTES: usize = 200 << 10;

/// A thread's position in its tile.
#[derive(Clone, Copy)]
pub struct Seat {
    pub thread: Register,
    /// Its line's number in the tile.
    pub line: Register,
    /// Its segment's number along the line, within the tile, and the number of segments that the tile has of each line.
    pub segment: Register,
    pub segments: usize,
    /// A node for each thread.
    pub nodes: Planes,
}

/// Where a thread finds a recurrence's factors.
enum Factors {
    None,
    Steady(Words),
    From(Register, usize),
}

impl Writer {
    pub(super) fn scan(&mut self, scanning: &Scanning) -> Geometry {
        let (threads, tiles, mut sides) =
            (elements(&scanning.threads), scanning.tiles(), scanning.sides());
        let by_registers = RESIDENT_THREADS * 4
            / scanning.kind.term.part().size()
            / threads.next_multiple_of(WARP).max(2 * WARP);
        self.limit_registers(
            threads,
            by_registers.min(RESIDENT_BYTES / scanning.most_shared_bytes()),
        );
        if let Some(workspace) = scanning.workspace {
            let number = self.ticket(workspace);
            let (corner, place) = self.corner_of(number, scanning.after(), &sides);
            self.scan_tile(scanning, &corner, &place);
            return Geometry::new([elements(&tiles), 1], [threads, 1], None);
        }
        let (number, side) = (new!(self, Word, "mov.u32 %ctaid.x"), sides[0]);
        sides[0] *= tiles[0];
        let (mut corner, mut place) = self.corner_of(number, scanning.after(), &sides);
        if tiles[0] == 1 {
            self.scan_tile(scanning, &corner, &place);
        } else {
            let (tile, count) =
                (new!(self, Long, "mov.u64 0"), self.known("tiles", tiles[0] as u64));
            self.repeat(tile, count, |this| {
                (corner[0], place[0]) = (new!(this, Long, "mul.lo.u64 {tile}, {side}"), tile);
                this.scan_tile(scanning, &corner, &place);
                this.barrier();
                emit!(this, "add.u64 {tile}, {tile}, 1");
            });
        }
        Geometry::new([elements(&tiles[1..]), 1], [threads, 1], None)
    }

    /// Scans one tile. `corner` is its first element, and `tile_place` its index in the grid of tiles.
    fn scan_tile(&mut self, scanning: &Scanning, corner: &[Register], tile_place: &[Register]) {
        let &Scanning { kind, threads: lens, .. } = scanning;
        let (threads, bytes) = (elements(&lens), kind.term.size());
        let (mut place, thread) = (self.thread_place(&lens), new!(self, Word, "mov.u32 %tid.x"));
        let (line, segment) = self.divided(thread, lens[0]);
        place[0] = new!(self, Word, "mul.lo.u32 {segment}, {SEGMENT}");

        let tile = scanning.tile(kind.term, &[&scanning.programs[0], scanning.after()]);
        let start = self.shared(tile.bytes / 4);
        let (terms, own) = (
            self.at_tile(&scanning.programs[0], (&tile, start), corner, 0),
            self.address_in(&tile, start, &place),
        );
        let factors = self.fill_with_factors(scanning, &terms, corner, &place);
        self.barrier();
        let element = |this: &mut Self, k: usize| {
            let factor = match &factors {
                Factors::None => Words::new(),
                Factors::Steady(factor) => factor.clone(),
                &Factors::From(first, bytes) => this.load_shared(first, k * bytes, bytes),
            };
            [this.load_shared(own, k * bytes, bytes), factor]
        };

        let mut carry = self.paste(&kind.body("start"), [], [(0, kind.carry_bytes)]).remove(0);
        if lens[0] > 1 {
            let mut span = Words::new();
            for k in 0..SEGMENT {
                let ([term, factor], step) =
                    (element(self, k), if k == 0 { "first" } else { "append" });
                let arguments = [(0, &span), (2, &term), (3, &factor)];
                span = self.paste(&kind.body(step), arguments, [(0, kind.span_bytes)]).remove(0);
            }
            let seat = Seat {
                thread,
                line,
                segment,
                segments: lens[0],
                nodes: self.planes(threads, kind.span_bytes),
            };
            let all = new!(self, Word, "mov.u32 {}", lens[0]);
            self.join_nodes(kind, seat, &span, all);
            if scanning.bits() > 0 {
                self.skip_earlier_tiles(scanning, seat, tile_place, &span, &carry);
            }
            self.skip_earlier_segments(kind, seat, &carry);
        }

        for k in 0..tile.sides[0].min(SEGMENT) {
            let [term, factor] = element(self, k);
            let arguments = [(0, &carry), (2, &term), (3, &factor)];
            let mut made =
                self.paste(&kind.body("step"), arguments, [(0, kind.carry_bytes), (2, bytes)]);
            let address = new!(self, Word, "add.u32 {own}, {}", k * bytes);
            self.store_shared_bytes(address, &made[1], bytes, None);
            carry = made.swap_remove(0);
        }
        self.barrier();
        let results = self.at_tile(scanning.after(), (&tile, start), corner, 0);
        self.drain_tile(&results, threads);
    }

    /// Step 3 of the scan, across tiles: advances the carry to the start of this tile. The thread of each line's last
    /// segment does that, and shares the result.
    fn skip_earlier_tiles(
        &mut self,
        scanning: &Scanning,
        seat: Seat,
        tile: &[Register],
        node: &Words,
        carry: &Words,
    ) {
        let (kind, Seat { line, segment, segments, .. }, lines) =
            (scanning.kind, seat, scanning.lines());
        // For each set bit of the tile's number, and each line, the node that the carry must skip.
        let (earlier, carries) = (
            self.planes(scanning.bits() * lines, kind.span_bytes),
            self.planes(lines, kind.carry_bytes),
        );
        if scanning.workspace.is_some() {
            self.look_back(scanning, seat, tile, node, earlier);
        }
        let (number, is_last) = (
            new!(self, Word, "cvt.u32.u64 {}", tile[0]),
            new!(self, Flag, "setp.eq.u32 {segment}, {}", segments - 1),
        );
        let slot =
            |this: &mut Self, bit: Register| new!(this, Word, "mad.lo.u32 {bit}, {lines}, {line}");
        self.when(is_last, |this| {
            this.skip_for_each_bit(kind, number, carry, |this, bit, _| {
                let slot = slot(this, bit);
                this.load_planes(earlier, slot)
            });
            this.store_planes(carries, line, carry);
        });
        self.barrier();
        let found = self.load_planes(carries, line);
        self.assign(carry, &found);
        if scanning.workspace.is_some() {
            return;
        }

        // Prepare for the block's next tile: join this tile's node with the nodes of the trailing one bits of its
        // number, as a binary counter carries.
        let next = new!(self, Word, "add.u32 {number}, 1");
        let changed = new!(self, Word, "xor.b32 {next}, {number}");
        let (bit, top) = (new!(self, Word, "mov.u32 0"), new!(self, Word, "bfind.u32 {changed}"));
        let keeps = new!(self, Flag, "setp.lt.and.u32 {top}, {}, {is_last}", scanning.bits());
        self.when(keeps, |this| {
            this.repeat(bit, top, |this| {
                let slot = slot(this, bit);
                let earlier = this.load_planes(earlier, slot);
                this.join_to(kind, &earlier, node);
                emit!(this, "add.u32 {bit}, {bit}, 1");
            });
            let slot = slot(this, top);
            this.store_planes(earlier, slot, node);
        });
    }

    fn join_to(&mut self, kind: &ScanKind, earlier: &Words, node: &Words) {
        let joined =
            self.paste(&kind.body("join"), [(0, earlier), (2, node)], [(0, kind.span_bytes)]);
        self.assign(node, &joined[0]);
    }

    /// Fills the tile of terms, and finds a recurrence's factors for the thread whose segment starts at `place`.
    fn fill_with_factors(
        &mut self,
        scanning: &Scanning,
        terms: &AtTile,
        corner: &[Register],
        place: &[Register],
    ) -> Factors {
        let threads = elements(&scanning.threads);
        let Some(((program, changes), kind)) = scanning.factors().zip(scanning.kind.factor) else {
            self.fill_tiles(&[terms], threads);
            return Factors::None;
        };
        let tile = scanning.tile(kind, &[program]);
        let start =
            if changes { self.shared(tile.bytes / 4) } else { new!(self, Word, "mov.u32 0") };
        let factors = self.at_tile(program, (&tile, start), corner, 0);
        if changes {
            self.fill_tiles(&[terms, &factors], threads);
            return Factors::From(self.address_in(&tile, start, place), kind.size());
        }
        let batch = self.element_of(&factors, place);
        let factor = self.load_and_run(&batch, &[]).remove(0).remove(program.yields[0]);
        self.fill_tiles(&[terms], threads);
        Factors::Steady(factor)
    }

    /// Step 2 of the scan: joins neighbouring nodes, level by level, while they have fewer than `end` spans. Each
    /// thread's span becomes the largest node that ends with it, both in its registers and in shared memory.
    pub(super) fn join_nodes(&mut self, kind: &ScanKind, seat: Seat, node: &Words, end: Register) {
        // Nodes smaller than a warp stay within it, and so need only a warp barrier.
        let meet = |this: &mut Self, size: Register| {
            if seat.segments <= WARP {
                return this.warp_barrier();
            }
            let is_large = new!(this, Flag, "setp.ge.u32 {size}, {WARP}");
            this.either(
                is_large,
                |this, is_large| {
                    if is_large { this.barrier() } else { this.warp_barrier() }
                },
            );
        };
        let distance = new!(self, Word, "mov.u32 1");
        self.store_planes(seat.nodes, seat.thread, node);
        self.warp_barrier();
        self.repeat(distance, end, |this| {
            let mask = new!(this, Word, "mad.lo.s32 {distance}, 2, -1");
            let low_bits = new!(this, Word, "and.b32 {}, {mask}", seat.segment);
            let ends_one = new!(this, Flag, "setp.eq.u32 {low_bits}, {mask}");
            this.when(ends_one, |this| {
                let other = new!(this, Word, "sub.u32 {}, {distance}", seat.thread);
                let earlier = this.load_planes(seat.nodes, other);
                this.join_to(kind, &earlier, node);
                this.store_planes(seat.nodes, seat.thread, node);
            });
            emit!(this, "shl.b32 {distance}, {distance}, 1");
            meet(this, distance);
        });
    }

    /// Step 3 of the scan, within the tile: advances the carry to the thread's segment.
    fn skip_earlier_segments(&mut self, kind: &ScanKind, seat: Seat, carry: &Words) {
        let first = new!(self, Word, "sub.u32 {}, {}", seat.thread, seat.segment);
        self.skip_for_each_bit(kind, seat.segment, carry, |this, _, done| {
            let last = new!(this, Word, "add.u32 {first}, {done}");
            let last = new!(this, Word, "sub.u32 {last}, 1");
            this.load_planes(seat.nodes, last)
        });
    }

    /// Advances a carry over one node for each set bit of `word`, from the highest down. `node` gets the bit's number,
    /// and the sum of the bits taken so far, including this one.
    fn skip_for_each_bit(
        &mut self,
        kind: &ScanKind,
        word: Register,
        carry: &Words,
        node: impl FnOnce(&mut Self, Register, Register) -> Words,
    ) {
        let done = new!(self, Word, "mov.u32 0");
        self.repeat(done, word, |this| {
            let rest = new!(this, Word, "sub.u32 {word}, {done}");
            let (bit, one) = (new!(this, Word, "bfind.u32 {rest}"), new!(this, Word, "mov.u32 1"));
            let size = new!(this, Word, "shl.b32 {one}, {bit}");
            emit!(this, "add.u32 {done}, {done}, {size}");
            let node = node(this, bit, done);
            let later =
                this.paste(&kind.body("skip"), [(0, carry), (2, &node)], [(0, kind.carry_bytes)]);
            this.assign(carry, &later[0]);
        });
    }
}
