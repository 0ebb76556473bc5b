//! An MRI image from the images of eight coils, each weighted by its sensitivity, in one pass.

mod support;

use argand::{Backend, Complex32, Result, Var, c32};
use std::f32::consts::TAU;

const COILS: usize = 8;
const SIDE: usize = 512;

/// Each pixel's place in the square from −1 − i to 1 + i.
fn place(image: Var<Complex32>) -> Var<Complex32> {
    Var::new(image.index(1).cast::<f32>(), image.index(0).cast::<f32>()) * (2.0 / SIDE as f32)
        - c32(1.0, 1.0)
}

fn main() -> Result<()> {
    support::on_the_best_backend!(combine)
}

fn combine<B: Backend>(b: &B) -> Result<()> {
    let (mut maps, mut seen) =
        (b.zeros::<Complex32>(COILS * SIDE * SIDE)?, b.zeros::<Complex32>(COILS * SIDE * SIDE)?);
    let (mut head, mut image) =
        (b.zeros::<Complex32>(SIDE * SIDE)?, b.zeros::<Complex32>(SIDE * SIDE)?);
    let (mut maps, mut seen) = (
        maps.view_mut().shaped([COILS, SIDE, SIDE])?,
        seen.view_mut().shaped([COILS, SIDE, SIDE])?,
    );
    let (mut head, mut image) =
        (head.view_mut().shaped([SIDE, SIDE])?, image.view_mut().shaped([SIDE, SIDE])?);

    // A disc with a bright spot, and wires around it whose fields fall off as 1 / distance.
    b.fuse((&mut head, &mut maps, &mut seen), |(head, maps, seen)| {
        let z = place(*head);
        *head = z
            .abs()
            .lt(0.8)
            .select((z - 0.3).abs().lt(0.1).select(2.0, 1.0) * z.re().cis(), Complex32::ZERO);
        *maps = (z - 1.6 * (maps.index(0).cast::<f32>() * (TAU / COILS as f32)).cis()).inv();
        *seen = *maps * *head;
    })?;

    b.fuse((&maps, &seen, &mut image), |(s, x, image)| {
        *image = (s.conj() * x).sum_axis(0) / s.norm_sqr().sum_axis(0)
    })?;

    let (error, brightest) = b.fuse((&image, &head), |(image, head)| {
        ((image - head).abs().max_all(), image.abs().max_all())
    })?;
    println!(
        "The image is at most {error:.1e} from the truth, whose brightest pixel is {brightest:.3}"
    );
    assert!(error < 1e-6 && (brightest - 2.0).abs() < 1e-6);
    Ok(())
}
