//! FFTs of real numbers. An even length n is read as h = n/2 complex numbers, whose FFT Z mixes the spectra of the even
//! and the odd samples. With Z′[k] = conj(Z[h − k]) and the table A that *untangles* them, the result is
//! X = Z′ + A·(Z − Z′). The inverse does the same with conj(A). An odd length takes a complex FFT of its own length.

use super::Expander;
use crate::ElementKind;
use crate::description::Description;
use crate::formula::cores::{TransformKind, radices_of, room_for_elements};
use crate::formula::graph::{Function, Id, IndexMap, Move, Source, Step};
use crate::formula::schedule::Costs;
use crate::formula::tables::Contents;
use crate::formula::types::{Dim, elements};
use argand_kernels::formula::op as step;

/// Beyond this half length, each untangling factor is computed from entries of two smaller tables.
const LONGEST_UNTANGLING: usize = 1 << 20;

impl Expander<'_> {
    pub(super) fn of_real(&mut self, x: Id, axis: usize) -> Id {
        let len = self.new.dims[x][axis];
        let half = len / 2;
        if !len.is_multiple_of(2) {
            let zero = self.zero(self.precision.kind.part());
            let z = self.new.function(Function::Complex, &[x, zero]);
            let spectrum = self.complex(z, axis, false);
            let kept = self.new.resized(spectrum, axis, half + 1);
            return self.real_at_start(kept, axis);
        }
        let parts = [0, 1].map(|first| self.slice(x, axis, first, 2, half));
        let z = self.new.function(Function::Complex, &parts);
        let z = self.periodic(z, axis);
        let (mirror, table) = (self.slice(z, axis, half, -1, half + 1), self.untangling(half));
        let table = self.spread(table, axis, self.dim(z));
        self.row(self.precision.untangle, &[z, mirror, table])
    }

    /// The transform Z of h elements, and then Z[h], which is Z[0].
    fn periodic(&mut self, z: Id, axis: usize) -> Id {
        let half = self.new.dims[z][axis];
        if self.lies_whole_on_any_card(half) {
            return self.on_chip(z, axis, TransformKind::ForwardPeriodic);
        }
        let z = self.complex(z, axis, false);
        let (longer, first) = (self.new.resized(z, axis, half + 1), self.slice(z, axis, 0, 1, 1));
        self.new.overlay(longer, first, axis, half)
    }

    /// Whether one block transforms this length, and can keep the result in shared memory.
    fn lies_whole_on_any_card(&self, len: usize) -> bool {
        let bytes = self.precision.kind.size();
        radices_of(len, bytes).is_some()
            && (len + 1) * bytes <= room_for_elements(Costs::GPU.target.shared_bytes)
    }

    /// The unscaled inverse of a real FFT. For an even length, the result is half of that.
    pub(super) fn real_inverse(&mut self, x: Id, axis: usize, len: usize) -> Id {
        let half = len / 2;
        let x = self.new.resized(x, axis, half + 1);
        if !len.is_multiple_of(2) {
            let head = self.real_at_start(x, axis);
            let (head, mirror) =
                (self.new.resized(head, axis, len), self.slice(x, axis, half, -1, half));
            let tail = self.row(self.precision.conj, &[mirror]);
            let whole = self.new.overlay(head, tail, axis, half + 1);
            let z = self.complex(whole, axis, true);
            return self.new.function(Function::Part(0), &[z]);
        }
        let (x, mirror) = (self.new.resized(x, axis, half), self.slice(x, axis, half, -1, half));
        let table = self.untangling(half);
        let table = self.new.resized(table, 0, half);
        let (table, is_complex) = (self.spread(table, axis, self.dim(x)), self.is_later(x, axis));
        let z = self.row(self.precision.tangle, &[x, mirror, table, is_complex]);
        if self.lies_whole_on_any_card(half) {
            return self.on_chip(z, axis, TransformKind::InverseAsParts);
        }
        let z = self.complex(z, axis, true);
        self.as_parts(z, axis)
    }

    /// The contents of [`Contents::Untangling`]: a table if it is short enough, and otherwise steps that compute it.
    fn untangling(&mut self, half: usize) -> Id {
        if half <= LONGEST_UNTANGLING {
            return self.table(Contents::Untangling { half: half as u32, step: 1 });
        }
        // With A[k] = (1 − i·w^k)/2, A[a + b] is ½ + (A[a] − ½)·w^b.
        let side = half.isqrt().next_power_of_two();
        let dim = Dim::from_iter([half / side + 1, side]);
        let coarse = self.table(Contents::Untangling { half: half as u32, step: side as u32 });
        let coarse = self.spread(coarse, 0, dim.clone());
        let fine = self.table(Contents::Products {
            order: 2 * half as u32,
            step: 1,
            rows: 2,
            columns: side as u32,
        });
        let fine = self.new.push_move(
            Move::Map(IndexMap::new(dim.clone(), [Source::fixed(1), Source::following(1)])),
            &[fine],
        );
        let (re, im) = (self.constant(0.5), self.constant(0.0));
        let middle = self.new.function(Function::Complex, &[re, im]);
        let centred = self.row(self.precision.sub, &[coarse, middle]);
        let all = self.row(self.precision.mul_add, &[centred, fine, middle]);
        let all = self.reshaped(all, [elements(&dim)]);
        self.new.resized(all, 0, half + 1)
    }

    /// For each element of x, whether its index along an axis is above 0.
    fn is_later(&mut self, x: Id, axis: usize) -> Id {
        let (dim, start) = (self.dim(x), self.zero(ElementKind::U64));
        let index = self.new.push(Step::Range(dim[axis]), &[]);
        let start = self.new.broadcast(start, &self.dim(index));
        let is_later =
            self.row(Description::of_step::<step::Less, (u64, u64), (u8,)>(), &[start, index]);
        self.spread(is_later, axis, dim)
    }

    /// Drops the imaginary part of the first element along an axis.
    fn real_at_start(&mut self, x: Id, axis: usize) -> Id {
        let (is_later, zero) = (self.is_later(x, axis), self.constant(0.0));
        let [re, im] = [0, 1].map(|k| self.new.function(Function::Part(k), &[x]));
        let im = self.new.function(Function::Select, &[is_later, im, zero]);
        self.new.function(Function::Complex, &[re, im])
    }

    /// Interleaves the real and imaginary parts along an axis, which doubles its length.
    fn as_parts(&mut self, z: Id, axis: usize) -> Id {
        let mut dim = self.dim(z);
        dim[axis] *= 2;
        let [re, im] = [0, 1].map(|k| self.new.function(Function::Part(k), &[z]));
        let zeros = self.new.zeros(self.new.graph.nodes[re].ty, &dim);
        [(0, re), (1, im)].into_iter().fold(zeros, |whole, (first, part)| {
            let places = IndexMap::along(&dim, axis, first, 2, dim[axis] / 2);
            self.new.push_move(Move::Overlay(places), &[whole, part])
        })
    }
}
