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

/// From sm_90 it lets the next kernel start at once. Then it dawdles, and at last writes a 7.
fn late_writer(b: &Gpu) -> Function {
    let (header, release) = match b.info().compute_capability {
        (9.., _) => (".version 7.8 .target sm_90", "griddepcontrol.launch_dependents;"),
        _ => (".version 7.0 .target sm_75", ""),
    };
    let text = format!(
        "{header} .address_size 64
        .visible .entry late(.param .u64 target) {{
            .reg .u64 address, end, now;
            .reg .pred is_early;
            {release}
            mov.u64 end, %clock64;
            add.u64 end, end, 2000000;
        dawdle:
            mov.u64 now, %clock64;
            setp.lt.u64 is_early, now, end;
            @is_early bra dawdle;
            ld.param.u64 address, [target];
            st.f32 [address], 7.0;
        }}"
    );
    b.load_module(&text).unwrap().function("late").unwrap()
}

#[test]
fn a_kernel_that_starts_early_still_sees_what_came_before() {
    let b = gpu();
    let late = late_writer(&b);
    // Each kind of kernel goes twice, since the first call is slow enough to hide a fault.
    for kind in [0, 1, 2, 3].repeat(2) {
        let (mut x, mut y) = (b.zeros::<Complex32>(3).unwrap(), b.zeros::<Complex32>(1).unwrap());
        // SAFETY: the kernel writes the first part of `x`.
        unsafe { b.launch(&late, Launch::new([1; 3], [1; 3]), &[&x.view_mut()]).unwrap() };
        let (first, apart) = (x.slice(..1).unwrap(), x.view().strided(2, 2).unwrap());
        match kind {
            0 => b.copy(&first, &mut y),
            1 => b.sum_into(&x, &mut y),
            2 => b.sum_into(&apart, &mut y),
            _ => b.fuse((&first, &mut y), |(x, y)| *y = x.conj()),
        }
        .unwrap();
        assert_eq!(b.download(&y).unwrap(), [c32(7.0, 0.0)], "{kind}");
    }
}
