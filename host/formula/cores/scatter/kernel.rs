//! The kernel of a scatter. With few bins, all the threads would contend for the same atomics. Each block then keeps
//! private bins in shared memory, and adds them to the global bins at its end.

use super::{Bins, Scattering, UNROLLING};
use crate::ElementKind;
use crate::formula::kernel::{
    Batch, Exists, Geometry, Given, Register, Run, Words, Writer, blocks_for, emit, new,
};
use crate::formula::program::{Base, Instruction, Uniform};
use crate::formula::types::Bits;
use argand_kernels::skeleton::{BUSY_BLOCKS, THREADS};

impl Writer {
    pub(super) fn scatter(&mut self, scattering: &Scattering) -> Geometry {
        let &Scattering { ref program, ref bins, count, .. } = scattering;
        let (tile, is_private) = (THREADS * UNROLLING, scattering.is_private_for(program.len()));
        let [thread, block, blocks] =
            ["tid", "ctaid", "nctaid"].map(|name| new!(self, Word, "mov.u32 %{name}.x"));
        let true_bins = Vec::from_iter(
            bins.iter().map(|own| self.address(Given::Address(Base::Temporary(own.temporary)))),
        );
        let own_bins = Vec::from_iter(
            bins.iter().filter(|_| is_private).map(|own| self.shared(count * own.ty.size() / 4)),
        );
        self.each_private_number(scattering, &own_bins, |this, k, address, _| {
            let zeros = this.zero_words(bins[k].ty.kind.size());
            this.store_shared(address, 0, &zeros, None);
        });
        if is_private {
            self.barrier();
        }

        let (n, starts) = (self.known("n", program.len() as u64), self.starts(program));
        let (len, apart) = (
            self.known("bins", scattering.len as u64),
            self.known("apart", scattering.apart as u64),
        );
        let within = new!(self, Long, "cvt.u64.u32 {thread}");
        let start = new!(self, Long, "mul.wide.u32 {block}, {tile}");
        self.repeat(start, n, |this| {
            let first = new!(this, Long, "add.u64 {start}, {within}");
            let left = this.left(first, n);
            let guards = Vec::from_iter(
                (0..UNROLLING).map(|k| new!(this, Flag, "setp.gt.s32 {left}, {}", k * THREADS)),
            );
            let run = |(k, &guard): (usize, &Register)| {
                let index = new!(this, Long, "add.u64 {first}, {}", k * THREADS);
                Run {
                    places: this.at_index(&starts, 0, &program.dim, index),
                    exists: Exists::If(guard),
                }
            };
            let batch =
                Batch { runs: guards.iter().enumerate().map(run).collect(), lanes: 1, axis: 0 };
            let mut updates = Vec::new();
            for (values, exists) in this.load_and_run(&batch, &[]).iter().zip(guards) {
                let yielded = |k: usize| &values[program.yields[k]];
                let [place, first_bin] = [0, 1].map(|k| this.as_long(yielded(bins.len() + k)));
                let counts = new!(this, Flag, "setp.lt.and.u64 {place}, {len}, {exists}");
                let bin = new!(this, Long, "mad.lo.u64 {place}, {apart}, {first_bin}");
                for (k, own) in bins.iter().enumerate() {
                    if is_private {
                        let bin = new!(this, Word, "cvt.u32.u64 {bin}");
                        let address = new!(
                            this,
                            Word,
                            "mad.lo.u32 {bin}, {}, {}",
                            own.ty.size(),
                            own_bins[k]
                        );
                        match program.lines[program.yields[k]].instruction {
                            // With a literal 1, a warp can count its threads for each bin and add them at once.
                            Instruction::Uniform(one)
                                if one == Uniform::Constant(Bits::of(1_u32), ElementKind::U32)
                                    && !own.is_largest =>
                            {
                                emit!(
                                    this,
                                    "@{counts} red.relaxed.cta.shared.add.u32 [{address}], 1"
                                )
                            }
                            _ => this.update_private(*own, address, yielded(k), counts),
                        }
                    } else {
                        let address = new!(
                            this,
                            Long,
                            "mad.lo.u64 {bin}, {}, {}",
                            own.ty.size(),
                            true_bins[k]
                        );
                        updates.push((
                            (*own, k == 0),
                            address,
                            yielded(k).clone(),
                            counts,
                            this.so_far(*own, address, counts),
                        ));
                    }
                }
            }
            for ((own, is_first), address, term, counts, so_far) in updates {
                // Only the first limb is paired with a neighbour, because few terms have nonzero later limbs.
                match own.ty.numbers == 2 && !own.is_largest && is_first {
                    true => this.update_with_neighbour(own, address, &term, counts),
                    false => this.update_bin(own, address, &term, &so_far, counts),
                }
            }
            emit!(this, "mad.wide.u32 {start}, {blocks}, {tile}, {start}");
        });

        if is_private {
            self.barrier();
        }
        self.each_private_number(scattering, &own_bins, |this, k, address, number| {
            let (bytes, always) =
                (bins[k].ty.kind.size(), new!(this, Flag, "setp.eq.u32 {number}, {number}"));
            let (own, to) = (
                this.load_shared(address, 0, bytes),
                new!(this, Long, "mad.wide.u32 {number}, {bytes}, {}", true_bins[k]),
            );
            let zeros = this.zero_words(bytes);
            this.update_bin(bins[k], to, &own, &zeros, always);
        });
        let tiles = program.len().div_ceil(tile);
        // Each block should have many more terms than bins, but not at the price of an idle card.
        let [most, wanted] = [4, 32].map(|terms| program.len() / count / terms);
        let blocks = match is_private {
            true => wanted.clamp(most.min(BUSY_BLOCKS / 4), BUSY_BLOCKS).min(tiles),
            false => blocks_for(tiles, 1),
        };
        Geometry::new([blocks, 1], [THREADS, 1], None)
    }

    /// Emits a loop over every number in the private bins. `each` gets the scatter's index, the number's address, and
    /// the number's index within that scatter's bins.
    fn each_private_number(
        &mut self,
        scattering: &Scattering,
        starts: &[Register],
        mut each: impl FnMut(&mut Self, usize, Register, Register),
    ) {
        for (k, (bins, start)) in scattering.bins.iter().zip(starts).enumerate() {
            let number = new!(self, Word, "mov.u32 %tid.x");
            self.repeat(number, scattering.count * usize::from(bins.ty.numbers), |this| {
                let address =
                    new!(this, Word, "mad.lo.u32 {number}, {}, {start}", bins.ty.kind.size());
                each(this, k, address, number);
                emit!(this, "add.u32 {number}, {number}, {THREADS}");
            });
        }
    }

    /// What a term must exceed to change its bin. Most terms are not the largest, and a load is much cheaper than an atomic.
    fn so_far(&mut self, bins: Bins, address: Register, counts: Register) -> Words {
        let words = self.zero_words(bins.ty.size());
        if bins.is_largest {
            let vector = if words.len() == 2 { ".v2" } else { "" };
            emit!(
                self,
                "@{counts} ld.relaxed.gpu.global{vector}.b32 {}, [{address}]",
                crate::formula::kernel::listed(&words)
            );
        }
        words
    }

    fn update_bin(
        &mut self,
        bins: Bins,
        address: Register,
        term: &Words,
        so_far: &Words,
        counts: Register,
    ) {
        let (bytes, operation) = (bins.ty.kind.size(), if bins.is_largest { "max" } else { "add" });
        for (k, (number, so_far)) in
            term.chunks(bytes / 4).zip(so_far.chunks(bytes / 4)).enumerate()
        {
            let [number, so_far] = [number, so_far]
                .map(|words| if bytes == 8 { self.as_long(&words.into()) } else { words[0] });
            let changes =
                new!(self, Flag, "setp.gt.and.u{} {number}, {so_far}, {counts}", 8 * bytes);
            emit!(
                self,
                "@{changes} red.relaxed.gpu.global.{operation}.u{} [{address}+{}], {number}",
                8 * bytes,
                k * bytes
            );
        }
    }

    /// Adds a term of two numbers. Memory handles both as one request if one instruction issues them. So two
    /// neighbouring threads first add the even thread's term together, and then the odd thread's.
    fn update_with_neighbour(
        &mut self,
        bins: Bins,
        address: Register,
        term: &Words,
        counts: Register,
    ) {
        let (thread, one) = (new!(self, Word, "mov.u32 %tid.x"), new!(self, Word, "mov.u32 1"));
        let (odd, bytes) = (new!(self, Word, "and.b32 {thread}, 1"), bins.ty.kind.size());
        let is_odd = new!(self, Flag, "setp.ne.u32 {odd}, 0");
        let term = Vec::from_iter(
            term.iter().map(|word| new!(self, Word, "selp.b32 {word}, 0, {counts}")),
        );
        let (first, second) = term.split_at(bytes / 4);
        let address = self.as_words(address);
        let [own, given] = [[second, first], [first, second]].map(|[if_odd, if_even]| {
            [self.chosen(is_odd, if_odd, if_even), address.clone()].concat()
        });
        let taken = self.shuffled(&given, one);
        for [if_odd, if_even] in [[&taken, &own], [&own, &taken]] {
            let mut number = self.chosen(is_odd, if_odd, if_even);
            let (address, zeros) =
                (self.as_long(&number.split_off(bytes / 4)), self.zero_words(bytes));
            let (address, always) = (
                new!(self, Long, "mad.wide.u32 {odd}, {bytes}, {address}"),
                new!(self, Flag, "setp.eq.u32 {one}, 1"),
            );
            self.update_bin(bins, address, &number, &zeros, always);
        }
    }

    /// Updates a private bin. Shared memory has native atomics only for 32 bits, so a 64-bit sum propagates its carry
    /// by hand.
    fn update_private(&mut self, bins: Bins, address: Register, term: &Words, counts: Register) {
        let (bytes, operation) = (bins.ty.kind.size(), if bins.is_largest { "max" } else { "add" });
        for (k, number) in term.chunks(bytes / 4).enumerate() {
            let (mut last, mut offset) = (number[0], k * bytes);
            if let &[low, high] = number {
                let (old, changes) = (
                    new!(self, Word, "mov.u32 0"),
                    new!(self, Flag, "setp.ne.and.u32 {low}, 0, {counts}"),
                );
                emit!(
                    self,
                    "@{changes} atom.relaxed.cta.shared.add.u32 {old}, [{address}+{offset}], {low}"
                );
                let sum = new!(self, Word, "add.u32 {old}, {low}");
                let carries = new!(self, Flag, "setp.lt.u32 {sum}, {old}");
                let carry = new!(self, Word, "selp.b32 1, 0, {carries}");
                (last, offset) = (new!(self, Word, "add.u32 {high}, {carry}"), offset + 4);
            }
            let changes = new!(self, Flag, "setp.ne.and.u32 {last}, 0, {counts}");
            emit!(
                self,
                "@{changes} red.relaxed.cta.shared.{operation}.u32 [{address}+{offset}], {last}"
            );
        }
    }
}
