//! Kinks, branches that are not taken, half types, higher orders, passes and refusals.

use argand::*;

crate::on_each_backend!(
    kinks_and_ties_are_as_in_pytorch,
    what_is_not_used_adds_no_nan,
    derivatives_have_derivatives,
    half_types_round_once,
    a_backward_pass_fuses,
    misfits_are_refused,
);

fn gradient<B: Backend, T: Element>(b: &B, x: &[T], loss: impl Fn(Var<T>) -> Var<f32>) -> Vec<T> {
    let (x, mut out) = (b.upload(x).unwrap(), b.zeros::<T>(x.len()).unwrap());
    b.fuse((&x, &mut out), |(x, out)| *out = loss(x).sum().grad(x)).unwrap();
    b.download(&out).unwrap()
}

fn kinks_and_ties_are_as_in_pytorch<B: Backend>(b: &B) {
    let x = [-1.0_f32, 0.0, 2.0, 2.0];
    assert_eq!(gradient(b, &x, |x| x.abs()), [-1.0, 0.0, 1.0, 1.0]);
    assert_eq!(gradient(b, &x, |x| x.max(0.0)), [0.0, 0.5, 1.0, 1.0]);
    assert_eq!(gradient(b, &x, |x| x.clamp(0.0, 2.0)), [0.0, 1.0, 1.0, 1.0]);
    assert_eq!(gradient(b, &x, |x| x.max_all()), [0.0, 0.0, 0.5, 0.5]);
    assert_eq!(gradient(b, &x, |x| x.cumprod(0)), [1.0, -7.0, 0.0, 0.0]);
    assert_eq!(gradient(b, &[f32::INFINITY, 2.0], |x| x.cumprod(0)), [3.0, f32::INFINITY]);
    assert_eq!(gradient(b, &x, |x| x * x.detach()), x);
    let z = [Complex32::ZERO, c32(0.0, 2.0)];
    assert_eq!(gradient(b, &z, |z| z.abs()), [Complex32::ZERO, Complex32::I]);
    assert_eq!(gradient(b, &z, |z| z.arg()), [Complex32::ZERO, c32(-0.5, 0.0)]);
}

fn what_is_not_used_adds_no_nan<B: Backend>(b: &B) {
    let x = [-1.0_f32, 0.0, 4.0];
    assert_eq!(gradient(b, &x, |x| x.gt(0.0).select(x.sqrt() * x, x)), [1.0, 1.0, 3.0]);
    assert_eq!(gradient(b, &x, |x| x.sqrt().slice_axis(0, 2..)), [0.0, 0.0, 0.25]);
    assert_eq!(gradient(b, &x, |x| x.sqrt().take(0, 2)), [0.0, 0.0, 0.25]);
    assert_eq!(gradient(b, &x, |x| x.ln().max(0.0)), [0.0, 0.0, 0.25]);
    assert!(gradient(b, &x, |x| x.sqrt())[0].is_nan());
}

fn derivatives_have_derivatives<B: Backend>(b: &B) {
    let derivative = |order, x: Var<f32>, y| (1..order).fold(y, |y: Var<f32>, _| y.sum().grad(x));
    let (x, quartic) = ([0.0_f32, 2.0], |x: Var<f32>| x.gt(-1.0).select(x * x * (x * x), 0.0));
    for (order, right) in [(2, [0.0, 48.0]), (3, [0.0, 48.0]), (4, [24.0; 2]), (5, [0.0; 2])] {
        assert_eq!(gradient(b, &x, |x| derivative(order, x, quartic(x))), right);
    }
    // The Jacobian of y is [[2, 0], [0, 1]], so the second product is that times x, whatever the first one's seed.
    let by_a_padded_seed = |x: Var<f32>| {
        let (seed, y) = (x.slice_axis(0, 1..).pad(0, 1, 0), x + x.slice_axis(0, ..1).pad(0, 0, 1));
        y.vjp(x, seed).vjp(seed, x).detach() * x
    };
    assert_eq!(gradient(b, &[1.0, 10.0], by_a_padded_seed), [2.0, 10.0]);
    // A residual of zero, behind a select.
    let squared = |x: Var<f32>| x.gt(-1.0).select(x * 3.0, 0.0).powi(2);
    assert_eq!(gradient(b, &x, |x| derivative(2, x, squared(x))), [18.0; 2]);
    assert_eq!(gradient(b, &[100.0_f32], |x| derivative(3, x, x.tanh())), [0.0]);
}

fn half_types_round_once<B: Backend>(b: &B) {
    // In f16 a sum of ones stops at 2048.
    let many = |x: Var<f16>| (0..3000).map(|_| x.cast::<f32>()).sum();
    assert_eq!(gradient(b, &[f16::ONE], many), [f16::from_f32(3000.0)]);
    let z = [c32(1.5, -2.0).cast::<ComplexBf16>()];
    assert_eq!(gradient(b, &z, |z| (z * z).re().cast()), [c32(3.0, 4.0).cast()]);
}

fn a_backward_pass_fuses<B: Backend>(b: &B) {
    let [x, h, mut out] = [(); 3].map(|()| b.zeros::<Complex32>(1024).unwrap());
    let plan = b.explain((&x, &h, &mut out), |(x, h, out)| {
        *out = ((x.tanh().fft(0) * h).ifft(0).abs() - 1.0).powi(2).sum().grad(x);
    });
    let plan = plan.unwrap();
    assert!(plan.passes.len() <= 2, "{plan}");
}

fn misfits_are_refused<B: Backend>(b: &B) {
    let (x, mut out) = (b.zeros::<f32>(3).unwrap(), b.upload(&[7.0_f32]).unwrap());
    let mut refusal = |formula: fn(Var<f32>) -> Var<f32>| {
        b.fuse((&x, &mut out), |(x, out)| *out = formula(x).sum()).unwrap_err()
    };
    let many = Error::NotALoss { operand: "a value from operand 0".into(), found: vec![3] };
    assert_eq!(refusal(|x| x.sin().grad(x)), many);
    assert_eq!(
        refusal(|x| x.slice_axis(0, 1..).sum().grad(x.slice_axis(0, 1..))),
        Error::Independent
    );
    assert!(matches!(refusal(|x| x.slice_axis(0, 1..).vjp(x, x)), Error::Broadcast { .. }));
    assert!(matches!(refusal(|x| x.sin().jvp(x, x.pad(0, 0, 1))), Error::Broadcast { .. }));
    assert_eq!(b.download(&out).unwrap(), [7.0]);
}

#[test]
fn the_gradient_of_too_long_a_gather_is_refused() {
    let (x, indices) = (
        ptx::Placeholder::<f32>::new([4]).unwrap(),
        ptx::Placeholder::<u32>::new([1 << 17]).unwrap(),
    );
    let made =
        ptx::formula((&x, &indices), |(x, i)| x.take(0, i.insert_axis(1) + i).sum().grad(x).sum());
    assert!(matches!(made, Err(Error::FormulaTooLarge { .. })), "{made:?}");
}

#[test]
fn the_gradient_of_a_filter_too_long_to_pad_is_refused() {
    let [one, taps] = [1, 3].map(|len| ptx::Placeholder::<f32>::new([len]).unwrap());
    let made = ptx::formula((&one, &taps), |(one, taps)| {
        let x = one.broadcast_to([isize::MAX as usize]);
        x.correlate(0, taps).sum().grad(x).sum()
    });
    assert!(matches!(made, Err(Error::TooLarge { .. })), "{made:?}");
}
