//! Tests that need a process to themselves, or much time or memory.

use super::{gpu, in_own_process};
use argand::*;

argand_testing::driver_functions! {
    fn cuMemGetInfo_v2(free: *mut usize, total: *mut usize);
}

#[test]
fn no_visible_device() {
    if in_own_process(&[("CUDA_VISIBLE_DEVICES", "")]) {
        assert_eq!(Gpu::new(0).err(), Some(Error::NoDevice));
    }
}

#[test]
#[ignore = "fills the device"]
fn a_full_device_is_out_of_memory() {
    let is_out = |result: Result<Gpu>| matches!(result, Err(Error::OutOfMemory { .. }));
    if std::env::var_os("ARGAND_TEST_CHILD").is_some() {
        // This process finds no room for a context.
        return assert!(is_out(Gpu::new(0)));
    }
    let (b, mut held) = (gpu(), Vec::new());
    for bits in (16..40).rev() {
        held.extend(std::iter::from_fn(|| b.zeros::<u8>(1 << bits).ok()));
    }
    // The pool grows in large steps, which may leave room for a few streams.
    let streams: Vec<_> = std::iter::from_fn(|| b.new_stream().ok()).take(100).collect();
    assert!(is_out(b.new_stream()) && is_out(Gpu::new(0)));
    in_own_process(&[]);
    drop(held);
    b.synchronize().and(b.new_stream()).unwrap();
    drop(streams);
}

/// A capture is spoilt by any other thread's use of the legacy stream.
#[test]
fn calls_replay_from_a_graph() {
    if !in_own_process(&[]) {
        return;
    }
    let own = gpu();
    for b in [own.on_per_thread_stream().unwrap(), own] {
        let n = 50_000;
        let (mut x, mut sum) =
            (b.upload(&vec![Complex64::ONE; n]).unwrap(), b.zeros::<Complex64>(1).unwrap());
        let (mut y, mut pinned) = (b.zeros::<Complex64>(n).unwrap(), b.pinned(n).unwrap());
        // SAFETY: the buffers outlive the graph, and no other thread has the stream.
        let mut graph = unsafe {
            assert!(b.capture(|b| b.sum(&x).map(drop)).is_err());
            b.capture(|b| {
                // None of these spoils the capture.
                for refused in
                    [b.sum(&x).map(drop), b.zeros::<u8>(1).map(drop), b.read_async(&x, &mut pinned)]
                {
                    assert!(matches!(refused, Err(Error::Capturing { .. })), "{refused:?}");
                }
                b.scale(2.0, &mut x).and(b.sum_into(&x, &mut sum)).and(b.axpy(&sum, &x, &mut y))
            })
            .unwrap()
        };
        assert_eq!(b.sum(&y), Ok(Complex64::ZERO));
        graph.launch().and(graph.launch()).unwrap();
        assert_eq!(b.sum(&y), Ok(c64(((4 + 16) * n * n) as f64, 0.0)));
    }
}

#[test]
fn memory_and_modules_outlast_the_kernels_that_use_them() {
    if !in_own_process(&[]) {
        return;
    }
    let (b, n, kernel) = (gpu(), 1_usize << 20, ptx::EXP_CF64);
    let (x, mut out) = (b.zeros::<Complex64>(n).unwrap(), b.zeros::<Complex64>(n).unwrap());
    let exp = b.load_module(kernel.ptx()).unwrap().function(kernel.name()).unwrap();
    // One warp, so that it is still running at each drop.
    let slowly = Launch::new([1; 3], [32, 1, 1]).with_shared_bytes(1024);
    // SAFETY: both operands hold n elements.
    unsafe { b.launch(&exp, slowly, &[&n, &x, &out.view_mut()]).unwrap() };
    drop(x);
    assert_eq!(b.sum(&out), Ok(c64(n as f64, 0.0)));
    let out = out.view_mut();
    // SAFETY: likewise.
    unsafe { b.launch(&exp, slowly, &[&n, &out, &out]).unwrap() };
    drop(exp);
    assert_eq!(b.sum(&out), Ok(c64(n as f64 * std::f64::consts::E, 0.0)));
}

#[test]
fn after_a_fault_every_call_is_an_error() {
    if !in_own_process(&[]) {
        return;
    }
    let b = Gpu::new(0).unwrap();
    let (mut x, mut pinned, event) =
        (b.zeros::<Complex32>(64).unwrap(), b.pinned(64).unwrap(), b.record().unwrap());
    let conj = b.load_module(ptx::CONJ_CF32.ptx()).unwrap().function("argand_conj_cf32").unwrap();
    b.sum(&x).and(b.scale(2.0, &mut x)).and(b.read_async(&x, &mut pinned)).unwrap();
    // SAFETY: not at all. The address is unmapped, so the kernel faults and harms only this process.
    unsafe {
        b.launch(&conj, Launch::for_elements(64), &[&64_usize, &4096_usize, &x.view_mut()]).unwrap()
    };
    assert!(matches!(b.synchronize(), Err(Error::Driver { code: 700, .. })));

    let calls = [
        b.scale(2.0, &mut x),
        b.map_in_place(op::Neg, &mut x),
        b.sum(&x).map(drop),
        b.download(&x).map(drop),
        b.write_async(&mut pinned, &mut x),
        b.zeros::<u8>(1).map(drop),
        b.pinned::<u8>(1).map(drop),
        b.record().map(drop),
        b.new_stream().map(drop),
        event.synchronize(),
        Gpu::new(0).map(drop),
    ];
    assert!(
        calls.iter().all(|call| matches!(call, Err(Error::Driver { code: 700, .. }))),
        "{calls:?}"
    );
}

#[test]
#[ignore = "needs the device to itself"]
fn memory_stays_flat() {
    let b = Gpu::new(0).unwrap();
    let (mut x, mut sum) = (b.zeros::<Complex32>(4096).unwrap(), b.zeros::<Complex32>(1).unwrap());
    let mut churn = |calls: usize, cycles: usize| {
        for _ in 0..calls / 2 {
            b.scale(0.5, &mut x).and(b.sum_into(&x, &mut sum)).unwrap();
        }
        for _ in 0..cycles {
            let b = Gpu::new(0).unwrap();
            assert_eq!(b.asum(&b.upload(&[Complex32::I]).unwrap()), Ok(1.0));
            b.record().unwrap();
        }
        b.synchronize().unwrap();
        let _current = b.enter().unwrap();
        let pages = std::fs::read_to_string("/proc/self/statm").unwrap();
        let resident: usize = pages.split(' ').nth(1).unwrap().parse().unwrap();
        let (mut free, mut total) = (0, 0);
        // SAFETY: the pointers are to locals.
        assert_eq!(unsafe { cuMemGetInfo_v2(&mut free, &mut total) }, 0);
        (resident * 4096, free)
    };
    let (host_before, free_before) = churn(10_000, 20);
    let (host_after, free_after) = churn(1_000_000, 1000);
    assert!(host_after < host_before + (4 << 20), "{host_before} bytes became {host_after}");
    assert_eq!(free_after, free_before);
}

#[test]
#[ignore = "needs 18 GB of device memory"]
fn more_than_2_to_the_32_elements() {
    let (b, n) = (gpu(), (1 << 32) + 1001);
    let mut x = b.zeros::<ComplexF16>(n).unwrap();
    b.fill(ComplexF16::ONE, &mut x).unwrap();
    b.write(&[c32(0.0, 3.0).cast()], &mut x.slice_mut(n - 2..n - 1).unwrap()).unwrap();
    b.scale(Complex32::I, &mut x.slice_mut(1..).unwrap()).unwrap();
    b.scale(2.0, &mut x.view_mut().reversed()).unwrap();
    let cast =
        |values: Vec<ComplexF16>| values.into_iter().map(Complex32::from).collect::<Vec<_>>();
    assert_eq!(
        b.download(&x.slice(..2).unwrap()).map(cast).unwrap(),
        [c32(2.0, 0.0), c32(0.0, 2.0)]
    );
    assert_eq!(
        b.download(&x.slice(n - 2..).unwrap()).map(cast).unwrap(),
        [c32(-6.0, 0.0), c32(0.0, 2.0)]
    );
    assert_eq!(b.sum(&x), Ok(c32(-4.0, (2 * (n - 2)) as f32)));
    assert_eq!((b.iamax(&x), b.peak(&x.view().reversed())), (Ok(Some(n - 2)), Ok(Some((1, 6.0)))));
}

/// The chirp exp(iπ·c·j²/n) has period n if c·n is even. Its transform is then X[0]·conj(x[k]), and |X[0]|² = n.
#[test]
#[ignore = "needs 40 GB of device memory"]
fn the_longest_transforms_of_a_chirp_are_its_conjugate() {
    let b = gpu();
    for n in [1 << 30, 3_u64.pow(17), 10_000_u64.pow(2), 67_108_879] {
        let c = if n % 2 == 0 { 1 } else { n + 1 };
        let mut x = b.zeros::<Complex32>(n as usize).unwrap();
        b.fuse((&mut x,), |(x,)| {
            let j = x.index(0);
            let half_turns = (j * j % (2 * n) * c % (2 * n)).cast::<f64>() / n as f64;
            *x = (half_turns * std::f64::consts::PI).cis().cast();
        })
        .unwrap();
        let measured = b.fuse((&x,), |(x,)| {
            let spectrum = x.fft(0);
            let first = spectrum.index_axis(0, 0);
            (first.norm_sqr(), (spectrum - first * x.conj()).abs().max_all())
        });
        let (power, worst) = measured.unwrap();
        assert!((power / n as f32 - 1.0).abs() < 1e-5, "{n}: {power}");
        assert!(worst < 4e-6 * (n as f32).sqrt(), "{n}: {worst}");
    }
}

#[test]
#[ignore = "needs 10 GB of device memory"]
fn a_running_sum_of_more_than_2_to_the_32_elements() {
    let (b, n) = (gpu(), (1 << 32) + 1001);
    let (mut x, mut sums) = (b.zeros::<u8>(n).unwrap(), b.zeros::<u8>(n).unwrap());
    b.fuse((&mut x,), |(x,)| x.assign(3_u8)).unwrap();
    b.fuse((&x, &mut sums), |(x, sums)| *sums = x.cumsum(0)).unwrap();
    let wrong = b.fuse((&sums,), |(sums,)| {
        sums.cast::<u64>().ne((sums.index(0) + 1) * 3 % 256).cast::<u64>().sum()
    });
    assert_eq!(wrong, Ok(0));
}
