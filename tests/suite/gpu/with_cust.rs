//! cust's context, streams and buffers.

use super::streams::on_eight_threads;
use super::{current_context, gpu, in_own_process};
use argand::cust::memory::{CopyDestination, DeviceBuffer};
use argand::cust::stream::{Stream, StreamFlags};
use argand::*;
use std::ffi::c_void;
use std::ptr;

argand_testing::driver_functions! {
    fn cuCtxCreate_v2(context: *mut *mut c_void, flags: u32, device: i32);
    fn cuCtxDestroy_v2(context: *mut c_void);
}

#[test]
fn cust_buffers_are_operands() {
    let b = gpu();
    let _current = b.enter().unwrap();
    let x = DeviceBuffer::from_slice(&[c32(1.0, 2.0), c32(3.0, 4.0)]).unwrap();
    let mut y = DeviceBuffer::from_slice(&[Complex32::ONE; 2]).unwrap();
    b.axpy(Complex32::I, &x, &mut y).unwrap();
    let mut host = [Complex32::ZERO; 2];
    y.copy_to(&mut host).unwrap();
    assert_eq!(host, [c32(-1.0, 1.0), c32(-3.0, 3.0)]);
    // SAFETY: `x` outlives the view.
    let view = unsafe { View::from_device_slice(&x) }.unwrap();
    assert_eq!(b.sum(&view), Ok(c32(4.0, 6.0)));
}

#[test]
fn another_context_stays_current_and_its_memory_is_refused() {
    let b = gpu();
    let mut other = ptr::null_mut();
    // SAFETY: the pointer is to a local.
    assert_eq!(unsafe { cuCtxCreate_v2(&mut other, 0, 0) }, 0);
    let foreign = DeviceBuffer::from_slice(&[Complex32::I; 4]).unwrap();
    let stream = cust::stream::Stream::new(cust::stream::StreamFlags::DEFAULT, None).unwrap();

    let mut out = Gpu::new(0).unwrap().upload(&[Complex32::ONE; 4]).unwrap();
    assert_eq!(b.conj(&foreign, &mut out), Err(Error::WrongContext { operand: "x" }));
    assert_eq!(
        b.on_cust_stream(stream.into()).err(),
        Some(Error::WrongContext { operand: "stream" })
    );
    assert_eq!(b.sum(&out), Ok(c32(4.0, 0.0)));
    drop((foreign, out));
    assert_eq!(current_context(), other);
    // SAFETY: nothing of that context is left.
    assert_eq!(unsafe { cuCtxDestroy_v2(other) }, 0);
}

#[test]
fn a_cust_buffer_keeps_its_memory_when_the_last_gpu_is_dropped() {
    if !in_own_process(&[]) {
        return;
    }
    let first = Gpu::new(0).unwrap();
    let mut old = {
        let _current = first.enter().unwrap();
        cust::memory::DeviceBuffer::from_slice(&[Complex32::I; 64]).unwrap()
    };
    drop(first);
    let b = Gpu::new(0).unwrap();
    let new = b.upload(&[Complex32::ONE; 64]).unwrap();
    b.scale(2.0, &mut old).unwrap();
    assert_eq!(b.sum(&old), Ok(c32(0.0, 128.0)));
    let _current = b.enter().unwrap();
    drop(old);
    assert_eq!(b.sum(&new), Ok(c32(64.0, 0.0)));
}

#[test]
fn eight_threads_share_a_stream_of_custs() {
    let own = gpu();
    let stream = {
        let _current = own.enter().unwrap();
        assert_eq!(own.context().as_raw().cast(), current_context());
        std::sync::Arc::new(Stream::new(StreamFlags::DEFAULT, None).unwrap())
    };
    let b = own.on_cust_stream(stream.clone()).unwrap();
    assert_eq!(b.stream(), stream.as_inner().cast());
    drop(stream);
    on_eight_threads(|| b.clone());
}
