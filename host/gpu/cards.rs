//! Standing in for cards that are not at hand, so that tests can hold argand to their limits.

use super::fitting::{waiting, with_newer_instructions};
use super::requirements::Version;
use crate::formula::{Costs, CustomBodies, Kernel, Plan};
use crate::ptx::Nowhere;
use crate::var::record;
use crate::{FormulaOperands, FormulaResult, Result};

/// If this environment variable is set, a `Gpu` treats any card as [`Card::OLDEST`].
const AS_THE_OLDEST: &str = "ARGAND_AS_SM_75";

/// All that a formula's kernels depend on in a card.
#[derive(Clone, Copy, Debug)]
pub struct Card {
    /// The major and minor compute capability.
    pub capability: Version,
    /// The most shared memory that a block may have.
    pub shared_bytes: u32,
}

/// A kernel's text, and its launch.
#[allow(missing_docs)]
pub struct CardKernel {
    pub ptx: String,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: u32,
}

impl Card {
    /// The oldest that argand supports.
    pub const OLDEST: Self = Self { capability: (7, 5), shared_bytes: 64 << 10 };

    /// The card that a `Gpu` should take this one for.
    pub(super) fn or_stand_in(self) -> Self {
        match std::env::var_os(AS_THE_OLDEST) {
            Some(_) if self.capability > Self::OLDEST.capability => Self::OLDEST,
            _ => self,
        }
    }

    /// The kernels that a `Gpu` would compile for a formula on this card, under the newest driver.
    pub fn kernels<Types, O: FormulaOperands<Nowhere, Types>, R: FormulaResult>(
        self,
        mut operands: O,
        formula: impl for<'v> FnOnce(O::Vars<'v>) -> R,
    ) -> Result<Vec<CardKernel>> {
        let fitted = |Kernel { text, launch, .. }| CardKernel {
            ptx: with_newer_instructions(
                &waiting(&text, self.capability),
                self.capability,
                (u32::MAX, 0),
            )
            .into(),
            grid: launch.grid,
            block: launch.block,
            dynamic_shared_bytes: launch.shared_bytes,
        };
        record(&mut operands, formula, |call, _| {
            let plan = Plan::of(call, Costs::of_gpu(self.shared_bytes as usize))?;
            plan.kernels(&CustomBodies::default()).map(|kernel| kernel.map(fitted)).collect()
        })
    }
}
