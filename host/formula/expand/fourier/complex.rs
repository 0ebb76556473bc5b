//! Complex transforms of any length: by splitting a long one, and by Bluestein's method for a large prime.

use super::Expander;
use crate::ElementKind;
use crate::description::Description;
use crate::formula::cores::{TransformKind, longest_on_chip, prime_factors, radices_of};
use crate::formula::graph::{Function, Id, IndexMap, Move, Source, Step};
use crate::formula::tables::Contents;
use crate::formula::types::{Bits, Dim, elements};
use crate::region::MAX_AXES;
use argand_kernels::formula::op as step;

/// The longest factor of a split. A block can still take a few such pencils side by side.
const LONGEST_FACTOR: usize = 2048;

/// Up to this length, a split transform has one table of twiddles. Beyond it, each twiddle is the product of entries
/// from two smaller tables.
const LONGEST_TABLE: usize = 1 << 16;

/// Up to this length Bluestein's convolution reads tables. Beyond it, each call computes what they would hold.
const LONGEST_TABLED_CONVOLUTION: usize = 1 << 18;

impl Expander<'_> {
    /// An unscaled complex FFT of any length.
    pub(super) fn complex(&mut self, x: Id, axis: usize, is_inverse: bool) -> Id {
        let (len, bytes) = (self.new.dims[x][axis], self.precision.kind.size());
        let has_a_large_prime = || prime_factors(len).any(|factor| factor > LONGEST_FACTOR / 2);
        if len == 1 {
            x
        } else if radices_of(len, bytes).is_some() {
            self.on_chip(
                x,
                axis,
                if is_inverse { TransformKind::Inverse } else { TransformKind::Forward },
            )
        } else if 2 * len <= longest_on_chip(bytes) || has_a_large_prime() {
            self.by_convolution(x, axis, is_inverse)
        } else {
            self.in_two_steps(x, axis, is_inverse)
        }
    }

    /// The four-step FFT. The axis is read as a matrix: its columns are transformed, then multiplied by twiddles, then
    /// its rows are transformed, and the result is transposed. An inverse takes the same steps backwards. So where a
    /// forward and an inverse transform follow each other, in either order, they meet on the same pencils and can fuse,
    /// and the two transposes in a convolution cancel.
    fn in_two_steps(&mut self, x: Id, axis: usize, is_inverse: bool) -> Id {
        let dim = self.dim(x);
        let (len, rows) = (dim[axis], first_factor(dim[axis]));
        let (outer, inner) = match dim.len() {
            MAX_AXES => (vec![elements(&dim[..axis])], vec![elements(&dim[axis + 1..])]),
            _ => (dim[..axis].to_vec(), dim[axis + 1..].to_vec()),
        };
        let (axis, columns) = (outer.len(), len / rows);
        let sides = if is_inverse { [columns, rows] } else { [rows, columns] };
        let mut x = self.reshaped(x, [&outer[..], &sides, &inner].concat());
        if is_inverse {
            x = self.transposed(x, axis);
        }
        let [first, second] = if is_inverse { [axis + 1, axis] } else { [axis, axis + 1] };
        x = self.complex(x, first, is_inverse);
        for twiddles in self.twiddles([rows, columns], is_inverse) {
            x = self.times(x, twiddles, axis);
        }
        x = self.complex(x, second, is_inverse);
        if !is_inverse {
            x = self.transposed(x, axis);
        }
        self.reshaped(x, dim)
    }

    /// Exchanges an axis and the next.
    fn transposed(&mut self, x: Id, axis: usize) -> Id {
        let (mut dim, mut sources) =
            (self.dim(x), Vec::from_iter((0..self.new.dims[x].len()).map(Source::following)));
        dim.swap(axis, axis + 1);
        sources.swap(axis, axis + 1);
        self.new.push_move(Move::Map(IndexMap::new(dim, sources)), &[x])
    }

    /// Matrices whose product, element by element, is w(rows·columns)^(row·column), or its conjugate.
    fn twiddles(&mut self, sides @ [rows, columns]: [usize; 2], is_inverse: bool) -> Vec<Id> {
        let (order, bytes) = (rows * columns, self.precision.kind.size());
        let mut table = |step: usize, [rows, columns]: [usize; 2]| {
            let step = if is_inverse { order - step } else { step };
            let [order, step, rows, columns] = [order, step, rows, columns].map(|own| own as u32);
            self.table(Contents::Products { order, step, rows, columns })
        };
        let is_split_again = columns > longest_on_chip(bytes);
        let cut = match is_split_again {
            // Factor the table where the columns will be split again, so that no pass has to divide an index.
            true => Some((1, columns / first_factor(columns))),
            // For the same reason, prefer the side that counts the pencils of the preceding transform. It comes last,
            // and so wins a tie. The other side is chosen only if this one's length is nearly a prime.
            false => [usize::from(is_inverse), usize::from(!is_inverse)]
                .into_iter()
                .filter_map(|side| Some((side, divisor_near(sides[side], sides[side].isqrt())?)))
                .max_by_key(|&(side, fine)| fine.min(sides[side] / fine).min(12)),
        };
        let Some((side, fine)) = cut.filter(|_| order > LONGEST_TABLE) else {
            return vec![table(1, sides)];
        };
        // An index along that side is fine·a + b. One table is indexed by a and the other side, and the second by b and
        // the other side.
        let mut dim = Dim::from_iter(sides);
        dim[side] /= fine;
        dim.insert(side + 1, fine);
        let axes = if side == 0 { [[0, 2], [1, 2]] } else { [[0, 1], [0, 2]] };
        let tables = [(fine, axes[0]), (1, axes[1])]
            .map(|(step, axes)| (table(step, axes.map(|k| dim[k])), axes));
        let matrix = |(table, axes): (Id, [usize; 2])| {
            let repeated = self.new.push_move(
                Move::Map(IndexMap::new(dim.clone(), axes.map(Source::following))),
                &[table],
            );
            self.reshaped(repeated, sides)
        };
        tables.map(matrix).into()
    }

    /// Since 2jk = j² + k² − (k − j)², the transform is a convolution with a chirp, between two products with
    /// its conjugate (Bluestein, 1970). That convolution may be padded to a length with small factors.
    fn by_convolution(&mut self, x: Id, axis: usize, is_inverse: bool) -> Id {
        let len = self.new.dims[x][axis];
        let padded =
            [1, 3, 5, 7, 9].map(|odd| odd * (2 * len - 1).div_ceil(odd).next_power_of_two());
        let padded = padded.into_iter().min().expect("there are some");
        let mut tables = match padded <= LONGEST_TABLED_CONVOLUTION {
            true => {
                let (len, padded) = (len as u32, padded as u32);
                [Contents::Chirp { len }, Contents::ChirpSpectrum { len, padded }]
                    .map(|own| self.table(own))
            }
            false => self.chirp_and_spectrum(len, padded),
        };
        if is_inverse {
            // The wrapped chirp is even, so its conjugate has the conjugate spectrum.
            tables = tables.map(|table| self.row(self.precision.conj, &[table]));
        }
        let ([chirp, spectrum], mut x) = (tables, x);
        x = self.times(x, chirp, axis);
        x = self.new.resized(x, axis, padded);
        x = self.complex(x, axis, false);
        x = self.times(x, spectrum, axis);
        x = self.complex(x, axis, true);
        x = self.new.resized(x, axis, len);
        self.times(x, chirp, axis)
    }

    /// Steps that compute the contents of [`Contents::Chirp`] and [`Contents::ChirpSpectrum`] at run time.
    fn chirp_and_spectrum(&mut self, len: usize, padded: usize) -> [Id; 2] {
        let (order, k) = (2 * len, self.new.push(Step::Range(len), &[]));
        let square =
            self.row(Description::of_step::<step::WholeMul, (u64, u64), (u64,)>(), &[k, k]);
        let modulus = self.new.push(Step::Constant(Bits::of(order as u64), ElementKind::U64), &[]);
        let power = self.row(self.precision.remainder, &[square, modulus]);
        let power = self.new.function(Function::Reinterpret(ElementKind::I64), &[power]);

        // Each root is the product of a coarse one and a fine one.
        let side = order.isqrt().next_power_of_two();
        let dim = Dim::from_iter([order.div_ceil(side), side]);
        let [coarse, fine] = [(0, side), (1, 1)].map(|(axis, step)| {
            let [order, step, columns] = [order, step, dim[axis]].map(|own| own as u32);
            let table = self.table(Contents::Products { order, step, rows: 2, columns });
            let sources = [Source::fixed(1), Source::following(axis)];
            let repeated =
                self.new.push_move(Move::Map(IndexMap::new(dim.clone(), sources)), &[table]);
            let all = self.reshaped(repeated, [elements(&dim)]);
            self.new.push(Step::Gather(0), &[all, power])
        });
        let chirp = self.times(coarse, fine, 0);

        let conjugate = self.row(self.precision.conj, &[chirp]);
        let (head, tail) = (
            self.new.resized(conjugate, 0, padded),
            self.slice(conjugate, 0, len - 1, -1, len - 1),
        );
        let wrapped = self.new.overlay(head, tail, 0, padded - (len - 1));
        let spectrum = self.complex(wrapped, 0, false);
        [chirp, self.scaled(spectrum, 1.0 / padded as f64)]
    }
}

/// The length of the first pass, when an FFT is split into as few passes as possible, of about equal lengths.
fn first_factor(len: usize) -> usize {
    let passes = (2..).find(|&passes| LONGEST_FACTOR.pow(passes) >= len).expect("three are enough");
    let even = (1_usize..).find(|side| (side + 1).pow(passes) > len).expect("the powers grow");
    divisor_near(len, even).expect("a prime is not split")
}

/// The divisor whose ratio to `target` is nearest 1, other than 1 and the number itself.
fn divisor_near(number: usize, target: usize) -> Option<usize> {
    let small = (2..=number.isqrt()).filter(|&divisor| number.is_multiple_of(divisor));
    let divisors = small.flat_map(|divisor| [divisor, number / divisor]);
    divisors.min_by_key(|&divisor| 1024 * divisor.max(target) / divisor.min(target))
}
