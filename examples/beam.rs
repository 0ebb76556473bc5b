//! Light passes a round hole and spreads, by the angular spectrum method. `beam.png` shows its intensity at four
//! distances, at which the hole has 4, 3, 2 and 1 Fresnel zones. So the centre is dark and bright in turn.

mod support;

use argand::{Backend, Complex32, Var};
use std::error::Error;
use std::f32::consts::PI;
use std::fs::File;

/// The hole's radius, in grid points. The grid is `SIDE` points wide, and the picture shows the middle `SHOWN` of them.
const RADIUS: f32 = 80.0;
const SIDE: usize = 2048;
const SHOWN: usize = 256;
const ZONES: [f32; 4] = [4.0, 3.0, 2.0, 1.0];

/// x² + y², with the origin at index 0 of a periodic grid.
fn squared_distances(like: Var<f32>) -> Var<f32> {
    let index = like.broadcast_to([SIDE]).index(0);
    let x = index.min(SIDE as u64 - index).cast::<f32>();
    (x * x).insert_axis(1) + x * x
}

fn main() -> Result<(), Box<dyn Error>> {
    support::on_the_best_backend!(draw)
}

fn draw<B: Backend>(b: &B) -> Result<(), Box<dyn Error>> {
    let (zones, mut picture) = (b.upload(&ZONES)?, b.zeros::<u8>(SHOWN * ZONES.len() * SHOWN)?);
    let mut centres = b.zeros::<f32>(ZONES.len())?;
    let shown = picture.view_mut().shaped([SHOWN, ZONES.len(), SHOWN])?;
    b.fuse((&zones, shown, &mut centres), |(zones, picture, centres)| {
        let squares = squared_distances(0.0.into());
        let hole = (RADIUS + 0.5 - squares.sqrt()).clamp(0.0, 1.0).cast::<Complex32>();
        // The wavelength times the distance is the radius squared, over the zones.
        let bending = (-PI * (RADIUS / SIDE as f32).powi(2)) / zones.shaped([ZONES.len(), 1, 1]);
        let field = (hole.fftn([0, 1]) * (bending * squares).cis()).ifftn([1, 2]);

        let middle = (SIDE - SHOWN) / 2..(SIDE + SHOWN) / 2;
        let intensity = field.norm_sqr().fftshift(1).fftshift(2);
        *centres = intensity.index_axis(2, SIDE / 2).index_axis(1, SIDE / 2);
        let seen = intensity.slice_axis(1, middle.clone()).slice_axis(2, middle);
        *picture = (127.5 * seen.sqrt()).cast::<u8>().swap_axes(0, 1);
    })?;

    let mut encoder =
        png::Encoder::new(File::create("beam.png")?, (ZONES.len() * SHOWN) as u32, SHOWN as u32);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.write_header()?.write_image_data(&b.download(&picture)?)?;

    // On the axis, theory gives 4·sin²(π/2 · zones).
    let centres = b.download(&centres)?;
    println!(
        "Wrote beam.png; the centres are {centres:.2?} times as bright as the light that came in"
    );
    assert!(
        centres.iter().zip([0.0, 4.0, 0.0, 4.0]).all(|(found, right)| (found - right).abs() < 0.1)
    );
    Ok(())
}
