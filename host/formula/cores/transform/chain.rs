//! From a pass of transforms to its loop: the order of its axes, and how a block shares out its pencils.
//! None of this changes a bit.

use super::factors::{
    MOST_THREADS, REGISTERS, SPARE_REGISTERS, STAGE_INSTRUCTIONS, effort, held_words,
    room_for_elements, team_sizes,
};
use super::{Link, cpu};
use crate::formula::cores::Loop;
use crate::formula::interpreter::Context;
use crate::formula::kernel::{Geometry, WARP, Writer};
use crate::formula::program::{Instruction, Program, slowness};
use crate::formula::tables::{Stage, Table};
use crate::formula::types::{Dim, elements, sort_by_key};

/// The fewest threads that a block should have.
const FEWEST_THREADS: usize = 128;

/// A block's pencils should take at most this many bytes, so that two blocks can share a multiprocessor.
const BLOCK_BYTES: usize = 64 << 10;

/// A block takes fewer pencils rather than leave a launch with fewer blocks than this, about one for each multiprocessor.
const FEWEST_BLOCKS: usize = 128;

const SECTOR_BYTES: usize = 32;
const CACHE_LINE_BYTES: usize = 128;

#[derive(Clone)]
pub struct Chain {
    /// One before each transform, and one after the last. In each, axis 0 runs along a pencil, and the
    /// others count the pencils.
    pub programs: Vec<Program>,
    pub links: Vec<Link>,
    /// For each program, whether neighbouring pencils are adjacent in its memory, as opposed to neighbouring elements
    /// of one pencil.
    pub is_across: Vec<bool>,
    /// The bytes of shared memory that a block may use.
    pub room: usize,
    /// The number of pencils in a block must be a multiple of this.
    pub together: usize,
    /// The words that a block keeps in registers for each pencil, beside the transforms' own.
    pub kept_words: usize,
}

/// How a chain is divided among a GPU's threads and blocks.
#[derive(Clone, Copy)]
pub struct Teams {
    /// The threads that work on each pencil.
    pub threads: usize,
    /// The pencils in a block.
    pub pencils: usize,
    /// The blocks that should fit a multiprocessor together.
    pub blocks: usize,
}

impl Chain {
    /// `room` is the shared memory that a block may have.
    pub fn new(links: Vec<Link>, programs: Vec<Program>, room: usize) -> Self {
        let mut programs = Vec::from_iter(programs.iter().map(Program::with_loads_paired));
        programs
            .iter_mut()
            .filter(|program| program.reads_any_held())
            .for_each(Program::index_core_results);
        Self {
            is_across: vec![false; programs.len()],
            programs,
            links,
            room,
            together: 1,
            kept_words: 0,
        }
    }

    /// Orders the chain's axes to suit memory, and merges those that it can. `further` is another program over the same
    /// axes, which gets the same changes.
    pub fn arranged(mut self, further: Option<&mut Program>) -> Self {
        let (axes, programs) = (self.programs[0].dim.len(), &mut self.programs);
        let strides = |axis: usize| {
            let mut cursors = Vec::from_iter(programs.iter().flat_map(|program| {
                let is_memory = program.cursors.iter().filter(|cursor| cursor.base.is_some());
                is_memory.map(|cursor| (cursor.footprint(&program.dim), cursor))
            }));
            // A cursor that runs across the pencils coalesces only in its own order. So those come first, the largest
            // first.
            sort_by_key(&mut cursors, |&(bytes, cursor)| {
                (!crosses_pencils(&cursor.strides[..axes]), std::cmp::Reverse(bytes))
            });
            Vec::from_iter(cursors.iter().map(|(_, cursor)| slowness(cursor.strides[axis])))
        };
        let mut order: Dim = (0..axes).collect();
        sort_by_key(&mut order[1..], |&axis| strides(axis));
        let mut all = Vec::from_iter(programs.iter_mut().chain(further));
        all.iter_mut().for_each(|program| program.reorder(&order));
        for axis in (1..axes.saturating_sub(1)).rev() {
            if all.iter().all(|program| program.can_merge(axis)) {
                all.iter_mut().for_each(|program| program.merge(axis));
            }
        }

        // A program with no preference keeps the direction of the one before it.
        let wishes = Vec::from_iter(programs.iter().map(wants_across));
        let first = wishes.iter().flatten().next().copied().unwrap_or_default();
        let is_across = wishes.iter().scan(first, |last, wish| {
            *last = wish.unwrap_or(*last);
            Some(*last)
        });
        Self { is_across: is_across.collect(), ..self }
    }
}

pub fn crosses_pencils(strides: &[isize]) -> bool {
    strides[0] != 0 && strides[1..].iter().any(|&own| slowness(own) < slowness(strides[0]))
}

/// Whether more of a program's bytes are coalesced if neighbouring threads take neighbouring pencils than if they take
/// neighbouring elements of one. A store counts twice. It is `None` if the choice makes no difference.
fn wants_across(program: &Program) -> Option<bool> {
    let accesses = program.reads().map(|(k, has_offset)| (k, has_offset, 1));
    let (mut along, mut across) = (0, 0);
    for (k, has_offset, weight) in accesses.chain(program.writes().map(|k| (k, false, 2))) {
        let cursor = program.cursors[k];
        let is_near =
            |axis: usize| (1..=2 * cursor.bytes).contains(&cursor.strides[axis].unsigned_abs());
        // A roll or a gather hides the stride along its axis. That axis is taken to be the contiguous one if no other
        // is.
        let is_spread = |axis: usize| cursor.strides[axis] != 0 || has_offset;
        match (is_spread(0), program.dim.len() > 1 && is_spread(1)) {
            (true, true) if is_near(1) && !is_near(0) => across += weight * cursor.bytes,
            (true, true) if has_offset && cursor.strides[1] == 0 && !is_near(0) => {
                across += weight * cursor.bytes * usize::from(cursor.strides[0] != 0)
            }
            (true, true) => along += weight * cursor.bytes,
            _ => {}
        }
    }
    (along + across > 0).then_some(across > along)
}

impl Chain {
    pub fn pencils(&self) -> usize {
        elements(&self.programs[0].dim[1..])
    }

    /// The bytes of the longest pencil that must lie in shared memory all at once.
    fn whole_bytes(&self) -> usize {
        let must_lie_whole = |(link, next): &(&Link, &Program)| {
            next.reads_any_held() || link.radices.stages().any(Stage::loops)
        };
        let links = self.links.iter().zip(&self.programs[1..]).filter(must_lie_whole);
        links.map(|(link, _)| link.held_len() * link.bytes()).max().unwrap_or(0)
    }

    /// Whether the last program's stores are misaligned to 32-byte sectors. That happens after a real FFT along another
    /// axis, which leaves rows of an odd length.
    fn stores_straddle_sectors(&self) -> bool {
        let (last, is_across) =
            (&self.programs[self.links.len()], self.is_across[self.links.len()]);
        is_across && last.writes().any(|k| last.cursors[k].strides[0] % SECTOR_BYTES as isize != 0)
    }

    /// The registers to leave for the programs, beyond the `words` that hold elements.
    fn working_words(&self, words: usize) -> usize {
        let is_light = |own: &Program| own.cost() <= 8 && own.reads().count() <= 1;
        let is_deep = self.links.iter().any(|link| link.radices.stages().count() > 2);
        match self.links.len() {
            1 if self.programs.iter().all(is_light) => words / 4,
            // Deep chains wait at many barriers, so room for a second block gains more than a few spills cost.
            2.. if is_deep => match self.programs.iter().map(Program::cost).sum() {
                // The first program's loads are all in flight at once, however little it computes.
                ..=60 if self.programs[0].reads().count() <= 2 => 0,
                _ => words / 2,
            },
            _ => words,
        }
    }

    /// Chooses the threads for each pencil and the pencils for each block. It is `None` if the chain fits no block.
    pub fn teams(&self) -> Option<Teams> {
        let longest = self.links.iter().max_by_key(|link| link.len() * link.bytes())?;
        let (bytes, pencil_bytes) = (longest.bytes(), longest.len() * longest.bytes());
        // Unless a whole pencil must be in shared memory at once, an exchange can go in rounds of 2 bytes an element.
        let most = room_for_elements(self.room) / self.whole_bytes().max(2 * longest.len());
        // If there are few pencils, use smaller blocks, to spread them over the card.
        let spread = (self.pencils() / FEWEST_BLOCKS).max(SECTOR_BYTES / bytes).min(self.pencils());
        let (most, mut side_by_side) = (most.min(spread.max(self.together)), self.together);
        if self.is_across.contains(&true) {
            let for_sectors = (SECTOR_BYTES / bytes).min(2 * BLOCK_BYTES / pencil_bytes);
            // Misaligned stores leave partly written sectors at a block's edges, and a wider block has fewer edges.
            let room = if self.stores_straddle_sectors() { 2 * BLOCK_BYTES } else { BLOCK_BYTES };
            let wanted = (room / pencil_bytes).clamp(for_sectors, CACHE_LINE_BYTES / bytes);
            side_by_side = 1 << wanted.min(most).max(1).ilog2();
        }
        let best_for = |pencils: usize| {
            let all = |threads: usize| {
                let each = self
                    .links
                    .iter()
                    .map(|link| effort(link.radices, link.bytes(), threads, pencils));
                Some((each.sum::<Option<usize>>()?, threads))
            };
            let sizes = self.links.iter().flat_map(|link| team_sizes(link.radices));
            Some((sizes.filter_map(all).min()?.1, pencils))
        };
        let halved = std::iter::successors(Some(side_by_side), |&pencils| {
            (pencils > self.together).then_some(pencils / 2)
        });
        let (threads, fewest) = halved.filter(|&pencils| pencils <= most).find_map(best_for)?;

        // Enough pencils to fill a few warps, and to leave the last of them nearly full.
        let counts =
            (fewest..=(2 * FEWEST_THREADS / threads).min(most).max(fewest)).step_by(fewest);
        let idle = |&pencils: &usize| {
            let block = threads * pencils;
            1000 - 1000 * block / block.next_multiple_of(WARP).max(FEWEST_THREADS)
        };
        let pencils = counts.min_by_key(idle)?;

        let words =
            self.links.iter().map(|link| held_words(link.radices, link.bytes(), threads)).max()?;
        let registers =
            words + SPARE_REGISTERS + self.working_words(words) + self.kept_words.div_ceil(threads);
        let block = (threads * pencils).next_multiple_of(WARP);
        let blocks = (REGISTERS / (block * registers)).min(MOST_THREADS / block).clamp(1, 16);
        Some(Teams { threads, pencils, blocks })
    }
}

impl Program {
    pub(super) fn reads_any_held(&self) -> bool {
        self.lines.iter().any(|line| matches!(line.instruction, Instruction::Held { .. }))
    }

    /// Makes the program read every element of the held pencil from shared memory by index, including its own.
    fn index_core_results(&mut self) {
        let index = self.push_count(std::array::from_fn(|axis| (axis == 0).into()));
        self.lines.rotate_right(1);
        self.renumber_lines(|line| (line + 1) % (index + 1));
        for line in &mut self.lines {
            if let Instruction::CoreResult(_) = line.instruction {
                (line.instruction, line.arguments) =
                    (Instruction::Held { has_mask: false }, vec![0]);
            }
        }
    }
}

impl Loop for Chain {
    fn summary(&self) -> String {
        let name = |link: &Link| {
            format!("{}fft of {}", if link.is_inverse { "i" } else { "" }, link.len())
        };
        format!(
            "{} lines: {}",
            self.pencils(),
            Vec::from_iter(self.links.iter().map(name)).join(", then ")
        )
    }

    fn programs(&self) -> Vec<&Program> {
        self.programs.iter().collect()
    }

    fn tables(&self) -> Vec<Table> {
        self.links.iter().filter_map(|link| link.table()).collect()
    }

    fn fits(&self) -> bool {
        self.teams().is_some()
    }

    fn own_work(&self) -> f64 {
        let of_link = |link: &Link| {
            link.len() * link.radices.iter().map(|radix| STAGE_INSTRUCTIONS + radix).sum::<usize>()
        };
        self.pencils() as f64 * self.links.iter().map(of_link).sum::<usize>() as f64
    }

    fn write(&self, writer: &mut Writer) -> Geometry {
        writer.chain(self, self.teams().expect("the plan has asked whether it fits"))
    }

    unsafe fn interpret(&self, context: &Context) {
        // SAFETY: the caller's conditions.
        unsafe { cpu::run(self, context) }
    }
}
