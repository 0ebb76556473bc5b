//! The arithmetic of views and the overlap check, against lists of indices. Neither needs a GPU.

use argand::*;
use argand_testing::scaled;
use fastrand::Rng;
use std::collections::BTreeSet;

type Grid = Vec<Vec<u32>>;

/// A view's elements by row, where each element holds its own index.
fn grid<A: Access>(view: &ViewOf<Cpu, u32, A>) -> Grid {
    (0..view.shape().0)
        .map(|row| Cpu::new().download(&view.view().row(row).unwrap()).unwrap())
        .collect()
}

#[test]
fn cuts_name_the_elements_that_they_should() {
    let values: Vec<u32> = (0..12).collect();
    let all = values.as_view();
    let vector = |view: View<Cpu, u32>| grid(&view).concat();
    assert_eq!(vector(all.slice(2..5).unwrap()), [2, 3, 4]);
    assert_eq!(vector(all.strided(3, 4).unwrap()), [0, 4, 8]);
    assert_eq!(vector(all.strided(3, -4).unwrap()), [8, 4, 0]);
    assert_eq!(vector(all.slice(1..).unwrap().strided(3, 0).unwrap()), [1, 1, 1]);
    let (even, odd) = all.slice(..5).unwrap().reversed().split_even_odd();
    assert_eq!((vector(even), vector(odd)), (vec![4, 2, 0], vec![3, 1]));

    let block = all.block(2, 3, 4, Layout::ColumnMajor).unwrap();
    assert_eq!(grid(&block), [[0, 4, 8], [1, 5, 9]]);
    assert_eq!(grid(&all.block(2, 3, 4, Layout::RowMajor).unwrap()), [[0, 1, 2], [4, 5, 6]]);
    assert_eq!(grid(&block.transposed()), [[0, 1], [4, 5], [8, 9]]);
    assert_eq!(block.into_columns().map(vector).collect::<Grid>(), [[0, 1], [4, 5], [8, 9]]);
    assert_eq!(grid(&block.split_columns_at(1).unwrap().1), [[4, 8], [5, 9]]);
    assert_eq!(grid(&block.split_at(1).unwrap().1), [[1, 5, 9]]);
    assert_eq!(grid(&block.column(2).unwrap().broadcast(2).unwrap()), [[8, 8], [9, 9]]);
    assert_eq!((block.shape(), block.strides(), block.len()), ((2, 3), (1, 4), 6));
}

#[test]
fn bad_cuts_are_refused_when_they_are_made() {
    let mut values = [Complex32::ZERO; 12];
    let mut all = values.as_view_mut();
    let why = |result: Result<ViewMut<Cpu, Complex32>>| result.unwrap_err().to_string();
    assert_eq!(why(all.view_mut().slice(3..13)), "the view needs 3..13, but only 0..12 exists");
    assert_eq!(why(all.view_mut().strided(5, -3)), "the view needs 0..13, but only 0..12 exists");
    assert_eq!(
        why(all.view_mut().block(5, 2, 8, Layout::ColumnMajor)),
        "the view needs 0..13, but only 0..12 exists"
    );
    assert_eq!(
        why(all.view_mut().strided(2, 0)),
        "a stride of 0 names an output element twice; it must be at least 1"
    );
    assert_eq!(
        why(all.view_mut().block(2, 3, 2, Layout::RowMajor)),
        "a stride of 2 names an output element twice; it must be at least 3"
    );
    assert_eq!(
        all.view().broadcast(usize::MAX / 12).unwrap_err(),
        Error::TooLarge { rows: 12, columns: usize::MAX / 12 }
    );
}

#[test]
fn view_as_checks_size_alignment_and_stride() {
    let values = [c64(1, 2), c64(3, 4)];
    let parts = values.as_view().view_as::<f64>().unwrap();
    assert_eq!(Cpu::new().download(&parts).unwrap(), [1.0, 2.0, 3.0, 4.0]);
    let as_complex =
        |view: Result<View<Cpu, f64>>| view.unwrap().view_as::<Complex64>().map(|view| view.len());
    assert_eq!(as_complex(parts.slice(2..)), Ok(1));
    assert_eq!(
        as_complex(parts.slice(..3)),
        Err(Error::PartialElement { bytes: 24, kind: Complex64::KIND })
    );
    assert!(matches!(as_complex(parts.slice(1..3)), Err(Error::Misaligned { .. })));
    assert_eq!(as_complex(parts.strided(2, 2)), Err(Error::NotContiguous { stride: 2 }));
}

/// One cut at random, whose numbers are small or at the ends of their types.
fn cut<A: Access>(
    view: ViewOf<Cpu, u32, A>,
    rng: &mut Rng,
    wild: bool,
) -> Result<ViewOf<Cpu, u32, A>> {
    let mut number = || match rng.u8(..if wild { 12 } else { 8 }) {
        8 => usize::MAX - rng.usize(..3),
        9 => isize::MAX as usize + rng.usize(..3),
        10 => (1 << rng.u32(30..64)) + rng.usize(..2),
        11 => usize::MAX / rng.usize(2..9) + rng.usize(..2),
        _ => rng.usize(..7),
    };
    let (a, b, c) = (number(), number(), number());
    match rng.u8(..10) {
        0 => view.slice(a..),
        1 => view.slice(a..=b),
        2 => view.strided(a, b as isize),
        3 => view.strided(a, (b as isize).wrapping_neg()),
        4 => view.block(a, b, c, Layout::ColumnMajor),
        5 => view.block(a, b, c, Layout::RowMajor),
        6 => Ok(view.split_even_odd().1),
        7 => Ok(view.reversed()),
        8 => Ok(view.transposed()),
        _ => view.column(a),
    }
}

#[test]
fn no_chain_of_cuts_leaves_the_buffer_or_repeats_an_output() {
    let (mut rng, mut values) = (Rng::with_seed(7), (0..48).collect::<Vec<u32>>());
    let (start, mut checked) = (values.as_ptr().addr() as i128, 0);
    for _ in 0..scaled(300_000, 3000) {
        let (steps, seed) = (rng.usize(1..5), rng.u64(..));
        let mut cuts = Rng::with_seed(seed);
        if let Ok(view) =
            (0..steps).try_fold(values.as_view(), |view, _| cut(view, &mut cuts, true))
            && !view.is_empty()
        {
            let ((rows, columns), (down, across)) = (view.shape(), view.strides());
            for (row, column) in [(0, 0), (rows - 1, 0), (0, columns - 1), (rows - 1, columns - 1)]
            {
                let first = (view.as_ptr().addr() as i128 - start) / 4;
                assert!(
                    (0..48).contains(
                        &(first + row as i128 * down as i128 + column as i128 * across as i128)
                    ),
                    "{view:?}"
                );
            }
            checked += 1;
        }
        let mut cuts = Rng::with_seed(seed);
        if let Ok(view) =
            (0..steps).try_fold(values.as_view_mut(), |view, _| cut(view, &mut cuts, true))
        {
            let elements: BTreeSet<_> = Cpu::new().download(&view).unwrap().into_iter().collect();
            assert_eq!(elements.len(), view.len(), "{view:?}");
        }
    }
    assert!(checked > scaled(50_000, 500));
}

#[test]
fn the_overlap_check_is_exact() {
    let (mut rng, mut seen) = (Rng::with_seed(8), [0; 2]);
    let mut values = [0_u32; 48];
    let address = values.as_mut_ptr();
    // SAFETY: the array outlives the views, and calls on views that overlap are refused.
    let whole = || unsafe { ViewMut::<Cpu, u32>::from_raw_parts(address, 48).unwrap() };
    for _ in 0..scaled(400_000, 4000) {
        let mut view = || {
            (0..3).try_fold(whole().slice(rng.usize(..9)..)?, |view, _| cut(view, &mut rng, false))
        };
        let (Ok(x), Ok(y)) = (view(), view()) else { continue };
        let (rows, columns) = (x.shape().0.min(y.shape().0), x.shape().1.min(y.shape().1));
        let [x, mut y] =
            [x, y].map(|view| view.slice(..rows).unwrap().slice_columns(..columns).unwrap());
        Cpu::new().write(&(0..48).collect::<Vec<_>>(), &mut whole()).unwrap();
        let read = grid(&x).concat();
        let shared = grid(&y).concat().iter().any(|index| read.contains(index));
        assert_eq!(Cpu::new().copy(&x, &mut y).is_err(), shared, "{x:?} and {y:?}");
        seen[usize::from(shared)] += usize::from(x.len() > 2);
    }
    assert!(seen.iter().all(|&count| count > scaled(500, 2)), "{seen:?}");
}

#[test]
fn elements_of_different_sizes_overlap_by_bytes() {
    let mut values = [Complex64::ONE; 4];
    let address = values.as_mut_ptr();
    for (first, overlaps) in [(1, true), (2, false), (3, false), (4, true)] {
        // SAFETY: the array outlives the views, and calls on views that overlap are refused.
        let (x, parts) = unsafe {
            (
                View::<Cpu, _>::from_raw_parts(address, 4),
                ViewMut::<Cpu, f64>::from_raw_parts(address.cast(), 8),
            )
        };
        let mut out = parts
            .unwrap()
            .slice(first..)
            .unwrap()
            .strided(2, if overlaps { 1 } else { 4 })
            .unwrap();
        assert_eq!(
            Cpu::new().map(op::Re, &x.unwrap().strided(2, 2).unwrap(), &mut out).is_err(),
            overlaps,
            "{first}"
        );
    }
}
