//! Loops over operands, lanes and words.

/// `core::array::from_fn`, unrolled however long the body is. A loop that stayed rolled would
/// index registers at run time, which puts them in local memory.
#[inline(always)]
pub fn unrolled<V: Copy, const N: usize>(mut body: impl FnMut(usize) -> V) -> [V; N] {
    const { assert!(1 <= N && N <= 10) };
    let mut values = [body(0); N];
    macro_rules! steps {
        ($($k:literal)+) => {$(
            if const { $k < N } {
                values[$k % N] = body($k);
            }
        )+};
    }
    steps!(1 2 3 4 5 6 7 8 9);
    values
}
