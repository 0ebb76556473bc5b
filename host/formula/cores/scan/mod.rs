//! The core of scans: running sums, running products and first-order recurrences.
//!
//! Their arithmetic is in [`argand_kernels::formula::scans`], and its order follows from a line's length alone:
//!
//! 1. The line is cut into segments, and each is summed up as a span.
//! 2. Spans are joined pairwise, neighbours first, into *nodes* of 2, 4, 8… segments.
//! 3. The segments before segment i are one node for each set bit of i. Its carry skips those, from the first on.
//! 4. From that carry it steps through its own elements.
//!
//! Any power of two of segments is a subtree, so a block may take as many as suit the layout and the card.

mod cpu;
mod kernel;
mod look_back;

use super::tiled::{Tile, line_sides, line_up, place_of, runs_across, tile_counts};
use super::{Loop, Misfit, Site, elementwise};
use crate::description::known_by;
use crate::formula::interpreter::Context;
use crate::formula::kernel::{Geometry, STATIC_SHARED_BYTES, WARP, Writer};
use crate::formula::program::Program;
use crate::formula::types::{Dim, Type, elements};
use crate::{Element, ElementKind};
use argand_kernels::formula::scans::{self, SEGMENT};
use argand_kernels::skeleton::THREADS;
use std::fmt;

/// If neighbouring lines are adjacent in memory, a tile is this many bytes wide, or half as wide if there are few
/// lines.
const ACROSS_BYTES: usize = 128;

/// With this many groups of lines, a block for each group keeps any card busy.
const ENOUGH_GROUPS: usize = 384;

/// If a line continues beyond a tile, the tile has at least this many of its segments.
const FEWEST_SEGMENTS: usize = 8;

/// Its arguments are the terms, and for a recurrence the factors, of the same shape.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scan {
    pub kind: &'static ScanKind,
    pub axis: usize,
}

/// A kind of scan, at one choice of types.
pub struct ScanKind {
    pub name: &'static str,
    pub term: ElementKind,
    pub factor: Option<ElementKind>,
    span_bytes: usize,
    carry_bytes: usize,
    run_on_cpu: cpu::Run,
}

struct Scanning {
    kind: &'static ScanKind,
    /// The programs that yield the terms and any factors, and then the program after the core.
    programs: Vec<Program>,
    /// The threads of a block along each side of its tile. Each takes a segment.
    threads: [usize; 3],
    /// The temporary in which blocks publish their nodes for blocks with later tiles of the same lines. If there is
    /// none, each block takes all the tiles of its lines in turn.
    workspace: Option<usize>,
}

impl ScanKind {
    pub fn of<S: scans::Scan>() -> &'static Self {
        &const {
            Self {
                name: S::NAME,
                term: S::Term::KIND,
                factor: if S::HAS_FACTORS { Some(S::Factor::KIND) } else { None },
                span_bytes: size_of::<S::Span>(),
                carry_bytes: size_of::<S::Carry>(),
                run_on_cpu: cpu::scan::<S>,
            }
        }
    }

    fn body(&self, step: &str) -> String {
        let kinds = [self.term].into_iter().chain(self.factor).map(ElementKind::name);
        format!("{}_{}_{step}", self.name, Vec::from_iter(kinds).join("_"))
    }
}

known_by! { ScanKind: kind => (kind.name, kind.term, kind.factor); }

impl Scan {
    pub fn type_of(self, arguments: &[Type]) -> Option<Type> {
        let takes = [self.kind.term].into_iter().chain(self.kind.factor).map(Type::number);
        takes.eq(arguments.iter().copied()).then_some(arguments[0])
    }

    pub fn dim(self, arguments: &[&Dim]) -> Result<Dim, Misfit> {
        match arguments[0].get(self.axis) {
            None => Err(Misfit::NoSuchAxis(self.axis)),
            Some(_) if arguments.iter().any(|dim| *dim != arguments[0]) => Err(Misfit::Shapes),
            Some(_) => Ok(arguments[0].clone()),
        }
    }

    pub fn arranged(
        self,
        mut programs: Vec<Program>,
        after: Program,
        site: &mut Site,
    ) -> Vec<Box<dyn Loop>> {
        let axis = after.dim.len() - 1 - self.axis;
        programs.push(after);
        line_up(&mut programs, &[axis]);
        let mut scanning = Scanning { kind: self.kind, programs, threads: [1; 3], workspace: None };
        // A few long columns get tall tiles, which look back through fewer levels. The loop below then shrinks the
        // block until it fits, as a single warp always does.
        let most = if scanning.side_by_side() > 1 && elements(&scanning.after().dim[1..]) < THREADS
        {
            THREADS
        } else {
            THREADS / 2
        };
        for threads in (WARP.ilog2()..=most.ilog2()).rev().map(|bits| 1 << bits) {
            scanning.threads = scanning.dealt(threads);
            if scanning.most_shared_bytes() <= STATIC_SHARED_BYTES {
                break;
            }
        }
        let mut loops = Vec::new();
        if site.target.is_gpu && scanning.shares_lines() {
            let (workspace, clearing) = elementwise::cleared(scanning.workspace_bytes(), site);
            scanning.workspace = Some(workspace);
            loops.push(clearing);
        }
        loops.push(Box::new(scanning));
        loops
    }
}

impl fmt::Display for Scan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} along {} of", self.kind.name, self.axis)
    }
}

impl Scanning {
    fn after(&self) -> &Program {
        &self.programs[self.programs.len() - 1]
    }

    /// The program of a recurrence's factors, and whether they change along a line.
    fn factors(&self) -> Option<(&Program, bool)> {
        let program = self.kind.factor.map(|_| &self.programs[1])?;
        Some((program, program.cursors.iter().any(|cursor| cursor.strides[0] != 0)))
    }

    /// The fewest lines that a tile should have.
    fn side_by_side(&self) -> usize {
        let (dim, most) = (&self.after().dim, ACROSS_BYTES / self.kind.term.size());
        match self.programs.iter().any(|program| runs_across(program, 1)) {
            true => dim[1].min(if elements(&dim[1..]) >= most * ENOUGH_GROUPS {
                most
            } else {
                most / 2
            }),
            false => 1,
        }
    }

    fn dealt(&self, threads: usize) -> [usize; 3] {
        let (dim, most) =
            (&self.after().dim, 1 << (threads / self.side_by_side()).max(FEWEST_SEGMENTS).ilog2());
        let segments = dim[0].div_ceil(SEGMENT).next_power_of_two().min(most);
        let [first, second] = line_sides(&dim[1..], threads / segments);
        [segments, first, second]
    }

    fn sides(&self) -> Dim {
        let [segments, first, second] = self.threads;
        let len = if segments == 1 { self.after().dim[0] } else { SEGMENT * segments };
        Dim::from_iter([len, first, second])
    }

    /// The number of tiles along each axis.
    fn tiles(&self) -> Dim {
        tile_counts(&self.after().dim, &self.sides())
    }

    /// Whether several blocks share each line, because there are too few lines to keep the card busy otherwise.
    fn shares_lines(&self) -> bool {
        let tiles = self.tiles();
        tiles[0] > 1 && elements(&tiles[1..]) < ENOUGH_GROUPS
    }

    /// The bits of a tile's number along its lines.
    fn bits(&self) -> usize {
        self.tiles()[0].next_power_of_two().ilog2() as usize
    }

    fn lines(&self) -> usize {
        elements(&self.threads[1..])
    }

    /// The shared-memory tile for elements of this kind, which these programs write or read.
    fn tile(&self, kind: ElementKind, programs: &[&Program]) -> Tile {
        Tile::new(self.sides(), kind.size(), programs, elements(&self.threads), |thread| {
            let mut place = place_of(thread, &self.threads, 0..3);
            place[0] *= SEGMENT;
            place
        })
    }

    fn most_shared_bytes(&self) -> usize {
        let factor = self.kind.factor.filter(|_| self.factors().is_some_and(|own| own.1));
        let tiles = [self.kind.term].into_iter().chain(factor);
        let tiles: usize = tiles.map(|kind| Tile::most_bytes(&self.sides(), kind.size())).sum();
        let ScanKind { span_bytes, carry_bytes, .. } = self.kind;
        let of_a_line = self.bits() * span_bytes + self.bits().min(1) * carry_bytes;
        tiles + elements(&self.threads) * span_bytes + self.lines() * of_a_line + 64
    }
}

impl Loop for Scanning {
    fn summary(&self) -> String {
        let dim = &self.after().dim;
        format!("{} lines: {} of {}", elements(&dim[1..]), self.kind.name, dim[0])
    }

    fn programs(&self) -> Vec<&Program> {
        self.programs.iter().collect()
    }

    fn workspace(&self) -> Vec<usize> {
        self.workspace.into_iter().collect()
    }

    fn own_work(&self) -> f64 {
        (4 * self.kind.span_bytes) as f64 * self.after().len() as f64
    }

    fn write(&self, writer: &mut Writer) -> Geometry {
        writer.scan(self)
    }

    unsafe fn interpret(&self, context: &Context) {
        // SAFETY: the caller's conditions.
        unsafe { cpu::run(self, context) }
    }
}
