//! Users' Rust kernels beside the same code in CUDA C++, and C++ with argand's header beside both.

use crate::report::Report;
use crate::timing::time;
use crate::{Bench, PTX, cells, libcudacxx};
use anyhow::{Context, Result, ensure};
use argand::{
    Argument, Backend, Complex32, Complex64, Floating, Launch, Module, Operation, op, random,
};
use argand_bench_kernels::twins::{EACH, TAPS, THREADS};
use argand_testing::inputs::Kind;

const N: usize = 1 << 25;

pub(crate) fn beside_cuda(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let (rust, cuda) =
        (bench.gpu.load_module(PTX)?, libcudacxx::load(&bench.gpu, &bench.peers.join("twins.cu"))?);
    by_hand(bench, report, [&rust, &cuda])?;
    let columns = [
        "loop",
        "µs with the header",
        "in Rust",
        "with libcu++",
        "of Rust's speed",
        "of libcu++'s",
    ];
    report.table("C++ with argand.cuh, on 2^25 elements", &columns, 6);
    through_the_header::<Complex32>(bench, report, [&cuda, &rust])?;
    through_the_header::<Complex64>(bench, report, [&cuda, &rust])
}

fn by_hand(bench: &Bench, report: &mut Report, modules: [&Module; 2]) -> Result<()> {
    let b = &bench.gpu;
    let (mut x, mut keys, mut out) =
        (b.zeros::<Complex32>(N)?, b.zeros::<u32>(N)?, b.zeros::<Complex32>(N)?);
    b.fuse((&mut x, &mut keys), |(x, keys)| {
        *x = random::normal(1, x.index(0));
        *keys =
            (random::uniform::<argand::Var<f64>>(2, keys.index(0)) * f64::from(u32::MAX)).cast();
    })?;
    let (taps, address) =
        (b.upload(&Vec::from_iter((0..TAPS).map(|k| 1.0 / (1 + k) as f32)))?, out.as_mut_ptr());
    let title = format!("Kernels by hand on 2^25 elements, by {:?}", argand::ptx::COMPILER);
    report.table(&title, &["kernel", "µs", "CUDA's µs", "of its speed"], 3);
    let mut race =
        |name: &str, kernel: &str, launch: Launch, arguments: &[&dyn Argument]| -> Result<()> {
            let [ours, theirs] = modules.map(|module| -> Result<_> {
                let function = module.function(kernel)?;
                // SAFETY: the buffers have as many elements as the kernel is told, and more than any mask.
                let call = || unsafe { b.launch(&function, launch, arguments) };
                b.fill(Complex32::ZERO, &mut out)?;
                call()?;
                Ok((b.nrm2(&out)?, time(b, call)?.scaled(1e6)))
            });
            let ((our_norm, ours), (their_norm, theirs)) = (ours?, theirs?);
            ensure!((our_norm / their_norm - 1.0).abs() < 1e-5, "the twins of {kernel} disagree");
            report.row(cells![name, ours, theirs, theirs.median / ours.median]);
            Ok(())
        };
    let tiles = Launch::new([N.div_ceil(THREADS * EACH) as u32, 1, 1], [THREADS as u32, 1, 1]);
    race("a FIR of 64 taps", "fir", tiles, &[&x, &taps, &address, &N])?;
    for bits in [16, 20] {
        let arguments: [&dyn Argument; 5] = [&N, &x, &keys, &((1_u32 << bits) - 1), &address];
        race(
            &format!("a scatter to 2^{bits} bins"),
            "scatter",
            Launch::for_elements(N),
            &arguments,
        )?;
    }
    Ok(())
}

fn through_the_header<Z: Floating>(
    bench: &mut Bench,
    report: &mut Report,
    [cuda, rust]: [&Module; 2],
) -> Result<()> {
    bench.arena.prepare(&<op::Mul as Operation<(Z, Z), (Z,)>>::SIGNATURE, Kind::Uniform)?;
    let (b, [x, y, _, out], kind) = (&bench.gpu, &bench.arena.buffers, Z::KIND.name());
    for (name, kernel, steps) in [
        ("exp", "exp", 1_u32),
        ("16 steps of Horner's rule", "mul_add", 2),
        ("a sum of 32 exponentials", "exp", 32),
    ] {
        let [header, rust, theirs] =
            [cuda, rust, bench.libcudacxx().context("this needs libcu++")?].map(|module| {
                let function = module.function(&format!("loop_{kernel}_{kind}"))?;
                // SAFETY: each buffer has an element for each thread.
                time(b, || unsafe {
                    b.launch(&function, Launch::for_elements(N), &[&steps, x, y, out])
                })
                .map(|time| time.scaled(1e6))
            });
        let (header, rust, theirs) = (header?, rust?, theirs?);
        report.row(cells![
            &*format!("{name}, {kind}"),
            header,
            rust,
            theirs,
            rust.median / header.median,
            theirs.median / header.median
        ]);
    }
    Ok(())
}
