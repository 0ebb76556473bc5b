//! Debye's expansion (DLMF 10.41), written as an exponential, for z in the first quadrant.
//!
//! With R = √(ν² + z²) and P = ν²/R², I and K/π are exp(±E + Σ lₖ(P) / (±R)ᵏ) / √(2πR), where
//! E = R − ν·asinh(ν/z). It holds for any order, down to 0, where it is Hankel's expansion.

use super::coefficients::{HALF_LN_TAU, LOGARITHM, SLOPE};
use super::term::{Solution, Term, ln_of_sums};
use crate::arithmetic::plain::{add, add_real, mul_add, mul_real, mul_real_add, real_sub};
use crate::cores::coefficients::LN_2;
use crate::cores::range::common_exponent;
use crate::cores::root::{close_rsqrt, root};
use crate::cores::series::Accuracy;
use crate::cores::table::Table;
use crate::precise::{Dw, Format, Fp, Parts, Unbounded, select};
use crate::special::steps::{
    Sums, downwards, mul_add_of_sums, norm_sqr, parts, product, quotient_of_sums, reciprocal,
    rounded, sums,
};

/// The order multiplies the error of a logarithm. Above this order, the logarithm needs full double-word accuracy.
const SHORT_PHASE: f64 = 128.0;

/// Whether the expansion is accurate here, which means that its terms fall below a third of an ULP.
///
/// Term k is about Γ(k) / (π·Sᵏ), where S is twice the change of E since the turning point. At a
/// distance d from that, S² is close to 4d³ / (|z| + ν/8). We ask for a little more, with
/// ν/4, because at a small z the polynomials cancel, and their rounding errors would show.
#[inline(always)]
pub fn holds<T: Format>(order: Fp<T>, z @ (x, y): Parts<T>) -> bool {
    let square = norm_sqr((x, y - order));
    let needed = order.fma(0.25, norm_sqr(z).sqrt()) * select(T::PRECISION == 24, 105.0, 700.0);
    // Near 0, both sides underflow.
    (square > 1.0) & (square * square * square >= needed * needed)
}

/// Whether the expansion of I needs a multiple of K added at z. That changes across a Stokes line from the turning
/// point, along which K is negligible.
#[inline(always)]
pub fn is_past_stokes_line<T: Format>(order: Fp<T>, (x, y): Parts<T>) -> bool {
    y > x.sorted(order).1.fma(0.57, order)
}

/// What the two solutions share.
#[derive(Clone, Copy)]
pub struct Expansion<T> {
    /// The part of the exponent that is the same for both solutions, and the part that changes sign, without its term
    /// z.
    even: Sums<T>,
    odd: Sums<T>,
    /// The same two parts of z·f′/(±R·f) − 1.
    slopes: (Parts<T>, Parts<T>),
    root: Sums<T>,
    order: Dw<T>,
}

impl<T: Format> Expansion<T> {
    /// `rest` has the low words of z. Like z itself, they are left for the caller to add to the exponent.
    #[inline(always)]
    pub fn of(order: Dw<T>, (x, y): Parts<T>, rest: Parts<T>, needs_slopes: bool) -> Self {
        // For a tiny z both solutions are just powers of z. So z can be scaled up here, and the exponent corrected
        // below.
        let lift = (-T::PRECISION - 6 - Unbounded::from(x.sorted_sizes(y).0).exponent).max(0);
        let z @ (x, y) = (x.times_pow2(lift), y.times_pow2(lift));
        // Scaling by `unit` keeps the squares from overflowing.
        let shift = common_exponent((x + order.hi * Fp::pow2(-1), y));
        let unit = Fp::pow2(-shift);
        let (small_z @ (small_x, small_y), small_order) = (mul_real(z, unit), order.scaled(unit));
        let square =
            small_order.square() + Dw::product(small_x, small_x) - Dw::product(small_y, small_y);
        let root = root(square.normalized(), Dw::product(small_x, small_y), close_rsqrt);

        // E is stationary in q = exp(asinh(ν/z)), so a single-word q gives E to double-word accuracy.
        let beyond = mul_real(reciprocal(add(rounded(root), small_z)), small_order.hi);
        let order_over_z = mul_real(reciprocal(small_z), small_order.hi);
        let (excess, slope) =
            (product(add_real(beyond, Fp::new(1.0)), order_over_z), product(beyond, order_over_z));
        let q = (Dw::sum(Fp::new(1.0), excess.0), excess.1.into());
        let log = match order.hi <= SHORT_PHASE {
            true => ln_of_sums(q, Accuracy::ForPowers),
            false => ln_of_sums(q, Accuracy::Full),
        };
        let length = log.0 + LN_2.double_word() * Fp(T::of_i32(lift));
        // E − z = z·(q − 1)²/2q − ν·ln q.
        let half =
            mul_add_of_sums(sums(z), sums(mul_real(excess, Fp::new(0.5))), sums(parts(0.0, 0.0)));
        let less = quotient_of_sums(half, q);

        let small_inverse = reciprocal(rounded(root));
        let (inverse, ratio) =
            (mul_real(small_inverse, unit), mul_real(small_inverse, small_order.hi));
        let p = product(ratio, ratio);
        let (even, odd) = series(&LOGARITHM, p, inverse);
        let odd = mul_add(slope, rest, odd);
        let mut slopes = (parts(0.0, 0.0), parts(0.0, 0.0));
        if needs_slopes {
            let ((even, odd), factor) =
                (series(&SLOPE, p, inverse), product(real_sub(Fp::new(1.0), p), inverse));
            slopes = (product(odd, factor), product(add_real(even, Fp::new(-0.5)), factor));
        }

        let size = ln_of_sums(root, Accuracy::ForPowers);
        let scale = LN_2.double_word() * (Fp(T::of_i32(shift)) * 0.5) + HALF_LN_TAU.double_word();
        Self {
            even: (size.0.scaled(-0.5) - scale + even.0, size.1.scaled(-0.5) + even.1),
            odd: (
                half.0 - less.0 - length * order + odd.0,
                half.1 - less.1 - log.1 * order + odd.1,
            ),
            slopes,
            root: (root.0.scaled(Fp::pow2(shift)), root.1.scaled(Fp::pow2(shift))),
            order,
        }
    }

    /// One solution's term. If slopes were asked for, it also returns what the recurrence needs to start: z times the
    /// digits at the previous order, which is ν + 1 for I and ν − 1 for K.
    #[inline(always)]
    pub fn term(&self, solution: Solution) -> (Term<T>, Sums<T>) {
        let (sign, Self { even, odd, slopes, root, order }) = (solution.sign(), *self);
        let exponent = (even.0 + odd.0.times_sign_of(sign), even.1 + odd.1.times_sign_of(sign));
        // Relative to f, that is ±z·f′/f − ν (DLMF 10.29.2).
        let more = product(rounded(root), mul_real_add(slopes.1, sign, slopes.0));
        (
            Term { digits: sums(parts(1.0, 0.0)), exponent },
            (root.0 - order + more.0, root.1 + more.1),
        )
    }
}

/// The sums over even k and over odd k of cₖ(p)·tᵏ, where cₖ is the table's polynomial of degree k.
#[inline(always)]
fn series<T: Format, const S: usize, const D: usize>(
    table: &Table<S, D>,
    p: Parts<T>,
    t: Parts<T>,
) -> (Parts<T>, Parts<T>) {
    let (square, twice_re, size) = (product(t, t), p.0 + p.0, norm_sqr(p));
    let (mut even, mut odd) = (parts(0.0, 0.0), parts(0.0, 0.0));
    downwards!(row in ..select(T::PRECISION == 24, 8, 16) => {
        // Dividing by (x − p)·(x − p̄) takes half the work of Horner's rule in complex numbers (Knuth, 4.6.4).
        let (degree, first) = (row + 1, row * (row + 3) / 2);
        let (mut linear, mut constant) = (table.word::<T>(first + degree), table.word::<T>(first + row));
        downwards!(j in ..row => {
            (linear, constant) = (twice_re.fma(linear, constant), (-size).fma(linear, table.word::<T>(first + j)));
        });
        let sum = if degree % 2 == 0 { &mut even } else { &mut odd };
        *sum = mul_add(*sum, square, (linear.fma(p.0, constant), linear * p.1));
    });
    (product(even, square), product(odd, t))
}
