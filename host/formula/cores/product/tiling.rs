//! How the products are tiled. Both bring rows of their factors to shared memory, where each thread
//! multiplies a small tile, so that an element is loaded once however often it is used.

use crate::ElementKind;
use crate::formula::kernel::WARP;
use argand_kernels::skeleton::THREADS;

/// The most columns of a factor that a block takes. Further blocks take the others.
pub const PANEL: usize = 32;

/// A thread of XᴴY has many registers, so several small blocks fill a multiprocessor better than a large one.
const DOTS_THREADS: usize = 128;

/// The bytes of a stage that each thread of XᴴY loads.
const LOADED_BYTES: usize = 128;

/// How many products a thread adds to a low sum before it carries that into the high sum.
const CHAIN: usize = 32;

/// The most blocks that the rows are shared among, over all the panels.
const SHARING_BLOCKS: usize = 1536;

/// The elements of X·S that a thread takes. With more, f64 leaves room for only one block.
const TIMES_TILE: usize = 8;

/// The size of each of the fewest equal pieces that are no larger than `most`.
fn evenly(len: usize, most: usize) -> usize {
    len.max(1).div_ceil(len.max(1).div_ceil(most))
}

/// The tiling of XᴴY. It fixes the order of the additions, which therefore depends only on the shapes.
///
/// 1. The rows are cut into stages, which fit in shared memory. Each of `blocks` takes a share of those,
///    and later blocks take smaller ones.
/// 2. Each of `members` takes the rows in turn, and adds its products by FMAs to the low one of a sum's two floats.
/// 3. After each `period` of stages it carries that into the high one, exactly. So no chain of roundings
///    grows with the rows.
/// 4. The members of a warp merge pairwise, neighbours first. Both words of each warp are partial sums.
#[derive(Clone, Copy)]
pub struct Dots {
    /// The rows and columns of the result that a block takes, and that a thread does.
    pub panel: [usize; 2],
    pub tile: [usize; 2],
    /// Whether one stage serves as both factors.
    pub is_shared: bool,
    pub members: usize,
    /// The rows in a stage.
    pub rows: usize,
    pub period: usize,
    pub blocks: usize,
}

impl Dots {
    pub fn of(kind: ElementKind, [n, m, k]: [usize; 3], is_same: bool) -> Self {
        let panel = [m, k].map(|len| evenly(len, PANEL));
        // A wide tile saves loads from shared memory, which pays only once arithmetic is the limit.
        let width = if panel[1] > if is_same { 8 } else { 16 } { 32 / kind.size() } else { 2 };
        let tile = [evenly(panel[0], 4), evenly(panel[1], width)];
        let is_shared = is_same && m <= PANEL;
        let mut dots = Self { panel, tile, is_shared, members: 1, rows: 1, period: 1, blocks: 1 };
        dots.members = 1 << (DOTS_THREADS / dots.tiles().sum::<usize>()).max(1).ilog2();
        let row_bytes = (panel[0] + if is_shared { 0 } else { panel[1] }) * kind.size();
        dots.rows = (1 << (LOADED_BYTES * dots.threads() / row_bytes).ilog2()).max(dots.members);
        dots.period = (CHAIN * dots.members / dots.rows).max(1);
        let panels = m.div_ceil(panel[0]).saturating_mul(k.div_ceil(panel[1]));
        dots.blocks = (SHARING_BLOCKS / panels.max(1)).min(n.div_ceil(dots.rows)).max(1);
        dots
    }

    /// For each column of tiles in a panel, how many are computed. Those wholly below a mirrored diagonal are left out.
    pub fn tiles(&self) -> impl Iterator<Item = usize> {
        let reach = |first: usize| {
            if self.is_shared { self.panel[0].min(first + self.tile[1]) } else { self.panel[0] }
        };
        (0..self.panel[1])
            .step_by(self.tile[1])
            .map(move |first| reach(first).div_ceil(self.tile[0]))
    }

    pub fn threads(&self) -> usize {
        (self.tiles().sum::<usize>() * self.members).next_multiple_of(WARP)
    }

    /// How many members merge their sums: those within one warp.
    pub fn group(&self) -> usize {
        self.members.min(WARP)
    }

    pub fn partials(&self) -> usize {
        2 * self.blocks * (self.members / self.group())
    }
}

/// The tiling of X·S. Each element is a chain of FMAs in the order of X's columns, so the tiling changes no bit.
#[derive(Clone, Copy)]
pub struct Times {
    /// Whether neighbouring threads take neighbouring columns, and not rows.
    pub is_row_major: bool,
    /// A block's threads down the rows and across the columns, and the elements that each takes.
    pub threads: [usize; 2],
    pub tile: [usize; 2],
    /// The columns of X that are staged at a time.
    pub depth: usize,
}

impl Times {
    pub fn of(kind: ElementKind, [m, k]: [usize; 2], is_row_major: bool) -> Self {
        let (size, panel) = (kind.size(), evenly(k, PANEL));
        // Neighbouring threads should store whole sectors, along a row or along a column.
        let across = match is_row_major {
            true => evenly(panel, 8),
            false => panel.div_ceil(4).next_power_of_two(),
        };
        let (down, width) = (THREADS / across, panel.div_ceil(across));
        let filling = (16 << 10) / (down * m.max(1) * size);
        let height = filling.max(across.min(4)).min(TIMES_TILE / width);
        let most = ((32 << 10) / (down * height * size)).min((8 << 10) / (panel * size));
        Self {
            is_row_major,
            threads: [down, across],
            tile: [height, width],
            depth: evenly(m, most),
        }
    }

    /// The rows and columns that a block makes.
    pub fn panel(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.threads[axis] * self.tile[axis])
    }
}
