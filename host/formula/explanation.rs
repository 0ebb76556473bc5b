//! What a formula became, for its author to read.

use super::call::Call;
use super::cores::Loop;
use super::graph::Graph;
use super::plan::Plan;
use super::program::Base;
use super::schedule::Costs;
use super::simplify::simplified;
use super::types::elements;
use crate::Result;
use std::collections::BTreeMap;
use std::fmt;

/// What [`Backend::explain`](crate::Backend::explain) found. It prints as a line for each pass, and with
/// `{:#}` the formula's graph follows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The passes, in the order in which they run. On a GPU, each is one kernel.
    pub passes: Vec<ExplainedPass>,
    /// The bytes of each block of memory in which passes leave values for later ones. A block serves
    /// several values in turn.
    pub temporaries: Vec<u128>,
    graph: String,
}

/// One trip through memory.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExplainedPass {
    /// What it does, in a few words.
    pub summary: String,
    /// The bytes that it reads. A byte that is read several times counts once, since the repeats come from a cache.
    pub bytes_read: u128,
    /// The bytes that it writes.
    pub bytes_written: u128,
    /// What it reads, and what it writes.
    names: [Vec<String>; 2],
}

impl Explanation {
    pub(crate) fn of(call: &Call, costs: Costs) -> Result<Self> {
        let plan = Plan::of(call, costs)?;
        Ok(Self {
            passes: plan
                .passes
                .iter()
                .map(|pass| ExplainedPass::of(&call.graph, &plan, &**pass))
                .collect(),
            temporaries: plan.temporaries.slots,
            graph: simplified(&call.derived()?).to_string(),
        })
    }
}

impl ExplainedPass {
    fn of(graph: &Graph, plan: &Plan, pass: &dyn Loop) -> Self {
        let size = |base| match base {
            Base::Operand(k) => {
                elements(&graph.arrays[k].dim) as u128 * graph.arrays[k].ty.size() as u128
            }
            Base::Temporary(k) => plan.temporaries.slots[plan.temporaries.slot_of[k]],
            Base::Returned(_) => u128::MAX,
            Base::Table(table) => table.bytes() as u128,
        };
        let [mut read, mut written] = [(); 2].map(|()| BTreeMap::<Base, u128>::new());
        for program in pass.programs() {
            for (k, is_scattered) in program.reads() {
                let cursor = program.cursors[k];
                let bytes = if is_scattered {
                    program.len() as u128 * cursor.bytes as u128
                } else {
                    cursor.footprint(&program.dim)
                };
                // What this pass has itself stored is read back on the chip, so it does not count.
                if let Some(base) = cursor.base.filter(|base| !written.contains_key(base)) {
                    let total = read.entry(base).or_default();
                    *total = size(base).min(*total + bytes);
                }
            }
            for cursor in program.writes().map(|k| program.cursors[k]) {
                cursor.base.into_iter().for_each(|base| {
                    *written.entry(base).or_default() += cursor.footprint(&program.dim)
                });
            }
        }
        let name = |&base: &Base| match base {
            Base::Operand(k) => format!("operand {k}"),
            Base::Temporary(k) => format!("temporary {}", plan.temporaries.slot_of[k]),
            Base::Returned(k) => format!("returned value {k}"),
            Base::Table(table) => table.to_string(),
        };
        Self {
            summary: pass.summary(),
            bytes_read: read.values().sum(),
            bytes_written: written.values().sum(),
            names: [read, written].map(|bases| bases.keys().map(name).collect()),
        }
    }
}

impl fmt::Display for ExplainedPass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [read, written] = self
            .names
            .each_ref()
            .map(|names| if names.is_empty() { "nothing".into() } else { names.join(", ") });
        let Self { summary, bytes_read, bytes_written, .. } = self;
        write!(
            f,
            "{summary}; reads {bytes_read} bytes ({read}); writes {bytes_written} bytes ({written})"
        )
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.passes.iter().enumerate().try_for_each(|(k, pass)| writeln!(f, "pass {k}: {pass}"))?;
        self.temporaries
            .iter()
            .enumerate()
            .try_for_each(|(k, bytes)| writeln!(f, "temporary {k}: {bytes} bytes"))?;
        if f.alternate() { f.write_str(&self.graph) } else { Ok(()) }
    }
}
