//! A random formula grows here, beside the plain loops that say what it should give.

use super::moves::{self, Twin};
use super::plain::{Array, first_extreme};
use argand::*;
use argand_testing::inputs::{Kind, vector};
use fastrand::Rng;

pub struct Pool<Z: ComplexFloat> {
    pub complex: Vec<Twin<Z>>,
    pub real: Vec<Twin<Z::Real>>,
    pub indices: Twin<i32>,
    pub rng: Rng,
    pub most_elements: usize,
}

pub fn pick<T: Copy>(twins: &[Twin<T>], rng: &mut Rng) -> Twin<T> {
    twins[rng.usize(..twins.len()).max(rng.usize(..twins.len()))].clone()
}

/// The same expression, on `Var`s and on single numbers. It gives nothing if the shapes clash.
macro_rules! both {
    ($x:ident => $value:expr) => {{
        let (var, array) = &$x;
        Some(({ let $x = *var; $value }, array.map(|$x| $value)))
    }};
    ($x:ident, $y:ident => $value:expr) => { both!($x, $y => $value, $value) };
    ($x:ident, $y:ident => $recorded:expr, $plain:expr) => {
        $x.1.zip(&$y.1, |$x, $y| $plain).map(|array| ({ let ($x, $y) = ($x.0, $y.0); $recorded }, array))
    };
}
pub(super) use both;

impl<Z: ComplexFloat> Pool<Z> {
    pub fn grow(&mut self) {
        let rng = &mut self.rng;
        let ([z, w], [r, s]) =
            ([(); 2].map(|()| pick(&self.complex, rng)), [(); 2].map(|()| pick(&self.real, rng)));
        let c: Z = vector(1, Kind::Uniform, rng)[0];
        let complex = match rng.u8(..26) {
            0 => both!(z, w => z + w),
            1 => both!(z, w => z * w.conj()),
            2 => both!(z, w => (z - c) / w),
            3 => both!(z, r => z * r - r),
            4 => both!(z => z * c),
            5 => both!(z => z.sqrt()),
            6 => both!(z => -z.exp()),
            7 => both!(r, s => Var::new(r, s), Z::new(r, s)),
            8 => both!(z, r => r.gt(c.re()).select(z, c), if r > c.re() { z } else { c }),
            9 => {
                both!(z, w => (z.eq(w) | !w.is_finite()).select(w, z), if z == w || !w.is_finite() { w } else { z })
            }
            10 => both!(z => z.cast::<ComplexF16>().cast::<Z>()),
            11..18 => self.moved(&z),
            18 => Some(moves::with_a_part_assigned(&z, &w, rng)),
            19 => Some(moves::stencil(&z, rng)),
            _ => None,
        };
        self.complex.extend(complex);
        let real = match self.rng.u8(..20) {
            0 => both!(z => z.re()),
            1 => both!(z => z.norm_sqr()),
            2 => both!(z => z.abs() * z.im()),
            3 => both!(r, s => r * s + c.re()),
            4 => both!(r, s => r.max(s), if r.partial_cmp(&r).is_none() || s > r { s } else { r }),
            5 if !z.1.dim.is_empty() => {
                let axis = self.rng.usize(..z.1.dim.len());
                Some((
                    z.0.index(axis).cast(),
                    Array::from_fn(&z.1.dim, |index| (index[axis] as f64).cast()),
                ))
            }
            6 | 7 => self.moved(&r),
            8..12 => {
                let axes = Vec::from_iter((0..r.1.dim.len()).filter(|_| self.rng.bool()));
                let (mut var, mut array) = self.total(&r, Some(&axes));
                for &axis in if self.rng.bool() { &axes[..] } else { &[] } {
                    (var, _) = (var.insert_axis(axis), array.dim.insert(axis, 1));
                }
                Some((var, array))
            }
            12 => Some(self.total(&r, None)),
            _ => None,
        };
        self.real.extend(real);
        self.complex.retain(|z| z.1.data.len() <= self.most_elements);
        self.real.retain(|r| r.1.data.len() <= self.most_elements);
    }

    fn moved<T: Element>(&mut self, twin @ (var, array): &Twin<T>) -> Option<Twin<T>> {
        let axis = self.rng.choice(0..array.dim.len())?;
        if self.rng.u8(..5) == 0 && array.dim.len() + self.indices.1.dim.len() <= 8 {
            let taken = array.take(axis, &self.indices.1, T::default());
            return Some((var.take(axis, self.indices.0), taken));
        }
        let moved = moves::any(twin, axis, &mut self.rng);
        // Few values would meet again if each kept the shape that its move gave it.
        Some(if self.rng.bool() { moves::fitted(&moved, &array.dim) } else { moved })
    }

    /// Over some axes, or over all.
    pub fn total(&mut self, (var, array): &Twin<Z::Real>, axes: Option<&[usize]>) -> Twin<Z::Real> {
        match self.rng.u8(..5) {
            0 => {
                let is_above =
                    |x: &Z::Real, y: &Z::Real| x.cast::<f64>().total_cmp(&y.cast()).is_gt();
                let largest = |line: &[Z::Real]| line[first_extreme(line, is_above)];
                (
                    axes.map_or_else(|| var.max_all(), |axes| var.max_axes(axes)),
                    array.fold(axes, largest),
                )
            }
            1 => {
                let place = |line: &[Z::Real]| (first_extreme(line, PartialOrd::lt) as f64).cast();
                (
                    axes.map_or_else(|| var.argmin(), |axes| var.argmin_axes(axes)).cast(),
                    array.fold(axes, place),
                )
            }
            _ => {
                // Small whole terms, so that any order of adding is exact.
                let limit = Z::Real::literal(9.0);
                let (terms, plain) = (
                    var.clamp(-limit, limit).round(),
                    array.map(|x| x.cast::<f64>().clamp(-9.0, 9.0).round()),
                );
                (
                    axes.map_or_else(|| terms.sum(), |axes| terms.sum_axes(axes)),
                    plain.fold(axes, |line| line.iter().fold(0.0, |sum, x| sum + x).cast()),
                )
            }
        }
    }
}
