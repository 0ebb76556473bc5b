//! A scan on the CPU. A thread goes along a few lines at a time, and keeps of each only the nodes that it will still need.

use super::Scanning;
use crate::formula::cores::tiled::{Buffer, Mover, line_sides, place_of, runs_across, tile_counts};
use crate::formula::interpreter::{Context, Space};
use crate::formula::types::{Dim, elements};
use crate::loops::call::with_fma;
use crate::loops::threads;
use argand_kernels::formula::scans::{SEGMENT, Scan};

/// About the elements of a tile, and the most lines that it takes side by side.
const TILE_ELEMENTS: usize = 256 * SEGMENT;
const MOST_ACROSS: usize = 64;

/// A piece of a line. The scan replaces its terms by its results, in place.
pub struct Piece {
    terms: *mut u8,
    factors: *const u8,
    /// In bytes, from one factor to the next.
    factor_step: usize,
    len: usize,
    /// The number of its first segment, and of the line's last.
    first: usize,
    last: usize,
    /// The line's carry, and then a node for each level.
    state: *mut u8,
}

pub type Run = unsafe fn(&Piece);

/// A node of the scan's tree, and the carry that enters it.
#[repr(C, packed(4))]
struct Level<S: Scan> {
    before: S::Carry,
    node: S::Span,
}

/// # Safety
/// The plan was made for the context's arrays.
pub(super) unsafe fn run(scanning: &Scanning, context: &Context) {
    let (kind, dim) = (scanning.kind, &scanning.after().dim);
    let is_across = scanning.programs.iter().any(|program| runs_across(program, 1));
    let side_by_side = if is_across { dim[1].min(MOST_ACROSS) } else { 1 };
    let len = dim[0].min((TILE_ELEMENTS / side_by_side).next_multiple_of(SEGMENT));
    let sides = Dim::from_iter(
        [len].into_iter().chain(line_sides(&dim[1..], (TILE_ELEMENTS / len).max(side_by_side))),
    );
    let mut factor_sides = sides.clone();
    factor_sides[0] = if scanning.factors().is_some_and(|own| own.1) { len } else { 1 };
    let (counts, last) = (tile_counts(dim, &sides), (dim[0] - 1) / SEGMENT);
    let levels = 1 + (last + 1).next_power_of_two().ilog2() as usize + 1;
    let state_bytes = levels * (kind.carry_bytes + kind.span_bytes);

    let [before, after] =
        [&scanning.programs[0], scanning.after()].map(|program| Mover::new(program, &sides));
    let factors = scanning.factors().map(|(program, _)| Mover::new(program, &factor_sides));
    threads::share(elements(&counts[1..]), elements(&sides[1..]) * dim[0], &|groups| {
        let (mut before, mut after) = (before.runner(context), after.runner(context));
        let mut factors = factors.as_ref().map(|factors| factors.runner(context));
        let factor_bytes = kind.factor.map_or(0, |kind| kind.size());
        let (terms, factor_tile) =
            (Buffer::new(&sides, kind.term.size(), 0), Buffer::new(&factor_sides, factor_bytes, 0));
        let mut states = Space::new(elements(&sides[1..]) * state_bytes);
        let tiles = groups.start * counts[0]..groups.end * counts[0];
        for tile in tiles.take_while(|_| !context.is_stopped()) {
            let mut corner = place_of(tile, &counts, 0..counts.len());
            corner.iter_mut().zip(&sides).for_each(|(tile, side)| *tile *= side);
            let own = Dim::from_iter((0..3).map(|axis| sides[axis].min(dim[axis] - corner[axis])));
            // SAFETY: the caller's conditions, no two groups share a line, and the buffers have room for a tile.
            unsafe {
                before.run(&corner, &sides, &terms, &[]);
                factors
                    .iter_mut()
                    .for_each(|factors| factors.run(&corner, &factor_sides, &factor_tile, &[]));
                for line in 0..own[1] * own[2] {
                    let place = [0, line % own[1], line / own[1]];
                    (kind.run_on_cpu)(&Piece {
                        terms: terms.at(&place),
                        factors: factor_tile.at(&place),
                        factor_step: factor_tile.pitches[0],
                        len: own[0],
                        first: corner[0] / SEGMENT,
                        last,
                        state: states.address().add(line * state_bytes),
                    });
                }
                after.run(&corner, &sides, &terms, &[]);
            }
        }
    });
}

/// A [`Run`].
///
/// # Safety
/// The piece's arrays are valid, and the earlier pieces of its line have been run on the same state.
pub unsafe fn scan<S: Scan>(piece: &Piece) {
    let (terms, kept) = (piece.terms.cast::<S::Term>(), piece.state.cast::<S::Carry>());
    let levels = piece.state.cast::<Level<S>>().wrapping_add(1);
    // SAFETY: the caller's conditions, and the state has a level for each bit of a segment's number.
    with_fma(
        #[inline(always)]
        || unsafe {
            let element = |k: usize| match S::HAS_FACTORS {
                true => (*terms.add(k), *piece.factors.add(k * piece.factor_step).cast()),
                false => (*terms.add(k), Default::default()),
            };
            let mut entering = if piece.first == 0 { S::start() } else { kept.read_unaligned() };
            for (segment, start) in (piece.first..).zip((0..piece.len).step_by(SEGMENT)) {
                let (mut carry, (term, factor)) = (entering, element(start));
                let mut node = S::first(term, factor);
                (carry, *terms.add(start)) = S::step(carry, term, factor);
                for k in start + 1..piece.len.min(start + SEGMENT) {
                    let (term, factor) = element(k);
                    node = S::append(node, term, factor);
                    (carry, *terms.add(k)) = S::step(carry, term, factor);
                }
                if segment == piece.last {
                    return;
                }
                let (top, mut before) = (segment.trailing_ones() as usize, entering);
                for earlier in (0..top).map(|level| levels.add(level).read()) {
                    (node, before) = (S::join(earlier.node, node), earlier.before);
                }
                levels.add(top).write(Level { before, node });
                entering = S::skip(before, node);
            }
            kept.write_unaligned(entering);
        },
    )
}
