//! An FFT that a whole block computes together, by Stockham's method.

use super::thread;
use crate::arch;
use crate::fft::butterflies::{Pair, butterfly, twiddled};
use crate::fft::roots::all_roots;
use crate::precise::Fp;
use crate::unrolled::{array_of, each, mapped};
use crate::{Complex32, Complex64, FullPrecision, Part};

const MOST_BYTES: usize = 32 << 10;

/// Shared memory has one element of padding after this many, which spreads a butterfly's results over the banks.
const PADDED_AFTER: usize = 16;

/// FFTs of `N` elements, computed by a block of `N` / `E` threads that each hold `E` elements.
///
/// Thread j holds the elements j, j + `N`/`E`, j + 2·`N`/`E` and so on, both of the input and of the result. So its
/// loads and stores are coalesced, and an elementwise product between two transforms needs no exchange between threads.
///
/// ```
/// use argand_kernels::{Complex32, block, kernel, thread};
///
/// kernel! {
///     /// Filters each row of 1024 elements, with a block of 64 threads.
///     pub unsafe fn filter(rows: *mut Complex32, response: *const Complex32) {
///         let (fft, j) = (block::Fft::<Complex32, 1024>::new(), thread::index_in_block() as usize);
///         unsafe {
///             let own = rows.add(16 * (thread::index() - j) + j);
///             let spectrum = fft.forward::<16>(core::array::from_fn(|k| *own.add(64 * k)));
///             let filtered = fft.inverse::<16>(core::array::from_fn(|k| spectrum[k] * *response.add(j + 64 * k)));
///             (0..16).for_each(|k| *own.add(64 * k) = filtered[k]);
///         }
///     }
/// }
/// ```
///
/// `N` and `E` are powers of two. `E` is from 2 to 32, and the `N` elements may take at most 32 KiB.
#[derive(Clone, Copy, Debug)]
pub struct Fft<Z, const N: usize> {
    shared: *mut Z,
}

impl<Z: FullPrecision, const N: usize> Fft<Z, N> {
    /// Reserves its shared memory. Like [`shared_array`](super::block::shared_array), call it once at the top.
    #[inline(always)]
    #[allow(clippy::new_without_default, reason = "each call reserves memory")]
    pub fn new() -> Self {
        const { assert!(N.is_power_of_two() && N * size_of::<Z>() <= MOST_BYTES) };
        Self { shared: arch::shared::<([Z; N], [u8; MOST_BYTES / PADDED_AFTER])>().cast() }
    }

    /// The forward transform, with the signs of [`fft::forward`](crate::fft::forward).
    ///
    /// # Safety
    /// The block has `N` / `E` threads, and all make the same call.
    #[inline(always)]
    pub unsafe fn forward<const E: usize>(self, x: [Z; E]) -> [Z; E] {
        // SAFETY: the caller's conditions.
        mapped(unsafe { self.transformed(mapped(x, Self::parts)) }, Self::number)
    }

    /// The inverse transform, which divides by `N`.
    ///
    /// # Safety
    /// As for [`forward`](Self::forward).
    #[inline(always)]
    pub unsafe fn inverse<const E: usize>(self, x: [Z; E]) -> [Z; E] {
        // Exchanging the parts before and after a forward transform gives the inverse transform.
        // SAFETY: the caller's conditions.
        let turned = unsafe { self.transformed(mapped(x, |z| (Fp(z.im()), Fp(z.re())))) };
        let scale = Fp(Z::Real::literal(const { 1.0 / N as f64 }));
        mapped(turned, |(im, re)| Self::number((re * scale, im * scale)))
    }

    #[inline(always)]
    unsafe fn transformed<const E: usize>(
        self,
        x: [Pair<Fp<Z::Scalar>>; E],
    ) -> [Pair<Fp<Z::Scalar>>; E] {
        const { assert!(E.is_power_of_two() && 2 <= E && E <= 32 && E <= N) };
        // Every stage has the radix `E`, except for a last stage whose radix is the factor that remains.
        let (mut x, mut done) = (butterfly(x), E);
        // SAFETY: the caller's conditions.
        unsafe {
            while done * E <= N {
                x = Self::stage::<E, E>(self.exchanged(x, done / E), done);
                done *= E;
            }
            macro_rules! last_stage {
                ($($radix:literal)+) => {$(
                    if const { N.ilog2() % E.ilog2() == usize::ilog2($radix) } {
                        x = Self::stage::<E, $radix>(self.exchanged(x, done / E), done);
                    }
                )+};
            }
            last_stage!(2 4 8 16);
        }
        x
    }

    /// Redistributes the results of a stage of radix `E` through shared memory, for the next stage. `done` is the
    /// length of the transforms that were complete before the stage that gave `x`.
    #[inline(always)]
    unsafe fn exchanged<const E: usize>(
        self,
        x: [Pair<Fp<Z::Scalar>>; E],
        done: usize,
    ) -> [Pair<Fp<Z::Scalar>>; E] {
        let j = thread::index_in_block() as usize;
        let (first, place) = (j / done * done * E + j % done, |k: usize| {
            self.shared.wrapping_add(k + k / PADDED_AFTER)
        });
        // SAFETY: the caller brings the whole block, and each place is below `N`. The first barrier waits for
        // the readers of the last exchange.
        unsafe {
            arch::barrier();
            each::<E>(
                #[inline(always)]
                |r| arch::store_shared(place(first + r * done), Self::number(x[r])),
            );
            arch::barrier();
            array_of(
                #[inline(always)]
                |r| Self::parts(arch::load_shared(place(j + r * (N / E)))),
            )
        }
    }

    /// This thread's butterflies for a stage of radix `R`, which combines transforms of length `done`.
    #[inline(always)]
    fn stage<const E: usize, const R: usize>(
        mut x: [Pair<Fp<Z::Scalar>>; E],
        done: usize,
    ) -> [Pair<Fp<Z::Scalar>>; E] {
        let j = thread::index_in_block() as usize;
        each::<E>(
            #[inline(always)]
            |own| {
                if own < E / R {
                    let power = (j + own * (N / E)) % done * (N / R / done);
                    let results = butterfly::<_, R>(array_of(
                        #[inline(always)]
                        |r| match r {
                            0 => x[own],
                            _ => twiddled(x[(own + r * (E / R)) % E], Self::root(r * power)),
                        },
                    ));
                    each::<R>(
                        #[inline(always)]
                        |r| x[(own + r * (E / R)) % E] = results[r],
                    );
                }
            },
        );
        x
    }

    /// exp(−2πi·k/`N`), from a table of this precision.
    #[inline(always)]
    fn root(k: usize) -> Pair<Fp<Z::Scalar>> {
        let table: *const Z = if const { size_of::<Z>() == 8 } {
            const { &rounded(all_roots::<N>()) }.as_ptr().cast()
        } else {
            const { &all_roots::<N>() }.as_ptr().cast()
        };
        // SAFETY: the table has `N` numbers of this very type.
        Self::parts(unsafe { *table.add(k % N) })
    }

    #[inline(always)]
    fn parts(z: Z) -> Pair<Fp<Z::Scalar>> {
        (Fp(z.re()), Fp(z.im()))
    }

    #[inline(always)]
    fn number((re, im): Pair<Fp<Z::Scalar>>) -> Z {
        Z::new(re.0, im.0)
    }
}

const fn rounded<const N: usize>(roots: [Complex64; N]) -> [Complex32; N] {
    let (mut single, mut k) = ([Complex32::ZERO; N], 0);
    while k < N {
        single[k] = Complex32::new(roots[k].re as f32, roots[k].im as f32);
        k += 1;
    }
    single
}
