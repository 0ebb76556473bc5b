//! Each kind of step, and random chains of them: against finite differences, and each mode against the other.

use argand::*;
use argand_testing::scaled;
use fastrand::Rng;

crate::on_each_backend!(each_step_has_its_derivatives, random_formulas_have_theirs);

type V = Var<Complex64>;
type Formula<'a> = &'a dyn Fn(V) -> V;

const DIM: [usize; 2] = [6, 10];

fn some_of(x: V) -> Var<i64> {
    let corner = x.slice_axis(0, ..3).slice_axis(1, ..4);
    (corner.signed_index(0) * 5 + corner.signed_index(1) * 3) % 12 - 1
}

/// Each gives `DIM` back, so that they can be chained.
const KEEPING: &[fn(V) -> V] = &[
    |x| x * x.conj().sin() / (x.norm_sqr() + 1.0),
    |x| (x.arg() * x.abs().ln_1p()).cis() + x.signum(),
    |x| x.re().gt(0.1).select(x.sqrt(), x.exp()),
    |x| Var::new(x.re().max(x.im()), x.im().clamp(-0.5, 0.5)),
    |x| x * x.sum_axis(1).insert_axis(1) - x.mean_axis(0),
    |x| x / x.norm_sqr().max_axis(0) + x.re().min_all(),
    |x| {
        x.roll(1, 3) * x.fftshift(0).invert_axis(1) + x.slice_axis(1, 1..).ifftshift(1).pad(1, 1, 0)
    },
    |x| x.swap_axes(0, 1).shaped(DIM) * x.index_axis(0, 2),
    |x| x.strided_axis(1, 4, -3).pad(1, 2, 4) * x,
    |x| Var::concatenate(0, &[x.slice_axis(0, 4..), x.slice_axis(0, ..4).tanh()]),
    |mut x| {
        let row = x.index_axis(0, 0).cos();
        x.slice_axis_mut(0, 2..4).assign(row);
        x
    },
    |x| (x.fft(1) * x).ifft(0) * 0.5,
    |x| x.re().rfft(1).irfft(1, 10).cast::<Complex64>() * x,
    |x| x.cumsum(1) * 0.3 + x.cumprod(0),
    |x| x.recurrence(1, x.signum()) * 0.2 + x.recurrence(0, x.re().mean()),
    |x| x.pad(1, 1, 1).correlate(1, x.index_axis(0, 1).slice_axis(0, ..3)),
    |x| x.take(1, some_of(x)).scatter_add(1, some_of(x) + 1, 10) + x,
    |x| x.block_mul(x.block_dotc(x)) * 0.05,
    |x| {
        let [re, im] = Var::from_members([x.re(), x.im().sin()]).roll(0, 1).members();
        Var::new(im, re)
    },
];

const RESHAPING: &[fn(V) -> V] = &[
    |x| x.im().slice_axis(1, 1..).rfft(1),
    |x| x.re().slice_axis(0, ..1).rfft(0) + x.re().slice_axis(0, ..2).rfft(0),
    |x| x.irfft(1, 7).cast(),
    |x| x.irfft(0, 16).cast(),
    |x| x.fftn([0, 1]).sum_axes([0, 1]),
    |x| x.correlate_with_stride(1, x.slice_axis(1, ..4).re(), 4),
    |x| x.index_axis(0, 0).insert_axis(0).im().correlate(1, x.slice_axis(1, 2..5)),
    |x| x.correlate_axes([0, 1], x.slice_axis(0, ..2).slice_axis(1, 3..6)),
    |x| {
        x.insert_axis(1)
            .broadcast_to([6, 2, 10])
            .correlate_axes([2, 0], x.slice_axis(0, ..4).slice_axis(1, ..3))
    },
    |x| x.block_dotu(x.slice_axis(1, ..3).exp()),
    |x| x.slice_axis(1, ..4).block_dotc(x.sin()),
    |x| x.sum().scatter_add(0, some_of(x), 4),
    |x| x.slice_axis(1, ..0).cumprod(1).sum_axis(1) + x.index_axis(1, 0),
    |x| x.slice_axis(0, ..1).cumprod(0),
];

/// How fast a weighted sum of the results changes along a direction: forward, in reverse, and by differences.
fn slopes<B: Backend>(b: &B, formula: Formula, points: &[Vec<Complex64>; 2]) -> [f64; 3] {
    const STEP: f64 = 1e-6;
    let [x, direction] = points.each_ref().map(|values| b.upload(values).unwrap());
    let operands = (x.view().shaped(DIM).unwrap(), direction.view().shaped(DIM).unwrap());
    let found = b.fuse(operands, |(x, direction)| {
        let (y, inner) = (formula(x), |x: V, y: V| x.mul_conj(y).re().sum());
        let weights = (y.re() * 3.0 + 1.0).cis().detach();
        let rise = formula(x + direction * STEP) - formula(x - direction * STEP);
        (
            inner(weights, y.jvp(x, direction)),
            inner(y.vjp(x, weights), direction),
            inner(weights, rise) / (2.0 * STEP),
        )
    });
    found.unwrap().into()
}

fn check<B: Backend>(b: &B, formula: Formula, rng: &mut Rng) {
    let mut noise = || {
        Vec::from_iter((0..DIM[0] * DIM[1]).map(|_| c64(rng.f64() - 0.5, rng.f64() - 0.5) * 2.0))
    };
    let points = [noise(), noise()];
    let found @ [forward, reverse, by_differences] = slopes(b, formula, &points);
    let size = 10.0 + by_differences.abs();
    assert!(
        (forward - reverse).abs() < 1e-11 * size && (forward - by_differences).abs() < 1e-6 * size,
        "{found:?}"
    );
    assert_eq!(found.map(f64::to_bits), slopes(&Cpu::new(), formula, &points).map(f64::to_bits));
}

fn each_step_has_its_derivatives<B: Backend>(b: &B) {
    let mut rng = Rng::with_seed(1);
    let all = KEEPING.iter().chain(RESHAPING).enumerate();
    for (k, formula) in all.step_by(scaled(1, 7)) {
        println!("formula {k}");
        check(b, formula, &mut rng);
        println!("its gradient");
        check(b, &|x| formula(x).norm_sqr().ln_1p().sum().grad(x), &mut rng);
    }
}

fn random_formulas_have_theirs<B: Backend>(b: &B) {
    for seed in (0..20).step_by(scaled(1, 7)) {
        let mut rng = Rng::with_seed(seed);
        let picks = [(); 4].map(|()| rng.usize(..KEEPING.len()));
        println!("formulas {picks:?}");
        let chain = |x: V| picks.iter().fold(x, |y, &k| KEEPING[k](y / (1.0 + y.abs())) + x);
        check(b, &chain, &mut rng);
    }
}
