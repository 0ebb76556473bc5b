//! The worst input of a function among very many. A GPU screens them a line at a time, half of the
//! lines start near the worst inputs so far, and MPC judges what comes out.

mod formulas;
mod screens;

use crate::search::{Worst, near};
use anyhow::Result;
use argand::{Complex64, ElementKind, Gpu};
use argand_testing::bounds::{times_pow2, ulp_exponent};
use argand_testing::functions::{Arguments, draw, is_bounded, rounded};
use fastrand::Rng;
use indicatif::ProgressBar;
use screens::GpuScreen;

/// The inputs of one launch.
const ROUND: usize = 1 << 27;

/// So many of the worst inputs are climbed from, and at most so many of a round's are judged.
const LEADERS: usize = 64;

/// Inputs whose first argument moves in equal steps.
#[derive(Clone, Copy)]
struct Line {
    part: ElementKind,
    start: Arguments,
    step: Complex64,
}

impl Line {
    /// Each part moves by a few of its ULP, or one of them by none.
    fn from(start: Arguments, part: ElementKind, rng: &mut Rng) -> Self {
        let (parts, moving): ([f64; 2], _) = (start[0].into(), rng.usize(..2));
        let step = [0, 1].map(|k| {
            let ulps = rng.i32(-8..8) | 1;
            let stays = k != moving && (parts[k] == 0.0 || rng.u8(..4) == 0);
            if stays { 0.0 } else { times_pow2(ulps.into(), ulp_exponent(part, parts[k])) }
        });
        Self { part, start, step: step.into() }
    }

    fn at(&self, steps: u64) -> Arguments {
        [rounded(self.part, self.start[0] + self.step.scale(steps as f64)), self.start[1]]
    }
}

pub fn on_the_gpu(known: Worst, inputs: u64, progress: &ProgressBar) -> Result<Worst> {
    let Worst { name, part, .. } = known;
    // `fast` has other bits on a GPU, and `cis_turns` takes no float.
    if name.starts_with("fast_") || name == "cis_turns" {
        progress.inc(inputs);
        return Ok(known);
    }
    let (screen, mut rng, mut leaders) =
        (GpuScreen::new(Gpu::new(0)?, name, part)?, Rng::with_seed(1), vec![known]);
    for _ in 0..inputs.div_ceil(ROUND as u64) {
        let draw_line = || {
            let [z, w] = leaders[rng.usize(..leaders.len())].arguments;
            let start =
                if rng.bool() { [near(z, part, &mut rng), w] } else { draw(name, part, &mut rng) };
            Line::from(start, part, &mut rng)
        };
        let is_inside =
            |line: &Line| [0, screen.len()].iter().all(|&k| is_bounded(name, line.at(k)));
        let lines: Vec<_> = std::iter::repeat_with(draw_line)
            .filter(is_inside)
            .take(ROUND / screen.len() as usize)
            .collect();

        let floor = leaders.get(LEADERS - 1).map_or(0.0, |last| last.error);
        let mut seen = screen.peaks(&lines)?;
        seen.retain(|&(error, arguments)| {
            (error.is_nan() || error > floor)
                && is_bounded(name, arguments)
                && leaders.iter().all(|leader| leader.arguments != arguments)
        });
        seen.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        leaders.extend(seen.iter().take(LEADERS).map(|seen| Worst::judged(name, part, seen.1)));
        leaders.sort_by(|a, b| b.error.total_cmp(&a.error));
        leaders.dedup_by_key(|leader| leader.arguments);
        leaders.truncate(LEADERS);
        progress.inc(ROUND as u64);
    }
    Ok(leaders[0])
}
