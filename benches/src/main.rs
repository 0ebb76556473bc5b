//! Times argand beside its peers, in one run on one card. docs/performance.md gives the method.

mod arena;
mod blas;
mod blocks;
mod embedding;
mod formulas;
mod fused;
mod gradients;
mod host;
mod host_formulas;
mod jobs;
mod latency;
mod libcudacxx;
mod lines;
mod loops;
mod products;
mod programs;
mod python;
mod race;
mod report;
mod streaming;
mod sustained;
mod sweep;
mod table;
mod timing;
mod transforms;
mod twins;

use anyhow::{Result, bail};
use arena::Arena;
use argand::{Gpu, Module};
use report::Report;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx"));

/// What every section works with.
pub(crate) struct Bench {
    pub gpu: Gpu,
    pub arena: Arena,
    /// The folder of the peers' sources.
    pub peers: PathBuf,
    /// If not empty, the only operations to time.
    pub only: Vec<String>,
    libcudacxx: OnceCell<Option<Module>>,
}

impl Bench {
    fn libcudacxx(&self) -> Option<&Module> {
        let load = || {
            libcudacxx::load(&self.gpu, &self.peers.join("libcudacxx.cu"))
                .inspect_err(|why| eprintln!("libcu++ is missing: {why}"))
                .ok()
        };
        self.libcudacxx.get_or_init(load).as_ref()
    }
}

type Section = fn(&mut Bench, &mut Report) -> Result<()>;

const SECTIONS: &[(&str, Section)] = &[
    ("first-call", latency::first_calls),
    ("table", table::every_operation),
    ("offsets", table::offsets),
    ("blas", blas::beside_cublas),
    ("race", race::beside_peers),
    ("sustained", sustained::beside_libcudacxx),
    ("loops", loops::beside_libcudacxx),
    ("real", loops::beside_cuda),
    ("twins", twins::beside_cuda),
    ("arrays", fused::arrays),
    ("jobs", formulas::beside_peers),
    ("shapes", formulas::shapes),
    ("programs", programs::beside_pytorch),
    ("python", python::on_the_gpu),
    ("sweep", sweep::beside_pytorch),
    ("jobs-with-fft", transforms::jobs),
    ("fft", transforms::beside_cufft),
    ("lines", lines::beside_peers),
    ("gradients", gradients::beside_peers),
    ("products", products::beside_cublas),
    ("special", python::special_on_the_gpu),
    ("real-special", python::real_special_on_the_gpu),
    ("any-order-special", python::any_order_on_the_gpu),
    ("lengths", table::lengths),
    ("blocks", blocks::beside_vectors),
    ("embedding", embedding::beside_gpu),
    ("streaming", streaming::beside_a_bare_copy),
    ("calls", latency::calls),
    ("compiling", latency::beside_a_compile),
];

type HostSection = fn(&Path, &mut Report) -> Result<()>;

/// These need no GPU.
const HOST_SECTIONS: &[(&str, HostSection)] = &[
    ("cpu", |_, report| host::beside_num_complex(report)),
    ("cpu-threads", |_, report| host::threads_and_strides(report)),
    ("cpu-jobs", |_, report| host_formulas::beside_loops(report)),
    ("cpu-python", python::on_the_cpu),
    ("cpu-sweep", sweep::beside_numpy),
    ("cpu-functions", python::functions_on_the_cpu),
    ("cpu-special", python::special_on_the_cpu),
    ("cpu-fft", transforms::on_the_cpu),
];

fn main() -> Result<()> {
    // SAFETY: no other thread has started. A first call is timed with nothing compiled before.
    unsafe { std::env::set_var("CUDA_CACHE_DISABLE", "1") };

    let names: Vec<_> = SECTIONS
        .iter()
        .map(|section| section.0)
        .chain(HOST_SECTIONS.iter().map(|section| section.0))
        .collect();
    let (mut peers, mut only, mut chosen) =
        (PathBuf::from("benches/peers"), Vec::new(), Vec::new());
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match (argument.as_str(), names.contains(&argument.as_str())) {
            (_, true) => chosen.push(argument),
            ("--peers", _) => peers = arguments.next().unwrap_or_default().into(),
            ("--only", _) => {
                only = arguments.next().unwrap_or_default().split(',').map(String::from).collect()
            }
            _ => bail!(
                "usage: cargo xtask bench [--only OPERATION,...] [SECTION...]\nsections: {}",
                names.join(" ")
            ),
        }
    }

    let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name);
    let gpu = SECTIONS.iter().any(|(name, _)| is_chosen(name)).then(|| Gpu::new(0)).transpose()?;
    let mut report = Report::new(gpu.as_ref().map(Gpu::info));
    if let Some(gpu) = gpu {
        let (arena, libcudacxx) = (Arena::new(&gpu)?, OnceCell::new());
        let mut bench = Bench { arena, gpu: gpu.clone(), peers: peers.clone(), only, libcudacxx };
        let _current = gpu.enter()?;
        for (name, section) in SECTIONS.iter().filter(|(name, _)| is_chosen(name)) {
            report.progress.set_prefix(*name);
            section(&mut bench, &mut report)?;
        }
    }
    for (name, section) in HOST_SECTIONS.iter().filter(|(name, _)| is_chosen(name)) {
        report.progress.set_prefix(*name);
        section(&peers, &mut report)?;
    }
    report.finish()
}
