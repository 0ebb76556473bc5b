//! What an operation is: a function of one element from each input.

use crate::total::Total;
use crate::{Elements, FullPrecision, Signature};

/// A function from one element of each input to one element of each output, and to a term that is
/// added to a [`Total`]. Declare one with [`operation!`](crate::operation).
///
/// `I` and `O` are the tuples of input and output types.
///
/// # Safety
/// Launches trust the hidden `SIGNATURE` to describe the kernels, so only `operation!` may implement this trait.
pub unsafe trait Operation<I: Elements, O: Elements>: Copy + Send + Sync + 'static {
    /// Values that are the same for a whole column.
    type Coefficients: Elements;
    /// What the terms are added to: `()` for an operation that is only elementwise.
    type Total: Total;

    /// The names, types and tuning of its kernels.
    #[doc(hidden)]
    const SIGNATURE: Signature;

    /// The operation on the elements in row `index` of a vector.
    #[inline(always)]
    fn apply(coefficients: Self::Coefficients, inputs: I, index: u64) -> (O, Term<Self, I, O>) {
        Self::apply_at(coefficients, inputs, (index, 0))
    }

    /// The operation on the elements at a row and a column of a block.
    fn apply_at(
        coefficients: Self::Coefficients,
        inputs: I,
        position: (u64, u64),
    ) -> (O, Term<Self, I, O>);

    /// The inputs that must be read, given these coefficients.
    #[doc(hidden)]
    fn inputs_wanted(coefficients: Self::Coefficients) -> crate::elements::Wanted;

    /// Writes the partial derivatives that a user has declared: for each output, one with respect to each coefficient
    /// and input. The partials with respect to their conjugates follow, if any were declared.
    ///
    /// # Safety
    /// The pointer has room for `SIGNATURE.partials` values.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn write_partials<Z: FullPrecision>(_: Self::Coefficients, _: I, _: *mut Z) {}
}

/// What an operation adds to its total for each element.
pub type Term<Op, I, O> = <<Op as Operation<I, O>>::Total as Total>::Term;

/// An operation's operands, when its type parameters stand for the tuple `Types`.
#[doc(hidden)]
pub trait Instance<Types> {
    type Inputs;
    type Outputs;
}
