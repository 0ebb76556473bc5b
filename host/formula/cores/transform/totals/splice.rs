//! Moving a reduction's programs onto the axes of the chain before it.

use super::Totalled;
use crate::formula::cores::transform::chain::{Chain, crosses_pencils};
use crate::formula::cores::{Pass, reduction};
use crate::formula::program::{MAX_PARAMETERS, Program};
use crate::formula::types::{Dim, sort_by_key};
use argand_kernels::formula::GROUP;

/// The most instructions that the reduction's own program may add for each element of a pencil.
const MOST_ADDED_COST: usize = 160;

/// The terms for each team member, if the total does not depend on their order. A thread of the FFT holds about as many
/// elements.
const TERMS_OF_A_MEMBER: usize = 32;

/// How an axis of the chain maps onto the reduction's terms: the axis of the terms, and the step along it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Factor {
    axis: usize,
    step: usize,
}

/// Fuses the reduction `next` into the chain, if it can. `rest` are the passes after the reduction's.
pub fn spliced<'a>(
    chain: &Chain,
    next: &Pass,
    recipe: &reduction::Recipe,
    rest: impl Iterator<Item = &'a Pass> + Clone,
) -> Option<Totalled> {
    let round = recipe.round(next.before[0].clone(), recipe.totals.clone(), next.after.clone());
    let (before, team) = (&round.before, &recipe.team);
    let is_simple =
        !recipe.is_gated && !next.overwrites_an_input && before.cost() <= MOST_ADDED_COST;
    let last = chain.programs.last().filter(|_| is_simple)?;
    let mut pairs = last.writes().flat_map(|store| before.loads().map(move |load| (store, load)));
    let factors = pairs.find_map(|(store, load)| factors(last, store, before, load))?;
    let is_reduced = |own: &Factor| team.reduced.contains(&own.axis);

    let before = on_axes(before, &last.dim, |axis| Some(factors[axis]));
    let after = on_axes(&round.after, &last.dim, |axis| {
        let kept = recipe.kept_axes().position(|kept| kept == factors[axis].axis)?;
        Some(Factor { axis: kept, ..factors[axis] })
    });
    let chain = chain.followed_by(&before, &[&after], rest)?;
    let parameters: usize = chain.programs.iter().chain([&after]).map(Program::parameters).sum();
    (parameters <= MAX_PARAMETERS / 2).then_some(())?;

    let (totals, len) = (recipe.totals.clone(), before.dim[0]);
    let mut new =
        Totalled { chain, totals, team: team.clone(), across: None, after, is_partial: false };
    let is_whole = len == recipe.space[factors[0].axis];
    if is_reduced(&factors[0]) {
        if !recipe.depends_on_order() {
            let members = len.div_ceil(TERMS_OF_A_MEMBER).next_power_of_two();
            new.team = reduction::Team { members, run: 1, blocks: 1, ..new.team };
        }
        (is_whole && team.reduced.len() == 1 && new.team.blocks == 1).then_some(())?;
        new.chain = new.chain.arranged(Some(&mut new.after));
        return Some(new);
    }

    // A block takes pencils that are far apart, so memory must have each one's elements together.
    let mut cursors = new.chain.programs.iter().flat_map(|program| &program.cursors);
    let is_along =
        !cursors.any(|own| own.base.is_some() && crosses_pencils(&own.strides[..factors.len()]));
    // Nor may the terms be so few that many of a block's pencils, or of the CPU's lanes, are idle.
    let terms = before.len() / new.after.len();
    let is_busy = 4 * terms >= 3 * terms.next_multiple_of(2 * GROUP);
    let is_numbered_in_order =
        team.reduced.is_sorted() || !new.totals.iter().any(|own| own.is_numbered);
    (is_whole
        && factors[0].axis == 0
        && is_along
        && is_busy
        && is_numbered_in_order
        && team.run == 1)
        .then_some(())?;

    let mut order: Dim = (0..factors.len()).collect();
    sort_by_key(&mut order[1..], |&axis| {
        let place = team.reduced.iter().position(|&own| own == factors[axis].axis);
        (place.unwrap_or(usize::MAX), factors[axis])
    });
    new.chain.programs.iter_mut().for_each(|program| program.reorder(&order));
    order.retain(|axis| !is_reduced(&factors[*axis]));
    new.after.reorder(&order);
    (new.chain.together, new.chain.kept_words) = (GROUP, len * new.total_words() / GROUP);
    Some(Totalled { across: Some(terms), ..new })
}

/// A `Factor` for each axis of the chain, if the reduction's `load` reads each element of the chain's `store` exactly
/// once.
fn factors(last: &Program, store: usize, before: &Program, load: usize) -> Option<Vec<Factor>> {
    let (store, load) = (last.cursors[store], before.cursors[load]);
    let is_same = (store.base, store.bytes, store.offset) == (load.base, load.bytes, load.offset);
    (is_same && last.len() == before.len() && last.len() > 0).then_some(())?;
    let mut factors = vec![None; last.dim.len()];
    for (axis, &len) in before.dim.iter().enumerate() {
        let mut step = 1;
        while step < len {
            let stride = load.strides[axis].checked_mul(step as isize)?;
            let own = (0..factors.len())
                .find(|&own| store.strides[own] == stride && last.dim[own] > 1)?;
            factors[own].replace(Factor { axis, step }).is_none().then_some(())?;
            step *= last.dim[own];
        }
        (step == len).then_some(())?;
    }
    factors.into_iter().collect()
}

/// The program over the chain's axes. Those that have no factor get a length of 1.
fn on_axes(program: &Program, dim: &Dim, factor: impl Fn(usize) -> Option<Factor>) -> Program {
    let dim = Dim::from_iter((0..dim.len()).map(|axis| factor(axis).map_or(1, |_| dim[axis])));
    program.on_axes(&dim, |axis| factor(axis).map(|own| (own.axis, own.step)))
}
