//! A user's operation as a step of a formula.

use crate::description::known_by;
use crate::loops::custom::{self, CustomLoop};
use crate::{Complex32, Complex64, ElementKind, ElementType, Elements, Operation};
use argand_kernels::Signature;
use std::any::TypeId;
use std::fmt;

/// A user's operation as a step. The step's value holds either all the operation's outputs, packed as bytes, or its
/// partial derivatives.
///
/// It may loop or panic on a value that it was never meant to see. So unlike our own steps, it never runs on the
/// zeros that stand in for padding, or for the lanes past the end of an array.
pub struct CustomStep {
    pub signature: &'static Signature,
    pub identity: fn() -> TypeId,
    pub gives_partials: bool,
    pub chunk_loop: CustomLoop,
    /// The step that computes this operation's partial derivatives, if it declares any.
    pub partials: Option<&'static Self>,
}

impl CustomStep {
    pub const fn of<Op: Operation<I, O>, I: Elements, O: Elements>() -> &'static Self {
        &const {
            let has_partials = Op::SIGNATURE.partials > 0;
            let partials = if has_partials { Some(Self::of_partials::<Op, I, O>()) } else { None };
            Self::new::<Op, I, O>(false, custom::outputs::<Op, I, O>, partials)
        }
    }

    const fn of_partials<Op: Operation<I, O>, I: Elements, O: Elements>() -> &'static Self {
        &const {
            let Signature { coefficients, inputs, outputs, partials, .. } = Op::SIGNATURE;
            assert!(partials <= 32, "an operation may have at most 32 partial derivatives");
            assert!(
                partials == 0
                    || !(coefficients.has_arrays || inputs.has_arrays || outputs.has_arrays),
                "an operation on arrays has no partial derivatives: give it their members as operands"
            );
            let chunk_loop = match Op::SIGNATURE.has_f64() {
                true => custom::partials::<Op, I, O, Complex64>,
                false => custom::partials::<Op, I, O, Complex32>,
            };
            Self::new::<Op, I, O>(true, chunk_loop, None)
        }
    }

    const fn new<Op: Operation<I, O>, I: Elements, O: Elements>(
        gives_partials: bool,
        chunk_loop: CustomLoop,
        partials: Option<&'static Self>,
    ) -> Self {
        let (signature, identity) = (const { &Op::SIGNATURE }, TypeId::of::<(Op, I, O)>);
        Self { signature, identity, gives_partials, chunk_loop, partials }
    }

    /// The type of its value.
    pub fn ty(&self) -> ElementType {
        let Signature { partials, outputs, .. } = *self.signature;
        let (kind, numbers) = match (self.gives_partials, self.signature.has_f64()) {
            (true, true) => (ElementKind::Complex64, partials),
            (true, false) => (ElementKind::Complex32, partials),
            (false, _) => (ElementKind::U8, custom::offset_of(outputs.types, outputs.types.len())),
        };
        ElementType { kind, numbers: numbers as u16 }
    }

    /// The byte offset of an output within the step's value.
    pub fn offset_of(&self, output: usize) -> usize {
        custom::offset_of(self.signature.outputs.types, output)
    }
}

known_by! { CustomStep: step => ((step.identity)(), step.gives_partials); }

/// The name of its body.
impl fmt::Display for CustomStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.signature, if self.gives_partials { "_partials" } else { "" })
    }
}

impl fmt::Debug for CustomStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
