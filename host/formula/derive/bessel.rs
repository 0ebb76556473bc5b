//! The derivatives in z of Bessel functions of any order, from the functions of the neighbouring orders (DLMF 10.6,
//! 10.29 and 10.51).

use super::link::{Linear, Partial};
use super::symbol::Symbol;
use crate::formula::graph::{Function, Id, Step};
use crate::formula::shape::Shaped;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub enum Family {
    J,
    Y,
    I,
    K,
    Hankel1,
    Hankel2,
}

/// The row `name` at the orders below and above, each with the sign that it has in a derivative.
fn neighbours<'a>(family: Family, name: &str, order: Symbol<'a>, z: Symbol<'a>) -> [Symbol<'a>; 2] {
    let [below, above] = [order - 1.0, order + 1.0].map(|order| Symbol::row(name, &[order, z]));
    match family {
        Family::I => [below, above],
        Family::K => [-below, -above],
        _ => [below, -above],
    }
}

pub fn plain<'a>(family: Family, name: &str, order: Symbol<'a>, z: Symbol<'a>) -> Symbol<'a> {
    let ([below, above], value) =
        (neighbours(family, name, order, z), Symbol::row(name, &[order, z]));
    // Adding 1 to a large order may round it by many ULP of 1. So this formula uses only the neighbour nearer to order
    // 0.
    let share = order * value / z;
    let one_sided = order.less(order.constant(0.5)).select(above + share, below - share);
    // That formula fails at z = 0, and where the value underflows before its derivative does. Both neighbours are used
    // there, and for integer orders, whose neighbours are exact.
    let least = order.constant(if z.is_double() { 1e-290 } else { 1e-30 });
    let takes_both = order.equal(order.round_ties_even()).or(value.size().less(least));
    takes_both.select(0.5 * below + 0.5 * above, one_sided)
}

pub fn scaled<'a>(family: Family, name: &str, order: Symbol<'a>, z: Symbol<'a>) -> Partial<'a> {
    let (slope, value) = (plain(family, name, order, z), Symbol::row(name, &[order, z]));
    // The scaling factors of J, Y and I are not analytic, since each depends on only one part of z.
    let of_part = |part: Symbol<'a>, change: Linear<'a>| {
        Partial(vec![vec![Linear::times(slope)], vec![change, Linear::times(-part.sign() * value)]])
    };
    let real = |x: Symbol<'a>| if x.is_complex() { x.re() } else { x };
    match family {
        Family::J | Family::Y => {
            of_part(z.im(), Linear::new(Symbol::im, move |x| real(x).zero().joined(real(x))))
        }
        Family::I => of_part(z.re(), Linear::new(Symbol::re, real)),
        Family::K => (slope + value).into(),
        Family::Hankel1 => (slope + value.mul_neg_i()).into(),
        Family::Hankel2 => (slope + value.mul_i()).into(),
    }
}

pub fn spherical<'a>(family: Family, name: &str, order: Symbol<'a>, z: Symbol<'a>) -> Symbol<'a> {
    let [below, above] = neighbours(family, name, order, z);
    // A neighbour whose weight is 0 may have a pole at 0.
    let weighted = |weight: Symbol<'a>, value: Symbol<'a>| {
        weight.is_zero().select(value.zero(), weight / (2.0 * order + 1.0) * value)
    };
    weighted(order, below) + weighted(order + 1.0, above)
}

/// The row's name and the node of its order, if this node is a function that takes an order.
pub fn order_of(shaped: &Shaped, id: Id) -> Option<(&'static str, Id)> {
    match shaped.step(id) {
        Step::Function(Function::Row(row))
            if row.signature.inputs.names.first() == Some(&"order") =>
        {
            Some((row.signature.name, shaped.graph.arguments(id)[0]))
        }
        _ => None,
    }
}

/// Refuses a derivative with respect to an order. `path` is the sorted list of nodes that changes flow through.
pub fn require_fixed_orders(shaped: &Shaped, path: &[Id]) -> Result<()> {
    let mut orders = path.iter().filter_map(|&id| order_of(shaped, id));
    match orders.find(|(_, order)| path.binary_search(order).is_ok()) {
        Some((name, _)) => Err(Error::DerivativeByOrder { name }),
        None => Ok(()),
    }
}
