//! Passing a pencil's elements from thread to thread, through shared memory.
//!
//! Between two stages a pencil is a matrix, with a short transform in each row. Any layout that is linear in
//! the pencil, the row and the column lets a thread reach all its elements from one address. So the layout
//! is chosen by trial, as the one with the fewest bank conflicts.

use super::chain::Teams;
use super::factors::room_for_elements;
use crate::formula::kernel::{Register, WARP, Words, Writer, new, wavefronts};
use crate::formula::tables::Stage;

/// Which elements of a pencil each thread has. Thread j takes the tasks j + turn·threads, and task b has the
/// elements b + r·`count`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Spread {
    pub count: usize,
    pub radix: usize,
    /// Whether neighbouring threads work on neighbouring pencils, and not on one.
    pub is_across: bool,
}

/// An element that a thread holds. Its position in the matrix is (`row`, `column` + `further`).
pub struct Element {
    pub value: Words,
    pub row: Register,
    pub column: Register,
    pub further: isize,
    pub guard: Option<Register>,
}

/// A block's pencils, in its threads' registers.
pub struct Scattered {
    /// A thread's elements, in the order of its turns.
    pub elements: Vec<Element>,
    pub bytes: usize,
    /// The sides of the matrix that each pencil is read as.
    pub rows: usize,
    pub columns: usize,
    /// The tasks of the stage that made them, and how many of those share a row.
    pub spread: Spread,
    pub tasks_in_a_row: usize,
    /// Whether the elements are those that `spread` says.
    pub is_in_order: bool,
}

/// A layout in shared memory: the strides of a pencil, a row and a column, and the total size, all in elements.
#[derive(Clone, Copy)]
pub struct Layout {
    pub pencil: usize,
    pub row: usize,
    pub column: usize,
    size: usize,
}

/// A block's threads and its shared memory, while its kernel is being written.
pub struct Block {
    pub teams: Teams,
    /// The thread's (pencil in the block, number within that pencil). The first pair is for threads laid along a
    /// pencil, and the second for threads laid across the pencils.
    seats: [(Register, Register); 2],
    start: Register,
    /// The bytes of shared memory that it may use, and the most that it has used so far.
    room: usize,
    pub used: usize,
    /// Whether some thread may not have read the last exchange yet.
    pub is_being_read: bool,
    /// The number of the thread's pencil in the pass, and whether it exists. It is `None` if the blocks take the
    /// pencils in order.
    pub chosen: Option<(Register, Register)>,
    /// The bytes that the last exchange filled.
    filled: usize,
}

/// A thread's task in one turn.
#[derive(Clone, Copy)]
pub struct Task {
    /// The task's number. A thread with no task gets the last one, so that its loads stay in bounds.
    pub number: Register,
    pub exists: Option<Register>,
}

impl Scattered {
    /// The results of a stage. One that loops leaves them in pairs, and so never in order.
    pub fn after(
        stage @ Stage { radix, done, count, .. }: Stage,
        is_across: bool,
        elements: Vec<Element>,
    ) -> Self {
        Self {
            bytes: 4 * elements[0].value.len(),
            elements,
            rows: count / done,
            columns: done * radix,
            spread: Spread { count, radix, is_across },
            tasks_in_a_row: done,
            is_in_order: count == done && !stage.loops(),
        }
    }

    /// Appends a copy of the pencil's first element after its last. The matrix must have one row.
    pub fn repeat_first(&mut self, writer: &mut Writer) {
        let first @ Element { column, guard, .. } = &self.elements[0];
        let is_first = new!(writer, Flag, "setp.eq.u32 {column}, 0");
        let (further, guard) = (self.columns as isize, writer.both(*guard, Some(is_first)));
        self.elements.push(Element { value: first.value.clone(), further, guard, ..*first });
        (self.columns, self.is_in_order) = (self.columns + 1, false);
    }
}

impl Spread {
    /// Whether each thread has the same elements in both, though perhaps in another order.
    fn is_like(self, other: Self, Teams { threads, pencils, .. }: Teams) -> bool {
        let is_even = |own: Self| own.count.is_multiple_of(threads);
        (self.is_across == other.is_across || threads == 1 || pencils == 1)
            && self.count * self.radix >= other.count * other.radix
            && (self.count == other.count || is_even(self) && is_even(other))
    }

    /// The first thread's elements, turn by turn.
    fn firsts(self, threads: usize) -> impl Iterator<Item = usize> {
        (0..self.count)
            .step_by(threads)
            .flat_map(move |b| (0..self.radix).map(move |r| b + r * self.count))
    }
}

impl Block {
    pub fn new(writer: &mut Writer, teams: Teams, room: usize) -> Self {
        let thread = new!(writer, Word, "mov.u32 %tid.x");
        let (slow, fast) = writer.divided(thread, teams.threads);
        let seats = [(slow, fast), {
            let (slow, fast) = writer.divided(thread, teams.pencils);
            (fast, slow)
        }];
        let start = writer.exchange_memory();
        Self { teams, seats, start, room, used: 0, is_being_read: false, chosen: None, filled: 0 }
    }

    /// An upper bound on the shared memory that this many held pencils fill, with their padding.
    pub fn most_filled(pencils: usize, len: usize, bytes: usize) -> usize {
        (pencils * len * 9 / 8 + 64) * bytes
    }

    /// Reserves shared memory that all threads write and then read, and gives its address. With `keeps_the_last`, it
    /// lies after the last exchange, which stays intact.
    pub fn reserve(&mut self, writer: &mut Writer, bytes: usize, keeps_the_last: bool) -> Register {
        if std::mem::replace(&mut self.is_being_read, true) && !keeps_the_last {
            writer.barrier();
        }
        let offset = if keeps_the_last { self.filled } else { 0 };
        self.used = self.used.max(offset + bytes);
        new!(writer, Word, "add.u32 {}, {offset}", self.start)
    }

    /// The thread's pencil in the block, and its number on that pencil.
    pub fn seat(&self, is_across: bool) -> (Register, Register) {
        self.seats[usize::from(is_across)]
    }

    pub fn tasks(&self, writer: &mut Writer, count: usize, is_across: bool) -> Vec<Task> {
        let (threads, (_, thread)) = (self.teams.threads, self.seat(is_across));
        let task = |first: usize| {
            let number = new!(writer, Word, "add.u32 {thread}, {first}");
            if first + threads <= count {
                return Task { number, exists: None };
            }
            let exists = Some(new!(writer, Flag, "setp.lt.u32 {number}, {count}"));
            Task { number: new!(writer, Word, "min.u32 {number}, {}", count - 1), exists }
        };
        (0..count).step_by(threads).map(task).collect()
    }

    /// The quotient and remainder of each turn's task number. Where it can, it writes later turns as constant offsets
    /// from the first, which `ptxas` can fold into addresses.
    pub fn divided(
        &self,
        writer: &mut Writer,
        tasks: &[Task],
        by: usize,
    ) -> Vec<(Register, Register)> {
        let (threads, (quotient, rest)) = (self.teams.threads, writer.divided(tasks[0].number, by));
        let divided = |(turn, task): (usize, &Task)| match task.exists {
            None if threads.is_multiple_of(by) => {
                (new!(writer, Word, "add.u32 {quotient}, {}", turn * threads / by), rest)
            }
            None if by.is_multiple_of(threads) => (
                new!(writer, Word, "mov.u32 {}", turn * threads / by),
                new!(writer, Word, "add.u32 {}, {}", tasks[0].number, turn * threads % by),
            ),
            _ => writer.divided(task.number, by),
        };
        tasks.iter().enumerate().map(divided).collect()
    }

    /// Redistributes the elements among the threads, and gives each thread those that `to` assigns it, turn by turn.
    pub fn exchange(&mut self, writer: &mut Writer, from: &Scattered, to: Spread) -> Vec<Words> {
        let threads = self.teams.threads;
        if from.is_in_order && from.spread.is_like(to, self.teams) {
            let firsts = Vec::from_iter(from.spread.firsts(threads));
            let own =
                |first: usize| firsts.iter().position(|&own| own == first).expect("they are alike");
            return to
                .firsts(threads)
                .map(|first| from.elements[own(first)].value.clone())
                .collect();
        }
        // An element is exchanged in several pieces, if the blocks' shared memory would otherwise crowd out the L1
        // cache.
        let elements = self.teams.pencils * from.rows * from.columns;
        let is_modest = |grain: usize| elements * grain * self.teams.blocks <= self.room * 3 / 4;
        let fits = |grain: usize| elements * grain <= room_for_elements(self.room);
        let mut grains = [16, 8, 4].into_iter().filter(|&grain| grain <= from.bytes);
        let grain =
            grains.find(|&grain| fits(grain) && (is_modest(grain) || grain == 4)).unwrap_or(2);
        let layout = self.best_layout(from, to, grain, false);

        let tasks = self.tasks(writer, to.count, to.is_across);
        let apart = if from.rows == 1 {
            to.count * layout.column
        } else {
            to.count / from.columns * layout.row
        };
        let mut addresses = Vec::new();
        for (row, column) in self.divided(writer, &tasks, from.columns) {
            addresses.push(self.address(writer, layout, grain, to.is_across, row, column));
        }
        let mut pieces = vec![Vec::new(); tasks.len() * to.radix];
        for offset in (0..from.bytes).step_by(grain) {
            self.write(writer, from, layout, offset, grain);
            for (k, own) in pieces.iter_mut().enumerate() {
                own.push(writer.load_shared(
                    addresses[k / to.radix],
                    k % to.radix * apart * grain,
                    grain,
                ));
            }
        }
        pieces.iter().map(|pieces| writer.joined(pieces, grain)).collect()
    }

    /// Writes each pencil to shared memory, whole and in order, and gives the address of this thread's pencil.
    pub fn hold(&mut self, writer: &mut Writer, from: &Scattered, is_across: bool) -> Register {
        let readers = Spread { count: from.columns, radix: 1, is_across };
        let layout = self.best_layout(from, readers, from.bytes, true);
        self.write(writer, from, layout, 0, from.bytes);
        new!(
            writer,
            Word,
            "mad.lo.u32 {}, {}, {}",
            self.seat(is_across).0,
            layout.pencil * from.bytes,
            self.start
        )
    }

    /// Writes `grain` bytes of each element, and waits for all threads to have done so.
    fn write(
        &mut self,
        writer: &mut Writer,
        from: &Scattered,
        layout: Layout,
        offset: usize,
        grain: usize,
    ) {
        if std::mem::replace(&mut self.is_being_read, true) {
            writer.barrier();
        }
        let mut last = None;
        for &Element { ref value, row, column, further, guard } in &from.elements {
            let address = match last {
                Some((place, address)) if place == (row, column) => address,
                _ => self.address(writer, layout, grain, from.spread.is_across, row, column),
            };
            last = Some(((row, column), address));
            let piece = writer.part(value, offset, grain);
            let address = new!(
                writer,
                Word,
                "add.s32 {address}, {}",
                further * (layout.column * grain) as isize
            );
            writer.store_shared_bytes(address, &piece, grain, guard);
        }
        writer.barrier();
        self.filled = layout.size * grain;
        self.used = self.used.max(self.filled);
    }

    fn address(
        &self,
        writer: &mut Writer,
        layout: Layout,
        grain: usize,
        is_across: bool,
        row: Register,
        column: Register,
    ) -> Register {
        let terms =
            [(self.seat(is_across).0, layout.pencil), (row, layout.row), (column, layout.column)];
        terms.into_iter().fold(self.start, |sum, (index, stride)| {
            new!(writer, Word, "mad.lo.u32 {index}, {}, {sum}", stride * grain)
        })
    }

    /// The layout with the fewest bank conflicts. With `is_plain`, a pencil's elements must be adjacent.
    fn best_layout(&self, from: &Scattered, to: Spread, grain: usize, is_plain: bool) -> Layout {
        let (pencils, rows, columns) = (self.teams.pencils, from.rows, from.columns);
        let pads = |is_wanted: bool| 0..if is_wanted { 128 / grain.max(4) } else { 1 };
        let mut layouts = Vec::new();
        for inner in pads(rows > 1 && !is_plain) {
            for outer in pads(pencils > 1) {
                let (by_rows, by_columns) =
                    (rows * (columns + inner) + outer, columns * (rows + inner) + outer);
                layouts.push(Layout {
                    pencil: by_rows,
                    row: columns + inner,
                    column: 1,
                    size: pencils * by_rows,
                });
                if !is_plain {
                    let size = pencils * by_columns;
                    layouts.push(Layout { pencil: by_columns, row: 1, column: rows + inner, size });
                }
            }
            if !is_plain {
                let row = columns * pencils + inner;
                layouts.push(Layout { pencil: 1, row, column: pencils, size: rows * row });
            }
        }
        let most = Self::most_filled(pencils, rows * columns, grain).min(self.room) / grain;
        let accesses =
            [self.first_warps(from.spread, from.tasks_in_a_row), self.first_warps(to, columns)];
        let rated = |layout: &Layout| {
            let offset = |&[pencil, row, column]: &[usize; 3]| {
                (pencil * layout.pencil + row * layout.row + column * layout.column) * grain
            };
            let of_access =
                |places: &Vec<_>| wavefronts(&Vec::from_iter(places.iter().map(offset)), grain);
            (accesses.iter().map(of_access).sum::<usize>(), layout.size)
        };
        layouts
            .into_iter()
            .filter(|layout| layout.size <= most)
            .min_by_key(rated)
            .expect("one without padding fits")
    }

    /// The pencil, row and column of the first element of each thread in the first few warps.
    fn first_warps(&self, spread: Spread, tasks_in_a_row: usize) -> Vec<[usize; 3]> {
        let Teams { threads, pencils, .. } = self.teams;
        let first = |thread: usize| {
            let (pencil, task) = match spread.is_across {
                true => (thread % pencils, thread / pencils),
                false => (thread / threads, thread % threads),
            };
            let task = task.min(spread.count - 1);
            [pencil, task / tasks_in_a_row, task % tasks_in_a_row]
        };
        (0..(threads * pencils).min(4 * WARP)).map(first).collect()
    }
}
