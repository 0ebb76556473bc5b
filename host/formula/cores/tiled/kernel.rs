//! A block's threads, running a program over a tile. They form a smaller box, which steps through it.

use super::{Tile, memory_order, tile_counts};
use crate::formula::cores::contract::{MOST_LOADED_WORDS, MOST_UNROLLED};
use crate::formula::kernel::{Batch, Exists, Places, Register, Run, WARP, Writer, emit, new};
use crate::formula::program::Program;
use crate::formula::types::{Dim, elements};

/// About the instructions that it takes to address one element of a tile.
const FINDING_COST: usize = 8;

/// The most elements that a thread takes at once, in a whole tile and in one that overhangs.
const MOST_AT_ONCE: usize = 24;
const MOST_GUARDED: usize = 6;

/// A program, positioned at the corner of a tile.
pub struct AtTile<'a> {
    tile: &'a Tile,
    /// The tile's address.
    start: Register,
    corner: Places<'a>,
    /// How many elements exist from the corner on, along each side that may reach beyond the end.
    limits: Vec<Option<Register>>,
    /// From this index along axis 1 on, axis 0 has one element fewer.
    pub shorter_from: Option<Register>,
}

/// An index along a side of a tile: a register plus a constant. Keeping the constant apart lets a thread's elements
/// share an address register.
#[derive(Clone, Copy)]
struct Index {
    word: Register,
    constant: usize,
    /// Whether it may lie beyond the side.
    may_overhang: bool,
}

/// What is done with a batch, given the address and the guard of each of its elements in the tile.
type Visit<'v, 'a> =
    &'v mut dyn FnMut(&mut Writer, &AtTile<'a>, &Batch<'a>, &[(Register, Option<Register>)]);

/// How threads go through a tile.
struct Sweep<'s, 'a> {
    at: &'s AtTile<'a>,
    /// The tile's sides, less what always lies beyond the program's space, and the threads along each.
    sides: Dim,
    threads: Dim,
    /// The most elements that a thread takes at once.
    most: usize,
}

/// Arranges the threads into the box that covers a tile in the fewest turns, and gives its sides and the turns. Along
/// the fastest axes, the threads take whole lines or whole warps.
pub fn box_of_threads(sides: &[usize], order: &[usize], threads: usize) -> (Dim, usize) {
    let Some((&axis, slower)) = order.split_first() else {
        return (sides.iter().map(|_| 1).collect(), 1);
    };
    let side = sides.get(axis).map_or(1, |&side| side);
    let warps = (WARP..side.min(threads)).step_by(WARP).rev();
    let with = |own: usize| {
        let (mut lens, turns) = box_of_threads(sides, slower, threads / own);
        lens.get_mut(axis).into_iter().for_each(|len| *len = own);
        (lens, turns * side.div_ceil(own))
    };
    [side.min(threads)]
        .into_iter()
        .chain(warps)
        .map(with)
        .min_by_key(|own| own.1)
        .expect("there is one")
}

impl Writer {
    /// The corner of the tile with this number, and its index in the grid of tiles. Tiles are numbered in the order of
    /// the program's memory.
    pub fn corner_of(
        &mut self,
        number: Register,
        program: &Program,
        sides: &[usize],
    ) -> (Vec<Register>, Vec<Register>) {
        let (counts, order) = (tile_counts(&program.dim, sides), memory_order(program));
        let number = new!(self, Long, "cvt.u64.u32 {number}");
        let moving = Vec::from_iter(order.into_iter().filter(|&axis| counts[axis] > 1));
        let mut tiles = vec![new!(self, Long, "mov.u64 0"); counts.len()];
        let found =
            self.coordinates(0, &Vec::from_iter(moving.iter().map(|&axis| counts[axis])), number);
        moving.into_iter().zip(found).for_each(|(axis, tile)| tiles[axis] = tile);
        let corner = |(axis, tile)| {
            new!(self, Long, "mul.lo.u64 {tile}, {}", sides.get(axis).map_or(1, |&side| side))
        };
        (tiles.iter().enumerate().map(corner).collect(), tiles)
    }

    /// Positions a program at a tile. Along every axis from `first_aligned` on, the corner must be a multiple of the
    /// tile's side.
    pub fn at_tile<'a>(
        &mut self,
        program: &'a Program,
        (tile, start): (&'a Tile, Register),
        corner: &[Register],
        first_aligned: usize,
    ) -> AtTile<'a> {
        let limit = |(axis, &side): (usize, &usize)| {
            let len = program.dim[axis];
            let is_ragged = len > side && !len.is_multiple_of(side);
            let may_overhang = side > 1 && (axis < first_aligned || is_ragged);
            (may_overhang || axis == 0 && first_aligned > 0).then(|| {
                let len = self.known(format!("n{axis}"), len as u64);
                self.left(corner[axis], len)
            })
        };
        let (limits, starts) =
            (tile.sides.iter().enumerate().map(limit).collect(), self.starts(program));
        AtTile {
            tile,
            start,
            corner: self.at(&starts, corner.iter().enumerate()),
            limits,
            shorter_from: None,
        }
    }

    /// Fills each tile with what its program yields.
    pub fn fill_tiles(&mut self, tiles: &[&AtTile], threads: usize) {
        self.sweep_tiles(tiles, threads, &mut |this, at, batch, addresses| {
            let (line, bytes) = (at.corner.program.yields[0], at.tile.element_bytes);
            for (values, &(address, guard)) in this.load_and_run(batch, &[]).iter().zip(addresses) {
                this.store_shared_bytes(address, &values[line], bytes, guard);
            }
        });
    }

    /// Runs the program on the results in the tile.
    pub fn drain_tile(&mut self, at: &AtTile, threads: usize) {
        self.sweep_tiles(&[at], threads, &mut |this, at, batch, addresses| {
            let result = |&(address, guard)| {
                vec![this.load_shared_if(address, at.tile.element_bytes, guard)]
            };
            let results = Vec::from_iter(addresses.iter().map(result));
            this.load_and_run(batch, &results);
        });
    }

    /// The batch of one element of a tile.
    pub fn element_of<'a>(&mut self, at: &AtTile<'a>, place: &[Register]) -> Batch<'a> {
        let place = Vec::from_iter(place.iter().map(|&word| Index {
            word,
            constant: 0,
            may_overhang: true,
        }));
        Batch { runs: vec![self.visit(at, &place).0], lanes: 1, axis: 0 }
    }

    /// The address of a tile's element.
    pub fn address_in(&mut self, tile: &Tile, start: Register, place: &[Register]) -> Register {
        let terms = place.iter().zip(&tile.pitches);
        terms.fold(start, |sum, (index, pitch)| {
            new!(self, Word, "mad.lo.u32 {index}, {}, {sum}", pitch * tile.element_bytes)
        })
    }

    /// Splits the thread's number into an index along each of these axes, the fastest first.
    pub fn thread_place(&mut self, lens: &[usize]) -> Vec<Register> {
        let mut rest = new!(self, Word, "mov.u32 %tid.x");
        let digit = |&len: &usize| {
            let (quotient, digit) = self.divided(rest, len);
            rest = quotient;
            digit
        };
        lens.iter().map(digit).collect()
    }

    /// Visits every element of the tiles. Tiles that are wholly in bounds get unpredicated code, because `ptxas` would
    /// keep only a few predicated loads in flight.
    fn sweep_tiles<'a>(&mut self, tiles: &[&AtTile<'a>], threads: usize, each: Visit<'_, 'a>) {
        let mut are_whole = None;
        for (at, (axis, limit)) in
            tiles.iter().flat_map(|at| at.limits.iter().enumerate().map(move |own| (at, own)))
        {
            let side = at.tile.sides[axis].min(at.corner.program.dim[axis])
                + usize::from(axis == 0 && at.shorter_from.is_some());
            let reaches = limit.map(|limit| new!(self, Flag, "setp.ge.s32 {limit}, {side}"));
            are_whole = self.both(are_whole, reaches);
        }
        let mut sweep_all = |this: &mut Self, are_whole: bool| {
            for &at in tiles {
                let whole = AtTile {
                    limits: vec![None; at.limits.len()],
                    shorter_from: None,
                    corner: at.corner.clone(),
                    ..*at
                };
                let (at, at_once) =
                    if are_whole { (&whole, MOST_AT_ONCE) } else { (at, MOST_GUARDED) };
                this.sweep_batches(at, threads, at_once, each);
            }
        };
        match are_whole {
            Some(are_whole) => self.either(are_whole, sweep_all),
            None => sweep_all(self, true),
        }
    }

    fn sweep_batches<'a>(
        &mut self,
        at: &AtTile<'a>,
        threads: usize,
        at_once: usize,
        each: Visit<'_, 'a>,
    ) {
        let program = at.corner.program;
        let sides = &Dim::from_iter(
            at.tile.sides.iter().zip(&program.dim).map(|(&side, &len)| side.min(len)),
        );
        let order =
            Dim::from_iter(memory_order(program).into_iter().filter(|&axis| axis < sides.len()));
        let words: usize = program.reads().map(|(k, _)| program.cursors[k].bytes.div_ceil(4)).sum();
        let most = (MOST_UNROLLED / (program.cost() + FINDING_COST))
            .min(MOST_LOADED_WORDS / 2 / words.max(1));
        let sweep = Sweep {
            at,
            sides: sides.clone(),
            threads: box_of_threads(sides, &order, threads).0,
            most: most.clamp(1, at_once),
        };

        let digits =
            self.thread_place(&Vec::from_iter(order.iter().map(|&axis| sweep.threads[axis])));
        let mut first =
            vec![Index { word: digits[0], constant: 0, may_overhang: false }; sides.len()];
        order.iter().zip(digits).for_each(|(&axis, word)| first[axis].word = word);
        if elements(&sweep.threads) == threads {
            return self.step_through(&sweep, &order, vec![first], each);
        }
        let thread = new!(self, Word, "mov.u32 %tid.x");
        let takes_part = new!(self, Flag, "setp.lt.u32 {thread}, {}", elements(&sweep.threads));
        self.when(takes_part, |this| this.step_through(&sweep, &order, vec![first], each));
    }

    /// Repeats `places` along each of these axes, to cover the tile. The fastest axes are unrolled, and the others
    /// become loops.
    fn step_through<'a>(
        &mut self,
        sweep: &Sweep<'_, 'a>,
        axes: &[usize],
        places: Vec<Vec<Index>>,
        each: Visit<'_, 'a>,
    ) {
        let Some((&axis, slower)) = axes.split_first() else {
            let (runs, addresses): (_, Vec<_>) =
                places.iter().map(|place| self.visit(sweep.at, place)).unzip();
            return each(self, sweep.at, &Batch { runs, lanes: 1, axis: 0 }, &addresses);
        };
        let (side, step) = (sweep.sides[axis], sweep.threads[axis]);
        let rounds = side.div_ceil(step).div_ceil(sweep.most / places.len());
        let at_once = side.div_ceil(step).div_ceil(rounds);
        let word = new!(self, Word, "mov.u32 {}", places[0][axis].word);
        let moved = |(turn, place): (usize, &Vec<Index>)| {
            let (mut place, furthest) = (place.clone(), ((rounds - 1) * at_once + turn + 1) * step);
            place[axis] = Index { word, constant: turn * step, may_overhang: furthest > side };
            place
        };
        let places = (0..at_once)
            .flat_map(|turn| places.iter().map(move |place| (turn, place)))
            .map(moved)
            .collect();
        if rounds == 1 {
            return self.step_through(sweep, slower, places, each);
        }
        self.repeat(word, side, |this| {
            this.step_through(sweep, slower, places, each);
            emit!(this, "add.u32 {word}, {word}, {}", at_once * step);
        });
    }

    /// The program's run at one element of the tile, and that element's shared-memory address and predicate.
    fn visit<'a>(
        &mut self,
        at: &AtTile<'a>,
        place: &[Index],
    ) -> (Run<'a>, (Register, Option<Register>)) {
        let (tile, words) = (at.tile, Vec::from_iter(place.iter().map(|index| index.word)));
        let places = words
            .iter()
            .enumerate()
            .fold(at.corner.clone(), |places, (axis, &word)| self.nudged(&places, axis, word));
        let constants =
            place.iter().map(|index| index.constant).enumerate().filter(|own| own.1 > 0);
        let (places, address) =
            (self.at(&places, constants.clone()), self.address_in(tile, at.start, &words));
        let further: usize =
            constants.map(|(axis, steps)| steps * tile.pitches[axis] * tile.element_bytes).sum();

        let mut guard = None;
        for (axis, (limit, index)) in at.limits.iter().zip(place).enumerate() {
            let side = tile.sides[axis].min(at.corner.program.dim[axis]);
            let Some(mut limit) =
                limit.or_else(|| index.may_overhang.then(|| new!(self, Word, "mov.u32 {side}")))
            else {
                continue;
            };
            if let Some(first) = at.shorter_from.filter(|_| axis == 0) {
                let phase = new!(self, Word, "add.u32 {}, {}", words[1], place[1].constant);
                let is_shorter = new!(self, Flag, "setp.ge.s32 {phase}, {first}");
                let less = new!(self, Word, "selp.b32 1, 0, {is_shorter}");
                limit = new!(self, Word, "sub.s32 {limit}, {less}");
            }
            let limit = new!(self, Word, "min.s32 {limit}, {side}");
            let left = new!(self, Word, "sub.s32 {limit}, {}", index.word);
            let exists = new!(self, Flag, "setp.gt.s32 {left}, {}", index.constant);
            guard = self.both(guard, Some(exists));
        }
        let run = Run { places, exists: guard.map_or(Exists::All, Exists::If) };
        (run, (new!(self, Word, "add.u32 {address}, {further}"), guard))
    }
}
