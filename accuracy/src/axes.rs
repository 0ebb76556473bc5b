//! Near the axes, some functions that elsewhere have a bound on the modulus have one on each part.

use crate::reference::truth_of;
use anyhow::{Result, ensure};
use argand_complex::{Complex32, Complex64, ElementKind, c64};
use argand_testing::bounds::{EACH_PART_NEAR_AXES, Measure, times_pow2};
use argand_testing::functions::{Arguments, by_name, rounded};
use fastrand::Rng;
use rayon::prelude::*;
use rug::float::Constant;
use rug::{Complex, Float};

/// Enough for a part that is the least float's share of the largest, and a factor as small again.
const BITS: u32 = 3400;

pub fn check(inputs: u64) -> Result<()> {
    let (bound, names) = EACH_PART_NEAR_AXES;
    println!(
        "Near the axes, each part, {inputs} inputs:\n\n| function | f32 | f64 |\n| --- | --- | --- |"
    );
    let mut over = Vec::new();
    for &name in names {
        let [single, double] =
            [ElementKind::F32, ElementKind::F64].map(|part| worst(name, part, inputs));
        println!("| `{name}` | {:.2} | {:.2} |", single.0, double.0);
        let failures = [single, double].into_iter().filter(|&(error, _)| error > bound);
        over.extend(failures.map(|(error, [z, w])| format!("{name}({z:e}, {w:e}): {error}")));
    }
    ensure!(over.is_empty(), "over {bound} ULP near the axes:\n{}", over.join("\n"));
    Ok(())
}

fn worst(name: &str, part: ElementKind, inputs: u64) -> (f64, Arguments) {
    let is_f64 = part == ElementKind::F64;
    let function = if is_f64 { by_name::<Complex64>(name) } else { by_name::<Complex32>(name) };
    let judge = |seed: u64| {
        let arguments = draw(name, part, &mut Rng::with_seed(seed));
        let right = truth_of(part, value(name, arguments, if is_f64 { BITS } else { BITS / 6 }));
        (Measure::EachPart.error(part, function(arguments).into(), right), arguments)
    };
    (0..inputs.max(1))
        .into_par_iter()
        .map(judge)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap_or_default()
}

/// A point with one part under 2^(-precision / 2) of the other, and an exponent that is real.
/// `powc` also takes the small part in its exponent, beside a positive base.
fn draw(name: &str, part: ElementKind, rng: &mut Rng) -> Arguments {
    let (precision, top) = if part == ElementKind::F64 { (53, 1023) } else { (24, 127) };
    let binade = |rng: &mut Rng, exponent: i32| {
        times_pow2((1.0 + rng.f64() * 0.99) * if rng.bool() { 1.0 } else { -1.0 }, exponent)
    };
    let is_exponential = name.starts_with("exp");
    let bottom = 2 - top - precision;
    let exponent = match rng.u8(..3) {
        0 if !is_exponential => rng.i32(bottom + precision..=top),
        0 => rng.i32(-2 * precision..=7),
        _ => rng.i32(-4..=4),
    };
    let depth = if rng.bool() { exponent - 3 * precision } else { bottom };
    let small_exponent = rng
        .i32(depth.max(bottom)..exponent.min(if is_exponential { 0 } else { top }) - precision / 2);
    let (mut large, small) = (binade(rng, exponent), binade(rng, small_exponent));
    if rng.u8(..8) == 0 && exponent.abs() <= 4 {
        large = large.signum();
    }
    let z = if rng.bool() { c64(large, small) } else { c64(small, large) };
    let power = match (name, rng.u8(..3)) {
        ("powi", _) => f64::from(rng.i8(2..=40)) * large.signum() * small.signum(),
        (_, 0) => f64::from(rng.i8(..) | 1) / 2.0,
        (_, 1) => f64::from(rng.i8(-9..=9) | 1),
        _ => binade(rng, rng.clone().i32(-4..4)),
    };
    let arguments = match name {
        "powc" if rng.bool() => {
            [c64(large.abs() * 1.001, 0.0), c64(power, small.clamp(-1e-9, 1e-9))]
        }
        // The real part cancels on the curve x = y²/2, which touches the imaginary axis.
        "exp_m1" if z.re > 0.0 && z.re < z.im.abs() => [c64(-z.re, z.im), Complex64::ZERO],
        // On the imaginary axis, y·ln 2 is as near a multiple of π/2 as chance has it.
        "exp2" => [c64(large, small), Complex64::ZERO],
        _ => [z, c64(power, 0.0)],
    };
    arguments.map(|z| rounded(part, z))
}

fn value(name: &str, arguments: Arguments, bits: u32) -> Complex {
    let [z, w] = arguments.map(|z| Complex::with_val(bits, (z.re, z.im)));
    // MPC's own functions round each part correctly, which is very slow for parts so far apart.
    let ln = |z: Complex| {
        let (x, y) = z.into_real_imag();
        Complex::with_val(bits, (x.clone().hypot(&y).ln(), y.atan2(&x)))
    };
    let exp = |z: Complex| {
        let (x, y) = z.into_real_imag();
        let (sin, cos) = y.sin_cos(Float::new(bits));
        Complex::with_val(bits, (cos, sin)) * x.exp()
    };
    match name {
        "exp_m1" => exp(z) - 1_u32,
        "exp2" => exp(z * Float::with_val(bits, Constant::Log2)),
        "cbrt" => exp(ln(z) / 3_u32),
        _ => exp(ln(z) * w),
    }
}
