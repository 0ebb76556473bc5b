//! A scatter of floats, as scatters of integers. The first scatter finds each bin's scale, from its largest term. Each
//! term is then cut into fixed-point limbs at its bin's scale, the limbs are summed, and the sums are rounded once.
//!
//! Each limb has its own array of bins. Few terms have nonzero later limbs, so those arrays need little cache.

use crate::description::Description;
use crate::formula::cores::{Collective, FixedPoint, Scatter, ScatterKind};
use crate::formula::graph::{Function, Id, IndexMap, Move, Source, Step};
use crate::formula::shape::Shaped;
use crate::formula::types::{Bits, Dim, elements};
use crate::region::count;
use crate::{ElementKind, Result};
use argand_kernels::formula::{limbs_for, op as step};

pub fn expanded(new: &mut Shaped, asked: Scatter, terms: Id, places: Id) -> Result<Id> {
    let (own, axes) = (new.dims[places].clone(), asked.axes(&new.dims[places]));
    let mut dim = if new.dims[terms].is_empty() { own.clone() } else { new.dims[terms].clone() };
    dim[axes.clone()].copy_from_slice(&own);
    count(&dim)?;
    let (number, terms) =
        (Some(terms).filter(|&terms| elements(&new.dims[terms]) == 1), new.broadcast(terms, &dim));
    let spread = new
        .push_move(Move::Map(IndexMap::new(dim, axes.clone().map(Source::following))), &[places]);
    let scattered = |new: &mut Shaped, kind: fn(u8) -> ScatterKind, terms: Id| {
        let scatter = Scatter { kind: kind(axes.len() as u8), ..asked };
        new.push(Step::Collective(Collective::Scatter(scatter)), &[terms, spread])
    };
    let ScatterKind::Asked(Some(&FixedPoint { part, scale_of, limb, from_limbs })) = asked.kind
    else {
        let Some(number) = number.filter(|_| u32::try_from(elements(&own)).is_ok()) else {
            return Ok(scattered(new, ScatterKind::Sum, terms));
        };
        // In a histogram all the terms are the same number, so count them in 32 bits and multiply the counts by it.
        let one = new.push(Step::Constant(Bits::of(1_u32), ElementKind::U32), &[]);
        let ones = new.broadcast(one, &new.dims[terms].clone());
        let counts = scattered(new, ScatterKind::Sum, ones);
        let number = new.broadcast(number, &Dim::new());
        return Ok(if new.element_bytes(number) == size_of::<u32>() {
            new.function(
                Function::Row(Description::of_step::<step::WholeMul, (u32, u32), (u32,)>()),
                &[counts, number],
            )
        } else {
            let counts = new.function(
                Function::Row(Description::of_step::<step::Convert, (u32,), (u64,)>()),
                &[counts],
            );
            new.function(
                Function::Row(Description::of_step::<step::WholeMul, (u64, u64), (u64,)>()),
                &[counts, number],
            )
        });
    };

    let parts = match new.element_bytes(terms) == part.size() {
        true => vec![terms],
        false => Vec::from_iter((0..2).map(|k| new.function(Function::Part(k), &[terms]))),
    };
    // The parts of a complex number go side by side, as an array.
    let each_part = |new: &mut Shaped, make: &dyn Fn(&mut Shaped, u8) -> Id, joining: Function| {
        let made = Vec::from_iter((0..parts.len() as u8).map(|k| make(new, k)));
        if let [only] = made[..] { only } else { new.function(joining, &made) }
    };
    let member = |new: &mut Shaped, array: Id, first: u8| {
        new.function(Function::Members { first: first.into(), numbers: 1 }, &[array])
    };

    let own_scales = each_part(
        new,
        &|new, k| new.function(Function::Row(scale_of), &[parts[usize::from(k)]]),
        Function::Array,
    );
    let scales = scattered(new, ScatterKind::Largest, own_scales);
    let of_terms = new.push(Step::Gather(axes.start), &[scales, places]);
    let sums = Vec::from_iter((0..limbs_for(part.size()) as u32).map(|number| {
        let number = new.push(Step::Constant(Bits::of(number), ElementKind::U32), &[]);
        let limbs = |new: &mut Shaped, k: u8| {
            let scale = member(new, of_terms, k);
            new.function(Function::Row(limb), &[parts[usize::from(k)], scale, number])
        };
        let limbs = each_part(new, &limbs, Function::Array);
        scattered(new, ScatterKind::Sum, limbs)
    }));

    let zero = new.push(Step::Constant(Bits::default(), ElementKind::I64), &[]);
    let rounded = |new: &mut Shaped, k: u8| {
        let mut arguments = Vec::from_iter(
            (0..3).map(|number| sums.get(number).map_or(zero, |&sum| member(new, sum, k))),
        );
        arguments.push(member(new, scales, k));
        new.function(Function::Row(from_limbs), &arguments)
    };
    Ok(each_part(new, &rounded, Function::Complex))
}
