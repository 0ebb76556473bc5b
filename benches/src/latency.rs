//! What a call costs the host: the first, which compiles, and each one after.

use crate::arena::Cuts;
use crate::report::Report;
use crate::timing::Measured;
use crate::{Bench, cells};
use anyhow::Result;
use argand::{Backend, Complex32, Gpu, ptx};
use argand_testing::cut::Cut;
use argand_testing::inputs::Kind;
use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: it passes every call on.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        // SAFETY: the caller's conditions.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        // SAFETY: the caller's conditions.
        unsafe { System.dealloc(address, layout) }
    }
}

argand_testing::driver_functions! {
    fn cuLaunchKernel(
        function: *mut c_void,
        grid_x: u32,
        grid_y: u32,
        grid_z: u32,
        block_x: u32,
        block_y: u32,
        block_z: u32,
        shared_bytes: u32,
        stream: *mut c_void,
        arguments: *const *const c_void,
        extra: *const c_void,
    );
}

pub(crate) fn first_calls(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let operations = bench.operations(&[]);
    report.table(
        "First calls, with no JIT cache",
        &["median ms", "slowest ms", "slowest"],
        operations.len(),
    );
    let (gpu, mut times) = (Gpu::new(0)?, Vec::new());
    for operation in operations {
        bench.arena.prepare(operation.signature, Kind::Uniform)?;
        bench.gpu.synchronize()?;
        let mut operands =
            bench.arena.operands(operation.signature, Cuts::all(Cut::vector(0, 1024, 1)));
        let start = Instant::now();
        operands.run(&gpu, operation).and(gpu.synchronize())?;
        times.push((start.elapsed().as_secs_f64() * 1e3, operation.signature.to_string()));
        report.progress.inc(1);
    }
    times.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let Some((slowest, name)) = times.last() {
        report.row(cells![times[times.len() / 2].0, *slowest, name.as_str()]);
    }
    Ok(())
}

pub(crate) fn calls(bench: &mut Bench, report: &mut Report) -> Result<()> {
    const CALLS: usize = 500;
    let (b, n, alpha) = (&bench.gpu, 1024_usize, Complex32::I);
    let (x, mut y, mut total) =
        (b.zeros::<Complex32>(n)?, b.zeros::<Complex32>(n)?, b.zeros::<Complex32>(1)?);
    let function = b.load_module(ptx::AXPY_CF32.ptx())?.function(ptx::AXPY_CF32.name())?;
    let (x_address, y_address) = (x.as_ptr(), y.as_mut_ptr());
    let (y_argument, null) = (ptr::from_ref(&y_address).cast(), ptr::null());
    let arguments = [
        ptr::from_ref(&n).cast(),
        ptr::from_ref(&alpha).cast(),
        ptr::from_ref(&x_address).cast(),
        y_argument,
        y_argument,
    ];

    report.table("The host's time for a call on 2^10 elements", &["call", "µs", "allocations"], 7);
    let mut measure = |label: &str, call: &mut dyn FnMut() -> argand::Result<()>| -> Result<()> {
        call()?;
        let (mut samples, before) = (Vec::with_capacity(101), ALLOCATIONS.load(Ordering::Relaxed));
        for _ in 0..101 {
            b.synchronize()?;
            let start = Instant::now();
            (0..CALLS).try_for_each(|_| call())?;
            samples.push(start.elapsed().as_secs_f64() * 1e6 / CALLS as f64);
        }
        let allocations = ALLOCATIONS.load(Ordering::Relaxed) - before;
        report.row(cells![label, Measured::of(samples), &*allocations.to_string()]);
        Ok(())
    };
    measure("bare cuLaunchKernel of axpy", &mut || {
        // SAFETY: the arguments are those that the kernel's description gives.
        let code = unsafe {
            cuLaunchKernel(
                function.as_raw(),
                ptx::AXPY_CF32.grid(n, 1)[0],
                1,
                1,
                ptx::AXPY_CF32.block()[0],
                1,
                1,
                0,
                b.stream(),
                arguments.as_ptr(),
                null,
            )
        };
        assert_eq!(code, 0);
        Ok(())
    })?;
    measure("axpy", &mut || b.axpy(alpha, &x, &mut y))?;
    measure("the formula `*y += alpha * x`", &mut || {
        b.fuse((&x, &mut y), |(x, y)| *y += alpha * x)
    })?;
    let (mut r, q) = (b.zeros::<Complex32>(n)?, b.zeros::<Complex32>(n)?);
    measure("the formula `residual`", &mut || {
        b.fuse((&mut y, &mut r, &x, &q, &mut total), |(y, r, x, q, total)| {
            *y += alpha * x;
            *r -= alpha * q;
            *total = r.norm_sqr().sum().cast();
        })
    })?;
    measure("dotc_into", &mut || b.dotc_into(&x, &y, &mut total))?;
    measure("dotc, which waits", &mut || b.dotc(&x, &y).map(drop))?;
    measure("a temporary: zeros, axpy and drop", &mut || b.axpy(alpha, &x, &mut b.zeros(n)?))
}

pub(crate) fn beside_a_compile(_: &mut Bench, report: &mut Report) -> Result<()> {
    report.table(
        "Calls on one thread while another compiles",
        &["compiling, ms", "slowest call, ms"],
        1,
    );
    let b = Gpu::new(0)?;
    let (x, mut total) = (b.zeros::<Complex32>(1024)?, b.zeros(1)?);
    b.sum_into(&x, &mut total)?;
    let (other, start, mut slowest) = (b.clone(), Instant::now(), Duration::ZERO);
    let compiling = thread::spawn(move || other.peak(&other.zeros::<Complex32>(1)?));
    while !compiling.is_finished() {
        let call = Instant::now();
        b.sum_into(&x, &mut total).and(b.synchronize())?;
        slowest = slowest.max(call.elapsed());
    }
    compiling.join().expect("it does not panic")?;
    report.row(cells![start.elapsed().as_secs_f64() * 1e3, slowest.as_secs_f64() * 1e3]);
    Ok(())
}
