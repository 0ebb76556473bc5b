//! A plan: a formula as loops over memory, which both backends run. `Plan::of` runs the compiler's stages in order.

use super::bindings::Bindings;
use super::call::Call;
use super::cores::{self, Loop, Site};
use super::expand::expanded;
use super::graph::{Graph, Step};
use super::interpreter::Context;
use super::kernel::{CustomBodies, Kernel};
use super::lower::lowered;
use super::program::{Base, MAX_PARAMETERS, PACK_BYTES, Program};
use super::schedule::{Costs, schedule};
use super::simplify::simplified;
use super::tables::Table;
use super::temporaries::{Temporaries, Vacancy};
use super::types::elements;
use crate::{Error, Result};
use std::collections::{BTreeSet, VecDeque};
use std::sync::atomic::AtomicBool;

/// The most 8-byte kernel parameters that a loop adds to those of its programs.
const LOOP_PARAMETERS: usize = 24;

/// The divisors of the scheduler's size limit that are tried in turn, until every kernel fits. The scheduler only
/// estimates a kernel's parameters, and deeply nested moves can need more.
const SHRINKINGS: [usize; 3] = [1, 4, 32];

pub struct Plan {
    pub passes: Vec<Box<dyn Loop>>,
    pub temporaries: Temporaries,
    #[cfg_attr(
        not(feature = "gpu"),
        allow(dead_code, reason = "only a GPU puts temporaries in outputs")
    )]
    pub vacancies: Vec<Vacancy>,
    /// All the tables that its passes read.
    pub tables: Vec<Table>,
    /// A rough upper bound on the instructions that a call takes.
    pub work: f64,
}

impl Plan {
    pub fn of(call: &Call, costs: Costs) -> Result<Self> {
        let (shaped, mut slots) = (expanded(call.derived()?)?, 0);
        for shrink in SHRINKINGS {
            let mut schedule = schedule(simplified(&shaped), costs, shrink);
            let mut lowered: VecDeque<_> =
                (0..schedule.passes.len()).filter_map(|k| lowered(&schedule, k)).collect();
            let mut site = Site { target: costs.target, temporaries: &mut schedule.temporaries };
            let passes: Vec<_> =
                std::iter::from_fn(|| cores::arranged(&mut lowered, &mut site)).flatten().collect();

            let parameters =
                |pass: &dyn Loop| all_programs(pass).map(Program::parameters).sum::<usize>();
            slots =
                LOOP_PARAMETERS + passes.iter().map(|pass| parameters(&**pass)).max().unwrap_or(0);
            if slots <= MAX_PARAMETERS && passes.iter().all(|pass| pass.fits()) {
                let used: Vec<_> = passes.iter().map(|pass| temporaries_of(&**pass)).collect();
                let work = passes.iter().map(|pass| work_of(&**pass)).sum();
                let tables = BTreeSet::from_iter(passes.iter().flat_map(|pass| tables_of(&**pass)));
                return Ok(Self {
                    vacancies: vacancies(&schedule.shaped.graph, &passes),
                    passes,
                    tables: tables.into_iter().collect(),
                    temporaries: Temporaries::share(&schedule.temporaries, &used),
                    work,
                });
            }
        }
        Err(Error::FormulaTooLarge {
            what: "bytes of parameters for one step",
            found: 8 * slots,
            most: 8 * MAX_PARAMETERS,
        })
    }

    /// The kernel of each pass.
    pub fn kernels(&self, custom_bodies: &CustomBodies) -> impl Iterator<Item = Result<Kernel>> {
        self.passes.iter().map(|pass| Kernel::of(custom_bodies, |writer| pass.write(writer)))
    }

    /// The memory that a pass stores to.
    pub fn written_by(&self, pass: usize) -> Vec<Base> {
        let stored = |program: &Program| {
            Vec::from_iter(program.writes().filter_map(|k| program.cursors[k].base))
        };
        self.passes[pass].programs().into_iter().flat_map(stored).collect()
    }

    /// Runs it on the CPU, until it ends or `stop` is set.
    ///
    /// # Safety
    /// It was made for the arrays that are bound.
    pub unsafe fn interpret(&self, bindings: &Bindings, stop: &AtomicBool) {
        let context = Context { bindings, stop };
        for pass in self.passes.iter().take_while(|_| !context.is_stopped()) {
            // SAFETY: the caller's conditions, and every pass before this one has ended.
            unsafe { pass.interpret(&context) };
        }
    }
}

/// Whether a formula needs the elements of each of its arrays.
pub fn read_by(call: &Call) -> Result<Vec<bool>> {
    Ok(inputs_of(&simplified(&call.derived()?).graph))
}

/// Whether the graph reads each of its arrays. It must have no unused nodes.
fn inputs_of(graph: &Graph) -> Vec<bool> {
    let mut are_read = vec![false; graph.arrays.len()];
    for node in &graph.nodes {
        if let Step::Input(k) = node.step {
            are_read[k] = true;
        }
    }
    are_read
}

/// The outputs that can hold temporaries until their first write: those that are never read, and are dense and aligned.
fn vacancies(graph: &Graph, passes: &[Box<dyn Loop>]) -> Vec<Vacancy> {
    let (mut is_taken, mut vacancies) = (inputs_of(graph), Vec::new());
    graph.overlaps.iter().for_each(|&(output, _)| is_taken[output] = true);
    for (end, pass) in passes.iter().enumerate() {
        for cursor in all_programs(&**pass).flat_map(|program| &program.cursors) {
            let Some(Base::Operand(operand)) = cursor.base else { continue };
            let array = &graph.arrays[operand];
            if !std::mem::replace(&mut is_taken[operand], true)
                && array.alignment >= PACK_BYTES
                && array.is_dense()
            {
                vacancies.push(Vacancy {
                    operand,
                    bytes: elements(&array.dim) as u128 * array.ty.size() as u128,
                    end,
                });
            }
        }
    }
    vacancies
}

fn all_programs(pass: &dyn Loop) -> impl Iterator<Item = &Program> {
    pass.programs().into_iter().chain(pass.rare_programs())
}

fn temporaries_of(pass: &dyn Loop) -> Vec<usize> {
    let bases = all_programs(pass).flat_map(|program| &program.cursors).map(|cursor| cursor.base);
    let temporaries =
        bases.filter_map(|base| if let Some(Base::Temporary(k)) = base { Some(k) } else { None });
    temporaries.chain(pass.workspace()).collect()
}

fn tables_of(pass: &dyn Loop) -> impl Iterator<Item = Table> {
    let bases = all_programs(pass).flat_map(|program| &program.cursors).map(|cursor| cursor.base);
    bases
        .filter_map(|base| if let Some(Base::Table(table)) = base { Some(table) } else { None })
        .chain(pass.tables())
}

fn work_of(pass: &dyn Loop) -> f64 {
    let of_program = |program: &Program| {
        program.len() as f64 * (program.cost() + 4 * program.cursors.len()) as f64
    };
    pass.own_work() + all_programs(pass).map(of_program).sum::<f64>()
}
