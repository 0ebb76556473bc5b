//! Each function beside libcu++, CuPy and PyTorch: speed at five sizes, and accuracy.

use crate::arena::{Cuts, PERIOD, bytes_moved, full_length, period};
use crate::libcudacxx::Peer;
use crate::report::{Cell, Report};
use crate::timing::{CALLS, Measured, time};
use crate::{Bench, cells, fused, libcudacxx};
use anyhow::Result;
use argand::Backend;
use argand::registry::Description;
use argand_testing::bounds::{self, Measure};
use argand_testing::cut::Cut;
use argand_testing::inputs::Kind;
use argand_testing::numbers::bytes_of;
use serde_json::{Value, json};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, process};

#[rustfmt::skip]
const FUNCTIONS: &[&str] = &[
    "add", "mul", "mul_conj", "conj", "div", "inv", "abs", "arg", "sqrt", "rsqrt", "exp",
    "cis", "from_polar", "ln", "ln_1p", "log2", "log10", "powc",
    "sin", "cos", "tan", "sinh", "cosh", "tanh", "asin", "acos", "atan", "asinh", "acosh", "atanh",
    "fast_mul", "fast_div", "fast_abs", "fast_arg", "fast_sqrt", "fast_exp", "fast_cis", "fast_ln", "fast_powc",
];

/// A length, the number of calls in one timed run, and how many times argand and libcu++ alternate. They alternate
/// because the host's speed drifts by more than they differ.
type Size = (usize, usize, usize);

const SMALLER: [Size; 4] = [(1 << 10, 20, 9), (1 << 16, 20, 9), (1 << 20, 10, 3), (1 << 24, 1, 1)];

const OTHER_INPUTS: [(&str, Kind); 4] = [
    ("real inputs", Kind::Real),
    ("1e-6 to 1e6", Kind::Spread),
    ("half zeros", Kind::Sparse),
    ("of size 1e-12", Kind::Tiny),
];

/// Seconds for a call at each size.
type Times = Vec<Measured>;

struct Row {
    stem: String,
    /// The row whose peers this one is compared with. For a `fast` function that is the ordinary function.
    peers_stem: String,
    bytes: usize,
    ours: Times,
    libcudacxx: Option<Times>,
    /// The rate on each of the other inputs, as a share of that on uniform ones.
    on_other_inputs: Vec<f64>,
}

pub(crate) fn beside_peers(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let mut operations = bench.operations(FUNCTIONS);
    operations.retain(|operation| operation.signature.types[0].size() >= 8);
    let folder = env::temp_dir().join(format!("argand-bench-{}", process::id()));
    fs::create_dir_all(&folder)?;
    report.progress.set_length(operations.len() as u64);
    let (mut rows, mut request) = (Vec::new(), Vec::new());
    for operation in operations {
        rows.push(measure(bench, operation, &folder, &mut request)?);
        report.progress.inc(1);
    }
    fs::write(folder.join("request.json"), Value::from(request).to_string())?;
    let python = Command::new("python3")
        .arg(bench.peers.join("python_peers.py"))
        .arg(&folder)
        .stderr(Stdio::inherit())
        .output();
    let python: Value = python
        .ok()
        .and_then(|output| serde_json::from_slice(&output.stdout).ok())
        .unwrap_or_default();
    fs::remove_dir_all(&folder)?;

    report.table("The peers", &["libcu++ of CCCL", "CuPy", "PyTorch"], 1);
    let cccl = bench.libcudacxx().and_then(libcudacxx::version);
    report.row(cells![
        cccl.as_deref(),
        python["versions"]["cupy"].as_str(),
        python["versions"]["torch"].as_str()
    ]);
    tables(report, &rows, &python, bench.arena.copy_rate()?);
    fused::beside_chains(bench, report, measured(&python["chain"]))
}

fn measure(
    bench: &mut Bench,
    operation: &'static Description,
    folder: &Path,
    request: &mut Vec<Value>,
) -> Result<Row> {
    let (signature, stem, gpu) =
        (operation.signature, operation.signature.to_string(), bench.gpu.clone());
    let (full, peers_stem) = (full_length(signature), stem.trim_start_matches("fast_").to_owned());
    let sizes: Vec<_> = SMALLER.into_iter().chain([(full, 1, 1)]).collect();
    let mut rate_on = |kind| -> Result<f64> {
        bench.arena.prepare(signature, kind)?;
        Ok(bench.arena.rate(operation)?.median)
    };
    let others = OTHER_INPUTS.iter().map(|&(_, kind)| rate_on(kind)).collect::<Result<Vec<_>>>()?;
    let uniform = rate_on(Kind::Uniform)?;

    let peers = Peer::shapes(bench, signature);
    let at_each_size = (sizes.iter().map(|&size| in_turns(bench, operation, &peers, size)))
        .collect::<Result<Vec<_>>>()?;
    let (ours, best): (Times, Vec<_>) = at_each_size.into_iter().unzip();
    let best: Option<Times> = best.into_iter().collect();

    let output = signature.outputs.kinds[0];
    let save_output = |bench: &Bench, who: &str| -> Result<()> {
        let values = gpu
            .download(&bench.arena.buffers[3].view_as::<u8>()?.slice(..PERIOD * output.size())?)?;
        Ok(fs::write(folder.join(format!("{stem}.{who}")), values)?)
    };
    bench.arena.operands(signature, Cuts::all(Cut::vector(0, PERIOD, 1))).run(&gpu, operation)?;
    save_output(bench, "argand")?;
    if let Some(peer) = peers.first() {
        peer.launch(0, PERIOD)?;
        save_output(bench, "libcu++")?;
    }

    for (k, &kind) in signature.inputs.kinds.iter().enumerate() {
        fs::write(folder.join(format!("{stem}.{k}")), bytes_of(&period(kind, Kind::Uniform, k)))?;
    }
    request.push(json!({
        "stem": stem,
        "function": signature.name.trim_start_matches("fast_"),
        "inputs": signature.inputs.kinds.iter().map(|kind| kind.name()).collect::<Vec<_>>(),
        "output": output.name(),
        "judge": (["argand"].into_iter().chain(best.is_some().then_some("libcu++")).collect::<Vec<_>>()),
        "sizes": if stem == peers_stem { &sizes[..] } else { &[] },
    }));
    Ok(Row {
        stem,
        peers_stem,
        bytes: full * bytes_moved(signature),
        ours,
        libcudacxx: best,
        on_other_inputs: others.iter().map(|rate| rate / uniform).collect(),
    })
}

/// Seconds for our call, and for the faster of the peers.
fn in_turns(
    bench: &mut Bench,
    operation: &'static Description,
    peers: &[Peer],
    (n, calls, turns): Size,
) -> Result<(Measured, Option<Measured>)> {
    let (gpu, full) = (bench.gpu.clone(), full_length(operation.signature));
    // Each call takes the next n elements, so that none finds its data in the cache. Like the
    // peers' slices, ours are made before the clock starts.
    let count = (full / n).min(CALLS * calls * turns * (peers.len() + 1));
    let mut pieces = bench.arena.pieces(operation.signature, n, count)?;
    let mut pieces: Vec<_> = pieces.iter_mut().map(|piece| piece.cut_for(operation)).collect();
    let mut call = |who: usize, piece: usize| match who {
        0 => operation.call(&gpu, &mut pieces[piece]),
        _ => peers[who - 1].launch(piece * n, n),
    };
    let mut order = (0..count).cycle();
    let mut found = vec![Vec::new(); peers.len() + 1];
    for _ in 0..turns {
        for (who, found) in found.iter_mut().enumerate() {
            let run = || order.by_ref().take(calls).try_for_each(|piece| call(who, piece));
            found.push(time(&gpu, run)?.scaled(1.0 / calls as f64));
        }
    }
    let mut medians = found.into_iter().map(|mut turns| {
        turns.sort_by(|a, b| a.median.total_cmp(&b.median));
        turns[turns.len() / 2]
    });
    let ours = medians.next().expect("ours is the first");
    Ok((ours, medians.min_by(|a, b| a.median.total_cmp(&b.median))))
}

fn measured(samples: &Value) -> Option<Measured> {
    samples
        .as_array()
        .map(|samples| Measured::of(samples.iter().filter_map(Value::as_f64).collect()))
}

fn tables(report: &mut Report, rows: &[Row], python: &Value, copy: Measured) {
    const FULL: usize = SMALLER.len();
    let peers = |row: &Row, size: usize| {
        let [cupy, torch] =
            ["cupy", "torch"].map(|who| measured(&python[&row.peers_stem]["seconds"][who][size]));
        [row.libcudacxx.as_ref().map(|times| times[size]), cupy, torch]
    };
    let of_best = |row: &Row, size: usize| {
        peers(row, size)
            .into_iter()
            .flatten()
            .map(|peer| peer.median / row.ours[size].median)
            .reduce(f64::min)
    };

    #[rustfmt::skip]
    let columns = [
        "kernel", "GB/s", "libcu++", "CuPy", "PyTorch", "of the best", "of a copy",
        "ULP", "libcu++ ULP", "CuPy ULP", "PyTorch ULP",
    ];
    report.table("Functions at 1 GiB", &columns, rows.len());
    for row in rows {
        let ours = row.ours[FULL].rate(row.bytes);
        let mut cells = cells![row.stem.as_str(), ours];
        cells
            .extend(peers(row, FULL).map(|peer| Cell::from(peer.map(|peer| peer.rate(row.bytes)))));
        cells.extend(cells![
            of_best(row, FULL),
            ours.median / copy.median,
            python[&row.stem]["ulp"]["argand"].as_f64()
        ]);
        cells.extend(
            ["libcu++", "cupy", "torch"]
                .map(|who| Cell::from(python[&row.peers_stem]["ulp"][who].as_f64())),
        );
        report.row(cells);
    }

    let is_elementary = |row: &&Row| {
        let has_name = |name: &str| row.stem.starts_with(&format!("{name}_cf"));
        row.libcudacxx.is_some()
            && !["div", "inv"].into_iter().any(has_name)
            && bounds::all().any(|(name, bound)| {
                bound.ulp <= 2.0 && bound.measure == Measure::EachPart && has_name(name)
            })
    };
    let ratios: Vec<_> =
        rows.iter().filter(is_elementary).filter_map(|row| of_best(row, FULL)).collect();
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    report.table(
        "The elementary functions that libcu++ has, as a share of the best peer",
        &["rows", "geometric mean", "lowest"],
        1,
    );
    report.row(cells![&*ratios.len().to_string(), mean, ratios.iter().copied().reduce(f64::min)]);

    let mut columns = vec!["kernel", "2^10", "2^16", "2^20", "2^24"];
    columns.extend(OTHER_INPUTS.map(|(name, _)| name));
    report.table(
        "Smaller sizes as a share of the best peer, and other inputs as a share of uniform ones",
        &columns,
        rows.len(),
    );
    for row in rows {
        let mut cells = cells![row.stem.as_str()];
        cells.extend((0..FULL).map(|size| Cell::from(of_best(row, size))));
        cells.extend(row.on_other_inputs.iter().copied().map(Cell::from));
        report.row(cells);
    }
}
