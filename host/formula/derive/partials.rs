//! Evaluates the partial derivatives that are written in the rows of the tables, and defines the helpers that they
//! call.
//!
//! After `=>` a row has a partial derivative p for each coefficient and input, with a `;` between the lists of
//! different outputs. It means that a change dx changes the output by p·dx, or by the real part of that if the output
//! is real. So the partial of |z| is conj(z)/|z|. With `conjugated(p)` the change is p·conj(dx).
//!
//! Each form avoids cancellation, and is finite wherever the true derivative is. At kinks and ties it agrees with
//! PyTorch.

use super::bessel;
use super::link::{Linear, Partial};
use super::series::{gaussian, of_dawson, of_faddeeva, over_z, trigamma};
use super::symbol::Symbol;
use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, LN_10, LOG2_E, LOG10_E};

/// ±i.
struct QuarterTurn {
    is_back: bool,
}

const I: QuarterTurn = QuarterTurn { is_back: false };

impl std::ops::Neg for QuarterTurn {
    type Output = Self;

    fn neg(self) -> Self {
        Self { is_back: !self.is_back }
    }
}

impl From<QuarterTurn> for Partial<'_> {
    fn from(QuarterTurn { is_back }: QuarterTurn) -> Self {
        fn turned(x: Symbol, is_back: bool) -> Symbol {
            let z = if x.is_complex() { x } else { x.joined(x.zero()) };
            if is_back { z.mul_neg_i() } else { z.mul_i() }
        }
        Self(vec![vec![Linear::new(move |x| turned(x, is_back), move |x| turned(x, !is_back))]])
    }
}

/// A partial of 0, 1 or −1, which needs no multiplication.
impl<'a> From<i32> for Partial<'a> {
    fn from(sign: i32) -> Self {
        Self(match sign {
            0 => vec![],
            1.. => vec![vec![]],
            _ => vec![vec![Linear::symmetric(|x: Symbol<'a>| -x)]],
        })
    }
}

impl<'a> From<Symbol<'a>> for Partial<'a> {
    fn from(factor: Symbol<'a>) -> Self {
        Self(vec![vec![Linear::times(factor)]])
    }
}

/// The partials of a row at these arguments, with a list for each of its outputs.
pub fn of_row<'a>(name: &str, arguments: &[Symbol<'a>]) -> Option<Vec<Vec<Partial<'a>>>> {
    argand_kernels::__table!(__derivative(name, arguments));
    argand_kernels::__formula_rows!(__derivative(name, arguments));
    None
}

/// Applies a function that has only a complex form to a real or complex number.
fn as_complex<'a>(z: Symbol<'a>, function: fn(Symbol<'a>) -> Symbol<'a>) -> Symbol<'a> {
    if z.is_complex() { function(z) } else { function(z.joined(z.zero())).re() }
}

fn conjugated<'a>(partial: impl Into<Partial<'a>>) -> Partial<'a> {
    let Partial(mut terms) = partial.into();
    terms.iter_mut().for_each(|maps| maps.insert(0, Linear::symmetric(Symbol::conj)));
    Partial(terms)
}

/// The partial of max(x, y) or min(x, y) with respect to x. In a tie each gets half, and if y is a NaN, x gets it all.
fn share<'a>(x: Symbol<'a>, y: Symbol<'a>, wins: Symbol<'a>) -> Partial<'a> {
    let is_tied = x.equal(y);
    let halved = Linear::symmetric(move |change: Symbol<'a>| is_tied.select(0.5 * change, change));
    Partial(vec![vec![Linear::keeping(wins.or(is_tied).or(y.is_nan()), true), halved]])
}

/// The partial of s = z/|z|, which changes by i·s·Im(dz/z).
fn of_signum(z: Symbol) -> Partial {
    if !z.is_complex() {
        return 0.into();
    }
    let real_part = Linear::new(Symbol::re, |x| if x.is_complex() { x.re() } else { x });
    Partial(vec![vec![
        Linear::times(z.inv_or_zero().mul_neg_i()),
        real_part,
        Linear::times(z.signum().mul_i()),
    ]])
}

/// The partials of x/y: 1/y and −x/y². A complex division is slow, so both come from one reciprocal.
fn of_quotient<'a>(x: Symbol<'a>, y: Symbol<'a>) -> [Symbol<'a>; 2] {
    if !y.is_complex() {
        return [y.inv(), -(x / y) / y];
    }
    // A tiny y is scaled up first, because its reciprocal could overflow where x/y² does not.
    let is_tiny = y.l1_norm().less(y.constant(if y.is_double() { 1e-300 } else { 1e-30 }));
    let scale = is_tiny.select(y.constant(2.0_f64.powi(64)), y.constant(1.0));
    let reciprocal = (y * scale).inv();
    [reciprocal * scale, -(x * scale * reciprocal * reciprocal * scale)]
}

/// The partial of a remainder with respect to y. It is minus the integer quotient, which is locally constant.
fn of_remainder<'a>(x: Symbol<'a>, y: Symbol<'a>, remainder: Symbol<'a>) -> Symbol<'a> {
    ((remainder - x) / y).detached()
}

fn of_base<'a>(
    base: Symbol<'a>,
    exponent: Symbol<'a>,
    power: fn(Symbol<'a>, Symbol<'a>) -> Symbol<'a>,
) -> Symbol<'a> {
    let product = exponent * power(base, exponent - 1.0);
    // The result is replaced only where it is a NaN, so that its own derivative at a zero exponent stays right.
    exponent.is_zero().and(product.is_nan()).select(product.zero(), product)
}

fn of_exponent<'a>(base: Symbol<'a>, power: Symbol<'a>) -> Symbol<'a> {
    power * base.is_zero().select(base.zero(), base.ln())
}

fn of_whole_power<'a>(
    x: Symbol<'a>,
    n: Symbol<'a>,
    power: fn(Symbol<'a>, Symbol<'a>) -> Symbol<'a>,
) -> Symbol<'a> {
    let lower = n.is_zero().select(n, n.whole_sub(n.whole(1)));
    n.to(x.kind().part()) * power(x, lower)
}

/// The derivative of tan z. The value is 1/cos² z, because 1 + tan² z cancels far from the real axis. Higher
/// derivatives come from tan² z, because the cosine's would overflow there.
fn sec_squared(z: Symbol) -> Symbol {
    z.cos().inv().squared().with_derivatives_of(z.tan().squared())
}

/// The derivative of tanh z. As in `sec_squared`, the value is 1/cosh² z, and higher derivatives come from 1 − tanh² z.
fn sech_squared(z: Symbol) -> Symbol {
    z.cosh().inv().squared().with_derivatives_of(-z.tanh().squared())
}

/// √(1 − z²), on the side of each cut that the sign of a zero picks.
fn cos_of_asin(z: Symbol) -> Symbol {
    (1.0 - z).sqrt() * (1.0 + z).sqrt()
}

/// √(1 + z²), on the side of each cut that the sign of a zero picks.
fn cosh_of_asinh(z: Symbol) -> Symbol {
    if z.is_complex() { cos_of_asin(z.mul_i()) } else { z.hypot(z.one()) }
}

/// 1/(1 + z²).
fn of_atan(z: Symbol) -> Symbol {
    match z.is_complex() {
        true => (1.0 - z.mul_i()).inv() * (1.0 + z.mul_i()).inv(),
        false => z.hypot(z.one()).inv().squared(),
    }
}
