//! What filters, scans and scatters refuse. Each error has the numbers, and nothing is written.

use argand::*;

crate::on_each_backend!(misfits_are_refused);

fn misfits_are_refused<B: Backend>(b: &B) {
    let (x, taps, mut out) =
        (b.zeros::<f32>(6).unwrap(), b.zeros::<f32>(4).unwrap(), b.upload(&[1.0_f32]).unwrap());
    let mut refusal = |formula: &dyn Fn(Var<f32>, Var<f32>) -> Var<f32>| {
        let operands = (x.view().shaped([2, 3]).unwrap(), &taps, &mut out);
        b.fuse(operands, |(x, taps, out)| *out = formula(x, taps).sum()).unwrap_err().to_string()
    };
    let unfit = |taps: usize| {
        format!("a filter of {taps} taps does not fit axis 1 of `operand 0`, which takes 1 to 3")
    };
    assert_eq!(refusal(&|x, taps| x.correlate(1, taps)), unfit(4));
    assert_eq!(refusal(&|x, taps| x.correlate(1, taps.slice_axis(0, ..0))), unfit(0));
    assert_eq!(
        refusal(&|x, _| x.correlate_with_stride(1, x, 0)),
        "a filter's stride must be at least 1, not 0"
    );
    assert_eq!(refusal(&|x, _| x.correlate_axes([1, 1], x)), "the axis 1 is named twice");
    for formula in [
        Var::cumsum,
        Var::cumprod,
        |x: &Var<f32>, axis| x.recurrence(axis, 0.5),
        |x: &Var<f32>, axis| x.correlate(axis, *x),
    ] {
        assert_eq!(refusal(&|x, _| formula(&x, 2)), "there is no axis 2: `operand 0` has 2");
        assert_eq!(refusal(&|x, _| formula(&x, 258)), "there is no axis 258: `operand 0` has 2");
    }
    let mut has_both_shapes = |formula: &dyn Fn(Var<f32>, Var<f32>) -> Var<f32>, other: &str| {
        let message = refusal(formula);
        assert!(message.contains("[2, 3]") && message.contains(other), "{message}");
    };
    has_both_shapes(&|x, taps| x.correlate(1, taps.shaped([4, 1])), "[4, 1]");
    has_both_shapes(&|x, taps| x.correlate_axes([0, 1], taps), "[4]");
    has_both_shapes(&|x, taps| x.recurrence(0, taps), "[4]");
    has_both_shapes(&|x, taps| x.scatter_add(1, taps.cast::<i32>(), 5), "[4]");
    assert_eq!(
        refusal(&|x, _| x.scatter_add(1, x.cast::<i32>(), 5)),
        "there is no axis 2: `operand 0` has 2"
    );
    let many =
        refusal(&|_, _| Var::from(1.0_f32).scatter_add(0, Var::from(0).broadcast_to([1 << 34]), 5));
    assert!(many.contains("17179869184") && many.contains("8589934592"), "{many}");
    let vast = refusal(&|_, taps| taps.scatter_add(0, taps.cast::<i32>(), 1 << 55));
    assert!(vast.contains("memory"), "{vast}");
    assert_eq!(b.download(&out).unwrap(), [1.0]);
}
