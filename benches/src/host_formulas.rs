//! `Cpu`'s formulas on one thread, beside loops that are written by hand over the same functions.

use crate::cells;
use crate::jobs::{self, Operands, alpha, transform_shape};
use crate::report::Report;
use crate::timing::time;
use anyhow::Result;
use argand::total::{Sum, Total};
use argand::*;

pub(crate) fn beside_loops(report: &mut Report) -> Result<()> {
    #[cfg(target_arch = "x86_64")]
    anyhow::ensure!(
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
        "the loops by hand need AVX2 and FMA"
    );
    let columns = ["job", "cf32, 2^15", "cf32, 2^22", "cf64, 2^15", "cf64, 2^22"];
    report.table("Formulas on one thread, as a share of a loop by hand", &columns, 12);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let shares = pool.install(|| {
        anyhow::Ok([
            shares::<Complex32>(1 << 15)?,
            shares::<Complex32>(1 << 22)?,
            shares::<Complex64>(1 << 15)?,
            shares::<Complex64>(1 << 22)?,
        ])
    })?;
    for (k, job) in jobs::all::<Cpu, Complex32>().iter().enumerate() {
        report.row(cells![job.name, shares[0][k], shares[1][k], shares[2][k], shares[3][k]]);
    }
    Ok(())
}

fn shares<Z: FullPrecision>(n: usize) -> Result<Vec<f64>> {
    let b = &Cpu::new();
    let mut operands = Operands::<Cpu, Z>::new(b, n)?;
    let share = |job: jobs::Job<Cpu, Z>| {
        let ours = time(b, || (job.run)(b, &mut operands))?;
        let theirs = time(b, || {
            // SAFETY: `beside_loops` has checked that the processor has these instructions.
            unsafe { by_hand(job.name, std::hint::black_box(&mut operands)) };
            Ok(())
        })?;
        Ok(theirs.median / ours.median)
    };
    jobs::all().into_iter().map(share).collect()
}

/// Compensated, as a formula's sum is.
#[inline(always)]
fn sum<T: Floating>(count: usize, mut term: impl FnMut(usize) -> T) -> T {
    let mut total = Sum::<Widened<T>>::empty();
    for k in 0..count {
        total.add(Floating::from_complex_twin(term(k).complex_twin().cast()), 0);
    }
    T::from_complex_twin(total.finish().0.complex_twin().cast())
}

macro_rules! each {
    ($out:ident[$k:ident in ..$count:expr] = $value:expr) => {
        for ($k, place) in $out[..$count].iter_mut().enumerate() {
            *place = $value;
        }
    };
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
unsafe fn by_hand<Z: FullPrecision>(
    job: &str,
    &mut Operands { n, ref mut complex, ref mut real }: &mut Operands<Cpu, Z>,
) {
    let ([x, y, z, out], [v, sizes]) = (
        complex.each_mut().map(|x| &mut x.as_mut_slice()[..n]),
        real.each_mut().map(|x| &mut x.as_mut_slice()[..n]),
    );
    let (alpha, c, (frequencies, samples)) = (alpha::<Z>(), Z::Real::literal, transform_shape(n));
    match job {
        "rotate" => each!(out[k in ..n] = x[k] * alpha * y[k].conj() * Z::cis(v[k])),
        "split_step" => {
            each!(out[k in ..n] = x[k] * Z::cis((v[k] + x[k].norm_sqr() * c(0.3)) * c(-0.01)))
        }
        "shrink" => each!(out[k in ..n] = match x[k].abs() {
            size if size > c(0.5) => x[k] * (c(1.0) - c(0.5) / size),
            _ => Z::ZERO,
        }),
        "decibels" => each!(sizes[k in ..n] = real::log10(x[k].norm_sqr() + c(1e-20)) * c(10.0)),
        "chain" => each!(out[k in ..n] = x[k].tanh() * y[k].exp() + x[k].sqrt()),
        "distance" => {
            sizes[0] = sum(
                n,
                #[inline(always)]
                |k| (x[k] - y[k]).norm_sqr(),
            )
        }
        "residual" => {
            sizes[0] = sum(
                n,
                #[inline(always)]
                |k| {
                    z[k] += x[k] * alpha;
                    out[k] -= y[k] * alpha;
                    out[k].norm_sqr()
                },
            )
        }
        "coils" => {
            each!(out[k in ..n / 8] = sum(8, #[inline(always)] |j| x[j * n / 8 + k].conj() * y[j * n / 8 + k]))
        }
        "rss" => {
            each!(sizes[k in ..n / 8] = real::sqrt(sum(8, #[inline(always)] |j| x[j * n / 8 + k].norm_sqr())))
        }
        "polarisations" => {
            each!(out[k in ..n / 4] = sum(4, #[inline(always)] |j| y[j] * x[4 * k + j]))
        }
        "spectrum" => {
            let mut totals = [Sum::empty(); 1024];
            for line in x.chunks_exact(1024) {
                for (total, z) in totals.iter_mut().zip(line) {
                    total.add(z.norm_sqr(), 0);
                }
            }
            each!(sizes[k in ..1024] = totals[k].finish().0 * c(1024.0 / n as f64));
        }
        _ => {
            each!(out[k in ..frequencies] = sum(samples, #[inline(always)] |j| x[j] * Z::cis(v[samples + k] * v[j])))
        }
    }
}
