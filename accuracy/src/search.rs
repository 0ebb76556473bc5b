//! The worst input of a function: random ones first, and then a climb from the worst of those.

use crate::reference::truth;
use crate::screen::Screen;
use argand_complex::{Complex32, Complex64, ElementKind};
use argand_testing::bounds::{self, Bound, Measure, Truth, times_pow2, ulp_exponent};
use argand_testing::functions::{Arguments, Function, by_name, draw, is_bounded, rounded};
use fastrand::Rng;
use indicatif::ProgressBar;
use rayon::prelude::*;

const BATCH: u64 = 10_000;

/// So many inputs go straight to MPC. Of the rest, it judges those that the screen cannot clear.
pub const UNSCREENED: u64 = 2 * BATCH;

/// The most, in ULP, that the screen may understate an error. Each input that MPC judges checks it.
const MARGIN: f64 = 0.25;

/// The climb takes one input for this many random ones.
const CLIMB_SHARE: u64 = 10;

#[derive(Clone, Copy, Debug)]
pub struct Worst {
    pub name: &'static str,
    pub part: ElementKind,
    pub error: f64,
    pub arguments: Arguments,
    #[allow(dead_code, reason = "a failure prints it")]
    pub found: Complex64,
    pub right: [Truth; 2],
}

impl Worst {
    pub fn judged(name: &'static str, part: ElementKind, arguments: Arguments) -> Self {
        let (found, right) = (function(name, part)(arguments), truth(name, part, arguments));
        let error = bounds::of(name).measure.error(part, found.into(), right);
        Self { name, part, error, arguments, found, right }
    }
}

fn function(name: &str, part: ElementKind) -> Function {
    if part == ElementKind::F64 { by_name::<Complex64>(name) } else { by_name::<Complex32>(name) }
}

pub fn worst(known: Worst, inputs: u64, progress: &ProgressBar) -> Worst {
    let Worst { name, part, .. } = known;
    let (Bound { ulp: bound, measure }, screen) = (bounds::of(name), Screen::of(name));
    let (function, judge) =
        (function(name, part), |arguments| Worst::judged(name, part, arguments));
    let worse = |a: Worst, b: Worst| if b.error > a.error { b } else { a };

    let batch = |seed: u64| {
        let (mut rng, count) =
            (Rng::with_seed(seed), BATCH.min(inputs.saturating_sub(seed * BATCH)).max(1));
        let challenge = |worst: Worst, arguments: Arguments| {
            let seen = screen.map_or(f64::INFINITY, |screen| {
                let right = screen.estimate(arguments);
                measure.error(part, function(arguments).into(), right) * doubt(measure, right)
            });
            if seed * BATCH >= UNSCREENED && seen <= worst.error.min(bound - MARGIN) {
                return worst;
            }
            let judged = judge(arguments);
            assert!(judged.error <= seen + MARGIN, "the screen sees only {seen} ULP of {judged:?}");
            worse(worst, judged)
        };
        let mut worst = judge(draw(name, part, &mut rng));
        for _ in 1..count {
            worst = challenge(worst, draw(name, part, &mut rng));
        }
        for _ in 0..count / CLIMB_SHARE {
            let neighbour = [near(worst.arguments[0], part, &mut rng), worst.arguments[1]];
            if is_bounded(name, neighbour) {
                worst = challenge(worst, neighbour);
            }
        }
        progress.inc(count);
        worst
    };
    (0..inputs.div_ceil(BATCH).max(1)).into_par_iter().map(batch).reduce(|| known, worse)
}

/// Beside a power of two, the references may disagree on the size of the modulus's ULP.
fn doubt(measure: Measure, [re, im]: [Truth; 2]) -> f64 {
    let ulp_at = |factor: f64| ulp_exponent(ElementKind::F64, re.hi.hypot(im.hi) * factor);
    if measure != Measure::EachPart && ulp_at(1.0 - 1e-9) != ulp_at(1.0) { 2.0 } else { 1.0 }
}

/// Moves one part, by anything from an ULP to a thousandth of itself.
pub fn near(z: Complex64, part: ElementKind, rng: &mut Rng) -> Complex64 {
    let mut parts: [f64; 2] = z.into();
    let moved = &mut parts[rng.usize(..2)];
    let reach = rng.i32(1..if part == ElementKind::F64 { 43 } else { 14 });
    *moved += times_pow2(2.0 * rng.f64() - 1.0, ulp_exponent(part, *moved) + reach);
    rounded(part, parts.into())
}
