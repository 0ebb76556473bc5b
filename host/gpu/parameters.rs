//! From a request to the parameters of an operation's kernel.

use super::library::Kernels;
use super::{Gpu, Launch};
use crate::Result;
use crate::operands::MAX_OPERANDS;
use crate::request::Request;
use argand_kernels::Signature;
use argand_kernels::skeleton::{Geometry, Operand};
use std::ffi::c_void;
use std::ptr;

/// The addresses of a launch's arguments, on the stack.
struct Addresses {
    list: [*const c_void; Self::CAPACITY],
    len: usize,
}

impl Addresses {
    /// Two sizes, three parameters for each operand of four roles, the scratch and the scope.
    const CAPACITY: usize = 2 + 3 * 4 * MAX_OPERANDS + 2;

    fn push<T>(&mut self, argument: *const T) {
        self.list[self.len] = argument.cast();
        self.len += 1;
    }
}

impl Gpu {
    /// Lays the arguments out as `argand_kernels`' `entry_points.rs` declares them.
    ///
    /// # Safety
    /// The kernels, geometry, values and request all belong to `signature`.
    pub(super) unsafe fn launch_operation(
        &self,
        kernels: Kernels,
        signature: &Signature,
        geometry: Geometry,
        values: &[*const u8; MAX_OPERANDS],
        request: &Request,
    ) -> Result<()> {
        let Request { extent, coefficients, inputs, outputs, results } = request;
        let strided = !extent.packed;
        let mut addresses = Addresses { list: [ptr::null(); Addresses::CAPACITY], len: 0 };
        addresses.push(&extent.rows);
        if strided {
            addresses.push(&extent.columns);
        }
        let per_column = |addresses: &mut Addresses, operand: &Operand| {
            addresses.push(&operand.address);
            if strided {
                addresses.push(&operand.column_stride);
            }
        };
        for (&value, operand) in
            values.iter().zip(&coefficients[..signature.coefficients.kinds.len()])
        {
            addresses.push(value);
            if strided {
                per_column(&mut addresses, operand);
            }
        }
        let inputs = &inputs[..signature.inputs.kinds.len()];
        for operand in inputs.iter().chain(&outputs[..signature.outputs.kinds.len()]) {
            addresses.push(&operand.address);
            if strided {
                addresses.push(&operand.row_stride);
                addresses.push(&operand.column_stride);
            }
        }
        for operand in &results[..signature.results.kinds.len()] {
            per_column(&mut addresses, operand);
        }

        let (grid, block) = geometry.dimensions(extent.packed);
        let function = if strided { kernels.strided } else { kernels.packed };
        let _current = self.context.enter()?;
        // SAFETY: the kernel's fingerprint matched this signature, and the request was checked.
        let launch = |addresses: &Addresses| unsafe {
            self.enqueue(function, Launch::new(grid, block), &addresses.list)
        };
        if !signature.reduces() {
            return launch(&addresses);
        }
        self.queue.with_scratch(|scratch| {
            addresses.push(&scratch);
            // The packed kernel stops before this one.
            addresses.push(&extent.scope);
            launch(&addresses)
        })
    }
}
