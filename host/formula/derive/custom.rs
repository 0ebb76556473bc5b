//! The derivatives of users' operations.

use super::link::{Linear, Link};
use super::symbol::Symbol;
use crate::custom::CustomStep;
use crate::formula::graph::{Function, Id, Step};
use crate::formula::shape::Shaped;
use crate::{Error, Result};

/// The links of output k. They skip the operation's packed value, and come straight from its arguments.
pub fn links<'a>(output: Symbol<'a>, step: &CustomStep, k: usize) -> Vec<Link<'a>> {
    let Some(partials) = step.partials else { return Vec::new() };
    let (arguments, outputs) =
        (output.arguments()[0].arguments(), step.signature.outputs.types.len());
    let partials = Symbol::function(Function::Custom(partials), &arguments);
    let mut links = Vec::new();
    for first in (k * arguments.len()..step.signature.partials).step_by(outputs * arguments.len()) {
        let is_by_conjugates = first >= outputs * arguments.len();
        for (slot, &argument) in (first..).zip(&arguments) {
            let partial = partials.part_of(slot);
            let partial =
                if argument.is_complex() || output.is_complex() { partial } else { partial.re() };
            // The partials have the precision of the widest operand, so a change may need converting to it.
            let to_its_precision = move |x: Symbol<'a>| {
                x.to(if x.is_complex() { partials.kind() } else { partials.kind().part() })
            };
            let (widen, conjugate) =
                (|| Linear::symmetric(to_its_precision), || Linear::symmetric(Symbol::conj));
            let before = [widen()].into_iter().chain(is_by_conjugates.then(conjugate));
            links.push(Link::of(argument, before.chain([Linear::times(partial), widen()])));
        }
    }
    links
}

/// The user's operation at this node, if it has no partials.
pub fn without_partials(shaped: &Shaped, id: Id) -> Option<&'static CustomStep> {
    match shaped.step(id) {
        Step::Function(Function::Custom(step)) if step.partials.is_none() => Some(step),
        _ => None,
    }
}

/// Refuses to differentiate along a path through a user's operation that has no partials.
pub fn require_partials(shaped: &Shaped, path: &[Id]) -> Result<()> {
    path.iter().find_map(|&id| without_partials(shaped, id)).map_or(Ok(()), |step| {
        Err(Error::NoDerivative {
            name: step.signature.name,
            order: 1 + u32::from(step.gives_partials),
        })
    })
}
