//! The links of elementwise steps.

use super::link::{Linear, Link};
use super::symbol::Symbol;
use super::{custom, partials};
use crate::formula::graph::Function;

pub fn links<'a>(node: Symbol<'a>, function: Function) -> Vec<Link<'a>> {
    let arguments = node.arguments();
    let copy = |from, to| Link { from, to, maps: Vec::new() };
    let each_slot = |argument: Symbol, first| {
        Vec::from_iter((0..node.slots()).map(|k| copy((argument.id, first + k), k)))
    };
    let of_part = |k| match k {
        0 => Linear::new(Symbol::re, |x| x.joined(x.zero())),
        _ => Linear::new(Symbol::im, |x| x.zero().joined(x)),
    };
    match function {
        // A copy or a fill of arrays.
        Function::Row(_) if arguments[0].slots() > 1 => each_slot(arguments[0], 0),
        Function::Row(row) => of_row(row.signature.name, &arguments),
        Function::Output(step, k) => custom::links(node, step, k.into()),
        Function::Part(k) => vec![Link::of(arguments[0], [of_part(k)])],
        Function::Complex => {
            Vec::from_iter((0..2).map(|k| Link::of(arguments[k], [of_part(k).turned()])))
        }
        Function::Members { first, .. } => each_slot(arguments[0], first.into()),
        Function::OfPair(k) => each_slot(arguments[0], k),
        Function::Array => {
            let numbers = arguments[0].slots();
            Vec::from_iter(
                (0..node.slots()).map(|k| copy((arguments[k / numbers].id, k % numbers), k)),
            )
        }
        Function::Select => {
            let branch = |k: usize| {
                let kept =
                    |link| Link { maps: vec![Linear::keeping(arguments[0], k == 1)], ..link };
                Vec::from_iter(each_slot(arguments[k], 0).into_iter().map(kept))
            };
            [1, 2].into_iter().flat_map(branch).collect()
        }
        Function::KnownImaginary | Function::Copy => each_slot(arguments[0], 0),
        Function::Detached => arguments.get(1).map_or(Vec::new(), |&like| each_slot(like, 0)),
        Function::Custom(_) | Function::Truncate(_) | Function::Reinterpret(_) => Vec::new(),
    }
}

fn of_row<'a>(name: &str, arguments: &[Symbol<'a>]) -> Vec<Link<'a>> {
    if !arguments.iter().any(|argument| argument.kind().is_floating()) {
        return Vec::new();
    }
    let widened = Vec::from_iter(
        arguments.iter().map(|&x| if x.kind().is_floating() { x.part_of(0) } else { x }),
    );
    let outputs = partials::of_row(name, &widened)
        .unwrap_or_else(|| panic!("the row `{name}` has no derivative"));
    let mut links = Vec::new();
    for (to, partials) in outputs.into_iter().enumerate() {
        for (argument, partial) in arguments.iter().zip(partials) {
            links.extend(partial.0.into_iter().map(|maps| Link {
                from: (argument.id, 0),
                to,
                maps,
            }));
        }
    }
    links
}
