//! Each kind of transform, against its definition.

use super::{computed, in_parallel, is_cpu};
use crate::formulas::plain::Array;
use argand::*;
use argand_testing::fourier::{assert_near, bin, error, root, size, transform};
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use argand_testing::scaled;
use fastrand::Rng;

crate::on_each_backend!(
    short_lengths_are_right,
    long_lengths_are_right,
    real_transforms_are_right,
    several_axes_are_right,
    a_nan_stays_in_its_line,
);

/// The root mean square error that any transform may have, in units of half an ULP of 1.
const BOUND: f64 = 6.0;

/// One of each way to do it: single stages, ragged ones, loops over one prime and two, and Bluestein's.
const SAMPLES: [usize; 16] =
    [1, 2, 13, 16, 17, 60, 127, 131, 256, 323, 400, 729, 1000, 1009, 1024, 1036];

fn random<T: Element>(dim: &[usize]) -> Array<T> {
    let rng = &mut Rng::with_seed(dim[dim.len() - 1] as u64);
    Array { dim: dim.into(), data: vector(dim.iter().product(), Kind::Uniform, rng) }
}

/// Some bins of noise are summed by the definition, and all those of an impulse are known.
fn check_length<B: Backend, Z: FullPrecision>(b: &B, len: usize, bins: usize) {
    let (mut x, place) = (random::<Z>(&[2, len]), len * 5 / 8);
    x.data[len..].fill(Z::ZERO);
    x.data[len + place] = Z::ONE;
    let spectra = computed(b, &x, &x.dim, |x| x.fft(1));
    let (noise, (of_noise, of_impulse)) = (&x.data[..len], spectra.data.split_at(len));
    let rng = &mut Rng::with_seed(3);
    let (found, expected): (Vec<_>, Vec<_>) =
        (0..bins).map(|_| rng.usize(..len)).map(|k| (of_noise[k], bin(noise, k))).unzip();
    let error = error(&found, &expected, size(noise.iter().copied()) * (len as f64).sqrt());
    assert!(error < BOUND * 1.5, "{len} {}s are out by {error}", Z::KIND.name());
    assert_near(of_impulse, &Vec::from_iter((0..len).map(|k| root(place * k, len))), BOUND);

    let back = computed(b, &spectra, &x.dim, |x| x.ifft(1));
    assert_near(&back.data, &x.map(|z| z.cast()).data, 1.5 * BOUND);
    if !is_cpu::<B>() {
        assert_same(&spectra.data, &computed(&Cpu::new(), &x, &x.dim, |x| x.fft(1)).data);
        assert_same(&back.data, &computed(&Cpu::new(), &spectra, &x.dim, |x| x.ifft(1)).data);
    }
}

fn short_lengths_are_right<B: Backend>(b: &B) {
    let every = if is_cpu::<B>() { scaled(1100, 0) } else { 0 };
    let lengths = Vec::from_iter((1..=every).chain(SAMPLES.into_iter().step_by(scaled(1, 3))));
    in_parallel(&lengths, |&len| {
        check_length::<B, Complex32>(b, len, 8);
        check_length::<B, Complex64>(b, len, 8);
    });
}

fn long_lengths_are_right<B: Backend>(b: &B) {
    // The longest of one block, splits with one table and with two, a large prime as a factor and alone, a split with
    // a prime side, and a length whose chirp is computed.
    let lengths =
        [2160 * 9, 4096, 6561, 8191, 8192, 16384, 1 << 17, 64 * 1009, 65537, 331 * 320, 131_101];
    in_parallel(&lengths[..scaled(lengths.len(), 1)], |&len| {
        check_length::<B, Complex32>(b, len, 4);
        check_length::<B, Complex64>(b, len, 4);
    });
    if scaled(1, 0) == 1 {
        // It has three passes.
        check_length::<B, Complex32>(b, 5 << 20, 1);
    }
}

fn real_transforms_are_right<B: Backend>(b: &B) {
    fn check<B: Backend, Z: FullPrecision>(b: &B, len: usize) {
        let (x, dim) = (random::<Z::Real>(&[len]), [len / 2 + 1]);
        let (mut spectrum, complex) =
            (computed(b, &x, &dim, |x| x.rfft(0)), x.map(|x| Z::new(x, Z::ZERO.re())));
        let bins = Vec::from_iter(
            (0..dim[0])
                .step_by(dim[0].div_ceil(if len < 10_000 { 40 } else { 2 }))
                .chain([len / 2]),
        );
        let (found, expected): (Vec<_>, Vec<_>) =
            bins.iter().map(|&k| (spectrum.data[k], bin(&complex.data, k))).unzip();
        let error =
            error(&found, &expected, size(complex.data.iter().copied()) * (len as f64).sqrt());
        assert!(error < 1.5 * BOUND, "{len} reals are out by {error}");
        assert_same(&spectrum.data, &computed(&Cpu::new(), &x, &dim, |x| x.rfft(0)).data);

        // These are real, and the inverse does not look.
        for k in [0, len / 2].into_iter().filter(|&k| 2 * k % len == 0) {
            assert_eq!(spectrum.data[k].im(), Z::ZERO.re());
        }
        for k in [0, len / 2].into_iter().filter(|&k| 2 * k % len == 0) {
            spectrum.data[k] = Z::new(spectrum.data[k].re(), Z::Real::literal(f64::NAN));
        }
        let back = computed(b, &spectrum, &[len], |x| x.irfft(0, len));
        assert_near(
            &back.map(|x| Z::new(x, Z::ZERO.re())).data,
            &complex.map(|z| z.cast()).data,
            1.5 * BOUND,
        );
    }
    let every = if is_cpu::<B>() { scaled(300, 0) } else { 0 };
    let samples = [400, 15, 2, 1, 262, 1024, 8192, 40_000, 20_001, (1 << 21) + (1 << 19)];
    in_parallel(
        &Vec::from_iter((1..=every).chain(samples.into_iter().take(scaled(10, 3)))),
        |&len| {
            check::<B, Complex32>(b, len);
            check::<B, Complex64>(b, len);
        },
    );
}

fn several_axes_are_right<B: Backend>(b: &B) {
    fn check<B: Backend, Z: ComplexFloat>(b: &B) {
        let (x, dim) = (random::<Z>(&[6, 5, 20]), [6, 5, 20]);
        let along = |x: Array<Complex64>, axis: usize| {
            Array::from_fn(&dim, |index| {
                let line = (0..dim[axis])
                    .map(|j| x.at(&[&index[..axis], &[j], &index[axis + 1..]].concat()));
                bin(&Vec::from_iter(line), index[axis])
            })
        };
        let expected = along(along(x.map(|z| z.cast()), 0), 2);
        let (input, [mut spectrum, mut back]) =
            (b.upload(&x.data).unwrap(), [(); 2].map(|()| b.zeros::<Z>(600).unwrap()));
        b.fft(
            [0, 2],
            &input.view().shaped(dim).unwrap(),
            &mut spectrum.view_mut().shaped(dim).unwrap(),
        )
        .unwrap();
        b.ifft(
            [2, 0],
            &spectrum.view().shaped(dim).unwrap(),
            &mut back.view_mut().shaped(dim).unwrap(),
        )
        .unwrap();
        assert_near(&b.download(&spectrum).unwrap(), &expected.data, 3.0);
        assert_near(&b.download(&back).unwrap(), &x.map(|z| z.cast()).data, 4.0);
    }
    crate::for_each_type!(check(b));
}

fn a_nan_stays_in_its_line<B: Backend>(b: &B) {
    for len in [48, 131] {
        let mut x = random::<Complex32>(&[len, 9]);
        x.data[9 * 7 + 4].im = f32::NAN;
        let [lines, spectra] =
            [&x, &computed(b, &x, &x.dim, |x| x.fft(0))].map(|own| own.permuted(&[1, 0]));
        for (k, (line, spectrum)) in
            lines.data.chunks(len).zip(spectra.data.chunks(len)).enumerate()
        {
            match k {
                4 => assert!(spectrum.iter().all(|z| z.is_nan())),
                _ => assert_near(spectrum, &transform(line), BOUND),
            }
        }
    }
}
