//! The constant tables that transforms read. Each is described by a few numbers, and is computed on the
//! host in integer arithmetic, so that both backends read the same bits.

mod chirp;
mod radices;

pub use radices::{PAIRS_AT_ONCE, Radices, Stage};

use super::types::Dim;
use crate::fft::roots::{FRACTION_BITS, fixed_root, to_float};
use crate::{Complex32, Complex64, ElementKind, c32, c64};
use std::fmt;

/// A table of complex numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Table {
    pub is_double: bool,
    pub contents: Contents,
}

/// What a table holds. Here w(n) is exp(−2πi/n).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Contents {
    /// What each stage of a transform reads. See [`Stage`].
    Twiddles(Radices),
    /// w(order)^(step·row·column).
    Products { order: u32, step: u32, rows: u32, columns: u32 },
    /// (1 − i·w(2·half)^k) / 2 for each multiple k of `step` up to `half`. These factors turn a complex FFT of half the
    /// length into a real one.
    Untangling { half: u32, step: u32 },
    /// w(2·len)^(k²).
    Chirp { len: u32 },
    /// The FFT of the chirp's conjugate, wrapped round to the length `padded`, and divided by that length.
    ChirpSpectrum { len: u32, padded: u32 },
}

/// A complex number in fixed point.
type Fixed = (i64, i64);

impl Table {
    pub fn kind(self) -> ElementKind {
        if self.is_double { ElementKind::Complex64 } else { ElementKind::Complex32 }
    }

    pub fn dim(self) -> Dim {
        let len = match self.contents {
            Contents::Twiddles(radices) => {
                radices.stages().last().map_or(0, |last| last.table_end())
            }
            Contents::Products { rows, columns, .. } => {
                return Dim::from_iter([rows as usize, columns as usize]);
            }
            Contents::Untangling { half, step } => (half / step) as usize + 1,
            Contents::Chirp { len } | Contents::ChirpSpectrum { padded: len, .. } => len as usize,
        };
        Dim::from_iter([len])
    }

    pub fn bytes(self) -> usize {
        self.dim().iter().product::<usize>() * self.kind().size()
    }

    pub fn computed(self) -> Computed {
        let numbers =
            self.contents.numbers().into_iter().map(|(re, im)| c64(to_float(re), to_float(im)));
        match self.is_double {
            true => Computed::Double(numbers.collect()),
            false => Computed::Single(numbers.map(|z| c32(z.re as f32, z.im as f32)).collect()),
        }
    }
}

/// A table's numbers.
pub enum Computed {
    Single(Vec<Complex32>),
    Double(Vec<Complex64>),
}

impl Computed {
    pub fn as_bytes(&self) -> &[u8] {
        let (start, bytes) = match self {
            Self::Single(numbers) => (numbers.as_ptr().cast(), size_of_val(&numbers[..])),
            Self::Double(numbers) => (numbers.as_ptr().cast(), size_of_val(&numbers[..])),
        };
        // SAFETY: they are the numbers' own bytes, which have no padding.
        unsafe { std::slice::from_raw_parts(start, bytes) }
    }
}

impl Contents {
    fn numbers(self) -> Vec<Fixed> {
        match self {
            Self::Twiddles(radices) => radices.stages().flat_map(Stage::table).collect(),
            Self::Products { order, step, rows, columns } => {
                let [order, step, rows, columns] = [order, step, rows, columns].map(u64::from);
                let row =
                    |row: u64| (0..columns).map(move |k| fixed_root(step * row % order * k, order));
                (0..rows).flat_map(row).collect()
            }
            Self::Untangling { half, step } => {
                let entry = |k: u32| {
                    let (re, im) = fixed_root(k.into(), 2 * u64::from(half));
                    (((1 << FRACTION_BITS) + im) / 2, -re / 2)
                };
                (0..=half).step_by(step as usize).map(entry).collect()
            }
            Self::Chirp { len } => chirp::chirp(len.into()),
            Self::ChirpSpectrum { len, padded } => chirp::spectrum(len.into(), padded as usize),
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.contents {
            Contents::Twiddles(_) | Contents::Products { .. } | Contents::Untangling { .. } => {
                "twiddles"
            }
            Contents::Chirp { .. } => "a chirp",
            Contents::ChirpSpectrum { .. } => "a chirp's spectrum",
        })
    }
}
