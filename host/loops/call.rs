//! What every loop starts with: restoring a request's types, and choosing the instruction set at run time.

use crate::request::Request;
use crate::{Elements, Operation};
use argand_kernels::Role;
use argand_kernels::skeleton::{ALL, Call};

/// # Safety
/// The request was made for this operation.
#[inline(always)]
pub unsafe fn typed<Op: Operation<I, O>, I: Elements, O: Elements>(
    request: &Request,
) -> Call<'_, Op::Coefficients> {
    // Slices of constant length let the compiler drop the loops' bounds checks.
    let operands = |role| &request.operands(role)[..Op::SIGNATURE.group(role).kinds.len()];
    Call {
        rows: request.extent.rows,
        columns: request.extent.columns,
        // SAFETY: each address is that of a value of its coefficient's type.
        values: unsafe { Elements::load::<1>(&request.values, ALL, 0, 0)[0] },
        coefficients: operands(Role::Coefficient),
        inputs: operands(Role::Input),
        outputs: operands(Role::Output),
        results: operands(Role::Result),
    }
}

pub use argand_complex::precise::with_fma;

/// Like [`with_fma`], but uses AVX-512 where available. Only long bodies gain enough to be worth compiling a third
/// time.
#[rustversion::since(1.89)]
#[inline(always)]
pub fn with_widest_lanes<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
        fn accelerated<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        if is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
        {
            // SAFETY: the processor has these features, which imply `avx512f`.
            return unsafe { accelerated(work) };
        }
    }
    with_fma(work)
}

#[rustversion::before(1.89)]
pub use with_fma as with_widest_lanes;
