//! Devices, contexts, and memory that is not ours.

use super::{current_context, gpu};
use argand::*;
use std::ptr;

argand_testing::driver_functions! {
    fn cuMemAddressReserve(
        start: *mut usize,
        size: usize,
        align: usize,
        at: usize,
        flags: u64,
    );
    fn cuMemCreate(memory: *mut u64, size: usize, properties: *const [u32; 8], flags: u64);
    fn cuMemMap(start: usize, size: usize, offset: usize, memory: u64, flags: u64);
    fn cuMemSetAccess(start: usize, size: usize, access: *const [u32; 3], count: usize);
}

#[test]
fn info_describes_the_card() {
    let info = gpu().info().clone();
    assert!(
        !info.name.is_empty()
            && info.compute_capability >= (7, 5)
            && info.driver_version >= (11, 0),
        "{info:?}"
    );
}

#[test]
fn a_bad_ordinal_is_refused() {
    assert!(matches!(Gpu::new(999), Err(Error::NoSuchDevice { ordinal: 999, count: 1.. })));
}

#[test]
fn handles_drop_in_any_order_and_leave_no_context_current() {
    let b = Gpu::new(0).unwrap();
    let (x, event, pinned) =
        (b.upload(&[Complex32::I; 9]).unwrap(), b.record().unwrap(), b.pinned::<u8>(9).unwrap());
    assert_eq!(b.sum(&x), Ok(c32(0.0, 9.0)));
    drop(b);
    assert_eq!(Gpu::new(0).unwrap().sum(&x), Ok(c32(0.0, 9.0)));
    std::thread::spawn(move || drop((event, pinned))).join().unwrap();
    drop(x);
    assert!(current_context().is_null());
}

#[test]
fn a_host_pointer_is_refused() {
    let host = [Complex32::I; 4];
    // SAFETY: the call is refused before anything reads it.
    let view = unsafe { View::<Gpu, _>::from_raw_parts(host.as_ptr(), 4) }.unwrap();
    assert_eq!(
        gpu().sum(&view),
        Err(Error::NotDeviceMemory { operand: "x", address: host.as_ptr().addr() })
    );
}

#[test]
fn a_foreign_view_that_outruns_its_allocation_is_refused() {
    let b = gpu();
    let x = b.zeros::<Complex32>(1 << 20).unwrap();
    let address = x.view().as_ptr();
    // SAFETY: the longer one is refused before anything reads it.
    let view = |len| unsafe { View::<Gpu, Complex32>::from_raw_parts(address, len) }.unwrap();
    assert_eq!(b.sum(&view(1 << 20)), Ok(Complex32::ZERO));
    assert!(matches!(b.sum(&view(1 << 30)), Err(Error::NotDeviceMemory { operand: "x", .. })));
}

/// The sum of bytes from outside, forwards and backwards, or the first address that is refused.
fn sum_of_foreign(b: &Gpu, start: usize, bytes: usize) -> Result<Complex32, usize> {
    // SAFETY: memory that is not there is refused before anything reads it.
    let view = unsafe {
        View::<Gpu, Complex32>::from_raw_parts(ptr::without_provenance(start), bytes / 8)
    }
    .unwrap();
    assert_eq!(b.sum(&view), b.sum(&view.reversed()));
    b.sum(&view).map_err(|error| match error {
        Error::NotDeviceMemory { operand: "x", address } => address,
        other => panic!("{other}"),
    })
}

#[test]
fn a_foreign_view_of_pinned_memory_has_its_length_checked() {
    let b = gpu();
    let mut pinned = b.pinned::<Complex32>(100).unwrap();
    pinned.as_mut_slice().unwrap().fill(Complex32::I);
    let start = pinned.as_slice().unwrap().as_ptr().addr();
    assert_eq!(sum_of_foreign(&b, start, 800), Ok(c32(0.0, 100.0)));
    assert_eq!(sum_of_foreign(&b, start, 808), Err(start + 800));
    assert!(sum_of_foreign(&b, start - 8, 808).is_err());
}

#[test]
fn a_foreign_view_of_a_reservation_must_be_mapped_throughout() {
    const PAGE: usize = 2 << 20;
    let (b, mut start) = (gpu(), 0);
    let _current = b.enter().unwrap();
    // Pinned to device 0, which may read and write. Page 2 is a hole, and page 4 gets no access.
    let (properties, access) = ([1, 0, 1, 0, 0, 0, 0, 0], [1, 0, 3]);
    // SAFETY: the pointers are to locals, and each page lies in the reservation.
    unsafe {
        assert_eq!(cuMemAddressReserve(&mut start, 6 * PAGE, 0, 0, 0), 0);
        for page in [0, 1, 3, 4] {
            let (mut memory, address) = (0, start + page * PAGE);
            assert_eq!(cuMemCreate(&mut memory, PAGE, &properties, 0), 0);
            assert_eq!(cuMemMap(address, PAGE, 0, memory, 0), 0);
            assert!(page == 4 || cuMemSetAccess(address, PAGE, &access, 1) == 0);
        }
        let mapped = ViewMut::from_raw_parts(ptr::without_provenance(start), 2 * PAGE / 8);
        b.fill(Complex32::ONE, &mut mapped.unwrap()).unwrap();
    }
    assert_eq!(sum_of_foreign(&b, start, 2 * PAGE), Ok(c32((PAGE / 4) as f32, 0.0)));
    assert_eq!(sum_of_foreign(&b, start, 2 * PAGE + 8), Err(start + 2 * PAGE));
    assert_eq!(sum_of_foreign(&b, start, 4 * PAGE), Err(start + 2 * PAGE));
    assert_eq!(sum_of_foreign(&b, start + 3 * PAGE, 2 * PAGE), Err(start + 4 * PAGE));
}
