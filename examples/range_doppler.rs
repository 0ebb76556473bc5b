//! A radar's range-Doppler map and its detections, in one formula. Only the short list leaves the device.

mod support;

use argand::{Backend, Complex32, Complex64, Result, Var};
use std::f64::consts::{PI, TAU};

const PULSES: usize = 128;
const RANGES: usize = 2048;
const CHIRP: usize = 256;
const MOST_DETECTIONS: usize = 16;

/// The side of the window that estimates the noise around a cell, and of the hole in its middle.
const WINDOW: usize = 13;
const GUARD: usize = 7;
const THRESHOLD: f32 = 25.0;

/// Each target's Doppler bin, range bin and amplitude. The noise is 5 to 20 times as strong as an echo.
const TARGETS: [(usize, usize, f64); 3] = [(20, 300, 0.08), (64, 1500, 0.05), (101, 310, 0.2)];

fn chirp(k: usize) -> Complex64 {
    Complex64::cis(PI * (k * k) as f64 / CHIRP as f64)
}

fn echoes() -> Vec<Complex32> {
    let mut rng = fastrand::Rng::with_seed(1);
    let sample = |k: usize| {
        let (pulse, range) = (k / RANGES, k % RANGES);
        let noise = Complex64::from_polar((-(1.0 - rng.f64()).ln()).sqrt(), TAU * rng.f64());
        let seen = TARGETS.iter().filter(|target| (target.1..target.1 + CHIRP).contains(&range));
        let echo = |&(doppler, start, size): &(usize, usize, f64)| {
            chirp(range - start)
                * Complex64::from_polar(size, TAU * (doppler * pulse) as f64 / PULSES as f64)
        };
        seen.map(echo).fold(noise, |sum, echo| sum + echo).cast()
    };
    (0..PULSES * RANGES).map(sample).collect()
}

fn main() -> Result<()> {
    support::on_the_best_backend!(detect)
}

fn detect<B: Backend>(b: &B) -> Result<()> {
    let is_in_the_hole = |k: usize| k.abs_diff(WINDOW / 2) <= GUARD / 2;
    let weight = |k: usize| match is_in_the_hole(k / WINDOW) && is_in_the_hole(k % WINDOW) {
        true => 0.0,
        false => THRESHOLD / (WINDOW * WINDOW - GUARD * GUARD) as f32,
    };
    let window = b.upload(&Vec::from_iter((0..WINDOW * WINDOW).map(weight)))?;
    let pulse = b.upload(&Vec::from_iter((0..CHIRP).map(|k| chirp(k).cast::<Complex32>())))?;
    let (echoes, mut cells) = (b.upload(&echoes())?, b.zeros::<u64>(MOST_DETECTIONS)?);

    let operands = (echoes.view().shaped([PULSES, RANGES])?, &pulse, &window, &mut cells);
    let count = b.fuse(operands, |(echoes, pulse, window, cells)| {
        let filter = pulse.pad(0, 0, RANGES - CHIRP).fft(0).conj();
        let power = (echoes.fft(1) * filter).ifft(1).fft(0).norm_sqr();

        // Cell-averaging CFAR. Both axes are circular, so the edges see the far side.
        let wrapped = [(0, PULSES), (1, RANGES)].into_iter().fold(power, |x, (axis, len)| {
            let (first, last) =
                (x.slice_axis(axis, ..WINDOW / 2), x.slice_axis(axis, len - WINDOW / 2..));
            Var::concatenate(axis, &[last, x, first])
        });
        let is_loud = power.gt(wrapped.correlate_axes([0, 1], window.shaped([WINDOW, WINDOW])));
        let is_a_peak = power.gt(power.roll(1, 1)) & power.ge(power.roll(1, -1));
        let is_found = (is_loud & is_a_peak).shaped([PULSES * RANGES]);

        // A running count gives each detection its place in the list. The other cells get none.
        let counts = is_found.cast::<i32>().cumsum(0);
        *cells = counts.index(0).scatter_add(0, is_found.select(counts - 1, -1), MOST_DETECTIONS);
        counts.index_axis(0, PULSES * RANGES - 1)
    })?;

    let cells = b.download(&cells)?.into_iter().take(count as usize);
    let found = Vec::from_iter(cells.map(|cell| (cell as usize / RANGES, cell as usize % RANGES)));
    for (doppler, range) in &found {
        println!("A target in range bin {range}, at Doppler bin {doppler}");
    }
    assert_eq!(found, TARGETS.map(|(doppler, range, _)| (doppler, range)));
    Ok(())
}
