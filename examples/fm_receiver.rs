//! An FM receiver, from a radio's 8-bit samples to sound, in one formula.

mod support;

use argand::{Backend, Complex32, Complex64, ComplexU8, Result, Var};
use std::f64::consts::TAU;

const RATE: f64 = 2.4e6;
const STATION: f64 = 3e5;
const DEVIATION: f64 = 5e4;
const TONE: f64 = 1e3;
const DECIMATION: usize = 10;
const TAPS: usize = 81;
const OUTPUTS: usize = 100_000;

/// A tone on our station, and a bare carrier on another.
fn aerial(k: usize) -> ComplexU8 {
    let time = k as f64 / RATE;
    let ours = Complex64::cis(TAU * STATION * time + DEVIATION / TONE * (TAU * TONE * time).sin());
    let z = (ours + Complex64::cis(-TAU * 4e5 * time)) * 60.0 + Complex64::new(127.5, 127.5);
    ComplexU8::new(z.re.round() as u8, z.im.round() as u8)
}

/// A low-pass filter under a Hann window.
fn tap(k: usize) -> f32 {
    let x = k as f64 - (TAPS / 2) as f64;
    let window = 0.5 + 0.5 * (TAU * x / TAPS as f64).cos();
    let angle = TAU * 1.2e5 / RATE;
    (window * if x == 0.0 { angle } else { (angle * x).sin() / x }) as f32
}

fn main() -> Result<()> {
    support::on_the_best_backend!(receive)
}

fn receive<B: Backend>(b: &B) -> Result<()> {
    let samples = b.upload(&(0..OUTPUTS * DECIMATION + TAPS).map(aerial).collect::<Vec<_>>())?;
    let taps = b.upload(&(0..TAPS).map(tap).collect::<Vec<_>>())?;
    let mut sound = b.zeros::<f32>(OUTPUTS)?;

    let step = (-STATION / RATE * 2f64.powi(64)) as i64 as u64;
    let gain = (RATE / DECIMATION as f64 / TAU / DEVIATION) as f32;
    b.fuse((&samples, &taps, &mut sound), |(x, taps, sound)| {
        let tuned = x.centered() * Var::<Complex32>::cis_turns(x.index(0) * step);
        let channel = tuned.correlate_with_stride(0, taps, DECIMATION);
        // The frequency is the change of phase from one sample to the next.
        *sound =
            (channel.slice_axis(0, ..OUTPUTS).conj() * channel.slice_axis(0, 1..)).arg() * gain;
    })?;

    let sent =
        |k: usize| (TAU * TONE * (k * DECIMATION + (DECIMATION + TAPS) / 2) as f64 / RATE).cos();
    let errors = b
        .download(&sound)?
        .into_iter()
        .enumerate()
        .map(|(k, heard)| (f64::from(heard) - sent(k)).abs());
    let worst = errors.max_by(f64::total_cmp).unwrap_or(f64::NAN);
    println!("Heard the {TONE} Hz tone, at most {worst:.4} of its amplitude out");
    assert!(worst < 0.02);
    Ok(())
}
