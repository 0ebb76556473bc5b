//! Products of tall blocks: against exact arithmetic, against `Cpu`'s bits, and their refusals.

use crate::z;
use argand::*;
use argand_testing::exact::ExactSum;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use argand_testing::scaled;
use fastrand::Rng;

crate::on_each_backend!(
    dots_are_accurate_and_have_one_set_of_bits,
    the_error_does_not_grow_with_the_rows,
    a_dot_does_not_overflow_on_the_way,
    a_product_with_a_small_block_is_a_chain_of_fmas,
    coefficients_may_be_zero_or_in_memory,
    a_formula_may_have_products,
    misfits_and_overlaps_are_refused,
);

/// (n, m, k): each tile, raggedness and count of panels, and nothing along each axis.
const SHAPES: [(usize, usize, usize); 16] = [
    (70_001, 1, 1),
    (9001, 2, 2),
    (5000, 3, 1),
    (4099, 1, 7),
    (20_000, 5, 5),
    (3000, 8, 8),
    (1500, 13, 6),
    (2100, 16, 16),
    (700, 31, 31),
    (300, 33, 33),
    (130, 70, 3),
    (90, 2, 75),
    (1, 4, 4),
    (0, 3, 3),
    (50, 0, 2),
    (50, 2, 0),
];

/// A block on the host, with padding that must be neither read nor written.
#[derive(Clone)]
pub struct Block<Z> {
    shape: (usize, usize),
    leading: usize,
    layout: Layout,
    elements: Vec<Z>,
}

impl<Z: FullPrecision> Block<Z> {
    pub fn random(shape: (usize, usize), rng: &mut Rng) -> Self {
        let layout = if rng.bool() { Layout::RowMajor } else { Layout::ColumnMajor };
        let (along, lines) = if layout == Layout::RowMajor { (shape.1, shape.0) } else { shape };
        let leading = along + 3 * rng.usize(..2);
        let mut elements = vector(leading * lines, Kind::Uniform, rng);
        elements
            .iter_mut()
            .enumerate()
            .filter(|(k, _)| k % leading >= along)
            .for_each(|(_, z)| *z = c64(f64::NAN, 7.0).cast());
        Self { shape, leading, layout, elements }
    }

    fn place(&self, row: usize, column: usize) -> usize {
        if self.layout == Layout::RowMajor {
            row * self.leading + column
        } else {
            column * self.leading + row
        }
    }

    fn at(&self, row: usize, column: usize) -> Z {
        self.elements[self.place(row, column)]
    }

    fn with(&self, element: impl Fn(usize, usize) -> Z) -> Self {
        let mut made = self.clone();
        places(self.shape).for_each(|(row, column)| {
            made.elements[self.place(row, column)] = element(row, column)
        });
        made
    }

    fn view<B: Backend, A: Access>(&self, whole: ViewOf<B, Z, A>) -> ViewOf<B, Z, A> {
        whole.block(self.shape.0, self.shape.1, self.leading, self.layout).unwrap()
    }

    /// What a call leaves of it.
    fn after<B: Backend>(
        &self,
        b: &B,
        call: impl FnOnce(&mut ViewMut<B, Z>) -> Result<()>,
    ) -> Self {
        let mut buffer = b.upload(&self.elements).unwrap();
        call(&mut self.view(buffer.view_mut())).unwrap();
        Self { elements: b.download(&buffer).unwrap(), ..*self }
    }
}

fn places((rows, columns): (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}

fn shapes() -> impl Iterator<Item = (usize, usize, usize)> {
    SHAPES.into_iter().map(|(n, m, k)| (n.min(scaled(n, 4200 / (m * k).max(1) + 3)), m, k))
}

fn epsilon<Z: FullPrecision>() -> f64 {
    if Z::KIND == Complex32::KIND { f32::EPSILON.into() } else { f64::EPSILON }
}

/// With no `y`, of `x` with itself.
fn dot<B: Backend, Z: FullPrecision>(
    b: &B,
    conjugates: bool,
    x: &Block<Z>,
    y: Option<&Block<Z>>,
    s: &Block<Z>,
) -> Block<Z> {
    let buffers = [x, y.unwrap_or(x)].map(|block| b.upload(&block.elements).unwrap());
    let x = x.view(buffers[0].view());
    let y = y.map_or(x, |y| y.view(buffers[1].view()));
    s.after(b, |s| if conjugates { b.block_dotc(&x, &y, s) } else { b.block_dotu(&x, &y, s) })
}

fn exact_dot<Z: FullPrecision>(
    conjugates: bool,
    [x, y]: [&Block<Z>; 2],
    (i, j): (usize, usize),
) -> Complex64 {
    let left = |row| if conjugates { x.at(row, i).conj() } else { x.at(row, i) };
    ExactSum::dot((0..x.shape.0).map(|row| (left(row).cast(), y.at(row, j).cast())))
}

fn dots_are_accurate_and_have_one_set_of_bits<B: Backend>(b: &B) {
    fn of<B: Backend, Z: FullPrecision>(b: &B, rng: &mut Rng) {
        for (n, m, k) in shapes() {
            let (x, y) = (Block::<Z>::random((n, m), rng), Block::random((n, k), rng));
            let size =
                x.elements.iter().map(|z| z.cast::<Complex64>().norm_sqr()).fold(0.0, f64::max);
            for (other, conjugates) in
                [(Some(&y), true), (Some(&y), false), (None, true), (None, false)]
            {
                let s = Block::random((m, other.map_or(m, |_| k)), rng);
                let found = dot(b, conjugates, &x, other, &s);
                let on_cpu = dot(&Cpu::new(), conjugates, &x, other, &s);
                assert_same(&found.elements, &s.with(|i, j| on_cpu.at(i, j)).elements);
                for (i, j) in places(s.shape) {
                    let (own, exact) =
                        (found.at(i, j), exact_dot(conjugates, [&x, other.unwrap_or(&x)], (i, j)));
                    let allowed = epsilon::<Z>() * (exact.abs() + 4.0 * size * (n as f64).sqrt());
                    assert!(
                        (own.cast::<Complex64>() - exact).abs() <= allowed,
                        "{n} {m} {k} at {i} {j}: {own:?} {exact}"
                    );
                    assert!(
                        other.is_some()
                            || found.at(j, i) == if conjugates { own.conj() } else { own }
                    );
                }
            }
        }
    }
    of::<B, Complex32>(b, &mut Rng::with_seed(1));
    of::<B, Complex64>(b, &mut Rng::with_seed(2));
}

/// Equal terms all round the same way, which is the worst case of a plain sum.
fn a_dot_does_not_overflow_on_the_way<B: Backend>(b: &B) {
    fn of<B: Backend, Z: FullPrecision>(b: &B, large: f64) {
        let rng = &mut Rng::with_seed(3);
        for (rows, columns) in [(4, 2), (4, 9), (scaled(5000, 70), 3)] {
            // Only the first two columns are large, and their dot product is 2·large.
            let x = Block::<Z>::random((rows, columns), rng).with(|row, column| {
                let real = match (row, column) {
                    (..4, 0) | (0, 1) => large,
                    (1, 1) => -large,
                    (4.., ..2) => 0.0,
                    _ => 1.0,
                };
                c64(real, 0.0).cast()
            });
            let s = Block::random((columns, columns), rng);
            for (conjugates, y) in [(true, None), (true, Some(&x)), (false, Some(&x))] {
                let found = dot(b, conjugates, &x, y, &s);
                let right = |(i, j): (usize, usize)| match (i.min(j), i.max(j)) {
                    (0, 0) | (1, 1) => f64::INFINITY,
                    (0, 1) => 2.0 * large,
                    (0, _) => 4.0 * large,
                    _ => rows as f64,
                };
                // The second column cancels against the small ones, which is another test's matter.
                for (i, j) in places(s.shape).filter(|&(i, j)| i.min(j) != 1 || i == j) {
                    assert_eq!(found.at(i, j), c64(right((i, j)), 0.0).cast(), "{i}, {j}");
                }
            }
        }
    }
    of::<B, Complex32>(b, 1e20_f32.into());
    of::<B, Complex64>(b, 1e200);
}

fn the_error_does_not_grow_with_the_rows<B: Backend>(b: &B) {
    let row = [c32(0.1, 0.7), c32(1.3, -0.3), c32(f32::INFINITY, 1.0)];
    let (x, mut s) = (b.upload(&row).unwrap(), b.zeros::<Complex32>(9).unwrap());
    for n in [1000, scaled(30_000_001, 3000)] {
        let x = x.view().broadcast_to([n, 3]).unwrap();
        b.block_dotc(&x, &x, &mut s.view_mut().shaped([3, 3]).unwrap()).unwrap();
        let found = b.download(&s).unwrap();
        for (i, j) in places((2, 2)) {
            let exact = row[i].cast::<Complex64>().conj() * row[j].cast::<Complex64>() * n as f64;
            let error = (found[3 * i + j].cast::<Complex64>() - exact).abs() / exact.abs();
            assert!(error < 8.0 * epsilon::<Complex32>(), "{n} rows: {error}");
        }
        assert_eq!(found[8], c32(f32::INFINITY, 0.0));
    }
}

fn chain<Z: FullPrecision>([x, s]: [&Block<Z>; 2], row: usize, column: usize) -> Z {
    (0..x.shape.1).fold(Z::ZERO, |sum, i| x.at(row, i).mul_add(s.at(i, column), sum))
}

fn axpby<Z: FullPrecision>(alpha: Z, x: Z, beta: Z, y: Z) -> Z {
    let mut y = [y];
    Cpu::new().axpby(alpha.cast::<Widened<Z>>(), &[x], beta.cast::<Widened<Z>>(), &mut y).unwrap();
    y[0]
}

fn a_product_with_a_small_block_is_a_chain_of_fmas<B: Backend>(b: &B) {
    fn of<B: Backend, Z: FullPrecision>(b: &B, rng: &mut Rng) {
        for (n, m, k) in shapes().flat_map(|(n, m, k)| [(n.min(5000), m, k); 2]) {
            let [x, s, square, y] =
                [(n, m), (m, k), (m, m), (n, k)].map(|shape| Block::<Z>::random(shape, rng));
            let buffers = [&x, &s, &square].map(|block| b.upload(&block.elements).unwrap());
            let (alpha, beta): (Z, Z) = (z(2, -1), z(rng.i32(0..2), 0));
            let found = y.after(b, |y| {
                b.block_axpby(
                    alpha,
                    &x.view(buffers[0].view()),
                    &s.view(buffers[1].view()),
                    beta,
                    y,
                )
            });
            assert_same(
                &found.elements,
                &y.with(|r, j| axpby(alpha, chain([&x, &s], r, j), beta, y.at(r, j))).elements,
            );
            let found = x.after(b, |x| b.block_scale(&square.view(buffers[2].view()), x));
            assert_same(&found.elements, &x.with(|r, j| chain([&x, &square], r, j)).elements);
        }
    }
    of::<B, Complex32>(b, &mut Rng::with_seed(3));
    of::<B, Complex64>(b, &mut Rng::with_seed(4));
}

fn coefficients_may_be_zero_or_in_memory<B: Backend>(b: &B) {
    let upload = |values: &[(i32, i32)]| {
        b.upload(&values.iter().map(|&(re, im)| z(re, im)).collect::<Vec<Complex64>>()).unwrap()
    };
    let (x, s, factors, zero) = (
        upload(&[(1, 0), (0, 2)]),
        upload(&[(3, 0), (0, 1)]),
        upload(&[(1, 0), (2, 0)]),
        upload(&[(0, 0)]),
    );
    let (s, nan) = (s.view().shaped([1, 2]).unwrap(), [c64(f64::NAN, f64::NAN); 4]);
    let (mut y, mut same) = (b.upload(&nan).unwrap(), b.upload(&nan).unwrap());
    b.block_axpby(&factors, &x, &s, &zero, &mut y.view_mut().shaped([2, 2]).unwrap()).unwrap();
    b.block_axpby(&factors, &x, &s, Complex64::ZERO, &mut same.view_mut().shaped([2, 2]).unwrap())
        .unwrap();
    let expected: [Complex64; 4] = [z(3, 0), z(0, 2), z(0, 6), z(-4, 0)];
    assert_eq!([b.download(&y).unwrap(), b.download(&same).unwrap()], [expected; 2]);

    let spoiled = b.upload(&nan[..2]).unwrap();
    b.block_axpby(
        Complex64::ZERO,
        &spoiled,
        &s,
        Complex64::ONE,
        &mut y.view_mut().shaped([2, 2]).unwrap(),
    )
    .unwrap();
    assert_eq!(b.download(&y).unwrap(), expected);
}

fn a_formula_may_have_products<B: Backend>(b: &B) {
    let mut x = b.upload(&[z::<Complex32>(1, 0), z(0, 1), z(2, 0), z(1, 1)]).unwrap();
    let trace = b.fuse((x.view_mut().shaped([2, 2]).unwrap(),), |(x,)| {
        let gram = x.block_dotc(*x * 2.0);
        *x = x.block_mul(*x) - x.block_mul(gram);
        gram.index(0).eq(gram.index(1)).select(gram.re(), 0.0).sum()
    });
    assert_eq!(
        (trace, b.download(&x).unwrap()),
        (Ok(16.0), vec![z(-15, -2), z(-5, -10), z(-26, 4), z(-14, -14)])
    );
}

fn misfits_and_overlaps_are_refused<B: Backend>(b: &B) {
    let (ones, one) = (vec![Complex32::ONE; 12], Complex32::ONE);
    let (given, mut out) = (b.upload(&ones).unwrap(), b.upload(&ones).unwrap());
    let block =
        |dim: &[usize]| given.slice(..dim.iter().product::<usize>()).unwrap().shaped(dim).unwrap();
    let (tall, wide, small) = (block(&[6, 2]), block(&[2, 6]), block(&[2, 2]));
    let mut target = out.view_mut().shaped([6, 2]).unwrap();
    // SAFETY: it is only lent to calls that must refuse it.
    let alias = unsafe { View::<B, Complex32>::from_raw_parts(target.as_ptr(), 12) }.unwrap();
    let refusals = [
        (b.block_dotc(&tall, &wide, &mut target), "`y` is 2 × 6, but the call needs 6 × 6"),
        (b.block_dotu(&tall, &tall, &mut target), "`s` is 6 × 2, but the call needs 2 × 2"),
        (
            b.block_axpby(one, &tall, &tall, one, &mut target),
            "`s` is 6 × 2, but the call needs 2 × 2",
        ),
        (
            b.block_axpby(one, &tall, &wide, one, &mut target),
            "`y` is 6 × 2, but the call needs 6 × 6",
        ),
        (b.block_axpby(&given, &tall, &small, one, &mut target), "`alpha` has 12 elements"),
        (b.block_scale(&wide, &mut target), "`s` is 2 × 6, but the call needs 2 × 2"),
        (b.block_scale(&block(&[2, 2, 2]), &mut target), "3 axes"),
        (b.block_dotc(&alias.shaped([2, 6]).unwrap(), &small, &mut target), "`s` overlaps `x`"),
        (
            b.block_axpby(one, &alias.shaped([6, 2]).unwrap(), &small, one, &mut target),
            "`y` overlaps `x`",
        ),
        (
            b.block_scale(&alias.slice(..4).unwrap().shaped([2, 2]).unwrap(), &mut target),
            "`x` overlaps `s`",
        ),
        (
            b.fuse((&given, &mut target), |(x, out)| *out = x.block_mul(x)),
            "the shape [12], but a factor",
        ),
        (
            b.fuse((tall, &mut target), |(x, out)| *out = x.block_mul(x)),
            "the shape [6, 2], which does not fit",
        ),
    ];
    for (refusal, words) in refusals {
        let message = refusal.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(b.download(&out).unwrap(), ones);
}

#[test]
#[ignore = "needs ptxas"]
fn ptxas_takes_each_product_with_no_local_memory() {
    fn of<Z: FullPrecision>() {
        for (turn, (n, m, k)) in SHAPES.into_iter().enumerate().step_by(2) {
            let shapes = [[n, m], [n, k], [m, k], [m, m]];
            let [mut x, mut y, mut s, mut square] =
                shapes.map(|dim| ptx::Placeholder::<Z>::new(dim).unwrap());
            let made = [
                ptx::formula((&x, &y, &mut s), |(x, y, s)| *s = x.block_dotu(y)),
                ptx::formula((&x, &mut square), |(x, s)| *s = x.block_dotc(x)),
                ptx::formula((&x, &s, &mut y), |(x, s, y)| *y += x.block_mul(s)),
                ptx::formula((&square, &mut x), |(s, x)| *x = x.block_mul(s)),
            ];
            for kernel in made.into_iter().flat_map(|made| made.unwrap().kernels) {
                assert_eq!(
                    argand_testing::ptxas::stack_bytes(
                        kernel.ptx(),
                        ["sm_75", "sm_90", "sm_120"][turn % 3]
                    ),
                    0
                );
            }
        }
    }
    of::<Complex32>();
    of::<Complex64>();
}
