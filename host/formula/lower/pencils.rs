//! Lowering a pass that goes pencil by pencil. Axis 0 of each of its programs runs along the pencils.
//!
//! The last program is lowered first. When that meets a collective which the pass holds, the place that it asks
//! for says which pencil is wanted. The collective's argument is then lowered at that same pencil, as the
//! program before. So a move along any other axis passes straight through the collective, and a pencil that is
//! cropped away is never computed.

use super::index::{Atom, Index};
use super::{Lowering, Wanted};
use crate::formula::cores::{CoreInput, Lead, Pass};
use crate::formula::graph::Step;
use crate::formula::program::Instruction;
use crate::formula::schedule::{Pencil, Schedule};
use crate::formula::types::row_major_strides;
use crate::region::MAX_AXES;

pub fn lowered(
    schedule: &Schedule,
    number: usize,
    pencil: Pencil,
    overwrites_an_input: bool,
) -> Pass {
    let (dim, Pencil { axis, step, len }) = (&schedule.passes[number].dim, pencil);
    let mut others = Vec::from_iter(dim.iter().copied().zip(row_major_strides(dim)));
    let (whole, unit) = others[axis];
    others
        .splice(axis..=axis, [(whole / (step * len), unit * (step * len) as isize), (step, unit)]);
    let mut axes = vec![(len, unit * step as isize)];
    axes.extend(others.into_iter().rev().filter(|&(len, _)| len != 1));
    loop {
        let (pass, split) = chain(schedule, number, &axes, overwrites_an_input);
        let Some((axis, inner)) = split.filter(|_| axes.len() < MAX_AXES) else { return pass };
        let (len, weight) = axes[axis];
        axes.splice(axis..=axis, [(inner, weight), (len / inner, weight * inner as isize)]);
    }
}

/// Lowers the pass over these axes. It also gives an (axis, inner length) split that would avoid a division, if there
/// is one.
fn chain(
    schedule: &Schedule,
    number: usize,
    axes: &[(usize, isize)],
    overwrites_an_input: bool,
) -> (Pass, Option<(usize, usize)>) {
    let mut lowering = Lowering::new(schedule, number, axes.iter().map(|axis| axis.0).collect());
    lowering.lines.first_splittable = 1;
    lowering.lower_all(axes, &schedule.passes[number].stores[1], &[]);
    let (mut programs, mut core) = (vec![lowering.lines.program.pruned()], None);
    while let Some(wanted) = lowering.held.take() {
        let Step::Collective(collective) = lowering.shaped.step(wanted.id) else {
            unreachable!("only those are held")
        };
        let argument = lowering.shaped.graph.arguments(wanted.id)[0];
        let own = collective.recipe(&[CoreInput {
            id: argument,
            ty: schedule.shaped.graph.nodes[argument].ty,
            dim: &schedule.shaped.dims[argument],
            lead: &Lead::default(),
        }]);
        core = Some(core.map_or(own.clone(), |later| {
            own.joined(&later).expect("held collectives form a chain")
        }));
        lowering.lower_argument(&wanted, collective.pencil_axis().expect("it is held"));
        programs.insert(0, lowering.lines.program.pruned());
    }
    // If padding hides the whole collective, the pass ends up with no core.
    let after = if core.is_some() { programs.pop() } else { None }.unwrap_or_default();
    (Pass { before: programs, core, after, overwrites_an_input }, lowering.lines.split)
}

impl Lowering<'_> {
    /// An element of a collective that this pass holds, along this axis.
    pub(super) fn held_element(&mut self, wanted: &Wanted, axis: usize) -> usize {
        let (&Wanted { id, ref place, mask }, shaped) = (wanted, self.shaped);
        let first = self.held.get_or_insert_with(|| wanted.clone());
        assert_eq!(first.id, id, "the scheduler lets a program hold one collective");
        first.mask = first.mask.or(mask);

        let (index, len, bytes) = (&place[axis], shaped.dims[id][axis], shaped.element_bytes(id));
        let is_inside = index.is_below(len, self.space()) == Some(true);
        let own = if self.space()[0] == 1 { Index::default() } else { Atom::Axis(0).into() };
        if is_inside && *index == own && len == shaped.dims[shaped.graph.arguments(id)[0]][axis] {
            return self.lines.push(Instruction::CoreResult(0), bytes, &[]);
        }
        let (index, mask) = (self.lines.value_of(index), mask.filter(|_| !is_inside));
        let arguments = Vec::from_iter([index].into_iter().chain(mask));
        self.lines.push(Instruction::Held { has_mask: mask.is_some() }, bytes, &arguments)
    }

    /// Starts the program that yields a held collective's argument, for the pencil that the later program asked for.
    fn lower_argument(&mut self, &Wanted { id, ref place, mask }: &Wanted, axis: usize) {
        let id = self.shaped.graph.arguments(id)[0];
        let dim = &self.shaped.dims[id];
        // The pencil does not change along the later program's axis 0, so the place at index 0 identifies it.
        self.lines.start_again(dim[axis]);
        self.lowered.clear();
        let mut place = Vec::from_iter(place.iter().map(Index::at_start_of_axis_0));
        place[axis] = Atom::Axis(0).into();

        let mut exists = None;
        for (index, &len) in place.iter().zip(dim).filter(|_| mask.is_some()) {
            if index.is_below(len, self.space()) != Some(true) {
                let is_below = self.lines.is_below(index, len);
                exists = Some(self.lines.both(exists, is_below));
            }
        }
        let line = self.line_of(&Wanted { id, place: place.into(), mask: exists });
        self.lines.program.yields.push(line);
    }
}
