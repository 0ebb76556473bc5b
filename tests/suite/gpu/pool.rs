//! Buffers from the stream-ordered pool: nothing waits that need not, and nothing is reused early.

use super::{gpu, in_own_process};
use argand::*;
use std::ffi::c_void;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

argand_testing::driver_functions! {
    fn cuLaunchHostFunc(stream: *mut c_void, function: extern "system" fn(*mut c_void), data: *mut c_void);
}

const N: usize = 1 << 18;

/// Holds a stream until the result is dropped. If the test waits for that stream instead, the gate
/// gives way after a while, and the result can then not send.
fn gate(b: &Gpu, patience: Duration) -> Sender<()> {
    extern "system" fn wait(data: *mut c_void) {
        // SAFETY: `gate` made the box for this one call.
        let (opened, patience) = *unsafe { Box::<(Receiver<()>, Duration)>::from_raw(data.cast()) };
        let _ = opened.recv_timeout(patience);
    }
    let ((open, opened), _current) = (channel(), b.enter().unwrap());
    // SAFETY: the stream is alive, and `wait` takes this box.
    let code = unsafe {
        cuLaunchHostFunc(b.stream(), wait, Box::into_raw(Box::new((opened, patience))).cast())
    };
    assert_eq!(code, 0);
    open
}

const LONG: Duration = Duration::from_secs(20);
const SHORT: Duration = Duration::from_millis(300);

/// Two streams, with their kernels compiled, because loading one waits for the device.
fn streams() -> [Gpu; 2] {
    let streams = [gpu(), gpu()];
    let mut x = streams[0].zeros::<Complex32>(16 * N).unwrap();
    let (mut left, right) = x.view_mut().split_at(8 * N).unwrap();
    streams[0].fill(Complex32::I, &mut left).and(streams[0].copy(&right, &mut left)).unwrap();
    streams[0].sum(&left).and(streams[1].sum(&left)).unwrap();
    streams
}

/// What would overwrite memory that was handed out too soon.
fn churn(b: &Gpu) -> Vec<Buffer<Gpu, Complex32>> {
    let mut buffers: Vec<_> = (0..8).map(|_| b.zeros(N).unwrap()).collect();
    buffers.iter_mut().try_for_each(|x| b.fill(Complex32::I, x)).and(b.synchronize()).unwrap();
    buffers
}

#[test]
fn a_temporary_waits_for_nothing() {
    if !in_own_process(&[]) {
        return;
    }
    let [b, _] = streams();
    let (mut out, open) = (b.zeros::<Complex32>(N).unwrap(), gate(&b, LONG));
    for k in 0..20 {
        let mut temporary = b.zeros(N).unwrap();
        if k < 19 {
            b.fill(Complex32::ONE, &mut temporary).unwrap();
        }
        b.copy(&temporary, &mut out).unwrap();
    }
    open.send(()).expect("the host waited");
    assert_eq!(b.sum(&out), Ok(Complex32::ZERO));
}

#[test]
fn memory_is_not_reused_while_another_stream_needs_it() {
    if !in_own_process(&[]) {
        return;
    }
    let [maker, other] = streams();
    let (x, mut out) = (maker.upload(&vec![Complex32::ONE; N]).unwrap(), other.zeros(N).unwrap());
    let open = gate(&other, LONG);
    other.copy(&x, &mut out).unwrap();
    drop(x);
    let _held = churn(&maker);
    open.send(()).expect("the host or the maker's stream waited");
    assert_eq!(other.sum(&out), Ok(c32(N as f32, 0.0)));
}

#[test]
fn nor_while_a_stream_that_has_only_its_address_does() {
    if !in_own_process(&[]) {
        return;
    }
    let [maker, other] = streams();
    let (x, mut out) = (maker.upload(&vec![Complex32::ONE; N]).unwrap(), other.zeros(N).unwrap());
    let _open = gate(&other, SHORT);
    // SAFETY: dropping the buffer waits for the copy.
    other.copy(&unsafe { View::from_raw_parts(x.as_ptr(), N) }.unwrap(), &mut out).unwrap();
    drop(x);
    let _held = churn(&maker);
    assert_eq!(other.sum(&out), Ok(c32(N as f32, 0.0)));
}

#[test]
fn another_stream_may_use_new_zeros_at_once() {
    let [maker, other] = streams();
    for other in [other.on_per_thread_stream().unwrap(), other] {
        drop(churn(&maker));
        let _open = gate(&maker, SHORT);
        assert_eq!(other.sum(&maker.zeros::<Complex32>(N).unwrap()), Ok(Complex32::ZERO));
    }
}

#[test]
fn a_buffer_may_be_dropped_while_another_thread_captures_its_stream() {
    if !in_own_process(&[]) {
        return;
    }
    let [b, other] = streams();
    let (old, exposed) = (b.zeros::<u8>(N).unwrap(), b.zeros::<u8>(N).unwrap());
    let mut out = other.zeros(N).unwrap();
    assert!(!exposed.as_ptr().is_null());
    // SAFETY: `out` outlives the graph, and the other thread makes no call on the stream.
    let graph = unsafe {
        b.capture(|b| {
            std::thread::spawn(move || drop((old, exposed))).join().unwrap();
            b.fill(Complex32::ONE, &mut out)
        })
    };
    graph.unwrap().launch().unwrap();
    assert_eq!(b.sum(&out), Ok(c32(N as f32, 0.0)));
}
