//! Every kind of stream, from several threads.

use super::gpu;
use argand::*;
use argand_testing::scaled;
use std::thread;

/// Mixes elementwise calls with reductions, which share scratch memory, and checks each total.
fn work(b: &Gpu, id: usize) {
    let n = scaled(200_000, 5000) + id;
    let (x, mut y) =
        (b.upload(&vec![c64(id as f64, 1.0); n]).unwrap(), b.zeros::<Complex64>(n).unwrap());
    let rounds = scaled(200, 3);
    let mut sums = b.zeros::<Complex64>(rounds).unwrap();
    for round in 0..rounds {
        b.axpy(Complex64::ONE, &x, &mut y).unwrap();
        b.sum_into(&y, &mut sums.slice_mut(round..=round).unwrap()).unwrap();
        if round % 16 == 0 {
            assert_eq!(b.asum(&y), Ok(((id + 1) * n * (round + 1)) as f64));
        }
    }
    let expected: Vec<_> =
        (1..=rounds).map(|count| c64(id as f64, 1.0) * (count * n) as f64).collect();
    assert_eq!(b.download(&sums).unwrap(), expected);
}

pub fn on_eight_threads(b: impl Fn() -> Gpu + Sync) {
    thread::scope(|scope| {
        for id in 0..8 {
            let b = &b;
            scope.spawn(move || work(&b(), id));
        }
    });
}

#[test]
fn eight_threads_share_each_kind_of_stream() {
    let own = gpu();
    // SAFETY: `own` keeps its stream alive.
    let on_raw = unsafe { own.on_raw_stream(own.stream()) }.unwrap();
    for b in [&own, &own.on_legacy_stream().unwrap(), &own.on_per_thread_stream().unwrap(), &on_raw]
    {
        on_eight_threads(|| b.clone());
    }
}

#[test]
fn eight_threads_have_a_gpu_each() {
    on_eight_threads(|| Gpu::new(0).unwrap());
}
