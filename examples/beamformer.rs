//! A beamformer on streamed i16 samples: it finds the direction that a plane wave comes from.
//!
//! Two streams take turns, so one chunk is copied while the one before is computed on.

mod support;

use argand::{Backend, Complex32, ComplexI16, Layout, Result};
use std::f32::consts::PI;

const ANTENNAS: usize = 16;
const SAMPLES: usize = 4096;
const CHUNKS: usize = 6;
const BEAMS: usize = 9;
const TRUE_BEAM: usize = 6;

/// The phase of a beam's wave at an antenna. The antennas are half a wavelength apart.
fn phase(beam: usize, antenna: usize) -> f32 {
    PI * antenna as f32 * (beam as f32 - 4.0) / 5.0
}

/// Simulates the radio. The samples are those of all antennas at one instant, and then at the next.
fn receive(chunk: usize, samples: &mut [ComplexI16]) {
    for (k, sample) in samples.iter_mut().enumerate() {
        let time = (chunk * SAMPLES + k / ANTENNAS) % 100;
        let wave =
            Complex32::cis(0.02 * PI * time as f32 + phase(TRUE_BEAM, k % ANTENNAS)) * 16384.0;
        *sample = ComplexI16::new(wave.re.round() as i16, wave.im.round() as i16);
    }
}

fn main() -> Result<()> {
    support::on_the_best_backend!(form_beams)
}

fn form_beams<B: Backend>(b: &B) -> Result<()> {
    let weights: Vec<_> =
        (0..BEAMS * ANTENNAS).map(|k| Complex32::cis(phase(k / ANTENNAS, k % ANTENNAS))).collect();
    let weights = b.upload(&weights)?;
    let weights = weights.view().block(ANTENNAS, BEAMS, ANTENNAS, Layout::ColumnMajor)?;
    let mut levels = b.zeros::<f32>(CHUNKS * BEAMS)?;

    let n = ANTENNAS * SAMPLES;
    let lane = || {
        Ok((
            b.new_stream()?,
            b.pinned(n)?,
            b.zeros::<ComplexI16>(n)?,
            b.zeros(n)?,
            b.zeros::<Complex32>(SAMPLES)?,
        ))
    };
    let mut lanes = [lane(), lane()].into_iter().collect::<Result<Vec<_>>>()?;
    for chunk in 0..CHUNKS {
        let (stream, pinned, raw, samples, output) = &mut lanes[chunk % 2];
        receive(chunk, pinned.as_mut_slice()?);
        stream.write_async(pinned, raw)?;
        stream.cast_scaled(1.0 / 16384.0, raw, samples)?;
        let instants = samples.view().block(ANTENNAS, SAMPLES, ANTENNAS, Layout::ColumnMajor)?;
        for (beam, weights) in weights.into_columns().enumerate() {
            stream.dotc_into(&weights.broadcast(SAMPLES)?, &instants, output)?;
            stream.nrm2_into(output, &mut levels.slice_mut(chunk * BEAMS + beam..)?.slice(..1)?)?;
        }
    }
    lanes.iter().try_for_each(|(stream, ..)| stream.synchronize())?;

    for levels in b.download(&levels)?.chunks(BEAMS) {
        let gains: Vec<_> = levels.iter().map(|level| level / (SAMPLES as f32).sqrt()).collect();
        println!("gain of each beam: {gains:5.2?}");
        for (beam, gain) in gains.into_iter().enumerate() {
            assert!(if beam == TRUE_BEAM {
                (gain - ANTENNAS as f32).abs() < 0.01
            } else {
                gain < 4.0
            });
        }
    }
    Ok(())
}
