//! Each tool, with whole, partial and three-dimensional blocks.

use crate::kernel;
use argand::*;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use argand_testing::scaled;

const BLOCKS: [[u32; 3]; 9] = [
    [1, 1, 1],
    [7, 1, 1],
    [32, 1, 1],
    [33, 1, 1],
    [100, 1, 1],
    [256, 1, 1],
    [1000, 1, 1],
    [1024, 1, 1],
    [5, 3, 7],
];
const GRID: [u32; 3] = [2, 1, 2];

/// Runs a tool at each block size, and hands `check` the block's size, the input and the output.
fn run<T: Element>(
    tool: &str,
    first: &[&dyn Argument],
    outputs: usize,
    check: impl Fn(usize, &[T], &[T]),
) {
    let (b, function) = kernel(&format!("{tool}_{}", T::KIND.name()));
    for block in BLOCKS {
        let threads = block.iter().product::<u32>() as usize;
        let values = vector::<T>(4 * threads, Kind::Spread, &mut fastrand::Rng::with_seed(4));
        let (x, out) = (b.upload(&values).unwrap(), b.zeros::<T>(outputs * values.len()).unwrap());
        // SAFETY: there is an input for each thread, and as many outputs as the kernel says.
        unsafe {
            b.launch(&function, Launch::new(GRID, block), &[first, &[&x, &out]].concat()).unwrap()
        };
        check(threads, &values, &b.download(&out).unwrap());
    }
}

#[test]
fn shuffles_fetch_from_the_right_lane() {
    fn shuffles<T: Element>() {
        run::<T>("shuffles", &[], 4, |threads, x, out| {
            let warps = x.chunks(threads).flat_map(|block| block.chunks(32));
            let expected = warps.flat_map(|warp| {
                let from = move |lane: usize| {
                    [5, lane + 3, lane.wrapping_sub(2), lane ^ 9]
                        .map(|source| *warp.get(source).unwrap_or(&warp[lane]))
                };
                (0..warp.len()).flat_map(from)
            });
            assert_same(out, &expected.collect::<Vec<_>>());
        });
    }
    shuffles::<f32>();
    shuffles::<f64>();
    shuffles::<Complex32>();
    shuffles::<Complex64>();
    shuffles::<ComplexF16>();
}

#[test]
fn sums_add_pairwise() {
    fn pairwise<N: ghost::Number>(values: &[N]) -> N {
        match values.split_at(values.len().next_power_of_two() / 2) {
            ([], [only]) => *only,
            (left, right) => pairwise(left) + pairwise(right),
        }
    }
    fn sums<N: ghost::Number>() {
        run::<N>("sums", &[&3_u32], 2, |threads, x, out| {
            let of_block = |block: &[N]| -> Vec<N> {
                block
                    .chunks(32)
                    .flat_map(|warp| [pairwise(warp), pairwise(block)].repeat(warp.len()))
                    .collect()
            };
            assert_same(out, &x.chunks(threads).flat_map(of_block).collect::<Vec<_>>());
        });
    }
    sums::<f32>();
    sums::<f64>();
    sums::<Complex32>();
    sums::<Complex64>();
}

#[test]
fn atomic_additions_are_all_counted() {
    fn atomics<T: Element>(number: fn(f32) -> T) {
        let (b, function) = kernel(&format!("atomics_{}", T::KIND.name()));
        let (x, out) = (b.upload(&[number(1.0); 4 * 50]).unwrap(), b.zeros::<T>(2).unwrap());
        // SAFETY: there is an input for each thread, and two outputs.
        unsafe { b.launch(&function, Launch::new(GRID, [50, 1, 1]), &[&x, &out]).unwrap() };
        assert_eq!(b.download(&out).unwrap(), [number(200.0); 2]);
    }
    fn complex<Z: ComplexFloat>(x: f32) -> Z {
        c32(x, -2.0 * x).cast()
    }
    atomics::<f32>(|x| x);
    atomics::<f64>(f64::from);
    atomics(complex::<Complex32>);
    atomics(complex::<Complex64>);
    atomics(complex::<ComplexF16>);
    atomics(complex::<ComplexBf16>);
}

#[test]
fn both_parts_of_a_sum_in_shared_memory_use_its_atomics() {
    for (kernel, opcode) in
        [("atomics_cf32(", "red.shared.add.f32"), ("atomics_cf64(", "red.shared.add.f64")]
    {
        let body = crate::PTX.split(".entry ").find(|entry| entry.starts_with(kernel)).unwrap();
        assert!(body.matches(opcode).count() >= 2, "{body}");
    }
}

#[test]
fn packs_pass_through_two_shared_arrays() {
    let (b, function) = kernel("reverse_packs");
    for block in BLOCKS {
        let per_block = 2 * block.iter().product::<u32>() as usize;
        let mut values: Vec<_> = (0..4 * per_block).map(|k| c32(k as f32, -1.0)).collect();
        let z = b.upload(&values).unwrap();
        // SAFETY: there is a pack for each thread.
        unsafe { b.launch(&function, Launch::new(GRID, block), &[&z]).unwrap() };
        values.chunks_mut(per_block).for_each(<[_]>::reverse);
        assert_eq!(b.download(&z).unwrap(), values);
    }
}

#[test]
fn the_grid_stride_loop_takes_each_index_once() {
    let (b, function) = kernel("visit");
    for (n, grid) in [(1000, GRID), (scaled((1 << 32) + 500, 5000), [40, 3, 11])] {
        let visits = b.zeros::<f32>(1000).unwrap();
        // SAFETY: there are 1000 counters.
        unsafe { b.launch(&function, Launch::new(grid, [5, 3, 7]), &[&n, &visits]).unwrap() };
        assert_eq!(b.download(&visits).unwrap(), [1.0; 1000]);
    }
}
