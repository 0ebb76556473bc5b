//! The kernel of a pass whose inputs run across its outputs.
//!
//! A block takes a tile of axes 0 and 1. It loads the turned inputs along axis 1 into shared memory,
//! and then works along axis 0, so that every access is to adjacent elements.

use super::Geometry;
use super::memory::Places;
use super::program::{Batch, Loaded};
use super::writer::{Register, Writer, emit, new};
use crate::formula::TILE;
use argand_kernels::skeleton::THREADS;

/// A spare word after each 32 puts the elements of a column in different banks.
const PADDED: usize = TILE + TILE / 32;

/// A thread's elements of a tile, which keep their place along one axis and step along the other.
struct Route {
    /// Its first element, within the tile.
    at: [Register; 2],
    slow: usize,
    step: Register,
}

impl Writer<'_> {
    pub fn tiles(&mut self, width: usize, turned: &[usize]) -> Geometry {
        let (pass, sides) = (self.pass, [width, TILE / width]);
        let counts: Vec<_> = pass
            .kept
            .iter()
            .enumerate()
            .map(|(axis, len)| len.div_ceil(*sides.get(axis).unwrap_or(&1)))
            .collect();
        let block = new!(self, Word, "mov.u32 %ctaid.x");
        let block = new!(self, Long, "cvt.u64.u32 {block}");
        let (mut coordinates, mut bits, mut left) =
            (self.coordinates(0, &counts, block), Vec::new(), Vec::new());
        for axis in 0..2 {
            let side = self.known(format!("side_bits{axis}"), sides[axis].ilog2().into());
            bits.push(new!(self, Word, "cvt.u32.u64 {side}"));
            coordinates[axis] = new!(self, Long, "shl.b64 {}, {}", coordinates[axis], bits[axis]);
            let len = self.known(format!("whole_len{axis}"), pass.kept[axis] as u64);
            left.push(self.left(coordinates[axis], len));
        }
        let starts = self.starts();
        let corner = coordinates
            .iter()
            .enumerate()
            .fold(starts, |places, (axis, steps)| self.stepped(&places, axis, steps));
        let stages: Vec<_> = turned
            .iter()
            .map(|&cursor| self.shared(PADDED * pass.cursors[cursor].bytes.div_ceil(4)))
            .collect();

        let route = self.route(&bits, 1);
        let (mut places, step) = self.route_start(&corner, &route);
        let mut held = Vec::new();
        for _ in 0..TILE / THREADS {
            let (exists, offset) =
                (self.is_inside(&route, &left), self.staged_offset(&route, bits[0]));
            for (&k, &stage) in turned.iter().zip(&stages) {
                let cursor = pass.cursors[k];
                held.push((
                    stage,
                    offset,
                    self.load(places[k], cursor.bytes, cursor.width(0, 1), Some(exists)),
                ));
            }
            places = self.stepped(&places, route.slow, step);
            emit!(self, "add.u32 {0}, {0}, {1}", route.at[route.slow], route.step);
        }
        for (stage, offset, words) in held {
            let address = new!(self, Word, "add.u32 {stage}, {offset}");
            words.iter().enumerate().for_each(|(k, word)| {
                emit!(self, "st.shared.b32 [{address}+{}], {word}", 4 * k * PADDED)
            });
        }
        emit!(self, "barrier.sync 0");

        let route = self.route(&bits, 0);
        let (places, step) = self.route_start(&corner, &route);
        let places: Places =
            places.iter().map(|place| new!(self, Long, "mov.b64 {place}")).collect();
        let (height, is_across) = (
            new!(self, Word, "shl.b32 1, {}", bits[1]),
            new!(self, Flag, "setp.lt.s32 {}, {}", route.at[0], left[0]),
        );
        let height = new!(self, Word, "min.s32 {height}, {}", left[1]);
        let height = new!(self, Word, "selp.b32 {height}, 0, {is_across}");
        let offset = self.staged_offset(&route, bits[0]);
        self.repeat(route.at[1], height, |this| {
            let mut loaded = Loaded::default();
            for (&k, stage) in turned.iter().zip(&stages) {
                let address = new!(this, Word, "add.u32 {stage}, {offset}");
                let word = |word: usize| {
                    new!(this, Word, "ld.shared.b32 [{address}+{}]", 4 * word * PADDED)
                };
                loaded.insert(
                    (k, places[k]),
                    vec![(0..pass.cursors[k].bytes.div_ceil(4)).map(word).collect()],
                );
            }
            let batch = Batch::single(places.clone());
            this.load_batch(&pass.each, &batch, &mut loaded);
            this.run_batch(&pass.each, &batch, &loaded, &[]);
            for (place, next) in places.iter().zip(this.stepped(&places, 1, step)) {
                emit!(this, "mov.b64 {place}, {next}");
            }
            emit!(this, "add.u32 {0}, {0}, {1}", route.at[1], route.step);
            emit!(this, "add.u32 {offset}, {offset}, {}", 4 * (THREADS + THREADS / 32));
        });
        Geometry::new([counts.iter().product(), 1], [THREADS, 1], None)
    }

    /// Neighbouring threads are neighbours along axis `fast`.
    fn route(&mut self, bits: &[Register], fast: usize) -> Route {
        let thread = new!(self, Word, "mov.u32 %tid.x");
        let line = new!(self, Word, "shr.u32 {thread}, {}", bits[fast]);
        let line_start = new!(self, Word, "shl.b32 {line}, {}", bits[fast]);
        let along = new!(self, Word, "sub.u32 {thread}, {line_start}");
        let step = new!(self, Word, "shr.u32 {THREADS}, {}", bits[fast]);
        Route { at: if fast == 0 { [along, line] } else { [line, along] }, slow: 1 - fast, step }
    }

    /// The cursors at its first element, and its step in 64 bits.
    fn route_start(&mut self, corner: &Places, route: &Route) -> (Places, Register) {
        let [down, across, step] = [route.at[0], route.at[1], route.step]
            .map(|word| new!(self, Long, "cvt.u64.u32 {word}"));
        let places = self.stepped(corner, 0, down);
        (self.stepped(&places, 1, across), step)
    }

    fn is_inside(&mut self, Route { at, .. }: &Route, left: &[Register]) -> Register {
        let first = new!(self, Flag, "setp.lt.s32 {}, {}", at[0], left[0]);
        new!(self, Flag, "setp.lt.and.s32 {}, {}, {first}", at[1], left[1])
    }

    /// The byte of a stage at which the route's element has its first word.
    fn staged_offset(&mut self, Route { at, .. }: &Route, width_bits: Register) -> Register {
        let line = new!(self, Word, "shl.b32 {}, {width_bits}", at[1]);
        let element = new!(self, Word, "add.u32 {line}, {}", at[0]);
        let spare = new!(self, Word, "shr.u32 {element}, 5");
        let padded = new!(self, Word, "add.u32 {element}, {spare}");
        new!(self, Word, "shl.b32 {padded}, 2")
    }
}
