//! `Cpu` beside the loop that a user of num-complex would write, and on all cores.

use crate::cells;
use crate::report::Report;
use crate::table::BASIC;
use crate::timing::time;
use anyhow::Result;
use argand::{Backend, Complex32, Complex64, Cpu, FullPrecision, c64, op};
use argand_testing::inputs::{Kind, vector};
use num_complex::Complex;
use std::hint::black_box;

pub(crate) fn beside_num_complex(report: &mut Report) -> Result<()> {
    let columns = ["call", "type", "elements", "ns an element", "num-complex", "speed ratio"];
    report.table("Cpu on one thread", &columns, 4 * BASIC.len());
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
        [1 << 14, 1 << 24]
            .into_iter()
            .try_for_each(|n| rows::<Complex32>(n, report).and(rows::<Complex64>(n, report)))
    })
}

fn rows<Z: FullPrecision<Scalar: num_traits::Float>>(n: usize, report: &mut Report) -> Result<()> {
    let (b, mut rng, repeats) = (Cpu::new(), fastrand::Rng::with_seed(1), (1 << 22) / n + 1);
    let [x, y, mut out] = [(); 3].map(|()| vector::<Z>(n, Kind::Uniform, &mut rng));
    let alpha = c64(0.6, 0.8).cast::<Z>();
    let theirs = |z: &Z| Complex::new(z.re(), z.im());
    let ([their_x, their_y, mut their_out], their_alpha) =
        ([&x, &y, &out].map(|z| z.iter().map(theirs).collect::<Vec<_>>()), theirs(&alpha));

    for name in BASIC {
        let mut once = || match name {
            "mul" => b.mul(&x, &y, &mut out),
            "conj" => b.conj(&x, &mut out),
            "mul_conj" => b.mul_conj(&x, &y, &mut out),
            "axpy" => b.axpy(alpha, &x, &mut out),
            _ => b.scale(alpha, &mut out),
        };
        let ours = time(&b, || (0..repeats).try_for_each(|_| once()))?;
        let mut once = || {
            let rows = black_box(&mut their_out).iter_mut().zip(their_x.iter().zip(&their_y));
            match name {
                "mul" => rows.for_each(|(out, (x, y))| *out = x * y),
                "conj" => rows.for_each(|(out, (x, _))| *out = x.conj()),
                "mul_conj" => rows.for_each(|(out, (x, y))| *out = x.conj() * y),
                "axpy" => rows.for_each(|(out, (x, _))| *out = *out + their_alpha * x),
                _ => rows.for_each(|(out, _)| *out = their_alpha * *out),
            }
            Ok(())
        };
        let theirs = time(&b, || (0..repeats).try_for_each(|_| once()))?;
        let each = 1e9 / (n * repeats) as f64;
        report.row(cells![
            name,
            Z::KIND.name(),
            &*format!("2^{}", n.ilog2()),
            ours.scaled(each),
            theirs.scaled(each),
            theirs.median / ours.median
        ]);
    }
    Ok(())
}

/// A long function on every core, and on operands that must be gathered.
pub(crate) fn threads_and_strides(report: &mut Report) -> Result<()> {
    const N: usize = 1 << 21;
    let (b, cores) = (Cpu::new(), rayon::current_num_threads());
    let x =
        b.upload(&vector::<Complex32>(2 * N, Kind::Uniform, &mut fastrand::Rng::with_seed(1)))?;
    let mut out = b.zeros::<Complex32>(N)?;
    let columns = ["threads", "stride", "ns an element"];
    report.table("`tanh` in cf32 on 2^21 elements", &columns, 3);
    for (threads, stride) in [(1, 1), (cores, 1), (1, 2)] {
        let x = x.view().strided(N, stride)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let seconds = pool.install(|| time(&b, || b.apply(op::Tanh, (), (&x,), (&mut out,))))?;
        report.row(cells![
            &*threads.to_string(),
            &*stride.to_string(),
            seconds.scaled(1e9 / N as f64)
        ]);
    }
    Ok(())
}
