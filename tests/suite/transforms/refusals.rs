//! What a transform refuses. Each error has the numbers, and nothing is written.

use argand::*;

crate::on_each_backend!(misfits_are_refused, an_empty_batch_does_nothing);

fn misfits_are_refused<B: Backend>(b: &B) {
    let (x, mut out) =
        (b.upload(&[Complex32::I; 6]).unwrap(), b.upload(&[Complex32::ONE; 6]).unwrap());
    let mut refusal = |formula: &dyn Fn(Var<Complex32>) -> Var<Complex32>| {
        let operands = (x.view().shaped([2, 3]).unwrap(), out.view_mut().shaped([2, 3]).unwrap());
        b.fuse(operands, |(x, out)| *out = formula(x)).unwrap_err().to_string()
    };
    let length = |of: &str, len: usize| {
        format!("a transform takes 1 to 2^30 elements, but axis 1 of `{of}` has {len}")
    };
    assert_eq!(refusal(&|x| x.fft(2)), "there is no axis 2: `operand 0` has 2");
    assert_eq!(
        refusal(&|x| x.re().rfft(300)),
        "there is no axis 300: `a value from operand 0` has 2"
    );
    assert_eq!(refusal(&|x| x.ifftn([1, 0, 1])), "the axis 1 is named twice");
    assert_eq!(
        refusal(&|x| x.slice_axis(1, ..0).fft(1).sum()),
        length("a value from operand 0", 0)
    );
    assert_eq!(
        refusal(&|x| x.pad(1, 0, 1 << 30).fft(1).sum()),
        length("a value from operand 0", (1 << 30) + 3)
    );
    assert_eq!(refusal(&|x| x.irfft(1, 0).cast()), length("irfft's result", 0));
    let vast = refusal(&|x| x.sum().broadcast_to([1 << 36, 1 << 16]).fft(1).sum());
    assert!(vast.starts_with("out of memory: could not allocate "), "{vast}");

    let refused = b.fft([0], &x.slice(..1).unwrap(), &mut out).unwrap_err();
    assert_eq!(refused.to_string(), "`out` has the shape [6], which does not fit [1] of `x`");
    assert_eq!(b.ifft([1], &x, &mut out).unwrap_err().to_string(), "there is no axis 1: `x` has 1");
    assert_eq!(b.download(&out).unwrap(), [Complex32::ONE; 6]);
}

fn an_empty_batch_does_nothing<B: Backend>(b: &B) {
    let x = b.upload(&[Complex32::I; 6]).unwrap();
    let total =
        b.fuse((x.view().shaped([2, 3]).unwrap(),), |(x,)| x.slice_axis(0, ..0).fft(1).sum());
    assert_eq!(total, Ok(Complex32::ZERO));
}
