//! The order of a vector's sum, against a model of it in plain floats.

use argand::*;
use argand_testing::exact::two_sum;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use argand_testing::scaled;

crate::on_each_backend!(bits_depend_on_the_length_alone);

const THREADS: usize = 256;
const LANES: usize = 2;
const PACKS: usize = 4;

/// A sum, and the sum of its rounding errors.
type Words = (f32, f32);

fn merged(a: Words, b: Words) -> Words {
    let (sum, error) = two_sum(a.0, b.0);
    two_sum(sum, error + (a.1 + b.1))
}

/// Of a power of two of totals, neighbours first.
fn pairwise(totals: &[Words]) -> Words {
    match totals.split_at(totals.len() / 2) {
        ([], [only]) => *only,
        (left, right) => merged(pairwise(left), pairwise(right)),
    }
}

/// For at most as many tiles as a block has threads, so that each block takes one.
fn modelled(terms: &[f32]) -> f32 {
    let block = |tile: &[f32]| {
        let mut threads = [(0.0, 0.0); THREADS];
        for (k, &term) in tile.iter().enumerate() {
            let total = &mut threads[k / LANES % THREADS];
            let (sum, error) = two_sum(total.0, term);
            *total = (sum, total.1 + error);
        }
        pairwise(&threads.map(|(sum, errors)| two_sum(sum, errors)))
    };
    let mut blocks: Vec<_> = terms.chunks(THREADS * LANES * PACKS).map(block).collect();
    assert!(blocks.len() <= THREADS);
    blocks.resize(THREADS, (0.0, 0.0));
    pairwise(&blocks).0
}

/// The terms cancel far beyond twice the precision, so any change of order shows.
fn bits_depend_on_the_length_alone<B: Backend>(b: &B) {
    let mut rng = fastrand::Rng::with_seed(6);
    let mut values: Vec<Complex32> = vector(scaled(60_000, 3000), Kind::Spread, &mut rng);
    values = values.iter().flat_map(|z| [z * z * z, -(z * z * z)]).collect();
    rng.shuffle(&mut values);
    let (mut re, im): (Vec<_>, Vec<_>) = values.iter().map(|z| (z.re, z.im)).unzip();
    let expected = c32(modelled(&re), modelled(&im));
    re.rotate_left(1);
    assert_ne!(modelled(&re), expected.re);

    let mut room = b.zeros::<Complex32>(3 * values.len() + 2).unwrap();
    for (offset, stride) in [(0, 1), (1, 1), (2, 3), (1, -2)] {
        let mut x = room.slice_mut(offset..).unwrap().strided(values.len(), stride).unwrap();
        b.write(&values, &mut x).unwrap();
        assert_same(&[b.sum(&x).unwrap()], &[expected]);
    }
}
