//! Twelve whole jobs, each as one formula. `peers/job_formulas.py` has the same ones for the peers.

use argand::*;

const PERIOD: usize = 1 << 18;

/// A job's complex and real buffers. Of those that it uses, the last may be outputs.
pub struct Operands<B, Z: FullPrecision> {
    pub n: usize,
    pub complex: [Buffer<B, Z>; 4],
    pub real: [Buffer<B, Z::Real>; 2],
}

pub struct Job<B, Z: FullPrecision> {
    pub name: &'static str,
    /// The complex numbers that it must read and write, for each of n elements.
    pub moved: f64,
    pub run: fn(&B, &mut Operands<B, Z>) -> Result<()>,
}

/// Normal numbers, which repeat after a while.
pub fn normal<B: Backend, T: Floating>(b: &B, n: usize, seed: u64) -> Result<Buffer<B, T>> {
    let (mut rng, variance) =
        (fastrand::Rng::with_seed(seed), if T::KIND.is_complex() { 0.5 } else { 1.0 });
    let draw = |_| {
        Complex64::from_polar(
            (-2.0 * variance * (1.0 - rng.f64()).ln()).sqrt(),
            rng.f64() * std::f64::consts::TAU,
        )
    };
    let (len, mut all) = (n.min(PERIOD), b.zeros(n)?);
    let mut period = b.zeros::<T>(len)?;
    b.cast(&b.upload(&(0..len).map(draw).collect::<Vec<_>>())?, &mut period)?;
    b.copy(
        &period.view().broadcast(n / len)?,
        &mut all.view_mut().block(len, n / len, len, Layout::ColumnMajor)?,
    )
    .map(|()| all)
}

impl<B: Backend, Z: FullPrecision> Operands<B, Z> {
    pub fn new(b: &B, n: usize) -> Result<Self> {
        let complex = [normal(b, n, 0)?, normal(b, n, 1)?, normal(b, n, 2)?, normal(b, n, 3)?];
        Ok(Self { n, complex, real: [normal(b, n, 4)?, normal(b, n, 5)?] })
    }
}

pub fn alpha<Z: FullPrecision>() -> Z {
    c64(0.5, 0.25).cast()
}

/// The numbers of frequencies and of samples in `direct_transform`. That job is bound by arithmetic, so it shrinks with
/// n only at the sizes that a CPU runs.
pub fn transform_shape(n: usize) -> (usize, usize) {
    if n >= 1 << 26 { (8192, 65536) } else { (n >> 12, 1 << 12) }
}

pub fn all<B: Backend, Z: FullPrecision>() -> [Job<B, Z>; 12] {
    fn real<Z: FullPrecision>(value: f64) -> Z::Real {
        Part::literal(value)
    }
    let job =
        |name, moved, run: fn(&B, &mut Operands<B, Z>) -> Result<()>| Job { name, moved, run };
    [
        job("rotate", 3.5, |b, Operands { complex: [x, h, _, out], real: [phi, _], .. }| {
            b.fuse((&*x, &*h, &*phi, out), |(x, h, phi, out)| {
                *out = x * alpha::<Z>() * h.conj() * phi.cis()
            })
        }),
        job("split_step", 2.5, |b, Operands { complex: [psi, .., out], real: [v, _], .. }| {
            b.fuse((&*psi, &*v, out), |(psi, v, out)| {
                *out = psi * ((v + psi.norm_sqr() * real::<Z>(0.3)) * real::<Z>(-0.01)).cis()
            })
        }),
        job("shrink", 2.0, |b, Operands { complex: [x, .., out], .. }| {
            b.fuse((&*x, out), |(x, out)| {
                let [one, limit] = [1.0, 0.5].map(|value| Var::from(real::<Z>(value)));
                *out = x.abs().gt(limit).select(x * (one - limit / x.abs()), Z::ZERO);
            })
        }),
        job("decibels", 1.5, |b, Operands { complex: [x, ..], real: [_, out], .. }| {
            b.fuse((&*x, out), |(x, out)| {
                *out = (x.norm_sqr() + real::<Z>(1e-20)).log10() * real::<Z>(10.0)
            })
        }),
        job("chain", 3.0, |b, Operands { complex: [x, y, _, out], .. }| {
            b.fuse((&*x, &*y, out), |(x, y, out)| *out = x.tanh() * y.exp() + x.sqrt())
        }),
        job("distance", 2.0, |b, Operands { complex: [x, y, ..], real: [_, out], .. }| {
            b.fuse((&*x, &*y, out.slice_mut(..1)?), |(x, y, out)| *out = (x - y).norm_sqr().sum())
        }),
        job("residual", 6.0, |b, Operands { complex: [p, q, x, r], real: [_, out], .. }| {
            b.fuse((x, r, &*p, &*q, out.slice_mut(..1)?), |(x, r, p, q, out)| {
                *x += p * alpha::<Z>();
                *r -= q * alpha::<Z>();
                *out = r.norm_sqr().sum();
            })
        }),
        job(
            "coils",
            2.125,
            |b, &mut Operands { n, complex: [ref s, ref x, _, ref mut out], .. }| {
                let operands = (
                    s.view().shaped([8, n / 8])?,
                    x.view().shaped([8, n / 8])?,
                    out.slice_mut(..n / 8)?,
                );
                b.fuse(operands, |(s, x, out)| *out = (s.conj() * x).sum_axis(0))
            },
        ),
        job(
            "rss",
            1.0625,
            |b, &mut Operands { n, complex: [ref x, ..], real: [_, ref mut out] }| {
                b.fuse((x.view().shaped([8, n / 8])?, out.slice_mut(..n / 8)?), |(x, out)| {
                    *out = x.norm_sqr().sum_axis(0).sqrt()
                })
            },
        ),
        job(
            "polarisations",
            1.25,
            |b, &mut Operands { n, complex: [ref x, ref w, _, ref mut out], .. }| {
                let operands =
                    (w.slice(..4)?, x.view().shaped([n / 4, 4])?, out.slice_mut(..n / 4)?);
                b.fuse(operands, |(w, x, out)| *out = (w * x).sum_axis(1))
            },
        ),
        job(
            "spectrum",
            1.0,
            |b, &mut Operands { n, complex: [ref x, ..], real: [_, ref mut out] }| {
                let operands = (x.view().shaped([n / 1024, 1024])?, out.slice_mut(..1024)?);
                b.fuse(operands, |(x, out)| {
                    *out = x.norm_sqr().sum_axis(0) * real::<Z>(1024.0 / n as f64)
                })
            },
        ),
        job(
            "direct_transform",
            0.0,
            |b, &mut Operands { n, complex: [ref v, .., ref mut out], real: [ref both, _] }| {
                let (frequencies, samples) = transform_shape(n);
                let k = both.slice(samples..samples + frequencies)?.insert_axis(1)?;
                let operands =
                    (k, both.slice(..samples)?, v.slice(..samples)?, out.slice_mut(..frequencies)?);
                b.fuse(operands, |(k, x, v, out)| *out = (v * (k * x).cis()).sum_axis(1))
            },
        ),
    ]
}
