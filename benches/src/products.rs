//! Products of tall blocks, beside cuBLAS's `gemm`: their speed, and their error by exact arithmetic.

use crate::arena::GIB;
use crate::formulas::copy_rate;
use crate::jobs::normal;
use crate::report::{Cell, Report};
use crate::timing::time;
use crate::{Bench, cells};
use anyhow::{Context, Result};
use argand::*;
use argand_testing::cublas::{Cublas, Turn};
use argand_testing::exact::ExactSum;

const COLUMNS: [usize; 12] = [1, 2, 3, 4, 5, 7, 8, 9, 12, 16, 32, 64];

/// Each call, and how many blocks it reads and writes.
const CALLS: [(&str, usize); 5] =
    [("XᴴY", 2), ("XᴴX", 1), ("Y = X·S", 2), ("Y = X·S + Y", 3), ("X = X·S", 2)];

pub(crate) fn beside_cublas(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let (copy, headings) = (copy_rate(bench)?, COLUMNS.map(|k| k.to_string()));
    let columns: Vec<_> =
        ["call", "type", "layout"].into_iter().chain(headings.iter().map(String::as_str)).collect();
    report.table(
        "Products of 1 GiB blocks of so many columns: of a copy / of cuBLAS",
        &columns,
        20,
    );
    speeds::<Complex32>(&bench.gpu, copy, report)?;
    speeds::<Complex64>(&bench.gpu, copy, report)?;
    report.table(
        "The largest error of XᴴY for 4 columns, in ULP of the largest element",
        &["type", "rows", "Y apart", "cuBLAS, Y apart", "Y = X", "cuBLAS, Y = X"],
        6,
    );
    errors::<Complex32>(&bench.gpu, f32::EPSILON.into(), report)?;
    errors::<Complex64>(&bench.gpu, f64::EPSILON, report)
}

struct Peer<Z: Element> {
    cublas: Cublas<Z>,
    zero_and_one: Buffer<Gpu, Z>,
}

impl<Z: FullPrecision> Peer<Z> {
    fn new(b: &Gpu) -> Result<Self> {
        // SAFETY: `main` keeps the context current.
        let cublas = unsafe { Cublas::new(b.stream()) }.context("this section needs cuBLAS")?;
        Ok(Self { cublas, zero_and_one: b.upload(&[Z::ZERO, Z::ONE])? })
    }

    /// cuBLAS is column-major, so it sees a row-major block as its transpose.
    ///
    /// # Safety
    /// The blocks are of n × k with no padding, and `s` is of k × k.
    unsafe fn call(&self, call: usize, layout: Layout, [n, k]: [i32; 2], [x, y, s]: [*const Z; 3]) {
        let ([zero, one], (plain, adjoint)) = (
            [0, 1].map(|k| self.zero_and_one.as_ptr().wrapping_add(k)),
            (Turn::None, Turn::Adjoint),
        );
        let (other, beta) = (if call == 1 { x } else { y }, if call == 3 { one } else { zero });
        // A single column fits both layouts, and cuBLAS takes seconds if it is passed as a row.
        let (turns, sizes, a, b, c) = match (call < 2, layout == Layout::RowMajor && k > 1) {
            (true, false) => ([adjoint, plain], [k, k, n], (x, n), (other, n), (s, k)),
            (true, true) => ([plain, adjoint], [k, k, n], (other, k), (x, k), (s, k)),
            (false, false) => ([plain, plain], [n, k, k], (x, n), (s, k), (y, n)),
            (false, true) => ([plain, plain], [k, n, k], (s, k), (x, k), (y, k)),
        };
        // SAFETY: the caller's conditions.
        unsafe { self.cublas.gemm(turns, sizes, [one, beta], [a, b, c]) }
    }
}

fn tall<Z: Element, A: Access>(
    whole: ViewOf<Gpu, Z, A>,
    [n, k]: [usize; 2],
    layout: Layout,
) -> argand::Result<ViewOf<Gpu, Z, A>> {
    whole.block(n, k, if layout == Layout::RowMajor { k } else { n }, layout)
}

fn speeds<Z: FullPrecision>(b: &Gpu, copy: f64, report: &mut Report) -> Result<()> {
    let (len, peer) = (GIB / size_of::<Z>(), Peer::<Z>::new(b)?);
    let (mut x, mut y, mut s) =
        (normal::<Gpu, Z>(b, len, 1)?, normal::<Gpu, Z>(b, len, 2)?, b.zeros::<Z>(64 * 64)?);
    let addresses = [x.as_ptr(), y.as_ptr(), s.as_ptr()];
    for (call, (name, blocks)) in CALLS.into_iter().enumerate() {
        for layout in [Layout::RowMajor, Layout::ColumnMajor] {
            let mut row = cells![
                name,
                Z::KIND.name(),
                if layout == Layout::RowMajor { "rows" } else { "columns" }
            ];
            for (n, k) in COLUMNS.map(|k| (len / k, k)) {
                let (mut x, mut y) =
                    (tall(x.view_mut(), [n, k], layout)?, tall(y.view_mut(), [n, k], layout)?);
                let mut s = tall(s.view_mut(), [k, k], layout)?;
                // The matrix of a Fourier transform, which keeps the data's size however often it is applied.
                let entry = |at: usize| {
                    Complex64::from_polar(
                        (k as f64).powf(-0.5),
                        std::f64::consts::TAU * (at / k * (at % k)) as f64 / k as f64,
                    )
                };
                b.write(&(0..k * k).map(|at| entry(at).cast()).collect::<Vec<Z>>(), &mut s)?;
                let ours = time(b, || match call {
                    0 => b.block_dotc(&x, &y, &mut s),
                    1 => b.block_dotc(&x, &x, &mut s),
                    2 => b.block_axpby(Z::ONE, &x, &s, Z::ZERO, &mut y),
                    3 => b.block_axpby(Z::ONE, &x, &s, Z::ONE, &mut y),
                    _ => b.block_scale(&s, &mut x),
                })?;
                let theirs = time(b, || {
                    // SAFETY: the views above have these shapes.
                    unsafe { peer.call(call, layout, [n as i32, k as i32], addresses) };
                    Ok(())
                })?;
                let of_a_copy = ours.rate(blocks * n * k * size_of::<Z>()).median / copy;
                row.push(Cell::Text(format!(
                    "{of_a_copy:.2} / {:.1}",
                    theirs.median / ours.median
                )));
            }
            report.row(row);
        }
    }
    Ok(())
}

fn errors<Z: FullPrecision>(b: &Gpu, epsilon: f64, report: &mut Report) -> Result<()> {
    const K: usize = 4;
    let (peer, mut rng, layout) =
        (Peer::<Z>::new(b)?, fastrand::Rng::with_seed(1), Layout::ColumnMajor);
    for n in [1 << 10, 1 << 16, 1 << 21] {
        let host = [(); 2].map(|()| {
            argand_testing::inputs::vector::<Z>(
                n * K,
                argand_testing::inputs::Kind::Uniform,
                &mut rng,
            )
        });
        let (blocks, mut s) = ([b.upload(&host[0])?, b.upload(&host[1])?], b.zeros::<Z>(K * K)?);
        let mut row = cells![Z::KIND.name(), &*n.to_string()];
        for (call, other) in [1, 0].into_iter().enumerate() {
            let column = |block: usize, k: usize| {
                host[block][k * n..][..n].iter().map(|z| z.cast::<Complex64>())
            };
            let exact: Vec<_> = (0..K * K)
                .map(|at| {
                    ExactSum::dot(column(0, at % K).map(|z| z.conj()).zip(column(other, at / K)))
                })
                .collect();
            let ulp = epsilon * exact.iter().map(|z| z.abs()).fold(0.0, f64::max);
            let error = |found: Vec<Z>| {
                found
                    .iter()
                    .zip(&exact)
                    .map(|(own, exact)| (own.cast::<Complex64>() - *exact).abs() / ulp)
                    .fold(0.0, f64::max)
            };
            let [x, y] = [
                tall(blocks[0].view(), [n, K], layout)?,
                tall(blocks[other].view(), [n, K], layout)?,
            ];
            b.block_dotc(&x, &y, &mut tall(s.view_mut(), [K, K], layout)?)?;
            row.push(error(b.download(&s)?).into());
            // SAFETY: the views above have these shapes.
            unsafe {
                peer.call(call, layout, [n as i32, K as i32], [x.as_ptr(), y.as_ptr(), s.as_ptr()])
            };
            row.push(error(b.download(&s)?).into());
        }
        report.row(row);
    }
    Ok(())
}
