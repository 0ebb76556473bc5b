//! Square matrices of up to 4 × 4, in a thread's registers.
//!
//! ```
//! use argand_complex::{Complex32, c32, matrix};
//!
//! let m = [[c32(0.0, 0.0), c32(0.0, 2.0)], [c32(4.0, 0.0), c32(1.0, 0.0)]];
//! assert_eq!(matrix::determinant(m), c32(0.0, -8.0));
//! assert_eq!(matrix::trace(matrix::product(m, matrix::inverse(m))), c32(2.0, 0.0));
//! assert_eq!(matrix::apply(matrix::adjoint(m), [Complex32::ONE; 2]), [c32(4.0, 0.0), c32(1.0, -2.0)]);
//! ```
//!
//! A matrix is an array of its rows, such as `[[Complex64; 3]; 3]`. A 2 × 2 one may also be flat, as `[Complex32; 4]`.
//! Both are elements of buffers, and in a formula the same functions take a `Var` of either. No function
//! branches, and each gives the same bits everywhere.

use crate::generic::{Numeric, RealNumeric};
use crate::unrolled::{array_of, each};

/// An `N` × `N` matrix of [`Numeric`] entries, or a formula's `Var` of such matrices.
pub trait Matrix<const N: usize>: Copy {
    /// The type of an entry.
    type Entry: Numeric;
    /// The type of a vector that it applies to.
    type Vector: Copy;

    /// The entries, row by row.
    fn into_rows(self) -> [[Self::Entry; N]; N];
    /// The matrix with these entries.
    fn from_rows(rows: [[Self::Entry; N]; N]) -> Self;
    /// The entries of a vector.
    fn entries_of(vector: Self::Vector) -> [Self::Entry; N];
    /// The vector with these entries.
    fn vector_of(entries: [Self::Entry; N]) -> Self::Vector;
}

impl<T: Numeric, const N: usize> Matrix<N> for [[T; N]; N] {
    type Entry = T;
    type Vector = [T; N];

    crate::__inlined! {
        fn into_rows(self) -> Self = self;
        fn from_rows(rows: Self) -> Self = rows;
        fn entries_of(vector: [T; N]) -> [T; N] = vector;
        fn vector_of(entries: [T; N]) -> [T; N] = entries;
    }
}

impl<T: Numeric> Matrix<2> for [T; 4] {
    type Entry = T;
    type Vector = [T; 2];

    crate::__inlined! {
        fn into_rows(self) -> [[T; 2]; 2] = [[self[0], self[1]], [self[2], self[3]]];
        fn from_rows([[a, b], [c, d]]: [[T; 2]; 2]) -> Self = [a, b, c, d];
        fn entries_of(vector: [T; 2]) -> [T; 2] = vector;
        fn vector_of(entries: [T; 2]) -> [T; 2] = entries;
    }
}

/// The matrix whose entries are a function of their row and column.
#[inline(always)]
pub fn from_fn<M: Matrix<N>, const N: usize>(mut entry: impl FnMut(usize, usize) -> M::Entry) -> M {
    const { assert!(N <= 4, "a matrix has at most 4 rows") };
    M::from_rows(array_of(
        #[inline(always)]
        |row| {
            array_of(
                #[inline(always)]
                |column| entry(row, column),
            )
        },
    ))
}

/// a·b. Each entry is a chain of FMAs, in the order of the inner index.
#[inline(always)]
pub fn product<M: Matrix<N>, const N: usize>(a: M, b: M) -> M {
    let (rows, columns) = (a.into_rows(), transpose(b.into_rows()));
    from_fn(
        #[inline(always)]
        |row, column| dot(rows[row], columns[column]),
    )
}

/// m·v, for a column vector.
#[inline(always)]
pub fn apply<M: Matrix<N>, const N: usize>(m: M, v: M::Vector) -> M::Vector {
    let (rows, v) = (m.into_rows(), M::entries_of(v));
    M::vector_of(array_of(
        #[inline(always)]
        |row| dot(rows[row], v),
    ))
}

/// mᵀ.
#[inline(always)]
pub fn transpose<M: Matrix<N>, const N: usize>(m: M) -> M {
    let rows = m.into_rows();
    from_fn(
        #[inline(always)]
        |row, column| rows[column][row],
    )
}

/// mᴴ, the conjugate transpose.
#[inline(always)]
pub fn adjoint<M: Matrix<N>, const N: usize>(m: M) -> M {
    let rows = m.into_rows();
    from_fn(
        #[inline(always)]
        |row, column| rows[column][row].conj(),
    )
}

/// The sum of the diagonal.
#[inline(always)]
pub fn trace<M: Matrix<N>, const N: usize>(m: M) -> M::Entry {
    let rows = m.into_rows();
    let mut sum = rows[0][0];
    each::<N>(
        #[inline(always)]
        |k| {
            if k > 0 {
                sum += rows[k][k]
            }
        },
    );
    sum
}

/// The determinant, by cofactor expansion. It is exact for small whole numbers, and has derivatives even at a singular
/// matrix. Its error is a few ULP of the sum of its terms' magnitudes.
#[inline(always)]
pub fn determinant<M: Matrix<N>, const N: usize>(m: M) -> M::Entry {
    const { assert!(N <= 4, "a matrix has at most 4 rows") };
    let m = m.into_rows();
    match N {
        1 => m[0][0],
        2 => minor(m, 0, [0, 1]),
        3 => dot(
            [m[0][0], m[0][1], m[0][2]],
            [minor(m, 1, [1, 2]), minor(m, 1, [2, 0]), minor(m, 1, [0, 1])],
        ),
        _ => {
            const COLUMNS: [[usize; 2]; 6] = [[0, 1], [2, 0], [0, 3], [1, 2], [3, 1], [2, 3]];
            const OTHERS: [[usize; 2]; 6] = [[2, 3], [1, 3], [1, 2], [0, 3], [0, 2], [0, 1]];
            dot::<_, 6>(
                array_of(
                    #[inline(always)]
                    |k| minor(m, 0, COLUMNS[k]),
                ),
                array_of(
                    #[inline(always)]
                    |k| minor(m, 2, OTHERS[k]),
                ),
            )
        }
    }
}

/// m⁻¹, by Gauss–Jordan elimination with partial pivoting. Its relative error is a few ULP times the condition number,
/// at any scale, whereas cofactors would overflow or underflow along with the determinant. A pivot of 0 gives
/// infinities or NaNs.
#[inline(always)]
pub fn inverse<M: Matrix<N>, const N: usize>(m: M) -> M {
    let mut m = m.into_rows();
    let mut exchanged = [[None; N]; N];
    each::<N>(
        #[inline(always)]
        |k| {
            each::<N>(
                #[inline(always)]
                |row| {
                    if row > k {
                        let is_larger = m[row][k].l1_norm().gt(m[k][k].l1_norm());
                        exchanged[k][row] = Some(is_larger);
                        exchange_rows(&mut m, [k, row], is_larger);
                    }
                },
            );
            m = eliminated(m, k);
        },
    );
    // Undo each exchange of rows by exchanging the same columns of the inverse, in reverse order.
    let mut columns = transpose(m);
    each::<N>(
        #[inline(always)]
        |k| {
            each::<N>(
                #[inline(always)]
                |row| {
                    let (k, row) = (N - 1 - k, N - 1 - row);
                    if let Some(was_larger) = exchanged[k][row] {
                        exchange_rows(&mut columns, [k, row], was_larger);
                    }
                },
            )
        },
    );
    M::from_rows(transpose(columns))
}

/// One step of elimination, in place: column k is replaced by a column of the inverse.
#[inline(always)]
fn eliminated<T: Numeric, const N: usize>(m: [[T; N]; N], k: usize) -> [[T; N]; N] {
    let reciprocal = m[k][k].inv();
    let pivot_row: [T; N] = array_of(
        #[inline(always)]
        |column| if column == k { reciprocal } else { m[k][column].mul_unfused(reciprocal) },
    );
    from_fn(
        #[inline(always)]
        |row, column| match (row == k, column == k) {
            (true, _) => pivot_row[column],
            (false, true) => (-m[row][k]).mul_unfused(reciprocal),
            (false, false) => (-m[row][k]).mul_add(pivot_row[column], m[row][column]),
        },
    )
}

#[inline(always)]
fn exchange_rows<T: Numeric, const N: usize>(
    m: &mut [[T; N]; N],
    [one, other]: [usize; 2],
    is_wanted: T::Truth,
) {
    each::<N>(
        #[inline(always)]
        |k| {
            let (a, b) = (m[one][k], m[other][k]);
            (m[one][k], m[other][k]) = (T::select(is_wanted, b, a), T::select(is_wanted, a, b));
        },
    )
}

/// The 2 × 2 minor of rows `row` and `row + 1`, in the given columns. It uses no FMA, so equal rows give exactly 0.
#[inline(always)]
fn minor<T: Numeric, const N: usize>(m: [[T; N]; N], row: usize, [left, right]: [usize; 2]) -> T {
    m[row][left].mul_unfused(m[row + 1][right]) - m[row][right].mul_unfused(m[row + 1][left])
}

#[inline(always)]
fn dot<T: Numeric, const N: usize>(x: [T; N], y: [T; N]) -> T {
    let mut sum = x[0].mul_unfused(y[0]);
    each::<N>(
        #[inline(always)]
        |k| {
            if k > 0 {
                sum = x[k].mul_add(y[k], sum)
            }
        },
    );
    sum
}
