//! Medians of event-timed runs.

use anyhow::Result;
use argand::Backend;

const WARM_UPS: usize = 3;
const RUNS: usize = 15;

/// The calls that [`time`] makes.
pub const CALLS: usize = WARM_UPS + RUNS;

/// A median, and the interquartile range as a share of it.
#[derive(Clone, Copy, Debug)]
pub struct Measured {
    pub median: f64,
    pub spread: f64,
}

impl Measured {
    pub fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let quartile = |k: usize| samples[(samples.len() - 1) * k / 4];
        Self { median: quartile(2), spread: (quartile(3) - quartile(1)) / quartile(2) }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { median: self.median * factor, ..self }
    }

    /// From seconds to GB/s.
    pub fn rate(self, bytes: usize) -> Self {
        Self { median: bytes as f64 / self.median / 1e9, ..self }
    }
}

/// Seconds for a call. All runs are queued before any is waited for, so only a slow host lets the device idle.
pub fn time<B: Backend>(b: &B, mut call: impl FnMut() -> argand::Result<()>) -> Result<Measured> {
    (0..WARM_UPS).try_for_each(|_| call())?;
    let mut marks = vec![b.record()?];
    for _ in 0..RUNS {
        call()?;
        marks.push(b.record()?);
    }
    let seconds = marks.windows(2).map(|pair| Ok(pair[1].elapsed_since(&pair[0])?.as_secs_f64()));
    Ok(Measured::of(seconds.collect::<Result<_>>()?))
}
