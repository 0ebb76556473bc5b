//! The elementwise kernels. Both are correct for any grid and block size.

use super::{Call, Wanted, packs_are_aligned, unrolled};
use crate::{Elements, Operation, arch};

const CACHE_LINE: usize = 128;

/// Contiguous operands. A thread takes `PACKS` packs of `LANES` elements, each in one access.
///
/// Packs are counted from the cache line in which the first output starts, so a slice that starts
/// anywhere is stored in whole lines. The ragged ends, and operands that are misaligned even
/// so, move one element at a time, but share the one copy of the operation's body.
#[inline(always)]
pub unsafe fn map_packed<Op, I, O, const LANES: usize, const PACKS: usize>(
    call: &Call<Op::Coefficients>,
) where
    Op: Operation<I, O>,
    I: Elements,
    O: Elements,
{
    let ([_, thread_y, thread_z], [_, block_y, block_z]) =
        (arch::thread_index(), arch::block_index());
    if thread_y | thread_z | block_y | block_z != 0 {
        return;
    }
    let n = call.rows;
    let wanted = Op::inputs_wanted(call.values);
    let lead = call.outputs[0].address.addr() % CACHE_LINE / O::KINDS[0].size();
    let inputs_aligned = packs_are_aligned::<I>(call.inputs, lead.wrapping_neg(), LANES);
    let outputs_aligned = packs_are_aligned::<O>(call.outputs, lead.wrapping_neg(), LANES);
    // Rows before the first wrap around, so one comparison with a limit finds the whole packs.
    // A costly operation saves the second comparison.
    let limit = |aligned: bool| if aligned { n.saturating_sub(LANES - 1) } else { 0 };
    let (load_below, store_below) = match const { Op::SIGNATURE.is_costly() } {
        true => (limit(inputs_aligned & outputs_aligned), limit(inputs_aligned & outputs_aligned)),
        false => (limit(inputs_aligned), limit(outputs_aligned)),
    };

    let threads = arch::block_size()[0];
    let tile = threads * (LANES * PACKS) as u32;
    let in_tile = arch::thread_index()[0] * LANES as u32;
    let mut position = arch::block_index()[0] as usize * tile as usize + in_tile as usize;
    loop {
        let start = arch::opaque(position).wrapping_sub(lead);
        let first_row =
            |pack: usize| start.wrapping_add((threads * (pack * LANES) as u32) as usize);

        let inputs: [[I; LANES]; PACKS] = unrolled(
            #[inline(always)]
            |pack| {
                let first = first_row(pack);
                if first < load_below {
                    // SAFETY: the pack is in range and aligned.
                    return unsafe { I::load(call.inputs, wanted, first, 0) };
                }
                // SAFETY: the call is valid, and rows out of range are not read.
                unrolled(
                    #[inline(always)]
                    |lane| unsafe {
                        load_or_zero(call, wanted, arch::opaque(first.wrapping_add(lane)), 0)
                    },
                )
            },
        );
        position = arch::opaque(position + arch::grid_size()[0] as usize * tile as usize);
        if const { Op::SIGNATURE.is_costly() } && position < n {
            // Memory keeps streaming while this pass computes.
            for (input, kind) in call.inputs.iter().zip(I::KINDS) {
                arch::prefetch(input.address.wrapping_add(position * kind.size()));
            }
        }
        unrolled::<(), PACKS>(
            #[inline(always)]
            |pack| {
                let first = first_row(pack);
                let row = |lane: usize| first.wrapping_add(lane);
                let outputs: [O; LANES] = unrolled(
                    #[inline(always)]
                    |lane| Op::apply(call.values, inputs[pack][lane], row(lane) as u64).0,
                );
                if first < store_below {
                    // SAFETY: the pack is in range and aligned.
                    return unsafe { O::store(outputs, call.outputs, first, 0) };
                }
                unrolled::<(), LANES>(
                    #[inline(always)]
                    |lane| {
                        let row = arch::opaque(row(lane));
                        if row < n {
                            // SAFETY: the row is in range.
                            unsafe { O::store([outputs[lane]], call.outputs, row, 0) };
                        }
                    },
                );
            },
        );
        if position >= n + lead {
            return;
        }
    }
}

/// Any strides. Threads spread over columns in x, and over rows in y and z.
///
/// A thread stays in one column, so it reads that column's coefficients once and divides nothing.
/// The host shapes the block to the layout: one column wide where columns are contiguous.
#[inline(always)]
pub unsafe fn map_strided<Op, I, O, const ROWS: usize>(call: &Call<Op::Coefficients>)
where
    Op: Operation<I, O>,
    I: Elements,
    O: Elements,
{
    let ([thread_x, thread_y, thread_z], [width, height, _]) =
        (arch::thread_index(), arch::block_size());
    let ([block_x, block_y, block_z], [grid_x, grid_y, grid_z]) =
        (arch::block_index(), arch::grid_size());
    if thread_z != 0 {
        return;
    }
    let tile = (height * ROWS as u32) as usize;
    let mut column = block_x as usize * width as usize + thread_x as usize;
    while column < call.columns {
        // SAFETY: the column is in range.
        let coefficients = unsafe { call.coefficients(column) };
        let wanted = Op::inputs_wanted(coefficients);
        let mut first = (block_z * grid_y + block_y) as usize * tile + thread_y as usize;
        while first < call.rows {
            let row = |k: usize| arch::opaque(first + (k as u32 * height) as usize);
            // SAFETY: the call is valid, and rows out of range are not read.
            let inputs: [I; ROWS] = unrolled(
                #[inline(always)]
                |k| unsafe { load_or_zero(call, wanted, row(k), column) },
            );
            unrolled::<(), ROWS>(
                #[inline(always)]
                |k| {
                    if row(k) < call.rows {
                        let (outputs, _) = Op::apply(coefficients, inputs[k], row(k) as u64);
                        // SAFETY: the row is in range.
                        unsafe { O::store([outputs], call.outputs, row(k), column) };
                    }
                },
            );
            first = arch::opaque(first + (grid_y * grid_z) as usize * tile);
        }
        column = arch::opaque(column + grid_x as usize * width as usize);
    }
}

#[inline(always)]
unsafe fn load_or_zero<C, I: Elements>(
    call: &Call<C>,
    wanted: Wanted,
    row: usize,
    column: usize,
) -> I {
    let wanted = unrolled(
        #[inline(always)]
        |k| Some((row < call.rows) & (wanted[k] != Some(false))),
    );
    // SAFETY: a row out of range is not wanted, and the caller vouches for the column.
    unsafe { I::load::<1>(call.inputs, wanted, row, column)[0] }
}
