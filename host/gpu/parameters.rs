//! From a request to a launch of an operation's kernel.

use super::library::{Kernels, Origin};
use super::{Gpu, Launch};
use crate::Result;
use crate::request::Request;
use argand_kernels::skeleton::MAX_OPERANDS;
use argand_kernels::{Parameter, Signature};
use arrayvec::ArrayVec;
use std::ffi::c_void;
use std::ptr;

/// A ready kernel takes two sizes, up to three parameters for each operand in each of the four roles, the scratch
/// address and the scope.
const MAX_READY_PARAMETERS: usize = 2 + 3 * 4 * MAX_OPERANDS + 2;

fn address<T>(argument: &T) -> *const c_void {
    ptr::from_ref(argument).cast()
}

impl Gpu {
    /// # Safety
    /// The kernels and the request belong to `signature`.
    pub(super) unsafe fn launch_operation(
        &self,
        kernels: Kernels,
        signature: &Signature,
        request: &Request,
    ) -> Result<()> {
        let extent = &request.extent;
        let geometry = match signature.reduces() {
            true => signature.reduction_geometry(extent),
            false => signature.elementwise_geometry(extent, self.context.memory),
        };
        let (grid, block) = geometry.dimensions(extent.contiguous);
        let function = if extent.contiguous { kernels.contiguous } else { kernels.strided };
        let _current = self.context.enter()?;
        let starts_early =
            kernels.origin == Origin::Ready && self.starts_early(self.queue.stream.is_capturing()?);
        let launch = |scratch: *mut u8| {
            let argument = |parameter: &Parameter| match *parameter {
                Parameter::Length | Parameter::Rows => address(&extent.rows),
                Parameter::Columns => address(&extent.columns),
                Parameter::Value(k) => request.values[k].address.cast_const().cast(),
                Parameter::Address(role, k) => address(&request.operands(role)[k].address),
                Parameter::RowStride(role, k) => address(&request.operands(role)[k].row_stride),
                Parameter::ColumnStride(role, k) => {
                    address(&request.operands(role)[k].column_stride)
                }
                Parameter::Scratch => address(&scratch),
                Parameter::Scope => address(&extent.scope),
            };
            let mut arguments = ArrayVec::<_, MAX_READY_PARAMETERS>::new();
            arguments.extend(signature.parameters(extent.contiguous).iter().map(argument));
            // SAFETY: the kernel's fingerprint matched this signature, and the request was checked.
            unsafe { self.enqueue(function, Launch::new(grid, block), &arguments, starts_early) }
        };
        if signature.reduces() { self.queue.with_scratch(launch) } else { launch(ptr::null_mut()) }
    }
}
