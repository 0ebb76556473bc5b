//! Arrays as elements: a radio interferometer's visibilities are calibrated by Jones matrices.

use argand::{Backend, Complex32, Cpu, Gpu, InPlace, Result, c32};
use kernels::jones::{Antenna, Calibrate, Jones, Observe};

const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx"));
const N: usize = 1 << 18;
const SPOILT: usize = 12_345;

fn calibrated<B: Backend>(b: &B) -> Result<Vec<Jones>> {
    // SAFETY: build.rs made this PTX from the crate that declares the operations.
    unsafe { b.load_all(PTX)? };
    let angles = b.upload(&(0..=N).map(|k| k as f32 * 0.01).collect::<Vec<_>>())?;
    let gains = b.upload(
        &(0..=N).map(|k| Complex32::from_polar(1.0 + (k % 5) as f32, k as f32)).collect::<Vec<_>>(),
    )?;
    let (mut antennas, mut seen) = (b.zeros::<Jones>(N + 1)?, b.zeros::<Jones>(N)?);
    b.apply(Antenna, (), (&angles, &gains, gains.view().reversed()), (&mut antennas,))?;

    let (p, q) = (antennas.slice(..N)?, antennas.slice(1..)?);
    let sky = [c32(1.2, 0.0), c32(0.1, 0.3), c32(0.1, -0.3), c32(0.8, 0.0)];
    b.apply(Observe, (sky,), (p, q), (&mut seen,))?;
    b.fill(Jones::default(), &mut seen.slice_mut(SPOILT..=SPOILT)?)?;

    let (sum, worst) = b.apply(Calibrate, (sky,), (InPlace::<0>, p, q), (&mut seen,))?;
    let (index, error) = worst.expect("there are visibilities");
    assert!(index == SPOILT && (sum - error).abs() < 1e-5);
    b.download(&seen)
}

fn main() -> Result<()> {
    assert!(calibrated(&Gpu::new(0)?)? == calibrated(&Cpu::new())?);
    println!(
        "Calibration gives back the sky and finds the spoilt sample, with the same bits on the GPU and the CPU"
    );
    Ok(())
}
