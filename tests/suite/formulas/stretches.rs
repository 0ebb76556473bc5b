//! Moves of arrays with many long rows, which `Cpu` makes as copies.

use super::moves::{self, Twin};
use super::plain::Array;
use argand::*;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use argand_testing::scaled;
use fastrand::Rng;

crate::on_each_backend!(chains_of_moves, rows_that_indices_pick, edges_that_differ_by_row);

/// Runs a formula whose result has the shape `dim` too, and compares it with its twin.
fn check<B: Backend, T: Element>(b: &B, dim: &[usize], formula: impl FnOnce(Twin<T>) -> Twin<T>) {
    let data = vector::<T>(dim.iter().product(), Kind::Uniform, &mut Rng::with_seed(1));
    let (x, mut out, mut expected) =
        (b.upload(&data).unwrap(), b.upload(&data).unwrap(), Vec::new());
    let operands = (x.view().shaped(dim).unwrap(), out.view_mut().shaped(dim).unwrap());
    b.fuse(operands, |(x, out)| {
        let (value, array) = formula((x, Array { dim: dim.into(), data }));
        (*out, expected) = (value, array.data);
    })
    .unwrap();
    assert_same(&b.download(&out).unwrap(), &expected);
}

/// The array cropped, or padded with zeros, along each axis.
fn resized<T: Element>((mut var, mut array): Twin<T>, dim: &[usize]) -> Twin<T> {
    for (axis, &len) in dim.iter().enumerate() {
        var = var.pad(axis, 0, len.saturating_sub(array.dim[axis])).slice_axis(axis, ..len);
        array = array.along(axis, len, Some);
    }
    (var, array)
}

fn chains_of_moves<B: Backend>(b: &B) {
    fn of<B: Backend, T: Floating>(b: &B, rng: &mut Rng, negated: fn(Twin<T>) -> Twin<T>) {
        let dims: [&[usize]; 5] = [&[300, 45], &[7, 41, 70], &[3, 9001], &[40_000], &[530, 130]];
        let dim = dims[rng.usize(..scaled(5, 2))];
        println!("seed {}: {dim:?}", rng.get_seed());
        check(b, dim, |mut twin: Twin<T>| {
            for _ in 0..rng.usize(1..4) {
                let moved = moves::any(&twin, rng.usize(..dim.len()), rng);
                if moved.1.dim.len() == dim.len() {
                    twin = if rng.u8(..4) == 0 { negated(moved) } else { moved };
                }
            }
            resized(twin, dim)
        });
    }
    let rng = &mut Rng::with_seed(3);
    for _ in 0..scaled(60, 2) {
        of::<B, f32>(b, rng, |(var, array)| (-var, array.map(|x| -x)));
        of::<B, Complex64>(b, rng, |(var, array)| (-var, array.map(|x| -x)));
    }
}

fn rows_that_indices_pick<B: Backend>(b: &B) {
    let rng = &mut Rng::with_seed(5);
    for (count, len) in [(1000, 8), (700, 19), (5, scaled(20_000, 300))] {
        // Some are out of range, and give zeros.
        let picks = Vec::from_iter((0..count).map(|_| rng.i32(-2..12)));
        let table = Array { dim: vec![10, len], data: vector::<f32>(10 * len, Kind::Uniform, rng) };
        let (x, indices) = (b.upload(&table.data).unwrap(), b.upload(&picks).unwrap());
        let mut out = b.upload(&vec![1.0_f32; count * len]).unwrap();
        let rows = out.view_mut().shaped([count, len]).unwrap();
        b.fuse((x.view().shaped([10, len]).unwrap(), &indices, rows), |(x, indices, out)| {
            *out = x.take(0, indices)
        })
        .unwrap();
        let expected = table.along(0, count, |k| picks[k].try_into().ok());
        assert_same(&b.download(&out).unwrap(), &expected.data);
    }
}

/// Padding a flattened matrix moves an edge to a place in only one of its rows.
fn edges_that_differ_by_row<B: Backend>(b: &B) {
    let (rows, len) = (9, 700);
    for skipped in [1, len - 1, 3 * len + 17] {
        check(b, &[rows, len], |(x, Array { dim, mut data }): Twin<f32>| {
            data.splice(..0, vec![0.0; skipped]);
            data.truncate(rows * len);
            let shifted = x.shaped([rows * len]).pad(0, skipped, 0).slice_axis(0, ..rows * len);
            let (var, array) = (shifted.shaped([rows, len]), Array { dim, data });
            (var.invert_axis(0), array.along(0, rows, |k| Some(rows - 1 - k)))
        });
    }
}
