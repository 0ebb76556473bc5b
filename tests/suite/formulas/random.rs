//! Seeded random formulas, shapes, strides and types.

use super::moves::{self, Twin};
use super::operands::{Operand, random_dim};
use super::plain::broadcast;
use super::pool::{Pool, both, pick};
use argand::ptx::{self, FormulaPtx};
use argand::*;
use argand_testing::numbers::assert_same;
use argand_testing::ptxas::stack_bytes;
use argand_testing::scaled;
use fastrand::Rng;

crate::on_each_backend!(each_gives_the_bits_of_a_plain_loop);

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
        let steps = if self.seed.is_multiple_of(7) { 60 } else { 14 };
        (0..pool.rng.usize(..steps)).for_each(|_| pool.grow());
        let (z, r, x) =
            (newest(&pool.complex, dim), newest(&pool.real, dim), (x, inputs.0.array()));
        let terms = both!(x, r => x.im() - r).unwrap();
        let total = pool.total(&terms, Some(&[self.axis]));
        let finished = both!(total => -total).unwrap();
        let last = pick(&pool.real, &mut pool.rng);
        let returned = pool.total(&last, None);
        let mut value = both!(z => z.mul_i()).unwrap();
        if pool.rng.u8(..3) == 0 {
            value = moves::with_a_part_assigned(&(*out, outputs.0.array()), &value, &mut pool.rng);
        }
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

#[test]
#[ignore = "needs ptxas"]
fn ptxas_takes_each_with_no_local_memory() {
    for seed in 0..60_u64 {
        println!("seed {seed}");
        for kernel in with_case!(seed, ptx()).kernels {
            assert_eq!(
                stack_bytes(kernel.ptx(), ["sm_75", "sm_90", "sm_120"][seed as usize % 3]),
                0
            );
        }
    }
}
