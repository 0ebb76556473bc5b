//! Checks that memory from outside argand is mapped and reachable, as far as the driver can tell.

use super::context::Context;
use super::driver::{self, Handle, call};
use crate::region::{Region, span};
use crate::{Error, Result};
use std::ffi::{c_int, c_uint};

/// The driver's attributes of an address. They are all zero for an address that it does not know.
struct Attributes {
    context: Handle,
    memory_type: c_uint,
    is_managed: c_uint,
    ordinal: c_int,
    /// The address at which kernels reach this memory, if they can.
    device_address: usize,
    /// The start and size of its allocation, or for a virtual mapping those of the whole reservation.
    range: (usize, usize),
}

impl Attributes {
    fn of(address: usize) -> Result<Self> {
        let mut found = Self {
            context: Handle::NULL,
            memory_type: 0,
            is_managed: 0,
            ordinal: 0,
            device_address: 0,
            range: (0, 0),
        };
        let wanted = [
            (driver::POINTER_CONTEXT, (&raw mut found.context).cast()),
            (driver::POINTER_MEMORY_TYPE, (&raw mut found.memory_type).cast()),
            (driver::POINTER_IS_MANAGED, (&raw mut found.is_managed).cast()),
            (driver::POINTER_DEVICE_ORDINAL, (&raw mut found.ordinal).cast()),
            (driver::POINTER_DEVICE_POINTER, (&raw mut found.device_address).cast()),
            (driver::POINTER_RANGE_START, (&raw mut found.range.0).cast()),
            (driver::POINTER_RANGE_SIZE, (&raw mut found.range.1).cast()),
        ];
        let (names, values) = (wanted.map(|pair| pair.0), wanted.map(|pair| pair.1));
        let count = wanted.len() as c_uint;
        // SAFETY: each value has room for its attribute.
        unsafe { call!(cuPointerGetAttributes(count, names.as_ptr(), values.as_ptr(), address))? };
        Ok(found)
    }
}

impl Context {
    /// From its first byte to its last, the region must lie in one allocation, or in adjacent
    /// mappings of one reservation.
    pub(super) fn admit_foreign(&self, operand: &'static str, region: &Region) -> Result<()> {
        let (_current, bytes) = (self.enter()?, span(region));
        let mut address = bytes.start;
        loop {
            let Attributes { context, memory_type, is_managed, ordinal, device_address, range } =
                Attributes::of(address)?;
            // Pools and virtual mappings belong to a device, and to no context.
            let is_ours = ordinal as u32 == self.info.ordinal
                && (context == Handle::NULL || context == self.handle);
            if memory_type == driver::MEMORY_TYPE_DEVICE && is_managed == 0 && !is_ours {
                return Err(Error::WrongContext { operand });
            }
            if memory_type == 0 || device_address != address {
                return Err(Error::NotDeviceMemory { operand, address });
            }
            let (mut start, mut size) = (0, 0);
            // SAFETY: the pointers are to locals.
            unsafe { call!(cuMemGetAddressRange_v2(&mut start, &mut size, address))? };
            address = start + size;
            if address >= bytes.end {
                return Ok(());
            }
            if address >= range.0 + range.1 {
                return Err(Error::NotDeviceMemory { operand, address });
            }
        }
    }
}
