//! Finds the addresses of a cursor's elements, for the loads and stores of a chunk.

use crate::formula::bindings::Bindings;
use crate::formula::program::Program;
use crate::region::MAX_AXES;
use arrayvec::ArrayVec;

/// An operand of up to this size is likely to be in a cache already.
const CACHED_BYTES: usize = 1 << 20;

/// A cursor's start, and its lengths and strides in the order of the loop. Axes that one stride can cover are merged.
pub struct Walk {
    start: *mut u8,
    axes: ArrayVec<(usize, isize), MAX_AXES>,
}

impl Walk {
    /// Axis `fastest` varies fastest, then the later axes, then the earlier.
    pub fn new(program: &Program, cursor: usize, fastest: usize, bindings: &Bindings) -> Self {
        let cursor = &program.cursors[cursor];
        // A count starts at the null address.
        let base = cursor.base.map_or(std::ptr::null_mut(), |base| bindings.address(base));
        let mut all: ArrayVec<_, MAX_AXES> =
            program.dim.iter().copied().zip(cursor.strides).collect();
        all.rotate_left(fastest);
        let mut axes = ArrayVec::<(usize, isize), MAX_AXES>::new();
        for (len, stride) in all.into_iter().filter(|&(len, _)| len > 1) {
            match axes.last_mut() {
                Some((run, step)) if step.checked_mul(*run as isize) == Some(stride) => *run *= len,
                _ => axes.push((len, stride)),
            }
        }
        if axes.is_empty() {
            axes.push((1, 0));
        }
        Self { start: base.wrapping_offset(cursor.offset), axes }
    }

    /// Whether the cursor has the same address at every element.
    pub fn stands_still(&self) -> bool {
        matches!(self.axes[..], [(_, 0)])
    }

    /// The number of elements after which the addresses repeat, if only the first axis has a nonzero stride.
    pub fn period(&self) -> Option<usize> {
        self.axes[1..].iter().all(|&(_, stride)| stride == 0).then_some(self.axes[0].0)
    }

    /// The address of these elements, if they are adjacent, and aligned for any type of their size.
    pub fn adjacent(&self, first: usize, len: usize, bytes: usize) -> Option<*mut u8> {
        let (run, step) = self.axes[0];
        (step == bytes as isize && first % run + len <= run)
            .then(|| self.locate(first).0)
            .filter(|&address| is_aligned(address, bytes))
    }

    /// Prefetches these elements, so that their loads overlap a step's arithmetic.
    pub fn prefetch(&self, first: usize, len: usize) {
        let (run, step) = self.axes[0];
        let elements: usize =
            self.axes.iter().filter(|axis| axis.1 != 0).map(|axis| axis.0).product();
        if run >= len
            && (1..=16).contains(&step)
            && elements.saturating_mul(step as usize) > CACHED_BYTES
        {
            let start = self.locate(first).0;
            (0..len * step as usize)
                .step_by(64)
                .for_each(|offset| prefetch(start.wrapping_add(offset)));
        }
    }

    /// Splits these elements into runs of constant stride. `visit` gets each run's index relative to `first`, its
    /// length, its address and its stride.
    #[inline]
    pub fn runs(
        &self,
        first: usize,
        len: usize,
        mut visit: impl FnMut(usize, usize, *mut u8, isize),
    ) {
        let ((mut address, mut indices), (run, step), mut done) =
            (self.locate(first), self.axes[0], 0);
        while done < len {
            let count = (run - indices[0]).min(len - done);
            visit(done, count, address, step);
            done += count;
            address = address
                .wrapping_offset(step.wrapping_mul(-(std::mem::take(&mut indices[0]) as isize)));
            for (index, &(len, stride)) in indices.iter_mut().zip(&self.axes).skip(1) {
                (*index, address) = (*index + 1, address.wrapping_offset(stride));
                if *index < len {
                    break;
                }
                (*index, address) =
                    (0, address.wrapping_offset(stride.wrapping_mul(-(len as isize))));
            }
        }
    }

    fn locate(&self, mut place: usize) -> (*mut u8, [usize; MAX_AXES]) {
        let (mut address, mut indices) = (self.start, [0; MAX_AXES]);
        for (index, &(len, stride)) in indices.iter_mut().zip(&self.axes) {
            (*index, place) = if place < len { (place, 0) } else { (place % len, place / len) };
            address = address.wrapping_offset(stride.wrapping_mul(*index as isize));
        }
        (address, indices)
    }
}

/// Whether an address is aligned for any type of this size.
pub fn is_aligned(address: *const u8, bytes: usize) -> bool {
    address.addr().is_multiple_of(1 << (bytes | align_of::<crate::Complex64>()).trailing_zeros())
}

fn prefetch(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch may name any address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_address.cast())
    }
}
