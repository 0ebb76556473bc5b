//! A pass with no core. The numbers here were measured on an H100 and an H200.

mod sweep;
mod tiles;

use super::Loop;
use crate::formula::program::Program;
use sweep::Sweep;
use tiles::Tiles;

pub fn arranged(mut program: Program) -> Box<dyn Loop> {
    // Scattered stores cost more than scattered loads, so the outputs choose the order of the axes.
    let leading: Vec<_> =
        program.writes().chain(program.reads().map(|(cursor, _)| cursor)).collect();
    program.reorder(&program.fastest_first(0..program.dim.len(), &leading));
    for axis in (1..program.dim.len()).rev() {
        if program.can_merge(axis - 1) {
            program.merge(axis - 1);
        }
    }
    match Tiles::of(program) {
        Ok(tiles) => Box::new(tiles),
        Err(program) => Box::new(Sweep::of(*program)),
    }
}
