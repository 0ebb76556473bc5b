//! The loops of a pass that has no collective. The constants here were tuned on an H100 and an H200.

mod staged;
mod sweep;
mod tiles;

use super::{Loop, Site};
use crate::formula::program::{PACK_BYTES, Program};
use crate::formula::types::Dim;
use staged::Staged;
use sweep::Sweep;
use tiles::Tiles;

pub fn arranged(program: Program) -> Box<dyn Loop> {
    match Tiles::of(in_memory_order(program)).map_err(|program| Staged::of(*program)) {
        Ok(tiles) => Box::new(tiles),
        Err(Ok(staged)) => Box::new(staged),
        Err(Err(program)) => Box::new(Sweep::of(*program)),
    }
}

/// Reorders a program's axes with the fastest in memory first, and merges those that can be merged.
pub fn in_memory_order(mut program: Program) -> Program {
    // Scattered stores cost more than scattered loads, so the outputs choose the order of the axes.
    let leading: Vec<_> =
        program.writes().chain(program.reads().map(|(cursor, _)| cursor)).collect();
    program.reorder(&program.fastest_first(0..program.dim.len(), &leading));
    for axis in (1..program.dim.len()).rev() {
        if program.can_merge(axis - 1) {
            program.merge(axis - 1);
        }
    }
    program
}

/// A new temporary of at least `bytes`, and the loop that fills it with zeros.
pub fn cleared(bytes: u128, site: &mut Site) -> (usize, Box<dyn Loop>) {
    let packs = bytes.div_ceil(PACK_BYTES as u128);
    let temporary = site.new_temporary(packs * PACK_BYTES as u128);
    let dim = Dim::from_iter([packs.try_into().unwrap_or(usize::MAX)]);
    let mut program = Program { dim, ..Program::default() };
    program.store_zeros(temporary, PACK_BYTES);
    (temporary, arranged(program))
}
