//! What only a card can show of formulas.

use super::{gpu, in_own_process};
use argand::ptx::{self, Passed, Placeholder};
use argand::*;
use argand_testing::numbers::assert_same;
use argand_testing::scaled;

#[test]
#[ignore = "needs 9 GB"]
fn more_than_2_to_the_32_elements() {
    let (b, rows, columns) = (gpu(), 65_537_u64, 65_540_u64);
    let n = rows * columns;
    let [mut x, mut y] = [(); 2].map(|()| b.zeros::<u8>(n as usize).unwrap());
    b.fuse((&mut x,), |(x,)| {
        *x = (x.index(0).eq(n - 2).cast::<u64>() * 200 + x.index(0) % 3).cast()
    })
    .unwrap();
    let found = b.fuse((&x,), |(x,)| (x.cast::<u64>().sum(), x.argmax(), x.roll(0, 3).argmax()));
    assert_eq!(found, Ok((n / 3 * 3 + u64::from(n % 3 == 2) + 200, n - 2, 1)));

    let turned = x.view().shaped([rows as usize, columns as usize]).unwrap().transposed();
    b.fuse((turned, y.view_mut().shaped(turned.dim()).unwrap()), |(x, y)| *y = x + 1).unwrap();
    let lines = b.fuse((y.view().shaped(turned.dim()).unwrap(),), |(y,)| {
        (y.argmax(), y.max_axis(0).argmax(), y.max_axis(1).argmax())
    });
    assert_eq!(lines, Ok((n - rows - 1, rows - 1, columns - 2)));
}

/// Only this many totals make a team take several turns.
#[test]
fn millions_of_short_totals() {
    let b = gpu();
    for k in [1, 2, 3, 4, 7, 13, 32] {
        let m = scaled(4_500_004, 1004);
        let numbers: Vec<_> = (0..k * m).map(|n| (n * n % 1021) as f32).collect();
        let (x, mut out) = (b.upload(&numbers).unwrap(), b.zeros::<f32>(m).unwrap());
        for (dim, axis, [apart, step]) in [([k, m], 0, [1, m]), ([m, k], 1, [k, 1])] {
            let operands = (x.view().shaped(dim).unwrap(), &mut out);
            b.fuse(operands, |(x, out)| *out = x.sum_axis(axis)).unwrap();
            let right = (0..m).map(|i| (0..k).map(|j| numbers[i * apart + j * step]).sum::<f32>());
            assert!(b.download(&out).unwrap().into_iter().eq(right), "{dim:?}");
        }
    }
}

#[test]
fn tiles_of_any_sides() {
    fn turn<T: Element>(b: &Gpu, of: fn(usize) -> T) {
        for k in [2, 3, 5, 13, 32, 33, 64, 65, 100, 129] {
            let m = scaled(2051, 259);
            let (x, mut out) = (
                b.upload(&(0..k * m).map(of).collect::<Vec<_>>()).unwrap(),
                b.zeros(k * m).unwrap(),
            );
            for [rows, columns] in [[k, m], [m, k]] {
                let turned = x.view().shaped([columns, rows]).unwrap().transposed();
                let operands = (turned, out.view_mut().shaped([rows, columns]).unwrap());
                b.fuse(operands, |(x, out)| *out = x).unwrap();
                let right = (0..k * m).map(|n| of(n % columns * rows + n / columns));
                assert_same(&b.download(&out).unwrap(), &right.collect::<Vec<_>>());
            }
        }
    }
    turn(&gpu(), |n| n as f32);
    turn(&gpu(), |n| c64(n as f64, -(n as f64)));
}

#[test]
fn eight_threads_share_the_cache_and_a_stream() {
    let b = gpu();
    std::thread::scope(|scope| {
        for thread in 0..8 {
            let b = if thread % 2 == 0 { b.clone() } else { b.new_stream().unwrap() };
            scope.spawn(move || {
                for n in (1..scaled(400, 4)).map(|k| 61 * k + thread % 3) {
                    let mut x = b.upload(&vec![thread as f64; n]).unwrap();
                    b.fuse((&mut x,), |(x,)| *x += (*x + 1.0).sum()).unwrap();
                    assert_eq!(
                        b.fuse((&x,), |(x,)| x.mean()),
                        Ok((thread + (thread + 1) * n) as f64)
                    );
                }
            });
        }
    });
}

/// Another thread that loaded a module would hold these calls up until the kernel had ended.
#[test]
fn a_kernel_is_evicted_while_it_runs() {
    if !in_own_process(&[]) {
        return;
    }
    let (b, n) = (gpu(), scaled(1 << 39, 1 << 12));
    let (other, one, mut count) =
        (b.new_stream().unwrap(), b.upload(&[1_u64]).unwrap(), b.zeros::<u64>(1).unwrap());
    let mut small = b.zeros::<u8>(600).unwrap();
    let mut crowd = |len| other.fuse((small.slice_mut(..len).unwrap(),), |(x,)| *x += 1).unwrap();
    (1..500).for_each(&mut crowd);
    let long = one.view().strided(n, 0).unwrap();
    b.fuse((long, &mut count), |(x, count)| *count = (x.index(0) % 7).lt(x).cast::<u64>().sum())
        .unwrap();
    let end = b.record().unwrap();
    // The new ones come first, so that the long one is plainly the oldest.
    (1..510).rev().for_each(&mut crowd);
    assert!(scaled(0, 1) == 1 || !end.is_done().unwrap());
    (510..600).for_each(&mut crowd);
    assert!(end.is_done().unwrap(), "evicting waits for it");
    assert_eq!(b.download(&count).unwrap(), [n.div_ceil(7) as u64]);
}

/// A capture is spoilt by any other thread's use of the legacy stream.
#[test]
fn a_formula_of_two_passes_replays_from_a_graph_after_its_eviction() {
    if !in_own_process(&[]) {
        return;
    }
    let b = gpu();
    let (mut x, mut small) = (b.upload(&[1.0_f32; 4096]).unwrap(), b.zeros::<u8>(1200).unwrap());
    let mut step = |b: &Gpu| b.fuse((&mut x,), |(x,)| *x += x.mean());
    step(&b).unwrap();
    let calls = |b: &Gpu| {
        assert_eq!(
            b.fuse((&small,), |(x,)| x.sum()),
            Err(Error::Capturing { what: "a total for the host" })
        );
        step(b)
    };
    // SAFETY: the buffers outlive the graph, and no other thread has the stream.
    let mut graph = unsafe { b.capture(calls) }.unwrap();
    (1..1200).for_each(|len| b.fuse((small.slice_mut(..len).unwrap(),), |(x,)| *x += 1).unwrap());
    (0..3).for_each(|_| graph.launch().unwrap());
    assert_eq!(b.download(&x).unwrap(), [16.0; 4096]);
}

#[test]
fn a_transform_replays_from_a_graph_after_its_tables_eviction() {
    if !in_own_process(&[]) {
        return;
    }
    let b = gpu();
    let (mut x, mut other) =
        (b.upload(&[Complex32::ONE; 256]).unwrap(), b.zeros::<Complex64>(1 << 21).unwrap());
    let mut step = |b: &Gpu| b.fuse((&mut x,), |(x,)| *x = x.fft(0));
    // SAFETY: the buffers outlive the graphs, and no other thread has the stream.
    let refused = unsafe { b.capture(&mut step) }.unwrap_err().to_string();
    assert!(refused.starts_with("a transform's first call"), "{refused}");
    step(&b).unwrap();
    // SAFETY: as above.
    let mut graph = unsafe { b.capture(step) }.unwrap();
    // Each of these reads a table of about 16 MiB.
    for k in 0..scaled(12, 0) {
        let part = other.slice_mut(..2048 * (1024 - 8 * k)).unwrap();
        b.fuse((part,), |(x,)| *x = x.re().rfft(0).sum()).unwrap();
    }
    graph.launch().unwrap();
    assert_eq!(b.download(&x).unwrap(), [c32(256.0, 0.0); 256]);
}

#[test]
fn memory_that_the_device_cannot_reach_is_refused() {
    let (b, host) = (gpu(), [0.0_f32; 4]);
    // SAFETY: the call is refused before it touches it.
    let foreign = unsafe { View::<Gpu, f32>::from_raw_parts(host.as_ptr(), 4).unwrap() };
    let refused = b.fuse((&b.zeros::<f32>(4).unwrap(), foreign), |(x, y)| (x * y).sum());
    assert_eq!(
        refused,
        Err(Error::NotDeviceMemory { operand: "operand 1", address: host.as_ptr().addr() })
    );
}

#[test]
fn an_embedder_launches_the_ptx_by_its_parameters() {
    let (b, dim) = (gpu(), [3000, 5]);
    let mut shape = Placeholder::<f32>::new(dim).unwrap();
    let made =
        ptx::formula((&mut shape,), |(x,)| *x = (*x * 3.0 - x.mean_axis(0)).roll(1, 2)).unwrap();
    let x = b.upload(&(0..15_000).map(|k| (k % 5) as f32).collect::<Vec<_>>()).unwrap();
    let temporaries: Vec<_> =
        made.temporaries.iter().map(|&bytes| b.zeros::<u8>(bytes as usize).unwrap()).collect();
    let scratch = b
        .zeros::<u8>(made.kernels.iter().map(|kernel| kernel.scratch_bytes()).max().unwrap())
        .unwrap();
    for kernel in &made.kernels {
        let argument = |parameter: &ptx::FormulaParameter| -> Box<dyn Argument> {
            match parameter.passed {
                Passed::Known(value) => Box::new(value),
                Passed::Captured(..) => Box::new(3.0_f32),
                Passed::Shift(..) => Box::new(2_u64),
                Passed::Temporary(k) => Box::new(temporaries[k].as_ptr()),
                Passed::Scratch => Box::new(scratch.as_ptr()),
                _ => Box::new(x.as_ptr()),
            }
        };
        let arguments: Vec<_> = kernel.parameters().iter().map(argument).collect();
        let function = b.load_module(kernel.ptx()).unwrap().function(kernel.name()).unwrap();
        // SAFETY: each address is of as much memory as was asked for.
        unsafe {
            b.launch(
                &function,
                Launch::new(kernel.grid(), kernel.block()),
                &arguments.iter().map(Box::as_ref).collect::<Vec<_>>(),
            )
            .unwrap()
        };
        b.synchronize().unwrap();
    }
    assert_eq!(b.download(&x).unwrap(), [6.0, 8.0, 0.0, 2.0, 4.0].repeat(3000));
}
