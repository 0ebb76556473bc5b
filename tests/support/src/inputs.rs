//! Seeded inputs, from the ordinary to those where functions go wrong.

use crate::numbers::{bytes_of_mut, float_part, write_part};
use argand::{Complex64, Element, ElementKind, Floating};
use fastrand::Rng;
use std::f64::consts::{FRAC_PI_2, LN_2, TAU};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Parts uniform in [-4, 4].
    Uniform,
    /// Uniform in [-4, 4], with no imaginary part.
    Real,
    /// Uniform, except that half of the numbers are zero.
    Sparse,
    /// Uniform, times 1e-12.
    Tiny,
    /// Parts from 1e-6 to 1e6, uniform in their logarithm.
    Spread,
    /// Every exponent, subnormals included.
    WholeRange,
    /// Parts of like size, at any exponent.
    Diagonal,
    UnitCircle,
    /// Near 0, ±1 and ±i.
    BranchPoints,
    /// On the axes, with either zero, and just beside them.
    Axes,
    /// One part next to a multiple of π/2, however large.
    QuarterTurns,
    /// One part where its exponential overflows or underflows.
    ExponentialLimits,
    /// Near |1 + z| = 1.
    ShiftedCircle,
    /// Zeros, infinities, NaNs and the ends of the range.
    Special,
}

impl Kind {
    pub const FINITE: [Self; 12] = [
        Self::Uniform,
        Self::Real,
        Self::Tiny,
        Self::Spread,
        Self::WholeRange,
        Self::Diagonal,
        Self::UnitCircle,
        Self::BranchPoints,
        Self::Axes,
        Self::QuarterTurns,
        Self::ExponentialLimits,
        Self::ShiftedCircle,
    ];

    /// Any kind, the special values included.
    pub fn any(rng: &mut Rng) -> Self {
        Self::FINITE.get(rng.usize(..=Self::FINITE.len())).copied().unwrap_or(Self::Special)
    }

    /// Two parts, to be rounded to the type `part`.
    pub fn draw(self, part: ElementKind, rng: &mut Rng) -> (f64, f64) {
        let (precision, top) = match part {
            ElementKind::F64 => (53, 1023),
            ElementKind::F32 => (24, 127),
            ElementKind::F16 => (11, 15),
            _ => (8, 127),
        };
        let bottom = 2 - top - precision;
        let ulp = power(1 - precision);
        let mut draw = Draw(rng);
        let largest = (2.0 - ulp) * power(top);
        let (x, y) = match self {
            Self::Uniform => return (draw.within(4.0), draw.within(4.0)),
            Self::Real => return (draw.within(4.0), 0.0),
            Self::Sparse if draw.0.bool() => return (0.0, 0.0),
            Self::Sparse => return (draw.within(4.0), draw.within(4.0)),
            Self::Tiny => return (draw.within(4e-12), draw.within(4e-12)),
            Self::Spread => (
                draw.sign() * 1e6_f64.powf(draw.within(1.0)),
                draw.sign() * 1e6_f64.powf(draw.within(1.0)),
            ),
            Self::WholeRange => (draw.binade(bottom, top), draw.binade(bottom, top)),
            Self::Diagonal => {
                let x = draw.binade(bottom, top);
                (x, x * draw.binade(-precision / 2, 0))
            }
            Self::UnitCircle | Self::ShiftedCircle => {
                let angle =
                    if draw.0.bool() { draw.within(TAU) } else { draw.binade(-precision, 0) };
                let radius = 1.0 + draw.binade(-2 * precision, -2);
                if self == Self::ShiftedCircle {
                    let sag = -2.0 * (angle / 2.0).sin().powi(2);
                    return (sag * radius, angle.sin());
                }
                (radius * angle.cos(), radius * angle.sin())
            }
            Self::BranchPoints => {
                let centre = f64::from(draw.0.i8(-1..=1));
                let lowest = if draw.0.bool() { -2 * precision } else { bottom };
                (centre + draw.binade(-precision - 4, -1), draw.binade(lowest, -1))
            }
            Self::Axes => {
                let along =
                    if draw.0.bool() { draw.binade(bottom, top) } else { draw.binade(-6, 6) };
                (
                    along,
                    if draw.0.bool() {
                        draw.sign() * 0.0
                    } else {
                        draw.binade(bottom, -precision / 2)
                    },
                )
            }
            Self::QuarterTurns => {
                let turns = draw.binade(0, precision.min(top - 2)).round();
                let other =
                    if draw.0.bool() { draw.within(4.0) } else { draw.binade(-2 * precision, 2) };
                (turns * FRAC_PI_2 * (1.0 + ulp * f64::from(draw.0.i8(-1..=1))), other)
            }
            Self::ExponentialLimits => {
                let limits = [top / 2, bottom / 2, top, bottom, top - bottom];
                let limit = f64::from(limits[draw.0.usize(..limits.len())]) * LN_2;
                let other = if draw.0.bool() { draw.within(4.0) } else { draw.binade(bottom, 0) };
                (draw.sign() * (limit + draw.within(3.0)), other)
            }
            Self::Special => {
                let values = [
                    0.0,
                    power(bottom),
                    power(1 - top),
                    0.5,
                    1.0,
                    2.0,
                    largest,
                    f64::INFINITY,
                    f64::NAN,
                ];
                let mut pick = || draw.sign() * values[draw.0.usize(..values.len())];
                return (pick(), pick());
            }
        };
        let (x, y) = (x.clamp(-largest, largest), y.clamp(-largest, largest));
        if rng.bool() { (x, y) } else { (y, x) }
    }
}

/// 2ⁿ, subnormal ones too.
fn power(n: i32) -> f64 {
    crate::bounds::times_pow2(1.0, n)
}

struct Draw<'a>(&'a mut Rng);

impl Draw<'_> {
    fn sign(&mut self) -> f64 {
        if self.0.bool() { 1.0 } else { -1.0 }
    }

    fn within(&mut self, bound: f64) -> f64 {
        self.sign() * self.0.f64() * bound
    }

    fn binade(&mut self, lowest: i32, highest: i32) -> f64 {
        self.sign() * (1.0 + self.0.f64()) * power(self.0.i32(lowest..=highest))
    }
}

/// Fills elements of any kind. `None` mixes every kind of input, and integers are random bits.
pub fn fill(element: ElementKind, bytes: &mut [u8], kind: Option<Kind>, rng: &mut Rng) {
    let Some(part) = float_part(element) else { return rng.fill(bytes) };
    for element in bytes.chunks_exact_mut(element.size()) {
        let (re, im) = kind.unwrap_or_else(|| Kind::any(rng)).draw(part, rng);
        for (bytes, value) in element.chunks_exact_mut(part.size()).zip([re, im]) {
            write_part(part, value, bytes);
        }
    }
}

pub fn vector<T: Element>(len: usize, kind: impl Into<Option<Kind>>, rng: &mut Rng) -> Vec<T> {
    let mut elements = vec![T::default(); len];
    fill(T::KIND, bytes_of_mut(&mut elements), kind.into(), rng);
    elements
}

/// Replaces three in four of the arguments and orders of a Bessel function. Random numbers would seldom be near the
/// turning point, or be whole.
pub fn aim_at_every_method<T: Floating>(zs: &mut [T], orders: &mut [T], rng: &mut Rng) {
    let number = |z: Complex64| T::from_complex_twin(z.cast());
    for (z, order) in
        zs.iter_mut().zip(orders).enumerate().filter(|(k, _)| k % 4 != 0).map(|pair| pair.1)
    {
        let size = [3.0, 20.0, 100.0, 10_000.0][rng.usize(..4)] * rng.f64().powi(2);
        let size = if rng.bool() { size.round() } else { size };
        let offset =
            Complex64::from_polar(14.0 * (size + 8.0).cbrt() * rng.f64().powi(2), 7.0 * rng.f64());
        let point = size + if rng.u8(..8) == 0 { offset.re.into() } else { offset };
        *z = number(point * Complex64::I.powi(rng.i32(0..4)));
        *order = number(if rng.u8(..4) == 0 { -size } else { size }.into());
    }
}
