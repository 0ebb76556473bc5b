//! What is fused around a transform.

use argand::*;

crate::on_each_backend!(
    work_around_a_transform_costs_no_pass,
    a_reduction_after_a_transform_costs_no_pass,
    a_convolution_in_d_axes_takes_2d_less_1,
    lines_of_padding_and_cropped_lines_are_skipped,
    a_transform_in_place_needs_no_temporary,
);

type Z = Var<Complex32>;

/// For an input of this shape, and one of its last axis's.
fn explained<B: Backend, T: Element>(
    b: &B,
    dim: &[usize],
    out: &[usize],
    formula: impl Fn(Z, Z) -> Var<T>,
) -> Explanation {
    let (x, mut y) = (
        b.zeros::<Complex32>(dim.iter().product()).unwrap(),
        b.zeros::<T>(out.iter().product()).unwrap(),
    );
    let operands = (
        x.view().shaped(dim).unwrap(),
        x.slice(..dim[dim.len() - 1]).unwrap(),
        y.view_mut().shaped(out).unwrap(),
    );
    let explanation = b.explain(operands, |(x, row, y)| *y = formula(x, row)).unwrap();
    println!("{explanation:#}");
    explanation
}

fn work_around_a_transform_costs_no_pass<B: Backend>(b: &B) {
    let one = |out: &[usize], formula: &dyn Fn(Z, Z) -> Z| {
        assert_eq!(explained(b, &[40, 600], out, formula).passes.len(), 1)
    };
    one(&[40, 600], &|x, h| ((x * x.abs()).fft(1) * h.conj()).ifft(1).exp());
    one(&[40, 600], &|x, _| x.ifftshift(0).ifftshift(1).fft(1).fftshift(1).fftshift(0));
    one(&[600, 40], &|x, _| x.cast::<ComplexF16>().fft(0).cast().swap_axes(0, 1));
    one(&[3, 100], &|x, _| x.pad(1, 0, 424).fft(1).slice_axis(1, 7..107).slice_axis(0, 5..8));
    one(&[44, 700], &|x, _| x.fft(1).invert_axis(1).pad(1, 50, 50).pad(0, 2, 2));
    one(&[40, 600], &|x, h| x.take(1, h.re().cast::<i32>()).fft(1).take(1, h.im().cast::<i32>()));
    one(&[40, 600], &|x, h| {
        (x.re().pad(1, 0, 600).rfft(1) * h.pad(0, 0, 1)).irfft(1, 1200).slice_axis(1, ..600).cast()
    });
    // A large prime is a convolution itself.
    one(&[40, 599], &|x, _| x.slice_axis(1, 1..).fft(1));
}

fn a_reduction_after_a_transform_costs_no_pass<B: Backend>(b: &B) {
    let passes = |explanation: Explanation| explanation.passes.len();
    let search = |x: Z, h: Z| (x.fft(1) * h).ifft(1).norm_sqr().argmax_axis(1);
    assert_eq!(passes(explained(b, &[40, 600], &[40], search)), 1);
    assert_eq!(passes(explained(b, &[600, 40], &[40], |x, _| x.fft(0).abs().max_axis(0))), 1);
    let coils = |x: Z, h: Z| (x.ifft(2).fftshift(2) * h.conj()).sum_axis(0);
    assert_eq!(passes(explained(b, &[8, 1000, 320], &[1000, 320], coils)), 1);

    // A GPU merges the partial totals of a long average in a second kernel.
    let average =
        explained(b, &[1 << 15, 256], &[256], |x, h| (x * h).fft(1).norm_sqr().mean_axis(0));
    assert_eq!(average.passes.len(), if super::is_cpu::<B>() { 1 } else { 2 });
    assert!(average.passes[0].summary.ends_with("sum across them"));
}

fn a_convolution_in_d_axes_takes_2d_less_1<B: Backend>(b: &B) {
    for dim in [&[320][..], &[320, 64], &[30, 16, 64]] {
        let axes = Vec::from_iter(0..dim.len());
        let convolved = |x: Z, h: Z| (x.fftn(&axes) * h).ifftn(&axes);
        assert_eq!(explained(b, dim, dim, convolved).passes.len(), 2 * dim.len() - 1);
        // The next transform starts on the axis where the last one ends.
        let twice = explained(b, dim, dim, |x, h| convolved(convolved(x, h).signum(), h));
        assert_eq!(twice.passes.len(), 4 * dim.len() - 3);
    }
    let real = explained(b, &[30, 64], &[30, 64], |x, _| {
        x.re().rfft(1).fft(0).sqrt().ifft(0).irfft(1, 64)
    });
    assert_eq!(real.passes.len(), 3);
    // A long axis counts as two.
    let dim = [2, 1 << 18];
    assert_eq!(explained(b, &dim, &dim, |x, _| x.fft(1)).passes.len(), 2);
    assert_eq!(explained(b, &dim, &dim, |x, h| (x.fft(1) * h).ifft(1)).passes.len(), 3);
}

fn lines_of_padding_and_cropped_lines_are_skipped<B: Backend>(b: &B) {
    let lines = |explanation: Explanation| {
        Vec::from_iter(
            explanation
                .passes
                .iter()
                .map(|pass| pass.summary.split(' ').next().unwrap().parse::<usize>().unwrap()),
        )
    };
    let padded = |x: Z| x.pad(0, 0, 30).pad(1, 10, 30).fftn([0, 1]);
    let cropped = explained(b, &[30, 40], &[20, 40], |x, _| {
        padded(x).conj().ifftn([0, 1]).slice_axis(0, ..20).slice_axis(1, ..40)
    });
    assert_eq!(lines(cropped), [30, 80, 20]);
    let corner = explained(b, &[8, 8, 8], &[8, 2, 3], |x, _| {
        x.fftn([0, 1, 2]).slice_axis(1, ..2).slice_axis(2, 5..)
    });
    assert_eq!(lines(corner), [64, 24, 6]);
}

fn a_transform_in_place_needs_no_temporary<B: Backend>(b: &B) {
    let mut x = b.zeros::<Complex64>(6000).unwrap();
    let explanation = b
        .explain((x.view_mut().shaped([100, 60]).unwrap(),), |(x,)| *x = x.fft(0).sqrt().ifft(0))
        .unwrap();
    assert_eq!((explanation.passes.len(), explanation.temporaries.len()), (1, 0));
}

#[test]
fn the_tables_of_a_long_transform_are_small_beside_it() {
    let lengths = [1021 * 2048, 223 * 49 * 1024, 1021 * 1019 * 1013, 1 << 30];
    for len in lengths.into_iter().take(argand_testing::scaled(4, 1)) {
        for transform in [Z::fft, Z::ifft] {
            let mut x = ptx::Placeholder::<Complex32>::new([len]).unwrap();
            let made = ptx::formula((&mut x,), |(x,)| *x = transform(x, 0)).unwrap();
            let bytes: usize = made.tables.iter().map(|table| table.len()).sum();
            assert!(bytes < len, "{len} elements have {bytes} bytes of tables");
        }
    }
}
