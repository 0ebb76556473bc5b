//! The core of Fourier transforms. A block holds a few pencils on the chip, and takes each through a
//! chain of programs and transforms. The `expand` stage builds every other transform from those that fit.

mod chain;
mod cpu;
mod exchange;
mod factors;
mod joins;
mod kernel;
mod looped;
mod symbols;
mod term_tile;
mod totals;

pub use factors::{longest_on_chip, prime_factors, radices_of, room_for_elements};

use super::{Loop, Misfit, Pass, Site};
use crate::description::{Description, known_by};
use crate::formula::program::Program;
use crate::formula::tables::{Contents, Radices, Table};
use crate::formula::types::{Dim, Type};
use crate::{ElementKind, FullPrecision, op};
use argand_kernels::formula::op as step;
use chain::Chain;
use std::collections::VecDeque;
use std::fmt;

/// The longest axis that can be transformed.
pub const LONGEST: usize = 1 << 30;

/// A transform along one axis.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Transform {
    pub precision: &'static Precision,
    pub axis: u8,
    pub kind: TransformKind,
    pub scaling: Scaling,
}

/// Which transform it is. The core itself does only the first four, and those unscaled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TransformKind {
    /// The forward FFT, with the factor exp(−2πi·jk/n).
    Forward,
    /// The forward FFT, with the first result repeated after the last.
    ForwardPeriodic,
    /// The inverse FFT, with the factor exp(2πi·jk/n).
    Inverse,
    /// The inverse FFT, with each result given as two real numbers: its real and imaginary parts.
    InverseAsParts,
    /// The first n/2 + 1 results of a forward transform of real numbers.
    FromReal,
    /// The inverse of `FromReal`, which gives this many real numbers. Its argument is cut or padded to fit.
    ToReal(u32),
}

/// What a transform's results are divided by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Scaling {
    Nothing,
    Length,
    RootOfLength,
}

/// All the code that transforms need at one precision. Only a program that has a transform compiles it.
pub struct Precision {
    pub kind: ElementKind,
    pub conj: &'static Description,
    pub sub: &'static Description,
    /// For a real FFT: the step after the half-length complex FFT, and the step before the half-length inverse.
    pub untangle: &'static Description,
    pub tangle: &'static Description,
    pub mul_add: &'static Description,
    /// Multiplication by a real number: of a complex number, and of a real one.
    pub scale: [&'static Description; 2],
    /// The remainder of two `u64`s.
    pub remainder: &'static Description,
    run_on_cpu: cpu::Run,
}

/// One transform of a chain.
#[derive(Clone, Copy)]
pub struct Link {
    precision: &'static Precision,
    radices: Radices,
    is_inverse: bool,
    is_periodic: bool,
}

/// There is a program before each link, and one after the last.
pub fn arranged(
    links: Vec<Link>,
    programs: Vec<Program>,
    later: &mut VecDeque<Pass>,
    site: &mut Site,
) -> Vec<Box<dyn Loop>> {
    let mut chain = Chain::new(links, programs, site.target.shared_bytes);
    while let Some(longer) = chain.continued(later) {
        chain = longer;
        later.pop_front();
    }
    totals::joined(&chain, later, site).unwrap_or_else(|| vec![Box::new(chain.arranged(None))])
}

impl Precision {
    pub fn of<Z: FullPrecision>() -> &'static Self {
        &const {
            Self {
                kind: Z::KIND,
                conj: Description::of_step::<op::Conj, (Z,), (Z,)>(),
                sub: Description::of_step::<op::Sub, (Z, Z), (Z,)>(),
                untangle: Description::of_step::<step::Untangle, (Z, Z, Z), (Z,)>(),
                tangle: Description::of_step::<step::Tangle, (Z, Z, Z, u8), (Z,)>(),
                mul_add: Description::of_step::<step::MulAdd, (Z, Z, Z), (Z,)>(),
                scale: [
                    Description::of_step::<op::MulReal, (Z, Z::Real), (Z,)>(),
                    Description::of_step::<op::Mul, (Z::Scalar, Z::Scalar), (Z::Scalar,)>(),
                ],
                remainder: Description::of_step::<step::WholeRem, (u64, u64), (u64,)>(),
                run_on_cpu: cpu::transform::<Z::Scalar>,
            }
        }
    }

    pub fn table(&self, contents: Contents) -> Table {
        Table { is_double: self.kind == ElementKind::Complex64, contents }
    }
}

known_by! { Precision: precision => precision.kind; }

impl Transform {
    pub fn type_of(self, arguments: &[Type]) -> Option<Type> {
        let [complex, real] = [self.precision.kind, self.precision.kind.part()].map(Type::number);
        let (takes, gives) = match self.kind {
            TransformKind::Forward | TransformKind::ForwardPeriodic | TransformKind::Inverse => {
                (complex, complex)
            }
            TransformKind::FromReal => (real, complex),
            TransformKind::InverseAsParts | TransformKind::ToReal(_) => (complex, real),
        };
        (*arguments == [takes]).then_some(gives)
    }

    pub fn dim(self, argument: &Dim) -> Result<Dim, Misfit> {
        let (axis, mut dim) = (self.axis.into(), argument.clone());
        let len = dim.get_mut(axis).ok_or(Misfit::NoSuchAxis(axis))?;
        if !(1..=LONGEST).contains(len) {
            return Err(Misfit::Length { axis });
        }
        *len = match self.kind {
            TransformKind::Forward | TransformKind::Inverse => *len,
            TransformKind::ForwardPeriodic => *len + 1,
            TransformKind::InverseAsParts => 2 * *len,
            TransformKind::FromReal => *len / 2 + 1,
            TransformKind::ToReal(len) => len as usize,
        };
        Ok(dim)
    }

    /// The link that does this transform on an argument of this shape.
    pub fn link(self, argument: &Dim) -> Link {
        let radices = radices_of(argument[usize::from(self.axis)], self.precision.kind.size())
            .expect("the `expand` stage leaves no other length");
        let is_periodic = self.kind == TransformKind::ForwardPeriodic;
        let is_inverse = !is_periodic && self.kind != TransformKind::Forward;
        // An inverse takes the radices in reverse, so that it starts with each element in the thread where a forward
        // transform leaves it.
        let radices = if is_inverse { Radices::new(radices.iter().rev()) } else { radices };
        Link { precision: self.precision, radices, is_inverse, is_periodic }
    }
}

impl Link {
    fn len(self) -> usize {
        self.radices.len()
    }

    /// The elements that it leaves for the next program.
    fn held_len(self) -> usize {
        self.len() + usize::from(self.is_periodic)
    }

    /// The size of an element.
    fn bytes(self) -> usize {
        self.precision.kind.size()
    }

    /// Its table of twiddles. A transform with a single unrolled stage needs none.
    fn table(self) -> Option<Table> {
        Some(self.precision.table(Contents::Twiddles(self.radices)))
            .filter(|table| table.bytes() > 0)
    }
}

impl fmt::Display for Transform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.kind {
            TransformKind::Forward | TransformKind::ForwardPeriodic => "fft",
            TransformKind::Inverse | TransformKind::InverseAsParts => "ifft",
            TransformKind::FromReal => "rfft",
            TransformKind::ToReal(_) => "irfft",
        };
        write!(f, "{name} along {} of", self.axis)
    }
}
