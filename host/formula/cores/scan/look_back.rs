//! A decoupled look-back: how a tile gets the spans of the earlier tiles of its lines, within one kernel.
//!
//! Tiles form groups, each with as many tiles as a tile has segments. Those groups form larger groups, and so on. Each
//! tile publishes its span, and the last tile of a group publishes the group's span. On each level, a tile's threads
//! fetch the spans of the earlier members of its group, and join them as they joined their segments. So the wait is one
//! trip through memory for each level, and the order of the arithmetic does not depend on timing.
//!
//! A block takes its tile by a ticket, and waits only for tiles with earlier tickets. Those have started, so
//! the scan ends however the blocks are scheduled.

use super::Scanning;
use super::kernel::Seat;
use crate::formula::kernel::{Class, Given, Planes, Register, Words, Writer, emit, new};
use crate::formula::program::{Base, PACK_BYTES};
use crate::formula::types::elements;

/// The workspace starts with the counter of tickets, in a cache line of its own.
const TICKET_BYTES: usize = 128;

impl Scanning {
    /// The size of a published span. Each of its words is written with a flag in one 8-byte access, so no fence is
    /// needed.
    fn published_bytes(&self) -> usize {
        (2 * self.kind.span_bytes).next_multiple_of(PACK_BYTES)
    }

    /// The spans that are published for one line, on all levels together.
    fn spans_of_a_line(&self) -> usize {
        let fewer =
            |count: &usize| Some(count.div_ceil(self.threads[0])).filter(|&count| count > 1);
        std::iter::successors(Some(self.tiles()[0]), fewer).sum()
    }

    pub(super) fn workspace_bytes(&self) -> u128 {
        let lines = elements(&self.tiles()[1..]) as u128 * self.lines() as u128;
        TICKET_BYTES as u128 + lines * (self.spans_of_a_line() * self.published_bytes()) as u128
    }
}

impl Writer {
    /// Takes a ticket from an atomic counter. It is the number of the block's tile.
    pub(super) fn ticket(&mut self, workspace: usize) -> Register {
        let (counter, shared) =
            (self.address(Given::Address(Base::Temporary(workspace))), self.shared(1));
        let thread = new!(self, Word, "mov.u32 %tid.x");
        let leads = new!(self, Flag, "setp.eq.u32 {thread}, 0");
        self.when(leads, |this| {
            let ticket = new!(this, Word, "atom.relaxed.gpu.global.add.u32 [{counter}], 1");
            emit!(this, "st.shared.b32 [{shared}], {ticket}");
        });
        self.barrier();
        new!(self, Word, "ld.shared.b32 [{shared}]")
    }

    /// Fills `earlier` with the nodes that this tile's carry must skip. `node` is the thread's own node.
    pub(super) fn look_back(
        &mut self,
        scanning: &Scanning,
        seat: Seat,
        tile: &[Register],
        node: &Words,
        earlier: Planes,
    ) {
        let (kind, Seat { thread, line, segment, segments, .. }, lines) =
            (scanning.kind, seat, scanning.lines());
        let (level_bits, stride) = (segments.ilog2(), scanning.published_bytes());
        let level = self.first_span_of(scanning, tile, line);

        let span = self.words(kind.span_bytes);
        self.assign(&span, node);
        let (number, count) = (
            new!(self, Word, "cvt.u32.u64 {}", tile[0]),
            self.known_word("tiles", scanning.tiles()[0]),
        );
        let (first_bit, one) = (new!(self, Word, "mov.u32 0"), new!(self, Word, "mov.u32 1"));
        let publishes = new!(self, Flag, "setp.eq.u32 {segment}, {}", segments - 1);
        self.repeat(one, count, |this| {
            let own = new!(this, Long, "mad.wide.u32 {number}, {stride}, {level}");
            this.when(publishes, |this| this.publish(own, &span));
            let place = new!(this, Word, "and.b32 {number}, {}", segments - 1);
            let fetches = new!(this, Flag, "setp.lt.u32 {segment}, {place}");
            this.when(fetches, |this| {
                let back = new!(this, Word, "sub.s32 {segment}, {place}");
                let theirs = new!(this, Long, "mad.wide.s32 {back}, {stride}, {own}");
                this.await_span(theirs, &span);
            });
            let end = new!(this, Word, "add.u32 {place}, 1");
            this.join_nodes(kind, seat, &span, end);

            // `place` earlier members are covered by one node for each set bit of `place`. This thread's node is one of
            // those if `segment + 1` equals `place` with some low bits cleared.
            let so_far = new!(this, Word, "add.u32 {segment}, 1");
            let changed = new!(this, Word, "xor.b32 {so_far}, {segment}");
            let (bit, differs) = (
                new!(this, Word, "bfind.u32 {changed}"),
                new!(this, Word, "xor.b32 {so_far}, {place}"),
            );
            let above = new!(this, Word, "shr.u32 {differs}, {bit}");
            let is_wanted = new!(this, Flag, "setp.eq.u32 {above}, 0");
            this.when(is_wanted, |this| {
                let bit = new!(this, Word, "add.u32 {bit}, {first_bit}");
                let slot = new!(this, Word, "mad.lo.u32 {bit}, {lines}, {line}");
                this.store_planes(earlier, slot, &span);
            });

            emit!(this, "setp.eq.and.u32 {publishes}, {place}, {}, {publishes}", segments - 1);
            emit!(this, "mad.wide.u32 {level}, {count}, {stride}, {level}");
            emit!(this, "add.u32 {count}, {count}, {}", segments - 1);
            emit!(this, "shr.u32 {count}, {count}, {level_bits}");
            emit!(this, "shr.u32 {number}, {number}, {level_bits}");
            emit!(this, "add.u32 {first_bit}, {first_bit}, {level_bits}");
        });
        self.store_planes(seat.nodes, thread, node);
        self.barrier();
    }

    /// The address of the first span that is published for a line of the tile at this place.
    fn first_span_of(
        &mut self,
        scanning: &Scanning,
        tile: &[Register],
        line: Register,
    ) -> Register {
        let (counts, mut number) = (scanning.tiles(), new!(self, Long, "cvt.u64.u32 {line}"));
        for axis in (1..counts.len()).filter(|&axis| counts[axis] > 1) {
            let lines = self.known(
                format!("lines{axis}"),
                (scanning.lines() * elements(&counts[1..axis])) as u64,
            );
            number = new!(self, Long, "mad.lo.u64 {}, {lines}, {number}", tile[axis]);
        }
        let workspace = Base::Temporary(scanning.workspace.expect("its tiles look back"));
        let (start, bytes) = (
            self.address(Given::Address(workspace)),
            scanning.spans_of_a_line() * scanning.published_bytes(),
        );
        let (first, bytes) = (
            new!(self, Long, "add.u64 {start}, {TICKET_BYTES}"),
            self.known("line_bytes", bytes as u64),
        );
        new!(self, Long, "mad.lo.u64 {number}, {bytes}, {first}")
    }

    fn publish(&mut self, address: Register, span: &Words) {
        let flag = new!(self, Word, "mov.u32 1");
        for (k, words) in span.chunks(2).enumerate() {
            let [low, high] =
                [words[0], words[words.len() - 1]].map(|word| self.as_long(&vec![word, flag]));
            emit!(
                self,
                "st.relaxed.gpu.global.v2.b64 [{address}+{}], {{{low}, {high}}}",
                k * PACK_BYTES
            );
        }
    }

    /// Waits until a span has been published, and reads it.
    fn await_span(&mut self, address: Register, span: &Words) {
        let again = self.label();
        self.place(&again);
        let all_flags = new!(self, Word, "mov.u32 1");
        for (k, words) in span.chunks(2).enumerate() {
            let [low, high] = [(); 2].map(|()| self.register(Class::Long));
            emit!(
                self,
                "ld.relaxed.gpu.global.v2.b64 {{{low}, {high}}}, [{address}+{}]",
                k * PACK_BYTES
            );
            for (word, flagged) in words.iter().zip([low, high]) {
                let flagged = self.as_words(flagged);
                emit!(self, "mov.b32 {word}, {}", flagged[0]);
                emit!(self, "and.b32 {all_flags}, {all_flags}, {}", flagged[1]);
            }
        }
        let is_missing = new!(self, Flag, "setp.eq.u32 {all_flags}, 0");
        emit!(self, "@{is_missing} bra {again}");
    }
}
