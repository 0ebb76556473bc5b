//! From the collectives that users ask for to those that a core can do, with elementwise steps and moves between
//! them. The scheduler then fuses those like any others.

mod fourier;
mod scatter;

use super::cores::Collective;
use super::graph::Step;
use super::shape::Shaped;
use super::simplify::simplified;
use crate::Result;

pub fn expanded(old: Shaped) -> Result<Shaped> {
    let needs_it = |id| {
        matches!(old.step(id), Step::Collective(Collective::Transform(_) | Collective::Scatter(_)))
    };
    if !(0..old.len()).any(needs_it) {
        return Ok(old);
    }
    let old = simplified(&old);
    let (needed, mut new, mut ids) = (fourier::needed(&old), Shaped::empty(&old.graph), Vec::new());
    new.graph.moves.clone_from(&old.graph.moves);
    for (id, needed) in needed.iter().enumerate() {
        let arguments =
            Vec::from_iter(old.graph.arguments(id).iter().map(|&argument| ids[argument]));
        ids.push(match old.step(id) {
            Step::Collective(Collective::Transform(transform)) => fourier::expanded(
                &mut new,
                transform,
                arguments[0],
                (old.graph.nodes[id].ty, &old.dims[id]),
                needed.as_ref(),
            )?,
            // A pass with no results is dropped, so it must not be given the work that makes these terms.
            Step::Collective(Collective::Scatter(_)) if old.dims[id].contains(&0) => {
                new.zeros(old.graph.nodes[id].ty, &old.dims[id])
            }
            Step::Collective(Collective::Scatter(scatter)) => {
                scatter::expanded(&mut new, scatter, arguments[0], arguments[1])?
            }
            step => new.push(step, &arguments),
        });
    }
    new.graph.take_roots(&old.graph, |id| ids[id]);
    Ok(new)
}
