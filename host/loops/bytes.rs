//! Copies elements whose size is known only at run time.

/// Evaluates `$work` with `$size` as a compile-time constant for the common sizes, and as a variable otherwise.
macro_rules! with_size {
    ($size:ident = $bytes:expr => $work:expr) => {
        with_size!($size = $bytes => $work; 1 2 4 8 16)
    };
    ($size:ident = $bytes:expr => $work:expr; $($known:literal)+) => {
        match $bytes {
            $($known => {
                let $size: usize = $known;
                $work
            })+
            $size => $work,
        }
    };
}
pub(crate) use with_size;

/// Copies `count` elements of `bytes` each. The source and the destination each have a stride in bytes.
///
/// # Safety
/// The source and the destination are valid for `count` elements, and do not overlap.
#[inline(always)]
pub unsafe fn copy(
    (from, from_step): (*const u8, isize),
    (to, to_step): (*mut u8, isize),
    count: usize,
    bytes: usize,
) {
    // SAFETY: the caller's conditions.
    unsafe {
        if from_step == to_step && to_step == bytes as isize && count > 8 {
            return to.copy_from_nonoverlapping(from, count * bytes);
        }
        with_size!(size = bytes => for k in 0..count as isize {
            to.offset(k * to_step).copy_from_nonoverlapping(from.offset(k * from_step), size);
        });
    }
}

/// Copies a matrix of `[rows, columns]` elements to a contiguous array, column after column. The matrix has adjacent
/// elements in a row, and a stride in elements between its rows.
///
/// # Safety
/// The source and the destination are valid for the matrix, and do not overlap.
pub unsafe fn transpose(
    (from, stride): (*const u8, usize),
    to: *mut u8,
    [rows, columns]: [usize; 2],
    bytes: usize,
) {
    // SAFETY: the caller's conditions.
    unsafe {
        with_size!(size = bytes => for column in 0..columns {
            for row in 0..rows {
                let own = from.add((row * stride + column) * size);
                to.add((column * rows + row) * size).copy_from_nonoverlapping(own, size);
            }
        }; 4 8 16)
    }
}
