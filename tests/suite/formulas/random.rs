//! Seeded random formulas, shapes, strides and types.

use super::plain::{Array, broadcast, first_extreme};
use argand::ptx::{self, FormulaPtx, Placeholder};
use argand::*;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use argand_testing::scaled;
use fastrand::Rng;
use std::io::Write;
use std::process::{Command, Stdio};

crate::on_each_backend!(each_gives_the_bits_of_a_plain_loop);

/// Where an operand's elements lie in a buffer.
pub struct Cut {
    pub first: usize,
    pub dim: Vec<usize>,
    pub strides: Vec<isize>,
    pub room: usize,
}

impl Cut {
    /// Often contiguous, and otherwise turned, stepped, padded, reversed or offset.
    pub fn random(dim: &[usize], rng: &mut Rng) -> Self {
        let (mut order, is_plain) = ((0..dim.len()).rev().collect::<Vec<_>>(), rng.bool());
        if rng.u8(..3) == 0 {
            rng.shuffle(&mut order);
        }
        let mut now_and_then = || usize::from(!is_plain && rng.u8(..4) == 0);
        let (mut strides, mut first, mut span) =
            (vec![0; dim.len()], now_and_then(), 1 + now_and_then());
        for axis in order {
            let is_reversed = now_and_then() == 1;
            strides[axis] = if is_reversed { -(span as isize) } else { span as isize };
            first += usize::from(is_reversed) * span * dim[axis].saturating_sub(1);
            span = span * dim[axis] + now_and_then();
        }
        Self { first, dim: dim.into(), strides, room: span + 2 }
    }

    pub fn view<B: Backend, T: Element, A: Access>(
        &self,
        whole: ViewOf<B, T, A>,
    ) -> ViewOf<B, T, A> {
        whole.with_strides(self.first, &self.dim, &self.strides).unwrap()
    }

    fn places(&self) -> Array<usize> {
        let offset = |index: &[usize]| {
            index.iter().zip(&self.strides).map(|(&k, stride)| k as isize * stride).sum::<isize>()
        };
        Array::from_fn(&self.dim, |index| self.first.wrapping_add_signed(offset(index)))
    }
}

pub struct Operand<T> {
    pub cut: Cut,
    pub memory: Vec<T>,
}

impl<T: Element> Operand<T> {
    pub fn random(dim: &[usize], rng: &mut Rng) -> Self {
        let (cut, kind) = (Cut::random(dim, rng), (rng.u8(..4) > 0).then_some(Kind::Uniform));
        Self { memory: vector(cut.room, kind, rng), cut }
    }

    pub fn array(&self) -> Array<T> {
        self.cut.places().map(|place| self.memory[place])
    }

    /// Its whole buffer, once it has been assigned this.
    pub fn after(&self, value: &Array<T>) -> Vec<T> {
        let mut memory = self.memory.clone();
        self.cut
            .places()
            .zip(value, |place, x| (place, x))
            .unwrap()
            .data
            .into_iter()
            .for_each(|(place, x)| memory[place] = x);
        memory
    }

    fn placeholder(&self) -> Placeholder<T> {
        Placeholder::with_strides(&self.cut.dim, &self.cut.strides).unwrap()
    }
}

/// A shape of about `size` elements, whose axes are often very short.
pub fn random_dim(size: usize, rng: &mut Rng) -> Vec<usize> {
    let ndim = if rng.u8(..8) == 0 { rng.usize(1..=8) } else { rng.usize(1..=3) };
    let (mut dim, mut left) = (Vec::new(), rng.usize(1..=size));
    for _ in 1..ndim {
        let most = if ndim > 3 { 3 } else { [4, 40, 300][rng.usize(..3)] };
        dim.push(rng.usize(1..=most.min(left)));
        left /= dim[dim.len() - 1];
    }
    dim.push(left);
    rng.shuffle(&mut dim);
    dim
}

/// A value in the formula, and in the plain loops.
type Twin<T> = (Var<T>, Array<T>);

struct Case<Z: ComplexFloat> {
    inputs: (Operand<Z>, Operand<Z>, Operand<Z::Real>, Operand<i32>),
    /// The first is read too. The second lacks an axis.
    outputs: (Operand<Z>, Operand<Z::Real>),
    axis: usize,
    seed: u64,
}

type Vars<'v, Z> =
    (Var<Z>, Var<Z>, Var<PartOf<Z>>, Var<i32>, &'v mut Var<Z>, &'v mut Var<PartOf<Z>>);

/// Each output's whole buffer, and the returned number.
type Outcome<Z> = (Vec<Z>, Vec<PartOf<Z>>, PartOf<Z>);

struct Pool<Z: ComplexFloat> {
    complex: Vec<Twin<Z>>,
    real: Vec<Twin<Z::Real>>,
    indices: Twin<i32>,
    rng: Rng,
    most_elements: usize,
}

fn pick<T: Copy>(twins: &[Twin<T>], rng: &mut Rng) -> Twin<T> {
    twins[rng.usize(..twins.len()).max(rng.usize(..twins.len()))].clone()
}

/// The same expression, on `Var`s and on single numbers. It gives nothing if the shapes clash.
macro_rules! both {
    ($x:ident => $value:expr) => {{
        let (var, array) = &$x;
        Some(({ let $x = *var; $value }, array.map(|$x| $value)))
    }};
    ($x:ident, $y:ident => $value:expr) => { both!($x, $y => $value, $value) };
    ($x:ident, $y:ident => $recorded:expr, $plain:expr) => {
        $x.1.zip(&$y.1, |$x, $y| $plain).map(|array| ({ let ($x, $y) = ($x.0, $y.0); $recorded }, array))
    };
}

impl<Z: ComplexFloat> Pool<Z> {
    fn grow(&mut self) {
        let rng = &mut self.rng;
        let ([z, w], [r, s]) =
            ([(); 2].map(|()| pick(&self.complex, rng)), [(); 2].map(|()| pick(&self.real, rng)));
        let c: Z = vector(1, Kind::Uniform, rng)[0];
        let complex = match rng.u8(..24) {
            0 => both!(z, w => z + w),
            1 => both!(z, w => z * w.conj()),
            2 => both!(z, w => (z - c) / w),
            3 => both!(z, r => z * r - r),
            4 => both!(z => z * c),
            5 => both!(z => z.sqrt()),
            6 => both!(z => -z.exp()),
            7 => both!(r, s => Var::new(r, s), Z::new(r, s)),
            8 => both!(z, r => r.gt(c.re()).select(z, c), if r > c.re() { z } else { c }),
            9 => {
                both!(z, w => (z.eq(w) | !w.is_finite()).select(w, z), if z == w || !w.is_finite() { w } else { z })
            }
            10 => both!(z => z.cast::<ComplexF16>().cast::<Z>()),
            11..16 => self.moved(&z),
            _ => None,
        };
        self.complex.extend(complex);
        let real = match self.rng.u8(..20) {
            0 => both!(z => z.re()),
            1 => both!(z => z.norm_sqr()),
            2 => both!(z => z.abs() * z.im()),
            3 => both!(r, s => r * s + c.re()),
            4 => both!(r, s => r.max(s), if r.partial_cmp(&r).is_none() || s > r { s } else { r }),
            5 if !z.1.dim.is_empty() => {
                let axis = self.rng.usize(..z.1.dim.len());
                Some((
                    z.0.index(axis).cast(),
                    Array::from_fn(&z.1.dim, |index| (index[axis] as f64).cast()),
                ))
            }
            6 | 7 => self.moved(&r),
            8..12 => {
                let axis = self.rng.usize(..=r.1.dim.len());
                let (mut var, mut array) = self.total(&r, (axis < r.1.dim.len()).then_some(axis));
                if axis < r.1.dim.len() && self.rng.bool() {
                    (var, _) = (var.insert_axis(axis), array.dim.insert(axis, 1));
                }
                Some((var, array))
            }
            _ => None,
        };
        self.real.extend(real);
        self.complex.retain(|z| z.1.data.len() <= self.most_elements);
        self.real.retain(|r| r.1.data.len() <= self.most_elements);
    }

    fn moved<T: Element>(&mut self, (var, array): &Twin<T>) -> Option<Twin<T>> {
        let axis = self.rng.choice(0..array.dim.len())?;
        if self.rng.bool() || array.dim.len() + self.indices.1.dim.len() > 8 {
            let shift = [1, -1, self.rng.isize(..), isize::MIN][self.rng.usize(..4)];
            return Some((var.roll(axis, shift), array.roll(axis, shift)));
        }
        Some((var.take(axis, self.indices.0), array.take(axis, &self.indices.1, T::default())))
    }

    fn total(&mut self, (var, array): &Twin<Z::Real>, axis: Option<usize>) -> Twin<Z::Real> {
        match self.rng.u8(..5) {
            0 => {
                let largest = |line: &[Z::Real]| line[first_extreme(line, PartialOrd::gt)];
                (
                    axis.map_or_else(|| var.max_all(), |axis| var.max_axis(axis)),
                    array.fold(axis, largest),
                )
            }
            1 => {
                let place = |line: &[Z::Real]| (first_extreme(line, PartialOrd::lt) as f64).cast();
                (
                    axis.map_or_else(|| var.argmin(), |axis| var.argmin_axis(axis)).cast(),
                    array.fold(axis, place),
                )
            }
            _ => {
                // Small whole terms, so that any order of adding is exact.
                let limit = Z::Real::literal(9.0);
                let (terms, plain) = (
                    var.clamp(-limit, limit).round(),
                    array.map(|x| x.cast::<f64>().clamp(-9.0, 9.0).round()),
                );
                (
                    axis.map_or_else(|| terms.sum(), |axis| terms.sum_axis(axis)),
                    plain.fold(axis, |line| line.iter().fold(0.0, |sum, x| sum + x).cast()),
                )
            }
        }
    }
}

/// The newest value that can be assigned to this shape.
fn newest<T: Copy>(twins: &[Twin<T>], dim: &[usize]) -> Twin<T> {
    twins.iter().rfind(|twin| broadcast(&twin.1.dim, dim).as_deref() == Some(dim)).unwrap().clone()
}

impl<Z: ComplexFloat> Case<Z> {
    fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let dim = random_dim(
            if seed.is_multiple_of(8) { scaled(40_000, 2000) } else { scaled(3000, 100) },
            rng,
        );
        let axis = rng.usize(..dim.len());
        let [y, w] = [(); 2].map(|()| -> Vec<_> {
            let skipped = if rng.bool() { 0 } else { rng.usize(..=dim.len()) };
            dim[skipped..].iter().map(|&len| if rng.u8(..5) == 0 { 1 } else { len }).collect()
        });
        let mut indices =
            Operand::random(&[vec![dim[axis].min(40)], vec![2, 1], vec![]][rng.usize(..3)], rng);
        indices.memory.fill_with(|| rng.i32(-1..=dim[axis] as i32));
        let inputs = (
            Operand::random(&dim, rng),
            Operand::random(&y, rng),
            Operand::random(&w, rng),
            indices,
        );
        let outputs = (
            Operand::random(&dim, rng),
            Operand::random(&[&dim[..axis], &dim[axis + 1..]].concat(), rng),
        );
        Self { inputs, outputs, axis, seed }
    }

    fn formula(
        &self,
        (x, y, w, indices, out, lines): Vars<Z>,
        expected: &mut Option<Outcome<Z>>,
    ) -> Var<Z::Real> {
        let (Self { inputs, outputs, .. }, dim) = (self, &self.outputs.0.cut.dim);
        let mut pool = Pool {
            complex: vec![(y, inputs.1.array()), (*out, outputs.0.array()), (x, inputs.0.array())],
            real: vec![(w, inputs.2.array())],
            indices: (indices, inputs.3.array()),
            rng: Rng::with_seed(self.seed),
            most_elements: 4 * dim.iter().product::<usize>() + 100,
        };
        (0..pool.rng.usize(..14)).for_each(|_| pool.grow());
        let (z, r, x) =
            (newest(&pool.complex, dim), newest(&pool.real, dim), (x, inputs.0.array()));
        let terms = both!(x, r => x.im() - r).unwrap();
        let total = pool.total(&terms, Some(self.axis));
        let finished = both!(total => -total).unwrap();
        let last = pick(&pool.real, &mut pool.rng);
        let returned = pool.total(&last, None);
        let value = both!(z => z.mul_i()).unwrap();
        (*out, *lines) = (value.0, finished.0);
        *expected =
            Some((outputs.0.after(&value.1), outputs.1.after(&finished.1), returned.1.data[0]));
        returned.0
    }

    fn check<B: Backend>(&self, b: &B) {
        let (Self { inputs: i, outputs: o, .. }, mut expected) = (self, None);
        let ([x, y, mut out], [w, mut lines]) = (
            [&i.0, &i.1, &o.0].map(|x| b.upload(&x.memory).unwrap()),
            [&i.2, &o.1].map(|x| b.upload(&x.memory).unwrap()),
        );
        let indices = b.upload(&i.3.memory).unwrap();
        let operands = (
            i.0.cut.view(x.view()),
            i.1.cut.view(y.view()),
            i.2.cut.view(w.view()),
            i.3.cut.view(indices.view()),
            o.0.cut.view(out.view_mut()),
            o.1.cut.view(lines.view_mut()),
        );
        println!("seed {} in {}, of {:?}", self.seed, Z::KIND.name(), o.0.cut.dim);
        let returned = b.fuse(operands, |vars| self.formula(vars, &mut expected)).unwrap();
        let expected = expected.unwrap();
        assert_same(&b.download(&out).unwrap(), &expected.0);
        assert_same(&b.download(&lines).unwrap(), &expected.1);
        assert_same(&[returned], &[expected.2]);
    }

    fn ptx(&self) -> FormulaPtx {
        let Self { inputs: i, outputs: o, .. } = self;
        let (mut out, mut lines) = (o.0.placeholder(), o.1.placeholder());
        let operands = (
            &i.0.placeholder(),
            &i.1.placeholder(),
            &i.2.placeholder(),
            &i.3.placeholder(),
            &mut out,
            &mut lines,
        );
        ptx::formula(operands, |vars| self.formula(vars, &mut None)).unwrap()
    }
}

/// Calls a method on the case with this seed, whose type the seed chooses.
macro_rules! with_case {
    ($seed:expr, $($call:tt)+) => {
        match $seed % 5 {
            0 | 1 => Case::<Complex32>::random($seed).$($call)+,
            2 => Case::<Complex64>::random($seed).$($call)+,
            3 => Case::<ComplexF16>::random($seed).$($call)+,
            _ => Case::<ComplexBf16>::random($seed).$($call)+,
        }
    };
}

fn each_gives_the_bits_of_a_plain_loop<B: Backend>(b: &B) {
    let (threads, each) = (8, scaled(if size_of::<B>() == 0 { 150 } else { 20 }, 2) as u64);
    std::thread::scope(|scope| {
        for thread in 0..threads {
            let check = move || {
                (thread * each..(thread + 1) * each).for_each(|seed| with_case!(seed, check(b)))
            };
            // A checker follows only one thread.
            if scaled(0, 1) == 1 { check() } else { drop(scope.spawn(check)) }
        }
    });
}

pub fn assemble(text: &str, architecture: &str) {
    let mut ptxas = Command::new("ptxas")
        .args([
            "--warn-on-local-memory-usage",
            "--warning-as-error",
            "-arch",
            architecture,
            "-o",
            "/dev/null",
            "-",
        ])
        .stdin(Stdio::piped())
        .spawn()
        .expect("put the CUDA toolkit's bin/ on the PATH");
    ptxas.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    assert!(ptxas.wait().unwrap().success(), "for {architecture}");
}

#[test]
#[ignore = "needs ptxas"]
fn ptxas_takes_each_with_no_local_memory() {
    for seed in 0..60_u64 {
        println!("seed {seed}");
        for kernel in with_case!(seed, ptx()).kernels {
            assemble(kernel.ptx(), ["sm_75", "sm_90", "sm_120"][seed as usize % 3]);
        }
    }
}
