//! The error of `acos` in f32 over the first quadrant: ours on the left, num-complex's on the right.

use crate::reference::truth;
use anyhow::Result;
use argand_complex::{Complex64, ElementKind, c32};
use argand_testing::bounds::Measure;
use std::fs::File;
use std::path::Path;

const SIDE: usize = 240;
const GAP: usize = 12;
const DECADES: f32 = 6.0;

/// The colour for errors up to so many ULP.
const SHADES: [(f64, [u8; 3]); 5] = [
    (1.0, [222, 235, 247]),
    (2.0, [107, 174, 214]),
    (16.0, [254, 196, 79]),
    (1e4, [217, 95, 14]),
    (f64::INFINITY, [103, 0, 13]),
];

pub fn write(path: &Path) -> Result<()> {
    let width = 2 * SIDE + GAP;
    let mut pixels = vec![[255; 3]; width * SIDE];
    let coordinate =
        |k: usize| 10.0_f32.powf(DECADES * (2.0 * (k as f32 + 0.5) / SIDE as f32 - 1.0));
    for (row, column) in (0..SIDE).flat_map(|row| (0..SIDE).map(move |column| (row, column))) {
        let z = c32(coordinate(column), coordinate(SIDE - 1 - row));
        let right = truth("acos", ElementKind::F32, [z.into(), Complex64::ZERO]);
        let theirs = num_complex::Complex32::new(z.re, z.im).acos();
        for (left, found) in [(0, z.acos()), (SIDE + GAP, c32(theirs.re, theirs.im))] {
            let error =
                Measure::EachPart.error(ElementKind::F32, Complex64::from(found).into(), right);
            pixels[row * width + left + column] =
                SHADES[SHADES.partition_point(|shade| shade.0 < error)].1;
        }
    }
    let mut encoder = png::Encoder::new(File::create(path)?, width as u32, SIDE as u32);
    encoder.set_color(png::ColorType::Rgb);
    Ok(encoder.write_header()?.write_image_data(pixels.as_flattened())?)
}
