//! What the model test cannot say of the elementary kernels: that `fast` keeps its bounds, and that
//! `mix` does not drift.

use argand::registry::Description;
use argand::*;
use argand_testing::bounds;
use argand_testing::cut::Cut;
use argand_testing::erased::{Operands, operations};
use argand_testing::functions::{Arguments, draw};
use argand_testing::numbers::{
    assert_same, bytes_of, bytes_of_mut, read_part, storage, write_part,
};
use argand_testing::scaled;
use num_complex::Complex64 as Reference;

crate::on_each_backend!(fast_f32_keeps_its_bounds, mix_never_drifts, powers_take_their_exponents);

/// Runs a row of the table on each function's arguments.
fn run<B: Backend>(
    b: &B,
    operation: &'static Description,
    part: ElementKind,
    arguments: &[Arguments],
) -> Vec<Complex64> {
    let (signature, cut) = (operation.signature, Cut::vector(0, arguments.len(), 1));
    let upload = |(k, &kind): (usize, &ElementKind)| {
        let mut memory = storage(kind, arguments.len());
        for (element, [z, w]) in bytes_of_mut(&mut memory).chunks_mut(kind.size()).zip(arguments) {
            let parts = if kind.is_complex() {
                [[z.re, z.im], [w.re, w.im]][k]
            } else {
                [[z.re, z.im][k], 0.0]
            };
            element
                .chunks_mut(part.size())
                .zip(parts)
                .for_each(|(bytes, value)| write_part(part, value, bytes));
        }
        b.upload(&memory).unwrap()
    };
    let inputs: Vec<_> = signature.inputs.kinds.iter().enumerate().map(upload).collect();
    let mut out = b.zeros::<Complex64>(arguments.len()).unwrap();
    let (inputs, outputs) =
        (inputs.iter().map(|x| (x.view(), cut)).collect(), vec![(out.view_mut(), cut)]);
    Operands { values: vec![], coefficients: vec![], inputs, outputs, results: vec![] }
        .run(b, operation)
        .unwrap();
    let number = |element: &[u8]| {
        let mut parts = element.chunks(part.size()).map(|bytes| read_part(part, bytes));
        c64(parts.next().unwrap(), parts.next().unwrap_or(0.0))
    };
    bytes_of(&b.download(&out).unwrap())
        .chunks(signature.outputs.kinds[0].size())
        .take(arguments.len())
        .map(number)
        .collect()
}

/// num-complex in f64, which is far better than `fast` in f32 needs.
fn reference(name: &str, arguments: Arguments) -> Reference {
    let [z, w] = arguments.map(|z| Reference::new(z.re, z.im));
    match name {
        "fast_mul" => z * w,
        "fast_div" => z / w,
        "fast_abs" => z.norm().into(),
        "fast_arg" => z.arg().into(),
        "fast_sqrt" => z.sqrt(),
        "fast_exp" => z.exp(),
        "fast_cis" => Reference::cis(z.re),
        "fast_ln" => z.ln(),
        _ => (w * z.ln()).exp(),
    }
}

/// In f64 they use no approximate instruction, so the model test compares their bits.
fn fast_f32_keeps_its_bounds<B: Backend>(b: &B) {
    let (mut rng, part) = (fastrand::Rng::with_seed(12), ElementKind::F32);
    for (name, bound) in bounds::all().filter(|(name, _)| name.starts_with("fast_")) {
        let wanted = (name, &[ElementKind::Complex32][..]);
        let operation = operations()
            .iter()
            .find(|found| (found.signature.name, found.signature.types) == wanted);
        let arguments: Vec<_> =
            (0..scaled(1 << 20, 100)).map(|_| draw(name, part, &mut rng)).collect();
        let errors = arguments.iter().zip(run(b, operation.unwrap(), part, &arguments)).map(
            |(&arguments, found)| {
                let right = reference(name, arguments);
                bound.measure.error(part, found.into(), [right.re.into(), right.im.into()])
            },
        );
        let worst = errors.fold(0.0, f64::max);
        assert!(worst <= bound.ulp, "{name} is {worst} ULP out");
    }
}

fn mix_never_drifts<B: Backend>(b: &B) {
    let (n, step, start) = (scaled(100_000, 1000), 0x1234_5678_9abc_def1_u64, u64::MAX - 5);
    let x = b.upload(&vec![c64(0, 2); n]).unwrap();
    let (mut whole, mut pieces) = (b.zeros(n).unwrap(), b.upload(&vec![c64(0, 2); n]).unwrap());
    let end = b.mix(start, step, &x, &mut whole).unwrap();
    let middle = b.mix_in_place(start, step, &mut pieces.slice_mut(..777).unwrap()).unwrap();
    assert_eq!(b.mix_in_place(middle, step, &mut pieces.slice_mut(777..).unwrap()), Ok(end));
    let found = b.download(&whole).unwrap();
    assert_same(&b.download(&pieces).unwrap(), &found);
    for (k, found) in found.into_iter().enumerate() {
        let turns =
            (u128::from(start) + k as u128 * u128::from(step)) as i64 as f64 / 2.0_f64.powi(64);
        let (sin, cos) = (turns * std::f64::consts::TAU).sin_cos();
        assert!((found - c64(-2.0 * sin, 2.0 * cos)).abs() < 3e-15);
    }
}

fn powers_take_their_exponents<B: Backend>(b: &B) {
    let (x, mut out) = (b.upload(&[c32(3.0, 4.0), c32(0.0, 2.0)]).unwrap(), b.zeros(2).unwrap());
    b.powi(&x, 3, &mut out).unwrap();
    assert_eq!(b.download(&out).unwrap(), [c32(-117.0, 44.0), c32(0.0, -8.0)]);
    b.powf(&x, 0.5, &mut out).unwrap();
    assert!(
        b.download(&out)
            .unwrap()
            .iter()
            .zip([c32(2.0, 1.0), c32(1.0, 1.0)])
            .all(|(z, root)| (z - root).abs() < 1e-6)
    );
    let edges = b.upload(&[c32(f32::NEG_INFINITY, 0.0), c32(-1.0, 0.0)]).unwrap();
    let (real, imaginary) = (c32(f32::INFINITY, 0.0), c32(0.0, f32::INFINITY));
    for (a, right) in [
        (0.5, [imaginary, Complex32::I]),
        (2.0, [real, Complex32::ONE]),
        (1e20, [real, Complex32::ONE]),
    ] {
        b.powf(&edges, a, &mut out).unwrap();
        assert_eq!(b.download(&out).unwrap(), right);
    }
    let (mut r, mut theta) = (b.zeros::<f32>(2).unwrap(), b.zeros::<f32>(2).unwrap());
    b.apply(op::ToPolar, (), (&x,), (&mut r, &mut theta)).unwrap();
    assert_eq!(
        (b.download(&r).unwrap(), b.download(&theta).unwrap()[1]),
        (vec![5.0, 2.0], std::f32::consts::FRAC_PI_2)
    );
    let mut y = b.upload(&[c32(2.0, 0.0)]).unwrap();
    b.apply(op::Expf, (9.0,), (InPlace::<0>,), (&mut y,))
        .and(b.apply(op::Log, (81.0,), (InPlace::<0>,), (&mut y,)))
        .unwrap();
    assert_eq!(b.download(&y).unwrap(), [Complex32::ONE]);
}
