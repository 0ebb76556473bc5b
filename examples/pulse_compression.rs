//! Pulse compression: a radar finds a chirp under noise that is stronger than it, by a matched filter.

mod support;

use argand::{Backend, Complex32, Result};

const SAMPLES: usize = 4096;
const PULSE: usize = 256;
const DELAYS: [usize; 6] = [0, 17, 500, 1023, 2222, 3800];

fn main() -> Result<()> {
    support::on_the_best_backend!(compress)
}

fn compress<B: Backend>(b: &B) -> Result<()> {
    let chirp: Vec<_> = (0..PULSE).map(|k| Complex32::cis(0.012 * (k * k) as f32)).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut echoes: Vec<_> =
        (0..SAMPLES * DELAYS.len()).map(|_| Complex32::from_polar(1.5, 7.0 * rng.f32())).collect();
    for (echo, delay) in echoes.chunks_mut(SAMPLES).zip(DELAYS) {
        echo[delay..].iter_mut().zip(&chirp).for_each(|(sample, pulse)| *sample += pulse);
    }

    let (echoes, chirp) = (b.upload(&echoes)?, b.upload(&chirp)?);
    let mut delays = b.zeros::<u64>(DELAYS.len())?;
    let echoes = echoes.view().shaped([DELAYS.len(), SAMPLES])?;
    b.fuse((echoes, &chirp, &mut delays), |(echoes, chirp, delays)| {
        let filter = chirp.pad(0, 0, SAMPLES - PULSE).fft(0).conj();
        *delays = (echoes.fft(1) * filter).ifft(1).norm_sqr().argmax_axis(1);
    })?;

    let delays = b.download(&delays)?;
    println!("Echoes found at {delays:?}");
    assert_eq!(delays, DELAYS.map(|delay| delay as u64));
    Ok(())
}
