//! Wide operations, against plain loops.

use argand::*;
use argand_test_kernels::wide::*;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use argand_testing::scaled;

/// An operand: its elements on the host, and a buffer that has them from an offset, a stride apart.
struct Given<B, T> {
    host: Vec<T>,
    buffer: Buffer<B, T>,
    cut: (usize, isize),
}

impl<B: Backend, T: Element> Given<B, T> {
    fn new(b: &B, n: usize, cut: (usize, isize)) -> Self {
        let host = vector(n, Kind::Uniform, &mut fastrand::Rng::with_seed(fastrand::u64(..)));
        let mut given = Self { buffer: b.zeros(2 * n + 2).unwrap(), cut, host: host.clone() };
        b.write(&host, &mut given.view()).unwrap();
        given
    }

    fn view(&mut self) -> ViewMut<'_, B, T> {
        self.buffer.slice_mut(self.cut.0..).unwrap().strided(self.host.len(), self.cut.1).unwrap()
    }

    #[track_caller]
    fn assert_is(&mut self, b: &B, expected: impl Fn(usize) -> T) {
        let expected: Vec<_> = (0..self.host.len()).map(expected).collect();
        assert_same(&b.download(&self.view()).unwrap(), &expected);
    }
}

/// Runs the rest for several lengths and cuts, with these operands.
macro_rules! with_operands {
    ($b:ident, $($name:ident),+ => $body:block) => {
        fastrand::seed(1);
        for (n, cut) in [(scaled(70_001, 300), (0, 1)), (1000, (1, 1)), (31, (0, 1)), (777, (1, -2))] {
            $(let mut $name = Given::new($b, n, cut);)+
            $body
        }
    };
}

fn eight_inputs_and_outputs<B: Backend>(backend: &B) {
    with_operands!(backend, a, b, c, d, e, f, g, h, o0, o1, o2, o3, o4, o5, o6, o7 => {
        let inputs = (&a.view(), &b.view(), &c.view(), &d.view(), &e.view(), &f.view(), &g.view(), &h.view());
        let outputs = (o0.view(), o1.view(), o2.view(), o3.view(), o4.view(), o5.view(), o6.view(), o7.view());
        backend.apply(Eight, (1, 2, 4, 8, Complex32::I), inputs, outputs).unwrap();
        o0.assert_is(backend, |k| h.host[k]);
        o1.assert_is(backend, |k| g.host[k] * Complex32::I);
        o2.assert_is(backend, |k| f.host[k] ^ 15);
        o3.assert_is(backend, |k| a.host[k] + b.host[k]);
        o4.assert_is(backend, |k| d.host[k]);
        o5.assert_is(backend, |k| c.host[k]);
        o6.assert_is(backend, |k| a.host[k] - b.host[k]);
        o7.assert_is(backend, |k| e.host[k]);
    });
}

fn arrays<B: Backend>(b: &B) {
    fn turn<B: Backend, Z: FullPrecision>(b: &B) {
        with_operands!(b, m, v, w, turned => {
            b.apply(Turn, ([Z::ONE, Z::I, Z::ZERO],), (InPlace::<1>, &v.view(), &w.view()), (turned.view(), m.view())).unwrap();
            let before: Vec<Matrix<Z>> = m.host.clone();
            m.assert_is(b, |k| [0, 1, 2].map(|column| before[k].map(|row| row[column])));
            turned.assert_is(b, |k| {
                let [x, y, z] = times(before[k], v.host[k]);
                [x * w.host[k] + Z::ONE, y + Z::I, z + Z::ZERO]
            });
        });
    }
    turn::<B, Complex32>(b);
    turn::<B, Complex64>(b);
    with_operands!(b, j, bytes, halves, o0, o1, o2 => {
        b.apply(Shuffle, (), (&j.view(), &bytes.view(), &halves.view()), (o0.view(), o1.view(), o2.view())).unwrap();
        o0.assert_is(b, |k| [3, 1, 2, 0].map(|place| j.host[k][place]));
        o1.assert_is(b, |k| [6, 0, 3].map(|place| bytes.host[k][place]));
        o2.assert_is(b, |k| [5, 2].map(|place| halves.host[k][place]));
        let sum: Complex64 = j.host.iter().map(|j| (j[0] + j[3]).cast::<Complex64>()).sum();
        assert_eq!(b.apply(Traces, (), (&j.view(),), ()), Ok(sum.cast()));
    });

    // Aligned to a number, and no more.
    let mut numbers = b.upload(&(0..401).map(|k| c32(k as f32, 0.0)).collect::<Vec<_>>()).unwrap();
    let (j, mut o1, mut o2) = (
        numbers.slice_mut(1..).unwrap().view_as().unwrap(),
        b.zeros(100).unwrap(),
        b.zeros(100).unwrap(),
    );
    b.apply(
        Shuffle,
        (),
        (InPlace::<0>, &b.zeros(100).unwrap(), &b.zeros(100).unwrap()),
        (j, &mut o1, &mut o2),
    )
    .unwrap();
    assert_eq!(
        b.download(&numbers.slice(397..).unwrap()).unwrap(),
        [400.0, 398.0, 399.0, 397.0].map(Complex32::from)
    );
}

fn totals_and_positions<B: Backend>(b: &B) {
    fn of<B: Backend, Z: FullPrecision>(b: &B, rows: usize, layout: Layout) {
        let (rng, leading) =
            (&mut fastrand::Rng::with_seed(2), if layout == Layout::RowMajor { 3 } else { rows });
        let mut xs: Vec<Z> =
            (0..3 * rows).map(|_| c64(rng.i8(-9..9), rng.i8(-9..9)).cast()).collect();
        (xs[5], xs[2 * rows]) = (c64(20, 20).cast(), c64(30, 0).cast());
        let ws: Vec<Z::Real> = (0..3 * rows).map(|k| ((k % 4) as f64).cast()).collect();
        let position = |k: usize| {
            if layout == Layout::RowMajor { (k / 3, k % 3) } else { (k % rows, k / rows) }
        };
        let outs: Vec<_> = (0..3 * rows)
            .map(|k| if position(k).0 % 3 == position(k).1 { xs[k].conj() } else { xs[k] })
            .collect();
        let sum = |term: &dyn Fn(usize) -> Z::Real| {
            (0..3 * rows).map(|k| term(k).cast::<f64>()).sum::<f64>().cast()
        };

        let (mut x, mut w) = (b.upload(&xs).unwrap(), b.upload(&ws).unwrap());
        let (block, mut weights) = (
            x.view_mut().block(rows, 3, leading, layout).unwrap(),
            w.view_mut().block(rows, 3, leading, layout).unwrap(),
        );
        let expected = (
            sum(&|k| outs[k].im()),
            Some((2 * rows, Z::Real::literal(900.0))),
            sum(&|k| ws[k] * xs[k].re()),
            Some(5),
        );
        assert_eq!(b.apply(Survey, (), (InPlace::<0>, &weights), (block,)), Ok(expected));
        assert_same(&b.download(&x).unwrap(), &outs);

        b.apply(Ramp, (Z::Real::literal(0.5),), (InPlace::<0>,), (&mut weights,)).unwrap();
        let ramp = |k: usize| {
            real::mul_add(
                real::sin(ws[k]),
                Z::Real::literal(0.5),
                ((position(k).0 % 7 * 3 + position(k).1 % 2) as f64).cast(),
            )
        };
        assert_same(&b.download(&w).unwrap(), &(0..3 * rows).map(ramp).collect::<Vec<_>>());
    }
    for (rows, layout) in [
        (scaled(50_001, 1500), Layout::ColumnMajor),
        (scaled(9000, 300), Layout::RowMajor),
        (7, Layout::ColumnMajor),
    ] {
        of::<B, Complex32>(b, rows, layout);
        of::<B, Complex64>(b, rows, layout);
    }
    let (mut x, w) =
        (b.upload(&[c32(1.0, 2.0), c32(3.0, 4.0)]).unwrap(), b.upload(&[1.0, 2.0]).unwrap());
    assert_eq!(
        b.apply(Survey, (), (InPlace::<0>, &w), (&mut x,)),
        Ok((2.0, Some((1, 25.0)), 7.0, Some(1)))
    );
}

crate::on_each_backend!(eight_inputs_and_outputs, arrays, totals_and_positions);
