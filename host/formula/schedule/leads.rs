//! How the operands behind each value lie in memory.

use crate::formula::cores::Lead;
use crate::formula::graph::{Id, IndexMap, Move, Step};
use crate::formula::shape::Shaped;
use crate::formula::types::{Dim, elements, row_major_strides};
use crate::region::{MAX_AXES, Region};

/// The [`Lead`] of each node. A collective's result counts as a row-major operand, wherever it is stored.
pub fn leads(shaped: &Shaped) -> Vec<Lead> {
    let mut leads: Vec<Lead> = Vec::with_capacity(shaped.len());
    for id in 0..shaped.len() {
        let (dim, arguments) = (&shaped.dims[id], shaped.graph.arguments(id));
        let lead = match (shaped.step(id), shaped.graph.move_of(id)) {
            (Step::Input(k), _) => {
                of_memory(dim, &shaped.graph.arrays[k].strides, shaped.element_bytes(id))
            }
            (Step::Collective(_), _) => {
                of_memory(dim, &row_major_strides(dim), shaped.element_bytes(id))
            }
            (Step::Gather(axis), _) => gathered(shaped, &leads, id, axis),
            (_, Some(Move::Map(map))) => {
                mapped(&leads[arguments[0]], &shaped.dims[arguments[0]], map)
            }
            (_, Some(Move::Reshape(_))) => {
                reshaped(&leads[arguments[0]], &shaped.dims[arguments[0]], dim)
            }
            (_, Some(Move::Overlay(part))) => {
                larger(leads[arguments[0]], &spread(&leads[arguments[1]], part))
            }
            _ => arguments
                .iter()
                .fold(Lead::default(), |lead, &argument| larger(lead, &leads[argument])),
        };
        leads.push(lead);
    }
    leads
}

fn of_memory(dim: &Dim, strides: &[isize], bytes: usize) -> Lead {
    let mut lead = Lead { footprint: bytes as f32, ..Lead::default() };
    for axis in (0..dim.len()).filter(|&axis| dim[axis] > 1 && strides[axis] != 0) {
        (lead.strides[axis], lead.widest[axis]) = (strides[axis], bytes as u16);
        lead.footprint *= dim[axis] as f32;
    }
    lead
}

/// The lead with the larger footprint, or the first if they are equal.
fn larger(first: Lead, second: &Lead) -> Lead {
    let widest = std::array::from_fn(|axis| first.widest[axis].max(second.widest[axis]));
    Lead { widest, ..if second.footprint > first.footprint { *second } else { first } }
}

fn mapped(from: &Lead, dim: &Dim, map: &IndexMap) -> Lead {
    let mut lead = Lead { footprint: from.footprint, ..Lead::default() };
    for (axis, source) in map.sources.iter().enumerate() {
        let len = source.follows.map_or(1, |(own, step)| {
            (lead.strides[own], lead.widest[own]) =
                (from.strides[axis].wrapping_mul(step), from.widest[axis]);
            map.dim[own]
        });
        if from.strides[axis] != 0 {
            lead.footprint *= len as f32 / dim[axis] as f32;
        }
    }
    lead
}

/// The lead of an overlay's part, expressed along the axes of the whole.
fn spread(from: &Lead, part: &IndexMap) -> Lead {
    let mut lead = Lead { footprint: from.footprint, ..Lead::default() };
    for (axis, source) in part.sources.iter().enumerate() {
        if let Some((own, _)) = source.follows {
            (lead.strides[axis], lead.widest[axis]) = (from.strides[own], from.widest[own]);
        }
    }
    lead
}

/// The lead after a reshape. If strides cannot describe the result, it is taken to be row-major.
fn reshaped(from: &Lead, old: &Dim, new: &Dim) -> Lead {
    let region = Region::outline(&[]).with_axes(old.iter().copied().zip(from.strides));
    let strides =
        region.shaped(new).map_or_else(|_| row_major_strides(new), |region| region.strides.into());
    let widest = from.widest.into_iter().max().unwrap_or_default();
    Lead { footprint: from.footprint, ..of_memory(new, &strides, widest.into()) }
}

/// The lead of a gather. The axes of the indices get strides as if the indices were consecutive.
fn gathered(shaped: &Shaped, leads: &[Lead], id: Id, axis: usize) -> Lead {
    let &[values, places] = shaped.graph.arguments(id) else { unreachable!("it has two") };
    let (from, places, mut lead) = (&leads[values], &shaped.dims[places], Lead::default());
    let inner = row_major_strides(places).into_iter().map(|step| (axis, step));
    let axes = (0..axis).map(|k| (k, 1)).chain(inner).chain((axis + 1..MAX_AXES).map(|k| (k, 1)));
    for (own, (k, step)) in axes.take(shaped.dims[id].len()).enumerate() {
        (lead.strides[own], lead.widest[own]) =
            (from.strides[k].wrapping_mul(step), from.widest[k]);
    }
    let share = elements(places) as f32 / shaped.dims[values][axis].max(1) as f32;
    Lead { footprint: from.footprint * share, ..lead }
}
