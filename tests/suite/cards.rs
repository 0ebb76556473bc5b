//! Every kind of generated kernel fits the cards that it has not run on: `ptxas` takes it, and its launch is within their limits.

use argand::ptx::Placeholder;
use argand::*;
use argand_testing::ptxas::resources;

/// From the table of compute capabilities in the CUDA C++ Programming Guide, as are the limits below.
const CARDS: [Card; 4] = [
    Card { capability: (7, 5), shared_bytes: 64 << 10 },
    Card { capability: (8, 6), shared_bytes: 99 << 10 },
    Card { capability: (8, 9), shared_bytes: 99 << 10 },
    Card { capability: (12, 0), shared_bytes: 99 << 10 },
];
const MOST_THREADS: usize = 1024;
const MOST_BLOCKS: [u32; 3] = [i32::MAX as u32, 65_535, 65_535];

/// A multiprocessor has four schedulers, each with these registers. A thread gets its own in eights.
const SCHEDULER_REGISTERS: usize = 1 << 14;

type Formula<Z> = fn(Var<Z>) -> Var<Z>;

/// Checks the formula of each row, which also has its name and the shape of its input.
fn check<Z: Element>(rows: &[(&str, &[usize], Formula<Z>)]) {
    std::thread::scope(|scope| {
        for card in CARDS {
            scope.spawn(move || {
                rows.iter().for_each(|&(name, dim, formula)| check_on(card, name, dim, formula))
            });
        }
    });
}

fn check_on<Z: Element>(card: Card, name: &str, dim: &[usize], formula: Formula<Z>) {
    let (x, mut out_dim) = (Placeholder::<Z>::new(dim).unwrap(), Vec::new());
    card.kernels((&x,), |(x,)| out_dim = formula(x).dim()).unwrap();
    let mut out = Placeholder::<Z>::new(out_dim).unwrap();
    let kernels = card.kernels((&x, &mut out), |(x, out)| *out = formula(x)).unwrap();
    assert!(!kernels.is_empty());
    let architecture = format!("sm_{}{}", card.capability.0, card.capability.1);
    for CardKernel { ptx, grid, block, dynamic_shared_bytes } in kernels {
        println!("{name} of {dim:?} on {architecture}");
        let (used, threads) =
            (resources(&ptx, &architecture), block.iter().product::<u32>() as usize);
        let case = format!(
            "{name} of {dim:?} on {architecture}: {grid:?} × {block:?}, {dynamic_shared_bytes} bytes, {used:?}"
        );
        assert!((1..=MOST_THREADS).contains(&threads), "{case}");
        assert!(
            grid.iter().zip(MOST_BLOCKS).all(|(&blocks, most)| (1..=most).contains(&blocks)),
            "{case}"
        );
        assert!(
            threads.div_ceil(4 * 32) * 32 * used.registers.next_multiple_of(8)
                <= SCHEDULER_REGISTERS,
            "{case}"
        );
        assert!(
            used.shared_bytes + dynamic_shared_bytes as usize <= card.shared_bytes as usize,
            "{case}"
        );
    }
}

#[test]
#[ignore = "needs ptxas"]
fn ptxas_fits_elementwise_kernels_and_reductions_to_each_card() {
    check::<Complex64>(&[
        ("a sweep", &[1 << 31], |x| x.exp()),
        ("the longest function", &[1 << 20], |x| x.bessel_k(2.5)),
        ("a transpose", &[5000, 5000], |x| x + x.swap_axes(0, 1)),
        ("a gather", &[5000, 300], |x| x.roll(1, 3).take(0, x.re().index_axis(1, 0).cast::<i32>())),
        ("a whole sum", &[1 << 28], |x| x.sum()),
        ("sums of columns", &[1 << 20, 300], |x| x.sum_axis(0)),
        ("sums of short rows", &[1 << 28, 3], |x| x.sum_axis(1)),
        ("rounds", &[1 << 17, 1000], |x| x / x.abs().max_axis(1).insert_axis(1)),
        ("the most rounds, across columns", &[32, 1024], |x| {
            (0..4).fold(x.index_axis(0, 0), |scale, _| {
                (x * scale).sum_axis(0) * (x + scale).sum_axis(0)
            })
        }),
        ("the longest stash", &[1 << 10, 2300], |x| x / x.sum_axis(1).insert_axis(1)),
        ("a search", &[3000, 3000], |x| x.re().argmax_axis(0).cast()),
    ]);
    check::<ComplexBf16>(&[("bf16's rounding", &[300, 7, 7], |x| {
        x * x.sum_axes([1, 2]).shaped([300, 1, 1])
    })]);
    check::<u8>(&[("a maximum of bytes", &[1 << 28], |x| x.max_all())]);
    check::<[[Complex64; 4]; 4]>(&[("staged arrays", &[1 << 20], matrix::inverse)]);
}

#[test]
#[ignore = "needs ptxas"]
fn ptxas_fits_products_to_each_card() {
    fn of<Z: FullPrecision>() {
        check::<Z>(&[
            ("narrow dots", &[1 << 22, 4], |x| x.block_dotc(x)),
            ("wide dots", &[1 << 20, 64], |x| x.block_dotu(x.conj())),
            ("a narrow product", &[1 << 22, 3], |x| x.block_mul(x.slice_axis(0, ..3))),
            ("a wide product", &[1 << 20, 64], |x| x.block_mul(x.slice_axis(0, ..64))),
        ]);
    }
    of::<Complex32>();
    of::<Complex64>();
}

#[test]
#[ignore = "needs ptxas"]
fn ptxas_fits_transforms_to_each_card() {
    macro_rules! of {
        ($($Z:ty),+) => {$(check::<$Z>(&[
            ("short lines", &[1 << 24, 12], |x| x.fft(1)),
            ("a chain", &[4096, 4096], |x| (x.fft(1) * x).ifft(1)),
            ("the longest lines that a block takes", &[512, 16_384], |x| x.fft(1)),
            ("columns", &[4096, 4096], |x| x.fft(0)),
            ("several passes", &[1 << 24], |x| x.fft(0)),
            ("a looped radix", &[4096, 61 * 6], |x| x.fft(1)),
            ("a large prime", &[512, 4099], |x| x.fft(1)),
            ("real lines", &[512, 8192], |x| x.re().rfft(1)),
            ("totals across", &[4096, 2048], |x| x.fft(1).norm_sqr().sum_axis(0).cast()),
            ("totals along", &[4096, 2048], |x| x.fft(1).abs().argmax_axis(1).cast()),
        ]);)+};
    }
    of!(Complex32, Complex64);
}

#[test]
#[ignore = "needs ptxas"]
fn ptxas_fits_filters_scans_and_scatters_to_each_card() {
    macro_rules! of {
        ($($Z:ty),+) => {$(check::<$Z>(&[
            ("few taps", &[1 << 26], |x| x.correlate(0, x.re().slice_axis(0, ..9))),
            ("many taps", &[1 << 22], |x| x.correlate(0, x.slice_axis(0, ..4096))),
            ("taps down columns", &[4096, 1024], |x| x.correlate_with_stride(0, x.slice_axis(0, ..16), 3)),
            ("a window", &[4096, 4096], |x| x.correlate_axes([0, 1], x.slice_axis(0, ..31).slice_axis(1, ..31))),
            ("short scans", &[1 << 22, 30], |x| x.cumprod(1)),
            ("a long scan", &[1 << 28], |x| x.cumsum(0)),
            ("a recurrence down columns", &[1 << 16, 500], |x| x.recurrence(0, x.signum())),
            ("a scatter to few bins", &[1 << 24], |x| x.scatter_add(0, x.abs().cast::<i32>(), 500)),
            ("a scatter to many", &[1 << 24], |x| x.scatter_add(0, x.abs().cast::<i32>(), 1 << 22)),
        ]);)+};
    }
    of!(Complex32, Complex64);
}
