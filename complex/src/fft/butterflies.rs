//! The butterflies of every FFT. They are generic over the real type, so the same code computes in a kernel, runs on
//! `Cpu`'s vector lanes, and writes a formula's PTX. All are forward transforms.

use super::roots::all_roots;
use crate::Complex64;
use crate::precise::{Format, Fp};
use crate::unrolled::{array_of, each};
use core::ops::{Add, Mul, Neg, Sub};

/// A real number whose every operation rounds once.
pub trait Scalar:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    /// A constant, rounded to this number's format.
    fn constant(self, value: f64) -> Self;
    /// `self · factor + addend`.
    fn mul_add(self, factor: Self, addend: Self) -> Self;
}

impl<T: Format> Scalar for Fp<T> {
    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self::new(value)
    }
    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        self.fma(factor, addend)
    }
}

/// The real and the imaginary part.
pub type Pair<S> = (S, S);

#[inline(always)]
pub fn add<S: Scalar>((a, b): Pair<S>, (c, d): Pair<S>) -> Pair<S> {
    (a + c, b + d)
}

#[inline(always)]
pub fn sub<S: Scalar>((a, b): Pair<S>, (c, d): Pair<S>) -> Pair<S> {
    (a - c, b - d)
}

/// The product with a twiddle factor.
#[inline(always)]
pub fn twiddled<S: Scalar>((a, b): Pair<S>, (c, d): Pair<S>) -> Pair<S> {
    ((-b).mul_add(d, a * c), b.mul_add(c, a * d))
}

/// The product with a constant twiddle factor. The two smaller products are rounded, and the FMAs take the larger.
#[inline(always)]
fn rotated<S: Scalar>((a, b): Pair<S>, Complex64 { re: cos, im: sin }: Complex64) -> Pair<S> {
    let (c, d) = (a.constant(cos), a.constant(sin));
    match (cos, sin) {
        (1.0, _) => (a, b),
        (_, -1.0) => (b, -a),
        _ if cos.abs() < sin.abs() => ((-b).mul_add(d, a * c), a.mul_add(d, b * c)),
        _ => (a.mul_add(c, -b * d), b.mul_add(c, a * d)),
    }
}

/// The transform of `N` elements.
#[inline(always)]
pub fn butterfly<S: Scalar, const N: usize>(x: [Pair<S>; N]) -> [Pair<S>; N] {
    macro_rules! by_factors {
        ($($a:literal: $($b:literal)+;)+) => {$($(
            if const { N == $a * $b } {
                return composite::<S, N, $a, $b>(x);
            }
        )+)+};
    }
    by_factors! {
        2: 2 3 5 7 9 11 13 15 17 19 21 23 25 27 29 31;
        3: 3 5 7 9 11 13 15 17 19 21;
        4: 2 3 4 5 7 8 9 11 13 15;
        5: 5 7 11;
        7: 7;
        8: 3 5 7 8;
        16: 3;
    }
    if const { N == 2 } {
        let (sum, difference) = (add(x[0], x[1 % N]), sub(x[0], x[1 % N]));
        return array_of(|k| if k == 0 { sum } else { difference });
    }
    of_odd_length(x)
}

/// `B` transforms of length `A`, and then `A` transforms of length `B`. Coprime factors need no twiddle factors in
/// between (Good, 1958), and other factors do (Cooley and Tukey, 1965).
#[inline(always)]
fn composite<S: Scalar, const N: usize, const A: usize, const B: usize>(
    x: [Pair<S>; N],
) -> [Pair<S>; N] {
    let are_coprime = const { A % 2 + B % 2 > 0 && !B.is_multiple_of(A) };
    let roots = const { all_roots::<N>() };
    let columns: [[Pair<S>; A]; B] = array_of(
        #[inline(always)]
        |b| {
            let first = if are_coprime { b * A } else { b };
            let column = butterfly::<S, A>(array_of(
                #[inline(always)]
                |a| x[(first + a * B) % N],
            ));
            array_of(
                #[inline(always)]
                |k| rotated(column[k], roots[if are_coprime { 0 } else { b * k % N }]),
            )
        },
    );
    let rows: [[Pair<S>; B]; A] = array_of(
        #[inline(always)]
        |k| {
            butterfly::<S, B>(array_of(
                #[inline(always)]
                |b| columns[b][k],
            ))
        },
    );
    array_of(
        #[inline(always)]
        |k| rows[k % A][if are_coprime { k % B } else { k / A % B }],
    )
}

/// Elements j and N − j are multiplied by conjugate roots of unity. So the cosine multiplies only their sum (`even`),
/// and the sine only their difference (`odd`). This type holds that sum and difference, or the two totals over j from
/// which results k and N − k follow.
#[derive(Clone, Copy)]
pub struct Halves<S> {
    pub even: Pair<S>,
    pub odd: Pair<S>,
}

impl<S: Scalar> Halves<S> {
    /// The sum and the difference of elements j and N − j.
    #[inline(always)]
    pub fn of(one: Pair<S>, other: Pair<S>) -> Self {
        Self { even: add(one, other), odd: sub(one, other) }
    }

    /// Adds the terms of one pair of elements, given their root of unity.
    #[inline(always)]
    pub fn plus_term(self, Self { even, odd }: Self, (cos, sin): Pair<S>) -> Self {
        Self {
            even: (even.0.mul_add(cos, self.even.0), even.1.mul_add(cos, self.even.1)),
            odd: (odd.0.mul_add(sin, self.odd.0), odd.1.mul_add(sin, self.odd.1)),
        }
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { even: add(self.even, other.even), odd: add(self.odd, other.odd) }
    }

    /// Results k and N − k.
    #[inline(always)]
    pub fn results(self) -> [Pair<S>; 2] {
        let turned = (-self.odd.1, self.odd.0);
        [add(self.even, turned), sub(self.even, turned)]
    }
}

#[inline(always)]
fn of_odd_length<S: Scalar, const N: usize>(x: [Pair<S>; N]) -> [Pair<S>; N] {
    let (roots, first, mut results) = (const { all_roots::<N>() }, x[0], x);
    let root = |k: usize| (first.0.constant(roots[k % N].re), first.0.constant(roots[k % N].im));
    let mut folded = [Halves { even: first, odd: first }; N];
    each::<N>(
        #[inline(always)]
        |j| {
            if 0 < j && j <= N / 2 {
                folded[j] = Halves::of(x[j], x[N - j]);
                results[0] = add(results[0], folded[j].even);
            }
        },
    );
    each::<N>(
        #[inline(always)]
        |k| {
            if 0 < k && k <= N / 2 {
                let (Halves { even, odd }, (cos, sin)) = (folded[1 % N], root(k));
                let even = (even.0.mul_add(cos, first.0), even.1.mul_add(cos, first.1));
                let mut sums = Halves { even, odd: (odd.0 * sin, odd.1 * sin) };
                each::<N>(
                    #[inline(always)]
                    |j| {
                        if 1 < j && j <= N / 2 {
                            sums = sums.plus_term(folded[j], root(j * k));
                        }
                    },
                );
                [results[k], results[N - k]] = sums.results();
            }
        },
    );
    results
}
